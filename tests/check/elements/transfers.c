/* Frames into, between and out of the elements: clupload, cldownload, CLMemory as others see it,
 * and what `stats` and `zero-copy` make of it. */
#include "references/transpose.h"
#include "support/support.h"

#define CL_CAPS "video/x-raw(memory:CLMemory)"
#define TEST_SOURCE \
  "videotestsrc num-buffers=5 pattern=snow ! video/x-raw,format=NV12,width=64,height=48"
#define ROTATE "clprogram location=tests/examples/kernels/rotate.cl"

static const char *const elements[] = { "clupload", "cldownload", "cltranspose", "cloverlay",
  ROTATE };

static Picture *
noise_new (guint32 seed)
{
  return picture_new_random (FORMAT (NV12), 64, 48, NULL, seed);
}

/* A consumer that has not accepted GstVideoMeta goes by the caps alone. */
static Picture *
pull_ignoring_metas (Pipeline *filter)
{
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  g_autoptr (GstBuffer) bare = gst_buffer_new ();
  GstVideoInfo info;

  fail_unless (sample && gst_video_info_from_caps (&info, gst_sample_get_caps (sample)));
  gst_buffer_copy_into (bare, gst_sample_get_buffer (sample), GST_BUFFER_COPY_MEMORY, 0, -1);
  return picture_from_buffer (bare, &info);
}

GST_START_TEST (test_round_trip)
{
  g_autoptr (Pipeline) filter = filter_new ("clupload ! " CL_CAPS " ! cldownload ! video/x-raw");

  for (int i = 0; i < 2 * N_LAYOUTS; i++) {
    g_autoptr (Picture) input = picture_new_random (
        all_formats[__i__], i < N_LAYOUTS ? 37 : 1, i < N_LAYOUTS ? 21 : 1, NULL, i + 1);

    filter_push (filter, 0, input, i % N_LAYOUTS);
    g_autoptr (Picture) output = pull_ignoring_metas (filter);
    assert_pictures_equal (output, input, "layout %d", i % N_LAYOUTS);
  }
}
GST_END_TEST

GST_START_TEST (test_plain_consumer_gets_the_default_layout)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (I420), 37, 21, NULL, 1);
  g_autoptr (Picture) expected = filter_picture (input, LAYOUT_DEFAULT, "%s", elements[__i__]);

  for (Layout layout = 0; layout < N_LAYOUTS; layout++) {
    g_autoptr (Pipeline) filter = filter_new ("%s ! video/x-raw", elements[__i__]);

    filter_push (filter, 0, input, layout);
    g_autoptr (Picture) output = pull_ignoring_metas (filter);
    assert_pictures_equal (output, expected, "%s, layout %d", elements[__i__], layout);
  }
}
GST_END_TEST

static GstPad *
sink_pad (GstElement *element)
{
  return element->sinkpads->data;
}

static gboolean
receives_cl_caps (GstElement *element)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (sink_pad (element));

  return gst_caps_features_contains (gst_caps_get_features (caps, 0), "memory:CLMemory");
}

static Pipeline *
run_to_eos (const char *fragment)
{
  Pipeline *pipeline = pipeline_new (TEST_SOURCE " ! %s ! fakesink name=out", fragment);

  pipeline_share_context (pipeline);
  pipeline_run (pipeline);
  return pipeline;
}

GST_START_TEST (test_cl_caps_only_where_they_are_asked_for)
{
  g_autoptr (Pipeline) pipeline =
      run_to_eos ("cltranspose name=a ! queue ! cloverlay name=b ! video/x-raw(memory:CLMemory) "
                  "! " ROTATE " name=c ! cltranspose name=d");

  fail_if (receives_cl_caps (pipeline_get (pipeline, "a")));
  fail_if (receives_cl_caps (pipeline_get (pipeline, "b")));
  fail_unless (receives_cl_caps (pipeline_get (pipeline, "c")));
  fail_if (receives_cl_caps (pipeline_get (pipeline, "d")));
  fail_if (receives_cl_caps (pipeline_get (pipeline, "out")));
}
GST_END_TEST

