/* Frames as the images that a user's kernel sees.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "convert.h"
#include "userpasses.h"

/* The copies that frames need when they are not such images themselves. All zeros are its start. */
typedef struct {
  GPtrArray *inputs;
  GstCLFrame *output, *previous, *previous_output;
  GstCLConverter converter;
  GstCLUserPasses passes;
} GstCLUserImages;

/* Runs @plan for a @call whose frames are in any storage, and which has no earlier frames yet. With
 * @as_rgb, the kernels see each frame as one RGBA image. */
gboolean gst_cl_user_images_run (GstCLUserImages *images, const GstCLUserPlan *plan,
    GstCLUserCall call, gboolean as_rgb, GError **error);

/* Forgets the earlier frames, as after a seek. */
void gst_cl_user_images_forget (GstCLUserImages *images);

void gst_cl_user_images_clear (GstCLUserImages *images);
