/* Turns, scales and recolours `in` into a rectangle of `out`. It follows colour.clh and
 * scale.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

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
load_weighted_texel (FRAME (in), int plane, int x, int y)
{
  float4 texel = load_texel (in, plane, x, y);

  if (!WEIGHTED)
    return texel;

  float weight = AT_LEAST (load_alpha (PASS (in), plane, x, y, INTERLACED), CLEAR_WEIGHT);
  return (float4) (texel.xyz * weight, weight);
}

/* From a position in pixels to one in chroma texels, each of which fills both its pixels. */
INLINE float
repeat_chroma (float position)
{
  const float texel = floor (0.5f * position);

  return texel + AT_LEAST (position - 2.0f * texel - 1.0f, 0.0f);
}

/* The texel to the @left of an output sample, the @rows about it, and its way to the next of each.
 */
INLINE float2
locate (SOURCE_PARAMETERS, int plane, int x, int y, int *left, int2 *rows)
{
  float2 position =
      convert_float2 (SWAP ? (int2) (y, x) : (int2) (x, y)) * MAP (plane).xy + MAP (plane).zw;

  if (REPEATS_X && IS_CHROMA (plane))
    position.x = repeat_chroma (position.x);
  if (REPEATS_Y && IS_CHROMA (plane))
    position.y = repeat_chroma (position.y);

  float column = floor (position.x);
  *left = column;
  return (float2) (position.x - column,
      find_rows (position.y, y, PLANE_HEIGHT (in, plane), field_shift, rows));
}

INLINE float4
gather_nearest (SOURCE_PARAMETERS, int plane, int x, int y)
{
  int left;
  int2 rows;
  const float2 way = locate (SOURCE, plane, x, y, &left, &rows);

  return load_texel (
      in, plane, left + (way.x > NEARLY_HALF), way.y > NEARLY_HALF ? rows.y : rows.x);
}

INLINE Run
fetch_bilinear (SOURCE_PARAMETERS, int plane, int x, int y)
{
  Run run = BLANK_RUN;

  FOR_EACH_TURN (i, 4) {
    int left;
    int2 rows;
    const float2 way = locate (SOURCE, plane, x + i, y, &left, &rows);
    const float4 top = mix (load_weighted_texel (PASS (in), plane, left, rows.x),
        load_weighted_texel (PASS (in), plane, left + 1, rows.x), way.x);
    const float4 bottom = mix (load_weighted_texel (PASS (in), plane, left, rows.y),
        load_weighted_texel (PASS (in), plane, left + 1, rows.y), way.x);
    const float4 texel = mix (top, bottom, way.y);

    FOR_EACH (c, 4)
      run.c[c] = replace (run.c[c], i, pick (texel, c));
  }
  return unweigh_run (run);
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
  const int4 area = TILE (plane);
  Run run = BLANK_RUN;

  FOR_EACH_COMPONENT (in, plane, c)
    run.c[c] = filtered[(c * TILE_SIZE + (y - area.y) * area.z + x - area.x) >> 2];
  return run;
}

/* Four samples at (@x, @y) of the plane's grid. */
INLINE Run
fetch (SOURCE_PARAMETERS, int plane, int x, int y)
{
  /* Without borders, what lies beyond the input's edge is not stored. */
  if (!BORDERS && TAKES (plane, PATH_COPY))
    return SUB_X (out, 1) > SUB_X (in, 1)
        ? load_beside (in, plane, x, y + (int) MAP (plane).w, 0)
        : load_inside (in, plane, x, y + (int) MAP (plane).w, false);
  if (BORDERS && TAKES (plane, PATH_COPY))
    return load_run (in, plane, x + (int) MAP (plane).z, y + (int) MAP (plane).w);
  if (TAKES (plane, PATH_DOUBLE))
    return fetch_doubled (SOURCE, plane, x, y);
  if (TAKES (plane, PATH_NEAREST))
    return run_of (gather_nearest (SOURCE, plane, x, y), gather_nearest (SOURCE, plane, x + 1, y),
        gather_nearest (SOURCE, plane, x + 2, y), gather_nearest (SOURCE, plane, x + 3, y));
  if (TAKES (plane, PATH_BILINEAR))
    return fetch_bilinear (SOURCE, plane, x, y);
  return fetch_filtered (SOURCE, plane, x, y);
}

INLINE void
fetch_into (Run *run, SOURCE_PARAMETERS, int plane, int x, int y)
{
  Run part = fetch (SOURCE, plane, x, y);

  FOR_EACH_COMPONENT (in, plane, c)
    run->c[c] = part.c[c];
}

