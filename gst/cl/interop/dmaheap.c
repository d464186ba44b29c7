/* A pool of DMA-BUFs from the kernel's system heap.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "gst/cl/format/drmcaps.h"
#include "interop.h"

#include <fcntl.h>
#include <gst/allocators/allocators.h>
#include <linux/dma-heap.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define HEAP "/dev/dma_heap/system"
/* What encoders and displays commonly need of a row. */
#define ROW_ALIGNMENT 256

G_DECLARE_FINAL_TYPE (
    GstCLHeapAllocator, gst_cl_heap_allocator, GST, CL_HEAP_ALLOCATOR, GstDmaBufAllocator)

struct _GstCLHeapAllocator {
  GstDmaBufAllocator parent;
};

G_DEFINE_TYPE (GstCLHeapAllocator, gst_cl_heap_allocator, GST_TYPE_DMABUF_ALLOCATOR)

static GstMemory *
alloc (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  struct dma_heap_allocation_data request = { .len = size, .fd_flags = O_RDWR | O_CLOEXEC };
  gint heap = open (HEAP, O_RDONLY | O_CLOEXEC);

  if (heap < 0)
    return NULL;

  gboolean ok = ioctl (heap, DMA_HEAP_IOCTL_ALLOC, &request) == 0;
  close (heap);
  return ok ? gst_dmabuf_allocator_alloc (allocator, request.fd, size) : NULL;
}

static void
gst_cl_heap_allocator_class_init (GstCLHeapAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->alloc = alloc;
}

static void
gst_cl_heap_allocator_init (GstCLHeapAllocator *self)
{
}

GstBufferPool *
gst_cl_dma_heap_pool_new (GstCaps *caps)
{
  if (access (HEAP, R_OK) != 0)
    return NULL;

  g_autoptr (GstAllocator) allocator =
      gst_object_ref_sink (g_object_new (gst_cl_heap_allocator_get_type (), NULL));
  g_autoptr (GstCaps) plain = gst_caps_copy (caps);
  GstBufferPool *pool = gst_video_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstVideoAlignment alignment = { .stride_align = { ROW_ALIGNMENT - 1 } };

  gst_cl_drm_caps_to_plain (gst_caps_get_structure (plain, 0));
  gst_caps_set_features (plain, 0, NULL);
  gst_buffer_pool_config_set_allocator (config, allocator, NULL);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment (config, &alignment);
  return gst_cl_pool_configured (pool, config, plain);
}
