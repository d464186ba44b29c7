/* clxfade: plays one stream, a transition, and then the rest of another.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <gst/base/gstaggregator.h>

#include "element.h"
#include "gst/ops/convert.h"
#include "gst/ops/transition.h"
#include "userprogram.h"

GST_CL_DEFINE_ENUM (transition, "GstCLTransition", { 0, "Fade", "fade" },
    { 1, "Wipe to the left", "wipeleft" }, { 2, "Wipe to the right", "wiperight" },
    { 3, "Wipe up", "wipeup" }, { 4, "Wipe down", "wipedown" },
    { 5, "Slide to the left", "slideleft" }, { 6, "Slide to the right", "slideright" },
    { 7, "Slide up", "slideup" }, { 8, "Slide down", "slidedown" })

/* Times are those of the output: the first input's stream time. */
typedef struct {
  GstAggregatorPad *pad;
  GstCLPort *port;
  GstCLFrame *frame, *converted; /* the last that was taken; the same, as the output has it */
  GstCLConverter converter;
  GstClockTime end; /* of that frame */
} Input;

G_DECLARE_FINAL_TYPE (GstCLXfade, gst_cl_xfade, GST, CL_XFADE, GstAggregator)

struct _GstCLXfade {
  GstAggregator parent;
  struct {
    gint transition;
    GstCLMethod method;
    guint64 offset, duration;
  } settings, current;
  GstCLBridge *bridge;
  GstCLUserProgram program;
  Input first, second;
  GstClockTime origin; /* the stream time of the second input's first frame */
  GstClockTime first_end; /* once the first input has ended */
  GstClockTime time; /* of the output in hand */
};

DEFINE_PROGRAM_ELEMENT (clxfade, GstCLXfade, gst_cl_xfade, GST_TYPE_AGGREGATOR)
#define SELF GstCLXfade
#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_cl_xfade_parent_class)
#define OUTPUT_SEGMENT(self) (&GST_AGGREGATOR_PAD (GST_AGGREGATOR_SRC_PAD (self))->segment)

static Input *
input_of (GstCLXfade *self, GstAggregatorPad *pad)
{
  return pad == self->first.pad ? &self->first : &self->second;
}

/* A first input that is too short leaves no hole. */
static GstClockTime
get_offset (const GstCLXfade *self)
{
  return MIN (self->current.offset, self->first_end);
}

/* When the next frame of @input plays, or NONE if it has not come. Gaps are dropped. */
static GstClockTime
peek_time (GstCLXfade *self, Input *input, GstClockTime *duration)
{
  g_autoptr (GstBuffer) buffer = gst_aggregator_pad_peek_buffer (input->pad);
  const GstVideoInfo *info = &input->port->info;
  guint64 time = 0;

  if (buffer && gst_cl_buffer_is_gap (buffer)) {
    gst_aggregator_pad_drop_buffer (input->pad);
    gst_clear_buffer (&buffer);
  }
  if (!buffer)
    return GST_CLOCK_TIME_NONE;

  *duration = GST_BUFFER_DURATION_IS_VALID (buffer) ? GST_BUFFER_DURATION (buffer)
      : info->fps_n > 0 ? gst_util_uint64_scale (GST_SECOND, info->fps_d, info->fps_n)
                        : 1;
  if (!GST_BUFFER_PTS_IS_VALID (buffer) || input->pad->segment.format != GST_FORMAT_TIME)
    return input->frame ? input->end : input == &self->first ? 0 : get_offset (self);
  if (gst_segment_to_stream_time_full (
          &input->pad->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer), &time) < 0)
    time = 0;
  if (input == &self->first)
    return time;
  self->origin = MIN (self->origin, time);
  return time - self->origin + get_offset (self);
}

static gboolean
take_frame (GstCLXfade *self, Input *input, GstClockTime end)
{
  g_autoptr (GstBuffer) buffer = gst_aggregator_pad_pop_buffer (input->pad);
  g_autoptr (GError) error = NULL;

  g_clear_pointer (&input->frame, gst_cl_frame_free);
  input->frame = buffer ? gst_cl_port_keep (input->port, buffer, &error) : NULL;
  input->end = end;
  if (error)
    gst_cl_bridge_post_error (self->bridge, error);
  return !error;
}

