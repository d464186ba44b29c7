/* A pipeline that is fed and emptied by hand, and that remembers its first failure.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "run.h"

#include <gst/app/app.h>

/* A driver can take a minute to build a kernel. */
#define PATIENCE_SECONDS 180

Run *
run_new (const gchar *format, ...)
{
  Run *self = g_new0 (Run, 1);
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *start = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree gchar *description = g_strconcat (start, " ! appsink name=sink sync=false", NULL);
  self->pipeline =
      gst_parse_launch_full (description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &self->error);
  if (self->pipeline) {
    gst_object_ref_sink (self->pipeline);
    self->sink = gst_bin_get_by_name (GST_BIN (self->pipeline), "sink");
    self->element = gst_bin_get_by_name (GST_BIN (self->pipeline), "e");
  }
  return self;
}

/* Stopping would wait for a driver that does not answer, so such a pipeline is left as it is. */
void
run_free (Run *self)
{
  if (self->pipeline && !self->is_stuck) {
    gst_element_set_state (self->pipeline, GST_STATE_NULL);
    gst_object_unref (self->pipeline);
  }
  gst_clear_object (&self->sink);
  gst_clear_object (&self->element);
  g_clear_error (&self->error);
  g_clear_error (&self->warning);
  g_free (self);
}

void
run_fail (Run *self, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (!self->error)
    self->error = g_error_new_valist (GST_CORE_ERROR, GST_CORE_ERROR_FAILED, format, arguments);
  va_end (arguments);
}

GstElement *
run_add_source (Run *self, const gchar *element_name, const gchar *pad_name, GstCaps *caps)
{
  if (self->error)
    return NULL;

  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (self->pipeline), element_name);
  GstElement *source =
      gst_element_factory_make_full ("appsrc", "caps", caps, "format", GST_FORMAT_TIME, NULL);

  if (!gst_bin_add (GST_BIN (self->pipeline), source) ||
      !gst_element_link_pads (source, "src", element, pad_name))
    run_fail (self, "The pad %s cannot be linked", pad_name);
  return source;
}

static void
read_bus (Run *self)
{
  while (!self->error) {
    g_autoptr (GstMessage) message = gst_bus_pop_filtered (
        GST_ELEMENT_BUS (self->pipeline), GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

    if (!message)
      return;

    gboolean is_its = message->src == GST_OBJECT (self->element);
    if (message->type == GST_MESSAGE_ERROR) {
      gst_message_parse_error (message, &self->error, NULL);
    } else if (is_its && !self->warning) {
      gst_message_parse_warning (message, &self->warning, NULL);
    }
  }
}

void
run_start (Run *self)
{
  if (self->error || gst_element_set_state (self->pipeline, GST_STATE_PLAYING))
    return;
  read_bus (self);
  run_fail (self, "The pipeline does not start");
}

void
run_push (Run *self, GstElement *source, GstBuffer *buffer, gint frame)
{
  if (self->error) {
    gst_clear_buffer (&buffer);
  } else if (buffer) {
    GST_BUFFER_DURATION (buffer) = GST_SECOND / FRAME_RATE;
    GST_BUFFER_PTS (buffer) = frame * GST_BUFFER_DURATION (buffer);
    gst_app_src_push_buffer (GST_APP_SRC (source), buffer);
  } else {
    gst_app_src_end_of_stream (GST_APP_SRC (source));
  }
}

GstSample *
run_pull (Run *self)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;

  while (!self->error) {
    GstSample *sample = gst_app_sink_try_pull_sample (GST_APP_SINK (self->sink), 20 * GST_MSECOND);

    if (sample)
      return sample;
    read_bus (self);
    if (gst_app_sink_is_eos (GST_APP_SINK (self->sink)))
      break;
    self->is_stuck = g_get_monotonic_time () > deadline;
    if (self->is_stuck)
      run_fail (self, "No frame came in %d s", PATIENCE_SECONDS);
  }
  return NULL;
}

void
print_message (const GError *error)
{
  g_autofree gchar *line = g_strdup (error->message);

  g_print ("%s\n", g_strdelimit (line, "\n", ' '));
}
