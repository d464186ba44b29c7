/* Filters that work down the columns and then along the rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "separable.h"

#include "alpha.h"
#include "gst/cl/kernel/copy.h"

/* As in separable.cl. */
#define MOST_ROWS 8
enum {
  FINISH_NONE,
  FINISH_MERGE,
  FINISH_SHARPEN,
};

static gboolean
set_axis (GstCLSeparable *self, GstCLQueue *queue, guint axis, GstCLWeighFunc weigh,
    gconstpointer data, GError **error)
{
  const gint radius = axis ? self->radius_y : self->radius_x;
  g_autofree cl_float4 *weights = g_new0 (cl_float4, 2 * radius + MOST_ROWS);

  for (guint c = 0; c < 4; c++) {
    gdouble sum = 0;

    for (gint tap = 0; tap <= 2 * radius; tap++)
      sum += weights[tap].s[c] = weigh (data, axis, c, ABS (tap - radius));
    for (gint tap = 0; tap <= 2 * radius; tap++)
      weights[tap].s[c] /= sum;
  }
  return gst_cl_device_array_set (
      &self->weights[axis], queue, weights, (2 * radius + MOST_ROWS) * sizeof *weights, error);
}

gboolean
gst_cl_separable_set_weights (GstCLSeparable *self, GstCLQueue *queue, GstCLWeighFunc weigh,
    gconstpointer data, GError **error)
{
  return set_axis (self, queue, 0, weigh, data, error) &&
      (self->radius_y == self->radius_x || set_axis (self, queue, 1, weigh, data, error));
}

static gboolean
has_planar_alpha (const GstVideoInfo *info)
{
  return gst_cl_needs_weighting (info) && GST_VIDEO_INFO_N_PLANES (info) > 1;
}

/* The planes of @frame, with 16 bits for each sample. */
static gboolean
ensure_scratch (
    GstCLFrame *scratch[2], const GstCLFrame *frame, gboolean transposed, GError **error)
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
  for (gint i = 0; i <= has_planar_alpha (&info); i++) {
    if (!gst_cl_frame_ensure_scratch (&scratch[i], frame->queue, &info, &layout, FALSE, error))
      return FALSE;
  }
  return TRUE;
}

/* What a pass reads or writes. */
typedef struct {
  GstCLFrame frame, weights;
  gboolean has_weights;
} Stage;

static Stage
view_scratch (GstCLFrame *const scratch[2], gint width, gint height)
{
  const GstVideoRectangle area = { 0, 0, width, height };
  const gboolean has_weights = has_planar_alpha (&scratch[0]->info);

  return (Stage){ gst_cl_frame_view (scratch[0], area),
    gst_cl_frame_view (scratch[has_weights], area), has_weights };
}

/* @original is NULL but for the last pass. */
static gboolean
run_pass (const GstCLSeparable *self, const Stage *out, const Stage *in, const Stage *original,
    gint radius, GError **error)
{
  GstCLLaunch *launch =
      gst_cl_weighted_launch_new (&in->frame, "cl/separable.cl", "filter_columns");
  gint rows = in->frame.context->device->has_few_registers ? 4 : MOST_ROWS;
  /* A running sum starts with all its rows, so it has to run for about as many. */
  gint length = self->shape == GST_CL_SHAPE_WEIGHTS ? rows : MAX (8, GST_ROUND_UP_8 (radius / 2));

  gst_cl_launch_define (launch, "ROWS", rows);
  gst_cl_launch_define (launch, "SHAPE", self->shape);
  gst_cl_launch_define (launch, "FINISH",
      !original            ? FINISH_NONE
          : self->sharpens ? FINISH_SHARPEN
                           : FINISH_MERGE);
  gst_cl_launch_define (launch, "IN_PLACE", original && original == out);
  gst_cl_launch_define (launch, "READS_WEIGHTS", in->has_weights);
  gst_cl_launch_define (launch, "WRITES_WEIGHTS", out->has_weights);
  gst_cl_launch_output (launch, "out", &out->frame);
  gst_cl_launch_input (launch, "in", &in->frame);
  if (in->has_weights)
    gst_cl_launch_input (launch, "in_weights", &in->weights);
  gst_cl_launch_int (launch, radius);
  gst_cl_launch_int (launch, length);
  gst_cl_launch_value (launch, self->weights[radius != self->radius_x].buffer);
  gst_cl_launch_int (launch, self->components);
  if (out->has_weights)
    gst_cl_launch_output (launch, "out_weights", &out->weights);
  if (original)
    gst_cl_launch_value (launch, self->amounts);
  if (original && original != out)
    gst_cl_launch_input (launch, "original", &original->frame);
  gst_cl_launch_set_group (launch, 8, 16);
  return gst_cl_launch_run_tiles (launch, &in->frame, 4, length, error);
}

