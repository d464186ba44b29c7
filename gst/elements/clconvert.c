/* clconvert: format, colour, size, borders and direction in one pass.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "clconvert.h"

#include "gst/cl/format/fixate.h"

enum {
  DITHER_NONE,
  DITHER_BAYER,
  DITHER_AUTO,
};

GST_CL_DEFINE_ENUM (dither, "GstCLDither", { DITHER_NONE, "Round to the nearest code", "none" },
    { DITHER_BAYER, "An ordered 4×4 pattern", "bayer" },
    { DITHER_AUTO, "That pattern, when depth is lost or tones are mapped", "auto" })

G_DEFINE_TYPE_WITH_CODE (GstCLConvert, gst_cl_convert, GST_TYPE_CL_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
REGISTER_ELEMENT (clconvert, gst_cl_convert)

#define SELF GstCLConvert
#define GET_CLASS(object) ((GstCLConvertClass *) G_OBJECT_GET_CLASS (object))

static GstTurn
get_turn (GstCLConvert *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  return gst_turn_from_method (self->settings.direction == GST_VIDEO_ORIENTATION_AUTO
          ? self->settings.tagged_direction
          : self->settings.direction);
}

/* Upstream is offered first what needs no work. */
static GstCaps *
transform_caps (GstCLFilter *filter, GstPadDirection direction, GstCaps *caps)
{
  GstTurn turn = get_turn ((GstCLConvert *) filter);
  GstCaps *any = gst_cl_caps_without (caps, "format", "colorimetry", "chroma-site", "width",
      "height", "pixel-aspect-ratio", GST_CL_MASTERING, GST_CL_LIGHT_LEVEL,
      turn.swap || turn.flip_y ? "field-order" : NULL, turn.swap ? "interlace-mode" : NULL, NULL);

  return direction == GST_PAD_SRC && !turn.swap ? gst_caps_merge (gst_caps_copy (caps), any) : any;
}

static GstVideoInfo
turn_info (GstTurn turn, const GstVideoInfo *in)
{
  GstVideoInfo turned = *in;

  turned.chroma_site = gst_turn_chroma_site (turn, in);
  if (turn.swap) {
    turned.width = in->height;
    turned.height = in->width;
    turned.par_n = in->par_d;
    turned.par_d = in->par_n;
  }
  return turned;
}

static GstCLToneSettings
get_tones (GstCLConvert *self)
{
  return GET_CLASS (self)->get_tones ? GET_CLASS (self)->get_tones (self) : GST_CL_USUAL_TONES;
}

static void
fixate_caps (GstCLFilter *filter, GstCaps *incaps, GstCaps *outcaps)
{
  GstCLConvert *self = (GstCLConvert *) filter;
  GstVideoInfo in;

  if (!gst_cl_video_info_from_caps (&in, incaps))
    return;
  self->turn = get_turn (self);
  gst_turn_warn_of_fields (self->turn, &in, GST_ELEMENT (self));

  GstVideoInfo wanted = turn_info (self->turn, &in);
  if (GET_CLASS (self)->choose_output)
    GET_CLASS (self)->choose_output (&wanted, outcaps);

  GstStructure *out = gst_cl_fixate_format (outcaps, &wanted);
  gst_cl_fixate_size (out, &wanted);
  gst_cl_fixate_colour (out, &wanted);

  GstCLToneSettings tones = get_tones (self);
  const gchar *name = gst_structure_get_string (out, "colorimetry");
  GstVideoColorimetry colorimetry;
  if (name && gst_video_colorimetry_from_string (&colorimetry, name) &&
      gst_cl_dims_hdr (&tones, &in.colorimetry, &colorimetry))
    gst_cl_fixate_dimmed_light (out, incaps, MAX (tones.curve.target_peak, GST_CL_LEAST_TARGET));
  else
    gst_cl_fixate_light (out, incaps, &in);
  gst_cl_coordinate_map_describe_fields (&(GstCLCoordinateMap){ self->turn }, &in, out);
}

static gboolean
is_same_picture (const GstVideoInfo *in, const GstVideoInfo *out, const GstCLConversion *conversion)
{
  const GstVideoRectangle *place = &conversion->coordinates.place;

  return in->finfo == out->finfo && in->width == out->width && in->height == out->height &&
      gst_turn_is_identity (conversion->coordinates.turn) && place->x == 0 && place->y == 0 &&
      gst_cl_colour_only_scales (&conversion->colour) &&
      in->colorimetry.range == out->colorimetry.range &&
      (in->finfo->w_sub[1] == 0 || in->chroma_site == out->chroma_site);
}

