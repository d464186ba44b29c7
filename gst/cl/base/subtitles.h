/* Moves the pictures of a GstVideoOverlayCompositionMeta.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/coordinatemap.h"

/* Adds those of @meta, in whose coordinates the frame lies at @visible, to those of @output. */
void gst_cl_subtitles_move (
    const GstCLMove *move, GstMeta *meta, GstVideoRectangle visible, GstBuffer *output);
