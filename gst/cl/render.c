/* Making one output buffer.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "render.h"

#include "copy.h"
#include "metas.h"

static GstBuffer *
render_new_frame (
    GstCLBridge *bridge, const GstCLFrame *in, GstCLRenderFunc func, gpointer data, GError **error)
{
  GstCLFrame *out = gst_cl_port_write (bridge->src, error);
  gboolean ok = out && func (data, in, out, error);
  g_autoptr (GstBuffer) output =
      out ? gst_cl_port_finish (bridge->src, out, ok ? error : NULL) : NULL;

  if (!ok || !output)
    return NULL;
  if (in)
    gst_cl_metas_copy (
        &(GstCLMove){ in->buffer, &in->info, &bridge->src->info, &bridge->scene.mapping }, output);
  return g_steal_pointer (&output);
}

static GstBuffer *
render_and_close (
    GstCLBridge *bridge, GstCLFrame *in, GstCLRenderFunc func, gpointer data, GError **error)
{
  GstBuffer *output = render_new_frame (bridge, in, func, data, error);

  if (!gst_cl_port_close (bridge->sink, in, output ? error : NULL))
    gst_clear_buffer (&output);
  return output;
}

static gboolean
copy_frame (gpointer unused, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  return gst_cl_frame_copy (out, in, error);
}

static GstBuffer *
pass (GstCLBridge *bridge, GstBuffer *input, GError **error)
{
  GstCLPort *sink = bridge->sink, *src = bridge->src;
  gboolean is_ours = gst_cl_buffer_peek_memory (input, bridge->context) != NULL;

  /* One upload here serves every branch that follows. */
  if (!src->consumer.takes_cl_memory && (is_ours || sink->memory == src->memory) &&
      gst_cl_port_can_push (src, input)) {
    const gchar *path = src->export ? src->export->path : "none";

    gst_cl_bridge_note_path (bridge, sink, gst_cl_port_has_cl_caps (sink) ? "cl" : path, NULL);
    gboolean ok = is_ours ? gst_cl_port_deliver (src, input, error)
                          : gst_cl_bridge_note_path (bridge, src, path, error);
    return ok ? gst_buffer_ref (input) : NULL;
  }

  GstCLFrame *in = gst_cl_port_read (sink, input, error);
  if (!in)
    return NULL;
  /* That is the input or the copy from which it was uploaded. */
  if (in->memory && gst_cl_port_can_push (src, in->buffer))
    return gst_cl_port_finish (src, in, error);
  return render_and_close (bridge, in, copy_frame, NULL, error);
}

static GstBuffer *
render (GstCLBridge *bridge, GstBuffer *input, GstCLWork work, GstCLRenderFunc func, gpointer data,
    GError **error)
{
  if (!input)
    return render_new_frame (bridge, NULL, func, data, error);
  if (work == GST_CL_WORK_NONE)
    return pass (bridge, input, error);

  g_autoptr (GstCLFrame) frame =
      work == GST_CL_WORK_IN_PLACE ? gst_cl_port_modify (bridge->src, input, error) : NULL;
  if (*error || (frame && !func (data, frame, frame, error)))
    return NULL;
  if (frame)
    return gst_cl_port_finish (bridge->src, g_steal_pointer (&frame), error);

  GstCLFrame *in = gst_cl_port_read (bridge->sink, input, error);
  return in ? render_and_close (bridge, in, func, data, error) : NULL;
}

static GstFlowReturn
conclude (GstCLBridge *bridge, GstBuffer **output, GError **error)
{
  gst_cl_scene_finish (&bridge->scene, &bridge->src->info, output);
  if (*output && gst_cl_bridge_end_frame (bridge, error))
    return GST_FLOW_OK;

  gst_clear_buffer (output);
  return gst_cl_bridge_post_error (bridge, *error);
}

GstFlowReturn
gst_cl_render (GstCLBridge *bridge, GstBuffer *input, GstCLWork work, GstCLRenderFunc func,
    gpointer data, GstBuffer **output)
{
  g_autoptr (GError) error = NULL;

  *output = render (bridge, input, work, func, data, &error);
  gst_clear_buffer (&input);
  return conclude (bridge, output, &error);
}

GstFlowReturn
gst_cl_render_kept (GstCLBridge *bridge, const GstCLFrame *in, GstCLWork work, GstCLRenderFunc func,
    gpointer data, GstBuffer **output)
{
  g_autoptr (GError) error = NULL;

  if (work != GST_CL_WORK_NONE || !gst_cl_port_can_push (bridge->src, in->buffer))
    *output =
        render_new_frame (bridge, in, work == GST_CL_WORK_NONE ? copy_frame : func, data, &error);
  else if (gst_cl_port_deliver (bridge->src, in->buffer, &error))
    *output = gst_buffer_ref (in->buffer);
  else
    *output = NULL;
  return conclude (bridge, output, &error);
}

GstFlowReturn
gst_cl_render_unchanged (
    GstCLBridge *bridge, GstBuffer *input, GstCLRenderFunc func, gpointer data, GstBuffer **output)
{
  g_autoptr (GError) error = NULL;
  GstCLFrame *in = gst_cl_port_read (bridge->sink, input, &error);
  const gchar *path = bridge->input_path;
  gboolean ok = in && func (data, in, NULL, &error);
  /* A copy that was uploaded for the kernels serves the consumer too. */
  g_autoptr (GstBuffer) passing =
      gst_buffer_ref (in && bridge->src->consumer.takes_cl_memory ? in->buffer : input);

  gst_buffer_unref (input);
  ok &= in && gst_cl_port_close (bridge->sink, in, ok ? &error : NULL);
  *output = ok ? pass (bridge, passing, &error) : NULL;
  g_mutex_lock (&bridge->lock);
  bridge->input_path = path;
  g_mutex_unlock (&bridge->lock);
  return conclude (bridge, output, &error);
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
