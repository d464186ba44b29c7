/* Takes each pixel from where two maps say.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* Chroma goes by the map of its first pixel. `unit` is the pixels in one code of a map. */
kernel void
remap (FRAME (out), FRAME (in), FRAME (xmap), FRAME (ymap), float unit, float4 fill)
{
  FOR_THIS_TILE (out, plane, x, y, 4, 1) {
    const int2 sub = (int2) (SUB_X (out, plane), SUB_Y (out, plane));
    float4 texels[4];

    FOR_EACH (i, 4) {
      int2 at = (int2) (x + i, y) << sub;
      float2 position = unit *
          rint (65535.0f *
              (float2) (load_sample (xmap, 0, at.x, at.y), load_sample (ymap, 0, at.x, at.y)));
      int2 nearest = convert_int2 (position + 0.5f);

      if (nearest.x >= WIDTH (in) || nearest.y >= HEIGHT (in))
        texels[i] = fill;
      else if (BILINEAR)
        texels[i] = sample_plane (in, plane, position / convert_float2 ((int2) 1 << sub));
      else
        texels[i] = load_texel (in, plane, nearest.x >> sub.x, nearest.y >> sub.y);
    }
    store_run (out, plane, x, y, run_of (texels[0], texels[1], texels[2], texels[3]));
  }
}
