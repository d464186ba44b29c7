/* Direct3D 11 textures, by cl_khr_d3d11_sharing and each vendor's form of it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "d3d11copy.h"
#include "interop.h"

#include <CL/cl_d3d11.h>

#define FORMATS \
  "NV12, P010_10LE, P012_LE, P016_LE, BGRA, RGBA, BGRx, RGBx, RGBA64_LE, I420, YV12, NV21, " \
  "Y42B, Y444, Y444_16LE, GBR, GBRA, RGBP, BGRP, GRAY8, GRAY16_LE"
#define DEVICE_OF(peers) (*gst_cl_peer_devices_get (peers, &gst_cl_d3d11_interop))
/* The stand-in through which a shader reads a texture that was not made for that. */
#define RELAY 3

extern const GstCLInterop gst_cl_d3d11_interop;

typedef cl_mem (CL_API_CALL *GetPlaneAmd) (cl_context, cl_mem, cl_uint, cl_int *);
typedef cl_mem (CL_API_CALL *ConvertImageAmd) (
    cl_context, cl_mem, const cl_image_format *, cl_int *);

/* How a driver shares a planar texture, which has luma and chroma in one. */
typedef enum {
  PLANAR_NEVER,
  PLANAR_AS_SUBRESOURCES, /* two for each slice, and only with D3D11_RESOURCE_MISC_SHARED */
  PLANAR_AS_VIEWS, /* of one image, which alone is acquired */
} Planar;

/* NVIDIA's functions differ from Khronos's in name only, and its constants not at all. */
typedef struct {
  const gchar *extension, *planar_extension;
  Planar planar;
  gboolean has_bgra;
  const gchar *list, *create, *acquire, *release;
} Dialect;

#define FUNCTIONS(suffix) \
  "clGetDeviceIDsFromD3D11" suffix, "clCreateFromD3D11Texture2D" suffix, \
      "clEnqueueAcquireD3D11Objects" suffix, "clEnqueueReleaseD3D11Objects" suffix

static const Dialect dialects[] = {
  { "cl_khr_d3d11_sharing", "cl_intel_d3d11_nv12_media_sharing", PLANAR_AS_SUBRESOURCES, TRUE,
      FUNCTIONS ("KHR") },
  { "cl_khr_d3d11_sharing", "cl_amd_planar_yuv", PLANAR_AS_VIEWS, TRUE, FUNCTIONS ("KHR") },
  { "cl_nv_d3d11_sharing", NULL, PLANAR_NEVER, FALSE, FUNCTIONS ("NV") },
  { "cl_khr_d3d11_sharing", NULL, PLANAR_NEVER, TRUE, FUNCTIONS ("KHR") },
};

/* What OpenCL is given of a frame, the cheapest first. */
typedef enum {
  WAY_AS_IS,
  WAY_COPIED, /* a stand-in for each texture, in the same format */
  WAY_DRAWN, /* a stand-in for each plane, in a format that every driver takes */
} Way;

/* A frame's textures while OpenCL has them. */
typedef struct {
  GstCLLayout layout;
  guint n_own, n_shared;
  GstMapInfo own[GST_VIDEO_MAX_PLANES];
  Way way;
  GstMemory *shared[GST_VIDEO_MAX_PLANES]; /* references: to its own, or to their stand-ins */
} Loan;

/* The device */

static const Dialect *
find_dialect (const GstCLDevice *device)
{
  for (const Dialect *it = dialects; it < dialects + G_N_ELEMENTS (dialects); it++) {
    if (gst_cl_device_has_extension (device, it->extension) &&
        (!it->planar_extension || gst_cl_device_has_extension (device, it->planar_extension)) &&
        gst_cl_find_function (device, it->list) && gst_cl_find_function (device, it->create))
      return it;
  }
  return NULL;
}

static GstCLSharing
context_properties (GstObject *owner)
{
  gpointer handle = owner ? gst_d3d11_device_get_device_handle (GST_D3D11_DEVICE (owner)) : NULL;

  return (GstCLSharing){ CL_CONTEXT_D3D11_DEVICE_KHR, (cl_context_properties) handle, owner };
}

