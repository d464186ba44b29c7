/* Maps of the plane that keep straight lines, and frames that are moved by them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"
#include "resample.h"

/* Takes (x, y, 1) to (u w, v w, w). Pixel n spans n to n + 1. What has no positive w lies behind
 * the viewer. */
typedef struct {
  gdouble m[3][3];
} GstCLPerspective;

/* Fails for one that flattens the plane. */
gboolean gst_cl_perspective_invert (const GstCLPerspective *perspective, GstCLPerspective *inverse);

/* Returns w. The position is of no use unless that is positive. */
gdouble gst_cl_perspective_apply (const GstCLPerspective *perspective, gdouble *x, gdouble *y);

/* Makes @out, which is like @in, what @back leads to there, and elsewhere @fill, a 0xAARRGGBB. */
gboolean gst_cl_perspective_draw (const GstCLFrame *out, const GstCLFrame *in,
    const GstCLPerspective *back, GstCLMethod method, guint32 fill, GError **error);
