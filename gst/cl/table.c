/* Device buffers that are not frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "table.h"

static gboolean
replace (GstCLTable *self, GstCLContext *context, gconstpointer data, gsize size, GError **error)
{
  cl_int status;

  gst_cl_table_clear (self);
  self->buffer = clCreateBuffer (context->handle,
      data ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE, size, (gpointer) data,
      &status);
  if (!gst_cl_check (status, "clCreateBuffer", error))
    return FALSE;
  self->size = size;
  self->contents = g_memdup2 (data, size);
  return TRUE;
}

gboolean
gst_cl_table_set (
    GstCLTable *self, GstCLContext *context, gconstpointer data, gsize size, GError **error)
{
  return (self->contents && self->size == size && memcmp (self->contents, data, size) == 0) ||
      replace (self, context, data, size, error);
}

gboolean
gst_cl_table_reserve (GstCLTable *self, GstCLContext *context, gsize size, GError **error)
{
  return self->size >= size || replace (self, context, NULL, size, error);
}

void
gst_cl_table_clear (GstCLTable *self)
{
  g_clear_pointer (&self->buffer, clReleaseMemObject);
  g_clear_pointer (&self->contents, g_free);
  self->size = 0;
}
