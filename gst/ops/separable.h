/* Filters that work down the columns and then along the rows.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"
#include "gst/cl/memory/devicearray.h"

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

  gboolean radii_vary;
  gint built_radii[2]; /* those of the one pass, once it has run */
  GstCLDeviceArray weights[2]; /* across, and down if the radii differ */
  /* The second of each pair holds the first one's alpha for each plane, if alpha is planar. */
  GstCLFrame *transposed[2], *between[2], *aligned;
} GstCLSeparable;

/* A component's weight at a distance across (axis 0) or down, in any scale. Axes with the same
 * radius must have the same weights. Where colour is weighted by alpha, so must all components. */
typedef gdouble (*GstCLWeighFunc) (gconstpointer data, guint axis, guint component, gint distance);

/* For GST_CL_SHAPE_WEIGHTS, once the radii are set. */
gboolean gst_cl_separable_set_weights (GstCLSeparable *filter, GstCLQueue *queue,
    GstCLWeighFunc weigh, gconstpointer data, GError **error);

/* The one pass is built for its radii. So it is given up for good once they have changed, or if one
 * of the @properties of @element (NULL-terminated) has a controller. Call it once the radii are
 * set. */
void gst_cl_separable_watch_radii (
    GstCLSeparable *filter, gpointer element, const gchar *const *properties);

/* Whether a whole frame takes one pass, which needs a copy if it is to work in place. */
gboolean gst_cl_separable_is_one_pass (
    const GstCLSeparable *filter, GstCLContext *context, const GstVideoInfo *info);

/* Filters @area as if it were all the picture. @in may be @out, if that is in buffers. */
gboolean gst_cl_separable_run (GstCLSeparable *filter, const GstCLFrame *out, const GstCLFrame *in,
    GstVideoRectangle area, GError **error);

void gst_cl_separable_clear (GstCLSeparable *filter);