static gboolean
match_device (const GstCLDevice *device, GstObject *owner)
{
  const Dialect *dialect = find_dialect (device);
  cl_device_id ids[16] = { 0 };
  gboolean is_listed = FALSE;

  if (!dialect || !owner)
    return dialect != NULL;

  clGetDeviceIDsFromD3D11KHR_fn list = gst_cl_find_function (device, dialect->list);
  list (device->platform, CL_D3D11_DEVICE_KHR, (gpointer) context_properties (owner).value,
      CL_PREFERRED_DEVICES_FOR_D3D11_KHR, G_N_ELEMENTS (ids), ids, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (ids); i++)
    is_listed |= ids[i] == device->id;
  return is_listed;
}

static gboolean
check_device (GstCLContext *context, gpointer owner, GError **why)
{
  GstCLSharing sharing = context_properties (owner);

  if (!find_dialect (context->device))
    return gst_cl_cannot_share (
        why, "the device lacks cl_khr_d3d11_sharing and cl_nv_d3d11_sharing");
  return (owner && gst_cl_context_get_property (context, sharing.name) == sharing.value) ||
      gst_cl_cannot_share (why,
          "the OpenCL context was not made for the textures' Direct3D 11 device. That may be "
          "another GPU's, or one that no linked element and no GstContext names");
}

static gboolean
can_share (GstCLContext *context, GstCLPeerDevices *peers, GError **why)
{
  return check_device (context, DEVICE_OF (peers), why);
}

/* Between an appsrc and an appsink, only the application's GstContext names the device. */
static GstObject *
query_peer (GstPad *pad)
{
  GstObject *device =
      gst_cl_query_peer_object (pad, GST_D3D11_DEVICE_HANDLE_CONTEXT_TYPE, "device");
  g_autoptr (GstElement) element = device ? NULL : gst_pad_get_parent_element (pad);
  g_autoptr (GstContext) given =
      element ? gst_element_get_context (element, GST_D3D11_DEVICE_HANDLE_CONTEXT_TYPE) : NULL;

  if (given)
    gst_structure_get (
        gst_context_get_structure (given), "device", GST_TYPE_D3D11_DEVICE, &device, NULL);
  return device;
}

/* Textures */

static GstD3D11Device *
device_of (GstMemory *memory)
{
  return GST_D3D11_MEMORY_CAST (memory)->device;
}

/* All zeros if it is not a texture. */
static D3D11_TEXTURE2D_DESC
describe (GstMemory *memory)
{
  D3D11_TEXTURE2D_DESC desc = { 0 };

  gst_d3d11_memory_get_texture_desc (GST_D3D11_MEMORY_CAST (memory), &desc);
  return desc;
}

static gboolean
is_planar (DXGI_FORMAT format)
{
  return format == DXGI_FORMAT_NV12 || format == DXGI_FORMAT_P010 || format == DXGI_FORMAT_P016;
}

/* @plane is 1 only for the chroma of a planar texture. */
static GstCLD3D11Plane
get_plane (GstMemory *memory, guint plane)
{
  static const DXGI_FORMAT narrow[] = { DXGI_FORMAT_R8_UNORM, DXGI_FORMAT_R8G8_UNORM };
  static const DXGI_FORMAT wide[] = { DXGI_FORMAT_R16_UNORM, DXGI_FORMAT_R16G16_UNORM };
  D3D11_TEXTURE2D_DESC desc = describe (memory);

  if (is_planar (desc.Format))
    desc.Format = (desc.Format == DXGI_FORMAT_NV12 ? narrow : wide)[plane];
  return (GstCLD3D11Plane){ GST_D3D11_MEMORY_CAST (memory), desc.Format, desc.Width >> plane,
    desc.Height >> plane };
}

/* The format that every driver takes for a plane, or DXGI_FORMAT_UNKNOWN if kernels cannot use the
 * plane as an image. */
