/* vulkantranspose between the stock upload and download, under the validation layer. */
#include "support/support.h"

/* With any other, vulkanupload 1.22 raises a critical of its own for planar formats. */
#define LAYOUT LAYOUT_SEVERAL_MEMORIES

#define THROUGH(element) "vulkanupload ! " element " ! vulkandownload"
/* One frame, because vulkanupload frees buffers that are in use if it is stopped while busy. */
#define SOURCE(caps) "videotestsrc num-buffers=1 ! video/x-raw," caps " ! vulkanupload ! "

enum {
  CCLOCK_FLIP,
  CLOCK,
  CCLOCK,
  CLOCK_FLIP,
  N_DIRS
};

static Picture *
turned (const Picture *in, int dir)
{
  Picture *out =
      picture_new (GST_VIDEO_INFO_FORMAT (&in->info), in->info.height, in->info.width, NULL);

  FOR_EACH_SAMPLE (out, c, x, y) {
    int column = dir == CCLOCK || dir == CLOCK_FLIP ? in->width[c] - 1 - y : y;
    int row = dir == CLOCK || dir == CLOCK_FLIP ? in->height[c] - 1 - x : x;

    SAMPLE (out, c, x, y) = SAMPLE (in, c, column, row);
  }
  return out;
}

static void
expect_turned (Pipeline *filter, const Picture *input, int dir)
{
  g_autoptr (Picture) actual = filter_pull (filter);
  g_autoptr (Picture) expected = turned (input, dir);

  assert_pictures_equal (actual, expected, "dir=%d", dir);
}

/* No size is a whole number of tiles. With BT.709's curve, 1.22 makes images in an sRGB format. */
static const struct {
  GstVideoFormat format;
  int width, height;
  const char *fields;
} cases[] = {
  { FORMAT (I420), 136, 72 },
  { FORMAT (NV12), 132, 76 },
  { FORMAT (NV12), 4, 4 },
  { FORMAT (GRAY8), 36, 100 },
  { FORMAT (RGBA), 161, 121 },
  { FORMAT (RGBA), 1, 1 },
  { FORMAT (RGBA), 16384, 3 },
  { FORMAT (BGRA), 33, 47 },
  { FORMAT (RGBA), 35, 17, "colorimetry=1:1:5:1" },
  { FORMAT (BGRA), 35, 17, "colorimetry=1:1:5:1" },
};

/* The direction changes while playing, and there are enough frames to reuse every resource. */
GST_START_TEST (test_bytes)
{
  g_autoptr (Pipeline) filter = filter_new (THROUGH ("vulkantranspose"));

  for (int frame = 0; frame < 3 * N_DIRS; frame++) {
    g_autoptr (Picture) input = picture_new_random (
        cases[__i__].format, cases[__i__].width, cases[__i__].height, cases[__i__].fields, frame);

    if (frame % 3 == 0)
      g_object_set (pipeline_get (filter, "vulkantranspose"), "dir", frame / 3, NULL);
    filter_push (filter, 0, input, LAYOUT);
    expect_turned (filter, input, frame / 3);
  }
  filter_end (filter);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_names_match_videoflip)
{
  static const char *const names[][2] = { { "", "ul-lr" }, { "dir=cclock-flip", "ul-lr" },
    { "dir=cclock_flip", "ul-lr" }, { "dir=clock", "90r" }, { "dir=cclock", "90l" },
    { "dir=clock-flip", "ur-ll" }, { "dir=clock_flip", "ur-ll" }, { "dir=2", "90l" } };
  g_autoptr (Picture) input = picture_new_random (FORMAT (I420), 48, 40, NULL, 1);

  if (!have_element ("videoflip"))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autoptr (Picture) actual =
        filter_picture (input, LAYOUT, THROUGH ("vulkantranspose %s"), names[i][0]);
    g_autoptr (Picture) expected =
        filter_picture (input, LAYOUT, "videoflip video-direction=%s", names[i][1]);

    assert_pictures_equal (actual, expected, "%s", names[i][0]);
  }
}
GST_END_TEST

