/* Where the samples of a format lie, in the terms that kernels are specialised by.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "layout.h"

#include "drmcaps.h"

static void
mark_formats (guint8 *packings, const gchar *list, GstCLPacking packing)
{
  g_auto (GStrv) names = g_strsplit (list, ", ", -1);

  for (GStrv name = names; *name; name++)
    packings[gst_video_format_from_string (*name)] = packing;
}

GstCLPacking
gst_cl_packing_of (const GstVideoFormatInfo *format)
{
  static guint8 packings[256];
  static gsize is_filled;

  if (g_once_init_enter (&is_filled)) {
    mark_formats (packings, GST_CL_FORMATS_ALL, GST_CL_PACKING_DEVICE);
    mark_formats (packings, GST_CL_FORMATS_PLAIN, GST_CL_PACKING_NONE);
    g_once_init_leave (&is_filled, TRUE);
  }
  return format->format < G_N_ELEMENTS (packings) ? packings[format->format] : GST_CL_PACKING_HOST;
}

static guint
find_or_add_plane (GstCLLayout *layout, const GstVideoFormatInfo *format, guint c)
{
  for (guint p = 0; p < layout->n_planes; p++) {
    if (layout->source[p] != format->plane[c])
      continue;
    if (layout->sub_x[p] == format->w_sub[c])
      return p;
    layout->interleaved = TRUE;
  }

  guint p = layout->n_planes++;
  layout->source[p] = format->plane[c];
  layout->channels[p] = format->pixel_stride[c] / layout->word_size;
  layout->sub_x[p] = format->w_sub[c];
  layout->sub_y[p] = format->h_sub[c];
  return p;
}

typedef struct {
  GstVideoFormat format;
  guint8 word_size, channel[4], shift[4];
} Words;

static Words
find_words (const GstVideoFormatInfo *format)
{
  /* GstVideoFormatInfo leaves out where the components of these are, or has it wrong. */
  static const Words corrections[] = {
    { GST_VIDEO_FORMAT_RGB10A2_LE, 4, { 0 }, { 0, 10, 20, 30 } },
    { GST_VIDEO_FORMAT_BGR10A2_LE, 4, { 0 }, { 20, 10, 0, 30 } },
    { GST_VIDEO_FORMAT_Y410, 4, { 0 }, { 10, 0, 20, 30 } },
    { GST_VIDEO_FORMAT_Y412_LE, 2, { 1, 0, 2, 3 }, { 4, 4, 4, 4 } },
    { GST_VIDEO_FORMAT_Y210, 2, { 0, 1, 3 }, { 6, 6, 6 } },
    { GST_VIDEO_FORMAT_Y212_LE, 2, { 0, 1, 3 }, { 4, 4, 4 } },
    { GST_VIDEO_FORMAT_VYUY, 1, { 1, 2, 0 } },
  };
  Words words = { format->format, (format->bits + 7) / 8 };

  for (guint i = 0; i < G_N_ELEMENTS (corrections); i++) {
    if (corrections[i].format == format->format)
      return corrections[i];
  }
  for (guint c = 0; c < format->n_components; c++) {
    /* Rounded up, because GStreamer 1.22 gives the offset of V in P010 and P016 in words. */
    words.channel[c] = (format->poffset[c] + words.word_size - 1) / words.word_size;
    words.shift[c] = format->shift[c];
  }
  return words;
}

GstCLLayout
gst_cl_layout_of (const GstVideoFormatInfo *format)
{
  if (format->format == GST_VIDEO_FORMAT_v210)
    return (GstCLLayout){ 1, 1, 4, .channels = { 4 }, .group = { 6 } };
  if (format->format == GST_VIDEO_FORMAT_NV12_10LE40)
    return (GstCLLayout){ 1, 2, 1, .channels = { 5, 5 }, .sub_y = { 0, 1 }, .source = { 0, 1 },
      .group = { 4, 4 } };
  if (format->format == GST_VIDEO_FORMAT_Y41B)
    return (GstCLLayout){ 1, 3, 1, .channels = { 1, 1, 1 }, .source = { 0, 1, 2 },
      .group = { 1, 4, 4 } };
  if (gst_cl_packing_of (format) == GST_CL_PACKING_HOST)
    return (GstCLLayout){ .word_size = 1 };

  Words words = find_words (format);
  GstCLLayout layout = { .n_components = format->n_components, .word_size = words.word_size };

  for (guint c = 0; c < format->n_components; c++) {
    layout.plane[c] = find_or_add_plane (&layout, format, c);
    layout.channel[c] = words.channel[c];
    layout.depth[c] = format->depth[c];
    layout.shift[c] = words.shift[c];
  }
  return layout;
}

GstCLLayout
gst_cl_layout_for_images (const GstVideoFormatInfo *format, GstCLContext *context)
{
  gboolean rgb = GST_VIDEO_FORMAT_INFO_IS_RGB (format);
  gboolean pairs = !rgb && format->n_planes == 2;
  GstCLLayout layout = { .n_components = format->n_components,
    .word_size = format->depth[0] > 8 ? 2 : 1 };

  for (guint c = 0; c < format->n_components; c++) {
    guint p = rgb ? 0 : pairs ? MIN (c, 1) : c;

    layout.plane[c] = layout.source[p] = p;
    layout.channel[c] = c - p;
    layout.depth[c] = 8 * layout.word_size;
    layout.n_planes = p + 1;
    layout.channels[p] = c == p ? 1 : pairs && context->has_two_channel_images ? 2 : 4;
    layout.sub_x[p] = format->w_sub[c];
    layout.sub_y[p] = format->h_sub[c];
  }
  return layout;
}

