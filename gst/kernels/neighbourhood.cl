/* The tiling of filters that make each sample from the square around it. It follows the file
 * of an operation, which defines operate () for four samples side by side.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* A work item makes a run in each of ROWS rows, and loads each row that they need once. */
#define SIDE (2 * RADIUS + 1)

kernel void
filter_neighbourhood (
    FRAME (out), FRAME (in), int components, float4 numbers, constant float *weights)
{
  SAME_SIZE (out, in);
  FOR_THIS_TILE (in, plane, x, y, 4, ROWS) {
    Run lines[ROWS + 2 * RADIUS][3];

    FOR_EACH (row, ROWS + 2 * RADIUS)
      FOR_EACH (column, 3) {
        const int v = y + row - RADIUS;

        /* Of the runs at the sides, a radius of 1 uses one texel. */
        if (RADIUS == 1 && column != 1)
          lines[row][column] = gather_run (in, plane, x + 4 * (column - 1), v);
        else
          lines[row][column] = load_beside (in, plane, x, v, column - 1);
      }

    FOR_EACH (row, ROWS) {
      Run result = lines[row + RADIUS][1];

      FOR_EACH_COMPONENT (in, plane, c) {
        float4 taps[SIDE][SIDE];

        FOR_EACH (v, SIDE)
          FOR_EACH (u, SIDE)
            taps[v][u] = shift_run (
                lines[row + v][0].c[c], lines[row + v][1].c[c], lines[row + v][2].c[c], u - RADIUS);
        if (components >> c & 1)
          result.c[c] = operate (taps, numbers, weights);
      }
      store_run (out, plane, x, y + row, result);
    }
  }
}
