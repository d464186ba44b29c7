/* The built-in transitions between two frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "transition.h"

#include <math.h>

#include "alpha.h"

/* As in transition.cl. */
#define KIND_SLIDE 2

gboolean
gst_cl_draw_transition (const GstCLFrame *out, const GstCLFrame *first, const GstCLFrame *second,
    gint transition, gfloat progress, GError **error)
{
  GstCLLaunch *launch =
      gst_cl_launch_on (out->queue, "cl/alpha.clh cl/transition.cl", "transition");
  gint way = (transition + 3) % 4;

  gst_cl_launch_define (launch, "KIND", (transition + 3) / 4);
  gst_cl_launch_define (launch, "INTERLACED", GST_VIDEO_INFO_IS_INTERLACED (&out->info));
  gst_cl_launch_define (launch, "WEIGHTED",
      transition == GST_CL_TRANSITION_FADE && gst_cl_needs_weighting (&out->info));
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "first", first);
  gst_cl_launch_input (launch, "second", second);
  gst_cl_launch_float (launch, progress);
  gst_cl_launch_int (launch, way >= 2);
  gst_cl_launch_int (launch, way % 2 == 0);
  return gst_cl_launch_run_tiles (launch, out, 4, 1, error);
}

GstVideoRectangle
gst_cl_transition_move (
    GstVideoRectangle place, const GstVideoInfo *out, gint transition, gfloat progress, gint input)
{
  gint way = (transition + 3) % 4;
  gdouble share = (way % 2 == 0 ? 1 : -1) * (input == 0 ? progress - 1.0 : progress);

  if ((transition + 3) / 4 == KIND_SLIDE && way >= 2)
    place.y += rint (share * out->height);
  else if ((transition + 3) / 4 == KIND_SLIDE)
    place.x += rint (share * out->width);
  return place;
}
