/* What the parts of the software VA driver share. Each fills its slots of libva's table. */
#pragma once

#include <va/va_backend.h>
#include <va/va_backend_vpp.h>

#include "surface.h"

#define MAX_PROFILES 4
#define MAX_ENTRYPOINTS 2
#define MAX_SIZE 16384

void rig_install_configs (VADriverContextP driver);
void rig_install_surfaces (VADriverContextP driver);
void rig_install_buffers (VADriverContextP driver);
void rig_install_images (VADriverContextP driver);
void rig_install_contexts (VADriverContextP driver);

typedef enum {
  OBJECT_CONFIG,
  OBJECT_CONTEXT,
  OBJECT_BUFFER,
  OBJECT_IMAGE
} ObjectType;

/* A display's objects other than surfaces. Adding takes @object, which g_free () must suit. */
VAGenericID rig_object_add (VADriverContextP driver, ObjectType type, void *object);
void *rig_object_find (VADriverContextP driver, ObjectType type, VAGenericID id);
gboolean rig_object_remove (VADriverContextP driver, ObjectType type, VAGenericID id);

typedef struct {
  VAProfile profile;
  VAEntrypoint entrypoint;
} Config;

typedef struct {
  VABufferType type;
  gsize size;
  VASurfaceID derived_from; /* the surface whose memory stands in for @data, if any */
  int handle; /* from vaAcquireBufferHandle, or -1 */
  guint encode_job;
  VACodedBufferSegment segment;
  guint8 data[];
} Buffer;

Buffer *rig_buffer_new (VABufferType type, gsize size);

static inline RigSurface *
find_surface (VADriverContextP driver, VASurfaceID id)
{
  return rig_surface_find (driver->pDisplayContext, id);
}

static inline guint32
fourcc_of (const RigPicture *picture)
{
  return picture->sample_size == 1 ? VA_FOURCC_NV12 : VA_FOURCC_P010;
}

/* 0 for a format that the driver lacks. */
static inline guint
sample_size_of (guint32 fourcc)
{
  return fourcc == VA_FOURCC_NV12 ? 1 : fourcc == VA_FOURCC_P010 ? 2 : 0;
}
