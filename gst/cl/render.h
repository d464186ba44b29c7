/* Making one output buffer.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "bridge.h"

G_BEGIN_DECLS

typedef enum {
  GST_CL_WORK_NEW_FRAME,
  /* The kernels can work on the input itself, which is then given as `in` and as `out`. They still
   * get two frames when it is not ours to change. */
  GST_CL_WORK_IN_PLACE,
  /* The output is the input: the very same buffer, unless the consumer cannot take that. */
  GST_CL_WORK_NONE,
} GstCLWork;

/* Enqueues the kernels. @in is NULL if there is no input buffer. */
typedef gboolean (*GstCLRenderFunc) (
    gpointer data, const GstCLFrame *in, const GstCLFrame *out, GError **error);

/* Takes @input, a buffer of the main pad, and gives the output its times, flags and metas. Without
 * one, @output is writable and the caller does that. A failure is posted on the bus. */
GstFlowReturn gst_cl_render (GstCLBridge *bridge, GstBuffer *input, GstCLWork work,
    GstCLRenderFunc func, gpointer data, GstBuffer **output);

G_END_DECLS
