/* Compiling OpenCL C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "program.h"

#include <gio/gio.h>

static gchar *
get_log (GstCLContext *context, cl_program program)
{
  size_t size = 0;

  clGetProgramBuildInfo (program, context->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree gchar *log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (program, context->device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  return g_utf8_make_valid (g_strstrip (log), -1);
}

cl_program
gst_cl_program_build (
    GstCLContext *context, const gchar *source, const gchar *options, GError **error)
{
  g_autoptr (GError) failure = NULL;
  cl_int status;
  cl_program program = clCreateProgramWithSource (context->handle, 1, &source, NULL, &status);

  if (!gst_cl_check (status, "clCreateProgramWithSource", error))
    return NULL;
  if (GST_CL_CALL (&failure, clBuildProgram, program, 1, &context->device->id, options, NULL, NULL))
    return program;

  g_autofree gchar *log = get_log (context, program);
  g_set_error (
      error, GST_CL_ERROR, failure->code, "%s%s%s", failure->message, *log ? ":\n" : "", log);
  clReleaseProgram (program);
  return NULL;
}

gboolean
gst_cl_program_append_file (GString *source, const gchar *name, GError **error)
{
  g_autofree gchar *path = g_strconcat ("/org/freedesktop/gstreamer/cl/", name, NULL);
  g_autoptr (GBytes) text = g_resources_lookup_data (path, 0, error);

  if (!text)
    return FALSE;
  g_string_append_printf (
      source, "#line 1 \"%s\"\n%s\n", name, (const gchar *) g_bytes_get_data (text, NULL));
  return TRUE;
}
