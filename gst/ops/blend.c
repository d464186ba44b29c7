/* Drawing pictures onto a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "blend.h"

#include "colour.h"
#include "gst/cl/copy.h"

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

/* The layers that one launch can draw. More would not fit the smallest room for arguments. */
#define BATCH 4

/* The whole blocks that @place touches: left, top, right and bottom. */
static cl_int4
find_span (const GstCLFrame *out, GstVideoRectangle place)
{
  GstVideoRectangle area = gst_cl_clip_rectangle (place, &out->info);
  gint width = gst_cl_layout_block_width (&out->layout),
       height = gst_cl_layout_block_height (&out->layout);

  return (cl_int4){ { GST_ROUND_DOWN_N (area.x, width), GST_ROUND_DOWN_N (area.y, height),
      MIN (GST_ROUND_UP_N (area.x + area.w, width), out->info.width),
      MIN (GST_ROUND_UP_N (area.y + area.h, height), out->info.height) } };
}

static gboolean
is_scaled (const GstCLLayer *layer)
{
  return layer->place.w != layer->frame->info.width || layer->place.h != layer->frame->info.height;
}

static gboolean
can_share_launch (const GstCLFrame *out, const GstCLLayer *a, const GstCLLayer *b)
{
  const GstCLFrame *first = a->frame, *second = b->frame;
  cl_int4 p = find_span (out, a->place), q = find_span (out, b->place);

  return (p.s[2] <= q.s[0] || q.s[2] <= p.s[0] || p.s[3] <= q.s[1] || q.s[3] <= p.s[1]) &&
      !first->images && !second->images && first->info.finfo == second->info.finfo &&
      gst_video_colorimetry_is_equal (&first->info.colorimetry, &second->info.colorimetry) &&
      gst_cl_frame_is_regular (first) == gst_cl_frame_is_regular (second) &&
      is_scaled (a) == is_scaled (b) && a->premultiplied == b->premultiplied &&
      a->operator== b->operator;
}

static gboolean
is_batch (const GstCLFrame *out, const GstCLLayer *layers)
{
  for (guint i = 0; i < BATCH; i++) {
    for (guint k = 0; k < i; k++) {
      if (!can_share_launch (out, &layers[i], &layers[k]))
        return FALSE;
    }
  }
  return TRUE;
}

/* Draws one layer, or a batch. With @copies, the launch also brings along all the rest of @below.
 */
static gboolean
draw (const GstCLFrame *out, const GstCLFrame *below, gboolean copies, const GstCLLayer *layers,
    guint count, GError **error)
{
  static const gchar *const names[BATCH] = { "in", "in1", "in2", "in3" };
  const GstVideoRectangle whole = { 0, 0, out->info.width, out->info.height };
  const GstVideoInfo *info = &layers->frame->info;
  cl_float4 black = layers->premultiplied ? gst_cl_samples_of_argb (0, info) : (cl_float4){ 0 };
  GstCLColour colour = gst_cl_colour_for_drawing (info, &out->info);
  GstCLLaunch *launch = gst_cl_launch_new (out->context, "cl/colour.clh cl/blend.cl", "blend");
  gint width = 0, height = 0;

  gst_cl_launch_define (launch, "COPIES", below != out);
  gst_cl_launch_define (launch, "SCALED", is_scaled (layers));
  gst_cl_launch_define (launch, "PREMULTIPLIED", layers->premultiplied);
  gst_cl_launch_define (launch, "OPERATOR", layers->operator);
  gst_cl_launch_define (launch, "BATCHED", count > 1);
  gst_cl_launch_output (launch, "out", out);
  if (below != out)
    gst_cl_launch_input (launch, "below", below);
  for (guint i = 0; i < count; i++) {
    const GstVideoRectangle *place = &layers[i].place;
    cl_int4 rectangle = { { place->x, place->y, place->w, place->h } };
    cl_int4 span = find_span (out, copies ? whole : *place);

    gst_cl_launch_input (launch, names[i], layers[i].frame);
    gst_cl_launch_value (launch, rectangle);
    gst_cl_launch_float (launch, layers[i].alpha);
    gst_cl_launch_value (launch, span);
    if (i == 0) {
      gst_cl_launch_value (launch, black);
      gst_cl_launch_colour (launch, &colour);
    }
    width = MAX (width, span.s[2] - span.s[0]);
    height = MAX (height, span.s[3] - span.s[1]);
  }

  gint columns = (width - 1) / gst_cl_layout_block_width (&out->layout) + 1;
  gint rows = (height - 1) / gst_cl_layout_block_height (&out->layout) + 1;
  if (count > 1)
    gst_cl_launch_int (launch, rows);
  return gst_cl_launch_run (launch, columns, rows * count, error);
}

/* Blocks are a slow way to fill an image, and to copy on a CPU. A small layer then leaves the rest
 * to a plain copy. */
static gboolean
draw_on_copy (
    const GstCLFrame *out, const GstCLFrame *below, const GstCLLayer *layer, GError **error)
{
  GstVideoRectangle area = gst_cl_clip_rectangle (layer->place, &out->info);

  if (!(out->images || out->context->device->is_cpu) ||
      area.w * area.h > out->info.width * out->info.height / 4)
    return draw (out, below, TRUE, layer, 1, error);
  return gst_cl_frame_copy (out, below, error) && draw (out, below, FALSE, layer, 1, error);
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
  for (guint i = 0, count; i < layers->len; i += count) {
    const GstCLLayer *layer = &g_array_index (layers, GstCLLayer, i);
    const GstCLFrame *to = i + 1 < layers->len ? canvas : out, *from = i > 0 ? canvas : below;

    count = from == out && i + BATCH <= layers->len && is_batch (out, layer) ? BATCH : 1;
    if (to == from ? !draw (to, to, FALSE, layer, count, error)
                   : !draw_on_copy (to, from, layer, error))
      return FALSE;
  }
  return TRUE;
}
