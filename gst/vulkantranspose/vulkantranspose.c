/* The vulkantranspose element, and its plugin.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/**
 * SECTION:element-vulkantranspose
 * @title: vulkantranspose
 *
 * Turns video in Vulkan images by a quarter, with a compute shader.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! vulkanupload ! vulkantranspose dir=clock ! vulkandownload \
 *     ! videoconvert ! autovideosink
 * ]|
 */
#include "gst/geometry/transposesettings.h"
#include "imagepool.h"
#include "transposer.h"

#define FRAME_CAPS \
  "video/x-raw(" GST_CAPS_FEATURE_MEMORY_VULKAN_IMAGE "), " \
  "format = (string) { NV12, I420, GRAY8, RGBA, BGRA }, " \
  "width = (int) [ 1, 16384 ], height = (int) [ 1, 16384 ], framerate = " GST_VIDEO_FPS_RANGE

static GstStaticPadTemplate sink_template =
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (FRAME_CAPS));
static GstStaticPadTemplate src_template =
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (FRAME_CAPS));

#define GST_TYPE_VULKAN_TRANSPOSE (gst_vulkan_transpose_get_type ())
G_DECLARE_FINAL_TYPE (
    GstVulkanTranspose, gst_vulkan_transpose, GST, VULKAN_TRANSPOSE, GstVulkanVideoFilter)

struct _GstVulkanTranspose {
  GstVulkanVideoFilter parent;

  GstTransposeSettings settings;
  /* As negotiated. The streaming thread writes these under the object lock. */
  GstTurn turn;
  gint in_width, in_height;

  GstTransposer *transposer; /* made for the first frame of new caps */
};

G_DEFINE_TYPE (GstVulkanTranspose, gst_vulkan_transpose, GST_TYPE_VULKAN_VIDEO_FILTER)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_vulkan_transpose_parent_class)

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gst_transpose_settings_set_property (
      &GST_VULKAN_TRANSPOSE (object)->settings, GST_BASE_TRANSFORM (object), id, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  gst_transpose_settings_get_property (
      &GST_VULKAN_TRANSPOSE (object)->settings, GST_BASE_TRANSFORM (object), id, value);
}

static GstCaps *
transform_caps (GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) other = gst_transpose_settings_transform_caps (
      &GST_VULKAN_TRANSPOSE (trans)->settings, trans, direction, caps);

  if (filter)
    return gst_caps_intersect_full (filter, other, GST_CAPS_INTERSECT_FIRST);
  return g_steal_pointer (&other);
}

static GstCaps *
fixate_caps (GstBaseTransform *trans, GstPadDirection direction, GstCaps *incaps, GstCaps *outcaps)
{
  GstVulkanTranspose *self = GST_VULKAN_TRANSPOSE (trans);

  outcaps = gst_caps_make_writable (outcaps);
  GstTurn turn = gst_transpose_settings_fixate (&self->settings, trans, incaps, outcaps);

  GST_OBJECT_LOCK (self);
  self->turn = turn;
  GST_OBJECT_UNLOCK (self);
  gst_base_transform_set_passthrough (trans, gst_turn_is_identity (turn));
  return PARENT_CLASS->fixate_caps (trans, direction, incaps, outcaps);
}

static gboolean
has_padded_rows (const GstVideoInfo *info)
{
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (info); plane++) {
    if (GST_VIDEO_INFO_PLANE_STRIDE (info, plane) !=
        GST_VIDEO_INFO_COMP_WIDTH (info, plane) * GST_VIDEO_INFO_COMP_PSTRIDE (info, plane))
      return TRUE;
  }
  return FALSE;
}

/* Before 1.28, vulkanupload and vulkandownload copy rows as if they had no padding. That loses the
 * end of the picture, so no shader can make up for it. */
static gboolean
stock_copies_garble (const GstVideoInfo *info)
{
  guint major, minor, micro, nano;

  gst_version (&major, &minor, &micro, &nano);
  return minor < 28 && has_padded_rows (info);
}

/* Not in set_caps, which is tried several times and would post the error as often. */
static GstFlowReturn
submit_input_buffer (GstBaseTransform *trans, gboolean is_discont, GstBuffer *inbuf)
{
  const GstVulkanVideoFilter *filter = GST_VULKAN_VIDEO_FILTER (trans);
  const GstVideoInfo *in = &filter->in_info;
  GstFlowReturn flow = PARENT_CLASS->submit_input_buffer (trans, is_discont, inbuf);

  if (flow != GST_FLOW_OK || !(stock_copies_garble (in) || stock_copies_garble (&filter->out_info)))
    return flow;

  GST_ELEMENT_ERROR (trans, STREAM, FORMAT,
      ("Cannot turn %dx%d %s: before GStreamer 1.28, vulkanupload and vulkandownload garble "
       "padded rows. Make width and height multiples of %d, or convert to RGBA.",
          in->width, in->height, GST_VIDEO_INFO_NAME (in),
          GST_VIDEO_INFO_FORMAT (in) == GST_VIDEO_FORMAT_I420 ? 8 : 4),
      (NULL));
  gst_clear_buffer (&trans->queued_buf);
  return GST_FLOW_NOT_NEGOTIATED;
}