static gboolean
fits_as_it_is (const GstCLFrame *frame, const GstVideoInfo *out)
{
  GstVideoRectangle place = gst_cl_fit (&frame->info, out);

  return gst_cl_is_like (&frame->info, out) && place.x == 0 && place.y == 0;
}

/* Each input may differ from the output in format, colour, size and shape. */
static gboolean
convert (GstCLXfade *self, Input *input, const GstCLFrame *out, GError **error)
{
  GstCLConversion conversion = { .mapping.place = gst_cl_fit (&input->frame->info, &out->info),
    .method = self->current.method,
    .border = 0xff000000 };

  return gst_cl_convert_picture (out, input->frame, conversion, &input->converter, error);
}

static const GstCLFrame *
conform (GstCLXfade *self, Input *input, const GstCLFrame *out, GError **error)
{
  if (fits_as_it_is (input->frame, &out->info))
    return input->frame;
  return gst_cl_frame_ensure_scratch (
             &input->converted, out->context, &out->info, NULL, FALSE, error) &&
          convert (self, input, input->converted, error)
      ? input->converted
      : NULL;
}

static gboolean
is_in_transition (const GstCLXfade *self)
{
  return self->first.frame && self->second.frame && self->time >= get_offset (self) &&
      self->time - get_offset (self) < self->current.duration;
}

static gfloat
get_progress (const GstCLXfade *self)
{
  return 1 - (gdouble) (self->time - get_offset (self)) / self->current.duration;
}

/* The output has the metas of the @leading input, and the regions of the other too. */
static void
describe_scene (GstCLXfade *self, const Input *leading)
{
  const GstVideoInfo *out = &self->bridge->src->info;
  gboolean slides = is_in_transition (self) && !gst_cl_user_program_is_set (&self->program);

  for (gint i = 0; i < 2; i++) {
    const Input *input = i ? &self->second : &self->first;

    if (input != leading && !is_in_transition (self))
      continue;

    GstVideoRectangle place = gst_cl_fit (&input->frame->info, out);
    if (slides)
      place = gst_cl_transition_move (place, out, self->current.transition, get_progress (self), i);
    if (input == leading)
      gst_cl_scene_set_mapping (&self->bridge->scene, &(GstCLMapping){ .place = place });
    gst_cl_scene_add (
        &self->bridge->scene, GST_PAD (input->pad), input->frame, place, input != leading);
  }
}

static gboolean
draw (gpointer data, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLXfade *self = data;

  if (!is_in_transition (self))
    return convert (self, in == self->first.frame ? &self->first : &self->second, out, error);

  const GstCLFrame *inputs[2] = { conform (self, &self->first, out, error) };
  gfloat progress = get_progress (self);

  inputs[1] = inputs[0] ? conform (self, &self->second, out, error) : NULL;
  if (!inputs[1])
    return FALSE;
  if (!gst_cl_user_program_is_set (&self->program))
    return gst_cl_draw_transition (
        out, inputs[0], inputs[1], self->current.transition, progress, error);
  return gst_cl_user_program_run (
      &self->program, (GstCLUserCall){ out, inputs, .n_inputs = 2, .progress = progress }, error);
}

/* Takes the next frame of @input and gives the output for it. */
static GstFlowReturn
play (GstCLXfade *self, Input *input, GstClockTime time, GstClockTime duration)
{
  GstBuffer *output;

  if (!take_frame (self, input, time + duration))
    return GST_FLOW_ERROR;
  if (!input->frame)
    return GST_FLOW_FLUSHING;
  self->time = time;
  gst_object_sync_values (GST_OBJECT (self), time);
  describe_scene (self, input);
  if (!gst_cl_user_program_update (&self->program, 2, OUTPUT_SEGMENT (self), time))
    return GST_FLOW_ERROR;

  gboolean passes =
      !is_in_transition (self) && fits_as_it_is (input->frame, &self->bridge->src->info);
  GstFlowReturn flow = gst_cl_render_kept (self->bridge, input->frame,
      passes ? GST_CL_WORK_NONE : GST_CL_WORK_NEW_FRAME, draw, self, &output);
  if (flow != GST_FLOW_OK)
    return flow;

  output = gst_buffer_make_writable (output);
  GST_BUFFER_PTS (output) = time;
  GST_BUFFER_DTS (output) = GST_CLOCK_TIME_NONE;
  GST_OBJECT_LOCK (self);
  OUTPUT_SEGMENT (self)->position = time + duration;
  GST_OBJECT_UNLOCK (self);
  output = gst_cl_user_program_finish (&self->program, output, OUTPUT_SEGMENT (self));
  return gst_aggregator_finish_buffer (GST_AGGREGATOR (self), output);
}

