/* The tiling of filters that make each sample from the square around it. It follows the file
 * of an operation, which defines operate () for four samples side by side, and share_of () for how
 * much a tap counts there.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* A work item makes a run in each of ROWS rows, and loads each row that they need once. */
#define SIDE (2 * RADIUS + 1)

/* Declares @v and @u, the row and the column of a tap. */
#define FOR_EACH_TAP(v, u) \
  FOR_EACH (v, SIDE) \
    FOR_EACH (u, SIDE)

INLINE void
take_row (float4 taps[SIDE], Run line[3], int c)
{
  FOR_EACH (u, SIDE)
    taps[u] = shift_run (line[0].c[c], line[1].c[c], line[2].c[c], u - RADIUS);
}

INLINE void
take_taps (float4 taps[SIDE][SIDE], Run lines[SIDE][3], int c)
{
  ON_EACH (v, SIDE, take_row (taps[v], lines[v], c));
}

/* Moves each tap towards the mean of the visible colours, as far as it is clearer than the most
 * opaque tap. A convolution with no negative weight then gives that mean. */
INLINE void
fade_taps (float4 taps[SIDE][SIDE], Run lines[SIDE][3], float4 numbers,
    global const float *restrict weights)
{
  float4 alphas[SIDE][SIDE], sum = 0.0f, total = 0.0f, most = 0.0f;

  take_taps (alphas, lines, ALPHA);
  FOR_EACH_TAP (v, u) {
    const float share = share_of (v, u, numbers, weights);
    const float4 alpha = AT_LEAST (alphas[v][u], CLEAR_WEIGHT);
    const float4 weight = alpha * AT_LEAST (share, UNUSED_SHARE);

    sum += weight * taps[v][u];
    total += weight;
    alphas[v][u] = alpha * (share > 0.0f ? 1.0f : UNUSED_SHARE);
    most = AT_LEAST (most, alphas[v][u]);
  }

  const float4 mean = quick_divide (sum, total), scale = quick_divide ((float4) 1.0f, most);
  FOR_EACH_TAP (v, u)
    taps[v][u] = mean + (taps[v][u] - mean) * (alphas[v][u] * scale);
}

INLINE void
load_line (Run line[3], FRAME (in), int plane, int x, int y)
{
  /* Of the runs at the sides, a radius of 1 uses one texel. */
  ON_EACH (column, 3,
      line[column] = with_alpha (PASS (in), plane, x, y, column - 1,
          RADIUS == 1 && column != 1 ? gather_run (in, plane, x + 4 * (column - 1), y)
                                     : load_beside (in, plane, x, y, column - 1)));
}

INLINE void
filter_component (Run *result, Run lines[SIDE][3], int c, int components, float4 numbers,
    global const float *restrict weights)
{
  float4 taps[SIDE][SIDE];

  take_taps (taps, lines, c);
  if (WEIGHTED && c != ALPHA)
    fade_taps (taps, lines, numbers, weights);
  if (components >> c & 1)
    result->c[c] = operate (taps, numbers, weights);
}

INLINE Run
filter_run (Run lines[SIDE][3], int plane, int components, float4 numbers,
    global const float *restrict weights)
{
  Run result = lines[RADIUS][1];

  ON_EACH (c, N_COMPONENTS (in),
      if (PLANE_OF (in, c) == plane)
          filter_component (&result, lines, c, components, numbers, weights));
  return result;
}

INLINE void
filter_tile (FRAME (out), FRAME (in), int plane, int x, int y, int components, float4 numbers,
    global const float *restrict weights)
{
  Run lines[ROWS + 2 * RADIUS][3];

  ON_EACH (row, ROWS + 2 * RADIUS, load_line (lines[row], PASS (in), plane, x, y + row - RADIUS));
  ON_EACH (row, ROWS,
      store_run (
          out, plane, x, y + row, filter_run (&lines[row], plane, components, numbers, weights)));
}

kernel void
filter_neighbourhood (
    FRAME (out), FRAME (in), int components, float4 numbers, global const float *restrict weights)
{
  SAME_SIZE (out, in);
  ON_THIS_TILE (in, plane, x, y, 4, ROWS,
      filter_tile (PASS (out), PASS (in), plane, x, y, components, numbers, weights));
}
