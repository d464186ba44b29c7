/* Where an element puts its input's pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/geometry/orientation.h"

G_BEGIN_DECLS

/* In these positions pixel n spans n to n + 1. The last column is added. */
typedef struct {
  gdouble m[2][3];
} GstCLAffine;

/* For pixels that move in a way that no matrix describes. Any thread may call these. */
typedef struct {
  /* Makes a @rectangle of the input one that covers all that becomes of it, if anything does. */
  gboolean (*cover) (gpointer data, GstVideoRectangle *rectangle);
  /* Makes a position in the output the one that it was taken from, if any. */
  gboolean (*trace) (gpointer data, gdouble *x, gdouble *y);
} GstCLWarpFuncs;

/* The input is turned, and then scaled into `place`. All zeros mean unturned, filling the output.
 * An element that warps gives a matrix or functions instead. */
typedef struct {
  GstTurn turn;
  GstVideoRectangle place;
  GstVideoRectangle shown; /* what a crop leaves of the place, if it has a width */
  GstCLAffine back; /* from the output to the input */
  const GstCLWarpFuncs *warp;
  gpointer warp_data;
} GstCLCoordinateMap;

/* A frame, and where its pixels go in a frame of `out`. */
typedef struct {
  GstBuffer *buffer;
  const GstVideoInfo *in, *out;
  const GstCLCoordinateMap *coordinates;
} GstCLMove;

/* From the input to the output. It knows nothing of `warp`. */
GstCLAffine gst_cl_coordinate_map_get_matrix (
    const GstCLCoordinateMap *coordinates, const GstVideoInfo *in, const GstVideoInfo *out);

#if GST_CHECK_VERSION(1, 28, 0)
/* The same for GStreamer, from coordinates in which the frame lies at @visible. */
GstVideoMetaTransformMatrix gst_cl_describe_move (const GstCLMove *move, GstVideoRectangle visible);
#endif

/* The whole pixels that cover what @matrix makes of @rectangle. */
GstVideoRectangle gst_cl_affine_cover (GstCLAffine matrix, GstVideoRectangle rectangle);

/* Cuts a @rectangle of the output to what is shown. Returns FALSE if that is nothing. */
gboolean gst_cl_coordinate_map_cut (
    const GstCLCoordinateMap *coordinates, GstVideoRectangle *rectangle);

/* As GstCLWarpFuncs has them. The rectangle may reach beyond the output. A position that is traced
 * to outside the input, or is not shown, gives FALSE. */
gboolean gst_cl_coordinate_map_cover (const GstCLCoordinateMap *coordinates, const GstVideoInfo *in,
    const GstVideoInfo *out, GstVideoRectangle *rectangle);
gboolean gst_cl_coordinate_map_trace (const GstCLCoordinateMap *coordinates, const GstVideoInfo *in,
    const GstVideoInfo *out, gdouble *x, gdouble *y);

/* As gst_cl_coordinate_map_cover (), within both frames. */
gboolean gst_cl_move_rectangle (const GstCLMove *move, GstVideoRectangle *rectangle);

/* The part of @place in a frame of @info. It has no width if there is none. */
GstVideoRectangle gst_cl_clip_rectangle (GstVideoRectangle place, const GstVideoInfo *info);

/* The middle of @out that @in fills when it keeps its display aspect ratio. */
GstVideoRectangle gst_cl_fit (const GstVideoInfo *in, const GstVideoInfo *out);

/* Whether the even rows of @in become odd ones. */
gboolean gst_cl_coordinate_map_swaps_fields (
    const GstCLCoordinateMap *coordinates, const GstVideoInfo *in);

/* Writes into @out what becomes of the fields of @in. */
void gst_cl_coordinate_map_describe_fields (
    const GstCLCoordinateMap *coordinates, const GstVideoInfo *in, GstStructure *out);

G_END_DECLS
