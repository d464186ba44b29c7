/* CLMemory: a frame's storage as a GstMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "memory.h"

typedef struct {
  GstMemory parent;
  GstCLStorage *storage; /* the parent memory's, if there is one */
  gboolean is_wrapped;
  GDestroyNotify notify;
  gpointer user_data;
} GstCLMemory;

G_DECLARE_FINAL_TYPE (GstCLAllocator, gst_cl_allocator, GST, CL_ALLOCATOR, GstAllocator)

struct _GstCLAllocator {
  GstAllocator parent;
  GstCLShape shape;
  /* A pool drops every buffer whose memory was still shared when it came back, and mem_copy has no
   * pool at all. Without these, both would allocate on the device for each frame. */
  GstAtomicQueue *spares;
};

G_DEFINE_TYPE (GstCLAllocator, gst_cl_allocator, GST_TYPE_ALLOCATOR)

#define MAX_SPARES 16

gboolean
gst_is_cl_memory (GstMemory *memory)
{
  return GST_IS_CL_ALLOCATOR (memory->allocator);
}

GstCLStorage *
gst_cl_memory_get_storage (GstMemory *memory)
{
  return ((GstCLMemory *) memory)->storage;
}

const GstCLShape *
gst_cl_memory_get_shape (GstMemory *memory)
{
  return &GST_CL_ALLOCATOR (memory->allocator)->shape;
}

GstMemory *
gst_cl_buffer_peek_memory (GstBuffer *buffer, GstCLContext *context)
{
  GstMemory *memory = gst_buffer_n_memory (buffer) == 1 ? gst_buffer_peek_memory (buffer, 0) : NULL;

  if (memory && gst_is_cl_memory (memory) &&
      (!context || gst_cl_memory_get_shape (memory)->context == context))
    return memory;
  return NULL;
}

GstMemory *
gst_cl_allocator_alloc (GstAllocator *allocator)
{
  GstCLAllocator *self = GST_CL_ALLOCATOR (allocator);
  GstCLMemory *memory = g_new0 (GstCLMemory, 1);

  gst_memory_init (
      &memory->parent, 0, allocator, NULL, self->shape.size, 0, 0, self->shape.info.size);
  memory->storage = gst_atomic_queue_pop (self->spares);
  if (!memory->storage)
    memory->storage = gst_cl_storage_new (&self->shape);
  return &memory->parent;
}

static void
free_memory (GstAllocator *allocator, GstMemory *memory)
{
  GstAtomicQueue *spares = GST_CL_ALLOCATOR (allocator)->spares;
  GstCLMemory *self = (GstCLMemory *) memory;
  GstCLStorage *storage = self->storage;

  if (!memory->parent && !self->is_wrapped && gst_atomic_queue_length (spares) < MAX_SPARES) {
    gst_cl_storage_discard (storage);
    gst_atomic_queue_push (spares, storage);
  } else if (!memory->parent) {
    gst_cl_storage_free (storage);
  }
  if (self->notify)
    self->notify (self->user_data);
  g_free (memory);
}

static gpointer
map_memory (GstMemory *memory, GstMapInfo *info, gsize maxsize)
{
  g_autoptr (GError) error = NULL;
  gpointer data = gst_cl_storage_map (gst_cl_memory_get_storage (memory), info->flags, &error);

  if (!data)
    GST_ERROR_OBJECT (memory->allocator, "Cannot map: %s", error->message);
  return data;
}

static void
unmap_memory (GstMemory *memory, GstMapInfo *info)
{
  gst_cl_storage_unmap (gst_cl_memory_get_storage (memory), info->flags);
}

static GstMemory *
copy_memory (GstMemory *memory, gssize offset, gssize size)
{
  g_autoptr (GstMemory) copy = gst_cl_allocator_alloc (memory->allocator);
  g_autoptr (GError) error = NULL;

  if (!gst_cl_storage_copy (
          gst_cl_memory_get_storage (copy), gst_cl_memory_get_storage (memory), &error)) {
    GST_ERROR_OBJECT (memory->allocator, "Cannot copy: %s", error->message);
    return NULL;
  }
  copy->offset = memory->offset + offset;
  copy->size = size < 0 ? memory->size - offset : (gsize) size;
  return g_steal_pointer (&copy);
}

