/* The stages that turn one frame's colours into another's.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "colour.h"

#include <math.h>

#include "perspective.h"

/* In the order of the stages that decode and encode them. */
enum {
  CURVE_POWER,
  CURVE_PQ,
  CURVE_HLG,
};

#define PQ_NITS 10000.0
#define HLG_NITS 1000.0
#define SDR_GAMMA 2.4

/* The last column is added. */
typedef struct {
  gdouble m[3][4];
} Affine;

static const Affine identity = { { { 1 }, { 0, 1 }, { 0, 0, 1 } } };

/* @first, and then @second. */
static Affine
compose (Affine first, Affine second)
{
  Affine result = { 0 };

  for (guint row = 0; row < 3; row++) {
    for (guint column = 0; column < 4; column++) {
      for (guint k = 0; k < 3; k++)
        result.m[row][column] += second.m[row][k] * first.m[k][column];
    }
    result.m[row][3] += second.m[row][3];
  }
  return result;
}

static Affine
invert (Affine a)
{
  Affine inverse = { 0 }, shift = identity;
  GstCLPerspective linear, back;

  for (guint row = 0; row < 3; row++)
    memcpy (linear.m[row], a.m[row], sizeof linear.m[row]);
  gst_cl_perspective_invert (&linear, &back);
  for (guint row = 0; row < 3; row++) {
    memcpy (inverse.m[row], back.m[row], sizeof back.m[row]);
    shift.m[row][3] = -a.m[row][3];
  }
  return compose (shift, inverse);
}

/* From R'G'B' to samples from 0 to 1. Grey is the luma of @other if that has one. */
static Affine
encoding (const GstVideoInfo *info, const GstVideoInfo *other)
{
  gboolean rgb = GST_VIDEO_INFO_IS_RGB (info);
  gboolean borrows = GST_VIDEO_INFO_IS_GRAY (info) && GST_VIDEO_INFO_IS_YUV (other);
  gboolean limited = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235 ||
      (info->colorimetry.range == GST_VIDEO_COLOR_RANGE_UNKNOWN && GST_VIDEO_INFO_IS_YUV (info));
  gdouble step = 1 << (info->finfo->depth[0] - 8), max = 256 * step - 1, r, b;
  Affine matrix = identity, range = { 0 };

  if (!gst_video_color_matrix_get_Kr_Kb ((borrows ? other : info)->colorimetry.matrix, &r, &b))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &r, &b);
  if (!rgb) {
    gdouble g = 1 - r - b;

    matrix = (Affine){ { { r, g, b }, { r / (2 * b - 2), g / (2 * b - 2), 0.5 },
        { 0.5, g / (2 * r - 2), b / (2 * r - 2) } } };
  }
  for (guint c = 0; c < 3; c++) {
    gboolean chroma = c > 0 && !rgb;

    range.m[c][c] = limited ? (chroma ? 224 : 219) * step / max : 1;
    range.m[c][3] = (chroma ? 128 : limited ? 16 : 0) * step / max;
  }
  return compose (matrix, range);
}

static Affine
decoding (const GstVideoInfo *info, const GstVideoInfo *other)
{
  Affine forward = encoding (info, other);
  Affine neutral = { { { 1 }, { [3] = forward.m[1][3] }, { [3] = forward.m[2][3] } } };

  return compose (GST_VIDEO_INFO_IS_GRAY (info) ? neutral : identity, invert (forward));
}

/* From linear RGB to XYZ. */
static Affine
to_xyz (GstVideoColorPrimaries primaries)
{
  const GstVideoColorPrimariesInfo *p = gst_video_color_primaries_get_info (
      primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN ? GST_VIDEO_COLOR_PRIMARIES_BT709 : primaries);
  Affine corners = { { { p->Rx, p->Gx, p->Bx }, { p->Ry, p->Gy, p->By },
      { 1 - p->Rx - p->Ry, 1 - p->Gx - p->Gy, 1 - p->Bx - p->By } } };
  Affine white = { { { p->Wx / p->Wy }, { 1 }, { (1 - p->Wx - p->Wy) / p->Wy } } };
  Affine amounts = compose (white, invert (corners)), scale = { 0 };

  for (guint c = 0; c < 3; c++)
    scale.m[c][c] = amounts.m[c][0];
  return compose (scale, corners);
}

