/* What is asked of a file that a user names, before it is read whole.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/error.h"

#define UNUSABLE(error, ...) \
  gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, __VA_ARGS__)

/* Fails for a pipe or a device, which could block, and for a file that is too large. */
gboolean gst_cl_check_file (const gchar *path, GError **error);
