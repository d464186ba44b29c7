/* Hiding what is in a rectangle, at a strength that follows its size.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "mask.h"

#include "alpha.h"
#include "blend.h"

/* As in mask.cl. */
#define CELLS 4
#define ROWS 8

/* In pixels. Smaller cells would leave a tiny rectangle nearly as it was. */
#define LEAST_CELL 8

/* Up to this many work items each way share the sum of a cell. */
#define MAX_SPLIT 32

/* Where an unused cell ends: so far away that no smoothing reaches it. */
#define FAR (4 * GST_CL_MAX_SIZE)

typedef struct {
  cl_int4 area; /* left, top, right and bottom */
  cl_int4 ends[2]; /* of the cells, across and down. The last one's is FAR. */
  cl_float2 cell;
  gint split;
} Grid;

/* The cells share the visible part evenly, since a sliver at its end would show detail. */
static void
divide_axis (Grid *grid, guint axis, gint side, gint longer_side, gint least_cell, gint sub)
{
  const gint start = grid->area.s[axis], visible = grid->area.s[2 + axis] - start;
  gint count = (CELLS * visible + longer_side / 2) / longer_side;

  count = MIN (count, CELLS * visible / side);
  count = MAX (MIN (count, visible / least_cell), 1);
  /* Luma and chroma change cells at the same pixel. */
  for (gint i = 1; i <= CELLS; i++)
    grid->ends[axis].s[i - 1] = i < count ? (start + visible * i / count) >> sub << sub : FAR;
  grid->cell.s[axis] = (gfloat) visible / count;
}

static Grid
make_grid (const GstCLMask *self, const GstCLFrame *frame, GstVideoRectangle rectangle)
{
  const GstVideoRectangle area = gst_cl_clip_rectangle (rectangle, &frame->info);
  const gint longer_side = MAX (rectangle.w, rectangle.h);
  Grid grid = { { { area.x, area.y, area.x + area.w, area.y + area.h } } };

  divide_axis (&grid, 0, rectangle.w, longer_side, LEAST_CELL, frame->layout.sub_x[1]);
  divide_axis (&grid, 1, rectangle.h, longer_side, MAX (LEAST_CELL, self->least_height),
      frame->layout.sub_y[1]);
  grid.split = MAX (grid.cell.s[0], grid.cell.s[1]) / LEAST_CELL;
  grid.split = CLAMP (grid.split, 1, MAX_SPLIT);
  return grid;
}

/* Each kernel of mask.cl starts with these arguments. */
static GstCLLaunch *
launch_new (const GstCLMask *self, const GstCLFrame *in, const Grid *grid, const gchar *entry)
{
  GstCLLaunch *launch = gst_cl_weighted_launch_new (in, "cl/mask.cl", entry);

  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_value (launch, self->sums.buffer);
  gst_cl_launch_int (launch, grid->split);
  gst_cl_launch_value (launch, grid->area);
  gst_cl_launch_value (launch, grid->ends[0]);
  gst_cl_launch_value (launch, grid->ends[1]);
  return launch;
}

gboolean
gst_cl_mask_run (GstCLMask *self, const GstCLFrame *out, const GstCLFrame *in,
    GstVideoRectangle rectangle, GError **error)
{
  const Grid grid = make_grid (self, in, rectangle);
  const guint n_planes = in->layout.n_planes, items = CELLS * grid.split;
  const gsize most_parts = (gsize) CELLS * MAX_SPLIT * CELLS * MAX_SPLIT;

  if (!gst_cl_device_array_reserve (
          &self->sums, in->queue, n_planes * most_parts * sizeof (cl_float4), error) ||
      !gst_cl_launch_run (
          launch_new (self, in, &grid, "sum_parts"), items, n_planes * items, error))
    return FALSE;
  if (grid.split > 1 &&
      !gst_cl_launch_run (
          launch_new (self, in, &grid, "add_parts"), CELLS * CELLS, n_planes, error))
    return FALSE;

  GstCLLaunch *launch = launch_new (self, in, &grid, "paint");
  /* Half a pixel is as near as a texel's centre comes to the end of a cell. */
  cl_float2 reach = self->is_smooth ? grid.cell : (cl_float2){ { 0.25f, 0.25f } };

  gst_cl_launch_define (launch, "PAINTS", 1);
  gst_cl_launch_define (launch, "IN_PLACE", in == out);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_value (launch, reach);
  gst_cl_launch_int (launch, self->components);
  /* The first run of a row starts at a multiple of 4, in chroma too. */
  return gst_cl_launch_run (launch, (grid.area.s[2] - (grid.area.s[0] & ~7) + 3) / 4,
      n_planes * ((grid.area.s[3] - grid.area.s[1] + ROWS - 1) / ROWS), error);
}

void
gst_cl_mask_clear (GstCLMask *self)
{
  gst_cl_device_array_clear (&self->sums);
}
