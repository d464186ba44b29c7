/* How a frame lies in a buffer's bytes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "layout.h"

/* The bytes hold @stored; @x and @y are its crop. */
typedef struct {
  GstVideoInfo stored;
  gint x, y;
} GstCLBufferGeometry;

/* The crop meta of @buffer, unless it is a part of the frame of @info: that asks a sink to crop. */
const GstVideoCropMeta *gst_cl_buffer_get_crop (GstBuffer *buffer, const GstVideoInfo *info);

/* Whether @buffer stands for a time with no frame. */
gboolean gst_cl_buffer_is_gap (GstBuffer *buffer);

/* Reads the metas of @buffer, and fails if they contradict @info or reach beyond its bytes. */
gboolean gst_cl_buffer_geometry_read (
    GstCLBufferGeometry *geometry, const GstVideoInfo *info, GstBuffer *buffer, GError **error);

/* Whether that is what @info implies to a reader of no metas. */
gboolean gst_cl_buffer_geometry_is_default (
    const GstCLBufferGeometry *geometry, const GstVideoInfo *info);

/* Whether a stride is negative, which kernels cannot take. */
gboolean gst_cl_buffer_geometry_is_bottom_up (const GstCLBufferGeometry *geometry);

gboolean gst_cl_has_same_rows (const GstVideoInfo *a, const GstVideoInfo *b);
