/* The kinds of memory in caps. Elements reason about plain caps, and these functions add the rest.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "caps.h"

#include "gst/cl/format/drmcaps.h"
#include "gst/cl/interop/interop.h"

#define SYSTEM GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY

static gboolean
is_dma_buf (const gchar *memory)
{
  return g_strcmp0 (memory, GST_CL_CAPS_FEATURE_DMA_BUF) == 0;
}

GstCaps *
gst_cl_caps_new (const gchar *formats)
{
  g_autofree gchar *text = g_strdup_printf (
      "video/x-raw,format={%s},width=[1,%d],height=[1,%d],framerate=" GST_VIDEO_FPS_RANGE, formats,
      GST_CL_MAX_SIZE, GST_CL_MAX_SIZE);

  return gst_caps_from_string (text);
}

/* NULL if there is any other feature too. No feature at all, which gldownload sends when it cannot
 * export, is system memory. */
static const gchar *
memory_of (const GstCapsFeatures *features)
{
  if (gst_caps_features_is_any (features) || gst_caps_features_get_size (features) > 1)
    return NULL;
  return gst_caps_features_get_size (features) == 0 ? SYSTEM
                                                    : gst_caps_features_get_nth (features, 0);
}

GstCaps *
gst_cl_caps_to_plain (const GstCaps *caps)
{
  if (gst_caps_is_any (caps))
    return gst_caps_new_empty_simple ("video/x-raw");

  GstCaps *plain = gst_caps_new_empty ();
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    g_autoptr (GstCapsFeatures) features = gst_caps_features_copy (gst_caps_get_features (caps, i));

    /* Only the template of an element that takes such a feature lets it in. */
    gst_caps_features_remove (features, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
    gst_caps_features_remove (features, GST_CAPS_FEATURE_FORMAT_INTERLACED);

    const gchar *memory = memory_of (features);
    g_autoptr (GstStructure) structure = gst_structure_copy (gst_caps_get_structure (caps, i));

    gst_cl_caps_drop_compression (structure);
    if ((gst_caps_features_is_any (features) || g_strcmp0 (memory, SYSTEM) == 0 ||
            g_strcmp0 (memory, GST_CL_CAPS_FEATURE_MEMORY) == 0 ||
            gst_cl_interop_for_feature (memory)) &&
        (!is_dma_buf (memory) || gst_cl_drm_caps_to_plain (structure)))
      plain = gst_caps_merge_structure (plain, g_steal_pointer (&structure));
  }
  return plain;
}

static void
append_in_memory (GstCaps *caps, const GstCaps *plain, const gchar *feature, gboolean as_drm)
{
  for (guint i = 0; i < gst_caps_get_size (plain); i++) {
    g_autoptr (GstStructure) structure = gst_structure_copy (gst_caps_get_structure (plain, i));

    if (!as_drm || gst_cl_drm_caps_from_plain (structure))
      gst_caps_append_structure_full (
          caps, g_steal_pointer (&structure), gst_caps_features_from_string (feature));
  }
}

GstCaps *
gst_cl_caps_in_memory (const GstCaps *plain, const gchar *feature)
{
  GstCaps *caps = gst_caps_new_empty ();
  gboolean prefers_drm = GST_CHECK_VERSION (1, 24, 0);

  if (is_dma_buf (feature))
    append_in_memory (caps, plain, feature, prefers_drm);
  append_in_memory (caps, plain, feature, is_dma_buf (feature) && !prefers_drm);
  return caps;
}

static void
append_kinds (GstCaps *caps, const GstCaps *plain, gboolean last_resorts)
{
  for (const GstCLInterop *const *kind = gst_cl_interops; *kind; kind++) {
    if ((*kind)->feature && (*kind)->is_last_resort == last_resorts)
      gst_caps_append (caps, gst_cl_caps_in_memory (plain, (*kind)->feature));
  }
}

GstCaps *
gst_cl_caps_in_any_memory (const GstCaps *plain)
{
  GstCaps *caps = gst_caps_new_empty ();

  append_kinds (caps, plain, FALSE);
  gst_caps_append (caps, gst_cl_caps_in_memory (plain, SYSTEM));
  gst_caps_append (caps, gst_cl_caps_in_memory (plain, GST_CL_CAPS_FEATURE_MEMORY));
  append_kinds (caps, plain, TRUE);
  return caps;
}

