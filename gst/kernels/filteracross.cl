/* The first pass of a wide scaling filter, along the output's x. It follows scale.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* A work item makes one column of LINES lines, so that its neighbours read nearby and it loads each
 * weight once. */
kernel void
filter_across (SOURCE_PARAMETERS, int2 grid_widths)
{
  const int x = get_global_id (0);
  int line = get_global_id (1) * LINES;

  FOR_EACH_PLANE (in, plane) {
    const int n_lines = SWAP ? PLANE_WIDTH (in, plane) : PLANE_HEIGHT (in, plane);

    if (PATH (plane) == PATH_TAPS && line >= 0 && line < n_lines &&
        x < (IS_CHROMA (plane) ? grid_widths.y : grid_widths.x)) {
      global const float *column = taps + TABLES (plane).x + x;
      const int first = *column;
      float4 sums[LINES] = { 0.0f };

#pragma unroll 4
      for (int tap = 0; tap < TABLES (plane).y; tap++) {
        float weight = column[(tap + 1) * grid_size.x];

        FOR_EACH (i, LINES)
          sums[i] += weight *
              (SWAP ? texel_of (load_run (in, plane, line + (i & ~3), first + tap), i & 3)
                    : load_texel (in, plane, first + tap, line + i));
      }
      FOR_EACH (i, LINES)
        FOR_EACH_COMPONENT (in, plane, c)
          across[(size_t) c * across_size + (line + i) * grid_size.x + x] = pick (sums[i], c);
    }
    line -= (n_lines + LINES - 1) & -LINES;
  }
}
