/* VA surfaces of the va plugin and of gstreamer-vaapi, by cl_intel_va_api_media_sharing.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "interop.h"

#include <CL/cl_va_api_media_sharing_intel.h>
#include <gst/va/gstva.h>
#include <unistd.h>
#include <va/va_drmcommon.h>

#define FORMATS "NV12, P010_10LE, P016_LE"
#define VA_DISPLAY(peers) (*gst_cl_peer_devices_get (peers, &gst_cl_va_interop))
#define VAAPI_DISPLAY(peers) (*gst_cl_peer_devices_get (peers, &gst_cl_vaapi_interop))
#define LINEAR_MODIFIER 0
#define VAAPI_MAP_SURFACE (GST_MAP_FLAG_LAST << 1)

extern const GstCLInterop gst_cl_va_interop, gst_cl_vaapi_interop;

/* The displays of both plugins have this property. */
static GstCLSharing
context_properties (GstObject *owner)
{
  gpointer display = NULL;

  if (owner)
    g_object_get (owner, "va-display", &display, NULL);
  return (GstCLSharing){ CL_CONTEXT_VA_API_DISPLAY_INTEL, (cl_context_properties) display, owner };
}

static gboolean
match_device (const GstCLDevice *device, GstObject *owner)
{
  gpointer display = (gpointer) context_properties (owner).value;
  clGetDeviceIDsFromVA_APIMediaAdapterINTEL_fn list =
      gst_cl_find_function (device, "clGetDeviceIDsFromVA_APIMediaAdapterINTEL");
  cl_device_id ids[16] = { 0 };

  if (!list || !gst_cl_device_has_extension (device, "cl_intel_va_api_media_sharing"))
    return FALSE;
  if (!display)
    return TRUE;
  list (device->platform, CL_VA_API_DISPLAY_INTEL, display, CL_PREFERRED_DEVICES_FOR_VA_API_INTEL,
      G_N_ELEMENTS (ids), ids, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (ids); i++) {
    if (ids[i] == device->id)
      return TRUE;
  }
  return FALSE;
}

static gboolean
check_display (GstCLContext *context, gpointer owner, GError **why)
{
  GstCLSharing sharing = context_properties (owner);

  if (!match_device (context->device, NULL))
    return gst_cl_cannot_share (why, "the device lacks cl_intel_va_api_media_sharing");
  return (sharing.value && sharing.value == gst_cl_context_get_property (context, sharing.name)) ||
      gst_cl_cannot_share (why,
          "the OpenCL context was not made for the surfaces' VA display, which may be another "
          "GPU's");
}

/* Intel's driver takes the offsets of a surface from VA, but works out its pitch by its own rules.
 * For tiles both follow the same rules. A linear surface can have any pitch, and would be sheared.
 */
static gboolean
check_pitches (const GstCLImport *import, VASurfaceID surface, GError **why)
{
  VADisplay display =
      (VADisplay) gst_cl_context_get_property (import->context, CL_CONTEXT_VA_API_DISPLAY_INTEL);
  VADRMPRIMESurfaceDescriptor layout;

  /* That driver takes a surface that cannot be exported for tiled. */
  if (vaExportSurfaceHandle (display, surface, VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2,
          VA_EXPORT_SURFACE_READ_WRITE | VA_EXPORT_SURFACE_SEPARATE_LAYERS,
          &layout) != VA_STATUS_SUCCESS)
    return TRUE;
  for (guint i = 0; i < layout.num_objects; i++)
    close (layout.objects[i].fd);
  if (layout.objects[0].drm_format_modifier != LINEAR_MODIFIER)
    return TRUE;

  for (guint p = 0; p < MIN (layout.num_layers, import->n_objects); p++) {
    size_t pitch;

    if (!GST_CL_CALL (why, clGetImageInfo, import->objects[p], CL_IMAGE_ROW_PITCH, sizeof pitch,
            &pitch, NULL))
      return FALSE;
    if (pitch != layout.layers[p].pitch[0])
      return gst_cl_cannot_share (why,
          "the OpenCL driver takes the pitch of a linear surface for %zu bytes, and VA's is %u",
          pitch, layout.layers[p].pitch[0]);
  }
  return TRUE;
}

