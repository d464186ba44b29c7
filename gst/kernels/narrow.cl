/* A separable filter of a small radius, in one pass and all in registers. It follows
 * alpha.clh, and can weight only a plane that holds its own alpha.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* The runs on each side that a row needs. */
#define SIDE_RUNS ((RADIUS_X + 3) / 4)
#define LINES (ROWS + 2 * RADIUS_Y)
#if LINES > 32
#error filter_tile advances by 32 lines.
#endif

/* `weights` starts at the middle tap. A box has none, and is left as a sum. */
#define WEIGHT(c, distance) \
  (IS_BOX ? 1.0f : pick (weights[(distance) < 0 ? -(distance) : (distance)], c))

/* A running sum would leave the rounding errors of opaque pixels in the sums of clear ones. */
#define HAS_RUNNING_SUMS (IS_BOX && !WEIGHTED)

INLINE Run
filter_row (FRAME (in), int plane, int x, int y, global const float4 *restrict weights)
{
  Run runs[2 * SIDE_RUNS + 1], result = BLANK_RUN;

  FOR_EACH (i, 2 * SIDE_RUNS + 1)
    runs[i] = load_weighted (PASS (in), plane, x, y, i - SIDE_RUNS);

#define SAMPLE(i) pick (runs[(4 * SIDE_RUNS + (i)) / 4].c[c], (i) &3)
  FOR_EACH_COMPONENT (in, plane, c) {
    float sum = 0.0f;

    FOR_EACH (i, 4) {
      if (HAS_RUNNING_SUMS && i > 0) {
        sum += SAMPLE (i + RADIUS_X) - SAMPLE (i - 1 - RADIUS_X);
      } else {
        sum = WEIGHT (c, 0) * SAMPLE (i);
        FOR_EACH (k, RADIUS_X)
          sum += WEIGHT (c, k + 1) * (SAMPLE (i - k - 1) + SAMPLE (i + k + 1));
      }
      result.c[c] = replace (result.c[c], i, sum);
    }
  }
  return result;
}

/* Filters one more of the @lines, and stores the row that it completes. */
INLINE void
advance (FRAME (out), FRAME (in), int3 tile, global const float4 *restrict weights, float4 amounts,
    Run lines[LINES], Run *sum, int line)
{
  const int x = tile.x, plane = tile.z, row = line - 2 * RADIUS_Y;

  if (line >= LINES)
    return;
  lines[line] = filter_row (PASS (in), plane, x, tile.y + line - RADIUS_Y, weights);
  if (row < 0)
    return;

  Run run = load_inside (in, plane, x, tile.y + row, false), blurred = BLANK_RUN;
  FOR_EACH_COMPONENT (in, plane, c) {
    if (HAS_RUNNING_SUMS && row > 0) {
      sum->c[c] += lines[line].c[c] - lines[row - 1].c[c];
    } else {
      sum->c[c] = -0.0f;
      FOR_EACH (k, 2 * RADIUS_Y + 1)
        sum->c[c] += WEIGHT (c, k - RADIUS_Y) * lines[row + k].c[c];
    }
    blurred.c[c] = sum->c[c] * (IS_BOX ? 1.0f / ((2 * RADIUS_X + 1) * (2 * RADIUS_Y + 1)) : 1.0f);
  }
  blurred = unweigh_run (blurred);
  FOR_EACH_COMPONENT (in, plane, c)
    if (COMPONENTS >> c & 1)
      run.c[c] = SHARPENS ? run.c[c] + pick (amounts, c) * (run.c[c] - blurred.c[c]) : blurred.c[c];
  store_run (out, plane, x, tile.y + row, run);
}

#define ADVANCE(line) advance (PASS (out), PASS (in), tile, weights, amounts, lines, &sum, line)
#define ADVANCE_BY_EIGHT(line) FOUR_TIMES (ADVANCE, line), FOUR_TIMES (ADVANCE, line + 4)

INLINE void
filter_tile (
    FRAME (out), FRAME (in), int3 tile, global const float4 *restrict weights, float4 amounts)
{
  Run lines[LINES], sum;

  ADVANCE_BY_EIGHT (0), ADVANCE_BY_EIGHT (8), ADVANCE_BY_EIGHT (16), ADVANCE_BY_EIGHT (24);
}

/* A work item makes ROWS rows of a run. `table` is the `weights` of separable.cl, whose zeros let a
 * radius be rounded up. */
kernel void
filter_narrow (
    FRAME (out), FRAME (in), global const float4 *restrict table, int middle, float4 amounts)
{
  SAME_SIZE (out, in);
  ON_THIS_TILE (in, plane, x, top, 4, ROWS,
      filter_tile (PASS (out), PASS (in), (int3) (x, top, plane), table + middle, amounts));
}