GstCaps *
gst_cl_caps_add_feature (GstCaps *caps, const gchar *feature)
{
  gboolean is_fields = g_str_equal (feature, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  GstCaps *with = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstStructure *structure = gst_structure_copy (gst_caps_get_structure (caps, i));
    GstCapsFeatures *features = gst_caps_features_copy (gst_caps_get_features (caps, i));

    /* Lone fields in system memory name no memory. */
    if (is_fields) {
      gst_caps_features_remove (features, SYSTEM);
      gst_structure_set (structure, "interlace-mode", G_TYPE_STRING, "alternate", NULL);
    }
    gst_caps_features_add (features, feature);
    with = gst_caps_merge_structure_full (with, structure, features);
  }
  return is_fields ? gst_caps_merge (caps, with) : gst_caps_merge (with, caps);
}

GstCaps *
gst_cl_caps_without (const GstCaps *caps, const gchar *field, ...)
{
  GstCaps *result = gst_caps_new_empty ();
  va_list more;

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstStructure *structure = gst_structure_copy (gst_caps_get_structure (caps, i));

    va_start (more, field);
    gst_structure_remove_fields_valist (structure, field, more);
    va_end (more);
    result = gst_caps_merge_structure (result, structure);
  }
  return result;
}

const gchar *
gst_cl_caps_get_memory (const GstCaps *caps)
{
  const GstCapsFeatures *features = gst_caps_get_features (caps, 0);

  for (guint i = 0; i < gst_caps_features_get_size (features); i++) {
    if (g_str_has_prefix (gst_caps_features_get_nth (features, i), "memory:"))
      return g_intern_string (gst_caps_features_get_nth (features, i));
  }
  return g_intern_static_string (GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
}

GstCaps *
gst_cl_caps_select_memory (const GstCaps *caps, const gchar *memory)
{
  GstCaps *selected = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    if (g_strcmp0 (memory_of (gst_caps_get_features (caps, i)), memory) == 0)
      gst_caps_append (selected, gst_caps_copy_nth (caps, i));
  }
  return selected;
}

guint
gst_cl_caps_find_memory (const GstCaps *caps, const gchar *memory)
{
  guint i = 0;

  while (i < gst_caps_get_size (caps) &&
      g_strcmp0 (memory_of (gst_caps_get_features (caps, i)), memory) != 0)
    i++;
  return i;
}

static GstCaps *
put_last (GstCaps *caps, const gchar *memory)
{
  GstCaps *moved = gst_cl_caps_select_memory (caps, memory);

  for (guint i = 0; i < gst_caps_get_size (moved); i++)
    gst_caps_remove_structure (caps, gst_cl_caps_find_memory (caps, memory));
  gst_caps_append (caps, moved);
  return caps;
}

void
gst_cl_query_put_own_memory_last (GstQuery *query)
{
  GstCaps *result;

  gst_query_parse_caps_result (query, &result);

  g_autoptr (GstCaps) caps = put_last (gst_caps_copy (result), GST_CL_CAPS_FEATURE_MEMORY);
  for (const GstCLInterop *const *kind = gst_cl_interops; *kind; kind++) {
    if ((*kind)->is_last_resort)
      put_last (caps, (*kind)->feature);
  }
  gst_query_set_caps_result (query, caps);
}

/* Every other raw format that this GStreamer can unpack, in system memory. */
static GstCaps *
host_caps_new (void)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw (&count);

  for (guint i = 0; i < count; i++) {
    const GstVideoFormatInfo *format = gst_video_format_get_info (formats[i]);

    if (gst_cl_packing_of (format) == GST_CL_PACKING_HOST)
      g_string_append_printf (names, names->len > 0 ? ", %s" : "%s", format->name);
  }
  return gst_cl_caps_new (names->str);
}

void
gst_cl_element_class_add_pad (GstElementClass *klass, const gchar *name, GstPadDirection direction,
    GstPadPresence presence, const gchar *formats, GType pad_type)
{
  g_autoptr (GstCaps) plain = gst_cl_caps_new (formats);
  g_autoptr (GstCaps) caps = gst_cl_caps_in_any_memory (plain);

  if (g_str_equal (formats, GST_CL_FORMATS_ALL))
    gst_caps_append (caps, host_caps_new ());
  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new_with_gtype (name, direction, presence, caps, pad_type));
}
