/* cltonemap: clconvert, with PQ or HLG in and SDR out.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "clconvert.h"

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
  GstCLToneSettings settings, current;
} GstCLTonemap;
typedef GstCLConvertClass GstCLTonemapClass;
GType gst_cl_tonemap_get_type (void);

DEFINE_ELEMENT (cltonemap, GstCLTonemap, gst_cl_tonemap, gst_cl_convert_get_type ())
#define SELF GstCLTonemap

static void
choose_output (GstVideoInfo *wanted)
{
  if (!gst_cl_is_hdr (&wanted->colorimetry))
    return;
  gst_video_colorimetry_from_string (&wanted->colorimetry,
      GST_VIDEO_INFO_IS_RGB (wanted) ? GST_VIDEO_COLORIMETRY_SRGB : GST_VIDEO_COLORIMETRY_BT709);

  /* What every encoder and player takes. */
  if (wanted->finfo->h_sub[1] && !GST_VIDEO_INFO_HAS_ALPHA (wanted))
    wanted->finfo = gst_video_format_get_info (
        wanted->finfo->n_planes == 2 ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_I420);
}

static GstCLToneSettings
get_tones (GstCLConvert *convert)
{
  GstCLTonemap *self = (GstCLTonemap *) convert;

  SNAPSHOT (self);
  return self->current;
}

static void
gst_cl_tonemap_class_init (GstCLTonemapClass *klass)
{
  CHOICE (settings.curve.kind, "curve", "The tone curve", curve_get_type (), GST_CL_CURVE_BT2390);
  NUMBER (double, settings.curve.parameter, "curve-param",
      "The curve's own parameter; 0 is its usual one", 0, 100, 0);
  NUMBER (double, settings.curve.peak, "peak",
      "The input's brightest light in nits; 0 takes it from the stream", 0, GST_CL_GREATEST_PEAK,
      0);
  NUMBER (double, settings.curve.target_peak, "target-peak",
      "The light, in nits, that becomes the output's white", 10, GST_CL_GREATEST_PEAK,
      GST_CL_SDR_WHITE_NITS);
  NUMBER (double, settings.desaturation, "desaturation",
      "How far colours go towards grey where the curve dims them", 0, 1, GST_CL_USUAL_DESATURATION);
  DESCRIBE (klass, "tone mapper", "Filter/Converter/Scaler/Colorspace",
      "Maps PQ and HLG to SDR, and does all that clconvert does");
  klass->choose_output = choose_output;
  klass->get_tones = get_tones;
}

static void
gst_cl_tonemap_init (GstCLTonemap *self)
{
}
