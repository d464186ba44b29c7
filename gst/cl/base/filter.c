/* The base class of elements with one input and one output.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

#include "history.h"

typedef struct {
  GstCLElementState *state;
  GstCLHistory history;
} GstCLFilterPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GstCLFilter, gst_cl_filter, GST_TYPE_BASE_TRANSFORM)
#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cl_filter_parent_class)

GstCLElementState *
gst_cl_filter_get_state (GstCLFilter *self)
{
  return ((GstCLFilterPrivate *) gst_cl_filter_get_instance_private (self))->state;
}

#define STATE(object) gst_cl_filter_get_state ((GstCLFilter *) (object))
#define HISTORY(object) \
  (&((GstCLFilterPrivate *) gst_cl_filter_get_instance_private ((GstCLFilter *) (object)))->history)

void
gst_cl_filter_set_window (GstCLFilter *self, guint n_past, guint n_future)
{
  g_return_if_fail (GST_IS_CL_FILTER (self));

  GstCLHistory *history = HISTORY (self);
  gboolean changes_latency = g_atomic_int_get (&history->n_future) != (gint) n_future;

  g_atomic_int_set (&history->n_past, n_past);
  g_atomic_int_set (&history->n_future, n_future);
  if (changes_latency)
    gst_element_post_message (GST_ELEMENT (self), gst_message_new_latency (GST_OBJECT (self)));
}

const GstCLFrame *
gst_cl_filter_peek_frame (GstCLFilter *self, gint distance)
{
  g_return_val_if_fail (GST_IS_CL_FILTER (self), NULL);

  return gst_cl_history_peek (HISTORY (self), distance);
}

void
gst_cl_filter_set_coordinates (GstCLFilter *self, const GstCLCoordinateMap *coordinates)
{
  gst_cl_scene_set_coordinates (&STATE (self)->scene, coordinates);
}

void
gst_cl_filter_repeat_frame (GstCLFilter *self)
{
  HISTORY (self)->repeats = TRUE;
}

gboolean
gst_cl_filter_is_repeating (GstCLFilter *self)
{
  return HISTORY (self)->is_repeating;
}

static GstCaps *
transform_caps (GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  return gst_cl_negotiate_transform (STATE (trans),
      (GstCLTransformCapsFunc) GST_CL_FILTER_GET_CLASS (trans)->transform_caps, direction, caps,
      filter);
}

static GstCaps *
fixate_caps (GstBaseTransform *trans, GstPadDirection direction, GstCaps *incaps, GstCaps *outcaps)
{
  return gst_cl_negotiate_fixate (STATE (trans),
      (GstCLTransformCapsFunc) GST_CL_FILTER_GET_CLASS (trans)->transform_caps,
      (GstCLFixateCapsFunc) GST_CL_FILTER_GET_CLASS (trans)->fixate_caps, incaps, outcaps);
}

static gboolean
set_caps (GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstCLFilterClass *klass = GST_CL_FILTER_GET_CLASS (trans);
  GstCLElementState *state = STATE (trans);
  g_autoptr (GError) error = NULL;

  if (!gst_cl_pad_state_set_caps (state->sink, incaps) ||
      !gst_cl_pad_state_set_caps (state->src, outcaps))
    return FALSE;
  if (!klass->set_info ||
      klass->set_info (GST_CL_FILTER (trans), &state->sink->info, &state->src->info, &error))
    return TRUE;
  gst_cl_element_state_post_error (state, error);
  return FALSE;
}

static gboolean
decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  return gst_cl_pad_state_decide_allocation (STATE (trans)->src, query);
}

/* Only our own elements expect `prepare` with no frame. */
static gboolean
is_neutral (GstCLFilter *self)
{
  GstCLElementState *state = STATE (self);
  g_autoptr (GstBuffer) none = gst_buffer_new ();

  return gst_cl_element_state_is_built_in (state) && state->sink->memory == state->src->memory &&
      state->sink->memory && gst_video_info_is_equal (&state->sink->info, &state->src->info) &&
      !gst_cl_history_is_in_use (HISTORY (self)) &&
      GST_CL_FILTER_GET_CLASS (self)->prepare (self, none) == GST_CL_WORK_NONE;
}

/* Frames that pass are held downstream, so upstream must hear how many, and of the pools that
 * downstream can use best. */
static void
add_downstream_pools (GstBaseTransform *trans, GstQuery *query)
{
  guint n_own = gst_query_get_n_allocation_pools (query), size, least, most, more = 0;
  gboolean need_pool;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, &need_pool);

  g_autoptr (GstQuery) theirs = gst_query_new_allocation (caps, need_pool);
  gst_pad_peer_query (trans->srcpad, theirs);
  for (guint i = 0; i < gst_query_get_n_allocation_pools (theirs); i++) {
    g_autoptr (GstBufferPool) pool = NULL;

    gst_query_parse_nth_allocation_pool (theirs, i, &pool, &size, &least, &most);
    gst_query_add_allocation_pool (query, pool, size, least, most);
    more = i == 0 ? least : more;
  }
  if (n_own > 0) {
    g_autoptr (GstBufferPool) pool = NULL;

    gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, &least, &most);
    gst_query_set_nth_allocation_pool (query, 0, pool, size, MAX (least, more), most);
  }
}

