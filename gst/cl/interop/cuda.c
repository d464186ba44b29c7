/* CUDA memory, which NVIDIA's OpenCL imports by a file descriptor.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "cudastream.h"
#include "gst/cl/memory/pool.h"
#include "interop.h"

#include <CL/cl_ext.h>
#include <gst/cuda/gstcuda.h>

extern const GstCLInterop gst_cl_cuda_interop;
#define CONTEXT_OF(peers) (*gst_cl_peer_devices_get (peers, &gst_cl_cuda_interop))

static gboolean
match_device (const GstCLDevice *device, GstObject *cuda_context)
{
  cl_uchar own[CL_UUID_SIZE_KHR];
  CUuuid theirs;
  CUdevice handle;
  guint number;

  if (!gst_cl_device_imports (device, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR) ||
      !gst_cl_device_has_extension (device, "cl_nv_device_attribute_query"))
    return FALSE;
  if (!cuda_context)
    return TRUE;
  g_object_get (cuda_context, "cuda-device-id", &number, NULL);
  return CuDeviceGet (&handle, number) == CUDA_SUCCESS &&
      CuDeviceGetUuid (&theirs, handle) == CUDA_SUCCESS &&
      clGetDeviceInfo (device->id, CL_DEVICE_UUID_KHR, sizeof own, own, NULL) == CL_SUCCESS &&
      memcmp (own, theirs.bytes, sizeof own) == 0;
}

static gboolean
holds (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 &&
      gst_is_cuda_memory (gst_buffer_peek_memory (buffer, 0));
}

static gboolean
check_device (GstCLContext *context, gpointer cuda_context, GError **why)
{
  return match_device (context->device, cuda_context) ||
      gst_cl_cannot_share (
          why, "the device is not the frames' GPU, or lacks cl_khr_external_memory_opaque_fd");
}

static gboolean
can_share (GstCLContext *context, GstCLPeerDevices *peers, GError **why)
{
  return check_device (context, CONTEXT_OF (peers), why);
}

/* Only memory that was allocated this way can be exported. */
static GstBufferPool *
pool_new (GstCudaContext *context, GstCudaStream *stream, GstCaps *caps)
{
  GstBufferPool *pool = gst_cuda_buffer_pool_new (context);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  gboolean can_export;

  if (stream)
    gst_buffer_pool_config_set_cuda_stream (config, stream);
  g_object_get (context, "os-handle", &can_export, NULL);
  if (can_export)
    gst_buffer_pool_config_set_cuda_alloc_method (config, GST_CUDA_MEMORY_ALLOC_MMAP);
  return gst_cl_pool_configured (pool, config, caps);
}

static GstCudaContext *
find_context (GstCLPeerDevices *peers, GstBufferPool *proposed)
{
  if (proposed && GST_IS_CUDA_BUFFER_POOL (proposed))
    return GST_CUDA_BUFFER_POOL (proposed)->context;
  if (!CONTEXT_OF (peers) && gst_cuda_load_library () && CuInit (0) == CUDA_SUCCESS)
    CONTEXT_OF (peers) = GST_OBJECT_CAST (gst_cuda_context_new (0));
  return GST_CUDA_CONTEXT_CAST (CONTEXT_OF (peers));
}

static GstBufferPool *
make_pool (GstCLPeerDevices *peers, GstBufferPool *proposed, GstCaps *caps)
{
  GstCudaStream *stream = peers->route ? gst_cl_cuda_queue_get_stream (peers->route) : NULL;
  GstCudaContext *context = stream ? stream->context : find_context (peers, proposed);

  return context ? pool_new (context, stream, caps) : NULL;
}

/* On the consumer's stream, so that a whole chain has one. */
static GstCLQueue *
make_route (GstCLContext *context, GstCLPeerDevices *peers, GstBufferPool *proposed)
{
  GstCudaContext *theirs = find_context (peers, proposed);

  if (!theirs || !match_device (context->device, GST_OBJECT (theirs)) ||
      g_strcmp0 (g_getenv ("GST_CL_CUDA"), "import") == 0)
    return NULL;

  g_autoptr (GstStructure) config = proposed ? gst_buffer_pool_get_config (proposed) : NULL;
  GstCudaStream *stream = config ? gst_buffer_pool_config_get_cuda_stream (config) : NULL;
  stream = stream ? stream : gst_cuda_stream_new (theirs);

  GstCLQueue *route = stream ? gst_cl_cuda_queue_new (context, stream) : NULL;
  gst_clear_cuda_stream (&stream);
  return route;
}

