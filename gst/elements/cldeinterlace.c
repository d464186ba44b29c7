/* cldeinterlace: makes frames of fields.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/alpha.h"

enum {
  METHOD_BOB,
  METHOD_YADIF,
  METHOD_BWDIF,
  METHOD_CUBIC
};
enum {
  FIELDS_ALL,
  FIELDS_TOP,
  FIELDS_BOTTOM
};
enum {
  MODE_AUTO,
  MODE_INTERLACED,
  MODE_DISABLED
};

GST_CL_DEFINE_ENUM (method, "GstCLDeinterlaceMethod",
    { METHOD_BOB, "The mean of the rows above and below", "bob" },
    { METHOD_YADIF, "Follows motion and slanted edges", "yadif" },
    { METHOD_BWDIF, "Follows motion, with sharper filters", "bwdif" })
GST_CL_DEFINE_ENUM (fields, "GstCLDeinterlaceFields",
    { FIELDS_ALL, "Both, at twice the frame rate", "all" }, { FIELDS_TOP, "The top field", "top" },
    { FIELDS_BOTTOM, "The bottom field", "bottom" })
GST_CL_DEFINE_ENUM (mode, "GstCLDeinterlaceMode", { MODE_AUTO, "As caps and flags say", "auto" },
    { MODE_INTERLACED, "All", "interlaced" }, { MODE_DISABLED, "None", "disabled" })

G_DECLARE_FINAL_TYPE (GstCLDeinterlace, gst_cl_deinterlace, GST, CL_DEINTERLACE, GstCLFilter)

struct _GstCLDeinterlace {
  GstCLFilter parent;
  struct {
    gint method, fields, mode;
  } settings, current;
  /* As the caps describe them. */
  gboolean is_active, is_forced, is_alternate, doubles;
  gint field;
  GstVideoFieldOrder order;
  /* Of the output in hand. */
  gboolean is_interlaced, is_second, is_later, is_unwanted;
  GstClockTime duration;
};

DEFINE_ELEMENT (cldeinterlace, GstCLDeinterlace, gst_cl_deinterlace, GST_TYPE_CL_FILTER)
#define SELF GstCLDeinterlace

static GstCaps *
transform_caps (GstCLFilter *filter, GstPadDirection direction, GstCaps *caps)
{
  gint mode, fields;

  g_object_get (filter, "mode", &mode, "fields", &fields, NULL);
  if (mode == MODE_DISABLED)
    return gst_caps_ref (caps);

  GstCaps *other = gst_cl_caps_without (
      caps, "interlace-mode", "field-order", fields == FIELDS_ALL ? "framerate" : NULL, NULL);
  if (direction == GST_PAD_SRC)
    return gst_caps_merge (gst_caps_copy (caps), other);
  gst_caps_set_simple (other, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  return other;
}

static void
fixate_caps (GstCLFilter *filter, GstCaps *incaps, GstCaps *outcaps)
{
  GstCLDeinterlace *self = GST_CL_DEINTERLACE (filter);
  GstVideoInfo in;

  if (!gst_cl_video_info_from_caps (&in, incaps))
    return;
  SNAPSHOT (self);
  self->is_forced = self->current.mode == MODE_INTERLACED;
  self->is_active =
      self->is_forced || (self->current.mode == MODE_AUTO && GST_VIDEO_INFO_IS_INTERLACED (&in));
  self->is_alternate = in.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
  self->field = self->current.fields;
  self->order = GST_VIDEO_INFO_FIELD_ORDER (&in);
  self->doubles = self->is_active && self->field == FIELDS_ALL;
  gst_util_fraction_multiply (in.fps_n, in.fps_d, 1 + self->doubles, 1, &in.fps_n, &in.fps_d);
  gst_caps_set_simple (outcaps, "framerate", GST_TYPE_FRACTION, in.fps_n, in.fps_d, NULL);
  gst_cl_filter_set_window (
      filter, self->is_active << self->is_alternate, self->is_active << self->is_alternate);
}

static gboolean
set_info (GstCLFilter *filter, const GstVideoInfo *in, const GstVideoInfo *out, GError **error)
{
  const GstCLDeinterlace *self = GST_CL_DEINTERLACE (filter);

  return self->is_active || !self->is_alternate ||
      gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "Alternate fields cannot pass through, so mode=disabled does not work for them");
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLDeinterlace *self = GST_CL_DEINTERLACE (filter);

  SNAPSHOT (self);
  self->is_later = self->is_unwanted = FALSE;
  self->is_interlaced = self->is_forced || self->is_alternate ||
      (self->is_active &&
          gst_cl_is_interlaced (&gst_cl_filter_get_state (filter)->sink->info, input));
  self->is_second = self->is_interlaced && self->doubles && gst_cl_filter_is_repeating (filter);
  return self->is_interlaced ? GST_CL_WORK_NEW_FRAME : GST_CL_WORK_NONE;
}

static gboolean
is_top_first (const GstCLFrame *frame)
{
  return gst_cl_find_field_order (&frame->info, frame->buffer) !=
      GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
}