/* Each call takes one frame. The first input sets the pace until the transition is over. */
static GstFlowReturn
aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GstCLXfade *self = GST_CL_XFADE (aggregator);
  GstClockTime first_duration = 0, second_duration = 0;

  SNAPSHOT (self);

  GstClockTime first = peek_time (self, &self->first, &first_duration);
  gboolean has_first = GST_CLOCK_TIME_IS_VALID (first);
  if (!has_first && !gst_aggregator_pad_is_eos (self->first.pad))
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  if (!has_first && !GST_CLOCK_TIME_IS_VALID (self->first_end) &&
      (self->first.frame || OUTPUT_SEGMENT (self)->start == 0))
    self->first_end = self->first.end;

  GstClockTime second = peek_time (self, &self->second, &second_duration);
  gboolean has_second = GST_CLOCK_TIME_IS_VALID (second);
  if (!has_second && !gst_aggregator_pad_is_eos (self->second.pad))
    return GST_AGGREGATOR_FLOW_NEED_DATA;

  /* The parent class queues frames whether or not we have taken their caps. */
  if ((has_first && self->first.port->info.width == 0) ||
      (has_second && self->second.port->info.width == 0))
    return GST_FLOW_NOT_NEGOTIATED;

  if (has_first &&
      (first < get_offset (self) || first - get_offset (self) < self->current.duration)) {
    if (has_second && second <= first + 1)
      return take_frame (self, &self->second, second + second_duration) ? GST_FLOW_OK
                                                                        : GST_FLOW_ERROR;
    return play (self, &self->first, first, first_duration);
  }
  if (!has_second)
    return GST_FLOW_EOS;
  /* The rest of the first input is thrown away in its own time, so that its audio can go on. */
  if (has_first && first < second) {
    gst_aggregator_pad_drop_buffer (self->first.pad);
    return GST_FLOW_OK;
  }
  if (second + second_duration / 2 < self->first.end)
    return take_frame (self, &self->second, second + second_duration) ? GST_FLOW_OK
                                                                      : GST_FLOW_ERROR;
  return play (self, &self->second, second, second_duration);
}

static GstFlowReturn
update_src_caps (GstAggregator *aggregator, GstCaps *candidates, GstCaps **caps)
{
  GstCLXfade *self = GST_CL_XFADE (aggregator);
  const GstCLPort *model = self->first.port->info.width > 0 ? self->first.port : self->second.port;
  const gchar *memory;

  if (model->info.width == 0)
    return gst_aggregator_pad_is_eos (self->first.pad) &&
            gst_aggregator_pad_is_eos (self->second.pad)
        ? GST_FLOW_EOS
        : GST_AGGREGATOR_FLOW_NEED_DATA;

  g_autoptr (GstCaps) current = gst_pad_get_current_caps (model->pad);
  g_autoptr (GstCaps) plain = current ? gst_cl_caps_to_plain (current) : gst_caps_new_empty ();
  g_autoptr (GstCaps) own = gst_cl_caps_in_any_memory (plain);
  g_autoptr (GstCaps) possible = gst_caps_intersect (own, candidates);
  if (gst_caps_is_empty (possible))
    return GST_FLOW_NOT_NEGOTIATED;

  gst_caps_unref (gst_cl_port_choose_memory (self->bridge->src, model->memory, possible, &memory));
  *caps = gst_cl_caps_in_memory (plain, memory);
  return GST_FLOW_OK;
}

static gboolean
negotiated_src_caps (GstAggregator *aggregator, GstCaps *caps)
{
  return gst_cl_port_set_caps (GST_CL_XFADE (aggregator)->bridge->src, caps);
}

