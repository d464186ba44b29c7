/* A sink pad of a GstCLAggregator, which brings its pictures to the device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "aggregatorpad.h"

/* What paces frames that have neither times nor a rate. */
#define USUAL_DURATION (GST_SECOND / 25)

G_DEFINE_TYPE (GstCLAggregatorPad, gst_cl_aggregator_pad, GST_TYPE_AGGREGATOR_PAD)

static GstCLQueued
describe (GstCLAggregatorPad *self, GstBuffer *buffer)
{
  const GstSegment *segment = &self->parent.segment;
  gboolean has_time = segment->format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID (buffer);
  GstCLQueued queued = { TRUE, gst_cl_buffer_is_gap (buffer),
    .pts = has_time ? GST_BUFFER_PTS (buffer) : self->next_pts,
    .duration = GST_BUFFER_DURATION (buffer) };
  guint64 first, last;

  if (!GST_CLOCK_TIME_IS_VALID (queued.duration) && self->info.fps_n > 0 && !queued.is_gap)
    queued.duration = gst_util_uint64_scale (GST_SECOND, self->info.fps_d, self->info.fps_n);
  else if (!GST_CLOCK_TIME_IS_VALID (queued.duration))
    queued.duration = has_time ? 1 : USUAL_DURATION;
  queued.duration = MAX (queued.duration, 1);
  first = queued.pts, last = queued.pts + queued.duration;

  if (segment->format == GST_FORMAT_TIME) {
    queued.is_outside = !gst_segment_clip (segment, GST_FORMAT_TIME, first, last, &first, &last);
    first = queued.is_outside ? 0 : gst_segment_to_running_time (segment, GST_FORMAT_TIME, first);
    last = queued.is_outside ? 0 : gst_segment_to_running_time (segment, GST_FORMAT_TIME, last);
  }
  /* A pad's offset can put a frame before the start. */
  first = GST_CLOCK_TIME_IS_VALID (first) ? first : 0;
  last = GST_CLOCK_TIME_IS_VALID (last) ? last : 0;
  queued.start = MIN (first, last);
  queued.end = MAX (MAX (first, last), queued.start + 1);
  return queued;
}

GstCLQueued
gst_cl_aggregator_pad_peek (GstCLAggregatorPad *self)
{
  g_autoptr (GstBuffer) buffer = gst_aggregator_pad_peek_buffer (&self->parent);

  return buffer ? describe (self, buffer) : (GstCLQueued){ 0 };
}

/* The caps wait until here, since the main input's choose the context. */
GstFlowReturn
gst_cl_aggregator_pad_take (GstCLAggregatorPad *self)
{
  g_autoptr (GstBuffer) buffer = gst_aggregator_pad_peek_buffer (&self->parent);
  g_autoptr (GError) error = NULL;

  if (self->is_taken || !buffer)
    return GST_FLOW_OK;
  if (!self->caps ||
      (self->has_new_caps && !gst_cl_pad_state_set_caps (self->pad_state, self->caps)))
    return GST_FLOW_NOT_NEGOTIATED;

  g_clear_pointer (&self->frame, gst_cl_frame_free);
  self->frame = gst_cl_pad_state_keep (self->pad_state, buffer, &error);
  self->has_new_caps = FALSE;
  self->is_taken = TRUE;
  self->n_pictures = MIN (self->n_pictures + 1, 2);
  if (self->frame)
    return GST_FLOW_OK;
  g_prefix_error (&error, "On the pad \"%s\": ", GST_PAD_NAME (self));
  return gst_cl_element_state_post_error (self->pad_state->state, error);
}

GstBuffer *
gst_cl_aggregator_pad_pop (GstCLAggregatorPad *self)
{
  GstBuffer *buffer = gst_aggregator_pad_pop_buffer (&self->parent);

  if (buffer) {
    GstCLQueued queued = describe (self, buffer);

    self->next_pts = queued.pts + queued.duration;
  }
  self->is_taken = FALSE;
  return buffer;
}

