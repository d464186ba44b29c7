/* The seeks, events and caps of a sequencer.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "sequencer.h"

typedef struct {
  GstEvent *event;
  guint pass;
  GstClockTime first_end;
  guint32 again; /* its number for an input that has had it already, by way of its audio */
  gboolean skips[2]; /* that input cannot seek, and goes on as it is */
} Seek;

G_DEFINE_ABSTRACT_TYPE (GstCLSequencer, gst_cl_sequencer, gst_cl_aggregator_get_type ())

#define SELF GstCLSequencer
#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_cl_sequencer_parent_class)
#define SRC(object) GST_AGGREGATOR_SRC_PAD (object)
#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self))

static void
free_seek (gpointer data)
{
  gst_event_unref (((Seek *) data)->event);
  g_free (data);
}

static GstCLSequencerInput *
input_of (GstCLSequencer *self, GstCLAggregatorPad *pad)
{
  return &self->inputs[pad != self->inputs[0].pad];
}

gboolean
gst_cl_sequencer_has_ended (const GstCLSequencer *self, const GstCLSequencerInput *input)
{
  return input->pass > self->pass || (input->pass == self->pass && input->is_done) ||
      g_atomic_int_get (&input->pad->is_still);
}

static void
begin_pass (GstCLSequencer *self)
{
  gboolean is_forward = self->segment.rate > 0;

  self->position = is_forward ? (gint64) self->segment.start
                              : -(gint64) MIN (self->segment.stop, G_MAXINT64 / 2);
  self->played_until = GST_CLOCK_TIME_NONE;
  self->n_on_grid = 0;
  self->lead = NULL;
  self->has_sent_segment = self->has_ended_pass = FALSE;
  for (guint i = 0; i < 2; i++) {
    GstCLAggregatorPad *pad = self->inputs[i].pad;

    if (!g_atomic_int_get (&pad->will_be_still)) {
      g_clear_pointer (&pad->frame, gst_cl_frame_free);
      pad->is_taken = FALSE;
    }
  }
}

/* Goes on to the pass of a later seek. */
static void
enter_pass (GstCLSequencer *self, guint pass)
{
  GstSeekType start_type, stop_type;
  GstSeekFlags flags;
  GstFormat format;
  gint64 start, stop;
  gdouble rate;

  GST_OBJECT_LOCK (self);
  for (Seek *seek; (seek = g_queue_peek_head (&self->seeks)) && seek->pass <= pass;
       free_seek (g_queue_pop_head (&self->seeks))) {
    gst_event_parse_seek (
        seek->event, &rate, &format, &flags, &start_type, &start, &stop_type, &stop);
    self->segment.position =
        CLAMP ((guint64) ABS (self->position), self->segment.start, self->segment.stop);
    gst_segment_do_seek (
        &self->segment, rate, format, flags, start_type, start, stop_type, stop, NULL);
    self->seqnum = gst_event_get_seqnum (seek->event);
    self->again = seek->again;
    self->first_end = seek->first_end;
    for (guint i = 0; i < 2; i++)
      self->inputs[i].pass = seek->skips[i] ? seek->pass : self->inputs[i].pass;
    self->position = rate > 0 ? self->segment.start : self->segment.stop;
  }
  self->pass = pass;
  GST_OBJECT_UNLOCK (self);
  begin_pass (self);
}

/* GstAggregator waits for no pad that has ended, and would not sleep if both had. */
static void
update_waiting (GstCLSequencer *self)
{
  const GstCLAggregatorPad *leader = g_atomic_pointer_get (&self->parent.leader);

  for (guint i = 0; i < 2; i++) {
    GstCLSequencerInput *input = &self->inputs[i];
    gboolean is_idle = input->pass <= self->pass && gst_cl_sequencer_has_ended (self, input) &&
        !(self->has_ended_pass && input->pad == leader);

    gst_cl_aggregator_note_event (&self->parent, input->pad,
        is_idle ? gst_event_new_eos () : gst_event_new_stream_start (""));
  }
}