GST_START_TEST (test_two_in_a_row_undo_each_other)
{
  g_autoptr (Picture) input = picture_new_random (
      cases[__i__].format, cases[__i__].width, cases[__i__].height, cases[__i__].fields, 2);
  g_autoptr (Picture) output = filter_picture (
      input, LAYOUT, THROUGH ("vulkantranspose dir=clock ! queue ! vulkantranspose dir=cclock"));

  assert_pictures_equal (output, input, "there and back");
}
GST_END_TEST

/* Nothing downstream waits, so frames are in flight while their images are used again. */
GST_START_TEST (test_resident_frames)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      SOURCE ("format=%s,width=64,height=48") "imagefreeze num-buffers=40 ! vulkantranspose ! "
                                              "queue ! vulkantranspose ! fakesink name=sink",
      __i__ ? "BGRA" : "NV12");
  g_autoptr (GstStructure) stats = NULL;
  guint64 frames = 0;

  pipeline_run (pipeline);
  g_object_get (pipeline_get (pipeline, "sink"), "stats", &stats, NULL);
  gst_structure_get_uint64 (stats, "rendered", &frames);
  assert_equals_uint64 (frames, 40);
}
GST_END_TEST

/* The next cases stand in for the conformance suite, which vulkanupload 1.22 itself fails. */
#define STILL SOURCE ("format=RGBA,width=32,height=16")
#define STREAM STILL "imagefreeze ! video/x-raw(memory:VulkanImage),framerate=25/1 ! "
#define OUT " ! vulkandownload ! appsink name=out sync=false max-buffers=2"

static Picture *
still_picture (void)
{
  g_autoptr (Pipeline) source = pipeline_new (STILL "identity" OUT);

  return filter_pull (source);
}

GST_START_TEST (test_flushing_seeks)
{
  g_autoptr (Picture) input = still_picture ();
  g_autoptr (Pipeline) pipeline = pipeline_new (STREAM "vulkantranspose" OUT);

  expect_turned (pipeline, input, CCLOCK_FLIP);
  for (GstClockTime time = 6 * GST_SECOND; time > 0; time -= GST_SECOND) {
    fail_unless (gst_element_seek_simple (
        pipeline_bin (pipeline), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, time));

    g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
    assert_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), time);
    expect_turned (pipeline, input, CCLOCK_FLIP);
  }
}
GST_END_TEST

/* The same element between new neighbours, since vulkanupload 1.22 cannot start again. */
GST_START_TEST (test_stop_and_restart)
{
  g_autoptr (Picture) input = still_picture ();
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_make ("vulkantranspose", NULL));

  for (int round = 0; round < 3; round++) {
    g_autoptr (Pipeline) pipeline = pipeline_new (STREAM "identity name=a identity name=b" OUT);
    GstBin *bin = GST_BIN (pipeline_bin (pipeline));

    gst_bin_add (bin, element);
    fail_unless (gst_element_link_many (
        pipeline_get (pipeline, "a"), element, pipeline_get (pipeline, "b"), NULL));
    expect_turned (pipeline, input, CCLOCK_FLIP);
    pipeline_set_state (pipeline, GST_STATE_NULL);
    gst_bin_remove (bin, element);
  }
}
GST_END_TEST

GST_START_TEST (test_tee_on_either_side)
{
  g_autoptr (Picture) input = still_picture ();
  g_autoptr (Pipeline) pipeline =
      pipeline_new (STREAM "tee name=a ! queue ! fakesink a. ! queue ! vulkantranspose ! "
                           "tee name=b ! queue ! fakesink b. ! queue" OUT);

  for (int frame = 0; frame < 10; frame++)
    expect_turned (pipeline, input, CCLOCK_FLIP);
}
GST_END_TEST

/* Each frame is turned wholly one way, whenever the direction changes. */
GST_START_TEST (test_direction_from_another_thread)
{
  g_autoptr (Picture) input = still_picture ();
  g_autoptr (Pipeline) pipeline = pipeline_new (STREAM "vulkantranspose" OUT);

  for (int frame = 0; frame < 50; frame++) {
    g_autoptr (Picture) output = filter_pull (pipeline);
    int n_matches = 0;

    g_object_set (pipeline_get (pipeline, "vulkantranspose"), "dir", frame % N_DIRS, NULL);
    for (int dir = 0; dir < N_DIRS; dir++) {
      g_autoptr (Picture) expected = turned (input, dir);

      n_matches += isinf (picture_psnr (output, expected, 0)) != 0;
    }
    fail_unless_equals_int (n_matches, 1);
  }
}
GST_END_TEST

