/* A buffer pool of CLMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "memory.h"

G_BEGIN_DECLS

typedef enum {
  /* Frames are images on the device, where their format allows it. */
  GST_CL_POOL_IMAGES = 1 << 0,
  /* Rows are padded so that kernels load them fastest, if the pool's user takes GstVideoMeta. */
  GST_CL_POOL_PADDED = 1 << 1,
  GST_CL_POOL_ALIGNED = 1 << 2, /* padded only where a GPU would else be slow */
} GstCLPoolFlags;

/* Not configured yet. */
GstBufferPool *gst_cl_buffer_pool_new (GstCLContext *context, GstCLPoolFlags flags);

/* Active, for frames of the format and size of @info. */
GstBufferPool *gst_cl_buffer_pool_new_active (
    GstCLContext *context, GstCLPoolFlags flags, const GstVideoInfo *info, guint min_buffers);

/* Deactivates and clears any kind of pool, if there is one. */
void gst_cl_buffer_pool_clear (GstBufferPool **pool);

G_END_DECLS
