/* The caps of DMA-BUFs, which from GStreamer 1.24 on name a DRM format and its tiling.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "drmcaps.h"

#if GST_CHECK_VERSION(1, 24, 0)

#define LINEAR 0

/* Replaces the field @from with @to, which has the names that @translate gives. */
static gboolean
translate_field (GstStructure *structure, const gchar *from, const gchar *to,
    gchar *(*translate) (const gchar *) )
{
  const GValue *names = gst_structure_get_value (structure, from);
  g_auto (GValue) list = G_VALUE_INIT;

  if (!names)
    return TRUE;

  gboolean is_list = GST_VALUE_HOLDS_LIST (names);
  gst_value_list_init (&list, 0);
  for (guint i = 0; i < (is_list ? gst_value_list_get_size (names) : 1); i++) {
    g_auto (GValue) name = G_VALUE_INIT;

    g_value_take_string (g_value_init (&name, G_TYPE_STRING),
        translate (g_value_get_string (is_list ? gst_value_list_get_value (names, i) : names)));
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
  guint64 modifier = LINEAR;
  guint32 fourcc = gst_video_dma_drm_fourcc_from_string (name, &modifier);
  GstVideoFormat format = fourcc && modifier == LINEAR ? gst_video_dma_drm_fourcc_to_format (fourcc)
                                                       : GST_VIDEO_FORMAT_UNKNOWN;

  return format ? g_strdup (gst_video_format_to_string (format)) : NULL;
}

static gchar *
name_drm (const gchar *name)
{
  guint32 fourcc = gst_video_dma_drm_fourcc_from_format (gst_video_format_from_string (name));

  return fourcc ? gst_video_dma_drm_fourcc_to_string (fourcc, LINEAR) : NULL;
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

#else

gboolean
gst_cl_drm_caps_to_plain (GstStructure *structure)
{
  return TRUE;
}

gboolean
gst_cl_drm_caps_from_plain (GstStructure *structure)
{
  return TRUE;
}

#endif