static gboolean
decide_allocation (GstAggregator *aggregator, GstQuery *query)
{
  return gst_cl_port_decide_allocation (GST_CL_XFADE (aggregator)->bridge->src, query);
}

static gboolean
sink_event (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  GstCLPort *port = input_of (GST_CL_XFADE (aggregator), pad)->port;
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) != GST_EVENT_CAPS)
    return PARENT_CLASS->sink_event (aggregator, pad, event);

  gst_event_parse_caps (event, &caps);
  gboolean ok = gst_cl_port_set_caps (port, caps);
  if (!ok)
    gst_cl_port_reset (port);
  gst_pad_mark_reconfigure (aggregator->srcpad);
  gst_event_unref (event);
  return ok;
}

static gboolean
sink_query (GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  GstCLXfade *self = GST_CL_XFADE (aggregator);

  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_cl_port_propose_allocation (input_of (self, pad)->port, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS && pad == self->first.pad)
    return gst_cl_answer_with_peer_caps (GST_PAD (pad), aggregator->srcpad, query);
  return gst_cl_bridge_answer_context_query (self->bridge, query) ||
      PARENT_CLASS->sink_query (aggregator, pad, query);
}

static gboolean
src_query (GstAggregator *aggregator, GstQuery *query)
{
  GstCLXfade *self = GST_CL_XFADE (aggregator);
  gint64 duration;
  guint64 offset;
  GstFormat format;

  if (GST_QUERY_TYPE (query) != GST_QUERY_DURATION)
    return gst_cl_bridge_answer_context_query (self->bridge, query) ||
        PARENT_CLASS->src_query (aggregator, query);

  gst_query_parse_duration (query, &format, NULL);
  g_object_get (self, "offset", &offset, NULL);
  if (format != GST_FORMAT_TIME ||
      !gst_pad_peer_query_duration (GST_PAD (self->second.pad), format, &duration) || duration < 0)
    return FALSE;
  gst_query_set_duration (query, format, offset + duration);
  return TRUE;
}

/* The parent class sends one seek straight to the peers of both inputs, but the second is `offset`
 * behind. */
static GstPadProbeReturn
shift_seek (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT (info);
  GstSeekType start_type, stop_type;
  GstSeekFlags flags;
  GstFormat format;
  gint64 start, stop, offset;
  gdouble rate;

  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK)
    return GST_PAD_PROBE_OK;
  gst_event_parse_seek (event, &rate, &format, &flags, &start_type, &start, &stop_type, &stop);
  g_object_get (element, "offset", &offset, NULL);
  info->data = gst_event_new_seek (rate, format, flags, start_type, MAX (start - offset, 0),
      stop_type, stop < 0 ? stop : MAX (stop - offset, 0));
  gst_event_set_seqnum (info->data, gst_event_get_seqnum (event));
  gst_event_unref (event);
  return GST_PAD_PROBE_OK;
}

static gboolean
src_event (GstAggregator *aggregator, GstEvent *event)
{
  gboolean was_handled;

  if (gst_cl_scene_send_event (&GST_CL_XFADE (aggregator)->bridge->scene, event, &was_handled)) {
    gst_event_unref (event);
    return was_handled;
  }

  g_autoptr (GstPad) peer = gst_pad_get_peer (GST_PAD (GST_CL_XFADE (aggregator)->second.pad));
  gulong probe = peer && GST_EVENT_TYPE (event) == GST_EVENT_SEEK
      ? gst_pad_add_probe (peer, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, shift_seek, aggregator, NULL)
      : 0;
  gboolean ok = PARENT_CLASS->src_event (aggregator, event);

  if (probe)
    gst_pad_remove_probe (peer, probe);
  return ok;
}

static GstFlowReturn
flush (GstAggregator *aggregator)
{
  GstCLXfade *self = GST_CL_XFADE (aggregator);

  for (Input *input = &self->first; input; input = input == &self->first ? &self->second : NULL) {
    g_clear_pointer (&input->frame, gst_cl_frame_free);
    g_clear_pointer (&input->converted, gst_cl_frame_free);
    gst_cl_converter_clear (&input->converter);
    input->end = 0;
  }
  gst_cl_user_program_forget_previous (&self->program);
  return GST_FLOW_OK;
}

