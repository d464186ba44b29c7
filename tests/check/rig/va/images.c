/* VA images, which are the host's only ways to a surface's pixels, and so are counted. */
#include "driver.h"

typedef struct {
  RigPicture picture;
  VABufferID buffer;
} Image;

/* In the order of their sample sizes. */
static const VAImageFormat formats[] = {
  { VA_FOURCC_NV12, VA_LSB_FIRST, 12 },
  { VA_FOURCC_P010, VA_LSB_FIRST, 24 },
};

static VAStatus
query_formats (VADriverContextP driver, VAImageFormat *list, int *count)
{
  memcpy (list, formats, sizeof formats);
  *count = G_N_ELEMENTS (formats);
  return VA_STATUS_SUCCESS;
}

static VAImage
add_image (VADriverContextP driver, const RigPicture *picture, Buffer *buffer, gsize size)
{
  Image image = { *picture, rig_object_add (driver, OBJECT_BUFFER, buffer) };

  return (VAImage){
    .image_id = rig_object_add (driver, OBJECT_IMAGE, g_memdup2 (&image, sizeof image)),
    .format = formats[picture->sample_size - 1],
    .buf = image.buffer,
    .width = picture->width,
    .height = picture->height,
    .data_size = size,
    .num_planes = 2,
    .pitches = { picture->pitches[0], picture->pitches[1] },
    .offsets = { picture->offsets[0], picture->offsets[1] },
  };
}

static VAStatus
create_image (VADriverContextP driver, VAImageFormat *format, int width, int height, VAImage *image)
{
  RIG_LOCK_GPU ();
  RigPicture picture;

  if (sample_size_of (format->fourcc) == 0)
    return VA_STATUS_ERROR_INVALID_IMAGE_FORMAT;

  gsize size = rig_picture_lay_out (&picture, width, height, sample_size_of (format->fourcc));
  Buffer *buffer = rig_buffer_new (VAImageBufferType, size);
  picture.data = memset (buffer->data, RIG_POISON, size);
  *image = add_image (driver, &picture, buffer, size);
  return VA_STATUS_SUCCESS;
}

static VAStatus
derive_image (VADriverContextP driver, VASurfaceID id, VAImage *image)
{
  RIG_LOCK_GPU ();
  const RigSurface *surface = find_surface (driver, id);
  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;
  if (surface->picture.tiled)
    return VA_STATUS_ERROR_OPERATION_FAILED;

  Buffer *buffer = rig_buffer_new (VAImageBufferType, 0);
  buffer->derived_from = id;
  *image = add_image (driver, &surface->picture, buffer, surface->mapping.size);
  return VA_STATUS_SUCCESS;
}

static VAStatus
destroy_image (VADriverContextP driver, VAImageID id)
{
  RIG_LOCK_GPU ();
  const Image *image = rig_object_find (driver, OBJECT_IMAGE, id);
  if (!image)
    return VA_STATUS_ERROR_INVALID_IMAGE;

  rig_object_remove (driver, OBJECT_BUFFER, image->buffer);
  rig_object_remove (driver, OBJECT_IMAGE, id);
  return VA_STATUS_SUCCESS;
}

static VAStatus
transfer (VADriverContextP driver, VASurfaceID surface_id, VAImageID image_id, guint width,
    guint height, gboolean to_surface)
{
  RIG_LOCK_GPU ();
  RigSurface *surface = find_surface (driver, surface_id);
  const Image *image = rig_object_find (driver, OBJECT_IMAGE, image_id);

  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;
  if (!image)
    return VA_STATUS_ERROR_INVALID_IMAGE;
  if (image->picture.sample_size != surface->picture.sample_size)
    return VA_STATUS_ERROR_INVALID_IMAGE_FORMAT;

  RigPicture part = image->picture;
  part.width = MIN (part.width, width);
  part.height = MIN (part.height, height);

  rig_surface_check_access (surface, to_surface, "copies an image to or from");
  rig_finish_job (surface->last_job);
  rig_increment (to_surface ? RIG_VA_PUT_IMAGES : RIG_VA_GET_IMAGES);
  if (to_surface)
    rig_picture_copy (&surface->picture, &part);
  else
    rig_picture_copy (&part, &surface->picture);
  return VA_STATUS_SUCCESS;
}

static VAStatus
get_image (VADriverContextP driver, VASurfaceID surface, int x, int y, unsigned width,
    unsigned height, VAImageID image)
{
  if (x != 0 || y != 0)
    return VA_STATUS_ERROR_UNIMPLEMENTED;
  return transfer (driver, surface, image, width, height, FALSE);
}

static VAStatus
put_image (VADriverContextP driver, VASurfaceID surface, VAImageID image, int x, int y,
    unsigned width, unsigned height, int to_x, int to_y, unsigned to_width, unsigned to_height)
{
  if (x != 0 || y != 0 || to_x != 0 || to_y != 0 || width != to_width || height != to_height)
    return VA_STATUS_ERROR_UNIMPLEMENTED;
  return transfer (driver, surface, image, width, height, TRUE);
}

void
rig_install_images (VADriverContextP driver)
{
  driver->max_image_formats = G_N_ELEMENTS (formats);
  driver->vtable->vaQueryImageFormats = query_formats;
  driver->vtable->vaCreateImage = create_image;
  driver->vtable->vaDeriveImage = derive_image;
  driver->vtable->vaDestroyImage = destroy_image;
  driver->vtable->vaGetImage = get_image;
  driver->vtable->vaPutImage = put_image;
}
