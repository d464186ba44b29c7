/* Quarter turns that move the samples unchanged.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"
#include "gst/geometry/orientation.h"

/* @turn must swap, and the frames have one format. */
gboolean gst_cl_transpose_frame (
    const GstCLFrame *out, const GstCLFrame *in, GstTurn turn, GError **error);
