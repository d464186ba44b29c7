/* Hiding what is in a rectangle, at a strength that follows its size.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/memory/devicearray.h"
#include "gst/cl/memory/frame.h"

/* The element fills in the first part. All zeros are the start of the second. */
typedef struct {
  gboolean is_smooth; /* the cells run into each other */
  gint least_height; /* of a cell, in pixels */
  guint components;

  GstCLDeviceArray sums;
} GstCLMask;

/* Replaces what lies in @rectangle by the means of at most 4×4 cells. The rectangle must touch the
 * frame, and its whole size counts. The rest of @out is not written. @in may be @out, if that is in
 * buffers. */
gboolean gst_cl_mask_run (GstCLMask *mask, const GstCLFrame *out, const GstCLFrame *in,
    GstVideoRectangle rectangle, GError **error);

void gst_cl_mask_clear (GstCLMask *mask);
