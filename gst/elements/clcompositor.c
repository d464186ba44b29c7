/* clcompositor: compositor, on the device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "compositorpad.h"
#include "gst/cl/base/children.h"
#include "gst/cl/format/drmcaps.h"
#include "gst/cl/format/fixate.h"
#include "gst/ops/compose.h"

GST_CL_DEFINE_ENUM (background, "GstCLCompositorBackground",
    { GST_CL_BACKGROUND_CHECKER, "Grey squares", "checker" },
    { GST_CL_BACKGROUND_BLACK, "Black", "black" }, { GST_CL_BACKGROUND_WHITE, "White", "white" },
    { GST_CL_BACKGROUND_TRANSPARENT, "Transparent, where the output has alpha", "transparent" })

G_DECLARE_FINAL_TYPE (GstCLCompositor, gst_cl_compositor, GST, CL_COMPOSITOR, GstVideoAggregator)

struct _GstCLCompositor {
  GstVideoAggregator parent;
  struct {
    GstCLBackground background;
    gboolean zero_is_unscaled, ignores_inactive_pads;
  } settings, current;
  GstCLElementState *state;
  GstCLPainter painter;
  GstBuffer *output;
  GstVideoFieldOrder order; /* of that frame */
};

G_DEFINE_TYPE_WITH_CODE (GstCLCompositor, gst_cl_compositor, GST_TYPE_VIDEO_AGGREGATOR,
    G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, gst_cl_children_init))
REGISTER_ELEMENT (clcompositor, gst_cl_compositor)

#define SELF GstCLCompositor
#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_cl_compositor_parent_class)
#define STATE(object) (GST_CL_COMPOSITOR (object)->state)

static GstCaps *
update_caps (GstVideoAggregator *aggregator, GstCaps *caps)
{
  return gst_caps_ref (caps);
}

/* Gives @wanted room for all pictures, if there are any. */
static void
find_size (GstCLCompositor *self, GPtrArray *pads, gdouble par, GstVideoInfo *wanted)
{
  gint64 width = 0, height = 0;

  for (guint i = 0; i < pads->len; i++) {
    GstVideoRectangle box;

    if (!gst_pad_has_current_caps (pads->pdata[i]))
      continue;
    gst_cl_compositor_pad_get_layer (pads->pdata[i], par, self->current.zero_is_unscaled, &box);
    width = MAX (width, (gint64) box.x + box.w);
    height = MAX (height, (gint64) box.y + box.h);
  }
  wanted->width = width > 0 ? MIN (width, GST_CL_MAX_SIZE) : wanted->width;
  wanted->height = height > 0 ? MIN (height, GST_CL_MAX_SIZE) : wanted->height;
}

/* The lowest input, at the rate of the fastest. Returns its caps, or NULL. */
static GstCaps *
describe_inputs (GPtrArray *pads, GstVideoInfo *info)
{
  GstCaps *lowest = NULL;
  gint fps_n = 0, fps_d = 1;

  gst_video_info_set_format (info, GST_VIDEO_FORMAT_NV12, 320, 240);
  for (guint i = pads->len; i-- > 0;) {
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pads->pdata[i]);

    if (!caps || !gst_cl_video_info_from_caps (info, caps))
      continue;
    gst_caps_replace (&lowest, caps);
    if (gst_util_fraction_compare (info->fps_n, info->fps_d, fps_n, fps_d) > 0)
      fps_n = info->fps_n, fps_d = info->fps_d;
  }
  /* Fields that were shown twice would make motion run backwards. */
  if (gst_util_fraction_compare (info->fps_n, info->fps_d, fps_n, fps_d) < 0) {
    info->interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    GST_VIDEO_INFO_FIELD_ORDER (info) = GST_VIDEO_FIELD_ORDER_UNKNOWN;
  }
  info->fps_n = fps_n ? fps_n : 25;
  info->fps_d = fps_d;
  return lowest;
}

