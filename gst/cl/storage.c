/* The bytes of one frame, on the device and on the host, and the transfers between them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "storage.h"

/* What Intel's driver needs to work on host memory in place. */
#define HOST_ALIGNMENT 4096
#define SIZE_MULTIPLE 64

struct _GstCLStorage {
  const GstCLShape *shape;
  GstCLContext *context;
  /* The buffer is the host's bytes. Transfers then copy nothing, but OpenCL still wants them. */
  gboolean in_place;

  GMutex lock;
  cl_mem objects[4];
  guint8 *host;
  cl_mem pinned; /* owns `host`, unless in place */
  gboolean host_is_stale, device_is_stale;
  cl_event upload, download; /* that may still run */
  guint64 last_use, last_write; /* stamps of the context's backlog */
  gboolean has_been_used; /* since the last upload */
  gboolean has_been_downloaded;
  guint write_maps;
};

GstCLStorage *
gst_cl_storage_new (const GstCLShape *shape)
{
  GstCLStorage *self = g_new0 (GstCLStorage, 1);

  self->shape = shape;
  self->context = shape->context;
  self->in_place = shape->context->device->shares_host_memory && !shape->images;
  g_mutex_init (&self->lock);
  return self;
}

void
gst_cl_storage_wrap (GstCLStorage *self, cl_mem object)
{
  clRetainMemObject (object);
  self->objects[0] = object;
  self->in_place = FALSE;
  self->host_is_stale = TRUE;
  gst_cl_storage_end_use (self, GST_MAP_WRITE);
}

static gboolean
wait_until_host_is_unused (GstCLStorage *self, GError **error)
{
  GstCLTimeline *timeline = self->context->timeline;
  gboolean ok = gst_cl_timeline_wait_event (timeline, &self->upload, error);

  ok &= gst_cl_timeline_wait_event (timeline, &self->download, ok ? error : NULL);
  if (self->in_place)
    ok &= gst_cl_timeline_wait (timeline, self->last_use, ok ? error : NULL);
  return ok;
}

static void
unpin (GstCLStorage *self)
{
  GstCLQueue *queue = &self->context->upload_queue;

  if (self->host) {
    GST_CL_ENQUEUE (NULL, clEnqueueUnmapMemObject, queue, self->pinned, self->host, 0, NULL, NULL);
    gst_cl_queue_flush (queue, NULL);
  }
  self->host = NULL;
  g_clear_pointer (&self->pinned, clReleaseMemObject);
}

