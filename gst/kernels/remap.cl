/* Takes each pixel from where two maps say. It follows sample.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* `unit` is the pixels in one code of a map. */
#define SOURCE_PARAMETERS FRAME (in), FRAME (xmap), FRAME (ymap), float unit, float4 fill
#define SOURCE PASS (in), PASS (xmap), PASS (ymap), unit, fill

/* The texel that the maps choose for the pixel @at. */
INLINE float4
fetch (SOURCE_PARAMETERS, int plane, int2 at, int field)
{
  const float2 step = (float2) (1 << SUB_X (in, plane), 1 << SUB_Y (in, plane));
  const float2 position = unit *
      rint (65535.0f *
          (float2) (load_sample (xmap, 0, at.x, at.y), load_sample (ymap, 0, at.x, at.y)));
  const int2 nearest = convert_int2 (position + 0.5f);

  if (nearest.x >= WIDTH (in) || nearest.y >= HEIGHT (in))
    return fill;
  return BILINEAR ? sample_bilinear (PASS (in), plane, position / step, field)
                  : sample_nearest (PASS (in), plane, position, field);
}

/* Chroma goes by the map of its first pixel. */
INLINE void
remap_run (FRAME (out), SOURCE_PARAMETERS, int plane, int x, int y)
{
  const int2 sub = (int2) (SUB_X (out, plane), SUB_Y (out, plane));
  float4 texels[4];

  FOR_EACH (i, 4) {
    texels[i] = fetch (SOURCE, plane, (int2) (x + i, y) << sub, y & 1);
    if (IS_CLEAR_CHROMA (plane, texels[i]))
      for (int k = 0; k < 4; k++)
        texels[i] =
            more_visible (texels[i], fetch (SOURCE, plane, pixel_of_chroma (x + i, y, k), y & 1));
  }
  store_run (out, plane, x, y, run_of (texels[0], texels[1], texels[2], texels[3]));
}

kernel void
remap (FRAME (out), SOURCE_PARAMETERS)
{
  ON_THIS_TILE (out, plane, x, y, 4, 1, remap_run (PASS (out), SOURCE, plane, x, y));
}