static DXGI_FORMAT
find_plain_format (const GstCLLayout *layout, guint plane)
{
  static const DXGI_FORMAT formats[][4] = {
    { DXGI_FORMAT_R8_UNORM, DXGI_FORMAT_R8G8_UNORM, [3] = DXGI_FORMAT_R8G8B8A8_UNORM },
    { DXGI_FORMAT_R16_UNORM, DXGI_FORMAT_R16G16_UNORM, [3] = DXGI_FORMAT_R16G16B16A16_UNORM },
  };

  if (layout->interleaved || layout->word_size > 2 ||
      layout->depth[0] + layout->shift[0] != 8 * layout->word_size)
    return DXGI_FORMAT_UNKNOWN;
  return formats[layout->word_size - 1][layout->channels[plane] - 1];
}

static gboolean
holds (GstBuffer *buffer)
{
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    if (!gst_is_d3d11_memory (gst_buffer_peek_memory (buffer, i)))
      return FALSE;
  }
  return gst_buffer_n_memory (buffer) > 0;
}

/* Importing */

static gboolean
view_plane (GstCLImport *import, guint plane, DXGI_FORMAT format, GError **error)
{
  GstCLContext *context = import->context;
  GetPlaneAmd get = gst_cl_find_function (context->device, "clGetPlaneFromImageAMD");
  ConvertImageAmd convert = gst_cl_find_function (context->device, "clConvertImageAMD");
  cl_image_format wanted = { plane == 0 ? CL_R : CL_RG,
    format == DXGI_FORMAT_NV12 ? CL_UNORM_INT8 : CL_UNORM_INT16 };
  cl_int status;

  if (!get || !convert)
    return gst_cl_cannot_share (
        error, "the driver lacks clGetPlaneFromImageAMD or clConvertImageAMD");

  /* It has integers, and kernels read values from 0 to 1. */
  cl_mem integers = get (context->handle, import->objects[0], plane, &status);
  if (!gst_cl_check (status, "clGetPlaneFromImageAMD", error))
    return FALSE;
  import->objects[1 + plane] = convert (context->handle, integers, &wanted, &status);
  clReleaseMemObject (integers);
  return gst_cl_check (status, "clConvertImageAMD", error);
}

static void
lock_device (gpointer device)
{
  gst_d3d11_device_lock (device);
}

static void
unlock_device (gpointer device)
{
  gst_d3d11_device_unlock (device);
}

static gboolean
import_texture (GstCLImport *import, gconstpointer data, GError **error)
{
  GstD3D11Memory *memory = (GstD3D11Memory *) data;
  const Dialect *dialect = find_dialect (import->context->device);
  clCreateFromD3D11Texture2DKHR_fn create =
      gst_cl_find_function (import->context->device, dialect->create);
  ID3D11Texture2D *texture = (ID3D11Texture2D *) gst_d3d11_memory_get_resource_handle (memory);
  DXGI_FORMAT format = describe (&memory->mem).Format;
  Planar planar = is_planar (format) ? dialect->planar : PLANAR_NEVER;
  cl_int status;

  import->n_objects = planar == PLANAR_AS_SUBRESOURCES ? 2 : 1;
  import->acquire = dialect->acquire;
  import->release = dialect->release;
  import->blocks = TRUE;
  /* They use the device's immediate context, which is for one thread at a time. */
  import->guard.lock = lock_device;
  import->guard.unlock = unlock_device;
  import->guard.data = memory->device;

  for (guint i = 0; i < import->n_objects; i++) {
    import->objects[i] = create (import->context->handle, CL_MEM_READ_WRITE, texture,
        import->n_objects * gst_d3d11_memory_get_subresource_index (memory) + i, &status);
    if (!gst_cl_check (status, dialect->create, error))
      return FALSE;
  }
  return planar != PLANAR_AS_VIEWS ||
      (view_plane (import, 0, format, error) && view_plane (import, 1, format, error));
}

