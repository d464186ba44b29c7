/* Handing a frame's results to the application, as a meta and as a message.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/base/element.h"
#include "gst/ops/userresults.h"

/* A thread of its own waits for the numbers and posts them, in order, and all before EOS. */
typedef struct {
  GstCLElementState *state;
  GThreadPool *thread;
  GMutex lock;
  GCond posted;
  guint n_waiting;
  GError *failure; /* of the device, for the stream to report */
} GstCLResultPoster;

/* Once, before any other call. */
void gst_cl_result_poster_register_meta (void);

void gst_cl_result_poster_init (GstCLResultPoster *poster, GstCLElementState *state);
void gst_cl_result_poster_finalize (GstCLResultPoster *poster);

/* Takes @results, which are those of the writable @frame. That has its timestamp in @segment. */
void gst_cl_result_poster_add (
    GstCLResultPoster *poster, GArray *results, GstBuffer *frame, const GstSegment *segment);

/* For the streaming thread. Posts an error and returns FALSE if some results did not come. */
gboolean gst_cl_result_poster_check (GstCLResultPoster *poster);

/* Waits until all is posted. */
void gst_cl_result_poster_stop (GstCLResultPoster *poster);
