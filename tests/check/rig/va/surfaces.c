/* Makes surfaces, and passes them to and from DMA-BUFs. */
#include "driver.h"

#include <drm_fourcc.h>
#include <unistd.h>
#include <va/va_drmcommon.h>

typedef struct {
  guint sample_size;
  guint32 memory_type;
  const void *descriptor;
} Request;

static Request
read_request (unsigned rt_format, const VASurfaceAttrib *attributes, unsigned count)
{
  Request request = { .memory_type = VA_SURFACE_ATTRIB_MEM_TYPE_VA };

  if (rt_format == VA_RT_FORMAT_YUV420 || rt_format == VA_RT_FORMAT_YUV420_10)
    request.sample_size = rt_format == VA_RT_FORMAT_YUV420 ? 1 : 2;
  for (unsigned i = 0; i < count; i++) {
    const VAGenericValue *value = &attributes[i].value;

    if (attributes[i].type == VASurfaceAttribPixelFormat)
      request.sample_size = sample_size_of (value->value.i);
    else if (attributes[i].type == VASurfaceAttribMemoryType)
      request.memory_type = value->value.i;
    else if (attributes[i].type == VASurfaceAttribExternalBufferDescriptor)
      request.descriptor = value->value.p;
  }
  return request;
}

/* Each of these two fills in @layout and returns the descriptor, or -1 if it is not usable. */
static int
read_prime (const VASurfaceAttribExternalBuffers *buffers, RigPicture *layout)
{
  if (buffers->num_planes != 2 || buffers->num_buffers == 0)
    return -1;
  for (guint plane = 0; plane < 2; plane++) {
    layout->offsets[plane] = buffers->offsets[plane];
    layout->pitches[plane] = buffers->pitches[plane];
  }

  /* With no modifier given, a real driver asks the kernel about the tiling. */
  const RigSurface *exporter = rig_surface_find_by_fd (buffers->buffers[0]);
  layout->tiled = exporter && exporter->picture.tiled;
  return buffers->buffers[0];
}

static int
read_prime_2 (const VADRMPRIMESurfaceDescriptor *prime, RigPicture *layout)
{
  guint64 modifier = prime->objects[0].drm_format_modifier;
  gboolean separate = prime->num_layers == 2;

  if (prime->num_objects != 1 || prime->num_layers * prime->layers[0].num_planes != 2 ||
      (modifier != DRM_FORMAT_MOD_LINEAR && modifier != I915_FORMAT_MOD_Y_TILED))
    return -1;
  for (guint plane = 0; plane < 2; plane++) {
    layout->offsets[plane] = prime->layers[separate ? plane : 0].offset[separate ? 0 : plane];
    layout->pitches[plane] = prime->layers[separate ? plane : 0].pitch[separate ? 0 : plane];
  }
  layout->tiled = modifier == I915_FORMAT_MOD_Y_TILED;
  return prime->objects[0].fd;
}

static gboolean
fits_its_file (const RigSurface *surface)
{
  const RigPicture *picture = &surface->picture;

  for (guint plane = 0; plane < 2; plane++) {
    gsize row_size = rig_plane_row_size (picture, plane);

    for (guint y = 0; y < rig_plane_height (picture, plane); y++) {
      gsize start = rig_plane_row (picture, plane, y) - picture->data;
      if (row_size > picture->pitches[plane] || start + row_size > surface->mapping.size)
        return FALSE;
    }
  }
  return TRUE;
}

static RigSurface *
import_surface (VADriverContextP driver, const Request *request, RigPicture *layout)
{
  int fd = -1;

  if (request->descriptor && request->memory_type == VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME)
    fd = dup (read_prime (request->descriptor, layout));
  else if (request->descriptor && request->memory_type == VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2)
    fd = dup (read_prime_2 (request->descriptor, layout));
  if (fd < 0)
    return NULL;

  RigSurface *surface = rig_surface_new (driver->pDisplayContext, fd, layout);
  if (!surface)
    close (fd);
  else if (fits_its_file (surface))
    rig_increment (RIG_VA_IMPORTS);
  else
    g_clear_pointer (&surface, rig_surface_destroy);
  return surface;
}

static RigSurface *
new_surface (VADriverContextP driver, const Request *request, guint width, guint height)
{
  RigPicture layout;
  gsize size = rig_picture_lay_out (&layout, width, height, request->sample_size);

  if (request->memory_type != VA_SURFACE_ATTRIB_MEM_TYPE_VA)
    return import_surface (driver, request, &layout);

  /* A descriptor without the tiling flag is how one asks for a linear surface. */
  const VASurfaceAttribExternalBuffers *wish = request->descriptor;
  layout.tiled = rig_has_mode (RIG_TILED_SURFACES) &&
      (!wish || wish->flags & VA_SURFACE_EXTBUF_DESC_ENABLE_TILING);
  return rig_surface_new (driver->pDisplayContext, rig_new_dma_buf (size), &layout);
}

