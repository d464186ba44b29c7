/* The stand-in OpenCL.dll: a vendor's extensions, and contexts for a Direct3D 11 device. */
#include "opencl.h"

typedef struct {
  cl_context handle;
  ID3D11Device *device;
  gint n_references;
  cl_context_properties properties[16];
  gsize size; /* of those */
} Context;

static GMutex lock;
static GSList *contexts;

gboolean
is_vendor (const char *name)
{
  return g_strcmp0 (g_getenv ("STAND_IN_VENDOR"), name) == 0;
}

static const char *
get_extensions (void)
{
  return is_vendor ("intel")  ? " cl_khr_d3d11_sharing cl_intel_d3d11_nv12_media_sharing"
      : is_vendor ("amd")     ? " cl_khr_d3d11_sharing cl_amd_planar_yuv"
      : is_vendor ("khronos") ? " cl_khr_d3d11_sharing"
      : is_vendor ("nvidia")  ? " cl_nv_d3d11_sharing"
                              : "";
}

static cl_int
answer (gconstpointer data, gsize size, size_t room, void *value, size_t *size_out)
{
  if (value && room < size)
    return CL_INVALID_VALUE;
  if (value)
    memcpy (value, data, size);
  if (size_out)
    *size_out = size;
  return CL_SUCCESS;
}

cl_int CL_API_CALL
clGetDeviceInfo (cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size)
{
  size_t length = 0;

  if (name != CL_DEVICE_EXTENSIONS)
    return WINE (clGetDeviceInfo) (device, name, room, value, size);

  WINE (clGetDeviceInfo) (device, name, 0, NULL, &length);

  g_autofree char *own = g_malloc0 (length + 1);
  cl_int status = WINE (clGetDeviceInfo) (device, name, length, own, NULL);
  g_autofree char *text = g_strconcat (own, get_extensions (), NULL);
  return status == CL_SUCCESS ? answer (text, strlen (text) + 1, room, value, size) : status;
}

/* The platform's first device plays the GPU of every Direct3D 11 device. */
static cl_device_id
find_gpu (cl_platform_id platform)
{
  cl_device_id device = NULL;

  clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  return device;
}

static gboolean
is_device (gpointer object)
{
  IUnknown *device = NULL;

  return object &&
      SUCCEEDED (
          IUnknown_QueryInterface ((IUnknown *) object, &IID_ID3D11Device, (void **) &device)) &&
      IUnknown_Release (device) > 0;
}

static cl_int CL_API_CALL
list_devices (cl_platform_id platform, cl_uint source, void *object, cl_uint set, cl_uint room,
    cl_device_id *devices, cl_uint *count)
{
  if (source != CL_D3D11_DEVICE_KHR || !is_device (object) ||
      (set != CL_PREFERRED_DEVICES_FOR_D3D11_KHR && set != CL_ALL_DEVICES_FOR_D3D11_KHR) ||
      (devices ? room == 0 : !count))
    return stand_in_violation (CL_INVALID_VALUE, "the arguments name no Direct3D 11 device's GPUs");
  if (devices)
    devices[0] = find_gpu (platform);
  if (count)
    *count = 1;
  return CL_SUCCESS;
}

void *CL_API_CALL
clGetExtensionFunctionAddressForPlatform (cl_platform_id platform, const char *name)
{
  const char *suffix = is_vendor ("nvidia") ? "NV" : *get_extensions () ? "KHR" : NULL;
  const char *amd = is_vendor ("amd") ? "AMD" : NULL;
  const struct {
    const char *stem, *suffix;
    gpointer function;
  } functions[] = {
    { "clGetDeviceIDsFromD3D11", suffix, list_devices },
    { "clCreateFromD3D11Texture2D", suffix, create_from_texture },
    { "clEnqueueAcquireD3D11Objects", suffix, acquire_images },
    { "clEnqueueReleaseD3D11Objects", suffix, release_images },
    { "clGetPlaneFromImage", amd, get_plane_amd },
    { "clConvertImage", amd, convert_image_amd },
  };

  for (guint i = 0; i < G_N_ELEMENTS (functions); i++) {
    if (g_str_has_prefix (name, functions[i].stem) &&
        g_strcmp0 (name + strlen (functions[i].stem), functions[i].suffix) == 0)
      return functions[i].function;
  }
  return NULL;
}

/* Under the lock. */
static Context *
find_context (cl_context handle)
{
  GSList *item = contexts;

  while (item && ((Context *) item->data)->handle != handle)
    item = item->next;
  return item ? item->data : NULL;
}

ID3D11Device *
find_context_device (cl_context handle)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const Context *context = find_context (handle);

  return context ? context->device : NULL;
}

cl_context CL_API_CALL
clCreateContext (const cl_context_properties *properties, cl_uint n_devices,
    const cl_device_id *devices,
    void (CL_CALLBACK *notify) (const char *, const void *, size_t, void *), void *data,
    cl_int *status)
{
  Context made = { .n_references = 1, .size = sizeof *properties };
  cl_context_properties known[G_N_ELEMENTS (made.properties)] = { 0 }, *next = known;
  cl_platform_id platform;

  for (guint i = 0; properties && properties[i] && i + 2 < G_N_ELEMENTS (known); i += 2) {
    memcpy (made.properties + i, properties + i, 2 * sizeof *properties);
    made.size += 2 * sizeof *properties;
    if (properties[i] == CL_CONTEXT_D3D11_DEVICE_KHR && *get_extensions ()) {
      made.device = (ID3D11Device *) properties[i + 1];
    } else {
      *next++ = properties[i];
      *next++ = properties[i + 1];
    }
  }
  clGetDeviceInfo (devices[0], CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  if (made.device &&
      (!is_device (made.device) || n_devices != 1 || *devices != find_gpu (platform))) {
    *status = stand_in_violation (CL_INVALID_D3D11_DEVICE_KHR, "a context is for another GPU");
    return NULL;
  }

  made.handle = WINE (clCreateContext) (known, n_devices, devices, notify, data, status);
  if (made.handle && made.device) {
    g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

    ID3D11Device_AddRef (made.device);
    contexts = g_slist_prepend (contexts, g_memdup2 (&made, sizeof made));
    g_atomic_int_inc (&stand_in ()->contexts);
  }
  return made.handle;
}

cl_int CL_API_CALL
clGetContextInfo (cl_context handle, cl_context_info name, size_t room, void *value, size_t *size)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const Context *context = name == CL_CONTEXT_PROPERTIES ? find_context (handle) : NULL;

  return context ? answer (context->properties, context->size, room, value, size)
                 : WINE (clGetContextInfo) (handle, name, room, value, size);
}

static void
count_reference (cl_context handle, gint change)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Context *context = find_context (handle);

  if (!context)
    return;
  context->n_references += change;
  if (context->n_references > 0)
    return;
  contexts = g_slist_remove (contexts, context);
  ID3D11Device_Release (context->device);
  g_atomic_int_add (&stand_in ()->contexts, -1);
  g_free (context);
}

cl_int CL_API_CALL
clRetainContext (cl_context handle)
{
  count_reference (handle, 1);
  return WINE (clRetainContext) (handle);
}

cl_int CL_API_CALL
clReleaseContext (cl_context handle)
{
  count_reference (handle, -1);
  return WINE (clReleaseContext) (handle);
}
