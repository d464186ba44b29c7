/* A pad of clcompositor: where its picture goes, and that picture on the device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "compositorpad.h"

#include <math.h>

GST_CL_DEFINE_ENUM (operator, "GstCLCompositorOperator",
    { GST_CL_OPERATOR_SOURCE, "Replace what is below", "source" },
    { GST_CL_OPERATOR_OVER, "Blend over it", "over" },
    { GST_CL_OPERATOR_ADD, "Blend over it, and add the alphas", "add" })
GST_CL_DEFINE_ENUM (sizing, "GstCLCompositorSizingPolicy", { FALSE, "Fill the rectangle", "none" },
    { TRUE, "Fit into the rectangle, centred", "keep-aspect-ratio" })

struct _GstCLCompositorPad {
  GstVideoAggregatorPad parent;
  struct {
    GstCLLayer layer;
    gboolean keeps_aspect;
  } settings, current;

  GstCLPadState *pad_state;
  GstCaps *caps; /* that its state has */
  GstBuffer *source; /* of the frame */
  GstCLFrame *frame;
};

G_DEFINE_TYPE (GstCLCompositorPad, gst_cl_compositor_pad, GST_TYPE_VIDEO_AGGREGATOR_PAD)
#define SELF GstCLCompositorPad

GstCLPadState *
gst_cl_compositor_pad_get_state (GstCLCompositorPad *self, GstCLElementState *state)
{
  self->pad_state->state = state;
  return self->pad_state;
}

static gint
to_length (gdouble length)
{
  return MIN (round (length), GST_CL_MAX_LAYER_SIZE);
}

GstCLLayer
gst_cl_compositor_pad_get_layer (
    GstCLCompositorPad *self, gdouble par, gboolean zero_is_unscaled, GstVideoRectangle *box)
{
  const GstVideoInfo *info = &GST_VIDEO_AGGREGATOR_PAD (self)->info;
  gdouble stretch = info->par_d > 0 ? (gdouble) info->par_n / info->par_d / par : 1;

  SNAPSHOT (self);

  GstCLLayer layer = self->current.layer;
  GstVideoRectangle *place = &layer.place, part = gst_cl_layer_find_part (&layer, info);

  place->w = place->w < zero_is_unscaled ? part.w : place->w;
  place->h = place->h < zero_is_unscaled ? part.h : place->h;
  if (!self->current.keeps_aspect)
    place->w = to_length (place->w * stretch);
  *box = *place;
  if (self->current.keeps_aspect && part.w > 0 && box->w > 0 && box->h > 0) {
    gdouble scale = MIN (box->w / (part.w * stretch), (gdouble) box->h / part.h);

    place->w = to_length (part.w * stretch * scale);
    place->h = to_length (part.h * scale);
    place->x = MIN ((gint64) box->x + (box->w - place->w) / 2, G_MAXINT);
    place->y = MIN ((gint64) box->y + (box->h - place->h) / 2, G_MAXINT);
  }
  return layer;
}

gboolean
gst_cl_compositor_pad_close (GstCLCompositorPad *self, gboolean for_good, GError **error)
{
  gboolean ok = TRUE;

  if (self->frame && (for_good || self->frame->release)) {
    ok = gst_cl_frame_close (g_steal_pointer (&self->frame), error);
    gst_clear_buffer (&self->source);
  }
  if (for_good)
    gst_clear_caps (&self->caps);
  return ok;
}

const GstCLFrame *
gst_cl_compositor_pad_open (
    GstCLCompositorPad *self, GstCLElementState *state, GstSample *sample, GError **error)
{
  GstCLPadState *pad_state = gst_cl_compositor_pad_get_state (self, state);
  GstBuffer *buffer = gst_sample_get_buffer (sample);

  if (buffer == self->source)
    return self->frame;
  g_clear_pointer (&self->frame, gst_cl_frame_free);
  gst_clear_buffer (&self->source);
  /* GstVideoAggregator forgets the caps when a frame has expired. */
  g_autoptr (GstCaps) newest = gst_pad_get_current_caps (GST_PAD (self));
  GstCaps *caps = gst_sample_get_caps (sample) ? gst_sample_get_caps (sample)
      : self->caps                             ? self->caps
                                               : newest;
  if (!caps ||
      (gst_caps_replace (&self->caps, caps) && !gst_cl_pad_state_set_caps (pad_state, caps))) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The pad \"%s\" has no usable caps", GST_PAD_NAME (self));
    return NULL;
  }
  self->frame = gst_cl_pad_state_read (pad_state, buffer, error);
  self->source = self->frame ? gst_buffer_ref (buffer) : NULL;
  return self->frame;
}

static void
finalize (GObject *object)
{
  GstCLCompositorPad *self = GST_CL_COMPOSITOR_PAD (object);

  gst_cl_compositor_pad_close (self, TRUE, NULL);
  gst_cl_pad_state_free (self->pad_state);
  G_OBJECT_CLASS (gst_cl_compositor_pad_parent_class)->finalize (object);
}

static void
gst_cl_compositor_pad_class_init (GstCLCompositorPadClass *klass)
{
  GstVideoAggregatorPadClass *pad_class = GST_VIDEO_AGGREGATOR_PAD_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  NUMBER (int, settings.layer.place.x, "xpos", "The picture's left edge", G_MININT, G_MAXINT, 0);
  NUMBER (int, settings.layer.place.y, "ypos", "The picture's top edge", G_MININT, G_MAXINT, 0);
  NUMBER (int, settings.layer.place.w, "width", "The width to scale to; -1 keeps it", -1,
      GST_CL_MAX_LAYER_SIZE, -1);
  NUMBER (int, settings.layer.place.h, "height", "The height to scale to; -1 keeps it", -1,
      GST_CL_MAX_LAYER_SIZE, -1);
  NUMBER (double, settings.layer.alpha, "alpha", "Multiplies the picture's own alpha", 0, 1, 1);
  SCALING_METHOD (settings.layer.method);
  LAYER_SHAPE ();
  CHOICE (settings.layer.operator, "operator", "How the picture meets what is below",
      operator_get_type (), GST_CL_OPERATOR_OVER);
  CHOICE (settings.keeps_aspect, "sizing-policy", "How the picture takes its width and height",
      sizing_get_type (), FALSE);
  /* The parent class would map each frame on the host. */
  pad_class->prepare_frame = NULL;
  pad_class->clean_frame = NULL;
}

static void
gst_cl_compositor_pad_init (GstCLCompositorPad *self)
{
  self->pad_state = gst_cl_pad_state_new (NULL, GST_PAD (self));
}
