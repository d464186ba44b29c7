/* The curves that bring the light of HDR into the range of SDR.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "colour.h"
#include "gst/cl/memory/devicearray.h"

typedef enum {
  GST_CL_CURVE_BT2390,
  GST_CL_CURVE_SPLINE,
  GST_CL_CURVE_HABLE,
  GST_CL_CURVE_MOBIUS,
  GST_CL_CURVE_REINHARD,
  GST_CL_CURVE_GAMMA,
  GST_CL_CURVE_LINEAR,
  GST_CL_CURVE_CLIP,
} GstCLCurveKind;

/* docs/colour.md has the formulas. */
typedef struct {
  gdouble parameter; /* 0 for the curve's usual one */
  gdouble peak, target_peak; /* in nits; the first is no less than the second */
  GstCLCurveKind kind;
} GstCLToneCurve;

typedef struct {
  GstCLToneCurve curve; /* whose peak may be 0, for the stream's */
  gdouble desaturation;
} GstCLToneSettings;

#define GST_CL_USUAL_DESATURATION 0.25
#define GST_CL_USUAL_TONES \
  ((GstCLToneSettings){ { .target_peak = GST_CL_SDR_WHITE_NITS }, GST_CL_USUAL_DESATURATION })

/* All zeros are its start. */
typedef struct {
  GstCLToneCurve curve; /* that is in the table */
  GstCLDeviceArray table;
} GstCLToneMapper;

gboolean gst_cl_needs_tone_mapping (const GstVideoInfo *in, const GstVideoInfo *out);

/* Where that is so, replaces @colour with the way from @in to @out through the curve. */
gboolean gst_cl_tone_mapper_apply (GstCLToneMapper *mapper, GstCLToneSettings settings,
    const GstCLFrame *in, const GstVideoInfo *out, GstCLColour *colour, GError **error);
