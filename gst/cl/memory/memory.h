/* CLMemory: a frame's storage as a GstMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "storage.h"

G_BEGIN_DECLS

#define GST_CL_MEMORY_TYPE "CLMemory"

/* Makes memories of one shape, and keeps the storage of freed ones for the next. */
GstAllocator *gst_cl_allocator_new (const GstCLShape *shape);
GstMemory *gst_cl_allocator_alloc (GstAllocator *allocator);

gboolean gst_is_cl_memory (GstMemory *memory);
GstCLStorage *gst_cl_memory_get_storage (GstMemory *memory);
const GstCLShape *gst_cl_memory_get_shape (GstMemory *memory);

/* The only memory of @buffer if that is CLMemory of @context (NULL for any). Not a new reference.
 */
GstMemory *gst_cl_buffer_peek_memory (GstBuffer *buffer, GstCLContext *context);

/* Adds the GstVideoMeta that says what @info does. */
void gst_cl_buffer_add_layout (GstBuffer *buffer, const GstVideoInfo *info);

G_END_DECLS