void
gst_cl_storage_free (GstCLStorage *self)
{
  gst_cl_backlog_wait (self->context->backlog, self->last_use, NULL);
  wait_until_host_is_unused (self, NULL);
  gst_cl_context_release_planes (self->context, self->objects, self->shape->images);

  if (self->pinned)
    unpin (self);
  else
    g_aligned_free (self->host);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static cl_mem
create_buffer (GstCLStorage *self, cl_mem_flags flags, gpointer host, GError **error)
{
  cl_int status;
  cl_mem buffer = clCreateBuffer (self->context->handle, CL_MEM_READ_WRITE | flags,
      GST_ROUND_UP_N (self->shape->size, SIZE_MULTIPLE), host, &status);

  if (!gst_cl_check (status, "clCreateBuffer", error))
    g_prefix_error (error, "No memory for a frame of %zu bytes: ", self->shape->size);
  return buffer;
}

/* Pinned memory crosses the link five times as fast, and this is OpenCL's way to ask for it. */
static gboolean
ensure_host (GstCLStorage *self, GError **error)
{
  GstCLQueue *queue = &self->context->upload_queue;
  cl_int status;

  if (self->host)
    return TRUE;
  if (self->in_place) {
    self->host =
        g_aligned_alloc0 (1, GST_ROUND_UP_N (self->shape->size, SIZE_MULTIPLE), HOST_ALIGNMENT);
    return TRUE;
  }

  self->pinned = create_buffer (self, CL_MEM_ALLOC_HOST_PTR, NULL, error);
  if (!self->pinned)
    return FALSE;
  self->host = clEnqueueMapBuffer (gst_cl_queue_enter (queue), self->pinned, CL_FALSE,
      CL_MAP_READ | CL_MAP_WRITE, 0, self->shape->size, 0, NULL, NULL, &status);
  if (gst_cl_check (gst_cl_queue_leave (queue, status), "clEnqueueMapBuffer", error) &&
      gst_cl_timeline_wait_queue (self->context->timeline, queue, error))
    return TRUE;
  unpin (self);
  return FALSE;
}

static guint
count_objects (const GstCLShape *shape)
{
  return shape->images ? GST_VIDEO_INFO_N_PLANES (&shape->info) : 1;
}

static cl_mem
create_object (GstCLStorage *self, guint plane, GError **error)
{
  const GstVideoInfo *info = &self->shape->info;
  GstCLLayout layout = gst_cl_layout_of (info->finfo);

  if (self->shape->images)
    return gst_cl_layout_create_image (
        &layout, plane, self->context, info->width, info->height, error);
  if (!self->in_place)
    return create_buffer (self, 0, NULL, error);
  return ensure_host (self, error) ? create_buffer (self, CL_MEM_USE_HOST_PTR, self->host, error)
                                   : NULL;
}

static gboolean
ensure_device (GstCLStorage *self, GError **error)
{
  for (guint p = 0; p < count_objects (self->shape); p++) {
    if (!self->objects[p])
      self->objects[p] = create_object (self, p, error);
    if (!self->objects[p])
      return FALSE;
  }
  return TRUE;
}

static const size_t origin[3];

static void
get_region (const GstVideoInfo *info, guint plane, size_t region[3])
{
  region[0] = GST_VIDEO_INFO_COMP_WIDTH (info, plane);
  region[1] = GST_VIDEO_INFO_COMP_HEIGHT (info, plane);
  region[2] = 1;
}

static gboolean
enqueue_transfer (GstCLStorage *self, GstCLQueue *queue, guint plane, cl_event after,
    cl_event *event, GError **error)
{
  const GstCLShape *shape = self->shape;
  gboolean up = queue == &self->context->upload_queue;
  const cl_event *waits = after ? &after : NULL;
  cl_mem object = self->objects[plane];
  size_t region[3];

  if (!shape->images)
    return up ? GST_CL_ENQUEUE (error, clEnqueueWriteBuffer, queue, object, CL_FALSE, 0,
                    shape->size, self->host, !!after, waits, event)
              : GST_CL_ENQUEUE (error, clEnqueueReadBuffer, queue, object, CL_FALSE, 0, shape->size,
                    self->host, !!after, waits, event);

  guint8 *rows = self->host + shape->info.offset[plane];
  get_region (&shape->info, plane, region);
  return up ? GST_CL_ENQUEUE (error, clEnqueueWriteImage, queue, object, CL_FALSE, origin, region,
                  shape->info.stride[plane], 0, rows, !!after, waits, event)
            : GST_CL_ENQUEUE (error, clEnqueueReadImage, queue, object, CL_FALSE, origin, region,
                  shape->info.stride[plane], 0, rows, !!after, waits, event);
}

/* Runs on @queue once the kernels of @stamp have ended. */
static gboolean
transfer (GstCLStorage *self, GstCLQueue *queue, guint64 stamp, cl_event *event, GError **error)
{
  guint count = count_objects (self->shape);
  cl_event fence;

  g_clear_pointer (event, clReleaseEvent);
  gboolean ok = gst_cl_timeline_fence (self->context->timeline, stamp, &fence, error);
  for (guint p = 0; ok && p < count; p++)
    ok = enqueue_transfer (
        self, queue, p, p == 0 ? fence : NULL, p == count - 1 ? event : NULL, error);
  g_clear_pointer (&fence, clReleaseEvent);

  if (ok && gst_cl_queue_flush (queue, error))
    return TRUE;
  gst_cl_queue_finish (queue);
  return FALSE;
}

static gboolean
update_host (GstCLStorage *self, GError **error)
{
  if (!ensure_host (self, error) ||
      (self->host_is_stale &&
          !transfer (
              self, &self->context->download_queue, self->last_write, &self->download, error)))
    return FALSE;
  self->has_been_downloaded |= self->host_is_stale;
  self->host_is_stale = FALSE;
  return TRUE;
}

static gboolean
queue_waits_for (GstCLStorage *self, cl_event event, GError **error)
{
  return GST_CL_ENQUEUE (
      error, clEnqueueBarrierWithWaitList, &self->context->queue, 1, &event, NULL);
}

static gboolean
update_device (GstCLStorage *self, GError **error)
{
  if (!ensure_device (self, error) ||
      (self->device_is_stale &&
          (!transfer (self, &self->context->upload_queue, self->last_use, &self->upload, error) ||
              !queue_waits_for (self, self->upload, error))))
    return FALSE;
  self->has_been_used &= !self->device_is_stale;
  self->device_is_stale = FALSE;
  return TRUE;
}

void
gst_cl_storage_discard (GstCLStorage *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->host_is_stale = self->device_is_stale = FALSE;
}

guint8 *
gst_cl_storage_map (GstCLStorage *self, GstMapFlags flags, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  /* A map for writing may change only some bytes, so it needs the rest too. */
  if (!update_host (self, error))
    return NULL;
  if (!gst_cl_timeline_wait_event (self->context->timeline, &self->download, error)) {
    self->host_is_stale = TRUE;
    return NULL;
  }

  if (flags & GST_MAP_WRITE) {
    if (!wait_until_host_is_unused (self, error))
      return NULL;
    self->device_is_stale = TRUE;
    self->write_maps++;
  }
  return self->host;
}

void
gst_cl_storage_unmap (GstCLStorage *self, GstMapFlags flags)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (flags & GST_MAP_WRITE) {
    self->write_maps--;
    self->device_is_stale = !self->host_is_stale;
  }
}

