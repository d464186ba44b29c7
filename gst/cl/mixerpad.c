/* A pad beside the main one: it keeps its stream's pictures until their time comes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "mixerpad.h"

#include "enums.h"

#define QUEUE_LENGTH 2
#define LIVE_QUEUE_LENGTH 32

typedef enum {
  EOS_REPEAT,
  EOS_PASS,
  EOS_END,
} EosAction;

GST_CL_DEFINE_ENUM (eos_action, "GstCLEosAction", { EOS_REPEAT, "Keep the last picture", "repeat" },
    { EOS_PASS, "Go on without a picture", "pass" }, { EOS_END, "End the output", "end" })

enum {
  PROP_EOS_ACTION = 1,
  PROP_REQUIRED,
};

/* In running time. A gap has no frame. */
typedef struct {
  GstCLFrame *frame;
  GstClockTime start, end;
} Picture;

typedef struct {
  /* The pad's own thread's. */
  GstCLPort *port;
  GstSegment segment;
  GstCaps *new_caps;

  /* The main thread's. */
  GstCLFrame *frame;
  gboolean is_shown;

  GMutex lock;
  GCond changed;
  GQueue queue;
  GstCLMainState main_state;
  GstClockTime covered; /* how far the pictures that have been taken reach */
  GstClockTime missed; /* the end of the time that the main stream passed without waiting */
  guint n_pictures;
  gboolean is_flushing, has_ended, is_stale, is_live, is_essential, required;
  EosAction eos_action;
} GstCLMixerPadPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (GstCLMixerPad, gst_cl_mixer_pad, GST_TYPE_PAD)

#define PRIVATE(pad) \
  ((GstCLMixerPadPrivate *) gst_cl_mixer_pad_get_instance_private ((GstCLMixerPad *) (pad)))
#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

static void
free_picture (gpointer data)
{
  Picture *picture = data;

  g_clear_pointer (&picture->frame, gst_cl_frame_free);
  g_free (picture);
}

static void
set_flag (GstCLMixerPadPrivate *self, gboolean *flag, gboolean value)
{
  LOCK (self);

  *flag = value;
  g_cond_broadcast (&self->changed);
}

static void
forget_stream (GstCLMixerPadPrivate *self)
{
  LOCK (self);

  g_queue_clear_full (&self->queue, free_picture);
  gst_segment_init (&self->segment, GST_FORMAT_TIME);
  self->covered = self->missed = 0;
  self->has_ended = FALSE;
  self->is_stale = self->n_pictures > 1;
  self->n_pictures = self->n_pictures == 1;
}

static GstFlowReturn
wait_for_room (GstCLMixerPadPrivate *self)
{
  LOCK (self);

  while (!self->is_flushing && self->main_state != GST_CL_MAIN_ENDED) {
    if (self->main_state == GST_CL_MAIN_RUNNING &&
        self->queue.length < (self->is_live ? LIVE_QUEUE_LENGTH : QUEUE_LENGTH))
      return GST_FLOW_OK;
    g_cond_wait (&self->changed, &self->lock);
  }
  return self->is_flushing ? GST_FLOW_FLUSHING : GST_FLOW_EOS;
}

/* Takes @frame. A picture with no time is due at once, and one outside the segment is dropped. */
static void
add_picture (
    GstCLMixerPadPrivate *self, GstCLFrame *frame, GstClockTime time, GstClockTime duration)
{
  const GstSegment *segment = &self->segment;
  Picture *picture = g_memdup2 (&(Picture){ frame }, sizeof *picture);

  if (GST_CLOCK_TIME_IS_VALID (time) && segment->format == GST_FORMAT_TIME) {
    gboolean lasts = GST_CLOCK_TIME_IS_VALID (duration);
    guint64 first, last;

    if (!gst_segment_clip (segment, GST_FORMAT_TIME, time,
            lasts ? time + duration : GST_CLOCK_TIME_NONE, &first, &last)) {
      free_picture (picture);
      return;
    }
    first = gst_segment_to_running_time (segment, GST_FORMAT_TIME, first);
    last = lasts ? gst_segment_to_running_time (segment, GST_FORMAT_TIME, last) : first;
    picture->start = MIN (first, last);
    picture->end = MAX (first, last);
  }
  picture->end = MAX (picture->end, picture->start + 1);

  LOCK (self);
  if (frame && picture->start < self->missed)
    gst_cl_bridge_note_late (self->port->bridge);
  self->n_pictures = MIN (self->n_pictures + (frame != NULL), 2);
  g_queue_push_tail (&self->queue, picture);
  g_cond_broadcast (&self->changed);
}

