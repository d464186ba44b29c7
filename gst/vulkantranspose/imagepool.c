/* A pool of Vulkan frames that a compute shader can write, which the stock pool's are not.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "imagepool.h"

/* Whatever a stock element downstream may do with a frame. */
#define STOCK_USAGE \
  (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | \
      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | \
      VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT)

struct _GstStorageImagePool {
  GstBufferPool parent;

  GstVulkanDevice *device;
  GstVideoInfo info;
};

G_DEFINE_TYPE (GstStorageImagePool, gst_storage_image_pool, GST_TYPE_BUFFER_POOL)

VkFormat
gst_storage_image_format (const GstVideoInfo *info, guint plane)
{
  switch (GST_VIDEO_INFO_COMP_PSTRIDE (info, plane)) {
    case 1:
      return VK_FORMAT_R8_UNORM;
    case 2:
      return VK_FORMAT_R8G8_UNORM;
    default:
      return VK_FORMAT_R8G8B8A8_UNORM;
  }
}

static GstMemory *
new_image (GstVulkanDevice *device, const GstVideoInfo *info, guint plane, VkFormat format)
{
  VkImageUsageFlags usage = STOCK_USAGE;
  guint width = GST_VIDEO_INFO_COMP_WIDTH (info, plane);
  guint height = GST_VIDEO_INFO_COMP_HEIGHT (info, plane);
  VkImageFormatProperties limits;

  if (format == gst_storage_image_format (info, plane))
    usage |= VK_IMAGE_USAGE_STORAGE_BIT;

  /* GStreamer asks only after it has created the image, which is too late. */
  if (vkGetPhysicalDeviceImageFormatProperties (device->physical_device->device, format,
          VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL, usage, 0, &limits) != VK_SUCCESS ||
      width > limits.maxExtent.width || height > limits.maxExtent.height)
    return NULL;

  return gst_vulkan_image_memory_alloc (device, format, width, height, VK_IMAGE_TILING_OPTIMAL,
      usage, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

GstMemory *
gst_storage_image_new (GstVulkanDevice *device, const GstVideoInfo *info, guint plane)
{
  return new_image (device, info, plane, gst_storage_image_format (info, plane));
}

static GstFlowReturn
alloc_buffer (GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstStorageImagePool *self = GST_STORAGE_IMAGE_POOL (pool);
  g_autoptr (GstBuffer) frame = gst_buffer_new ();

  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (&self->info); plane++) {
    GstMemory *image = new_image (
        self->device, &self->info, plane, gst_vulkan_format_from_video_info (&self->info, plane));

    if (!image)
      return GST_FLOW_ERROR;
    gst_buffer_append_memory (frame, image);
  }
  *buffer = g_steal_pointer (&frame);
  return GST_FLOW_OK;
}

GstBufferPool *
gst_storage_image_pool_new (GstVulkanDevice *device, GstCaps *caps)
{
  g_autoptr (GstStorageImagePool) self =
      gst_object_ref_sink (g_object_new (GST_TYPE_STORAGE_IMAGE_POOL, NULL));
  GstBufferPool *pool = GST_BUFFER_POOL (self);
  g_autoptr (GstBuffer) sample = NULL;

  self->device = gst_object_ref (device);
  if (!gst_video_info_from_caps (&self->info, caps) ||
      alloc_buffer (pool, &sample, NULL) != GST_FLOW_OK)
    return NULL;

  /* A pool recycles only buffers of its configured size, and that is the driver's choice. */
  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (config, caps, gst_buffer_get_size (sample), 0, 0);
  return gst_buffer_pool_set_config (pool, config) ? gst_object_ref (pool) : NULL;
}

static void
finalize (GObject *object)
{
  gst_object_unref (GST_STORAGE_IMAGE_POOL (object)->device);
  G_OBJECT_CLASS (gst_storage_image_pool_parent_class)->finalize (object);
}

static void
gst_storage_image_pool_class_init (GstStorageImagePoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_BUFFER_POOL_CLASS (klass)->alloc_buffer = alloc_buffer;
}

static void
gst_storage_image_pool_init (GstStorageImagePool *self)
{
}
