/* Draws layers of any size, colour and fields onto a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "blend.h"

/* What is kept between frames. All zeros are its start. */
typedef struct {
  GArray *slots; /* one for each layer */
  GstCLFrame *canvas;
} GstCLPainter;

/* Makes @out the frame @below with the visible @layers on it, the lowest first. There is at least
 * one, unless @below is @out, which it may be if that is in buffers. @order is that of the output's
 * fields, or UNKNOWN if it has none. */
gboolean gst_cl_paint (GstCLPainter *painter, const GstCLFrame *out, const GstCLFrame *below,
    GstVideoFieldOrder order, const GArray *layers, GError **error);

void gst_cl_painter_clear (GstCLPainter *painter);
