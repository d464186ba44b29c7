/* Compiling OpenCL C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/context.h"

G_BEGIN_DECLS

/* A failure to compile is an error whose message ends with the compiler's log. */
cl_program gst_cl_program_build (
    GstCLContext *context, const gchar *source, const gchar *options, GError **error);

/* A new kernel of somebody's @source, with the context's build options and the names of its
 * arguments. @entry may be NULL if there is only one. Recent sources are not built again. */
cl_kernel gst_cl_program_get_kernel (GstCLContext *context, const gchar *source,
    const gchar *options, const gchar *entry, GError **error);

/* What the source calls a kernel or an argument that the driver calls @name. PoCL renames those
 * that have the name of a built-in function, such as `mix` or `step`. */
const gchar *gst_cl_name_in_source (const gchar *name);

/* Appends @text so that the compiler's log calls it @name. */
void gst_cl_program_append_text (GString *source, const gchar *name, guint line, const gchar *text);

/* The same for a registered source, or for a file of gst/kernels, whose name starts with "cl/". */
gboolean gst_cl_program_append_file (
    GstCLContext *context, GString *source, const gchar *name, GError **error);

G_END_DECLS
