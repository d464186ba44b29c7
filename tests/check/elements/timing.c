/* Which frames of several inputs meet, through gaps, stalls, seeks and live sources. */
#include "support/support.h"

#define STEP (GST_SECOND / 60)
#define RGBA "video/x-raw,format=RGBA,height=2,pixel-aspect-ratio=1/1"
#define SINK "appsink name=out sync=false max-buffers=1"
#define LEFT_FROM_SECOND(more) \
  "code=\"kernel void k (write_only image2d_t d, read_only image2d_t a, read_only image2d_t " \
  "b" more ") { int2 p = (int2) (get_global_id (0), get_global_id (1));" \
  "write_imagef (d, p, p.x < 128 ? read_imagef (b, p) : read_imagef (a, p)); }\""

/* What a source does with each frame follows from the seed and the frame's number, so it is the
 * same in two pipelines, and after a seek. */
typedef struct {
  guint32 seed;
  gboolean is_main;
  int period; /* in steps */
} Schedule;

static guint32
draw_lot (const Schedule *schedule, int frame)
{
  g_autoptr (GRand) random =
      g_rand_new_with_seed (1000 * schedule->seed + 2 * frame + schedule->is_main);

  return schedule->seed == 0 ? 9 : g_rand_int_range (random, 0, 10);
}

static gboolean
is_gap (const Schedule *schedule, int frame)
{
  return frame > 0 && draw_lot (schedule, frame) == 0;
}

/* A main frame has its number in red, and x in green. Another has its number + 1 in green, or as a
 * map's x. */
static GstPadProbeReturn
follow_schedule (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Schedule *schedule = data;
  GstBuffer *buffer = info->data = gst_buffer_make_writable (info->data);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  gboolean is_map = video_info_of (caps).finfo->format == FORMAT (GRAY16_LE);
  int frame = (GST_BUFFER_PTS (buffer) + 100) / (STEP * schedule->period);
  GstMapInfo map;

  if (draw_lot (schedule, frame) == 1)
    g_usleep (3000);
  if (is_gap (schedule, frame)) {
    gst_pad_push_event (
        pad, gst_event_new_gap (GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer)));
    return GST_PAD_PROBE_DROP;
  }
  gst_buffer_map (buffer, &map, GST_MAP_WRITE);
  for (int i = 0; i < (int) map.size / 4; i++)
    GST_WRITE_UINT32_LE (map.data + 4 * i,
        is_map                  ? (frame + 1) * 0x10001
            : schedule->is_main ? -0x1000000 | (i % 256) << 8 | frame
                                : -0x1000000 | (frame + 1) << 8);
  gst_buffer_unmap (buffer, &map);
  return GST_PAD_PROBE_OK;
}

static void
set_schedule (Pipeline *pipeline, const char *name, Schedule schedule)
{
  gst_pad_add_probe (pipeline_get (pipeline, name)->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      follow_schedule, g_memdup2 (&schedule, sizeof schedule), g_free);
}

typedef struct {
  const char *element, *other_caps, *other_pad;
  gboolean holds; /* the last picture through a gap */
} Mixer;

static const Mixer stock = { "compositor name=m", RGBA ",width=128", "sink_1" };
static const Mixer mixers[] = {
  { "cloverlay name=m", RGBA ",width=128", "overlay_0" },
  { "clprogrammixer name=m " LEFT_FROM_SECOND (""), RGBA ",width=256", "input_0" },
  { "clprogramsrc num-buffers=1 code=\"kernel void k (write_only image2d_t d) { "
    "write_imagef (d, (int2) (get_global_id (0), get_global_id (1)), 0); }\" "
    "! video/x-raw,format=GRAY16_LE,width=256,height=2,framerate=0/1 "
    "! m.ymap clremap name=m method=nearest-neighbour",
      "video/x-raw,format=GRAY16_LE,width=256,height=2", "xmap", TRUE },
  { "clcompositor name=m", RGBA ",width=128", "sink_1" },
  { "clxfade name=m duration=100000000000 " LEFT_FROM_SECOND (", float progress"),
      RGBA ",width=256", "sink_1", TRUE },
};