static gint
curve_of (GstVideoTransferFunction transfer)
{
  return transfer == GST_VIDEO_TRANSFER_SMPTE2084   ? CURVE_PQ
      : transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 ? CURVE_HLG
                                                    : CURVE_POWER;
}

static gdouble
gamma_of (GstVideoTransferFunction transfer)
{
  switch (transfer) {
    case GST_VIDEO_TRANSFER_GAMMA10:
      return 1;
    case GST_VIDEO_TRANSFER_GAMMA18:
      return 1.8;
    case GST_VIDEO_TRANSFER_GAMMA20:
      return 2;
    case GST_VIDEO_TRANSFER_GAMMA22:
    case GST_VIDEO_TRANSFER_ADOBERGB:
      return 2.2;
    case GST_VIDEO_TRANSFER_GAMMA28:
      return 2.8;
    default:
      return SDR_GAMMA;
  }
}

gboolean
gst_cl_is_hdr (const GstVideoColorimetry *colorimetry)
{
  return curve_of (colorimetry->transfer) != CURVE_POWER;
}

gboolean
gst_cl_is_same_transfer (GstVideoTransferFunction a, GstVideoTransferFunction b)
{
  return curve_of (a) == curve_of (b) && gamma_of (a) == gamma_of (b);
}

GstVideoInfo
gst_cl_as_rgb (const GstVideoInfo *info)
{
  GstVideoInfo rgb = *info;

  rgb.finfo = gst_video_format_get_info (GST_VIDEO_FORMAT_RGBA64_LE);
  rgb.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  rgb.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
  return rgb;
}

GstVideoInfo
gst_cl_as_sdr_rgb (const GstVideoInfo *info)
{
  GstVideoInfo rgb = gst_cl_as_rgb (info);

  if (gst_cl_is_hdr (&info->colorimetry))
    rgb.colorimetry.transfer = GST_VIDEO_TRANSFER_BT709;
  return rgb;
}

/* What is left of a cancellation is 0, so that unchanged samples stay exact. */
static GstCLStage
matrix_stage (Affine a)
{
  GstCLStage stage = { GST_CL_STAGE_SCALE };

  for (guint i = 0; i < 12; i++) {
    stage.values[i] = fabs (a.m[i / 4][i % 4]) < 1e-9 ? 0 : a.m[i / 4][i % 4];
    if (i % 4 != i / 4 && i % 4 != 3 && stage.values[i] != 0)
      stage.kind = GST_CL_STAGE_MATRIX;
  }
  return stage;
}

/* One that changes nothing is left out. */
static void
add_matrix (GstCLColour *colour, Affine a)
{
  GstCLStage stage = matrix_stage (a);

  for (guint i = 0; i < 12; i++) {
    if (stage.values[i] != identity.m[i / 4][i % 4]) {
      gst_cl_colour_add (colour, stage);
      return;
    }
  }
}

static Affine
scaling (gdouble factor)
{
  return (Affine){ { { factor }, { 0, factor }, { 0, 0, factor } } };
}

static GstCLStage
with_luminance (GstCLStage stage, GstVideoColorPrimaries primaries)
{
  Affine xyz = to_xyz (primaries);

  for (guint c = 0; c < 3; c++)
    stage.values[12 + c] = xyz.m[1][c];
  return stage;
}

/* @kind is the one for a power curve, which decodes or encodes. */
static GstCLStage
curve_stage (GstCLStageKind kind, Affine a, const GstVideoColorimetry *colorimetry)
{
  GstCLStage stage = with_luminance (matrix_stage (a), colorimetry->primaries);
  gdouble gamma = gamma_of (colorimetry->transfer);

  stage.kind = kind + curve_of (colorimetry->transfer);
  stage.values[15] = kind == GST_CL_STAGE_DECODE_POWER ? gamma : 1 / gamma;
  return stage;
}

