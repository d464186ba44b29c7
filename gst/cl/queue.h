/* A command queue that takes one call at a time, until it is overrun.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "error.h"

#include <stdatomic.h>

G_BEGIN_DECLS

/* OpenCL lets threads meet in a queue. But when two do, NVIDIA's driver starts a helper that spins
 * a core and makes each launch half as slow again, until it has had no work for 200 ms. So threads
 * take turns. If they meet very often, the turns are what limits them and the helper is worth its
 * core: so only so many wait in each period, and the rest go straight in. */
typedef struct {
  cl_command_queue handle;
  gboolean finish_needs_marker; /* rusticl 22.3's clFinish does not wait for flushed work */
  GMutex lock;
  GThread *_Atomic holder;
  _Atomic gint64 period_end;
  atomic_uint n_met; /* callers in this period that found another */
} GstCLQueue;

#define GST_CL_QUEUE_PERIOD (250 * G_TIME_SPAN_MILLISECOND)
#define GST_CL_QUEUE_MAX_WAITS 1024

void gst_cl_queue_init (GstCLQueue *queue);
void gst_cl_queue_clear (GstCLQueue *queue);

/* For one call, which must not block. */
cl_command_queue gst_cl_queue_enter (GstCLQueue *queue);

/* Returns @status. */
cl_int gst_cl_queue_leave (GstCLQueue *queue, cl_int status);

/* GST_CL_CALL for a function that takes a queue first. @queue is evaluated twice. */
#define GST_CL_ENQUEUE(error, function, queue, ...) \
  gst_cl_check (gst_cl_queue_leave (queue, function (gst_cl_queue_enter (queue), __VA_ARGS__)), \
      #function, error)

gboolean gst_cl_queue_flush (GstCLQueue *queue, GError **error);

/* Gives a flushed event that follows all the work so far. */
gboolean gst_cl_queue_mark (GstCLQueue *queue, cl_event *event, GError **error);

/* Waits for all the work so far after a failure, when no event may cover it and the caller may go
 * on to free what it uses. */
void gst_cl_queue_finish (GstCLQueue *queue);

G_END_DECLS