GST_START_TEST (test_eos_with_no_frame)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("videotestsrc num-buffers=0 ! vulkanupload ! vulkantranspose" OUT);

  filter_expect_eos (pipeline);
}
GST_END_TEST

GST_START_TEST (test_passthrough)
{
  static const struct {
    const char *shape;
    int width, height;
    gboolean passes;
  } shapes[] = { { "landscape", 16, 8, TRUE }, { "landscape", 8, 8, TRUE },
    { "landscape", 8, 16, FALSE }, { "portrait", 16, 8, FALSE }, { "portrait", 8, 8, TRUE },
    { "portrait", 8, 16, TRUE } };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++) {
    g_autoptr (Picture) input =
        picture_new_random (FORMAT (NV12), shapes[i].width, shapes[i].height, NULL, i);
    g_autoptr (Picture) expected = shapes[i].passes ? picture_copy (input) : turned (input, CLOCK);
    g_autoptr (Picture) actual = filter_picture (
        input, LAYOUT, THROUGH ("vulkantranspose dir=clock passthrough=%s"), shapes[i].shape);

    assert_pictures_equal (actual, expected, "passthrough=%s", shapes[i].shape);
  }
}
GST_END_TEST

/* With a square RGBA picture, the caps are the same either way. */
GST_START_TEST (test_passthrough_changes_while_playing)
{
  g_autoptr (Pipeline) filter = filter_new (THROUGH ("vulkantranspose dir=clock"));
  g_autoptr (Picture) input = picture_new_random (FORMAT (RGBA), 9, 9, NULL, 3);

  for (int frame = 0; frame < 4; frame++) {
    g_autoptr (Picture) expected = frame % 2 ? turned (input, CLOCK) : picture_copy (input);

    gst_util_set_object_arg (G_OBJECT (pipeline_get (filter, "vulkantranspose")), "passthrough",
        frame % 2 ? "none" : "portrait");
    filter_push (filter, 0, input, LAYOUT);

    g_autoptr (Picture) actual = filter_pull (filter);
    assert_pictures_equal (actual, expected, "frame %d", frame);
  }
}
GST_END_TEST

static void
expect_caps (GstSample *sample, const char *fields)
{
  g_autofree char *text = g_strconcat ("video/x-raw(ANY),", fields, NULL);
  g_autofree char *actual = gst_caps_to_string (gst_sample_get_caps (sample));
  g_autoptr (GstCaps) expected = gst_caps_from_string (text);

  fail_unless (
      gst_caps_is_subset (gst_sample_get_caps (sample), expected), "%s lacks %s", actual, fields);
}

GST_START_TEST (test_caps_keep_their_meaning)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new (SOURCE ("format=NV12,width=640,height=360,pixel-aspect-ratio=2/"
                            "1,chroma-site=mpeg2") "vulkantranspose dir=clock ! vulkandownload ! "
                                                   "appsink name=out");
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");

  expect_caps (sample,
      "width=360,height=640,pixel-aspect-ratio=1/2,colorimetry=bt601,chroma-site=v-cosited");
  assert_equals_int (pipeline_count_warnings (pipeline, ""), 0);
}
GST_END_TEST

GST_START_TEST (test_size_comes_from_downstream)
{
  g_autoptr (Pipeline) pipeline = pipeline_new ("videotestsrc num-buffers=1 ! " THROUGH (
      "vulkantranspose") " ! appsink name=out caps=video/x-raw,format=I420,width=48,height=64");
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");

  expect_caps (sample, "width=48,height=64");
}
GST_END_TEST

/* vulkanupload 1.22 cannot change size, so each size has its own. */
static Pipeline *
play_in_turn (const Picture *first, const Picture *second, const char *fragment)
{
  Pipeline *filter = filter_new ("vulkanupload ! c.sink_0 appsrc name=in1 format=time "
                                 "! vulkanupload ! c.sink_1 concat name=c ! %s",
      fragment);

  filter_push (filter, 0, first, LAYOUT);
  filter_push (filter, 1, second, LAYOUT);
  filter_end (filter);
  return filter;
}

