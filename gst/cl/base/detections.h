/* Reads and moves what GstAnalytics has detected.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/coordinatemap.h"

/* In the coordinates of such a @meta, the frame lies at @visible. */

#ifdef HAVE_ANALYTICS
gboolean gst_cl_is_detections (const GstMeta *meta);

/* Appends a GstVideoRectangle that covers each object. */
void gst_cl_detections_list (GstMeta *meta, GstVideoRectangle visible, GArray *rectangles);

void gst_cl_detections_move (
    const GstCLMove *move, GstMeta *meta, GstVideoRectangle visible, GstBuffer *output);
#else
#define gst_cl_is_detections(meta) FALSE
#define gst_cl_detections_list(...) g_assert_not_reached ()
#define gst_cl_detections_move(...) g_assert_not_reached ()
#endif
