/* Frames as the images that a user's kernel sees.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userimages.h"

#include "convert.h"
#include "gst/cl/copy.h"

/* The frame as the kernel sees it. RGB of 16 bits brings 8-bit YUV back unchanged. */
static GstVideoInfo
describe_view (const GstCLFrame *frame, const GstCLFrame *out, gboolean as_rgb)
{
  GstVideoInfo info = frame->info;

  if (!as_rgb)
    return info;
  if (!GST_VIDEO_INFO_IS_RGB (&info) || info.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235)
    info = gst_cl_as_rgb (&info);
  info.colorimetry.transfer = out->info.colorimetry.transfer;
  info.colorimetry.primaries = out->info.colorimetry.primaries;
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
  return gst_cl_frame_ensure_scratch (scratch, frame->context, view, &layout, TRUE, error)
      ? *scratch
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
             &self->previous, current->context, &current->info, &current->layout, TRUE, error) &&
      gst_cl_frame_copy (self->previous, current, error);
}

static void
free_input (gpointer frame)
{
  if (frame)
    gst_cl_frame_free (frame);
}

gboolean
gst_cl_user_images_run (GstCLUserImages *self, GstCLUserKernel *kernel, GstCLUserCall call,
    gboolean as_rgb, GError **error)
{
  const GstCLFrame *out = call.output, **inputs = g_newa (const GstCLFrame *, call.n_inputs + 1);
  GstVideoInfo view = describe_view (out, out, as_rgb);
  gboolean remembers = call.n_inputs > 0 && gst_cl_user_kernel_takes_previous (kernel);

  if (!self->inputs)
    self->inputs = g_ptr_array_new_with_free_func (free_input);
  g_ptr_array_set_size (self->inputs, call.n_inputs);
  call.output = find_images (out, &view, &self->output, error);
  if (!call.output)
    return FALSE;

  for (guint i = 0; i < call.n_inputs; i++) {
    view = describe_view (call.inputs[i], out, as_rgb);
    inputs[i] = find_images (call.inputs[i], &view, (GstCLFrame **) &self->inputs->pdata[i], error);
    if (!inputs[i] || !check_planes (inputs[i], call.output, error) ||
        !transfer (inputs[i], call.inputs[i], error))
      return FALSE;
  }
  if (!remembers)
    g_clear_pointer (&self->previous, gst_cl_frame_free);
  else if (!ensure_previous (self, inputs[0], error))
    return FALSE;

  call.inputs = inputs;
  call.previous = self->previous;
  return gst_cl_user_kernel_run (kernel, &call, error) && transfer (out, call.output, error) &&
      (!remembers || gst_cl_frame_copy (self->previous, inputs[0], error));
}

void
gst_cl_user_images_clear (GstCLUserImages *self)
{
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_pointer (&self->output, gst_cl_frame_free);
  g_clear_pointer (&self->previous, gst_cl_frame_free);
}
