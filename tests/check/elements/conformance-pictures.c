/* What every element owes a picture's regions, fields and clear pixels, alone and in a chain. */
#include "support/support.h"

/* Jobs that move pixels further than the elements' usual ones do. */
static const char *const movers[] = {
  "clconvert name=e video-direction=90r ! video/x-raw,width=21,height=50,pixel-aspect-ratio=1/1",
  "clconvert name=e ! video/x-raw,width=27,height=18",
  "clconvert name=e method=bilinear ! video/x-raw,width=61,height=44",
  "clpad name=e left=7 top=2",
  "clcompositor name=e sink_0::xpos=-3 sink_0::ypos=9 sink_0::width=25 sink_0::height=51",
  "clcompositor name=e sink_0::crop-left=4 sink_0::crop-top=2 sink_0::width=50",
  "cltransform name=e matrix=\"<1.1,0.2,-6,-0.1,1.2,-2,0.004,0.006,1>\"",
};

#define N_JOBS (count_subjects () + (int) G_N_ELEMENTS (movers))

/* Declares `job`, and skips an element with no input, or one that is @exempt. */
#define JOB(exempt) \
  const Subject job = get_job (__i__); \
  SKIP_IF (job.is_source || g_regex_match_simple ("^(" exempt ")$", job.name, 0, 0), \
      "the rule is not for this element")

static Subject
get_job (int index)
{
  if (index < count_subjects ())
    return get_subject (index);

  const char *fragment = movers[index - count_subjects ()];
  g_autofree char *name = g_strndup (fragment, strcspn (fragment, " "));
  return (Subject){ g_intern_string (name), fragment };
}

/* Takes @buffer. */
static GstSample *
run_buffer (Subject job, GstBuffer *buffer, const GstVideoInfo *info)
{
  g_autoptr (Pipeline) filter = subject_ready (filter_new ("%s", job.fragment));

  filter_push_buffer (filter, 0, buffer, info);
  filter_end (filter);
  return pipeline_pull (filter, "out");
}

static Picture *
run (Subject job, const Picture *input)
{
  g_autoptr (GstSample) sample =
      run_buffer (job, picture_to_buffer (input, LAYOUT_DEFAULT), &input->info);

  return picture_from_sample (sample);
}

GST_START_TEST (test_region_still_covers_its_square)
{
  JOB ("");
  g_autoptr (Picture) input = picture_new (subject_format (job), 40, 32, NULL);

  for (int c = 0; c < input->n_components; c++)
    picture_fill (input, c, c == COMPONENT_ALPHA ? 255 : c ? 128 : 40);

  g_autoptr (Picture) without = run (job, input);
  for (int i = 0; i < 36; i++)
    SAMPLE (input, 0, 8 + i % 6, 6 + i / 6) = 220;

  /* A meta that is newer than the crop counts from the cropped frame's corner. */
  GstBuffer *buffer = picture_to_buffer (input, LAYOUT_CROPPED);
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 6, 4, 10, 10);

  g_autoptr (GstSample) sample = run_buffer (job, buffer, &input->info);
  g_autoptr (Picture) with = picture_from_sample (sample);
  const GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta_id (gst_sample_get_buffer (sample), 0);
  guint n_marked = 0;

  fail_unless (region != NULL, "%s lost the region", job.fragment);
  FOR_EACH_SAMPLE (with, c, x, y)
    if (c == 0 && fabs (SAMPLE (with, c, x, y) - SAMPLE (without, c, x, y)) > 20) {
      n_marked++;
      fail_unless (x - region->x < region->w && y - region->y < region->h,
          "%s: (%d, %d) is outside the region", job.fragment, x, y);
    }
  fail_unless (n_marked > 0 && region->w * region->h <= 16 * n_marked,
      "%s: a region of %u×%u for %u pixels", job.fragment, region->w, region->h, n_marked);
}
GST_END_TEST

static Picture *
run_on_fields (Subject job, gboolean top_is_blue, gboolean bottom_is_blue)
{
  static const double colours[2][3] = { { 81, 90, 240 }, { 41, 240, 110 } };
  g_autoptr (Picture) input =
      picture_new (subject_takes (job, FORMAT (I420)) ? FORMAT (I420) : FORMAT (A420), 40, 32,
          "interlace-mode=interleaved,field-order=top-field-first");

  FOR_EACH_SAMPLE (input, c, x, y)
    SAMPLE (input, c, x, y) = c < 3 ? colours[y % 2 ? bottom_is_blue : top_is_blue][c] : 255;
  return run (job, input);
}

/* Filters that look at a pixel's neighbours move no rows, and are for progressive video. A quarter
 * turn makes columns of the fields. */
