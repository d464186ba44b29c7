/* The OpenCL objects that the rig's own tests work with. */
#pragma once

#include <CL/cl.h>
#include <gst/check/gstcheck.h>

#include "rig.h"

#define assert_cl(call) ck_assert_int_eq (call, CL_SUCCESS)

typedef struct {
  cl_platform_id platform;
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
} Device;

/* The first device of the first platform that has one, still without a context. */
Device device_find (void);
Device device_open (const cl_context_properties *properties);
/* Also asserts that no OpenCL object is left. */
void device_close (Device *device);
gboolean device_has_extension (const Device *device, const char *extension);
void *device_function (const Device *device, const char *name);
/* Calls the acquire or release function of this name. */
cl_int device_hand_over (const Device *device, const char *name, cl_mem mem);

cl_kernel device_build (const Device *device, const char *source);
/* A kernel that inverts the bytes of a buffer. */
cl_kernel device_build_inverter (const Device *device);
cl_int device_invert (
    const Device *device, cl_kernel inverter, cl_mem buffer, size_t size, cl_event *event);