/* Rounding lets two sigmas share a build. */
static gint
radius_to_build (const GstCLSeparable *self, guint axis)
{
  const gint radius = axis ? self->radius_y : self->radius_x;

  return self->shape == GST_CL_SHAPE_BOX ? radius : GST_ROUND_UP_2 (radius);
}

void
gst_cl_separable_watch_radii (
    GstCLSeparable *self, gpointer element, const gchar *const *properties)
{
  const gint *built = self->built_radii;

  for (; *properties && gst_object_has_active_control_bindings (element); properties++) {
    g_autoptr (GstControlBinding) binding = gst_object_get_control_binding (element, *properties);

    self->radii_vary |= binding != NULL;
  }
  self->radii_vary |= (built[0] || built[1]) && (self->radius_x || self->radius_y) &&
      (built[0] != radius_to_build (self, 0) || built[1] != radius_to_build (self, 1));
}

gboolean
gst_cl_separable_is_one_pass (
    const GstCLSeparable *self, GstCLContext *context, const GstVideoInfo *info)
{
  const GstCLLayout layout = gst_cl_layout_of (info->finfo);
  /* What fits into a GPU's registers. */
  gint limit = layout.channels[0] > 2 && self->shape == GST_CL_SHAPE_WEIGHTS ? 4 : 6;

  return !context->device->is_cpu && !context->device->has_few_registers && !self->radii_vary &&
      self->passes == 1 && self->shape != GST_CL_SHAPE_CELLS &&
      MAX (self->radius_x, self->radius_y) <= limit &&
      (self->shape == GST_CL_SHAPE_BOX || self->radius_x == self->radius_y) &&
      !has_planar_alpha (info) && gst_cl_frame_can_be_regular (&layout, info->width);
}

static gboolean
run_one_pass (GstCLSeparable *self, const GstCLFrame *out, const GstCLFrame *in, GError **error)
{
  /* One pass needs aligned rows that it does not overwrite. A copy gives it those: two passes would
   * be slower, and would round differently. */
  if (in == out || !gst_cl_frame_is_regular (in)) {
    if (!gst_cl_frame_ensure_scratch (&self->aligned, in->queue, &in->info, NULL, FALSE, error) ||
        !gst_cl_frame_copy (self->aligned, in, error))
      return FALSE;
    in = self->aligned;
  }

  GstCLLaunch *launch = gst_cl_weighted_launch_new (in, "cl/narrow.cl", "filter_narrow");
  gboolean is_box = self->shape == GST_CL_SHAPE_BOX;
  /* A work item also filters the rows above and below its own. */
  gint rows = is_box && self->radius_y > 2 ? 12 : 8;

  for (guint axis = 0; axis < 2; axis++) {
    self->built_radii[axis] = radius_to_build (self, axis);
    gst_cl_launch_define (launch, axis ? "RADIUS_Y" : "RADIUS_X", self->built_radii[axis]);
  }
  gst_cl_launch_define (launch, "ROWS", rows);
  gst_cl_launch_define (launch, "IS_BOX", is_box);
  gst_cl_launch_define (launch, "SHARPENS", self->sharpens);
  gst_cl_launch_define (launch, "COMPONENTS", self->components);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_value (launch, self->weights[0].buffer);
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
  if (!ensure_scratch (self->transposed, in, TRUE, error) ||
      (self->passes > 1 && !ensure_scratch (self->between, in, FALSE, error)))
    return FALSE;

  const Stage target = { gst_cl_frame_view (out, area) }, source = { gst_cl_frame_view (in, area) };
  const Stage transposed = view_scratch (self->transposed, area.h, area.w);
  const Stage between = self->passes > 1 ? view_scratch (self->between, area.w, area.h) : target;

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
  for (guint i = 0; i < 2; i++) {
    gst_cl_device_array_clear (&self->weights[i]);
    g_clear_pointer (&self->transposed[i], gst_cl_frame_free);
    g_clear_pointer (&self->between[i], gst_cl_frame_free);
  }
  g_clear_pointer (&self->aligned, gst_cl_frame_free);
  self->radii_vary = self->built_radii[0] = self->built_radii[1] = 0;
}
