/* The curves that bring the light of HDR into the range of SDR.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "tonecurve.h"

#include <math.h>

#define GST_CL_TONE_STEPS 1024

/* In nits, for a stream that names none. */
#define USUAL_PEAK 1000

/* BT.2390's EETF, in PQ signals divided by that of the peak: straight up to a knee, and then a
 * Hermite spline that ends flat. */
static gdouble
bt2390 (gdouble x, gdouble top, gdouble offset)
{
  gdouble knee = MAX ((1 + offset) * top - offset, 0);

  if (x <= knee || top >= 1)
    return x;

  gdouble t = (x - knee) / (1 - knee);
  return MIN (knee + (1 - knee) * t * (1 - t) * (1 - t) + (top - knee) * t * t * (3 - 2 * t), top);
}

/* In the same units: straight up to a pivot, and then a rational spline, which keeps a slope at the
 * peak and so keeps more of the highlights apart. */
static gdouble
spline (gdouble x, gdouble top, gdouble share)
{
  gdouble pivot = MIN (share, 0.99) * top, rise = top - pivot, over = x - pivot;

  return over <= 0 ? x : pivot + over / (1 + over * (1 / rise - 1 / (1 - pivot)));
}

/* John Hable's filmic curve, with the constants that he published. */
static gdouble
hable (gdouble x)
{
  const gdouble a = 0.15, b = 0.5, c = 0.1, d = 0.2, e = 0.02, f = 0.3;

  return (x * (a * x + c * b) + d * e) / (x * (a * x + b) + d * f) - e / f;
}

/* The Möbius transformation that leaves @knee with the slope 1 and takes @peak to 1. */
static gdouble
mobius (gdouble x, gdouble peak, gdouble knee)
{
  gdouble over = x - knee;

  return over <= 0 ? x : knee + over / (1 + over * (1 / (1 - knee) - 1 / (peak - knee)));
}

/* @x and the result are 1 at the target's peak. */
static gdouble
apply (const GstCLToneCurve *curve, gdouble x)
{
  static const gdouble usual[] = { 0.5, 0.75, 0, 0.3, 0.5, 1.8, 1, 1 };
  const gdouble gamma_toe = 0.05;
  gdouble p = curve->parameter > 0 ? curve->parameter : usual[curve->kind];
  gdouble peak = curve->peak / curve->target_peak, range = gst_cl_pq_from_nits (curve->peak);
  gdouble signal = gst_cl_pq_from_nits (x * curve->target_peak) / range;
  gdouble top = gst_cl_pq_from_nits (curve->target_peak) / range, bend = 1 / MIN (p, 1) - 1;

  switch (curve->kind) {
    case GST_CL_CURVE_BT2390:
      return gst_cl_pq_to_nits (range * bt2390 (signal, top, p)) / curve->target_peak;
    case GST_CL_CURVE_SPLINE:
      return gst_cl_pq_to_nits (range * spline (signal, top, p)) / curve->target_peak;
    case GST_CL_CURVE_HABLE:
      return hable (x) / hable (peak);
    case GST_CL_CURVE_MOBIUS:
      return mobius (x, peak, MIN (p, 0.99));
    case GST_CL_CURVE_REINHARD:
      return x > 0 ? x / (x + bend) * (peak + bend) / peak : 0;
    case GST_CL_CURVE_GAMMA:
      return pow (MAX (x, gamma_toe) / peak, 1 / p) * MIN (x / gamma_toe, 1);
    case GST_CL_CURVE_LINEAR:
      return p * x / peak;
    default:
      return p * x;
  }
}

/* Between the square roots of light. */
static gdouble
apply_at (const GstCLToneCurve *curve, gdouble position)
{
  gdouble root = position / GST_CL_TONE_STEPS,
          y = apply (curve, root * root * curve->peak / curve->target_peak);

  return sqrt (CLAMP (y, 0, 1));
}

/* Makes @table what colour.clh reads. */
static gboolean
tabulate (const GstCLToneCurve *curve, GstCLDeviceArray *table, GstCLQueue *queue, GError **error)
{
  cl_float2 lines[GST_CL_TONE_STEPS + 1];

  for (gint step = 0; step <= GST_CL_TONE_STEPS; step++) {
    gdouble from = MAX (step - 0.5, 0), to = MIN (step + 0.5, GST_CL_TONE_STEPS);
    gdouble start = step > 0 ? apply_at (curve, from) : 0,
            slope = (apply_at (curve, to) - start) / (to - from);

    lines[step] = (cl_float2){ { start - slope * from, slope } };
  }
  return gst_cl_device_array_set (table, queue, lines, sizeof lines, error);
}

gboolean
gst_cl_needs_tone_mapping (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return gst_cl_is_hdr (&in->colorimetry) && !gst_cl_is_hdr (&out->colorimetry);
}

gboolean
gst_cl_tone_mapper_apply (GstCLToneMapper *self, GstCLToneSettings settings, const GstCLFrame *in,
    const GstVideoInfo *out, GstCLColour *colour, GError **error)
{
  GstCLToneCurve curve = settings.curve;
  GstVideoInfo target = *out;

  if (!gst_cl_needs_tone_mapping (&in->info, out))
    return TRUE;

  /* HLG is scaled to its display, and that of the conversion has the usual peak. */
  if (curve.peak == 0)
    curve.peak = in->peak > 0 && in->info.colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084
        ? in->peak
        : USUAL_PEAK;
  curve.peak = MAX (curve.peak, curve.target_peak);
  if (!self->table.buffer || curve.parameter != self->curve.parameter ||
      curve.peak != self->curve.peak || curve.target_peak != self->curve.target_peak ||
      curve.kind != self->curve.kind) {
    if (!tabulate (&curve, &self->table, in->queue, error))
      return FALSE;
    self->curve = curve;
  }
  if (target.colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    target.colorimetry.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;

  GstCLStage stage = { GST_CL_STAGE_TONES,
    { GST_CL_TONE_STEPS, GST_CL_TONE_STEPS / sqrt (curve.peak / curve.target_peak),
        settings.desaturation },
    &self->table };
  *colour = gst_cl_colour_through_light (&in->info, stage, curve.target_peak, &target);
  return TRUE;
}
