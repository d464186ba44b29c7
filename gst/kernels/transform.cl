/* Turns, zooms and tilts a frame by a 3×3 matrix. It follows sample.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* METHOD, as in resample.h. */
#define NEAREST 0
#define BILINEAR 1
#define LANCZOS 3
#define AUTO 4
#define RADIUS (METHOD == LANCZOS ? 3.0f : 2.0f)

/* Along each axis. A wider filter leaves texels out. */
#define MAX_TAPS 128.0f
#define MAX_SHRINK 4096.0f

/* The rows of the matrix from the output to the input, in which pixel n spans n to n + 1. */
#define BACK_PARAMETERS float4 back_x, float4 back_y, float4 back_w
#define BACK back_x, back_y, back_w
#define ROW(row, at) ((row).x * (at).x + ((row).y * (at).y + (row).z))

INLINE float
weigh_tap (float x)
{
  x = fabs (x);
  if (METHOD == LANCZOS)
    return x < 1e-4f ? 1.0f : 3.0f * sinpi (x) * sinpi (x / 3.0f) / (M_PI_F * M_PI_F * x * x);
  return x < 1.0f ? (1.5f * x - 2.5f) * x * x + 1.0f : ((2.5f - 0.5f * x) * x - 4.0f) * x + 2.0f;
}

/* @dx and @dy say how the input's x and y change along the output's axes. The result, a symmetric
 * matrix as (xx, xy, yy), leads from distances in the input to the filter's own. It undoes the
 * stretch of an output texel in each direction in which the picture shrinks. */
INLINE float3
shape_filter (float2 dx, float2 dy)
{
  const float3 square = (float3) (dot (dx, dx), dot (dx, dy), dot (dy, dy));
  const float mean = 0.5f * (square.x + square.z), half_gap = square.x - mean;
  const float spread = sqrt (half_gap * half_gap + square.y * square.y);
  const float along = rsqrt (clamp (mean + spread, 1.0f, MAX_SHRINK * MAX_SHRINK));
  const float area = dx.x * dy.y - dx.y * dy.x;
  const float across = rsqrt (clamp (area * area / (mean + spread), 1.0f, MAX_SHRINK * MAX_SHRINK));

  return 0.5f * (along + across) * (float3) (1.0f, 0.0f, 1.0f) +
      0.5f * (along - across) / fmax (spread, 1e-12f) * (float3) (half_gap, square.y, -half_gap);
}

/* As sample_bilinear (), by a filter that is as wide as the output's texel needs. */
INLINE float4
sample_widely (FRAME (in), int plane, float2 position, float2 dx, float2 dy, int field)
{
  if (INTERLACED) {
    position.y = 0.5f * (position.y - field);
    dx.y *= 2.0f;
    dy.x *= 0.5f;
  }

  const float3 shape = shape_filter (dx, dy);
  const float height =
      RADIUS * (shape.x + fabs (shape.y)) / (shape.x * shape.z - shape.y * shape.y);
  /* In a row, each of the filter's two axes limits the distance across. */
  const float2 across = (float2) (shape.x, copysign (fmax (fabs (shape.y), 1e-12f), shape.y));
  const float2 reach = RADIUS / fabs (across), drift = -shape.yz / across;
  const int row_step = ceil (2.0f * height / MAX_TAPS);
  const int column_step = ceil (2.0f * fmin (reach.x, reach.y) / MAX_TAPS);
  float4 sum = 0.0f;
  float total = 0.0f;

  for (int y = ceil (position.y - height); y <= position.y + height; y += row_step) {
    const float down = y - position.y;
    const float2 first = drift * down - reach, last = drift * down + reach;
    const float end = position.x + fmin (last.x, last.y);
    const int row = INTERLACED ? row_in_field (PASS (in), plane, y, field) : y;

    for (int x = ceil (position.x + clamp (first.y, first.x, last.x)); x <= end; x += column_step) {
      const float2 distance = shape.xy * (x - position.x) + shape.yz * down;
      const float weight = weigh_tap (distance.x) * weigh_tap (distance.y);
      float4 texel = load_with_alpha (PASS (in), plane, x, row);

      if (WEIGHTED)
        texel = (float4) (texel.xyz, 1.0f) * AT_LEAST (texel.w, CLEAR_WEIGHT);
      sum += weight * texel;
      total += weight;
    }
  }
  sum /= fmax (total, 1e-6f);
  if (WEIGHTED)
    sum.xyz /= fabs (sum.w) < 0.5f * CLEAR_WEIGHT ? CLEAR_WEIGHT : sum.w;
  return sum;
}

