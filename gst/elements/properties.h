/* Properties that are plain fields of an object, under its lock.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/gst.h>

#define PROPERTY_FLAGS (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define NUMBER_FLAGS (PROPERTY_FLAGS | GST_PARAM_CONTROLLABLE)

/* Installs @spec for the field at @offset, and gives @klass the functions that get and set such
 * fields. The field starts at the default, and is a gint (also for an enum or a boolean), a guint
 * (also for flags), a guint64, a gdouble, or a GValue for any other type, which the object unsets.
 */
void gst_cl_install_field (gpointer klass, gsize offset, GParamSpec *spec);

/* Those functions, for a class whose own add something. A property's id is its offset. */
void gst_cl_set_field (GObject *object, guint id, const GValue *value, GParamSpec *spec);
void gst_cl_get_field (GObject *object, guint id, GValue *value, GParamSpec *spec);

/* Each needs `klass` and the macro SELF, the type of the instance. */
#define FIELD(field, spec) gst_cl_install_field (klass, G_STRUCT_OFFSET (SELF, field), spec)
#define FIELD_ID(field) ((guint) G_STRUCT_OFFSET (SELF, field))
#define NUMBER(type, field, name, blurb, min, max, initial) \
  FIELD (field, \
      g_param_spec_##type ( \
          name, name, blurb, min, max, initial, NUMBER_FLAGS | G_PARAM_CONSTRUCT))
#define CHOICE(field, name, blurb, type, initial) \
  FIELD (field, \
      g_param_spec_enum (name, name, blurb, type, initial, NUMBER_FLAGS | G_PARAM_CONSTRUCT))
#define SWITCH(field, name, blurb, initial) \
  FIELD (field, g_param_spec_boolean (name, name, blurb, initial, NUMBER_FLAGS | G_PARAM_CONSTRUCT))
#define COLOUR(field, name, blurb, initial) \
  NUMBER (uint, field, name, blurb ", as 0xAARRGGBB", 0, G_MAXUINT32, initial)
#define PLANES(field, initial) \
  FIELD (field, \
      g_param_spec_flags ("planes", "planes", "The components to filter; the others are copied", \
          gst_cl_planes_get_type (), initial, NUMBER_FLAGS | G_PARAM_CONSTRUCT))

#define SCALING_METHOD(field) \
  CHOICE (field, "method", "How to scale", gst_cl_scaling_method_get_type (), GST_CL_METHOD_AUTO)
GType gst_cl_scaling_method_get_type (void);

/* For an object whose `settings` have a GstCLLayer named `layer`. */
#define CROP(side) \
  NUMBER (int, settings.layer.crop.side, "crop-" #side, \
      "The pixels to cut off at the " #side ", before scaling", 0, GST_CL_MAX_SIZE, 0)
#define LAYER_SHAPE() \
  CROP (left); \
  CROP (right); \
  CROP (top); \
  CROP (bottom); \
  NUMBER (int, settings.layer.corner_radius, "corner-radius", \
      "Rounds the corners, in the output's pixels", 0, GST_CL_MAX_LAYER_SIZE, 0)

#define PLANES_COLOUR 7
#define PLANES_ALL 15
GType gst_cl_planes_get_type (void);

/* Copies the struct `settings` of an object to `current`, which only the streaming thread uses. */
#define SNAPSHOT(self) \
  G_STMT_START \
  { \
    GST_OBJECT_LOCK (self); \
    (self)->current = (self)->settings; \
    GST_OBJECT_UNLOCK (self); \
  } \
  G_STMT_END
