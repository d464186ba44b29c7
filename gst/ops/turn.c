/* Quarter turns that move the samples unchanged.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "turn.h"

#define TILE 8

static gboolean
can_move_tiles (const GstCLFrame *out, const GstCLFrame *in)
{
  for (guint p = 0; p < in->layout.n_planes; p++) {
    gint size = gst_cl_layout_texel_size (&in->layout, p);

    if (in->layout.sub_x[p] != in->layout.sub_y[p] || size == 3 || size > 4)
      return FALSE;
  }
  return !in->images && !out->images;
}

gboolean
gst_cl_transpose_frame (const GstCLFrame *out, const GstCLFrame *in, GstTurn turn, GError **error)
{
  GstCLLaunch *launch = gst_cl_launch_on (out->queue, "cl/transpose.cl", "transpose");
  gboolean tiled = can_move_tiles (out, in);

  gst_cl_launch_define (launch, "TILED", tiled);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_int (launch, turn.flip_x);
  gst_cl_launch_int (launch, turn.flip_y);
  if (tiled)
    gst_cl_launch_int (launch, gst_cl_frame_may_spill (out));
  /* Neighbours along one axis read together and along the other write together. */
  gst_cl_launch_set_group (launch, 4, 32);
  return tiled ? gst_cl_launch_run_tiles (launch, in, TILE, TILE, error)
               : gst_cl_launch_run_blocks (launch, out, error);
}