/* The format, colour and fields of the lowest input, square pixels, and room for all. */
static GstCaps *
fixate_src_caps (GstAggregator *aggregator, GstCaps *candidates)
{
  GstCLCompositor *self = GST_CL_COMPOSITOR (aggregator);
  g_autoptr (GPtrArray) pads = gst_cl_list_sink_pads (self);
  GstVideoInfo lowest;
  g_autoptr (GstCaps) lowest_caps = describe_inputs (pads, &lowest);
  const gchar *memory = lowest_caps ? gst_cl_caps_get_memory (lowest_caps) : NULL;
  g_autoptr (GstCaps) plain =
      gst_cl_pad_state_choose_memory (self->state->src, memory, candidates, &memory);
  GstVideoInfo wanted = lowest;

  gst_caps_unref (candidates);
  SNAPSHOT (self);
  if (self->current.background == GST_CL_BACKGROUND_TRANSPARENT && !GST_CL_HAS_ALPHA (&lowest))
    wanted.finfo = gst_video_format_get_info (
        GST_VIDEO_INFO_IS_RGB (&lowest) ? GST_VIDEO_FORMAT_BGRA : GST_VIDEO_FORMAT_AYUV);
  wanted.par_n = wanted.par_d = 1;
  find_size (self, pads, 1, &wanted);

  GstStructure *out = gst_cl_fixate_format (plain, &wanted);
  find_size (self, pads, gst_cl_fixate_ratio (out, 1, 1), &wanted);
  gst_cl_fixate_new (out, &wanted);
  gst_cl_fixate_colour (out, &lowest);
  if (lowest_caps)
    gst_cl_fixate_light (out, lowest_caps, &lowest);
  if (GST_VIDEO_INFO_FIELD_ORDER (&lowest) != GST_VIDEO_FIELD_ORDER_UNKNOWN &&
      g_strcmp0 (gst_structure_get_string (out, "interlace-mode"), "interleaved") == 0)
    gst_cl_fixate_string (
        out, "field-order", gst_video_field_order_to_string (GST_VIDEO_INFO_FIELD_ORDER (&lowest)));
  plain = gst_caps_fixate (plain);
  return gst_cl_pad_state_put_in_memory (self->state->src, plain, memory);
}

static gboolean
negotiated_src_caps (GstAggregator *aggregator, GstCaps *caps)
{
  g_autoptr (GstCaps) known = gst_cl_drm_caps_for_gstreamer (caps);

  return gst_cl_pad_state_set_caps (STATE (aggregator)->src, caps) &&
      PARENT_CLASS->negotiated_src_caps (aggregator, known);
}

static gboolean
decide_allocation (GstAggregator *aggregator, GstQuery *query)
{
  return gst_cl_pad_state_decide_allocation (STATE (aggregator)->src, query);
}

/* The parent class silently refuses an input unless it has the output's kind of fields, so it is
 * told that it has. */
static gboolean
sink_event (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  GstVideoInfo *out = &GST_VIDEO_AGGREGATOR (aggregator)->info, in;
  const GstVideoFormatInfo *format = out->finfo;
  GstVideoInterlaceMode mode = out->interlace_mode;
  GstCaps *caps = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS)
    gst_event_parse_caps (event, &caps);

  g_autoptr (GstCaps) known = caps ? gst_cl_drm_caps_for_gstreamer (caps) : NULL;
  if (!known || !gst_video_info_from_caps (&in, known))
    return PARENT_CLASS->sink_event (aggregator, pad, event);

  gst_event_take (&event, gst_event_new_caps (known));
  out->finfo = in.finfo, out->interlace_mode = in.interlace_mode;
  gboolean ok = PARENT_CLASS->sink_event (aggregator, pad, event);
  out->finfo = format, out->interlace_mode = mode;
  return ok;
}

static gboolean
sink_query (GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  GstCLElementState *state = STATE (aggregator);

  switch (GST_QUERY_TYPE (query)) {
    /* The parent class would pass on the limits of the output. */
    case GST_QUERY_CAPS:
    case GST_QUERY_ACCEPT_CAPS:
      return gst_pad_query_default (GST_PAD (pad), GST_OBJECT (aggregator), query);
    case GST_QUERY_ALLOCATION:
      return gst_cl_element_state_ensure_context (state) &&
          gst_cl_pad_state_propose_allocation (
              gst_cl_compositor_pad_get_state (GST_CL_COMPOSITOR_PAD (pad), state), query);
    case GST_QUERY_DRAIN:
      gst_cl_compositor_pad_close (GST_CL_COMPOSITOR_PAD (pad), TRUE, NULL);
      return TRUE;
    default:
      return gst_cl_element_state_answer_context_query (state, query) ||
          PARENT_CLASS->sink_query (aggregator, pad, query);
  }
}

