/* The base class of elements that give one output for each frame of a main input.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "mixer.h"

#define PROP_QOS 1

G_DEFINE_ABSTRACT_TYPE (GstCLMixer, gst_cl_mixer, gst_cl_aggregator_get_type ())

#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_cl_mixer_parent_class)
#define GET_CLASS(object) ((GstCLMixerClass *) G_OBJECT_GET_CLASS (object))
#define MAIN(object) (((GstCLAggregator *) (object))->first)
#define SRC(object) GST_AGGREGATOR_SRC_PAD (object)
#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self))

static GPtrArray *
list_other_pads (gpointer self)
{
  GPtrArray *pads = gst_cl_aggregator_list_pads (self);

  g_ptr_array_remove_index (pads, 0);
  return pads;
}

/* When live, the main frame is due at its time. While there is none, the others' pictures are,
 * so that their streams go on. */
static GstClockTime
get_next_time (GstAggregator *aggregator)
{
  GstCLQueued next = gst_cl_aggregator_pad_peek (MAIN (aggregator));
  GstClockTime time = GST_CLOCK_TIME_NONE;

  if (next.exists)
    return next.start;

  g_autoptr (GPtrArray) pads = list_other_pads (aggregator);
  for (guint i = 0; i < pads->len; i++) {
    next = gst_cl_aggregator_pad_peek (pads->pdata[i]);
    time = next.exists ? MIN (time, next.end) : time;
  }
  return time;
}

static GstFlowReturn
advance (GstCLMixer *self, GstClockTime time, gboolean timeout)
{
  GstFlowReturn flow = GST_FLOW_OK;

  for (guint i = 0; flow == GST_FLOW_OK && i < self->pads->len; i++)
    flow = gst_cl_mixer_pad_advance (self->pads->pdata[i], time, timeout);
  return flow;
}

/* The main stream's caps should choose the context. Until they have come, only a picture that may
 * be its stream's last is taken to the device. */
static GstFlowReturn
go_on_without_main (GstCLMixer *self)
{
  GstClockTime time = get_next_time (GST_AGGREGATOR (self));

  if (MAIN (self)->caps)
    return GST_CLOCK_TIME_IS_VALID (time) ? advance (self, time, TRUE) : GST_FLOW_OK;
  for (guint i = 0; i < self->pads->len; i++) {
    GstCLAggregatorPad *pad = self->pads->pdata[i];

    if (gst_cl_aggregator_pad_peek (pad).end > time)
      continue;
    if (pad->info.fps_n == 0)
      return advance (self, time, TRUE);
    gst_cl_aggregator_pad_drop (pad);
  }
  return GST_FLOW_OK;
}

/* As in GstBaseTransform, a frame that would reach the sink too late is not worked on. */
static gboolean
is_too_late (GstCLMixer *self, GstCLQueued frame)
{
  GST_OBJECT_LOCK (self);
  GstClockTime earliest = self->qos ? self->earliest : 0;
  gdouble proportion = self->proportion;
  GST_OBJECT_UNLOCK (self);

  if (frame.start >= earliest) {
    self->n_processed++;
    return FALSE;
  }

  GstMessage *message = gst_message_new_qos (GST_OBJECT (self), FALSE, frame.start,
      gst_segment_to_stream_time (GST_CL_MIXER_SEGMENT (self), GST_FORMAT_TIME, frame.pts),
      frame.pts, frame.duration);
  gst_message_set_qos_values (message, earliest - frame.start, proportion, 1000000);
  gst_message_set_qos_stats (message, GST_FORMAT_BUFFERS, self->n_processed, ++self->n_dropped);
  gst_element_post_message (GST_ELEMENT (self), message);
  return TRUE;
}

