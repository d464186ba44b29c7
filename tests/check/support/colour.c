/* Colour arithmetic in double precision. */
#include "support.h"

#define SDR_GAMMA 2.4

#define PQ_PEAK_NITS 10000.0
#define PQ_M1 (2610.0 / 16384)
#define PQ_M2 (2523.0 / 4096 * 128)
#define PQ_C1 (3424.0 / 4096)
#define PQ_C2 (2413.0 / 4096 * 32)
#define PQ_C3 (2392.0 / 4096 * 32)

#define HLG_PEAK_NITS 1000.0
#define HLG_GAMMA 1.2
#define HLG_A 0.17883277
#define HLG_B (1 - 4 * HLG_A)
#define HLG_C (0.5 - HLG_A * log (4 * HLG_A))

/* A code value is offset + scale * signal. */
typedef struct {
  double offset, scale;
} Range;

static Range
component_range (const GstVideoInfo *info, int c)
{
  double step = 1 << (GST_VIDEO_INFO_COMP_DEPTH (info, 0) - 8);
  gboolean chroma = c > 0 && !GST_VIDEO_INFO_IS_RGB (info);

  if (info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235)
    return (Range){ (chroma ? 128 : 16) * step, (chroma ? 224 : 219) * step };
  return (Range){ chroma ? 128 * step : 0, 256 * step - 1 };
}

static void
luma_weights (GstVideoColorMatrix matrix, double weights[3])
{
  /* Grey video need not name a matrix. */
  if (!gst_video_color_matrix_get_Kr_Kb (matrix, &weights[0], &weights[2]))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &weights[0], &weights[2]);
  weights[1] = 1 - weights[0] - weights[2];
}

static double
dot (const double a[3], const double b[3])
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void
colour_decode (const GstVideoInfo *info, const double codes[3], double rgb[3])
{
  double k[3];

  for (int c = 0; c < 3; c++) {
    Range range = component_range (info, c);

    rgb[c] = c > 0 && GST_VIDEO_INFO_IS_GRAY (info) ? 0 : (codes[c] - range.offset) / range.scale;
  }
  if (GST_VIDEO_INFO_IS_RGB (info))
    return;

  double y = rgb[0], cb = rgb[1], cr = rgb[2];
  luma_weights (info->colorimetry.matrix, k);
  rgb[0] = y + 2 * (1 - k[0]) * cr;
  rgb[2] = y + 2 * (1 - k[2]) * cb;
  rgb[1] = (y - k[0] * rgb[0] - k[2] * rgb[2]) / k[1];
}

void
colour_encode (const GstVideoInfo *info, const double rgb[3], double codes[3])
{
  double signal[3] = { rgb[0], rgb[1], rgb[2] }, k[3];

  if (!GST_VIDEO_INFO_IS_RGB (info)) {
    luma_weights (info->colorimetry.matrix, k);
    signal[0] = dot (k, rgb);
    signal[1] = (rgb[2] - signal[0]) / (2 * (1 - k[2]));
    signal[2] = (rgb[0] - signal[0]) / (2 * (1 - k[0]));
  }
  for (int c = 0; c < 3; c++) {
    Range range = component_range (info, c);

    codes[c] = range.offset + range.scale * signal[c];
  }
}

static double
determinant (const double a[3], const double b[3], const double c[3])
{
  const double cross[3] = { b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2],
    b[0] * c[1] - b[1] * c[0] };

  return dot (a, cross);
}

/* The amounts of three colours that add up to @sum, by Cramer's rule. */
static void
unmix (double colours[3][3], const double sum[3], double amounts[3])
{
  for (int c = 0; c < 3; c++)
    amounts[c] = determinant (sum, colours[(c + 1) % 3], colours[(c + 2) % 3]) /
        determinant (colours[0], colours[1], colours[2]);
}

