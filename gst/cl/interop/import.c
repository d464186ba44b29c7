/* OpenCL's objects for another API's memory, and their handing over.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "import.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

typedef cl_int (*HandOver) (
    cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *);
typedef cl_mem (*CreateBuffer) (
    cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *, cl_int *);

/* Its name differs between versions of the headers. */
#define DEVICE_HANDLE_LIST 0x2051

gpointer
gst_cl_find_function (const GstCLDevice *device, const gchar *name)
{
  return clGetExtensionFunctionAddressForPlatform (device->platform, name);
}

static gboolean
hand_over (GstCLImport *self, const gchar *name, GError **error)
{
  if (!name)
    return TRUE;

  HandOver function = gst_cl_find_function (self->context->device, name);
  GstCLQueue *queue = &self->context->queue;
  cl_command_queue handle = self->blocks ? queue->handle : gst_cl_queue_enter (queue);
  cl_int status = function ? function (handle, self->n_objects, self->objects, 0, NULL, NULL)
                           : CL_INVALID_OPERATION;

  return gst_cl_check (self->blocks ? status : gst_cl_queue_leave (queue, status), name, error);
}

/* The objects go under the lock, so that a new import of the same surface never meets them. */
void
gst_cl_import_unref (GstCLImport *self)
{
  GstCLContext *context = self->context;

  g_mutex_lock (&context->imports_lock);
  gboolean is_last = --self->n_references == 0;
  if (is_last) {
    g_hash_table_remove (context->imports, GSIZE_TO_POINTER (self->key));
    for (guint i = 0; i < G_N_ELEMENTS (self->objects); i++)
      g_clear_pointer (&self->objects[i], clReleaseMemObject);
  }
  g_mutex_unlock (&context->imports_lock);

  if (!is_last)
    return;
  if (self->descriptor >= 0)
    close (self->descriptor);
  gst_object_unref (context);
  g_free (self);
}

static void
forget_owner (gpointer import, GstMiniObject *owner)
{
  gst_cl_import_unref (import);
}

GstCLImport *
gst_cl_import_acquire (GstCLContext *context, gsize key, GstMemory *owner, GstCLImportFunc make,
    gconstpointer data, GError **error)
{
  g_mutex_lock (&context->imports_lock);
  GstCLImport *self = g_hash_table_lookup (context->imports, GSIZE_TO_POINTER (key));
  gboolean ok = TRUE;

  if (!self) {
    self =
        g_memdup2 (&(GstCLImport){ gst_object_ref (context), .descriptor = -1, key }, sizeof *self);
    ok = make (self, data, error);
    if (ok)
      g_hash_table_insert (context->imports, GSIZE_TO_POINTER (key), self);
    if (ok && owner) {
      self->n_references++;
      gst_mini_object_weak_ref (GST_MINI_OBJECT (owner), forget_owner, self);
    }
  }
  self->n_references++;
  ok = ok && (self->n_users > 0 || hand_over (self, self->acquire, error));
  self->n_users += ok;
  g_mutex_unlock (&context->imports_lock);

  if (!ok)
    g_clear_pointer (&self, gst_cl_import_unref);
  return self;
}

gboolean
gst_cl_import_release (GstCLImport *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->context->imports_lock);

  return --self->n_users > 0 || hand_over (self, self->release, error);
}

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
