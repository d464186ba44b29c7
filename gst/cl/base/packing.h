/* Frames in formats that kernels cannot address, such as v210, tiles and big-endian words.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/memory/frame.h"

G_BEGIN_DECLS

/* Kernels get a stand-in for such a frame, in the nearest plain format. The device unpacks and
 * packs the formats that have a layout, and libgstvideo the others, which counts as a copy. */

typedef struct _GstCLPadState GstCLPadState;

/* All zeros are its start. */
typedef struct {
  GstVideoInfo packed, plain; /* of whole buffers, before any crop */
  GstBufferPool *pool; /* of stand-ins */
  GstVideoConverter *converter;
} GstCLPacker;

#define GST_CL_IS_PACKED(info) (gst_cl_packing_of ((info)->finfo) != GST_CL_PACKING_NONE)

/* As gst_cl_pad_state_read (), gst_cl_pad_state_write () and gst_cl_pad_state_finish (), with a
 * stand-in. */
GstCLFrame *gst_cl_packer_read (GstCLPadState *pad_state, GstBuffer *buffer, GError **error);
GstCLFrame *gst_cl_packer_write (GstCLPadState *pad_state, GError **error);
GstBuffer *gst_cl_packer_finish (GstCLPadState *pad_state, GstCLFrame *frame, GError **error);

void gst_cl_packer_clear (GstCLPacker *packer);

G_END_DECLS
