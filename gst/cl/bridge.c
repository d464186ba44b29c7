/* What every OpenCL element has, whatever its base class: the common properties, the context, and
 * a port for each pad.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "bridge.h"

#include "enums.h"

/* At most twice as many frames are in flight, besides those that the backlog has enqueued. */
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
gst_cl_bridge_install_properties (GObjectClass *klass)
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
          "device, frames, copies (to or from the host), late (frames on other pads), input-path "
          "and output-path",
          GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

void
gst_cl_bridge_set_property (GstCLBridge *self, guint id, const GValue *value)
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
gst_cl_bridge_get_property (GstCLBridge *self, guint id, GValue *value)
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
            "copies", G_TYPE_UINT64, self->copies, "late", G_TYPE_UINT64, self->late, "input-path",
            G_TYPE_STRING, self->input_path, "output-path", G_TYPE_STRING, self->output_path,
            NULL));
}

static void
reset_stats (GstCLBridge *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_clear_pointer (&self->device_name, g_free);
  self->frames = self->copies = self->late = 0;
  self->has_failed = self->has_warned = FALSE;
  self->input_path = self->output_path = "none";
}

GstCLBridge *
gst_cl_bridge_new (GstElement *element, GstPad *sinkpad, GstPad *srcpad)
{
  GstCLBridge *self = g_new0 (GstCLBridge, 1);

  self->element = element;
  self->sink = sinkpad ? gst_cl_port_new (self, sinkpad) : NULL;
  self->src = gst_cl_port_new (self, srcpad);
  g_mutex_init (&self->lock);
  gst_cl_scene_init (&self->scene);
  reset_stats (self);
  return self;
}

void
gst_cl_bridge_free (GstCLBridge *self)
{
  gst_cl_bridge_stop (self);
  g_clear_pointer (&self->sink, gst_cl_port_free);
  gst_cl_port_free (self->src);
  g_free (self->device);
  g_free (self->device_name);
  gst_cl_scene_finalize (&self->scene);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
gst_cl_bridge_stop (GstCLBridge *self)
{
  if (self->context)
    gst_cl_timeline_finish (self->context->timeline, NULL);
  gst_cl_throttle_clear (&self->throttle);
  gst_cl_scene_reset (&self->scene);
  if (self->sink)
    gst_cl_port_reset (self->sink);
  gst_cl_port_reset (self->src);

  g_mutex_lock (&self->lock);
  g_autoptr (GstCLContext) context = g_steal_pointer (&self->context);
  g_mutex_unlock (&self->lock);
}

/* Notes on the pipeline whether one of our elements has failed, and returns what was noted. */
static gboolean
swap_pipeline_failure (GstCLBridge *self, gboolean has_failed)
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
gst_cl_bridge_start (GstCLBridge *self)
{
  g_autoptr (GError) error = NULL;

  reset_stats (self);
  swap_pipeline_failure (self, FALSE);
  g_mutex_lock (&self->lock);
  g_autofree gchar *selector = g_strdup (self->device);
  g_mutex_unlock (&self->lock);

  g_autoptr (GPtrArray) devices = gst_cl_device_select (selector, &error);
  if (!devices)
    gst_cl_bridge_post_error (self, error);
  return devices != NULL;
}

GstEvent *
gst_cl_bridge_map_event (GstCLBridge *self, GstEvent *event)
{
  gboolean was_handled;

  if (!gst_cl_scene_send_event (&self->scene, event, &was_handled))
    return event;

  g_mutex_lock (&self->lock);
  GstVideoInfo in = self->sink->info, out = self->src->info;
  g_mutex_unlock (&self->lock);
  return gst_cl_scene_map_event (&self->scene, &in, &out, event);
}

gboolean
gst_cl_bridge_note_path (GstCLBridge *self, GstCLPort *port, const gchar *path, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean copied = g_str_equal (path, "copy");

  self->copies += copied;
  if (port == self->src)
    self->output_path = path;
  else if (port == self->sink || !self->sink)
    self->input_path = path;
  if (port != self->src && port != self->sink)
    return TRUE;

  return !copied || self->zero_copy != GST_CL_ZERO_COPY_REQUIRED ||
      gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
          "zero-copy is required, but the frames on the pad \"%s\" (%s) have to be copied %s the "
          "host",
          GST_PAD_NAME (port->pad), port->memory, port == self->sink ? "from" : "to");
}

gboolean
gst_cl_bridge_note_unshared (GstCLBridge *self, GstCLPort *port, const GError *why, GError **error)
{
  g_autoptr (GError) refusal = NULL;

  if (!gst_cl_bridge_note_path (self, port, "copy", &refusal))
    return gst_cl_fail (
        error, refusal->domain, refusal->code, "%s: %s", refusal->message, why->message);

  g_mutex_lock (&self->lock);
  gboolean has_warned = self->has_warned;
  self->has_warned = TRUE;
  g_mutex_unlock (&self->lock);
  if (!has_warned)
    GST_ELEMENT_WARNING (self->element, RESOURCE, OPEN_READ_WRITE,
        ("The frames on the pad \"%s\" are copied through the host: %s\n(OpenCL device: %s)",
            GST_PAD_NAME (port->pad), why->message, self->context->device->name),
        (NULL));
  return TRUE;
}

void
gst_cl_bridge_note_late (GstCLBridge *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->late++;
}

gboolean
gst_cl_bridge_end_frame (GstCLBridge *self, GError **error)
{
  g_mutex_lock (&self->lock);
  guint64 frames = ++self->frames;
  self->has_failed = FALSE;
  g_mutex_unlock (&self->lock);

  return frames % FRAMES_PER_FENCE != 0 ||
      gst_cl_timeline_throttle (self->context->timeline, &self->throttle, error);
}

gboolean
gst_cl_bridge_drain (GstCLBridge *self)
{
  g_autoptr (GError) error = NULL;

  if (!self->context ||
      (gst_cl_timeline_finish (self->context->timeline, &error) &&
          gst_cl_timeline_wait_queue (
              self->context->timeline, &self->context->download_queue, &error)))
    return TRUE;
  /* A source sends EOS after an error, and each element would then report the same lost device. */
  if (!swap_pipeline_failure (self, TRUE))
    gst_cl_bridge_post_error (self, error);
  return FALSE;
}

static GstPadProbeReturn
drain_at_eos (GstPad *pad, GstPadProbeInfo *info, gpointer bridge)
{
  if (GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (info)) == GST_EVENT_EOS)
    gst_cl_bridge_drain (bridge);
  return GST_PAD_PROBE_OK;
}

void
gst_cl_bridge_drain_before_eos (GstCLBridge *self)
{
  gst_pad_add_probe (self->src->pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, drain_at_eos, self, NULL);
}

GstFlowReturn
gst_cl_bridge_post_error (GstCLBridge *self, const GError *error)
{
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
