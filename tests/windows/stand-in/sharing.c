/* Images of Direct3D 11 textures. Each is an image of the real driver, which gets the texture's
 * pixels when it is acquired, and gives them back and is poisoned when it is released. */
#include "opencl.h"

#define POISON 0x5a
/* In place of a plane: AMD's image of a whole planar texture, whose views have the pixels. */
#define ALL_PLANES 2

typedef struct _Image {
  cl_context context;
  ID3D11Texture2D *texture;
  UINT subresource, slice;
  guint plane;
  struct _Image *whole; /* of a view, which holds a reference to it */

  cl_mem handle;
  gint n_references;
  size_t size[3], row;
  gboolean is_acquired;
} Image;

static GRecMutex lock;
static GList *images; /* the oldest first */

static Image *
find_image (cl_mem handle)
{
  GList *item = images;

  while (item && ((Image *) item->data)->handle != handle)
    item = item->next;
  return item ? item->data : NULL;
}

static cl_mem
refuse (cl_int *status, cl_int code, const char *what)
{
  *status = stand_in_violation (code, what);
  return NULL;
}

/* The specifications' tables, as far as they are of video. All zeros if a format is not there. */
static cl_image_format
find_format (DXGI_FORMAT format, guint plane)
{
  gboolean is_narrow = format == DXGI_FORMAT_NV12;

  if (stand_in_is_planar (format) && is_vendor ("intel"))
    return (
        cl_image_format){ plane == 1 ? CL_RG : CL_R, is_narrow ? CL_UNORM_INT8 : CL_UNORM_INT16 };
  if (stand_in_is_planar (format) && is_vendor ("amd"))
    return (cl_image_format){ plane == 1 ? CL_RG : CL_R,
      is_narrow ? CL_UNSIGNED_INT8 : CL_UNSIGNED_INT16 };
  switch (format) {
    case DXGI_FORMAT_R8_UNORM:
      return (cl_image_format){ CL_R, CL_UNORM_INT8 };
    case DXGI_FORMAT_R8G8_UNORM:
      return (cl_image_format){ CL_RG, CL_UNORM_INT8 };
    case DXGI_FORMAT_R8G8B8A8_UNORM:
      return (cl_image_format){ CL_RGBA, CL_UNORM_INT8 };
    case DXGI_FORMAT_R16_UNORM:
      return (cl_image_format){ CL_R, CL_UNORM_INT16 };
    case DXGI_FORMAT_R16G16_UNORM:
      return (cl_image_format){ CL_RG, CL_UNORM_INT16 };
    case DXGI_FORMAT_R16G16B16A16_UNORM:
      return (cl_image_format){ CL_RGBA, CL_UNORM_INT16 };
    case DXGI_FORMAT_B8G8R8A8_UNORM:
      return (cl_image_format){ is_vendor ("nvidia") ? 0 : CL_BGRA, CL_UNORM_INT8 };
    default:
      return (cl_image_format){ 0 };
  }
}

/* @image has the fields up to `whole`. */
static cl_mem
add_image (Image image, cl_mem_flags flags, cl_image_format format, cl_int *status)
{
  D3D11_TEXTURE2D_DESC desc;
  size_t texel;

  ID3D11Texture2D_GetDesc (image.texture, &desc);
  image.size[0] = desc.Width >> (image.plane == 1);
  image.size[1] = desc.Height >> (image.plane == 1);
  image.size[2] = 1;
  image.handle = clCreateImage (image.context, flags, &format,
      &(cl_image_desc){ CL_MEM_OBJECT_IMAGE2D, image.size[0], image.size[1] }, NULL, status);
  if (!image.handle)
    return NULL;

  clGetImageInfo (image.handle, CL_IMAGE_ELEMENT_SIZE, sizeof texel, &texel, NULL);
  image.row = image.size[0] * texel;
  image.n_references = 1;
  ID3D11Texture2D_AddRef (image.texture);
  if (image.whole)
    clRetainMemObject (image.whole->handle);
  images = g_list_append (images, g_memdup2 (&image, sizeof image));
  g_atomic_int_inc (&stand_in ()->images);
  return image.handle;
}

static gboolean
is_shared (ID3D11Texture2D *texture, UINT subresource)
{
  for (const GList *item = images; item; item = item->next) {
    const Image *image = item->data;

    if (image->texture == texture && image->subresource == subresource)
      return TRUE;
  }
  return FALSE;
}

