/* CLMemory: a frame's storage as a GstMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "storage.h"

G_BEGIN_DECLS

#define GST_CL_MEMORY_TYPE "CLMemory"
#define GST_CAPS_FEATURE_MEMORY_CL "memory:CLMemory"

/* Makes memories of one shape, and keeps the storage of freed ones for the next. */
GstAllocator *gst_cl_allocator_new (const GstCLShape *shape);
GstMemory *gst_cl_allocator_alloc (GstAllocator *allocator);

gboolean gst_is_cl_memory (GstMemory *memory);
GstCLStorage *gst_cl_memory_get_storage (GstMemory *memory);
const GstCLShape *gst_cl_memory_get_shape (GstMemory *memory);

/* The only memory of @buffer if that is CLMemory of @context, else NULL. Not a new reference. */
GstMemory *gst_cl_buffer_peek_memory (GstBuffer *buffer, GstCLContext *context);

G_END_DECLS
