/* What every element of the plugin must do, whatever it does to pixels. */
#include "support/support.h"

#include <gst/base/gstbasetransform.h>

#define FRAME ((GstClockTime) GST_SECOND / 25)
#define OUT " ! appsink name=out sync=false max-buffers=2"

/* Declares `subject`, and skips an element with no input. */
#define FILTER_SUBJECT \
  const Subject subject = get_subject (__i__); \
  SKIP_IF (subject.is_source, "a source has no input")

static Picture *
run_once (Subject subject, const Picture *input, Layout layout)
{
  g_autoptr (Pipeline) filter = subject_ready (filter_new ("%s", subject.fragment));

  filter_push (filter, 0, input, layout);
  filter_end (filter);
  return filter_pull (filter);
}

/* On test frames, from a source that can seek. */
static Pipeline *
pipeline_around (Subject subject, int n_frames, const char *before, const char *after)
{
  g_autofree char *caps =
      g_strdup_printf ("video/x-raw,format=%s,width=32,height=16,framerate=25/1",
          gst_video_format_to_string (subject_format (subject)));
  Pipeline *pipeline = subject.is_source
      ? pipeline_new ("%s num-buffers=%d ! %s %s", subject.fragment, n_frames, caps, after)
      : pipeline_new ("videotestsrc num-buffers=%d pattern=smpte75 ! %s ! %s %s %s", n_frames, caps,
            before, subject.fragment, after);

  pipeline_share_context (pipeline);
  return subject_ready (pipeline);
}

/* The formats of a pair have the same samples in other places, so they must give the same picture.
 */
static const GstVideoFormat twins[][2] = { { FORMAT (NV21), FORMAT (NV12) },
  { FORMAT (YV12), FORMAT (NV12) }, { FORMAT (I420), FORMAT (NV12) },
  { FORMAT (YUY2), FORMAT (Y42B) }, { FORMAT (UYVY), FORMAT (Y42B) },
  { FORMAT (NV16), FORMAT (Y42B) }, { FORMAT (NV24), FORMAT (Y444) },
  { FORMAT (VUYA), FORMAT (AYUV) }, { FORMAT (I420_10LE), FORMAT (P010_10LE) },
  { FORMAT (BGRA), FORMAT (RGBA) }, { FORMAT (ARGB), FORMAT (RGBA) },
  { FORMAT (ABGR), FORMAT (RGBA) }, { FORMAT (RGBx), FORMAT (RGB) },
  { FORMAT (BGRx), FORMAT (RGB) }, { FORMAT (xRGB), FORMAT (RGB) }, { FORMAT (xBGR), FORMAT (RGB) },
  { FORMAT (BGR), FORMAT (RGB) }, { FORMAT (GBR), FORMAT (RGB) },
  { FORMAT (ARGB64), FORMAT (RGBA64_LE) } };

static void
check_format (Subject subject, GstVideoFormat format, int width, int height)
{
  g_autoptr (Picture) input = picture_new_random (format, width, height, NULL, 1);
  g_autoptr (Picture) output = run_once (subject, input, LAYOUT_PADDED);
  GstVideoFormat twin = format;

  for (guint k = 0; k < G_N_ELEMENTS (twins); k++)
    twin = twins[k][0] == format ? twins[k][1] : twin;
  g_autoptr (Picture) other = picture_new_random (twin, width, height, NULL, 1);
  g_autoptr (Picture) expected = run_once (subject, other, LAYOUT_DEFAULT);
  if (g_str_equal (subject.name, "clchromakey") && !GST_VIDEO_INFO_HAS_ALPHA (&input->info))
    fail_unless (GST_VIDEO_INFO_HAS_ALPHA (&output->info), "%s added no alpha", subject.name);
  else
    fail_unless (output->info.finfo == input->info.finfo, "%s changed the format", subject.name);
  expected->info.finfo = output->info.finfo;
  assert_pictures_close (output, expected, twin != format, "%s", subject.name);
}

/* Each format is another build, so unless the run is thorough the elements share them out. Regular
 * frames are yet another. */
