/* OpenCL's status codes as GErrors.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "cl.h"

G_BEGIN_DECLS

#define GST_CL_CALL(error, function, ...) gst_cl_check (function (__VA_ARGS__), #function, error)

/* g_set_error () that returns FALSE. */
#define gst_cl_fail(error, ...) (g_set_error (error, __VA_ARGS__), FALSE)

GST_DEBUG_CATEGORY_EXTERN (gst_cl_debug);

G_END_DECLS
