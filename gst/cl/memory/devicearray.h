/* Device buffers that are not frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/context.h"

/* All zeros are an empty array. Work that has been enqueued keeps the buffer that it was given. */
typedef struct {
  GstCLQueue *queue;
  cl_mem buffer;
  gsize size;
  gpointer contents;
} GstCLDeviceArray;

/* Makes it hold @data, which is uploaded only if it has changed. */
gboolean gst_cl_device_array_set (
    GstCLDeviceArray *array, GstCLQueue *queue, gconstpointer data, gsize size, GError **error);

/* Makes it room for kernels to write at least @size bytes. */
gboolean gst_cl_device_array_reserve (
    GstCLDeviceArray *array, GstCLQueue *queue, gsize size, GError **error);

void gst_cl_device_array_clear (GstCLDeviceArray *array);
