/* Turns, scales and recolours `in` into a rectangle of `out`. It follows colour.clh and
 * scale.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* Subsampled chroma goes straight to the output's chroma sites if the output has such: the "chroma
 * grid". Everything else is fetched for each output pixel. */
#define ON_CHROMA_GRID(plane) (IS_CHROMA (plane) && SUB_X (out, 1))

INLINE Run
mix_rows (Run top, Run bottom, float weight)
{
  FOR_EACH (c, 4)
    top.c[c] += (bottom.c[c] - top.c[c]) * weight;
  return top;
}

/* With scalar limits, Oclgrind gets the second row wrong. */
INLINE int2
clamp_rows (int2 rows, int last)
{
  return clamp (rows, (int2) 0, (int2) last);
}

/* The two rows about @position for output row @y, and the weight of the second. Interlaced rows
 * come from their own field. */
INLINE float
find_rows (float position, int y, int height, int field_shift, int2 *rows)
{
  const int field = (y + field_shift) & 1;

  if (INTERLACED)
    position = (position - field) * 0.5f;

  float top = floor (position);
  *rows = (int) top + (int2) (0, 1);
  if (INTERLACED)
    *rows = 2 * clamp_rows (*rows, max (height - 1 - field, 0) >> 1) + field;
  return position - top;
}

/* Rounding must not decide a tie. */
#define NEARLY_HALF 0.499f

INLINE float4
gather (SOURCE_PARAMETERS, int plane, int x, int y)
{
  float2 position =
      convert_float2 (SWAP ? (int2) (y, x) : (int2) (x, y)) * MAP (plane).xy + MAP (plane).zw;
  int2 rows;
  float down = find_rows (position.y, y, PLANE_HEIGHT (in, plane), field_shift, &rows);
  float column = floor (position.x), along = position.x - column;
  int left = column;

  if (PATH (plane) == PATH_NEAREST)
    return load_texel (
        in, plane, left + (along > NEARLY_HALF), down > NEARLY_HALF ? rows.y : rows.x);
  return mix (
      mix (load_texel (in, plane, left, rows.x), load_texel (in, plane, left + 1, rows.x), along),
      mix (load_texel (in, plane, left, rows.y), load_texel (in, plane, left + 1, rows.y), along),
      down);
}

/* The texel before that of the pixel @x, which lies on its texel or is @early by a quarter. */
INLINE int
find_doubled_column (float offset, int x, float *early)
{
  const float whole = offset + 1.5f * WHOLE - 1.5f * WHOLE;

  *early = whole - offset;
  return (x >> 1) + (int) whole - 1;
}

INLINE Run
fetch_doubled (SOURCE_PARAMETERS, int plane, int x, int y)
{
  float early;
  const int column = find_doubled_column (MAP (plane).z, x, &early);
  int2 rows;
  float down = find_rows (
      y * MAP (plane).y + MAP (plane).w, y, PLANE_HEIGHT (in, plane), field_shift, &rows);
  Run run = gather_run (in, plane, column, rows.x);

  if (SUB_Y (in, plane))
    run = mix_rows (run, gather_run (in, plane, column, rows.y), down);
  FOR_EACH (c, 4)
    run.c[c] = run.c[c].s1122 +
        (run.c[c].s0213 - run.c[c].s1122) * (float4) (early, 0.5f - early, early, 0.5f - early);
  return run;
}

INLINE Run
fetch_filtered (SOURCE_PARAMETERS, int plane, int x, int y)
{
  global const float *column = taps + TABLES (plane).z + y;
  const int last = (SWAP ? PLANE_WIDTH (in, plane) : PLANE_HEIGHT (in, plane)) - 1;
  const int step = INTERLACED ? 2 : 1, first = *column, field = INTERLACED ? first & 1 : 0;
  Run sum = { { 0.0f, 0.0f, 0.0f, 0.0f } };

#pragma unroll 4
  for (int tap = 0; tap < TABLES (plane).w; tap++) {
    int row = min (clamp (first + step * tap, field, last - ((last ^ field) & (step - 1))), last);
    float weight = column[(tap + 1) * grid_size.y];

    FOR_EACH_COMPONENT (in, plane, c)
      sum.c[c] += weight *
          *(global const float4 *) (across + (size_t) c * across_size + max (row, 0) * grid_size.x +
              x);
  }
  return sum;
}

/* Four samples at (@x, @y) of the plane's grid. */
INLINE Run
fetch (SOURCE_PARAMETERS, int plane, int x, int y)
{
  /* Without borders, what lies beyond the input's edge is not stored. */
  if (PATH (plane) == PATH_COPY && !BORDERS)
    return load_beside (in, plane, x, y + (int) MAP (plane).w, 0);
  if (PATH (plane) == PATH_COPY)
    return load_run (in, plane, x + (int) MAP (plane).z, y + (int) MAP (plane).w);
  if (PATH (plane) == PATH_DOUBLE)
    return fetch_doubled (SOURCE, plane, x, y);
  if (PATH (plane) == PATH_TAPS)
    return fetch_filtered (SOURCE, plane, x, y);
  return run_of (gather (SOURCE, plane, x, y), gather (SOURCE, plane, x + 1, y),
      gather (SOURCE, plane, x + 2, y), gather (SOURCE, plane, x + 3, y));
}

/* Fills in the components that are, or that are not, on the chroma grid. */
INLINE Run
fetch_components (Run run, SOURCE_PARAMETERS, bool on_chroma_grid, int x, int y)
{
  FOR_EACH_PLANE (in, plane)
    if ((bool) ON_CHROMA_GRID (plane) == on_chroma_grid) {
      Run part = fetch (SOURCE, plane, x, y);

      FOR_EACH_COMPONENT (in, plane, c)
        run.c[c] = part.c[c];
    }
  return run;
}