static gboolean
start (GstAggregator *aggregator)
{
  GstCLXfade *self = GST_CL_XFADE (aggregator);

  self->origin = self->first_end = GST_CLOCK_TIME_NONE;
  return gst_cl_bridge_start (self->bridge);
}

static gboolean
stop (GstAggregator *aggregator)
{
  GstCLXfade *self = GST_CL_XFADE (aggregator);

  flush (aggregator);
  gst_cl_user_program_stop (&self->program);
  gst_cl_port_reset (self->second.port);
  gst_cl_bridge_stop (self->bridge);
  return TRUE;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_user_program_set_property (&GST_CL_XFADE (object)->program, id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_cl_user_program_get_property (&GST_CL_XFADE (object)->program, id, value, spec);
}

static void
finalize (GObject *object)
{
  GstCLXfade *self = GST_CL_XFADE (object);

  gst_cl_user_program_finalize (&self->program);
  gst_cl_port_free (self->second.port);
  gst_cl_bridge_free (self->bridge);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_cl_xfade_class_init (GstCLXfadeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_cl_bridge_install_properties (object_class);
  gst_cl_user_program_install (object_class);
  CHOICE (settings.transition, "transition",
      "The transition, unless `location` or `code` gives a kernel", transition_get_type (),
      GST_CL_TRANSITION_FADE);
  SCALING_METHOD (settings.method);
  NUMBER (uint64, settings.offset, "offset",
      "When the transition and the second input start, in nanoseconds, unless the first input "
      "ends sooner",
      0, G_MAXINT64, 0);
  NUMBER (uint64, settings.duration, "duration", "How long the transition lasts, in nanoseconds", 0,
      G_MAXINT64, GST_SECOND);
  DESCRIBE (klass, "transition", "Filter/Editor",
      "Plays one stream, a transition, and then the rest of another");
  gst_cl_element_class_add_pad (element_class, "sink_0", GST_PAD_SINK, GST_PAD_ALWAYS,
      GST_CL_FORMATS_ALL, GST_TYPE_AGGREGATOR_PAD);
  gst_cl_element_class_add_pad (element_class, "sink_1", GST_PAD_SINK, GST_PAD_ALWAYS,
      GST_CL_FORMATS_ALL, GST_TYPE_AGGREGATOR_PAD);
  gst_cl_element_class_add_pad (element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS,
      GST_CL_FORMATS_ALL, GST_TYPE_AGGREGATOR_PAD);

  aggregator_class->aggregate = aggregate;
  aggregator_class->update_src_caps = update_src_caps;
  aggregator_class->negotiated_src_caps = negotiated_src_caps;
  aggregator_class->decide_allocation = decide_allocation;
  aggregator_class->sink_event = sink_event;
  aggregator_class->sink_query = sink_query;
  aggregator_class->src_query = src_query;
  aggregator_class->src_event = src_event;
  aggregator_class->flush = flush;
  aggregator_class->start = start;
  aggregator_class->stop = stop;
}

static GstPad *
add_input (GstCLXfade *self, Input *input, const gchar *name)
{
  input->pad = g_object_new (GST_TYPE_AGGREGATOR_PAD, "name", name, "direction", GST_PAD_SINK,
      "template", gst_element_class_get_pad_template (GST_ELEMENT_GET_CLASS (self), name), NULL);
  GST_PAD_SET_ACCEPT_TEMPLATE (input->pad);
  gst_element_add_pad (GST_ELEMENT (self), GST_PAD (input->pad));
  return GST_PAD (input->pad);
}

static void
gst_cl_xfade_init (GstCLXfade *self)
{
  self->bridge = gst_cl_bridge_new (
      GST_ELEMENT (self), add_input (self, &self->first, "sink_0"), GST_AGGREGATOR_SRC_PAD (self));
  self->first.port = self->bridge->sink;
  self->second.port = gst_cl_port_new (self->bridge, add_input (self, &self->second, "sink_1"));
  gst_cl_user_program_init (&self->program, self->bridge, TRUE);
  gst_cl_bridge_drain_before_eos (self->bridge);
  gst_cl_bridge_require_link (self->bridge, self->first.port->pad, self->second.port->pad);
  gst_cl_bridge_require_link (self->bridge, self->second.port->pad, self->first.port->pad);
}
