/* Choosing what downstream has left free in the output caps.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "fixate.h"

#include <math.h>

#define PAR "pixel-aspect-ratio"

static gboolean
is_fixed (const GstStructure *out, const gchar *field)
{
  const GValue *value = gst_structure_get_value (out, field);

  return value && gst_value_is_fixed (value);
}

/* Any length but the input's own is rounded to the chroma subsampling. */
static gint
fixate_length (GstStructure *out, const gchar *field, gdouble wanted, gint own, guint subsampling)
{
  gint step = fabs (wanted - own) < 0.5 ? 1 : 1 << subsampling;
  gint length = CLAMP (round (wanted / step) * step, step, GST_CL_MAX_SIZE);

  if (!gst_structure_has_field (out, field))
    gst_structure_set (out, field, G_TYPE_INT, length, NULL);
  gst_structure_fixate_field_nearest_int (out, field, length);
  gst_structure_get_int (out, field, &length);
  return length;
}

static gdouble
fixate_ratio (GstStructure *out, gint numerator, gint denominator)
{
  if (!gst_structure_has_field (out, PAR))
    gst_structure_set (out, PAR, GST_TYPE_FRACTION, numerator, denominator, NULL);
  gst_structure_fixate_field_nearest_fraction (out, PAR, numerator, denominator);
  gst_structure_get_fraction (out, PAR, &numerator, &denominator);
  return (gdouble) numerator / denominator;
}

void
gst_cl_fixate_size (GstStructure *out, const GstVideoInfo *in)
{
  const GstVideoFormatInfo *format = gst_video_format_get_info (
      gst_video_format_from_string (gst_structure_get_string (out, "format")));
  gint width = in->width, height = in->height, par_n = in->par_n, par_d = in->par_d;

  if (is_fixed (out, "width") && is_fixed (out, "height")) {
    gst_structure_get (out, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);
    gst_util_fraction_multiply (
        par_n, par_d, in->width * height, in->height * width, &par_n, &par_d);
    fixate_ratio (out, par_n, par_d);
    return;
  }

  gdouble shape = (gdouble) width * par_n / height / par_d / fixate_ratio (out, par_n, par_d);
  g_autoptr (GstStructure) trial = gst_structure_copy (out);
  gint tried_height = fixate_length (trial, "height", height, in->height, format->h_sub[1]);

  /* The height leads, unless the width cannot follow it. */
  width = fixate_length (out, "width", tried_height * shape, in->width, format->w_sub[1]);
  gboolean follows = fabs (width - tried_height * shape) <= (1 << format->w_sub[1]) / 2.0;
  fixate_length (out, "height", follows ? tried_height : width / shape,
      follows ? tried_height : in->height, format->h_sub[1]);
}

void
gst_cl_fixate_string (GstStructure *out, const gchar *field, const gchar *text)
{
  if (text && !gst_structure_has_field (out, field))
    gst_structure_set (out, field, G_TYPE_STRING, text, NULL);
  else if (text)
    gst_structure_fixate_field_string (out, field, text);
}

void
gst_cl_fixate_resized (GstStructure *out, const GstVideoInfo *in)
{
  g_autofree gchar *colorimetry = gst_video_colorimetry_to_string (&in->colorimetry);
  g_autofree gchar *site = gst_video_chroma_site_to_string (in->chroma_site);
  gint height = 0;

  gst_cl_fixate_size (out, in);
  gst_structure_get_int (out, "height", &height);
  if (GST_VIDEO_INFO_IS_YUV (in) && height != in->height) {
    gst_cl_fixate_string (out, "colorimetry", colorimetry);
    gst_cl_fixate_string (out, "chroma-site", site);
  }
}