static gboolean
set_info (GstCLFilter *filter, const GstVideoInfo *in, const GstVideoInfo *out, GError **error)
{
  GstVideoInfo from = *in, to = *out;

  from.finfo = gst_cl_find_plain_format (in->finfo);
  to.finfo = gst_cl_find_plain_format (out->finfo);
  ((GstCLConvert *) filter)->plain_colour =
      gst_cl_colour_between (&from, &to, GST_CL_SDR_WHITE_NITS);
  return TRUE;
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLConvert *self = (GstCLConvert *) filter;
  GstCLElementState *state = gst_cl_filter_get_state (filter);
  GstCLConversion *conversion = &self->conversion;
  GstVideoInfo turned = turn_info (self->turn, &state->sink->info);

  SNAPSHOT (self);
  self->tones = get_tones (self);
  conversion->colour = self->plain_colour;
  conversion->coordinates = (GstCLCoordinateMap){ self->turn };
  if (self->current.add_borders)
    conversion->coordinates.place = gst_cl_fit (&turned, &state->src->info);
  conversion->method = self->current.method;
  conversion->border = self->current.border;
  gst_cl_filter_set_coordinates (filter, &conversion->coordinates);
  self->changes_tones =
      gst_cl_tones_change (&self->tones, &state->sink->info, input, &state->src->info);
  return !self->changes_tones && is_same_picture (&state->sink->info, &state->src->info, conversion)
      ? GST_CL_WORK_NONE
      : GST_CL_WORK_NEW_FRAME;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLConvert *self = (GstCLConvert *) filter;
  GstCLConversion *conversion = &self->conversion;

  conversion->dither = self->current.dither == DITHER_AUTO
      ? gst_cl_needs_dither (&in->info, &out->info)
      : self->current.dither;
  return gst_cl_tone_mapper_apply (
             &self->converter.tones, self->tones, in, &out->info, &conversion->colour, error) &&
      gst_cl_convert (out, in, conversion, &self->converter, error);
}

static GstFlowReturn
generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstFlowReturn flow =
      GST_BASE_TRANSFORM_CLASS (gst_cl_convert_parent_class)->generate_output (trans, output);

  if (*output && ((GstCLConvert *) trans)->changes_tones && gst_cl_buffer_get_hdr (*output)) {
    *output = gst_buffer_make_writable (*output);
    gst_cl_buffer_remove_hdr (*output);
  }
  return flow;
}

static void
set_tagged_direction (GstCLConvert *self, GstVideoOrientationMethod direction)
{
  GST_OBJECT_LOCK (self);
  gboolean changes = self->settings.tagged_direction != direction;
  self->settings.tagged_direction = direction;
  GST_OBJECT_UNLOCK (self);
  if (changes)
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (self));
}

/* Takes @event, and returns what goes on. */
static GstEvent *
follow_orientation (GstCLConvert *self, GstEvent *event)
{
  GstVideoOrientationMethod direction;
  GstTagList *tags;

  gst_event_parse_tag (event, &tags);
  if (!gst_video_orientation_from_tag (tags, &direction))
    return event;
  set_tagged_direction (self, direction);
  g_object_get (self, "video-direction", &direction, NULL);
  if (direction != GST_VIDEO_ORIENTATION_AUTO)
    return event;

  tags = gst_tag_list_copy (tags);
  gst_tag_list_add (tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);
  gst_event_unref (event);
  return gst_event_new_tag (tags);
}

static gboolean
sink_event (GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG)
    event = follow_orientation ((GstCLConvert *) trans, event);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    set_tagged_direction ((GstCLConvert *) trans, GST_VIDEO_ORIENTATION_IDENTITY);
  return GST_BASE_TRANSFORM_CLASS (gst_cl_convert_parent_class)->sink_event (trans, event);
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_converter_clear (&((GstCLConvert *) filter)->converter);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_set_field (object, id, value, spec);
  if (id == FIELD_ID (settings.direction))
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (object));
}

static void
gst_cl_convert_class_init (GstCLConvertClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = set_property;
  SCALING_METHOD (settings.method);
  SWITCH (settings.add_borders, "add-borders", "Keep the display aspect ratio when the caps do not",
      TRUE);
  COLOUR (settings.border, "border-color", "The colour of borders", 0xff000000);
  CHOICE (settings.dither, "dither", "How to round", dither_get_type (), DITHER_AUTO);
  g_object_class_override_property (
      G_OBJECT_CLASS (klass), FIELD_ID (settings.direction), "video-direction");
  DESCRIBE (klass, "converter", "Filter/Converter/Scaler/Colorspace",
      "Converts format and colour, scales, adds borders and turns");

  GST_BASE_TRANSFORM_CLASS (klass)->sink_event = sink_event;
  GST_BASE_TRANSFORM_CLASS (klass)->generate_output = generate_output;
  filter_class->transform_caps = transform_caps;
  filter_class->fixate_caps = fixate_caps;
  filter_class->set_info = set_info;
  filter_class->prepare = prepare;
  filter_class->process = process;
  filter_class->stop = stop;
}

static void
gst_cl_convert_init (GstCLConvert *self)
{
}
