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

gdouble
gst_cl_fixate_ratio (GstStructure *out, gint numerator, gint denominator)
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
    gst_cl_fixate_ratio (out, par_n, par_d);
    return;
  }

  gdouble shape =
      (gdouble) width * par_n / height / par_d / gst_cl_fixate_ratio (out, par_n, par_d);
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

static guint
rate_loss (const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  const struct {
    gint change;
    gint loss;
  } aspects[] = {
    { !GST_VIDEO_FORMAT_INFO_IS_GRAY (to) - !GST_VIDEO_FORMAT_INFO_IS_GRAY (from), 4096 },
    { (to->n_components > 3) - (from->n_components > 3), 1024 },
    { (gint) from->w_sub[1] - (gint) to->w_sub[1], 64 },
    { (gint) from->h_sub[1] - (gint) to->h_sub[1], 64 },
    { (gint) to->depth[0] - (gint) from->depth[0], 32 },
  };
  guint loss = (from != to) + (from->n_planes != to->n_planes) +
      (from != to) * 4 * (GST_CL_PACKING_NONE - gst_cl_packing_of (to)) +
      16 * (GST_VIDEO_FORMAT_INFO_IS_RGB (from) != GST_VIDEO_FORMAT_INFO_IS_RGB (to));

  /* A gain only costs bytes. */
  for (guint i = 0; i < G_N_ELEMENTS (aspects); i++)
    loss += aspects[i].change < 0 ? -aspects[i].change * aspects[i].loss : 2 * aspects[i].change;
  return loss;
}

static const GstVideoFormatInfo *
find_format (const GstStructure *out, const GstVideoFormatInfo *wanted)
{
  const GValue *formats = gst_structure_get_value (out, "format");
  gboolean is_list = GST_VALUE_HOLDS_LIST (formats);
  const GstVideoFormatInfo *best = NULL;

  for (guint i = 0; i < (is_list ? gst_value_list_get_size (formats) : 1); i++) {
    const GstVideoFormatInfo *format = gst_video_format_get_info (gst_video_format_from_string (
        g_value_get_string (is_list ? gst_value_list_get_value (formats, i) : formats)));

    if (!best || rate_loss (wanted, format) < rate_loss (wanted, best))
      best = format;
  }
  return best;
}

const GstVideoFormatInfo *
gst_cl_find_plain_format (const GstVideoFormatInfo *wanted)
{
  if (gst_cl_packing_of (wanted) == GST_CL_PACKING_NONE)
    return wanted;
  /* Y210 would lose as little, but kernels are slower on samples that are interleaved. */
  if (wanted->format == GST_VIDEO_FORMAT_v210)
    return gst_video_format_get_info (GST_VIDEO_FORMAT_I422_10LE);

  g_autoptr (GstStructure) plain =
      gst_structure_new_from_string ("video/x-raw,format={" GST_CL_FORMATS_PLAIN "}");

  return find_format (plain, wanted);
}

static gboolean
rules_out (const GstStructure *out, const GstStructure *wanted, const gchar *field)
{
  const GValue *allowed = gst_structure_get_value (out, field),
               *value = gst_structure_get_value (wanted, field);

  return allowed && value && !gst_value_intersect (NULL, allowed, value);
}

/* The size counts most, then the pixels' shape, then the format, and last the colour. */
static guint
rate_change (const GstStructure *out, const GstStructure *wanted, const GstVideoFormatInfo *format)
{
  return (rules_out (out, wanted, "width") || rules_out (out, wanted, "height")) << 24 |
      (rules_out (out, wanted, PAR) + rules_out (out, wanted, "interlace-mode")) << 20 |
      rate_loss (format, find_format (out, format)) << 2 |
      rules_out (out, wanted, "colorimetry") << 1 | rules_out (out, wanted, "chroma-site");
}

void
gst_cl_caps_prefer (GstCaps *caps, const GstVideoInfo *wanted)
{
  g_autoptr (GstCaps) ideal = gst_video_info_to_caps (wanted);
  guint count = gst_caps_get_size (caps), least = G_MAXUINT, best = 0;

  for (guint i = 0; i < count; i++) {
    guint change = rate_change (
        gst_caps_get_structure (caps, i), gst_caps_get_structure (ideal, 0), wanted->finfo);

    if (change < least)
      least = change, best = i;
  }
  for (guint i = 0; i < count; i++)
    gst_caps_append_structure (caps, gst_caps_steal_structure (caps, i == 0 ? best : 0));
}

GstStructure *
gst_cl_fixate_format (GstCaps *caps, const GstVideoInfo *wanted)
{
  gst_cl_caps_prefer (caps, wanted);

  GstStructure *out = gst_caps_get_structure (caps, 0);
  gst_structure_set (out, "format", G_TYPE_STRING, find_format (out, wanted->finfo)->name, NULL);
  return out;
}

