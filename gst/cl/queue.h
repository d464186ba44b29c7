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
 * take turns. If their line never ends, the turns are what limits them and the helper is worth its
 * core: then they all go in, until the queue is next without a caller. */
typedef struct {
  cl_command_queue handle;
  GMutex lock;
  GThread *_Atomic holder;
  atomic_uint n_callers;
  atomic_uint n_in_line; /* calls since it was last without a caller */
} GstCLQueue;

/* More than the calls of 128 streams whose frames all come at once. */
#define GST_CL_QUEUE_LONGEST_LINE 1024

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

G_END_DECLS
