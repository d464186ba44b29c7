/* Gives tests the rig's streams and pictures as GStreamer buffers. */
#include "rig-frames.h"

#include <gst/app/gstappsrc.h>

#include "h264.h"
#include "surface.h"

GstBuffer *
rig_h264_frame (guint width, guint height, guint number)
{
  g_autoptr (GBytes) bytes = rig_h264_write_frame (width, height, number);
  GstBuffer *buffer = gst_buffer_new_wrapped_bytes (bytes);

  GST_BUFFER_DURATION (buffer) = GST_SECOND / RIG_H264_FPS;
  GST_BUFFER_PTS (buffer) = GST_BUFFER_DTS (buffer) = number * GST_BUFFER_DURATION (buffer);
  if (number % RIG_H264_GOP != 0)
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DELTA_UNIT);
  return buffer;
}

void
rig_write_h264_clip (const char *path, guint width, guint height, guint n_frames)
{
  g_autoptr (GstElement) pipeline =
      gst_parse_launch ("appsrc name=source format=time caps=" RIG_H264_CAPS
                        " ! h264parse ! matroskamux ! filesink name=file",
          NULL);
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (pipeline), "source");

  gst_child_proxy_set (GST_CHILD_PROXY (pipeline), "file::location", path, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint number = 0; number < n_frames; number++)
    gst_app_src_push_buffer (GST_APP_SRC (source), rig_h264_frame (width, height, number));
  gst_app_src_end_of_stream (GST_APP_SRC (source));

  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR)
    g_error ("Cannot write %s", path);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static RigPicture
new_picture (const GstVideoInfo *info)
{
  return (RigPicture){ g_malloc0 (info->size), info->width, info->height,
    GST_VIDEO_INFO_COMP_PSTRIDE (info, 0), { info->offset[0], info->offset[1] },
    { info->stride[0], info->stride[1] } };
}

GstBuffer *
rig_decoded_frame (const GstVideoInfo *info, guint number)
{
  RigPicture picture = new_picture (info);

  rig_picture_draw (&picture, number);
  return gst_buffer_new_wrapped (picture.data, info->size);
}

GstBuffer *
rig_take_encoded_frame (const GstVideoInfo *info)
{
  RIG_LOCK_GPU ();
  g_autofree RigPicture *encoded = g_queue_pop_head (&rig_encoded_pictures);
  if (!encoded)
    return NULL;

  RigPicture picture = new_picture (info);
  g_assert_cmpuint (encoded->sample_size, ==, picture.sample_size);
  rig_picture_copy (&picture, encoded);
  return gst_buffer_new_wrapped (picture.data, info->size);
}

gboolean
rig_can_share_surfaces (void)
{
  if (g_getenv ("RIG_ICD_VENDORS"))
    return TRUE;
  g_print ("SKIP: VA sharing needs RIG_ICD_VENDORS, as tests/check/rig/README.md describes\n");
  return FALSE;
}
