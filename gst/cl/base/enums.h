/* Registering the types of properties.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib-object.h>

/* Each defines PREFIX_get_type () from a list of { value, "description", "nick" }. */
#define GST_CL_DEFINE_ENUM(prefix, name, ...) \
  GST_CL_DEFINE_VALUES (GEnumValue, g_enum_register_static, prefix, name, __VA_ARGS__)
#define GST_CL_DEFINE_FLAGS(prefix, name, ...) \
  GST_CL_DEFINE_VALUES (GFlagsValue, g_flags_register_static, prefix, name, __VA_ARGS__)

#define GST_CL_DEFINE_VALUES(Value, register_type, prefix, name, ...) \
  static GType prefix##_get_type (void) \
  { \
    static const Value values[] = { __VA_ARGS__, { 0 } }; \
    static gsize type; \
\
    if (g_once_init_enter (&type)) \
      g_once_init_leave (&type, register_type (name, values)); \
    return type; \
  }
