/* The functions of OpenCL 1.2 that the stand-in leaves to Wine. Each is one jump. */
#include "wine.h"

// clang-format off
#define FUNCTIONS(F) \
  F (clBuildProgram) F (clCompileProgram) F (clCreateBuffer) F (clCreateCommandQueue) \
  F (clCreateImage) F (clCreateKernel) F (clCreateKernelsInProgram) F (clCreateProgramWithBinary) \
  F (clCreateProgramWithSource) F (clCreateSampler) F (clCreateSubBuffer) F (clCreateSubDevices) \
  F (clCreateUserEvent) F (clEnqueueBarrierWithWaitList) F (clEnqueueCopyBuffer) \
  F (clEnqueueCopyBufferRect) F (clEnqueueCopyBufferToImage) F (clEnqueueCopyImage) \
  F (clEnqueueCopyImageToBuffer) F (clEnqueueFillBuffer) F (clEnqueueFillImage) \
  F (clEnqueueMapBuffer) F (clEnqueueMapImage) F (clEnqueueMarkerWithWaitList) \
  F (clEnqueueMigrateMemObjects) F (clEnqueueNDRangeKernel) F (clEnqueueReadBuffer) \
  F (clEnqueueReadBufferRect) F (clEnqueueReadImage) F (clEnqueueUnmapMemObject) \
  F (clEnqueueWriteBuffer) F (clEnqueueWriteBufferRect) F (clEnqueueWriteImage) F (clFinish) \
  F (clFlush) F (clGetCommandQueueInfo) F (clGetDeviceIDs) F (clGetEventInfo) \
  F (clGetEventProfilingInfo) F (clGetImageInfo) F (clGetKernelArgInfo) F (clGetKernelInfo) \
  F (clGetKernelWorkGroupInfo) F (clGetMemObjectInfo) F (clGetPlatformIDs) F (clGetPlatformInfo) \
  F (clGetProgramBuildInfo) F (clGetProgramInfo) F (clGetSamplerInfo) \
  F (clGetSupportedImageFormats) F (clLinkProgram) F (clReleaseCommandQueue) F (clReleaseDevice) \
  F (clReleaseEvent) F (clReleaseKernel) F (clReleaseProgram) F (clReleaseSampler) \
  F (clRetainCommandQueue) F (clRetainDevice) F (clRetainEvent) F (clRetainKernel) \
  F (clRetainProgram) F (clRetainSampler) F (clSetEventCallback) \
  F (clSetMemObjectDestructorCallback) F (clSetUserEventStatus) F (clWaitForEvents)
// clang-format on

#define DEFINE(name) \
  static __attribute__ ((used)) gpointer wine_##name; \
  __asm__(".text; .globl " #name "; " #name ": jmp *wine_" #name "(%rip)");
FUNCTIONS (DEFINE)

#define FIND(name) wine_##name = find_in_wine ("opencl.dll", #name);

__attribute__ ((constructor)) static void
find_functions (void)
{
  FUNCTIONS (FIND)
}
