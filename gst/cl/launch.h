/* Running a kernel on frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "frame.h"

G_BEGIN_DECLS

/* Collects a kernel's arguments, in the order of its parameters, and then runs it:
 *
 *   GstCLLaunch *launch = gst_cl_launch_new (out->context, "gain.cl", "gain");
 *   gst_cl_launch_output (launch, "out", out);
 *   gst_cl_launch_input (launch, "in", in);
 *   gst_cl_launch_float (launch, 1.5f);
 *   return gst_cl_launch_run_blocks (launch, out, error);
 *
 * The kernel is built once for each combination of layouts, storages and defines. */
typedef struct _GstCLLaunch GstCLLaunch;

/* @files are names in gst/kernels, with spaces between them. They are compiled after pixel.clh. */
GstCLLaunch *gst_cl_launch_new (GstCLContext *context, const gchar *files, const gchar *entry);

/* A macro. Each new value is another build, so it must not come from a size or a slider. */
void gst_cl_launch_define (GstCLLaunch *launch, const gchar *name, gint value);

/* For the parameter FRAME (@name). An output in buffers can be read too, and work in place must
 * reach its frame through that one name. */
void gst_cl_launch_input (GstCLLaunch *launch, const gchar *name, const GstCLFrame *frame);
void gst_cl_launch_output (GstCLLaunch *launch, const gchar *name, const GstCLFrame *frame);

/* As clSetKernelArg (): @value is copied, and is NULL for local memory. */
void gst_cl_launch_argument (GstCLLaunch *launch, gsize size, gconstpointer value);
void gst_cl_launch_int (GstCLLaunch *launch, gint value);
void gst_cl_launch_float (GstCLLaunch *launch, gfloat value);

/* The shape of a work group. Its height is reduced if the device cannot run so many items. */
void gst_cl_launch_set_group (GstCLLaunch *launch, guint width, guint height);

/* Enqueues at least @width by @height work items, in whole groups, and frees @launch. */
gboolean gst_cl_launch_run (GstCLLaunch *launch, guint width, guint height, GError **error);

/* The same, with a work item for each Block of @frame. */
gboolean gst_cl_launch_run_blocks (GstCLLaunch *launch, const GstCLFrame *frame, GError **error);

G_END_DECLS
