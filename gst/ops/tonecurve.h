/* The curves that bring the light of HDR into the range of SDR.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "colour.h"
#include "gst/cl/table.h"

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

/* Makes @table what colour.clh reads. */
gboolean gst_cl_tone_curve_tabulate (
    const GstCLToneCurve *curve, GstCLTable *table, GstCLContext *context, GError **error);
