/* Measuring and undoing the motion of a whole frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "camerapath.h"
#include "gst/cl/kernel/launch.h"
#include "gst/cl/memory/devicearray.h"

#define GST_CL_MOTION_COLUMNS 16
#define GST_CL_MOTION_ROWS 12
#define GST_CL_MOTION_BLOCKS (GST_CL_MOTION_COLUMNS * GST_CL_MOTION_ROWS)

/* What a block of the grid did in the frames before. */
typedef struct {
  gboolean was_found; /* in the last step */
  double complex miss; /* how far it then moved beyond the frame's motion */
  gdouble weight; /* how much the recent steps relied on it */
} GstCLBlockHistory;

/* All zeros are its start. */
typedef struct {
  GstCLDeviceArray before, after, matches, scores;
  cl_int2 size; /* of the reduced pictures */
  GstCLBlockHistory history[GST_CL_MOTION_BLOCKS];
} GstCLMotionFinder;

/* Measures the step to @frame from the one that was given last, unless @is_first. It waits for the
 * device. */
gboolean gst_cl_find_motion (GstCLMotionFinder *finder, const GstCLFrame *frame, gboolean is_first,
    GstCLStep *step, GError **error);
void gst_cl_motion_finder_clear (GstCLMotionFinder *finder);

/* The output at z is the input at @motion of z. */
gboolean gst_cl_warp (
    const GstCLFrame *out, const GstCLFrame *in, GstCLMotion motion, GError **error);
