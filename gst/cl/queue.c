/* A command queue that takes one call at a time, until it is overrun.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "queue.h"

static gboolean
is_overrun (GstCLQueue *self)
{
  gint64 now = g_get_monotonic_time ();

  if (now > self->period_end) {
    self->n_met = 0;
    self->period_end = now + GST_CL_QUEUE_PERIOD;
  }
  return ++self->n_met > GST_CL_QUEUE_MAX_WAITS;
}

cl_command_queue
gst_cl_queue_enter (GstCLQueue *self)
{
  if (!g_mutex_trylock (&self->lock)) {
    if (is_overrun (self))
      return self->handle;
    g_mutex_lock (&self->lock);
  }
  atomic_store_explicit (&self->holder, g_thread_self (), memory_order_relaxed);
  return self->handle;
}

cl_int
gst_cl_queue_leave (GstCLQueue *self, cl_int status)
{
  if (self->holder == g_thread_self ()) {
    atomic_store_explicit (&self->holder, NULL, memory_order_relaxed);
    g_mutex_unlock (&self->lock);
  }
  return status;
}

gboolean
gst_cl_queue_flush (GstCLQueue *self, GError **error)
{
  cl_int status = clFlush (gst_cl_queue_enter (self));

  return gst_cl_check (gst_cl_queue_leave (self, status), "clFlush", error);
}

gboolean
gst_cl_queue_mark (GstCLQueue *self, cl_event *event, GError **error)
{
  if (GST_CL_ENQUEUE (error, clEnqueueMarkerWithWaitList, self, 0, NULL, event) &&
      gst_cl_queue_flush (self, error))
    return TRUE;
  g_clear_pointer (event, clReleaseEvent);
  return FALSE;
}

void
gst_cl_queue_finish (GstCLQueue *self)
{
  cl_event marker = NULL;

  if (self->finish_needs_marker && gst_cl_queue_mark (self, &marker, NULL))
    clWaitForEvents (1, &marker);
  else
    clFinish (self->handle);
  g_clear_pointer (&marker, clReleaseEvent);
}

void
gst_cl_queue_init (GstCLQueue *self)
{
  g_mutex_init (&self->lock);
}

void
gst_cl_queue_clear (GstCLQueue *self)
{
  g_clear_pointer (&self->handle, clReleaseCommandQueue);
  g_mutex_clear (&self->lock);
}