static GstMemory *
make_ferry (GstCLQueue *route, gsize size)
{
  GstCudaStream *stream = gst_cl_cuda_queue_get_stream (route);
  g_autoptr (GstBuffer) buffer = NULL;
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_RGBA, 4096, size / 16384 + 1);

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  GstBufferPool *pool = pool_new (stream->context, stream, caps);
  if (pool && gst_buffer_pool_set_active (pool, TRUE))
    gst_buffer_pool_acquire_buffer (pool, &buffer, NULL);

  GstMemory *memory = buffer ? gst_buffer_get_memory (buffer, 0) : NULL;
  gst_clear_buffer (&buffer);
  gst_cl_buffer_pool_clear (&pool);
  return memory;
}

static gboolean
import_memory (GstCLImport *import, gconstpointer data, GError **error)
{
  GstCudaMemory *memory = (GstCudaMemory *) data;
  gint descriptor;

  if (!check_device (import->context, memory->context, error))
    return FALSE;
  if (!gst_cuda_memory_export (memory, &descriptor))
    return gst_cl_cannot_share (error, "CUDA cannot export the memory");
  return gst_cl_import_descriptor (
      import, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, descriptor, memory->mem.maxsize, error);
}

static GstCudaMemory *
memory_of (GstBuffer *buffer)
{
  return GST_CUDA_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0));
}

/* Has CUDA copy @from to @to, if that is not NULL, and waits until it has done with the frame. */
static gboolean
finish_cuda_work (const GstVideoFrame *from, const GstVideoFrame *to, GError **why)
{
  GstCudaMemory *memory = memory_of (from->buffer);
  CUstream stream = gst_cuda_stream_get_handle (gst_cuda_memory_get_stream (memory));
  GstCLLayout layout = gst_cl_layout_of (from->info.finfo);
  CUresult result = CUDA_SUCCESS;

  if (!gst_cuda_context_push (memory->context))
    return gst_cl_cannot_share (why, "the CUDA context cannot be used");
  for (guint p = 0; to && result == CUDA_SUCCESS && p < layout.n_planes; p++) {
    guint source = layout.source[p];
    CUDA_MEMCPY2D copy = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
      .srcDevice = (CUdeviceptr) from->data[source],
      .srcPitch = from->info.stride[source],
      .dstMemoryType = CU_MEMORYTYPE_DEVICE,
      .dstDevice = (CUdeviceptr) to->data[source],
      .dstPitch = to->info.stride[source],
      .WidthInBytes =
          gst_cl_layout_width (&layout, p, to->info.width) * gst_cl_layout_texel_size (&layout, p),
      .Height = gst_cl_layout_height (&layout, p, to->info.height) };

    result = CuMemcpy2DAsync (&copy, stream);
  }
  if (result == CUDA_SUCCESS)
    result = CuStreamSynchronize (stream);
  gst_cuda_context_pop (NULL);
  return result == CUDA_SUCCESS || gst_cl_cannot_share (why, "CUDA failed with error %d", result);
}

static gboolean
map_on_device (GstVideoFrame *mapped, const GstVideoInfo *stored, GstBuffer *buffer,
    GstMapFlags flags, GError **why)
{
  return gst_video_frame_map (mapped, stored, buffer, flags | GST_MAP_CUDA) ||
      gst_cl_cannot_share (why, "the CUDA memory cannot be mapped");
}

static GstBuffer *
acquire_staging (GstCLPeerDevices *peers, GstCudaContext *context, const GstVideoInfo *stored)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (stored);
  GstBuffer *buffer = NULL;

  if (peers->staging) {
    g_autoptr (GstStructure) config = gst_buffer_pool_get_config (peers->staging);
    GstCaps *old;

    gst_buffer_pool_config_get_params (config, &old, NULL, NULL, NULL);
    if (!gst_caps_is_equal (old, caps) || GST_CUDA_BUFFER_POOL (peers->staging)->context != context)
      gst_cl_buffer_pool_clear (&peers->staging);
  }
  if (!peers->staging)
    peers->staging = pool_new (context, NULL, caps);
  if (peers->staging && gst_buffer_pool_set_active (peers->staging, TRUE))
    gst_buffer_pool_acquire_buffer (peers->staging, &buffer, NULL);
  return buffer;
}

/* Leaves in @foreign a copy of a frame that came from somebody else's pool. */
static gboolean
stage (GstCLForeignFrame *foreign, GstBuffer *buffer, GError **why)
{
  GstCudaContext *context = memory_of (buffer)->context;
  GstVideoInfo *stored = &foreign->geometry.stored;
  GstVideoFrame from;

  if (!check_device (foreign->queue->context, context, why))
    return FALSE;

  g_autoptr (GstBuffer) copy = acquire_staging (foreign->peers, context, stored);
  if (!copy)
    return gst_cl_cannot_share (why, "CUDA has no memory that it can export");
  if (!map_on_device (&foreign->mapped, stored, copy, GST_MAP_WRITE, why) ||
      !map_on_device (&from, stored, buffer, GST_MAP_READ, why))
    return FALSE;

  gboolean ok = finish_cuda_work (&from, &foreign->mapped, why);
  gst_video_frame_unmap (&from);
  *stored = foreign->mapped.info;
  foreign->peers->n_gpu_copies++;
  return ok;
}

