/* Frames as the images that a user's kernel sees.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "userkernel.h"

/* The copies that frames need when they are not such images themselves. All zeros are its start. */
typedef struct {
  GPtrArray *inputs;
  GstCLFrame *output, *previous;
} GstCLUserImages;

/* Runs @kernel for a @call whose frames are in any storage, and which has no `previous` yet. With
 * @as_rgb, the kernel sees each frame as one RGBA image. */
gboolean gst_cl_user_images_run (GstCLUserImages *images, GstCLUserKernel *kernel,
    GstCLUserCall call, gboolean as_rgb, GError **error);

void gst_cl_user_images_clear (GstCLUserImages *images);