GST_START_TEST (test_formats)
{
  FILTER_SUBJECT;
  const int step = is_thorough () ? 1 : count_subjects ();

  for (int i = __i__ % step; i < N_ALL_FORMATS; i += step) {
    if (!subject_takes (subject, all_formats[i]))
      continue;
    check_format (subject, all_formats[i], 37, 21);
    if (is_thorough ())
      check_format (subject, all_formats[i], 256, 256);
  }
}
GST_END_TEST

/* A frame of 256×8 in the default layout gets the kernels that are built for regular frames. */
static const int sizes[][2] = { { 1, 1 }, { 2, 3 }, { 37, 21 }, { 256, 8 }, { 9, 70 } };

GST_START_TEST (test_padding_and_crop_do_not_show)
{
  FILTER_SUBJECT;

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) input =
        picture_new_random (subject_format (subject), sizes[i][0], sizes[i][1], NULL, i + 1);
    g_autoptr (Picture) expected = run_once (subject, input, LAYOUT_DEFAULT);

    for (Layout layout = 1; layout < N_LAYOUTS; layout++) {
      g_autoptr (Picture) output = run_once (subject, input, layout);

      assert_pictures_equal (output, expected, "%s, layout %d", subject.name, layout);
    }
  }
}
GST_END_TEST

GST_START_TEST (test_new_caps_in_mid_stream)
{
  FILTER_SUBJECT;
  g_autoptr (Pipeline) filter = subject_ready (filter_new ("%s", subject.fragment));
  /* These also depend on the time, or keep the size that they had. */
  gboolean is_stateless = !strstr ("clxfade clcompositor", subject.name);

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) input =
        picture_new_random (subject_format (subject), sizes[i][0], sizes[i][1], NULL, i + 1);

    filter_push (filter, 0, input, LAYOUT_DEFAULT);
  }
  filter_end (filter);
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) input =
        picture_new_random (subject_format (subject), sizes[i][0], sizes[i][1], NULL, i + 1);
    g_autoptr (Picture) expected = run_once (subject, input, LAYOUT_DEFAULT);
    g_autoptr (Picture) output = filter_pull (filter);

    if (is_stateless)
      assert_pictures_equal (output, expected, "%s, frame %u", subject.name, i);
  }
  filter_expect_eos (filter);
}
GST_END_TEST

static void
expect_frame_at (Pipeline *pipeline, const char *name, int frame)
{
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");

  fail_unless (sample != NULL, "%s ended before frame %d", name, frame);
  fail_unless (GST_BUFFER_PTS (gst_sample_get_buffer (sample)) == frame * FRAME &&
          GST_BUFFER_DURATION (gst_sample_get_buffer (sample)) == FRAME,
      "%s gave %" GST_TIME_FORMAT " for frame %d", name,
      GST_TIME_ARGS (GST_BUFFER_PTS (gst_sample_get_buffer (sample))), frame);
}

GST_START_TEST (test_flushing_seeks)
{
  const Subject subject = get_subject (__i__);
  g_autoptr (Pipeline) pipeline = pipeline_around (subject, -1, "", OUT);

  expect_frame_at (pipeline, subject.name, 0);
  for (int round = 1; round <= 6; round++) {
    int frame = round * 37 % 100;

    fail_unless (gst_element_seek_simple (
                     pipeline_bin (pipeline), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, frame * FRAME),
        "%s cannot seek", subject.name);
    expect_frame_at (pipeline, subject.name, frame);
    expect_frame_at (pipeline, subject.name, frame + 1);
  }
}
GST_END_TEST

GST_START_TEST (test_stop_and_restart)
{
  const Subject subject = get_subject (__i__);
  g_autoptr (Pipeline) pipeline = pipeline_around (subject, 6, "", OUT);
  g_autoptr (Picture) expected = filter_pull (pipeline);

  for (int round = 0; round < 4; round++) {
    pipeline_set_state (pipeline, round % 2 ? GST_STATE_NULL : GST_STATE_READY);
    pipeline_share_context (pipeline);

    g_autoptr (Picture) output = filter_pull (pipeline);
    assert_pictures_equal (output, expected, "%s, start %d", subject.name, round);
    for (int frame = 1; round >= 2 && frame < 6; frame++)
      expect_frame_at (pipeline, subject.name, frame);
    if (round >= 2)
      filter_expect_eos (pipeline);
  }
}
GST_END_TEST

