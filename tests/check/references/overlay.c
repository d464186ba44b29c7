/* What cloverlay should give. */
#include "overlay.h"

#include "support/support.h"

/* A colour in the video's code values, multiplied by its alpha. */
typedef struct {
  double colour[3];
  double alpha;
} Ink;

typedef struct {
  const Picture *video, *overlay;
  Placement placement;
} Scene;

static gboolean
is_hdr (const GstVideoColorimetry *colorimetry)
{
  return colorimetry->transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
      colorimetry->transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

/* BT.601's primaries count as BT.709's. */
static GstVideoColorPrimaries
gamut (const GstVideoColorimetry *colorimetry)
{
  return colorimetry->primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020
      ? GST_VIDEO_COLOR_PRIMARIES_BT2020
      : GST_VIDEO_COLOR_PRIMARIES_BT709;
}

static void
convert_light (const GstVideoColorimetry *from, const GstVideoColorimetry *to, double rgb[3])
{
  gboolean same_curve = from->transfer == to->transfer || (!is_hdr (from) && !is_hdr (to));

  if (same_curve && gamut (from) == gamut (to))
    return;
  colour_to_nits (from->transfer, rgb);
  colour_convert_primaries (gamut (from), gamut (to), rgb);
  colour_from_nits (to->transfer, rgb);
}

static double
alpha_at (const Picture *picture, int x, int y)
{
  if (picture->n_components <= COMPONENT_ALPHA)
    return 1;
  return SAMPLE (picture, COMPONENT_ALPHA, x, y) / picture_max (picture, COMPONENT_ALPHA);
}

/* Chroma is repeated along an axis where the video's is subsampled too, and else interpolated. */
static double
overlay_component (const Scene *scene, int c, int x, int y)
{
  const GstVideoInfo *own = &scene->overlay->info;
  const GstVideoFormatInfo *target = scene->video->info.finfo;
  double u = x, v = y;

  if (own->finfo->w_sub[c] && target->w_sub[c])
    u = (x & ~1) + (own->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED ? 0 : 0.5);
  if (own->finfo->h_sub[c] && target->h_sub[c])
    v = (y & ~1) + (own->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED ? 0 : 0.5);
  return picture_interpolate (scene->overlay, c, u, v);
}

static Ink
overlay_pixel (const Scene *scene, int x, int y)
{
  const Picture *overlay = scene->overlay;
  Ink ink = { .alpha = alpha_at (overlay, x, y) };
  double colour[3] = { 0 };

  for (int c = 0; c < MIN (overlay->n_components, 3); c++)
    colour[c] = overlay_component (scene, c, x, y);
  colour_decode (&overlay->info, colour, colour);
  for (int c = 0; c < 3 && scene->placement.premultiplied && ink.alpha > 0; c++)
    colour[c] /= ink.alpha;
  convert_light (&overlay->info.colorimetry, &scene->video->info.colorimetry, colour);
  colour_encode (&scene->video->info, colour, colour);
  for (int c = 0; c < 3; c++)
    ink.colour[c] = ink.alpha * CLAMP (colour[c], 0, picture_max (scene->video, 0));
  return ink;
}

static void
add_ink (Ink *sum, Ink ink, double weight)
{
  for (int c = 0; c < 3; c++)
    sum->colour[c] += weight * ink.colour[c];
  sum->alpha += weight * ink.alpha;
}

/* What falls on a pixel of the video: bilinear, with the centres aligned. */
static Ink
ink_at (const Scene *scene, int x, int y)
{
  const Placement *place = &scene->placement;
  int own_width = scene->overlay->info.width, own_height = scene->overlay->info.height;
  double width = place->width ? place->width : own_width;
  double height = place->height ? place->height : own_height;
  double across = (x + 0.5 - place->x) / width, down = (y + 0.5 - place->y) / height;
  Ink ink = { 0 };

  if (across < 0 || across > 1 || down < 0 || down > 1)
    return ink;

  double u = CLAMP (across * own_width - 0.5, 0, own_width - 1);
  double v = CLAMP (down * own_height - 0.5, 0, own_height - 1);
  for (int row = floor (v); row <= ceil (v); row++)
    for (int column = floor (u); column <= ceil (u); column++)
      add_ink (&ink, overlay_pixel (scene, column, row),
          (1 - fabs (u - column)) * (1 - fabs (v - row)) * (1 - place->transparency));
  return ink;
}

static double
blend_pixel (const Scene *scene, int c, int x, int y, double below)
{
  Ink ink = ink_at (scene, x, y);
  double showing = alpha_at (scene->video, x, y) * (1 - ink.alpha);

  if (ink.alpha < 1e-9)
    return below;
  if (c == COMPONENT_ALPHA)
    return (ink.alpha + showing) * picture_max (scene->video, c);
  return (ink.colour[c] + showing * below) / (ink.alpha + showing);
}

static double
blend_sample (const Scene *scene, int c, int x, int y)
{
  const GstVideoInfo *info = &scene->video->info;
  int across = 1 << info->finfo->w_sub[c], down = 1 << info->finfo->h_sub[c];
  double sum = 0, count = 0;

  for (int row = y * down; row < MIN ((y + 1) * down, info->height); row++)
    for (int column = x * across; column < MIN ((x + 1) * across, info->width); column++) {
      sum += blend_pixel (scene, c, column, row, SAMPLE (scene->video, c, x, y));
      count++;
    }
  return sum / count;
}

Picture *
reference_overlay (const Picture *video, const Picture *overlay, Placement placement)
{
  const Scene scene = { video, overlay, placement };
  Picture *output = picture_copy (video);

  FOR_EACH_SAMPLE (output, c, x, y)
    SAMPLE (output, c, x, y) = blend_sample (&scene, c, x, y);
  return output;
}
