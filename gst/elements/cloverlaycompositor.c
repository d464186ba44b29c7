/* cloverlaycompositor: draws the overlay composition metas of subtitles and text.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/painter.h"

G_DECLARE_FINAL_TYPE (
    GstCLOverlayCompositor, gst_cl_overlay_compositor, GST, CL_OVERLAY_COMPOSITOR, GstCLFilter)

struct _GstCLOverlayCompositor {
  GstCLFilter parent;
  GPtrArray *rectangles; /* of the frame in hand */
  GHashTable *uploaded; /* from a rectangle's sequence number to its GstCLFrame */
  GstCLPadState *pad_state;
  GstCLPainter painter;
};

DEFINE_ELEMENT (
    cloverlaycompositor, GstCLOverlayCompositor, gst_cl_overlay_compositor, GST_TYPE_CL_FILTER)
#define SELF GstCLOverlayCompositor
#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cl_overlay_compositor_parent_class)
#define META_API GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE

static gboolean
propose_allocation (GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  gst_query_add_allocation_meta (query, META_API, NULL);
  return PARENT_CLASS->propose_allocation (trans, decide_query, query);
}

static GstVideoRectangle
place_of (GstVideoOverlayRectangle *rectangle)
{
  gint x, y;
  guint width, height;

  gst_video_overlay_rectangle_get_render_rectangle (rectangle, &x, &y, &width, &height);
  return (GstVideoRectangle){ x, y, MIN (width, GST_CL_MAX_LAYER_SIZE),
    MIN (height, GST_CL_MAX_LAYER_SIZE) };
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLOverlayCompositor *self = GST_CL_OVERLAY_COMPOSITOR (filter);
  gpointer state = NULL;
  GstMeta *meta;

  g_ptr_array_set_size (self->rectangles, 0);
  while ((meta = gst_buffer_iterate_meta_filtered (input, &state, META_API))) {
    GstVideoOverlayComposition *composition = ((GstVideoOverlayCompositionMeta *) meta)->overlay;

    for (guint i = 0; i < gst_video_overlay_composition_n_rectangles (composition); i++) {
      GstVideoOverlayRectangle *rectangle =
          gst_video_overlay_composition_get_rectangle (composition, i);

      if (gst_cl_clip_rectangle (place_of (rectangle), &gst_cl_filter_get_state (filter)->src->info)
              .w > 0)
        g_ptr_array_add (self->rectangles, gst_video_overlay_rectangle_ref (rectangle));
    }
  }
  return self->rectangles->len > 0 ? GST_CL_WORK_IN_PLACE : GST_CL_WORK_NONE;
}

/* Asking for the flags that the pixels have keeps the library from converting them. */
static GstCLFrame *
upload (GstCLOverlayCompositor *self, GstVideoOverlayRectangle *rectangle, GError **error)
{
  GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw (rectangle,
      gst_video_overlay_rectangle_get_flags (rectangle) |
          GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);

  gst_video_info_set_format (&self->pad_state->info, meta->format, meta->width, meta->height);
  return gst_cl_pad_state_keep (self->pad_state, pixels, error);
}

static GHashTable *
uploaded_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) gst_cl_frame_free);
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLOverlayCompositor *self = GST_CL_OVERLAY_COMPOSITOR (filter);
  g_autoptr (GArray) layers = g_array_new (FALSE, FALSE, sizeof (GstCLLayer));
  g_autoptr (GHashTable) old = self->uploaded;

  self->uploaded = uploaded_new ();
  for (guint i = 0; i < self->rectangles->len; i++) {
    GstVideoOverlayRectangle *rectangle = self->rectangles->pdata[i];
    gpointer key = GUINT_TO_POINTER (gst_video_overlay_rectangle_get_seqnum (rectangle));
    gpointer frame = g_hash_table_lookup (self->uploaded, key);

    if (!frame) {
      if (!g_hash_table_steal_extended (old, key, NULL, &frame))
        frame = upload (self, rectangle, error);
      if (!frame)
        return FALSE;
      g_hash_table_insert (self->uploaded, key, frame);
    }

    GstCLLayer layer = { frame, place_of (rectangle),
      gst_video_overlay_rectangle_get_global_alpha (rectangle),
      (gst_video_overlay_rectangle_get_flags (rectangle) &
          GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA) != 0,
      GST_CL_OPERATOR_OVER };
    gboolean shrinks =
        layer.place.w < layer.frame->info.width || layer.place.h < layer.frame->info.height;

    layer.method = shrinks ? GST_CL_METHOD_AUTO : GST_CL_METHOD_BILINEAR;
    g_array_append_val (layers, layer);
  }
  return gst_cl_paint (
      &self->painter, out, in, gst_cl_find_field_order (&in->info, in->buffer), layers, error);
}

static GstFlowReturn
generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstFlowReturn flow = PARENT_CLASS->generate_output (trans, output);

  while (*output && gst_buffer_get_meta (*output, META_API)) {
    *output = gst_buffer_make_writable (*output);
    gst_buffer_remove_meta (*output, gst_buffer_get_meta (*output, META_API));
  }
  return flow;
}

static void
stop (GstCLFilter *filter)
{
  GstCLOverlayCompositor *self = GST_CL_OVERLAY_COMPOSITOR (filter);

  g_ptr_array_set_size (self->rectangles, 0);
  g_hash_table_remove_all (self->uploaded);
  gst_cl_painter_clear (&self->painter);
  gst_cl_pad_state_reset (self->pad_state);
}

static void
finalize (GObject *object)
{
  GstCLOverlayCompositor *self = GST_CL_OVERLAY_COMPOSITOR (object);

  g_ptr_array_unref (self->rectangles);
  g_hash_table_unref (self->uploaded);
  gst_cl_pad_state_free (self->pad_state);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_cl_overlay_compositor_class_init (GstCLOverlayCompositorClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  gst_cl_element_class_take_feature (
      GST_ELEMENT_CLASS (klass), GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  DESCRIBE (klass, "overlay compositor", "Filter/Editor",
      "Draws the subtitles and text that are attached to frames");
  transform_class->propose_allocation = propose_allocation;
  transform_class->generate_output = generate_output;
  filter_class->prepare = prepare;
  filter_class->process = process;
  filter_class->stop = stop;
}

static void
gst_cl_overlay_compositor_init (GstCLOverlayCompositor *self)
{
  self->rectangles = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_mini_object_unref);
  self->uploaded = uploaded_new ();
  self->pad_state = gst_cl_pad_state_new (
      gst_cl_filter_get_state (GST_CL_FILTER (self)), GST_BASE_TRANSFORM_SINK_PAD (self));
}
