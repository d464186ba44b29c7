/* Plain OpenCL set-up for the rig's own tests. */
#include "device.h"

Device
device_find (void)
{
  cl_platform_id platforms[8];
  cl_uint n_platforms;
  Device device = { 0 };

  assert_cl (clGetPlatformIDs (G_N_ELEMENTS (platforms), platforms, &n_platforms));
  for (cl_uint i = 0; i < n_platforms && !device.id; i++) {
    device.platform = platforms[i];
    clGetDeviceIDs (device.platform, CL_DEVICE_TYPE_ALL, 1, &device.id, NULL);
  }
  fail_unless (device.id, "There is no OpenCL device");
  return device;
}

Device
device_open (const cl_context_properties *properties)
{
  Device device = device_find ();
  cl_int status;

  device.context = clCreateContext (properties, 1, &device.id, NULL, NULL, &status);
  assert_cl (status);
  device.queue = clCreateCommandQueue (device.context, device.id, 0, &status);
  assert_cl (status);
  return device;
}

void
device_close (Device *device)
{
  clFinish (device->queue);
  assert_cl (clReleaseCommandQueue (device->queue));
  assert_cl (clReleaseContext (device->context));
  ck_assert_uint_eq (rig_live_cl_objects (), 0);
}

gboolean
device_has_extension (const Device *device, const char *extension)
{
  char list[8192];

  assert_cl (clGetDeviceInfo (device->id, CL_DEVICE_EXTENSIONS, sizeof list, list, NULL));
  g_auto (GStrv) names = g_strsplit (list, " ", -1);
  return g_strv_contains ((const char *const *) names, extension);
}

cl_kernel
device_build (const Device *device, const char *source)
{
  cl_program program = clCreateProgramWithSource (device->context, 1, &source, NULL, NULL);
  cl_kernel kernel;

  assert_cl (clBuildProgram (program, 0, NULL, NULL, NULL, NULL));
  assert_cl (clCreateKernelsInProgram (program, 1, &kernel, NULL));
  assert_cl (clReleaseProgram (program));
  return kernel;
}

cl_kernel
device_build_inverter (const Device *device)
{
  return device_build (
      device, "kernel void invert (global uchar *bytes) { bytes[get_global_id (0)] ^= 0xff; }");
}

cl_int
device_invert (
    const Device *device, cl_kernel inverter, cl_mem buffer, size_t size, cl_event *event)
{
  size_t group_size = 16;

  assert_cl (clSetKernelArg (inverter, 0, sizeof buffer, &buffer));
  return clEnqueueNDRangeKernel (
      device->queue, inverter, 1, NULL, &size, &group_size, 0, NULL, event);
}

void *
device_function (const Device *device, const char *name)
{
  void *function = clGetExtensionFunctionAddressForPlatform (device->platform, name);

  fail_unless (function, "There is no %s", name);
  return function;
}

cl_int
device_hand_over (const Device *device, const char *name, cl_mem mem)
{
  cl_int (*function) (cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *,
      cl_event *) = device_function (device, name);

  return function (device->queue, 1, &mem, 0, NULL, NULL);
}
