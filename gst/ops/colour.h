/* The numbers with which colour.clh turns one frame's colours into another's.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/launch.h"

/* The white of SDR video among HDR, by BT.2408. */
#define GST_CL_SDR_WHITE_NITS 203.0

#define GST_CL_TONE_STEPS 1024

/* A kernel's float16. cl_float16 needs more alignment than an element's memory has. */
typedef struct {
  gfloat s[16];
} GstCLMatrix;

typedef struct {
  GstCLMatrix decode, gamut, encode;
  cl_mem tones;
  gboolean mixes; /* a component depends on others */
  gboolean light; /* it goes by way of linear light */
  gint from_curve, to_curve;
} GstCLColour;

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

/* Adds a tone curve from tonecurve.h, for light of up to @peak times SDR white. */
void gst_cl_colour_set_tones (
    GstCLColour *colour, cl_mem tones, gdouble peak, gdouble desaturation);

/* For COLOUR_PARAMETERS. */
void gst_cl_launch_colour (GstCLLaunch *launch, const GstCLColour *colour);

/* A colour property, 0xAARRGGBB, as the samples of @info. */
cl_float4 gst_cl_samples_of_argb (guint32 argb, const GstVideoInfo *info);

gdouble gst_cl_pq_from_nits (gdouble nits);
gdouble gst_cl_pq_to_nits (gdouble signal);
