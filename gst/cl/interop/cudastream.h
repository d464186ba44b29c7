/* Runs OpenCL's own builds of our kernels on a CUDA stream.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/cuda/gstcuda.h>

#include "gst/cl/runtime/context.h"

/* A queue on @stream, which is of the same GPU as @context. NULL if the driver's builds do not run
 * there as they should. */
GstCLQueue *gst_cl_cuda_queue_new (GstCLContext *context, GstCudaStream *stream);

GstCudaStream *gst_cl_cuda_queue_get_stream (GstCLQueue *queue);

/* Makes what comes next on the queue follow what @other has so far, or the reverse. */
gboolean gst_cl_cuda_queue_order (
    GstCLQueue *queue, GstCudaStream *other, gboolean other_is_first, GError **error);
