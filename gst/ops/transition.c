/* The built-in transitions between two frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "transition.h"

gboolean
gst_cl_draw_transition (const GstCLFrame *out, const GstCLFrame *first, const GstCLFrame *second,
    gint transition, gfloat progress, GError **error)
{
  GstCLLaunch *launch = gst_cl_launch_new (out->context, "cl/transition.cl", "transition");
  gint way = (transition + 3) % 4;

  gst_cl_launch_define (launch, "KIND", (transition + 3) / 4);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "first", first);
  gst_cl_launch_input (launch, "second", second);
  gst_cl_launch_float (launch, progress);
  gst_cl_launch_int (launch, way >= 2);
  gst_cl_launch_int (launch, way % 2 == 0);
  return gst_cl_launch_run_tiles (launch, out, 4, 1, error);
}
