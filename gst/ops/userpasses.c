/* Launching the passes of an effect, with the float images between them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userpasses.h"

gboolean
gst_cl_frame_ensure_blank (GstCLFrame **frame, GstCLQueue *queue, const GstVideoInfo *info,
    const GstCLLayout *layout, GError **error)
{
  const GstCLFrame *old = *frame;
  const size_t origin[3] = { 0 };
  const cl_float4 zeros = { 0 };

  if (old && old->info.width == info->width && old->info.height == info->height &&
      gst_cl_layout_is_equal (&old->layout, layout))
    return TRUE;

  gboolean ok = gst_cl_frame_ensure_scratch (frame, queue, info, layout, TRUE, error);
  for (guint p = 0; ok && p < layout->n_planes; p++) {
    size_t region[3] = { gst_cl_layout_width (layout, p, info->width),
      gst_cl_layout_height (layout, p, info->height), 1 };

    ok = GST_CL_ENQUEUE (error, clEnqueueFillImage, queue, (*frame)->planes[p], &zeros, origin,
        region, 0, NULL, NULL);
  }
  if (!ok)
    g_clear_pointer (frame, gst_cl_frame_free);
  return ok;
}

static void
clear_scratch (GstCLUserPasses *self, guint p)
{
  g_clear_pointer (&self->scratch[p].now, gst_cl_frame_free);
  g_clear_pointer (&self->scratch[p].before, gst_cl_frame_free);
}

/* An image outlives an edit as long as its pass keeps its place. */
static gboolean
prepare_scratch (GstCLUserPasses *self, guint p, const GstCLUserPass *pass, const GstCLFrame *model,
    GError **error)
{
  GstCLLayout floats = model->layout;
  GstVideoInfo info = model->info;

  if (!pass->scratch || self->scratch[p].pass != pass->kernel->name)
    clear_scratch (self, p);
  if (!pass->scratch)
    return TRUE;
  self->scratch[p].pass = pass->kernel->name;
  floats.word_size = sizeof (gfloat);
  memset (floats.channels, 4, floats.n_planes);
  info.width = pass->size[0];
  info.height = pass->size[1];

  if (pass->is_remembered) {
    GstCLFrame *spare = self->scratch[p].before;

    self->scratch[p].before = self->scratch[p].now;
    self->scratch[p].now = spare;
    if (!gst_cl_frame_ensure_blank (&self->scratch[p].before, model->queue, &info, &floats, error))
      return FALSE;
  }
  return gst_cl_frame_ensure_blank (&self->scratch[p].now, model->queue, &info, &floats, error);
}

/* NULL for what is not a frame. */
static const GstCLFrame *
find_frame (const GstCLUserPasses *self, const GstCLUserCall *call, const GstCLBinding *binding)
{
  switch (binding->role) {
    case GST_CL_GETS_OUTPUT:
      return call->output;
    case GST_CL_GETS_INPUT:
      return call->inputs[binding->number];
    case GST_CL_GETS_PREVIOUS:
      return call->previous;
    case GST_CL_GETS_PREVIOUS_OUTPUT:
      return call->previous_output;
    case GST_CL_GETS_SCRATCH:
      return self->scratch[binding->number].now;
    case GST_CL_GETS_PREVIOUS_SCRATCH:
      return self->scratch[binding->number].before;
    default:
      return NULL;
  }
}

/* In pixels: that of the image that it writes, else what `sizes` says, else that of the first frame
 * that it reads. */
static void
find_size (const GstCLUserPasses *self, const GstCLUserPass *pass, const GstCLUserCall *call,
    guint size[2])
{
  const GstCLFrame *first = NULL;

  for (guint i = 0; i < pass->kernel->n_arguments; i++) {
    if (!first || pass->bindings[i].role == GST_CL_GETS_OUTPUT)
      first = find_frame (self, call, &pass->bindings[i]);
  }
  first = first ? first : call->output;
  size[0] = pass->size[0] ? pass->size[0] : (guint) first->info.width;
  size[1] = pass->size[1] ? pass->size[1] : (guint) first->info.height;
}

