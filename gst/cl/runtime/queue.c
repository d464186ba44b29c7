/* One stream's work on the device, and waiting for it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "context.h"

/* A sleep overshoots by about 60 µs, so shorter waits are better spent looking. */
#define SPIN_MICROSECONDS 100
#define TURN_MICROSECONDS 30

typedef struct GstCLFence Fence;

GstCLQueue *
gst_cl_queue_new (GstCLContext *context, cl_command_queue kernels, GError **error)
{
  GstCLQueue *self = g_memdup2 (&(GstCLQueue){ context, kernels }, sizeof *self);
  cl_command_queue *members[] = { &self->kernels, &self->uploads, &self->downloads };
  cl_int status = CL_SUCCESS;

  if (kernels)
    clRetainCommandQueue (kernels);
  g_mutex_init (&self->own_turn);
  g_mutex_init (&self->lock);
  self->turn =
      context->device->quirks & GST_CL_QUIRK_THREADS_TAKE_TURNS ? &context->turn : &self->own_turn;
  for (guint i = kernels != NULL; status == CL_SUCCESS && i < G_N_ELEMENTS (members); i++)
    *members[i] = clCreateCommandQueue (context->handle, context->device->id, 0, &status);
  if (!gst_cl_check (status, "clCreateCommandQueue", error))
    g_clear_pointer (&self, gst_cl_queue_free);
  return self;
}

void
gst_cl_queue_free (GstCLQueue *self)
{
  for (guint i = 0; i < GST_CL_N_FENCES; i++)
    g_clear_pointer (&self->fences[i].event, clReleaseEvent);
  g_clear_pointer (&self->kernels, clReleaseCommandQueue);
  g_clear_pointer (&self->uploads, clReleaseCommandQueue);
  g_clear_pointer (&self->downloads, clReleaseCommandQueue);
  g_clear_pointer (&self->retired, clReleaseCommandQueue);
  g_mutex_clear (&self->own_turn);
  g_mutex_clear (&self->lock);
  g_free (self);
}

GstCLQueue *
gst_cl_queue_new_for_runner (GstCLContext *context, const GstCLRunner *runner, gpointer stream)
{
  GstCLQueue queue = { gst_object_ref (context), .runner = runner, stream };

  return g_atomic_rc_box_dup (sizeof queue, &queue);
}

GstCLQueue *
gst_cl_queue_ref (GstCLQueue *self)
{
  gst_object_ref (self->context);
  return self->runner ? g_atomic_rc_box_acquire (self) : self;
}

static void
free_stream (gpointer queue)
{
  ((GstCLQueue *) queue)->runner->free (((GstCLQueue *) queue)->stream);
}

void
gst_cl_queue_unref (GstCLQueue *self)
{
  GstCLContext *context = self->context;

  if (self->runner)
    g_atomic_rc_box_release_full (self, free_stream);
  gst_object_unref (context);
}

void
gst_cl_queue_join (GstCLQueue *self, GstCLQueue *other)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (self->turn);
  cl_event last = NULL;

  if (clEnqueueMarkerWithWaitList (self->kernels, 0, NULL, &last) != CL_SUCCESS ||
      clFlush (self->kernels) != CL_SUCCESS ||
      clEnqueueBarrierWithWaitList (other->kernels, 1, &last, NULL) != CL_SUCCESS)
    clFinish (self->kernels);
  g_clear_pointer (&last, clReleaseEvent);
  self->retired = self->kernels;
  self->kernels = other->kernels;
  clRetainCommandQueue (self->kernels);
}

/* A turn lasts about as long as it takes to wake a thread, so one that sleeps for it leaves the
 * driver idle half the time. */
void
gst_cl_queue_enter (GstCLQueue *self)
{
  if (g_mutex_trylock (self->turn))
    return;
  for (gint64 end = g_get_monotonic_time () + TURN_MICROSECONDS; g_get_monotonic_time () < end;) {
    if (g_mutex_trylock (self->turn))
      return;
  }
  g_mutex_lock (self->turn);
}

cl_command_queue
gst_cl_queue_peek (GstCLQueue *self, const cl_command_queue *which)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (self->turn);

  return *which;
}

/* Gives a flushed event that follows all the work so far. */
static gboolean
mark (GstCLQueue *self, const cl_command_queue *which, cl_event *event, GError **error)
{
  if (GST_CL_ENQUEUE_ON (error, clEnqueueMarkerWithWaitList, self, which, 0, NULL, event) &&
      GST_CL_ENQUEUE_ON (error, clFlush, self, which))
    return TRUE;
  g_clear_pointer (event, clReleaseEvent);
  return FALSE;
}

