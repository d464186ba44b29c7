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
  GstCLQueue *queue;
  GstCLBacklog *backlog;
  gboolean polls;
  gint lost;
  cl_event pace; /* the backlog's thread's */

  GMutex lock;
  guint64 ended;
  /* A ring. The oldest can be overwritten, since every later one covers its work too. */
  Fence fences[N_FENCES];
  guint oldest;
};

GstCLTimeline *
gst_cl_timeline_new (GstCLQueue *queue, GstCLBacklog *backlog, gboolean polls)
{
  GstCLTimeline *self = g_new0 (GstCLTimeline, 1);

  self->queue = queue;
  self->backlog = backlog;
  self->polls = polls;
  g_mutex_init (&self->lock);
  return self;
}

void
gst_cl_timeline_free (GstCLTimeline *self)
{
  for (guint i = 0; i < N_FENCES; i++)
    g_clear_pointer (&self->fences[i].event, clReleaseEvent);
  g_clear_pointer (&self->pace, clReleaseEvent);
  g_mutex_clear (&self->lock);
  g_free (self);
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
  fence->stamp = gst_cl_backlog_get_enqueued (self->backlog);
  if (!gst_cl_queue_mark (self->queue, &fence->event, error))
    return NULL;
  self->oldest = (self->oldest + 1) % N_FENCES;
  return fence;
}

/* @held gets a reference to its event, unless the work has ended. */
static gboolean
hold_fence (GstCLTimeline *self, guint64 stamp, Fence *held, GError **error)
{
  *held = (Fence){ 0 };
  if (!gst_cl_backlog_wait (self->backlog, stamp, error))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (stamp <= self->ended)
    return TRUE;

  const Fence *fence = find_or_add_fence (self, stamp, error);
  if (!fence)
    return FALSE;
  clRetainEvent (fence->event);
  *held = *fence;
  return TRUE;
}

gboolean
gst_cl_timeline_fence (GstCLTimeline *self, guint64 stamp, cl_event *event, GError **error)
{
  Fence fence;
  gboolean ok = hold_fence (self, stamp, &fence, error);

  *event = fence.event;
  return ok;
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
  Fence fence;

  if (!hold_fence (self, stamp, &fence, error) ||
      !gst_cl_timeline_wait_event (self, &fence.event, error)) {
    g_atomic_int_set (&self->lost, TRUE);
    gst_cl_queue_finish (self->queue);
    return FALSE;
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->ended = MAX (self->ended, fence.stamp);
  return TRUE;
}

gboolean
gst_cl_timeline_finish (GstCLTimeline *self, GError **error)
{
  return gst_cl_timeline_wait (self, gst_cl_backlog_stamp (self->backlog), error);
}

gboolean
gst_cl_timeline_wait_queue (GstCLTimeline *self, GstCLQueue *queue, GError **error)
{
  cl_event event = NULL;

  if (gst_cl_queue_mark (queue, &event, error))
    return gst_cl_timeline_wait_event (self, &event, error);
  gst_cl_queue_finish (queue);
  return FALSE;
}

gboolean
gst_cl_timeline_throttle (GstCLTimeline *self, GstCLThrottle *throttle, GError **error)
{
  if (!gst_cl_backlog_wait (self->backlog, throttle->stamp, error) ||
      !gst_cl_timeline_wait_event (self, &throttle->event, error))
    return FALSE;

  /* Work that is still in the backlog is held back there. */
  throttle->stamp = gst_cl_backlog_stamp (self->backlog);
  return gst_cl_backlog_get_enqueued (self->backlog) < throttle->stamp ||
      gst_cl_timeline_fence (self, throttle->stamp, &throttle->event, error);
}

void
gst_cl_throttle_clear (GstCLThrottle *throttle)
{
  g_clear_pointer (&throttle->event, clReleaseEvent);
  throttle->stamp = 0;
}

gboolean
gst_cl_timeline_pace (GstCLTimeline *self, GError **error)
{
  return gst_cl_timeline_wait_event (self, &self->pace, error) &&
      gst_cl_queue_mark (self->queue, &self->pace, error);
}

gboolean
gst_cl_timeline_is_lost (GstCLTimeline *self)
{
  return g_atomic_int_get (&self->lost) || gst_cl_backlog_has_failed (self->backlog);
}