/* Two memories can wrap one slice, of which a driver makes only one image at a time. */
static GstCLImport *
acquire (GstCLQueue *queue, GstMemory *memory, GError **why)
{
  GstD3D11Memory *texture = GST_D3D11_MEMORY_CAST (memory);
  guint64 address = GPOINTER_TO_SIZE (gst_d3d11_memory_get_resource_handle (texture));

  return gst_cl_import_acquire (queue,
      address << 16 | gst_d3d11_memory_get_subresource_index (texture), memory, import_texture,
      memory, why);
}

/* Stand-ins */

static Way
find_cheapest_way (const Dialect *dialect, GstMemory *memory)
{
  D3D11_TEXTURE2D_DESC desc = describe (memory);
  gboolean planar = is_planar (desc.Format);

  if ((planar && dialect->planar == PLANAR_NEVER) ||
      (desc.Format == DXGI_FORMAT_B8G8R8A8_UNORM && !dialect->has_bgra))
    return WAY_DRAWN;
  /* GStreamer's decoders never ask for that flag. */
  if (desc.Usage != D3D11_USAGE_DEFAULT ||
      (planar && dialect->planar == PLANAR_AS_SUBRESOURCES &&
          !(desc.MiscFlags & D3D11_RESOURCE_MISC_SHARED)))
    return WAY_COPIED;
  return WAY_AS_IS;
}

/* A new reference to a texture of the size of @like, in the pad's @slot. The last frame's serves
 * again, and so does its import. */
static GstMemory *
take_stand_in (
    GstMemory **slot, const GstCLD3D11Plane *like, DXGI_FORMAT format, UINT uses, GError **why)
{
  D3D11_TEXTURE2D_DESC old = { 0 },
                       desc = { like->width, like->height, .MipLevels = 1, .ArraySize = 1, format,
                         .SampleDesc.Count = 1, .BindFlags = D3D11_BIND_SHADER_RESOURCE | uses,
                         .MiscFlags = D3D11_RESOURCE_MISC_SHARED };

  if (*slot && GST_MINI_OBJECT_REFCOUNT_VALUE (*slot) == 1)
    old = describe (*slot);
  if (!*slot || memcmp (&old, &desc, sizeof desc) != 0) {
    g_clear_pointer (slot, gst_memory_unref);
    *slot = gst_d3d11_allocator_alloc (NULL, like->memory->device, &desc);
  }
  if (!*slot)
    (void) gst_cl_cannot_share (why, "Direct3D 11 makes no texture of %u×%u in %s", desc.Width,
        desc.Height, gst_d3d11_dxgi_format_to_string (format));
  return *slot ? gst_memory_ref (*slot) : NULL;
}

static GstMemory *
take_twin (GstMemory **slot, GstMemory *memory, GError **why)
{
  GstCLD3D11Plane whole = get_plane (memory, 0);

  return take_stand_in (slot, &whole, describe (memory).Format, 0, why);
}

static gboolean
choose_shared (GstCLPeerDevices *peers, Loan *loan, GError **why)
{
  GstMemory *first = loan->own[0].memory;

  if (loan->way == WAY_DRAWN && !gst_cl_d3d11_prepare_to_draw (device_of (first), why))
    return FALSE;
  loan->n_shared = loan->way == WAY_DRAWN ? loan->layout.n_planes : loan->n_own;
  for (guint i = 0; i < loan->n_shared; i++) {
    if (loan->way == WAY_AS_IS) {
      loan->shared[i] = gst_memory_ref (loan->own[i].memory);
    } else if (loan->way == WAY_COPIED) {
      loan->shared[i] = take_twin (&peers->stand_ins[i], loan->own[i].memory, why);
    } else {
      GstCLD3D11Plane plane = get_plane (first, i);

      loan->shared[i] = take_stand_in (&peers->stand_ins[i], &plane,
          find_plain_format (&loan->layout, i), D3D11_BIND_RENDER_TARGET, why);
    }
    if (!loan->shared[i])
      return FALSE;
  }
  return TRUE;
}

