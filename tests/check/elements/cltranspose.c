/* cltranspose: its pixels, caps and properties. */
#include "references/transpose.h"
#include "support/support.h"

/* Only the mean of two 4:2:2 chroma samples can be half a code off. */
static void
assert_turned (const Picture *output, const Picture *input, Dir dir, const char *circumstance)
{
  g_autoptr (Picture) expected = reference_transpose (input, dir);

  assert_pictures_close (output, expected, 0.5, "dir=%d, %s", dir, circumstance);
}

static void
check_turn (GstVideoFormat format, int width, int height, Dir dir, Layout layout)
{
  g_autoptr (Picture) input = picture_new_random (format, width, height, NULL, 1 + width + dir);
  g_autoptr (Picture) output = filter_picture (input, layout, "cltranspose dir=%d", dir);
  g_autofree char *circumstance = g_strdup_printf ("layout %d", layout);

  assert_turned (output, input, dir, circumstance);
}

GST_START_TEST (test_every_format)
{
  const int sizes[][2] = { { 1, 1 }, { 2, 7 }, { 128, 64 }, { 131, 77 }, { 70, 146 } };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    for (Dir dir = 0; dir < N_DIRS; dir++)
      check_turn (all_formats[__i__], sizes[i][0], sizes[i][1], dir, (i + dir) % N_LAYOUTS);
}
GST_END_TEST

/* Tiles and vectors leave a different remainder at each size. */
GST_START_TEST (test_every_remainder)
{
  for (int width = 1; width <= 66; width++)
    check_turn (representative_formats[__i__], width, 1 + width * 29 % 66, width / 2 % N_DIRS,
        LAYOUT_DEFAULT);
}
GST_END_TEST

GST_START_TEST (test_large_frames)
{
  check_turn (FORMAT (NV12), 1920, 1080, DIR_CLOCK, LAYOUT_PADDED);
  check_turn (FORMAT (NV12), 16384, 3, DIR_CCLOCK, LAYOUT_DEFAULT);
  check_turn (FORMAT (BGRA), 3, 16384, DIR_CLOCK_FLIP, LAYOUT_DEFAULT);
}
GST_END_TEST

GST_START_TEST (test_dir_names_mean_what_videoflip_does)
{
  const char *names[][2] = { { "", "ul-lr" }, { "dir=cclock-flip", "ul-lr" },
    { "dir=cclock_flip", "ul-lr" }, { "dir=clock", "90r" }, { "dir=cclock", "90l" },
    { "dir=clock-flip", "ur-ll" }, { "dir=clock_flip", "ur-ll" } };
  g_autoptr (Picture) input = picture_new_random (FORMAT (I420), 48, 20, NULL, 1);

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autoptr (Picture) output =
        filter_picture (input, LAYOUT_DEFAULT, "cltranspose %s", names[i][0]);
    g_autoptr (Picture) expected =
        filter_picture (input, LAYOUT_DEFAULT, "videoflip video-direction=%s", names[i][1]);

    assert_pictures_equal (output, expected, "cltranspose %s", names[i][0]);
  }
}
GST_END_TEST

static const struct {
  const char *mode;
  int width, height;
  gboolean passes;
} passthrough_cases[] = {
  { "none", 8, 8, FALSE },
  { "portrait", 6, 8, TRUE },
  { "portrait", 8, 8, TRUE },
  { "portrait", 8, 6, FALSE },
  { "landscape", 8, 6, TRUE },
  { "landscape", 8, 8, TRUE },
  { "landscape", 6, 8, FALSE },
};