/* Takes @input. */
static GstFlowReturn
mix (GstCLMixer *self, GstBuffer *input)
{
  GstBuffer *output = NULL;

  gst_cl_sync_values (self, GST_CL_MIXER_SEGMENT (self), input);
  for (guint i = 0; i < self->pads->len; i++)
    gst_cl_sync_values (self->pads->pdata[i], GST_CL_MIXER_SEGMENT (self), input);
  if (GET_CLASS (self)->picked)
    GET_CLASS (self)->picked (self);
  if (gst_pad_needs_reconfigure (SRC (self)) &&
      !gst_cl_aggregator_negotiate (&self->parent, MAIN (self))) {
    gst_buffer_unref (input);
    return GST_PAD_IS_FLUSHING (SRC (self)) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
  }

  GstFlowReturn flow = GET_CLASS (self)->render (self, input, &output);
  if (flow != GST_FLOW_OK)
    return flow;
  if (self->is_discont) {
    output = gst_buffer_make_writable (output);
    GST_BUFFER_FLAG_SET (output, GST_BUFFER_FLAG_DISCONT);
    self->is_discont = FALSE;
  }
  return gst_pad_push (SRC (self), output);
}

static GstFlowReturn
play (GstCLMixer *self, GstCLQueued frame)
{
  g_autoptr (GstBuffer) input = gst_cl_aggregator_pad_pop (MAIN (self));
  GstFlowReturn flow = GST_FLOW_OK;

  if (frame.is_gap) {
    gst_pad_push_event (SRC (self), gst_event_new_gap (frame.pts, GST_BUFFER_DURATION (input)));
    return GST_FLOW_OK;
  }
  for (guint i = 0; flow == GST_FLOW_OK && i < self->pads->len; i++)
    flow = gst_cl_mixer_pad_decide (self->pads->pdata[i], frame.start);
  if (flow == GST_FLOW_EOS)
    return gst_cl_aggregator_end (&self->parent, gst_event_new_eos ());
  if (flow == GST_FLOW_OK && !is_too_late (self, frame))
    return mix (self, g_steal_pointer (&input));
  self->is_discont = TRUE;
  return MIN (flow, GST_FLOW_OK);
}

static GstFlowReturn
step (GstCLAggregator *aggregator, gboolean timeout)
{
  GstCLMixer *self = (GstCLMixer *) aggregator;
  g_autoptr (GPtrArray) pads = self->pads = list_other_pads (self);
  GstCLQueued frame = gst_cl_aggregator_pad_peek (MAIN (self));

  if (!frame.exists)
    return timeout ? go_on_without_main (self) : GST_FLOW_OK;

  GstFlowReturn flow = advance (self, frame.start, timeout);
  if (flow != GST_FLOW_OK)
    return flow == GST_AGGREGATOR_FLOW_NEED_DATA ? GST_FLOW_OK : flow;
  /* Before the push, which may block, so that a tee with no queues can bring the next ones. */
  for (guint i = 0; i < pads->len; i++)
    gst_cl_mixer_pad_release (pads->pdata[i], frame.end);
  return play (self, frame);
}

/* The output is the main stream, so only its events go on. GstAggregator does not hear of its end,
 * and so sleeps until there is more. */
static void
handle_event (GstCLAggregator *aggregator, GstCLAggregatorPad *pad, GstEvent *event)
{
  GstEventType type = GST_EVENT_TYPE (event);
  gboolean is_main = pad == aggregator->first;

  if (type == GST_EVENT_GAP && pad->parent.segment.format != GST_FORMAT_TIME)
    type = GST_EVENT_UNKNOWN;
  if (type == GST_EVENT_SEGMENT || type == GST_EVENT_GAP ||
      (!is_main && (type == GST_EVENT_STREAM_START || type == GST_EVENT_EOS)))
    gst_cl_aggregator_note_event (aggregator, pad, gst_event_ref (event));

  if (is_main && type == GST_EVENT_CAPS)
    gst_cl_aggregator_negotiate (aggregator, pad);
  else if (is_main && type == GST_EVENT_EOS)
    gst_cl_aggregator_end (aggregator, gst_event_ref (event));
  else if (is_main && type != GST_EVENT_GAP)
    gst_pad_push_event (SRC (aggregator), gst_event_ref (event));
  gst_event_unref (event);
}

