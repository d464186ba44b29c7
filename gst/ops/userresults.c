/* The arrays that a user's kernels fill for the application.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userresults.h"

static void
clear_result (gpointer data)
{
  gst_buffer_unref (((GstCLResult *) data)->buffer);
}

static GstCLStorage *
storage_of (const GstCLResult *result)
{
  return gst_cl_memory_get_storage (gst_buffer_peek_memory (result->buffer, 0));
}

const guint8 *
gst_cl_result_wait (const GstCLResult *result, GError **error)
{
  return gst_cl_storage_map (storage_of (result), GST_MAP_READ, error);
}

/* An allocator keeps the storage of the results that the application has let go of. */
static GstMemory *
allocate (GstAllocator **allocator, GstCLContext *context, gsize size)
{
  GstMemory *memory = *allocator ? gst_cl_allocator_alloc (*allocator) : NULL;
  GstCLShape shape = { context, .size = size };

  if (memory && memory->size == size)
    return memory;
  g_clear_pointer (&memory, gst_memory_unref);
  gst_clear_object (allocator);
  gst_video_info_set_format (&shape.info, GST_VIDEO_FORMAT_GRAY8, size, 1);
  shape.info.size = size;
  *allocator = gst_cl_allocator_new (&shape);
  return gst_cl_allocator_alloc (*allocator);
}

gboolean
gst_cl_user_results_begin (
    GstCLUserResults *self, GstCLQueue *queue, const GstCLUserPlan *plan, GError **error)
{
  GstCLContext *context = plan->effect->context;

  g_clear_pointer (&self->current, g_array_unref);
  if (plan->results->len == 0)
    return TRUE;
  self->current = g_array_new (FALSE, FALSE, sizeof (GstCLResult));
  g_array_set_clear_func (self->current, clear_result);

  self->queue = queue;
  for (guint i = 0; i < plan->results->len; i++) {
    GstCLResult result = { g_array_index (plan->results, GstCLResultShape, i), gst_buffer_new () };
    gsize size = result.shape.count * gst_cl_type_get_pitch (&result.shape.type);
    cl_mem objects[4] = { NULL };
    const cl_uint zero = 0;

    gst_buffer_append_memory (result.buffer, allocate (&self->allocators[i], context, size));
    gboolean ok =
        gst_cl_storage_begin_use (storage_of (&result), queue, GST_MAP_WRITE, objects, NULL, error);
    result.object = objects[0];
    g_array_append_val (self->current, result);
    /* Storage is rounded up to more than a word. */
    if (!ok ||
        !GST_CL_ENQUEUE (error, clEnqueueFillBuffer, queue, result.object, &zero, sizeof zero, 0,
            GST_ROUND_UP_4 (size), 0, NULL, NULL))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_user_results_end (GstCLUserResults *self, gboolean ok, GError **error)
{
  guint count = self->current ? self->current->len : 0;

  /* All before any download, so that they share one fence. */
  for (guint i = 0; i < count; i++)
    gst_cl_storage_end_use (
        storage_of (&g_array_index (self->current, GstCLResult, i)), self->queue, GST_MAP_WRITE);
  for (guint i = 0; ok && i < count; i++)
    ok = gst_cl_storage_download (
        storage_of (&g_array_index (self->current, GstCLResult, i)), NULL, error);
  if (!ok)
    g_clear_pointer (&self->current, g_array_unref);
  return ok;
}

void
gst_cl_user_results_clear (GstCLUserResults *self)
{
  g_clear_pointer (&self->current, g_array_unref);
  for (guint i = 0; i < GST_CL_MAX_RESULTS; i++)
    gst_clear_object (&self->allocators[i]);
}
