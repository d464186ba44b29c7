/* Pictures that are formulas: drawing one into a buffer, and comparing a frame with one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "pattern.h"

gdouble
noise (Spot at)
{
  guint32 bits = 1 + (guint32) at.x + 8191u * at.y + 67108859u * at.c;

  for (gint round = 0; round < 2; round++)
    bits = (bits ^ bits >> 15) * 2654435761u;
  return bits >> 24;
}

gdouble
other_noise (Spot at)
{
  at.c += GST_VIDEO_MAX_COMPONENTS;
  return noise (at);
}

gint
side_in_420 (gint c, gint length)
{
  return c > 0 ? length / 2 : length;
}

gdouble
neighbour (Pattern pattern, Spot at, gint right, gint down)
{
  at.x = CLAMP (at.x + right, 0, side_in_420 (at.c, WIDTH) - 1);
  at.y = CLAMP (at.y + down, 0, side_in_420 (at.c, HEIGHT) - 1);
  return pattern (at);
}

gdouble
bilinear (Pattern pattern, Spot at, gdouble x, gdouble y)
{
  gdouble sum = 0;

  for (gint corner = 0; corner < 4; corner++) {
    at.x = (gint) floor (x) + corner % 2;
    at.y = (gint) floor (y) + corner / 2;
    sum += (1 - fabs (x - at.x)) * (1 - fabs (y - at.y)) * pattern (at);
  }
  return sum;
}

gdouble
patch_noise (Spot at, gint c)
{
  gint side = side_in_420 (at.c, PATCH_SIDE);

  return noise ((Spot){ c, at.x / side, at.y / side });
}

gboolean
is_inside_patch (Spot at)
{
  gint side = side_in_420 (at.c, PATCH_SIDE), x = at.x % side, y = at.y % side;

  return MIN (x, y) >= side / 4 && MAX (x, y) < side - side / 4;
}

static guint8 *
address_of (const GstVideoFrame *frame, Spot at)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  /* GStreamer 1.22 gives the offset of V in P010 in words. */
  guint offset = GST_ROUND_UP_N (format->poffset[at.c], format->bits > 8 ? 2 : 1);

  return (guint8 *) frame->data[format->plane[at.c]] + offset +
      (gssize) at.y * GST_VIDEO_FRAME_COMP_STRIDE (frame, at.c) + at.x * format->pixel_stride[at.c];
}

/* Takes @at through the samples of @frame. */
#define FOR_EACH(frame, at) \
  for ((at).c = 0; (at).c < (gint) GST_VIDEO_FRAME_N_COMPONENTS (frame); (at).c++) \
    for ((at).y = 0; (at).y < GST_VIDEO_FRAME_COMP_HEIGHT (frame, (at).c); (at).y++) \
      for ((at).x = 0; (at).x < GST_VIDEO_FRAME_COMP_WIDTH (frame, (at).c); (at).x++)

GstBuffer *
pattern_draw (Pattern pattern, const GstVideoInfo *info, gint frame)
{
  GstBuffer *buffer = gst_buffer_new_wrapped (g_malloc0 (info->size), info->size);
  GstVideoFrame mapped;
  Spot at = { .frame = frame };

  if (!gst_video_frame_map (&mapped, info, buffer, GST_MAP_WRITE))
    g_return_val_if_reached (buffer);
  FOR_EACH (&mapped, at) {
    guint code = lround (pattern (at));

    if (info->finfo->bits > 8)
      GST_WRITE_UINT16_LE (address_of (&mapped, at), code << info->finfo->shift[at.c]);
    else
      *address_of (&mapped, at) = code;
  }
  gst_video_frame_unmap (&mapped);
  return buffer;
}

static gdouble
read_code (const GstVideoFrame *frame, Spot at)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  const guint8 *bytes = address_of (frame, at);

  return format->bits > 8 ? GST_READ_UINT16_LE (bytes) >> format->shift[at.c] : *bytes;
}

static void
note (Difference *self, Spot at, gdouble value, gdouble expected, gdouble tolerance)
{
  self->n_compared++;
  self->n_wrong += fabs (value - expected) > tolerance;
  if (fabs (value - expected) > fabs (self->worst_value - self->worst_expected)) {
    self->worst = at;
    self->worst_value = value;
    self->worst_expected = expected;
  }
}

gboolean
pattern_compare (
    Pattern expected, gdouble tolerance, GstSample *sample, gint frame, Difference *difference)
{
  GstVideoInfo info;
  GstVideoFrame mapped;
  Spot at = { .frame = frame };

  if (!gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (&mapped, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    return FALSE;
  FOR_EACH (&mapped, at) {
    gdouble wanted = expected (at), most = (1 << info.finfo->depth[at.c]) - 1;

    if (!isnan (wanted))
      note (difference, at, read_code (&mapped, at), CLAMP (wanted, 0, most), tolerance);
  }
  gst_video_frame_unmap (&mapped);
  return TRUE;
}