void
gst_cl_fixate_rest (GstStructure *out, const GstVideoInfo *in)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (in);
  const GstStructure *own = gst_caps_get_structure (caps, 0);

  for (gint i = 0; i < gst_structure_n_fields (own); i++) {
    const gchar *field = gst_structure_nth_field_name (own, i);

    if (gst_structure_has_field (out, field) && !rules_out (out, own, field))
      gst_structure_set_value (out, field, gst_structure_get_value (own, field));
  }
}

void
gst_cl_fixate_colour (GstStructure *out, const GstVideoInfo *in)
{
  GstVideoInfo info;
  gint width = 1, height = 1;

  gst_structure_get (out, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);
  gst_video_info_set_format (&info,
      gst_video_format_from_string (gst_structure_get_string (out, "format")), width, height);

  gboolean is_yuv = GST_VIDEO_INFO_IS_YUV (&info);
  if (is_yuv == GST_VIDEO_INFO_IS_YUV (in) &&
      GST_VIDEO_INFO_IS_RGB (&info) == GST_VIDEO_INFO_IS_RGB (in)) {
    info.colorimetry = in->colorimetry;
  } else if (in->colorimetry.transfer != GST_VIDEO_TRANSFER_UNKNOWN) {
    info.colorimetry.transfer = in->colorimetry.transfer;
    info.colorimetry.primaries = in->colorimetry.primaries;
    if (is_yuv && in->colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020)
      info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
  }

  g_autofree gchar *colorimetry = gst_video_colorimetry_to_string (&info.colorimetry);
  g_autofree gchar *site =
      gst_video_chroma_site_to_string (in->finfo->w_sub[1] ? in->chroma_site : info.chroma_site);
  gst_cl_fixate_string (out, "colorimetry", colorimetry);
  if (info.finfo->w_sub[1])
    gst_cl_fixate_string (out, "chroma-site", site);
}

void
gst_cl_fixate_resized (GstStructure *out, const GstVideoInfo *in)
{
  gint height = 0;

  gst_cl_fixate_size (out, in);
  if (GST_VIDEO_INFO_IS_YUV (in) && gst_structure_get_int (out, "height", &height) &&
      height != in->height)
    gst_cl_fixate_colour (out, in);
}

void
gst_cl_fixate_new (GstStructure *out, const GstVideoInfo *wanted)
{
  gst_structure_fixate_field_nearest_int (out, "width", wanted->width);
  gst_structure_fixate_field_nearest_int (out, "height", wanted->height);
  gst_structure_fixate_field_nearest_fraction (out, "framerate", wanted->fps_n, wanted->fps_d);
  gst_cl_fixate_ratio (out, wanted->par_n, wanted->par_d);
  gst_cl_fixate_string (
      out, "interlace-mode", gst_video_interlace_mode_to_string (wanted->interlace_mode));
}

void
gst_cl_fixate_light (GstStructure *out, const GstCaps *incaps, const GstVideoInfo *in)
{
  const GstStructure *own = gst_caps_get_structure (incaps, 0);
  const gchar *name = gst_structure_get_string (out, "colorimetry");
  GstVideoColorimetry colorimetry;

  if (name && gst_video_colorimetry_from_string (&colorimetry, name) &&
      gst_video_transfer_function_is_equivalent (
          colorimetry.transfer, 10, in->colorimetry.transfer, 10)) {
    gst_cl_fixate_string (out, GST_CL_MASTERING, gst_structure_get_string (own, GST_CL_MASTERING));
    gst_cl_fixate_string (
        out, GST_CL_LIGHT_LEVEL, gst_structure_get_string (own, GST_CL_LIGHT_LEVEL));
  }
}

void
gst_cl_fixate_dimmed_light (GstStructure *out, const GstCaps *incaps, gdouble nits)
{
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel level = { 0 };

  if (gst_video_mastering_display_info_from_caps (&display, incaps)) {
    display.max_display_mastering_luminance = nits * 1e4;

    g_autofree gchar *text = gst_video_mastering_display_info_to_string (&display);
    gst_cl_fixate_string (out, GST_CL_MASTERING, text);
  }
  gst_video_content_light_level_from_caps (&level, incaps);
  level.max_content_light_level = ceil (nits);
  level.max_frame_average_light_level = MIN (level.max_frame_average_light_level, nits);

  g_autofree gchar *text = gst_video_content_light_level_to_string (&level);
  gst_cl_fixate_string (out, GST_CL_LIGHT_LEVEL, text);
}
