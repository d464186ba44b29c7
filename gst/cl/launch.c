/* Running a kernel on frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "launch.h"

#include "kernelcache.h"

#define MAX_ARGUMENTS 128
#define MAX_ARGUMENT_BYTES 4096

/* What GST_CL_WHOLE_BITS in pixel.clh reads. */
#define WHOLE_BITS 0x4b000000

typedef struct {
  gsize size;
  gconstpointer value;
} Argument;

struct _GstCLLaunch {
  GstCLContext *context;
  size_t group[2];
  gboolean overflowed;
  guint n_arguments;
  gsize n_bytes;

  GstCLRecipe recipe;
  Argument arguments[MAX_ARGUMENTS];
  guint8 bytes[MAX_ARGUMENT_BYTES];
};

GstCLLaunch *
gst_cl_launch_new (GstCLContext *context, const gchar *files, const gchar *entry)
{
  GstCLLaunch *self = g_new (GstCLLaunch, 1);

  memset (self, 0, G_STRUCT_OFFSET (GstCLLaunch, arguments));
  self->context = context;
  self->recipe.files = g_intern_string (files);
  self->recipe.entry = g_intern_string (entry);
  gst_cl_launch_set_group (self, 32, 4);
  return self;
}

void
gst_cl_launch_define (GstCLLaunch *self, const gchar *name, gint value)
{
  if (self->recipe.n_defines == GST_CL_MAX_DEFINES) {
    self->overflowed = TRUE;
    return;
  }

  GstCLDefine *define = &self->recipe.defines[self->recipe.n_defines++];
  define->name = g_intern_string (name);
  define->value = value;
}

void
gst_cl_launch_argument (GstCLLaunch *self, gsize size, gconstpointer value)
{
  if (self->n_arguments == MAX_ARGUMENTS || (value && size > MAX_ARGUMENT_BYTES - self->n_bytes)) {
    self->overflowed = TRUE;
    return;
  }
  if (value) {
    value = memcpy (self->bytes + self->n_bytes, value, size);
    self->n_bytes += GST_ROUND_UP_8 (size);
  }
  self->arguments[self->n_arguments++] = (Argument){ size, value };
}

void
gst_cl_launch_int (GstCLLaunch *self, gint value)
{
  gst_cl_launch_argument (self, sizeof value, &value);
}

void
gst_cl_launch_float (GstCLLaunch *self, gfloat value)
{
  gst_cl_launch_argument (self, sizeof value, &value);
}

static void
add_frame (GstCLLaunch *self, const gchar *name, const GstCLFrame *frame, gboolean writable)
{
  GstVideoChromaSite site = frame->info.chroma_site;
  /* As the macros of pixel.clh read it. */
  cl_int16 geometry = { .s = { [8] = frame->info.width,
                            frame->info.height,
                            frame->x,
                            frame->y,
                            (site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0,
                            (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0,
                            WHOLE_BITS } };

  if (self->recipe.n_roles == GST_CL_MAX_FRAMES) {
    self->overflowed = TRUE;
    return;
  }

  GstCLRole *role = &self->recipe.roles[self->recipe.n_roles++];
  *role = (GstCLRole){ g_intern_string (name), frame->layout, frame->images, writable,
    gst_cl_frame_is_regular (frame) };
  /* The offsets take care of it, so I420 and YV12 share their kernels. */
  memset (role->layout.source, 0, sizeof role->layout.source);

  for (guint p = 0; p < frame->layout.n_planes; p++) {
    gst_cl_launch_argument (self, sizeof (cl_mem), &frame->planes[p]);
    geometry.s[p] = frame->offset[p];
    geometry.s[4 + p] = frame->stride[p];
  }
  gst_cl_launch_argument (self, sizeof geometry, &geometry);
}

void
gst_cl_launch_input (GstCLLaunch *self, const gchar *name, const GstCLFrame *frame)
{
  add_frame (self, name, frame, FALSE);
}

void
gst_cl_launch_output (GstCLLaunch *self, const gchar *name, const GstCLFrame *frame)
{
  add_frame (self, name, frame, TRUE);
}

void
gst_cl_launch_set_group (GstCLLaunch *self, guint width, guint height)
{
  g_return_if_fail (width > 0 && height > 0);

  self->group[0] = width;
  self->group[1] = height;
}

static gboolean
enqueue (GstCLLaunch *self, const GstCLKernel *kernel, size_t size[2], GError **error)
{
  size_t *group = self->group;

  for (guint i = 0; i < self->n_arguments; i++) {
    if (!GST_CL_CALL (error, clSetKernelArg, kernel->handle, i, self->arguments[i].size,
            self->arguments[i].value)) {
      g_prefix_error (error, "argument %u: ", i);
      return FALSE;
    }
  }

  group[0] = MIN (group[0], kernel->max_group_size);
  while (group[0] * group[1] > kernel->max_group_size)
    group[1] /= 2;
  for (guint i = 0; i < 2; i++)
    size[i] = (size[i] + group[i] - 1) / group[i] * group[i];
  return size[0] == 0 || size[1] == 0 ||
      GST_CL_CALL (error, clEnqueueNDRangeKernel, self->context->queue, kernel->handle, 2, NULL,
          size, group, 0, NULL, NULL);
}

gboolean
gst_cl_launch_run (GstCLLaunch *self, guint width, guint height, GError **error)
{
  GstCLKernel *kernel = NULL;
  gboolean ok = FALSE;

  if (self->overflowed)
    g_set_error (error, GST_CL_ERROR, CL_INVALID_KERNEL_ARGS, "too many arguments or defines");
  else
    kernel = gst_cl_kernel_cache_lock (self->context, &self->recipe, error);

  if (kernel) {
    ok = enqueue (self, kernel, (size_t[]){ width, height }, error);
    g_mutex_unlock (&kernel->lock);
  }
  if (!ok)
    g_prefix_error (error, "Kernel %s: ", self->recipe.entry);
  g_free (self);
  return ok;
}

gboolean
gst_cl_launch_run_blocks (GstCLLaunch *self, const GstCLFrame *frame, GError **error)
{
  return gst_cl_launch_run_block_columns (self, frame, 1, error);
}

gboolean
gst_cl_launch_run_block_columns (
    GstCLLaunch *self, const GstCLFrame *frame, guint n_rows, GError **error)
{
  gint width = gst_cl_layout_block_width (&frame->layout);
  gint height = gst_cl_layout_block_height (&frame->layout) * n_rows;

  return gst_cl_launch_run (self, (frame->info.width + width - 1) / width,
      (frame->info.height + height - 1) / height, error);
}

gboolean
gst_cl_launch_run_tiles (
    GstCLLaunch *self, const GstCLFrame *frame, guint width, guint height, GError **error)
{
  guint rows = 0;

  for (guint p = 0; p < frame->layout.n_planes; p++)
    rows += (gst_cl_layout_height (&frame->layout, p, frame->info.height) + height - 1) / height;
  return gst_cl_launch_run (self, (frame->info.width + width - 1) / width, rows, error);
}
