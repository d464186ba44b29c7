/* What every OpenCL element has, whatever its base class: the common properties, the context and
 * the statistics.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "elementstate.h"

#include "enums.h"

/* At most twice as many frames are in flight. */
#define FRAMES_PER_FENCE 8

enum {
  PROP_DEVICE = 1,
  PROP_ZERO_COPY,
  PROP_STATS,
};

GST_CL_DEFINE_ENUM (zero_copy, "GstCLZeroCopy",
    { GST_CL_ZERO_COPY_AUTO, "Copy what cannot be shared", "auto" },
    { GST_CL_ZERO_COPY_REQUIRED, "Fail if a frame is copied to or from the host", "required" })

void
gst_cl_element_state_install_properties (GObjectClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  g_object_class_install_property (klass, PROP_DEVICE,
      g_param_spec_string ("device", "Device",
          "gpu, cpu, an index, or part of the name of a device or platform. Unset: the "
          "application's context, else GST_CL_DEVICE, else the best device",
          NULL, flags | GST_PARAM_MUTABLE_READY));
  g_object_class_install_property (klass, PROP_ZERO_COPY,
      g_param_spec_enum ("zero-copy", "Zero copy", "What to do with a frame that has to be copied",
          zero_copy_get_type (), GST_CL_ZERO_COPY_AUTO, flags | GST_PARAM_MUTABLE_PLAYING));
  g_object_class_install_property (klass, PROP_STATS,
      g_param_spec_boxed ("stats", "Statistics",
          "device, frames, copies (to or from the host), gpu-copies (of frames that could not be "
          "shared as they were), late (frames on other pads), input-path and output-path",
          GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

void
gst_cl_element_state_set_property (GstCLElementState *self, guint id, const GValue *value)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (id == PROP_DEVICE) {
    g_free (self->device);
    self->device = g_value_dup_string (value);
  } else {
    self->zero_copy = g_value_get_enum (value);
  }
}

void
gst_cl_element_state_get_property (GstCLElementState *self, guint id, GValue *value)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (id == PROP_DEVICE)
    g_value_set_string (value, self->device);
  else if (id == PROP_ZERO_COPY)
    g_value_set_enum (value, self->zero_copy);
  else
    g_value_take_boxed (value,
        gst_structure_new ("stats", "device", G_TYPE_STRING,
            self->device_name ? self->device_name : "", "frames", G_TYPE_UINT64, self->frames,
            "copies", G_TYPE_UINT64, self->copies, "gpu-copies", G_TYPE_UINT64, self->gpu_copies,
            "late", G_TYPE_UINT64, self->late, "input-path", G_TYPE_STRING, self->input_path,
            "output-path", G_TYPE_STRING, self->output_path, NULL));
}

static void
reset_stats (GstCLElementState *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_clear_pointer (&self->device_name, g_free);
  self->frames = self->copies = self->gpu_copies = self->late = 0;
  self->has_failed = self->has_warned = FALSE;
  self->input_path = self->output_path = "none";
}

gboolean
gst_cl_element_state_is_built_in (const GstCLElementState *self)
{
  GstPluginFeature *factory = (GstPluginFeature *) gst_element_get_factory (self->element);

  return !self->uses_images && !self->shows_frames && factory &&
      g_strcmp0 (gst_plugin_feature_get_plugin_name (factory), "opencl") == 0;
}

/* Notes on the pipeline whether one of our elements has failed, and returns what was noted. */
static gboolean
swap_pipeline_failure (GstCLElementState *self, gboolean has_failed)
{
  const gchar *key = "gst-cl-has-failed";
  g_autoptr (GstObject) top = gst_object_ref (self->element);

  for (GstObject *parent; (parent = gst_object_get_parent (top)); top = parent)
    gst_object_unref (top);

  gboolean had_failed = g_object_get_data (G_OBJECT (top), key) != NULL;
  g_object_set_data (G_OBJECT (top), key, GINT_TO_POINTER (has_failed));
  return had_failed;
}

gboolean
gst_cl_element_state_start (GstCLElementState *self)
{
  g_autoptr (GError) error = NULL;

  reset_stats (self);
  swap_pipeline_failure (self, FALSE);
  g_mutex_lock (&self->lock);
  g_autofree gchar *selector = g_strdup (self->device);
  g_mutex_unlock (&self->lock);

  g_autoptr (GPtrArray) devices = gst_cl_device_select (selector, &error);
  if (!devices)
    gst_cl_element_state_post_error (self, error);
  return devices != NULL;
}

void
gst_cl_element_state_note_late (GstCLElementState *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->late++;
}

gboolean
gst_cl_element_state_end_frame (GstCLElementState *self, GError **error)
{
  g_mutex_lock (&self->lock);
  guint64 frames = ++self->frames;
  self->has_failed = FALSE;
  g_mutex_unlock (&self->lock);

  return frames % FRAMES_PER_FENCE != 0 ||
      gst_cl_queue_throttle (self->route ? self->route : self->queue, &self->throttle, error);
}

gboolean
gst_cl_element_state_drain (GstCLElementState *self)
{
  g_autoptr (GError) error = NULL;

  if (!self->context ||
      ((!self->route || gst_cl_queue_finish (self->route, NULL, &error)) &&
          gst_cl_queue_finish (self->queue, &self->queue->kernels, &error) &&
          gst_cl_queue_finish (self->queue, &self->queue->downloads, &error)))
    return TRUE;
  /* A source sends EOS after an error, and each element would then report the same lost device. */
  if (!swap_pipeline_failure (self, TRUE))
    gst_cl_element_state_post_error (self, error);
  return FALSE;
}

GstFlowReturn
gst_cl_element_state_post_error (GstCLElementState *self, const GError *error)
{
  static const GError unnamed = { 0, 0, (gchar *) "The element failed, and did not say why" };

  error = error ? error : &unnamed;
  if (error->domain == GST_CL_FLOW_ERROR)
    return error->code;

  gboolean is_gstreamers = error->domain == GST_RESOURCE_ERROR || error->domain == GST_STREAM_ERROR;
  const gchar *device = self->context ? self->context->device->name : NULL;

  g_mutex_lock (&self->lock);
  gboolean had_failed = self->has_failed;
  self->has_failed = TRUE;
  g_mutex_unlock (&self->lock);
  if (had_failed)
    return GST_FLOW_ERROR;

  swap_pipeline_failure (self, TRUE);
  gst_element_message_full (self->element, GST_MESSAGE_ERROR,
      is_gstreamers ? error->domain : GST_LIBRARY_ERROR,
      is_gstreamers ? error->code : GST_LIBRARY_ERROR_FAILED,
      device ? g_strdup_printf ("%s\n(OpenCL device: %s)", error->message, device)
             : g_strdup (error->message),
      NULL, __FILE__, GST_FUNCTION, __LINE__);
  return GST_FLOW_ERROR;
}