static gboolean
src_query (GstAggregator *aggregator, GstQuery *query)
{
  return gst_cl_element_state_answer_context_query (STATE (aggregator), query) ||
      PARENT_CLASS->src_query (aggregator, query);
}

static gboolean
src_event (GstAggregator *aggregator, GstEvent *event)
{
  gboolean was_handled;

  if (!gst_cl_scene_send_event (&STATE (aggregator)->scene, event, &was_handled))
    return PARENT_CLASS->src_event (aggregator, event);
  gst_event_unref (event);
  return was_handled;
}

static gboolean
add_layer (GstCLCompositor *self, gpointer pad, GArray *layers, GError **error)
{
  const GstVideoInfo *out = &self->state->src->info;
  g_autoptr (GstSample) sample = gst_aggregator_peek_next_sample (GST_AGGREGATOR (self), pad);
  GstVideoRectangle box;
  GstCLLayer layer = gst_cl_compositor_pad_get_layer (
      pad, (gdouble) out->par_n / out->par_d, self->current.zero_is_unscaled, &box);

  if (!sample || gst_aggregator_pad_is_inactive (pad) ||
      (layer.alpha == 0 && layer.operator!= GST_CL_OPERATOR_SOURCE) ||
      gst_cl_clip_rectangle (layer.place, out).w == 0 ||
      gst_cl_buffer_is_gap (gst_sample_get_buffer (sample)))
    return TRUE;
  layer.frame = gst_cl_compositor_pad_open (pad, self->state, sample, error);
  if (!layer.frame)
    return FALSE;
  if (gst_cl_layer_find_part (&layer, &layer.frame->info).w == 0)
    return TRUE;
  g_array_append_val (layers, layer);
  gst_cl_scene_add (
      &self->state->scene, pad, layer.frame, gst_cl_layer_find_coordinates (&layer), TRUE);
  return TRUE;
}

/* What the caps say, or else the order of the lowest picture that has fields. */
static GstVideoFieldOrder
choose_field_order (const GstVideoInfo *out, const GArray *layers)
{
  GstVideoFieldOrder order = GST_VIDEO_FIELD_ORDER_UNKNOWN;

  if (!GST_VIDEO_INFO_IS_INTERLACED (out))
    return order;
  order = GST_VIDEO_INFO_FIELD_ORDER (out);
  for (guint i = 0; order == GST_VIDEO_FIELD_ORDER_UNKNOWN && i < layers->len; i++) {
    const GstCLFrame *frame = g_array_index (layers, GstCLLayer, i).frame;

    order = gst_cl_find_field_order (&frame->info, frame->buffer);
  }
  return order != GST_VIDEO_FIELD_ORDER_UNKNOWN ? order : gst_cl_find_field_order (out, NULL);
}

static gboolean
draw (gpointer data, const GstCLFrame *unused, const GstCLFrame *out, GError **error)
{
  GstCLCompositor *self = data;
  g_autoptr (GPtrArray) pads = gst_cl_list_sink_pads (self);
  g_autoptr (GArray) layers = g_array_new (FALSE, FALSE, sizeof (GstCLLayer));
  gboolean ok = TRUE;

  SNAPSHOT (self);
  for (guint i = 0; ok && i < pads->len; i++)
    ok = add_layer (self, pads->pdata[i], layers, error);
  self->order = choose_field_order (&out->info, layers);
  ok = ok &&
      gst_cl_compose (&self->painter, out, self->order, self->current.background, layers, error);
  for (guint i = 0; i < pads->len; i++)
    ok &= gst_cl_compositor_pad_close (pads->pdata[i], FALSE, ok ? error : NULL);
  return ok;
}

/* The parent class wants a buffer before the frame is drawn. It gets an empty one to write the
 * times on, which finish_buffer () exchanges for the frame. */
static GstFlowReturn
create_output_buffer (GstVideoAggregator *aggregator, GstBuffer **buffer)
{
  *buffer = gst_buffer_new ();
  return GST_FLOW_OK;
}

static GstFlowReturn
aggregate_frames (GstVideoAggregator *aggregator, GstBuffer *times)
{
  GstCLCompositor *self = GST_CL_COMPOSITOR (aggregator);

  return gst_cl_render (self->state, NULL, GST_CL_WORK_NEW_FRAME, draw, self, &self->output);
}

