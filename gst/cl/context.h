/* An OpenCL context on one device, with its queues and its built kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "device.h"
#include "timeline.h"

G_BEGIN_DECLS

typedef struct _GstCLKernelCache GstCLKernelCache;
typedef struct _GstCLPrograms GstCLPrograms;

/* Constant once it is made, but for what has a lock. */
struct _GstCLContext {
  GstObject parent;

  GstCLDevice *device;
  cl_context handle;
  /* All kernels run on this one queue, in order, so they never wait for each other by events.
   * Other commands on frames get it from gst_cl_context_drain(). */
  GstCLQueue queue;
  GstCLBacklog *backlog;
  GstCLTimeline *timeline;
  GstCLQueue upload_queue, download_queue;
  gboolean has_two_channel_images;
  gchar *build_options;
  GstCLKernelCache *kernels;
  GstCLPrograms *programs;

  /* The VADisplay whose surfaces it can share, and the object that keeps that open. */
  gpointer va_display;
  GstObject *va_owner;
  GMutex imports_lock;
  GHashTable *imports;
};

/* The context that this process's elements share on @device, so that each kernel is built once and
 * the GPU does not switch between contexts. It lives while anything uses it. There is another for
 * each VA display. */
GstCLContext *gst_cl_context_get_shared (
    const GstCLDevice *device, gpointer va_display, GstObject *va_owner, GError **error);

/* The queue, once it has all the launches that were made so far. */
GstCLQueue *gst_cl_context_drain (GstCLContext *context);

/* Releases a frame's objects, which kernels may have yet to use. Any can be NULL. */
void gst_cl_context_release_planes (GstCLContext *context, cl_mem planes[4], gboolean are_images);

/* A GstContext that elements forget when they stop, unlike the application's. */
GstContext *gst_cl_context_to_offer (GstCLContext *context);

G_END_DECLS