static void
push_event (GstCLSequencer *self, GstEvent *event)
{
  if (self->seqnum != GST_SEQNUM_INVALID)
    gst_event_set_seqnum (event, self->seqnum);
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
    gst_cl_aggregator_end (&self->parent, event);
  else
    gst_pad_push_event (SRC (self), event);
}

gboolean
gst_cl_sequencer_start_output (GstCLSequencer *self)
{
  GstCLAggregatorPad *model = self->inputs[!self->inputs[0].pad->caps].pad;

  if (!self->has_started) {
    g_autofree gchar *id = g_uuid_string_random ();

    gst_pad_push_event (SRC (self), gst_event_new_stream_start (id));
    self->has_started = TRUE;
  }
  if (gst_pad_needs_reconfigure (SRC (self)) && !gst_cl_aggregator_negotiate (&self->parent, model))
    return FALSE;
  if (!self->has_sent_segment)
    push_event (self, gst_event_new_segment (&self->segment));
  self->has_sent_segment = TRUE;
  return TRUE;
}

GstFlowReturn
gst_cl_sequencer_end_pass (GstCLSequencer *self)
{
  gboolean is_segment = (self->segment.flags & GST_SEGMENT_FLAG_SEGMENT) != 0;
  guint next = MAX (self->inputs[0].pass, self->inputs[1].pass);

  if (!self->has_ended_pass && (is_segment || next == self->pass)) {
    gst_cl_sequencer_start_output (self);
    push_event (self,
        is_segment ? gst_event_new_segment_done (GST_FORMAT_TIME, ABS (self->position))
                   : gst_event_new_eos ());
  }
  self->has_ended_pass = TRUE;
  /* A source says that its segment is done only once all of it has been taken. */
  for (guint i = 0; i < 2; i++) {
    if (self->inputs[i].pass == self->pass)
      gst_cl_aggregator_pad_drop (self->inputs[i].pad);
  }
  if (next > self->pass)
    enter_pass (self, self->pass + 1);
  update_waiting (self);
  return GST_FLOW_OK;
}

/* The pass of the seek that has this number, or 0. */
static guint
find_pass (GstCLSequencer *self, guint32 seqnum, gboolean *flushes)
{
  LOCK (self);

  for (const GList *item = self->seeks.head; item; item = item->next) {
    const Seek *seek = item->data;
    GstSeekFlags flags;

    gst_event_parse_seek (seek->event, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
    *flushes = (flags & GST_SEEK_FLAG_FLUSH) != 0;
    if (gst_event_get_seqnum (seek->event) == seqnum || seek->again == seqnum)
      return seek->pass;
  }
  *flushes = FALSE;
  return seqnum == self->seqnum || seqnum == self->again ? self->pass : 0;
}

static gboolean
is_live (GstCLAggregatorPad *pad)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean live = FALSE;

  if (gst_pad_peer_query (GST_PAD (pad), query))
    gst_query_parse_latency (query, &live, NULL, NULL);
  return live;
}

static void
follow_segment (GstCLSequencer *self, GstCLSequencerInput *input, GstEvent *event)
{
  const GstSegment old = input->segment, *new = &input->segment;
  gboolean flushes;
  guint pass = find_pass (self, gst_event_get_seqnum (event), &flushes);

  gst_event_copy_segment (event, &input->segment);
  input->is_live = is_live (input->pad);
  if (pass > input->pass || old.format != GST_FORMAT_TIME || new->format != GST_FORMAT_TIME) {
    /* A seek in mid-play ends the pass there for both inputs. */
    if (pass > self->pass && (flushes || !input->is_done))
      enter_pass (self, pass);
    input->pass = MAX (input->pass, pass);
    input->shift = 0;
  } else if (new->rate > 0) {
    /* The next clip of a playlist. */
    input->shift +=
        (gint64) (old.time - new->time) + (gint64) (old.rate * (gint64) (new->base - old.base));
  }
  input->is_done = FALSE;
}

