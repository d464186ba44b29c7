/* The kernels that a context has built, each specialised for the frames that it was given.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "layout.h"

G_BEGIN_DECLS

#define GST_CL_MAX_FRAMES 24
#define GST_CL_MAX_DEFINES 24

/* A FRAME () parameter of a kernel. Names are interned. */
typedef struct {
  const gchar *name;
  GstCLLayout layout;
  guint8 images, writable;
  guint16 regular;
} GstCLRole;

typedef struct {
  const gchar *name;
  gint64 value;
} GstCLDefine;

/* All that a built kernel depends on. It has no padding, so that it can be compared as bytes. */
typedef struct {
  const gchar *files, *entry;
  guint n_roles, n_defines;
  GstCLRole roles[GST_CL_MAX_FRAMES];
  GstCLDefine defines[GST_CL_MAX_DEFINES];
} GstCLRecipe;

typedef struct {
  GstCLRecipe recipe;
  GMutex lock; /* for building and for enqueuing, since arguments are state of a cl_kernel */
  cl_kernel handle;
  size_t max_group_size, required_group[3];
  gboolean is_built_in;
  gint has_run; /* atomic */
} GstCLKernel;

/* A kernel that no cache holds. Takes @handle. */
GstCLKernel *gst_cl_kernel_new (
    GstCLContext *context, cl_kernel handle, const gchar *entry, GError **error);
void gst_cl_kernel_free (GstCLKernel *kernel);

GstCLKernelCache *gst_cl_kernel_cache_new (void);
void gst_cl_kernel_cache_free (GstCLKernelCache *cache);

/* Builds the kernel if this is its first use. It lives as long as @context. */
GstCLKernel *gst_cl_kernel_cache_get (
    GstCLContext *context, const GstCLRecipe *recipe, GError **error);

G_END_DECLS
