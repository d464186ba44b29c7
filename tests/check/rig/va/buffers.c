/* VA buffers: parameters, coded data, and the memory of images. */
#include "driver.h"

#include <unistd.h>
#include <va/va_drmcommon.h>

Buffer *
rig_buffer_new (VABufferType type, gsize size)
{
  Buffer *buffer = g_malloc0 (sizeof (Buffer) + size);

  buffer->type = type;
  buffer->size = size;
  buffer->derived_from = VA_INVALID_SURFACE;
  buffer->handle = -1;
  buffer->segment.buf = buffer->data;
  return buffer;
}

static VAStatus
create_buffer (VADriverContextP driver, VAContextID context, VABufferType type, unsigned size,
    unsigned count, void *data, VABufferID *id)
{
  RIG_LOCK_GPU ();
  Buffer *buffer = rig_buffer_new (type, (gsize) size * count);

  if (data)
    memcpy (buffer->data, data, buffer->size);
  *id = rig_object_add (driver, OBJECT_BUFFER, buffer);
  return VA_STATUS_SUCCESS;
}

static VAStatus
map_surface (RigSurface *surface, void **data)
{
  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;

  rig_surface_check_access (surface, FALSE, "maps");
  rig_finish_job (surface->last_job);
  rig_increment (RIG_VA_DERIVED_MAPS);
  *data = surface->picture.data;
  return VA_STATUS_SUCCESS;
}

static VAStatus
map_buffer (VADriverContextP driver, VABufferID id, void **data)
{
  RIG_LOCK_GPU ();
  Buffer *buffer = rig_object_find (driver, OBJECT_BUFFER, id);
  if (!buffer)
    return VA_STATUS_ERROR_INVALID_BUFFER;
  if (buffer->derived_from != VA_INVALID_SURFACE)
    return map_surface (find_surface (driver, buffer->derived_from), data);

  rig_finish_job (buffer->encode_job);
  *data = buffer->type == VAEncCodedBufferType ? (void *) &buffer->segment : buffer->data;
  return VA_STATUS_SUCCESS;
}

static VAStatus
unmap_buffer (VADriverContextP driver, VABufferID id)
{
  RIG_LOCK_GPU ();

  return rig_object_find (driver, OBJECT_BUFFER, id) ? VA_STATUS_SUCCESS
                                                     : VA_STATUS_ERROR_INVALID_BUFFER;
}

static VAStatus
destroy_buffer (VADriverContextP driver, VABufferID id)
{
  RIG_LOCK_GPU ();

  return rig_object_remove (driver, OBJECT_BUFFER, id) ? VA_STATUS_SUCCESS
                                                       : VA_STATUS_ERROR_INVALID_BUFFER;
}

/* gstreamer-vaapi exports a surface by way of an image derived from it. */
static VAStatus
acquire_handle (VADriverContextP driver, VABufferID id, VABufferInfo *info)
{
  RIG_LOCK_GPU ();
  Buffer *buffer = rig_object_find (driver, OBJECT_BUFFER, id);
  const RigSurface *surface = buffer ? find_surface (driver, buffer->derived_from) : NULL;
  if (!surface)
    return VA_STATUS_ERROR_INVALID_BUFFER;

  if (buffer->handle < 0)
    buffer->handle = dup (surface->fd);
  *info = (VABufferInfo){ buffer->handle, buffer->type, VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME,
    surface->mapping.size };
  rig_increment (RIG_VA_EXPORTS);
  return VA_STATUS_SUCCESS;
}

static VAStatus
release_handle (VADriverContextP driver, VABufferID id)
{
  RIG_LOCK_GPU ();
  Buffer *buffer = rig_object_find (driver, OBJECT_BUFFER, id);
  if (!buffer || buffer->handle < 0)
    return VA_STATUS_ERROR_INVALID_BUFFER;

  close (buffer->handle);
  buffer->handle = -1;
  return VA_STATUS_SUCCESS;
}

void
rig_install_buffers (VADriverContextP driver)
{
  driver->vtable->vaCreateBuffer = create_buffer;
  driver->vtable->vaMapBuffer = map_buffer;
  driver->vtable->vaUnmapBuffer = unmap_buffer;
  driver->vtable->vaDestroyBuffer = destroy_buffer;
  driver->vtable->vaAcquireBufferHandle = acquire_handle;
  driver->vtable->vaReleaseBufferHandle = release_handle;
}
