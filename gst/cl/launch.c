/* Running a kernel on frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "launch.h"

#define MAX_ARGUMENT_BYTES 4096

/* What GST_CL_WHOLE_BITS in pixel.clh reads. */
#define WHOLE_BITS 0x4b000000

/* Its value follows it, unless it is local memory. */
typedef struct {
  guint32 size, has_value;
} Argument;

/* What the driver needs of a launch. Hundreds may wait, so it is no larger than its arguments. */
typedef struct {
  GstCLQueue *queue;
  GstCLKernel *kernel;
  size_t size[3], group[3]; /* a group of 0 is the driver's to choose */
  guint n_dimensions, n_arguments;
  Argument arguments[];
} Job;

struct _GstCLLaunch {
  GstCLContext *context;
  GstCLKernel *kernel; /* unless the recipe makes it */
  size_t group[2];
  guint n_dimensions;
  gboolean overflowed;
  /* It must not wait in the backlog. It may fail alone, as the first use of memory can, which is
   * when drivers allocate it; or a transfer waits for it; or it has a cl_mem that can be released
   * early. */
  gboolean is_urgent;
  guint n_arguments;
  gsize n_bytes;

  GstCLRecipe recipe;
  Argument arguments[GST_CL_MAX_ARGUMENTS + MAX_ARGUMENT_BYTES / sizeof (Argument)];
};

GstCLLaunch *
gst_cl_launch_new (GstCLContext *context, const gchar *files, const gchar *entry)
{
  GstCLLaunch *self = g_new (GstCLLaunch, 1);

  memset (self, 0, G_STRUCT_OFFSET (GstCLLaunch, arguments));
  self->context = context;
  self->recipe.files = g_intern_string (files);
  self->recipe.entry = g_intern_string (entry);
  self->n_dimensions = 2;
  gst_cl_launch_set_group (self, 32, 4);
  return self;
}

GstCLLaunch *
gst_cl_launch_new_for_kernel (GstCLContext *context, GstCLKernel *kernel, guint n_dimensions)
{
  GstCLLaunch *self = gst_cl_launch_new (context, NULL, kernel->recipe.entry);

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
  if (self->recipe.n_defines == GST_CL_MAX_DEFINES) {
    self->overflowed = TRUE;
    return;
  }

  GstCLDefine *define = &self->recipe.defines[self->recipe.n_defines++];
  define->name = g_intern_string (name);
  define->value = value;
}

static void
add_argument (GstCLLaunch *self, gsize size, gconstpointer value)
{
  if (self->n_arguments == GST_CL_MAX_ARGUMENTS ||
      size > (value ? MAX_ARGUMENT_BYTES - self->n_bytes : G_MAXUINT32)) {
    self->overflowed = TRUE;
    return;
  }

  Argument *argument = self->arguments + self->n_arguments++ + self->n_bytes / sizeof (Argument);
  *argument = (Argument){ size, value != NULL };
  if (value) {
    memcpy (argument + 1, value, size);
    self->n_bytes += GST_ROUND_UP_N (size, sizeof (Argument));
  }
}

void
gst_cl_launch_argument (GstCLLaunch *self, gsize size, gconstpointer value)
{
  self->is_urgent |= size == sizeof (cl_mem) || !value;
  add_argument (self, size, value);
}

void
gst_cl_launch_int (GstCLLaunch *self, gint value)
{
  add_argument (self, sizeof value, &value);
}

void
gst_cl_launch_float (GstCLLaunch *self, gfloat value)
{
  add_argument (self, sizeof value, &value);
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
    add_argument (self, sizeof (cl_mem), &frame->planes[p]);
    geometry.s[p] = frame->offset[p];
    geometry.s[4 + p] = frame->stride[p];
  }
  add_argument (self, sizeof geometry, &geometry);
  self->is_urgent |=
      !frame->memory || !gst_cl_storage_is_resident (gst_cl_memory_get_storage (frame->memory));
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

static Job *
job_new (const GstCLLaunch *launch, GstCLKernel *kernel, guint width, guint height)
{
  gsize n_bytes = launch->n_arguments * sizeof (Argument) + launch->n_bytes;
  Job *job = g_malloc (sizeof *job + n_bytes);
  size_t *size = job->size, *group = job->group;

  *job = (Job){ &launch->context->queue, kernel, { width, height, 1 },
    { launch->group[0], launch->group[1], 1 }, launch->n_dimensions, launch->n_arguments };
  memcpy (job->arguments, launch->arguments, n_bytes);

  group[0] = MIN (group[0], kernel->max_group_size);
  while (group[0] * group[1] > kernel->max_group_size)
    group[1] /= 2;
  for (guint i = 0; group[0] && i < 2; i++)
    size[i] = (size[i] + group[i] - 1) / group[i] * group[i];
  return job;
}

static gboolean
enqueue (const Job *job, GError **error)
{
  GstCLKernel *kernel = job->kernel;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->lock);
  const Argument *next = job->arguments;

  for (guint i = 0; i < job->n_arguments; i++) {
    const Argument *argument = next++;

    if (!GST_CL_CALL (error, clSetKernelArg, kernel->handle, i, argument->size,
            argument->has_value ? next : NULL)) {
      g_prefix_error (error, "argument %u: ", i);
      return FALSE;
    }
    if (argument->has_value)
      next += (argument->size + sizeof *next - 1) / sizeof *next;
  }

  if (job->size[0] == 0 || job->size[1] == 0)
    return TRUE;
  if (!GST_CL_ENQUEUE (error, clEnqueueNDRangeKernel, job->queue, kernel->handle, job->n_dimensions,
          NULL, job->size, job->group[0] ? job->group : NULL, 0, NULL, NULL))
    return FALSE;
  g_atomic_int_set (&kernel->has_run, TRUE);
  return TRUE;
}

static gboolean
name_kernel (const GstCLRecipe *recipe, GError **error)
{
  g_prefix_error (error, "Kernel %s: ", recipe->entry);
  return FALSE;
}

gboolean
gst_cl_launch_enqueue (gpointer data, GError **error)
{
  g_autofree Job *job = data;

  return enqueue (job, error) || name_kernel (&job->kernel->recipe, error);
}

gboolean
gst_cl_launch_run (GstCLLaunch *launch, guint width, guint height, GError **error)
{
  g_autofree GstCLLaunch *self = launch;
  GstCLKernel *kernel = NULL;

  if (self->overflowed)
    g_set_error (error, GST_CL_ERROR, CL_INVALID_KERNEL_ARGS, "too many arguments or defines");
  else
    kernel =
        self->kernel ? self->kernel : gst_cl_kernel_cache_get (self->context, &self->recipe, error);
  if (!kernel)
    return name_kernel (&self->recipe, error);

  /* An application's arguments can be wrong in any launch, and only that one may fail for it. */
  gboolean can_wait =
      !self->is_urgent && kernel->is_built_in && g_atomic_int_get (&kernel->has_run);
  return gst_cl_backlog_submit (
      self->context->backlog, job_new (self, kernel, width, height), can_wait, error);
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
