/* An OpenCL context on one device, with its queues and its built kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "cache.h"
#include "device.h"
#include "queue.h"

G_BEGIN_DECLS

/* A property that a context needs to share another API's frames. All zeros are none. */
typedef struct {
  cl_context_properties name, value;
  GstObject *owner; /* keeps the value alive */
} GstCLSharing;

/* Constant once it is made, but for what has a lock. */
struct _GstCLContext {
  GstObject parent;

  GstCLDevice *device;
  cl_context handle;
  cl_context_properties properties[64];
  GstObject *owner; /* of a property */
  gboolean has_two_channel_images;
  gchar *build_options;
  GstCLCache *kernels, *programs;
  GstCLQueue *queue; /* the application's, which no stream is given */
  GstCLQueue *pinning; /* maps pinned memory, and so never waits for a kernel */
  gint is_lost; /* atomic: a wait has failed, so nothing in it can be trusted */
  GMutex turn; /* for all its queues, where the driver needs that */

  /* Under the object's lock. */
  GHashTable *sources;
  GPtrArray *queues;
  gboolean has_one_queue;
};

/* The context that this process's elements share on @device, so that each kernel is built once and
 * the GPU does not switch between contexts. It lives while anything uses it. There is another for
 * each @sharing. */
GstCLContext *gst_cl_context_get_shared (
    const GstCLDevice *device, GstCLSharing sharing, GError **error);

/* The value of a property, or 0. */
cl_context_properties gst_cl_context_get_property (
    const GstCLContext *context, cl_context_properties name);

/* A queue that the caller alone holds. */
GstCLQueue *gst_cl_context_take_queue (GstCLContext *context, GError **error);

/* A GstContext that elements forget when they stop, unlike the application's. */
GstContext *gst_cl_context_to_offer (GstCLContext *context);

G_END_DECLS
