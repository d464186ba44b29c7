/* Drawing pictures onto a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/coordinatemap.h"
#include "gst/cl/kernel/launch.h"
#include "resample.h"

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
  GstCLMethod method;
  gboolean dither;
  struct {
    gint left, right, top, bottom;
  } crop; /* of the frame, whose rest fills the place */
  gint corner_radius;
  GstVideoRectangle outline; /* that has the round corners, if that is not the place */
} GstCLLayer;

/* What the crop leaves of a frame of @info. It has no width if that is nothing. */
GstVideoRectangle gst_cl_layer_find_part (const GstCLLayer *layer, const GstVideoInfo *info);

/* Where the frame's pixels go. */
GstCLCoordinateMap gst_cl_layer_find_coordinates (const GstCLLayer *layer);

gboolean gst_cl_layer_is_visible (const GstCLLayer *layer, const GstVideoInfo *info);
gboolean gst_cl_layer_is_scaled (const GstCLLayer *layer);

/* The whole chroma samples of @out that @layer hides. */
GstVideoRectangle gst_cl_layer_find_cover (
    const GstCLLayer *layer, const GstCLFrame *out, gboolean has_fields);

/* How many of the @count @layers, from the first on, one launch can draw in place. */
guint gst_cl_count_batch (
    const GstCLFrame *out, gboolean has_fields, const GstCLLayer *layers, guint count);

/* Makes @out the frame @below with a visible layer on it, or such a batch if @below is @out. That
 * it may be if it is in buffers. Layers are scaled by two taps, and have no fields or crop of their
 * own. */
gboolean gst_cl_blend (const GstCLFrame *out, const GstCLFrame *below, gboolean has_fields,
    const GstCLLayer *layers, guint count, GError **error);
