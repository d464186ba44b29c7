/* An OpenCL context on one device, with its queues and its built kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "context.h"

#include "kernelcache.h"
#include "launch.h"
#include "program.h"

/* Of cl_intel_va_api_media_sharing, whose header needs libva's. */
#define CONTEXT_VA_DISPLAY 0x4097

G_DEFINE_TYPE (GstCLContext, gst_cl_context, GST_TYPE_OBJECT)

static void
finalize (GObject *object)
{
  GstCLContext *self = GST_CL_CONTEXT (object);

  gst_cl_backlog_free (self->backlog);
  gst_cl_kernel_cache_free (self->kernels);
  gst_cl_programs_free (self->programs);
  g_free (self->build_options);
  g_clear_pointer (&self->timeline, gst_cl_timeline_free);
  gst_cl_queue_clear (&self->queue);
  gst_cl_queue_clear (&self->upload_queue);
  gst_cl_queue_clear (&self->download_queue);
  g_clear_pointer (&self->handle, clReleaseContext);
  g_clear_pointer (&self->device, gst_cl_device_free);
  gst_clear_object (&self->va_owner);
  g_hash_table_unref (self->imports);
  g_mutex_clear (&self->imports_lock);
  G_OBJECT_CLASS (gst_cl_context_parent_class)->finalize (object);
}

static void
gst_cl_context_class_init (GstCLContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_DEBUG_CATEGORY_INIT (gst_cl_debug, "opencl", 0, "OpenCL video filters");
}

static gboolean
pace (gpointer data, GError **error)
{
  const GstCLContext *self = data;

  return gst_cl_timeline_pace (self->timeline, error);
}

static void
gst_cl_context_init (GstCLContext *self)
{
  gst_cl_queue_init (&self->queue);
  gst_cl_queue_init (&self->upload_queue);
  gst_cl_queue_init (&self->download_queue);
  self->backlog = gst_cl_backlog_new (gst_cl_launch_enqueue, pace, self);
  self->kernels = gst_cl_kernel_cache_new ();
  self->programs = gst_cl_programs_new ();
  self->imports = g_hash_table_new (NULL, NULL);
  g_mutex_init (&self->imports_lock);
}

static gboolean
create_queue (GstCLContext *self, GstCLQueue *queue, GError **error)
{
  cl_int status;

  queue->handle = clCreateCommandQueue (self->handle, self->device->id, 0, &status);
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

static gboolean
find_va_display (GstCLContext *self, GError **error)
{
  cl_context_properties properties[64] = { 0 };
  gsize size = 0;

  /* PoCL 3 crashes when it is asked for the properties of a context that has none. */
  if (!GST_CL_CALL (error, clGetContextInfo, self->handle, CL_CONTEXT_PROPERTIES, 0, NULL, &size))
    return FALSE;
  if (size > sizeof *properties &&
      !GST_CL_CALL (error, clGetContextInfo, self->handle, CL_CONTEXT_PROPERTIES, sizeof properties,
          properties, NULL))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (properties) && properties[i]; i += 2) {
    if (properties[i] == CONTEXT_VA_DISPLAY)
      self->va_display = (gpointer) properties[i + 1];
  }
  return TRUE;
}

/* Takes @handle, and @queue, which may be NULL. */
static GstCLContext *
adopt (cl_context handle, cl_device_id device, cl_command_queue queue, const gchar *build_options,
    GError **error)
{
  g_autoptr (GstCLContext) self = gst_object_ref_sink (g_object_new (GST_TYPE_CL_CONTEXT, NULL));

  self->handle = handle;
  self->queue.handle = queue;
  self->build_options = g_strdup (build_options ? build_options : "");
  self->device = gst_cl_device_new (device, error);
  if (!self->device || (!queue && !create_queue (self, &self->queue, error)) ||
      !create_queue (self, &self->upload_queue, error) ||
      !create_queue (self, &self->download_queue, error) || !probe_image_formats (self, error) ||
      !find_va_display (self, error))
    return NULL;

  self->queue.finish_needs_marker = self->upload_queue.finish_needs_marker =
      self->download_queue.finish_needs_marker = self->device->is_rusticl;
  if (queue)
    gst_cl_backlog_close (self->backlog);
  self->timeline = gst_cl_timeline_new (&self->queue, self->backlog, !self->device->is_cpu);
  GST_CAT_INFO_OBJECT (gst_cl_debug, self, "on %s", self->device->name);
  return g_steal_pointer (&self);
}

