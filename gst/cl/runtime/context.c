/* An OpenCL context on one device, with its queues and its built kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "context.h"

/* Far more than any pipeline uses at once. A user may edit a kernel all day. */
#define N_KERNELS 512
#define N_PROGRAMS 32

G_DEFINE_TYPE (GstCLContext, gst_cl_context, GST_TYPE_OBJECT)

static void
finalize (GObject *object)
{
  GstCLContext *self = GST_CL_CONTEXT (object);

  gst_cl_cache_free (self->kernels);
  gst_cl_cache_free (self->programs);
  g_hash_table_unref (self->sources);
  g_free (self->build_options);
  g_ptr_array_unref (self->queues);
  g_clear_pointer (&self->queue, gst_cl_queue_free);
  g_clear_pointer (&self->pinning, gst_cl_queue_free);
  g_clear_pointer (&self->handle, clReleaseContext);
  g_clear_pointer (&self->device, gst_cl_device_free);
  gst_clear_object (&self->owner);
  g_mutex_clear (&self->turn);
  G_OBJECT_CLASS (gst_cl_context_parent_class)->finalize (object);
}

static void
gst_cl_context_class_init (GstCLContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
gst_cl_context_init (GstCLContext *self)
{
  self->kernels = gst_cl_cache_new (N_KERNELS);
  self->programs = gst_cl_cache_new (N_PROGRAMS);
  self->sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->queues = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_queue_free);
  g_mutex_init (&self->turn);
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
read_properties (GstCLContext *self, GError **error)
{
  gsize size = 0;

  /* PoCL 3 crashes when it is asked for the properties of a context that has none. */
  return GST_CL_CALL (
             error, clGetContextInfo, self->handle, CL_CONTEXT_PROPERTIES, 0, NULL, &size) &&
      (size <= sizeof *self->properties ||
          GST_CL_CALL (error, clGetContextInfo, self->handle, CL_CONTEXT_PROPERTIES,
              sizeof self->properties, self->properties, NULL));
}

cl_context_properties
gst_cl_context_get_property (const GstCLContext *self, cl_context_properties name)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->properties) && self->properties[i]; i += 2) {
    if (self->properties[i] == name)
      return self->properties[i + 1];
  }
  return 0;
}

/* Takes @handle. @queue may be NULL. */
static GstCLContext *
adopt (cl_context handle, cl_device_id device, cl_command_queue queue, const gchar *build_options,
    GError **error)
{
  g_autoptr (GstCLContext) self = gst_object_ref_sink (g_object_new (GST_TYPE_CL_CONTEXT, NULL));

  self->handle = handle;
  self->has_one_queue = queue != NULL;
  self->build_options = g_strdup (build_options ? build_options : "");
  self->device = gst_cl_device_new (device, error);
  if (!self->device || !probe_image_formats (self, error) || !read_properties (self, error))
    return NULL;
  GST_INFO_OBJECT (self, "on %s (%s), with the quirks %#x", self->device->name,
      self->device->platform_name, self->device->quirks);
  self->queue = gst_cl_queue_new (self, queue, error);
  self->pinning = self->queue ? gst_cl_queue_new (self, self->queue->kernels, error) : NULL;
  return self->pinning ? g_steal_pointer (&self) : NULL;
}

static GstCLContext *
context_new (
    const GstCLDevice *device, GstCLSharing sharing, const gchar *build_options, GError **error)
{
  cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
    (cl_context_properties) device->platform, sharing.name, sharing.value, 0 };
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

  return devices ? context_new (devices->pdata[0], (GstCLSharing){ 0 }, build_options, error)
                 : NULL;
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

  g_return_val_if_fail (handle && queue, NULL);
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
  return adopt (handle, device, queue, build_options, error);
}

/* Where a shared context is found. One that nobody needs is used again for another. */
typedef struct {
  cl_device_id device;
  GstCLSharing sharing;
  GWeakRef context;
  GMutex making; /* the driver can take seconds, which only those who want this context wait for */
  gint n_visitors;
} Slot;

static gboolean
is_vacant (Slot *slot)
{
  if (g_atomic_int_get (&slot->n_visitors) > 0)
    return FALSE;

  g_autoptr (GstCLContext) context = g_weak_ref_get (&slot->context);
  return !context;
}

static Slot *
visit_slot (cl_device_id device, GstCLSharing sharing)
{
  static GMutex lock;
  static GSList *slots;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Slot *found = NULL;

  for (const GSList *item = slots; item; item = item->next) {
    Slot *slot = item->data;

    if (slot->device == device && slot->sharing.name == sharing.name &&
        slot->sharing.value == sharing.value) {
      found = slot;
      break;
    }
    if (!found && is_vacant (slot))
      found = slot;
  }
  if (!found) {
    found = g_new0 (Slot, 1);
    slots = g_slist_prepend (slots, found);
  }
  found->device = device;
  found->sharing = sharing;
  g_atomic_int_inc (&found->n_visitors);
  return found;
}

GstCLContext *
gst_cl_context_get_shared (const GstCLDevice *device, GstCLSharing sharing, GError **error)
{
  Slot *slot = visit_slot (device->id, sharing);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&slot->making);
  GstCLContext *context = g_weak_ref_get (&slot->context);

  if (!context || g_atomic_int_get (&context->is_lost)) {
    gst_clear_object (&context);
    context = context_new (device, sharing, NULL, error);
    if (context && sharing.owner)
      context->owner = gst_object_ref (sharing.owner);
    g_weak_ref_set (&slot->context, context);
  }
  g_atomic_int_add (&slot->n_visitors, -1);
  return context;
}

GstCLQueue *
gst_cl_context_take_queue (GstCLContext *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  for (guint i = 0; i < self->queues->len; i++) {
    GstCLQueue *idle = self->queues->pdata[i];

    if (g_atomic_int_compare_and_exchange (&idle->n_holders, 0, 1))
      return idle;
  }

  GstCLQueue *queue =
      gst_cl_queue_new (self, self->has_one_queue ? self->queue->kernels : NULL, error);
  if (queue) {
    queue->n_holders = 1;
    g_ptr_array_add (self->queues, queue);
  }
  return queue;
}

/* The caller may keep it, and enqueue behind any stream's kernels without a word. */
cl_command_queue
gst_cl_context_get_queue (GstCLContext *self)
{
  g_return_val_if_fail (GST_IS_CL_CONTEXT (self), NULL);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));
  if (!self->has_one_queue) {
    GST_INFO_OBJECT (self, "the application uses OpenCL itself, so all streams share one queue");
    g_ptr_array_foreach (self->queues, (GFunc) gst_cl_queue_join, self->queue);
  }
  self->has_one_queue = TRUE;
  return self->queue->kernels;
}

/* The caller may make memory that the kernels of several streams use. */
cl_context
gst_cl_context_get_handle (GstCLContext *self)
{
  return gst_cl_context_get_queue (self) ? self->handle : NULL;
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
  g_return_val_if_fail (GST_IS_CL_CONTEXT (self), NULL);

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

  g_return_val_if_fail (GST_IS_CONTEXT (context), NULL);
  gst_structure_get (
      gst_context_get_structure (context), "context", GST_TYPE_CL_CONTEXT, &cl_context, NULL);
  return cl_context;
}
