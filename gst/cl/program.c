/* Compiling OpenCL C.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "program.h"

#include <gio/gio.h>

#include "buildlog.h"

/* Bounded, since a user may edit a kernel all day. */
#define N_RECENT 32

typedef struct {
  gchar *key;
  cl_program program;
} Built;

struct _GstCLPrograms {
  GMutex sources_lock, recent_lock;
  GHashTable *sources;
  Built recent[N_RECENT];
  guint oldest;
};

GstCLPrograms *
gst_cl_programs_new (void)
{
  GstCLPrograms *self = g_new0 (GstCLPrograms, 1);

  g_mutex_init (&self->sources_lock);
  g_mutex_init (&self->recent_lock);
  self->sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

static void
clear_built (Built *built)
{
  g_clear_pointer (&built->key, g_free);
  g_clear_pointer (&built->program, clReleaseProgram);
}

void
gst_cl_programs_free (GstCLPrograms *self)
{
  for (guint i = 0; i < N_RECENT; i++)
    clear_built (&self->recent[i]);
  g_hash_table_unref (self->sources);
  g_mutex_clear (&self->sources_lock);
  g_mutex_clear (&self->recent_lock);
  g_free (self);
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

  g_autofree gchar *log = gst_cl_build_log_get (context, program, source);
  g_set_error (
      error, GST_CL_ERROR, failure->code, "%s%s%s", failure->message, *log ? ":\n" : "", log);
  clReleaseProgram (program);
  return NULL;
}

/* Not a new reference. */
static cl_program
find_or_build (GstCLContext *context, const gchar *source, const gchar *options, GError **error)
{
  GstCLPrograms *self = context->programs;
  g_autofree gchar *all_options =
      g_strjoin (" ", "-cl-kernel-arg-info", context->build_options, options, NULL);
  g_autofree gchar *key = g_compute_hmac_for_string (
      G_CHECKSUM_SHA256, (const guchar *) all_options, strlen (all_options), source, -1);

  for (guint i = 0; i < N_RECENT; i++) {
    if (g_strcmp0 (self->recent[i].key, key) == 0)
      return self->recent[i].program;
  }

  cl_program program = gst_cl_program_build (context, source, g_strchomp (all_options), error);
  if (program) {
    clear_built (&self->recent[self->oldest]);
    self->recent[self->oldest] = (Built){ g_steal_pointer (&key), program };
    self->oldest = (self->oldest + 1) % N_RECENT;
  }
  return program;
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
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&context->programs->recent_lock);
  cl_program program = find_or_build (context, source, options, error);
  g_auto (GStrv) names = program ? list_kernels (program, error) : NULL;
  cl_int status;

  if (!names || !choose_entry (names, &entry, error))
    return NULL;

  cl_kernel kernel = clCreateKernel (program, entry, &status);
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
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&context->programs->sources_lock);

  return g_hash_table_lookup (context->programs->sources, name);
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
  GstCLPrograms *self = context->programs;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->sources_lock);

  if (!g_hash_table_contains (self->sources, name))
    g_hash_table_insert (self->sources, g_strdup (name), g_strdup (source));
}

cl_kernel
gst_cl_context_get_kernel (
    GstCLContext *context, const gchar *name, const gchar *entry, GError **error)
{
  g_autoptr (GString) source = g_string_new (NULL);

  if (!gst_cl_program_append_file (context, source, name, error))
    return NULL;
  return gst_cl_program_get_kernel (context, source->str, NULL, entry, error);
}
