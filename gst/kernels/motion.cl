/* Finds how the picture has turned, zoomed and moved from one frame to the next.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* Each frame comes from reduce.cl as a small grey picture, followed in the same buffer by one a
 * quarter as large. Blocks on a grid are matched in both. The matches, and the motion that most of
 * them agree on, go to motion.c. */
#define COARSE 4
#define COARSE_SIDE 8
#define COARSE_REACH 9
#define FINE_SIDE 24
#define FINE_REACH 4

INLINE float
grey_at (global const float *picture, int2 size, int2 at)
{
  at = clamp (at, 0, size - 1);
  return picture[at.y * size.x + at.x];
}

INLINE int2
coarse_size (int2 size)
{
  return (size + COARSE - 1) / COARSE;
}

kernel void
reduce_further (global float *small, int2 size)
{
  const int2 at = (int2) (get_global_id (0), get_global_id (1)), coarse = coarse_size (size);
  float sum = 0.0f;

  if (at.x >= coarse.x || at.y >= coarse.y)
    return;
  FOR_EACH (i, COARSE * COARSE)
    sum += grey_at (small, size, COARSE * at + (int2) (i % COARSE, i / COARSE));
  small[size.x * size.y + at.y * coarse.x + at.x] = sum / (COARSE * COARSE);
}

/* The group fills @costs with the variance of the difference, which a change of exposure leaves
 * alone, at each shift within @reach of @guess, and returns the index of the least. */
INLINE int
search (local float *costs, global const float *before, global const float *after, int2 size,
    int2 centre, int side, int2 guess, int reach)
{
  const int span = 2 * reach + 1;
  int best = reach * span + reach;

  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id (0); i < span * span; i += get_local_size (0)) {
    const int2 corner = centre - side / 2, shift = guess + (int2) (i % span, i / span) - reach;
    float sum = 0.0f, squares = 0.0f;

    /* With few items under way, a GPU needs many loads from each. */
#pragma nounroll
    for (int y = 0; y < side; y++)
#pragma unroll 8
      for (int x = 0; x < side; x++) {
        float difference = grey_at (after, size, corner + shift + (int2) (x, y)) -
            grey_at (before, size, corner + (int2) (x, y));

        sum += difference;
        squares += difference * difference;
      }
    costs[i] = (squares - sum * sum / (side * side)) / (side * side);
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < span * span; i++)
    best = costs[i] < costs[best] ? i : best;
  return best;
}

/* A row of work items for each block, of which the first group does the work, whatever its size. A
 * match is where the block was and where it is, from the picture's middle, or NAN if it is flat, a
 * bare edge, or not found. */
kernel void
match (global float4 *matches, global const float *before, global const float *after, int2 size,
    int2 grid)
{
  local float costs[(2 * COARSE_REACH + 1) * (2 * COARSE_REACH + 1)];

  if (get_group_id (0) > 0)
    return;

  const int block = get_group_id (1);
  const int2 cell = (int2) (block % grid.x, block / grid.x);
  const int2 centre = size * (cell + 1) / (grid + 1);
  const int skip = size.x * size.y, wide = 2 * COARSE_REACH + 1, span = 2 * FINE_REACH + 1;
  const int rough = search (costs, before + skip, after + skip, coarse_size (size), centre / COARSE,
      COARSE_SIDE, 0, COARSE_REACH);
  const int2 guess = COARSE * ((int2) (rough % wide, rough / wide) - COARSE_REACH);
  const int best = search (costs, before, after, size, centre, FINE_SIDE, guess, FINE_REACH);
  const int2 step = (int2) (best % span, best / span) - FINE_REACH;
  const bool is_inside = max (abs (step.x), abs (step.y)) < FINE_REACH;

  /* The lowest point of the paraboloid through the costs about the least. Its slope is the mean of
   * the search each way, or a picture that stands still would seem to creep. */
  local const float *c = costs + (is_inside ? best : span + 1);
  const float least = c[0], xx = c[1] + c[-1] - 2 * c[0], yy = c[span] + c[-span] - 2 * c[0];
  const float xy = 0.25f * (c[span + 1] - c[span - 1] - c[1 - span] + c[-1 - span]),
              determinant = xx * yy - xy * xy;
  const float2 from = convert_float2 (centre) - 0.5f * convert_float2 (size);
  float2 slope = (float2) (c[1] - c[-1], c[span] - c[-span]);

  search (costs, after, before, size, centre + guess + step, FINE_SIDE, -guess - step, 1);
  slope = 0.25f * (slope - (float2) (costs[5] - costs[3], costs[7] - costs[1]));

  float2 rest = (float2) (yy * slope.x - xy * slope.y, xx * slope.y - xy * slope.x) / determinant;
  bool is_sure =
      is_inside && determinant > 0.02f * (xx + yy) * (xx + yy) && xx + yy > 1e-6f + 0.05f * least;
  if (get_local_id (0) == 0)
    matches[block] =
        is_sure ? (float4) (from, from + convert_float2 (guess + step) - rest) : (float4) NAN;
}

/* Points are complex numbers, and a motion (a, b) takes z to az + b. */
INLINE float2
multiply (float2 a, float2 b)
{
  return (float2) (a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

#define CONJUGATE(z) ((float2) ((z).x, -(z).y))
#define TOLERANCE 0.75f

/* 1 for a match that the motion explains exactly, and 0 for one that is TOLERANCE off or NAN. */
INLINE float
agreement (float4 motion, float4 match)
{
  float2 miss = multiply (motion.xy, match.xy) + motion.zw - match.zw;

  return fmax (1.0f - dot (miss, miss) * (1.0f / (TOLERANCE * TOLERANCE)), 0.0f);
}

INLINE float4
motion_of_trial (global const float4 *matches, int count, uint trial)
{
  float4 p = matches[trial % count], q = matches[(trial * 2654435761u >> 16) % count];
  float2 arm = q.xy - p.xy, a = multiply (q.zw - p.zw, CONJUGATE (arm)) / dot (arm, arm);

  return (float4) (a, p.zw - multiply (a, p.xy));
}

/* Each item tries the motion that a pair of matches gives. A subject tends to be in the middle, so
 * the outer blocks count more. */
kernel void
score (global float *scores, int n_trials, global const float4 *matches, int count, int2 size)
{
  const float4 motion = motion_of_trial (matches, count, get_global_id (0));
  const float2 per_size = 1.0f / convert_float2 (size);
  float sum = 0.0f;

#pragma unroll 8
  for (int i = 0; i < count; i++) {
    float weight = agreement (motion, matches[i]);

    sum += weight > 0.0f ? weight * (1.0f + 4.0f * fast_length (matches[i].xy * per_size)) : 0.0f;
  }
  if (get_global_id (0) < n_trials)
    scores[get_global_id (0)] = isnan (motion.x) ? 0.0f : sum;
}

/* One item. It puts the best trial's motion after the matches, so that one read fetches both. */
kernel void
choose (global float4 *matches, int count, global const float *scores, int n_trials)
{
  int winner = 0;
  float highest = 0.0f;

#pragma unroll 16
  for (int i = 0; i < n_trials; i++) {
    winner = scores[i] > highest ? i : winner;
    highest = max (highest, scores[i]);
  }
  matches[count] =
      highest > 0.0f ? motion_of_trial (matches, count, winner) : (float4) (1.0f, 0.0f, 0.0f, 0.0f);
}
