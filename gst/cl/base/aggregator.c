/* The base class of elements whose output follows some of their several inputs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "aggregator.h"

#include "children.h"
#include "latelinks.h"

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstCLAggregator, gst_cl_aggregator, GST_TYPE_AGGREGATOR,
    G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, gst_cl_children_init))

#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_cl_aggregator_parent_class)
#define GET_CLASS(object) ((GstCLAggregatorClass *) G_OBJECT_GET_CLASS (object))
#define SELF(object) ((GstCLAggregator *) (object))

/* The names differ only in a number. */
static gint
compare_pads (gconstpointer first, gconstpointer second, gpointer foremost)
{
  const GstPad *p = *(GstPad *const *) first, *q = *(GstPad *const *) second;
  const gchar *a = GST_PAD_NAME (p), *b = GST_PAD_NAME (q);

  if (p == foremost || q == foremost)
    return (q == foremost) - (p == foremost);
  return strlen (a) != strlen (b) ? (gint) strlen (a) - (gint) strlen (b) : strcmp (a, b);
}

GPtrArray *
gst_cl_aggregator_list_pads (GstCLAggregator *self)
{
  GPtrArray *pads = gst_cl_list_sink_pads (self);

  g_ptr_array_sort_with_data (pads, compare_pads, self->first);
  return pads;
}

void
gst_cl_aggregator_note_event (GstCLAggregator *self, GstCLAggregatorPad *pad, GstEvent *event)
{
  PARENT_CLASS->sink_event (&self->parent, &pad->parent, event);
}

/* GstAggregator's thread goes on whatever happens, so that a seek can start the output again. It is
 * this that tells upstream. */
static GstPadProbeReturn
admit_frame (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  GstCLAggregator *self = element;
  GstFlowReturn flow = g_atomic_int_get (&self->flow);

  if (flow == GST_FLOW_OK &&
      GST_PAD_TEMPLATE_PRESENCE (GST_PAD_PAD_TEMPLATE (pad)) == GST_PAD_ALWAYS)
    flow = gst_cl_late_links_wait (self, pad);
  /* The output may be linked again, and only the stream that it follows cares. */
  if (flow == GST_FLOW_NOT_LINKED &&
      (pad != GST_PAD (g_atomic_pointer_get (&self->leader)) ||
          !g_atomic_int_compare_and_exchange (&self->flow, flow, GST_FLOW_OK)))
    flow = GST_FLOW_OK;
  if (flow == GST_FLOW_OK) {
    ((GstCLAggregatorPad *) pad)->n_arrived++;
    return GST_PAD_PROBE_OK;
  }
  gst_buffer_unref (GST_PAD_PROBE_INFO_BUFFER (info));
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = flow;
  return GST_PAD_PROBE_HANDLED;
}

static gboolean
drop_frames (GstElement *element, GstPad *pad, gpointer unused)
{
  while (gst_aggregator_pad_has_buffer (GST_AGGREGATOR_PAD (pad)))
    gst_cl_aggregator_pad_drop ((GstCLAggregatorPad *) pad);
  return TRUE;
}

static gboolean
has_stopped (GstCLAggregator *self)
{
  GstFlowReturn flow = g_atomic_int_get (&self->flow);

  return flow != GST_FLOW_OK && flow != GST_FLOW_NOT_LINKED;
}

GstFlowReturn
gst_cl_aggregator_end (GstCLAggregator *self, GstEvent *event)
{
  GstFlowReturn flow = g_atomic_int_get (&self->flow);

  /* No frame is left to take that upstream. */
  if (flow == GST_FLOW_NOT_NEGOTIATED ||
      (flow == GST_FLOW_NOT_LINKED && !gst_pad_is_linked (self->parent.srcpad)))
    GST_ELEMENT_FLOW_ERROR (self, flow);
  if (!has_stopped (self) && !self->next_stream)
    g_atomic_int_set (&self->flow, GST_FLOW_EOS);
  if (has_stopped (self))
    gst_element_foreach_sink_pad (GST_ELEMENT (self), drop_frames, NULL);
  gst_cl_element_state_drain (self->state);
  gst_pad_push_event (self->parent.srcpad, event);
  return GST_FLOW_OK;
}

static gboolean
follow_flush (GstElement *element, GstPad *sinkpad, gpointer any)
{
  GstCLAggregatorPad *pad = (GstCLAggregatorPad *) sinkpad;

  if (g_atomic_int_compare_and_exchange (&pad->was_flushed, TRUE, FALSE)) {
    /* This undoes an EOS that was being handled while the flush went by. */
    gst_cl_aggregator_note_event (SELF (element), pad, gst_event_new_stream_start (""));
    gst_cl_aggregator_pad_forget_stream (pad);
    if (GET_CLASS (element)->flushed)
      GET_CLASS (element)->flushed (SELF (element), pad);
    *(gboolean *) any = TRUE;
  }
  return TRUE;
}