/* The components that are on the chroma grid. */
INLINE Run
fetch_grid (SOURCE_PARAMETERS, int x, int y)
{
  Run run = BLANK_RUN;

  ON_EACH_PLANE (in, plane, if (ON_CHROMA_GRID (plane)) fetch_into (&run, SOURCE, plane, x, y));
  return run;
}

/* Fills in the others. */
INLINE Run
fetch_rest (Run run, SOURCE_PARAMETERS, int x, int y)
{
  ON_EACH_PLANE (in, plane, if (!ON_CHROMA_GRID (plane)) fetch_into (&run, SOURCE, plane, x, y));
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
  return fetch_rest (grid, SOURCE, x + 4 * column, y);
}

INLINE Run
make_pixels (SOURCE_PARAMETERS, Run grid, int column, int x, int y, COLOUR_PARAMETERS)
{
  Run run = fetch_pixels (SOURCE, grid, column, x, y);

  return CONVERTS_BLOCKS ? run : convert_colour (run, COLOUR);
}

/* Chroma that is not on the grid is made of the pixels', and weighted by their alpha. */
#define WEIGHS_HALVES (WEIGHTED && SUB_X (out, 1) && !SUB_X (in, 1))
#define FOR_EACH_HALVED(c) \
  UNROLL \
  for (int c = 1; c <= 2 * SUB_X (out, 1) + WEIGHS_HALVES; c++)

/* The chroma of the eight pixels at (@x, @y). */
INLINE Run
halve_pixels (Run left, Run right, SOURCE_PARAMETERS, int x, int y, COLOUR_PARAMETERS)
{
  Run before = BLANK_RUN, halved = BLANK_RUN;

  if (COSITED_X)
    before = convert_colour (fetch_rest (before, SOURCE, max (x - 4, 0), y), COLOUR);
  if (WEIGHS_HALVES) {
    left = weigh_run_by (left, SATURATE (left.c[ALPHA]));
    right = weigh_run_by (right, SATURATE (right.c[ALPHA]));
    before = weigh_run_by (before, SATURATE (before.c[ALPHA]));
  }
  FOR_EACH_HALVED (c)
    halved.c[c] = halve_row (left.c[c], right.c[c], x > 0 ? before.c[c].s3 : before.c[c].s0);
  return halved;
}

INLINE Block
convert_block (SOURCE_PARAMETERS, int x, int y, COLOUR_PARAMETERS)
{
  Run grid = fetch_grid (SOURCE, x >> 1, y >> SUB_Y (out, 1));
  Block block = BLANK_BLOCK;

  ON_EACH_RUN (row, column,
      block.run[row][column] = make_pixels (SOURCE, grid, column, x, BLOCK_ROW (y, row), COLOUR));
#if CONVERTS_BLOCKS
  block = convert_block_colour (block, COLOUR);
#endif

#if SUB_X(out, 1)
  Run halved[2], above = BLANK_RUN, chroma = BLANK_RUN;

  if (COSITED_Y)
    above =
        halve_pixels (convert_colour (fetch_pixels (SOURCE, grid, 0, x, max (y - 1, 0)), COLOUR),
            convert_colour (fetch_pixels (SOURCE, grid, 1, x, max (y - 1, 0)), COLOUR), SOURCE, x,
            max (y - 1, 0), COLOUR);
  ON_EACH (row, BLOCK_HEIGHT (out),
      halved[row] = halve_pixels (
          block.run[row][0], block.run[row][1], SOURCE, x, BLOCK_ROW (y, row), COLOUR));

  /* In a field, chroma lies a quarter of the way from one row to the other. */
  const float lower = !HAS_FIELD_BLOCKS || SUB_X (in, 1) ? 0.5f : y & 2 ? 0.75f : 0.25f;

  FOR_EACH_HALVED (c)
    chroma.c[c] = !SUB_Y (out, 1) ? halved[0].c[c]
        : COSITED_Y               ? 0.5f * halved[0].c[c] + 0.25f * (above.c[c] + halved[1].c[c])
        : HAS_FIELD_BLOCKS        ? mix (halved[0].c[c], halved[1].c[c], lower)
                                  : 0.5f * (halved[0].c[c] + halved[1].c[c]);
  if (WEIGHS_HALVES)
    chroma = unweigh_run (chroma);
  FOR_EACH_SUBSAMPLED (out, c)
    block.run[0][0].c[c] = chroma.c[c];
#endif
  return block;
}

