/* What OpenCL itself says about the device that an element chose. */
#include "support.h"

#include <CL/cl.h>

#define MAX_IDS 32

static Device
describe (cl_platform_id platform, cl_device_id id)
{
  Device device = { 0 };
  cl_device_type type = 0;
  cl_bool unified = CL_FALSE;

  clGetPlatformInfo (platform, CL_PLATFORM_NAME, sizeof device.platform, device.platform, NULL);
  clGetDeviceInfo (id, CL_DEVICE_NAME, sizeof device.name, device.name, NULL);
  clGetDeviceInfo (id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  clGetDeviceInfo (id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
  g_strstrip (device.name);
  device.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
  device.shares_host_memory = unified == CL_TRUE;
  return device;
}

Device
device_of (GstElement *element)
{
  const char *chosen = stats_text (element, "device");
  cl_platform_id platforms[MAX_IDS];
  cl_uint n_platforms = 0;

  clGetPlatformIDs (MAX_IDS, platforms, &n_platforms);
  for (cl_uint p = 0; chosen && p < MIN (n_platforms, MAX_IDS); p++) {
    cl_device_id ids[MAX_IDS];
    cl_uint n_ids = 0;

    clGetDeviceIDs (platforms[p], CL_DEVICE_TYPE_ALL, MAX_IDS, ids, &n_ids);
    for (cl_uint i = 0; i < MIN (n_ids, MAX_IDS); i++) {
      Device device = describe (platforms[p], ids[i]);

      if (strstr (chosen, device.name))
        return device;
    }
  }
  ck_abort_msg ("the stats name \"%s\", which is no OpenCL device", GST_STR_NULL (chosen));
  return (Device){ 0 };
}
