/* What an element that only changes each pixel's colour should give. */
#include "recolour.h"

#include "support/support.h"

static void
read_pixel (const Picture *input, gboolean interpolates, int x, int y, double rgba[4])
{
  const GstVideoFormatInfo *format = input->info.finfo;

  for (int c = 0; c < input->n_components; c++)
    rgba[c] = interpolates
        ? picture_interpolate (input, c, x, y)
        : picture_clamped (input, c, x >> format->w_sub[c], y >> format->h_sub[c]);
  rgba[3] = input->n_components > 3 ? rgba[3] / picture_max (input, 3) : 1;
  colour_decode (&input->info, rgba, rgba);
}

Picture *
reference_recolour (
    const Picture *input, const GstVideoInfo *info, Recolour recolour, gconstpointer data)
{
  Picture *output = picture_new_for_info (info);

  FOR_EACH_SAMPLE (output, c, x, y) {
    int across = 1 << info->finfo->w_sub[c], down = 1 << info->finfo->h_sub[c];
    double sum = 0;

    for (int i = 0; i < across * down; i++) {
      double pixel[4] = { 0 };

      read_pixel (
          input, !info->finfo->w_sub[1], x * across + i % across, y * down + i / across, pixel);
      recolour (pixel, data);
      colour_encode (info, pixel, pixel);
      sum += c == COMPONENT_ALPHA ? pixel[c] * picture_max (output, c) : pixel[c];
    }
    SAMPLE (output, c, x, y) = CLAMP (sum / (across * down), 0, picture_max (output, c));
  }
  return output;
}

static gboolean
is_hdr (GstVideoTransferFunction transfer)
{
  return transfer == GST_VIDEO_TRANSFER_SMPTE2084 || transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

void
signal_to_sdr (GstVideoTransferFunction transfer, double rgb[3])
{
  if (!is_hdr (transfer))
    return;
  for (int c = 0; transfer == GST_VIDEO_TRANSFER_SMPTE2084 && c < 3; c++)
    rgb[c] = MIN (rgb[c], 1);
  colour_to_nits (transfer, rgb);
  colour_from_nits (GST_VIDEO_TRANSFER_BT709, rgb);
}

void
signal_from_sdr (GstVideoTransferFunction transfer, double rgb[3])
{
  if (!is_hdr (transfer))
    return;
  colour_to_nits (GST_VIDEO_TRANSFER_BT709, rgb);
  colour_from_nits (transfer, rgb);
}