GST_START_TEST (test_new_size)
{
  g_autoptr (Picture) small = picture_new (FORMAT (BGRA), 32, 16, NULL);
  g_autoptr (Picture) large = picture_new (FORMAT (NV12), 64, 40, NULL);
  g_autoptr (Pipeline) filter = play_in_turn (small, large, "vulkantranspose");
  g_autoptr (GstSample) first = pipeline_pull (filter, "out");
  g_autoptr (GstSample) second = pipeline_pull (filter, "out");

  expect_caps (first, "format=BGRA,width=16,height=32");
  expect_caps (second, "format=NV12,width=40,height=64");
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_new_shape_ends_passthrough)
{
  g_autoptr (Picture) wide = picture_new_random (FORMAT (NV12), 40, 16, NULL, 5);
  g_autoptr (Picture) tall = picture_new_random (FORMAT (NV12), 16, 40, NULL, 6);
  g_autoptr (Pipeline) filter =
      play_in_turn (wide, tall, "vulkantranspose dir=clock passthrough=landscape ! vulkandownload");
  g_autoptr (Picture) first = filter_pull (filter);

  assert_pictures_equal (first, wide, "passed through");
  expect_turned (filter, tall, CLOCK);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_interlaced_warns)
{
  g_autoptr (Pipeline) filter = filter_new ("vulkanupload ! vulkantranspose");
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 16, 8, "interlace-mode=mixed");
  GstBuffer *buffer = picture_to_buffer (input, LAYOUT);

  GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  filter_push_buffer (filter, 0, buffer, &input->info);

  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  expect_caps (sample, "interlace-mode=progressive");
  fail_if (
      GST_BUFFER_FLAG_IS_SET (gst_sample_get_buffer (sample), GST_VIDEO_BUFFER_FLAG_INTERLACED));
  assert_equals_int (pipeline_count_warnings (filter, "interlaced"), 1);
}
GST_END_TEST

static GstPadProbeReturn
mark_region (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  gst_buffer_add_video_region_of_interest_meta (info->data, "face", 2, 4, 10, 6);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
note_pointer (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  double *position = user_data;

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_NAVIGATION)
    gst_navigation_event_get_coordinates (info->data, &position[0], &position[1]);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_regions_and_pointer_follow)
{
  double position[2] = { 0 };
  g_autoptr (Pipeline) pipeline = pipeline_new (
      SOURCE ("format=NV12,width=64,height=48") "vulkantranspose dir=clock ! appsink name=out");
  GstElement *element = pipeline_get (pipeline, "vulkantranspose");
  g_autoptr (GstPad) sink = gst_element_get_static_pad (element, "sink");
  g_autoptr (GstPad) src = gst_element_get_static_pad (element, "src");

  gst_pad_add_probe (sink, GST_PAD_PROBE_TYPE_BUFFER, mark_region, NULL, NULL);
  gst_pad_add_probe (sink, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, note_pointer, position, NULL);

  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
  const GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta (gst_sample_get_buffer (sample));
  fail_unless (region && region->x == 38 && region->y == 2 && region->w == 6 && region->h == 10);

  gst_pad_send_event (src, gst_navigation_event_new_mouse_move (40, 3, 0));
  assert_equals_float (position[0], 3);
  assert_equals_float (position[1], 8);
}
GST_END_TEST

/* The first has padded rows in the input, the second only in the output's chroma. */
GST_START_TEST (test_padded_rows_are_right_or_refused)
{
  g_autoptr (Pipeline) filter = filter_new (THROUGH ("vulkantranspose dir=clock"));
  g_autoptr (Picture) input = __i__ ? picture_new_random (FORMAT (I420), 64, 36, NULL, 4)
                                    : picture_new_random (FORMAT (NV12), 854, 480, NULL, 4);

  filter_push (filter, 0, input, LAYOUT);
  if (GST_CHECK_VERSION (1, 28, 0))
    expect_turned (filter, input, CLOCK);
  else
    pipeline_expect_error (filter, __i__ ? "64x36" : "854x480", "padded rows", NULL);
}
GST_END_TEST