/* The upload happens here, so upstream has its buffer back however long the picture is needed. */
static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *input)
{
  GstCLMixerPadPrivate *self = PRIVATE (pad);
  const GstVideoInfo *info = &self->port->info;
  g_autoptr (GstBuffer) buffer = input;
  g_autoptr (GError) error = NULL;
  GstFlowReturn flow = wait_for_room (self);

  if (flow != GST_FLOW_OK)
    return flow;
  if (gst_cl_buffer_is_gap (buffer)) {
    add_picture (self, NULL, GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer));
    return GST_FLOW_OK;
  }

  g_autoptr (GstCaps) caps = g_steal_pointer (&self->new_caps);
  if (caps ? !gst_cl_port_set_caps (self->port, caps) : info->width == 0)
    return GST_FLOW_NOT_NEGOTIATED;

  GstCLFrame *frame = gst_cl_port_keep (self->port, buffer, &error);
  if (!frame) {
    g_prefix_error (&error, "On the pad \"%s\": ", GST_PAD_NAME (pad));
    return gst_cl_bridge_post_error (self->port->bridge, error);
  }

  GstClockTime duration = GST_BUFFER_DURATION (buffer);
  if (!GST_CLOCK_TIME_IS_VALID (duration) && info->fps_n > 0)
    duration = gst_util_uint64_scale_ceil (GST_SECOND, info->fps_d, info->fps_n);
  add_picture (self, frame, GST_BUFFER_PTS (buffer), duration);
  return GST_FLOW_OK;
}

static void
add_gap (GstCLMixerPadPrivate *self, GstEvent *event)
{
  GstClockTime time, duration;

  gst_event_parse_gap (event, &time, &duration);
  if (wait_for_room (self) == GST_FLOW_OK)
    add_picture (self, NULL, time, duration);
}

/* None goes downstream: the output is the main stream. */
static gboolean
handle_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstCLMixerPadPrivate *self = PRIVATE (pad);
  GstCaps *caps;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      gst_caps_replace (&self->new_caps, caps);
      break;
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment (event, &self->segment);
      break;
    case GST_EVENT_GAP:
      add_gap (self, event);
      break;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_EOS:
      set_flag (self, &self->has_ended, GST_EVENT_TYPE (event) == GST_EVENT_EOS);
      break;
    case GST_EVENT_FLUSH_START:
      set_flag (self, &self->is_flushing, TRUE);
      break;
    case GST_EVENT_FLUSH_STOP:
      forget_stream (self);
      set_flag (self, &self->is_flushing, FALSE);
      break;
    default:
      break;
  }
  gst_event_unref (event);
  return TRUE;
}

static gboolean
handle_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstCLPort *port = PRIVATE (pad)->port;

  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_cl_port_propose_allocation (port, query);
  return GST_QUERY_TYPE (query) == GST_QUERY_DRAIN ||
      gst_cl_bridge_answer_context_query (port->bridge, query) ||
      gst_pad_query_default (pad, parent, query);
}

static gboolean
activate (GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  set_flag (PRIVATE (pad), &PRIVATE (pad)->is_flushing, !active);
  return mode == GST_PAD_MODE_PUSH;
}

/* Whether the picture for @time is now known. */
static gboolean
take_due_pictures (GstCLMixerPadPrivate *self, GstClockTime time)
{
  const Picture *next;

  if (self->is_stale)
    g_clear_pointer (&self->frame, gst_cl_frame_free);
  self->is_stale = FALSE;

  while ((next = g_queue_peek_head (&self->queue)) && next->start <= time) {
    Picture *picture = g_queue_pop_head (&self->queue);

    /* A gap must not take a mask away. */
    if (picture->frame || !(self->required || self->is_essential)) {
      g_clear_pointer (&self->frame, gst_cl_frame_free);
      self->frame = g_steal_pointer (&picture->frame);
    }
    self->covered = picture->end;
    free_picture (picture);
    g_cond_broadcast (&self->changed);
  }
  return next || self->covered > time || self->has_ended;
}

