/* The base class of elements with one input and one output.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"
#include "negotiate.h"
#include "render.h"

G_BEGIN_DECLS

/* cl.h has the class. */

GstCLElementState *gst_cl_filter_get_state (GstCLFilter *filter);

/* Lets downstream choose the size of the output. */
void gst_cl_filter_class_allow_resizing (GstCLFilterClass *klass);

/* Says where the input's pixels go, from the frame in hand on. Metas and pointer events follow. */
void gst_cl_filter_set_coordinates (GstCLFilter *filter, const GstCLCoordinateMap *coordinates);

/* In `process`, with a window: makes the same input the next output's too. */
void gst_cl_filter_repeat_frame (GstCLFilter *filter);
gboolean gst_cl_filter_is_repeating (GstCLFilter *filter);

G_END_DECLS