/* The XYZ of full red, green and blue. */
static void
primaries_to_xyz (GstVideoColorPrimaries primaries, double xyz[3][3])
{
  const GstVideoColorPrimariesInfo *p = gst_video_color_primaries_get_info (primaries);
  const double white[3] = { p->Wx / p->Wy, 1, (1 - p->Wx - p->Wy) / p->Wy };
  double chromaticities[3][3] = {
    { p->Rx, p->Ry, 1 - p->Rx - p->Ry },
    { p->Gx, p->Gy, 1 - p->Gx - p->Gy },
    { p->Bx, p->By, 1 - p->Bx - p->By },
  };
  double amounts[3];

  unmix (chromaticities, white, amounts);
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < 3; i++)
      xyz[c][i] = chromaticities[c][i] * amounts[c];
}

void
colour_convert_primaries (GstVideoColorPrimaries from, GstVideoColorPrimaries to, double rgb[3])
{
  double source[3][3], target[3][3], xyz[3];

  primaries_to_xyz (from, source);
  primaries_to_xyz (to, target);
  for (int i = 0; i < 3; i++)
    xyz[i] = rgb[0] * source[0][i] + rgb[1] * source[1][i] + rgb[2] * source[2][i];
  unmix (target, xyz, rgb);
}

double
pq_to_nits (double signal)
{
  double power = pow (fmax (signal, 0), 1 / PQ_M2);

  return PQ_PEAK_NITS * pow (fmax (power - PQ_C1, 0) / (PQ_C2 - PQ_C3 * power), 1 / PQ_M1);
}

double
pq_from_nits (double nits)
{
  double power = pow (fmax (nits, 0) / PQ_PEAK_NITS, PQ_M1);

  return pow ((PQ_C1 + PQ_C2 * power) / (1 + PQ_C3 * power), PQ_M2);
}

double
hlg_to_scene (double signal)
{
  return signal <= 0.5 ? pow (fmax (signal, 0), 2) / 3
                       : (exp ((signal - HLG_C) / HLG_A) + HLG_B) / 12;
}

double
hlg_from_scene (double light)
{
  return light <= 1.0 / 12 ? sqrt (3 * fmax (light, 0)) : HLG_A * log (12 * light - HLG_B) + HLG_C;
}

/* Raises the luminance to a power and keeps the hue, as HLG's displays do. */
static void
apply_system_gamma (double rgb[3], double gamma)
{
  double weights[3];

  luma_weights (GST_VIDEO_COLOR_MATRIX_BT2020, weights);
  double luminance = dot (weights, rgb);
  for (int c = 0; c < 3; c++)
    rgb[c] *= luminance > 0 ? pow (luminance, gamma - 1) : 0;
}

void
colour_to_nits (GstVideoTransferFunction transfer, double rgb[3])
{
  if (transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67) {
    for (int c = 0; c < 3; c++)
      rgb[c] = hlg_to_scene (rgb[c]);
    apply_system_gamma (rgb, HLG_GAMMA);
    for (int c = 0; c < 3; c++)
      rgb[c] *= HLG_PEAK_NITS;
    return;
  }
  for (int c = 0; c < 3; c++)
    rgb[c] = transfer == GST_VIDEO_TRANSFER_SMPTE2084
        ? pq_to_nits (rgb[c])
        : SDR_WHITE_NITS * pow (fmax (rgb[c], 0), SDR_GAMMA);
}

void
colour_from_nits (GstVideoTransferFunction transfer, double rgb[3])
{
  if (transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67) {
    for (int c = 0; c < 3; c++)
      rgb[c] = fmax (rgb[c], 0) / HLG_PEAK_NITS;
    apply_system_gamma (rgb, 1 / HLG_GAMMA);
    for (int c = 0; c < 3; c++)
      rgb[c] = hlg_from_scene (rgb[c]);
    return;
  }
  for (int c = 0; c < 3; c++)
    rgb[c] = transfer == GST_VIDEO_TRANSFER_SMPTE2084
        ? pq_from_nits (rgb[c])
        : pow (fmax (rgb[c], 0) / SDR_WHITE_NITS, 1 / SDR_GAMMA);
}
