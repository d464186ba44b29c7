/* clremap: takes each pixel from where two maps say.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/cl/base/mixer.h"
#include "gst/cl/format/fixate.h"
#include "gst/ops/alpha.h"
#include "gst/ops/colour.h"
#include "gst/ops/maps.h"

GST_CL_DEFINE_ENUM (method, "GstCLRemapMethod",
    { FALSE, "The nearest sample", "nearest-neighbour" },
    { TRUE, "Between four samples", "bilinear" })

G_DECLARE_FINAL_TYPE (GstCLRemap, gst_cl_remap, GST, CL_REMAP, GstCLMixer)

struct _GstCLRemap {
  GstCLMixer parent;
  struct {
    gboolean bilinear;
    gint fraction_bits;
    guint fill;
  } settings, current;
  GstCLMixerPad *xmap, *ymap;
  GstCLMaps maps;
  gint width, height; /* of the maps, or 0 before they have come */
};

DEFINE_ELEMENT (clremap, GstCLRemap, gst_cl_remap, GST_TYPE_CL_MIXER)
#define SELF GstCLRemap

static GstCaps *
transform_caps (gpointer element, GstPadDirection direction, GstCaps *caps)
{
  return gst_cl_caps_without (caps, "width", "height", NULL);
}

static void
fixate_caps (gpointer element, GstCaps *incaps, GstCaps *outcaps)
{
  GstCLRemap *self = element;
  GstVideoInfo in;

  if (!gst_cl_video_info_from_caps (&in, incaps))
    return;
  if (self->width > 0)
    in.width = self->width, in.height = self->height;

  GstStructure *out = gst_cl_fixate_format (outcaps, &in);
  gst_structure_fixate_field_nearest_int (out, "width", in.width);
  gst_structure_fixate_field_nearest_int (out, "height", in.height);
  gst_cl_fixate_colour (out, &in);
}

static void
picked (GstCLMixer *mixer)
{
  GstCLRemap *self = GST_CL_REMAP (mixer);
  const GstVideoInfo *map = &gst_cl_mixer_pad_get_frame (self->xmap)->info;

  if (map->width != self->width || map->height != self->height)
    gst_pad_mark_reconfigure (GST_AGGREGATOR_SRC_PAD (self));
  self->width = map->width;
  self->height = map->height;
}

static gboolean
draw (gpointer element, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLRemap *self = element;
  const GstCLFrame *xmap = gst_cl_mixer_pad_get_frame (self->xmap),
                   *ymap = gst_cl_mixer_pad_get_frame (self->ymap);

  if (ymap->info.width != self->width || ymap->info.height != self->height ||
      out->info.width != self->width || out->info.height != self->height)
    return gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "xmap (%d×%d), ymap (%d×%d) and the output (%d×%d) must have one size", self->width,
        self->height, ymap->info.width, ymap->info.height, out->info.width, out->info.height);
  SNAPSHOT (self);
  gst_cl_maps_set (&self->maps, xmap, ymap, 1.0 / (1 << self->current.fraction_bits));

  GstCLLaunch *launch = gst_cl_sampling_launch_new (in, "cl/remap.cl", "remap");
  cl_float4 fill = gst_cl_samples_of_argb (self->current.fill, &out->info);

  gst_cl_launch_define (launch, "BILINEAR", self->current.bilinear);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_input (launch, "xmap", xmap);
  gst_cl_launch_input (launch, "ymap", ymap);
  gst_cl_launch_float (launch, 1.0f / (1 << self->current.fraction_bits));
  gst_cl_launch_value (launch, fill);
  return gst_cl_launch_run_tiles (launch, out, 4, 1, error);
}

static GstFlowReturn
render (GstCLMixer *mixer, GstBuffer *input, GstBuffer **output)
{
  return gst_cl_render (
      GST_CL_MIXER_STATE (mixer), input, GST_CL_WORK_NEW_FRAME, draw, mixer, output);
}

static gboolean
stop (GstAggregator *aggregator)
{
  GstCLRemap *self = GST_CL_REMAP (aggregator);

  self->width = self->height = 0;
  gst_cl_maps_set (&self->maps, NULL, NULL, 1);
  return GST_AGGREGATOR_CLASS (gst_cl_remap_parent_class)->stop (aggregator);
}

static void
finalize (GObject *object)
{
  gst_cl_maps_finalize (&GST_CL_REMAP (object)->maps);
  G_OBJECT_CLASS (gst_cl_remap_parent_class)->finalize (object);
}

static void
gst_cl_remap_class_init (GstCLRemapClass *klass)
{
  GstCLMixerClass *mixer_class = &klass->parent_class;

  G_OBJECT_CLASS (klass)->finalize = finalize;
  CHOICE (settings.bilinear, "method", "How to sample", method_get_type (), TRUE);
  NUMBER (int, settings.fraction_bits, "fraction-bits",
      "The low bits of a map's sample that are a fraction of a pixel", 0, 15, 0);
  COLOUR (settings.fill, "fill-color", "The colour where a map points outside", 0xff000000);
  DESCRIBE (klass, "remapper", "Filter/Effect",
      "Takes each pixel from where two maps say, into a frame of their size");
  gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), "xmap", GST_PAD_SINK, GST_PAD_ALWAYS,
      "GRAY16_LE", GST_TYPE_CL_MIXER_PAD);
  gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), "ymap", GST_PAD_SINK, GST_PAD_ALWAYS,
      "GRAY16_LE", GST_TYPE_CL_MIXER_PAD);
  GST_AGGREGATOR_CLASS (klass)->stop = stop;
  mixer_class->parent_class.transform_caps = transform_caps;
  mixer_class->parent_class.fixate_caps = fixate_caps;
  mixer_class->picked = picked;
  mixer_class->render = render;
}

static void
gst_cl_remap_init (GstCLRemap *self)
{
  gst_cl_maps_init (&self->maps);
  gst_cl_scene_set_coordinates (&GST_CL_MIXER_STATE (self)->scene,
      &(GstCLCoordinateMap){ .warp = &gst_cl_maps_funcs, .warp_data = &self->maps });
  self->xmap = gst_cl_aggregator_add_pad (&self->parent.parent, "xmap");
  self->ymap = gst_cl_aggregator_add_pad (&self->parent.parent, "ymap");
}
