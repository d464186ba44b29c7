/* Elements with a main pad, by way of cloverlay: which frame of another pad meets which main frame.
 */
#include "support/support.h"

#include <gst/base/gstaggregator.h>
#include <gst/base/gstbasesrc.h>
#include <gst/controller/controller.h>

#define FRAME (GST_SECOND / 25)

/* Every picture is one shade of grey. The video is black or white, and overlay frame n has the
 * shade n + 1, so the corner of an output tells which it got. */
#define NO_OVERLAY (-1)
#define VIDEO_CAPS "video/x-raw,format=GRAY8,width=8,height=8,framerate=25/1"
#define VIDEO_SOURCE "videotestsrc pattern=white"
#define WHITE 235

static void
push_video (Pipeline *filter, int n_frames)
{
  g_autoptr (Picture) picture = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  for (int i = 0; i < n_frames; i++)
    filter_push (filter, 0, picture, LAYOUT_DEFAULT);
}

static Picture *
overlay_frame (int number, const char *fields)
{
  Picture *picture = picture_new (FORMAT (GRAY8), 2, 2, fields);

  picture_fill (picture, 0, number + 1);
  return picture;
}

static void
push_overlays (Pipeline *filter, int n_frames, const char *fields)
{
  for (int i = 0; i < n_frames; i++) {
    g_autoptr (Picture) picture = overlay_frame (i, fields);

    filter_push (filter, 1, picture, LAYOUT_DEFAULT);
  }
}

static void
push_overlay_at (Pipeline *filter, int number, GstClockTime time, GstClockTime duration)
{
  g_autoptr (Picture) picture = overlay_frame (number, "framerate=0/1");
  GstBuffer *buffer = picture_to_buffer (picture, LAYOUT_DEFAULT);

  GST_BUFFER_PTS (buffer) = time;
  GST_BUFFER_DURATION (buffer) = duration;
  filter_push_buffer (filter, 1, buffer, &picture->info);
}

static int
overlay_in (GstSample *sample)
{
  g_autoptr (Picture) picture = picture_from_sample (sample);

  return SAMPLE (picture, 0, 0, 0) >= WHITE ? NO_OVERLAY : (int) SAMPLE (picture, 0, 0, 0) - 1;
}

static int
pull_overlay_number (Pipeline *filter)
{
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");

  return overlay_in (sample);
}

static void
expect_frames (Pipeline *filter, int first, int last, int overlay)
{
  for (int frame = first; frame <= last; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");

    fail_unless (sample != NULL, "EOS instead of frame %d", frame);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), frame * FRAME);
    fail_unless (overlay_in (sample) == overlay, "frame %d has overlay %d, not %d", frame,
        overlay_in (sample), overlay);
  }
}

static Pipeline *
mixer_new (const char *properties)
{
  Pipeline *filter = filter_new ("cloverlay %s", properties);

  filter_add_input (filter, "overlay_0");
  return filter;
}

static GstPad *
overlay_pad (Pipeline *filter)
{
  return GST_PAD_PEER (GST_BASE_SRC_PAD (filter_input (filter, 1)));
}

/* The main stream comes from videotestsrc, which can seek and be live. */
static Pipeline *
mixer_new_with_source (const char *source_properties, const char *properties)
{
  Pipeline *pipeline = pipeline_new (VIDEO_SOURCE
      " %s ! " VIDEO_CAPS " ! cloverlay name=o %s ! appsink name=out sync=false max-buffers=2 "
      "appsrc name=in1 format=time ! o.overlay_0",
      source_properties, properties);

  pipeline_share_context (pipeline);
  return pipeline;
}

