/* Filters that make each sample from the square around it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "neighbourhood.h"

#include "alpha.h"

gboolean
gst_cl_filter_neighbourhood (
    const GstCLFrame *out, const GstCLFrame *in, const GstCLNeighbourhood *filter, GError **error)
{
  GstCLLaunch *launch = gst_cl_weighted_launch_new (in, filter->sources, "filter_neighbourhood");
  const GstCLDevice *device = out->context->device;
  gboolean is_light =
      filter->radius == 1 && in->layout.channels[0] == 1 && !gst_cl_needs_weighting (&in->info);
  /* As many as fit into registers. */
  gint rows = device->has_few_registers ? 1 + is_light
      : is_light && !device->is_cpu     ? 8
                                        : 4 / filter->radius;

  gst_cl_launch_define (launch, "RADIUS", filter->radius);
  gst_cl_launch_define (launch, "ROWS", rows);
  gst_cl_launch_define (launch, "VARIANT", filter->variant);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_int (launch, filter->components);
  gst_cl_launch_value (launch, filter->numbers);
  gst_cl_launch_value (launch, filter->weights);
  return gst_cl_launch_run_tiles (launch, in, 4, rows, error);
}
