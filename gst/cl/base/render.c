/* Making one output buffer.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "render.h"

#include "gst/cl/kernel/copy.h"
#include "metas.h"

static GstBuffer *
render_new_frame (GstCLElementState *state, const GstCLFrame *in, GstCLRenderFunc func,
    gpointer data, GError **error)
{
  GstCLFrame *out = gst_cl_pad_state_write (state->src, error);
  gboolean ok = out && func (data, in, out, error);
  g_autoptr (GstBuffer) output =
      out ? gst_cl_pad_state_finish (state->src, out, ok ? error : NULL) : NULL;

  if (!ok || !output)
    return NULL;
  if (in)
    gst_cl_metas_copy (
        &(GstCLMove){ in->buffer, &in->info, &state->src->info, &state->scene.coordinates },
        output);
  return g_steal_pointer (&output);
}

static GstBuffer *
render_and_close (
    GstCLElementState *state, GstCLFrame *in, GstCLRenderFunc func, gpointer data, GError **error)
{
  GstBuffer *output = render_new_frame (state, in, func, data, error);

  if (!gst_cl_frame_close (in, output ? error : NULL))
    gst_clear_buffer (&output);
  return output;
}

static gboolean
copy_frame (gpointer unused, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  return gst_cl_frame_copy (out, in, error);
}

static GstBuffer *
pass (GstCLElementState *state, GstBuffer *input, GError **error)
{
  GstCLPadState *sink = state->sink, *src = state->src;
  gboolean is_ours = gst_cl_buffer_peek_memory (input, state->context) != NULL;

  /* One upload here serves every branch that follows. */
  if (!src->consumer.takes_cl_memory && (is_ours || sink->memory == src->memory) &&
      gst_cl_pad_state_can_push (src, input)) {
    const gchar *path = gst_cl_pad_state_get_passing_path (src, input);

    gst_cl_pad_state_note_path (sink, gst_cl_pad_state_has_cl_caps (sink) ? "cl" : path, NULL);
    gboolean ok = is_ours ? gst_cl_pad_state_deliver (src, input, error)
                          : gst_cl_pad_state_note_path (src, path, error);
    return ok ? gst_buffer_ref (input) : NULL;
  }

  GstCLFrame *in = gst_cl_pad_state_read (sink, input, error);
  if (!in)
    return NULL;
  /* That is the input or the copy from which it was uploaded. */
  if (in->memory && gst_cl_pad_state_can_push (src, in->buffer))
    return gst_cl_pad_state_finish (src, in, error);
  return render_and_close (state, in, copy_frame, NULL, error);
}

static GstBuffer *
render (GstCLElementState *state, GstBuffer *input, GstCLWork work, GstCLRenderFunc func,
    gpointer data, GError **error)
{
  if (!input)
    return render_new_frame (state, NULL, func, data, error);
  if (work == GST_CL_WORK_NONE)
    return pass (state, input, error);

  if (work == GST_CL_WORK_IN_PLACE && gst_cl_pad_state_can_modify (state->src, input)) {
    g_autoptr (GstCLFrame) frame = gst_cl_pad_state_modify (state->src, input, error);

    return frame && func (data, frame, frame, error)
        ? gst_cl_pad_state_finish (state->src, g_steal_pointer (&frame), error)
        : NULL;
  }

  GstCLFrame *in = gst_cl_pad_state_read (state->sink, input, error);
  return in ? render_and_close (state, in, func, data, error) : NULL;
}

static GstFlowReturn
conclude (GstCLElementState *state, GstBuffer **output, GError **error)
{
  gst_cl_scene_finish (&state->scene, &state->src->info, output);
  if (*output && gst_cl_element_state_end_frame (state, error))
    return GST_FLOW_OK;

  gst_clear_buffer (output);
  return gst_cl_element_state_post_error (state, *error);
}

GstFlowReturn
gst_cl_render (GstCLElementState *state, GstBuffer *input, GstCLWork work, GstCLRenderFunc func,
    gpointer data, GstBuffer **output)
{
  g_autoptr (GError) error = NULL;

  *output = render (state, input, work, func, data, &error);
  gst_clear_buffer (&input);
  return conclude (state, output, &error);
}

GstFlowReturn
gst_cl_render_kept (GstCLElementState *state, const GstCLFrame *in, GstCLWork work,
    GstCLRenderFunc func, gpointer data, GstBuffer **output)
{
  g_autoptr (GError) error = NULL;

  if (work != GST_CL_WORK_NONE || !gst_cl_pad_state_can_push (state->src, in->buffer))
    *output =
        render_new_frame (state, in, work == GST_CL_WORK_NONE ? copy_frame : func, data, &error);
  else if (gst_cl_pad_state_deliver (state->src, in->buffer, &error))
    *output = gst_buffer_ref (in->buffer);
  else
    *output = NULL;
  return conclude (state, output, &error);
}

GstFlowReturn
gst_cl_render_unchanged (GstCLElementState *state, GstBuffer *input, GstCLRenderFunc func,
    gpointer data, GstBuffer **output)
{
  g_autoptr (GError) error = NULL;
  GstCLFrame *in = gst_cl_pad_state_read (state->sink, input, &error);
  const gchar *path = state->input_path;
  gboolean ok = in && func (data, in, NULL, &error);
  /* A copy that was uploaded for the kernels serves the consumer too. */
  g_autoptr (GstBuffer) passing = gst_buffer_ref (
      in && state->src->consumer.takes_cl_memory && !GST_CL_IS_PACKED (&state->sink->info)
          ? in->buffer
          : input);

  gst_buffer_unref (input);
  ok &= in && gst_cl_frame_close (in, ok ? &error : NULL);
  *output = ok ? pass (state, passing, &error) : NULL;
  g_mutex_lock (&state->lock);
  state->input_path = path;
  g_mutex_unlock (&state->lock);
  return conclude (state, output, &error);
}

void
gst_cl_sync_values (gpointer object, const GstSegment *segment, GstBuffer *buffer)
{
  GstClockTime time = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;

  if (GST_CLOCK_TIME_IS_VALID (time))
    gst_object_sync_values (object, time);
}
