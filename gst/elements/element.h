/* What the source of each element starts with.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/filter.h"

#define AUTHOR "The gst-opencl developers"

#define PROPERTY_FLAGS (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define NUMBER_FLAGS (PROPERTY_FLAGS | GST_PARAM_CONTROLLABLE)

/* Defines the type, whose struct is already declared, and the element's registration. */
#define DEFINE_ELEMENT(element, TypeName, type_name, PARENT_TYPE) \
  G_DEFINE_TYPE (TypeName, type_name, PARENT_TYPE) \
  GST_ELEMENT_REGISTER_DECLARE (element); \
  GST_ELEMENT_REGISTER_DEFINE (element, #element, GST_RANK_NONE, type_name##_get_type ())