static void
assert_stats (GstElement *element, const char *input_path, const char *output_path, guint64 frames)
{
  guint64 copies = frames * (g_str_equal (input_path, "copy") + g_str_equal (output_path, "copy"));

  fail_unless_equals_string (stats_text (element, "input-path"), input_path);
  fail_unless_equals_string (stats_text (element, "output-path"), output_path);
  fail_unless_equals_uint64 (stats_count (element, "frames"), frames);
  fail_unless_equals_uint64 (stats_count (element, "copies"), copies);
}

/* The way between the host and the device for a frame in memory that the element offered. */
static const char *
host_path (GstElement *element)
{
  return device_of (element).shares_host_memory ? "host" : "copy";
}

GST_START_TEST (test_stats_before_any_frame)
{
  g_autoptr (Pipeline) filter = filter_new ("%s name=e", elements[__i__]);

  assert_stats (pipeline_get (filter, "e"), "none", "none", 0);
}
GST_END_TEST

GST_START_TEST (test_stats_of_a_lone_element)
{
  g_autoptr (Pipeline) pipeline = run_to_eos (__i__ ? ROTATE " name=e" : "cltranspose name=e");
  GstElement *element = pipeline_get (pipeline, "e");

  assert_stats (element, host_path (element), host_path (element), 5);
  fail_unless_equals_int (pipeline_count_warnings (pipeline, ""), 0);
}
GST_END_TEST

GST_START_TEST (test_stats_of_upload_and_download)
{
  g_autoptr (Pipeline) pipeline = run_to_eos (
      "clupload ! cltranspose zero-copy=required ! cloverlay zero-copy=required ! " ROTATE
      " zero-copy=required ! cldownload");
  const char *host = host_path (pipeline_get (pipeline, "clupload"));

  assert_stats (pipeline_get (pipeline, "clupload"), host, "cl", 5);
  assert_stats (pipeline_get (pipeline, "cltranspose"), "cl", "cl", 5);
  assert_stats (pipeline_get (pipeline, "clprogram"), "cl", "cl", 5);
  assert_stats (pipeline_get (pipeline, "cldownload"), "cl", host, 5);
  fail_unless_equals_int (stats_count (pipeline_get (pipeline, "cloverlay"), "copies"), 0);
}
GST_END_TEST

static const char *const go_betweens[] = { "queue", "video/x-raw", "tee ! queue",
  "video/x-raw ! tee name=t ! queue ! cltranspose ! fakesink t. ! queue" };

GST_START_TEST (test_nothing_is_copied_between_elements)
{
  g_autofree char *fragment =
      g_strdup_printf ("cltranspose name=a ! %s ! cltranspose name=b", go_betweens[__i__]);
  g_autoptr (Pipeline) pipeline = run_to_eos (fragment);
  const char *host = host_path (pipeline_get (pipeline, "a"));

  assert_stats (pipeline_get (pipeline, "a"), host, "cl", 5);
  assert_stats (pipeline_get (pipeline, "b"), "cl", host, 5);
}
GST_END_TEST

GST_START_TEST (test_zero_copy_required)
{
  const char *fragments[] = { "cltranspose name=e zero-copy=required ! cldownload",
    "clupload ! cltranspose name=e zero-copy=required", "clupload name=e zero-copy=required" };
  g_autoptr (Pipeline) trial = run_to_eos ("clupload");
  g_autoptr (Pipeline) pipeline = pipeline_new (TEST_SOURCE " ! %s ! fakesink", fragments[__i__]);

  pipeline_share_context (pipeline);
  if (device_of (pipeline_get (trial, "clupload")).shares_host_memory) {
    pipeline_run (pipeline);
    fail_unless_equals_int (stats_count (pipeline_get (pipeline, "e"), "copies"), 0);
  } else {
    pipeline_expect_error (pipeline, "zero-copy", NULL);
  }
}
GST_END_TEST