static void
finish_input (GstCLSequencer *self, GstCLSequencerInput *input)
{
  /* A source that has nothing left after a seek may send no segment. */
  GST_OBJECT_LOCK (self);
  if (input->segment.format == GST_FORMAT_UNDEFINED)
    input->pass = self->n_seeks;
  GST_OBJECT_UNLOCK (self);
  input->is_done = TRUE;
  if (input == self->inputs && input->pass == self->pass && self->segment.rate > 0)
    self->first_end = MIN (self->first_end,
        self->segment.start == 0 && !GST_CLOCK_TIME_IS_VALID (self->played_until)
            ? 0
            : self->played_until);
}

static void
handle_event (GstCLAggregator *aggregator, GstCLAggregatorPad *pad, GstEvent *event)
{
  GstCLSequencer *self = (GstCLSequencer *) aggregator;
  GstCLSequencerInput *input = input_of (self, pad);
  GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_CAPS)
    gst_pad_mark_reconfigure (SRC (self));
  else if (type == GST_EVENT_SEGMENT)
    follow_segment (self, input, event);
  else if (type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT_DONE)
    finish_input (self, input);
  /* Downstream has had enough, or has failed, so no more steps are taken. */
  if (input->is_done && g_atomic_int_get (&aggregator->flow) <= GST_FLOW_EOS)
    gst_cl_sequencer_end_pass (self);

  if (type == GST_EVENT_SEGMENT ||
      (type == GST_EVENT_GAP && pad->parent.segment.format == GST_FORMAT_TIME))
    gst_cl_aggregator_note_event (aggregator, pad, event);
  else if (!GST_EVENT_IS_STICKY (event) && type != GST_EVENT_SEGMENT_DONE && input == self->lead)
    gst_pad_push_event (SRC (self), event);
  else
    gst_event_unref (event);
  update_waiting (self);
}

/* An input that flushes with no seek of ours starts anew from where it says. */
static void
flushed (GstCLAggregator *aggregator, GstCLAggregatorPad *pad)
{
  GstCLSequencer *self = (GstCLSequencer *) aggregator;
  GstCLSequencerInput *input = input_of (self, pad);

  input->segment.format = GST_FORMAT_UNDEFINED;
  input->is_done = FALSE;
  GST_OBJECT_LOCK (self);
  gboolean is_ours = self->seeks.length > 0 || g_atomic_int_get (&aggregator->is_seeking);
  GST_OBJECT_UNLOCK (self);
  if (pad == g_atomic_pointer_get (&aggregator->leader) && !is_ours) {
    gst_segment_init (&self->segment, GST_FORMAT_TIME);
    begin_pass (self);
  }
}

static GstClockTime
query_duration (GstCLAggregatorPad *pad)
{
  gint64 duration;

  return !g_atomic_int_get (&pad->will_be_still) &&
          gst_pad_peer_query_duration (GST_PAD (pad), GST_FORMAT_TIME, &duration)
      ? (GstClockTime) duration
      : GST_CLOCK_TIME_NONE;
}

/* When the second input starts and the output ends, as far as the inputs' durations tell. */
static GstClockTime
plan (GstCLSequencer *self, GstClockTime *first_end, GstClockTime *end)
{
  GstClockTime second = query_duration (self->inputs[1].pad), offset, duration;

  g_object_get (self, "offset", &offset, "duration", &duration, NULL);
  *first_end = query_duration (self->inputs[0].pad);
  offset = MIN (offset, *first_end);
  *end = GST_CLOCK_TIME_IS_VALID (second)
      ? MAX (offset + second, MIN (*first_end, offset + duration))
      : second;
  return offset;
}

/* The same seek for an input whose time 0 is the output's @start, and which ends at @end. */
static GstEvent *
shift_seek (GstEvent *event, gint64 start, GstClockTime end, GstClockTime output_end)
{
  GstSeekType types[2];
  GstSeekFlags flags;
  gint64 times[2];
  gdouble rate;

  gst_event_parse_seek (event, &rate, NULL, &flags, &types[0], &times[0], &types[1], &times[1]);
  for (guint i = 0; i < 2; i++) {
    if (types[i] == GST_SEEK_TYPE_END || (i == 1 && rate < 0 && times[i] < 0)) {
      times[i] = (gint64) output_end + (types[i] == GST_SEEK_TYPE_END ? times[i] : 0);
      types[i] = GST_SEEK_TYPE_SET;
    }
    if (times[i] >= 0)
      times[i] = MIN ((guint64) MAX (times[i] - start, 0), end);
  }

  GstEvent *shifted =
      gst_event_new_seek (rate, GST_FORMAT_TIME, flags, types[0], times[0], types[1], times[1]);
  gst_event_set_seqnum (shifted, gst_event_get_seqnum (event));
  return shifted;
}

