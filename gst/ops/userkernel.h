/* A user's kernel, with what each of its arguments gets.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/frame.h"

typedef struct _GstCLUserKernel GstCLUserKernel;

/* What a frame gives its kernel. All frames are images of exactly their visible size. */
typedef struct {
  const GstCLFrame *output, *previous;
  const GstCLFrame *const *inputs;
  guint n_inputs;
  guint64 index;
  gfloat time, progress;
} GstCLUserCall;

/* With @has_progress, a float in fourth place gets it. */
GstCLUserKernel *gst_cl_user_kernel_new (GstCLContext *context, const gchar *source,
    const gchar *options, const gchar *entry, gboolean has_progress, GError **error);
void gst_cl_user_kernel_free (GstCLUserKernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLUserKernel, gst_cl_user_kernel_free)

/* Decides what each argument gets. @params may be NULL. After a failure it must not run. */
gboolean gst_cl_user_kernel_bind (
    GstCLUserKernel *kernel, const GstStructure *params, guint n_inputs, GError **error);

gboolean gst_cl_user_kernel_takes_previous (const GstCLUserKernel *kernel);

/* Once for each plane of the output. */
gboolean gst_cl_user_kernel_run (
    GstCLUserKernel *kernel, const GstCLUserCall *call, GError **error);