static gboolean
follow_flushes (GstCLAggregator *self)
{
  gboolean any = FALSE;

  gst_element_foreach_sink_pad (GST_ELEMENT (self), follow_flush, &any);
  return any;
}

static GstFlowReturn
aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GstCLAggregator *self = SELF (aggregator);

  /* The inputs seek one after the other, and one's new frames must not meet another's old ones. */
  if (g_atomic_int_get (&self->is_seeking)) {
    g_usleep (G_TIME_SPAN_MILLISECOND);
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->output_lock);
  /* What was peeked before a flush is only forgotten when this returns. */
  if (follow_flushes (self))
    return GST_AGGREGATOR_FLOW_NEED_DATA;

  GstFlowReturn flow = has_stopped (self) ? GST_FLOW_OK : GET_CLASS (self)->step (self, timeout);
  if (flow < GST_FLOW_OK && flow != GST_FLOW_FLUSHING && !has_stopped (self))
    g_atomic_int_set (&self->flow, flow);
  if (has_stopped (self))
    gst_element_foreach_sink_pad (GST_ELEMENT (self), drop_frames, NULL);
  return GST_AGGREGATOR_FLOW_NEED_DATA;
}

/* With one pad, GstAggregator flushes the output itself. With more, it would do so when all have
 * flushed under one number, so it gets each flush under a new one. */
static gboolean
handle_flush (GstCLAggregator *self, GstCLAggregatorPad *pad, GstEvent *event)
{
  gboolean starts = GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_START;
  gboolean leads = pad == g_atomic_pointer_get (&self->leader);

  g_atomic_int_set (&pad->seqnum, gst_event_get_seqnum (event));
  gst_cl_aggregator_pad_note_flush (pad);
  if (leads && starts)
    self->parent_flushes = GST_ELEMENT (self)->numsinkpads == 1;
  if (leads && !starts)
    g_mutex_lock (&self->output_lock);
  if (!starts)
    g_atomic_int_set (&pad->was_flushed, TRUE);
  /* So that a new stream is not refused while the leader has yet to flush. */
  if (!starts && (leads || g_atomic_int_get (&self->is_seeking)))
    g_atomic_int_set (&self->flow, GST_FLOW_OK);

  if (leads && self->parent_flushes) {
    gst_cl_aggregator_note_event (self, pad, event);
  } else {
    gst_cl_aggregator_note_event (
        self, pad, starts ? gst_event_new_flush_start () : gst_event_new_flush_stop (TRUE));
    if (leads)
      gst_pad_push_event (self->parent.srcpad, event);
    else
      gst_event_unref (event);
  }
  if (leads && !starts)
    g_mutex_unlock (&self->output_lock);
  return TRUE;
}

static gboolean
sink_event (GstAggregator *aggregator, GstAggregatorPad *sinkpad, GstEvent *event)
{
  GstCLAggregator *self = SELF (aggregator);
  GstCLAggregatorPad *pad = (GstCLAggregatorPad *) sinkpad;
  GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP)
    return handle_flush (self, pad, event);
  if (!GST_EVENT_IS_SERIALIZED (event) && pad == self->first)
    return gst_pad_push_event (aggregator->srcpad, event);
  if (!GST_EVENT_IS_SERIALIZED (event)) {
    gst_event_unref (event);
    return TRUE;
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->output_lock);
  follow_flushes (self);
  /* GstAggregator goes on with an event that it took from the queue just before a flush. */
  if (gst_cl_aggregator_pad_is_stale (pad, event)) {
    gst_event_unref (event);
    return TRUE;
  }
  if (event == self->next_stream)
    self->next_stream = NULL;
  gst_cl_aggregator_pad_note_event (pad, event);
  GET_CLASS (self)->handle_event (self, pad, event);
  return TRUE;
}

/* Its frames come at once, and must not be refused for the last stream's end. */
static GstFlowReturn
sink_event_pre_queue (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  GstCLAggregator *self = SELF (aggregator);

  gst_cl_aggregator_pad_note_arrival ((GstCLAggregatorPad *) pad, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START && pad == &self->first->parent) {
    g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->output_lock);

    self->next_stream = event;
    g_atomic_int_compare_and_exchange (&self->flow, GST_FLOW_EOS, GST_FLOW_OK);
  }
  return PARENT_CLASS->sink_event_pre_queue (aggregator, pad, event);
}