void
gst_cl_aggregator_pad_drop (GstCLAggregatorPad *self)
{
  GstBuffer *buffer = gst_cl_aggregator_pad_pop (self);

  gst_clear_buffer (&buffer);
}

/* After a flush, these would cut the new frames short or put them off. */
static gboolean
is_end (GstEventType type)
{
  return type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT_DONE || type == GST_EVENT_GAP;
}

void
gst_cl_aggregator_pad_note_flush (GstCLAggregatorPad *self)
{
  GST_OBJECT_LOCK (self);
  g_queue_clear (&self->ends);
  GST_OBJECT_UNLOCK (self);
}

gboolean
gst_cl_aggregator_pad_is_stale (GstCLAggregatorPad *self, GstEvent *event)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  return is_end (GST_EVENT_TYPE (event)) && !g_queue_remove (&self->ends, event);
}

void
gst_cl_aggregator_pad_note_arrival (GstCLAggregatorPad *self, GstEvent *event)
{
  GstEventType type = GST_EVENT_TYPE (event);
  g_autoptr (GstCaps) caps =
      type == GST_EVENT_EOS ? gst_pad_get_current_caps (GST_PAD (self)) : NULL;
  GstVideoInfo info;

  if (is_end (type)) {
    GST_OBJECT_LOCK (self);
    g_queue_push_tail (&self->ends, event);
    GST_OBJECT_UNLOCK (self);
  }
  if (type == GST_EVENT_SEGMENT)
    g_atomic_int_set (&self->seqnum, gst_event_get_seqnum (event));
  if (type == GST_EVENT_STREAM_START)
    self->n_arrived = 0;
  if (type == GST_EVENT_STREAM_START || type == GST_EVENT_EOS)
    g_atomic_int_set (&self->will_be_still,
        self->n_arrived == 1 && caps && gst_cl_video_info_from_caps (&info, caps) &&
            info.fps_n == 0);
}

void
gst_cl_aggregator_pad_note_event (GstCLAggregatorPad *self, GstEvent *event)
{
  const GstSegment *segment;
  GstCaps *caps;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      gst_caps_replace (&self->caps, gst_cl_video_info_from_caps (&self->info, caps) ? caps : NULL);
      self->has_new_caps = TRUE;
      break;
    case GST_EVENT_SEGMENT:
      gst_event_parse_segment (event, &segment);
      self->next_pts = segment->format == GST_FORMAT_TIME ? segment->start : 0;
      break;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_EOS:
      g_atomic_int_set (&self->is_still,
          GST_EVENT_TYPE (event) == GST_EVENT_EOS && self->n_pictures == 1 &&
              self->info.fps_n == 0);
      break;
    default:
      break;
  }
}

/* A single picture outlasts a flush. */
void
gst_cl_aggregator_pad_forget_stream (GstCLAggregatorPad *self)
{
  if (self->n_pictures != 1) {
    g_clear_pointer (&self->frame, gst_cl_frame_free);
    self->n_pictures = 0;
  }
  self->is_taken = FALSE;
}

void
gst_cl_aggregator_pad_reset (GstCLAggregatorPad *self)
{
  self->n_pictures = self->next_pts = self->was_flushed = self->is_still = self->will_be_still = 0;
  gst_cl_aggregator_pad_note_flush (self);
  gst_cl_aggregator_pad_forget_stream (self);
  gst_clear_caps (&self->caps);
  gst_video_info_init (&self->info);
  gst_cl_pad_state_reset (self->pad_state);
}

static void
finalize (GObject *object)
{
  GstCLAggregatorPad *self = (GstCLAggregatorPad *) object;

  gst_cl_aggregator_pad_reset (self);
  gst_cl_pad_state_free (self->pad_state);
  G_OBJECT_CLASS (gst_cl_aggregator_pad_parent_class)->finalize (object);
}

static void
gst_cl_aggregator_pad_class_init (GstCLAggregatorPadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
gst_cl_aggregator_pad_init (GstCLAggregatorPad *self)
{
  self->pad_state = gst_cl_pad_state_new (NULL, GST_PAD (self));
  GST_PAD_SET_ACCEPT_TEMPLATE (self);
}
