/* Device buffers that are not frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "devicearray.h"

static gboolean
replace (GstCLDeviceArray *self, GstCLQueue *queue, gconstpointer data, gsize size, GError **error)
{
  gst_cl_device_array_clear (self);
  self->buffer = gst_cl_queue_allocate (queue, size, data, error);
  if (!self->buffer)
    return FALSE;
  self->queue = gst_cl_queue_ref (queue);
  self->size = size;
  self->contents = g_memdup2 (data, size);
  return TRUE;
}

gboolean
gst_cl_device_array_set (
    GstCLDeviceArray *self, GstCLQueue *queue, gconstpointer data, gsize size, GError **error)
{
  return (self->contents && self->queue == queue && self->size == size &&
             memcmp (self->contents, data, size) == 0) ||
      replace (self, queue, data, size, error);
}

gboolean
gst_cl_device_array_reserve (GstCLDeviceArray *self, GstCLQueue *queue, gsize size, GError **error)
{
  return (self->queue == queue && self->size >= size) || replace (self, queue, NULL, size, error);
}

void
gst_cl_device_array_clear (GstCLDeviceArray *self)
{
  if (self->queue) {
    gst_cl_queue_release (self->queue, self->buffer);
    gst_cl_queue_unref (self->queue);
  }
  g_free (self->contents);
  *self = (GstCLDeviceArray){ 0 };
}
