/* One pass of a separable filter. It filters down the columns, where neighbours load whole
 * runs together, and stores the result transposed, so that the second pass is the same kernel.
 * It follows alpha.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#define SHAPE_WEIGHTS 0
#define SHAPE_BOX 1
#define SHAPE_CELLS 2

/* FINISH says what becomes of the components that are not chosen, and of the result. */
#define FINISH_NONE 0
#define FINISH_MERGE 1
#define FINISH_SHARPEN 2

/* Between passes, colours are plain and alpha is their weight. Where alpha has a plane of its own,
 * another frame holds the weight of each sample. */
#if READS_WEIGHTS
#define SOURCE_PARAMETERS FRAME (in), FRAME (in_weights)
#define SOURCE PASS (in), PASS (in_weights)
#else
#define SOURCE_PARAMETERS FRAME (in)
#define SOURCE PASS (in)
#endif

#if WRITES_WEIGHTS
#define FINISH_PARAMETERS int components, FRAME (out_weights)
#define FINISHING components, PASS (out_weights)
#elif FINISH == FINISH_NONE
#define FINISH_PARAMETERS int components
#define FINISHING components
#elif IN_PLACE
#define FINISH_PARAMETERS int components, float4 amounts
#define FINISHING components, amounts
#define load_original(plane, x, y) load_run (out, plane, x, y)
#else
#define FINISH_PARAMETERS int components, float4 amounts, FRAME (original)
#define FINISHING components, amounts, PASS (original)
#define load_original(plane, x, y) load_run (original, plane, x, y)
#endif

INLINE Run
load_row (SOURCE_PARAMETERS, int plane, int x, int y)
{
#if READS_WEIGHTS
  Run run = load_inside (in, plane, x, y, false);

  if (!HOLDS_ALPHA (plane))
    run.c[ALPHA] = load_inside (in_weights, plane, x, y, false).c[plane];
  return weigh_run (run);
#else
  return WEIGHTED ? load_weighted (PASS (in), plane, x, y, 0)
                  : load_inside (in, plane, x, y, false);
#endif
}

/* Stores what was filtered at (@x, @y) of `in`. */
INLINE void
store_square (FRAME (out), FINISH_PARAMETERS, int plane, int x, int y, const Run *rows)
{
  FOR_EACH (i, 4) {
    Run run = unweigh_run (run_of (texel_of (rows[0], i), texel_of (rows[1], i),
        texel_of (rows[2], i), texel_of (rows[3], i)));

#if WRITES_WEIGHTS
    Run weights = run;

    weights.c[plane] = run.c[ALPHA];
    if (!HOLDS_ALPHA (plane))
      store_run (out_weights, plane, y, x + i, weights);
#elif FINISH != FINISH_NONE
    FOR_EACH_COMPONENT (out, plane, c)
      if (FINISH == FINISH_SHARPEN || !(components >> c & 1)) {
        float4 own = load_original (plane, y, x + i).c[c];

        run.c[c] = components >> c & 1 ? own + pick (amounts, c) * (own - run.c[c]) : own;
      }
#endif
    store_run (out, plane, y, x + i, run);
  }
}

INLINE Run
add_run (Run sum, Run run, float4 weights)
{
  FOR_EACH (c, 4)
    sum.c[c] += pick (weights, c) * run.c[c];
  return sum;
}

INLINE Run
sum_rows (SOURCE_PARAMETERS, int plane, int x, int first, int end)
{
  Run sum = ZERO_RUN;

  for (int y = first; y < end; y++)
    sum = add_run (sum, load_row (SOURCE, plane, x, y), 1.0f);
  return sum;
}

/* A running sum keeps the rounding errors of the greatest weight that it has had. It starts anew
 * when its weight has fallen to this share of that. */
#define STALE 0.0625f