static gboolean
can_seek (GstCLAggregatorPad *pad)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (GST_FORMAT_TIME);
  gboolean is_seekable = TRUE;

  if (gst_pad_peer_query (GST_PAD (pad), query))
    gst_query_parse_seeking (query, NULL, &is_seekable, NULL, NULL);
  return is_seekable;
}

/* Takes @event. A demuxer ignores a seek whose number it has seen. */
static gboolean
send_seek (GstCLAggregatorPad *pad, GstEvent *event, guint32 again)
{
  if ((guint32) g_atomic_int_get (&pad->seqnum) == gst_event_get_seqnum (event))
    gst_event_set_seqnum (event, again);
  return gst_pad_push_event (GST_PAD (pad), event);
}

static gboolean
seek (GstCLSequencer *self, GstEvent *event)
{
  GstCLAggregatorPad *first = self->inputs[0].pad, *second = self->inputs[1].pad;
  GstClockTime first_end, end, offset = plan (self, &first_end, &end);
  gboolean flushes, ok = TRUE;
  GstSeekFlags flags;
  GstFormat format;

  gst_event_parse_seek (event, NULL, &format, &flags, NULL, NULL, NULL, NULL);
  /* Each sink beyond a tee sends it. */
  if (format != GST_FORMAT_TIME || find_pass (self, gst_event_get_seqnum (event), &flushes) > 0)
    return format == GST_FORMAT_TIME;

  Seek terms = { NULL, 0, first_end, gst_util_seqnum_next (),
    { g_atomic_int_get (&first->will_be_still),
        g_atomic_int_get (&second->will_be_still) || !can_seek (second) } };
  if (terms.skips[0] && terms.skips[1])
    return FALSE;

  Seek *entry = g_memdup2 (&terms, sizeof terms);
  entry->event = shift_seek (event, 0, GST_CLOCK_TIME_NONE, end);
  GST_OBJECT_LOCK (self);
  entry->pass = ++self->n_seeks;
  g_queue_push_tail (&self->seeks, entry);
  gint64 second_start = (gint64) offset - MAX (self->origin, 0);
  GST_OBJECT_UNLOCK (self);

  g_atomic_pointer_set (&self->parent.leader, terms.skips[0] ? second : first);
  g_atomic_int_set (&self->parent.is_seeking, (flags & GST_SEEK_FLAG_FLUSH) != 0);
  if (!terms.skips[0])
    ok = send_seek (first, shift_seek (event, 0, first_end, end), terms.again);
  if (ok && !terms.skips[1])
    ok =
        send_seek (second, shift_seek (event, second_start, GST_CLOCK_TIME_NONE, end), terms.again);
  g_atomic_int_set (&self->parent.is_seeking, FALSE);

  LOCK (self);
  if (!ok && g_queue_remove (&self->seeks, entry))
    free_seek (entry);
  return ok;
}

static gboolean
src_event (GstAggregator *aggregator, GstEvent *event)
{
  GstCLSequencer *self = (GstCLSequencer *) aggregator;
  gboolean ok;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    ok = seek (self, event);
  /* Its running times are not the output's, so the second input would drop the wrong frames. */
  else if (GST_EVENT_TYPE (event) == GST_EVENT_QOS)
    return gst_pad_push_event (GST_PAD (self->inputs[0].pad), event);
  else if (!gst_cl_scene_send_event (&self->parent.state->scene, event, &ok))
    return PARENT_CLASS->src_event (aggregator, event);
  gst_event_unref (event);
  return ok;
}