static gboolean
propose_allocation (GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  if (!gst_cl_pad_state_propose_allocation (STATE (trans)->sink, query))
    return FALSE;
  if (is_neutral (GST_CL_FILTER (trans)))
    add_downstream_pools (trans, query);
  return TRUE;
}

static void
add_latency (GstBaseTransform *trans, GstQuery *query)
{
  GstCLElementState *state = STATE (trans);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);
  const GstVideoInfo *info = &state->sink->info;
  /* A variable rate has no right answer. */
  GstClockTime frame = info->fps_n > 0
      ? gst_util_uint64_scale_ceil (GST_SECOND, info->fps_d, info->fps_n)
      : GST_SECOND / 25;
  GstClockTime own = frame * g_atomic_int_get (&HISTORY (trans)->n_future), min, max;
  gboolean live;

  gst_query_parse_latency (query, &live, &min, &max);
  gst_query_set_latency (query, live, min + own, GST_CLOCK_TIME_IS_VALID (max) ? max + own : max);
}

static gboolean
query (GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  /* imagefreeze, for one, asks before it sends caps, and the parent class would not answer. */
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION && !gst_pad_has_current_caps (trans->sinkpad))
    return GST_BASE_TRANSFORM_GET_CLASS (trans)->propose_allocation (trans, NULL, query);
  if (gst_cl_element_state_answer_context_query (STATE (trans), query))
    return TRUE;
  if (!PARENT_CLASS->query (trans, direction, query))
    return FALSE;
  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    add_latency (trans, query);
  else if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    gst_cl_query_put_own_memory_last (query);
  return TRUE;
}

static void
before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  gst_cl_sync_values (trans, &trans->segment, buffer);
}

static GstCLWork
prepare (GstCLFilter *self, GstBuffer *input)
{
  return GST_CL_WORK_NEW_FRAME;
}

static gboolean
process (GstCLFilter *self, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  return gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_NOT_IMPLEMENTED,
      "%s has no `process`", G_OBJECT_TYPE_NAME (self));
}

/* Takes @input. */
static gboolean
add_to_history (GstCLFilter *self, GstBuffer *input, GError **error)
{
  GstCLFilterClass *klass = GST_CL_FILTER_GET_CLASS (self);
  GQueue *frames = &HISTORY (self)->frames;
  const GstCLFrame *previous = g_queue_peek_tail (frames);
  GstCLFrame *frame = gst_cl_pad_state_keep (STATE (self)->sink, input, error);

  gst_buffer_unref (input);
  if (!frame)
    return FALSE;
  g_queue_push_tail (frames, frame);
  return !klass->receive || klass->receive (self, frame, previous, error);
}

static void
send_held_events (GstBaseTransform *trans)
{
  for (GstEvent *event; (event = gst_cl_history_pop_event (HISTORY (trans)));)
    PARENT_CLASS->sink_event (trans, event);
}

/* Sticky events outlast a flush, as they would have downstream. */
static void
flush_history (GstBaseTransform *trans)
{
  gst_cl_history_clear (HISTORY (trans));
  for (GstEvent *event; (event = gst_cl_history_pop_event (HISTORY (trans)));) {
    if (GST_EVENT_IS_STICKY (event))
      gst_pad_store_sticky_event (trans->srcpad, event);
    gst_event_unref (event);
  }
}

static GstFlowReturn
submit_input_buffer (GstBaseTransform *trans, gboolean is_discont, GstBuffer *input)
{
  if (!gst_cl_buffer_is_gap (input))
    return PARENT_CLASS->submit_input_buffer (trans, is_discont, input);
  if (GST_BUFFER_PTS_IS_VALID (input))
    GST_BASE_TRANSFORM_GET_CLASS (trans)->sink_event (
        trans, gst_event_new_gap (GST_BUFFER_PTS (input), GST_BUFFER_DURATION (input)));
  gst_buffer_unref (input);
  return GST_FLOW_OK;
}

static GstFlowReturn
generate_from_history (GstCLFilter *self, GstBuffer *input, GstBuffer **output)
{
  GstCLFilterClass *klass = GST_CL_FILTER_GET_CLASS (self);
  g_autoptr (GError) error = NULL;

  if (input && !add_to_history (self, input, &error)) {
    gst_cl_history_clear (HISTORY (self));
    return gst_cl_element_state_post_error (STATE (self), error);
  }

  const GstCLFrame *frame = gst_cl_history_get_ready (HISTORY (self));
  if (!frame)
    return GST_FLOW_OK;

  before_transform (GST_BASE_TRANSFORM (self), frame->buffer);
  GstFlowReturn flow = gst_cl_render_kept (STATE (self), frame,
      klass->prepare (self, frame->buffer), (GstCLRenderFunc) klass->process, self, output);
  if (flow == GST_FLOW_OK)
    gst_cl_history_advance (HISTORY (self));
  else
    gst_cl_history_clear (HISTORY (self));
  return flow;
}