GST_START_TEST (test_overlay_ends_first)
{
  const char *actions[] = { "", "overlay_0::eos-action=repeat", "overlay_0::eos-action=pass",
    "overlay_0::eos-action=end" };
  g_autoptr (Pipeline) filter = mixer_new (actions[__i__]);

  push_video (filter, 100);
  push_overlays (filter, 10, NULL);
  filter_end (filter);
  for (int frame = 0; frame < 10; frame++)
    expect_frames (filter, frame, frame, frame);
  if (!strstr (actions[__i__], "=end"))
    expect_frames (filter, 10, 99, strstr (actions[__i__], "=pass") ? NO_OVERLAY : 9);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_video_ends_first)
{
  g_autoptr (Pipeline) filter = mixer_new ("");

  push_video (filter, 10);
  push_overlays (filter, 100, NULL);
  filter_end_input (filter, 0);
  for (int frame = 0; frame < 10; frame++)
    expect_frames (filter, frame, frame, frame);
  filter_expect_eos (filter);
  fail_unless_equals_int (stats_count (pipeline_get (filter, "cloverlay"), "frames"), 10);
  fail_unless_equals_int (stats_count (pipeline_get (filter, "cloverlay"), "late"), 0);
}
GST_END_TEST

GST_START_TEST (test_empty_video)
{
  g_autoptr (Pipeline) filter = mixer_new ("");

  push_overlays (filter, 3, NULL);
  filter_end_input (filter, 0);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_empty_or_absent_overlay)
{
  g_autoptr (Pipeline) filter = __i__ ? filter_new ("cloverlay") : mixer_new ("");

  push_video (filter, 3);
  filter_end (filter);
  expect_frames (filter, 0, 2, NO_OVERLAY);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_other_frame_rates)
{
  const int rate = (int[]){ 1, 10, 100 }[__i__];
  g_autofree char *fields = g_strdup_printf ("framerate=%d/1", rate);
  g_autoptr (Pipeline) filter = mixer_new ("");

  push_video (filter, 50);
  push_overlays (filter, 2 * rate, fields);
  filter_end (filter);
  for (int frame = 0; frame < 50; frame++)
    expect_frames (filter, frame, frame, frame * rate / 25);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_single_picture)
{
  g_autoptr (Pipeline) filter = mixer_new ("");

  push_video (filter, 30);
  push_overlays (filter, 1, "framerate=0/1");
  filter_end (filter);
  expect_frames (filter, 0, 29, 0);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_sparse_pictures)
{
  g_autoptr (Pipeline) filter = mixer_new ("");

  push_video (filter, 20);
  push_overlay_at (filter, 0, 5 * FRAME, GST_CLOCK_TIME_NONE);
  push_overlay_at (filter, 1, 12 * FRAME, GST_CLOCK_TIME_NONE);
  filter_end (filter);
  expect_frames (filter, 0, 4, NO_OVERLAY);
  expect_frames (filter, 5, 11, 0);
  expect_frames (filter, 12, 19, 1);
}
GST_END_TEST

GST_START_TEST (test_running_time_decides)
{
  g_autoptr (Pipeline) filter = mixer_new ("");

  gst_pad_set_offset (GST_BASE_SRC_PAD (filter_input (filter, 1)), 3 * FRAME);
  push_video (filter, 6);
  push_overlays (filter, 3, NULL);
  filter_end (filter);
  expect_frames (filter, 0, 2, NO_OVERLAY);
  for (int frame = 3; frame < 6; frame++)
    expect_frames (filter, frame, frame, frame - 3);
}
GST_END_TEST

GST_START_TEST (test_main_timestamps_are_kept)
{
  const GstClockTime times[] = { 7000001, 9000000, 500000000, 500000001, 3600 * GST_SECOND };
  g_autoptr (Pipeline) filter = mixer_new ("");
  g_autoptr (Picture) video = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  push_overlays (filter, 1, "framerate=0/1");
  filter_end_input (filter, 1);
  for (guint i = 0; i < G_N_ELEMENTS (times); i++) {
    GstBuffer *buffer = picture_to_buffer (video, LAYOUT_DEFAULT);
    GstClockTime duration = i % 2 ? GST_CLOCK_TIME_NONE : i + 1;

    GST_BUFFER_PTS (buffer) = times[i];
    GST_BUFFER_DURATION (buffer) = duration;
    filter_push_buffer (filter, 0, buffer, &video->info);

    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    fail_unless_equals_int (overlay_in (sample), 0);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), times[i]);
    fail_unless_equals_uint64 (GST_BUFFER_DURATION (gst_sample_get_buffer (sample)), duration);
  }
}
GST_END_TEST

