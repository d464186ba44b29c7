/* GStreamer's two families of VA elements on the software driver. */
#include <glib/gstdio.h>
#include <gst/app/app.h>
#include <gst/check/gstcheck.h>

#include "rig-frames.h"

#define N_FRAMES 12

typedef struct {
  const char *prefix, *memory;
} Family;

static const Family families[] = { { "va", "VAMemory" }, { "vaapi", "VASurface" } };

static GstVideoInfo
video_info (GstVideoFormat format, guint width, guint height)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, format, width, height);
  return info;
}

/* In @description, "@" stands for the family's prefix and "#" for its kind of memory. */
static GstElement *
launch (const Family *family, const char *description)
{
  g_autoptr (GString) text = g_string_new (description);
  g_autoptr (GError) error = NULL;

  g_string_replace (text, "@", family->prefix, 0);
  g_string_replace (text, "#", family->memory, 0);
  GstElement *pipeline = gst_parse_launch (text->str, &error);
  fail_if (error, "%s: %s", text->str, error ? error->message : "");
  return pipeline;
}

static GstElement *
launch_on_clip (const Family *family, guint width, guint height, const char *chain)
{
  g_autofree char *description = g_strconcat (
      "appsrc name=source format=time caps=" RIG_H264_CAPS " ! h264parse ! ", chain, NULL);
  GstElement *pipeline = launch (family, description);
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (pipeline), "source");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint number = 0; number < N_FRAMES; number++)
    gst_app_src_push_buffer (GST_APP_SRC (source), rig_h264_frame (width, height, number));
  gst_app_src_end_of_stream (GST_APP_SRC (source));
  return pipeline;
}

static void
finish (GstElement *pipeline)
{
  GstMessage *end = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

  fail_unless (GST_MESSAGE_TYPE (end) == GST_MESSAGE_EOS, "%s",
      gst_structure_to_string (gst_message_get_structure (end)));
  gst_message_unref (end);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  /* The thread that ended the change to PLAYING may hold the pipeline still. */
  while (GST_OBJECT_REFCOUNT_VALUE (pipeline) > 1)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  gst_object_unref (pipeline);

  ck_assert_uint_eq (rig_count (RIG_VIOLATIONS), 0);
  ck_assert_uint_eq (rig_live (RIG_VA_SURFACE), 0);
  ck_assert_uint_eq (rig_open_dma_bufs (), 0);
}

/* Takes @actual, which has the layout of @info. */
static void
assert_is_frame (GstBuffer *actual, const GstVideoInfo *info, guint number)
{
  g_autoptr (GstBuffer) expected = rig_decoded_frame (info, number);
  GstMapInfo map;

  fail_unless (actual, "Frame %u is missing", number);
  gst_buffer_map (expected, &map, GST_MAP_READ);
  fail_if (gst_buffer_memcmp (actual, 0, map.data, map.size), "Frame %u is wrong", number);
  gst_buffer_unmap (expected, &map);
  gst_buffer_unref (actual);
}

/* The next frame at the appsink named "sink", repacked to the layout of @info. */
static GstBuffer *
pull_frame (GstElement *pipeline, const GstVideoInfo *info)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstSample) sample =
      gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 60 * GST_SECOND);
  GstBuffer *packed = gst_buffer_new_wrapped (g_malloc0 (info->size), info->size);
  GstVideoFrame from, to;

  fail_unless (sample);
  fail_unless (gst_video_frame_map (&from, info, gst_sample_get_buffer (sample), GST_MAP_READ));
  fail_unless (gst_video_frame_map (&to, info, packed, GST_MAP_WRITE));
  fail_unless (gst_video_frame_copy (&to, &from));
  gst_video_frame_unmap (&from);
  gst_video_frame_unmap (&to);
  return packed;
}

static void
assert_encoder_read_clip (guint width, guint height)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, width, height);

  for (guint number = 0; number < N_FRAMES; number++)
    assert_is_frame (rig_take_encoded_frame (&info), &info, number);
  fail_if (rig_take_encoded_frame (&info));
}

