/* Fills a frame with squares of 8×8 pixels in two colours, counted from `origin`.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

INLINE void
fill_run (FRAME (out), int plane, int x, int y, int2 origin, float4 even, float4 odd)
{
  int4 squares =
      (origin.x + ((x + LANES) << SUB_X (out, plane))) ^ (origin.y + (y << SUB_Y (out, plane)));
  Run run;

  FOR_EACH (c, 4)
    run.c[c] = (squares & 8) != 0 ? (float4) (pick (odd, c)) : (float4) (pick (even, c));
  store_run (out, plane, x, y, run);
}

kernel void
fill (FRAME (out), int2 origin, float4 even, float4 odd)
{
  ON_THIS_TILE (out, plane, x, y, 4, 1, fill_run (PASS (out), plane, x, y, origin, even, odd));
}
