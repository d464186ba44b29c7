/* A field of `params` as the bytes of a kernel's argument.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/error.h"

/* An OpenCL C scalar or vector type, or a pointer to one. */
typedef struct {
  guint size; /* of a scalar, in bytes; 0 for any other type */
  guint width;
  gboolean is_float, is_signed, is_pointer;
} GstCLType;

/* For a setting of the user's that cannot be followed. Returns FALSE. */
#define GST_CL_REFUSE(error, ...) \
  gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS, __VA_ARGS__)

/* @name is what clGetKernelArgInfo () says. */
GstCLType gst_cl_type_from_name (const gchar *name);

/* The bytes of one scalar or vector in an array. */
gsize gst_cl_type_get_pitch (const GstCLType *type);

/* Writes one scalar of @type, which must be able to hold @number. */
void gst_cl_type_write (const GstCLType *type, long double number, gpointer bytes);

/* The numbers of @count scalars or vectors, in one row, as a GST_TYPE_ARRAY. */
void gst_cl_type_read_array (
    const GstCLType *type, gconstpointer bytes, guint count, GValue *array);

/* The field @name of a structure that may be NULL. */
const GValue *gst_cl_find_field (const GstStructure *structure, const gchar *name);

/* FALSE if @value is not one number. */
gboolean gst_cl_param_to_number (const GValue *value, long double *number);

/* The start of @value as text, for a message. */
gchar *gst_cl_param_describe (const GValue *value);

/* NULL, with an error that says what was wrong with it, if @value is not of @type. An empty array
 * gives one element of zeros, since a buffer cannot be empty. */
GBytes *gst_cl_param_to_bytes (const GValue *value, const GstCLType *type, GError **error);
