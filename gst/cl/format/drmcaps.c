/* The ways in which caps tell how a DMA-BUF is laid out: by a DRM format with a modifier, as
 * GStreamer does from 1.24 on, or by Rockchip's fields.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "drmcaps.h"

#include "gst/cl/runtime/error.h"

#define LINEAR 0

/* GStreamer 1.22 has no such names, and later versions know some more. */
static const struct {
  const gchar *plain, *drm;
} names[] = { { "NV12", "NV12" }, { "NV21", "NV21" }, { "NV16", "NV16" }, { "NV61", "NV61" },
  { "NV24", "NV24" }, { "I420", "YU12" }, { "YV12", "YV12" }, { "Y42B", "YU16" },
  { "Y444", "YU24" }, { "YUY2", "YUYV" }, { "YVYU", "YVYU" }, { "UYVY", "UYVY" },
  { "VYUY", "VYUY" }, { "VUYA", "AYUV" }, { "P010_10LE", "P010" }, { "P012_LE", "P012" },
  { "NV12_10LE40", "NV15" }, { "Y210", "Y210" }, { "Y410", "Y410" }, { "BGRA", "AR24" },
  { "BGRx", "XR24" }, { "RGBA", "AB24" }, { "RGBx", "XB24" }, { "ARGB", "BA24" },
  { "xRGB", "BX24" }, { "ABGR", "RA24" }, { "xBGR", "RX24" }, { "RGB", "BG24" }, { "BGR", "RG24" },
  { "BGR10A2_LE", "AR30" } };

/* Rockchip's decoders set one of these to 1, under any memory, and change nothing else. */
static const gchar *const compressions[] = { "arm-afbc", "rfbc" };

/* Replaces the field @from with @to, which has the names that @translate gives. */
static gboolean
translate_field (GstStructure *structure, const gchar *from, const gchar *to,
    gchar *(*translate) (const gchar *) )
{
  const GValue *old = gst_structure_get_value (structure, from);
  g_auto (GValue) list = G_VALUE_INIT;

  if (!old)
    return TRUE;

  gboolean is_list = GST_VALUE_HOLDS_LIST (old);
  gst_value_list_init (&list, 0);
  for (guint i = 0; i < (is_list ? gst_value_list_get_size (old) : 1); i++) {
    g_auto (GValue) name = G_VALUE_INIT;

    g_value_take_string (g_value_init (&name, G_TYPE_STRING),
        translate (g_value_get_string (is_list ? gst_value_list_get_value (old, i) : old)));
    if (g_value_get_string (&name))
      gst_value_list_append_value (&list, &name);
  }

  guint count = gst_value_list_get_size (&list);
  gst_structure_remove_field (structure, from);
  gst_structure_set_value (structure, to, count == 1 ? gst_value_list_get_value (&list, 0) : &list);
  return count > 0;
}

static gchar *
name_plain (const gchar *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    if (g_strcmp0 (names[i].drm, name) == 0)
      return g_strdup (names[i].plain);
  }
#if GST_CHECK_VERSION(1, 24, 0)
  guint64 modifier = LINEAR;
  guint32 fourcc = gst_video_dma_drm_fourcc_from_string (name, &modifier);

  if (fourcc && modifier == LINEAR && gst_video_dma_drm_fourcc_to_format (fourcc))
    return g_strdup (gst_video_format_to_string (gst_video_dma_drm_fourcc_to_format (fourcc)));
#endif
  return NULL;
}

static gchar *
name_drm (const gchar *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    if (g_strcmp0 (names[i].plain, name) == 0)
      return g_strdup (names[i].drm);
  }
#if GST_CHECK_VERSION(1, 24, 0)
  guint32 fourcc = gst_video_dma_drm_fourcc_from_format (gst_video_format_from_string (name));

  if (fourcc)
    return gst_video_dma_drm_fourcc_to_string (fourcc, LINEAR);
#endif
  return NULL;
}

gboolean
gst_cl_drm_caps_to_plain (GstStructure *structure)
{
  if (g_strcmp0 (gst_structure_get_string (structure, "format"), "DMA_DRM") == 0)
    gst_structure_remove_field (structure, "format");
  return translate_field (structure, "drm-format", "format", name_plain);
}

gboolean
gst_cl_drm_caps_from_plain (GstStructure *structure)
{
  gboolean is_left = translate_field (structure, "format", "drm-format", name_drm);

  gst_structure_set (structure, "format", G_TYPE_STRING, "DMA_DRM", NULL);
  return is_left;
}

GstCaps *
gst_cl_drm_caps_for_gstreamer (const GstCaps *caps)
{
  GstCaps *known = gst_caps_copy (caps);

  if (!GST_CHECK_VERSION (1, 24, 0))
    gst_cl_drm_caps_to_plain (gst_caps_get_structure (known, 0));
  return known;
}

/* Whether @field is absent or admits 0. */
static gboolean
can_be_off (const GstStructure *structure, const gchar *field)
{
  const GValue *value = gst_structure_get_value (structure, field);
  g_auto (GValue) zero = G_VALUE_INIT;

  if (value && G_VALUE_HOLDS_BOOLEAN (value))
    return !g_value_get_boolean (value);
  return !value || gst_value_intersect (NULL, value, g_value_init (&zero, G_TYPE_INT));
}

gboolean
gst_cl_caps_check_uncompressed (const GstCaps *caps, GError **error)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);

  for (guint i = 0; i < G_N_ELEMENTS (compressions); i++) {
    if (!can_be_off (structure, compressions[i]))
      return gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "The frames are compressed (their caps have %s), and OpenCL cannot read that. Turn off "
          "compression in the decoder, as with mppvideodec arm-afbc=false",
          compressions[i]);
  }
  return TRUE;
}

/* A 0 stays, since a consumer that names the field takes no caps without it. */
void
gst_cl_caps_drop_compression (GstStructure *structure)
{
  for (guint i = 0; i < G_N_ELEMENTS (compressions); i++) {
    const GValue *value = gst_structure_get_value (structure, compressions[i]);

    if (!can_be_off (structure, compressions[i]))
      gst_structure_remove_field (structure, compressions[i]);
    else if (value && !gst_value_is_fixed (value))
      gst_structure_set (structure, compressions[i], G_TYPE_INT, 0, NULL);
  }
}
