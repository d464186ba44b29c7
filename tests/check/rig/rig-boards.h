/* The habits of Rockchip's MPP, V4L2 and KMS, for tests that play those elements. */
#pragma once

#include <gst/gst.h>

#include "rig.h"

/* Makes the rig's DMA-BUFs. Its memories have @type, which is "mpp" for Rockchip's. */
GstAllocator *rig_dma_buf_allocator_new (const char *type);

/* As MPP's decoder does for each frame: a new GstMemory, on a new descriptor, over the old bytes.
 */
GstMemory *rig_wrap_again (GstMemory *memory);

/* Makes @sink propose a pool of video from @allocator, with padded rows and planes, as MPP's
 * encoder and kmssink do under system caps. Returns a reference to the pool. */
GstBufferPool *rig_propose_video_pool (GstElement *sink, GstAllocator *allocator);