static GstFlowReturn
finish_buffer (GstAggregator *aggregator, GstBuffer *times)
{
  GstCLCompositor *self = GST_CL_COMPOSITOR (aggregator);
  GstBuffer *output = g_steal_pointer (&self->output);

  gst_cl_buffer_set_field_order (times, self->order);
  if (output)
    gst_buffer_copy_into (output, times, GST_BUFFER_COPY_METADATA, 0, -1);
  gst_buffer_unref (times);
  return output ? PARENT_CLASS->finish_buffer (aggregator, output) : GST_FLOW_ERROR;
}

static gboolean
start (GstAggregator *aggregator)
{
  return gst_cl_element_state_start (STATE (aggregator)) && PARENT_CLASS->start (aggregator);
}

static gboolean
stop (GstAggregator *aggregator)
{
  GstCLCompositor *self = GST_CL_COMPOSITOR (aggregator);
  g_autoptr (GPtrArray) pads = gst_cl_list_sink_pads (self);

  for (guint i = 0; i < pads->len; i++) {
    gst_cl_compositor_pad_close (pads->pdata[i], TRUE, NULL);
    gst_cl_pad_state_reset (gst_cl_compositor_pad_get_state (pads->pdata[i], self->state));
  }
  gst_cl_painter_clear (&self->painter);
  gst_clear_buffer (&self->output);
  gst_cl_element_state_stop (self->state);
  return PARENT_CLASS->stop (aggregator);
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
  gst_cl_children_release_pad (PARENT_CLASS, element, pad);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id <= GST_CL_ELEMENT_STATE_N_PROPERTIES)
    gst_cl_element_state_set_property (STATE (object), id, value);
  else
    gst_cl_set_field (object, id, value, spec);
  if (id == FIELD_ID (settings.ignores_inactive_pads))
    gst_aggregator_set_ignore_inactive_pads (GST_AGGREGATOR (object), g_value_get_boolean (value));
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= GST_CL_ELEMENT_STATE_N_PROPERTIES)
    gst_cl_element_state_get_property (STATE (object), id, value);
  else
    gst_cl_get_field (object, id, value, spec);
}

static void
finalize (GObject *object)
{
  gst_cl_element_state_free (STATE (object));
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_cl_compositor_class_init (GstCLCompositorClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);
  GstVideoAggregatorClass *video_class = GST_VIDEO_AGGREGATOR_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_cl_element_state_install_properties (object_class);
  CHOICE (settings.background, "background", "What lies below all pictures", background_get_type (),
      GST_CL_BACKGROUND_CHECKER);
  SWITCH (settings.zero_is_unscaled, "zero-size-is-unscaled",
      "A width or height of 0 keeps the picture's own, and does not hide it", TRUE);
  SWITCH (settings.ignores_inactive_pads, "ignore-inactive-pads",
      "When live, do not wait for pads that have never had a frame", FALSE);
  DESCRIBE (klass, "compositor", "Filter/Editor/Compositor",
      "Composes several streams into one, as compositor does");
  gst_cl_element_class_add_pad (element_class, "sink_%u", GST_PAD_SINK, GST_PAD_REQUEST,
      GST_CL_FORMATS_ALL, gst_cl_compositor_pad_get_type ());
  gst_cl_element_class_add_pad (element_class, "src", GST_PAD_SRC, GST_PAD_ALWAYS,
      GST_CL_FORMATS_ALL, GST_TYPE_AGGREGATOR_PAD);

  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;
  aggregator_class->fixate_src_caps = fixate_src_caps;
  aggregator_class->negotiated_src_caps = negotiated_src_caps;
  aggregator_class->decide_allocation = decide_allocation;
  aggregator_class->sink_event = sink_event;
  aggregator_class->sink_query = sink_query;
  aggregator_class->src_query = src_query;
  aggregator_class->src_event = src_event;
  aggregator_class->finish_buffer = finish_buffer;
  aggregator_class->start = start;
  aggregator_class->stop = stop;
  video_class->update_caps = update_caps;
  video_class->create_output_buffer = create_output_buffer;
  video_class->aggregate_frames = aggregate_frames;
}

static void
gst_cl_compositor_init (GstCLCompositor *self)
{
  self->state = gst_cl_element_state_new (GST_ELEMENT (self), NULL, GST_AGGREGATOR_SRC_PAD (self));
  gst_cl_element_state_drain_before_eos (self->state);
}
