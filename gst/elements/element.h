/* What the source of each element starts with.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/base/enums.h"
#include "gst/cl/base/filter.h"
#include "properties.h"

#define AUTHOR "The gst-opencl developers"

#define DESCRIBE(klass, name, kind, description) \
  gst_element_class_set_static_metadata ( \
      GST_ELEMENT_CLASS (klass), "OpenCL " name, kind "/Video/Hardware", description, AUTHOR)

/* Defines the type, whose struct is already declared, and the element's registration. */
#define DEFINE_ELEMENT(element, TypeName, type_name, PARENT_TYPE) \
  G_DEFINE_TYPE (TypeName, type_name, PARENT_TYPE) \
  REGISTER_ELEMENT (element, type_name)
#define REGISTER_ELEMENT(element, type_name) \
  GST_ELEMENT_REGISTER_DECLARE (element); \
  GST_ELEMENT_REGISTER_DEFINE (element, #element, GST_RANK_NONE, type_name##_get_type ())
