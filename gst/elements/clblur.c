/* clblur: blurs or pixelates, all of a frame or only rectangles.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/cl/copy.h"
#include "gst/ops/blend.h"
#include "gst/ops/separable.h"

#include <math.h>

/* In standard deviations. What lies beyond is a fiftieth of an 8-bit code. */
#define REACH 4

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
  GArray *areas; /* of GstVideoRectangle */
  gboolean is_mask, has_bad_region;
  GstCLSeparable blur;
};

DEFINE_ELEMENT (clblur, GstCLBlur, gst_cl_blur, GST_TYPE_CL_FILTER)
#define SELF GstCLBlur

static void
add_area (GstCLBlur *self, GstVideoRectangle area)
{
  area = gst_cl_clip_rectangle (area, &gst_cl_filter_get_bridge (GST_CL_FILTER (self))->sink->info);
  if (area.w > 0)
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
  gpointer state = NULL;
  GstMeta *meta;

  g_array_set_size (self->areas, 0);
  self->has_bad_region = FALSE;
  GST_OBJECT_LOCK (self);
  guint count = G_IS_VALUE (&self->regions) ? gst_value_array_get_size (&self->regions) : 0;
  for (guint i = 0; i < count; i++)
    self->has_bad_region |= !add_region (self, gst_value_array_get_value (&self->regions, i));
  GST_OBJECT_UNLOCK (self);

  while (self->current.roi &&
      (meta = gst_buffer_iterate_meta_filtered (
           input, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    const GstVideoRegionOfInterestMeta *region = (GstVideoRegionOfInterestMeta *) meta;

    add_area (self,
        (GstVideoRectangle){
            region->x, region->y, MIN (region->w, G_MAXINT), MIN (region->h, G_MAXINT) });
  }
  self->is_mask = count > 0 || self->current.roi;
  if (!self->is_mask)
    add_area (self, (GstVideoRectangle){ 0, 0, G_MAXINT, G_MAXINT });
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLBlur *self = GST_CL_BLUR (filter);
  const GstCLBridge *bridge = gst_cl_filter_get_bridge (filter);
  GstCLSeparable *blur = &self->blur;

  SNAPSHOT (self);
  find_areas (self, input);
  blur->shape = self->current.shape;
  blur->radius_x = self->current.radius;
  blur->radius_y = self->current.radius_y < 0 ? self->current.radius : self->current.radius_y;
  blur->passes = self->current.passes;
  blur->components = self->current.planes;

  if (blur->shape == GST_CL_SHAPE_WEIGHTS)
    blur->radius_x = blur->radius_y = ceil (REACH * self->current.sigma);

  if (!self->has_bad_region &&
      !((blur->radius_x || blur->radius_y) && blur->passes && blur->components && self->areas->len))
    return GST_CL_WORK_NONE;
  return !self->is_mask && gst_cl_separable_is_one_pass (blur, bridge->context, &bridge->sink->info)
      ? GST_CL_WORK_NEW_FRAME
      : GST_CL_WORK_IN_PLACE;
}

static gdouble
weigh (gconstpointer sigma, guint component, gint distance)
{
  return exp (-0.5 * pow (distance / *(const gdouble *) sigma, 2));
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLBlur *self = GST_CL_BLUR (filter);

  if (self->has_bad_region)
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "The property \"regions\" must be whole numbers, with no negative size, as in "
        "\"<<x,y,width,height>,<x,y,width,height>>\"");
  if (self->blur.shape == GST_CL_SHAPE_WEIGHTS &&
      !gst_cl_separable_set_weights (&self->blur, out->context, weigh, &self->current.sigma, error))
    return FALSE;
  if (self->is_mask && in != out && !gst_cl_frame_copy (out, in, error))
    return FALSE;

  for (guint i = 0; i < self->areas->len; i++) {
    if (!gst_cl_separable_run (&self->blur, out, self->is_mask && !out->images ? out : in,
            g_array_index (self->areas, GstVideoRectangle, i), error))
      return FALSE;
  }
  return TRUE;
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_separable_clear (&GST_CL_BLUR (filter)->blur);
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
      "For gaussian: the standard deviation, in each plane's samples", 0, 256, 2);
  NUMBER (int, settings.radius, "radius",
      "For box: the samples on each side. For pixelate: half a cell, in pixels", 0, 1024, 5);
  NUMBER (int, settings.radius_y, "radius-y", "The same, down; -1 follows `radius`", -1, 1024, -1);
  NUMBER (int, settings.passes, "passes", "How often the blur is applied", 0, 64, 1);
  PLANES (settings.planes, PLANES_ALL);
  FIELD (regions,
      gst_param_spec_array ("regions", "regions",
          "Blur only inside these rectangles: <<x,y,width,height>,...>", NULL, PROPERTY_FLAGS));
  SWITCH (settings.roi, "roi", "Blur only inside `regions` and each GstVideoRegionOfInterestMeta",
      FALSE);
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