/* After a failure no event may cover the work, and the caller may go on to free what that uses. */
static gboolean
outlast_work (GstCLQueue *self, const cl_command_queue *which)
{
  cl_event marker = NULL;

  if ((self->context->device->quirks & GST_CL_QUIRK_FINISH_NEEDS_MARKER) &&
      mark (self, which, &marker, NULL))
    clWaitForEvents (1, &marker);
  else
    clFinish (gst_cl_queue_peek (self, which));
  g_clear_pointer (&marker, clReleaseEvent);
  return FALSE;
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
gst_cl_wait_for_event (GstCLContext *context, cl_event *event, GError **error)
{
  if (!*event)
    return TRUE;

  /* GPU drivers spin a core in clWaitForEvents, but only that makes the results visible. */
  gboolean ok = context->device->is_cpu || poll_event (*event, error);
  ok &= GST_CL_CALL (ok ? error : NULL, clWaitForEvents, 1, event);
  if (!ok)
    g_atomic_int_set (&context->is_lost, TRUE);
  g_clear_pointer (event, clReleaseEvent);
  return ok;
}

GstCLStamp
gst_cl_queue_stamp (GstCLQueue *self)
{
  return (GstCLStamp){ self, ++self->n_stamps };
}

/* @held gets a reference to an event that follows @stamp, unless that has ended. */
static gboolean
hold_fence (GstCLStamp stamp, Fence *held, GError **error)
{
  GstCLQueue *self = stamp.queue;
  g_autoptr (GMutexLocker) locker = self ? g_mutex_locker_new (&self->lock) : NULL;
  Fence *fence = NULL;

  *held = (Fence){ 0 };
  if (!self || stamp.number <= self->ended)
    return TRUE;
  for (guint i = 0; !fence && i < GST_CL_N_FENCES; i++) {
    fence = &self->fences[(self->oldest + i) % GST_CL_N_FENCES];
    fence = fence->event && fence->stamp >= stamp.number ? fence : NULL;
  }
  if (!fence) {
    fence = &self->fences[self->oldest];
    g_clear_pointer (&fence->event, clReleaseEvent);
    fence->stamp = self->n_stamps;
    if (!mark (self, &self->kernels, &fence->event, error))
      return FALSE;
    self->oldest = (self->oldest + 1) % GST_CL_N_FENCES;
  }
  clRetainEvent (fence->event);
  *held = *fence;
  return TRUE;
}

gboolean
gst_cl_stamp_wait (GstCLStamp stamp, GError **error)
{
  GstCLQueue *self = stamp.queue;
  Fence fence;

  if (!self)
    return TRUE;
  if (!hold_fence (stamp, &fence, error) ||
      !gst_cl_wait_for_event (self->context, &fence.event, error)) {
    g_atomic_int_set (&self->context->is_lost, TRUE);
    return outlast_work (self, &self->kernels);
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->ended = MAX (self->ended, fence.stamp);
  return TRUE;
}

gboolean
gst_cl_queue_follow (
    GstCLQueue *self, const cl_command_queue *which, GstCLStamp stamp, GError **error)
{
  Fence fence = { 0 };
  gboolean ok = (stamp.queue == self && which == &self->kernels) ||
      (hold_fence (stamp, &fence, error) &&
          (!fence.event ||
              GST_CL_ENQUEUE_ON (
                  error, clEnqueueBarrierWithWaitList, self, which, 1, &fence.event, NULL)));

  g_clear_pointer (&fence.event, clReleaseEvent);
  return ok;
}

gboolean
gst_cl_queue_throttle (GstCLQueue *self, GstCLStamp *previous, GError **error)
{
  if (self->runner)
    return self->runner->throttle (self->stream, error);

  Fence fence = { 0 };
  gboolean ok = gst_cl_stamp_wait (*previous, error) &&
      hold_fence (*previous = gst_cl_queue_stamp (self), &fence, error);

  g_clear_pointer (&fence.event, clReleaseEvent);
  return ok;
}

gboolean
gst_cl_queue_finish (GstCLQueue *self, const cl_command_queue *which, GError **error)
{
  cl_event event = NULL;

  if (self->runner)
    return self->runner->read (self->stream, NULL, NULL, 0, error);
  if (which == &self->kernels)
    return gst_cl_stamp_wait (gst_cl_queue_stamp (self), error);
  return mark (self, which, &event, error) ? gst_cl_wait_for_event (self->context, &event, error)
                                           : outlast_work (self, which);
}

cl_mem
gst_cl_queue_allocate (GstCLQueue *self, gsize size, gconstpointer data, GError **error)
{
  if (self->runner)
    return self->runner->allocate (self->stream, size, data, error);

  cl_int status;
  cl_mem buffer = clCreateBuffer (self->context->handle,
      data ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE, size, (gpointer) data,
      &status);

  gst_cl_check (status, "clCreateBuffer", error);
  return buffer;
}

void
gst_cl_queue_release (GstCLQueue *self, cl_mem buffer)
{
  if (buffer && self->runner)
    self->runner->release (self->stream, buffer);
  else if (buffer)
    clReleaseMemObject (buffer);
}

gboolean
gst_cl_queue_read (GstCLQueue *self, cl_mem buffer, gpointer data, gsize size, GError **error)
{
  if (self->runner)
    return self->runner->read (self->stream, buffer, data, size, error);
  return GST_CL_CALL (error, clEnqueueReadBuffer, gst_cl_queue_peek (self, &self->kernels), buffer,
      CL_TRUE, 0, size, data, 0, NULL, NULL);
}
