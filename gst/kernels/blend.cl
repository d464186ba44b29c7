/* Draws the frame `in` into a rectangle of `out`. It follows colour.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* COPIES: what lies below is in the frame `below`, and not yet in `out`. */
#if COPIES
#define BELOW_PARAMETERS , FRAME (below)
#define LOAD_BELOW(x, y) LOAD_BLOCK (below, x, y)
#else
#define BELOW_PARAMETERS
#define LOAD_BELOW(x, y) LOAD_BLOCK (out, x, y)
#endif

#define OPERATOR_SOURCE 0
#define OPERATOR_OVER 1
#define OPERATOR_ADD 2

#define LAYER_PARAMETERS \
  FRAME (in), int4 place, float alpha, float4 black, float4 corners, float radius, COLOUR_PARAMETERS
#define LAYER PASS (in), place, alpha, black, corners, radius, COLOUR

/* Chroma is repeated along an axis where the output's is subsampled too, so that it arrives
 * unchanged, and else interpolated. */
INLINE float4
load_pixel (FRAME (in), int plane, int x, int y)
{
  const int2 sub = (int2) (SUB_X (in, plane), SUB_Y (in, plane));
  const bool between_x = sub.x && !SUB_X (out, 1), between_y = sub.y && !SUB_Y (out, 1);
  float2 centred =
      (convert_float2 ((int2) (x, y)) - 0.5f + 0.5f * convert_float2 (COSITED (in))) * 0.5f;

  if (!between_x && !between_y)
    return load_texel (in, plane, x >> sub.x, y >> sub.y);
  return sample_plane (
      in, plane, (float2) (between_x ? centred.x : x >> sub.x, between_y ? centred.y : y >> sub.y));
}

INLINE void
load_components (Run *ink, FRAME (in), int plane, int4 x, int y)
{
  Run run = !SCALED && SUB_X (in, plane) == 0
      ? load_run (in, plane, x.s0, y)
      : run_of (load_pixel (PASS (in), plane, x.s0, y), load_pixel (PASS (in), plane, x.s1, y),
            load_pixel (PASS (in), plane, x.s2, y), load_pixel (PASS (in), plane, x.s3, y));

  FOR_EACH_COMPONENT (in, plane, c)
    ink->c[c] = run.c[c];
}

/* Four pixels of a row of `in`, in the output's colours and multiplied by their alpha. */
INLINE Run
load_ink (LAYER_PARAMETERS, int4 x, int y)
{
  Run ink = BLANK_RUN;

  ON_EACH_PLANE (in, plane, load_components (&ink, PASS (in), plane, x, y));
  ink = PREMULTIPLIED ? convert_premultiplied (ink, black, COLOUR) : convert_colour (ink, COLOUR);
  FOR_EACH (c, 3)
    ink.c[c] = SATURATE (ink.c[c]) * ink.c[ALPHA];
  return ink;
}

/* What falls on the four pixels at (@x, @y), counted from the rectangle's corner. */
INLINE Run
ink_at (LAYER_PARAMETERS, int x, int y)
{
  if (!SCALED)
    return load_ink (LAYER, x + LANES, y);

  const float2 last = (float2) (WIDTH (in) - 1, HEIGHT (in) - 1);
  const float2 scale = (last + 1.0f) / convert_float2 (place.zw);
  float4 u =
      AT_MOST (AT_LEAST ((convert_float4 (x + LANES) + 0.5f) * scale.x - 0.5f, 0.0f), last.x);
  float v = clamp ((y + 0.5f) * scale.y - 0.5f, 0.0f, last.y);
  int4 left = convert_int4 (u);
  int top = v;
  float4 across = u - convert_float4 (left);
  Run sum = ZERO_RUN;

  FOR_EACH (tap, 4) {
    /* Oclgrind gets min () of a vector and a scalar wrong. */
    Run ink = load_ink (
        LAYER, min (left + tap % 2, (int4) (WIDTH (in) - 1)), min (top + tap / 2, HEIGHT (in) - 1));
    float4 weight = (tap % 2 ? across : 1.0f - across) * (tap / 2 ? v - top : 1.0f - (v - top));

    FOR_EACH (c, 4)
      sum.c[c] += weight * ink.c[c];
  }
  if (!HAS_ALPHA (in))
    sum.c[ALPHA] = 1.0f;
  return sum;
}

/* How much of each of those pixels is inside the round corners. */
INLINE float4
round_corners (float4 corners, float radius, int x, int y)
{
  const float4 across =
      AT_LEAST (fabs (convert_float4 (x + LANES) + 0.5f - corners.x) - corners.z, 0.0f);
  const float down = AT_LEAST (fabs (y + 0.5f - corners.y) - corners.w, 0.0f);

  return SATURATE (radius + 0.5f - quick_sqrt (across * across + down * down));
}