/* Brings the pixels to the stand-ins, or else back from them. @whole is the frame's one texture, or
 * its relay. */
static gboolean
carry (const Loan *loan, GstMemory *whole, gboolean to_stand_ins, GError **error)
{
  for (guint i = 0; i < loan->n_shared; i++) {
    gboolean is_drawn = loan->way == WAY_DRAWN;
    GstCLD3D11Plane own = is_drawn ? get_plane (whole, i) : get_plane (loan->own[i].memory, 0);
    GstCLD3D11Plane shared = get_plane (loan->shared[i], 0);
    const GstCLD3D11Plane *to = to_stand_ins ? &shared : &own,
                          *from = to_stand_ins ? &own : &shared;

    if (!is_drawn)
      gst_cl_d3d11_copy (to->memory, from->memory);
    else if (!gst_cl_d3d11_draw (to, from, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
fill_stand_ins (GstCLPeerDevices *peers, const Loan *loan, GError **why)
{
  GstMemory *first = loan->own[0].memory;

  if (loan->way != WAY_DRAWN || (describe (first).BindFlags & D3D11_BIND_SHADER_RESOURCE))
    return carry (loan, first, TRUE, why);

  /* A decoder's array is such a texture. */
  g_autoptr (GstMemory) relay = take_twin (&peers->stand_ins[RELAY], first, why);
  if (!relay)
    return FALSE;
  gst_cl_d3d11_copy (GST_D3D11_MEMORY_CAST (relay), GST_D3D11_MEMORY_CAST (first));
  peers->n_gpu_copies++;
  return carry (loan, relay, TRUE, why);
}

/* A frame's loan */

static void
forget_shared (Loan *loan)
{
  for (guint i = 0; i < G_N_ELEMENTS (loan->shared); i++)
    g_clear_pointer (&loan->shared[i], gst_memory_unref);
}

static void
loan_free (Loan *loan)
{
  forget_shared (loan);
  for (guint i = 0; i < loan->n_own; i++)
    gst_memory_unmap (loan->own[i].memory, &loan->own[i]);
  g_free (loan);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Loan, loan_free)

static gboolean
finish (GstCLForeignFrame *foreign, GError **error)
{
  g_autoptr (Loan) loan = foreign->data;

  return loan->way == WAY_AS_IS || !(foreign->access & GST_MAP_WRITE) ||
      carry (loan, loan->own[0].memory, FALSE, error);
}

/* The map uploads what the host has written, and after a write makes the host's copy stale. */
static gboolean
map_textures (GstCLForeignFrame *foreign, const GstCLFrame *frame, Loan *loan, GError **why)
{
  guint count = gst_buffer_n_memory (frame->buffer);

  if (count != 1 && count != loan->layout.n_planes)
    return gst_cl_cannot_share (
        why, "a frame of %s is in %u textures", frame->info.finfo->name, count);
  for (; loan->n_own < count; loan->n_own++) {
    GstMemory *memory = gst_buffer_peek_memory (frame->buffer, loan->n_own);

    if (!check_device (frame->context, device_of (memory), why))
      return FALSE;
    if (!gst_memory_map (memory, &loan->own[loan->n_own], foreign->access | GST_MAP_D3D11))
      return gst_cl_cannot_share (why, "another element has the texture mapped");
  }
  return TRUE;
}

/* Also adapts the loan's layout, and finds whether @frame has margins. */
static gboolean
check_planes (const GstCLBufferGeometry *geometry, GstCLFrame *frame, Loan *loan, GError **why)
{
  GstCLLayout *layout = &loan->layout;
  gboolean is_in_one = loan->n_own < layout->n_planes;

  for (guint p = 0; p < layout->n_planes; p++) {
    GstMemory *memory = loan->own[is_in_one ? 0 : layout->source[p]].memory;
    DXGI_FORMAT format = describe (memory).Format;
    GstCLD3D11Plane plane = get_plane (memory, is_in_one && p > 0);
    guint width = gst_cl_layout_width (layout, p, frame->info.width);
    guint height = gst_cl_layout_height (layout, p, frame->info.height);

    /* Images and shaders give red first, however the bytes lie. */
    if (format == DXGI_FORMAT_B8G8R8A8_UNORM && layout->channel[0] == 2) {
      plane.format = DXGI_FORMAT_R8G8B8A8_UNORM;
      layout->channel[0] = 0;
      layout->channel[2] = 2;
    }
    if (!plane.format || plane.format != find_plain_format (layout, p) ||
        is_planar (format) != is_in_one)
      return gst_cl_cannot_share (why, "OpenCL has no images for %s in a texture of %s",
          frame->info.finfo->name, gst_d3d11_dxgi_format_to_string (format));
    if (plane.width < width + (geometry->x >> layout->sub_x[p]) ||
        plane.height < height + (geometry->y >> layout->sub_y[p]))
      return gst_cl_fail (why, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "A texture has only %u×%u for plane %u of a %d×%d %s frame", plane.width, plane.height, p,
          frame->info.width, frame->info.height, frame->info.finfo->name);
    frame->has_margins |= plane.width != width || plane.height != height;
  }
  /* This keeps the image from a user's kernel, which would read RGBx's fourth byte as alpha. */
  frame->has_margins |= layout->channels[0] > layout->n_components;
  return TRUE;
}

/* After a failure, nothing is acquired. */
static gboolean
try_way (GstCLForeignFrame *foreign, Loan *loan, GError **why)
{
  gboolean ok = choose_shared (foreign->peers, loan, why) &&
      (loan->way == WAY_AS_IS || !(foreign->access & GST_MAP_READ) ||
          fill_stand_ins (foreign->peers, loan, why));

  for (guint i = 0; ok && i < loan->n_shared; i++) {
    foreign->imports[i] = acquire (foreign->queue, loan->shared[i], why);
    ok = foreign->imports[i] != NULL;
  }
  if (ok) {
    foreign->peers->n_gpu_copies += loan->way != WAY_AS_IS;
    return TRUE;
  }
  gst_cl_imports_release (foreign->imports, G_N_ELEMENTS (foreign->imports), foreign->queue, NULL);
  memset (foreign->imports, 0, sizeof foreign->imports);
  forget_shared (loan);
  return FALSE;
}

/* A driver may refuse more than its extensions say, such as P010 or the slices of an array. */
static gboolean
share (GstCLForeignFrame *foreign, Loan *loan, GError **why)
{
  const Dialect *dialect = find_dialect (foreign->queue->context->device);
  Way last = loan->n_own == 1 ? WAY_DRAWN : WAY_COPIED;

  loan->way = MAX (find_cheapest_way (dialect, loan->own[0].memory), foreign->peers->n_refusals);
  for (; loan->way < last; foreign->peers->n_refusals = ++loan->way) {
    g_autoptr (GError) refusal = NULL;

    if (try_way (foreign, loan, &refusal))
      return TRUE;
    GST_INFO ("tries a costlier way to share a texture, since %s", refusal->message);
  }
  loan->way = last;
  return try_way (foreign, loan, why);
}

static gboolean
open_frame (GstCLForeignFrame *foreign, GstCLFrame *frame, GError **why)
{
  g_autoptr (Loan) loan = g_new0 (Loan, 1);
  cl_mem images[GST_VIDEO_MAX_PLANES] = { 0 };
  guint count = 0;

  loan->layout = frame->layout;
  if (!map_textures (foreign, frame, loan, why) ||
      !check_planes (&foreign->geometry, frame, loan, why) || !share (foreign, loan, why))
    return FALSE;

  for (guint i = 0; i < loan->n_shared; i++) {
    const cl_mem *objects = foreign->imports[i]->objects;
    gboolean has_views = objects[2] != NULL;

    for (guint k = has_views; k < G_N_ELEMENTS (foreign->imports[i]->objects) && objects[k]; k++)
      images[count++] = objects[k];
  }
  frame->layout = loan->layout;
  frame->images = TRUE;
  frame->x = foreign->geometry.x;
  frame->y = foreign->geometry.y;
  for (guint p = 0; p < frame->layout.n_planes; p++)
    gst_cl_foreign_frame_set_plane (frame, p, images[frame->layout.source[p]], 0);
  foreign->finish = finish;
  foreign->data = g_steal_pointer (&loan);
  return TRUE;
}

/* Pools */

/* What a consumer asks of its textures is opaque from GStreamer 1.24 on, so this looks at one. */
static D3D11_TEXTURE2D_DESC
sample_texture (GstBufferPool *pool)
{
  GstBufferPoolAcquireParams params = { .flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT };
  gboolean was_active = gst_buffer_pool_is_active (pool);
  D3D11_TEXTURE2D_DESC desc = { 0 };
  GstBuffer *buffer = NULL;

  if (gst_buffer_pool_set_active (pool, TRUE) &&
      gst_buffer_pool_acquire_buffer (pool, &buffer, &params) == GST_FLOW_OK)
    desc = describe (gst_buffer_peek_memory (buffer, 0));
  gst_clear_buffer (&buffer);
  gst_buffer_pool_set_active (pool, was_active);
  return desc;
}

static GstD3D11Device *
find_pool_device (GstCLPeerDevices *peers, GstBufferPool *proposed)
{
  if (proposed)
    return GST_D3D11_BUFFER_POOL (proposed)->device;
  if (!DEVICE_OF (peers))
    DEVICE_OF (peers) =
        GST_OBJECT_CAST (gst_d3d11_device_new (0, D3D11_CREATE_DEVICE_BGRA_SUPPORT));
  return GST_D3D11_DEVICE_CAST (DEVICE_OF (peers));
}

/* An encoder takes a texture as it is if that is of its own device and at least of its own pool's
 * size. The flags are those that encoders, shaders and Intel's OpenCL need. */
static GstBufferPool *
make_pool (GstCLPeerDevices *peers, GstBufferPool *offered, GstCaps *caps)
{
  GstBufferPool *proposed = offered && GST_IS_D3D11_BUFFER_POOL (offered) ? offered : NULL;
  GstD3D11Device *device = find_pool_device (peers, proposed);
  GstD3D11Format format;
  GstVideoInfo info;

  if (!device || !gst_video_info_from_caps (&info, caps) ||
      !gst_d3d11_device_get_format (device, GST_VIDEO_INFO_FORMAT (&info), &format))
    return NULL;

  D3D11_TEXTURE2D_DESC theirs = proposed ? sample_texture (proposed) : (D3D11_TEXTURE2D_DESC){ 0 };
  UINT uses = D3D11_BIND_SHADER_RESOURCE | theirs.BindFlags |
      (format.format_support[0] & D3D11_FORMAT_SUPPORT_RENDER_TARGET ? D3D11_BIND_RENDER_TARGET
                                                                     : 0);
  GstVideoAlignment padding = { .padding_right = MAX ((gint) theirs.Width - info.width, 0),
    .padding_bottom = MAX ((gint) theirs.Height - info.height, 0) };
  GstD3D11AllocationParams *params = gst_d3d11_allocation_params_new (
      device, &info, GST_D3D11_ALLOCATION_FLAG_DEFAULT, uses, D3D11_RESOURCE_MISC_SHARED);
  GstBufferPool *pool = gst_d3d11_buffer_pool_new (device);
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_d3d11_allocation_params_alignment (params, &padding);
  gst_buffer_pool_config_set_d3d11_allocation_params (config, params);
  gst_d3d11_allocation_params_free (params);
  return gst_cl_pool_configured (pool, config, caps);
}

const GstCLInterop gst_cl_d3d11_interop = { "d3d11", GST_CAPS_FEATURE_MEMORY_D3D11_MEMORY, FORMATS,
  holds, can_share, open_frame, make_pool, .proposes_pool = TRUE, .query_peer = query_peer,
  match_device, context_properties };
