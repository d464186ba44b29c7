/* Making a frame of layers on a background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "painter.h"

/* With the numbers that compositor has. */
typedef enum {
  GST_CL_BACKGROUND_CHECKER,
  GST_CL_BACKGROUND_BLACK,
  GST_CL_BACKGROUND_WHITE,
  GST_CL_BACKGROUND_TRANSPARENT,
} GstCLBackground;

/* Draws neither background nor layers that others hide. @layers are visible, the lowest first, and
 * lose those. @order is as for gst_cl_paint (). */
gboolean gst_cl_compose (GstCLPainter *painter, const GstCLFrame *out, GstVideoFieldOrder order,
    GstCLBackground background, GArray *layers, GError **error);
