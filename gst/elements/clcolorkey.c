/* clcolorkey: makes a colour transparent.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/colour.h"

G_DECLARE_FINAL_TYPE (GstCLColorKey, gst_cl_color_key, GST, CL_COLOR_KEY, GstCLFilter)

struct _GstCLColorKey {
  GstCLFilter parent;
  struct {
    guint colour;
    gdouble similarity, blend;
  } settings, current;
};

DEFINE_ELEMENT (clcolorkey, GstCLColorKey, gst_cl_color_key, GST_TYPE_CL_FILTER)
#define SELF GstCLColorKey

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  SNAPSHOT (GST_CL_COLOR_KEY (filter));
  return GST_CL_WORK_IN_PLACE;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLColorKey *self = GST_CL_COLOR_KEY (filter);
  GstCLLaunch *launch = gst_cl_launch_on (
      out->queue, GST_CL_STAGE_SOURCES "cl/blocks.clh cl/colorkey.cl", "key_colour");
  GstVideoInfo rgb = gst_cl_as_rgb (&in->info);
  GstCLColour colour = gst_cl_colour_for_drawing (&in->info, &rgb);
  cl_float4 key = gst_cl_samples_of_argb (self->current.colour, &rgb);

  gst_cl_launch_define (launch, "IN_PLACE", in == out);
  gst_cl_launch_define (launch, "INTERLACED", gst_cl_is_interlaced (&in->info, in->buffer));
  gst_cl_launch_output (launch, "out", out);
  if (in != out)
    gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_value (launch, key);
  gst_cl_launch_float (launch, self->current.similarity);
  gst_cl_launch_float (launch, self->current.blend);
  gst_cl_launch_colour (launch, &colour);
  return gst_cl_launch_run_blocks (launch, out, error);
}

static void
gst_cl_color_key_class_init (GstCLColorKeyClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  COLOUR (settings.colour, "color", "The colour to remove", 0xff000000);
  NUMBER (double, settings.similarity, "similarity",
      "Colours up to this distance are clear; black to white is 1", 0, 1, 0.01);
  NUMBER (double, settings.blend, "blend", "The further distance over which they become opaque", 0,
      1, 0);
  DESCRIBE (klass, "colour key", "Filter/Effect", "Makes a colour transparent");
  gst_cl_filter_class_set_formats (filter_class, GST_CL_FORMATS_ALPHA);
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_color_key_init (GstCLColorKey *self)
{
}
