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
hand_over (GstCLImport *self, GstCLQueue *queue, const gchar *name, GError **error)
{
  HandOver function = name ? gst_cl_find_function (self->context->device, name) : NULL;

  if (!function)
    return !name || gst_cl_check (CL_INVALID_OPERATION, name, error);

  cl_command_queue handle = gst_cl_queue_peek (queue, &queue->kernels);
  g_autoptr (GMutexLocker) turn = self->blocks ? NULL : g_mutex_locker_new (queue->turn);
  return gst_cl_check (
      function (handle, self->n_objects, self->objects, 0, NULL, NULL), name, error);
}

static GMutex all_lock;
static GHashTable *all;

static guint
hash_import (gconstpointer import)
{
  return ((const GstCLImport *) import)->key;
}

static gboolean
equal_imports (gconstpointer first, gconstpointer second)
{
  const GstCLImport *a = first, *b = second;

  return a->context == b->context && a->key == b->key;
}

static GstCLImport *
find_or_add (GstCLContext *context, gsize key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&all_lock);
  GstCLImport wanted = { context, .descriptor = -1, key }, *self;

  all = all ? all : g_hash_table_new (hash_import, equal_imports);
  self = g_hash_table_lookup (all, &wanted);
  if (!self) {
    self = g_memdup2 (&wanted, sizeof wanted);
    gst_object_ref (context);
    g_mutex_init (&self->lock);
    g_hash_table_add (all, self);
  }
  self->n_references++;
  return self;
}

static void
unmake (GstCLImport *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->objects); i++)
    g_clear_pointer (&self->objects[i], clReleaseMemObject);
  if (self->descriptor >= 0)
    close (self->descriptor);
  self->descriptor = -1;
  self->n_objects = self->is_made = 0;
}

/* Takes its lock too. The objects go before the entry does, so that a new import of the same
 * surface never meets them. */
static void
unlock_and_unref (GstCLImport *self)
{
  g_mutex_lock (&all_lock);
  if (self->n_references == 1) {
    g_mutex_unlock (&all_lock);
    unmake (self);
    g_mutex_lock (&all_lock);
  }
  gboolean is_last = --self->n_references == 0;
  if (is_last)
    g_hash_table_remove (all, self);
  g_mutex_unlock (&self->lock);
  g_mutex_unlock (&all_lock);

  if (is_last) {
    g_mutex_clear (&self->lock);
    gst_object_unref (self->context);
    g_free (self);
  }
}

static void
forget_owner (gpointer import, GstMiniObject *owner)
{
  g_mutex_lock (&((GstCLImport *) import)->lock);
  unlock_and_unref (import);
}

GstCLImport *
gst_cl_import_acquire (GstCLQueue *queue, gsize key, GstMemory *owner, GstCLImportFunc make,
    gconstpointer data, GError **error)
{
  GstCLImport *self = find_or_add (queue->context, key);

  g_mutex_lock (&self->lock);
  if (!self->is_made) {
    self->is_made = make (self, data, error);
    if (!self->is_made)
      unmake (self);
    else if (owner)
      gst_mini_object_weak_ref (
          GST_MINI_OBJECT (owner), forget_owner, find_or_add (queue->context, key));
  }
  if (!self->is_made ||
      !(self->n_users > 0 ? gst_cl_queue_follow (queue, &queue->kernels, self->acquired, error)
                          : hand_over (self, queue, self->acquire, error))) {
    unlock_and_unref (self);
    return NULL;
  }
  if (self->n_users++ == 0)
    self->acquired = gst_cl_queue_stamp (queue);
  g_mutex_unlock (&self->lock);
  return self;
}

/* The last user hands it back behind its own kernels, so each of the others waits for its own
 * first. The lock keeps the next acquisition, perhaps on another queue, behind that. */
gboolean
gst_cl_imports_release (GstCLImport **imports, guint count, GstCLQueue *queue, GError **error)
{
  gboolean ok = TRUE, has_waited = FALSE;

  for (guint i = 0; i < count; i++) {
    GstCLImport *self = imports[i];

    if (!self)
      continue;
    g_mutex_lock (&self->lock);
    if (self->n_users > 1) {
      g_mutex_unlock (&self->lock);
      ok &= gst_cl_queue_finish (queue, &queue->kernels, ok ? error : NULL);
      g_mutex_lock (&self->lock);
    }
    if (--self->n_users == 0) {
      ok &= hand_over (self, queue, self->release, ok ? error : NULL);
      ok &= gst_cl_queue_finish (queue, &queue->kernels, ok ? error : NULL);
    }
    unlock_and_unref (self);
    has_waited = TRUE;
  }
  return has_waited ? ok : gst_cl_queue_finish (queue, &queue->kernels, error);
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
