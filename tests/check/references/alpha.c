/* Weighting colour by alpha, and pictures that show whether it was done. */
#include "alpha.h"

#include "support/support.h"

#define CLEAR 1e-30

const GstVideoFormat alpha_formats[] = { FORMAT (RGBA), FORMAT (AYUV), FORMAT (A420) };

double
reference_weight (const Picture *picture, int c, int x, int y)
{
  if (picture->n_components <= COMPONENT_ALPHA || c == COMPONENT_ALPHA)
    return 1;

  const int across = 1 << picture->info.finfo->w_sub[c], down = 1 << picture->info.finfo->h_sub[c];
  const int n_fields = GST_VIDEO_INFO_IS_INTERLACED (&picture->info) ? 2 : 1;
  double sum = 0;

  x = CLAMP (x, 0, picture->width[c] - 1);
  y = CLAMP (y, 0, picture->height[c] - 1);
  for (int v = 0; v < down; v++) {
    int row = (y / n_fields * down + v) * n_fields + y % n_fields;

    if (row >= picture->info.height)
      row -= n_fields;
    for (int u = 0; u < across; u++)
      sum += picture_clamped (picture, COMPONENT_ALPHA, x * across + u, row);
  }
  return MAX (sum / (across * down * picture_max (picture, COMPONENT_ALPHA)), CLEAR);
}

void
mean_add (Mean *mean, const Picture *picture, int c, int x, int y, double share)
{
  const double weight = share * reference_weight (picture, c, x, y);

  mean->sum += weight * picture_clamped (picture, c, x, y);
  mean->weight += weight;
}

double
mean_of (Mean mean)
{
  return mean.sum / mean.weight;
}

Picture *
picture_new_patchy (GstVideoFormat format, int width, int height, const char *fields, guint32 seed)
{
  Picture *picture = picture_new_random (format, width, height, fields, seed);

  FOR_EACH_SAMPLE (picture, c, x, y) {
    /* Of every four patches across, the first two are clear. */
    const int patch = (x / 13 + y / 25) % 4;

    if (c == COMPONENT_ALPHA && patch != 3)
      SAMPLE (picture, c, x, y) = patch == 2 ? picture_max (picture, c) : 0;
  }
  return picture;
}

void
picture_zero_hidden (Picture *picture)
{
  FOR_EACH_SAMPLE (picture, c, x, y)
    if (reference_weight (picture, c, x, y) <= CLEAR)
      SAMPLE (picture, c, x, y) = 0;
}

/* NAN stands for alpha, and for the colours that are hidden. */
static Picture *
new_white_where_visible (const Picture *picture)
{
  Picture *white = picture_copy (picture);
  int offsets[GST_VIDEO_MAX_COMPONENTS], scales[GST_VIDEO_MAX_COMPONENTS];

  gst_video_color_range_offsets (
      picture->info.colorimetry.range, picture->info.finfo, offsets, scales);
  FOR_EACH_SAMPLE (white, c, x, y) {
    const gboolean is_chroma = c > 0 && GST_VIDEO_INFO_IS_YUV (&picture->info);

    SAMPLE (white, c, x, y) = c == COMPONENT_ALPHA || reference_weight (picture, c, x, y) <= CLEAR
        ? NAN
        : (double) offsets[c] + (is_chroma ? 0 : scales[c]);
  }
  return white;
}

void
picture_make_white_on_clear (Picture *picture)
{
  g_autoptr (Picture) white = new_white_where_visible (picture);

  FOR_EACH_SAMPLE (picture, c, x, y)
    if (c != COMPONENT_ALPHA)
      SAMPLE (picture, c, x, y) = isnan (SAMPLE (white, c, x, y)) ? 0 : SAMPLE (white, c, x, y);
}

void
assert_visible_is_white (const Picture *picture, const char *name)
{
  g_autoptr (Picture) white = new_white_where_visible (picture);
  int n_visible = 0;

  FOR_EACH_SAMPLE (white, c, x, y)
    n_visible += !isnan (SAMPLE (white, c, x, y));
  fail_unless (n_visible > 0, "%s left nothing visible", name);
  assert_pictures_equal (picture, white, "%s", name);
}
