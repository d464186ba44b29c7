/* Draws layers of any size, colour and fields onto a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "painter.h"

#include "convert.h"
#include "gst/cl/kernel/copy.h"

/* Blending takes only two taps, and knows no fields or tone curve. A layer that needs more is
 * converted: straight into the output if it hides what is there, and else into `picture`. */
typedef struct {
  GstCLConverter converter;
  GstCLFrame *picture;
  /* What that holds, so that a still is converted once. */
  struct {
    guint serial;
    GstVideoRectangle place;
    gint left, top, width, height; /* of the cropped frame */
    gint method, premultiplied, swaps_fields, repeats_chroma;
    GstVideoColorimetry colorimetry;
  } made_from;
} Slot;

typedef struct {
  const GstCLFrame *out;
  GstVideoFieldOrder order;
  gboolean has_fields;
} Target;

static void
clear_slot (gpointer data)
{
  Slot *slot = data;

  gst_cl_converter_clear (&slot->converter);
  g_clear_pointer (&slot->picture, gst_cl_frame_free);
}

static gboolean
is_beyond_blending (const Target *target, const GstCLLayer *layer)
{
  const GstVideoInfo *info = &layer->frame->info;

  return (gst_cl_layer_is_scaled (layer) && layer->method != GST_CL_METHOD_BILINEAR) ||
      gst_cl_is_interlaced (info, layer->frame->buffer) ||
      gst_cl_tones_change (&GST_CL_USUAL_TONES, info, layer->frame->buffer, &target->out->info);
}

/* With few registers, blending takes only one tap. Such a layer does not go straight, so that it
 * looks the same at every alpha. */
static gboolean
needs_converting (const Target *target, const GstCLLayer *layer)
{
  return is_beyond_blending (target, layer) ||
      (gst_cl_layer_is_scaled (layer) && target->out->context->device->has_few_registers);
}

static gboolean
goes_straight (const Target *target, const GstCLLayer *layer)
{
  GstVideoRectangle area = gst_cl_clip_rectangle (layer->place, &target->out->info),
                    cover = gst_cl_layer_find_cover (layer, target->out, target->has_fields);

  return is_beyond_blending (target, layer) && cover.w == area.w && cover.h == area.h;
}

/* Into the part of the output that the layer takes. Its earlier field goes into the output's. */
static GstCLConversion
describe_conversion (const Target *target, const GstCLLayer *layer, GstVideoRectangle area)
{
  GstVideoFieldOrder order = gst_cl_find_field_order (&layer->frame->info, layer->frame->buffer);
  GstVideoRectangle place = layer->place;
  gboolean is_as_blended = !is_beyond_blending (target, layer);

  place.x -= area.x;
  place.y -= area.y;
  return (GstCLConversion){ .coordinates.place = place,
    .method = layer->method,
    .premultiplied = layer->premultiplied,
    .chooses_fields = target->has_fields,
    .swaps_fields = (area.y + (order != target->order)) % 2,
    .repeats_chroma = { is_as_blended && target->out->layout.sub_x[1],
        is_as_blended && target->out->layout.sub_y[1] } };
}

/* Whether a launch for @first, which goes into @view, could draw @layer into @other as well. */
static gboolean
is_twin (const GstCLLayer *first, const GstCLFrame *view, const GstCLLayer *layer,
    const GstCLFrame *other)
{
  const GstCLFrame *a = first->frame, *b = layer->frame;

  return layer->method == first->method && layer->place.w == first->place.w &&
      layer->place.h == first->place.h && other->info.width == layer->place.w &&
      other->info.height == layer->place.h && !b->images && gst_cl_is_like (&a->info, &b->info) &&
      !gst_cl_is_interlaced (&b->info, b->buffer) &&
      !gst_cl_tones_change (&GST_CL_USUAL_TONES, &b->info, b->buffer, &view->info) &&
      memcmp (a->offset, b->offset, sizeof a->offset) == 0 &&
      memcmp (a->stride, b->stride, sizeof a->stride) == 0 &&
      gst_cl_frame_is_regular (a) == gst_cl_frame_is_regular (b) &&
      gst_cl_frame_is_regular (view) == gst_cl_frame_is_regular (other);
}

