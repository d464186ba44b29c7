/* Launches that wait for a busy driver, while the threads that made them go on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "backlog.h"

#include <stdatomic.h>

/* Jobs between two waits for the device. A wait costs several launches, so they are rare while the
 * device keeps up. If it does not, a long stride would put a live stream far back in its queue. */
#define MIN_STRIDE 8
#define MAX_STRIDE 128
#define LONG_WAIT_MICROSECONDS 500

struct _GstCLBacklog {
  GstCLEnqueueFunc enqueue;
  GstCLPaceFunc pace;
  gpointer pace_data;
  guint stride, n_unpaced; /* the thread's */
  GThreadPool *thread;
  _Atomic guint64 stamp;
  atomic_uint n_enqueuing; /* threads that enqueue their own job */

  GMutex lock;
  GCond progressed;
  GPtrArray *jobs;
  gboolean is_closed;
  gboolean is_busy; /* the thread has jobs */
  guint64 enqueued; /* while it is busy */
  GError *failure;
};

static void
keep_pace (GstCLBacklog *self, GError **error)
{
  if (++self->n_unpaced < self->stride)
    return;

  gint64 start = g_get_monotonic_time ();
  self->pace (self->pace_data, error);
  gboolean is_ahead = g_get_monotonic_time () - start > LONG_WAIT_MICROSECONDS;
  self->stride = is_ahead ? MIN_STRIDE : MIN (2 * self->stride, MAX_STRIDE);
  self->n_unpaced = 0;
}

/* In batches, so that those who wait wake together and can share a fence. */
static void
enqueue_jobs (gpointer data, gpointer unused)
{
  GstCLBacklog *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->stride = MIN_STRIDE;
  while (self->is_busy) {
    g_autoptr (GPtrArray) batch = self->jobs;
    g_autoptr (GError) failure = NULL;
    guint64 stamp = self->stamp;

    self->jobs = g_ptr_array_new ();
    g_mutex_unlock (&self->lock);
    for (guint i = 0; i < batch->len; i++) {
      self->enqueue (batch->pdata[i], failure ? NULL : &failure);
      keep_pace (self, failure ? NULL : &failure);
    }
    g_mutex_lock (&self->lock);

    if (!self->failure)
      self->failure = g_steal_pointer (&failure);
    self->enqueued = stamp;
    self->is_busy = self->jobs->len > 0;
    g_cond_broadcast (&self->progressed);
  }
}

GstCLBacklog *
gst_cl_backlog_new (GstCLEnqueueFunc enqueue, GstCLPaceFunc pace, gpointer data)
{
  GstCLBacklog *self = g_new0 (GstCLBacklog, 1);
  g_autoptr (GError) no_thread = NULL;

  self->enqueue = enqueue;
  self->pace = pace;
  self->pace_data = data;
  /* The thread starts now, so that no job is left to one that cannot. */
  self->thread = g_thread_pool_new (enqueue_jobs, NULL, 1, TRUE, &no_thread);
  self->is_closed = no_thread != NULL;
  self->jobs = g_ptr_array_new ();
  g_mutex_init (&self->lock);
  g_cond_init (&self->progressed);
  return self;
}

void
gst_cl_backlog_free (GstCLBacklog *self)
{
  if (self->thread)
    g_thread_pool_free (self->thread, FALSE, TRUE);
  g_ptr_array_unref (self->jobs);
  g_clear_error (&self->failure);
  g_cond_clear (&self->progressed);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static gboolean
add_if_driver_is_busy (GstCLBacklog *self, gpointer job)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->is_closed || (!self->is_busy && self->n_enqueuing == 0))
    return FALSE;

  g_ptr_array_add (self->jobs, job);
  if (!self->is_busy) {
    self->is_busy = TRUE;
    self->enqueued = self->stamp;
    g_thread_pool_push (self->thread, self, NULL);
  }
  return TRUE;
}

gboolean
gst_cl_backlog_submit (GstCLBacklog *self, gpointer job, gboolean can_wait, GError **error)
{
  if (can_wait && add_if_driver_is_busy (self, job))
    return TRUE;

  gst_cl_backlog_drain (self, NULL);
  self->n_enqueuing++;
  gboolean ok = self->enqueue (job, error);
  self->n_enqueuing--;
  return ok;
}

guint64
gst_cl_backlog_stamp (GstCLBacklog *self)
{
  return ++self->stamp;
}

guint64
gst_cl_backlog_get_enqueued (GstCLBacklog *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->is_busy ? self->enqueued : self->stamp;
}

gboolean
gst_cl_backlog_wait (GstCLBacklog *self, guint64 stamp, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->is_busy && self->enqueued < stamp)
    g_cond_wait (&self->progressed, &self->lock);
  if (self->failure)
    g_propagate_error (error, g_error_copy (self->failure));
  return !self->failure;
}

gboolean
gst_cl_backlog_drain (GstCLBacklog *self, GError **error)
{
  return gst_cl_backlog_wait (self, gst_cl_backlog_stamp (self), error);
}

void
gst_cl_backlog_close (GstCLBacklog *self)
{
  g_mutex_lock (&self->lock);
  self->is_closed = TRUE;
  g_mutex_unlock (&self->lock);
  gst_cl_backlog_drain (self, NULL);
}

gboolean
gst_cl_backlog_has_failed (GstCLBacklog *self)
{
  return !gst_cl_backlog_wait (self, 0, NULL);
}
