/* Properties that are plain fields of an object, under its lock.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "properties.h"

#include "gst/cl/base/enums.h"
#include "gst/ops/resample.h"

GST_CL_DEFINE_ENUM (method, "GstCLScaleMethod",
    { GST_CL_METHOD_NEAREST, "One tap", "nearest-neighbour" },
    { GST_CL_METHOD_BILINEAR, "Two taps", "bilinear" },
    { GST_CL_METHOD_CATROM, "Catmull-Rom: four taps, and more when shrinking", "catrom" },
    { GST_CL_METHOD_LANCZOS, "Lanczos: six taps, and more when shrinking", "lanczos" },
    { GST_CL_METHOD_AUTO, "Catmull-Rom if the size changes, and else two taps for chroma", "auto" })

GType
gst_cl_scaling_method_get_type (void)
{
  return method_get_type ();
}

GST_CL_DEFINE_FLAGS (planes, "GstCLPlanes", { 1, "Luma, or red", "y" }, { 2, "Cb, or green", "u" },
    { 4, "Cr, or blue", "v" }, { 8, "Alpha", "a" }, { 1, "Red", "r" }, { 2, "Green", "g" },
    { 4, "Blue", "b" })

GType
gst_cl_planes_get_type (void)
{
  return planes_get_type ();
}

void
gst_cl_set_field (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gpointer field = G_STRUCT_MEMBER_P (object, id);

  GST_OBJECT_LOCK (object);
  switch (G_TYPE_FUNDAMENTAL (spec->value_type)) {
    case G_TYPE_INT:
      *(gint *) field = g_value_get_int (value);
      break;
    case G_TYPE_BOOLEAN:
      *(gint *) field = g_value_get_boolean (value);
      break;
    case G_TYPE_ENUM:
      *(gint *) field = g_value_get_enum (value);
      break;
    case G_TYPE_UINT:
      *(guint *) field = g_value_get_uint (value);
      break;
    case G_TYPE_FLAGS:
      *(guint *) field = g_value_get_flags (value);
      break;
    case G_TYPE_UINT64:
      *(guint64 *) field = g_value_get_uint64 (value);
      break;
    case G_TYPE_DOUBLE:
      *(gdouble *) field = g_value_get_double (value);
      break;
    default:
      g_value_unset (field);
      g_value_copy (value, g_value_init (field, spec->value_type));
  }
  GST_OBJECT_UNLOCK (object);
}

void
gst_cl_get_field (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gpointer field = G_STRUCT_MEMBER_P (object, id);

  GST_OBJECT_LOCK (object);
  switch (G_TYPE_FUNDAMENTAL (spec->value_type)) {
    case G_TYPE_INT:
      g_value_set_int (value, *(gint *) field);
      break;
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, *(gint *) field);
      break;
    case G_TYPE_ENUM:
      g_value_set_enum (value, *(gint *) field);
      break;
    case G_TYPE_UINT:
      g_value_set_uint (value, *(guint *) field);
      break;
    case G_TYPE_FLAGS:
      g_value_set_flags (value, *(guint *) field);
      break;
    case G_TYPE_UINT64:
      g_value_set_uint64 (value, *(guint64 *) field);
      break;
    case G_TYPE_DOUBLE:
      g_value_set_double (value, *(gdouble *) field);
      break;
    default:
      if (G_IS_VALUE (field))
        g_value_copy (field, value);
  }
  GST_OBJECT_UNLOCK (object);
}

void
gst_cl_install_field (gpointer klass, gsize offset, GParamSpec *spec)
{
  GObjectClass *object_class = klass;

  if (!object_class->set_property)
    object_class->set_property = gst_cl_set_field;
  if (!object_class->get_property)
    object_class->get_property = gst_cl_get_field;
  g_object_class_install_property (object_class, offset, spec);
}
