/* Filters that work down the columns and then along the rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "separable.h"

#include "gst/cl/copy.h"

/* As in separable.cl. */
#define ROWS 8
enum {
  FINISH_NONE,
  FINISH_MERGE,
  FINISH_SHARPEN,
};

gboolean
gst_cl_separable_set_weights (GstCLSeparable *self, GstCLContext *context,
    gdouble (*weigh) (gconstpointer data, guint component, gint distance), gconstpointer data,
    GError **error)
{
  const gint radius = self->radius_x;
  g_autofree cl_float4 *weights = g_new0 (cl_float4, 2 * radius + ROWS);

  for (guint c = 0; c < 4; c++) {
    gdouble sum = 0;

    for (gint tap = 0; tap <= 2 * radius; tap++)
      sum += weights[tap].s[c] = weigh (data, c, ABS (tap - radius));
    for (gint tap = 0; tap <= 2 * radius; tap++)
      weights[tap].s[c] /= sum;
  }
  return gst_cl_table_set (
      &self->weights, context, weights, (2 * radius + ROWS) * sizeof *weights, error);
}

/* The planes of @frame, with 16 bits for each sample. */
static gboolean
ensure_scratch (GstCLFrame **scratch, const GstCLFrame *frame, gboolean transposed, GError **error)
{
  GstCLLayout layout = { frame->layout.n_components, frame->layout.n_planes, .word_size = 2 };
  GstVideoInfo info = frame->info;

  for (guint c = 0; c < layout.n_components; c++) {
    guint p = layout.plane[c] = frame->layout.plane[c];

    layout.channel[c] = layout.channels[p]++;
    layout.depth[c] = 16;
    layout.sub_x[p] = transposed ? frame->layout.sub_y[p] : frame->layout.sub_x[p];
    layout.sub_y[p] = transposed ? frame->layout.sub_x[p] : frame->layout.sub_y[p];
  }
  /* No run of six-byte texels can be loaded or stored at once. */
  if (layout.channels[0] == 3)
    layout.channels[0] = 4;
  if (transposed) {
    info.width = frame->info.height;
    info.height = frame->info.width;
  }
  return gst_cl_frame_ensure_scratch (scratch, frame->context, &info, &layout, FALSE, error);
}

/* @original is NULL but for the last pass. */
static gboolean
run_pass (const GstCLSeparable *self, const GstCLFrame *out, const GstCLFrame *in,
    const GstCLFrame *original, gint radius, GError **error)
{
  GstCLLaunch *launch = gst_cl_launch_new (out->context, "cl/separable.cl", "filter_columns");
  /* A running sum starts with all its rows, so it has to run for about as many. */
  gint length =
      self->shape == GST_CL_SHAPE_WEIGHTS ? ROWS : MAX (ROWS, GST_ROUND_UP_8 (radius / 2));

  gst_cl_launch_define (launch, "GST_CL_IS_SLOW_TO_BUILD", 1);
  gst_cl_launch_define (launch, "SHAPE", self->shape);
  gst_cl_launch_define (launch, "FINISH",
      !original            ? FINISH_NONE
          : self->sharpens ? FINISH_SHARPEN
                           : FINISH_MERGE);
  gst_cl_launch_define (launch, "IN_PLACE", original == out);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_int (launch, radius);
  gst_cl_launch_int (launch, length);
  gst_cl_launch_value (launch, self->weights.buffer);
  gst_cl_launch_int (launch, self->components);
  if (original)
    gst_cl_launch_value (launch, self->amounts);
  if (original && original != out)
    gst_cl_launch_input (launch, "original", original);
  gst_cl_launch_set_group (launch, 8, 16);
  return gst_cl_launch_run_tiles (launch, in, 4, length, error);
}

