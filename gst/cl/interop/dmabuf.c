/* DMA-BUFs, by cl_khr_external_memory or Arm's cl_arm_import_memory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "interop.h"

#include <CL/cl_ext.h>
#include <gst/allocators/allocators.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define FENCE_MILLISECONDS 5000

typedef cl_mem (*ImportArm) (
    cl_context, cl_mem_flags, const cl_import_properties_arm *, void *, size_t, cl_int *);

static gboolean
has_arm_import (const GstCLDevice *device)
{
  return gst_cl_device_has_extension (device, "cl_arm_import_memory_dma_buf") &&
      gst_cl_find_function (device, "clImportMemoryARM");
}

static gboolean
match_device (const GstCLDevice *device, GstObject *unused)
{
  return has_arm_import (device) ||
      gst_cl_device_imports (device, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
}

static gboolean
holds (GstBuffer *buffer)
{
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    if (!gst_is_dmabuf_memory (gst_buffer_peek_memory (buffer, i)))
      return FALSE;
  }
  return gst_buffer_n_memory (buffer) > 0;
}

static gboolean
can_share (GstCLContext *context, GstCLPeerDevices *peers, GError **why)
{
  return match_device (context->device, NULL) ||
      gst_cl_cannot_share (
          why, "the device imports no DMA-BUF, by cl_khr_external_memory or cl_arm_import_memory");
}

static gboolean
import_memory (GstCLImport *import, gconstpointer data, GError **error)
{
  const cl_import_properties_arm properties[] = { CL_IMPORT_TYPE_ARM, CL_IMPORT_TYPE_DMA_BUF_ARM,
    0 };
  GstMemory *memory = (GstMemory *) data;
  gint descriptor = gst_dmabuf_memory_get_fd (memory);
  /* Planes that share a descriptor each know only their own part of it. */
  gsize size = MAX (lseek (descriptor, 0, SEEK_END), (off_t) memory->maxsize);
  cl_int status;

  if (!has_arm_import (import->context->device))
    return gst_cl_import_descriptor (
        import, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, descriptor, size, error);

  ImportArm create = gst_cl_find_function (import->context->device, "clImportMemoryARM");
  import->objects[0] =
      create (import->context->handle, CL_MEM_READ_WRITE, properties, &descriptor, size, &status);
  return gst_cl_check (status, "clImportMemoryARM", error);
}

/* GStreamer 1.22's caps do not say. The va plugin knows, and maps only what is linear, while
 * gstreamer-vaapi hands out tiles without a sign. */
static gboolean
check_linear (GstMemory *memory, GError **error)
{
  const gchar *maker = G_OBJECT_TYPE_NAME (memory->allocator);
  gboolean is_linear = !g_str_has_prefix (maker, "GstVaapi");
  GstMapInfo map;

  if (is_linear && g_str_has_prefix (maker, "GstVa")) {
    is_linear = gst_memory_map (memory, &map, GST_MAP_READ);
    if (is_linear)
      gst_memory_unmap (memory, &map);
  }
  return is_linear ||
      gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "A DMA-BUF from a VA element may be tiled, and cannot be read as it is. Link with the "
          "caps memory:VAMemory or memory:VASurface");
}

/* What tells the DMA-BUF from all others, or 0. Before Linux 5.3 they all had one inode. */
static guint64
identity_of (GstMemory *memory)
{
  gint descriptor = gst_dmabuf_memory_get_fd (memory);
  struct statfs system;
  struct stat status;

  if (fstatfs (descriptor, &system) != 0 || system.f_type == ANON_INODE_FS_MAGIC ||
      fstat (descriptor, &status) != 0)
    return 0;
  return status.st_ino;
}

static gboolean
is_same_dma_buf (GstMemory *a, GstMemory *b)
{
  if (gst_dmabuf_memory_get_fd (a) == gst_dmabuf_memory_get_fd (b))
    return TRUE;

  guint64 identity = identity_of (a);
  return identity != 0 && identity == identity_of (b);
}

/* Some producers wrap a buffer in a new GstMemory for each frame, and Rockchip's MPP always does.
 * Frames that lie further on in one DMA-BUF are handed over apart, so they share no import. */
static GstCLImport *
acquire (GstCLForeignFrame *foreign, GstMemory *memory, GError **why)
{
  guint64 identity = memory->offset == 0 ? identity_of (memory) : 0;
  /* Odd keys never meet addresses. */
  GstCLImport *import = gst_cl_import_acquire (foreign->queue,
      identity ? 2 * identity + 1 : GPOINTER_TO_SIZE (memory), memory, import_memory, memory, why);

  if (import && identity)
    gst_cl_recent_imports_note (
        &foreign->peers->recent_imports, import, gst_memory_is_type (memory, "mpp"));
  return import;
}

