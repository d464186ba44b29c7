/* Makes the real device look like another, as the modes ask. */
#include "layer.h"

#define KERNEL_DELAY_US 20000

static cl_icd_dispatch next;

/* An ICD loader expects every handle to start with a dispatch table. */
static const cl_icd_dispatch *empty_platform_object = &next;
#define EMPTY_PLATFORM ((cl_platform_id) &empty_platform_object)

static cl_int
get_platform_ids (cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
  if (!rig_has_mode (RIG_EMPTY_PLATFORM))
    return next.clGetPlatformIDs (capacity, platforms, count);

  if (platforms && capacity > 0)
    platforms[0] = EMPTY_PLATFORM;
  if (platforms && capacity > 1)
    next.clGetPlatformIDs (capacity - 1, platforms + 1, NULL);
  if (count) {
    *count = 0;
    next.clGetPlatformIDs (0, NULL, count);
    *count += 1;
  }
  return CL_SUCCESS;
}

static cl_int
get_platform_info (cl_platform_id platform, INFO_PARAMS)
{
  if (name == CL_PLATFORM_PROFILE && rig_has_mode (RIG_EMBEDDED_PROFILE))
    return ANSWER_STRING ("EMBEDDED_PROFILE");
  if (name == CL_PLATFORM_NAME && rig_has_mode (RIG_MALI))
    return ANSWER_STRING ("ARM Platform");
  if (platform != EMPTY_PLATFORM)
    return next.clGetPlatformInfo (platform, INFO_ARGS);

  switch (name) {
    case CL_PLATFORM_PROFILE:
      return ANSWER_STRING ("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
      return ANSWER_STRING ("OpenCL 1.2 rig");
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
      return ANSWER_STRING ("Empty platform");
    case CL_PLATFORM_EXTENSIONS:
      return ANSWER_STRING ("");
    default:
      return CL_INVALID_VALUE;
  }
}

static cl_int
get_device_ids (cl_platform_id platform, cl_device_type type, cl_uint capacity,
    cl_device_id *devices, cl_uint *count)
{
  gboolean is_gpu = rig_has_mode (RIG_DISCRETE_GPU | RIG_MALI);
  gboolean admits_gpu = (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0;

  if (platform == EMPTY_PLATFORM || (is_gpu && !admits_gpu)) {
    if (count)
      *count = 0;
    return CL_DEVICE_NOT_FOUND;
  }
  return next.clGetDeviceIDs (
      platform, is_gpu ? CL_DEVICE_TYPE_ALL : type, capacity, devices, count);
}

static cl_int
get_device_info (cl_device_id device, INFO_PARAMS)
{
  if (name == CL_DEVICE_TYPE && rig_has_mode (RIG_DISCRETE_GPU | RIG_MALI))
    return ANSWER (cl_device_type, CL_DEVICE_TYPE_GPU);
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && rig_has_mode (RIG_DISCRETE_GPU))
    return ANSWER (cl_bool, CL_FALSE);
  if (name == CL_DEVICE_TYPE && rig_has_mode (RIG_VECTOR_CPU))
    return ANSWER (cl_device_type, CL_DEVICE_TYPE_CPU);
  if (name == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT && rig_has_mode (RIG_VECTOR_CPU))
    return ANSWER (cl_uint, 8);
  if (name == CL_DEVICE_PROFILE && rig_has_mode (RIG_EMBEDDED_PROFILE))
    return ANSWER_STRING ("EMBEDDED_PROFILE");
  if (name == CL_DEVICE_IMAGE_SUPPORT && rig_has_mode (RIG_NO_IMAGES))
    return ANSWER (cl_bool, CL_FALSE);
  return next.clGetDeviceInfo (device, INFO_ARGS);
}

static cl_int
get_supported_image_formats (cl_context context, cl_mem_flags flags, cl_mem_object_type type,
    cl_uint capacity, cl_image_format *formats, cl_uint *count)
{
  if (!rig_has_mode (RIG_NO_IMAGES))
    return next.clGetSupportedImageFormats (context, flags, type, capacity, formats, count);
  if (count)
    *count = 0;
  return CL_SUCCESS;
}

static cl_mem
create_image (cl_context context, cl_mem_flags flags, const cl_image_format *format,
    const cl_image_desc *desc, void *host, cl_int *error)
{
  if (rig_has_mode (RIG_NO_IMAGES))
    return rig_refuse (CL_INVALID_OPERATION, error);
  return next.clCreateImage (context, flags, format, desc, host, error);
}

typedef struct {
  cl_event reached, opened;
} Gate;

static gpointer
open_late (gpointer data)
{
  g_autofree Gate *gate = data;

  next.clWaitForEvents (1, &gate->reached);
  next.clReleaseEvent (gate->reached);
  g_usleep (KERNEL_DELAY_US);
  next.clSetUserEventStatus (gate->opened, CL_COMPLETE);
  next.clReleaseEvent (gate->opened);
  return NULL;
}

/* With a user event, since GPUs have no native kernels to sleep in. */
static void
delay_queue (cl_command_queue queue, cl_uint n_waits, const cl_event *waits)
{
  Gate *gate = g_new (Gate, 1);
  cl_context context;

  if (next.clGetCommandQueueInfo (queue, CL_QUEUE_CONTEXT, sizeof (cl_context), &context, NULL) ||
      !(gate->opened = next.clCreateUserEvent (context, NULL)) ||
      next.clEnqueueMarkerWithWaitList (queue, n_waits, waits, &gate->reached) ||
      next.clEnqueueBarrierWithWaitList (queue, 1, &gate->opened, NULL) || next.clFlush (queue))
    g_error ("The rig cannot delay this queue");
  g_thread_unref (g_thread_new ("rig-gate", open_late, gate));
}

static cl_int
launch (cl_command_queue queue, cl_kernel kernel, cl_uint n_dimensions, const size_t *offset,
    const size_t *global, const size_t *local, EVENT_PARAMS)
{
  if (rig_has_mode (RIG_SLOW_LAUNCHES))
    g_usleep (G_TIME_SPAN_MILLISECOND);
  if (rig_has_mode (RIG_SLOW_KERNELS))
    delay_queue (queue, n_waits, waits);
  return next.clEnqueueNDRangeKernel (
      queue, kernel, n_dimensions, offset, global, local, EVENT_ARGS);
}

void
rig_install_disguises (cl_icd_dispatch *table)
{
  next = *table;
  table->clGetPlatformIDs = get_platform_ids;
  table->clGetPlatformInfo = get_platform_info;
  table->clGetDeviceIDs = get_device_ids;
  table->clGetDeviceInfo = get_device_info;
  table->clGetSupportedImageFormats = get_supported_image_formats;
  table->clCreateImage = create_image;
  table->clEnqueueNDRangeKernel = launch;
}