static void
flushed (GstCLAggregator *aggregator, GstCLAggregatorPad *pad)
{
  LOCK (aggregator);

  if (pad == aggregator->first)
    ((GstCLMixer *) aggregator)->earliest = 0;
  else
    ((GstCLMixerPad *) pad)->covered = ((GstCLMixerPad *) pad)->missed = 0;
}

static gboolean
seek (GstCLAggregator *aggregator, GstEvent *event)
{
  g_autoptr (GPtrArray) pads = list_other_pads (aggregator);
  GstSeekFlags flags;

  gst_event_parse_seek (event, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  g_atomic_int_set (&aggregator->is_seeking, (flags & GST_SEEK_FLAG_FLUSH) != 0);

  gboolean ok = gst_pad_push_event (GST_PAD (aggregator->first), gst_event_ref (event));
  for (guint i = 0; ok && i < pads->len; i++) {
    if (!g_atomic_int_get (&((GstCLAggregatorPad *) pads->pdata[i])->will_be_still))
      gst_pad_push_event (pads->pdata[i], gst_event_ref (event));
  }
  g_atomic_int_set (&aggregator->is_seeking, FALSE);
  gst_event_unref (event);
  return ok;
}

static void
note_qos (GstCLMixer *self, GstEvent *event)
{
  GstClockTimeDiff lateness;
  GstClockTime time;
  LOCK (self);

  gst_event_parse_qos (event, NULL, &self->proportion, &lateness, &time);
  self->earliest = GST_CLOCK_TIME_IS_VALID (time) ? MAX ((gint64) time + lateness, 0) : 0;
}

static gboolean
src_event (GstAggregator *aggregator, GstEvent *event)
{
  GstCLAggregator *self = (GstCLAggregator *) aggregator;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    return seek (self, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS)
    note_qos ((GstCLMixer *) self, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS || GST_EVENT_TYPE (event) == GST_EVENT_LATENCY)
    return PARENT_CLASS->src_event (aggregator, event);
  return gst_pad_push_event (
      GST_PAD (self->first), gst_cl_element_state_map_event (self->state, event));
}

static gboolean
start (GstAggregator *aggregator)
{
  GstCLMixer *self = (GstCLMixer *) aggregator;
  g_autoptr (GPtrArray) pads = gst_cl_aggregator_list_pads (&self->parent);

  for (guint i = 0; i < pads->len; i++)
    flushed (&self->parent, pads->pdata[i]);
  self->n_processed = self->n_dropped = self->is_discont = 0;
  return PARENT_CLASS->start (aggregator);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  LOCK (object);

  ((GstCLMixer *) object)->qos = g_value_get_boolean (value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  LOCK (object);

  g_value_set_boolean (value, ((GstCLMixer *) object)->qos);
}

static void
gst_cl_mixer_class_init (GstCLMixerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  g_object_class_install_property (object_class, PROP_QOS,
      g_param_spec_boolean ("qos", "QoS", "Drop main frames that would reach the sink too late",
          TRUE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING));
  gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), "sink", GST_PAD_SINK, GST_PAD_ALWAYS,
      GST_CL_FORMATS_ALL, gst_cl_aggregator_pad_get_type ());

  aggregator_class->get_next_time = get_next_time;
  aggregator_class->src_event = src_event;
  aggregator_class->start = start;
  klass->parent_class.step = step;
  klass->parent_class.handle_event = handle_event;
  klass->parent_class.flushed = flushed;
}

static void
gst_cl_mixer_init (GstCLMixer *self)
{
  self->qos = TRUE;
  gst_cl_aggregator_add_pad (&self->parent, "sink");
}