GST_START_TEST (test_frames_that_belie_their_caps)
{
  static const char *const lies[][2] = { { "width=128", "smaller than the caps" },
    { "format=RGBA", "another format" }, { "format=NV12", "not a Vulkan image of its own" } };

  if (!have_element ("capssetter"))
    return;

  g_autoptr (Pipeline) pipeline =
      pipeline_new (SOURCE ("format=GRAY8,width=64,height=48") "video/x-raw(memory:VulkanImage) ! "
                                                               "capssetter caps=\"video/x-raw,%s\" "
                                                               "! vulkantranspose ! fakesink",
          lies[__i__][0]);
  pipeline_expect_error (pipeline, lies[__i__][1], NULL);
}
GST_END_TEST

/* In 1.22 each branch makes a device for itself. */
GST_START_TEST (test_frames_of_another_device)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new (SOURCE ("format=NV12") "tee name=t ! queue ! vulkantranspose ! fakesink t. ! "
                                           "queue ! vulkantranspose ! fakesink");

  if (GST_CHECK_VERSION (1, 24, 0))
    skip ("later versions may share a device between branches");
  else
    pipeline_expect_error (pipeline, "another Vulkan device", NULL);
}
GST_END_TEST

GST_START_TEST (test_too_large)
{
  g_autoptr (Pipeline) filter = filter_new (THROUGH ("vulkantranspose"));
  g_autoptr (Picture) input = picture_new (FORMAT (RGBA), 16385, 1, NULL);

  filter_push (filter, 0, input, LAYOUT);
  pipeline_expect_not_negotiated (filter);
}
GST_END_TEST

/* GStreamer turns the layer's complaints into criticals and warnings, which fail a test. */
static void
enable_validation (void)
{
  g_setenv ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", TRUE);
  g_setenv (
      "VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", TRUE);
  gst_debug_set_threshold_for_name ("vulkandebug", GST_LEVEL_WARNING);
}

static gboolean
have_device (void)
{
  /* It stays, since NVIDIA's driver can be unloaded and loaded again only so often. */
  static GstElement *upload;

  upload = gst_element_factory_make ("vulkanupload", NULL);

  gboolean found = gst_element_set_state (upload, GST_STATE_PAUSED) != GST_STATE_CHANGE_FAILURE;
  g_autofree char *libraries = NULL;

  if (!found)
    skip ("there is no Vulkan device");
  else if (g_file_get_contents ("/proc/self/maps", &libraries, NULL, NULL) &&
      !strstr (libraries, "khronos_validation"))
    skip ("validation, whose layer is not installed");
  return found;
}

static Suite *
vulkantranspose_suite (void)
{
  Suite *suite = suite_create ("vulkantranspose");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  enable_validation ();
  if (!have_element ("vulkantranspose") || !have_element ("vulkanupload") || !have_device ())
    return suite;

  tcase_add_loop_test (tcase, test_bytes, 0, G_N_ELEMENTS (cases));
  tcase_add_test (tcase, test_names_match_videoflip);
  tcase_add_loop_test (tcase, test_two_in_a_row_undo_each_other, 0, G_N_ELEMENTS (cases));
  tcase_add_loop_test (tcase, test_resident_frames, 0, 2);
  tcase_add_test (tcase, test_flushing_seeks);
  tcase_add_test (tcase, test_stop_and_restart);
  tcase_add_test (tcase, test_tee_on_either_side);
  tcase_add_test (tcase, test_direction_from_another_thread);
  tcase_add_test (tcase, test_eos_with_no_frame);
  tcase_add_test (tcase, test_passthrough);
  tcase_add_test (tcase, test_passthrough_changes_while_playing);
  tcase_add_test (tcase, test_caps_keep_their_meaning);
  tcase_add_test (tcase, test_size_comes_from_downstream);
  tcase_add_test (tcase, test_new_size);
  tcase_add_test (tcase, test_new_shape_ends_passthrough);
  tcase_add_test (tcase, test_interlaced_warns);
  tcase_add_test (tcase, test_regions_and_pointer_follow);
  tcase_add_loop_test (tcase, test_padded_rows_are_right_or_refused, 0, 2);
  tcase_add_loop_test (tcase, test_frames_that_belie_their_caps, 0, 3);
  tcase_add_test (tcase, test_frames_of_another_device);
  tcase_add_test (tcase, test_too_large);
  return suite;
}

GST_CHECK_MAIN (vulkantranspose)
