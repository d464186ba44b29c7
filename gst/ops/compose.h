/* Making a frame of layers on a background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "blend.h"

/* With the numbers that compositor has. */
typedef enum {
  GST_CL_BACKGROUND_CHECKER,
  GST_CL_BACKGROUND_BLACK,
  GST_CL_BACKGROUND_WHITE,
  GST_CL_BACKGROUND_TRANSPARENT,
} GstCLBackground;

/* Draws neither background nor layers that others hide. @layers are visible, the lowest first, and
 * lose those. @scratch is the caller's to free. */
gboolean gst_cl_compose (const GstCLFrame *out, GstCLBackground background, GArray *layers,
    GstCLFrame **scratch, GError **error);
