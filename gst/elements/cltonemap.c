/* cltonemap: clconvert, with PQ or HLG in and SDR out.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "clconvert.h"
#include "gst/ops/tonecurve.h"

/* Peaks that a stream can truly have, and what is assumed if it names none. */
#define LEAST_PEAK 100
#define GREATEST_PEAK 10000
#define USUAL_PEAK 1000

GST_CL_DEFINE_ENUM (curve, "GstCLToneCurve",
    { GST_CL_CURVE_BT2390, "The EETF of BT.2390", "bt2390" },
    { GST_CL_CURVE_SPLINE, "A rational spline in PQ, with more detail in highlights", "spline" },
    { GST_CL_CURVE_HABLE, "Filmic, and darker", "hable" },
    { GST_CL_CURVE_MOBIUS, "Unchanged up to a knee, in linear light", "mobius" },
    { GST_CL_CURVE_REINHARD, "Reinhard's operator", "reinhard" },
    { GST_CL_CURVE_GAMMA, "A power curve", "gamma" },
    { GST_CL_CURVE_LINEAR, "Scales the peak down to white", "linear" },
    { GST_CL_CURVE_CLIP, "Cuts off at white", "clip" })

typedef struct {
  GstCLConvert parent;
  struct {
    GstCLCurveKind kind;
    gdouble parameter, peak, target_peak, desaturation;
  } settings, current;
  gdouble stream_peak;
  GstCLToneCurve curve; /* that is in the table */
  GstCLTable table;
} GstCLTonemap;
typedef GstCLConvertClass GstCLTonemapClass;
GType gst_cl_tonemap_get_type (void);

DEFINE_ELEMENT (cltonemap, GstCLTonemap, gst_cl_tonemap, gst_cl_convert_get_type ())
#define SELF GstCLTonemap

static gboolean
is_credible (gdouble peak)
{
  return peak >= LEAST_PEAK && peak <= GREATEST_PEAK;
}

static gdouble
find_peak (GstCaps *caps, const GstVideoInfo *info)
{
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel level;

  /* HLG is scaled to its display, and that of the conversion has this peak. */
  if (info->colorimetry.transfer != GST_VIDEO_TRANSFER_SMPTE2084)
    return USUAL_PEAK;
  if (gst_video_content_light_level_from_caps (&level, caps) &&
      is_credible (level.max_content_light_level))
    return level.max_content_light_level;
  if (gst_video_mastering_display_info_from_caps (&display, caps) &&
      is_credible (display.max_display_mastering_luminance / 1e4))
    return display.max_display_mastering_luminance / 1e4;
  return USUAL_PEAK;
}

static void
choose_output (GstCLConvert *convert, GstCaps *incaps, GstVideoInfo *wanted)
{
  if (!gst_cl_is_hdr (&wanted->colorimetry))
    return;
  ((GstCLTonemap *) convert)->stream_peak = find_peak (incaps, wanted);
  gst_video_colorimetry_from_string (&wanted->colorimetry,
      GST_VIDEO_INFO_IS_RGB (wanted) ? GST_VIDEO_COLORIMETRY_SRGB : GST_VIDEO_COLORIMETRY_BT709);

  /* What every encoder and player takes. */
  if (wanted->finfo->h_sub[1] && !GST_VIDEO_INFO_HAS_ALPHA (wanted))
    wanted->finfo = gst_video_format_get_info (
        wanted->finfo->n_planes == 2 ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_I420);
}

static gboolean
adjust_colour (GstCLConvert *convert, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLTonemap *self = (GstCLTonemap *) convert;

  if (!gst_cl_is_hdr (&in->info.colorimetry) || gst_cl_is_hdr (&out->info.colorimetry))
    return TRUE;
  SNAPSHOT (self);

  gdouble peak = self->current.peak > 0 ? self->current.peak : self->stream_peak,
          target = self->current.target_peak;
  GstCLToneCurve curve = { self->current.parameter, MAX (peak, target), target,
    self->current.kind };
  if (!self->table.buffer || curve.parameter != self->curve.parameter ||
      curve.peak != self->curve.peak || curve.target_peak != self->curve.target_peak ||
      curve.kind != self->curve.kind) {
    if (!gst_cl_tone_curve_tabulate (&curve, &self->table, out->context, error))
      return FALSE;
    self->curve = curve;
  }
  convert->conversion.colour = gst_cl_colour_between (&in->info, &out->info, target);
  gst_cl_colour_set_tones (&convert->conversion.colour, self->table.buffer, curve.peak / target,
      self->current.desaturation);
  return TRUE;
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_table_clear (&((GstCLTonemap *) filter)->table);
  GST_CL_FILTER_CLASS (gst_cl_tonemap_parent_class)->stop (filter);
}

static void
gst_cl_tonemap_class_init (GstCLTonemapClass *klass)
{
  CHOICE (settings.kind, "curve", "The tone curve", curve_get_type (), GST_CL_CURVE_BT2390);
  NUMBER (double, settings.parameter, "curve-param",
      "The curve's own parameter; 0 is its usual one", 0, 100, 0);
  NUMBER (double, settings.peak, "peak",
      "The input's brightest light in nits; 0 takes it from the stream", 0, GREATEST_PEAK, 0);
  NUMBER (double, settings.target_peak, "target-peak",
      "The light, in nits, that becomes the output's white", 10, GREATEST_PEAK,
      GST_CL_SDR_WHITE_NITS);
  NUMBER (double, settings.desaturation, "desaturation",
      "How far colours go towards grey where the curve dims them", 0, 1, 0.25);
  DESCRIBE (klass, "tone mapper", "Filter/Converter/Scaler/Colorspace",
      "Maps PQ and HLG to SDR, and does all that clconvert does");
  klass->choose_output = choose_output;
  klass->adjust_colour = adjust_colour;
  GST_CL_FILTER_CLASS (klass)->stop = stop;
}

static void
gst_cl_tonemap_init (GstCLTonemap *self)
{
}
