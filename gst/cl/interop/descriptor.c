/* Importing a file descriptor, by cl_khr_external_memory. Windows has no use for this.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "import.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <fcntl.h>

typedef cl_mem (*CreateBuffer) (
    cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *, cl_int *);

/* Its name differs between versions of the headers. */
#define DEVICE_HANDLE_LIST 0x2051

/* Intel's driver has DMA-BUFs without naming their extension, so only this list tells. */
gboolean
gst_cl_device_imports (const GstCLDevice *device, cl_uint type)
{
  cl_uint types[32] = { 0 };

  if (gst_cl_device_has_extension (device, "cl_khr_external_memory"))
    clGetDeviceInfo (
        device->id, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, sizeof types, types, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    if (types[i] == type)
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_cl_import_descriptor (
    GstCLImport *self, cl_mem_properties type, gint descriptor, gsize size, GError **error)
{
  const GstCLDevice *device = self->context->device;
  /* Not linked, since a loader for OpenCL 1.2 lacks it. */
  CreateBuffer create = dlsym (RTLD_DEFAULT, "clCreateBufferWithProperties");
  gint copy = fcntl (descriptor, F_DUPFD_CLOEXEC, 0);
  cl_mem_properties properties[] = { type, copy, DEVICE_HANDLE_LIST, (cl_mem_properties) device->id,
    0, 0 };
  cl_int status = CL_INVALID_OPERATION;

  /* The list is optional, and NVIDIA's driver alone needs it. */
  if (type == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR)
    properties[2] = 0;
  if (create && copy >= 0)
    self->objects[0] =
        create (self->context->handle, properties, CL_MEM_READ_WRITE, size, NULL, &status);
  /* An import takes the descriptor over, but not in Intel's driver. */
  if (!self->objects[0] ||
      (type == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR &&
          !gst_cl_device_has_extension (device, "cl_khr_external_memory_dma_buf")))
    self->descriptor = copy;
  self->n_objects = 1;
  self->acquire = "clEnqueueAcquireExternalMemObjectsKHR";
  self->release = "clEnqueueReleaseExternalMemObjectsKHR";
  return gst_cl_check (status, "clCreateBufferWithProperties", error);
}