GST_START_TEST (test_no_sample_is_of_both_fields)
{
  JOB ("clblur|clunsharp|clnlmeans|clconvolution|cledge|clmorphology|cltranspose");

  SKIP_IF (strstr (job.fragment, "90r"), "the rule is not for this element");

  g_autoptr (Picture) red = run_on_fields (job, FALSE, FALSE);
  g_autoptr (Picture) blue_top = run_on_fields (job, TRUE, FALSE);
  g_autoptr (Picture) blue_bottom = run_on_fields (job, FALSE, TRUE);
  guint n_changed = 0;

  FOR_EACH_SAMPLE (red, c, x, y) {
    int n_fields = (SAMPLE (red, c, x, y) != SAMPLE (blue_top, c, x, y)) +
        (SAMPLE (red, c, x, y) != SAMPLE (blue_bottom, c, x, y));

    fail_unless (n_fields < 2, "%s: component %d at (%d, %d)", job.fragment, c, x, y);
    n_changed += n_fields;
  }
  fail_unless (n_changed > 0, "%s shows neither field", job.fragment);
}
GST_END_TEST

static Picture *
run_on_white_disc (Subject job, double hidden)
{
  g_autoptr (Picture) input = picture_new (FORMAT (RGBA), 40, 32, NULL);

  FOR_EACH_SAMPLE (input, c, x, y)
    SAMPLE (input, c, x, y) = hypot (x - 13, y - 12) < 8 ? 255 : c < 3 ? hidden : 0;
  return run (job, input);
}

/* On clear black, the disc must look as it does where there is nothing but white to mix. The users'
 * kernels here turn clear into opaque. */
GST_START_TEST (test_white_on_clear_black_stays_white)
{
  JOB ("clprogram|clprogrammixer");
  g_autoptr (Picture) on_black = run_on_white_disc (job, 0);
  g_autoptr (Picture) on_white = run_on_white_disc (job, 255);
  guint n_visible = 0;

  FOR_EACH_SAMPLE (on_white, c, x, y)
    if (SAMPLE (on_white, COMPONENT_ALPHA, x, y) == 0)
      SAMPLE (on_white, c, x, y) = c < 3 ? NAN : 0;
    else
      n_visible++;
  fail_unless (n_visible > 0, "%s shows nothing", job.fragment);
  assert_pictures_close (on_black, on_white, 1, "%s", job.fragment);
}
GST_END_TEST

static const char *const conversions[] = { "clconvert", "cltonemap",
  "clconvert ! video/x-raw,width=26,height=22", "clconvert ! video/x-raw,height=44",
  "clconvert ! video/x-raw,format=RGBA", "clconvert ! video/x-raw,format=NV12" };

/* One that makes one frame of one, from a launch line alone and in any format. */
static char *
pick_link (GRand *rand, int position)
{
  Subject subject = get_subject (g_rand_int_range (rand, 0, count_subjects ()));
  g_autofree char *name = g_strdup_printf ("e%d", position);
  g_autoptr (GRegex) own_name = g_regex_new ("(?<=name=)e\\b|(?<= )e(?=\\.)", 0, 0, NULL);

  if (g_rand_int_range (rand, 0, 3) == 0 || subject.is_source ||
      !subject_takes (subject, FORMAT (NV12)) || strstr ("clxfade clfilterapp", subject.name))
    return g_strdup (conversions[g_rand_int_range (rand, 0, G_N_ELEMENTS (conversions))]);
  return g_regex_replace_literal (own_name, subject.fragment, -1, 0, name, 0, NULL);
}

GST_START_TEST (test_chain_equals_one_at_a_time)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__ + 1);
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 40, 32, NULL, __i__ + 1);
  g_autoptr (Picture) expected = picture_copy (input);
  g_autoptr (GString) chain = g_string_new (NULL);

  for (int i = g_rand_int_range (rand, 3, 6); i > 0; i--) {
    g_autofree char *link = pick_link (rand, i);
    g_autoptr (Picture) before = expected;

    expected = filter_picture (before, LAYOUT_DEFAULT, "%s", link);
    g_string_append_printf (chain, i > 1 ? "%s ! " : "%s", link);
  }

  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT, "%s", chain->str);
  assert_pictures_equal (output, expected, "%s", chain->str);
}
GST_END_TEST

static Suite *
conformance_pictures_suite (void)
{
  Suite *suite = suite_create ("conformance_pictures");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_region_still_covers_its_square, 0, N_JOBS);
  tcase_add_loop_test (tcase, test_no_sample_is_of_both_fields, 0, N_JOBS);
  tcase_add_loop_test (tcase, test_white_on_clear_black_stays_white, 0, N_JOBS);
  tcase_add_loop_test (tcase, test_chain_equals_one_at_a_time, 0, is_thorough () ? 300 : 16);
  return suite;
}

GST_CHECK_MAIN (conformance_pictures)
