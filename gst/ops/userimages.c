/* Frames as the images that a user's kernel sees.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userimages.h"

#include "gst/cl/kernel/copy.h"

/* The frame as the kernel sees it. RGB of 16 bits brings 8-bit YUV back unchanged. */
static GstVideoInfo
describe_view (const GstCLFrame *frame, const GstCLFrame *colour_of, gboolean as_rgb)
{
  GstVideoInfo info = frame->info;

  if (!as_rgb)
    return info;
  if (!GST_VIDEO_INFO_IS_RGB (&info) || info.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235)
    info = gst_cl_as_rgb (&info);
  info.colorimetry.transfer = colour_of->info.colorimetry.transfer;
  info.colorimetry.primaries = colour_of->info.colorimetry.primaries;
  return info;
}

/* Gives @frame itself if it will do, and else *@scratch with nothing in it yet. */
static const GstCLFrame *
find_images (
    const GstCLFrame *frame, const GstVideoInfo *view, GstCLFrame **scratch, GError **error)
{
  GstCLLayout layout = gst_cl_layout_for_images (view->finfo, frame->context);

  if (frame->images && !frame->has_margins && gst_cl_layout_is_equal (&layout, &frame->layout) &&
      gst_cl_is_like (&frame->info, view))
    return frame;
  return gst_cl_frame_ensure_scratch (scratch, frame->queue, view, &layout, TRUE, error) ? *scratch
                                                                                         : NULL;
}

static gboolean
transfer (const GstCLFrame *to, const GstCLFrame *from, GError **error)
{
  return to == from || gst_cl_convert_format (to, from, error);
}

static gboolean
check_planes (const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  return in->layout.n_planes == out->layout.n_planes ||
      gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "The kernel runs once for each plane, but an input is %s with %u and the output is %s "
          "with %u. Convert the input, or set sampling=rgb",
          in->info.finfo->name, in->layout.n_planes, out->info.finfo->name, out->layout.n_planes);
}

/* A new scratch frame starts as the current picture. */
static gboolean
ensure_previous (GstCLUserImages *self, const GstCLFrame *current, GError **error)
{
  const GstCLFrame *old = self->previous;

  if (old && gst_video_info_is_equal (&old->info, &current->info))
    return TRUE;
  return gst_cl_frame_ensure_scratch (
             &self->previous, current->queue, &current->info, &current->layout, TRUE, error) &&
      gst_cl_frame_copy (self->previous, current, error);
}

static void
free_input (gpointer frame)
{
  if (frame)
    gst_cl_frame_free (frame);
}

/* Downstream can ask for SDR when the main input is HDR. */
static gboolean
transfer_main (GstCLUserImages *self, const GstCLFrame *to, const GstCLFrame *from, GError **error)
{
  if (!gst_cl_needs_tone_mapping (&from->info, &to->info))
    return transfer (to, from, error);
  return gst_cl_convert_picture (
      to, from, (GstCLConversion){ .method = GST_CL_METHOD_BILINEAR }, &self->converter, error);
}

/* Fills @inputs. @out is the frame whose colour they take. */
static gboolean
view_inputs (GstCLUserImages *self, const GstCLUserCall *call, const GstCLFrame *out,
    gboolean as_rgb, const GstCLFrame **inputs, GError **error)
{
  if (!self->inputs)
    self->inputs = g_ptr_array_new_with_free_func (free_input);
  g_ptr_array_set_size (self->inputs, call->n_inputs);

  for (guint i = 0; i < call->n_inputs; i++) {
    const GstCLFrame *in = call->inputs[i];
    GstVideoInfo view = describe_view (in, call->is_data && call->is_data[i] ? in : out, as_rgb);

    /* `sampling` was "rgb" when the formats were agreed. */
    if (i == 0 && !as_rgb && in->info.finfo != out->info.finfo) {
      view = out->info;
      view.width = in->info.width;
      view.height = in->info.height;
    }
    inputs[i] = find_images (in, &view, (GstCLFrame **) &self->inputs->pdata[i], error);
    if (!inputs[i] || !check_planes (inputs[i], inputs[0], error) ||
        !(i == 0 ? transfer_main (self, inputs[i], in, error) : transfer (inputs[i], in, error)))
      return FALSE;
  }
  return TRUE;
}

static gboolean
remember_output (GstCLUserImages *self, const GstCLFrame *output, GError **error)
{
  GstCLFrame *spare = self->previous_output;

  if (output != self->output)
    return gst_cl_frame_copy (self->previous_output, output, error);
  self->previous_output = self->output;
  self->output = spare;
  return TRUE;
}

gboolean
gst_cl_user_images_run (GstCLUserImages *self, const GstCLUserPlan *plan, GstCLUserCall call,
    gboolean as_rgb, GError **error)
{
  const GstCLFrame *out = call.output, **inputs = g_newa (const GstCLFrame *, call.n_inputs + 1);
  gboolean writes = gst_cl_user_plan_has (plan, GST_CL_GETS_OUTPUT);
  gboolean keeps_input = gst_cl_user_plan_has (plan, GST_CL_GETS_PREVIOUS);
  gboolean keeps_output = gst_cl_user_plan_has (plan, GST_CL_GETS_PREVIOUS_OUTPUT);

  if (!view_inputs (self, &call, writes ? out : call.inputs[0], as_rgb, inputs, error))
    return FALSE;
  if (writes) {
    GstVideoInfo view = describe_view (out, out, as_rgb);

    call.output = find_images (out, &view, &self->output, error);
  } else {
    call.output = !out || transfer_main (self, out, call.inputs[0], error) ? inputs[0] : NULL;
  }
  if (!call.output)
    return FALSE;

  if (!keeps_input)
    g_clear_pointer (&self->previous, gst_cl_frame_free);
  else if (!ensure_previous (self, inputs[0], error))
    return FALSE;
  if (!keeps_output)
    g_clear_pointer (&self->previous_output, gst_cl_frame_free);
  else if (!gst_cl_frame_ensure_blank (&self->previous_output, call.output->queue,
               &call.output->info, &call.output->layout, error))
    return FALSE;

  call.inputs = inputs;
  call.previous = self->previous;
  call.previous_output = self->previous_output;
  return gst_cl_user_passes_run (&self->passes, plan, &call, error) &&
      (!writes || transfer (out, call.output, error)) &&
      (!keeps_input || gst_cl_frame_copy (self->previous, inputs[0], error)) &&
      (!keeps_output || remember_output (self, call.output, error));
}

void
gst_cl_user_images_forget (GstCLUserImages *self)
{
  g_clear_pointer (&self->previous, gst_cl_frame_free);
  g_clear_pointer (&self->previous_output, gst_cl_frame_free);
  gst_cl_user_passes_forget (&self->passes);
}

void
gst_cl_user_images_clear (GstCLUserImages *self)
{
  gst_cl_user_images_forget (self);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_pointer (&self->output, gst_cl_frame_free);
  gst_cl_converter_clear (&self->converter);
  gst_cl_user_passes_clear (&self->passes);
}
