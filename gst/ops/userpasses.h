/* Launching the passes of an effect, with the float images between them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "userresults.h"

/* What a frame gives its kernels. */
typedef struct {
  const GstCLFrame *output; /* NULL if the kernels only read, and the input passes as it is */
  const GstCLFrame *const *inputs;
  const gboolean *is_data; /* NULL, or for each input whether its values are no colours */
  guint n_inputs;
  guint64 index;
  gfloat time, progress;
  const GstCLFrame *previous, *previous_output;
} GstCLUserCall;

/* All zeros are its start. */
typedef struct {
  struct {
    const gchar *pass; /* interned */
    GstCLFrame *now, *before;
  } scratch[GST_CL_MAX_PASSES];
  GstCLUserResults results;
} GstCLUserPasses;

/* Runs each pass once for each plane. All frames are images of exactly their visible size, and the
 * main input stands for an output that no pass writes. */
gboolean gst_cl_user_passes_run (
    GstCLUserPasses *passes, const GstCLUserPlan *plan, const GstCLUserCall *call, GError **error);

/* The next frame finds zeros where it reads what this one wrote. */
void gst_cl_user_passes_forget (GstCLUserPasses *passes);

void gst_cl_user_passes_clear (GstCLUserPasses *passes);

/* As gst_cl_frame_ensure_scratch () for images. A new frame is all zeros. */
gboolean gst_cl_frame_ensure_blank (GstCLFrame **frame, GstCLQueue *queue, const GstVideoInfo *info,
    const GstCLLayout *layout, GError **error);
