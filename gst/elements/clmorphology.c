/* clmorphology: erodes and dilates.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/neighbourhood.h"

GST_CL_DEFINE_ENUM (operation, "GstCLMorphologyOperation", { 0, "The least", "erode" },
    { 1, "The greatest", "dilate" })

G_DECLARE_FINAL_TYPE (GstCLMorphology, gst_cl_morphology, GST, CL_MORPHOLOGY, GstCLFilter)

struct _GstCLMorphology {
  GstCLFilter parent;
  struct {
    gint operation;
    gdouble threshold;
    guint coordinates, planes;
  } settings, current;
};

DEFINE_ELEMENT (clmorphology, GstCLMorphology, gst_cl_morphology, GST_TYPE_CL_FILTER)
#define SELF GstCLMorphology

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLMorphology *self = GST_CL_MORPHOLOGY (filter);

  SNAPSHOT (self);
  return self->current.planes && self->current.coordinates && self->current.threshold > 0
      ? GST_CL_WORK_NEW_FRAME
      : GST_CL_WORK_NONE;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLMorphology *self = GST_CL_MORPHOLOGY (filter);
  GstCLNeighbourhood morphology = { "cl/morphology.cl cl/neighbourhood.cl", 1,
    self->current.operation, self->current.planes,
    { { self->current.threshold / 255, self->current.coordinates } } };

  return gst_cl_filter_neighbourhood (out, in, &morphology, error);
}

static void
gst_cl_morphology_class_init (GstCLMorphologyClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  CHOICE (settings.operation, "operation", "Which neighbour wins", operation_get_type (), 0);
  NUMBER (double, settings.threshold, "threshold", "The greatest change, in 8-bit codes", 0, 65535,
      65535);
  NUMBER (uint, settings.coordinates, "coordinates",
      "A bit for each of the eight neighbours, row by row from the top left", 0, 255, 255);
  PLANES (settings.planes, PLANES_COLOUR);
  DESCRIBE (klass, "morphology", "Filter/Effect", "Erodes or dilates");
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_morphology_init (GstCLMorphology *self)
{
}