gboolean
gst_cl_layout_fits_images (const GstVideoFormatInfo *format, GstCLContext *context)
{
  GstCLLayout own = gst_cl_layout_of (format), images = gst_cl_layout_for_images (format, context);
  /* A kernel would read RGBx's fourth byte as alpha. */
  gboolean has_filler = own.channels[0] > own.n_components;

  return context->device->has_images && !has_filler && gst_cl_layout_is_equal (&own, &images);
}

gboolean
gst_cl_layout_is_equal (const GstCLLayout *a, const GstCLLayout *b)
{
  return memcmp (a, b, sizeof *a) == 0;
}

gint
gst_cl_layout_texel_size (const GstCLLayout *layout, guint plane)
{
  return layout->channels[plane] * layout->word_size;
}

gint
gst_cl_layout_width (const GstCLLayout *layout, guint plane, gint frame_width)
{
  gint group = MAX (layout->group[plane], 1);

  return (GST_VIDEO_SUB_SCALE (layout->sub_x[plane], frame_width) + group - 1) / group;
}

gint
gst_cl_layout_height (const GstCLLayout *layout, guint plane, gint frame_height)
{
  return GST_VIDEO_SUB_SCALE (layout->sub_y[plane], frame_height);
}

gint
gst_cl_layout_block_width (const GstCLLayout *layout)
{
  return 4 << layout->sub_x[1];
}

gint
gst_cl_layout_block_height (const GstCLLayout *layout)
{
  return 1 << layout->sub_y[1];
}

cl_mem
gst_cl_layout_create_image (const GstCLLayout *layout, guint plane, GstCLContext *context,
    gint frame_width, gint frame_height, GError **error)
{
  static const cl_channel_order orders[] = { [1] = CL_R, [2] = CL_RG, [4] = CL_RGBA };
  static const cl_channel_type types[] = {
    [1] = CL_UNORM_INT8, [2] = CL_UNORM_INT16, [4] = CL_FLOAT
  };
  cl_image_format format = { orders[layout->channels[plane]], types[layout->word_size] };
  cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
    .image_width = gst_cl_layout_width (layout, plane, frame_width),
    .image_height = gst_cl_layout_height (layout, plane, frame_height) };
  cl_int status;
  cl_mem image = clCreateImage (context->handle, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);

  if (!gst_cl_check (status, "clCreateImage", error))
    g_prefix_error (error, "No image of %zu×%zu: ", shape.image_width, shape.image_height);
  return image;
}

gboolean
gst_cl_video_info_from_caps (GstVideoInfo *info, const GstCaps *caps)
{
  g_autoptr (GstCaps) plain = gst_caps_copy (caps);

  if (!gst_caps_is_fixed (caps))
    return FALSE;
  /* Plain caps have lost this feature, without which alternate fields are refused. */
  gst_caps_set_features (
      plain, 0, gst_caps_features_from_string (GST_CAPS_FEATURE_FORMAT_INTERLACED));
  if (!gst_cl_drm_caps_to_plain (gst_caps_get_structure (plain, 0)) ||
      !gst_video_info_from_caps (info, plain))
    return FALSE;

  const gchar *site = gst_structure_get_string (gst_caps_get_structure (caps, 0), "chroma-site");
  if (site)
    info->chroma_site = gst_video_chroma_site_from_string (site);
  return TRUE;
}

gboolean
gst_cl_is_interlaced (const GstVideoInfo *info, GstBuffer *buffer)
{
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
      (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED && buffer &&
          GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
}

GstVideoFieldOrder
gst_cl_find_field_order (const GstVideoInfo *info, GstBuffer *buffer)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (info);

  if (!gst_cl_is_interlaced (info, buffer))
    return GST_VIDEO_FIELD_ORDER_UNKNOWN;
  if (order != GST_VIDEO_FIELD_ORDER_UNKNOWN &&
      info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED)
    return order;
  return buffer && GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF)
      ? GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
      : GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
}

void
gst_cl_buffer_set_field_order (GstBuffer *buffer, GstVideoFieldOrder order)
{
  GST_BUFFER_FLAG_UNSET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF);
  if (order != GST_VIDEO_FIELD_ORDER_UNKNOWN)
    GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  if (order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST)
    GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
}

static gboolean
is_credible (gdouble peak)
{
  return peak >= 100 && peak <= GST_CL_GREATEST_PEAK;
}

gdouble
gst_cl_find_peak (const GstCaps *caps)
{
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel level;

  if (gst_video_content_light_level_from_caps (&level, caps) &&
      is_credible (level.max_content_light_level))
    return level.max_content_light_level;
  if (gst_video_mastering_display_info_from_caps (&display, caps) &&
      is_credible (display.max_display_mastering_luminance / 1e4))
    return display.max_display_mastering_luminance / 1e4;
  return 0;
}