GstCLPick
gst_cl_mixer_pad_pick (GstCLMixerPad *pad, GstClockTime time, gint64 deadline)
{
  GstCLMixerPadPrivate *self = PRIVATE (pad);
  LOCK (self);

  while (!take_due_pictures (self, time) && gst_pad_is_active (GST_PAD (pad))) {
    if (self->main_state == GST_CL_MAIN_FLUSHING)
      return GST_CL_PICK_FLUSHING;
    if (deadline < 0) {
      g_cond_wait (&self->changed, &self->lock);
    } else if (!g_cond_wait_until (&self->changed, &self->lock, deadline)) {
      self->missed = time + 1;
      break;
    }
  }

  gboolean is_over = self->has_ended && self->queue.length == 0 && self->covered <= time;
  if (is_over && self->eos_action == EOS_END)
    return GST_CL_PICK_END;
  self->is_shown = self->frame && !(is_over && self->eos_action == EOS_PASS);
  if (self->is_shown || !(self->required || self->is_essential))
    return GST_CL_PICK_READY;
  return is_over ? GST_CL_PICK_MISSING : GST_CL_PICK_SKIP;
}

const GstCLFrame *
gst_cl_mixer_pad_get_frame (GstCLMixerPad *pad)
{
  return PRIVATE (pad)->is_shown ? PRIVATE (pad)->frame : NULL;
}

void
gst_cl_mixer_pad_set_main_state (GstCLMixerPad *pad, GstCLMainState state)
{
  GstCLMixerPadPrivate *self = PRIVATE (pad);
  LOCK (self);

  self->main_state = state;
  g_cond_broadcast (&self->changed);
}

void
gst_cl_mixer_pad_set_essential (GstCLMixerPad *pad)
{
  set_flag (PRIVATE (pad), &PRIVATE (pad)->is_essential, TRUE);
}

void
gst_cl_mixer_pad_set_live (GstCLMixerPad *pad, gboolean live)
{
  set_flag (PRIVATE (pad), &PRIVATE (pad)->is_live, live);
}

gboolean
gst_cl_mixer_pad_is_still (GstCLMixerPad *pad)
{
  GstCLMixerPadPrivate *self = PRIVATE (pad);
  LOCK (self);

  return self->has_ended && self->n_pictures == 1 && self->port->info.fps_n == 0;
}

void
gst_cl_mixer_pad_attach (GstCLMixerPad *pad, GstCLBridge *bridge)
{
  PRIVATE (pad)->port->bridge = bridge;
  gst_pad_set_chain_function (GST_PAD (pad), chain);
  gst_pad_set_event_function (GST_PAD (pad), handle_event);
  gst_pad_set_query_function (GST_PAD (pad), handle_query);
  gst_pad_set_activatemode_function (GST_PAD (pad), activate);
  GST_PAD_SET_ACCEPT_TEMPLATE (pad);
}

void
gst_cl_mixer_pad_reset (GstCLMixerPad *pad)
{
  GstCLMixerPadPrivate *self = PRIVATE (pad);

  self->n_pictures = 0;
  forget_stream (self);
  g_clear_pointer (&self->frame, gst_cl_frame_free);
  gst_clear_caps (&self->new_caps);
  gst_cl_port_reset (self->port);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstCLMixerPadPrivate *self = PRIVATE (object);
  LOCK (self);

  if (id == PROP_EOS_ACTION)
    self->eos_action = g_value_get_enum (value);
  else
    self->required = g_value_get_boolean (value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstCLMixerPadPrivate *self = PRIVATE (object);
  LOCK (self);

  if (id == PROP_EOS_ACTION)
    g_value_set_enum (value, self->eos_action);
  else
    g_value_set_boolean (value, self->required);
}

static void
finalize (GObject *object)
{
  GstCLMixerPadPrivate *self = PRIVATE (object);

  gst_cl_mixer_pad_reset (GST_CL_MIXER_PAD (object));
  gst_cl_port_free (self->port);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  G_OBJECT_CLASS (gst_cl_mixer_pad_parent_class)->finalize (object);
}

static void
gst_cl_mixer_pad_class_init (GstCLMixerPadClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  g_object_class_install_property (object_class, PROP_EOS_ACTION,
      g_param_spec_enum ("eos-action", "EOS action", "What to do when this pad's stream ends first",
          eos_action_get_type (), EOS_REPEAT, flags));
  g_object_class_install_property (object_class, PROP_REQUIRED,
      g_param_spec_boolean ("required", "Required",
          "Let no main frame out without this pad's picture", FALSE, flags));
}

static void
gst_cl_mixer_pad_init (GstCLMixerPad *pad)
{
  GstCLMixerPadPrivate *self = PRIVATE (pad);

  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  gst_segment_init (&self->segment, GST_FORMAT_TIME);
  self->port = gst_cl_port_new (NULL, GST_PAD (pad));
}
