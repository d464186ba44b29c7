/* cldeinterlace: makes frames of fields.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"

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
  gboolean is_active, is_forced, doubles;
  gint field;
  /* Of the output in hand. */
  gboolean is_interlaced, is_second, is_later;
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
  self->field = self->current.fields;
  self->doubles = self->is_active && self->field == FIELDS_ALL;
  gst_util_fraction_multiply (in.fps_n, in.fps_d, 1 + self->doubles, 1, &in.fps_n, &in.fps_d);
  gst_caps_set_simple (outcaps, "framerate", GST_TYPE_FRACTION, in.fps_n, in.fps_d, NULL);
  gst_cl_filter_set_window (filter, self->is_active, self->is_active);
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLDeinterlace *self = GST_CL_DEINTERLACE (filter);

  SNAPSHOT (self);
  self->is_interlaced = self->is_forced ||
      (self->is_active &&
          gst_cl_is_interlaced (&gst_cl_filter_get_bridge (filter)->sink->info, input));
  self->is_second = self->is_interlaced && self->doubles && gst_cl_filter_is_repeating (filter);
  return self->is_interlaced ? GST_CL_WORK_NEW_FRAME : GST_CL_WORK_NONE;
}

static gboolean
is_top_first (const GstCLFrame *frame)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (&frame->info);

  if (!gst_cl_is_interlaced (&frame->info, frame->buffer))
    return TRUE;
  if (order != GST_VIDEO_FIELD_ORDER_UNKNOWN &&
      frame->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED)
    return order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  return GST_BUFFER_FLAG_IS_SET (frame->buffer, GST_VIDEO_BUFFER_FLAG_TFF);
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
      gst_cl_frame_is_regular (frame);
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

static gboolean
make_missing_rows (GstCLDeinterlace *self, gint method, const GstCLFrame *out,
    const GstCLFrame *const frames[3], GError **error)
{
  GstCLLaunch *launch = gst_cl_launch_new (out->context, "cl/deinterlace.cl", "deinterlace");
  /* Only yadif looks sideways. For the others, joined chroma halves the registers that a row takes
   * on a GPU, so that a work item can make twice as many. */
  gboolean joins_chroma =
      !out->context->device->is_cpu && method != METHOD_YADIF && has_chroma_pairs (out);

  for (guint i = 0; i < 3; i++)
    joins_chroma &= has_chroma_pairs (frames[i]);

  const gint n_missing = joins_chroma ? 4 : 2;
  const GstCLFrame target = view_frame (out, joins_chroma),
                   past = view_frame (frames[0], joins_chroma),
                   now = view_frame (frames[1], joins_chroma),
                   future = view_frame (frames[2], joins_chroma);

  gst_cl_launch_define (launch, "METHOD", method);
  gst_cl_launch_define (launch, "MISSING", n_missing);
  gst_cl_launch_output (launch, "out", &target);
  gst_cl_launch_input (launch, "now", &now);
  gst_cl_launch_input (launch, "past", &past);
  gst_cl_launch_input (launch, "future", &future);
  gst_cl_launch_input (launch, "early", self->is_later ? &now : &past);
  gst_cl_launch_input (launch, "late", self->is_later ? &future : &now);
  gst_cl_launch_int (launch, is_top_first (&now) != self->is_later);
  return gst_cl_launch_run_tiles (launch, &target, 4, 2 * n_missing, error);
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLDeinterlace *self = GST_CL_DEINTERLACE (filter);
  const gint forward = GST_BASE_TRANSFORM (filter)->segment.rate < 0 ? -1 : 1;
  const GstCLFrame *past = gst_cl_filter_peek_frame (filter, -forward),
                   *future = gst_cl_filter_peek_frame (filter, forward);

  if (self->doubles && !self->is_second)
    gst_cl_filter_repeat_frame (filter);
  self->is_later = self->doubles ? self->is_second != (forward < 0)
                                 : (self->field == FIELDS_TOP) != is_top_first (in);
  self->duration = find_duration (in, future);

  gboolean has_neighbours = (self->is_later ? future : past) != NULL;
  return make_missing_rows (self,
      self->current.method == METHOD_BWDIF && !has_neighbours ? METHOD_CUBIC : self->current.method,
      out, (const GstCLFrame *[]){ past ? past : in, in, future ? future : in }, error);
}

/* They would be shown twice. */
static gboolean
drop_captions (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if ((*meta)->info->api == GST_VIDEO_CAPTION_META_API_TYPE)
    *meta = NULL;
  return TRUE;
}

static GstFlowReturn
generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstCLDeinterlace *self = GST_CL_DEINTERLACE (trans);
  GstFlowReturn flow =
      GST_BASE_TRANSFORM_CLASS (gst_cl_deinterlace_parent_class)->generate_output (trans, output);
  GstBuffer *buffer = *output;

  if (!buffer || !self->is_interlaced)
    return flow;
  gst_turn_buffer_flags ((GstTurn){ .swap = TRUE }, buffer);
  if (!self->doubles)
    return flow;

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
  GST_BASE_TRANSFORM_CLASS (klass)->generate_output = generate_output;
  filter_class->transform_caps = transform_caps;
  filter_class->fixate_caps = fixate_caps;
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_deinterlace_init (GstCLDeinterlace *self)
{
}