gboolean
gst_cl_separable_is_one_pass (
    const GstCLSeparable *self, GstCLContext *context, const GstVideoInfo *info)
{
  const GstCLLayout layout = gst_cl_layout_of (info->finfo);
  /* What fits into a GPU's registers. */
  gint limit = layout.channels[0] > 2 && self->shape == GST_CL_SHAPE_WEIGHTS ? 4 : 6;

  return !context->device->is_cpu && self->passes == 1 && self->shape != GST_CL_SHAPE_CELLS &&
      MAX (self->radius_x, self->radius_y) <= limit &&
      gst_cl_frame_can_be_regular (&layout, info->width);
}

static gboolean
run_one_pass (GstCLSeparable *self, const GstCLFrame *out, const GstCLFrame *in, GError **error)
{
  /* One pass needs aligned rows that it does not overwrite. A copy gives it those: two passes would
   * be slower, and would round differently. */
  if (in == out || !gst_cl_frame_is_regular (in)) {
    if (!gst_cl_frame_ensure_scratch (&self->aligned, in->context, &in->info, NULL, FALSE, error) ||
        !gst_cl_frame_copy (self->aligned, in, error))
      return FALSE;
    in = self->aligned;
  }

  GstCLLaunch *launch = gst_cl_launch_new (out->context, "cl/narrow.cl", "filter_narrow");
  gboolean is_box = self->shape == GST_CL_SHAPE_BOX;
  /* A work item also filters the rows above and below its own. */
  gint rows = is_box && self->radius_y > 2 ? 12 : 8;

  gst_cl_launch_define (launch, "GST_CL_IS_SLOW_TO_BUILD", 1);
  /* Rounding spares a sigma that changes half of its builds. */
  gst_cl_launch_define (
      launch, "RADIUS_X", is_box ? self->radius_x : GST_ROUND_UP_2 (self->radius_x));
  gst_cl_launch_define (
      launch, "RADIUS_Y", is_box ? self->radius_y : GST_ROUND_UP_2 (self->radius_y));
  gst_cl_launch_define (launch, "ROWS", rows);
  gst_cl_launch_define (launch, "IS_BOX", is_box);
  gst_cl_launch_define (launch, "SHARPENS", self->sharpens);
  gst_cl_launch_define (launch, "COMPONENTS", self->components);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_value (launch, self->weights.buffer);
  gst_cl_launch_int (launch, self->radius_x);
  gst_cl_launch_value (launch, self->amounts);
  return gst_cl_launch_run_tiles (launch, in, 4, rows, error);
}

gboolean
gst_cl_separable_run (GstCLSeparable *self, const GstCLFrame *out, const GstCLFrame *in,
    GstVideoRectangle area, GError **error)
{
  if (area.w == in->info.width && area.h == in->info.height &&
      gst_cl_separable_is_one_pass (self, out->context, &in->info))
    return run_one_pass (self, out, in, error);
  if (!ensure_scratch (&self->transposed, in, TRUE, error) ||
      (self->passes > 1 && !ensure_scratch (&self->between, in, FALSE, error)))
    return FALSE;

  GstCLFrame target = gst_cl_frame_view (out, area), source = gst_cl_frame_view (in, area);
  GstCLFrame transposed =
      gst_cl_frame_view (self->transposed, (GstVideoRectangle){ 0, 0, area.h, area.w });
  GstCLFrame between = self->passes > 1
      ? gst_cl_frame_view (self->between, (GstVideoRectangle){ 0, 0, area.w, area.h })
      : target;

  for (gint pass = 1; pass <= self->passes; pass++) {
    gboolean is_last = pass == self->passes;

    if (!run_pass (
            self, &transposed, pass == 1 ? &source : &between, NULL, self->radius_y, error) ||
        !run_pass (self, is_last ? &target : &between, &transposed,
            !is_last        ? NULL
                : in == out ? &target
                            : &source,
            self->radius_x, error))
      return FALSE;
  }
  return TRUE;
}

void
gst_cl_separable_clear (GstCLSeparable *self)
{
  gst_cl_table_clear (&self->weights);
  g_clear_pointer (&self->transposed, gst_cl_frame_free);
  g_clear_pointer (&self->between, gst_cl_frame_free);
  g_clear_pointer (&self->aligned, gst_cl_frame_free);
}
