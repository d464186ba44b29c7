/* Compiling OpenCL C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "program.h"

#include <gio/gio.h>

#include "buildlog.h"

typedef struct {
  GstCLContext *context;
  const gchar *source, *options;
} Order;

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

  g_autofree gchar *log = gst_cl_build_log_get (context, program, source);
  g_set_error (
      error, GST_CL_ERROR, failure->code, "%s%s%s", failure->message, *log ? ":\n" : "", log);
  clReleaseProgram (program);
  return NULL;
}

static gpointer
build_order (gconstpointer data, GError **error)
{
  const Order *order = data;
  cl_program program = gst_cl_program_build (order->context, order->source, order->options, error);

  return program ? g_atomic_rc_box_dup (sizeof (cl_program), &program) : NULL;
}

static void
clear_program (gpointer program)
{
  clReleaseProgram (*(cl_program *) program);
}

typedef cl_program Cached;

static void
release_cached (Cached *program)
{
  g_atomic_rc_box_release_full (program, clear_program);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Cached, release_cached)

static Cached *
find_or_build (GstCLContext *context, const gchar *source, const gchar *options, GError **error)
{
  static const GstCLBuilder builder = { build_order, clear_program };
  g_autofree gchar *all_options =
      g_strjoin (" ", "-cl-kernel-arg-info", context->build_options, options, NULL);
  g_autofree gchar *key = g_compute_hmac_for_string (
      G_CHECKSUM_SHA256, (const guchar *) all_options, strlen (all_options), source, -1);

  return gst_cl_cache_get (context->programs, key, strlen (key), &builder,
      &(Order){ context, source, g_strchomp (all_options) }, error);
}

static GStrv
list_kernels (cl_program program, GError **error)
{
  size_t count, size = 0;

  if (!GST_CL_CALL (
          error, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL) ||
      (count > 0 &&
          !GST_CL_CALL (error, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size)))
    return NULL;

  g_autofree gchar *names = g_malloc0 (size + 1);
  if (count > 0 &&
      !GST_CL_CALL (error, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL))
    return NULL;
  return g_strsplit (names, ";", -1);
}

const gchar *
gst_cl_name_in_source (const gchar *name)
{
  return g_str_has_prefix (name, "_cl_") ? name + strlen ("_cl_") : name;
}

static gboolean
choose_entry (GStrv names, const gchar **entry, GError **error)
{
  g_autofree gchar *list = g_strjoinv (", ", names);

  if (!names[0])
    return gst_cl_fail (error, GST_CL_ERROR, CL_INVALID_KERNEL_NAME, "The source has no kernel");
  if (!*entry && names[1])
    return gst_cl_fail (error, GST_CL_ERROR, CL_INVALID_KERNEL_NAME,
        "Set the property \"kernel\" to one of: %s", list);
  if (!*entry)
    *entry = names[0];
  for (GStrv name = names; *name; name++) {
    if (g_str_equal (gst_cl_name_in_source (*name), *entry))
      *entry = *name;
  }
  return g_strv_contains ((const gchar *const *) names, *entry) ||
      gst_cl_fail (error, GST_CL_ERROR, CL_INVALID_KERNEL_NAME,
          "There is no kernel named \"%.80s\". The source has: %.400s", *entry, list);
}

cl_kernel
gst_cl_program_get_kernel (GstCLContext *context, const gchar *source, const gchar *options,
    const gchar *entry, GError **error)
{
  g_autoptr (Cached) program = find_or_build (context, source, options, error);
  g_auto (GStrv) names = program ? list_kernels (*program, error) : NULL;
  cl_int status;

  if (!names || !choose_entry (names, &entry, error))
    return NULL;

  cl_kernel kernel = clCreateKernel (*program, entry, &status);
  gst_cl_check (status, "clCreateKernel", error);
  return kernel;
}

void
gst_cl_program_append_text (GString *source, const gchar *name, guint line, const gchar *text)
{
  g_autofree gchar *escaped = g_strescape (name, NULL);

  g_string_append_printf (source, "\n#line %u \"%s\"\n%s", line, escaped, text);
}

/* The text lives as long as the context. */
static const gchar *
find_source (GstCLContext *context, const gchar *name)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (context));

  return g_hash_table_lookup (context->sources, name);
}

gboolean
gst_cl_program_append_file (
    GstCLContext *context, GString *source, const gchar *name, GError **error)
{
  g_autofree gchar *path = g_strconcat ("/org/freedesktop/gstreamer/", name, NULL);
  g_autoptr (GBytes) own = g_resources_lookup_data (path, 0, NULL);
  const gchar *text = own ? g_bytes_get_data (own, NULL) : find_source (context, name);

  if (!text)
    return gst_cl_fail (
        error, GST_CL_ERROR, CL_INVALID_PROGRAM, "No source named \"%s\" is registered", name);
  gst_cl_program_append_text (source, name, 1, text);
  g_string_append_c (source, '\n');
  return TRUE;
}

void
gst_cl_context_add_source (GstCLContext *context, const gchar *name, const gchar *source)
{
  g_return_if_fail (GST_IS_CL_CONTEXT (context) && name && source);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (context));
  if (!g_hash_table_contains (context->sources, name))
    g_hash_table_insert (context->sources, g_strdup (name), g_strdup (source));
}

cl_kernel
gst_cl_context_get_kernel (
    GstCLContext *context, const gchar *name, const gchar *entry, GError **error)
{
  g_return_val_if_fail (GST_IS_CL_CONTEXT (context) && name, NULL);

  g_autoptr (GString) source = g_string_new (NULL);
  if (!gst_cl_program_append_file (context, source, name, error))
    return NULL;
  return gst_cl_program_get_kernel (context, source->str, NULL, entry, error);
}