static Pipeline *
mixer_new (const Mixer *mixer, Schedule main, Schedule other)
{
  Pipeline *pipeline = pipeline_new ("%s ! " RGBA " ! " SINK " videotestsrc name=a ! " RGBA
                                     ",width=256,framerate=60/1 ! m.%s "
                                     "videotestsrc name=b ! %s,framerate=60/%d ! m.%s",
      mixer->element, g_str_has_prefix (mixer->other_pad, "sink") ? "sink_0" : "sink",
      mixer->other_caps, other.period, mixer->other_pad);

  pipeline_share_context (pipeline);
  set_schedule (pipeline, "a", main);
  set_schedule (pipeline, "b", other);
  return pipeline;
}

typedef struct {
  int step; /* by its stream time; -1 at EOS */
  int main, other; /* 0 for no other */
} Shown;

static Shown
pull (Pipeline *pipeline)
{
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
  guint8 row[1024];

  if (!sample)
    return (Shown){ -1 };

  GstBuffer *buffer = gst_sample_get_buffer (sample);
  GstClockTime time = gst_segment_to_stream_time (
      gst_sample_get_segment (sample), GST_FORMAT_TIME, GST_BUFFER_PTS (buffer) + 100);
  fail_unless_equals_int (gst_buffer_extract (buffer, 0, row, sizeof row), sizeof row);
  return (Shown){ MIN (time / STEP, G_MAXINT), row[1020], row[1] };
}

static GstClockTime
time_of (int step)
{
  return step < 0 ? GST_CLOCK_TIME_NONE : gst_util_uint64_scale_ceil (step, GST_SECOND, 60);
}

static void
seek (Pipeline *pipeline, double rate, GstSeekFlags flags, int start, int stop)
{
  fail_unless (gst_element_seek (pipeline_bin (pipeline), rate, GST_FORMAT_TIME, flags,
      GST_SEEK_TYPE_SET, time_of (start), GST_SEEK_TYPE_SET, time_of (stop)));
}

GST_START_TEST (test_random_schedule_equals_compositor)
{
  const Mixer *mixer = &mixers[__i__ % G_N_ELEMENTS (mixers)];
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__);
  Schedule main = { __i__ + 1, TRUE, 1 },
           other = { __i__ + 1, FALSE, g_rand_int_range (random, 1, 4) };
  g_autoptr (Pipeline) ours = mixer_new (mixer, main, other),
                       theirs = mixer_new (&stock, main, other);
  Shown reference[6 * 30 + 25];

  /* It plays straight through, since on a busy machine a seek can make compositor fail. */
  for (guint step = 0; step < G_N_ELEMENTS (reference); step++)
    reference[step] = pull (theirs);
  for (int round = 0, start = 0; round < 4; round++) {
    for (int step = start; step < start + 25; step++) {
      Shown expected = reference[step], shown;

      fail_unless_equals_int (expected.step, step);
      if (is_gap (&main, step))
        continue;
      /* Elements with a frame rate of their own fill the gaps. */
      do
        shown = pull (ours);
      while (is_gap (&main, shown.step) && g_str_has_prefix (mixer->other_pad, "sink"));
      if (mixer->holds && expected.other == 0)
        expected.other = shown.other;
      fail_unless (memcmp (&shown, &expected, sizeof shown) == 0,
          "%s, round %d: step %d has %d and %d, not step %d with %d and %d", mixer->other_pad,
          round, shown.step, shown.main, shown.other, step, expected.main, expected.other);
    }
    do
      start = 6 * g_rand_int_range (random, 0, 30);
    while (is_gap (&other, start / other.period));
    seek (ours, 1, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, start, -1);
  }
}
GST_END_TEST

GST_START_TEST (test_reverse)
{
  g_autoptr (Pipeline) pipeline = mixer_new (
      &mixers[__i__ == 3 ? 4 : __i__], (Schedule){ 0, TRUE, 1 }, (Schedule){ 0, FALSE, 2 });
  int count = 0;

  pull (pipeline);
  seek (pipeline, -1, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, 0, 20);
  for (Shown shown; (shown = pull (pipeline)).step >= 0; count++) {
    if (shown.main < 20)
      fail_unless (shown.main == 19 - count && shown.other == shown.main / 2 + 1,
          "frame %d has %d and %d", count, shown.main, shown.other);
    count -= shown.main >= 20;
  }
  fail_unless_equals_int (count, 20);
}
GST_END_TEST

