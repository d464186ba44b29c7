/* A buffer of the driver's that the host can map.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "pinned.h"

gboolean
gst_cl_pinned_ensure (GstCLPinned *self, GError **error)
{
  cl_int status = CL_SUCCESS;

  if (!self->buffer)
    self->buffer = clCreateBuffer (self->context->handle, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
        self->size, NULL, &status);
  if (!gst_cl_check (status, "clCreateBuffer", error))
    g_prefix_error (error, "No memory for a frame of %zu bytes: ", self->size);
  return self->buffer != NULL;
}

gboolean
gst_cl_pinned_map (GstCLPinned *self, gboolean writable, GError **error)
{
  GstCLQueue *queue = self->context->pinning;
  cl_int status;

  if (!gst_cl_pinned_ensure (self, error))
    return FALSE;
  gst_cl_queue_enter (queue);
  self->bytes = clEnqueueMapBuffer (queue->downloads, self->buffer, CL_FALSE,
      CL_MAP_READ | (writable ? CL_MAP_WRITE : 0), 0, self->size, 0, NULL, NULL, &status);
  self->is_writable = writable;
  if (gst_cl_check (gst_cl_queue_leave (queue, status), "clEnqueueMapBuffer", error) &&
      gst_cl_queue_finish (queue, &queue->downloads, error))
    return TRUE;
  gst_cl_pinned_unmap (self, NULL, NULL);
  return FALSE;
}

gboolean
gst_cl_pinned_unmap (GstCLPinned *self, cl_event *event, GError **error)
{
  GstCLQueue *queue = self->context->pinning;

  if (!self->bytes)
    return TRUE;
  if (!GST_CL_ENQUEUE_ON (error, clEnqueueUnmapMemObject, queue, &queue->downloads, self->buffer,
          self->bytes, 0, NULL, event))
    return FALSE;
  self->bytes = NULL;
  return GST_CL_ENQUEUE_ON (error, clFlush, queue, &queue->downloads);
}

void
gst_cl_pinned_clear (GstCLPinned *self)
{
  gst_cl_pinned_unmap (self, NULL, NULL);
  self->bytes = NULL;
  g_clear_pointer (&self->buffer, clReleaseMemObject);
}
