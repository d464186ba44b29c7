/* Replaces a rectangle by the means of its cells. It follows alpha.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* `area` is the left, top, right and bottom of the rectangle, and `columns` and `rows` are where
 * its cells end, all in pixels. `sums` has `split` × `split` parts for each cell of each plane. */
#define CELLS 4
#define GRID_PARAMETERS \
  FRAME (in), global float4 *sums, int split, int4 area, int4 columns, int4 rows
#define GRID PASS (in), sums, split, area, columns, rows
#define PARTS(plane, cell) (sums + (CELLS * CELLS * (plane) + (cell)) * split * split)

/* The texels that these pixels touch. */
INLINE int4
texels_of (int4 pixels, int plane)
{
  const int2 sub = (int2) (SUB_X (in, plane), SUB_Y (in, plane));

  return (int4) (pixels.xy >> sub, (pixels.zw + sub) >> sub);
}

#if !PAINTS

/* Each work item makes one part of the mean of a cell, from every `split`th run and row. */
INLINE void
sum_part (GRID_PARAMETERS, int plane)
{
  const int2 id = (int2) (get_global_id (0), get_global_id (1));
  const int2 item = id % split, cell = (int2) (id.x / split, id.y / split % CELLS);
  const int2 first = (int2) (cell.x ? pick_int (columns, cell.x - 1) : area.x,
      cell.y ? pick_int (rows, cell.y - 1) : area.y);
  const int2 end = min ((int2) (pick_int (columns, cell.x), pick_int (rows, cell.y)), area.zw);

  if (cell.x < CELLS && id.y / split / CELLS == plane) {
    const int4 span = texels_of ((int4) (first, end), plane);
    Run sum = ZERO_RUN;

    for (int y = span.y + item.y; y < span.w; y += split)
      for (int x = (span.x & ~3) + 4 * item.x; x < span.z; x += 4 * split) {
        const Run run = load_weighted (PASS (in), plane, x, y, 0);
        const int4 is_inside = x + LANES >= span.x & x + LANES < span.z;

        FOR_EACH (c, 4)
          sum.c[c] += select ((float4) 0.0f, run.c[c], is_inside);
      }
    PARTS (plane, CELLS * cell.y + cell.x)
    [split * item.y + item.x] =
        (texel_of (sum, 0) + texel_of (sum, 1) + texel_of (sum, 2) + texel_of (sum, 3)) /
        (float) (max (span.z - span.x, 1) * max (span.w - span.y, 1));
  }
}

kernel void
sum_parts (GRID_PARAMETERS)
{
  ON_EACH_PLANE (in, plane, sum_part (GRID, plane));
}

/* Leaves the mean of each cell in its first part. */
kernel void
add_parts (GRID_PARAMETERS)
{
  const int cell = get_global_id (0), plane = get_global_id (1);
  float4 mean = 0.0f;

  if (cell >= CELLS * CELLS || plane >= N_PLANES (in))
    return;
  for (int y = 0; y < split; y++) {
    float4 row = 0.0f;

    for (int x = 0; x < split; x++)
      row += PARTS (plane, cell)[split * y + x];
    mean += row;
  }
  *PARTS (plane, cell) = mean;
}

#else

#define ROWS 8

/* In place, `in` must not be read, since it promises that nothing else writes its memory. */
#if IN_PLACE
#define load_original(plane, x, y) load_run (out, plane, x, y)
#else
#define load_original(plane, x, y) load_run (in, plane, x, y)
#endif

/* How much each cell counts at @position, after two passes of a box as wide as @reach. */
INLINE float4
share_cells (int4 ends, float position, float reach)
{
  const float4 distance = (convert_float4 (ends) - position) / reach;
  const float4 near = AT_LEAST (1.0f - fabs (distance), 0.0f), beyond = 0.5f * near * near;
  const float4 before = select (1.0f - beyond, beyond, distance < 0.0f);

  return before - (float4) (0.0f, before.xyz);
}

/* Stores the texels of @run from column @left to before @right. */
INLINE void
store_between (FRAME (out), int plane, int x, int y, Run run, int left, int right)
{
  if (x >= left && x + 4 <= right) {
    store_run (out, plane, x, y, run);
    return;
  }
  for (int i = max (left - x, 0); i < min (right - x, 4); i++)
    store_texel (out, plane, x + i, y, texel_of (run, i));
}

/* A work item makes ROWS rows of a run. Each plane has as many rows of items as the first needs. */
INLINE void
paint_tile (GRID_PARAMETERS, FRAME (out), int plane, float2 reach, int components)
{
  const int n_tiles = (area.w - area.y + ROWS - 1) / ROWS;
  const int own_plane = (int) get_global_id (1) / n_tiles, tile = (int) get_global_id (1) % n_tiles;
  const int4 span = texels_of (area, plane);
  const int x = (span.x & ~3) + 4 * get_global_id (0), top = span.y + ROWS * tile;
  const float2 step = (float2) (1 << SUB_X (out, plane), 1 << SUB_Y (out, plane));
  Run bands[CELLS]; /* the run in each row of cells */
  float4 across[4];

  if (plane != own_plane || x >= span.z || top >= span.w)
    return;
  FOR_EACH (i, 4)
    across[i] = share_cells (columns, (x + i + 0.5f) * step.x, reach.x);
  FOR_EACH (band, CELLS) {
    float4 texels[4];

    FOR_EACH (i, 4) {
      texels[i] = 0.0f;
      FOR_EACH (column, CELLS)
        texels[i] += pick (across[i], column) * *PARTS (plane, CELLS * band + column);
    }
    bands[band] = run_of (texels[0], texels[1], texels[2], texels[3]);
  }

  for (int y = top; y < min (top + ROWS, span.w); y++) {
    const float4 down = share_cells (rows, (y + 0.5f) * step.y, reach.y);
    Run run;

    FOR_EACH (c, 4)
      run.c[c] = down.x * bands[0].c[c] + down.y * bands[1].c[c] + down.z * bands[2].c[c] +
          down.w * bands[3].c[c];
    run = unweigh_run (run);
    FOR_EACH_COMPONENT (out, plane, c)
      if (!(components >> c & 1))
        run.c[c] = load_original (plane, x, y).c[c];
    store_between (PASS (out), plane, x, y, run, span.x, span.z);
  }
}

kernel void
paint (GRID_PARAMETERS, FRAME (out), float2 reach, int components)
{
  ON_EACH_PLANE (out, plane, paint_tile (GRID, PASS (out), plane, reach, components));
}

#endif