static void
expect_no_frame_yet (Pipeline *filter)
{
  g_autoptr (GstSample) sample = NULL;

  g_signal_emit_by_name (
      pipeline_get (filter, "out"), "try-pull-sample", 300 * GST_MSECOND, &sample);
  fail_if (sample != NULL, "a frame went out without waiting for the overlay");
}

GST_START_TEST (test_waits_when_not_live)
{
  g_autoptr (Pipeline) filter = mixer_new ("");

  push_video (filter, 2);
  expect_no_frame_yet (filter);
  push_overlays (filter, 1, NULL);
  expect_frames (filter, 0, 0, 0);
  expect_no_frame_yet (filter);
  push_overlay_at (filter, 1, FRAME, FRAME);
  expect_frames (filter, 1, 1, 1);
}
GST_END_TEST

static GstPadProbeReturn
replace_with_gap (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);

  gst_pad_push_event (
      pad, gst_event_new_gap (GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer)));
  return GST_PAD_PROBE_DROP;
}

static void
send_gaps_for_frames (GstElement *source)
{
  gst_pad_add_probe (
      GST_BASE_SRC_PAD (source), GST_PAD_PROBE_TYPE_BUFFER, replace_with_gap, NULL, NULL);
}

GST_START_TEST (test_gap_lets_the_video_go_on)
{
  g_autoptr (Pipeline) filter = mixer_new ("");

  send_gaps_for_frames (filter_input (filter, 1));
  push_video (filter, 6);
  push_overlay_at (filter, 0, 0, 5 * FRAME);
  expect_frames (filter, 0, 4, NO_OVERLAY);
  expect_no_frame_yet (filter);
}
GST_END_TEST

GST_START_TEST (test_gap_in_the_video_is_no_frame)
{
  g_autoptr (Pipeline) filter = mixer_new ("");

  send_gaps_for_frames (filter_input (filter, 0));
  push_video (filter, 3);
  push_overlays (filter, 3, NULL);
  filter_end (filter);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_live_times_out_and_keeps_a_late_frame)
{
  g_autoptr (Pipeline) pipeline = mixer_new_with_source ("is-live=true num-buffers=1500", "");

  for (int frame = 0; frame < 4; frame++)
    fail_unless_equals_int (pull_overlay_number (pipeline), NO_OVERLAY);
  push_overlay_at (pipeline, 0, 0, FRAME);
  while (pull_overlay_number (pipeline) == NO_OVERLAY)
    continue;
  for (int frame = 0; frame < 4; frame++)
    fail_unless_equals_int (pull_overlay_number (pipeline), 0);
  fail_unless (stats_count (pipeline_get (pipeline, "o"), "late") > 0);
}
GST_END_TEST

GST_START_TEST (test_required_holds_live_frames_back)
{
  g_autoptr (Pipeline) pipeline =
      mixer_new_with_source ("is-live=true", "overlay_0::required=true");

  pipeline_set_state (pipeline, GST_STATE_PLAYING);
  expect_no_frame_yet (pipeline);
  push_overlay_at (pipeline, 0, 0, FRAME);
  for (int frame = 0; frame < 4; frame++)
    fail_unless_equals_int (pull_overlay_number (pipeline), 0);
}
GST_END_TEST

GST_START_TEST (test_required_picture_starts_late)
{
  g_autoptr (Pipeline) filter = mixer_new ("overlay_0::required=true");

  push_video (filter, 10);
  push_overlay_at (filter, 0, 5 * FRAME, GST_CLOCK_TIME_NONE);
  filter_end (filter);
  expect_frames (filter, 5, 9, 0);
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_required_picture_never_comes)
{
  g_autoptr (Pipeline) filter = mixer_new ("overlay_0::required=true");

  push_video (filter, 3);
  filter_end (filter);
  expect_no_frame_yet (filter);
  pipeline_expect_error (filter, "overlay_0", "required", NULL);
}
GST_END_TEST

