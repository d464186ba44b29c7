/* OpenCL's objects for another API's memory, and their handing over.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/context.h"

typedef struct _GstCLImport GstCLImport;

/* Fills in the public fields. What it has set by a failure is freed. */
typedef gboolean (*GstCLImportFunc) (GstCLImport *import, gconstpointer data, GError **error);

/* The branches of a tee share one import, since it may be made and acquired only once at a time. */
struct _GstCLImport {
  GstCLContext *context;
  cl_mem objects[3];
  guint n_objects; /* that are handed over. Any after those are views of them. */
  /* The names of the functions that hand the objects over, or NULL if there is no need. */
  const gchar *acquire, *release;
  gboolean blocks; /* they wait for the device, so they take no turn at the queue */
  /* The other API's lock, if those functions need it. */
  struct {
    void (*lock) (gpointer data), (*unlock) (gpointer data);
    gpointer data;
  } guard;
  gint descriptor; /* to close at the end, or -1 */

  /*< private >*/
  guint64 key;
  GstCLImportFunc make;
  guint64 serial; /* tells it from an earlier import for the same key */
  guint n_references; /* under the lock of all imports */
  GMutex lock; /* for the rest. Only the users of this one frame meet at it. */
  guint n_users;
  gboolean is_made;
  GstCLStamp acquired;
};

/* The import that the context of @queue has for @key and @make, which is made if there is none.
 * Kernels on @queue may use it until it is released. With an @owner, it lives as long as that. */
GstCLImport *gst_cl_import_acquire (GstCLQueue *queue, guint64 key, GstMemory *owner,
    GstCLImportFunc make, gconstpointer data, GError **error);

/* A reference keeps an import that has been made, but does not acquire it. */
GstCLImport *gst_cl_import_ref (GstCLImport *import);
void gst_cl_import_unref (GstCLImport *import);

/* Waits for the kernels of @queue, and lets go of those of the @imports that are not NULL. */
gboolean gst_cl_imports_release (
    GstCLImport **imports, guint count, GstCLQueue *queue, GError **error);

/* For `make`, by cl_khr_external_memory: a buffer of @size bytes over a copy of @descriptor. */
gboolean gst_cl_import_descriptor (
    GstCLImport *import, cl_mem_properties type, gint descriptor, gsize size, GError **error);
gboolean gst_cl_device_imports (const GstCLDevice *device, cl_uint type);

/* An extension's function, or NULL. */
gpointer gst_cl_find_function (const GstCLDevice *device, const gchar *name);
