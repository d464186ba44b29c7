/* clchromakey: makes a green or blue screen clear.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <math.h>

#include "element.h"
#include "gst/cl/format/fixate.h"
#include "gst/ops/convert.h"

/* BT.709's Cb and Cr of R'G'B'. Every stream is measured by these, so that settings carry over. */
static const gdouble to_chroma[2][3] = { { -0.1146, -0.3854, 0.5 }, { 0.5, -0.4542, -0.0458 } };

/* Of a key at full brightness. Pure colours have 0.5 or more. */
#define LEAST_CHROMA 0.02
/* How far below the key's brightness a shadow on the screen can be. */
#define DARKEST_SHADOW 0.2
/* Hues within this angle of the key's have spill. From green, it reaches to yellow. */
#define SPILL_ANGLE (55 * G_PI / 180)

G_DECLARE_FINAL_TYPE (GstCLChromaKey, gst_cl_chroma_key, GST, CL_CHROMA_KEY, GstCLFilter)

struct _GstCLChromaKey {
  GstCLFilter parent;
  struct {
    guint colour;
    gdouble similarity, blend, spill;
  } settings, current;
};

DEFINE_ELEMENT (clchromakey, GstCLChromaKey, gst_cl_chroma_key, GST_TYPE_CL_FILTER)
#define SELF GstCLChromaKey

static GstCaps *
transform_caps (GstCLFilter *filter, GstPadDirection direction, GstCaps *caps)
{
  return gst_cl_caps_without (caps, "format", "colorimetry", "chroma-site", NULL);
}

/* With chroma for each pixel, the matte's edge has no steps. */
static void
fixate_caps (GstCLFilter *filter, GstCaps *incaps, GstCaps *outcaps)
{
  static const GstVideoFormat formats[2][2] = { { GST_VIDEO_FORMAT_AYUV,
                                                    GST_VIDEO_FORMAT_A444_10LE },
    { GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_RGBA64_LE } };
  GstVideoInfo in;

  if (!gst_cl_video_info_from_caps (&in, incaps))
    return;

  GstVideoInfo wanted = in;
  if (!GST_CL_HAS_ALPHA (&in))
    wanted.finfo =
        gst_video_format_get_info (formats[GST_VIDEO_INFO_IS_RGB (&in)][in.finfo->depth[0] > 8]);
  gst_cl_fixate_colour (gst_cl_fixate_format (outcaps, &wanted), &in);
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  SNAPSHOT (GST_CL_CHROMA_KEY (filter));
  return GST_CL_WORK_NEW_FRAME;
}

/* The values that chromakey.clh reads. Fails for a key that has no hue. */
static gboolean
describe_key (const GstCLChromaKey *self, gfloat values[16])
{
  gdouble key[3], cb = 0, cr = 0;

  for (guint c = 0; c < 3; c++)
    key[c] = (self->current.colour >> (16 - 8 * c) & 0xff) / 255.0;

  gdouble most = MAX (MAX (key[0], key[1]), key[2]), least = MIN (MIN (key[0], key[1]), key[2]);
  for (guint c = 0; most > 0 && c < 3; c++) {
    cb += to_chroma[0][c] * key[c] / most;
    cr += to_chroma[1][c] * key[c] / most;
  }
  if (hypot (cb, cr) < LEAST_CHROMA)
    return FALSE;

  for (guint c = 0; c < 3; c++) {
    values[c] = (cb * to_chroma[0][c] + cr * to_chroma[1][c]) / (cb * cb + cr * cr);
    values[4 + c] = (cb * to_chroma[1][c] - cr * to_chroma[0][c]) / (cb * cb + cr * cr);
    values[8 + c] = self->current.spill * (key[c] - least) / most;
  }
  values[11] = 1 / tan (SPILL_ANGLE);
  values[12] = self->current.similarity;
  values[13] = 1 / MAX (self->current.blend, 1e-6);
  values[14] = DARKEST_SHADOW * most;
  return TRUE;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLChromaKey *self = GST_CL_CHROMA_KEY (filter);
  GstCLStage stage = { GST_CL_STAGE_KEY };

  if (!describe_key (self, stage.values))
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "The color 0x%08x is a grey, which has no chroma to key on. Use clcolorkey for it",
        self->current.colour);

  GstVideoInfo rgb = gst_cl_as_sdr_rgb (&in->info);
  GstCLColour colour = gst_cl_colour_through (&in->info, &rgb, stage, &out->info);
  return gst_cl_recolour (out, in, &colour, error);
}

static void
gst_cl_chroma_key_class_init (GstCLChromaKeyClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  COLOUR (settings.colour, "color", "The screen's colour", 0xff00ff00);
  NUMBER (double, settings.similarity, "similarity",
      "Colours up to this distance are clear; every grey is at 1", 0, 1, 0.45);
  NUMBER (double, settings.blend, "blend", "The further distance over which they become opaque", 0,
      1, 0.35);
  NUMBER (double, settings.spill, "spill", "How much of the screen's light to take off what stays",
      0, 1, 1);
  DESCRIBE (klass, "chroma key", "Filter/Effect", "Makes a green or blue screen transparent");
  gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), "src", GST_PAD_SRC, GST_PAD_ALWAYS,
      GST_CL_FORMATS_ALPHA, GST_TYPE_PAD);
  filter_class->transform_caps = transform_caps;
  filter_class->fixate_caps = fixate_caps;
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_chroma_key_init (GstCLChromaKey *self)
{
}
