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

GST_CL_DEFINE_ENUM (detection, "GstCLPeakDetection",
    { GST_CL_DETECTION_AUTO, "When a PQ stream gives no usable peak", "auto" },
    { GST_CL_DETECTION_ON, "Always", "on" }, { GST_CL_DETECTION_OFF, "Never", "off" })

typedef struct {
  GstCLConvert parent;
  GstCLToneSettings settings;
} GstCLTonemap;
typedef GstCLConvertClass GstCLTonemapClass;
GType gst_cl_tonemap_get_type (void);

DEFINE_ELEMENT (cltonemap, GstCLTonemap, gst_cl_tonemap, gst_cl_convert_get_type ())
#define SELF GstCLTonemap

static gboolean
asks_for_hdr (const GstCaps *allowed)
{
  for (guint i = 0; i < gst_caps_get_size (allowed); i++) {
    const gchar *name =
        gst_structure_get_string (gst_caps_get_structure (allowed, i), "colorimetry");
    GstVideoColorimetry colorimetry;

    if (!name || !gst_video_colorimetry_from_string (&colorimetry, name) ||
        !gst_cl_is_hdr (&colorimetry))
      return FALSE;
  }
  return TRUE;
}

static void
choose_output (GstVideoInfo *wanted, const GstCaps *allowed)
{
  if (!gst_cl_is_hdr (&wanted->colorimetry) || asks_for_hdr (allowed))
    return;
  gst_video_colorimetry_from_string (&wanted->colorimetry,
      GST_VIDEO_INFO_IS_RGB (wanted) ? GST_VIDEO_COLORIMETRY_SRGB : GST_VIDEO_COLORIMETRY_BT709);

  /* What every encoder and player takes. */
  if (wanted->finfo->h_sub[1] && !GST_CL_HAS_ALPHA (wanted))
    wanted->finfo = gst_video_format_get_info (
        wanted->finfo->n_planes == 2 ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_I420);
}

static GstCLToneSettings
get_tones (GstCLConvert *convert)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (convert));

  return ((GstCLTonemap *) convert)->settings;
}

/* The caps of a dimmer HDR name its peak. */
static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gdouble before = get_tones ((GstCLConvert *) object).curve.target_peak;

  gst_cl_set_field (object, id, value, spec);
  if (get_tones ((GstCLConvert *) object).curve.target_peak != before)
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (object));
}

static void
gst_cl_tonemap_class_init (GstCLTonemapClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  CHOICE (settings.curve.kind, "curve", "The tone curve", curve_get_type (), GST_CL_CURVE_BT2390);
  NUMBER (double, settings.curve.parameter, "curve-param",
      "The curve's own parameter; 0 is its usual one", 0, 100, 0);
  NUMBER (double, settings.curve.peak, "peak",
      "The input's brightest light in nits; 0 takes it from the stream", 0, GST_CL_GREATEST_PEAK,
      0);
  CHOICE (settings.detection, "peak-detection", "When to measure the peak, unless `peak` is set",
      detection_get_type (), GST_CL_DETECTION_AUTO);
  NUMBER (double, settings.curve.target_peak, "target-peak",
      "The output's brightest light in nits, at least 10; 0 is 203 for SDR, and leaves PQ undimmed",
      0, GST_CL_GREATEST_PEAK, 0);
  NUMBER (double, settings.desaturation, "desaturation",
      "How far colours go towards grey where the curve dims them", 0, 1, GST_CL_USUAL_DESATURATION);
  DESCRIBE (klass, "tone mapper", "Filter/Converter/Scaler/Colorspace",
      "Maps PQ and HLG to SDR or to a dimmer PQ, and does all that clconvert does");
  klass->choose_output = choose_output;
  klass->get_tones = get_tones;
}

static void
gst_cl_tonemap_init (GstCLTonemap *self)
{
}