static gboolean
import_surface (GstCLImport *import, gconstpointer data, GError **error)
{
  clCreateFromVA_APIMediaSurfaceINTEL_fn create =
      gst_cl_find_function (import->context->device, "clCreateFromVA_APIMediaSurfaceINTEL");
  VASurfaceID surface = *(const VASurfaceID *) data;
  cl_int status = CL_SUCCESS;

  import->blocks = TRUE;
  import->acquire = "clEnqueueAcquireVA_APIMediaSurfacesINTEL";
  import->release = "clEnqueueReleaseVA_APIMediaSurfacesINTEL";
  for (; import->n_objects < 2; import->n_objects++) {
    import->objects[import->n_objects] =
        create (import->context->handle, CL_MEM_READ_WRITE, &surface, import->n_objects, &status);
    if (!import->objects[import->n_objects])
      return gst_cl_check (
          status ? status : CL_INVALID_VALUE, "clCreateFromVA_APIMediaSurfaceINTEL", error);
  }
  return check_pitches (import, surface, error);
}

/* Without an @owner that dies with the surface, the images are made anew for each frame, since IDs
 * are used again. */
static gboolean
open_surface (GstCLForeignFrame *foreign, GstCLFrame *frame, VASurfaceID surface, GstMemory *owner,
    GError **why)
{
  const GstCLLayout *layout = &frame->layout;
  const GstVideoInfo *info = &frame->info;

  if (layout->n_planes != 2 || !layout->sub_y[1] || layout->channel[1] != 0)
    return gst_cl_cannot_share (why, "VA sharing has " FORMATS ", but not %s", info->finfo->name);

  foreign->imports[0] =
      gst_cl_import_acquire (frame->queue, surface, owner, import_surface, &surface, why);
  if (!foreign->imports[0])
    return FALSE;

  frame->images = TRUE;
  frame->x = foreign->geometry.x;
  frame->y = foreign->geometry.y;
  for (guint p = 0; p < 2; p++) {
    cl_mem image = foreign->imports[0]->objects[p];
    size_t width, height, needed_width = gst_cl_layout_width (layout, p, info->width),
                          needed_height = gst_cl_layout_height (layout, p, info->height);

    if (!GST_CL_CALL (why, clGetImageInfo, image, CL_IMAGE_WIDTH, sizeof width, &width, NULL) ||
        !GST_CL_CALL (why, clGetImageInfo, image, CL_IMAGE_HEIGHT, sizeof height, &height, NULL))
      return FALSE;
    /* Intel's driver rounds the chroma of an odd size down. */
    if (width < needed_width + (frame->x >> p) || height < needed_height + (frame->y >> p))
      return gst_cl_cannot_share (
          why, "the driver gives only %zu×%zu of plane %u", width, height, p);
    frame->has_margins |= width != needed_width || height != needed_height;
    gst_cl_foreign_frame_set_plane (frame, p, image, 0);
  }
  return TRUE;
}

static gboolean
va_holds (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) > 0 && gst_va_buffer_get_surface (buffer) != VA_INVALID_ID;
}

static gboolean
va_can_share (GstCLContext *context, GstCLPeerDevices *peers, GError **why)
{
  return check_display (context, VA_DISPLAY (peers) ? VA_DISPLAY (peers) : context->owner, why);
}

static gboolean
va_open (GstCLForeignFrame *foreign, GstCLFrame *frame, GError **why)
{
  GstMemory *memory = gst_buffer_peek_memory (frame->buffer, 0);
  gboolean owns = !memory->parent && gst_memory_is_type (memory, GST_ALLOCATOR_VASURFACE);

  return check_display (frame->context, gst_va_buffer_peek_display (frame->buffer), why) &&
      open_surface (
          foreign, frame, gst_va_buffer_get_surface (frame->buffer), owns ? memory : NULL, why);
}

/* Takes @allocator. */
static GstBufferPool *
pool_new (GstAllocator *allocator, GstCaps *caps)
{
  GstBufferPool *pool = gst_va_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_allocator (config, allocator, NULL);
  gst_buffer_pool_config_set_va_allocation_params (
      config, VA_SURFACE_ATTRIB_USAGE_HINT_GENERIC, GST_VA_FEATURE_AUTO);
  gst_object_unref (allocator);
  return gst_cl_pool_configured (pool, config, caps);
}

GstBufferPool *
gst_cl_va_dma_buf_pool_new (GstCLPeerDevices *peers, GstCaps *caps)
{
  return VA_DISPLAY (peers)
      ? pool_new (gst_va_dmabuf_allocator_new (GST_VA_DISPLAY (VA_DISPLAY (peers))), caps)
      : NULL;
}

