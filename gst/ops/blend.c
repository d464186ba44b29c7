/* Drawing pictures onto a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "blend.h"

#include "colour.h"

GstVideoRectangle
gst_cl_clip_rectangle (GstVideoRectangle place, const GstVideoInfo *info)
{
  gint left = MAX (place.x, 0), top = MAX (place.y, 0);
  gint64 width = MIN ((gint64) place.x + place.w, info->width) - left;
  gint64 height = MIN ((gint64) place.y + place.h, info->height) - top;

  return width > 0 && height > 0 ? (GstVideoRectangle){ left, top, width, height }
                                 : (GstVideoRectangle){ 0 };
}

gboolean
gst_cl_layer_is_visible (const GstCLLayer *layer, const GstVideoInfo *info)
{
  return layer->frame && layer->alpha > 0 && gst_cl_clip_rectangle (layer->place, info).w > 0;
}

/* In place it touches only the layer's blocks, and else it is the copy too. */
static gboolean
draw (const GstCLFrame *out, const GstCLFrame *below, const GstCLLayer *layer, GError **error)
{
  const GstVideoInfo *info = &layer->frame->info;
  const GstVideoRectangle *place = &layer->place;
  GstVideoRectangle area = below == out
      ? gst_cl_clip_rectangle (*place, &out->info)
      : (GstVideoRectangle){ 0, 0, out->info.width, out->info.height };
  gint width = gst_cl_layout_block_width (&out->layout),
       height = gst_cl_layout_block_height (&out->layout);
  cl_int4 span = { { area.x / width * width, area.y / height * height, area.x + area.w,
      area.y + area.h } };
  cl_int4 rectangle = { { place->x, place->y, place->w, place->h } };
  cl_float4 black = layer->premultiplied ? gst_cl_samples_of_argb (0, info) : (cl_float4){ 0 };
  GstCLColour colour = gst_cl_colour_for_drawing (info, &out->info);
  GstCLLaunch *launch = gst_cl_launch_new (out->context, "cl/colour.clh cl/blend.cl", "blend");

  gst_cl_launch_define (launch, "COPIES", below != out);
  gst_cl_launch_define (launch, "SCALED", place->w != info->width || place->h != info->height);
  gst_cl_launch_define (launch, "PREMULTIPLIED", layer->premultiplied);
  gst_cl_launch_define (launch, "OPERATOR", layer->operator);
  gst_cl_launch_output (launch, "out", out);
  if (below != out)
    gst_cl_launch_input (launch, "below", below);
  gst_cl_launch_value (launch, span);
  gst_cl_launch_input (launch, "in", layer->frame);
  gst_cl_launch_value (launch, rectangle);
  gst_cl_launch_float (launch, layer->alpha);
  gst_cl_launch_value (launch, black);
  gst_cl_launch_colour (launch, &colour);
  return gst_cl_launch_run (launch, (span.s[2] - span.s[0] + width - 1) / width,
      (span.s[3] - span.s[1] + height - 1) / height, error);
}

gboolean
gst_cl_draw_layers (const GstCLFrame *out, const GstCLFrame *below, const GArray *layers,
    GstCLFrame **scratch, GError **error)
{
  const GstCLFrame *canvas = out;

  /* A kernel cannot read the image that it writes, so only the last layer goes straight there. */
  if (out->images && layers->len > 1) {
    if (!gst_cl_frame_ensure_scratch (scratch, out->context, &out->info, NULL, FALSE, error))
      return FALSE;
    canvas = *scratch;
  }
  for (guint i = 0; i < layers->len; i++) {
    if (!draw (i + 1 < layers->len ? canvas : out, i > 0 ? canvas : below,
            &g_array_index (layers, GstCLLayer, i), error))
      return FALSE;
  }
  return TRUE;
}