static const char *const double_turns[] = {
  "cltranspose ! cltranspose",
  ("cltranspose ! cltranspose ! " CL_CAPS),
  "clupload ! queue ! cltranspose ! queue ! cltranspose ! queue ! cldownload",
  "cltranspose ! videoflip video-direction=ul-lr ! clupload",
};

/* A buffer that is used again too early, or read before it is written, shows as the wrong noise. */
GST_START_TEST (test_frames_in_flight_stay_apart)
{
  g_autoptr (Pipeline) filter = filter_new ("%s", double_turns[__i__]);

  g_object_set (pipeline_get (filter, "out"), "max-buffers", 3, NULL);
  for (int frame = 1; frame <= 20; frame++) {
    g_autoptr (Picture) input = noise_new (frame);

    filter_push (filter, 0, input, frame % N_LAYOUTS);
  }
  filter_end (filter);
  for (int frame = 1; frame <= 20; frame++) {
    g_autoptr (Picture) expected = noise_new (frame);
    g_autoptr (Picture) output = filter_pull (filter);

    assert_pictures_equal (output, expected, "%s", double_turns[__i__]);
  }
  filter_expect_eos (filter);
}
GST_END_TEST

/* A frame that has never been mapped, from a pipeline and a context that are gone. */
static GstBuffer *
device_buffer_new (const Picture *picture)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("appsrc name=in0 format=time ! cltranspose ! cltranspose ! " CL_CAPS
                    " ! appsink name=out sync=false");

  filter_push (pipeline, 0, picture, LAYOUT_DEFAULT);
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
  return gst_buffer_ref (gst_sample_get_buffer (sample));
}

static void
assert_buffer_holds (GstBuffer *buffer, const Picture *expected, const char *name)
{
  g_autoptr (Picture) on_host = picture_from_buffer (buffer, &expected->info);

  assert_pictures_equal (on_host, expected, "%s, mapped", name);
}

static void
assert_kernel_reads (GstBuffer *buffer, const Picture *picture, const char *name)
{
  g_autoptr (Pipeline) filter = filter_new ("cltranspose");
  g_autoptr (Picture) expected = reference_transpose (picture, DIR_CCLOCK_FLIP);

  filter_push_buffer (filter, 0, gst_buffer_ref (buffer), &picture->info);
  g_autoptr (Picture) output = filter_pull (filter);
  assert_pictures_equal (output, expected, "%s, read by a kernel", name);
}

GST_START_TEST (test_frame_outlives_its_context)
{
  g_autoptr (Picture) first = noise_new (1);
  g_autoptr (Picture) second = noise_new (2);
  g_autoptr (GstBuffer) buffer = device_buffer_new (first);
  g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (buffer);

  assert_kernel_reads (buffer, first, "from another context");
  picture_write (second, buffer);
  assert_kernel_reads (buffer, second, "overwritten");
  assert_buffer_holds (buffer, second, "overwritten");
  assert_buffer_holds (copy, first, "the earlier copy");
}
GST_END_TEST

GST_START_TEST (test_host_writes_reach_the_device)
{
  g_autoptr (Pipeline) filter = filter_new ("cltranspose ! cltranspose ! " CL_CAPS);
  g_autoptr (Picture) picture = noise_new (1);

  filter_push (filter, 0, picture, LAYOUT_DEFAULT);
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  g_autoptr (GstBuffer) buffer = gst_buffer_copy_deep (gst_sample_get_buffer (sample));
  guint8 changed = SAMPLE (picture, 0, 0, 0) = 255 - SAMPLE (picture, 0, 0, 0);

  /* This maps for writing only, and must not lose the rest of the frame. */
  gst_buffer_fill (buffer, 0, &changed, 1);
  assert_kernel_reads (buffer, picture, "one byte changed");
}
GST_END_TEST

