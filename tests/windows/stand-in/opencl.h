/* The parts of the stand-in OpenCL.dll. */
#pragma once

#include "stand-in.h"
#include "wine.h"

#include <CL/cl_d3d11.h>

/* Wine's own function of that name. */
#define WINE(function) \
  ({ \
    static __typeof__ (&(function)) found; \
    found ? found : (found = find_in_wine ("opencl.dll", #function)); \
  })

gboolean is_vendor (const char *name);

/* The Direct3D 11 device that @context was made for, or NULL. */
ID3D11Device *find_context_device (cl_context context);

/* sharing.c. NVIDIA's functions are the same as these. */
cl_mem CL_API_CALL create_from_texture (cl_context context, cl_mem_flags flags,
    ID3D11Texture2D *texture, UINT subresource, cl_int *status);
cl_int CL_API_CALL acquire_images (cl_command_queue queue, cl_uint count, const cl_mem *handles,
    cl_uint n_events, const cl_event *events, cl_event *event);
cl_int CL_API_CALL release_images (cl_command_queue queue, cl_uint count, const cl_mem *handles,
    cl_uint n_events, const cl_event *events, cl_event *event);
cl_mem CL_API_CALL get_plane_amd (cl_context context, cl_mem handle, cl_uint plane, cl_int *status);
cl_mem CL_API_CALL convert_image_amd (
    cl_context context, cl_mem handle, const cl_image_format *format, cl_int *status);