static GstCLContext *
context_new (
    const GstCLDevice *device, gpointer va_display, const gchar *build_options, GError **error)
{
  cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
    (cl_context_properties) device->platform, va_display ? CONTEXT_VA_DISPLAY : 0,
    (cl_context_properties) va_display, 0 };
  cl_int status;
  cl_context handle = clCreateContext (properties, 1, &device->id, NULL, NULL, &status);

  if (!gst_cl_check (status, "clCreateContext", error))
    return NULL;
  return adopt (handle, device->id, NULL, build_options, error);
}

GstCLContext *
gst_cl_context_new (const gchar *device, const gchar *build_options, GError **error)
{
  g_autoptr (GPtrArray) devices = gst_cl_device_select (device, error);

  return devices ? context_new (devices->pdata[0], NULL, build_options, error) : NULL;
}

#define GET_QUEUE(what, value) \
  GST_CL_CALL (error, clGetCommandQueueInfo, queue, what, sizeof (value), &(value), NULL)

GstCLContext *
gst_cl_context_new_wrapped (cl_context handle, cl_device_id device, cl_command_queue queue,
    const gchar *build_options, GError **error)
{
  cl_command_queue_properties properties;
  cl_context its_context;
  cl_device_id its_device;

  if (!GET_QUEUE (CL_QUEUE_PROPERTIES, properties) || !GET_QUEUE (CL_QUEUE_CONTEXT, its_context) ||
      !GET_QUEUE (CL_QUEUE_DEVICE, its_device))
    return NULL;
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) || its_context != handle ||
      its_device != device) {
    g_set_error (error, GST_CL_ERROR, CL_INVALID_COMMAND_QUEUE,
        "The queue must be an in-order queue of the given context and device");
    return NULL;
  }
  clRetainContext (handle);
  clRetainCommandQueue (queue);
  return adopt (handle, device, queue, build_options, error);
}

GstCLContext *
gst_cl_context_get_shared (
    const GstCLDevice *device, gpointer va_display, GstObject *va_owner, GError **error)
{
  static GMutex lock;
  static GSList *shared; /* of GWeakRef, which are used again */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  GWeakRef *slot = NULL;

  for (const GSList *item = shared; item; item = item->next) {
    g_autoptr (GstCLContext) existing = g_weak_ref_get (item->data);

    if (!existing || gst_cl_timeline_is_lost (existing->timeline))
      slot = item->data;
    else if (existing->device->id == device->id && existing->va_display == va_display)
      return g_steal_pointer (&existing);
  }
  if (!slot) {
    slot = g_new0 (GWeakRef, 1);
    shared = g_slist_prepend (shared, slot);
  }

  GstCLContext *context = context_new (device, va_display, NULL, error);
  if (context && va_display)
    context->va_owner = gst_object_ref (va_owner);
  g_weak_ref_set (slot, context);
  return context;
}

cl_context
gst_cl_context_get_handle (GstCLContext *self)
{
  return self->handle;
}

GstCLQueue *
gst_cl_context_drain (GstCLContext *self)
{
  gst_cl_backlog_drain (self->backlog, NULL);
  return &self->queue;
}

void
gst_cl_context_release_planes (GstCLContext *self, cl_mem planes[4], gboolean are_images)
{
  /* rusticl 22.3 frees an image at once, and the kernel then crashes. */
  if (are_images && self->device->is_rusticl)
    gst_cl_timeline_finish (self->timeline, NULL);
  for (guint p = 0; p < 4; p++)
    g_clear_pointer (&planes[p], clReleaseMemObject);
}

/* The caller may keep it, and enqueue behind any launch without a word. */
cl_command_queue
gst_cl_context_get_queue (GstCLContext *self)
{
  gst_cl_backlog_close (self->backlog);
  return self->queue.handle;
}

static GstContext *
wrap (GstCLContext *self, gboolean persistent)
{
  GstContext *context = gst_context_new (GST_CL_CONTEXT_TYPE, persistent);

  gst_structure_set (
      gst_context_writable_structure (context), "context", GST_TYPE_CL_CONTEXT, self, NULL);
  return context;
}

GstContext *
gst_cl_context_to_gst_context (GstCLContext *self)
{
  return wrap (self, TRUE);
}

GstContext *
gst_cl_context_to_offer (GstCLContext *self)
{
  return wrap (self, FALSE);
}

GstCLContext *
gst_cl_context_from_gst_context (GstContext *context)
{
  GstCLContext *cl_context = NULL;

  gst_structure_get (
      gst_context_get_structure (context), "context", GST_TYPE_CL_CONTEXT, &cl_context, NULL);
  return cl_context;
}