GST_START_TEST (test_part_of_a_frame_can_be_copied)
{
  g_autoptr (Pipeline) filter = filter_new ("cltranspose ! cltranspose");
  g_autoptr (Picture) picture = noise_new (1);
  g_autoptr (GstBuffer) plain = picture_to_buffer (picture, LAYOUT_DEFAULT);
  guint8 expected[100];

  filter_push (filter, 0, picture, LAYOUT_DEFAULT);
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  gst_buffer_extract (plain, 333, expected, sizeof expected);
  for (int deep = 0; deep < 2; deep++) {
    g_autoptr (GstBuffer) part = gst_buffer_copy_region (gst_sample_get_buffer (sample),
        GST_BUFFER_COPY_MEMORY | (deep ? GST_BUFFER_COPY_DEEP : 0), 333, sizeof expected);

    gst_check_buffer_data (part, expected, sizeof expected);
  }
}
GST_END_TEST

static void
note_release (gpointer released, GstMiniObject *buffer)
{
  g_async_queue_push (released, released);
}

/* A decoder with a small pool cannot send another frame until it has this one back. */
GST_START_TEST (test_input_is_released_without_another_frame)
{
  g_autoptr (GAsyncQueue) released = g_async_queue_new ();
  g_autoptr (Pipeline) filter = filter_new ("%s ! " CL_CAPS, __i__ ? ROTATE : "cltranspose");
  g_autoptr (Picture) picture = noise_new (1);
  GstBuffer *buffer = picture_to_buffer (picture, LAYOUT_DEFAULT);

  gst_mini_object_weak_ref (GST_MINI_OBJECT (buffer), note_release, released);
  filter_push_buffer (filter, 0, buffer, &picture->info);
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  fail_unless (g_async_queue_timeout_pop (released, 60 * G_TIME_SPAN_SECOND) != NULL,
      "the input is still held");
}
GST_END_TEST

typedef enum {
  ONE_BYTE_SHORT,
  EMPTY,
  STRIDE_TOO_LONG,
  STRIDE_TOO_SHORT,
  PLANE_PAST_THE_END,
  META_TOO_SMALL,
  CROP_OUTSIDE,
  N_FLAWS
} Flaw;

static GstBuffer *
flawed_buffer_new (const Picture *picture, Flaw flaw)
{
  GstBuffer *buffer = picture_to_buffer (picture,
      flaw <= EMPTY              ? LAYOUT_DEFAULT
          : flaw == CROP_OUTSIDE ? LAYOUT_CROPPED
                                 : LAYOUT_PADDED);
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  switch (flaw) {
    case ONE_BYTE_SHORT:
      gst_buffer_set_size (buffer, picture->info.size - 1);
      break;
    case EMPTY:
      gst_buffer_remove_all_memory (buffer);
      break;
    case STRIDE_TOO_LONG:
      meta->stride[1] = G_MAXINT;
      break;
    case STRIDE_TOO_SHORT:
      meta->stride[0] = picture->info.width / 2;
      break;
    case PLANE_PAST_THE_END:
      meta->offset[1] = gst_buffer_get_size (buffer) - 8;
      break;
    case META_TOO_SMALL:
      meta->height /= 2;
      break;
    default:
      gst_buffer_get_video_crop_meta (buffer)->y = 5000;
  }
  return buffer;
}

GST_START_TEST (test_buffer_that_cannot_hold_its_frame)
{
  const char *readers[] = { "clupload", "cltranspose", ROTATE, "cloverlay", "cloverlay" };
  g_autoptr (Picture) picture = noise_new (1);

  for (guint i = 0; i < G_N_ELEMENTS (readers); i++) {
    g_autoptr (Pipeline) filter = filter_new ("%s ! " CL_CAPS, readers[i]);
    int flawed_input = i == G_N_ELEMENTS (readers) - 1;

    if (g_str_equal (readers[i], "cloverlay")) {
      filter_add_input (filter, "overlay_0");
      filter_push (filter, !flawed_input, picture, LAYOUT_DEFAULT);
    }
    filter_push_buffer (filter, flawed_input, flawed_buffer_new (picture, __i__), &picture->info);
    filter_end (filter);
    pipeline_expect_error (filter, "64", "48", NULL);
  }
}
GST_END_TEST

