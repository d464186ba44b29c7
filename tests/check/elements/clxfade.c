/* clxfade: its transitions and its timeline. */
#include "support/support.h"

#define FRAME (GST_SECOND / 25)

static const char *const transitions[] = { "fade", "wipeleft", "wiperight", "wipeup", "wipedown",
  "slideleft", "slideright", "slideup", "slidedown" };

static Pipeline *
xfade_new (const char *properties)
{
  Pipeline *filter =
      filter_new ("clxfade name=x offset=%" G_GUINT64_FORMAT " duration=%" G_GUINT64_FORMAT " %s",
          2 * FRAME, 4 * FRAME, properties);

  filter_add_input (filter, "sink_1");
  return filter;
}

/* A quarter of the way through. */
static double
expected_sample (const char *name, const Picture *first, const Picture *second, int c, int x, int y)
{
  gboolean is_vertical = strstr (name, "up") || strstr (name, "down"),
           towards_start = strstr (name, "left") || strstr (name, "up");
  int length = is_vertical ? first->height[c] : first->width[c], at = is_vertical ? y : x;
  gboolean is_second = towards_start ? at >= length * 3 / 4 : at < length / 4;

  if (g_str_equal (name, "fade"))
    return 0.75 * SAMPLE (first, c, x, y) + 0.25 * SAMPLE (second, c, x, y);
  if (g_str_has_prefix (name, "slide"))
    at = (at + length * (towards_start ? 1 : 3) / 4) % length;
  return SAMPLE (is_second ? second : first, c, is_vertical ? x : at, is_vertical ? at : y);
}

GST_START_TEST (test_transitions)
{
  g_autofree char *properties = g_strdup_printf ("transition=%s", transitions[__i__]);
  g_autoptr (Pipeline) filter = xfade_new (properties);
  g_autoptr (Picture) first = picture_new_random (FORMAT (NV12), 40, 24, NULL, 1);
  g_autoptr (Picture) second = picture_new_random (FORMAT (NV12), 40, 24, NULL, 2);
  g_autoptr (Picture) between = picture_copy (first);

  FOR_EACH_SAMPLE (between, c, x, y)
    SAMPLE (between, c, x, y) = expected_sample (transitions[__i__], first, second, c, x, y);
  for (int frame = 0; frame < 7; frame++) {
    filter_push (filter, 0, first, frame % N_LAYOUTS);
    filter_push (filter, 1, second, frame % N_LAYOUTS);
  }
  filter_end (filter);
  for (int frame = 0; frame < 9; frame++) {
    g_autoptr (Picture) output = filter_pull (filter);

    if (frame < 4 || frame > 5)
      assert_pictures_close (output,
          frame < 3        ? first
              : frame == 3 ? between
                           : second,
          TOLERANCE_ROUNDING, "%s, frame %d", properties, frame);
  }
  filter_expect_eos (filter);
}
GST_END_TEST

static void
push_shades (Pipeline *filter, int input, int count, int first_shade)
{
  g_autoptr (Picture) picture =
      picture_new (input ? FORMAT (GRAY16_LE) : FORMAT (GRAY8), 8 + input, 8, NULL);

  for (int frame = 0; frame < count; frame++) {
    picture_fill (picture, 0, (first_shade + 4 * frame) * (input ? 257 : 1));
    filter_push (filter, input, picture, LAYOUT_DEFAULT);
  }
  filter_end_input (filter, input);
}

/* The first input has the shades 0, 4, 8 and so on, and the second, in another format and size,
 * 100, 104, 108. The lists end with -1. */
static const struct {
  int n_first, n_second, shades[12];
} timelines[] = {
  { 20, 6, { 0, 4, 8, 35, 62, 89, 116, 120, -1 } },
  { 4, 6, { 0, 4, 8, 35, 60, 87, 116, 120, -1 } },
  { 1, 6, { 0, 0, 26, 54, 84, 116, 120, -1 } },
  { 20, 2, { 0, 4, 8, 35, 60, 83, -1 } },
  { 3, 0, { 0, 4, 8, -1 } },
};

