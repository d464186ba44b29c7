/* A bounded cache of what takes long to build.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib.h>

/* Any thread may use it. A build keeps nobody waiting but those who want the same. */
typedef struct _GstCLCache GstCLCache;

/* @build returns a block of g_atomic_rc_box_new (), or NULL. @clear is for its last release. */
typedef struct {
  gpointer (*build) (gconstpointer data, GError **error);
  GDestroyNotify clear;
} GstCLBuilder;

GstCLCache *gst_cl_cache_new (guint capacity);
void gst_cl_cache_free (GstCLCache *cache);

/* A new reference to what has the @size bytes of @key. A failure is not remembered. */
gpointer gst_cl_cache_get (GstCLCache *cache, gconstpointer key, gsize size,
    const GstCLBuilder *builder, gconstpointer data, GError **error);
