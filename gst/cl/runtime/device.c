/* The OpenCL devices of this machine, and the choice among them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "device.h"

#include <CL/cl_ext.h>

#define MAX_PLATFORMS 32
#define MAX_DEVICES 64
#define GPU_DRIVERS "(on Debian and Ubuntu: intel-opencl-icd, mesa-opencl-icd or nvidia-opencl-icd)"

static gboolean
get_text (cl_device_id id, cl_device_info what, gchar **text, GError **error)
{
  size_t size;

  if (!GST_CL_CALL (error, clGetDeviceInfo, id, what, 0, NULL, &size))
    return FALSE;
  *text = g_malloc0 (size + 1);
  return GST_CL_CALL (error, clGetDeviceInfo, id, what, size, *text, NULL);
}

#define GET(what, value) \
  GST_CL_CALL (error, clGetDeviceInfo, id, what, sizeof (value), &(value), NULL)

GstCLDevice *
gst_cl_device_new (cl_device_id id, GError **error)
{
  g_autoptr (GstCLDevice) device = g_new0 (GstCLDevice, 1);
  g_autofree gchar *extensions = NULL, *version = NULL;
  gchar platform_name[256] = "";
  cl_device_type type;
  cl_device_fp_config floats;
  cl_bool unified, images;
  cl_uint units, megahertz, lanes;

  if (!GET (CL_DEVICE_PLATFORM, device->platform) || !GET (CL_DEVICE_TYPE, type) ||
      !GET (CL_DEVICE_HOST_UNIFIED_MEMORY, unified) || !GET (CL_DEVICE_IMAGE_SUPPORT, images) ||
      !GET (CL_DEVICE_MAX_COMPUTE_UNITS, units) ||
      !GET (CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz) ||
      !GET (CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, lanes) ||
      !GET (CL_DEVICE_SINGLE_FP_CONFIG, floats) ||
      !GET (CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size) ||
      !get_text (id, CL_DEVICE_NAME, &device->name, error) ||
      !get_text (id, CL_DEVICE_EXTENSIONS, &extensions, error) ||
      !get_text (id, CL_DRIVER_VERSION, &version, error) ||
      !GST_CL_CALL (error, clGetPlatformInfo, device->platform, CL_PLATFORM_NAME,
          sizeof platform_name, platform_name, NULL))
    return NULL;

  device->id = id;
  device->platform_name = g_strdup (platform_name);
  device->extensions = g_strsplit (extensions, " ", -1);
  device->is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
  device->is_cpu = (type & CL_DEVICE_TYPE_CPU) && !device->is_gpu;
  device->is_vector_cpu = device->is_cpu && lanes > 1;
  device->has_few_registers = !device->is_vector_cpu &&
      !gst_cl_device_has_extension (device, "cl_nv_device_attribute_query");
  device->has_fma = (floats & CL_FP_FMA) != 0;
  device->quirks = gst_cl_find_quirks (platform_name, version);
  device->shares_host_memory = unified;
  device->has_images = images;
  device->throughput = (guint64) units * megahertz;
  return g_steal_pointer (&device);
}

void
gst_cl_device_free (GstCLDevice *device)
{
  g_free (device->name);
  g_free (device->platform_name);
  g_strfreev (device->extensions);
  g_free (device);
}

gboolean
gst_cl_device_has_extension (const GstCLDevice *device, const gchar *extension)
{
  return g_strv_contains ((const gchar *const *) device->extensions, extension);
}

static gboolean
add_devices (GPtrArray *devices, cl_platform_id platform, GError **error)
{
  cl_device_id ids[MAX_DEVICES];
  cl_uint count = 0;
  cl_int status = clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);

  if (status == CL_DEVICE_NOT_FOUND)
    return TRUE;
  if (!gst_cl_check (status, "clGetDeviceIDs", error))
    return FALSE;

  for (guint i = 0; i < MIN (count, MAX_DEVICES); i++) {
    GstCLDevice *device = gst_cl_device_new (ids[i], error);

    if (!device)
      return FALSE;
    g_ptr_array_add (devices, device);
  }
  return TRUE;
}

/* Appends a line that names @platform, which has no device. */
static void
describe_empty_platform (GString *text, cl_platform_id platform)
{
  gchar name[256] = "";

  if (clGetPlatformInfo (platform, CL_PLATFORM_NAME, sizeof name, name, NULL) != CL_SUCCESS)
    g_strlcpy (name, "A platform that gives no name", sizeof name);
  g_string_append_printf (text, "\n  %s", name);
  if (gst_cl_find_remedy (name))
    g_string_append_printf (text, ": %s", gst_cl_find_remedy (name));
}