static gboolean
src_query (GstAggregator *aggregator, GstQuery *query)
{
  GstClockTime first_end, end;
  GstFormat format;

  if (GST_QUERY_TYPE (query) == GST_QUERY_POSITION)
    return FALSE;
  if (GST_QUERY_TYPE (query) != GST_QUERY_DURATION)
    return PARENT_CLASS->src_query (aggregator, query);

  gst_query_parse_duration (query, &format, NULL);
  plan ((GstCLSequencer *) aggregator, &first_end, &end);
  gst_query_set_duration (query, format, end);
  return format == GST_FORMAT_TIME && GST_CLOCK_TIME_IS_VALID (end);
}

/* Upstream is offered first the rate that needs no frame repeated. */
static GstCaps *
transform_caps (gpointer element, GstPadDirection direction, GstCaps *caps)
{
  GstCaps *any = gst_cl_caps_without (caps, "framerate", NULL);

  return direction == GST_PAD_SRC ? gst_caps_merge (gst_caps_copy (caps), any) : any;
}

/* The faster input's rate, or none if one has none. */
static void
fixate_caps (gpointer element, GstCaps *incaps, GstCaps *outcaps)
{
  const GstCLSequencer *self = element;
  gint numerator = 0, denominator = 1, n_free = 0;

  for (guint i = 0; i < 2; i++) {
    const GstVideoInfo *info = &self->inputs[i].pad->info;

    n_free += self->inputs[i].pad->caps && info->fps_n == 0;
    if (info->fps_n > 0 &&
        gst_util_fraction_compare (info->fps_n, info->fps_d, numerator, denominator) > 0)
      numerator = info->fps_n, denominator = info->fps_d;
  }
  gst_structure_fixate_field_nearest_fraction (
      gst_caps_get_structure (outcaps, 0), "framerate", n_free ? 0 : numerator, denominator);
}

static gboolean
start (GstAggregator *aggregator)
{
  GstCLSequencer *self = (GstCLSequencer *) aggregator;

  for (guint i = 0; i < 2; i++)
    self->inputs[i] = (GstCLSequencerInput){ self->inputs[i].pad };
  gst_segment_init (&self->segment, GST_FORMAT_TIME);
  self->pass = self->n_seeks = self->has_started = 0;
  self->seqnum = self->again = GST_SEQNUM_INVALID;
  self->origin = -1;
  self->first_end = GST_CLOCK_TIME_NONE;
  begin_pass (self);
  return PARENT_CLASS->start (aggregator);
}

static gboolean
stop (GstAggregator *aggregator)
{
  g_queue_clear_full (&((GstCLSequencer *) aggregator)->seeks, free_seek);
  return PARENT_CLASS->stop (aggregator);
}

static void
gst_cl_sequencer_class_init (GstCLSequencerClass *klass)
{
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  NUMBER (uint64, settings.offset, "offset",
      "When the transition and the second input start, in nanoseconds, unless the first input "
      "ends sooner",
      0, G_MAXINT64, 0);
  NUMBER (uint64, settings.duration, "duration", "How long the transition lasts, in nanoseconds", 0,
      G_MAXINT64, GST_SECOND);
  for (guint i = 0; i < 2; i++)
    gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), i ? "sink_1" : "sink_0", GST_PAD_SINK,
        GST_PAD_ALWAYS, GST_CL_FORMATS_ALL, gst_cl_aggregator_pad_get_type ());

  aggregator_class->get_next_time = gst_cl_sequencer_get_next_time;
  aggregator_class->src_event = src_event;
  aggregator_class->src_query = src_query;
  aggregator_class->start = start;
  aggregator_class->stop = stop;
  klass->parent_class.transform_caps = transform_caps;
  klass->parent_class.fixate_caps = fixate_caps;
  klass->parent_class.step = gst_cl_sequencer_step;
  klass->parent_class.handle_event = handle_event;
  klass->parent_class.flushed = flushed;
}

static void
gst_cl_sequencer_init (GstCLSequencer *self)
{
  self->inputs[0].pad = gst_cl_aggregator_add_pad (&self->parent, "sink_0");
  self->inputs[1].pad = gst_cl_aggregator_add_pad (&self->parent, "sink_1");
}
