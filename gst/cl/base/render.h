/* Making one output buffer.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "element.h"

G_BEGIN_DECLS

/* Enqueues the kernels. @in is NULL if there is no input buffer. */
typedef gboolean (*GstCLRenderFunc) (
    gpointer data, const GstCLFrame *in, const GstCLFrame *out, GError **error);

/* Takes @input, a buffer of the main pad, and gives the output its times, flags and metas. Without
 * one, @output is writable and the caller does that. A failure is posted on the bus. */
GstFlowReturn gst_cl_render (GstCLElementState *state, GstBuffer *input, GstCLWork work,
    GstCLRenderFunc func, gpointer data, GstBuffer **output);

/* The same for an input that gst_cl_pad_state_keep () gave. It is never changed, and stays the
 * caller's.
 */
GstFlowReturn gst_cl_render_kept (GstCLElementState *state, const GstCLFrame *in, GstCLWork work,
    GstCLRenderFunc func, gpointer data, GstBuffer **output);

/* As gst_cl_render () with GST_CL_WORK_NONE, once @func has read the frame. Its `out` is NULL. */
GstFlowReturn gst_cl_render_unchanged (GstCLElementState *state, GstBuffer *input,
    GstCLRenderFunc func, gpointer data, GstBuffer **output);

/* Gives the controlled properties of @object their values at @buffer. */
void gst_cl_sync_values (gpointer object, const GstSegment *segment, GstBuffer *buffer);

G_END_DECLS
