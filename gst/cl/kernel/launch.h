/* Running a kernel on frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/memory/frame.h"
#include "kernel.h"

G_BEGIN_DECLS

/* cl.h has the rest. The files of gst/kernels are sources named "cl/FILE". */

#define gst_cl_launch_value(launch, value) gst_cl_launch_argument (launch, sizeof (value), &(value))

GstCLLaunch *gst_cl_launch_copy (const GstCLLaunch *launch);

/* gst_cl_launch_new () for a queue that is known. */
GstCLLaunch *gst_cl_launch_on (GstCLQueue *queue, const gchar *sources, const gchar *entry);

/* For a kernel that is built already, and has no FRAME () parameter. Unless a group is set, the
 * driver chooses one, and the size is not rounded. A third dimension has the size 1. */
GstCLLaunch *gst_cl_launch_new_for_kernel (
    GstCLQueue *queue, GstCLKernel *kernel, guint n_dimensions);

/* Runs a work item for each tile of each plane of @frame, as ON_THIS_TILE expects. */
gboolean gst_cl_launch_run_tiles (
    GstCLLaunch *launch, const GstCLFrame *frame, guint width, guint height, GError **error);

/* A work item for each @n_rows blocks that lie one below the other, in whole fours of rows. */
gboolean gst_cl_launch_run_block_columns (
    GstCLLaunch *launch, const GstCLFrame *frame, guint n_rows, GError **error);

G_END_DECLS