static gboolean
set_output_caps (GstCLAggregator *self, GstCaps *caps)
{
  GstPad *srcpad = self->parent.srcpad;
  g_autoptr (GstCaps) old = gst_pad_get_current_caps (srcpad);
  g_autoptr (GstQuery) allocation = gst_query_new_allocation (caps, TRUE);

  if (!gst_cl_pad_state_set_caps (self->state->src, caps) ||
      !((old && gst_caps_is_equal (old, caps)) || gst_pad_set_caps (srcpad, caps)))
    return FALSE;
  gst_pad_peer_query (srcpad, allocation);
  return gst_cl_pad_state_decide_allocation (self->state->src, allocation);
}

static gboolean
follow_route (GstElement *element, GstPad *sinkpad, gpointer unused)
{
  GstCLAggregatorPad *pad = (GstCLAggregatorPad *) sinkpad;
  GstCLElementState *state = SELF (element)->state;
  g_autoptr (GError) error = NULL;

  if (pad->frame && state->route && pad->frame->queue != state->route)
    pad->frame = gst_cl_pad_state_move_to_route (pad->pad_state, pad->frame, &error);
  if (error)
    gst_cl_element_state_post_error (state, error);
  return !error;
}

gboolean
gst_cl_aggregator_negotiate (GstCLAggregator *self, GstCLAggregatorPad *model)
{
  GstCLAggregatorClass *klass = GET_CLASS (self);
  GstPad *srcpad = self->parent.srcpad;
  gboolean ok = model->caps != NULL;

  gst_pad_check_reconfigure (srcpad);
  if (ok && model->has_new_caps)
    ok = gst_cl_pad_state_set_caps (model->pad_state, model->caps);
  if (ok) {
    g_autoptr (GstCaps) possible = gst_cl_negotiate_transform (
        self->state, klass->transform_caps, GST_PAD_SINK, model->caps, NULL);
    g_autoptr (GstCaps) caps = gst_cl_negotiate_fixate (self->state, klass->transform_caps,
        klass->fixate_caps, model->caps, gst_pad_peer_query_caps (srcpad, possible));

    model->has_new_caps = FALSE;
    ok = gst_caps_is_fixed (caps) && set_output_caps (self, caps) &&
        gst_element_foreach_sink_pad (GST_ELEMENT (self), follow_route, NULL);
  }
  if (!ok)
    gst_pad_mark_reconfigure (srcpad);
  return ok;
}

/* The subclass negotiates when it has a frame in hand. */
static gboolean
negotiate (GstAggregator *aggregator)
{
  gst_pad_mark_reconfigure (aggregator->srcpad);
  return TRUE;
}

static gboolean
sink_query (GstAggregator *aggregator, GstAggregatorPad *sinkpad, GstQuery *query)
{
  GstCLAggregator *self = SELF (aggregator);
  GstCLAggregatorPad *pad = (GstCLAggregatorPad *) sinkpad;

  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_cl_pad_state_propose_allocation (pad->pad_state, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS && pad == self->first)
    return gst_cl_negotiate_answer (
        self->state, GET_CLASS (self)->transform_caps, GST_PAD (pad), query);
  return (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN && pad != self->first) ||
      gst_cl_element_state_answer_context_query (self->state, query) ||
      PARENT_CLASS->sink_query (aggregator, sinkpad, query);
}

static gboolean
src_query (GstAggregator *aggregator, GstQuery *query)
{
  GstCLAggregator *self = SELF (aggregator);

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      return gst_cl_negotiate_answer (
          self->state, GET_CLASS (self)->transform_caps, aggregator->srcpad, query);
    case GST_QUERY_LATENCY:
    case GST_QUERY_ACCEPT_CAPS:
      return PARENT_CLASS->src_query (aggregator, query);
    default:
      return gst_cl_element_state_answer_context_query (self->state, query) ||
          gst_pad_peer_query (GST_PAD (self->first), query);
  }
}

static gboolean
src_event (GstAggregator *aggregator, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE)
    return gst_pad_push_event (GST_PAD (SELF (aggregator)->first), event);
  return PARENT_CLASS->src_event (aggregator, event);
}

/* GstAggregator would never time out if one input's greatest latency were below another's least,
 * and appsrc, for one, says 0 by default. */
static GstPadProbeReturn
lift_latency_limit (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  gboolean is_live;
  GstClockTime least;

  if (GST_QUERY_TYPE (info->data) == GST_QUERY_LATENCY) {
    gst_query_parse_latency (info->data, &is_live, &least, NULL);
    gst_query_set_latency (info->data, is_live, least, GST_CLOCK_TIME_NONE);
  }
  return GST_PAD_PROBE_OK;
}

