/* A built kernel, which several streams may run at once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "recipe.h"

G_BEGIN_DECLS

#define GST_CL_MAX_ARGUMENTS 128

typedef struct _GstCLKernel {
  guint serial; /* tells it from every other */
  cl_kernel handle; /* for questions */
  gchar *name;
  size_t max_group_size, required_group[3];
  /* Arguments are state of a cl_kernel, so each thread that sets them takes one of these. */
  GstAtomicQueue *idle;
} GstCLKernel;

/* One run. */
typedef struct _GstCLCall {
  size_t size[3], group[3]; /* a group of 0 is the driver's to choose */
  guint n_dimensions, n_arguments;
  guint32 sizes[GST_CL_MAX_ARGUMENTS];
  gpointer values[GST_CL_MAX_ARGUMENTS]; /* NULL for local memory */
} GstCLCall;

/* A kernel that no cache holds. Takes @handle. */
GstCLKernel *gst_cl_kernel_new (
    GstCLContext *context, cl_kernel handle, const gchar *name, GError **error);

/* A new reference. It is built unless the context has used it lately. */
GstCLKernel *gst_cl_kernel_get (GstCLContext *context, const GstCLRecipe *recipe, GError **error);

void gst_cl_kernel_unref (GstCLKernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLKernel, gst_cl_kernel_unref)

gboolean gst_cl_kernel_enqueue (
    GstCLKernel *kernel, GstCLQueue *queue, const GstCLCall *call, GError **error);

G_END_DECLS