static void
seek_to_frame (Pipeline *pipeline, int frame)
{
  fail_unless (gst_element_seek_simple (pipeline_bin (pipeline), GST_FORMAT_TIME,
                   GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, frame * FRAME),
      "the seek to frame %d failed", frame);
}

GST_START_TEST (test_single_picture_survives_seeks)
{
  g_autoptr (Pipeline) pipeline = mixer_new_with_source ("", "");

  push_overlays (pipeline, 1, "framerate=0/1");
  filter_end_input (pipeline, 1);
  expect_frames (pipeline, 0, 2, 0);
  seek_to_frame (pipeline, 50);
  expect_frames (pipeline, 50, 52, 0);
  seek_to_frame (pipeline, 10);
  expect_frames (pipeline, 10, 12, 0);
}
GST_END_TEST

/* Both streams can seek, and the output ends with the overlay's hundred frames. */
static Pipeline *
seekable_mixer_new (void)
{
  guint8 shades[100][4 * 2];

  for (guint frame = 0; frame < G_N_ELEMENTS (shades); frame++)
    memset (shades[frame], frame + 1, sizeof shades[frame]);

  Pipeline *pipeline = pipeline_new (VIDEO_SOURCE
      " ! " VIDEO_CAPS
      " ! cloverlay name=o overlay_0::eos-action=end ! appsink name=out sync=false max-buffers=2 "
      "filesrc location=%s ! rawvideoparse format=gray8 width=4 height=2 framerate=25/1 ! "
      "o.overlay_0",
      scratch_file ("shades", (char *) shades, sizeof shades));
  pipeline_share_context (pipeline);
  return pipeline;
}

static struct {
  gboolean (*handle) (GstAggregator *, GstAggregatorPad *, GstEvent *);
  GAsyncQueue *is_held, *may_go;
} first_end;

/* Holds the first EOS after GstAggregator has taken it from the pad's queue. A GStreamer that keeps
 * a flush waiting meanwhile needs the timeout. */
static gboolean
hold_first_end (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    GST_AGGREGATOR_GET_CLASS (aggregator)->sink_event = first_end.handle;
    g_async_queue_push (first_end.is_held, pad);
    g_async_queue_timeout_pop (first_end.may_go, G_TIME_SPAN_SECOND);
  }
  return first_end.handle (aggregator, pad, event);
}

GST_START_TEST (test_seek_overtakes_an_end)
{
  g_autoptr (GAsyncQueue) is_held = first_end.is_held = g_async_queue_new ();
  g_autoptr (GAsyncQueue) may_go = first_end.may_go = g_async_queue_new ();
  g_autoptr (Pipeline) pipeline = seekable_mixer_new ();
  GstAggregatorClass *klass = GST_AGGREGATOR_GET_CLASS (pipeline_get (pipeline, "o"));

  first_end.handle = klass->sink_event;
  klass->sink_event = hold_first_end;
  expect_frames (pipeline, 0, 0, 0);
  seek_to_frame (pipeline, 99);
  expect_frames (pipeline, 99, 99, 99);
  g_async_queue_pop (is_held);
  seek_to_frame (pipeline, 36);
  g_async_queue_push (may_go, pipeline);
  for (int frame = 36; frame < 100; frame++)
    expect_frames (pipeline, frame, frame, frame);
  filter_expect_eos (pipeline);
}
GST_END_TEST

GST_START_TEST (test_both_streams_seek)
{
  g_autoptr (Pipeline) pipeline = seekable_mixer_new ();

  expect_frames (pipeline, 0, 0, 0);
  for (int round = 0; round < 10; round++) {
    int frame = (round * 37 + 60) % 98;

    seek_to_frame (pipeline, frame);
    expect_frames (pipeline, frame, frame, frame);
    expect_frames (pipeline, frame + 1, frame + 1, frame + 1);
  }
  for (int round = 0; round < 2; round++) {
    seek_to_frame (pipeline, 99);
    expect_frames (pipeline, 99, 99, 99);
    filter_expect_eos (pipeline);
  }
}
GST_END_TEST

