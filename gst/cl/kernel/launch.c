/* Running a kernel on frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "launch.h"

#include "program.h"

#define MAX_ARGUMENT_BYTES 4096

/* What GST_CL_WHOLE_BITS in pixel.clh reads. */
#define WHOLE_BITS 0x4b000000

struct _GstCLLaunch {
  GstCLContext *context;
  GstCLQueue *queue; /* of its frames */
  GstCLKernel *kernel; /* unless the recipe makes it */
  size_t group[2];
  guint n_dimensions, n_arguments;
  gsize n_bytes;
  const gchar *fault;

  /* These are not cleared. */
  GstCLRecipe recipe;
  struct {
    guint32 size;
    gint32 offset; /* negative for local memory */
  } arguments[GST_CL_MAX_ARGUMENTS];
  _Alignas(8) guint8 bytes[MAX_ARGUMENT_BYTES];
};

#define TOO_MANY "too many arguments or defines"

static void
add_ingredient (GstCLLaunch *self, GstCLIngredient kind, const gchar *name, gconstpointer value)
{
  if (!gst_cl_recipe_add (&self->recipe, kind, name, value))
    self->fault = TOO_MANY;
}

GstCLLaunch *
gst_cl_launch_new (GstCLContext *context, const gchar *files, const gchar *entry)
{
  g_return_val_if_fail (GST_IS_CL_CONTEXT (context) && files && entry, NULL);

  GstCLLaunch *self = g_new (GstCLLaunch, 1);
  memset (self, 0, G_STRUCT_OFFSET (GstCLLaunch, recipe.bytes));
  self->context = context;
  self->n_dimensions = 2;
  add_ingredient (self, GST_CL_INGREDIENT_FILES, files, NULL);
  add_ingredient (self, GST_CL_INGREDIENT_ENTRY, entry, NULL);
  gst_cl_launch_set_group (self, 32, 4);
  return self;
}

GstCLLaunch *
gst_cl_launch_on (GstCLQueue *queue, const gchar *files, const gchar *entry)
{
  GstCLLaunch *self = gst_cl_launch_new (queue->context, files, entry);

  self->queue = queue;
  return self;
}

GstCLLaunch *
gst_cl_launch_new_for_kernel (GstCLQueue *queue, GstCLKernel *kernel, guint n_dimensions)
{
  GstCLLaunch *self = gst_cl_launch_on (queue, "", gst_cl_name_in_source (kernel->name));

  self->kernel = kernel;
  self->n_dimensions = n_dimensions;
  self->group[0] = self->group[1] = 0;
  return self;
}

GstCLLaunch *
gst_cl_launch_copy (const GstCLLaunch *self)
{
  return g_memdup2 (self, sizeof *self);
}

void
gst_cl_launch_define (GstCLLaunch *self, const gchar *name, gint value)
{
  g_return_if_fail (self && name);

  add_ingredient (self, GST_CL_INGREDIENT_DEFINE, name, &value);
}

void
gst_cl_launch_argument (GstCLLaunch *self, gsize size, gconstpointer value)
{
  g_return_if_fail (self);

  if (self->n_arguments == GST_CL_MAX_ARGUMENTS ||
      size > (value ? MAX_ARGUMENT_BYTES - self->n_bytes : G_MAXUINT32)) {
    self->fault = TOO_MANY;
    return;
  }
  self->arguments[self->n_arguments].size = size;
  self->arguments[self->n_arguments++].offset = value ? (gint) self->n_bytes : -1;
  if (value) {
    memcpy (self->bytes + self->n_bytes, value, size);
    self->n_bytes += GST_ROUND_UP_8 (size);
  }
}

void
gst_cl_launch_int (GstCLLaunch *self, gint value)
{
  gst_cl_launch_value (self, value);
}

void
gst_cl_launch_float (GstCLLaunch *self, gfloat value)
{
  gst_cl_launch_value (self, value);
}