/* How long @in lasts, which only the next frame may tell. */
static GstClockTime
find_duration (const GstCLFrame *in, const GstCLFrame *next)
{
  if (GST_BUFFER_DURATION_IS_VALID (in->buffer))
    return GST_BUFFER_DURATION (in->buffer);
  if (next && GST_BUFFER_PTS_IS_VALID (next->buffer) &&
      GST_BUFFER_PTS (next->buffer) > GST_BUFFER_PTS (in->buffer))
    return GST_BUFFER_PTS (next->buffer) - GST_BUFFER_PTS (in->buffer);
  return in->info.fps_n > 0 ? gst_util_uint64_scale (GST_SECOND, in->info.fps_d, in->info.fps_n)
                            : 0;
}

static gboolean
has_chroma_pairs (const GstCLFrame *frame)
{
  return frame->layout.channels[1] == 2 && frame->layout.sub_x[1] &&
      GST_ROUND_UP_2 (frame->info.width) % 8 == 0 && gst_cl_frame_is_regular (frame);
}

/* A plane of U and V as one of a single component that is twice as wide. */
static GstCLFrame
view_frame (const GstCLFrame *frame, gboolean joins_chroma)
{
  GstCLFrame view = *frame;

  if (joins_chroma) {
    view.layout.n_components = 2;
    view.layout.channels[1] = 1;
    view.layout.channel[1] = view.layout.sub_x[1] = 0;
  }
  return view;
}

/* The frames that hold five fields in a row. The one in hand is in the middle. */
typedef struct {
  const GstCLFrame *frames[5];
  gboolean is_top, has_neighbours;
} Fields;

static gboolean
make_missing_rows (GstCLDeinterlace *self, const GstCLFrame *out, Fields fields, GError **error)
{
  /* In the order of the kernel's parameters. */
  static const struct {
    const gchar *name;
    guint index;
  } inputs[] = { { "now", 2 }, { "past", 0 }, { "future", 4 }, { "early", 1 }, { "late", 3 } };
  const GstCLDevice *device = out->context->device;
  GstCLLaunch *launch = gst_cl_weighted_launch_new (out, "cl/deinterlace.cl", "deinterlace");
  gint method = self->current.method == METHOD_BWDIF && !fields.has_neighbours
      ? METHOD_CUBIC
      : self->current.method;
  /* Only yadif looks sideways. For the others, joined chroma halves the registers that a row takes
   * on a GPU, so that a work item can make twice as many. */
  gboolean joins_chroma = !device->is_cpu && method != METHOD_YADIF && has_chroma_pairs (out);

  for (guint i = 0; i < 5; i++)
    joins_chroma &= has_chroma_pairs (fields.frames[i]);

  const gint n_missing = (joins_chroma ? 4 : 2) / (device->has_few_registers ? 2 : 1);
  const gboolean by_texels =
      device->has_few_registers && out->layout.channels[0] > 2 && out->layout.n_planes == 1;
  const GstCLFrame target = view_frame (out, joins_chroma);

  gst_cl_launch_define (launch, "METHOD", method);
  gst_cl_launch_define (launch, "BY_TEXELS", by_texels);
  gst_cl_launch_define (launch, "MISSING", n_missing);
  gst_cl_launch_define (launch, "ALTERNATE", self->is_alternate);
  gst_cl_launch_output (launch, "out", &target);
  for (guint i = 0; i < 5; i++) {
    const GstCLFrame view = view_frame (fields.frames[inputs[i].index], joins_chroma);

    gst_cl_launch_input (launch, inputs[i].name, &view);
  }
  gst_cl_launch_int (launch, fields.is_top);
  return gst_cl_launch_run_tiles (launch, &target, by_texels ? 1 : 4, 2 * n_missing, error);
}

static Fields
find_woven_fields (GstCLDeinterlace *self, const GstCLFrame *in, gint forward)
{
  GstCLFilter *filter = GST_CL_FILTER (self);
  const GstCLFrame *past = gst_cl_filter_peek_frame (filter, -forward),
                   *future = gst_cl_filter_peek_frame (filter, forward);
  const GstCLFrame *before = past ? past : in, *after = future ? future : in;

  if (self->doubles && !self->is_second)
    gst_cl_filter_repeat_frame (filter);
  self->is_later = self->doubles ? self->is_second != (forward < 0)
                                 : (self->field == FIELDS_TOP) != is_top_first (in);
  self->duration = find_duration (in, future);
  return (Fields){ { before, self->is_later ? in : before, in, self->is_later ? after : in, after },
    is_top_first (in) != self->is_later, (self->is_later ? future : past) != NULL };
}

static gboolean
is_top_field (const GstCLFrame *field)
{
  return GST_BUFFER_FLAG_IS_SET (field->buffer, GST_VIDEO_BUFFER_FLAG_TFF);
}