GST_START_TEST (test_pad_comes_and_goes_while_playing)
{
  g_autoptr (Pipeline) filter = filter_new ("cloverlay");

  push_video (filter, 3);
  expect_frames (filter, 0, 2, NO_OVERLAY);

  filter_add_input (filter, "overlay_%u");
  push_overlays (filter, 1, "framerate=0/1");
  filter_end_input (filter, 1);
  push_video (filter, 3);
  expect_frames (filter, 3, 5, 0);

  fail_unless_equals_string (GST_PAD_NAME (overlay_pad (filter)), "overlay_0");
  gst_element_set_state (filter_input (filter, 1), GST_STATE_NULL);
  gst_element_release_request_pad (pipeline_get (filter, "cloverlay"), overlay_pad (filter));
  push_video (filter, 3);
  expect_frames (filter, 6, 8, NO_OVERLAY);
}
GST_END_TEST

GST_START_TEST (test_restart_forgets_the_picture)
{
  g_autoptr (Pipeline) pipeline = mixer_new_with_source ("num-buffers=2", "");

  push_overlays (pipeline, 1, "framerate=0/1");
  filter_end_input (pipeline, 1);
  expect_frames (pipeline, 0, 1, 0);
  pipeline_set_state (pipeline, GST_STATE_READY);
  filter_end_input (pipeline, 1);
  expect_frames (pipeline, 0, 1, NO_OVERLAY);
}
GST_END_TEST

GST_START_TEST (test_position_is_controllable)
{
  g_autoptr (Pipeline) filter = mixer_new ("");
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 0, 0);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 4 * FRAME, 4);
  GstObject *pad = GST_OBJECT (overlay_pad (filter));
  gst_object_add_control_binding (pad, gst_direct_control_binding_new_absolute (pad, "xpos", ramp));

  push_video (filter, 5);
  push_overlays (filter, 1, "framerate=0/1");
  filter_end (filter);
  for (int frame = 0; frame < 5; frame++) {
    g_autoptr (Picture) output = filter_pull (filter);

    for (int x = 0; x < 8; x++)
      fail_unless (SAMPLE (output, 0, x, 0) == (x == frame || x == frame + 1),
          "frame %d, column %d", frame, x);
  }
}
GST_END_TEST

static Suite *
mixing_suite (void)
{
  Suite *suite = suite_create ("mixing");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_overlay_ends_first, 0, 4);
  tcase_add_test (tcase, test_video_ends_first);
  tcase_add_test (tcase, test_empty_video);
  tcase_add_loop_test (tcase, test_empty_or_absent_overlay, 0, 2);
  tcase_add_loop_test (tcase, test_other_frame_rates, 0, 3);
  tcase_add_test (tcase, test_single_picture);
  tcase_add_test (tcase, test_sparse_pictures);
  tcase_add_test (tcase, test_running_time_decides);
  tcase_add_test (tcase, test_main_timestamps_are_kept);
  tcase_add_test (tcase, test_waits_when_not_live);
  tcase_add_test (tcase, test_gap_lets_the_video_go_on);
  tcase_add_test (tcase, test_gap_in_the_video_is_no_frame);
  tcase_add_test (tcase, test_live_times_out_and_keeps_a_late_frame);
  tcase_add_test (tcase, test_required_holds_live_frames_back);
  tcase_add_test (tcase, test_required_picture_starts_late);
  tcase_add_test (tcase, test_required_picture_never_comes);
  tcase_add_test (tcase, test_single_picture_survives_seeks);
  tcase_add_test (tcase, test_both_streams_seek);
  tcase_add_test (tcase, test_seek_overtakes_an_end);
  tcase_add_test (tcase, test_pad_comes_and_goes_while_playing);
  tcase_add_test (tcase, test_restart_forgets_the_picture);
  tcase_add_test (tcase, test_position_is_controllable);
  return suite;
}

GST_CHECK_MAIN (mixing)
