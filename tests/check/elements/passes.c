/* Users' effects of several passes, and what they keep for the next frame. */
#include "programs.h"

/* The values between the passes are far outside 0 to 1. `shrink` goes by its image's name, and
 * `negate` by its own. */
static const char three_passes[] = PASS ("shrink", WRITES ("small") SRC,
    "write_imagef (small, at, 1000 * read_imagef (src, min (2 * at, get_image_dim (src) - 1)))")
    PASS ("negate", WRITES ("dst") READS ("small"),
        "write_imagef (dst, at, -read_imagef (small, min (at, get_image_dim (small) - 1)))")
        PASS ("mix", WRITES ("dst") READS ("negate") SRC,
            "write_imagef (dst, at, read_imagef (src, at) / 2 - read_imagef (negate, at % "
            "get_image_dim (negate)) / 2000)");

GST_START_TEST (test_passes)
{
  g_autoptr (Pipeline) filter = program_new (
      "clprogram kernel=\"shrink, negate,mix\" sizes=\"s,small=<0.5,0.25>,negate=10x14\"",
      three_passes);

  for (int width = 40; width >= 16; width -= 24) {
    g_autoptr (Picture) input =
        picture_new_random (representative_formats[__i__], width, 24, NULL, 1);
    g_autoptr (Picture) expected = picture_copy (input);
    g_autoptr (Picture) output = next_picture (filter, input);

    FOR_EACH_SAMPLE (expected, c, x, y) {
      int sub_x = input->info.finfo->w_sub[c], sub_y = input->info.finfo->h_sub[c];
      int u = MIN (x % (10 >> sub_x), (width / 2 >> sub_x) - 1),
          v = MIN (y % (14 >> sub_y), (6 >> sub_y) - 1);

      SAMPLE (expected, c, x, y) = (SAMPLE (input, c, x, y) + SAMPLE (input, c, 2 * u, 2 * v)) / 2;
    }
    assert_pictures_close (output, expected, 0.65, "three passes");
  }
}
GST_END_TEST

#define ADD(target, a, b) \
  "write_imagef (" target ", at, read_imagef (" a ", at) + read_imagef (" b ", at))"
#define SHOW(name) \
  PASS ("show", WRITES ("dst") READS (name), "write_imagef (dst, at, read_imagef (" name ", at))")

/* Each gives the sum of the frames so far. */
static const char *const sums[][2] = {
  { "clprogram",
      PASS ("k", WRITES ("dst") READS ("previous_output") SRC,
          ADD ("dst", "src", "previous_output")) },
  { "clprogram sampling=rgb",
      PASS ("k", WRITES ("dst") SRC READS ("previous_output"),
          ADD ("dst", "src", "previous_output")) },
  { "clprogram kernel=add,show",
      PASS ("add", WRITES ("sum") SRC READS ("previous_sum"), ADD ("sum", "src", "previous_sum"))
          SHOW ("sum") },
  { "clprogram kernel=add,keep,show",
      PASS ("add", WRITES ("sum") SRC READS ("kept"), ADD ("sum", "src", "kept")) PASS (
          "keep", WRITES ("kept") READS ("sum"), "write_imagef (kept, at, read_imagef (sum, at))")
          SHOW ("sum") },
};

GST_START_TEST (test_feedback)
{
  g_autoptr (Pipeline) filter = program_new (sums[__i__][0], sums[__i__][1]);

  fail_unless_equals_int (shade_after (filter, 1, 8), 1);
  fail_unless_equals_int (shade_after (filter, 2, 8), 3);
  fail_unless_equals_int (shade_after (filter, 4, 8), 7);
  fail_unless_equals_int (shade_after (filter, 8, 9), 8);
  fail_unless_equals_int (shade_after (filter, 16, 9), 24);
  flush (filter);
  fail_unless_equals_int (shade_after (filter, 32, 9), 32);
  pipeline_set_state (filter, GST_STATE_READY);
  fail_unless_equals_int (shade_after (filter, 64, 9), 64);
}
GST_END_TEST

