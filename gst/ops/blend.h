/* Drawing pictures onto a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/launch.h"

/* Positions within a layer are floats. */
#define GST_CL_MAX_LAYER_SIZE (1 << 20)

/* With the numbers that compositor has. */
typedef enum {
  GST_CL_OPERATOR_SOURCE,
  GST_CL_OPERATOR_OVER,
  GST_CL_OPERATOR_ADD,
} GstCLOperator;

typedef struct {
  const GstCLFrame *frame;
  GstVideoRectangle place; /* may reach beyond the frame below, or lie anywhere outside it */
  gdouble alpha;
  gboolean premultiplied;
  GstCLOperator operator;
} GstCLLayer;

/* The part of @place in a frame of @info. It has no width if there is none. */
GstVideoRectangle gst_cl_clip_rectangle (GstVideoRectangle place, const GstVideoInfo *info);

gboolean gst_cl_layer_is_visible (const GstCLLayer *layer, const GstVideoInfo *info);

/* Makes @out the frame @below with at least one visible layer on it, the lowest first. @below may
 * be
 * @out, if that is in buffers. @scratch is the caller's to free. */
gboolean gst_cl_draw_layers (const GstCLFrame *out, const GstCLFrame *below, const GArray *layers,
    GstCLFrame **scratch, GError **error);
