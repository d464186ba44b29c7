/* Non-local means (Buades, Coll and Morel, 2005), for the plane THIS_PLANE.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* A work item takes ROWS rows of one column. For each offset it sums the squared differences down
 * its own column, and gets the sums of the patch's other columns from its neighbours, through local
 * memory. The items at either end of a group only supply such sums. */
#define COLUMN (ROWS + 2 * PATCH)
#define load_here(c, x, y) pick (load_texel (in, THIS_PLANE, x, y), c)

kernel __attribute__ ((reqd_work_group_size (GROUP, 1, 1))) void
denoise (FRAME (out), FRAME (in), int reach, float sharpness, int components)
{
  local float shared[2 * ROWS * GROUP];
  const int lane = get_local_id (0);
  const int x = get_group_id (0) * (GROUP - 2 * PATCH) + lane - PATCH, y = get_global_id (1) * ROWS;
  const int middle = clamp (lane, PATCH, GROUP - 1 - PATCH);
  float4 results[ROWS];
  int turn = 0;

  FOR_EACH (i, ROWS)
    results[i] = load_texel (in, THIS_PLANE, x, y + i);

    /* PoCL takes minutes to build several copies of a loop with a barrier. */
#if DEVICE_IS_CPU
#pragma nounroll
  for (int c = 0; c < N_COMPONENTS (in); c++)
#else
  FOR_EACH_COMPONENT (in, THIS_PLANE, c)
#endif
  {
    const int radius = components >> c & 1 && PLANE_OF (in, c) == THIS_PLANE ? reach : 0;
    float own[COLUMN], sums[ROWS] = { 0.0f }, weights[ROWS] = { 0.0f };

    FOR_EACH (i, COLUMN)
      own[i] = load_here (c, x, y + i - PATCH);

    for (int dx = -radius; dx <= radius; dx++) {
      const bool is_in_row = (uint) (x + dx) < (uint) PLANE_WIDTH (in, THIS_PLANE);
      float other[COLUMN];

      /* One step down the offsets needs one new sample. */
      FOR_EACH (i, COLUMN - 1)
        other[i + 1] = load_here (c, x + dx, y + i - PATCH - radius);
      for (int dy = -radius; dy <= radius; dy++) {
        local float *columns = shared + (turn ^= 1) * ROWS * GROUP;
        float squares[COLUMN], sum = 0.0f;

        FOR_EACH (i, COLUMN) {
          other[i] = i + 1 < COLUMN ? other[i + 1] : load_here (c, x + dx, y + i - PATCH + dy);
          squares[i] = (own[i] - other[i]) * (own[i] - other[i]);
          sum += squares[i];
          if (i >= 2 * PATCH) {
            columns[(i - 2 * PATCH) * GROUP + lane] = sum;
            sum -= squares[i - 2 * PATCH];
          }
        }
        barrier (CLK_LOCAL_MEM_FENCE);

        FOR_EACH (i, ROWS) {
          float distance = 0.0f;

          FOR_EACH (k, 2 * PATCH + 1)
            distance += columns[i * GROUP + middle + k - PATCH];

          /* A weight below 1/255 counts as none. */
          float exponent = distance * sharpness;
          if (exponent < 7.9943534f && is_in_row &&
              (uint) (y + i + dy) < (uint) PLANE_HEIGHT (in, THIS_PLANE)) {
            float weight = native_exp2 (-exponent);

            sums[i] += weight * other[i + PATCH];
            weights[i] += weight;
          }
        }
      }
    }
    FOR_EACH (i, ROWS)
      results[i] = replace (results[i], c, sums[i] / weights[i]);
  }
  if (lane == middle)
    FOR_EACH (i, ROWS)
      store_texel (out, THIS_PLANE, x, y + i, results[i]);
}
