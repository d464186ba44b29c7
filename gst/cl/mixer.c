/* The base class of elements with a main pad and others beside it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "mixer.h"

#include "children.h"

#define PROP_LATENCY 1
#define REQUIRED_LINK_WAIT (30 * G_TIME_SPAN_SECOND)
#define PAD_WAS_LINKED GST_PAD_FLAG_LAST

typedef struct {
  GMutex lock;
  GCond changed;
  GPtrArray *pads; /* replaced and never changed, so that a reference is a snapshot */
  /* gst-launch requests a pad and releases it again if its source cannot link yet. That is the only
   * sign of a stream to come. */
  GPtrArray *expected;
  GstCLMainState state;
  gboolean has_context, is_seeking, has_waited;
  gboolean knows_latency, is_live;
  GstClockTime latency, total_latency;

  GPtrArray *picked; /* the main thread's */
} GstCLMixerPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstCLMixer, gst_cl_mixer, GST_TYPE_CL_FILTER,
    G_ADD_PRIVATE (GstCLMixer) G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, gst_cl_children_init))

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cl_mixer_parent_class)
#define PRIVATE(mixer) \
  ((GstCLMixerPrivate *) gst_cl_mixer_get_instance_private ((GstCLMixer *) (mixer)))
#define BRIDGE(mixer) gst_cl_filter_get_bridge ((GstCLFilter *) (mixer))
#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

static GPtrArray *
ref_pads (GstCLMixerPrivate *self)
{
  LOCK (self);

  return g_ptr_array_ref (self->pads);
}

GPtrArray *
gst_cl_mixer_get_pads (GstCLMixer *mixer)
{
  return PRIVATE (mixer)->picked;
}

/* The names differ only in a number. */
static gint
compare_names (gconstpointer first, gconstpointer second)
{
  const gchar *a = GST_PAD_NAME (*(GstPad *const *) first),
              *b = GST_PAD_NAME (*(GstPad *const *) second);

  return strlen (a) != strlen (b) ? (gint) strlen (a) - (gint) strlen (b) : strcmp (a, b);
}

static void
list_pad (GstCLMixerPrivate *self, GstPad *pad, gboolean listed)
{
  LOCK (self);
  g_autoptr (GPtrArray) old = self->pads;

  self->pads = g_ptr_array_copy (old, (GCopyFunc) (GCallback) gst_object_ref, NULL);
  if (listed) {
    g_ptr_array_add (self->pads, gst_object_ref (pad));
    g_ptr_array_sort (self->pads, compare_names);
    g_ptr_array_remove (self->expected, pad);
    gst_cl_mixer_pad_set_main_state (GST_CL_MIXER_PAD (pad), self->state);
  } else {
    g_ptr_array_remove (self->pads, pad);
  }
  self->knows_latency = FALSE;
  g_cond_broadcast (&self->changed);
}

/* RUNNING stands for STARTING until there is a context. */
static void
set_state (GstCLMixerPrivate *self, GstCLMainState state)
{
  LOCK (self);

  self->state = state == GST_CL_MAIN_RUNNING && !self->has_context ? GST_CL_MAIN_STARTING : state;
  for (guint i = 0; i < self->pads->len; i++)
    gst_cl_mixer_pad_set_main_state (self->pads->pdata[i], self->state);
  g_cond_broadcast (&self->changed);
}

static GstPad *
pad_new (GstPadTemplate *template, const gchar *name)
{
  return gst_object_ref_sink (g_object_new (GST_PAD_TEMPLATE_GTYPE (template), "name", name,
      "direction", GST_PAD_SINK, "template", template, NULL));
}

