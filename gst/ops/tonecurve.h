/* The curves that bring the light of HDR into the range of SDR, or of a dimmer HDR.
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

typedef enum {
  GST_CL_DETECTION_AUTO, /* when the stream gives no usable peak */
  GST_CL_DETECTION_ON,
  GST_CL_DETECTION_OFF,
} GstCLPeakDetection;

/* docs/colour.md has the formulas. Each number may be 0, for what is usual or the stream's. */
typedef struct {
  gdouble parameter;
  gdouble peak, target_peak; /* in nits */
  GstCLCurveKind kind;
} GstCLToneCurve;

typedef struct {
  GstCLToneCurve curve;
  gdouble desaturation;
  GstCLPeakDetection detection;
} GstCLToneSettings;

#define GST_CL_LEAST_TARGET 10
#define GST_CL_USUAL_DESATURATION 0.25
#define GST_CL_USUAL_TONES ((GstCLToneSettings){ .desaturation = GST_CL_USUAL_DESATURATION })

/* All zeros are its start. */
typedef struct {
  GstCLToneCurve curve; /* that is in the table; its peak is 0 if that was measured */
  GstCLDeviceArray table, pieces;
  /* What was measured stays on the device. */
  GstCLDeviceArray rows, history;
  GstClockTime measured_at;
} GstCLToneMapper;

/* With the usual settings, that is from HDR to SDR. */
gboolean gst_cl_needs_tone_mapping (const GstVideoInfo *in, const GstVideoInfo *out);

/* Whether @settings take HDR to a dimmer PQ. */
gboolean gst_cl_dims_hdr (const GstCLToneSettings *settings, const GstVideoColorimetry *in,
    const GstVideoColorimetry *out);

/* Whether the frame in @buffer needs either, or needs reshaping. Its dynamic HDR is then used up.
 */
gboolean gst_cl_tones_change (const GstCLToneSettings *settings, const GstVideoInfo *in,
    GstBuffer *buffer, const GstVideoInfo *out);

/* Where that is so, replaces @colour with the way from @in to @out. That may launch kernels, and
 * waits for none. */
gboolean gst_cl_tone_mapper_apply (GstCLToneMapper *mapper, GstCLToneSettings settings,
    const GstCLFrame *in, const GstVideoInfo *out, GstCLColour *colour, GError **error);

void gst_cl_tone_mapper_clear (GstCLToneMapper *mapper);