static GstPadProbeReturn
keep_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer buffer)
{
  gst_buffer_replace (buffer, GST_PAD_PROBE_INFO_BUFFER (info));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_passthrough)
{
  g_autoptr (Pipeline) filter =
      filter_new ("cltranspose dir=clock passthrough=%s", passthrough_cases[__i__].mode);
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), passthrough_cases[__i__].width,
      passthrough_cases[__i__].height, "pixel-aspect-ratio=4/3", 1);
  g_autoptr (GstBuffer) buffer = NULL;

  gst_pad_add_probe (pipeline_get (filter, "cltranspose")->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, keep_buffer, &buffer, NULL);
  filter_push (filter, 0, input, LAYOUT_DEFAULT);

  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  g_autoptr (Picture) output = picture_from_sample (sample);
  if (passthrough_cases[__i__].passes) {
    fail_unless (gst_sample_get_buffer (sample) == buffer, "not the very same buffer");
    fail_unless (gst_video_info_is_equal (&output->info, &input->info), "the caps changed");
    fail_unless_equals_string (
        stats_text (pipeline_get (filter, "cltranspose"), "input-path"), "none");
    fail_unless_equals_int (stats_count (pipeline_get (filter, "cltranspose"), "copies"), 0);
  } else {
    assert_turned (output, input, DIR_CLOCK, passthrough_cases[__i__].mode);
  }
}
GST_END_TEST

/* Unnamed colorimetry means BT.601 up to 576 lines and BT.709 above, so a turn could change it. */
GST_START_TEST (test_caps_keep_their_meaning)
{
  const char *cases[][2] = {
    { "width=640,height=360,pixel-aspect-ratio=2/1", "colorimetry=bt601,pixel-aspect-ratio=1/2" },
    { "width=360,height=640", "colorimetry=bt709,pixel-aspect-ratio=1/1" },
    { "width=64,height=32,colorimetry=bt2100-pq,framerate=30000/1001",
        "colorimetry=bt2100-pq,framerate=30000/1001" },
    { "width=64,height=32,colorimetry=1:4:5:1", "colorimetry=1:4:5:1" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Picture) input = picture_new (FORMAT (I420), 1, 1, cases[i][0]);
    g_autoptr (Picture) expected = picture_new (FORMAT (I420), 1, 1, cases[i][1]);
    /* capssetter takes away what the input's caps would otherwise spell out. */
    g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
        "capssetter replace=true caps=\"video/x-raw,format=I420,framerate=25/1,%s\" ! cltranspose",
        cases[i][0]);

    fail_unless (
        gst_video_colorimetry_is_equal (&output->info.colorimetry, &expected->info.colorimetry),
        "%s: other colorimetry", cases[i][0]);
    fail_unless_equals_int (output->info.par_n, expected->info.par_n);
    fail_unless_equals_int (output->info.par_d, expected->info.par_d);
    fail_unless_equals_int (output->info.fps_n, expected->info.fps_n);
  }
}
GST_END_TEST

GST_START_TEST (test_chroma_siting_turns_too)
{
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 16, 8, "chroma-site=mpeg2");
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT, "cltranspose");

  fail_unless_equals_int (output->info.chroma_site, GST_VIDEO_CHROMA_SITE_V_COSITED);
}
GST_END_TEST

GST_START_TEST (test_downstream_size_reaches_upstream)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("videotestsrc num-buffers=1 ! cltranspose ! "
                    "video/x-raw,format=NV12,width=30,height=50 ! appsink name=out");

  pipeline_share_context (pipeline);
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
  g_autoptr (Picture) output = picture_from_sample (sample);
  fail_unless (output->info.width == 30 && output->info.height == 50);
}
GST_END_TEST

GST_START_TEST (test_interlaced_video_warns)
{
  g_autoptr (Pipeline) filter = filter_new ("cltranspose");
  g_autoptr (Picture) input =
      picture_new (FORMAT (I420), 16, 8, __i__ ? "interlace-mode=interleaved" : NULL);

  for (int frame = 0; frame < 3; frame++)
    filter_push (filter, 0, input, LAYOUT_DEFAULT);
  filter_end (filter);
  for (int frame = 0; frame < 3; frame++)
    picture_free (filter_pull (filter));
  fail_unless_equals_int (pipeline_count_warnings (filter, "interlaced"), __i__);
  fail_unless_equals_int (pipeline_count_warnings (filter, ""), __i__);
}
GST_END_TEST

