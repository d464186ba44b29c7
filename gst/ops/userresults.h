/* The arrays that a user's kernels fill for the application.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "userplan.h"

/* The buffer is CLMemory, so a map of it waits until the numbers have come. */
typedef struct {
  GstCLResultShape shape;
  GstBuffer *buffer;
  cl_mem object; /* while kernels are enqueued */
} GstCLResult;

/* Waits for the numbers, which last as long as the buffer. */
const guint8 *gst_cl_result_wait (const GstCLResult *result, GError **error);

/* All zeros are its start. */
typedef struct {
  GstAllocator *allocators[GST_CL_MAX_RESULTS];
  GArray *current; /* of GstCLResult: the last frame's, for the element to take; or NULL */
  GstCLQueue *queue; /* that writes those */
} GstCLUserResults;

/* Makes `current` zeros for each result of @plan. */
gboolean gst_cl_user_results_begin (
    GstCLUserResults *results, GstCLQueue *queue, const GstCLUserPlan *plan, GError **error);

/* After any beginning. If all has gone @ok, it starts the downloads and does not wait for them. */
gboolean gst_cl_user_results_end (GstCLUserResults *results, gboolean ok, GError **error);

void gst_cl_user_results_clear (GstCLUserResults *results);
