/* An OpenCL context on one device, with its queues and its built kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "context.h"

#include "kernelcache.h"

G_DEFINE_TYPE (GstCLContext, gst_cl_context, GST_TYPE_OBJECT)

static void
finalize (GObject *object)
{
  GstCLContext *self = GST_CL_CONTEXT (object);

  gst_cl_kernel_cache_free (self->kernels);
  g_clear_pointer (&self->timeline, gst_cl_timeline_free);
  g_clear_pointer (&self->queue, clReleaseCommandQueue);
  g_clear_pointer (&self->upload_queue, clReleaseCommandQueue);
  g_clear_pointer (&self->download_queue, clReleaseCommandQueue);
  g_clear_pointer (&self->handle, clReleaseContext);
  g_clear_pointer (&self->device, gst_cl_device_free);
  G_OBJECT_CLASS (gst_cl_context_parent_class)->finalize (object);
}

static void
gst_cl_context_class_init (GstCLContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_DEBUG_CATEGORY_INIT (gst_cl_debug, "opencl", 0, "OpenCL video filters");
}

static void
gst_cl_context_init (GstCLContext *self)
{
  self->kernels = gst_cl_kernel_cache_new ();
}

static gboolean
create_queue (GstCLContext *self, cl_command_queue *queue, GError **error)
{
  cl_int status;

  *queue = clCreateCommandQueue (self->handle, self->device->id, 0, &status);
  return gst_cl_check (status, "clCreateCommandQueue", error);
}

static gboolean
probe_image_formats (GstCLContext *self, GError **error)
{
  cl_image_format formats[512];
  cl_uint count = 0, found = 0;

  if (self->device->has_images &&
      !GST_CL_CALL (error, clGetSupportedImageFormats, self->handle, CL_MEM_READ_WRITE,
          CL_MEM_OBJECT_IMAGE2D, G_N_ELEMENTS (formats), formats, &count))
    return FALSE;

  for (guint i = 0; i < MIN (count, G_N_ELEMENTS (formats)); i++) {
    cl_channel_type type = formats[i].image_channel_data_type;

    if (formats[i].image_channel_order == CL_RG)
      found |= (type == CL_UNORM_INT8) | (type == CL_UNORM_INT16) << 1;
  }
  self->has_two_channel_images = found == 3;
  return TRUE;
}

static GstCLContext *
context_new (const GstCLDevice *device, GError **error)
{
  g_autoptr (GstCLContext) self = gst_object_ref_sink (g_object_new (GST_TYPE_CL_CONTEXT, NULL));
  cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
    (cl_context_properties) device->platform, 0 };
  cl_int status;

  self->device = gst_cl_device_new (device->id, error);
  if (!self->device)
    return NULL;

  self->handle = clCreateContext (properties, 1, &device->id, NULL, NULL, &status);
  if (!gst_cl_check (status, "clCreateContext", error) ||
      !create_queue (self, &self->queue, error) ||
      !create_queue (self, &self->upload_queue, error) ||
      !create_queue (self, &self->download_queue, error) || !probe_image_formats (self, error))
    return NULL;

  self->timeline = gst_cl_timeline_new (self->queue, !device->is_cpu);
  GST_CAT_INFO_OBJECT (gst_cl_debug, self, "on %s (%s)", device->name, device->platform_name);
  return g_steal_pointer (&self);
}

GstCLContext *
gst_cl_context_get_shared (const GstCLDevice *device, GError **error)
{
  static GMutex lock;
  static GHashTable *shared; /* cl_device_id to GWeakRef */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (!shared)
    shared = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (shared, device->id))
    g_hash_table_insert (shared, device->id, g_new0 (GWeakRef, 1));

  GWeakRef *slot = g_hash_table_lookup (shared, device->id);
  g_autoptr (GstCLContext) existing = g_weak_ref_get (slot);
  if (existing && !gst_cl_timeline_is_lost (existing->timeline))
    return g_steal_pointer (&existing);

  GstCLContext *context = context_new (device, error);
  g_weak_ref_set (slot, context);
  return context;
}

void
gst_context_set_cl_context (GstContext *context, GstCLContext *cl_context)
{
  gst_structure_set (
      gst_context_writable_structure (context), "context", GST_TYPE_CL_CONTEXT, cl_context, NULL);
}

GstCLContext *
gst_context_get_cl_context (const GstContext *context)
{
  GstCLContext *cl_context = NULL;

  gst_structure_get (
      gst_context_get_structure (context), "context", GST_TYPE_CL_CONTEXT, &cl_context, NULL);
  return cl_context;
}
