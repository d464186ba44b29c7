/* Measures the light in some rows of a frame. It follows stages.clh, which converts to PQ R'G'B'.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* Atomics count in whole numbers. */
#define UNIT 65535.0f

INLINE void
load_pixels (Run *run, FRAME (in), int plane, int x, int y)
{
  const Run part =
      load_run (in, plane, SUB_X (in, plane) ? x >> 3 << 2 : x, y >> SUB_Y (in, plane));

  FOR_EACH_COMPONENT (in, plane, c)
    run->c[c] = !SUB_X (in, plane) ? part.c[c] : x & 4 ? part.c[c].s2233 : part.c[c].s0011;
}

/* A work group gives the peak and the mean of one row. The peak is a mean of four pixels, so that a
 * codec's ringing does not count. */
kernel void
measure_light (FRAME (in), int row_step, global float2 *rows, COLOUR_PARAMETERS)
{
  const int row = get_group_id (1), y = row * row_step;
  local int peak, sum;
  float own_peak = 0.0f, own_sum = 0.0f;

  if (get_local_id (0) == 0)
    peak = sum = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int x = 4 * get_local_id (0); x < WIDTH (in); x += 4 * get_local_size (0)) {
    Run run = BLANK_RUN;

    ON_EACH_PLANE (in, plane, load_pixels (&run, PASS (in), plane, x, y));
    run = convert_colour (run, COLOUR);

    const float light =
        dot (SATURATE (AT_LEAST (AT_LEAST (run.c[0], run.c[1]), run.c[2])), (float4) 0.25f);
    own_peak = fmax (own_peak, light);
    own_sum += light;
  }
  atomic_max (&peak, (int) (own_peak * UNIT + 0.5f));
  atomic_add (&sum, (int) (own_sum * UNIT + 0.5f));
  barrier (CLK_LOCAL_MEM_FENCE);

  if (get_local_id (0) == 0)
    rows[row] = (float2) (peak, (float) sum / ((WIDTH (in) + 3) / 4)) * (1 / UNIT);
}
