/* What the elements that run a user's kernel share: its properties, and following their changes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userprogram.h"

#include "element.h"
#include "gst/ops/usersource.h"

#define WATCH_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

enum {
  PROP_LOCATION = GST_CL_BRIDGE_N_PROPERTIES + 1,
  PROP_CODE,
  PROP_KERNEL,
  PROP_BUILD_OPTIONS,
  PROP_PARAMS,
  PROP_SAMPLING,
  PROP_WATCH,
};

GST_CL_DEFINE_ENUM (sampling, "GstCLSampling", { FALSE, "Once for each plane", "planes" },
    { TRUE, "Once, with each frame as one RGBA image", "rgb" })

void
gst_cl_user_program_install (GObjectClass *klass)
{
  GParamSpec *specs[] = {
    [PROP_LOCATION] = g_param_spec_string ("location", "location",
        "The OpenCL C file. Setting it unsets `code`", NULL, PROPERTY_FLAGS),
    g_param_spec_string ("code", "code",
        "OpenCL C, in place of a file. Setting it unsets `location`", NULL, PROPERTY_FLAGS),
    g_param_spec_string (
        "kernel", "kernel", "The kernel's name, if there are several", NULL, PROPERTY_FLAGS),
    g_param_spec_string (
        "build-options", "build-options", "For the OpenCL compiler", NULL, PROPERTY_FLAGS),
    g_param_spec_boxed ("params", "params",
        "Values for the kernel's arguments, such as \"p,gain=1.5\". Fields are merged; NULL "
        "removes all",
        GST_TYPE_STRUCTURE, PROPERTY_FLAGS),
    g_param_spec_enum (
        "sampling", "sampling", "How the kernel runs", sampling_get_type (), FALSE, PROPERTY_FLAGS),
    g_param_spec_boolean (
        "watch", "watch", "Build the file again when it is saved", FALSE, PROPERTY_FLAGS),
  };

  for (guint id = PROP_LOCATION; id <= GST_CL_USER_PROGRAM_LAST_PROPERTY; id++)
    g_object_class_install_property (klass, id, specs[id]);
}

static gchar **
find_text (GstCLUserProgram *self, guint id)
{
  gchar **texts[] = { [PROP_LOCATION] = &self->settings.location,
    &self->settings.code,
    &self->settings.kernel,
    &self->settings.build_options };

  return texts[id];
}

static void
merge_params (GstStructure **params, const GstStructure *more)
{
  if (!more)
    gst_clear_structure (params);
  else if (!*params)
    *params = gst_structure_copy (more);
  for (gint i = 0; more && i < gst_structure_n_fields (more); i++) {
    const gchar *name = gst_structure_nth_field_name (more, i);

    gst_structure_set_value (*params, name, gst_structure_get_value (more, name));
  }
}

void
gst_cl_user_program_set_property (
    GstCLUserProgram *self, gpointer owner, guint id, const GValue *value)
{
  GST_OBJECT_LOCK (owner);
  if (id == PROP_PARAMS) {
    merge_params (&self->settings.params, gst_value_get_structure (value));
    self->settings.has_new_params = TRUE;
  } else if (id == PROP_SAMPLING) {
    self->settings.as_rgb = g_value_get_enum (value);
  } else if (id == PROP_WATCH) {
    self->settings.watch = g_value_get_boolean (value);
  } else {
    if (id <= PROP_CODE && g_value_get_string (value))
      g_clear_pointer (find_text (self, PROP_LOCATION + PROP_CODE - id), g_free);
    g_free (*find_text (self, id));
    *find_text (self, id) = g_value_dup_string (value);
    self->settings.has_new_source = TRUE;
  }
  GST_OBJECT_UNLOCK (owner);
}

void
gst_cl_user_program_get_property (GstCLUserProgram *self, gpointer owner, guint id, GValue *value)
{
  GST_OBJECT_LOCK (owner);
  if (id == PROP_PARAMS)
    gst_value_set_structure (value, self->settings.params);
  else if (id == PROP_SAMPLING)
    g_value_set_enum (value, self->settings.as_rgb);
  else if (id == PROP_WATCH)
    g_value_set_boolean (value, self->settings.watch);
  else
    g_value_set_string (value, *find_text (self, id));
  GST_OBJECT_UNLOCK (owner);
}

void
gst_cl_user_program_set_any (
    GstCLUserProgram *self, GstCLBridge *bridge, guint id, const GValue *value, GParamSpec *spec)
{
  if (id <= GST_CL_BRIDGE_N_PROPERTIES)
    gst_cl_bridge_set_property (bridge, id, value);
  else if (id <= GST_CL_USER_PROGRAM_LAST_PROPERTY)
    gst_cl_user_program_set_property (self, bridge->element, id, value);
  else
    gst_cl_set_field (G_OBJECT (bridge->element), id, value, spec);
}

void
gst_cl_user_program_get_any (
    GstCLUserProgram *self, GstCLBridge *bridge, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= GST_CL_BRIDGE_N_PROPERTIES)
    gst_cl_bridge_get_property (bridge, id, value);
  else if (id <= GST_CL_USER_PROGRAM_LAST_PROPERTY)
    gst_cl_user_program_get_property (self, bridge->element, id, value);
  else
    gst_cl_get_field (G_OBJECT (bridge->element), id, value, spec);
}

gboolean
gst_cl_user_program_is_set (GstCLUserProgram *self, gpointer owner)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (owner));

  return self->settings.location || self->settings.code;
}

static gboolean
bind (GstCLUserProgram *self, gpointer owner, GstCLUserKernel *kernel, GError **error)
{
  g_autoptr (GstStructure) params = NULL;

  g_object_get (owner, "params", &params, NULL);
  return gst_cl_user_kernel_bind (kernel, params, self->n_inputs, error);
}

/* Leaves the old kernel if it fails. With @if_changed, it does nothing for what it has seen. */
static gboolean
load (GstCLUserProgram *self, gpointer owner, GstCLContext *context, gboolean if_changed,
    GError **error)
{
  g_autofree gchar *location = NULL, *code = NULL, *entry = NULL, *options = NULL;
  g_autoptr (GError) failure = NULL;

  g_object_get (owner, "location", &location, "code", &code, "kernel", &entry, "build-options",
      &options, NULL);
  if (!location && !code)
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "There is no kernel to run. Set the property \"location\" or \"code\"");

  g_autofree gchar *source = gst_cl_user_source_load (location, code, &failure);
  const gchar *seen = source ? source : failure->message;
  if (if_changed && g_strcmp0 (seen, self->seen) == 0)
    return TRUE;
  g_free (self->seen);
  self->seen = g_strdup (seen);

  g_autoptr (GstCLUserKernel) kernel = source
      ? gst_cl_user_kernel_new (context, source, options, entry, self->has_progress, &failure)
      : NULL;
  if (!kernel || !bind (self, owner, kernel, &failure))
    return gst_cl_fail (error, GST_RESOURCE_ERROR,
        source ? GST_RESOURCE_ERROR_SETTINGS : GST_RESOURCE_ERROR_OPEN_READ,
        "Cannot use %s%s%s: %s", location ? location : "the code",
        options ? " with the options " : "", options ? options : "", failure->message);

  g_clear_pointer (&self->kernel, gst_cl_user_kernel_free);
  self->kernel = g_steal_pointer (&kernel);
  return TRUE;
}

