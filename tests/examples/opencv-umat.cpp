/* Shares frames with OpenCV, both ways, with no copy and no wait: a UMat goes into a pipeline, and
 * what comes out is a UMat again. Both work on OpenCV's context and on its queue for this thread.
 *
 *   c++ opencv-umat.cpp $(pkg-config --cflags --libs gstreamer-cl-1.0 gstreamer-app-1.0 opencv4)
 */
#include <gst/app/app.h>
#include <gst/cl/cl.h>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

static GError *error;

template <typename T>
static T
require (T value, const char *what)
{
  if (!value) {
    g_printerr ("No %s: %s\n", what, error ? error->message : "it failed");
    exit (1);
  }
  return value;
}

static GstCLContext *
wrap_opencv_context ()
{
  require (cv::ocl::useOpenCL (),
      "OpenCL in OpenCV, which takes a CPU only with OPENCV_OPENCL_DEVICE=:CPU:");
  return require (
      gst_cl_context_new_wrapped (static_cast<cl_context> (cv::ocl::Context::getDefault ().ptr ()),
          static_cast<cl_device_id> (cv::ocl::Device::getDefault ().ptr ()),
          static_cast<cl_command_queue> (cv::ocl::Queue::getDefault ().ptr ()), nullptr, &error),
      "context");
}

/* The buffer holds the UMat, or OpenCV would give its memory to the next. */
static GstBuffer *
to_buffer (GstCLContext *context, const cv::UMat &rgba)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_RGBA, rgba.cols, rgba.rows);
  require (rgba.isContinuous () && rgba.offset == 0, "whole matrix");
  return require (gst_cl_buffer_new_wrapped (
                      context, static_cast<cl_mem> (rgba.handle (cv::ACCESS_RW)), &info,
                      [] (gpointer held) { delete static_cast<cv::UMat *> (held); },
                      new cv::UMat (rgba), &error),
      "buffer");
}

/* The UMat is good until @frame is freed. */
static cv::UMat
to_umat (const GstCLFrame *frame)
{
  const GstVideoInfo *info = gst_cl_frame_get_info (frame);
  gsize offset;
  gint stride;
  cl_mem plane = gst_cl_frame_get_plane (frame, 0, &offset, &stride);
  cv::UMat rgba;

  require (stride > 0 && offset == 0, "plane at the start of a buffer");
  cv::ocl::convertFromBuffer (plane, stride, info->height, info->width, CV_8UC4, rgba);
  return rgba;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GstCLContext) context = wrap_opencv_context ();
  g_autoptr (GstContext) shared = gst_cl_context_to_gst_context (context);
  g_autoptr (GstElement) pipeline =
      require (gst_parse_launch (
                   "appsrc name=in format=time "
                   "caps=video/x-raw(memory:CLMemory),format=RGBA,width=64,height=50,framerate=0/1 "
                   "! cltranspose dir=clock zero-copy=required ! video/x-raw(memory:CLMemory) ! "
                   "appsink name=out",
                   &error),
          "pipeline");
  g_autoptr (GstElement) in = gst_bin_get_by_name (GST_BIN (pipeline), "in");
  g_autoptr (GstElement) out = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  cv::Mat noise (50, 64, CV_8UC4), expected;
  cv::UMat uploaded, inverted, restored;
  GstVideoInfo info;

  gst_element_set_context (pipeline, shared);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  cv::randu (noise, 0, 256);
  noise.copyTo (uploaded);
  cv::bitwise_not (uploaded, inverted);
  gst_app_src_push_buffer (GST_APP_SRC (in), to_buffer (context, inverted));

  g_autoptr (GstSample) sample =
      require (gst_app_sink_try_pull_sample (GST_APP_SINK (out), 60 * GST_SECOND), "sample");
  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  GstCLFrame *frame = require (
      gst_cl_frame_open (gst_sample_get_buffer (sample), &info, GST_MAP_READ, &error), "frame");
  cv::bitwise_not (to_umat (frame), restored);
  gst_cl_frame_free (frame);

  cv::rotate (noise, expected, cv::ROTATE_90_CLOCKWISE);
  double difference = cv::norm (restored.getMat (cv::ACCESS_READ), expected, cv::NORM_INF);
  g_print ("The turned picture is off by %g.\n", difference);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return difference != 0;
}
