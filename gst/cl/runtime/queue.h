/* One stream's work on the device, and waiting for it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "error.h"

#include <stdatomic.h>

G_BEGIN_DECLS

#define GST_CL_N_FENCES 16

struct _GstCLKernel;
struct _GstCLCall;

/* Another API that runs kernels in its own context, so that the GPU does not switch between the
 * two. Its device pointers stand in for cl_mem. Each function takes the queue's `stream` first. */
typedef struct {
  gboolean (*launch) (gpointer stream, const struct _GstCLKernel *kernel,
      const struct _GstCLCall *call, GError **error);
  cl_mem (*allocate) (gpointer stream, gsize size, gconstpointer data, GError **error);
  void (*release) (gpointer stream, cl_mem buffer);
  /* Waits for the kernels so far, and then reads @buffer unless @size is 0. */
  gboolean (*read) (gpointer stream, cl_mem buffer, gpointer data, gsize size, GError **error);
  gboolean (*throttle) (gpointer stream, GError **error);
  GDestroyNotify free;
} GstCLRunner;

/* Linked elements share one, so their kernels run in order with no events between them. It lives
 * as long as its context, and serves another stream when nobody holds it. Any thread may use it. */
typedef struct {
  GstCLContext *context;
  cl_command_queue kernels, uploads, downloads;
  gint n_holders; /* atomic */
  const GstCLRunner *runner; /* in place of those three, or NULL */
  gpointer stream;

  /*< private >*/
  cl_command_queue retired; /* what `kernels` was before it joined another */
  GMutex *turn, own_turn; /* around each call on those three, none of which may block */
  _Atomic guint64 n_stamps;
  GMutex lock; /* for the rest */
  guint64 ended;
  /* A ring. The oldest can be overwritten, since every later one covers its work too. */
  struct GstCLFence {
    guint64 stamp;
    cl_event event;
  } fences[GST_CL_N_FENCES];
  guint oldest;
} GstCLQueue;

/* For the context. @kernels may be NULL. */
GstCLQueue *gst_cl_queue_new (GstCLContext *context, cl_command_queue kernels, GError **error);
void gst_cl_queue_free (GstCLQueue *queue);

/* A new reference to a queue that serves one element. It takes @stream. It has no stamps, and no
 * CLMemory can be used on it. */
GstCLQueue *gst_cl_queue_new_for_runner (
    GstCLContext *context, const GstCLRunner *runner, gpointer stream);

/* A reference keeps the context alive too. */
GstCLQueue *gst_cl_queue_ref (GstCLQueue *queue);
void gst_cl_queue_unref (GstCLQueue *queue);

/* Makes @queue run its kernels on those of @other from now on, behind what it has already. */
void gst_cl_queue_join (GstCLQueue *queue, GstCLQueue *other);

/* Its member @which, for a call that blocks. */
cl_command_queue gst_cl_queue_peek (GstCLQueue *queue, const cl_command_queue *which);

void gst_cl_queue_enter (GstCLQueue *queue);

static inline cl_int
gst_cl_queue_leave (GstCLQueue *queue, cl_int status)
{
  g_mutex_unlock (queue->turn);
  return status;
}

/* GST_CL_CALL for a function that takes a command queue first: the member @which of @queue. */
#define GST_CL_ENQUEUE_ON(error, function, queue, which, ...) \
  (gst_cl_queue_enter (queue), \
      gst_cl_check ( \
          gst_cl_queue_leave (queue, function (*(which), ##__VA_ARGS__)), #function, error))
#define GST_CL_ENQUEUE(error, function, queue, ...) \
  GST_CL_ENQUEUE_ON (error, function, queue, &(queue)->kernels, ##__VA_ARGS__)

/* An event costs nearly half a launch, so kernels get none. Whoever has enqueued some takes a
 * stamp, which is free, and only who needs them to have ended turns it into an event. */
typedef struct {
  GstCLQueue *queue; /* NULL for no work */
  guint64 number;
} GstCLStamp;

GstCLStamp gst_cl_queue_stamp (GstCLQueue *queue);
gboolean gst_cl_stamp_wait (GstCLStamp stamp, GError **error);

/* Makes what comes next on the member @which of @queue wait for @stamp, on the device. */
gboolean gst_cl_queue_follow (
    GstCLQueue *queue, const cl_command_queue *which, GstCLStamp stamp, GError **error);

/* Waits for the work that came before the previous call with @previous, which starts as zeros. */
gboolean gst_cl_queue_throttle (GstCLQueue *queue, GstCLStamp *previous, GError **error);

/* Waits for all that its member @which has so far, also if it fails. */
gboolean gst_cl_queue_finish (GstCLQueue *queue, const cl_command_queue *which, GError **error);

/* Waits for a flushed @event, if it is not NULL, and clears it. */
gboolean gst_cl_wait_for_event (GstCLContext *context, cl_event *event, GError **error);

/* A buffer for the kernels of @queue, which starts as @data unless that is NULL. */
cl_mem gst_cl_queue_allocate (GstCLQueue *queue, gsize size, gconstpointer data, GError **error);

/* Kernels that have been enqueued still find it. */
void gst_cl_queue_release (GstCLQueue *queue, cl_mem buffer);

/* Waits for the kernels so far, and reads the start of @buffer. */
gboolean gst_cl_queue_read (
    GstCLQueue *queue, cl_mem buffer, gpointer data, gsize size, GError **error);

G_END_DECLS
