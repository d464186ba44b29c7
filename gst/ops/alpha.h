/* Launches of kernels that weight colour by alpha.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"

/* Whether colours need weighting before they are combined. Premultiplied ones have had it. */
gboolean gst_cl_needs_weighting (const GstVideoInfo *info);

/* A launch whose @sources follow alpha.clh. @in is the frame that the kernel will name `in`. */
GstCLLaunch *gst_cl_weighted_launch_new (
    const GstCLFrame *in, const gchar *sources, const gchar *entry);

/* The same for sources that follow sample.clh. */
GstCLLaunch *gst_cl_sampling_launch_new (
    const GstCLFrame *in, const gchar *sources, const gchar *entry);