static ID3D11Device *
peek_device (ID3D11Texture2D *texture)
{
  ID3D11Device *device;

  ID3D11Texture2D_GetDevice (texture, &device);
  ID3D11Device_Release (device);
  return device;
}

cl_mem CL_API_CALL
create_from_texture (cl_context context, cl_mem_flags flags, ID3D11Texture2D *texture,
    UINT subresource, cl_int *status)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);
  Image image = { context, texture, subresource, subresource };
  D3D11_TEXTURE2D_DESC desc;

  ID3D11Texture2D_GetDesc (texture, &desc);
  if (stand_in_is_planar (desc.Format) && is_vendor ("intel")) {
    image.slice = subresource / 2;
    image.plane = subresource % 2;
    if (!(desc.MiscFlags & D3D11_RESOURCE_MISC_SHARED))
      return refuse (status, CL_INVALID_D3D11_RESOURCE_KHR, "a planar texture is not MISC_SHARED");
  } else if (stand_in_is_planar (desc.Format)) {
    image.plane = ALL_PLANES;
  }

  cl_image_format format = find_format (desc.Format, image.plane);
  if (find_context_device (context) != peek_device (texture))
    return refuse (status, CL_INVALID_D3D11_RESOURCE_KHR, "a texture is of another device");
  if (image.slice >= desc.ArraySize ||
      (flags != CL_MEM_READ_ONLY && flags != CL_MEM_WRITE_ONLY && flags != CL_MEM_READ_WRITE))
    return refuse (status, CL_INVALID_VALUE, "an image's subresource or flags are wrong");
  if (desc.Usage == D3D11_USAGE_IMMUTABLE || desc.SampleDesc.Count > 1)
    return refuse (status, CL_INVALID_D3D11_RESOURCE_KHR, "a texture is immutable or multisampled");
  if (is_shared (texture, subresource))
    return refuse (status, CL_INVALID_D3D11_RESOURCE_KHR, "a subresource has an image already");
  if (!format.image_channel_order)
    return refuse (status, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the vendor shares no such format");
  if (desc.ArraySize > 1 && stand_in ()->refuses_arrays) {
    *status = CL_OUT_OF_RESOURCES;
    return NULL;
  }
  g_atomic_int_inc (&stand_in ()->imports);
  return add_image (image, flags, format, status);
}

static cl_mem
add_view (Image *whole, guint plane, cl_image_format format, cl_int *status)
{
  return add_image (
      (Image){ whole->context, whole->texture, whole->subresource, whole->slice, plane, whole },
      CL_MEM_READ_WRITE, format, status);
}

cl_mem CL_API_CALL
get_plane_amd (cl_context context, cl_mem handle, cl_uint plane, cl_int *status)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);
  Image *whole = find_image (handle);
  D3D11_TEXTURE2D_DESC desc;

  if (!whole || whole->plane != ALL_PLANES || whole->context != context || plane > 1)
    return refuse (status, CL_INVALID_D3D11_RESOURCE_KHR, "an image has no such plane");
  ID3D11Texture2D_GetDesc (whole->texture, &desc);
  return add_view (whole, plane, find_format (desc.Format, plane), status);
}

cl_mem CL_API_CALL
convert_image_amd (cl_context context, cl_mem handle, const cl_image_format *format, cl_int *status)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);
  const Image *view = find_image (handle);

  if (!view || !view->whole || view->context != context)
    return refuse (status, CL_INVALID_MEM_OBJECT, "only a plane can be converted");

  cl_mem converted = add_view (view->whole, view->plane, *format, status);
  if (!converted || find_image (converted)->row == view->row)
    return converted;
  clReleaseMemObject (converted);
  return refuse (status, CL_IMAGE_FORMAT_NOT_SUPPORTED, "a conversion changes the size of a texel");
}

static void
move_pixels (cl_command_queue queue, const Image *image, gboolean to_image)
{
  g_autofree guint8 *bytes = g_malloc (image->row * image->size[1]);
  const size_t origin[3] = { 0 };

  if (!to_image)
    clEnqueueReadImage (
        queue, image->handle, TRUE, origin, image->size, 0, 0, bytes, 0, NULL, NULL);
  stand_in_transfer (image->texture, image->slice, image->plane, bytes, image->row, !to_image);
  if (!to_image)
    memset (bytes, POISON, image->row * image->size[1]);
  clEnqueueWriteImage (queue, image->handle, TRUE, origin, image->size, 0, 0, bytes, 0, NULL, NULL);
}