GST_START_TEST (test_feedback_outlives_an_edit)
{
  g_autoptr (Pipeline) filter = program_new (sums[__i__][0], sums[__i__][1]);
  g_autofree char *edited = g_strconcat (sums[__i__][1], "\n/* edited */\n", NULL);

  fail_unless_equals_int (shade_after (filter, 1, 8), 1);
  fail_unless_equals_int (shade_after (filter, 2, 8), 3);
  g_object_set (pipeline_get (filter, "p"), "code", edited, NULL);
  fail_unless_equals_int (shade_after (filter, 4, 8), 7);
}
GST_END_TEST

GST_START_TEST (test_feedback_in_a_source)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("clprogramsrc name=p ! video/x-raw,format=GRAY8,width=8,height=8 "
                    "! appsink name=out sync=false max-buffers=1");

  pipeline_share_context (pipeline);
  g_object_set (pipeline_get (pipeline, "p"), "code",
      KERNEL (READS ("previous_output"), "read_imagef (previous_output, at) + 1 / 255.0f"), NULL);
  for (int frame = 0; frame < 6; frame++) {
    g_autoptr (Picture) output = filter_pull (pipeline);

    fail_unless_equals_int (SAMPLE (output, 0, 7, 7), 1 + frame % 3);
    if (frame == 2)
      fail_unless (gst_element_seek_simple (
          pipeline_bin (pipeline), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SECOND));
  }
}
GST_END_TEST

/* The second input is named as FFmpeg's users might. */
GST_START_TEST (test_passes_in_a_transition)
{
  g_autoptr (Pipeline) filter = program_new ("clxfade kernel=add,show duration=1000000000",
      PASS ("add", WRITES ("sum") READS ("previous") READS ("next"),
          ADD ("sum", "previous", "next")) SHOW ("sum"));
  g_autoptr (Picture) other = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  picture_fill (other, 0, 100);
  filter_push (filter, filter_add_input (filter, "sink_1"), other, LAYOUT_DEFAULT);
  filter_end_input (filter, 1);
  fail_unless_equals_int (shade_after (filter, 5, 8), 105);
}
GST_END_TEST

#define THREE "clprogram kernel=shrink,negate,mix "
static const char *const refusals[][3] = {
  { "clprogram kernel=shrink,mix", "image2d_t negate\" of mix", "no pass writes it" },
  { "clprogram kernel=shrink,shrink", "No pass reads", "small" },
  { "clprogram kernel=shrink,,mix", "no kernel named \"\"", NULL },
  { THREE "sizes=s,smal=0.5", "smal\"", "sizes" },
  { THREE "sizes=s,src=0.5", "src", "only for passes" },
  { THREE "sizes=s,small=0", "small", "0 is not a size" },
  { THREE "sizes=s,small=half", "small", "half is not a size" },
  { THREE "sizes=s,small=1e30", "small", "16384x16384" },
  { THREE "sizes=s,negate=20000x1", "negate", "20000x1" },
  { THREE "sizes=s,mix=2", "mix", "downstream" },
  { "clprogram kernel=,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,", "33 passes", "32" },
};

GST_START_TEST (test_passes_that_cannot_run)
{
  g_autoptr (Pipeline) filter = program_new (refusals[__i__][0], three_passes);

  expect_error (filter, refusals[__i__][1], refusals[__i__][2]);
}
GST_END_TEST

static Suite *
passes_suite (void)
{
  Suite *suite = suite_create ("passes");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_passes, 0, 5);
  tcase_add_loop_test (tcase, test_feedback, 0, G_N_ELEMENTS (sums));
  tcase_add_loop_test (tcase, test_feedback_outlives_an_edit, 0, G_N_ELEMENTS (sums));
  tcase_add_test (tcase, test_feedback_in_a_source);
  tcase_add_test (tcase, test_passes_in_a_transition);
  tcase_add_loop_test (tcase, test_passes_that_cannot_run, 0, G_N_ELEMENTS (refusals));
  return suite;
}

GST_CHECK_MAIN (passes)
