/* A pad of clcompositor: where its picture goes, and that picture on the device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/video/gstvideoaggregator.h>

#include "element.h"
#include "gst/ops/blend.h"

G_DECLARE_FINAL_TYPE (
    GstCLCompositorPad, gst_cl_compositor_pad, GST, CL_COMPOSITOR_PAD, GstVideoAggregatorPad)

GstCLPadState *gst_cl_compositor_pad_get_state (GstCLCompositorPad *pad, GstCLElementState *state);

/* The pad's layer, with no frame yet, on an output with the pixel aspect ratio @par. @box is the
 * rectangle that its properties give, which the layer may not fill. */
GstCLLayer gst_cl_compositor_pad_get_layer (
    GstCLCompositorPad *pad, gdouble par, gboolean zero_is_unscaled, GstVideoRectangle *box);

/* The picture of @sample on the device. One that repeats is not uploaded again. */
const GstCLFrame *gst_cl_compositor_pad_open (
    GstCLCompositorPad *pad, GstCLElementState *state, GstSample *sample, GError **error);

/* After the kernels are enqueued. Only somebody else's memory is let go, unless @for_good. */
gboolean gst_cl_compositor_pad_close (GstCLCompositorPad *pad, gboolean for_good, GError **error);