static void
look_at_file (GstCLUserProgram *self, gpointer owner, GstCLContext *context)
{
  g_autoptr (GError) error = NULL;

  if (g_get_monotonic_time () < self->next_look)
    return;
  if (!load (self, owner, context, TRUE, &error))
    GST_ELEMENT_WARNING (
        owner, RESOURCE, SETTINGS, ("The old kernel plays on. %s", error->message), (NULL));
  self->next_look = g_get_monotonic_time () + WATCH_INTERVAL;
}

gboolean
gst_cl_user_program_run (GstCLUserProgram *self, gpointer owner, GstCLUserCall call,
    const GstSegment *segment, GstClockTime timestamp, GError **error)
{
  GstCLContext *context = call.output->context;

  GST_OBJECT_LOCK (owner);
  gboolean must_load = self->settings.has_new_source || !self->kernel;
  gboolean must_bind = self->settings.has_new_params || call.n_inputs != self->n_inputs;
  gboolean as_rgb = self->settings.as_rgb, watch = self->settings.watch;
  self->settings.has_new_source = self->settings.has_new_params = FALSE;
  GST_OBJECT_UNLOCK (owner);

  self->n_inputs = call.n_inputs;
  if (must_load ? !load (self, owner, context, FALSE, error)
                : must_bind && !bind (self, owner, self->kernel, error)) {
    g_clear_pointer (&self->kernel, gst_cl_user_kernel_free);
    return FALSE;
  }
  if (watch)
    look_at_file (self, owner, context);

  guint64 time = 0;
  gint sign = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time_full (segment, GST_FORMAT_TIME, timestamp, &time)
      : 0;
  call.time = sign * (gdouble) time / GST_SECOND;
  call.index = self->index++;
  return gst_cl_user_images_run (&self->images, self->kernel, call, as_rgb, error);
}

void
gst_cl_user_program_forget_previous (GstCLUserProgram *self)
{
  g_clear_pointer (&self->images.previous, gst_cl_frame_free);
}

void
gst_cl_user_program_stop (GstCLUserProgram *self)
{
  g_clear_pointer (&self->kernel, gst_cl_user_kernel_free);
  g_clear_pointer (&self->seen, g_free);
  gst_cl_user_images_clear (&self->images);
  self->index = 0;
}

void
gst_cl_user_program_finalize (GstCLUserProgram *self)
{
  for (guint id = PROP_LOCATION; id <= PROP_BUILD_OPTIONS; id++)
    g_free (*find_text (self, id));
  gst_clear_structure (&self->settings.params);
}