/* The parent class's passthrough is never turned on, because whether the consumer can take a buffer
 * as it is depends on the buffer. */
static GstFlowReturn
generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstCLFilter *self = GST_CL_FILTER (trans);
  GstCLFilterClass *klass = GST_CL_FILTER_GET_CLASS (trans);
  GstBuffer *input = g_steal_pointer (&trans->queued_buf);

  send_held_events (trans);
  if (gst_cl_history_is_in_use (HISTORY (self)))
    return generate_from_history (self, input, output);
  if (!input)
    return GST_FLOW_OK;
  return gst_cl_render (STATE (self), input, klass->prepare (self, input),
      (GstCLRenderFunc) klass->process, self, output);
}

static void
drain_history (GstBaseTransform *trans)
{
  GstCLHistory *history = HISTORY (trans);
  GstFlowReturn flow = GST_FLOW_OK;

  history->is_draining = TRUE;
  while (flow == GST_FLOW_OK && gst_cl_history_get_ready (history)) {
    GstBuffer *output = NULL;

    flow = GST_BASE_TRANSFORM_GET_CLASS (trans)->generate_output (trans, &output);
    if (output)
      flow = gst_pad_push (trans->srcpad, output);
  }
  gst_cl_history_clear (history);
  send_held_events (trans);
}

/* Never called. The parent class takes an element without it for one that passes everything
 * through.
 */
static GstFlowReturn
transform (GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  g_return_val_if_reached (GST_FLOW_ERROR);
}

static gboolean
sink_event (GstBaseTransform *trans, GstEvent *event)
{
  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_STOP: {
      gboolean ok = PARENT_CLASS->sink_event (trans, event);

      flush_history (trans);
      return ok;
    }
    case GST_EVENT_STREAM_START:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_CAPS:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_GAP:
      drain_history (trans);
      break;
    case GST_EVENT_EOS:
      drain_history (trans);
      gst_cl_element_state_drain (STATE (trans));
      break;
    default:
      if (GST_EVENT_IS_SERIALIZED (event) && gst_cl_history_hold_event (HISTORY (trans), event))
        return TRUE;
  }
  return PARENT_CLASS->sink_event (trans, event);
}

static gboolean
src_event (GstBaseTransform *trans, GstEvent *event)
{
  return PARENT_CLASS->src_event (trans, gst_cl_element_state_map_event (STATE (trans), event));
}

static gboolean
start (GstBaseTransform *trans)
{
  return gst_cl_element_state_start (STATE (trans));
}

static gboolean
stop (GstBaseTransform *trans)
{
  GstCLFilterClass *klass = GST_CL_FILTER_GET_CLASS (trans);

  if (klass->stop)
    klass->stop (GST_CL_FILTER (trans));
  flush_history (trans);
  gst_cl_element_state_stop (STATE (trans));
  return TRUE;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_element_state_set_property (STATE (object), id, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_cl_element_state_get_property (STATE (object), id, value);
}

static void
finalize (GObject *object)
{
  gst_cl_element_state_free (STATE (object));
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

void
gst_cl_filter_class_allow_resizing (GstCLFilterClass *klass)
{
  klass->transform_caps = (gpointer) gst_cl_free_size;
  klass->fixate_caps = (gpointer) gst_cl_fixate_free_size;
}

void
gst_cl_filter_class_set_formats (GstCLFilterClass *klass, const gchar *formats)
{
  g_return_if_fail (GST_IS_CL_FILTER_CLASS (klass) && formats);

  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  gst_cl_element_class_add_pad (
      element_class, "sink", GST_PAD_SINK, GST_PAD_ALWAYS, formats, GST_TYPE_PAD);
  gst_cl_element_class_add_pad (
      element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS, formats, GST_TYPE_PAD);
}

static void
gst_cl_filter_class_init (GstCLFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_cl_element_state_install_properties (object_class);
  gst_cl_filter_class_set_formats (klass, GST_CL_FORMATS_ALL);

  klass->prepare = prepare;
  klass->process = process;
  transform_class->transform_caps = transform_caps;
  transform_class->fixate_caps = fixate_caps;
  transform_class->set_caps = set_caps;
  transform_class->decide_allocation = decide_allocation;
  transform_class->propose_allocation = propose_allocation;
  transform_class->query = query;
  transform_class->before_transform = before_transform;
  transform_class->submit_input_buffer = submit_input_buffer;
  transform_class->generate_output = generate_output;
  transform_class->transform = transform;
  transform_class->sink_event = sink_event;
  transform_class->src_event = src_event;
  transform_class->start = start;
  transform_class->stop = stop;
}

static void
gst_cl_filter_init (GstCLFilter *self)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);
  GstCLFilterPrivate *priv = gst_cl_filter_get_instance_private (self);

  priv->state = gst_cl_element_state_new (GST_ELEMENT (self), trans->sinkpad, trans->srcpad);
  gst_base_transform_set_qos_enabled (trans, TRUE);
  /* Two of our elements would else agree on the first one's kind of input memory. */
  gst_base_transform_set_prefer_passthrough (trans, FALSE);
}
