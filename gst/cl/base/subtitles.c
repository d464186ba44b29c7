/* Moves the pictures of a GstVideoOverlayCompositionMeta.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "subtitles.h"

#include <math.h>

/* Both formats of an overlay have four bytes to a pixel. */
#define PIXEL_SIZE 4

/* Narrows @length pixels that fill @span to those that fill @kept, which starts @skipped later. */
static void
narrow (gint *start, gint *length, gint span, gint skipped, gint kept)
{
  gdouble scale = (gdouble) *length / span;

  *start = MIN (round (skipped * scale), *length - 1);
  *length = MAX (round ((skipped + kept) * scale) - *start, 1);
}

/* Turns @pixels, which then fill @place, and takes those in @kept. */
static GstBuffer *
take_pixels (GstBuffer *pixels, GstTurn turn, GstVideoRectangle place, GstVideoRectangle kept)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);
  GstVideoRectangle part = { 0, 0, turn.swap ? meta->height : meta->width,
    turn.swap ? meta->width : meta->height };
  const guint8 *from;
  GstMapInfo map;
  gint stride;

  if ((gst_turn_is_identity (turn) && kept.w == place.w && kept.h == place.h) ||
      !gst_video_meta_map (meta, 0, &map, (gpointer *) &from, &stride, GST_MAP_READ))
    return gst_buffer_ref (pixels);
  narrow (&part.x, &part.w, place.w, kept.x - place.x, kept.w);
  narrow (&part.y, &part.h, place.h, kept.y - place.y, kept.h);

  gsize width = part.w, height = part.h, size = width * height * PIXEL_SIZE;
  guint8 *to = g_malloc (size);
  for (gsize y = 0; y < height; y++) {
    for (gsize x = 0; x < width; x++) {
      gdouble u = part.x + x + 0.5, v = part.y + y + 0.5;

      gst_turn_point_back (turn, meta->width, meta->height, &u, &v);
      memcpy (to + (y * width + x) * PIXEL_SIZE,
          from + (gssize) v * stride + (gssize) u * PIXEL_SIZE, PIXEL_SIZE);
    }
  }
  gst_video_meta_unmap (meta, 0, &map);

  GstBuffer *taken = gst_buffer_new_wrapped (to, size);
  gst_buffer_add_video_meta (taken, GST_VIDEO_FRAME_FLAG_NONE, meta->format, width, height);
  return taken;
}

/* Returns NULL if a crop leaves nothing of it. */
static GstVideoOverlayRectangle *
move_picture (const GstCLMove *move, GstVideoOverlayRectangle *picture, GstVideoRectangle visible)
{
  gint x, y;
  guint width, height;

  gst_video_overlay_rectangle_get_render_rectangle (picture, &x, &y, &width, &height);

  GstVideoRectangle place = gst_cl_affine_cover (
      gst_cl_coordinate_map_get_matrix (move->coordinates, move->in, move->out),
      (GstVideoRectangle){ x - visible.x, y - visible.y, width, height });
  place.w = MAX (place.w, 1), place.h = MAX (place.h, 1);

  GstVideoRectangle kept = place;
  if (!gst_cl_coordinate_map_cut (move->coordinates, &kept))
    return NULL;

  GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags (picture);
  /* With the flags that the pixels have, the library does not convert them. */
  GstBuffer *own = gst_video_overlay_rectangle_get_pixels_unscaled_raw (
      picture, flags | GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
  g_autoptr (GstBuffer) pixels = take_pixels (own, move->coordinates->turn, place, kept);
  GstVideoOverlayRectangle *moved =
      gst_video_overlay_rectangle_new_raw (pixels, kept.x, kept.y, kept.w, kept.h, flags);

  gst_video_overlay_rectangle_set_global_alpha (
      moved, gst_video_overlay_rectangle_get_global_alpha (picture));
  return moved;
}

void
gst_cl_subtitles_move (
    const GstCLMove *move, GstMeta *meta, GstVideoRectangle visible, GstBuffer *output)
{
  GstVideoOverlayComposition *pictures = ((GstVideoOverlayCompositionMeta *) meta)->overlay;
  /* Many sinks read only one such meta. */
  GstVideoOverlayCompositionMeta *old = gst_buffer_get_video_overlay_composition_meta (output);
  g_autoptr (GstVideoOverlayComposition) all = old
      ? gst_video_overlay_composition_copy (old->overlay)
      : gst_video_overlay_composition_new (NULL);

  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles (pictures); i++) {
    g_autoptr (GstVideoOverlayRectangle) moved =
        move_picture (move, gst_video_overlay_composition_get_rectangle (pictures, i), visible);

    if (moved)
      gst_video_overlay_composition_add_rectangle (all, moved);
  }
  if (gst_video_overlay_composition_n_rectangles (all) == 0)
    return;
  if (old)
    gst_buffer_remove_meta (output, &old->meta);
  gst_buffer_add_video_overlay_composition_meta (output, all);
}
