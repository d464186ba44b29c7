/* The known results of the filters that look at neighbouring samples.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "check.h"

#define AT(right, down) neighbour (noise, at, right, down)

/* The mean of a square, under @weights for each distance from its middle, across and down. */
static gdouble
weighted_mean (Spot at, gint radius, const gdouble *weights)
{
  gdouble sum = 0, total = 0;

  for (gint v = -radius; v <= radius; v++) {
    for (gint u = -radius; u <= radius; u++) {
      sum += weights[ABS (u)] * weights[ABS (v)] * AT (u, v);
      total += weights[ABS (u)] * weights[ABS (v)];
    }
  }
  return sum / total;
}

static gdouble
gaussian (Spot at)
{
  const gdouble sigma = 2;
  gdouble weights[9];

  for (guint i = 0; i < G_N_ELEMENTS (weights); i++)
    weights[i] = exp (-0.5 * pow (i / sigma, 2));
  return weighted_mean (at, G_N_ELEMENTS (weights) - 1, weights);
}

static gdouble
box (Spot at)
{
  return weighted_mean (at, 5, (const gdouble[]){ 1, 1, 1, 1, 1, 1 });
}

static gdouble
masked (Spot at)
{
  const gint cell = side_in_420 (at.c, 16), left = at.x / cell, top = at.y / cell;
  gdouble sum = 0;

  if (left < 2 || left >= 6 || top < 1 || top >= 5)
    return noise (at);
  for (gint i = 0; i < cell * cell; i++)
    sum += noise ((Spot){ at.c, left * cell + i % cell, top * cell + i / cell });
  return sum / (cell * cell);
}

static gdouble
sharpened (Spot at)
{
  return at.c > 0 ? noise (at)
                  : 2 * noise (at) - weighted_mean (at, 2, (const gdouble[]){ 6, 4, 1 });
}

static gdouble
convolved (Spot at)
{
  return (AT (-1, -1) + 3 * AT (1, -1) + 5 * AT (0, 0) - 2 * AT (1, 0) + AT (0, 1)) / 8 + 3;
}

static gdouble
sobel (Spot at)
{
  gdouble across = 0, down = 0;

  for (gint i = -1; i <= 1; i++) {
    across += (2 - ABS (i)) * (AT (1, i) - AT (-1, i));
    down += (2 - ABS (i)) * (AT (i, 1) - AT (i, -1));
  }
  return hypot (across, down) / 4;
}

static gdouble
eroded (Spot at)
{
  gdouble least = noise (at);

  for (gint i = 0; i < 9; i++)
    least = fmin (least, AT (i % 3 - 1, i / 3 - 1));
  return least;
}

/* Steps under noise that is weak enough for patches to be alike. */
static gdouble
grainy (Spot at)
{
  return 9 * floor (at.x / 16.0) + floor (noise (at) / 16);
}

/* Each sample takes 11,025 differences, so only one in 13 is compared. */
static gdouble
denoised (Spot at)
{
  const gint patch = 3, search = 7, strength = 5;
  gdouble sum = 0, total = 0;

  if ((at.x + 5 * at.y) % 13 != 0)
    return NAN;
  for (gint y = MAX (at.y - search, 0); y <= at.y + search && y < side_in_420 (at.c, HEIGHT); y++) {
    for (gint x = MAX (at.x - search, 0); x <= at.x + search && x < side_in_420 (at.c, WIDTH);
         x++) {
      const Spot other = { at.c, x, y };
      gdouble distance = 0;

      for (gint v = -patch; v <= patch; v++) {
        for (gint u = -patch; u <= patch; u++)
          distance += pow (neighbour (grainy, at, u, v) - neighbour (grainy, other, u, v), 2);
      }

      gdouble weight = exp (-distance / (100 * strength * strength));
      if (weight >= 1 / 255.0) {
        sum += weight * grainy (other);
        total += weight;
      }
    }
  }
  return sum / total;
}

/* The left of this video is still noise, which only weaving restores. The rest is ramps whose
 * brightness jumps with each field, which only the field's own rows restore. */
#define RAMP_ROWS 60

static gdouble
scene_at_field (Spot at, gint field)
{
  static const gint flashes[] = { 0, 10, 50, 40, 90, 100 };

  if (at.x < side_in_420 (at.c, WIDTH / 4))
    return noise (at);
  return at.y % RAMP_ROWS + floor (noise ((Spot){ at.c, at.x }) / 4) + flashes[field];
}

static gdouble
interlaced (Spot at)
{
  return scene_at_field (at, 2 * at.frame + at.y % 2);
}

/* Only the middle frame has both neighbours. */
static gdouble
deinterlaced (Spot at)
{
  const gint row = at.y % RAMP_ROWS;

  return at.frame / 2 == 1 && row >= 4 && row < RAMP_ROWS - 4 ? scene_at_field (at, at.frame) : NAN;
}

const Check filter_checks[] = {
  { "clblur", "gaussian", "", { { "sink", NV12, noise } }, NV12, gaussian, 1 },
  { "clblur", "box", "method=box", { { "sink", NV12, noise } }, NV12, box, 1 },
  { "clblur", "privacy mask", "method=pixelate regions=\"<<32,16,64,64>>\"",
      { { "sink", NV12, noise } }, NV12, masked, 1 },
  { "clunsharp", "NV12", "", { { "sink", NV12, noise } }, NV12, sharpened, 1 },
  { "clconvolution", "3x3", "matrix=1,0,3,0,5,-2,0,1,0 bias=3", { { "sink", NV12, noise } }, NV12,
      convolved, 1 },
  { "cledge", "sobel", "scale=0.25", { { "sink", NV12, noise } }, NV12, sobel, 1 },
  { "clmorphology", "erode", "", { { "sink", NV12, noise } }, NV12, eroded, 0 },
  { "clnlmeans", "NV12", "strength=5", { { "sink", NV12, grainy } }, NV12, denoised, 1 },
  { "cldeinterlace", "bwdif", "",
      { { "sink", NV12 ",interlace-mode=interleaved,field-order=top-field-first", interlaced } },
      NV12 ",framerate=50/1", deinterlaced, 1, .n_frames = 3, .n_outputs = 6 },
  { NULL },
};