GST_START_TEST (decodes_to_the_host)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 1920, 1080);
  GstElement *pipeline = launch_on_clip (&families[__i__], info.width, info.height,
      "@h264dec ! video/x-raw,format=NV12 ! appsink name=sink sync=false max-buffers=1");

  for (guint number = 0; number < N_FRAMES; number++)
    assert_is_frame (pull_frame (pipeline, &info), &info, number);
  finish (pipeline);
  ck_assert_uint_ge (rig_host_copies (), N_FRAMES);
}
GST_END_TEST;

GST_START_TEST (transcodes_without_host_copies)
{
  rig_set_modes (RIG_RECORD_ENCODER | RIG_TILED_SURFACES);
  finish (launch_on_clip (&families[__i__], 320, 180,
      "@h264dec ! @postproc ! video/x-raw(memory:#),format=NV12,width=640,height=360 ! "
      "@postproc ! video/x-raw(memory:#),format=NV12,width=320,height=180 ! "
      "@h264enc ! h264parse ! fakesink"));

  assert_encoder_read_clip (320, 180);
  ck_assert_uint_eq (rig_host_copies (), 0);
}
GST_END_TEST;

GST_START_TEST (converts_to_p010)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_P010_10LE, 322, 182);
  GstElement *pipeline = launch_on_clip (&families[__i__], info.width, info.height,
      "@h264dec ! @postproc ! video/x-raw,format=P010_10LE ! "
      "appsink name=sink sync=false max-buffers=1");

  for (guint number = 0; number < N_FRAMES; number++)
    assert_is_frame (pull_frame (pipeline, &info), &info, number);
  finish (pipeline);
}
GST_END_TEST;

GST_START_TEST (seeks_to_the_predicted_frame)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 64, 48);
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  rig_write_h264_clip (path, info.width, info.height, N_FRAMES);
  GstElement *pipeline = launch (&families[__i__],
      "filesrc name=file ! matroskademux ! h264parse ! @h264dec ! video/x-raw,format=NV12 ! "
      "appsink name=sink sync=false max-buffers=1");
  gst_child_proxy_set (GST_CHILD_PROXY (pipeline), "file::location", path, NULL);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  g_remove (path);

  fail_unless (gst_element_seek_simple (pipeline, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, 7 * GST_SECOND / 25));
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint number = 7; number < N_FRAMES; number++)
    assert_is_frame (pull_frame (pipeline, &info), &info, number);
  finish (pipeline);
}
GST_END_TEST;

GST_START_TEST (passes_dma_bufs_between_families)
{
  rig_set_modes (RIG_RECORD_ENCODER);
  finish (launch_on_clip (
      &families[0], 320, 180, "vah264dec ! video/x-raw(memory:DMABuf) ! vaapih264enc ! fakesink"));

  assert_encoder_read_clip (320, 180);
  ck_assert_uint_gt (rig_count (RIG_VA_IMPORTS), 0);
  ck_assert_uint_eq (rig_host_copies (), 0);
}
GST_END_TEST;

static gboolean
has_plugin (const char *name)
{
  g_autoptr (GstPlugin) plugin = gst_registry_find_plugin (gst_registry_get (), name);

  if (!plugin)
    g_print ("SKIP: the %s plugin is not installed\n", name);
  return plugin != NULL;
}

static Suite *
rig_elements_suite (void)
{
  Suite *suite = suite_create ("rig-elements");
  TCase *tests = tcase_create ("general");
  int first = has_plugin ("va") ? 0 : 1;
  int end = has_plugin ("vaapi") ? 2 : 1;

  if (first == end)
    exit (77);
  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, decodes_to_the_host, first, end);
  tcase_add_loop_test (tests, transcodes_without_host_copies, first, end);
  tcase_add_loop_test (tests, converts_to_p010, first, end);
  tcase_add_loop_test (tests, seeks_to_the_predicted_frame, first, end);
  /* From 1.24 on the two families no longer agree on the caps of a DMA-BUF. */
  if (end - first == 2 && !GST_CHECK_VERSION (1, 24, 0))
    tcase_add_test (tests, passes_dma_bufs_between_families);
  return suite;
}

GST_CHECK_MAIN (rig_elements);
