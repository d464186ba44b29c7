/* Reading an element's `stats` property. */
#include "support.h"

static void
read_field (GstElement *element, const char *field, GValue *result, GType type)
{
  g_autoptr (GstStructure) stats = NULL;

  g_object_get (element, "stats", &stats, NULL);
  const GValue *value = gst_structure_get_value (stats, field);
  g_value_init (result, type);
  fail_unless (value && g_value_transform (value, result), "the stats of %s have no %s",
      GST_OBJECT_NAME (element), field);
}

guint64
stats_count (GstElement *element, const char *field)
{
  g_auto (GValue) value = G_VALUE_INIT;

  read_field (element, field, &value, G_TYPE_UINT64);
  return g_value_get_uint64 (&value);
}

const char *
stats_text (GstElement *element, const char *field)
{
  g_auto (GValue) value = G_VALUE_INIT;

  read_field (element, field, &value, G_TYPE_STRING);
  return g_intern_string (g_value_get_string (&value));
}
