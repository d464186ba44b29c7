/* Compiling OpenCL C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "context.h"

G_BEGIN_DECLS

/* A failure to compile is an error whose message ends with the compiler's log. */
cl_program gst_cl_program_build (
    GstCLContext *context, const gchar *source, const gchar *options, GError **error);

/* Appends a file of gst/kernels to @source, so that the compiler's log names it. */
gboolean gst_cl_program_append_file (GString *source, const gchar *name, GError **error);

G_END_DECLS