static void
set_no_device_error (const cl_platform_id *platforms, guint count, GError **error)
{
  g_autoptr (GString) empty = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    describe_empty_platform (empty, platforms[i]);
  if (count > 0)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "There is no OpenCL device. These platforms are installed, but offer none:%s\n"
        "If your GPU's driver is not among them, install it " GPU_DRIVERS,
        empty->str);
  else
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "There is no OpenCL device. Install your GPU's OpenCL driver " GPU_DRIVERS
        ", or pocl-opencl-icd to run on the CPU");
}

GPtrArray *
gst_cl_device_list (gchar **omission, GError **error)
{
  g_autoptr (GPtrArray) devices =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_device_free);
  g_autoptr (GError) failure = NULL;
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;

  /* Drivers start up in these calls, and not all of them can do that on two threads. */
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  cl_int status = clGetPlatformIDs (MAX_PLATFORMS, platforms, &count);
  if (status != CL_PLATFORM_NOT_FOUND_KHR && !gst_cl_check (status, "clGetPlatformIDs", error))
    return NULL;

  /* A broken driver must not hide the others. */
  for (guint i = 0; i < MIN (count, MAX_PLATFORMS); i++)
    add_devices (devices, platforms[i], failure ? NULL : &failure);

  if (devices->len > 0) {
    *omission =
        failure ? g_strdup_printf ("\nA driver is left out: %s", failure->message) : g_strdup ("");
    return g_steal_pointer (&devices);
  }
  if (failure)
    g_propagate_error (error, g_steal_pointer (&failure));
  else
    set_no_device_error (platforms, MIN (count, MAX_PLATFORMS), error);
  return NULL;
}

static gboolean
contains (const gchar *text, const gchar *part)
{
  g_autofree gchar *lower_text = g_ascii_strdown (text, -1);
  g_autofree gchar *lower_part = g_ascii_strdown (part, -1);

  return strstr (lower_text, lower_part) != NULL;
}

static gboolean
admits (const gchar *selector, const GstCLDevice *device, guint index)
{
  guint64 number;

  if (!selector)
    return TRUE;
  if (g_ascii_strcasecmp (selector, "gpu") == 0)
    return device->is_gpu;
  if (g_ascii_strcasecmp (selector, "cpu") == 0)
    return device->is_cpu;
  /* A larger number is part of a name, such as "4090". */
  if (g_ascii_string_to_unsigned (selector, 10, 0, MAX_DEVICES - 1, &number, NULL))
    return number == index;
  return contains (device->name, selector) || contains (device->platform_name, selector);
}

/* Compute units mean different things to different vendors, so they only break ties. */
static gint
compare_devices (gconstpointer first, gconstpointer second)
{
  const GstCLDevice *a = *(GstCLDevice *const *) first, *b = *(GstCLDevice *const *) second;

  if (a->is_gpu != b->is_gpu)
    return b->is_gpu - a->is_gpu;
  if (a->is_gpu && a->shares_host_memory != b->shares_host_memory)
    return a->shares_host_memory - b->shares_host_memory;
  return (b->throughput > a->throughput) - (b->throughput < a->throughput);
}

GPtrArray *
gst_cl_device_select (const gchar *selector, GError **error)
{
  g_autofree gchar *omission = NULL;
  g_autoptr (GPtrArray) devices = gst_cl_device_list (&omission, error);
  g_autoptr (GString) listing = g_string_new (omission);

  if (!devices)
    return NULL;

  for (guint i = devices->len; i-- > 0;) {
    const GstCLDevice *device = devices->pdata[i];
    g_autofree gchar *line =
        g_strdup_printf ("\n  %u: %s (%s)", i, device->name, device->platform_name);

    g_string_prepend (listing, line);
    if (!admits (selector, device, i))
      g_ptr_array_remove_index (devices, i);
  }
  if (devices->len == 0) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "No OpenCL device matches \"%s\". Use gpu, cpu, an index or part of a name:%s", selector,
        listing->str);
    return NULL;
  }
  g_ptr_array_sort (devices, compare_devices);
  return g_steal_pointer (&devices);
}
