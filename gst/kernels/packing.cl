/* Between a packed format and its stand-in: v210 and I422_10LE, Y41B and Y42B, or else NV12_10LE40
 * and P010.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* v210 has three samples in each word, in the order Cb, Y, Cr, Y. NV12_10LE40 has NV12's samples as
 * one stream of bits, the lowest first. */

#if !PACKS
INLINE uint
read_packed (FRAME (in), int c, int x, int y)
{
  if (IS_Y41B)
    return *ADDRESS (in, c, c > 0 ? x >> 1 : x, y);
  if (IS_V210) {
    const uint i = c == 0 ? 2 * x + 1 : 4 * x + 2 * (c - 1);

    return load_word (ADDRESS (in, 0, 0, y) + i / 3 * 4, 4) >> i % 3 * 10 & 1023;
  }

  const uint bit = 10 * (c == 0 ? x : 2 * x + c - 1);
  global const uchar *bytes = ADDRESS (in, c > 0, 0, y) + bit / 8;
  return (bytes[0] | bytes[1] << 8) >> bit % 8 & 1023;
}

INLINE void
unpack_runs (FRAME (out), FRAME (in), int plane, int left, int top)
{
  FOR_EACH_RUN (out, plane, row, column) {
    const int x = RUN_X (out, plane, left, column), y = RUN_Y (out, plane, top, row);
    Run run = BLANK_RUN;

    FOR_EACH_COMPONENT (out, plane, c)
      FOR_EACH (i, 4)
        run.c[c] = replace (run.c[c], i,
            read_packed (PASS (in), c, min (x + i, PLANE_WIDTH (out, plane) - 1),
                min (y, PLANE_HEIGHT (out, plane) - 1)) *
                (1.0f / MAX_CODE (out, c)));
    store_run (out, plane, x, y, run);
  }
}

kernel void
unpack (FRAME (out), FRAME (in))
{
  BEGIN_BLOCK (out, left, top);

  ON_EACH_PLANE (out, plane, unpack_runs (PASS (out), PASS (in), plane, left, top));
}

#else

INLINE uint
read_code (FRAME (in), int c, int x, int y)
{
  return to_codes (load_sample (in, c, x, y), MAX_CODE (in, c)).s0;
}

/* A work item writes the texel at (x, y) of each plane that has one. */
kernel void
pack (FRAME (out), FRAME (in))
{
  const int x = get_global_id (0), y = get_global_id (1);

  if (x * (IS_V210 ? 6 : IS_Y41B ? 1 : 4) >= WIDTH (out) || y >= HEIGHT (out))
    return;
#if IS_V210
  FOR_EACH (word, 4) {
    uint bits = 0;

    FOR_EACH (k, 3) {
      const int i = 3 * word + k;

      bits |= (i % 2 ? read_code (PASS (in), 0, 6 * x + i / 2, y)
                     : read_code (PASS (in), 1 + i / 2 % 2, 3 * x + i / 4, y))
          << 10 * k;
    }
    store_word (ADDRESS (out, 0, x, y) + 4 * word, 4, bits);
  }
#elif IS_Y41B
  *ADDRESS (out, 0, x, y) = read_code (PASS (in), 0, x, y);
  FOR_EACH_SUBSAMPLED (in, c)
    if (4 * x < WIDTH (out))
      *ADDRESS (out, c, x, y) =
          (read_code (PASS (in), c, 2 * x, y) + read_code (PASS (in), c, 2 * x + 1, y) + 1) / 2;
#else
  FOR_EACH (plane, 2)
    if (y < PLANE_HEIGHT (out, plane)) {
      uint codes[4];

      FOR_EACH (i, 4)
        codes[i] = plane ? read_code (PASS (in), 1 + i % 2, 2 * x + i / 2, y)
                         : read_code (PASS (in), 0, 4 * x + i, y);

      const uint low = codes[0] | codes[1] << 10 | codes[2] << 20 | codes[3] << 30;
      FOR_EACH (i, 5)
        ADDRESS (out, plane, x, y)[i] = i < 4 ? low >> 8 * i : codes[3] >> 2;
    }
#endif
}
#endif
