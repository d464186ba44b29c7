/* OpenCL's status codes as GErrors.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/cl.h"

G_BEGIN_DECLS

#define GST_CL_CALL(error, function, ...) gst_cl_check (function (__VA_ARGS__), #function, error)

/* g_set_error () that returns FALSE. */
#define gst_cl_fail(error, ...) (g_set_error (error, __VA_ARGS__), FALSE)

/* The domain of errors that are only a GstFlowReturn for upstream. */
#define GST_CL_FLOW_ERROR g_quark_from_static_string ("gst-cl-flow-error-quark")

#undef GST_CAT_DEFAULT
#define GST_CAT_DEFAULT gst_cl_get_log_category ()
GstDebugCategory *gst_cl_get_log_category (void);

G_END_DECLS