static gboolean
add_pad (GstElement *element, GstPad *pad)
{
  gst_cl_mixer_pad_attach (GST_CL_MIXER_PAD (pad), BRIDGE (element));
  if (!gst_element_add_pad (element, pad))
    return FALSE;
  gst_child_proxy_child_added (GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  list_pad (PRIVATE (element), pad, TRUE);
  return TRUE;
}

GstCLMixerPad *
gst_cl_mixer_add_pad (GstCLMixer *mixer, const gchar *name)
{
  GstPad *pad =
      pad_new (gst_element_class_get_pad_template (GST_ELEMENT_GET_CLASS (mixer), name), name);

  gst_cl_mixer_pad_set_essential (GST_CL_MIXER_PAD (pad));
  add_pad (GST_ELEMENT (mixer), pad);
  gst_cl_bridge_require_link (BRIDGE (mixer), GST_BASE_TRANSFORM_SINK_PAD (mixer), pad);
  gst_object_unref (pad);
  return GST_CL_MIXER_PAD (pad);
}

static GstPad *
find_pad (GPtrArray *pads, const gchar *name)
{
  for (guint i = 0; i < pads->len; i++) {
    if (g_str_equal (GST_PAD_NAME (pads->pdata[i]), name))
      return pads->pdata[i];
  }
  return NULL;
}

/* An expected pad comes back with the properties that gst-launch gave it. */
static GstPad *
find_or_make_pad (GstCLMixerPrivate *self, GstPadTemplate *template, const gchar *wanted)
{
  LOCK (self);
  g_autofree gchar *name = wanted && !strchr (wanted, '%') ? g_strdup (wanted) : NULL;

  for (guint number = 0; !name; number++) {
    name = g_strdup_printf (
        "%.*s%u", (gint) strcspn (template->name_template, "%"), template->name_template, number);
    if (find_pad (self->pads, name) || find_pad (self->expected, name))
      g_clear_pointer (&name, g_free);
  }

  GstPad *expected = find_pad (self->expected, name);
  return expected ? gst_object_ref (expected) : pad_new (template, name);
}

static void
note_link (GstPad *pad, GstPad *peer, gpointer unused)
{
  GST_OBJECT_FLAG_SET (pad, PAD_WAS_LINKED);
}

static GstPad *
request_new_pad (
    GstElement *element, GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  g_autoptr (GstPad) pad = find_or_make_pad (PRIVATE (element), template, name);

  g_signal_connect (pad, "linked", G_CALLBACK (note_link), NULL);
  return add_pad (element, pad) ? pad : NULL;
}

static void
release_pad (GstElement *element, GstPad *pad)
{
  GstCLMixerPrivate *self = PRIVATE (element);

  gst_pad_set_active (pad, FALSE);
  if (GST_STATE (element) == GST_STATE_NULL && !GST_OBJECT_FLAG_IS_SET (pad, PAD_WAS_LINKED)) {
    LOCK (self);
    g_ptr_array_add (self->expected, gst_object_ref (pad));
  }
  list_pad (self, pad, FALSE);
  gst_child_proxy_child_removed (GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  gst_element_remove_pad (element, pad);
}

/* The output is live if any input is, and as late as the latest. Only the main stream can block. */
static gboolean
query_latency (GstBaseTransform *trans, GstQuery *query)
{
  GstCLMixerPrivate *self = PRIVATE (trans);
  g_autoptr (GPtrArray) pads = ref_pads (self);
  gboolean answered = gst_pad_peer_query (trans->sinkpad, query), live;
  GstClockTime min, max;

  gst_query_parse_latency (query, &live, &min, &max);
  if (!live)
    min = 0, max = GST_CLOCK_TIME_NONE;
  for (guint i = 0; i < pads->len; i++) {
    g_autoptr (GstQuery) other = gst_query_new_latency ();
    gboolean other_live = FALSE;
    GstClockTime other_min = 0;

    if (gst_pad_peer_query (pads->pdata[i], other))
      gst_query_parse_latency (other, &other_live, &other_min, NULL);
    gst_cl_mixer_pad_set_live (pads->pdata[i], other_live);
    min = MAX (min, other_live ? other_min : 0);
    live |= other_live;
  }

  LOCK (self);
  min += live ? self->latency : 0;
  gst_query_set_latency (query, live, min, MAX (min, max));
  self->is_live = live;
  self->total_latency = min;
  self->knows_latency = TRUE;
  return answered;
}

static gboolean
query (GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY && direction == GST_PAD_SRC)
    return query_latency (trans, query);
  return PARENT_CLASS->query (trans, direction, query);
}

/* Until when the frame of running @time may wait for others, as gst_cl_mixer_pad_pick () takes it.
 */
static gint64
get_deadline (GstBaseTransform *trans, GstClockTime time)
{
  GstCLMixerPrivate *self = PRIVATE (trans);

  g_mutex_lock (&self->lock);
  if (!self->knows_latency) {
    g_autoptr (GstQuery) latency = gst_query_new_latency ();

    g_mutex_unlock (&self->lock);
    query_latency (trans, latency);
    g_mutex_lock (&self->lock);
  }
  gboolean live = self->is_live;
  GstClockTime due = time + self->total_latency;
  g_mutex_unlock (&self->lock);

  if (!live)
    return -1;

  GstClockTime now = gst_element_get_current_running_time (GST_ELEMENT (trans));
  return g_get_monotonic_time () +
      (GST_CLOCK_TIME_IS_VALID (now) && now < due ? (due - now) / GST_USECOND : 0);
}

/* The first of @pads that no frame may go without, or NULL. */
static GstPad *
find_required (GPtrArray *pads)
{
  gboolean required = FALSE;

  for (guint i = 0; i < pads->len; i++) {
    g_object_get (pads->pdata[i], "required", &required, NULL);
    if (required)
      return pads->pdata[i];
  }
  return NULL;
}

/* Returns the expected pads that it has just given up on, or NULL when flushing. */
static GPtrArray *
wait_for_links (GstCLMixerPrivate *self)
{
  gint64 start = g_get_monotonic_time ();
  LOCK (self);

  while (self->state != GST_CL_MAIN_FLUSHING) {
    gboolean lacks_required = find_required (self->expected) != NULL;
    gint64 limit = start + (lacks_required ? REQUIRED_LINK_WAIT : GST_CL_LATE_LINK_WAIT);

    if (self->is_seeking) {
      g_cond_wait (&self->changed, &self->lock);
    } else if (self->expected->len == 0 || (self->has_waited && !lacks_required)) {
      return g_ptr_array_new ();
    } else if (!g_cond_wait_until (&self->changed, &self->lock, limit)) {
      self->has_waited = TRUE;
      return g_ptr_array_copy (self->expected, (GCopyFunc) (GCallback) gst_object_ref, NULL);
    }
  }
  return NULL;
}

static GstFlowReturn
wait_for_other_streams (GstBaseTransform *trans)
{
  g_autoptr (GPtrArray) missing = wait_for_links (PRIVATE (trans));
  g_autoptr (GError) error = NULL;

  if (!missing)
    return GST_FLOW_FLUSHING;

  GstPad *required = find_required (missing);
  if (required) {
    g_set_error (&error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
        "The pad \"%s\" is required, but no video was linked to it within %d seconds",
        GST_PAD_NAME (required), (gint) (REQUIRED_LINK_WAIT / G_TIME_SPAN_SECOND));
    return gst_cl_bridge_post_error (BRIDGE (trans), error);
  }
  for (guint i = 0; i < missing->len; i++)
    GST_ELEMENT_WARNING (trans, STREAM, FAILED,
        ("No video has been linked to the pad \"%s\", so frames go on without it until one is",
            GST_PAD_NAME (missing->pdata[i])),
        (NULL));
  return GST_FLOW_OK;
}

static GstFlowReturn
follow_pick (GstBaseTransform *trans, GstPad *pad, GstCLPick pick)
{
  g_autoptr (GError) error = NULL;

  switch (pick) {
    case GST_CL_PICK_READY:
      return GST_FLOW_OK;
    case GST_CL_PICK_SKIP:
      return GST_BASE_TRANSFORM_FLOW_DROPPED;
    case GST_CL_PICK_END:
      set_state (PRIVATE (trans), GST_CL_MAIN_ENDED);
      gst_cl_bridge_drain (BRIDGE (trans));
      gst_pad_push_event (trans->srcpad, gst_event_new_eos ());
      return GST_FLOW_EOS;
    case GST_CL_PICK_MISSING:
      g_set_error (&error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
          "The pad \"%s\" is required, but its stream has ended and left no picture",
          GST_PAD_NAME (pad));
      return gst_cl_bridge_post_error (BRIDGE (trans), error);
    default:
      return GST_FLOW_FLUSHING;
  }
}

static GstFlowReturn
pick_pictures (GstBaseTransform *trans, GstBuffer *input)
{
  GstCLMixerPrivate *self = PRIVATE (trans);
  GstClockTime time = 0;
  GstFlowReturn flow =
      GST_PAD_IS_EOS (trans->srcpad) ? GST_FLOW_EOS : wait_for_other_streams (trans);

  if (flow != GST_FLOW_OK)
    return flow;
  if (trans->segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID (input) &&
      gst_segment_to_running_time_full (
          &trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (input), &time) <= 0)
    time = 0;

  g_ptr_array_unref (self->picked);
  self->picked = ref_pads (self);

  gint64 deadline = get_deadline (trans, time);
  for (guint i = 0; flow == GST_FLOW_OK && i < self->picked->len; i++) {
    gpointer pad = self->picked->pdata[i];

    flow = follow_pick (trans, pad, gst_cl_mixer_pad_pick (pad, time, deadline));
    gst_cl_filter_sync_values (GST_CL_FILTER (trans), pad, input);
  }
  return flow;
}

static GstFlowReturn
submit_input_buffer (GstBaseTransform *trans, gboolean is_discont, GstBuffer *input)
{
  GstCLMixerClass *klass = GST_CL_MIXER_GET_CLASS (trans);
  GstFlowReturn flow =
      BRIDGE (trans)->context ? pick_pictures (trans, input) : GST_FLOW_NOT_NEGOTIATED;

  if (flow != GST_FLOW_OK) {
    gst_buffer_unref (input);
    return flow;
  }
  if (klass->picked)
    klass->picked (GST_CL_MIXER (trans));
  return PARENT_CLASS->submit_input_buffer (trans, is_discont, input);
}

static gboolean
sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCLMixerPrivate *self = PRIVATE (trans);
  GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_FLUSH_START || type == GST_EVENT_EOS)
    set_state (self, type == GST_EVENT_EOS ? GST_CL_MAIN_ENDED : GST_CL_MAIN_FLUSHING);

  gboolean ok = PARENT_CLASS->sink_event (trans, event);

  g_mutex_lock (&self->lock);
  gboolean resumes = type == GST_EVENT_FLUSH_STOP ||
      (type == GST_EVENT_STREAM_START && self->state == GST_CL_MAIN_ENDED) ||
      (type == GST_EVENT_CAPS && self->state == GST_CL_MAIN_STARTING);
  if (resumes)
    self->has_context = BRIDGE (trans)->context != NULL;
  g_mutex_unlock (&self->lock);
  if (resumes)
    set_state (self, GST_CL_MAIN_RUNNING);
  return ok;
}

