/* A field of `params` as the bytes of a kernel's argument.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/error.h"

/* An OpenCL C scalar or vector type, or a pointer to one. */
typedef struct {
  guint size; /* of a scalar, in bytes; 0 for any other type */
  guint width;
  gboolean is_float, is_signed, is_pointer;
} GstCLType;

/* @name is what clGetKernelArgInfo () says. */
GstCLType gst_cl_type_from_name (const gchar *name);

/* Writes one scalar of @type, which must be able to hold @number. */
void gst_cl_type_write (const GstCLType *type, long double number, gpointer bytes);

/* NULL, with an error that says what was wrong with it, if @value is not of @type. */
GBytes *gst_cl_param_to_bytes (const GValue *value, const GstCLType *type, GError **error);