/* A field that is missing, or of the wrong parity since one was lost, has a stand-in. */
static Fields
find_alternate_fields (GstCLDeinterlace *self, const GstCLFrame *in, gint forward)
{
  Fields fields = { .is_top = is_top_field (in) };
  const GstCLFrame **frames = fields.frames;

  for (gint i = 0; i < 5; i++) {
    frames[i] = gst_cl_filter_peek_frame (GST_CL_FILTER (self), (i - 2) * forward);
    if (frames[i] && (is_top_field (frames[i]) == fields.is_top) != (i % 2 == 0))
      frames[i] = NULL;
  }
  fields.has_neighbours = frames[1] && frames[3];
  frames[1] = frames[1] ? frames[1] : frames[3];
  frames[3] = frames[3] ? frames[3] : frames[1];
  for (gint i = 0; i < 5; i++)
    frames[i] = frames[i] ? frames[i] : in;
  self->is_unwanted = !self->doubles && fields.is_top != (self->field == FIELDS_TOP);
  self->is_later = fields.is_top != (self->order != GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST);
  return fields;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLDeinterlace *self = GST_CL_DEINTERLACE (filter);
  const gint forward = GST_BASE_TRANSFORM (filter)->segment.rate < 0 ? -1 : 1;
  Fields fields = self->is_alternate ? find_alternate_fields (self, in, forward)
                                     : find_woven_fields (self, in, forward);

  return self->is_unwanted || make_missing_rows (self, out, fields, error);
}

/* They would be shown twice. */
static gboolean
drop_captions (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if ((*meta)->info->api == GST_VIDEO_CAPTION_META_API_TYPE)
    *meta = NULL;
  return TRUE;
}

/* A timecode counts the output's frames, as in deinterlace. */
static void
double_timecode (GstBuffer *buffer, gboolean is_later)
{
  GstVideoTimeCode *code = &gst_buffer_get_video_time_code_meta (buffer)->tc;

  code->config.fps_n *= 2;
  code->config.flags &= ~GST_VIDEO_TIME_CODE_FLAGS_INTERLACED;
  code->frames = 2 * code->frames + is_later;
  code->field_count = 0;
}

/* Makes the times of a frame those of one of its fields. */
static void
halve_times (const GstCLDeinterlace *self, GstBuffer *buffer)
{
  if (self->is_later && GST_BUFFER_PTS_IS_VALID (buffer))
    GST_BUFFER_PTS (buffer) += self->duration / 2;
  if (self->duration > 0)
    GST_BUFFER_DURATION (buffer) = (self->duration + self->is_later) / 2;
  GST_BUFFER_DTS (buffer) = GST_CLOCK_TIME_NONE;
  GST_BUFFER_OFFSET (buffer) = GST_BUFFER_OFFSET_END (buffer) = GST_BUFFER_OFFSET_NONE;
  if (self->is_second) {
    GST_BUFFER_FLAG_UNSET (buffer, GST_BUFFER_FLAG_DISCONT);
    gst_buffer_foreach_meta (buffer, drop_captions, NULL);
  }
}

static GstFlowReturn
generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstCLDeinterlace *self = GST_CL_DEINTERLACE (trans);
  GstFlowReturn flow;

  do {
    gst_clear_buffer (output);
    flow =
        GST_BASE_TRANSFORM_CLASS (gst_cl_deinterlace_parent_class)->generate_output (trans, output);
  } while (*output && self->is_unwanted);
  if (!*output)
    return flow;

  if (self->doubles && gst_buffer_get_video_time_code_meta (*output)) {
    *output = gst_buffer_make_writable (*output);
    double_timecode (*output, self->is_later);
  }
  if (!self->is_interlaced)
    return flow;
  gst_turn_buffer_flags ((GstTurn){ .swap = TRUE }, *output);
  if (self->doubles && !self->is_alternate)
    halve_times (self, *output);
  else if (self->is_alternate && !self->doubles && GST_BUFFER_DURATION_IS_VALID (*output))
    GST_BUFFER_DURATION (*output) *= 2;
  return flow;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_set_field (object, id, value, spec);
  if (id != FIELD_ID (settings.method))
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (object));
}

static void
gst_cl_deinterlace_class_init (GstCLDeinterlaceClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = set_property;
  CHOICE (settings.method, "method", "How missing rows are estimated", method_get_type (),
      METHOD_BWDIF);
  CHOICE (settings.fields, "fields", "Which fields become frames", fields_get_type (), FIELDS_ALL);
  CHOICE (settings.mode, "mode", "Which frames are interlaced", mode_get_type (), MODE_AUTO);
  DESCRIBE (
      klass, "deinterlacer", "Filter/Effect/Deinterlace", "Deinterlaces by bob, yadif or bwdif");
  gst_cl_element_class_take_feature (GST_ELEMENT_CLASS (klass), GST_CAPS_FEATURE_FORMAT_INTERLACED);
  GST_BASE_TRANSFORM_CLASS (klass)->generate_output = generate_output;
  filter_class->transform_caps = transform_caps;
  filter_class->fixate_caps = fixate_caps;
  filter_class->set_info = set_info;
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_deinterlace_init (GstCLDeinterlace *self)
{
}
