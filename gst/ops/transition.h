/* The built-in transitions between two frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"

/* In the order of FFmpeg's: a fade, and then wipes and slides to the left, right, up and down. */
#define GST_CL_TRANSITION_FADE 0

/* The frames have one format and size. @progress falls from 1 to 0. */
gboolean gst_cl_draw_transition (const GstCLFrame *out, const GstCLFrame *first,
    const GstCLFrame *second, gint transition, gfloat progress, GError **error);

/* Where that has moved what lies at @place in the first or second @input, 0 or 1. */
GstVideoRectangle gst_cl_transition_move (
    GstVideoRectangle place, const GstVideoInfo *out, gint transition, gfloat progress, gint input);