static GstBufferPool *
va_make_pool (GstCLPeerDevices *peers, GstBufferPool *proposed, GstCaps *caps)
{
  GstVideoInfo info;

  if (proposed && GST_IS_VA_POOL (proposed))
    return gst_cl_pool_configured (gst_object_ref (proposed), NULL, caps);
  if (!VA_DISPLAY (peers) || !gst_video_info_from_caps (&info, caps))
    return NULL;

  GArray *formats = g_array_new (FALSE, FALSE, sizeof (GstVideoFormat));
  g_array_append_val (formats, info.finfo->format);
  return pool_new (gst_va_allocator_new (GST_VA_DISPLAY (VA_DISPLAY (peers)), formats), caps);
}

static GstObject *
va_query_peer (GstPad *pad)
{
  return gst_cl_query_peer_object (pad, "gst.va.display.handle", "gst-display");
}

const GstCLInterop gst_cl_va_interop = { "va", "memory:VAMemory", FORMATS, va_holds, va_can_share,
  va_open, va_make_pool, .query_peer = va_query_peer, match_device, context_properties };

/* gstreamer-vaapi has no public library, so all of this goes by names. */

static gboolean
vaapi_holds (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 &&
      gst_memory_is_type (gst_buffer_peek_memory (buffer, 0), "GstVaapiVideoMemory");
}

static gboolean
vaapi_can_share (GstCLContext *context, GstCLPeerDevices *peers, GError **why)
{
  return check_display (context, VAAPI_DISPLAY (peers), why);
}

static gboolean
vaapi_open (GstCLForeignFrame *foreign, GstCLFrame *frame, GError **why)
{
  GstMemory *memory = gst_buffer_peek_memory (frame->buffer, 0);
  GstMapInfo map;

  if (!vaapi_can_share (frame->context, foreign->peers, why))
    return FALSE;
  if (!gst_memory_map (memory, &map, VAAPI_MAP_SURFACE))
    return gst_cl_cannot_share (why, "gstreamer-vaapi does not give the surface");

  /* While another thread has the pixels mapped, the map gives those. Unlike them, the field that
   * holds the ID is not aligned. */
  gboolean is_id = (gsize) map.data % 16 != 0;
  VASurfaceID surface = *(const VASurfaceID *) map.data;

  gst_memory_unmap (memory, &map);
  return is_id ? open_surface (foreign, frame, surface, NULL, why)
               : gst_cl_cannot_share (why, "another element has the surface mapped");
}

/* A consumer takes only buffers of this one kind of pool, and vaapipostproc proposes none. */
static GstBufferPool *
vaapi_make_pool (GstCLPeerDevices *peers, GstBufferPool *proposed, GstCaps *caps)
{
  GType type = g_type_from_name ("GstVaapiVideoBufferPool");
  GstBufferPool *pool = NULL;

  if (proposed && G_OBJECT_TYPE (proposed) == type)
    pool = gst_object_ref (proposed);
  else if (type && VAAPI_DISPLAY (peers))
    pool = gst_object_ref_sink (g_object_new (type, "display", VAAPI_DISPLAY (peers), NULL));
  else
    return NULL;

  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_add_option (config, "GstBufferPoolOptionVaapiVideoMeta");
  return gst_cl_pool_configured (pool, config, caps);
}

/* A buffer from the pool has no surface yet. A map with no flags attaches one and copies nothing,
 * and its scratch image is only unmapped for a reader. */
static gboolean
vaapi_ready_output (GstBuffer *buffer)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  GstMapInfo map = { 0 };
  gpointer data;
  gint stride;

  if (!meta || !gst_video_meta_map (meta, 0, &map, &data, &stride, 0))
    return FALSE;
  map.flags = GST_MAP_READ;
  return gst_video_meta_unmap (meta, 0, &map);
}

static GstObject *
vaapi_query_peer (GstPad *pad)
{
  return gst_cl_query_peer_object (pad, "gst.vaapi.Display", "gst.vaapi.Display.GObject");
}

const GstCLInterop gst_cl_vaapi_interop = { "va", "memory:VASurface", FORMATS, vaapi_holds,
  vaapi_can_share, vaapi_open, vaapi_make_pool, .ready_output = vaapi_ready_output,
  vaapi_query_peer, match_device, context_properties };
