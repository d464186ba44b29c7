/* Exchanges rows and columns: output texel (x, y) is the input's (y, x), mirrored by flip_x and
 * flip_y along the input's axes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#define MIRROR(flip, i, length) ((flip) ? (length) -1 - (i) : (i))

#if TILED

/* Moves the texels as they are, 8×8 for each work item. A tile starts at a multiple of 8 along the
 * input's rows and along the output's, so that all its accesses are wide whatever the direction.
 * Three rounds of interleaving rows k and k + 4 transpose it. With flip.z, a tile at the edge may
 * reach into the rows' padding. */
#define DEFINE_MOVE_TILE(type) \
  INLINE void move_##type##_tile (FRAME (out), FRAME (in), int plane, int u, int x, int3 flip) \
  { \
    const int width = PLANE_WIDTH (in, plane), height = PLANE_HEIGHT (in, plane); \
    global const uchar *from = ADDRESS (in, plane, u, MIRROR (flip.y, x, height)); \
    global uchar *to = ADDRESS (out, plane, x, MIRROR (flip.x, u, width)); \
    const int from_step = flip.y ? -STRIDE (in, plane) : STRIDE (in, plane); \
    const int to_step = flip.x ? -STRIDE (out, plane) : STRIDE (out, plane); \
    type##8 rows[8], next[8]; \
\
    if (!IS_ALIGNED ((size_t) from | (size_t) to | from_step | to_step, sizeof (type##8)) || \
        ((DEVICE_IS_CPU || !flip.z) && (u + 8 > width || x + 8 > height))) { \
      for (int i = 0; i < min (8, width - u); i++) \
        for (int k = 0; k < min (8, height - x); k++) \
          STORE_WIDE (type, to + i * to_step + k * sizeof (type), \
              LOAD_WIDE (type, from + k * from_step + i * sizeof (type))); \
      return; \
    } \
\
    FOR_EACH (k, 8) \
      rows[k] = LOAD_WIDE (type##8, from + min (k, height - 1 - x) * from_step); \
    FOR_EACH (round, 3) { \
      FOR_EACH (k, 4) { \
        type##8 a = rows[k], b = rows[k + 4]; \
\
        next[2 * k] = (type##8) (a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3); \
        next[2 * k + 1] = (type##8) (a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7); \
      } \
      FOR_EACH (k, 8) \
        rows[k] = next[k]; \
    } \
    FOR_EACH (k, 8) \
      if (u + k < width) \
        STORE_WIDE (type##8, to + k * to_step, rows[k]); \
  }

DEFINE_MOVE_TILE (uchar)
DEFINE_MOVE_TILE (ushort)
DEFINE_MOVE_TILE (uint)

INLINE void
move_tile (FRAME (out), FRAME (in), int plane, int u, int x, int3 flip)
{
  if (TEXEL_SIZE (in, plane) == 1)
    move_uchar_tile (PASS (out), PASS (in), plane, u, x, flip);
  else if (TEXEL_SIZE (in, plane) == 2)
    move_ushort_tile (PASS (out), PASS (in), plane, u, x, flip);
  else
    move_uint_tile (PASS (out), PASS (in), plane, u, x, flip);
}

kernel void
transpose (FRAME (out), FRAME (in), int flip_x, int flip_y, int may_spill)
{
  const int3 flip = (int3) (flip_x, flip_y, may_spill);

  ON_THIS_TILE (in, plane, u, x, 8, 8, move_tile (PASS (out), PASS (in), plane, u, x, flip));
}

#else

/* In 4:2:2, an output texel covers two of the input's rows, and gets the mean of their chroma. */
INLINE float4
fetch (FRAME (in), int plane, int x, int y, int2 flip)
{
  if (SUB_X (in, plane) == SUB_Y (in, plane))
    return load_texel (in, plane, MIRROR (flip.x, y, PLANE_WIDTH (in, plane)),
        MIRROR (flip.y, x, PLANE_HEIGHT (in, plane)));

  int u = MIRROR (flip.x, y, WIDTH (in)) >> 1;
  return 0.5f *
      (load_texel (in, plane, u, MIRROR (flip.y, 2 * x, HEIGHT (in))) +
          load_texel (in, plane, u, MIRROR (flip.y, 2 * x + 1, HEIGHT (in))));
}

INLINE void
make_runs (FRAME (out), FRAME (in), int plane, int left, int top, int2 flip)
{
  FOR_EACH_RUN (out, plane, row, column) {
    const int x = RUN_X (out, plane, left, column), y = RUN_Y (out, plane, top, row);
    float4 texels[4];

    FOR_EACH (i, 4)
      texels[i] = fetch (PASS (in), plane, x + i, y, flip);
    store_run (out, plane, x, y, run_of (texels[0], texels[1], texels[2], texels[3]));
  }
}

kernel void
transpose (FRAME (out), FRAME (in), int flip_x, int flip_y)
{
  BEGIN_BLOCK (out, left, top);

  ON_EACH_PLANE (
      out, plane, make_runs (PASS (out), PASS (in), plane, left, top, (int2) (flip_x, flip_y)));
}

#endif
