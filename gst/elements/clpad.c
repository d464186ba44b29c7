/* clpad: adds borders.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/cl/format/fixate.h"
#include "gst/ops/convert.h"

G_DECLARE_FINAL_TYPE (GstCLPad, gst_cl_pad, GST, CL_PAD, GstCLFilter)

struct _GstCLPad {
  GstCLFilter parent;
  struct {
    gint left, right, top, bottom;
    guint colour;
  } settings, current;
  GstCLCoordinateMap coordinates; /* that the caps describe */
};

DEFINE_ELEMENT (clpad, GstCLPad, gst_cl_pad, GST_TYPE_CL_FILTER)
#define SELF GstCLPad

static GstCaps *
transform_caps (GstCLFilter *filter, GstPadDirection direction, GstCaps *caps)
{
  return gst_cl_caps_without (caps, "width", "height", "field-order", NULL);
}

static void
fixate_caps (GstCLFilter *filter, GstCaps *incaps, GstCaps *outcaps)
{
  GstCLPad *self = GST_CL_PAD (filter);
  GstStructure *out = gst_caps_get_structure (outcaps, 0);
  GstVideoInfo in;

  if (!gst_cl_video_info_from_caps (&in, incaps))
    return;
  SNAPSHOT (self);
  self->coordinates.place =
      (GstVideoRectangle){ self->current.left, self->current.top, in.width, in.height };
  gst_cl_filter_set_coordinates (filter, &self->coordinates);
  gst_structure_set (out, "width", G_TYPE_INT, self->current.left + in.width + self->current.right,
      "height", G_TYPE_INT, self->current.top + in.height + self->current.bottom, NULL);
  gst_cl_fixate_colour (out, &in);
  gst_cl_coordinate_map_describe_fields (&self->coordinates, &in, out);
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLPad *self = GST_CL_PAD (filter);
  const GstVideoInfo *out = &gst_cl_filter_get_state (filter)->src->info;

  SNAPSHOT (self);
  return out->width == self->coordinates.place.w && out->height == self->coordinates.place.h
      ? GST_CL_WORK_NONE
      : GST_CL_WORK_NEW_FRAME;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLPad *self = GST_CL_PAD (filter);
  GstCLConversion conversion = { .coordinates = self->coordinates,
    .method = GST_CL_METHOD_BILINEAR,
    .colour = gst_cl_colour_between (&in->info, &out->info, GST_CL_SDR_WHITE_NITS),
    .border = self->current.colour };

  return gst_cl_convert (out, in, &conversion, NULL, error);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_set_field (object, id, value, spec);
  if (id != FIELD_ID (settings.colour))
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (object));
}

static void
gst_cl_pad_class_init (GstCLPadClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = set_property;
  NUMBER (int, settings.left, "left", "The pixels to add at the left", 0, GST_CL_MAX_SIZE, 0);
  NUMBER (int, settings.right, "right", "The pixels to add at the right", 0, GST_CL_MAX_SIZE, 0);
  NUMBER (int, settings.top, "top", "The pixels to add at the top", 0, GST_CL_MAX_SIZE, 0);
  NUMBER (int, settings.bottom, "bottom", "The pixels to add at the bottom", 0, GST_CL_MAX_SIZE, 0);
  COLOUR (settings.colour, "color", "The colour of the borders", 0xff000000);
  DESCRIBE (klass, "padder", "Filter/Effect", "Adds borders");
  filter_class->transform_caps = transform_caps;
  filter_class->fixate_caps = fixate_caps;
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_pad_init (GstCLPad *self)
{
}
