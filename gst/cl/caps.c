/* The kinds of memory in caps. Elements reason about plain caps, and these functions add the rest.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "caps.h"

/* In order of preference. */
static const gchar *const memories[] = { GST_CL_CAPS_FEATURE_MEMORY,
  GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY, NULL };

GstCaps *
gst_cl_caps_new (const gchar *formats)
{
  g_autofree gchar *text = g_strdup_printf (
      "video/x-raw,format={%s},width=[1,%d],height=[1,%d],framerate=" GST_VIDEO_FPS_RANGE, formats,
      GST_CL_MAX_SIZE, GST_CL_MAX_SIZE);

  return gst_caps_from_string (text);
}

/* NULL if there is any other feature too. */
static const gchar *
memory_of (const GstCapsFeatures *features)
{
  if (gst_caps_features_is_any (features) || gst_caps_features_get_size (features) != 1)
    return NULL;
  return g_intern_string (gst_caps_features_get_nth (features, 0));
}

GstCaps *
gst_cl_caps_to_plain (const GstCaps *caps)
{
  if (gst_caps_is_any (caps))
    return gst_caps_new_empty_simple ("video/x-raw");

  GstCaps *plain = gst_caps_new_empty ();
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstCapsFeatures *features = gst_caps_get_features (caps, i);
    const gchar *memory = memory_of (features);

    if (gst_caps_features_is_any (features) || (memory && g_strv_contains (memories, memory)))
      plain =
          gst_caps_merge_structure (plain, gst_structure_copy (gst_caps_get_structure (caps, i)));
  }
  return plain;
}

GstCaps *
gst_cl_caps_in_memory (const GstCaps *plain, const gchar *feature)
{
  GstCaps *caps = gst_caps_copy (plain);

  gst_caps_set_features_simple (caps, gst_caps_features_from_string (feature));
  return caps;
}

GstCaps *
gst_cl_caps_in_any_memory (const GstCaps *plain)
{
  GstCaps *caps = gst_caps_new_empty ();

  for (guint i = 0; memories[i]; i++)
    gst_caps_append (caps, gst_cl_caps_in_memory (plain, memories[i]));
  return caps;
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

/* The structures of @caps that name @memory. ANY names nothing. */
static GstCaps *
select_memory (const GstCaps *caps, const gchar *memory)
{
  GstCaps *selected = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    if (g_strcmp0 (memory_of (gst_caps_get_features (caps, i)), memory) == 0)
      gst_caps_append (selected, gst_caps_copy_nth (caps, i));
  }
  return selected;
}

GstCaps *
gst_cl_caps_choose_memory (GstPad *srcpad, GstCaps *candidates, const gchar **feature)
{
  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (srcpad, NULL);

  for (guint i = 0; memories[i]; i++) {
    g_autoptr (GstCaps) named = select_memory (peer, memories[i]);
    g_autoptr (GstCaps) possible = select_memory (candidates, memories[i]);
    gboolean is_last_resort = !memories[i + 1] && !gst_caps_is_empty (possible);

    if (is_last_resort || gst_caps_can_intersect (named, possible)) {
      *feature = memories[i];
      return gst_cl_caps_to_plain (possible);
    }
  }

  *feature = gst_cl_caps_get_memory (candidates);
  g_autoptr (GstCaps) possible = select_memory (candidates, *feature);
  return gst_cl_caps_to_plain (possible);
}

void
gst_cl_element_class_add_pad (GstElementClass *klass, const gchar *name, GstPadDirection direction,
    GstPadPresence presence, const gchar *formats, GType pad_type)
{
  g_autoptr (GstCaps) plain = gst_cl_caps_new (formats);
  g_autoptr (GstCaps) caps = gst_cl_caps_in_any_memory (plain);

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new_with_gtype (name, direction, presence, caps, pad_type));
}