GST_START_TEST (test_timeline)
{
  g_autoptr (Pipeline) filter = xfade_new ("");

  push_shades (filter, 0, timelines[__i__].n_first, 0);
  push_shades (filter, 1, timelines[__i__].n_second, 100);
  for (int frame = 0; timelines[__i__].shades[frame] >= 0; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    g_autoptr (Picture) output = picture_from_sample (sample);

    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), frame * FRAME);
    fail_unless_equals_int (SAMPLE (output, 0, 7, 7), timelines[__i__].shades[frame]);
  }
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_users_kernel)
{
  g_autoptr (Pipeline) filter = xfade_new ("");

  g_object_set (pipeline_get (filter, "x"), "code",
      "kernel void k (write_only image2d_t dst, read_only image2d_t a, read_only image2d_t b, "
      "float left) {"
      "  int2 at = (int2) (get_global_id (0), get_global_id (1));"
      "  write_imagef (dst, at, read_imagef (b, at) - read_imagef (a, at) + left * 40 / 255); }",
      NULL);
  push_shades (filter, 0, 8, 0);
  push_shades (filter, 1, 8, 100);
  for (int frame = 0; frame < 7; frame++) {
    g_autoptr (Picture) output = filter_pull (filter);

    fail_unless_equals_int (
        SAMPLE (output, 0, 0, 0), ((int[]){ 0, 4, 132, 122, 112, 102, 116 })[frame]);
  }
}
GST_END_TEST

#define COUNTER \
  "clprogramsrc code=\"kernel void k (write_only image2d_t dst, int index) { write_imagef (dst, " \
  "(int2) (get_global_id (0), get_global_id (1)), index / 255.0f); }\" ! " \
  "video/x-raw,format=GRAY8,width=8,height=8,framerate=25/1"

GST_START_TEST (test_second_input_is_not_linked)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("clxfade name=e ! fakesink videotestsrc ! e.sink_0");

  pipeline_expect_error (pipeline, "sink_1", "nothing is linked", NULL);
}
GST_END_TEST

GST_START_TEST (test_seek)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("clxfade name=x offset=2000000000 duration=400000000 ! appsink name=out "
                    "sync=false max-buffers=1 " COUNTER " ! x.sink_0 " COUNTER " ! x.sink_1");
  const int frames[][2] = { { 80, 30 }, { 20, 20 }, { 55, 30 } };

  pipeline_share_context (pipeline);
  picture_free (filter_pull (pipeline));
  for (guint i = 0; i < G_N_ELEMENTS (frames); i++) {
    fail_unless (gst_element_seek_simple (
        pipeline_bin (pipeline), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, frames[i][0] * FRAME));
    g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
    g_autoptr (Picture) output = picture_from_sample (sample);

    fail_unless_equals_uint64 (
        GST_BUFFER_PTS (gst_sample_get_buffer (sample)), frames[i][0] * FRAME);
    fail_unless_equals_int (SAMPLE (output, 0, 0, 0), frames[i][1]);
  }
}
GST_END_TEST

GST_START_TEST (test_frames_without_caps_are_refused)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("videotestsrc num-buffers=3 ! clxfade name=x offset=0 ! fakesink "
                    "fakesrc num-buffers=3 format=time sizetype=fixed ! x.sink_1");

  pipeline_expect_not_negotiated (pipeline);
}
GST_END_TEST

static Suite *
clxfade_suite (void)
{
  Suite *suite = suite_create ("clxfade");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_transitions, 0, G_N_ELEMENTS (transitions));
  tcase_add_loop_test (tcase, test_timeline, 0, G_N_ELEMENTS (timelines));
  tcase_add_test (tcase, test_users_kernel);
  tcase_add_test (tcase, test_second_input_is_not_linked);
  tcase_add_test (tcase, test_seek);
  tcase_add_test (tcase, test_frames_without_caps_are_refused);
  return suite;
}

GST_CHECK_MAIN (clxfade)