INLINE void
make_block (
    SOURCE_PARAMETERS, FRAME (out), int left, int top, int4 place, float4 border, COLOUR_PARAMETERS)
{
  Block block = convert_block (SOURCE, left, top, COLOUR);

  if (DITHER)
    block = dither_block (block, top);
#if BORDERS
  FOR_EACH_SAMPLED (c, row, column) {
    const int plane = PLANE_OF (out, c);
    const int4 u = ((RUN_X (out, plane, left, column) + LANES) << SUB_X (out, plane)) - place.x;
    const int v = BLOCK_ROW (top, row) - place.y;
    const int4 is_inside = as_uint4 (u) < (uint) place.z & (int4) (-((uint) v < (uint) place.w));

    block.run[row][column].c[c] =
        is_inside ? block.run[row][column].c[c] : (float4) (pick (border, c));
  }
#endif
  STORE_BLOCK (left, top, block);
}

#define IS_WIDE (LUMA_PATH == PATH_TAPS || CHROMA_PATH == PATH_TAPS)

/* The groups of further inputs, for other places in the output, follow those of the first. */
#if HAS_TWINS
#define FOR_EACH_TWIN(F) F (1) F (2) F (3) F (4) F (5) F (6) F (7)
#else
#define FOR_EACH_TWIN(F)
#endif
#define DECLARE_TWIN(n) \
  , global const uchar *first##n, global const uchar *second##n, global const uchar *third##n, \
      int4 offsets##n
#define TAKE_TWIN(n) \
  if (twin == n) \
    in_P2 = third##n, in_P1 = second##n, in_P0 = first##n, GEOMETRY (out).s0123 = offsets##n;

/* With a wide filter, a work group makes a tile of @tile_size. With BY_SIXTEEN, a work item makes
 * sixteen pixels of a row, by widergb.clh where they are far from the sides. Else it makes BLOCKS
 * blocks, one below the other. */
kernel void
convert (FRAME (in), float8 maps, int field_shift, global const float4 *taps, int16 tables,
    int2 tile_size, FRAME (out), int4 place, float4 border,
    COLOUR_PARAMETERS FOR_EACH_TWIN (DECLARE_TWIN))
{
#if IS_WIDE
  local float4 columns[COLUMNS_SIZE], filtered[N_COMPONENTS (in) * TILE_SIZE / 4];
#if HAS_TWINS
  const int rows = (HEIGHT (out) - 1) / tile_size.y + 1, twin = (int) get_group_id (1) / rows;

  FOR_EACH_TWIN (TAKE_TWIN)
#else
  const int rows = 0, twin = 0;
#endif
  const int2 corner = (int2) (get_group_id (0), get_group_id (1) - twin * rows) * tile_size;
  /* Co-sited chroma takes from the pixels before the tile too. */
  const int2 before = 4 * (int2) (COSITED_X, COSITED_Y);
  const int4 tile = (int4) (corner - before, tile_size + before);
  const int per_row = tile_size.x / BLOCK_WIDTH (out);

  filter_tile (PASS (in), taps, tables, tile,
      !BORDERS || all (corner + tile_size > place.xy & corner < place.xy + place.zw), columns,
      filtered);
  FOR_MY_SHARE (i, per_row * tile_size.y / BLOCK_HEIGHT (out)) {
    const int row = divide (i, 1.0f / per_row);
    const int left = (corner.x & ~3) + (i - row * per_row) * BLOCK_WIDTH (out);

    if (left >= 0 && left < WIDTH (out))
      make_block (
          SOURCE, PASS (out), left, corner.y + row * BLOCK_HEIGHT (out), place, border, COLOUR);
  }
#else
  local const float4 *filtered = 0;
  const int4 tile = 0;

#if BY_SIXTEEN
  const int x = 16 * get_global_id (0), y = get_global_id (1);
  float early;
  int2 rows;
  const int column = find_doubled_column (MAP (1).z, x, &early);
  const float down =
      find_rows (y * MAP (1).y + MAP (1).w, y, PLANE_HEIGHT (in, 1), field_shift, &rows);

  if (column >= 0 && column + 16 <= PLANE_WIDTH (in, 1) && y < HEIGHT (out))
    convert_sixteen (PASS (out), PASS (in), x, y, column, early,
        clamp_rows (rows, PLANE_HEIGHT (in, 1) - 1), down, VALUES (0));
  else
    for (int left = x; left < min (x + 16, WIDTH (out)) && y < HEIGHT (out); left += 4)
      make_block (SOURCE, PASS (out), left, y, place, border, COLOUR);
#else
  const int left = get_global_id (0) * BLOCK_WIDTH (out);
  const int top = get_global_id (1) * BLOCK_HEIGHT (out) * BLOCKS;

  if (left < 0 || left >= WIDTH (out) || BLOCK_ROW (top, 0) >= HEIGHT (out))
    return;
  FOR_EACH (i, BLOCKS)
    make_block (SOURCE, PASS (out), left, top + i * BLOCK_HEIGHT (out), place, border, COLOUR);
#endif
#endif
}