static VAStatus
create_surfaces (VADriverContextP driver, unsigned rt_format, unsigned width, unsigned height,
    VASurfaceID *ids, unsigned count, VASurfaceAttrib *attributes, unsigned n_attributes)
{
  RIG_LOCK_GPU ();
  Request request = read_request (rt_format, attributes, n_attributes);

  if (request.sample_size == 0)
    return VA_STATUS_ERROR_UNSUPPORTED_RT_FORMAT;
  if (MIN (width, height) == 0 || MAX (width, height) > MAX_SIZE)
    return VA_STATUS_ERROR_RESOLUTION_NOT_SUPPORTED;

  for (unsigned i = 0; i < count; i++) {
    const RigSurface *surface = new_surface (driver, &request, width, height);
    if (!surface)
      return VA_STATUS_ERROR_INVALID_PARAMETER;
    ids[i] = surface->id;
  }
  return VA_STATUS_SUCCESS;
}

static VAStatus
destroy_surfaces (VADriverContextP driver, VASurfaceID *ids, int count)
{
  RIG_LOCK_GPU ();

  for (int i = 0; i < count; i++) {
    RigSurface *surface = find_surface (driver, ids[i]);
    if (!surface)
      return VA_STATUS_ERROR_INVALID_SURFACE;
    rig_surface_destroy (surface);
  }
  return VA_STATUS_SUCCESS;
}

static VAStatus
sync_surface (VADriverContextP driver, VASurfaceID id)
{
  RIG_LOCK_GPU ();
  const RigSurface *surface = find_surface (driver, id);
  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;

  rig_finish_job (surface->last_job);
  return VA_STATUS_SUCCESS;
}

/* Whoever polls is waiting, and would otherwise do so for ever. */
static VAStatus
query_status (VADriverContextP driver, VASurfaceID id, VASurfaceStatus *status)
{
  *status = VASurfaceReady;
  return sync_surface (driver, id);
}

static void
describe_layers (const RigPicture *picture, gboolean separate, VADRMPRIMESurfaceDescriptor *prime)
{
  static const guint32 composed_formats[] = { DRM_FORMAT_NV12, DRM_FORMAT_P010 };
  static const guint32 plane_formats[][2] = { { DRM_FORMAT_R8, DRM_FORMAT_GR88 },
    { DRM_FORMAT_R16, DRM_FORMAT_GR1616 } };
  guint depth = picture->sample_size - 1;

  prime->num_layers = separate ? 2 : 1;
  for (guint plane = 0; plane < 2; plane++) {
    guint layer = separate ? plane : 0;
    guint index = prime->layers[layer].num_planes++;

    prime->layers[layer].drm_format =
        separate ? plane_formats[depth][plane] : composed_formats[depth];
    prime->layers[layer].offset[index] = picture->offsets[plane];
    prime->layers[layer].pitch[index] = picture->pitches[plane];
  }
}

static VAStatus
export_surface (
    VADriverContextP driver, VASurfaceID id, uint32_t memory_type, uint32_t flags, void *descriptor)
{
  RIG_LOCK_GPU ();
  const RigSurface *surface = find_surface (driver, id);
  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;
  if (memory_type != VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2)
    return VA_STATUS_ERROR_UNSUPPORTED_MEMORY_TYPE;

  const RigPicture *picture = &surface->picture;
  VADRMPRIMESurfaceDescriptor *prime = descriptor;
  *prime = (VADRMPRIMESurfaceDescriptor){ fourcc_of (picture), picture->width, picture->height, 1 };
  prime->objects[0].fd = dup (surface->fd);
  prime->objects[0].size = surface->mapping.size;
  prime->objects[0].drm_format_modifier =
      picture->tiled ? I915_FORMAT_MOD_Y_TILED : DRM_FORMAT_MOD_LINEAR;
  describe_layers (picture, !(flags & VA_EXPORT_SURFACE_COMPOSED_LAYERS), prime);
  rig_increment (RIG_VA_EXPORTS);
  return VA_STATUS_SUCCESS;
}

void
rig_install_surfaces (VADriverContextP driver)
{
  driver->vtable->vaCreateSurfaces2 = create_surfaces;
  driver->vtable->vaDestroySurfaces = destroy_surfaces;
  driver->vtable->vaSyncSurface = sync_surface;
  driver->vtable->vaQuerySurfaceStatus = query_status;
  driver->vtable->vaExportSurfaceHandle = export_surface;
}
