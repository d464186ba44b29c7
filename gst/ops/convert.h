/* Turning, scaling and recolouring a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "colour.h"
#include "gst/cl/mapping.h"
#include "gst/cl/table.h"
#include "resample.h"

/* All zeros but for the colour are a plain conversion by the nearest neighbour. */
typedef struct {
  GstCLColour colour;
  GstCLMapping mapping;
  GstCLMethod method;
  guint32 border; /* 0xAARRGGBB */
  gboolean dither;
} GstCLConversion;

/* What a wide filter keeps between frames. All zeros are its start. */
typedef struct {
  GstCLTable taps, across;
  gint tables[8];
  struct {
    GstCLAxisMap maps[2][2];
    gint method, field_shift, swap, width, height, paths;
  } made_for;
} GstCLScaler;

/* @scaler may be NULL for a method with one or two taps. */
gboolean gst_cl_convert (const GstCLFrame *out, const GstCLFrame *in,
    const GstCLConversion *conversion, GstCLScaler *scaler, GError **error);

/* Whether the two have one format, size and colour. */
gboolean gst_cl_is_like (const GstVideoInfo *a, const GstVideoInfo *b);

/* To whatever format, size and colour @out has. */
gboolean gst_cl_convert_format (const GstCLFrame *out, const GstCLFrame *in, GError **error);

void gst_cl_scaler_clear (GstCLScaler *scaler);
