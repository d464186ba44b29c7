/* Metas follow the pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/coordinatemap.h"

G_BEGIN_DECLS

/* Gives the writable @output the flags and times of the frame, and its metas as they now are. */
void gst_cl_metas_copy (const GstCLMove *move, GstBuffer *output);

/* The same for an @output that shows the frame of @info as it is in @buffer. It holds a frame of
 * @stored, and is cropped at (@x, @y) if that has another size. */
void gst_cl_metas_copy_unmoved (GstBuffer *buffer, const GstVideoInfo *info, GstBuffer *output,
    const GstVideoInfo *stored, gint x, gint y);

/* For a frame that is mixed into @output: adds only the metas that say where something is, and a
 * timecode if there is none and the frame rates agree. */
void gst_cl_metas_merge (const GstCLMove *move, GstBuffer *output);

/* The GstVideoRectangles of the regions of interest and the detections on @buffer, a frame of
 * @info. They may reach beyond it. */
GArray *gst_cl_metas_list_regions (GstBuffer *buffer, const GstVideoInfo *info);

G_END_DECLS
