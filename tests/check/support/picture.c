/* A video frame as plain numbers. */
#include "support.h"

GstVideoInfo
video_info_of (const GstCaps *caps)
{
  GstVideoInfo info;

  fail_unless (caps && gst_video_info_from_caps (&info, caps), "not video caps");
  /* GStreamer 1.22 drops the siting if there is no colorimetry. */
  const char *site = gst_structure_get_string (gst_caps_get_structure (caps, 0), "chroma-site");
  if (site)
    info.chroma_site = gst_video_chroma_site_from_string (site);
  return info;
}

Picture *
picture_new_for_info (const GstVideoInfo *info)
{
  Picture *picture = g_new0 (Picture, 1);

  picture->info = *info;
  picture->n_components = GST_VIDEO_INFO_N_COMPONENTS (info);
  for (int c = 0; c < picture->n_components; c++) {
    picture->width[c] = GST_VIDEO_INFO_COMP_WIDTH (info, c);
    picture->height[c] = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
    picture->samples[c] = g_new0 (double, (gsize) picture->width[c] * picture->height[c]);
  }
  return picture;
}

Picture *
picture_new (GstVideoFormat format, int width, int height, const char *fields)
{
  g_autofree char *text = g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d,framerate=25/1%s%s",
      gst_video_format_to_string (format), width, height, fields ? "," : "", fields ? fields : "");
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  GstVideoInfo info = video_info_of (caps);

  return picture_new_for_info (&info);
}

Picture *
picture_new_random (GstVideoFormat format, int width, int height, const char *fields, guint32 seed)
{
  Picture *picture = picture_new (format, width, height, fields);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);

  picture->seed = seed;
  FOR_EACH_SAMPLE (picture, c, x, y)
    SAMPLE (picture, c, x, y) = g_rand_int (rand) & (guint32) picture_max (picture, c);
  return picture;
}

Picture *
picture_copy (const Picture *picture)
{
  Picture *copy = picture_new_for_info (&picture->info);

  copy->seed = picture->seed;
  FOR_EACH_SAMPLE (copy, c, x, y)
    SAMPLE (copy, c, x, y) = SAMPLE (picture, c, x, y);
  return copy;
}

void
picture_free (Picture *picture)
{
  for (int c = 0; c < picture->n_components; c++)
    g_free (picture->samples[c]);
  g_free (picture);
}

void
picture_fill (Picture *picture, int c, double value)
{
  for (int i = 0; i < picture->width[c] * picture->height[c]; i++)
    picture->samples[c][i] = value;
}

void
picture_dither (Picture *picture)
{
  static const int bayer[4][4] = { { 0, 8, 2, 10 }, { 12, 4, 14, 6 }, { 3, 11, 1, 9 },
    { 15, 7, 13, 5 } };

  FOR_EACH_SAMPLE (picture, c, x, y)
    if (c != COMPONENT_ALPHA)
      SAMPLE (picture, c, x, y) += (bayer[y % 4][x % 4] - 7.5) / 16;
}

double
picture_max (const Picture *picture, int c)
{
  return (1 << GST_VIDEO_INFO_COMP_DEPTH (&picture->info, c)) - 1;
}

double
picture_clamped (const Picture *picture, int c, int x, int y)
{
  return SAMPLE (
      picture, c, CLAMP (x, 0, picture->width[c] - 1), CLAMP (y, 0, picture->height[c] - 1));
}

static double
sample_position (double pixel, int subsampling_shift, gboolean cosited)
{
  double step = 1 << subsampling_shift;

  return (pixel - (cosited ? 0 : (step - 1) / 2)) / step;
}

double
picture_interpolate (const Picture *picture, int c, double x, double y)
{
  const GstVideoFormatInfo *format = picture->info.finfo;
  GstVideoChromaSite site = picture->info.chroma_site;
  double u = sample_position (x, format->w_sub[c], (site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0);
  double v = sample_position (y, format->h_sub[c], (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0);
  int left = floor (u), top = floor (v);
  double sum = 0;

  for (int row = top; row <= top + 1; row++)
    for (int column = left; column <= left + 1; column++)
      sum += (1 - fabs (u - column)) * (1 - fabs (v - row)) *
          picture_clamped (picture, c, column, row);
  return sum;
}