/* Acquiring does not wait for whoever had the memory before. */
static GstCLImport *
find_import (GstCLForeignFrame *foreign, GstBuffer *buffer, guint index, GError **why)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, index);
  struct pollfd fence = { gst_dmabuf_memory_get_fd (memory),
    foreign->access == GST_MAP_READ ? POLLIN : POLLOUT };

  for (guint i = 0; i <= index; i++) {
    if (foreign->imports[i] && is_same_dma_buf (gst_buffer_peek_memory (buffer, i), memory))
      return foreign->imports[i];
  }
  if (poll (&fence, 1, FENCE_MILLISECONDS) == 0) {
    g_set_error (why, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
        "A DMA-BUF is still busy after %d ms", FENCE_MILLISECONDS);
    return NULL;
  }
  foreign->imports[index] = acquire (foreign, memory, why);
  return foreign->imports[index];
}

static gboolean
open_frame (GstCLForeignFrame *foreign, GstCLFrame *frame, GError **why)
{
  const GstVideoInfo *stored = &foreign->geometry.stored;

  if (!check_linear (gst_buffer_peek_memory (frame->buffer, 0), why) ||
      !can_share (frame->context, NULL, why))
    return FALSE;

  gst_cl_frame_place (frame, &foreign->geometry);
  for (guint p = 0; p < frame->layout.n_planes; p++) {
    guint source = frame->layout.source[p], index, count;
    gsize rows = gst_cl_layout_height (&frame->layout, p, stored->height), skip;

    if (!gst_buffer_find_memory (frame->buffer, stored->offset[source],
            stored->stride[source] * (rows - 1) + 1, &index, &count, &skip) ||
        count > 1 || index >= G_N_ELEMENTS (foreign->imports))
      return gst_cl_cannot_share (why, "a plane is not in one DMA-BUF");

    gsize start = gst_buffer_peek_memory (frame->buffer, index)->offset + skip;
    if ((start | stored->stride[source]) % frame->layout.word_size != 0)
      return gst_cl_cannot_share (why, "its rows are not aligned");

    const GstCLImport *import = find_import (foreign, frame->buffer, index, why);
    if (!import)
      return FALSE;
    gst_cl_foreign_frame_set_plane (
        frame, p, import->objects[0], (gssize) start - (gssize) stored->offset[source]);
  }
  return TRUE;
}

/* Only a buffer tells. A pool that gives others is left as it was found. */
static gboolean
gives_dma_bufs (GstBufferPool *pool)
{
  GstBufferPoolAcquireParams at_once = { .flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT };
  gboolean was_active = gst_buffer_pool_is_active (pool);
  GstBuffer *buffer = NULL;
  gboolean gives = gst_buffer_pool_set_active (pool, TRUE) &&
      gst_buffer_pool_acquire_buffer (pool, &buffer, was_active ? &at_once : NULL) == GST_FLOW_OK &&
      holds (buffer);

  gst_clear_buffer (&buffer);
  if (!gives && !was_active)
    gst_buffer_pool_set_active (pool, FALSE);
  return gives;
}

/* OpenCL cannot export its own memory. Caps that do not demand DMA-BUFs get only downstream's. */
static GstBufferPool *
make_pool (GstCLPeerDevices *peers, GstBufferPool *proposed, GstCaps *caps)
{
  GstBufferPool *pool =
      proposed ? gst_cl_pool_configured (gst_object_ref (proposed), NULL, caps) : NULL;

  if (pool && !gives_dma_bufs (pool))
    gst_clear_object (&pool);
  if (!gst_caps_features_contains (gst_caps_get_features (caps, 0), GST_CAPS_FEATURE_MEMORY_DMABUF))
    return pool;
#ifdef HAVE_VA
  if (!pool)
    pool = gst_cl_va_dma_buf_pool_new (peers, caps);
#endif
  return pool ? pool : gst_cl_dma_heap_pool_new (caps);
}

const GstCLInterop gst_cl_dma_buf_interop = { "dmabuf", GST_CAPS_FEATURE_MEMORY_DMABUF, NULL, holds,
  can_share, open_frame, make_pool, .match_device = match_device,
  /* In GStreamer 1.22 their caps may hide tiles, and there may be none to write. */
  .is_last_resort = TRUE };
