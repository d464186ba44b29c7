/* Device buffers that are not frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "context.h"

/* All zeros are an empty table. Work that has been enqueued keeps the buffer that it was given. */
typedef struct {
  cl_mem buffer;
  gsize size;
  gpointer contents;
} GstCLTable;

/* Makes it hold @data, which is uploaded only if it has changed. */
gboolean gst_cl_table_set (
    GstCLTable *table, GstCLContext *context, gconstpointer data, gsize size, GError **error);

/* Makes it room for kernels to write at least @size bytes. */
gboolean gst_cl_table_reserve (
    GstCLTable *table, GstCLContext *context, gsize size, GError **error);

void gst_cl_table_clear (GstCLTable *table);