static cl_int
check_hand_over (cl_command_queue queue, const Image *image, gboolean acquires)
{
  cl_context context = NULL;

  clGetCommandQueueInfo (queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
  if (!image || image->whole)
    return stand_in_violation (CL_INVALID_MEM_OBJECT, "an object was not made from a texture");
  if (image->context != context)
    return stand_in_violation (CL_INVALID_CONTEXT, "an image is of another context than the queue");
  if (image->is_acquired && acquires)
    return stand_in_violation (
        CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR, "an image is acquired twice");
  if (!image->is_acquired && !acquires)
    return stand_in_violation (CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR, "an image is released twice");
  return CL_SUCCESS;
}

static cl_int
hand_over (cl_command_queue queue, cl_uint count, const cl_mem *handles, gboolean acquires)
{
  if (stand_in ()->on_hand_over)
    stand_in ()->on_hand_over ();
  if (acquires && stand_in ()->fails_to_acquire)
    return CL_OUT_OF_RESOURCES;

  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);
  for (guint i = 0; i < count; i++) {
    Image *image = find_image (handles[i]);
    cl_int status = check_hand_over (queue, image, acquires);

    if (status != CL_SUCCESS)
      return status;
    for (const GList *item = images; item; item = item->next) {
      const Image *other = item->data;

      if (other->whole == image || (other == image && image->plane != ALL_PLANES))
        move_pixels (queue, other, acquires);
    }
    image->is_acquired = acquires;
    g_atomic_int_add (&stand_in ()->acquired, acquires ? 1 : -1);
  }
  return !acquires && stand_in ()->fails_to_release ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int
hand_over_between (cl_command_queue queue, cl_uint count, const cl_mem *handles, gboolean acquires,
    cl_uint n_events, const cl_event *events, cl_event *event)
{
  cl_int status = n_events > 0 ? clWaitForEvents (n_events, events) : CL_SUCCESS;

  status = status == CL_SUCCESS ? hand_over (queue, count, handles, acquires) : status;
  return status == CL_SUCCESS && event ? clEnqueueMarkerWithWaitList (queue, 0, NULL, event)
                                       : status;
}

cl_int CL_API_CALL
acquire_images (cl_command_queue queue, cl_uint count, const cl_mem *handles, cl_uint n_events,
    const cl_event *events, cl_event *event)
{
  return hand_over_between (queue, count, handles, TRUE, n_events, events, event);
}

cl_int CL_API_CALL
release_images (cl_command_queue queue, cl_uint count, const cl_mem *handles, cl_uint n_events,
    const cl_event *events, cl_event *event)
{
  return hand_over_between (queue, count, handles, FALSE, n_events, events, event);
}

/* A driver would object only at the launch, but the project sets the arguments of each launch. */
cl_int CL_API_CALL
clSetKernelArg (cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);
  const Image *image =
      value && size == sizeof (cl_mem) ? find_image (*(const cl_mem *) value) : NULL;

  if (image && !(image->whole ? image->whole : image)->is_acquired)
    return stand_in_violation (
        CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR, "a kernel is given an image that is not acquired");
  return WINE (clSetKernelArg) (kernel, index, size, value);
}

cl_int CL_API_CALL
clRetainMemObject (cl_mem handle)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);
  Image *image = find_image (handle);

  if (image)
    image->n_references++;
  return WINE (clRetainMemObject) (handle);
}

cl_int CL_API_CALL
clReleaseMemObject (cl_mem handle)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&lock);
  Image *image = find_image (handle);

  if (image && --image->n_references == 0) {
    if (image->is_acquired)
      stand_in_violation (0, "an image is freed while it is acquired");
    images = g_list_remove (images, image);
    if (image->whole)
      clReleaseMemObject (image->whole->handle);
    ID3D11Texture2D_Release (image->texture);
    g_atomic_int_add (&stand_in ()->images, -1);
    g_free (image);
  }
  return WINE (clReleaseMemObject) (handle);
}
