/* The bytes of one frame, on the device and on the host, and the transfers between them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "storage.h"

#include "pinned.h"

/* What Intel's driver needs to work on host memory in place. */
#define HOST_ALIGNMENT 4096
#define SIZE_MULTIPLE 64

struct _GstCLStorage {
  const GstCLShape *shape;
  GstCLContext *context;
  /* The buffer is the host's bytes. Transfers then copy nothing, but OpenCL still wants them. */
  gboolean in_place;
  /* In place of that: kernels work on `pinned`, which is mapped only while the host needs it. As
   * long as the host writes to it, they get a copy in `objects`, as on a GPU with its own memory.
   */
  gboolean takes_turns;

  GMutex lock;
  cl_mem objects[4];
  guint8 *host;
  GstCLPinned pinned; /* owns `host`, if it is mapped */
  gboolean host_is_stale, device_is_stale;
  gboolean is_blank; /* if it takes turns: nobody has had it since it was made or discarded */
  cl_event upload, download; /* that may still run */
  GstCLQueue *uploader, *writer; /* the last ones */
  GstCLStamp last_write;
  GArray *uses; /* the last GstCLStamp of each queue that may still use it */
  guint maps, write_maps;
};

GstCLStorage *
gst_cl_storage_new (const GstCLShape *shape)
{
  GstCLStorage *self = g_new0 (GstCLStorage, 1);
  const GstCLDevice *device = shape->context->device;
  gboolean is_shared = device->shares_host_memory && !shape->images;

  self->shape = shape;
  self->context = shape->context;
  self->takes_turns = is_shared && (device->quirks & GST_CL_QUIRK_SHARES_ONLY_BY_MAP);
  self->in_place = is_shared && !self->takes_turns;
  self->pinned = (GstCLPinned){ self->context, GST_ROUND_UP_N (shape->size, SIZE_MULTIPLE) };
  self->is_blank = TRUE;
  self->uses = g_array_new (FALSE, FALSE, sizeof (GstCLStamp));
  g_mutex_init (&self->lock);
  return self;
}

void
gst_cl_storage_wrap (GstCLStorage *self, cl_mem object)
{
  clRetainMemObject (object);
  self->objects[0] = object;
  self->in_place = self->takes_turns = FALSE;
  self->host_is_stale = TRUE;
  self->writer = self->context->queue;
  gst_cl_storage_end_use (self, self->context->queue, GST_MAP_WRITE);
}

#define USE(self, i) g_array_index ((self)->uses, GstCLStamp, i)

static gboolean
wait_for_kernels (GstCLStorage *self, GError **error)
{
  gboolean ok = TRUE;

  for (guint i = 0; i < self->uses->len; i++)
    ok &= gst_cl_stamp_wait (USE (self, i), ok ? error : NULL);
  return ok;
}

static gboolean
wait_until_host_is_unused (GstCLStorage *self, GError **error)
{
  gboolean ok = gst_cl_wait_for_event (self->context, &self->upload, error);

  ok &= gst_cl_wait_for_event (self->context, &self->download, ok ? error : NULL);
  return (!self->in_place || wait_for_kernels (self, ok ? error : NULL)) && ok;
}