GST_START_TEST (test_tee_with_no_queues)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "cloverlay name=m ! " SINK " videotestsrc num-buffers=20 ! " RGBA ",width=256 ! tee name=t "
      "t. ! m.%s t. ! m.%s",
      __i__ ? "sink" : "overlay_0", __i__ ? "overlay_0" : "sink");
  int count = 0;

  pipeline_share_context (pipeline);
  while (pull (pipeline).step >= 0)
    count++;
  fail_unless_equals_int (count, 20);
}
GST_END_TEST

GST_START_TEST (test_downstream_ends_the_stream)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "%s name=m ! identity eos-after=5 ! fakesink videotestsrc ! " RGBA
      " ! m.%s videotestsrc ! " RGBA " ! m.%s",
      __i__ ? "clxfade" : "cloverlay", __i__ ? "sink_0" : "sink", __i__ ? "sink_1" : "overlay_0");

  pipeline_share_context (pipeline);
  pipeline_run (pipeline);
  fail_unless_equals_int (stats_count (pipeline_get (pipeline, "m"), "frames"), 5);
}
GST_END_TEST

static GstPadProbeReturn
note_event (GstPad *pad, GstPadProbeInfo *info, gpointer seen)
{
  GstEventType type = GST_EVENT_TYPE (info->data);

  g_atomic_int_or ((guint *) seen, (type == GST_EVENT_LATENCY) | (type == GST_EVENT_QOS) << 1);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_latency_and_qos_reach_every_input)
{
  guint seen = 0;
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "videotestsrc is-live=true num-buffers=10 ! cloverlay name=m ! fakesink "
      "sync=true qos=true videotestsrc name=b is-live=true num-buffers=10 ! m.overlay_0");

  pipeline_share_context (pipeline);
  gst_pad_add_probe (pipeline_get (pipeline, "b")->srcpads->data, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM,
      note_event, &seen, NULL);
  pipeline_run (pipeline);
  fail_unless_equals_int (g_atomic_int_get (&seen), 3);
}
GST_END_TEST

/* The camera `a` has gone, and `b` feeds a recorder as well as the element. */
GST_START_TEST (test_dead_camera_holds_nobody_up)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "%s name=m ! fakesink async=false appsrc is-live=true format=time ! m.%s "
      "videotestsrc is-live=true ! " RGBA ",width=256,framerate=100/1 ! tee name=t "
      "t. ! queue max-size-buffers=2 ! m.%s t. ! queue max-size-buffers=2 ! " SINK,
      __i__ ? "clxfade" : "cloverlay", __i__ ? "sink_0" : "sink", __i__ ? "sink_1" : "overlay_0");

  pipeline_share_context (pipeline);
  for (int frame = 0; frame < 60; frame++)
    fail_unless (pull (pipeline).step >= 0);
}
GST_END_TEST

GST_START_TEST (test_fade_plays_while_the_unused_camera_is_down)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "clxfade name=m offset=100000000000 ! " SINK " appsrc is-live=true format=time ! m.sink_1 "
      "videotestsrc is-live=true ! " RGBA ",width=256,framerate=100/1 ! m.sink_0");

  pipeline_share_context (pipeline);
  for (int frame = 0; frame < 20; frame++)
    fail_unless (pull (pipeline).step >= 0);
}
GST_END_TEST

#define CLIP(name, frames, rate, pattern) \
  " videotestsrc name=" name " num-buffers=" #frames " pattern=" pattern " ! " RGBA \
  ",width=256,framerate=" rate " "

/* From black to white, between 1 s and 2 s. */
GST_START_TEST (test_fade_from_slides_is_smooth)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("clxfade name=m offset=1000000000 ! " SINK
                    "%s ! m.sink_0" CLIP ("b", 20, "10/1", "white") "! m.sink_1",
          __i__ ? CLIP ("a", 1, "1/5", "black") : CLIP ("a", 5, "1/1", "black"));

  pipeline_share_context (pipeline);
  for (int frame = 0; frame < 30; frame++) {
    Shown shown = pull (pipeline);

    fail_unless_equals_int (shown.step, 6 * frame);
    fail_unless (ABS (shown.main - CLAMP (25.5 * (frame - 10), 0, 255)) <= 1, "frame %d is %d",
        frame, shown.main);
  }
  fail_unless_equals_int (pull (pipeline).step, -1);
}
GST_END_TEST

