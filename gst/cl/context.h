/* An OpenCL context on one device, with its queues and its built kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "device.h"
#include "timeline.h"

G_BEGIN_DECLS

#define GST_CL_CONTEXT_TYPE "gst.cl.context"

#define GST_TYPE_CL_CONTEXT (gst_cl_context_get_type ())
G_DECLARE_FINAL_TYPE (GstCLContext, gst_cl_context, GST, CL_CONTEXT, GstObject)

typedef struct _GstCLKernelCache GstCLKernelCache;

/* Constant once it is made. */
struct _GstCLContext {
  GstObject parent;

  GstCLDevice *device;
  cl_context handle;
  /* All kernels run on this one queue, in order, so they never wait for each other by events. */
  cl_command_queue queue;
  GstCLTimeline *timeline;
  cl_command_queue upload_queue, download_queue;
  gboolean has_two_channel_images;
  GstCLKernelCache *kernels;
};

/* The context that this process's elements share on @device, so that each kernel is built once and
 * the GPU does not switch between contexts. It lives while anything uses it. */
GstCLContext *gst_cl_context_get_shared (const GstCLDevice *device, GError **error);

void gst_context_set_cl_context (GstContext *context, GstCLContext *cl_context);

/* A new reference, or NULL if @context holds none. */
GstCLContext *gst_context_get_cl_context (const GstContext *context);

G_END_DECLS