static GstCLAggregatorPad *
pad_new (GstCLAggregator *self, GstPadTemplate *template, const gchar *name)
{
  GstCLAggregatorPad *pad = g_object_new (GST_PAD_TEMPLATE_GTYPE (template), "name", name,
      "direction", GST_PAD_SINK, "template", template, NULL);

  pad->pad_state->state = self->state;
  gst_pad_add_probe (GST_PAD (pad), GST_PAD_PROBE_TYPE_BUFFER, admit_frame, self, NULL);
  gst_pad_add_probe (GST_PAD (pad), GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PULL,
      lift_latency_limit, NULL, NULL);
  gst_cl_late_links_note_request (self, GST_PAD (pad));
  return pad;
}

gpointer
gst_cl_aggregator_add_pad (GstCLAggregator *self, const gchar *name)
{
  GstCLAggregatorPad *pad =
      pad_new (self, gst_element_class_get_pad_template (GST_ELEMENT_GET_CLASS (self), name), name);

  if (!self->first) {
    self->first = self->leader = pad;
    self->state->sink = pad->pad_state;
  }
  gst_element_add_pad (GST_ELEMENT (self), GST_PAD (pad));
  return pad;
}

/* A pad that was released before the start comes back with the properties that it was given. */
static GstAggregatorPad *
create_new_pad (
    GstAggregator *aggregator, GstPadTemplate *template, const gchar *wanted, const GstCaps *caps)
{
  const gchar *pattern = template->name_template;
  gboolean is_named = wanted && !strchr (wanted, '%');

  for (guint number = 0;; number++) {
    g_autofree gchar *name = is_named
        ? g_strdup (wanted)
        : g_strdup_printf ("%.*s%u", (gint) strcspn (pattern, "%"), pattern, number);
    g_autoptr (GstPad) existing = gst_element_get_static_pad (GST_ELEMENT (aggregator), name);
    GstPad *released = gst_cl_late_links_find (SELF (aggregator), name);

    if (is_named && (existing || released))
      return existing ? NULL : GST_AGGREGATOR_PAD (released);
    if (!existing && !released)
      return &pad_new (SELF (aggregator), template, name)->parent;
  }
}

static GstPad *
request_new_pad (
    GstElement *element, GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  return gst_cl_children_request_pad (PARENT_CLASS, element, template, name, caps);
}

static void
release_pad (GstElement *element, GstPad *pad)
{
  gst_cl_late_links_note_release (SELF (element), pad);
  gst_cl_children_release_pad (PARENT_CLASS, element, pad);
}

static gboolean
start (GstAggregator *aggregator)
{
  GstCLAggregator *self = SELF (aggregator);

  self->flow = GST_FLOW_OK;
  self->leader = self->first;
  self->next_stream = NULL;
  gst_cl_late_links_start (self);
  return gst_cl_element_state_start (self->state);
}

static gboolean
stop (GstAggregator *aggregator)
{
  g_autoptr (GPtrArray) pads = gst_cl_list_sink_pads (aggregator);

  for (guint i = 0; i < pads->len; i++)
    gst_cl_aggregator_pad_reset (pads->pdata[i]);
  gst_cl_element_state_stop (SELF (aggregator)->state);
  return TRUE;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_element_state_set_property (SELF (object)->state, id, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_cl_element_state_get_property (SELF (object)->state, id, value);
}

static void
finalize (GObject *object)
{
  GstCLAggregator *self = SELF (object);

  /* That state was its pad's. */
  self->state->sink = NULL;
  gst_cl_element_state_free (self->state);
  g_ptr_array_unref (self->expected);
  g_mutex_clear (&self->output_lock);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_cl_aggregator_class_init (GstCLAggregatorClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = &klass->parent_class;

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_cl_element_state_install_properties (object_class);
  gst_cl_element_class_add_pad (element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS,
      GST_CL_FORMATS_ALL, GST_TYPE_AGGREGATOR_PAD);

  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;
  aggregator_class->create_new_pad = create_new_pad;
  aggregator_class->aggregate = aggregate;
  aggregator_class->negotiate = negotiate;
  aggregator_class->sink_event = sink_event;
  aggregator_class->sink_event_pre_queue = sink_event_pre_queue;
  aggregator_class->sink_query = sink_query;
  aggregator_class->src_query = src_query;
  aggregator_class->src_event = src_event;
  aggregator_class->start = start;
  aggregator_class->stop = stop;
}

static void
gst_cl_aggregator_init (GstCLAggregator *self)
{
  self->state = gst_cl_element_state_new (GST_ELEMENT (self), NULL, self->parent.srcpad);
  self->expected = g_ptr_array_new_with_free_func (gst_object_unref);
  g_mutex_init (&self->output_lock);
}