GST_START_TEST (test_fade_after_a_playlist)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("clxfade name=m offset=1500000000 duration=0 ! " SINK
                    " concat name=c ! m.sink_0" CLIP ("a", 10, "10/1", "black") "! c." CLIP ("a2",
                        10, "10/1", "red") "! c." CLIP ("b", 10, "10/1", "white") "! m.sink_1");

  pipeline_share_context (pipeline);
  for (int frame = 0; frame < 25; frame++) {
    Shown shown = pull (pipeline);

    fail_unless (shown.step == 6 * frame && shown.main == 255 * (frame >= 10) &&
            shown.other == 255 * (frame >= 15),
        "frame %d is step %d", frame, shown.step);
  }
  fail_unless_equals_int (pull (pipeline).step, -1);
}
GST_END_TEST

static void
note_segment_done (GstBus *bus, GstMessage *message, gpointer count)
{
  g_atomic_int_inc ((gint *) count);
}

static const Mixer fade = { "clxfade name=m offset=200000000 duration=100000000", RGBA ",width=256",
  "sink_1" };

/* Each loop starts in the first clip, and ends in the second. */
GST_START_TEST (test_fade_loops)
{
  gint n_done = 0;
  g_autoptr (Pipeline) pipeline =
      mixer_new (&fade, (Schedule){ 0, TRUE, 1 }, (Schedule){ 0, FALSE, 1 });
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline_bin (pipeline));

  gst_bus_enable_sync_message_emission (bus);
  g_signal_connect (bus, "sync-message::segment-done", G_CALLBACK (note_segment_done), &n_done);
  pull (pipeline);
  for (int loop = 0; loop < 3; loop++) {
    seek (pipeline, 1, GST_SEEK_FLAG_SEGMENT | (loop == 0 ? GST_SEEK_FLAG_FLUSH : 0), 6, 30);
    for (int step = 6; step < 30; step++) {
      Shown shown = pull (pipeline);

      fail_unless_equals_int (shown.step, step);
      if (step <= 12)
        fail_unless_equals_int (shown.main, step);
      if (step >= 18)
        fail_unless_equals_int (shown.other, step - 12 + 1);
    }
    for (int tries = 0; g_atomic_int_get (&n_done) <= loop; tries++, g_usleep (1000))
      fail_unless (tries < 60000, "loop %d is never done", loop);
  }
}
GST_END_TEST

static GstPadProbeReturn
ignore_known_seek (GstPad *pad, GstPadProbeInfo *info, gpointer last)
{
  guint32 seqnum = gst_event_get_seqnum (info->data);

  if (GST_EVENT_TYPE (info->data) != GST_EVENT_SEEK)
    return GST_PAD_PROBE_OK;
  if (seqnum == *(guint32 *) last) {
    gst_event_unref (info->data);
    return GST_PAD_PROBE_HANDLED;
  }
  *(guint32 *) last = seqnum;
  return GST_PAD_PROBE_OK;
}

/* A demuxer may have had the same seek from its audio's sink, unshifted, and then ignores it. */
GST_START_TEST (test_fade_seek_that_an_input_has_had)
{
  guint32 last = 0;
  g_autoptr (Pipeline) pipeline =
      mixer_new (&fade, (Schedule){ 0, TRUE, 1 }, (Schedule){ 0, FALSE, 1 });
  GstPad *pad = pipeline_get (pipeline, __i__ ? "b" : "a")->srcpads->data;
  GstEvent *event = gst_event_new_seek (1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
      time_of (6), GST_SEEK_TYPE_NONE, 0);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, ignore_known_seek, &last, NULL);
  pull (pipeline);
  fail_unless (gst_pad_send_event (pad, gst_event_ref (event)));
  g_usleep (50000);
  fail_unless (gst_element_send_event (pipeline_bin (pipeline), event));
  for (int step = 6; step < 24; step++) {
    Shown shown = pull (pipeline);

    fail_unless_equals_int (shown.step, step);
    fail_unless (step < 18 || shown.other == step - 12 + 1, "step %d has %d", step, shown.other);
  }
}
GST_END_TEST

