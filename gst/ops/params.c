/* A field of `params` as the bytes of a kernel's argument.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "params.h"

#include <math.h>

#define MAX_DESCRIPTION 40

typedef union {
  guint8 u8;
  guint16 u16;
  guint32 u32;
  guint64 u64;
  gfloat f32;
  gdouble f64;
} Scalar;

GstCLType
gst_cl_type_from_name (const gchar *name)
{
  static const struct {
    const gchar *name;
    guint size;
    gboolean is_float;
  } scalars[] = { { "char", 1 }, { "short", 2 }, { "int", 4 }, { "long", 8 }, { "float", 4, TRUE },
    { "double", 8, TRUE } };
  g_auto (GStrv) parts =
      g_regex_split_simple ("^(u|unsigned |)([a-z]+)(\\d*) ?(\\*?)$", name, 0, 0);

  for (guint i = 0; g_strv_length (parts) > 4 && i < G_N_ELEMENTS (scalars); i++) {
    if (g_str_equal (parts[2], scalars[i].name))
      return (GstCLType){ scalars[i].size, MAX (g_ascii_strtoull (parts[3], NULL, 10), 1),
        scalars[i].is_float, !*parts[1], *parts[4] != 0 };
  }
  return (GstCLType){ 0 };
}

/* A vector of three takes the room of four. */
gsize
gst_cl_type_get_pitch (const GstCLType *type)
{
  return (gsize) (type->width == 3 ? 4 : type->width) * type->size;
}

static gsize
offset_of_number (const GstCLType *type, gsize index)
{
  return index / type->width * gst_cl_type_get_pitch (type) + index % type->width * type->size;
}

void
gst_cl_type_write (const GstCLType *type, long double number, gpointer bytes)
{
  guint64 whole = type->is_float ? 0 : number < 0 ? (guint64) (gint64) number : (guint64) number;
  Scalar scalar;

  if (type->is_float && type->size == 4)
    scalar.f32 = number;
  else if (type->is_float)
    scalar.f64 = number;
  else if (type->size == 1)
    scalar.u8 = whole;
  else if (type->size == 2)
    scalar.u16 = whole;
  else if (type->size == 4)
    scalar.u32 = whole;
  else
    scalar.u64 = whole;
  memcpy (bytes, &scalar, type->size);
}

static void
read_scalar (const GstCLType *type, gconstpointer bytes, GValue *value)
{
  Scalar scalar;

  memcpy (&scalar, bytes, type->size);
  if (type->is_float && type->size == 4)
    g_value_set_float (g_value_init (value, G_TYPE_FLOAT), scalar.f32);
  else if (type->is_float)
    g_value_set_double (g_value_init (value, G_TYPE_DOUBLE), scalar.f64);
  else if (type->size == 8 && type->is_signed)
    g_value_set_int64 (g_value_init (value, G_TYPE_INT64), scalar.u64);
  else if (type->size == 8)
    g_value_set_uint64 (g_value_init (value, G_TYPE_UINT64), scalar.u64);
  else if (type->is_signed)
    g_value_set_int (g_value_init (value, G_TYPE_INT),
        type->size == 1       ? (gint8) scalar.u8
            : type->size == 2 ? (gint16) scalar.u16
                              : (gint32) scalar.u32);
  else
    g_value_set_uint (g_value_init (value, G_TYPE_UINT),
        type->size == 1       ? scalar.u8
            : type->size == 2 ? scalar.u16
                              : scalar.u32);
}

void
gst_cl_type_read_array (const GstCLType *type, gconstpointer bytes, guint count, GValue *array)
{
  gst_value_array_init (array, count * type->width);
  for (guint i = 0; i < count * type->width; i++) {
    GValue number = G_VALUE_INIT;

    read_scalar (type, (const guint8 *) bytes + offset_of_number (type, i), &number);
    gst_value_array_append_and_take_value (array, &number);
  }
}

const GValue *
gst_cl_find_field (const GstStructure *structure, const gchar *name)
{
  return structure ? gst_structure_get_value (structure, name) : NULL;
}

gchar *
gst_cl_param_describe (const GValue *value)
{
  g_autofree gchar *text = gst_value_serialize (value);

  if (!text)
    return g_strconcat ("a ", G_VALUE_TYPE_NAME (value), NULL);
  return g_strdup_printf (
      "%.*s%s", MAX_DESCRIPTION, text, strlen (text) > MAX_DESCRIPTION ? "…" : "");
}

/* A long double holds every 64-bit integer. */
gboolean
gst_cl_param_to_number (const GValue *value, long double *number)
{
  g_auto (GValue) real = G_VALUE_INIT;

  if (G_VALUE_HOLDS_INT64 (value))
    *number = g_value_get_int64 (value);
  else if (G_VALUE_HOLDS_UINT64 (value))
    *number = g_value_get_uint64 (value);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    *number = g_value_get_boolean (value);
  else if (g_value_transform (value, g_value_init (&real, G_TYPE_DOUBLE)))
    *number = g_value_get_double (&real);
  else
    return FALSE;
  return TRUE;
}

static gboolean
fits (const GstCLType *type, long double number)
{
  long double limit = ldexpl (1, 8 * type->size - type->is_signed);

  if (type->is_float)
    return isfinite (number) && (type->size == 8 || fabsl (number) <= G_MAXFLOAT);
  return number == floorl (number) && number < limit && number >= (type->is_signed ? -limit : 0);
}

/* Arrays and lists, nested too, are read as one row of numbers. */
static gboolean
collect (GArray *numbers, const GValue *value, const GstCLType *type, GError **error)
{
  gboolean is_array = GST_VALUE_HOLDS_ARRAY (value), ok = TRUE;
  long double number;

  if (is_array || GST_VALUE_HOLDS_LIST (value)) {
    guint count = is_array ? gst_value_array_get_size (value) : gst_value_list_get_size (value);

    for (guint i = 0; ok && i < count; i++)
      ok = collect (numbers,
          is_array ? gst_value_array_get_value (value, i) : gst_value_list_get_value (value, i),
          type, error);
    return ok;
  }
  if (gst_cl_param_to_number (value, &number) && fits (type, number)) {
    g_array_append_val (numbers, number);
    return TRUE;
  }

  g_autofree gchar *text = gst_cl_param_describe (value);
  return GST_CL_REFUSE (error, "it cannot hold %s", text);
}

static gboolean
check_count (guint count, const GstCLType *type, GError **error)
{
  if (!type->is_pointer)
    return count == type->width ||
        GST_CL_REFUSE (error, "it takes %u %s, not %u", type->width,
            type->width > 1 ? "numbers" : "number", count);
  return count % type->width == 0 ||
      GST_CL_REFUSE (error, "%u numbers are not a whole array of them", count);
}

GBytes *
gst_cl_param_to_bytes (const GValue *value, const GstCLType *type, GError **error)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (long double));

  if (!collect (numbers, value, type, error) || !check_count (numbers->len, type, error))
    return NULL;

  gsize size = MAX (numbers->len / type->width, 1) * gst_cl_type_get_pitch (type);
  guint8 *bytes = g_malloc0 (size);

  for (guint i = 0; i < numbers->len; i++)
    gst_cl_type_write (
        type, g_array_index (numbers, long double, i), bytes + offset_of_number (type, i));
  return g_bytes_new_take (bytes, size);
}
