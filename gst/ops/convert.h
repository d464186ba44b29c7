/* Turning, scaling and recolouring a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/coordinatemap.h"
#include "resample.h"
#include "tonecurve.h"

/* Another input that lies as the first does, for another view of the same output. */
#define GST_CL_MAX_TWINS 7
typedef struct {
  const GstCLFrame *in;
  cl_int4 out_offsets;
} GstCLTwin;

/* All zeros but for the colour are a plain conversion by the nearest neighbour. */
typedef struct {
  GstCLColour colour;
  GstCLCoordinateMap coordinates; /* whose place may reach beyond the output */
  GstCLMethod method;
  guint32 border; /* 0xAARRGGBB */
  gboolean dither;
  gboolean premultiplied; /* colour has been weighted by alpha already */
  /* Whether even rows are to come from odd ones, if that is not to follow from the mapping. */
  gboolean chooses_fields, swaps_fields;
  /* Along x and y, chroma is repeated to each pixel before it is scaled, as blending does. Only for
   * two taps, from a progressive frame to one that is not subsampled. */
  gboolean repeats_chroma[2];
  /* Only when it scales by more than two taps: these share the launch. */
  const GstCLTwin *twins;
  guint n_twins;
} GstCLConversion;

/* What conversions keep between frames. All zeros are its start. */
typedef struct {
  GstCLTaps taps;
  GstCLToneMapper tones;
} GstCLConverter;

/* @converter may be NULL for a method with one or two taps. */
gboolean gst_cl_convert (const GstCLFrame *out, const GstCLFrame *in,
    const GstCLConversion *conversion, GstCLConverter *converter, GError **error);

/* The same for a picture that is drawn into another stream. It chooses the colour, mapping HDR to
 * SDR by the usual curve, and the dither. */
gboolean gst_cl_convert_picture (const GstCLFrame *out, const GstCLFrame *in,
    GstCLConversion conversion, GstCLConverter *converter, GError **error);

/* Runs @colour on each pixel of a frame that keeps its size. */
gboolean gst_cl_recolour (
    const GstCLFrame *out, const GstCLFrame *in, const GstCLColour *colour, GError **error);

/* Whether plain rounding from @in to @out would leave bands. */
gboolean gst_cl_needs_dither (const GstVideoInfo *in, const GstVideoInfo *out);

/* Whether the two have one format, size and colour. */
gboolean gst_cl_is_like (const GstVideoInfo *a, const GstVideoInfo *b);

/* To whatever format, size and colour @out has, by two taps, with no tone curve and no dither. */
gboolean gst_cl_convert_format (const GstCLFrame *out, const GstCLFrame *in, GError **error);

void gst_cl_converter_clear (GstCLConverter *converter);
