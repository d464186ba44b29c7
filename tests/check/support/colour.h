/* Colour arithmetic in double precision, from BT.601, BT.709, BT.2020 and BT.2100. Nothing is
 * rounded or clamped, except that negative light counts as none. */
#pragma once

#include <gst/video/video.h>

#define SDR_WHITE_NITS 203.0

/* Between the code values of @info (Y, U, V; R, G, B; or Y alone) and non-linear R'G'B' from 0 to
 * 1, by its depth, range and matrix. The two arrays may be the same. */
void colour_decode (const GstVideoInfo *info, const double codes[3], double rgb[3]);
void colour_encode (const GstVideoInfo *info, const double rgb[3], double codes[3]);

/* Converts linear RGB in place. The white points must be the same. */
void colour_convert_primaries (
    GstVideoColorPrimaries from, GstVideoColorPrimaries to, double rgb[3]);

/* Between R'G'B' and displayed light, in place. HLG is shown on a 1000-nit display (gamma 1.2), and
 * every SDR curve with gamma 2.4 and white at SDR_WHITE_NITS. */
void colour_to_nits (GstVideoTransferFunction transfer, double rgb[3]);
void colour_from_nits (GstVideoTransferFunction transfer, double rgb[3]);

double pq_to_nits (double signal);
double pq_from_nits (double nits);

/* HLG's camera curve and its inverse; scene light runs from 0 to 1. */
double hlg_to_scene (double signal);
double hlg_from_scene (double light);
