/* A pool of Vulkan frames that a compute shader can write, which the stock pool's are not.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/vulkan/vulkan.h>

G_BEGIN_DECLS

#define GST_TYPE_STORAGE_IMAGE_POOL (gst_storage_image_pool_get_type ())
G_DECLARE_FINAL_TYPE (
    GstStorageImagePool, gst_storage_image_pool, GST, STORAGE_IMAGE_POOL, GstBufferPool)

/* Returns a configured pool, or NULL if the device cannot make such frames. They have an image for
 * each plane, in the format that the stock elements expect. That has storage usage if it is also
 * the plane's storage format. */
GstBufferPool *gst_storage_image_pool_new (GstVulkanDevice *device, GstCaps *caps);

/* The format in which a shader writes the bytes of @plane. */
VkFormat gst_storage_image_format (const GstVideoInfo *info, guint plane);

/* An image for @plane in its storage format, which can also be sampled and copied, or NULL. */
GstMemory *gst_storage_image_new (GstVulkanDevice *device, const GstVideoInfo *info, guint plane);

G_END_DECLS
