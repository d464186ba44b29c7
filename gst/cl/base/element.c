/* The life of an element's state together with those of its pads.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"

GstCLElementState *
gst_cl_element_state_new (GstElement *element, GstPad *sinkpad, GstPad *srcpad)
{
  GstCLElementState *self = g_new0 (GstCLElementState, 1);

  self->element = element;
  self->sink = sinkpad ? gst_cl_pad_state_new (self, sinkpad) : NULL;
  self->src = gst_cl_pad_state_new (self, srcpad);
  g_mutex_init (&self->lock);
  gst_cl_scene_init (&self->scene);
  self->input_path = self->output_path = "none";
  return self;
}

void
gst_cl_element_state_free (GstCLElementState *self)
{
  gst_cl_element_state_stop (self);
  g_clear_pointer (&self->sink, gst_cl_pad_state_free);
  gst_cl_pad_state_free (self->src);
  g_free (self->device);
  g_free (self->device_name);
  gst_cl_scene_finalize (&self->scene);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
gst_cl_element_state_stop (GstCLElementState *self)
{
  if (self->route)
    gst_cl_queue_finish (self->route, NULL, NULL);
  g_clear_pointer (&self->route, gst_cl_queue_unref);
  self->has_chosen_route = FALSE;
  if (self->queue) {
    gst_cl_queue_finish (self->queue, &self->queue->kernels, NULL);
    g_atomic_int_add (&self->queue->n_holders, -1);
  }
  self->throttle = (GstCLStamp){ 0 };
  gst_cl_scene_reset (&self->scene);
  if (self->sink)
    gst_cl_pad_state_reset (self->sink);
  gst_cl_pad_state_reset (self->src);

  g_mutex_lock (&self->lock);
  g_autoptr (GstCLContext) context = g_steal_pointer (&self->context);
  self->queue = NULL;
  g_mutex_unlock (&self->lock);
}

GstEvent *
gst_cl_element_state_map_event (GstCLElementState *self, GstEvent *event)
{
  gboolean was_handled;

  if (!gst_cl_scene_send_event (&self->scene, event, &was_handled))
    return event;

  g_mutex_lock (&self->lock);
  GstVideoInfo in = self->sink->info, out = self->src->info;
  g_mutex_unlock (&self->lock);
  return gst_cl_scene_map_event (&self->scene, &in, &out, event);
}

static GstPadProbeReturn
drain_at_eos (GstPad *pad, GstPadProbeInfo *info, gpointer state)
{
  if (GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (info)) == GST_EVENT_EOS)
    gst_cl_element_state_drain (state);
  return GST_PAD_PROBE_OK;
}

void
gst_cl_element_state_drain_before_eos (GstCLElementState *self)
{
  gst_pad_add_probe (self->src->pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, drain_at_eos, self, NULL);
}
