/* OpenCL's status codes as GErrors.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <CL/cl.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/* The code of an error in this domain is OpenCL's own. */
#define GST_CL_ERROR (gst_cl_error_quark ())
GQuark gst_cl_error_quark (void);

/* TRUE for CL_SUCCESS. Otherwise sets an error that names @call and @status. */
gboolean gst_cl_check (cl_int status, const gchar *call, GError **error);

#define GST_CL_CALL(error, function, ...) gst_cl_check (function (__VA_ARGS__), #function, error)

/* g_set_error () that returns FALSE. */
#define gst_cl_fail(error, ...) (g_set_error (error, __VA_ARGS__), FALSE)

GST_DEBUG_CATEGORY_EXTERN (gst_cl_debug);

G_END_DECLS