GST_START_TEST (test_tee_on_either_side)
{
  const Subject subject = get_subject (__i__);
  g_autoptr (Pipeline) alone = pipeline_around (subject, 4, "", OUT);
  g_autoptr (Pipeline) teed = pipeline_around (subject, 4,
      "clupload ! tee name=a ! queue ! cldownload ! appsink name=clean sync=false a. ! queue !",
      "! tee name=b ! queue ! cltranspose ! fakesink b. ! queue ! cldownload" OUT);
  g_autoptr (Pipeline) source =
      pipeline_around ((Subject){ subject.name, "identity name=e" }, 4, "", OUT);

  for (int frame = 0; frame < 4; frame++) {
    g_autoptr (Picture) expected = filter_pull (alone);
    g_autoptr (Picture) output = filter_pull (teed);

    assert_pictures_equal (output, expected, "%s, frame %d", subject.name, frame);
    if (subject.is_source)
      continue;

    g_autoptr (GstSample) sample = pipeline_pull (teed, "clean");
    g_autoptr (Picture) other_branch = picture_from_sample (sample);
    g_autoptr (Picture) original = filter_pull (source);
    assert_pictures_equal (other_branch, original, "beside %s", subject.name);
  }
}
GST_END_TEST

typedef struct {
  GstElement *element;
  gint is_done;
} Fiddler;

/* Sizes and the like go up by a little and back, and everything else is set to what it is. */
static void
fiddle_with (GObject *object, int round)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (object), &count);

  for (guint i = 0; i < count; i++) {
    g_auto (GValue) value = G_VALUE_INIT;

    if (!(specs[i]->flags & G_PARAM_READABLE) ||
        !g_str_has_prefix (g_type_name (specs[i]->owner_type), "GstCL"))
      continue;
    g_object_get_property (object, specs[i]->name, &value);
    if (G_VALUE_HOLDS_INT (&value) && !strstr (specs[i]->name, "size") &&
        !strstr ("width height", specs[i]->name))
      g_value_set_int (&value, g_value_get_int (&value) + (round % 2 ? -2 : 2));
    else if (G_VALUE_HOLDS_DOUBLE (&value))
      g_value_set_double (&value, g_value_get_double (&value) * (round % 2 ? 2 : 0.5));
    if (specs[i]->flags & GST_PARAM_MUTABLE_PLAYING)
      g_object_set_property (object, specs[i]->name, &value);
  }
}

static gpointer
fiddle (gpointer data)
{
  Fiddler *fiddler = data;

  for (int round = 0; !g_atomic_int_get (&fiddler->is_done); round++) {
    fiddle_with (G_OBJECT (fiddler->element), round);
    for (GList *pad = fiddler->element->sinkpads; pad; pad = pad->next)
      fiddle_with (pad->data, round);
    g_usleep (50);
  }
  return NULL;
}

GST_START_TEST (test_properties_from_another_thread)
{
  const Subject subject = get_subject (__i__);
  g_autoptr (Pipeline) pipeline = pipeline_around (subject, 100, "", OUT);
  Fiddler fiddler = { pipeline_get (pipeline, "e") };

  expect_frame_at (pipeline, subject.name, 0);

  GThread *thread = g_thread_new ("fiddler", fiddle, &fiddler);
  for (int frame = 1; frame < 100; frame++)
    expect_frame_at (pipeline, subject.name, frame);
  g_atomic_int_set (&fiddler.is_done, TRUE);
  g_thread_join (thread);
  filter_expect_eos (pipeline);
}
GST_END_TEST

GST_START_TEST (test_eos_with_no_frame)
{
  const Subject subject = get_subject (__i__);
  g_autoptr (Pipeline) pipeline = pipeline_around (subject, 0, "", OUT);
  /* Its other input plays at once. */
  g_autoptr (GstSample) sample =
      g_str_equal (subject.name, "clxfade") ? pipeline_pull (pipeline, "out") : NULL;

  filter_expect_eos (pipeline);
}
GST_END_TEST