static gboolean
meets_any (const GstCLLayer *layers, guint count, GstVideoRectangle a)
{
  for (guint i = 0; i < count; i++) {
    GstVideoRectangle b = layers[i].place;

    if (a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h)
      return TRUE;
  }
  return FALSE;
}

/* Draws the first of the @layers, and sets @count to how many of them that launch took: one tile of
 * a wall is too little work for a GPU. */
static gboolean
draw_straight (Slot *slot, const Target *target, const GstCLFrame *to, const GstCLLayer *layers,
    guint *count, GError **error)
{
  GstVideoRectangle area = gst_cl_clip_rectangle (layers->place, &to->info);
  GstCLFrame view = gst_cl_frame_view (to, area);
  GstCLConversion conversion = describe_conversion (target, layers, area);
  GstCLTwin twins[GST_CL_MAX_TWINS];
  gboolean can_share = !to->context->device->is_cpu && !target->has_fields &&
      layers->method >= GST_CL_METHOD_CATROM && is_twin (layers, &view, layers, &view);
  guint n = 1;

  for (; can_share && n < MIN (*count, GST_CL_MAX_TWINS + 1) && goes_straight (target, &layers[n]);
       n++) {
    GstCLFrame other = gst_cl_frame_view (to, gst_cl_clip_rectangle (layers[n].place, &to->info));

    if (!is_twin (layers, &view, &layers[n], &other) || meets_any (layers, n, layers[n].place))
      break;
    twins[n - 1] = (GstCLTwin){ layers[n].frame,
      { { other.offset[0], other.offset[1], other.offset[2], other.offset[3] } } };
  }
  *count = n;
  conversion.twins = twins;
  conversion.n_twins = n - 1;
  return gst_cl_convert_picture (&view, layers->frame, conversion, &slot->converter, error);
}

/* Sixteen bits with no subsampling, in the layer's own colours unless its tones are mapped. */
static GstVideoInfo
describe_picture (const GstCLFrame *frame, const GstVideoInfo *out, GstVideoRectangle area)
{
  const GstVideoInfo *layer = &frame->info;
  GstVideoInfo info = *layer;

  info.finfo = gst_video_format_get_info (GST_VIDEO_INFO_IS_RGB (layer) ? GST_VIDEO_FORMAT_RGBA64_LE
          : GST_VIDEO_INFO_IS_GRAY (layer)                              ? GST_VIDEO_FORMAT_GRAY16_LE
                                                                        : GST_VIDEO_FORMAT_AYUV64);
  if (gst_cl_tones_change (&GST_CL_USUAL_TONES, layer, frame->buffer, out))
    info = gst_cl_as_rgb (out);
  info.width = area.w;
  info.height = area.h;
  info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  return info;
}

/* Makes @layer one that blending can draw. */
static gboolean
convert_aside (Slot *slot, const Target *target, GstCLLayer *layer, GError **error)
{
  const GstCLFrame *frame = layer->frame;
  GstVideoRectangle area = gst_cl_clip_rectangle (layer->place, &target->out->info);
  GstVideoInfo info = describe_picture (frame, &target->out->info, area);
  GstCLConversion conversion = describe_conversion (target, layer, area);
  Slot wanted = { .made_from = { frame->serial, conversion.coordinates.place, frame->x, frame->y,
                      frame->info.width, frame->info.height, layer->method, layer->premultiplied,
                      conversion.swaps_fields + 2 * target->has_fields,
                      conversion.repeats_chroma[0] + 2 * conversion.repeats_chroma[1],
                      info.colorimetry } };

  if (!slot->picture || !gst_cl_is_like (&slot->picture->info, &info) ||
      memcmp (&slot->made_from, &wanted.made_from, sizeof wanted.made_from) != 0) {
    if (!gst_cl_frame_ensure_scratch (&slot->picture, frame->queue, &info, NULL, FALSE, error) ||
        !gst_cl_convert_picture (slot->picture, frame, conversion, &slot->converter, error)) {
      g_clear_pointer (&slot->picture, gst_cl_frame_free);
      return FALSE;
    }
    slot->made_from = wanted.made_from;
  }
  layer->frame = slot->picture;
  layer->outline = layer->place;
  layer->place = area;
  return TRUE;
}

