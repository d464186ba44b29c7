/* One kernel of a user's source: its arguments, and the groups that it runs in.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"
#include "gst/cl/memory/devicearray.h"
#include "params.h"

typedef enum {
  GST_CL_TAKES_VALUE,
  GST_CL_TAKES_CONSTANT_POINTER,
  GST_CL_TAKES_CONST_POINTER, /* global const */
  GST_CL_TAKES_GLOBAL_POINTER,
  GST_CL_TAKES_LOCAL_POINTER,
  GST_CL_TAKES_IMAGE, /* a read-only image2d_t */
  GST_CL_TAKES_VOLUME, /* a read-only image3d_t */
  GST_CL_TAKES_TARGET, /* an image2d_t that it writes */
} GstCLArgumentKind;

typedef struct {
  gchar *name, *type_name;
  GstCLArgumentKind kind;
  GstCLType type;
  GstCLDeviceArray array; /* the last that it was given; the streaming thread's */
} GstCLUserArgument;

typedef struct {
  GstCLContext *context;
  const gchar *name; /* interned */
  GstCLKernel *built;
  size_t group[2]; /* 0 unless the source or the user chose one */
  cl_ulong local_size; /* of its own variables */
  guint n_arguments;
  GstCLUserArgument *arguments;
} GstCLUserKernel;

/* @entry is NULL for the only one. @group is for a kernel that requires none, and may be 0×0. */
GstCLUserKernel *gst_cl_user_kernel_new (GstCLContext *context, const gchar *source,
    const gchar *options, const gchar *entry, const guint group[2], GError **error);
void gst_cl_user_kernel_free (GstCLUserKernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLUserKernel, gst_cl_user_kernel_free)

/* A launch that is to run at @size, and has no arguments yet. @is_uniform says that all its images
 * have that size. */
GstCLLaunch *gst_cl_user_kernel_begin (
    const GstCLUserKernel *kernel, GstCLQueue *queue, const guint size[2], gboolean is_uniform);