static GstMemory *
share_memory (GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *parent = memory->parent ? memory->parent : memory;
  GstCLMemory *part = g_new0 (GstCLMemory, 1);

  gst_memory_init (&part->parent, GST_MEMORY_FLAG_READONLY, memory->allocator, parent,
      memory->maxsize, 0, memory->offset + offset, size < 0 ? memory->size - offset : (gsize) size);
  part->storage = gst_cl_memory_get_storage (memory);
  return &part->parent;
}

static void
finalize (GObject *object)
{
  GstCLAllocator *self = GST_CL_ALLOCATOR (object);
  GstCLStorage *storage;

  while ((storage = gst_atomic_queue_pop (self->spares)))
    gst_cl_storage_free (storage);
  gst_atomic_queue_unref (self->spares);
  gst_object_unref (self->shape.context);
  G_OBJECT_CLASS (gst_cl_allocator_parent_class)->finalize (object);
}

static void
gst_cl_allocator_class_init (GstCLAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ALLOCATOR_CLASS (klass)->free = free_memory;
}

static void
gst_cl_allocator_init (GstCLAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = GST_CL_MEMORY_TYPE;
  allocator->mem_map_full = map_memory;
  allocator->mem_unmap_full = unmap_memory;
  allocator->mem_copy = copy_memory;
  allocator->mem_share = share_memory;
  GST_OBJECT_FLAG_SET (self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
  self->spares = gst_atomic_queue_new (MAX_SPARES);
}

GstAllocator *
gst_cl_allocator_new (const GstCLShape *shape)
{
  GstCLAllocator *self = gst_object_ref_sink (g_object_new (gst_cl_allocator_get_type (), NULL));

  self->shape = *shape;
  gst_object_ref (shape->context);
  return GST_ALLOCATOR (self);
}

GstBuffer *
gst_cl_buffer_new_wrapped (GstCLContext *context, cl_mem object, const GstVideoInfo *info,
    GDestroyNotify notify, gpointer user_data, GError **error)
{
  cl_mem_object_type type;
  cl_context its_context;
  size_t size;

  g_return_val_if_fail (GST_IS_CL_CONTEXT (context) && object && info && info->finfo, NULL);
  if (!GST_CL_CALL (error, clGetMemObjectInfo, object, CL_MEM_TYPE, sizeof type, &type, NULL) ||
      !GST_CL_CALL (error, clGetMemObjectInfo, object, CL_MEM_SIZE, sizeof size, &size, NULL) ||
      !GST_CL_CALL (error, clGetMemObjectInfo, object, CL_MEM_CONTEXT, sizeof its_context,
          &its_context, NULL))
    return NULL;
  if (type != CL_MEM_OBJECT_BUFFER || its_context != context->handle || size < info->size) {
    g_set_error (error, GST_CL_ERROR, CL_INVALID_MEM_OBJECT,
        "The frame needs a buffer object of this context with %zu bytes or more", info->size);
    return NULL;
  }

  GstAllocator *allocator = gst_cl_allocator_new (&(GstCLShape){ context, *info, info->size });
  GstCLMemory *memory = (GstCLMemory *) gst_cl_allocator_alloc (allocator);
  GstBuffer *buffer = gst_buffer_new ();

  gst_object_unref (allocator);
  gst_cl_storage_wrap (memory->storage, object);
  memory->is_wrapped = TRUE;
  memory->notify = notify;
  memory->user_data = user_data;
  gst_buffer_append_memory (buffer, &memory->parent);
  gst_cl_buffer_add_layout (buffer, info);
  return buffer;
}

void
gst_cl_buffer_add_layout (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoInfo copy = *info;

  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT (info),
      info->width, info->height, GST_VIDEO_INFO_N_PLANES (info), copy.offset, copy.stride);
}