/* The light at which the curve of @info ends. */
static gdouble
nits_of (const GstVideoInfo *info, gdouble white_nits)
{
  return (gdouble[]){ white_nits, PQ_NITS, HLG_NITS }[curve_of (info->colorimetry.transfer)];
}

static gboolean
has_same_gamut (const GstVideoInfo *from, const GstVideoInfo *to)
{
  GstVideoColorPrimaries a = from->colorimetry.primaries, b = to->colorimetry.primaries;

  return a == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN || b == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN ||
      GST_VIDEO_INFO_IS_GRAY (from) || GST_VIDEO_INFO_IS_GRAY (to) ||
      gst_video_color_primaries_is_equivalent (a, b);
}

static Affine
affine_of (const gdouble m[3][3])
{
  Affine a = { 0 };

  for (guint row = 0; row < 3; row++)
    memcpy (a.m[row], m[row], sizeof m[row]);
  return a;
}

/* Adds the stage, and gives the matrices to PQ signals and from their light to BT.2020. */
static void
add_reshaping (
    GstCLColour *colour, const GstCLColourSource *from, Affine *to_signal, Affine *to_rgb)
{
  /* BT.2100's matrix from RGB to LMS includes this crosstalk, and Dolby Vision's LMS has none. */
  static const Affine to_lms = { { { 1688 / 4096.0, 2146 / 4096.0, 262 / 4096.0 },
      { 683 / 4096.0, 2951 / 4096.0, 462 / 4096.0 },
      { 99 / 4096.0, 309 / 4096.0, 3688 / 4096.0 } } };
  static const Affine crosstalk = { { { 0.92, 0.04, 0.04 }, { 0.04, 0.92, 0.04 },
      { 0.04, 0.04, 0.92 } } };
  const GstCLReshaping *reshaping = from->reshaping;
  GstCLStage stage = { GST_CL_STAGE_RESHAPE, .table = from->pieces };
  Affine shift = identity;

  for (guint c = 0; c < 3; c++) {
    stage.values[c] = reshaping->least[c];
    stage.values[4 + c] = reshaping->most[c];
    stage.values[8 + c] = reshaping->n_pieces[c];
    shift.m[c][3] = -reshaping->offsets[c];
  }
  gst_cl_colour_add (colour, stage);
  *to_signal = compose (shift, affine_of (reshaping->to_signal));
  *to_rgb = compose (affine_of (reshaping->to_lms), compose (crosstalk, invert (to_lms)));
}

/* To light in the primaries of @to that is 1 at @unit_nits. */
static GstCLColour
decode_light (
    const GstCLColourSource *source, const GstVideoInfo *to, gdouble white_nits, gdouble unit_nits)
{
  const GstVideoInfo *from = &source->info;
  Affine to_signal = decoding (from, to), to_rgb = identity;
  GstCLColour colour = { 0 };

  if (source->reshaping)
    add_reshaping (&colour, source, &to_signal, &to_rgb);
  if (!has_same_gamut (from, to))
    to_rgb = compose (to_rgb,
        compose (
            to_xyz (from->colorimetry.primaries), invert (to_xyz (to->colorimetry.primaries))));
  gst_cl_colour_add (
      &colour, curve_stage (GST_CL_STAGE_DECODE_POWER, to_signal, &from->colorimetry));
  gst_cl_colour_add (
      &colour, matrix_stage (compose (to_rgb, scaling (nits_of (from, white_nits) / unit_nits))));
  return colour;
}

static void
encode_light (GstCLColour *colour, const GstVideoInfo *from, const GstVideoInfo *to)
{
  gst_cl_colour_add (
      colour, curve_stage (GST_CL_STAGE_ENCODE_POWER, encoding (to, from), &to->colorimetry));
}