static Picture *
next_output (Pipeline *filter, const Picture *input)
{
  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  return filter_pull (filter);
}

GST_START_TEST (test_properties_change_while_playing)
{
  g_autoptr (Pipeline) filter = filter_new ("cltranspose");
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 34, 18, NULL, 1);
  GstElement *element = pipeline_get (filter, "cltranspose");

  for (Dir dir = 0; dir < N_DIRS; dir++) {
    g_object_set (element, "dir", dir, NULL);
    gst_util_set_object_arg (G_OBJECT (element), "passthrough", "none");
    g_autoptr (Picture) turned = next_output (filter, input);
    assert_turned (turned, input, dir, "set while playing");

    if (dir >= DIR_CCLOCK) {
      gst_util_set_object_arg (G_OBJECT (element), "passthrough", "landscape");
      g_autoptr (Picture) passed = next_output (filter, input);
      assert_pictures_equal (passed, input, "passthrough set while playing");
    }
  }
}
GST_END_TEST

GST_START_TEST (test_caps_change_while_playing)
{
  g_autoptr (Pipeline) filter = filter_new ("cltranspose dir=clock");

  for (int i = 0; i < 2 * N_REPRESENTATIVE_FORMATS; i++) {
    g_autoptr (Picture) input = picture_new_random (
        representative_formats[i / 2], 20 + i % 3 * 41, 90 - 7 * i, NULL, i + 1);
    g_autoptr (Picture) output = next_output (filter, input);

    assert_turned (output, input, DIR_CLOCK, "after new caps");
  }
}
GST_END_TEST

GST_START_TEST (test_timestamps_stay_and_metas_follow)
{
  g_autoptr (Pipeline) filter = filter_new ("cltranspose dir=clock");
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 64, 48, NULL);
  GstBuffer *buffer = picture_to_buffer (input, LAYOUT_PADDED);

  GST_BUFFER_PTS (buffer) = 1234567;
  GST_BUFFER_DURATION (buffer) = 7654321;
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 10, 4, 20, 8);
  filter_push_buffer (filter, 0, buffer, &input->info);

  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  GstBuffer *output = gst_sample_get_buffer (sample);
  GstVideoRegionOfInterestMeta *face = gst_buffer_get_video_region_of_interest_meta_id (output, 0);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (output), 1234567);
  fail_unless_equals_uint64 (GST_BUFFER_DURATION (output), 7654321);
  fail_unless (face && face->x == 36 && face->y == 10 && face->w == 8 && face->h == 20);
}
GST_END_TEST

static Suite *
cltranspose_suite (void)
{
  Suite *suite = suite_create ("cltranspose");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_every_format, 0, N_ALL_FORMATS);
  tcase_add_loop_test (tcase, test_every_remainder, 0, N_REPRESENTATIVE_FORMATS);
  tcase_add_test (tcase, test_large_frames);
  tcase_add_test (tcase, test_dir_names_mean_what_videoflip_does);
  tcase_add_loop_test (tcase, test_passthrough, 0, G_N_ELEMENTS (passthrough_cases));
  tcase_add_test (tcase, test_caps_keep_their_meaning);
  tcase_add_test (tcase, test_chroma_siting_turns_too);
  tcase_add_test (tcase, test_downstream_size_reaches_upstream);
  tcase_add_loop_test (tcase, test_interlaced_video_warns, 0, 2);
  tcase_add_test (tcase, test_properties_change_while_playing);
  tcase_add_test (tcase, test_caps_change_while_playing);
  tcase_add_test (tcase, test_timestamps_stay_and_metas_follow);
  return suite;
}

GST_CHECK_MAIN (cltranspose)