static gboolean
set_caps (GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstVulkanTranspose *self = GST_VULKAN_TRANSPOSE (trans);

  g_clear_pointer (&self->transposer, gst_transposer_free);
  if (!PARENT_CLASS->set_caps (trans, incaps, outcaps))
    return FALSE;

  GST_OBJECT_LOCK (self);
  self->in_width = self->parent.in_info.width;
  self->in_height = self->parent.in_info.height;
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static gboolean
decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  GstVulkanVideoFilter *filter = GST_VULKAN_VIDEO_FILTER (trans);
  g_autoptr (GstBufferPool) pool = gst_storage_image_pool_new (filter->device, filter->out_caps);

  if (!pool) {
    GST_ELEMENT_ERROR (filter, RESOURCE, FAILED,
        ("%s cannot allocate %dx%d %s images that a shader can write",
            filter->device->physical_device->properties.deviceName, filter->out_info.width,
            filter->out_info.height, GST_VIDEO_INFO_NAME (&filter->out_info)),
        (NULL));
    return FALSE;
  }

  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_set_nth_allocation_pool (query, 0, pool, filter->out_info.size, 0, 0);
  else
    gst_query_add_allocation_pool (query, pool, filter->out_info.size, 0, 0);
  return TRUE;
}

static gboolean
transform_meta (GstBaseTransform *trans, GstBuffer *outbuf, GstMeta *meta, GstBuffer *inbuf)
{
  GstVulkanTranspose *self = GST_VULKAN_TRANSPOSE (trans);

  return gst_turn_meta (self->turn, self->in_width, self->in_height, meta, outbuf);
}

static void
post_error (GstVulkanTranspose *self, const GError *error)
{
  GST_ELEMENT_ERROR (self, STREAM, FAILED,
      ("Cannot turn a frame on %s: %s", self->parent.device->physical_device->properties.deviceName,
          error->message),
      (NULL));
}

static GstFlowReturn
transform (GstBaseTransform *trans, GstBuffer *inbuf, GstBuffer *outbuf)
{
  GstVulkanTranspose *self = GST_VULKAN_TRANSPOSE (trans);
  GstVulkanVideoFilter *filter = &self->parent;
  g_autoptr (GError) error = NULL;

  if (!self->transposer)
    self->transposer =
        gst_transposer_new (filter->queue, &filter->in_info, &filter->out_info, &error);
  if (!self->transposer ||
      !gst_transposer_submit (self->transposer, self->turn, inbuf, outbuf, &error)) {
    post_error (self, error);
    return GST_FLOW_ERROR;
  }

  gst_turn_buffer_flags (self->turn, outbuf);
  return GST_FLOW_OK;
}

static gboolean
sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstVulkanTranspose *self = GST_VULKAN_TRANSPOSE (trans);
  g_autoptr (GError) error = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS && self->transposer &&
      !gst_transposer_finish (self->transposer, &error))
    post_error (self, error);
  return PARENT_CLASS->sink_event (trans, event);
}

static gboolean
src_event (GstBaseTransform *trans, GstEvent *event)
{
  GstVulkanTranspose *self = GST_VULKAN_TRANSPOSE (trans);

  GST_OBJECT_LOCK (self);
  event = gst_turn_navigation_event (self->turn, self->in_width, self->in_height, event);
  GST_OBJECT_UNLOCK (self);
  return PARENT_CLASS->src_event (trans, event);
}

static gboolean
stop (GstBaseTransform *trans)
{
  GstVulkanTranspose *self = GST_VULKAN_TRANSPOSE (trans);

  g_clear_pointer (&self->transposer, gst_transposer_free);

  /* vulkanupload, which stops next, frees its frames without waiting for its own copies. */
  gst_vulkan_queue_submit_lock (self->parent.queue);
  vkQueueWaitIdle (self->parent.queue->queue);
  gst_vulkan_queue_submit_unlock (self->parent.queue);
  return PARENT_CLASS->stop (trans);
}

static void
gst_vulkan_transpose_class_init (GstVulkanTransposeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  gst_transpose_settings_install (object_class);

  gst_element_class_set_static_metadata (element_class, "Vulkan transpose",
      "Filter/Effect/Video/Hardware", "Turns video by a quarter with a Vulkan compute shader",
      "The gst-opencl project");
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_static_pad_template (element_class, &src_template);

  transform_class->transform_caps = transform_caps;
  transform_class->fixate_caps = fixate_caps;
  transform_class->set_caps = set_caps;
  transform_class->decide_allocation = decide_allocation;
  transform_class->submit_input_buffer = submit_input_buffer;
  transform_class->transform_meta = transform_meta;
  transform_class->transform = transform;
  transform_class->sink_event = sink_event;
  transform_class->src_event = src_event;
  transform_class->stop = stop;
}

static void
gst_vulkan_transpose_init (GstVulkanTranspose *self)
{
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (plugin, "vulkantranspose", GST_RANK_NONE, GST_TYPE_VULKAN_TRANSPOSE);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, vulkantranspose,
    "Video transposition in Vulkan", plugin_init, VERSION, "LGPL", PACKAGE,
    "Unknown package origin")
