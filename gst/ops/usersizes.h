/* The sizes that a user gives to images, groups and arrays.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "params.h"

/* Reads "16x8". Each side is from 1 to 99999. */
gboolean gst_cl_user_size_parse (const gchar *text, guint size[2]);

/* A field of `sizes` in pixels, for an output of @whole pixels. It is a part of the output's size,
 * a part for each axis, or text for gst_cl_user_size_parse (). */
gboolean gst_cl_user_size_of_image (
    const GValue *value, const guint whole[2], guint size[2], GError **error);

/* A number of elements of @type, from 1 to as many as fit into @max_bytes. */
gboolean gst_cl_user_size_of_array (
    const GValue *value, const GstCLType *type, gsize max_bytes, guint *count, GError **error);