gboolean
gst_cl_storage_is_mapped_for_writing (GstCLStorage *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->write_maps > 0;
}

gboolean
gst_cl_storage_download (GstCLStorage *self, gboolean *started, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (started)
    *started = self->host_is_stale;
  return update_host (self, error);
}

gboolean
gst_cl_storage_begin_use (
    GstCLStorage *self, GstMapFlags flags, cl_mem objects[4], gboolean *uploaded, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (uploaded)
    *uploaded = self->device_is_stale;
  if (!update_device (self, error))
    return FALSE;

  if (flags & GST_MAP_WRITE) {
    if (self->download && !queue_waits_for (self, self->download, error))
      return FALSE;
    self->host_is_stale = TRUE;
  }
  memcpy (objects, self->objects, sizeof self->objects);
  return TRUE;
}

void
gst_cl_storage_end_use (GstCLStorage *self, GstMapFlags flags)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->has_been_used = TRUE;
  self->last_use = gst_cl_backlog_stamp (self->context->backlog);
  if (flags & GST_MAP_WRITE)
    self->last_write = self->last_use;
}

gboolean
gst_cl_storage_is_resident (GstCLStorage *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->has_been_used && !self->has_been_downloaded;
}

static gboolean
copy_on_device (GstCLStorage *to, GstCLStorage *from, GError **error)
{
  const GstCLShape *shape = to->shape;
  GstCLQueue *queue = gst_cl_context_drain (shape->context);
  cl_mem targets[4], sources[4];
  size_t region[3];
  gboolean ok = gst_cl_storage_begin_use (from, GST_MAP_READ, sources, NULL, error) &&
      gst_cl_storage_begin_use (to, GST_MAP_WRITE, targets, NULL, error);

  for (guint p = 0; ok && p < count_objects (shape); p++) {
    get_region (&shape->info, p, region);
    ok = shape->images ? GST_CL_ENQUEUE (error, clEnqueueCopyImage, queue, sources[p], targets[p],
                             origin, origin, region, 0, NULL, NULL)
                       : GST_CL_ENQUEUE (error, clEnqueueCopyBuffer, queue, sources[p], targets[p],
                             0, 0, shape->size, 0, NULL, NULL);
  }
  gst_cl_storage_end_use (to, GST_MAP_WRITE);
  gst_cl_storage_end_use (from, GST_MAP_READ);
  return ok;
}

gboolean
gst_cl_storage_copy (GstCLStorage *to, GstCLStorage *from, GError **error)
{
  g_mutex_lock (&from->lock);
  gboolean on_host = from->device_is_stale || from->write_maps > 0;
  g_mutex_unlock (&from->lock);

  if (!on_host)
    return copy_on_device (to, from, error);

  const guint8 *source = gst_cl_storage_map (from, GST_MAP_READ, error);
  guint8 *target = source ? gst_cl_storage_map (to, GST_MAP_WRITE, error) : NULL;
  if (!target)
    return FALSE;
  memcpy (target, source, to->shape->size);
  gst_cl_storage_unmap (to, GST_MAP_WRITE);
  return TRUE;
}
