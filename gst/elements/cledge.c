/* cledge: the strength of edges.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/neighbourhood.h"

GST_CL_DEFINE_ENUM (operator, "GstCLEdgeOperator", { 0, "Sobel", "sobel" },
    { 1, "Prewitt", "prewitt" }, { 2, "Roberts cross", "roberts" })

G_DECLARE_FINAL_TYPE (GstCLEdge, gst_cl_edge, GST, CL_EDGE, GstCLFilter)

struct _GstCLEdge {
  GstCLFilter parent;
  struct {
    gint operator;
    gdouble scale, delta;
    guint planes;
  } settings, current;
};

DEFINE_ELEMENT (cledge, GstCLEdge, gst_cl_edge, GST_TYPE_CL_FILTER)
#define SELF GstCLEdge

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLEdge *self = GST_CL_EDGE (filter);

  SNAPSHOT (self);
  return self->current.planes ? GST_CL_WORK_NEW_FRAME : GST_CL_WORK_NONE;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLEdge *self = GST_CL_EDGE (filter);
  GstCLNeighbourhood edge = { "cl/edge.cl cl/neighbourhood.cl", 1, self->current.operator,
    self->current.planes, { { self->current.scale, self->current.delta / 255 } } };

  return gst_cl_filter_neighbourhood (out, in, &edge, error);
}

static void
gst_cl_edge_class_init (GstCLEdgeClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  CHOICE (settings.operator, "operator", "How the gradient is measured", operator_get_type (), 0);
  NUMBER (double, settings.scale, "scale", "Multiplies the gradient's length", 0, 65535, 1);
  NUMBER (double, settings.delta, "delta", "Added to the result, in 8-bit codes", -65535, 65535, 0);
  PLANES (settings.planes, PLANES_COLOUR);
  DESCRIBE (klass, "edge detector", "Filter/Effect", "Shows the strength of edges");
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_edge_init (GstCLEdge *self)
{
}