static gboolean
images_have_size (const GstCLUserPasses *self, const GstCLUserPass *pass, const GstCLUserCall *call,
    guint plane, const guint size[2])
{
  for (guint i = 0; i < pass->kernel->n_arguments; i++) {
    const GstCLFrame *frame = find_frame (self, call, &pass->bindings[i]);

    if (pass->bindings[i].role == GST_CL_GETS_TEXTURE ||
        (frame &&
            ((guint) gst_cl_layout_width (&frame->layout, plane, frame->info.width) != size[0] ||
                (guint) gst_cl_layout_height (&frame->layout, plane, frame->info.height) !=
                    size[1])))
      return FALSE;
  }
  return TRUE;
}

static void
add_argument (const GstCLUserPasses *self, GstCLLaunch *launch, const GstCLUserArgument *argument,
    const GstCLBinding *binding, const GstCLUserCall *call, guint plane)
{
  const long double numbers[] = { plane, call->time, call->index, call->progress };
  guint64 scalar;

  switch (binding->role) {
    case GST_CL_GETS_TEXTURE:
      binding->texture->user = call->output->queue;
      gst_cl_launch_value (launch, binding->texture->image);
      break;
    case GST_CL_GETS_RESULT:
      gst_cl_launch_value (
          launch, g_array_index (self->results.current, GstCLResult, binding->number).object);
      break;
    case GST_CL_GETS_LOCAL_MEMORY:
      gst_cl_launch_argument (launch, binding->number, NULL);
      break;
    case GST_CL_GETS_ARRAY:
      gst_cl_launch_value (launch, argument->array.buffer);
      break;
    case GST_CL_GETS_VALUE:
      gst_cl_launch_argument (
          launch, g_bytes_get_size (binding->bytes), g_bytes_get_data (binding->bytes, NULL));
      break;
    case GST_CL_GETS_PLANE:
    case GST_CL_GETS_TIME:
    case GST_CL_GETS_INDEX:
    case GST_CL_GETS_PROGRESS:
      gst_cl_type_write (&argument->type, numbers[binding->role - GST_CL_GETS_PLANE], &scalar);
      gst_cl_launch_argument (launch, argument->type.size, &scalar);
      break;
    default:
      gst_cl_launch_value (launch, find_frame (self, call, binding)->planes[plane]);
  }
}

static gboolean
run_pass (const GstCLUserPasses *self, const GstCLUserPass *pass, const GstCLUserCall *call,
    GError **error)
{
  GstCLUserKernel *kernel = pass->kernel;
  const GstCLLayout *layout = &call->output->layout;
  guint pixels[2];

  for (guint i = 0; i < kernel->n_arguments; i++) {
    GBytes *bytes = pass->bindings[i].bytes;

    if (pass->bindings[i].role == GST_CL_GETS_ARRAY &&
        !gst_cl_device_array_set (&kernel->arguments[i].array, call->output->queue,
            g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error))
      return FALSE;
  }

  find_size (self, pass, call, pixels);
  for (guint plane = 0; plane < layout->n_planes; plane++) {
    guint size[2] = { gst_cl_layout_width (layout, plane, pixels[0]),
      gst_cl_layout_height (layout, plane, pixels[1]) };
    GstCLLaunch *launch = gst_cl_user_kernel_begin (
        kernel, call->output->queue, size, images_have_size (self, pass, call, plane, size));

    for (guint i = 0; i < kernel->n_arguments; i++)
      add_argument (self, launch, &kernel->arguments[i], &pass->bindings[i], call, plane);
    if (!gst_cl_launch_run (launch, size[0], size[1], error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_user_passes_run (
    GstCLUserPasses *self, const GstCLUserPlan *plan, const GstCLUserCall *call, GError **error)
{
  gboolean ok = gst_cl_user_results_begin (&self->results, call->output->queue, plan, error);

  for (guint p = 0; ok && p < GST_CL_MAX_PASSES; p++) {
    if (plan->passes[p].scratch || self->scratch[p].now)
      ok = prepare_scratch (self, p, &plan->passes[p], call->output, error);
  }
  for (guint p = 0; ok && p < plan->n_passes; p++)
    ok = run_pass (self, &plan->passes[p], call, error);
  return gst_cl_user_results_end (&self->results, ok, error);
}

void
gst_cl_user_passes_forget (GstCLUserPasses *self)
{
  for (guint p = 0; p < GST_CL_MAX_PASSES; p++)
    clear_scratch (self, p);
}

void
gst_cl_user_passes_clear (GstCLUserPasses *self)
{
  gst_cl_user_passes_forget (self);
  gst_cl_user_results_clear (&self->results);
}
