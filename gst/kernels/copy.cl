/* Copies a frame into another layout or storage.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

kernel void
copy (FRAME (out), FRAME (in))
{
  BEGIN_BLOCK (out, x, y);
  store_block (out, x, y, load_block (in, x, y));
}

INLINE void
copy_column (FRAME (out), FRAME (in), int plane, int x, int y)
{
  float4 texels[8];

  FOR_EACH (i, 8)
    texels[i] = load_texel (in, plane, x, y + i);
  FOR_EACH (i, 8)
    store_texel (out, plane, x, y + i, texels[i]);
}

/* An image takes one texel for each store, so neighbours must write neighbouring texels. */
kernel void
copy_columns (FRAME (out), FRAME (in))
{
  ON_THIS_TILE (out, plane, x, y, 1, 8, copy_column (PASS (out), PASS (in), plane, x, y));
}
