/* Frames in formats that kernels cannot address, such as v210, tiles and big-endian words.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "padstate.h"

G_BEGIN_DECLS

/* Kernels get a stand-in for such a frame, in the nearest plain format. The device unpacks and
 * packs the formats that have a layout, and libgstvideo the others, which counts as a copy. */

/* As gst_cl_pad_state_read (), gst_cl_pad_state_write () and gst_cl_pad_state_finish (), with a
 * stand-in. */
GstCLFrame *gst_cl_packer_read (GstCLPadState *pad_state, GstBuffer *buffer, GError **error);
GstCLFrame *gst_cl_packer_write (GstCLPadState *pad_state, GError **error);
GstBuffer *gst_cl_packer_finish (GstCLPadState *pad_state, GstCLFrame *frame, GError **error);

G_END_DECLS
