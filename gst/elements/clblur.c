/* clblur: blurs or pixelates, all of a frame or only rectangles.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/cl/base/metas.h"
#include "gst/cl/kernel/copy.h"
#include "gst/ops/blend.h"
#include "gst/ops/mask.h"
#include "gst/ops/separable.h"

#include <math.h>

/* In standard deviations. What lies beyond is a fiftieth of an 8-bit code. */
#define REACH 4

/* For a whole frame, when no strength is given. */
#define FRAME_SIGMA 2
#define FRAME_RADIUS 5

GST_CL_DEFINE_ENUM (method, "GstCLBlurMethod", { GST_CL_SHAPE_WEIGHTS, "Gaussian", "gaussian" },
    { GST_CL_SHAPE_BOX, "The mean of a box", "box" },
    { GST_CL_SHAPE_CELLS, "The mean of each cell", "pixelate" })

G_DECLARE_FINAL_TYPE (GstCLBlur, gst_cl_blur, GST, CL_BLUR, GstCLFilter)

struct _GstCLBlur {
  GstCLFilter parent;
  GValue regions;
  struct {
    GstCLFilterShape shape;
    gdouble sigma;
    gint radius, radius_y, passes;
    guint planes;
    gboolean roi;
  } settings, current;
  GArray *areas; /* of GstVideoRectangle, which touch the frame and are not clipped to it */
  gboolean is_mask, is_automatic, has_bad_region;
  gdouble sigmas[2]; /* across and down */
  GstCLSeparable blur;
  GstCLMask mask;
};

DEFINE_ELEMENT (clblur, GstCLBlur, gst_cl_blur, GST_TYPE_CL_FILTER)
#define SELF GstCLBlur

static void
add_area (GstCLBlur *self, GstVideoRectangle area)
{
  const GstVideoInfo *info = &gst_cl_filter_get_state (GST_CL_FILTER (self))->sink->info;

  if (gst_cl_clip_rectangle (area, info).w > 0)
    g_array_append_val (self->areas, area);
}

static gboolean
add_region (GstCLBlur *self, const GValue *region)
{
  gint numbers[4];

  if (!GST_VALUE_HOLDS_ARRAY (region) || gst_value_array_get_size (region) != 4)
    return FALSE;
  for (guint i = 0; i < 4; i++) {
    if (!G_VALUE_HOLDS_INT (gst_value_array_get_value (region, i)))
      return FALSE;
    numbers[i] = g_value_get_int (gst_value_array_get_value (region, i));
  }
  add_area (self, (GstVideoRectangle){ numbers[0], numbers[1], numbers[2], numbers[3] });
  return numbers[2] >= 0 && numbers[3] >= 0;
}

static void
find_areas (GstCLBlur *self, GstBuffer *input)
{
  const GstVideoInfo *info = &gst_cl_filter_get_state (GST_CL_FILTER (self))->sink->info;
  g_autoptr (GArray) found = self->current.roi ? gst_cl_metas_list_regions (input, info) : NULL;

  g_array_set_size (self->areas, 0);
  self->has_bad_region = FALSE;
  GST_OBJECT_LOCK (self);
  guint count = G_IS_VALUE (&self->regions) ? gst_value_array_get_size (&self->regions) : 0;
  for (guint i = 0; i < count; i++)
    self->has_bad_region |= !add_region (self, gst_value_array_get_value (&self->regions, i));
  GST_OBJECT_UNLOCK (self);

  for (guint i = 0; found && i < found->len; i++)
    add_area (self, g_array_index (found, GstVideoRectangle, i));
  self->is_mask = count > 0 || self->current.roi;
  if (!self->is_mask)
    add_area (self, (GstVideoRectangle){ 0, 0, G_MAXINT, G_MAXINT });
}

/* The method's own property wins, and the other one stands in for it. */
static void
choose_strength (GstCLBlur *self)
{
  const gdouble sigma = self->current.sigma;
  const gint radius = self->current.radius, radius_y = self->current.radius_y;
  GstCLSeparable *blur = &self->blur;

  if (blur->shape == GST_CL_SHAPE_WEIGHTS) {
    self->sigmas[0] = sigma >= 0 ? sigma : radius >= 0 ? radius : FRAME_SIGMA;
    self->sigmas[1] = sigma < 0 && radius_y >= 0 ? radius_y : self->sigmas[0];
    blur->radius_x = ceil (REACH * self->sigmas[0]);
    blur->radius_y = ceil (REACH * self->sigmas[1]);
  } else {
    blur->radius_x = radius >= 0 ? radius : sigma >= 0 ? (gint) ceil (2 * sigma) : FRAME_RADIUS;
    blur->radius_y = radius_y >= 0 ? radius_y : blur->radius_x;
  }
  self->is_automatic = self->is_mask && sigma < 0 && radius < 0;
  self->mask.is_smooth = blur->shape != GST_CL_SHAPE_CELLS;
  self->mask.least_height = 2 * radius_y;
}