/* Moves the box down to row @y, and gives its mean. */
INLINE Run
slide_box (Run *sum, float4 *greatest, SOURCE_PARAMETERS, int plane, int x, int y, int radius)
{
  const float share = 1.0f / (2 * radius + 1);
  Run mean;

  *sum = add_run (*sum, load_row (SOURCE, plane, x, y + radius), 1.0f);
  if (WEIGHTED && any (sum->c[ALPHA] < STALE * *greatest)) {
    *sum = sum_rows (SOURCE, plane, x, y - radius, y + radius + 1);
    *greatest = 0.0f;
  }
  *greatest = AT_LEAST (*greatest, sum->c[ALPHA]);
  FOR_EACH (c, 4)
    mean.c[c] = share * sum->c[c];
  *sum = add_run (*sum, load_row (SOURCE, plane, x, y - radius), -1.0f);
  return mean;
}

/* The mean of the cell that row @y is in. */
INLINE Run
follow_cells (Run *mean, int *cell_end, SOURCE_PARAMETERS, int plane, int x, int y, int size)
{
  const int count = min (size, PLANE_HEIGHT (in, plane) - *cell_end);

  if (y >= *cell_end && count > 0) {
    const Run sum = sum_rows (SOURCE, plane, x, *cell_end, *cell_end + count);

    FOR_EACH (c, 4)
      mean->c[c] = sum.c[c] / count;
    *cell_end += size;
  }
  return *mean;
}

INLINE void
filter_column (FRAME (out), SOURCE_PARAMETERS, int plane, int x, int top, int radius, int length,
    global const float4 *weights, FINISH_PARAMETERS)
{
  const int end = min (top + length, PLANE_HEIGHT (in, plane));
  Run rows[ROWS];
  int chosen = 0;

  FOR_EACH (i, ROWS)
    rows[i] = ZERO_RUN;
  FOR_EACH_COMPONENT (in, plane, c)
    chosen |= components >> c & 1;

  if (!chosen) {
    for (int y = top; FINISH != FINISH_NONE && !IN_PLACE && y < end; y += 4)
      store_square (PASS (out), FINISHING, plane, x, y, rows);
  } else if (SHAPE == SHAPE_WEIGHTS) {
    float4 sliding[ROWS];

    FOR_EACH (i, ROWS)
      sliding[i] = 0.0f;
    for (int tap = 0; tap < 2 * radius + ROWS; tap++) {
      Run run = load_row (SOURCE, plane, x, top - radius + tap);

      FOR_EACH (i, ROWS - 1)
        sliding[ROWS - 1 - i] = sliding[ROWS - 2 - i];
      sliding[0] = weights[tap];
      FOR_EACH (i, ROWS)
        rows[i] = add_run (rows[i], run, sliding[i]);
    }
    ON_EACH (
        i, ROWS / 4, store_square (PASS (out), FINISHING, plane, x, top + 4 * i, &rows[4 * i]));
  } else if (SHAPE == SHAPE_BOX) {
    Run sum = sum_rows (SOURCE, plane, x, top - radius, top + radius);
    float4 greatest = 0.0f;

    for (int y = top; y < end; y += 4) {
      ON_EACH (i, 4, rows[i] = slide_box (&sum, &greatest, SOURCE, plane, x, y + i, radius));
      store_square (PASS (out), FINISHING, plane, x, y, rows);
    }
  } else {
    const int size = max (2 * radius >> SUB_Y (in, plane), 1);
    int cell_end = top / size * size;
    Run mean = ZERO_RUN;

    for (int y = top; y < end; y += 4) {
      ON_EACH (i, 4, rows[i] = follow_cells (&mean, &cell_end, SOURCE, plane, x, y + i, size));
      store_square (PASS (out), FINISHING, plane, x, y, rows);
    }
  }
}

/* A work item makes `length` rows of a run. For SHAPE_WEIGHTS that is ROWS, which is 4 or 8, and
 * `weights` have a float4 of components for each tap and then 7 of zeros. */
kernel void
filter_columns (FRAME (out), SOURCE_PARAMETERS, int radius, int length,
    global const float4 *weights, FINISH_PARAMETERS)
{
  ON_THIS_TILE (in, plane, x, top, 4, SHAPE == SHAPE_WEIGHTS ? ROWS : length & ~7,
      filter_column (PASS (out), SOURCE, plane, x, top, radius, length, weights, FINISHING));
}
