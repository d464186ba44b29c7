/* framesrc: repeats one raw frame from a file, at no cost per frame.
 *
 * The caps come from downstream. Frames are plain system memory, or with pooled=true they come
 * from downstream's pool and count as freshly written, as a decoder's would. */
#include "framesrc.h"

#include <gst/base/base.h>
#include <gst/video/video.h>

G_DECLARE_FINAL_TYPE (FrameSrc, frame_src, FRAME, SRC, GstPushSrc)

struct _FrameSrc {
  GstPushSrc parent;
  char *location;
  gboolean pooled;
  GstVideoInfo info;
  GstBuffer *picture;
  guint64 count;
};

enum {
  PROP_LOCATION = 1,
  PROP_POOLED
};

G_DEFINE_TYPE (FrameSrc, frame_src, GST_TYPE_PUSH_SRC)
GST_ELEMENT_REGISTER_DEFINE (framesrc, "framesrc", GST_RANK_NONE, frame_src_get_type ());

static gboolean
frame_src_set_caps (GstBaseSrc *base, GstCaps *caps)
{
  FrameSrc *self = FRAME_SRC (base);
  g_autofree char *contents = NULL;
  gsize size = 0;

  if (!gst_video_info_from_caps (&self->info, caps))
    return FALSE;
  if (!g_file_get_contents (self->location, &contents, &size, NULL) || size != self->info.size) {
    GST_ELEMENT_ERROR (self, RESOURCE, READ,
        ("%s does not hold one frame of %zu bytes", self->location, self->info.size), (NULL));
    return FALSE;
  }

  /* Decoders align their frames, and SIMD code is slower without that. */
  GstAllocationParams aligned = { .align = 63 };
  gst_clear_buffer (&self->picture);
  self->picture = gst_buffer_new_allocate (NULL, size, &aligned);
  gst_buffer_fill (self->picture, 0, contents, size);
  return TRUE;
}

/* Maps `buffer` for writing every time, so that it must be uploaded again, but copies the picture
 * only into memory that does not hold it yet. */
static gboolean
write_picture (FrameSrc *self, GstBuffer *buffer)
{
  GQuark filled = g_quark_from_static_string ("framesrc-filled");
  GstVideoFrame target, source;

  if (!gst_video_frame_map (&target, &self->info, buffer, GST_MAP_WRITE))
    return FALSE;
  GstMiniObject *memory = GST_MINI_OBJECT (gst_buffer_peek_memory (buffer, 0));
  if (!gst_mini_object_get_qdata (memory, filled) &&
      gst_video_frame_map (&source, &self->info, self->picture, GST_MAP_READ)) {
    gst_video_frame_copy (&target, &source);
    gst_video_frame_unmap (&source);
    gst_mini_object_set_qdata (memory, filled, self, NULL);
  }
  gst_video_frame_unmap (&target);
  return TRUE;
}

static GstFlowReturn
acquire_pooled (FrameSrc *self, GstBuffer **buffer)
{
  g_autoptr (GstBufferPool) pool = gst_base_src_get_buffer_pool (GST_BASE_SRC (self));

  if (!pool) {
    GST_ELEMENT_ERROR (self, RESOURCE, NOT_FOUND, ("Downstream offered no pool"), (NULL));
    return GST_FLOW_ERROR;
  }
  GstFlowReturn flow = gst_buffer_pool_acquire_buffer (pool, buffer, NULL);
  if (flow == GST_FLOW_OK && !write_picture (self, *buffer)) {
    gst_clear_buffer (buffer);
    return GST_FLOW_ERROR;
  }
  return flow;
}

static GstFlowReturn
frame_src_create (GstPushSrc *base, GstBuffer **buffer)
{
  FrameSrc *self = FRAME_SRC (base);
  GstClockTime duration = gst_util_uint64_scale (GST_SECOND, self->info.fps_d, self->info.fps_n);

  if (self->pooled) {
    GstFlowReturn flow = acquire_pooled (self, buffer);
    if (flow != GST_FLOW_OK)
      return flow;
  } else {
    *buffer = gst_buffer_copy (self->picture);
  }
  GST_BUFFER_PTS (*buffer) = self->count++ * duration;
  GST_BUFFER_DURATION (*buffer) = duration;
  return GST_FLOW_OK;
}

static void
frame_src_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  FrameSrc *self = FRAME_SRC (object);

  if (id == PROP_POOLED) {
    self->pooled = g_value_get_boolean (value);
  } else {
    g_free (self->location);
    self->location = g_value_dup_string (value);
  }
}

static void
frame_src_finalize (GObject *object)
{
  FrameSrc *self = FRAME_SRC (object);

  g_free (self->location);
  gst_clear_buffer (&self->picture);
  G_OBJECT_CLASS (frame_src_parent_class)->finalize (object);
}

static void
frame_src_init (FrameSrc *self)
{
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}

static void
frame_src_class_init (FrameSrcClass *klass)
{
  static GstStaticPadTemplate template =
      GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw"));
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = frame_src_set_property;
  object_class->finalize = frame_src_finalize;
  GST_BASE_SRC_CLASS (klass)->set_caps = frame_src_set_caps;
  GST_PUSH_SRC_CLASS (klass)->create = frame_src_create;

  g_object_class_install_property (object_class, PROP_LOCATION,
      g_param_spec_string ("location", NULL, NULL, NULL, G_PARAM_WRITABLE));
  g_object_class_install_property (object_class, PROP_POOLED,
      g_param_spec_boolean ("pooled", NULL, NULL, FALSE, G_PARAM_WRITABLE));
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &template);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Frame source", "Source/Video",
      "Repeats one raw frame from a file", "gst-opencl");
}
