/* The stages that turn one frame's colours into another's.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "hdrmeta.h"
#include "stages.h"

/* The white of SDR video among HDR, by BT.2408. */
#define GST_CL_SDR_WHITE_NITS 203.0

gboolean gst_cl_is_hdr (const GstVideoColorimetry *colorimetry);

/* Whether the SDR curves, which count as one, are both, or else the curves are the same. */
gboolean gst_cl_is_same_transfer (GstVideoTransferFunction a, GstVideoTransferFunction b);

/* Full-range RGBA64 of the same size, transfer and primaries. */
GstVideoInfo gst_cl_as_rgb (const GstVideoInfo *info);

/* SDR white is at @white_nits in HDR. */
GstCLColour gst_cl_colour_between (
    const GstVideoInfo *from, const GstVideoInfo *to, gdouble white_nits);

/* The same for a picture that is drawn onto @to. The primaries of SD and HD video and of sRGB are
 * so near that they count as one, so that a logo keeps its code values. */
GstCLColour gst_cl_colour_for_drawing (const GstVideoInfo *from, const GstVideoInfo *to);

/* The way from @in to @out through @stage, which works on samples of @between. */
GstCLColour gst_cl_colour_through (
    const GstVideoInfo *in, const GstVideoInfo *between, GstCLStage stage, const GstVideoInfo *out);

/* An input, which is PQ in BT.2020 if it has a reshaping. `pieces` then holds that one's pieces. */
typedef struct {
  GstVideoInfo info;
  const GstCLReshaping *reshaping;
  const GstCLDeviceArray *pieces;
} GstCLColourSource;

/* The way through linear light, which is 1 at @white_nits, and in the primaries of @to, while
 * @stage works on it, if that is not NULL. Its values end with the luminance weights. */
GstCLColour gst_cl_colour_through_light (const GstCLColourSource *from, const GstCLStage *stage,
    gdouble white_nits, const GstVideoInfo *to);

/* As gst_cl_as_rgb (), but HDR gets the curve of SDR, on which its highlights are above 1. What is
 * done to such samples looks the same on both. */
GstVideoInfo gst_cl_as_sdr_rgb (const GstVideoInfo *info);

/* A colour property, 0xAARRGGBB, as the samples of @info. */
cl_float4 gst_cl_samples_of_argb (guint32 argb, const GstVideoInfo *info);

gdouble gst_cl_pq_from_nits (gdouble nits);
gdouble gst_cl_pq_to_nits (gdouble signal);