void
gst_cl_storage_free (GstCLStorage *self)
{
  wait_until_host_is_unused (self, NULL);
  if (self->shape->images && (self->context->device->quirks & GST_CL_QUIRK_FREES_IMAGES_IN_USE))
    wait_for_kernels (self, NULL);
  for (guint p = 0; p < G_N_ELEMENTS (self->objects); p++)
    g_clear_pointer (&self->objects[p], clReleaseMemObject);
  g_array_unref (self->uses);

  if (self->host != self->pinned.bytes)
    g_aligned_free (self->host);
  gst_cl_pinned_clear (&self->pinned);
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

/* Pinned memory crosses the link five times as fast. Plain memory will do if no more can be pinned:
 * some stock elements crash if a map fails. */
static void
ensure_host (GstCLStorage *self)
{
  if (self->host)
    return;
  if (!self->in_place && gst_cl_pinned_map (&self->pinned, TRUE, NULL)) {
    self->host = self->pinned.bytes;
    return;
  }
  gst_cl_pinned_clear (&self->pinned);
  self->host = g_aligned_alloc0 (1, self->pinned.size, HOST_ALIGNMENT);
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
  ensure_host (self);
  return create_buffer (self, CL_MEM_USE_HOST_PTR, self->host, error);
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
enqueue_transfer (GstCLStorage *self, GstCLQueue *queue, const cl_command_queue *which, guint plane,
    cl_event *event, GError **error)
{
  const GstCLShape *shape = self->shape;
  gboolean up = which == &queue->uploads;
  cl_mem object = self->objects[plane];
  size_t region[3];

  if (!shape->images)
    return up ? GST_CL_ENQUEUE_ON (error, clEnqueueWriteBuffer, queue, which, object, CL_FALSE, 0,
                    shape->size, self->host, 0, NULL, event)
              : GST_CL_ENQUEUE_ON (error, clEnqueueReadBuffer, queue, which, object, CL_FALSE, 0,
                    shape->size, self->host, 0, NULL, event);

  guint8 *rows = self->host + shape->info.offset[plane];
  get_region (&shape->info, plane, region);
  return up ? GST_CL_ENQUEUE_ON (error, clEnqueueWriteImage, queue, which, object, CL_FALSE, origin,
                  region, shape->info.stride[plane], 0, rows, 0, NULL, event)
            : GST_CL_ENQUEUE_ON (error, clEnqueueReadImage, queue, which, object, CL_FALSE, origin,
                  region, shape->info.stride[plane], 0, rows, 0, NULL, event);
}

static gboolean
transfer (GstCLStorage *self, GstCLQueue *queue, const cl_command_queue *which, cl_event *event,
    GError **error)
{
  guint count = count_objects (self->shape);
  gboolean ok = TRUE;

  g_clear_pointer (event, clReleaseEvent);
  for (guint p = 0; ok && p < count; p++)
    ok = enqueue_transfer (self, queue, which, p, p == count - 1 ? event : NULL, error);
  if (ok && GST_CL_ENQUEUE_ON (error, clFlush, queue, which))
    return TRUE;
  gst_cl_queue_finish (queue, which, NULL);
  return FALSE;
}

static gboolean
follow_uses (GstCLStorage *self, GstCLQueue *queue, const cl_command_queue *which, GError **error)
{
  for (guint i = 0; i < self->uses->len; i++) {
    if (!gst_cl_queue_follow (queue, which, USE (self, i), error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
follow_event (GstCLQueue *queue, cl_event event, GError **error)
{
  return !event || GST_CL_ENQUEUE (error, clEnqueueBarrierWithWaitList, queue, 1, &event, NULL);
}

static gboolean
update_host (GstCLStorage *self, GError **error)
{
  GstCLQueue *queue = self->writer;

  ensure_host (self);
  if (self->host_is_stale &&
      (!gst_cl_queue_follow (queue, &queue->downloads, self->last_write, error) ||
          !transfer (self, queue, &queue->downloads, &self->download, error)))
    return FALSE;
  self->host_is_stale = FALSE;
  return TRUE;
}

static gboolean
update_device (GstCLStorage *self, GstCLQueue *queue, GError **error)
{
  gboolean is_stale = self->device_is_stale;

  if (!ensure_device (self, error) ||
      (is_stale &&
          (!follow_uses (self, queue, &queue->uploads, error) ||
              !transfer (self, queue, &queue->uploads, &self->upload, error))) ||
      ((is_stale || self->uploader != queue) && !follow_event (queue, self->upload, error)))
    return FALSE;
  self->uploader = is_stale ? queue : self->uploader;
  self->device_is_stale = FALSE;
  return TRUE;
}

/* Whether kernels work on `pinned` now. */
static gboolean
is_devices_turn (const GstCLStorage *self)
{
  return self->takes_turns && !(self->maps > 0 && self->pinned.is_writable);
}

static GstCLTransfer
describe_transfer (const GstCLStorage *self, gboolean is_stale)
{
  if (!is_stale)
    return GST_CL_TRANSFER_NONE;
  return self->in_place || is_devices_turn (self) ? GST_CL_TRANSFER_IN_PLACE : GST_CL_TRANSFER_COPY;
}

/* Does nothing while the host has a map. After a failure it can be called again. */
static gboolean
end_hosts_turn (GstCLStorage *self, GError **error)
{
  if (self->maps > 0 || !self->pinned.bytes)
    return TRUE;
  /* What kernels have written into the copy comes back first. */
  if ((self->pinned.is_writable && !update_host (self, error)) ||
      !wait_until_host_is_unused (self, error))
    return FALSE;

  gboolean ok = gst_cl_pinned_unmap (&self->pinned, &self->upload, error);
  self->host = self->pinned.bytes;
  self->uploader = NULL;
  return ok;
}

static gboolean
begin_hosts_turn (GstCLStorage *self, GstMapFlags flags, GError **error)
{
  gboolean writes = (flags & GST_MAP_WRITE) != 0;

  if (self->maps > 0)
    return !writes ||
        gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY,
            "A frame that is mapped for reading cannot be mapped for writing too");
  if (!end_hosts_turn (self, error) ||
      !(writes ? wait_for_kernels (self, error) : gst_cl_stamp_wait (self->last_write, error)) ||
      !gst_cl_pinned_map (&self->pinned, writes, error))
    return FALSE;
  self->host = self->pinned.bytes;
  self->host_is_stale = FALSE;
  return TRUE;
}

static gboolean
begin_devices_turn (GstCLStorage *self, GstCLQueue *queue, GError **error)
{
  if (!gst_cl_pinned_ensure (&self->pinned, error) || !end_hosts_turn (self, error) ||
      (self->uploader != queue && !follow_event (queue, self->upload, error)))
    return FALSE;
  self->uploader = queue;
  self->device_is_stale = self->is_blank = FALSE;
  return TRUE;
}

void
gst_cl_storage_discard (GstCLStorage *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->host_is_stale = self->device_is_stale = FALSE;
  self->is_blank = TRUE;
  self->maps = 0;
}

static gboolean
make_host_current (GstCLStorage *self, GstMapFlags flags, GError **error)
{
  if (is_devices_turn (self)) {
    gboolean ok = begin_hosts_turn (self, flags, self->is_blank ? NULL : error);

    if (ok || !self->is_blank)
      return ok;
    /* With no frame to lose, it can go on in plain memory. */
    gst_cl_pinned_clear (&self->pinned);
    self->takes_turns = FALSE;
    self->host = NULL;
  }
  if (!update_host (self, error))
    return FALSE;
  self->host_is_stale = !gst_cl_wait_for_event (self->context, &self->download, error);
  return !self->host_is_stale;
}

guint8 *
gst_cl_storage_map (GstCLStorage *self, GstMapFlags flags, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  /* A map for writing may change only some bytes, so it needs the rest too. */
  if (!make_host_current (self, flags, error))
    return NULL;

  if (flags & GST_MAP_WRITE) {
    if (!wait_until_host_is_unused (self, error))
      return NULL;
    self->device_is_stale = TRUE;
    self->write_maps++;
  }
  self->is_blank = FALSE;
  self->maps++;
  return self->host;
}

void
gst_cl_storage_unmap (GstCLStorage *self, GstMapFlags flags)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->maps--;
  if (flags & GST_MAP_WRITE) {
    self->write_maps--;
    self->device_is_stale = !self->host_is_stale;
  }
  /* If this fails, the next use tries again and tells of it. */
  if (self->takes_turns)
    end_hosts_turn (self, NULL);
}

gboolean
gst_cl_storage_is_mapped_for_writing (GstCLStorage *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->write_maps > 0;
}

gboolean
gst_cl_storage_download (GstCLStorage *self, GstCLTransfer *download, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (download)
    *download = describe_transfer (self, self->host_is_stale);
  if (!is_devices_turn (self))
    return update_host (self, error);
  /* The map is all that it takes. */
  self->host_is_stale = FALSE;
  return TRUE;
}

gboolean
gst_cl_storage_begin_use (GstCLStorage *self, GstCLQueue *queue, GstMapFlags flags,
    cl_mem objects[4], GstCLTransfer *upload, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (upload)
    *upload = describe_transfer (self, self->device_is_stale);
  if (!(is_devices_turn (self) ? begin_devices_turn : update_device) (self, queue, error))
    return FALSE;
  memcpy (objects, self->objects, sizeof self->objects);
  if (is_devices_turn (self))
    objects[0] = self->pinned.buffer;
  if (!(flags & GST_MAP_WRITE))
    return gst_cl_queue_follow (queue, &queue->kernels, self->last_write, error);

  if (!follow_uses (self, queue, &queue->kernels, error) ||
      !follow_event (queue, self->download, error))
    return FALSE;
  self->host_is_stale = TRUE;
  self->writer = queue;
  return TRUE;
}

void
gst_cl_storage_end_use (GstCLStorage *self, GstCLQueue *queue, GstMapFlags flags)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GstCLStamp stamp = gst_cl_queue_stamp (queue);

  /* A write has followed all the others. */
  for (guint i = self->uses->len; i-- > 0;) {
    if ((flags & GST_MAP_WRITE) || USE (self, i).queue == queue)
      g_array_remove_index_fast (self->uses, i);
  }
  g_array_append_val (self->uses, stamp);
  if (flags & GST_MAP_WRITE)
    self->last_write = stamp;
}

static gboolean
copy_on_device (GstCLStorage *to, GstCLStorage *from, GstCLQueue *queue, GError **error)
{
  const GstCLShape *shape = to->shape;
  cl_mem targets[4], sources[4];
  size_t region[3];
  gboolean ok = gst_cl_storage_begin_use (from, queue, GST_MAP_READ, sources, NULL, error) &&
      gst_cl_storage_begin_use (to, queue, GST_MAP_WRITE, targets, NULL, error);

  for (guint p = 0; ok && p < count_objects (shape); p++) {
    get_region (&shape->info, p, region);
    ok = shape->images ? GST_CL_ENQUEUE (error, clEnqueueCopyImage, queue, sources[p], targets[p],
                             origin, origin, region, 0, NULL, NULL)
                       : GST_CL_ENQUEUE (error, clEnqueueCopyBuffer, queue, sources[p], targets[p],
                             0, 0, shape->size, 0, NULL, NULL);
  }
  gst_cl_storage_end_use (to, queue, GST_MAP_WRITE);
  gst_cl_storage_end_use (from, queue, GST_MAP_READ);
  return ok;
}

gboolean
gst_cl_storage_copy (GstCLStorage *to, GstCLStorage *from, GError **error)
{
  g_mutex_lock (&from->lock);
  gboolean on_host = from->device_is_stale || from->write_maps > 0;
  GstCLQueue *queue =
      from->uses->len > 0 ? USE (from, from->uses->len - 1).queue : from->context->queue;
  g_mutex_unlock (&from->lock);

  if (!on_host)
    return copy_on_device (to, from, queue, error);

  const guint8 *source = gst_cl_storage_map (from, GST_MAP_READ, error);
  if (!source)
    return FALSE;

  guint8 *target = gst_cl_storage_map (to, GST_MAP_WRITE, error);
  if (target) {
    memcpy (target, source, to->shape->size);
    gst_cl_storage_unmap (to, GST_MAP_WRITE);
  }
  gst_cl_storage_unmap (from, GST_MAP_READ);
  return target != NULL;
}
