/* Waits for inputs that are linked only once their source has data, as behind decodebin.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "latelinks.h"

#define WAIT_SECONDS 5
#define REQUIRED_WAIT_SECONDS 30
#define PAD_WAS_LINKED GST_PAD_FLAG_LAST

#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self))

static void
note_link (GstPad *pad, GstPad *peer, gpointer unused)
{
  GST_OBJECT_FLAG_SET (pad, PAD_WAS_LINKED);
}

void
gst_cl_late_links_note_request (GstCLAggregator *self, GstPad *pad)
{
  g_signal_connect (pad, "linked", G_CALLBACK (note_link), NULL);
}

void
gst_cl_late_links_note_release (GstCLAggregator *self, GstPad *pad)
{
  LOCK (self);

  if (GST_STATE (self) == GST_STATE_NULL && !GST_OBJECT_FLAG_IS_SET (pad, PAD_WAS_LINKED) &&
      !g_ptr_array_find (self->expected, pad, NULL))
    g_ptr_array_add (self->expected, gst_object_ref (pad));
}

GstPad *
gst_cl_late_links_find (GstCLAggregator *self, const gchar *name)
{
  LOCK (self);

  for (guint i = 0; i < self->expected->len; i++) {
    if (g_str_equal (GST_PAD_NAME (self->expected->pdata[i]), name))
      return self->expected->pdata[i];
  }
  return NULL;
}

/* Returns 0 for a match. */
static gint
awaits_pad (gconstpointer item, gconstpointer unused)
{
  return !g_signal_has_handler_pending (
      g_value_get_object (item), g_signal_lookup ("pad-added", GST_TYPE_ELEMENT), 0, TRUE);
}

void
gst_cl_late_links_start (GstCLAggregator *self)
{
  g_autoptr (GstObject) bin = gst_object_get_parent (GST_OBJECT (self));
  g_autoptr (GstIterator) all = GST_IS_BIN (bin) ? gst_bin_iterate_recurse (GST_BIN (bin)) : NULL;
  g_auto (GValue) source = G_VALUE_INIT;
  gboolean may_link = all && gst_iterator_find_custom (all, awaits_pad, &source, NULL);
  LOCK (self);

  if (!may_link)
    g_ptr_array_set_size (self->expected, 0);
  self->link_wait_start = 0;
  self->has_waited = FALSE;
}

static gboolean
is_required (gpointer pad)
{
  gboolean required = GST_PAD_TEMPLATE_PRESENCE (GST_PAD_PAD_TEMPLATE (pad)) == GST_PAD_ALWAYS;

  if (!required)
    g_object_get (pad, "required", &required, NULL);
  return required;
}

static void
add_if_missing (gpointer pad, gpointer missing)
{
  if (!GST_OBJECT_FLAG_IS_SET (pad, PAD_WAS_LINKED) && !GST_PAD_IS_LINKED (pad) &&
      !gst_pad_has_current_caps (pad))
    g_ptr_array_add (missing, gst_object_ref (pad));
}

static GPtrArray *
list_missing (GstCLAggregator *self)
{
  GPtrArray *missing = g_ptr_array_new_with_free_func (gst_object_unref);
  LOCK (self);

  g_ptr_array_foreach (self->expected, add_if_missing, missing);
  for (const GList *item = GST_ELEMENT (self)->sinkpads; item; item = item->next) {
    if (GST_PAD_TEMPLATE_PRESENCE (GST_PAD_PAD_TEMPLATE (item->data)) == GST_PAD_ALWAYS)
      add_if_missing (item->data, missing);
  }
  if (missing->len > 0 && self->link_wait_start == 0)
    self->link_wait_start = g_get_monotonic_time ();
  return missing;
}

/* CUSTOM_SUCCESS means to look again. */
static GstFlowReturn
check (GstCLAggregator *self)
{
  g_autoptr (GPtrArray) missing = list_missing (self);
  g_autoptr (GError) error = NULL;
  gint64 seconds = (g_get_monotonic_time () - self->link_wait_start) / G_TIME_SPAN_SECOND;

  for (guint i = 0; i < missing->len; i++) {
    GstPad *pad = missing->pdata[i];
    gint limit =
        is_required (pad) && !GST_OBJECT_PARENT (pad) ? REQUIRED_WAIT_SECONDS : WAIT_SECONDS;

    if (seconds < limit)
      return GST_FLOW_CUSTOM_SUCCESS;
    if (is_required (pad)) {
      g_set_error (&error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
          "The pad \"%s\" is required, but nothing is linked to it after %d seconds",
          GST_PAD_NAME (pad), limit);
      return gst_cl_element_state_post_error (self->state, error);
    }
  }
  for (guint i = 0; i < missing->len; i++)
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("No video has been linked to the pad \"%s\", so frames go on without it until one is",
            GST_PAD_NAME (missing->pdata[i])),
        (NULL));
  g_atomic_int_set (&self->has_waited, TRUE);
  return GST_FLOW_OK;
}

GstFlowReturn
gst_cl_late_links_wait (GstCLAggregator *self, GstPad *pad)
{
  GstFlowReturn flow = GST_FLOW_OK;

  while (
      !g_atomic_int_get (&self->has_waited) && (flow = check (self)) == GST_FLOW_CUSTOM_SUCCESS) {
    if (GST_PAD_IS_FLUSHING (pad))
      return GST_FLOW_FLUSHING;
    flow = GST_FLOW_OK;
    g_usleep (5 * G_TIME_SPAN_MILLISECOND);
  }
  return flow;
}