GST_START_TEST (test_unsupported_caps_are_refused)
{
  const char *fields[] = { "width=16385", "height=16385", "format=RGB16,width=16385" };

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++) {
    g_autoptr (Pipeline) filter = filter_new ("%s", elements[__i__]);
    g_autoptr (Picture) picture = picture_new (FORMAT (GRAY8), 4, 4, fields[i]);

    filter_push (filter, 0, picture, LAYOUT_DEFAULT);
    filter_end (filter);
    pipeline_expect_not_negotiated (filter);
  }
}
GST_END_TEST

static GstPadProbeReturn
count_crop_metas (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  *(int *) count += gst_buffer_get_video_crop_meta (GST_PAD_PROBE_INFO_BUFFER (info)) != NULL;
  return GST_PAD_PROBE_OK;
}

/* videocrop only adds a meta if downstream accepts one; identity keeps it from asking. */
GST_START_TEST (test_crop_as_meta_or_as_pixels)
{
  const char *element = elements[__i__ / 2];
  const char *crop = "videocrop left=10 top=20 right=30 bottom=2";
  g_autoptr (Picture) input = noise_new (1);
  g_autoptr (Picture) expected = filter_picture (
      input, LAYOUT_DEFAULT, "%s ! identity drop-allocation=true ! %s", crop, element);
  g_autoptr (Pipeline) filter =
      filter_new ("%s %s ! %s name=e", __i__ % 2 ? "clupload ! " CL_CAPS " !" : "", crop, element);
  int n_metas = 0;

  gst_pad_add_probe (sink_pad (pipeline_get (filter, "e")), GST_PAD_PROBE_TYPE_BUFFER,
      count_crop_metas, &n_metas, NULL);
  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  g_autoptr (Picture) output = pull_ignoring_metas (filter);
  assert_pictures_equal (output, expected, "%s", element);
  fail_unless (n_metas == 1, "%s got the crop as pixels", element);
}
GST_END_TEST

static Suite *
transfers_suite (void)
{
  Suite *suite = suite_create ("transfers");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_round_trip, 0, N_ALL_FORMATS);
  /* clupload has no plain consumer. */
  tcase_add_loop_test (
      tcase, test_plain_consumer_gets_the_default_layout, 1, G_N_ELEMENTS (elements));
  tcase_add_test (tcase, test_cl_caps_only_where_they_are_asked_for);
  tcase_add_loop_test (tcase, test_stats_before_any_frame, 0, G_N_ELEMENTS (elements));
  tcase_add_loop_test (tcase, test_stats_of_a_lone_element, 0, 2);
  tcase_add_test (tcase, test_stats_of_upload_and_download);
  tcase_add_loop_test (
      tcase, test_nothing_is_copied_between_elements, 0, G_N_ELEMENTS (go_betweens));
  tcase_add_loop_test (tcase, test_zero_copy_required, 0, 3);
  tcase_add_loop_test (tcase, test_frames_in_flight_stay_apart, 0, G_N_ELEMENTS (double_turns));
  tcase_add_test (tcase, test_frame_outlives_its_context);
  tcase_add_test (tcase, test_host_writes_reach_the_device);
  tcase_add_test (tcase, test_part_of_a_frame_can_be_copied);
  tcase_add_loop_test (tcase, test_input_is_released_without_another_frame, 0, 2);
  tcase_add_loop_test (tcase, test_buffer_that_cannot_hold_its_frame, 0, N_FLAWS);
  tcase_add_loop_test (tcase, test_unsupported_caps_are_refused, 0, G_N_ELEMENTS (elements));
  tcase_add_loop_test (tcase, test_crop_as_meta_or_as_pixels, 0, 2 * G_N_ELEMENTS (elements));
  return suite;
}

GST_CHECK_MAIN (transfers)