/* This makes CUDA forget its copy on the host. A video frame cannot be mapped for writing instead,
 * since the element holds references to the buffer. */
static gboolean
mark_as_written (GstBuffer *buffer, GError **why)
{
  GstMemory *memory = &memory_of (buffer)->mem;
  GstMapInfo map;

  if (!gst_memory_map (memory, &map, GST_MAP_WRITE | GST_MAP_CUDA))
    return gst_cl_cannot_share (why, "the CUDA memory is not writable");
  gst_memory_unmap (memory, &map);
  return TRUE;
}

static gboolean
is_on_route (GstCLQueue *route, GstBuffer *buffer)
{
  return memory_of (buffer)->context == gst_cl_cuda_queue_get_stream (route)->context;
}

/* Whoever gets memory that has no stream takes it to be complete. */
static gboolean
hand_back (GstCLQueue *route, GstMemory *memory, GstMapFlags access, GError **error)
{
  GstCudaStream *stream = gst_cuda_memory_get_stream (GST_CUDA_MEMORY_CAST (memory));

  if (!stream)
    return access == GST_MAP_READ || gst_cl_queue_finish (route, NULL, error);
  GST_MINI_OBJECT_FLAG_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_SYNC);
  return gst_cl_cuda_queue_order (route, stream, FALSE, error);
}

static gboolean
open_on_route (GstCLForeignFrame *foreign, GstCLFrame *frame, GError **why)
{
  GstCudaMemory *memory = memory_of (frame->buffer);
  GstMapInfo map;

  if (!is_on_route (frame->queue, frame->buffer))
    return gst_cl_cannot_share (why, "the memory is of another CUDA context");
  if (!gst_memory_map (&memory->mem, &map, foreign->access | GST_MAP_CUDA))
    return gst_cl_cannot_share (why, "the CUDA memory cannot be mapped");

  guint8 *start = map.data - memory->mem.offset;
  gst_memory_unmap (&memory->mem, &map);
  if (!gst_cl_cuda_queue_order (frame->queue, gst_cuda_memory_get_stream (memory), TRUE, why))
    return FALSE;

  /* Each plane gets the first byte, so that offsets tell of alignment as they do in a cl_mem. */
  gst_cl_frame_place (frame, &foreign->geometry);
  for (guint p = 0; p < frame->layout.n_planes; p++) {
    frame->planes[p] = (cl_mem) start;
    frame->offset[p] += memory->mem.offset;
  }
  foreign->hand_back = hand_back;
  foreign->memory = &memory->mem;
  return TRUE;
}

static gboolean
open_frame (GstCLForeignFrame *foreign, GstCLFrame *frame, GError **why)
{
  if (frame->queue->runner)
    return open_on_route (foreign, frame, why);
  if (gst_cuda_memory_get_alloc_method (memory_of (frame->buffer)) == GST_CUDA_MEMORY_ALLOC_MMAP) {
    if ((foreign->access != GST_MAP_READ && !mark_as_written (frame->buffer, why)) ||
        !map_on_device (&foreign->mapped, &foreign->geometry.stored, frame->buffer,
            GST_MAP_READ | GST_VIDEO_FRAME_MAP_FLAG_NO_REF, why) ||
        !finish_cuda_work (&foreign->mapped, NULL, why))
      return FALSE;
  } else if (foreign->access != GST_MAP_READ) {
    return gst_cl_cannot_share (why, "CUDA has no memory that it can export");
  } else if (!stage (foreign, frame->buffer, why)) {
    return FALSE;
  }

  GstMemory *memory = &memory_of (foreign->mapped.buffer)->mem;
  foreign->imports[0] = gst_cl_import_acquire (
      frame->queue, GPOINTER_TO_SIZE (memory), memory, import_memory, memory, why);
  if (!foreign->imports[0])
    return FALSE;
  gst_cl_frame_place (frame, &foreign->geometry);
  for (guint p = 0; p < frame->layout.n_planes; p++)
    gst_cl_foreign_frame_set_plane (frame, p, foreign->imports[0]->objects[0], memory->offset);
  return TRUE;
}

static GstObject *
query_peer (GstPad *pad)
{
  return gst_cl_query_peer_object (pad, GST_CUDA_CONTEXT_TYPE, GST_CUDA_CONTEXT_TYPE);
}

const GstCLInterop gst_cl_cuda_interop = { "cuda", GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY, NULL, holds,
  can_share, open_frame, make_pool, .proposes_pool = TRUE, .query_peer = query_peer, match_device,
  .make_route = make_route, is_on_route, make_ferry };