static void
set_seeking (GstCLMixerPrivate *self, gboolean is_seeking)
{
  LOCK (self);

  self->is_seeking = is_seeking;
  g_cond_broadcast (&self->changed);
}

/* The main stream seeks first, and then waits, so that it does not meet the others' old pictures.
 */
static gboolean
seek (GstBaseTransform *trans, GstEvent *event)
{
  GstCLMixerPrivate *self = PRIVATE (trans);
  g_autoptr (GPtrArray) pads = ref_pads (self);
  GstSeekFlags flags;

  gst_event_parse_seek (event, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  set_seeking (self, (flags & GST_SEEK_FLAG_FLUSH) != 0);

  gboolean ok = PARENT_CLASS->src_event (trans, gst_event_ref (event));
  for (guint i = 0; ok && i < pads->len; i++) {
    if (!gst_cl_mixer_pad_is_still (pads->pdata[i]))
      gst_pad_push_event (pads->pdata[i], gst_event_ref (event));
  }
  set_seeking (self, FALSE);
  gst_event_unref (event);
  return ok;
}

static gboolean
src_event (GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    return seek (trans, event);
  return PARENT_CLASS->src_event (trans, event);
}

/* The other pads stop before the main one, whose stop lets go of the context. */
static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstCLMixerPrivate *self = PRIVATE (element);
  g_autoptr (GPtrArray) pads = ref_pads (self);
  gboolean stops = transition == GST_STATE_CHANGE_PAUSED_TO_READY;

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
    self->has_context = self->has_waited = self->knows_latency = FALSE;
    set_state (self, GST_CL_MAIN_STARTING);
  } else if (stops) {
    set_state (self, GST_CL_MAIN_FLUSHING);
  }
  for (guint i = 0; stops && i < pads->len; i++)
    gst_pad_set_active (pads->pdata[i], FALSE);

  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (PARENT_CLASS)->change_state (element, transition);

  for (guint i = 0; stops && i < pads->len; i++)
    gst_cl_mixer_pad_reset (pads->pdata[i]);
  if (stops) {
    g_ptr_array_unref (self->picked);
    self->picked = g_ptr_array_new ();
  }
  return result;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstCLMixerPrivate *self = PRIVATE (object);

  g_mutex_lock (&self->lock);
  self->latency = g_value_get_uint64 (value);
  self->knows_latency = FALSE;
  g_mutex_unlock (&self->lock);
  gst_element_post_message (GST_ELEMENT (object), gst_message_new_latency (GST_OBJECT (object)));
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  LOCK (PRIVATE (object));

  g_value_set_uint64 (value, PRIVATE (object)->latency);
}

static void
finalize (GObject *object)
{
  GstCLMixerPrivate *self = PRIVATE (object);

  g_ptr_array_unref (self->pads);
  g_ptr_array_unref (self->expected);
  g_ptr_array_unref (self->picked);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_cl_mixer_class_init (GstCLMixerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  g_object_class_install_property (object_class, PROP_LATENCY,
      g_param_spec_uint64 ("latency", "Latency",
          "When live, how much longer a main frame waits for the other pads, in nanoseconds", 0,
          G_MAXINT64, 0, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING));

  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;
  element_class->change_state = change_state;
  transform_class->query = query;
  transform_class->submit_input_buffer = submit_input_buffer;
  transform_class->sink_event = sink_event;
  transform_class->src_event = src_event;
}

static void
gst_cl_mixer_init (GstCLMixer *mixer)
{
  GstCLMixerPrivate *self = PRIVATE (mixer);

  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  self->pads = g_ptr_array_new_with_free_func (gst_object_unref);
  self->expected = g_ptr_array_new_with_free_func (gst_object_unref);
  self->picked = g_ptr_array_new ();
}
