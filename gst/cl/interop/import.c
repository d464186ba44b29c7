/* OpenCL's objects for another API's memory, and their handing over.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "import.h"

#include <glib/gstdio.h>

typedef cl_int (CL_API_CALL *HandOver) (
    cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *);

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

  if (self->guard.lock)
    self->guard.lock (self->guard.data);
  cl_int status = function (handle, self->n_objects, self->objects, 0, NULL, NULL);
  if (self->guard.lock)
    self->guard.unlock (self->guard.data);
  return gst_cl_check (status, name, error);
}

static GMutex all_lock;
static GHashTable *all;

static guint
hash_import (gconstpointer import)
{
  return g_int64_hash (&((const GstCLImport *) import)->key);
}

static gboolean
equal_imports (gconstpointer first, gconstpointer second)
{
  const GstCLImport *a = first, *b = second;

  return a->context == b->context && a->key == b->key && a->make == b->make;
}

static GstCLImport *
find_or_add (GstCLContext *context, guint64 key, GstCLImportFunc make)
{
  static guint64 n_added;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&all_lock);
  GstCLImport wanted = { context, .descriptor = -1, key, make }, *self;

  all = all ? all : g_hash_table_new (hash_import, equal_imports);
  self = g_hash_table_lookup (all, &wanted);
  if (!self) {
    self = g_memdup2 (&wanted, sizeof wanted);
    self->serial = ++n_added;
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
  for (guint i = G_N_ELEMENTS (self->objects); i-- > 0;)
    g_clear_pointer (&self->objects[i], clReleaseMemObject);
  if (self->descriptor >= 0)
    g_close (self->descriptor, NULL);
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

GstCLImport *
gst_cl_import_ref (GstCLImport *self)
{
  return find_or_add (self->context, self->key, self->make);
}

void
gst_cl_import_unref (GstCLImport *self)
{
  g_mutex_lock (&self->lock);
  unlock_and_unref (self);
}

static void
forget_owner (gpointer import, GstMiniObject *owner)
{
  gst_cl_import_unref (import);
}

GstCLImport *
gst_cl_import_acquire (GstCLQueue *queue, guint64 key, GstMemory *owner, GstCLImportFunc make,
    gconstpointer data, GError **error)
{
  GstCLImport *self = find_or_add (queue->context, key, make);

  g_mutex_lock (&self->lock);
  if (!self->is_made) {
    self->is_made = make (self, data, error);
    if (!self->is_made)
      unmake (self);
    else if (owner)
      gst_mini_object_weak_ref (GST_MINI_OBJECT (owner), forget_owner, gst_cl_import_ref (self));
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
 * first. The lock keeps the next acquisition, perhaps on another queue, behind that. A guard is not
 * held while kernels run. */
gboolean
gst_cl_imports_release (GstCLImport **imports, guint count, GstCLQueue *queue, GError **error)
{
  gboolean ok = TRUE, has_waited = FALSE;

  for (guint i = 0; i < count; i++) {
    GstCLImport *self = imports[i];

    if (!self)
      continue;
    g_mutex_lock (&self->lock);
    if (self->n_users > 1 || self->guard.lock) {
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