GstCLColour
gst_cl_colour_between (const GstVideoInfo *from, const GstVideoInfo *to, gdouble white_nits)
{
  GstCLColour colour = { 0 };

  if (has_same_gamut (from, to) &&
      gst_cl_is_same_transfer (from->colorimetry.transfer, to->colorimetry.transfer)) {
    add_matrix (&colour, compose (decoding (from, to), encoding (to, from)));
    return colour;
  }
  colour = decode_light (&(GstCLColourSource){ *from }, to, white_nits, nits_of (to, white_nits));
  encode_light (&colour, from, to);
  return colour;
}

GstCLColour
gst_cl_colour_through (
    const GstVideoInfo *in, const GstVideoInfo *between, GstCLStage stage, const GstVideoInfo *out)
{
  GstCLColour colour = gst_cl_colour_between (in, between, GST_CL_SDR_WHITE_NITS),
              back = gst_cl_colour_between (between, out, GST_CL_SDR_WHITE_NITS);

  gst_cl_colour_add (&colour, stage);
  gst_cl_colour_append (&colour, &back);
  return colour;
}

GstCLColour
gst_cl_colour_through_light (const GstCLColourSource *from, const GstCLStage *stage,
    gdouble white_nits, const GstVideoInfo *to)
{
  GstCLColour colour = decode_light (from, to, white_nits, white_nits);

  if (stage)
    gst_cl_colour_add (&colour, with_luminance (*stage, to->colorimetry.primaries));
  if (gst_cl_is_hdr (&to->colorimetry))
    gst_cl_colour_add (&colour, matrix_stage (scaling (white_nits / nits_of (to, white_nits))));
  encode_light (&colour, &from->info, to);
  return colour;
}

static GstVideoInfo
with_near_primaries_as_one (const GstVideoInfo *info)
{
  GstVideoInfo copy = *info;

  switch (info->colorimetry.primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT470BG:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTE170M:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTE240M:
      copy.colorimetry.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
      break;
    default:
      break;
  }
  return copy;
}

GstCLColour
gst_cl_colour_for_drawing (const GstVideoInfo *from, const GstVideoInfo *to)
{
  GstVideoInfo a = with_near_primaries_as_one (from), b = with_near_primaries_as_one (to);

  return gst_cl_colour_between (&a, &b, GST_CL_SDR_WHITE_NITS);
}

#define PQ_M1 (2610.0 / 16384)
#define PQ_M2 (2523.0 / 32)
#define PQ_C1 (3424.0 / 4096)
#define PQ_C2 (2413.0 / 128)
#define PQ_C3 (2392.0 / 128)

gdouble
gst_cl_pq_from_nits (gdouble nits)
{
  gdouble p = pow (nits / PQ_NITS, PQ_M1);

  return pow ((PQ_C1 + PQ_C2 * p) / (1 + PQ_C3 * p), PQ_M2);
}

gdouble
gst_cl_pq_to_nits (gdouble signal)
{
  gdouble p = pow (signal, 1 / PQ_M2);

  return PQ_NITS * pow (MAX (p - PQ_C1, 0) / (PQ_C2 - PQ_C3 * p), 1 / PQ_M1);
}

/* HLG's signal at 203 nits. */
#define HLG_WHITE 0.75

cl_float4
gst_cl_samples_of_argb (guint32 argb, const GstVideoInfo *info)
{
  gint curve = curve_of (info->colorimetry.transfer);
  Affine rgb = { 0 };
  cl_float4 samples = { .s[3] = (argb >> 24) / 255.0f };

  for (guint c = 0; c < 3; c++) {
    gdouble signal = (argb >> (16 - 8 * c) & 0xff) / 255.0;

    rgb.m[c][3] = curve == CURVE_PQ
        ? gst_cl_pq_from_nits (GST_CL_SDR_WHITE_NITS * pow (signal, SDR_GAMMA))
        : curve == CURVE_HLG ? HLG_WHITE * signal
                             : signal;
  }
  rgb = compose (rgb, encoding (info, info));
  for (guint c = 0; c < 3; c++)
    samples.s[c] = rgb.m[c][3];
  return samples;
}
