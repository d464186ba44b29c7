/* cloverlay: blends pictures onto a main stream.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <math.h>

#include "element.h"
#include "gst/cl/base/mixer.h"
#include "gst/ops/painter.h"

G_DECLARE_FINAL_TYPE (GstCLOverlayPad, gst_cl_overlay_pad, GST, CL_OVERLAY_PAD, GstCLMixerPad)

struct _GstCLOverlayPad {
  GstCLMixerPad parent;
  struct {
    GstCLLayer layer;
    guint zorder;
  } settings, current;
};

G_DEFINE_TYPE (GstCLOverlayPad, gst_cl_overlay_pad, GST_TYPE_CL_MIXER_PAD)
#define SELF GstCLOverlayPad

static void
gst_cl_overlay_pad_class_init (GstCLOverlayPadClass *klass)
{
  NUMBER (int, settings.layer.place.x, "xpos", "The picture's left edge", G_MININT, G_MAXINT, 0);
  NUMBER (int, settings.layer.place.y, "ypos", "The picture's top edge", G_MININT, G_MAXINT, 0);
  NUMBER (int, settings.layer.place.w, "width",
      "The width to scale to; 0 keeps it, as it would be displayed", 0, GST_CL_MAX_LAYER_SIZE, 0);
  NUMBER (int, settings.layer.place.h, "height", "The height to scale to; 0 keeps it", 0,
      GST_CL_MAX_LAYER_SIZE, 0);
  NUMBER (double, settings.layer.alpha, "alpha", "Multiplies the picture's own alpha", 0, 1, 1);
  SCALING_METHOD (settings.layer.method);
  LAYER_SHAPE ();
  NUMBER (uint, settings.zorder, "zorder", "Higher is on top; among equals, the higher pad number",
      0, G_MAXUINT, 0);
  SWITCH (settings.layer.premultiplied, "premultiplied",
      "The picture's colours have been multiplied by its alpha", FALSE);
}

static void
gst_cl_overlay_pad_init (GstCLOverlayPad *self)
{
  self->settings.layer.operator= GST_CL_OPERATOR_OVER;
}

G_DECLARE_FINAL_TYPE (GstCLOverlay, gst_cl_overlay, GST, CL_OVERLAY, GstCLMixer)

struct _GstCLOverlay {
  GstCLMixer parent;
  GArray *layers;
  GstCLPainter painter;
};

DEFINE_ELEMENT (cloverlay, GstCLOverlay, gst_cl_overlay, GST_TYPE_CL_MIXER)

static gint
compare_zorder (gconstpointer first, gconstpointer second)
{
  const GstCLOverlayPad *a = first, *b = second;

  return (a->current.zorder > b->current.zorder) - (a->current.zorder < b->current.zorder);
}

static gint
find_own_width (const GstCLLayer *layer, const GstVideoInfo *out)
{
  const GstVideoInfo *picture = &layer->frame->info;
  gdouble stretch = (gdouble) picture->par_n / picture->par_d * out->par_d / out->par_n;

  return CLAMP (
      round (gst_cl_layer_find_part (layer, picture).w * stretch), 1, GST_CL_MAX_LAYER_SIZE);
}

static void
find_layers (GstCLOverlay *self)
{
  GPtrArray *pads = self->parent.pads;
  GstCLElementState *state = GST_CL_MIXER_STATE (self);
  g_autoptr (GList) order = NULL;

  for (guint i = pads->len; i-- > 0;) {
    SNAPSHOT ((GstCLOverlayPad *) pads->pdata[i]);
    order = g_list_prepend (order, pads->pdata[i]);
  }
  order = g_list_sort (order, compare_zorder);

  g_array_set_size (self->layers, 0);
  for (const GList *item = order; item; item = item->next) {
    GstCLLayer layer = GST_CL_OVERLAY_PAD (item->data)->current.layer;

    layer.frame = gst_cl_mixer_pad_get_frame (item->data);
    if (layer.frame && layer.place.w == 0)
      layer.place.w = find_own_width (&layer, &state->src->info);
    if (layer.frame && layer.place.h == 0)
      layer.place.h = gst_cl_layer_find_part (&layer, &layer.frame->info).h;
    if (gst_cl_layer_is_visible (&layer, &state->src->info)) {
      g_array_append_val (self->layers, layer);
      gst_cl_scene_add (
          &state->scene, item->data, layer.frame, gst_cl_layer_find_coordinates (&layer), TRUE);
    }
  }
}

static gboolean
draw (gpointer element, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLOverlay *self = element;

  return gst_cl_paint (&self->painter, out, in, gst_cl_find_field_order (&in->info, in->buffer),
      self->layers, error);
}

static GstFlowReturn
render (GstCLMixer *mixer, GstBuffer *input, GstBuffer **output)
{
  GstCLOverlay *self = GST_CL_OVERLAY (mixer);

  find_layers (self);
  return gst_cl_render (GST_CL_MIXER_STATE (self), input,
      self->layers->len > 0 ? GST_CL_WORK_IN_PLACE : GST_CL_WORK_NONE, draw, self, output);
}

static gboolean
stop (GstAggregator *aggregator)
{
  gst_cl_painter_clear (&GST_CL_OVERLAY (aggregator)->painter);
  return GST_AGGREGATOR_CLASS (gst_cl_overlay_parent_class)->stop (aggregator);
}

static void
finalize (GObject *object)
{
  g_array_unref (GST_CL_OVERLAY (object)->layers);
  G_OBJECT_CLASS (gst_cl_overlay_parent_class)->finalize (object);
}

static void
gst_cl_overlay_class_init (GstCLOverlayClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  DESCRIBE (klass, "overlay", "Filter/Editor", "Blends pictures or videos onto a main stream");
  gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), "overlay_%u", GST_PAD_SINK,
      GST_PAD_REQUEST, GST_CL_FORMATS_ALL, gst_cl_overlay_pad_get_type ());
  GST_AGGREGATOR_CLASS (klass)->stop = stop;
  klass->parent_class.render = render;
}

static void
gst_cl_overlay_init (GstCLOverlay *self)
{
  self->layers = g_array_new (FALSE, FALSE, sizeof (GstCLLayer));
}
