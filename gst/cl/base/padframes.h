/* One pad's buffers as the frames that the element's kernels get.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "padstate.h"

G_BEGIN_DECLS

/* Opens an input, in any memory, for reading. End that by gst_cl_frame_close (). */
GstCLFrame *gst_cl_pad_state_read (GstCLPadState *pad_state, GstBuffer *buffer, GError **error);

/* An input that may be held for as long as needed.
 * Its `buffer` has the input's times, flags and metas. Free it with gst_cl_frame_free (). */
GstCLFrame *gst_cl_pad_state_keep (GstCLPadState *pad_state, GstBuffer *buffer, GError **error);

/* Opens a new output for writing. */
GstCLFrame *gst_cl_pad_state_write (GstCLPadState *pad_state, GError **error);

/* Opens an input for reading and writing, as this pad's output, if
 * gst_cl_pad_state_can_modify (). */
GstCLFrame *gst_cl_pad_state_modify (GstCLPadState *pad_state, GstBuffer *buffer, GError **error);

/* Frees what either gave, and returns the buffer to push. */
GstBuffer *gst_cl_pad_state_finish (GstCLPadState *pad_state, GstCLFrame *frame, GError **error);

/* Takes a @frame that was kept before the element had its route, and returns it on that. */
GstCLFrame *gst_cl_pad_state_move_to_route (
    GstCLPadState *pad_state, GstCLFrame *frame, GError **error);

G_END_DECLS