/* The layers from the first on that are left to blending. */
static guint
count_blended (const Target *target, const GstCLLayer *layers, guint count)
{
  guint n = 0;

  while (n < count && !needs_converting (target, &layers[n]))
    n++;
  return n;
}

static gboolean
draw_all (GstCLPainter *self, const Target *target, const GstCLFrame *below, const GArray *layers,
    GError **error)
{
  const GstCLFrame *out = target->out, *canvas = out, *from = below;
  const GstCLLayer *all = (const GstCLLayer *) layers->data;

  /* A kernel cannot read the image that it writes, so only the last blend goes there. */
  if (out->images && (layers->len > 1 || needs_converting (target, all))) {
    if (!gst_cl_frame_ensure_scratch (&self->canvas, out->queue, &out->info, NULL, FALSE, error))
      return FALSE;
    canvas = self->canvas;
  }
  for (guint i = 0, count; i < layers->len; i += count) {
    guint n_blended = count_blended (target, all + i, layers->len - i);
    const GstCLFrame *to = n_blended > 0 && i + 1 == layers->len ? out : canvas;
    gboolean ok;

    if (n_blended > 0) {
      count = from == out ? gst_cl_count_batch (out, target->has_fields, all + i, n_blended) : 1;
      ok = gst_cl_blend (to, from, target->has_fields, all + i, count, error);
    } else {
      count = layers->len - i;
      ok = (from == to || gst_cl_frame_copy (to, from, error)) &&
          draw_straight (&g_array_index (self->slots, Slot, i), target, to, all + i, &count, error);
    }
    if (!ok)
      return FALSE;
    from = to;
  }
  return from == out || gst_cl_frame_copy (out, from, error);
}

gboolean
gst_cl_paint (GstCLPainter *self, const GstCLFrame *out, const GstCLFrame *below,
    GstVideoFieldOrder order, const GArray *layers, GError **error)
{
  Target target = { out, order, order != GST_VIDEO_FIELD_ORDER_UNKNOWN };
  g_autoptr (GArray) ready = g_array_copy ((GArray *) layers);
  g_autofree GstCLFrame *parts = g_new (GstCLFrame, layers->len);

  if (!self->slots) {
    self->slots = g_array_new (FALSE, TRUE, sizeof (Slot));
    g_array_set_clear_func (self->slots, clear_slot);
  }
  g_array_set_size (self->slots, layers->len);
  for (guint i = 0; i < ready->len; i++) {
    GstCLLayer *layer = &g_array_index (ready, GstCLLayer, i);
    GstVideoRectangle part = gst_cl_layer_find_part (layer, &layer->frame->info);

    if (part.w < layer->frame->info.width || part.h < layer->frame->info.height) {
      parts[i] = gst_cl_frame_view (layer->frame, part);
      layer->frame = &parts[i];
    }
    layer->dither = gst_cl_needs_dither (&layer->frame->info, &out->info);
    if (needs_converting (&target, layer) && !goes_straight (&target, layer) &&
        !convert_aside (&g_array_index (self->slots, Slot, i), &target, layer, error))
      return FALSE;
  }
  return draw_all (self, &target, below, ready, error);
}

void
gst_cl_painter_clear (GstCLPainter *self)
{
  g_clear_pointer (&self->slots, g_array_unref);
  g_clear_pointer (&self->canvas, gst_cl_frame_free);
}
