/* Drawing pictures onto a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "blend.h"

#include <math.h>

#include "colour.h"
#include "gst/cl/kernel/copy.h"

GstVideoRectangle
gst_cl_layer_find_part (const GstCLLayer *layer, const GstVideoInfo *info)
{
  GstVideoRectangle part = { layer->crop.left, layer->crop.top,
    info->width - layer->crop.left - layer->crop.right,
    info->height - layer->crop.top - layer->crop.bottom };

  if (part.w <= 0 || part.h <= 0)
    return (GstVideoRectangle){ 0 };
  /* Each row must stay in its field, and so must each row of chroma. */
  if (GST_VIDEO_INFO_IS_INTERLACED (info))
    part.y = GST_ROUND_DOWN_N (part.y, 2 << info->finfo->h_sub[1]);
  return part;
}

static gint
to_position (gdouble position)
{
  return CLAMP (round (position), G_MININT / 2, G_MAXINT / 2);
}

GstCLCoordinateMap
gst_cl_layer_find_coordinates (const GstCLLayer *layer)
{
  const GstVideoInfo *info = &layer->frame->info;
  GstVideoRectangle part = gst_cl_layer_find_part (layer, info), place = layer->place;
  gdouble across = (gdouble) place.w / MAX (part.w, 1), down = (gdouble) place.h / MAX (part.h, 1);
  GstVideoRectangle uncropped = { to_position (place.x - part.x * across),
    to_position (place.y - part.y * down), to_position (info->width * across),
    to_position (info->height * down) };

  return (GstCLCoordinateMap){ .place = uncropped, .shown = place };
}

gboolean
gst_cl_layer_is_visible (const GstCLLayer *layer, const GstVideoInfo *info)
{
  return layer->frame && layer->alpha > 0 &&
      gst_cl_layer_find_part (layer, &layer->frame->info).w > 0 &&
      gst_cl_clip_rectangle (layer->place, info).w > 0;
}

/* The rows that have to be drawn together, since they share chroma. */
static gint
count_linked_rows (const GstCLFrame *out, gboolean has_fields)
{
  return out->layout.sub_y[1] ? 2 << has_fields : 1;
}

GstVideoRectangle
gst_cl_layer_find_cover (const GstCLLayer *layer, const GstCLFrame *out, gboolean has_fields)
{
  GstVideoRectangle area = gst_cl_clip_rectangle (layer->place, &out->info);
  gint across = 1 << out->layout.sub_x[1], down = count_linked_rows (out, has_fields);
  gint right = area.x + area.w, bottom = area.y + area.h;

  if (layer->alpha < 1 || layer->corner_radius > 0 || GST_CL_HAS_ALPHA (&layer->frame->info))
    return (GstVideoRectangle){ 0 };
  area.x = GST_ROUND_UP_N (area.x, across);
  area.y = GST_ROUND_UP_N (area.y, down);
  area.w = (right == out->info.width ? right : GST_ROUND_DOWN_N (right, across)) - area.x;
  area.h = (bottom == out->info.height ? bottom : GST_ROUND_DOWN_N (bottom, down)) - area.y;
  return area;
}

/* The layers that one launch can draw. More would not fit the smallest room for arguments. */
#define BATCH 4

/* The whole blocks that @place touches: left, top, right and bottom. */
static cl_int4
find_span (const GstCLFrame *out, gboolean has_fields, GstVideoRectangle place)
{
  GstVideoRectangle area = gst_cl_clip_rectangle (place, &out->info);
  gint width = gst_cl_layout_block_width (&out->layout),
       height = count_linked_rows (out, has_fields);

  return (cl_int4){ { GST_ROUND_DOWN_N (area.x, width), GST_ROUND_DOWN_N (area.y, height),
      MIN (GST_ROUND_UP_N (area.x + area.w, width), out->info.width),
      MIN (GST_ROUND_UP_N (area.y + area.h, height), out->info.height) } };
}

gboolean
gst_cl_layer_is_scaled (const GstCLLayer *layer)
{
  return layer->place.w != layer->frame->info.width || layer->place.h != layer->frame->info.height;
}

static gboolean
can_share_launch (
    const GstCLFrame *out, gboolean has_fields, const GstCLLayer *a, const GstCLLayer *b)
{
  const GstCLFrame *first = a->frame, *second = b->frame;
  cl_int4 p = find_span (out, has_fields, a->place), q = find_span (out, has_fields, b->place);

  return (p.s[2] <= q.s[0] || q.s[2] <= p.s[0] || p.s[3] <= q.s[1] || q.s[3] <= p.s[1]) &&
      !first->images && !second->images && first->info.finfo == second->info.finfo &&
      gst_video_colorimetry_is_equal (&first->info.colorimetry, &second->info.colorimetry) &&
      gst_cl_frame_is_regular (first) == gst_cl_frame_is_regular (second) &&
      gst_cl_layer_is_scaled (a) == gst_cl_layer_is_scaled (b) &&
      a->premultiplied == b->premultiplied && a->dither == b->dither && a->corner_radius == 0 &&
      b->corner_radius == 0 && a->operator== b->operator;
}

