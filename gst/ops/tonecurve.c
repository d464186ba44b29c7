/* The curves that bring the light of HDR into the range of SDR, or of a dimmer HDR.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "tonecurve.h"

/* In nits, for a stream that names none. HLG is rendered for this peak too. */
#define USUAL_PEAK 1000

/* The float2s in the table of tones.clh, whose lines are made up to sixteen at a time. */
#define TABLE_SIZE (1 + 1024 + 16)
/* At least this many rows are measured, and fewer than twice as many. */
#define MEASURED_ROWS 270
#define GROUP 256

gboolean
gst_cl_needs_tone_mapping (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return gst_cl_is_hdr (&in->colorimetry) && !gst_cl_is_hdr (&out->colorimetry);
}

gboolean
gst_cl_dims_hdr (const GstCLToneSettings *settings, const GstVideoColorimetry *in,
    const GstVideoColorimetry *out)
{
  return gst_cl_is_hdr (in) && out->transfer == GST_VIDEO_TRANSFER_SMPTE2084 &&
      settings->curve.target_peak > 0;
}

/* In nits, or 0 if it is to be measured. */
static gdouble
choose_peak (
    const GstCLToneSettings *settings, const GstCLFrame *in, const GstCLColourSource *source)
{
  const GstCLDynamicHdr *hdr = gst_cl_buffer_get_hdr (in->buffer);

  if (settings->curve.peak > 0 || settings->detection == GST_CL_DETECTION_ON)
    return settings->curve.peak;
  if (source->info.colorimetry.transfer != GST_VIDEO_TRANSFER_SMPTE2084)
    return USUAL_PEAK;
  if (hdr && hdr->peak > 0)
    return hdr->peak;
  return in->peak > 0 || settings->detection == GST_CL_DETECTION_AUTO ? in->peak : USUAL_PEAK;
}

static gboolean
measure (GstCLToneMapper *self, const GstCLFrame *in, const GstCLColourSource *source, gint *n_rows,
    GError **error)
{
  gint step = MAX (in->info.height / MEASURED_ROWS, 1);
  GstVideoInfo pq = gst_cl_as_rgb (&source->info);

  *n_rows = (in->info.height + step - 1) / step;
  if (!gst_cl_device_array_reserve (
          &self->rows, in->queue, 2 * MEASURED_ROWS * sizeof (cl_float2), error) ||
      !gst_cl_device_array_reserve (&self->history, in->queue, sizeof (cl_float2), error))
    return FALSE;
  pq.colorimetry.transfer = GST_VIDEO_TRANSFER_SMPTE2084;

  GstCLColour colour = source->reshaping
      ? gst_cl_colour_through_light (source, NULL, GST_CL_SDR_WHITE_NITS, &pq)
      : gst_cl_colour_between (&in->info, &pq, GST_CL_SDR_WHITE_NITS);
  GstCLLaunch *launch =
      gst_cl_launch_on (in->queue, GST_CL_STAGE_SOURCES "cl/peak.cl", "measure_light");

  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_int (launch, step);
  gst_cl_launch_value (launch, self->rows.buffer);
  gst_cl_launch_colour (launch, &colour);
  gst_cl_launch_set_group (launch, in->context->device->is_vector_cpu ? 1 : GROUP, 1);
  return gst_cl_launch_run (launch, 1, *n_rows, error);
}

/* The seconds since the frame before @in was measured, or -1 if it was not, as after a seek back.
 */
static gdouble
advance_time (GstCLToneMapper *self, const GstCLFrame *in)
{
  GstClockTime before = self->measured_at;
  GstClockTime step = in->info.fps_n > 0
      ? gst_util_uint64_scale (GST_SECOND, in->info.fps_d, in->info.fps_n)
      : GST_SECOND / 25;

  self->measured_at = in->buffer && GST_BUFFER_PTS_IS_VALID (in->buffer)
      ? GST_BUFFER_PTS (in->buffer)
      : before + step;
  return self->table.buffer && self->curve.peak == 0 && self->measured_at >= before
      ? (gdouble) (self->measured_at - before) / GST_SECOND
      : -1;
}

