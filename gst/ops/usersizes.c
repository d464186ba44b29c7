/* The sizes that a user gives to images, groups and arrays.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "usersizes.h"

#include <math.h>

#include "gst/cl/format/layout.h"

gboolean
gst_cl_user_size_parse (const gchar *text, guint size[2])
{
  g_auto (GStrv) parts =
      g_regex_split_simple ("^ *([1-9][0-9]{0,4}) *[xX×,] *([1-9][0-9]{0,4}) *$", text, 0, 0);

  if (g_strv_length (parts) < 3)
    return FALSE;
  for (guint axis = 0; axis < 2; axis++)
    size[axis] = g_ascii_strtoull (parts[1 + axis], NULL, 10);
  return TRUE;
}

static gboolean
read_size (const GValue *value, const guint whole[2], guint size[2])
{
  gboolean is_pair = GST_VALUE_HOLDS_ARRAY (value) && gst_value_array_get_size (value) == 2;
  long double part;

  if (G_VALUE_HOLDS_STRING (value))
    return g_value_get_string (value) && gst_cl_user_size_parse (g_value_get_string (value), size);
  for (guint axis = 0; axis < 2; axis++) {
    if (!gst_cl_param_to_number (
            is_pair ? gst_value_array_get_value (value, axis) : value, &part) ||
        !(part > 0))
      return FALSE;
    size[axis] = CLAMP (roundl (part * whole[axis]), 1, G_MAXINT);
  }
  return TRUE;
}

gboolean
gst_cl_user_size_of_image (const GValue *value, const guint whole[2], guint size[2], GError **error)
{
  if (!read_size (value, whole, size)) {
    g_autofree gchar *text = gst_cl_param_describe (value);

    return GST_CL_REFUSE (error,
        "%s is not a size. Give a part of the output's, as 0.25 or <0.5,1>, or pixels, as 640x360",
        text);
  }
  return MAX (size[0], size[1]) <= GST_CL_MAX_SIZE ||
      GST_CL_REFUSE (error, "\"sizes\" makes it %ux%u, and it may be at most %dx%d", size[0],
          size[1], GST_CL_MAX_SIZE, GST_CL_MAX_SIZE);
}

gboolean
gst_cl_user_size_of_array (
    const GValue *value, const GstCLType *type, gsize max_bytes, guint *count, GError **error)
{
  long double number;

  if (type->size == 0)
    return GST_CL_REFUSE (error, "its elements must be scalars or vectors");

  gsize most = max_bytes / gst_cl_type_get_pitch (type);
  if (gst_cl_param_to_number (value, &number) && number == floorl (number) && number >= 1 &&
      number <= most) {
    *count = number;
    return TRUE;
  }

  g_autofree gchar *text = gst_cl_param_describe (value);
  g_autofree gchar *limit = g_format_size_full (max_bytes, G_FORMAT_SIZE_IEC_UNITS);
  return GST_CL_REFUSE (
      error, "it can have from 1 to %zu elements (%s), not %s", most, limit, text);
}