guint
gst_cl_count_batch (
    const GstCLFrame *out, gboolean has_fields, const GstCLLayer *layers, guint count)
{
  if (count < BATCH)
    return 1;
  for (guint i = 0; i < BATCH; i++) {
    for (guint k = 0; k < i; k++) {
      if (!can_share_launch (out, has_fields, &layers[i], &layers[k]))
        return 1;
    }
  }
  return BATCH;
}

/* As blend.cl takes them: the middle of the outline, and how far from it the corners' centres are.
 */
static void
add_corners (GstCLLaunch *launch, const GstCLLayer *layer)
{
  GstVideoRectangle outline = layer->outline.w ? layer->outline : layer->place;
  gfloat radius = MIN (layer->corner_radius, MIN (outline.w, outline.h) / 2.0f);
  cl_float4 corners = { { outline.x - layer->place.x + outline.w / 2.0f,
      outline.y - layer->place.y + outline.h / 2.0f, outline.w / 2.0f - radius,
      outline.h / 2.0f - radius } };

  gst_cl_launch_value (launch, corners);
  gst_cl_launch_float (launch, radius);
}

/* Draws one layer, or a batch. With @copies, the launch also brings along all the rest of @below.
 */
static gboolean
draw (const GstCLFrame *out, const GstCLFrame *below, gboolean has_fields, gboolean copies,
    const GstCLLayer *layers, guint count, GError **error)
{
  static const gchar *const names[BATCH] = { "in", "in1", "in2", "in3" };
  const GstVideoRectangle whole = { 0, 0, out->info.width, out->info.height };
  const GstVideoInfo *info = &layers->frame->info;
  cl_float4 black = layers->premultiplied ? gst_cl_samples_of_argb (0, info) : (cl_float4){ 0 };
  GstCLColour colour = gst_cl_colour_for_drawing (info, &out->info);
  GstCLLaunch *launch =
      gst_cl_launch_on (out->queue, GST_CL_STAGE_SOURCES "cl/blocks.clh cl/blend.cl", "blend");
  gint width = 0, height = 0;

  gst_cl_launch_define (launch, "COPIES", below != out);
  gst_cl_launch_define (launch, "SCALED", gst_cl_layer_is_scaled (layers));
  gst_cl_launch_define (launch, "PREMULTIPLIED", layers->premultiplied);
  gst_cl_launch_define (launch, "OPERATOR", layers->operator);
  gst_cl_launch_define (launch, "INTERLACED", has_fields && out->layout.sub_y[1]);
  gst_cl_launch_define (launch, "DITHER", layers->dither);
  gst_cl_launch_define (launch, "BATCHED", count > 1);
  gst_cl_launch_output (launch, "out", out);
  if (below != out)
    gst_cl_launch_input (launch, "below", below);
  for (guint i = 0; i < count; i++) {
    const GstVideoRectangle *place = &layers[i].place;
    cl_int4 rectangle = { { place->x, place->y, place->w, place->h } };
    cl_int4 span = find_span (out, has_fields, copies ? whole : *place);

    gst_cl_launch_input (launch, names[i], layers[i].frame);
    gst_cl_launch_value (launch, rectangle);
    gst_cl_launch_float (launch, layers[i].alpha);
    gst_cl_launch_value (launch, span);
    if (i == 0) {
      gst_cl_launch_value (launch, black);
      add_corners (launch, layers);
      gst_cl_launch_colour (launch, &colour);
    }
    width = MAX (width, span.s[2] - span.s[0]);
    height = MAX (height, span.s[3] - span.s[1]);
  }

  gint columns = (width - 1) / gst_cl_layout_block_width (&out->layout) + 1;
  gint rows = GST_ROUND_UP_N (height, count_linked_rows (out, has_fields)) /
      gst_cl_layout_block_height (&out->layout);
  if (count > 1)
    gst_cl_launch_int (launch, rows);
  return gst_cl_launch_run (launch, columns, rows * count, error);
}

gboolean
gst_cl_blend (const GstCLFrame *out, const GstCLFrame *below, gboolean has_fields,
    const GstCLLayer *layers, guint count, GError **error)
{
  GstVideoRectangle area = gst_cl_clip_rectangle (layers->place, &out->info);
  /* Blocks are a slow way to fill an image, and to copy on a CPU. A small layer then leaves the
   * rest to a plain copy. */
  gboolean copies_first = (out->images || out->context->device->is_cpu) &&
      area.w * area.h <= out->info.width * out->info.height / 4;

  if (below != out && copies_first && !gst_cl_frame_copy (out, below, error))
    return FALSE;
  return draw (out, below, has_fields, below != out && !copies_first, layers, count, error);
}
