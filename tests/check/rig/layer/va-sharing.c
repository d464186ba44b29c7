/* cl_intel_va_api_media_sharing, on the software VA driver's surfaces. */
#include "imports.h"

#include <CL/cl_va_api_media_sharing_intel.h>

#define MAX_PROPERTIES 16

typedef struct {
  void *display;
  gboolean user_sync;
  /* As the application gave them, and without those that the real driver does not know. */
  cl_context_properties given[MAX_PROPERTIES], passed[MAX_PROPERTIES];
  guint n_given;
} Sharing;

static cl_icd_dispatch next;
/* An entry lasts until another context gets the same address. */
static GHashTable *contexts;

static gboolean
serves (void *display)
{
  RIG_LOCK_GPU ();

  if (rig_is_display (display))
    return !rig_has_mode (RIG_FOREIGN_DISPLAY);
  rig_violation ("%p is not an open VADisplay, and Intel's driver would abort", display);
  return FALSE;
}

static cl_int
get_devices (cl_platform_id platform, cl_va_api_device_source_intel source, void *display,
    cl_va_api_device_set_intel set, cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
  cl_int fault = rig_enter_call ("clGetDeviceIDsFromVA_APIMediaAdapterINTEL");

  if (fault)
    return fault;
  if (source != CL_VA_API_DISPLAY_INTEL ||
      (set != CL_PREFERRED_DEVICES_FOR_VA_API_INTEL && set != CL_ALL_DEVICES_FOR_VA_API_INTEL))
    return CL_INVALID_VALUE;
  if (!serves (display))
    return CL_DEVICE_NOT_FOUND;
  return next.clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, capacity, devices, count);
}

static Sharing
read_properties (const cl_context_properties *property)
{
  Sharing sharing = { 0 };
  guint n_passed = 0;

  for (; property && *property; property += 2) {
    g_assert (sharing.n_given + 2 < MAX_PROPERTIES);
    sharing.given[sharing.n_given++] = property[0];
    sharing.given[sharing.n_given++] = property[1];

    if (*property == CL_CONTEXT_VA_API_DISPLAY_INTEL && rig_has_mode (RIG_VA_SHARING)) {
      sharing.display = (void *) property[1];
    } else if (*property == CL_CONTEXT_INTEROP_USER_SYNC) {
      sharing.user_sync = property[1] != CL_FALSE;
    } else {
      sharing.passed[n_passed++] = property[0];
      sharing.passed[n_passed++] = property[1];
    }
  }
  return sharing;
}

static cl_context
create_context (const cl_context_properties *properties, cl_uint n_devices,
    const cl_device_id *devices, void (*callback) (const char *, const void *, size_t, void *),
    void *data, cl_int *error)
{
  Sharing sharing = read_properties (properties);

  if (sharing.display && !serves (sharing.display))
    return rig_refuse (CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL, error);

  cl_context context = next.clCreateContext (
      sharing.passed[0] ? sharing.passed : NULL, n_devices, devices, callback, data, error);
  RIG_LOCK_GPU ();
  if (context)
    g_hash_table_insert (contexts, context, g_memdup2 (&sharing, sizeof sharing));
  return context;
}

static Sharing
sharing_of (cl_context context)
{
  RIG_LOCK_GPU ();
  const Sharing *sharing = g_hash_table_lookup (contexts, context);

  return sharing ? *sharing : (Sharing){ 0 };
}

static cl_int
get_context_info (cl_context context, INFO_PARAMS)
{
  Sharing sharing = sharing_of (context);

  if (name == CL_CONTEXT_PROPERTIES && sharing.n_given > 0)
    return ANSWER_BYTES (sharing.given, (sharing.n_given + 1) * sizeof *sharing.given);
  return next.clGetContextInfo (context, INFO_ARGS);
}

static cl_int
check_plane (const RigSurface *surface, cl_uint plane)
{
  if (!surface) {
    rig_violation ("an image is asked of a surface that the context's display does not have");
    return CL_INVALID_VA_API_MEDIA_SURFACE_INTEL;
  }
  if (plane > 1)
    return CL_INVALID_VALUE;
  if (surface->plane_is_shared[plane]) {
    rig_violation ("plane %u of surface %u already has an image", plane, surface->id);
    return CL_INVALID_VA_API_MEDIA_SURFACE_INTEL;
  }
  if (surface->picture.sample_size > 1 && rig_has_mode (RIG_NV12_SHARING_ONLY))
    return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
  return CL_SUCCESS;
}

/* Intel's driver takes a surface's offsets from VA, but works out the pitch from the width. */
static RigPicture
believed_layout (RigPicture picture)
{
  for (guint plane = 0; plane < 2 && !picture.tiled && rig_has_mode (RIG_OWN_PITCH); plane++)
    picture.pitches[plane] = (rig_plane_row_size (&picture, plane) + 63) / 64 * 64;
  return picture;
}

