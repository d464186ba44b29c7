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
} GstCLPlacement;

/* Reads the metas of @buffer, and fails if they contradict @info or reach beyond its bytes. */
gboolean gst_cl_placement_read (
    GstCLPlacement *placement, const GstVideoInfo *info, GstBuffer *buffer, GError **error);

/* Whether that is what @info implies to a reader of no metas. */
gboolean gst_cl_placement_is_default (const GstCLPlacement *placement, const GstVideoInfo *info);

gboolean gst_cl_has_same_rows (const GstVideoInfo *a, const GstVideoInfo *b);