static gboolean
update_table (GstCLToneMapper *self, GstCLToneCurve curve, const GstCLFrame *in,
    const GstCLColourSource *source, GError **error)
{
  static const gdouble usual[] = { 0.5, 0.75, 0, 0.3, 0.5, 1.8, 1, 1 };
  gdouble elapsed = advance_time (self, in);
  gint n_rows = 0;

  if (curve.peak > 0 && self->table.buffer && curve.parameter == self->curve.parameter &&
      curve.peak == self->curve.peak && curve.target_peak == self->curve.target_peak &&
      curve.kind == self->curve.kind)
    return TRUE;
  if ((curve.peak == 0 && !measure (self, in, source, &n_rows, error)) ||
      !gst_cl_device_array_reserve (
          &self->table, in->queue, TABLE_SIZE * sizeof (cl_float2), error))
    return FALSE;
  self->curve = curve;

  GstCLLaunch *launch =
      gst_cl_launch_on (in->queue, "cl/colour.clh cl/tones.clh cl/tonecurve.cl", "make_tone_curve");
  gst_cl_launch_value (launch, self->table.buffer);
  gst_cl_launch_int (launch, curve.kind);
  gst_cl_launch_float (launch, curve.parameter > 0 ? curve.parameter : usual[curve.kind]);
  gst_cl_launch_float (launch, curve.peak / GST_CL_GREATEST_PEAK);
  gst_cl_launch_float (launch, curve.target_peak / GST_CL_GREATEST_PEAK);
  gst_cl_launch_value (launch, self->rows.buffer);
  gst_cl_launch_int (launch, n_rows);
  gst_cl_launch_value (launch, self->history.buffer);
  gst_cl_launch_float (launch, elapsed);
  gst_cl_launch_set_group (launch, in->context->device->is_vector_cpu ? 1 : GROUP, 1);
  return gst_cl_launch_run (launch, 1, 1, error);
}

static GstCLColourSource
describe_source (const GstVideoInfo *in, GstBuffer *buffer)
{
  GstCLColourSource source = { *in, gst_cl_buffer_get_reshaping (buffer) };

  if (source.reshaping)
    gst_video_colorimetry_from_string (&source.info.colorimetry, GST_VIDEO_COLORIMETRY_BT2100_PQ);
  return source;
}

static gboolean
needs_curve (
    const GstCLToneSettings *settings, const GstCLColourSource *source, const GstVideoInfo *out)
{
  return gst_cl_needs_tone_mapping (&source->info, out) ||
      gst_cl_dims_hdr (settings, &source->info.colorimetry, &out->colorimetry);
}

gboolean
gst_cl_tones_change (const GstCLToneSettings *settings, const GstVideoInfo *in, GstBuffer *buffer,
    const GstVideoInfo *out)
{
  GstCLColourSource source = describe_source (in, buffer);

  return source.reshaping || needs_curve (settings, &source, out);
}

gboolean
gst_cl_tone_mapper_apply (GstCLToneMapper *self, GstCLToneSettings settings, const GstCLFrame *in,
    const GstVideoInfo *out, GstCLColour *colour, GError **error)
{
  GstCLColourSource source = describe_source (&in->info, in->buffer);
  GstCLStage stage = { GST_CL_STAGE_TONES, { settings.desaturation }, &self->table };
  gboolean has_curve = needs_curve (&settings, &source, out);
  GstCLToneCurve curve = settings.curve;
  GstVideoInfo target = *out;

  if (!has_curve && !source.reshaping)
    return TRUE;

  source.pieces = &self->pieces;
  curve.peak = choose_peak (&settings, in, &source);
  curve.target_peak =
      curve.target_peak > 0 ? MAX (curve.target_peak, GST_CL_LEAST_TARGET) : GST_CL_SDR_WHITE_NITS;
  if ((source.reshaping &&
          !gst_cl_device_array_set (&self->pieces, in->queue, source.reshaping->pieces,
              sizeof source.reshaping->pieces, error)) ||
      (has_curve && !update_table (self, curve, in, &source, error))) {
    gst_cl_tone_mapper_clear (self);
    return FALSE;
  }
  if (target.colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    target.colorimetry.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
  *colour =
      gst_cl_colour_through_light (&source, has_curve ? &stage : NULL, curve.target_peak, &target);
  return TRUE;
}

void
gst_cl_tone_mapper_clear (GstCLToneMapper *self)
{
  gst_cl_device_array_clear (&self->table);
  gst_cl_device_array_clear (&self->pieces);
  gst_cl_device_array_clear (&self->rows);
  gst_cl_device_array_clear (&self->history);
}