/* @texel where it covers that much of the place, and @fill in the rest. */
INLINE float4
add_fill (float4 texel, float4 fill, float cover)
{
  if (!WEIGHTED)
    return fill + (texel - fill) * cover;

  const float own = cover * clamp (texel.w, CLEAR_WEIGHT, 1.0f),
              alpha = own + (1.0f - cover) * AT_LEAST (fill.w, CLEAR_WEIGHT);
  return (float4) (fill.xyz + (texel.xyz - fill.xyz) * (own / alpha), alpha);
}

/* With @is_rigid, the matrix only turns and moves. */
INLINE float4
make_texel (FRAME (in), int plane, int x, int y, BACK_PARAMETERS, float4 fill, bool is_rigid)
{
  const float2 size = (float2) (WIDTH (in), HEIGHT (in));
  const float2 step = (float2) (1 << SUB_X (in, plane), 1 << SUB_Y (in, plane));
  const float2 site = 0.5f * (step - 1.0f) * convert_float2 (1 - COSITED (in)) + 0.5f;
  const float2 corner = (float2) (x, y) * step, at = corner + site;
  const float depth = is_rigid ? 1.0f : ROW (back_w, at), scale = is_rigid ? 1.0f : 1.0f / depth;
  const float2 from = (float2) (ROW (back_x, at), ROW (back_y, at)) * scale;
  const float2 dx = is_rigid ? back_x.xy : (back_x.xy - from.x * back_w.xy) * scale,
               dy = is_rigid ? back_y.xy : (back_y.xy - from.y * back_w.xy) * scale;

  /* The picture's edges are measured from the middle of the texel's pixels, in their extent. */
  const float2 extent = SUB_X (in, plane) ? clamp (size - corner, (float2) 1.0f, step) : step;
  const float2 shift = corner + 0.5f * extent - at;
  const float2 middle =
      SUB_X (in, plane) ? from + (float2) (dot (dx, shift), dot (dy, shift)) : from;
  const float2 steepness = is_rigid && !SUB_X (in, plane)
      ? (float2) 1.0f
      : rsqrt ((float2) (dot (dx * extent, dx * extent), dot (dy * extent, dy * extent)));
  const float2 covers =
      SATURATE (middle * steepness + 0.5f) + SATURATE ((size - middle) * steepness + 0.5f) - 1.0f;
  const float2 position = (from - site) / step;

  /* A NaN fails these tests too. */
  if (METHOD == NEAREST)
    return depth > 0.0f && all (middle >= 0.0f & middle < size)
        ? sample_nearest (PASS (in), plane, fmax (from - 0.5f, 0.0f), y & 1)
        : fill;
  if (!(depth > 1e-9f && covers.x > 1e-4f && covers.y > 1e-4f))
    return fill;
  return add_fill (METHOD == BILINEAR || is_rigid
          ? sample_bilinear (PASS (in), plane, position, y & 1)
          : sample_widely (
                PASS (in), plane, position, dx * step / step.x, dy * step / step.y, y & 1),
      fill, covers.x * covers.y);
}

INLINE void
transform_run (
    FRAME (out), FRAME (in), int plane, int x, int y, BACK_PARAMETERS, float4 fill, int is_rigid)
{
  Run run = BLANK_RUN;

#define MAKE_TEXEL(i, rigid) make_texel (PASS (in), plane, x + (i), y, BACK, fill, rigid)
  if (METHOD == AUTO && is_rigid) {
    run = run_of (
        MAKE_TEXEL (0, true), MAKE_TEXEL (1, true), MAKE_TEXEL (2, true), MAKE_TEXEL (3, true));
  } else {
#pragma unroll 1
    for (int i = 0; i < 4; i++) {
      const float4 texel = MAKE_TEXEL (i, false);

      FOR_EACH (c, 4)
        run.c[c] = replace (run.c[c], i, pick (texel, c));
    }
  }
  store_run (out, plane, x, y, run);
}

kernel void
transform (FRAME (out), FRAME (in), BACK_PARAMETERS, float4 fill, int is_rigid)
{
  ON_THIS_TILE (out, plane, x, y, 4, 1,
      transform_run (PASS (out), PASS (in), plane, x, y, BACK, fill, is_rigid));
}