/* The output's chroma sites are between two pixels, or on the first, which then also takes a
 * quarter from the one @before. */
INLINE float4
halve_row (float4 left, float4 right, float before)
{
  float8 row = (float8) (left, right);

  if (!COSITED_X)
    return 0.5f * (row.even + row.odd);
  return 0.5f * row.even + 0.25f * (row.odd + (float4) (before, row.s135));
}

/* The pixels of the left or right run of the block that starts at @x. */
INLINE Run
fetch_pixels (SOURCE_PARAMETERS, Run grid, int column, int x, int y)
{
  FOR_EACH (c, 3)
    grid.c[c] = column ? grid.c[c].s2233 : grid.c[c].s0011;
  return fetch_components (grid, SOURCE, false, x + 4 * column, y);
}

INLINE Block
convert_block (SOURCE_PARAMETERS, int x, int y, COLOUR_PARAMETERS)
{
  Run grid = fetch_components (BLANK_RUN, SOURCE, true, x >> 1, y >> SUB_Y (out, 1));
  Run halved[3];
  Block block = { { { BLANK_RUN, BLANK_RUN }, { BLANK_RUN, BLANK_RUN } } };

  FOR_EACH_RUN (out, 0, row, column) {
    Run run = fetch_pixels (SOURCE, grid, column, x, y + row);

    block.run[row][column] = CONVERTS_BLOCKS ? run : convert_colour (run, COLOUR);
  }
#if CONVERTS_BLOCKS
  block = convert_block_colour (block, COLOUR);
#endif

  /* Row -1 is only for co-sited chroma. */
  UNROLL
  for (int row = -COSITED_Y; row < BLOCK_HEIGHT (out); row++) {
    Run runs[2], before = BLANK_RUN;

    FOR_EACH (column, BLOCK_WIDTH (out) / 4)
      runs[column] = row >= 0
          ? block.run[max (row, 0)][column]
          : convert_colour (fetch_pixels (SOURCE, grid, column, x, max (y - 1, 0)), COLOUR);
    if (COSITED_X)
      before = convert_colour (
          fetch_components (before, SOURCE, false, max (x - 4, 0), max (y + row, 0)), COLOUR);
    FOR_EACH_SUBSAMPLED (out, c)
      halved[row + 1].c[c] =
          halve_row (runs[0].c[c], runs[1].c[c], x > 0 ? before.c[c].s3 : before.c[c].s0);
  }

  FOR_EACH_SUBSAMPLED (out, c)
    block.run[0][0].c[c] = !SUB_Y (out, 1) ? halved[1].c[c]
        : COSITED_Y ? 0.5f * halved[1].c[c] + 0.25f * (halved[0].c[c] + halved[2].c[c])
                    : 0.5f * (halved[1].c[c] + halved[2].c[c]);
  return block;
}

/* Bayer's 4×4 matrix for a run of row @y, in codes from -1/2 to 1/2. */
INLINE float4
dither_row (int y)
{
  int4 fine = 2 * ((LANES ^ y) & 1) + (y & 1), coarse = ((LANES ^ y) & 2) + (y >> 1 & 1);

  return (convert_float4 (4 * fine + coarse) - 7.5f) * (1.0f / 16);
}

INLINE void
make_block (
    SOURCE_PARAMETERS, FRAME (out), int left, int top, int4 place, float4 border, COLOUR_PARAMETERS)
{
  Block block = convert_block (SOURCE, left, top, COLOUR);

  FOR_EACH_PLANE (out, plane)
    FOR_EACH_RUN (out, plane, row, column) {
      const int x = RUN_X (out, plane, left, column), y = RUN_Y (out, plane, top, row);
      const int4 u = ((x + LANES) << SUB_X (out, plane)) - place.x;
      const int v = (y << SUB_Y (out, plane)) - place.y;
      const int4 is_inside = as_uint4 (u) < (uint) place.z & (int4) (-((uint) v < (uint) place.w));
      Run run = block.run[row][column];

      FOR_EACH_COMPONENT (out, plane, c) {
        if (DITHER && c != ALPHA)
          run.c[c] += dither_row (y) * (1.0f / MAX_CODE (out, c));
        if (BORDERS)
          run.c[c] = is_inside ? run.c[c] : (float4) (pick (border, c));
      }
      store_run (out, plane, x, y, run);
    }
}

/* A work item makes BLOCKS blocks, one below the other. With BY_SIXTEEN it makes sixteen pixels of
 * a row, by widergb.clh where they are far from the sides. */
kernel void
convert (SOURCE_PARAMETERS, FRAME (out), int4 place, float4 border, COLOUR_PARAMETERS)
{
#if BY_SIXTEEN
  const int x = 16 * get_global_id (0), y = get_global_id (1);
  float early;
  int2 rows;
  const int column = find_doubled_column (MAP (1).z, x, &early);
  const float down =
      find_rows (y * MAP (1).y + MAP (1).w, y, PLANE_HEIGHT (in, 1), field_shift, &rows);

  if (column >= 0 && column + 16 <= PLANE_WIDTH (in, 1) && y < HEIGHT (out))
    convert_sixteen (PASS (out), PASS (in), x, y, column, early,
        clamp_rows (rows, PLANE_HEIGHT (in, 1) - 1), down, decode);
  else
    for (int left = x; left < min (x + 16, WIDTH (out)) && y < HEIGHT (out); left += 4)
      make_block (SOURCE, PASS (out), left, y, place, border, COLOUR);
#else
  GST_CL_BEGIN_BLOCKS (out, left, top, BLOCKS);
  FOR_EACH (i, BLOCKS)
    make_block (SOURCE, PASS (out), left, top + i * BLOCK_HEIGHT (out), place, border, COLOUR);
#endif
}