GST_START_TEST (test_metas_and_times_are_kept)
{
  FILTER_SUBJECT;

  SKIP_IF (g_str_equal (subject.name, "clcompositor"),
      "an output of clcompositor belongs to no one input");

  g_autoptr (Pipeline) filter = subject_ready (filter_new ("%s", subject.fragment));
  g_autoptr (Picture) input = picture_new (subject_format (subject), 32, 16, NULL);
  g_autoptr (GstCaps) reference = gst_caps_new_empty_simple ("timestamp/x-test");

  for (guint frame = 0; frame < 4; frame++) {
    GstBuffer *buffer = picture_to_buffer (input, frame);

    GST_BUFFER_PTS (buffer) = 7 + frame * frame * FRAME;
    GST_BUFFER_DURATION (buffer) = 1000 + frame;
    gst_buffer_add_reference_timestamp_meta (buffer, reference, frame, 0);
    filter_push_buffer (filter, 0, buffer, &input->info);
  }
  filter_end (filter);
  for (guint frame = 0; frame < 4; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    GstBuffer *buffer = gst_sample_get_buffer (sample);
    const GstReferenceTimestampMeta *meta =
        gst_buffer_get_reference_timestamp_meta (buffer, reference);

    fail_unless (meta && meta->timestamp == frame, "%s lost a meta", subject.name);
    fail_unless (GST_BUFFER_PTS (buffer) == 7 + frame * frame * FRAME &&
            GST_BUFFER_DURATION (buffer) == 1000 + frame,
        "%s changed a time", subject.name);
  }
}
GST_END_TEST

GST_START_TEST (test_as_playbins_video_filter)
{
  FILTER_SUBJECT;

  SKIP_IF (strstr (subject.fragment, "videotestsrc") || !subject_takes (subject, FORMAT (NV12)),
      "playbin needs a filter with one input of NV12");
  if (!have_element ("matroskamux"))
    return;

  g_autofree char *uri = gst_filename_to_uri (scratch_file ("clip.mkv", NULL, 0), NULL);
  g_autoptr (Pipeline) writer =
      pipeline_new ("videotestsrc num-buffers=5 ! video/x-raw,format=I420,width=32,height=16 ! "
                    "matroskamux ! filesink location=%s",
          scratch_file ("clip.mkv", NULL, 0));
  pipeline_run (writer);
  pipeline_set_state (writer, GST_STATE_NULL);

  g_autoptr (Pipeline) holder = subject_ready (pipeline_new ("identity ! %s", subject.fragment));
  g_autoptr (GstElement) element = gst_object_ref (pipeline_get (holder, "e"));
  g_autoptr (Pipeline) player = pipeline_new ("playbin name=p uri=%s video-sink=\"fakevideosink "
                                              "sync=false\" fakesrc num-buffers=0 ! fakesink",
      uri);
  SKIP_IF (element->numsinkpads != 1 || g_str_equal (subject.name, "clcompositor"),
      "playbin needs a filter with one input of NV12");
  gst_bin_remove (GST_BIN (pipeline_bin (holder)), element);
  g_object_set (pipeline_get (player, "p"), "video-filter", element, NULL);
  pipeline_share_context (player);
  pipeline_run (player);
  fail_unless (stats_count (element, "frames") == 5, "%s", subject.name);
}
GST_END_TEST

static Suite *
conformance_suite (void)
{
  Suite *suite = suite_create ("conformance");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_formats, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_padding_and_crop_do_not_show, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_new_caps_in_mid_stream, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_flushing_seeks, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_stop_and_restart, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_tee_on_either_side, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_properties_from_another_thread, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_eos_with_no_frame, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_metas_and_times_are_kept, 0, count_subjects ());
  tcase_add_loop_test (tcase, test_as_playbins_video_filter, 0, count_subjects ());
  return suite;
}

GST_CHECK_MAIN (conformance)
