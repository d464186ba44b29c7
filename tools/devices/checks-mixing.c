/* The known results of the elements that mix pictures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "check.h"

/* Where the upper picture goes. It lies on the grid of patches. */
#define LEFT 64
#define TOP 32
#define LOGO_WIDTH 192
#define LOGO_HEIGHT 160
#define LOGO_SIZE ",width=" G_STRINGIFY (LOGO_WIDTH) ",height=" G_STRINGIFY (LOGO_HEIGHT)
#define PLACE(pad) pad "::xpos=" G_STRINGIFY (LEFT) " " pad "::ypos=" G_STRINGIFY (TOP)

/* Makes a spot of the output one of the upper picture. FALSE if it is more than @margin outside. */
static gboolean
move_to_logo (Spot *at, gint margin)
{
  at->x -= side_in_420 (at->c, LEFT);
  at->y -= side_in_420 (at->c, TOP);
  return MIN (at->x, at->y) >= -margin && at->x < side_in_420 (at->c, LOGO_WIDTH) + margin &&
      at->y < side_in_420 (at->c, LOGO_HEIGHT) + margin;
}

static gdouble
composed (Spot at)
{
  const gdouble below = noise (at);

  return move_to_logo (&at, 0) ? below + 0.75 * (other_noise (at) - below) : below;
}

static gdouble
logo (Spot at)
{
  return patch_noise ((Spot){ 0, at.x, at.y }, at.c);
}

static gdouble
under_logo (Spot at)
{
  const gdouble below = noise (at);
  Spot around = at;

  if (!move_to_logo (&around, 1))
    return below;
  if (!move_to_logo (&at, 0) || !is_inside_patch (at))
    return NAN;

  const gdouble rgb[3] = { patch_noise (at, 0) / 255, patch_noise (at, 1) / 255,
    patch_noise (at, 2) / 255 };
  return below + patch_noise (at, 3) / 255 * (encode_bt709 (rgb, at.c) - below);
}

static void
attach_logo (Run *run, GstBuffer *frame)
{
  GstVideoInfo info;

  gst_video_info_set_format (
      &info, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, LOGO_WIDTH, LOGO_HEIGHT);

  g_autoptr (GstBuffer) pixels = pattern_draw (logo, &info, 0);
  gst_buffer_add_video_meta (pixels, 0, GST_VIDEO_INFO_FORMAT (&info), info.width, info.height);

  g_autoptr (GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw (pixels, LEFT, TOP, info.width, info.height, 0);
  g_autoptr (GstVideoOverlayComposition) composition =
      gst_video_overlay_composition_new (rectangle);
  gst_buffer_add_video_overlay_composition_meta (frame, composition);
}

static gdouble
faded (Spot at)
{
  return noise (at) + at.frame / 4.0 * (other_noise (at) - noise (at));
}

const Check mixing_checks[] = {
  { "clcompositor", "two NV12", PLACE ("sink_1") " sink_1::alpha=0.75",
      { { "sink_0", NV12, noise }, { "sink_1", NV12 LOGO_SIZE, other_noise } }, NV12, composed, 1 },
  { "cloverlay", "RGBA on NV12", PLACE ("overlay_0"),
      { { "sink", NV12, noise }, { "overlay_0", RGBA LOGO_SIZE, logo } }, NV12, under_logo, 1 },
  { "cloverlaycompositor", "subtitles on NV12", "", { { "sink", NV12, noise } }, NV12, under_logo,
      1, .annotate = attach_logo },
  { "clxfade", "fade", "duration=160000000",
      { { "sink_0", NV12, noise }, { "sink_1", NV12, other_noise } }, NV12, faded, 1, .n_frames = 4,
      .n_outputs = 4 },
  { NULL },
};
