/* Filters that work down the columns and then along the rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/launch.h"
#include "gst/cl/table.h"

typedef enum {
  GST_CL_SHAPE_WEIGHTS,
  GST_CL_SHAPE_BOX,
  GST_CL_SHAPE_CELLS, /* the mean of each cell of twice the radius in pixels */
} GstCLFilterShape;

/* The element fills in the first part. All zeros are the start of the second. */
typedef struct {
  GstCLFilterShape shape;
  gint radius_x, radius_y, passes;
  guint components;
  /* The output is the input plus these amounts, for each component, of what the filter removes. */
  gboolean sharpens;
  cl_float4 amounts;

  GstCLTable weights;
  GstCLFrame *transposed, *between, *aligned;
} GstCLSeparable;

/* For GST_CL_SHAPE_WEIGHTS, whose two radii are the same. @weigh gives a component's weight at a
 * distance, in any scale. */
gboolean gst_cl_separable_set_weights (GstCLSeparable *filter, GstCLContext *context,
    gdouble (*weigh) (gconstpointer data, guint component, gint distance), gconstpointer data,
    GError **error);

/* Whether a whole frame takes one pass, which needs a copy if it is to work in place. */
gboolean gst_cl_separable_is_one_pass (
    const GstCLSeparable *filter, GstCLContext *context, const GstVideoInfo *info);

/* Filters @area as if it were all the picture. @in may be @out, if that is in buffers. */
gboolean gst_cl_separable_run (GstCLSeparable *filter, const GstCLFrame *out, const GstCLFrame *in,
    GstVideoRectangle area, GError **error);

void gst_cl_separable_clear (GstCLSeparable *filter);
