/* Turns, zooms and moves a frame. It follows sample.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* The product of two complex numbers. */
INLINE float2
multiply (float2 a, float2 z)
{
  return (float2) (a.x * z.x - a.y * z.y, a.x * z.y + a.y * z.x);
}

INLINE void
warp_runs (FRAME (out), FRAME (in), int plane, int left, int top, float2 a, float2 b)
{
  const float2 middle = 0.5f * (float2) (WIDTH (in) - 1, HEIGHT (in) - 1);

  FOR_EACH_RUN (out, plane, row, column) {
    const int x = RUN_X (out, plane, left, column), y = RUN_Y (out, plane, top, row);
    const float2 step = (float2) (1 << SUB_X (out, plane), 1 << SUB_Y (out, plane));
    const float2 site = 0.5f * (step - 1.0f) * convert_float2 (1 - COSITED (in)) - middle;
    float4 texels[4];

#define SAMPLE_FOR(z) sample_bilinear (PASS (in), plane, (multiply (a, z) + b - site) / step, y & 1)
    FOR_EACH (i, 4) {
      texels[i] = SAMPLE_FOR ((float2) (x + i, y) * step + site);
      if (IS_CLEAR_CHROMA (plane, texels[i]))
        for (int k = 0; k < 4; k++)
          texels[i] = more_visible (
              texels[i], SAMPLE_FOR (convert_float2 (pixel_of_chroma (x + i, y, k)) - middle));
    }
    store_run (out, plane, x, y, run_of (texels[0], texels[1], texels[2], texels[3]));
  }
}

/* With pixels as complex numbers from the middle, the output at z is the input at az + b. */
kernel void
warp (FRAME (out), FRAME (in), float2 a, float2 b)
{
  BEGIN_BLOCK (out, left, top);

  ON_EACH_PLANE (out, plane, warp_runs (PASS (out), PASS (in), plane, left, top, a, b));
}