/* @inside is how much of each pixel the layer's shape takes. */
INLINE Run
blend_run (Run below, Run ink, float alpha, float4 inside)
{
  float4 amount = alpha * inside, cover = amount * ink.c[ALPHA];
  float4 showing = below.c[ALPHA] * (1.0f - (OPERATOR == OPERATOR_SOURCE ? inside : cover));
  Run result;

  if (!HAS_ALPHA (out) && OPERATOR != OPERATOR_SOURCE) {
    FOR_EACH (c, 3)
      result.c[c] = amount * ink.c[c] + (1.0f - cover) * below.c[c];
    result.c[ALPHA] = 1.0f;
    return result;
  }

  float4 total = cover + showing, factor = 1.0f / AT_LEAST (total, TINY);
  FOR_EACH (c, 3)
    result.c[c] = cover > 0.0f ? (amount * ink.c[c] + showing * below.c[c]) * factor : below.c[c];
  result.c[ALPHA] = OPERATOR == OPERATOR_ADD ? cover + below.c[ALPHA] : total;
  return result;
}

/* Of the pixels that each subsampled sample of a block belongs to. */
typedef struct {
  float4 chroma[3], count;
} Sums;

INLINE float4
sum_pairs (float4 pixels, int column)
{
  const float2 pairs = pixels.even + pixels.odd;

  return column ? (float4) (0.0f, 0.0f, pairs) : (float4) (pairs, 0.0f, 0.0f);
}

INLINE void
blend_pixels (
    Block *block, Sums *sums, int row, int column, int x, int y, int2 size, LAYER_PARAMETERS)
{
  const int u = x + 4 * column - place.x, v = BLOCK_ROW (y, row) - place.y;
  int4 is_inside = as_uint4 (u + LANES) < (uint) place.z & (int4) (-((uint) v < (uint) place.w));
  float4 exists = x + 4 * column + LANES < size.x & (int4) (-(BLOCK_ROW (y, row) < size.y))
      ? (float4) 1.0f
      : 0.0f;
  float4 inside = is_inside ? (float4) 1.0f : 0.0f;
  Run below = block->run[row][column];

  if (!BATCHED && radius > 0.0f)
    inside *= round_corners (corners, radius, u, v);
  FOR_EACH_SUBSAMPLED (out, c)
    below.c[c] = column ? block->run[0][0].c[c].s2233 : block->run[0][0].c[c].s0011;

  Run result = blend_run (below, ink_at (LAYER, u, v), alpha, inside);
  FOR_EACH (c, 4) {
    if (!SUB_X (out, 1) || c == 0 || c == ALPHA)
      block->run[row][column].c[c] = result.c[c];
    else
      sums->chroma[c] += sum_pairs (exists * result.c[c], column);
  }
  sums->count += sum_pairs (exists, column);
}

/* A subsampled sample gets the mean of the blends of its pixels. */
INLINE Block
blend_block (Block block, int x, int y, int2 size, LAYER_PARAMETERS)
{
  Sums sums;

  sums.chroma[1] = sums.chroma[2] = sums.count = 0.0f;
  ON_EACH_RUN (row, column, blend_pixels (&block, &sums, row, column, x, y, size, LAYER));
  FOR_EACH_SUBSAMPLED (out, c)
    block.run[0][0].c[c] = sums.chroma[c] / AT_LEAST (sums.count, 1.0f);
  return block;
}

/* BATCHED: three more layers, like the first and apart from each other, have `rows` rows of work
 * items each. */
#if BATCHED
#define ANOTHER(n) FRAME (in##n), int4 place##n, float alpha##n, int4 span##n
#define BATCH_PARAMETERS , ANOTHER (1), ANOTHER (2), ANOTHER (3), int rows
#define SWITCH_TO(n) \
  if (row >= rows) { \
    row -= rows; \
    in_P0 = in##n##_P0, in_P1 = in##n##_P1, in_P2 = in##n##_P2, in_P3 = in##n##_P3; \
    GEOMETRY (in) = GEOMETRY (in##n); \
    place = place##n, alpha = alpha##n, span = span##n; \
  }
#else
#define BATCH_PARAMETERS
#define SWITCH_TO(n)
#endif

/* The work items cover `span`: its first pixel, which starts a block, and its end. */
kernel void
blend (FRAME (out) BELOW_PARAMETERS, FRAME (in), int4 place, float alpha, int4 span, float4 black,
    float4 corners, float radius, COLOUR_PARAMETERS BATCH_PARAMETERS)
{
  int row = get_global_id (1);

  SWITCH_TO (1);
  SWITCH_TO (2);
  SWITCH_TO (3);

  const int x = (span.x & ~3) + get_global_id (0) * BLOCK_WIDTH (out);
  const int y = span.y + row * BLOCK_HEIGHT (out);

  if (x < 0 || x >= span.z || BLOCK_ROW (y, 0) >= span.w)
    return;

  const int2 from = (int2) (x, BLOCK_ROW (y, 0)) - place.xy,
             to = from + (int2) (BLOCK_WIDTH (out), BLOCK_HEIGHT (out) + HAS_FIELD_BLOCKS);
  const bool is_hidden = !HAS_ALPHA (in) && alpha == 1.0f && radius == 0.0f && from.x >= 0 &&
      from.y >= 0 && to.x <= place.z && to.y <= place.w;
  Block block = BLANK_BLOCK;

  if (!is_hidden)
    block = LOAD_BELOW (x, y);
  if (to.x > 0 && to.y > 0 && from.x < place.z && from.y < place.w)
    block = blend_block (block, x, y, (int2) (WIDTH (out), HEIGHT (out)), LAYER);
  if (DITHER)
    block = dither_block (block, y);
  STORE_BLOCK (x, y, block);
}