static gint
compare_sizes (gconstpointer first, gconstpointer second)
{
  const GstVideoRectangle *a = first, *b = second;

  return MAX (a->w, a->h) - MAX (b->w, b->h);
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLBlur *self = GST_CL_BLUR (filter);
  const GstCLElementState *state = gst_cl_filter_get_state (filter);
  GstCLSeparable *blur = &self->blur;

  SNAPSHOT (self);
  find_areas (self, input);
  blur->shape = self->current.shape;
  blur->passes = self->current.passes;
  blur->components = self->mask.components = self->current.planes;
  choose_strength (self);
  gst_cl_separable_watch_radii (
      blur, self, (const gchar *[]){ "sigma", "radius", "radius-y", NULL });
  /* Where rectangles overlap, the strongest mask has to be on top. */
  if (self->is_automatic)
    g_array_sort (self->areas, compare_sizes);

  if (!self->has_bad_region &&
      !((blur->radius_x || blur->radius_y) && blur->passes && blur->components && self->areas->len))
    return GST_CL_WORK_NONE;
  return !self->is_mask && gst_cl_separable_is_one_pass (blur, state->context, &state->sink->info)
      ? GST_CL_WORK_NEW_FRAME
      : GST_CL_WORK_IN_PLACE;
}

static gdouble
weigh (gconstpointer sigmas, guint axis, guint component, gint distance)
{
  return distance ? exp (-0.5 * pow (distance / ((const gdouble *) sigmas)[axis], 2)) : 1;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLBlur *self = GST_CL_BLUR (filter);
  const GstCLFrame *source = self->is_mask && !out->images ? out : in;

  if (self->has_bad_region)
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "The property \"regions\" must be whole numbers, with no negative size, as in "
        "\"<<x,y,width,height>,<x,y,width,height>>\"");
  if (!self->is_automatic && self->blur.shape == GST_CL_SHAPE_WEIGHTS &&
      !gst_cl_separable_set_weights (&self->blur, out->queue, weigh, self->sigmas, error))
    return FALSE;
  if (self->is_mask && in != out && !gst_cl_frame_copy (out, in, error))
    return FALSE;

  for (guint i = 0; i < self->areas->len; i++) {
    const GstVideoRectangle area = g_array_index (self->areas, GstVideoRectangle, i);

    if (!(self->is_automatic ? gst_cl_mask_run (&self->mask, out, source, area, error)
                             : gst_cl_separable_run (&self->blur, out, source,
                                   gst_cl_clip_rectangle (area, &in->info), error)))
      return FALSE;
  }
  return TRUE;
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_separable_clear (&GST_CL_BLUR (filter)->blur);
  gst_cl_mask_clear (&GST_CL_BLUR (filter)->mask);
}

static void
finalize (GObject *object)
{
  g_value_unset (&GST_CL_BLUR (object)->regions);
  g_array_unref (GST_CL_BLUR (object)->areas);
  G_OBJECT_CLASS (gst_cl_blur_parent_class)->finalize (object);
}

static void
gst_cl_blur_class_init (GstCLBlurClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  CHOICE (settings.shape, "method", "The kind of blur", method_get_type (), GST_CL_SHAPE_WEIGHTS);
  NUMBER (double, settings.sigma, "sigma",
      "For gaussian: the standard deviation, in each plane's samples. -1 follows `radius`, else "
      "the size of each rectangle, else is 2",
      -1, 256, -1);
  NUMBER (int, settings.radius, "radius",
      "For box: the samples on each side. For pixelate: half a cell, in pixels. -1 is twice "
      "`sigma`, else follows the size of each rectangle, else is 5",
      -1, 1024, -1);
  NUMBER (int, settings.radius_y, "radius-y", "The same, down; -1 follows `radius`", -1, 1024, -1);
  NUMBER (int, settings.passes, "passes", "How often the blur is applied", 0, 64, 1);
  PLANES (settings.planes, PLANES_ALL);
  FIELD (regions,
      gst_param_spec_array ("regions", "regions",
          "Blur only inside these rectangles: <<x,y,width,height>,...>", NULL, PROPERTY_FLAGS));
  SWITCH (settings.roi, "roi",
      "Blur only inside `regions` and each region of interest or detection", FALSE);
  DESCRIBE (klass, "blur", "Filter/Effect",
      "Blurs or pixelates a frame, or only rectangles as a privacy mask");
  filter_class->prepare = prepare;
  filter_class->process = process;
  filter_class->stop = stop;
}

static void
gst_cl_blur_init (GstCLBlur *self)
{
  self->areas = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));
}