static void
add_frame (GstCLLaunch *self, const gchar *name, const GstCLFrame *frame, gboolean writable)
{
  g_return_if_fail (self && name && frame);

  GstVideoChromaSite site = frame->info.chroma_site;
  /* As the macros of pixel.clh read it. */
  cl_int16 geometry = { .s = { [8] = frame->info.width,
                            frame->info.height,
                            frame->x,
                            frame->y,
                            (site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0,
                            (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0,
                            WHOLE_BITS } };

  GstCLRole role = { frame->layout, frame->images, writable, gst_cl_frame_is_regular (frame) };

  /* An application's launch has frames of two streams, which one queue must then serve. */
  if (frame->context != self->context)
    self->fault = "a frame belongs to another context";
  else if (self->queue && self->queue != frame->queue &&
      (self->queue->runner || frame->queue->runner))
    self->fault = "a frame belongs to another API";
  else if (self->queue && self->queue != frame->queue)
    gst_cl_context_get_queue (self->context);
  self->queue = frame->queue;

  /* The offsets take care of it, so I420 and YV12 share their kernels. */
  memset (role.layout.source, 0, sizeof role.layout.source);
  add_ingredient (self, GST_CL_INGREDIENT_ROLE, name, &role);
  for (guint p = 0; p < frame->layout.n_planes; p++) {
    gst_cl_launch_argument (self, sizeof (cl_mem), &frame->planes[p]);
    geometry.s[p] = frame->offset[p];
    geometry.s[4 + p] = frame->stride[p];
  }
  gst_cl_launch_value (self, geometry);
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
  g_return_if_fail (self && width > 0 && height > 0);

  self->group[0] = width;
  self->group[1] = height;
}

static gboolean
enqueue (GstCLLaunch *self, GstCLKernel *kernel, guint width, guint height, GError **error)
{
  GstCLCall call;
  size_t *size = call.size, *group = call.group;

  group[0] = MIN (self->group[0], kernel->max_group_size), group[1] = self->group[1];
  size[0] = width, size[1] = height, size[2] = group[2] = 1;
  while (group[0] * group[1] > kernel->max_group_size)
    group[1] /= 2;
  for (guint i = 0; group[0] && i < 2; i++)
    size[i] = (size[i] + group[i] - 1) / group[i] * group[i];

  call.n_dimensions = self->n_dimensions;
  call.n_arguments = self->n_arguments;
  for (guint i = 0; i < self->n_arguments; i++) {
    call.sizes[i] = self->arguments[i].size;
    call.values[i] = self->arguments[i].offset < 0 ? NULL : self->bytes + self->arguments[i].offset;
  }
  /* With no frame to say whose work it is, it has to follow everybody's. */
  if (!self->queue && gst_cl_context_get_queue (self->context))
    self->queue = self->context->queue;
  return gst_cl_kernel_enqueue (kernel, self->queue, &call, error);
}

gboolean
gst_cl_launch_run (GstCLLaunch *launch, guint width, guint height, GError **error)
{
  g_return_val_if_fail (launch, FALSE);

  g_autofree GstCLLaunch *self = launch;
  g_autoptr (GstCLKernel) cached = NULL;

  if (self->fault)
    g_set_error_literal (error, GST_CL_ERROR, CL_INVALID_KERNEL_ARGS, self->fault);
  else if ((self->kernel || (cached = gst_cl_kernel_get (self->context, &self->recipe, error))) &&
      enqueue (self, cached ? cached : self->kernel, width, height, error))
    return TRUE;
  g_prefix_error (error, "Kernel %s: ", GST_STR_NULL (gst_cl_recipe_get_entry (&self->recipe)));
  return FALSE;
}

gboolean
gst_cl_launch_run_blocks (GstCLLaunch *self, const GstCLFrame *frame, GError **error)
{
  g_return_val_if_fail (frame, FALSE);

  return gst_cl_launch_run_block_columns (self, frame, 1, error);
}

gboolean
gst_cl_launch_run_block_columns (
    GstCLLaunch *self, const GstCLFrame *frame, guint n_rows, GError **error)
{
  gint width = gst_cl_layout_block_width (&frame->layout);
  gint height = gst_cl_layout_block_height (&frame->layout) * n_rows;

  return gst_cl_launch_run (self, (frame->info.width + width - 1) / width,
      (GST_ROUND_UP_4 (frame->info.height) + height - 1) / height, error);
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