static cl_int
get_image_info (cl_mem image, INFO_PARAMS)
{
  RIG_LOCK_GPU ();
  const Import *import = rig_find_import (image);

  if (name == CL_IMAGE_ROW_PITCH && import && import->surface)
    return ANSWER (size_t, import->picture.pitches[import->plane]);
  return next.clGetImageInfo (image, INFO_ARGS);
}

static cl_mem
create_shadow (
    cl_context context, cl_mem_flags flags, RigSurface *surface, cl_uint plane, cl_int *error)
{
  const RigPicture *picture = &surface->picture;
  cl_image_format format = { plane == 0 ? CL_R : CL_RG,
    picture->sample_size == 1 ? CL_UNORM_INT8 : CL_UNORM_INT16 };
  cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, rig_plane_width (picture, plane),
    rig_plane_height (picture, plane) };
  cl_mem mem = next.clCreateImage (context, flags, &format, &desc, NULL, error);
  /* Debian 12's PoCL has no images of two channels. */
  gboolean is_padded = !mem && plane == 1;

  format.image_channel_order = CL_RGBA;
  return rig_add_import (&(Import){
      .kind = IMPORT_VA,
      .context = context,
      .mem = is_padded ? next.clCreateImage (context, flags, &format, &desc, NULL, error) : mem,
      .padded_texel = is_padded ? 2 * picture->sample_size : 0,
      .read_only = flags == CL_MEM_READ_ONLY,
      .surface = rig_surface_ref (surface),
      .plane = plane,
      .picture = believed_layout (*picture),
      .owned_fd = -1,
      .row_size = rig_plane_row_size (picture, plane),
      .n_rows = desc.image_height,
  });
}

static cl_mem
import_plane (cl_context context, cl_mem_flags flags, VASurfaceID id, cl_uint plane, cl_int *error)
{
  RIG_LOCK_GPU ();
  RigSurface *surface = rig_surface_find (sharing_of (context).display, id);
  cl_int status = check_plane (surface, plane);

  if (status != CL_SUCCESS)
    return rig_refuse (status, error);
  return create_shadow (context, flags, surface, plane, error);
}

static cl_mem
create_from_surface (
    cl_context context, cl_mem_flags flags, VASurfaceID *id, cl_uint plane, cl_int *error)
{
  cl_int fault = rig_enter_call ("clCreateFromVA_APIMediaSurfaceINTEL");

  if (fault)
    return rig_refuse (fault, error);
  if (flags != CL_MEM_READ_ONLY && flags != CL_MEM_WRITE_ONLY && flags != CL_MEM_READ_WRITE)
    return rig_refuse (CL_INVALID_VALUE, error);

  cl_mem image = import_plane (context, flags, id ? *id : VA_INVALID_SURFACE, plane, error);
  rig_track (RIG_CL_MEM, image);
  return image;
}

static gboolean
user_syncs (cl_command_queue queue)
{
  cl_context context = NULL;

  next.clGetCommandQueueInfo (queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
  return sharing_of (context).user_sync;
}

static void
order_after_va (cl_mem mem, gboolean user_sync)
{
  RIG_LOCK_GPU ();
  const Import *import = rig_find_import (mem);

  if (!import || !import->surface)
    return;
  if (!user_sync)
    rig_finish_job (import->surface->last_job);
  else if (!rig_job_is_finished (import->surface->last_job))
    rig_violation ("surface %u is acquired before VA's work on it has ended", import->surface->id);
}

static cl_int
acquire (HANDOVER_PARAMS)
{
  cl_int fault = rig_enter_call ("clEnqueueAcquireVA_APIMediaSurfacesINTEL");

  if (fault)
    return fault;
  for (cl_uint i = 0; mems && i < n_mems; i++)
    order_after_va (mems[i], user_syncs (queue));
  return rig_acquire_imports (IMPORT_VA, HANDOVER_ARGS);
}

static cl_int
release (HANDOVER_PARAMS)
{
  cl_int status = rig_enter_call ("clEnqueueReleaseVA_APIMediaSurfacesINTEL");

  if (status == CL_SUCCESS)
    status = rig_release_imports (IMPORT_VA, HANDOVER_ARGS);
  /* Intel's driver too orders later VA work by blocking here. */
  if (status == CL_SUCCESS && !user_syncs (queue))
    status = next.clFinish (queue);
  return status;
}

void
rig_install_va_sharing (cl_icd_dispatch *table)
{
  contexts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  next = *table;
  table->clCreateContext = create_context;
  table->clGetContextInfo = get_context_info;
  table->clGetImageInfo = get_image_info;
  rig_offer_function (RIG_VA_SHARING, "clGetDeviceIDsFromVA_APIMediaAdapterINTEL", get_devices);
  rig_offer_function (RIG_VA_SHARING, "clCreateFromVA_APIMediaSurfaceINTEL", create_from_surface);
  rig_offer_function (RIG_VA_SHARING, "clEnqueueAcquireVA_APIMediaSurfacesINTEL", acquire);
  rig_offer_function (RIG_VA_SHARING, "clEnqueueReleaseVA_APIMediaSurfacesINTEL", release);
}
