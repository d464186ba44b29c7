/* The habits of Rockchip's MPP, V4L2 and KMS, for tests that play those elements. */
#include "rig-boards.h"

#include <gst/allocators/allocators.h>
#include <gst/video/video.h>
#include <unistd.h>

G_DECLARE_FINAL_TYPE (RigAllocator, rig_allocator, RIG, ALLOCATOR, GstDmaBufAllocator)

struct _RigAllocator {
  GstDmaBufAllocator parent;
};

G_DEFINE_TYPE (RigAllocator, rig_allocator, GST_TYPE_DMABUF_ALLOCATOR)

static GstMemory *
alloc (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  return gst_dmabuf_allocator_alloc (allocator, rig_new_dma_buf (size), size);
}

static void
rig_allocator_class_init (RigAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->alloc = alloc;
}

static void
rig_allocator_init (RigAllocator *self)
{
}

GstAllocator *
rig_dma_buf_allocator_new (const char *type)
{
  GstAllocator *allocator = gst_object_ref_sink (g_object_new (rig_allocator_get_type (), NULL));

  allocator->mem_type = type;
  return allocator;
}

GstMemory *
rig_wrap_again (GstMemory *memory)
{
  return gst_dmabuf_allocator_alloc (
      memory->allocator, dup (gst_dmabuf_memory_get_fd (memory)), memory->size);
}

static GstPadProbeReturn
propose (GstPad *pad, GstPadProbeInfo *probe, gpointer pool)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (probe);
  GstVideoInfo info;
  GstCaps *caps;

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_parse_allocation (query, &caps, NULL);
  gst_video_info_from_caps (&info, caps);
  gst_query_add_allocation_pool (query, pool, info.size, 2, 0);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

GstBufferPool *
rig_propose_video_pool (GstElement *sink, GstAllocator *allocator)
{
  GstBufferPool *pool = gst_video_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  /* Its user gives it the real ones. */
  g_autoptr (GstCaps) caps = gst_caps_from_string ("video/x-raw,format=GRAY8,width=1,height=1");

  gst_buffer_pool_config_set_params (config, caps, 4, 2, 0);
  gst_buffer_pool_config_set_allocator (config, allocator, &(GstAllocationParams){ 0 });
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment (
      config, &(GstVideoAlignment){ .padding_right = 10, .padding_bottom = 10 });
  gst_buffer_pool_set_config (pool, config);
  gst_pad_add_probe (sink->sinkpads->data, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, propose,
      gst_object_ref (pool), gst_object_unref);
  return pool;
}
