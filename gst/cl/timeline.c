/* Knowing when the work on an in-order queue has ended, with few events.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "timeline.h"

#define N_FENCES 16

/* A sleep overshoots by about 60 µs, so shorter waits are better spent looking. */
#define SPIN_MICROSECONDS 100

typedef struct {
  guint64 stamp;
  cl_event event;
} Fence;

struct _GstCLTimeline {
  cl_command_queue queue;
  gboolean polls;
  gint lost;

  GMutex lock;
  guint64 stamp, ended;
  /* A ring. The oldest can be overwritten, since every later one covers its work too. */
  Fence fences[N_FENCES];
  guint oldest;
};

GstCLTimeline *
gst_cl_timeline_new (cl_command_queue queue, gboolean polls)
{
  GstCLTimeline *self = g_new0 (GstCLTimeline, 1);

  self->queue = queue;
  self->polls = polls;
  g_mutex_init (&self->lock);
  return self;
}

void
gst_cl_timeline_free (GstCLTimeline *self)
{
  for (guint i = 0; i < N_FENCES; i++)
    g_clear_pointer (&self->fences[i].event, clReleaseEvent);
  g_mutex_clear (&self->lock);
  g_free (self);
}

guint64
gst_cl_timeline_stamp (GstCLTimeline *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return ++self->stamp;
}

static Fence *
find_or_add_fence (GstCLTimeline *self, guint64 stamp, GError **error)
{
  for (guint i = 0; i < N_FENCES; i++) {
    Fence *fence = &self->fences[(self->oldest + i) % N_FENCES];

    if (fence->event && fence->stamp >= stamp)
      return fence;
  }

  Fence *fence = &self->fences[self->oldest];
  g_clear_pointer (&fence->event, clReleaseEvent);
  if (!GST_CL_CALL (error, clEnqueueMarkerWithWaitList, self->queue, 0, NULL, &fence->event) ||
      !GST_CL_CALL (error, clFlush, self->queue)) {
    g_clear_pointer (&fence->event, clReleaseEvent);
    return NULL;
  }
  fence->stamp = self->stamp;
  self->oldest = (self->oldest + 1) % N_FENCES;
  return fence;
}

gboolean
gst_cl_timeline_fence (GstCLTimeline *self, guint64 stamp, cl_event *event, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  *event = NULL;
  if (stamp <= self->ended)
    return TRUE;

  const Fence *fence = find_or_add_fence (self, stamp, error);
  if (!fence)
    return FALSE;
  clRetainEvent (fence->event);
  *event = fence->event;
  return TRUE;
}

static gboolean
poll_event (cl_event event, GError **error)
{
  gint64 start = g_get_monotonic_time ();
  cl_int status;

  while (GST_CL_CALL (error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS,
      sizeof status, &status, NULL)) {
    if (status <= CL_COMPLETE)
      return gst_cl_check (status, "Work on the device", error);

    gint64 waited = g_get_monotonic_time () - start;
    if (waited > SPIN_MICROSECONDS)
      g_usleep (waited / 16);
  }
  return FALSE;
}

gboolean
gst_cl_timeline_wait_event (GstCLTimeline *self, cl_event *event, GError **error)
{
  if (!*event)
    return TRUE;

  /* Only clWaitForEvents makes the results visible. It is called even if polling fails, because
   * the caller may go on to free what the work uses. */
  gboolean ok = !self->polls || poll_event (*event, error);
  ok &= GST_CL_CALL (ok ? error : NULL, clWaitForEvents, 1, event);

  if (!ok)
    g_atomic_int_set (&self->lost, TRUE);
  g_clear_pointer (event, clReleaseEvent);
  return ok;
}

gboolean
gst_cl_timeline_wait (GstCLTimeline *self, guint64 stamp, GError **error)
{
  cl_event fence;

  if (stamp == GST_CL_STAMP_NOW)
    stamp = gst_cl_timeline_stamp (self);
  if (!gst_cl_timeline_fence (self, stamp, &fence, error) ||
      !gst_cl_timeline_wait_event (self, &fence, error)) {
    g_atomic_int_set (&self->lost, TRUE);
    clFinish (self->queue);
    return FALSE;
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->ended = MAX (self->ended, stamp);
  return TRUE;
}

gboolean
gst_cl_timeline_is_lost (GstCLTimeline *self)
{
  return g_atomic_int_get (&self->lost);
}
