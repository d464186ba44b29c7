/* A buffer of the driver's that the host can map.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/context.h"

G_BEGIN_DECLS

/* It has no lock. With only `context` and `size` set, it is ready for use. */
typedef struct {
  GstCLContext *context;
  gsize size;
  cl_mem buffer;
  guint8 *bytes; /* while it is mapped. Each map may give another address. */
  gboolean is_writable; /* mapped so, which forbids kernels to use it */
} GstCLPinned;

/* Makes the buffer unless there is one. */
gboolean gst_cl_pinned_ensure (GstCLPinned *pinned, GError **error);

/* Makes the buffer too, and waits for the map but not for kernels. */
gboolean gst_cl_pinned_map (GstCLPinned *pinned, gboolean writable, GError **error);

/* Does nothing unless it is mapped, and does not wait. Kernels must follow @event, which may be
 * NULL. */
gboolean gst_cl_pinned_unmap (GstCLPinned *pinned, cl_event *event, GError **error);

void gst_cl_pinned_clear (GstCLPinned *pinned);

G_END_DECLS