GST_START_TEST (test_fade_to_a_picture_seeks)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "clxfade name=m offset=1000000000 ! " SINK " videotestsrc pattern=black ! " RGBA
      ",width=256,framerate=10/1 ! m.sink_0" CLIP ("b", 1, "0/1", "white") "! m.sink_1");

  pipeline_share_context (pipeline);
  pull (pipeline);
  g_usleep (50000);
  seek (pipeline, 1, GST_SEEK_FLAG_FLUSH, 90, -1);

  Shown shown = pull (pipeline);
  fail_unless (
      shown.step == 90 && ABS (shown.main - 127.5) < 1, "step %d is %d", shown.step, shown.main);
}
GST_END_TEST

GST_START_TEST (test_unlinked_output_is_an_error)
{
  g_autoptr (Pipeline) pipeline = pipeline_new ("videotestsrc num-buffers=1 ! cloverlay");

  fail_unless (pipeline_ends_in_error (pipeline));
  pipeline_set_state (pipeline, GST_STATE_NULL);
  pipeline_forget_echoes (pipeline);
}
GST_END_TEST

GST_START_TEST (test_interlaced_and_progressive_tiles)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "clcompositor name=m sink_1::xpos=128 ! " SINK
      " videotestsrc num-buffers=1 pattern=green ! " RGBA
      ",width=128,framerate=%d/1,interlace-mode=%s ! m.sink_0 videotestsrc num-buffers=1 "
      "pattern=red ! " RGBA ",width=128,framerate=30/1,interlace-mode=%s ! m.sink_1",
      __i__ == 2 ? 15 : 30, __i__ ? "interleaved" : "progressive",
      __i__ ? "progressive" : "interleaved");

  pipeline_share_context (pipeline);
  Shown shown = pull (pipeline);
  fail_unless (shown.main == 255 && shown.other == 255);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pipeline_get (pipeline, "m")->srcpads->data);
  fail_unless_equals_int (video_info_of (caps).interlace_mode, __i__ == 1);
}
GST_END_TEST

/* The second clip's earlier field, its bottom one, is white. */
GST_START_TEST (test_fade_matches_the_field_order)
{
  g_autoptr (Pipeline) filter = pipeline_new (
      "clxfade name=m offset=100000000 duration=0 ! " SINK
      " videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8,"
      "width=8,height=8,framerate=10/1,interlace-mode=interleaved,field-order=top-field-first ! "
      "m.sink_0 "
      "clprogramsrc num-buffers=1 code=\"kernel void k (write_only image2d_t d) { write_imagef (d, "
      "(int2) (get_global_id (0), get_global_id (1)), get_global_id (1) & 1); }\" ! "
      "video/x-raw,format=GRAY8,"
      "width=8,height=8,framerate=10/1,interlace-mode=interleaved,field-order=bottom-field-first ! "
      "m.sink_1");

  pipeline_share_context (filter);
  gst_sample_unref (pipeline_pull (filter, "out"));

  g_autoptr (Picture) second = filter_pull (filter);
  FOR_EACH_SAMPLE (second, c, x, y)
    fail_unless_equals_int (SAMPLE (second, c, x, y), y % 2 ? 0 : 255);
}
GST_END_TEST

static Suite *
timing_suite (void)
{
  Suite *suite = suite_create ("timing");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_random_schedule_equals_compositor, 0, 4 * G_N_ELEMENTS (mixers));
  tcase_add_loop_test (tcase, test_reverse, 0, 4);
  tcase_add_loop_test (tcase, test_tee_with_no_queues, 0, 2);
  tcase_add_loop_test (tcase, test_downstream_ends_the_stream, 0, 2);
  tcase_add_test (tcase, test_latency_and_qos_reach_every_input);
  tcase_add_loop_test (tcase, test_dead_camera_holds_nobody_up, 0, 2);
  tcase_add_test (tcase, test_fade_plays_while_the_unused_camera_is_down);
  tcase_add_loop_test (tcase, test_fade_from_slides_is_smooth, 0, 2);
  tcase_add_test (tcase, test_fade_after_a_playlist);
  tcase_add_test (tcase, test_fade_loops);
  tcase_add_loop_test (tcase, test_fade_seek_that_an_input_has_had, 0, 2);
  tcase_add_test (tcase, test_fade_to_a_picture_seeks);
  tcase_add_test (tcase, test_unlinked_output_is_an_error);
  tcase_add_loop_test (tcase, test_interlaced_and_progressive_tiles, 0, 3);
  tcase_add_test (tcase, test_fade_matches_the_field_order);
  return suite;
}

GST_CHECK_MAIN (timing)
