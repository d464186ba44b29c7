/* The known results of the elements that move pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "check.h"

gdouble
turned_noise (Spot at)
{
  return noise ((Spot){ at.c, at.y, side_in_420 (at.c, HEIGHT) - 1 - at.x });
}

static gdouble
padded (Spot at)
{
  at.x -= side_in_420 (at.c, 16);
  at.y -= side_in_420 (at.c, 8);
  if (at.x < 0 || at.y < 0 || at.x >= side_in_420 (at.c, WIDTH) ||
      at.y >= side_in_420 (at.c, HEIGHT))
    return at.c == 0 ? 16 : 128;
  return noise (at);
}

static gdouble
catmull_rom (gdouble distance)
{
  gdouble t = fabs (distance);

  return t < 1 ? 1 + t * t * (1.5 * t - 2.5) : t < 2 ? 0.5 * (1 - t) * (2 - t) * (2 - t) : 0;
}

/* The filter widens as the picture shrinks. */
static gdouble
shrunk (Spot at)
{
  const gdouble factor = WIDTH / 200.0, x = (at.x + 0.5) * factor - 0.5,
                y = (at.y + 0.5) * factor - 0.5;
  gdouble sum = 0, total = 0;

  for (gint v = (gint) y - 4; v <= y + 4; v++) {
    for (gint u = (gint) x - 4; u <= x + 4; u++) {
      gdouble weight = catmull_rom ((u - x) / factor) * catmull_rom ((v - y) / factor);

      sum += weight * neighbour (noise, (Spot){ at.c }, u, v);
      total += weight;
    }
  }
  return sum / total;
}

static gdouble
rotated (Spot at)
{
  const gdouble angle = 0.3, right = at.x - (WIDTH - 1) / 2.0, down = at.y - (HEIGHT - 1) / 2.0;
  const gdouble x = right * cos (angle) - down * sin (angle) + (WIDTH - 1) / 2.0,
                y = right * sin (angle) + down * cos (angle) + (HEIGHT - 1) / 2.0;
  const gdouble inside = fmin (fmin (x, WIDTH - 1 - x), fmin (y, HEIGHT - 1 - y));

  return inside > 1 ? bilinear (noise, at, x, y) : inside < -2 ? 0 : NAN;
}

/* Sixteenths of a pixel, which stay inside the picture. */
static gdouble
column_map (Spot at)
{
  return 16 * (WIDTH - 1) - 13 * at.x - 3 * at.y;
}

static gdouble
row_map (Spot at)
{
  return 2 * at.x + 11 * at.y;
}

static gdouble
remapped (Spot at)
{
  return bilinear (noise, at, column_map (at) / 16, row_map (at) / 16);
}

/* A smooth texture, under a camera that jolts by whole samples of chroma after the first frame. */
static gdouble
shaking (Spot at)
{
  const gint size = at.c > 0 ? 2 : 1;

  return bilinear (
      noise, at, (size * at.x + 4 * at.frame) / 8.0, (size * at.y + 8 - 2 * at.frame) / 8.0);
}

static gdouble
steadied (Spot at)
{
  const gint margin = side_in_420 (at.c, 8);

  if (MIN (at.x, at.y) < margin || at.x >= side_in_420 (at.c, WIDTH) - margin ||
      at.y >= side_in_420 (at.c, HEIGHT) - margin)
    return NAN;
  at.frame = 0;
  return round (shaking (at));
}

/* Only a kernel shows what has reached the device, so the two that move frames get one beside. */
const Check geometry_checks[] = {
  { "cltranspose", "NV12", "dir=clock", { { "sink", NV12, noise } }, TURNED, turned_noise, 0 },
  { "clupload", "before a transpose", "! cltranspose dir=clock", { { "sink", NV12, noise } },
      TURNED, turned_noise, 0 },
  { "cldownload", "after a transpose", "", { { "sink", NV12, noise } }, TURNED, turned_noise, 0,
      .before = "cltranspose name=first dir=clock" },
  { "clpad", "NV12", "left=16 top=8 right=32 bottom=4", { { "sink", NV12, noise } },
      NV12 ",width=368,height=252", padded, 0 },
  { "clconvert", "scale NV12", "", { { "sink", NV12 ",chroma-site=jpeg", noise } },
      NV12 ",chroma-site=jpeg,width=200,height=150", shrunk, 1 },
  { "cltransform", "turn RGBx", "angle=0.3 method=bilinear", { { "sink", RGBX, noise } }, RGBX,
      rotated, 1 },
  { "clremap", "RGBx", "fraction-bits=4",
      { { "sink", RGBX, noise }, { "xmap", "format=GRAY16_LE", column_map },
          { "ymap", "format=GRAY16_LE", row_map } },
      RGBX, remapped, 1 },
  { "cldeshake", "undo a jolt", "crop=none tripod=true", { { "sink", NV12, shaking } }, NV12,
      steadied, 3, .n_frames = 2, .n_outputs = 2 },
  { NULL },
};
