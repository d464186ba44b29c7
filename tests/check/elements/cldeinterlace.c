/* cldeinterlace: its estimates, and the frames and times that it gives. */
#include "support/support.h"

#define FRAME (GST_SECOND / 25)
#define N_FRAMES 3
#define TOP_FIRST "interlace-mode=interleaved,field-order=top-field-first"
#define BOTTOM_FIRST "interlace-mode=interleaved,field-order=bottom-field-first"

static const char *const methods[] = { "bob", "yadif", "bwdif" };

/* One missing sample, in the frames around it. */
typedef struct {
  const Picture *past, *now, *future, *early, *late;
  int c, x, y;
} Gap;

/* Beyond the edge, a row of the same field repeats. */
static double
at (const Gap *gap, const Picture *picture, int u, int v)
{
  int y = gap->y + v;

  while (y < 0)
    y += 2;
  while (y >= picture->height[gap->c] && y > 1)
    y -= 2;
  return picture_clamped (picture, gap->c, gap->x + u, y);
}

#define NOW(u, v) at (gap, gap->now, u, v)
#define BOTH(v) (at (gap, gap->early, 0, v) + at (gap, gap->late, 0, v))
#define CHANGE(picture) \
  (fabs (at (gap, picture, 0, -1) - NOW (0, -1)) + fabs (at (gap, picture, 0, 1) - NOW (0, 1)))

static double
slant_cost (const Gap *gap, int slant)
{
  return fabs (NOW (slant - 1, -1) - NOW (-slant - 1, 1)) +
      fabs (NOW (slant, -1) - NOW (-slant, 1)) + fabs (NOW (slant + 1, -1) - NOW (1 - slant, 1));
}

static double
along_best_slant (const Gap *gap)
{
  double least = slant_cost (gap, 0) - 1;
  int best = 0;

  for (int way = -1; way <= 1; way += 2)
    for (int slant = way; abs (slant) <= 2 && slant_cost (gap, slant) < least; slant += way)
      least = slant_cost (gap, best = slant);
  return (NOW (best, -1) + NOW (-best, 1)) / 2;
}

static double
estimate (const Gap *gap, int method, gboolean has_neighbours)
{
  double c = NOW (0, -1), e = NOW (0, 1), d = BOTH (0) / 2, b = BOTH (-2) / 2, f = BOTH (2) / 2;
  double flicker = fabs (at (gap, gap->early, 0, 0) - at (gap, gap->late, 0, 0));
  double motion = fmax (flicker, fmax (CHANGE (gap->past), CHANGE (gap->future))) / 2;
  double leeway = fmax (motion,
      fmax (fmin (fmin (d - c, d - e), fmax (b - c, f - e)),
          -fmax (fmax (d - c, d - e), fmin (b - c, f - e))));
  double outer = NOW (0, -3) + NOW (0, 3), guess = (5077 * (c + e) - 981 * outer) / 8192;

  if (method == 0)
    return (c + e) / 2;
  if (method == 2 && (!has_neighbours || motion < 1))
    return has_neighbours ? d : guess;
  if (method == 1)
    guess = along_best_slant (gap);
  else if (fabs (c - e) > flicker)
    guess = ((5570 * BOTH (0) - 3801 * (BOTH (-2) + BOTH (2)) + 1016 * (BOTH (-4) + BOTH (4))) / 4 +
                4309 * (c + e) - 213 * outer) /
        8192;
  return fmin (fmax (guess, d - leeway), d + leeway);
}

static Picture *
reference_field (Picture *const *frames, int field, gboolean top_first, int method)
{
  int n = field / 2, later = field % 2;
  Gap gap = { frames[MAX (n - 1, 0)], frames[n], frames[MIN (n + 1, N_FRAMES - 1)] };
  Picture *output = picture_copy (gap.now);

  gap.early = later ? gap.now : gap.past;
  gap.late = later ? gap.future : gap.now;
  FOR_EACH_SAMPLE (output, c, x, y)
    if (y % 2 == (top_first != later)) {
      gap.c = c, gap.x = x, gap.y = y;
      SAMPLE (output, c, x, y) =
          fmin (fmax (estimate (&gap, method, gap.early != gap.late), 0), picture_max (output, c));
    }
  return output;
}

/* The left of the picture is still, and the rest moves. */
static void
check (GstVideoFormat format, int width, int method, gboolean top_first, const char *fields)
{
  g_autoptr (Pipeline) filter =
      filter_new ("cldeinterlace method=%s fields=%s", methods[method], fields);
  gboolean doubles = g_str_equal (fields, "all");
  Picture *frames[N_FRAMES];

  for (int n = 0; n < N_FRAMES; n++) {
    frames[n] = picture_new_random (format, width, 26, top_first ? TOP_FIRST : BOTTOM_FIRST, n + 1);
    FOR_EACH_SAMPLE (frames[n], c, x, y)
      if (x < 9)
        SAMPLE (frames[n], c, x, y) = SAMPLE (frames[0], c, x, y);
    filter_push (filter, 0, frames[n], width % 2 ? n : LAYOUT_DEFAULT);
  }
  filter_end (filter);

  for (int field = !doubles && g_str_equal (fields, "top") != top_first; field < 2 * N_FRAMES;
       field += 2 - doubles) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    g_autoptr (Picture) output = picture_from_sample (sample);
    g_autoptr (Picture) expected = reference_field (frames, field, top_first, method);

    assert_pictures_close (
        output, expected, TOLERANCE_ROUNDING, "%s, field %d of %s", methods[method], field, fields);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)),
        doubles ? field * FRAME / 2 : field / 2 * FRAME);
    fail_unless_equals_uint64 (
        GST_BUFFER_DURATION (gst_sample_get_buffer (sample)), FRAME >> doubles);
    fail_unless_equals_int (output->info.fps_n, 25 << doubles);
    fail_if (GST_VIDEO_INFO_IS_INTERLACED (&output->info));
  }
  filter_expect_eos (filter);
  for (int n = 0; n < N_FRAMES; n++)
    picture_free (frames[n]);
}

static void
push_field (Pipeline *filter, const Picture *frame, int number)
{
  const int parity = number % 2;
  GstVideoInfo info = frame->info;
  g_autoptr (Picture) field =
      picture_new (GST_VIDEO_INFO_FORMAT (&info), info.width, info.height / 2, NULL);

  FOR_EACH_SAMPLE (field, c, x, y)
    SAMPLE (field, c, x, y) = SAMPLE (frame, c, x, 2 * y + parity);

  GstBuffer *buffer = picture_to_buffer (field, number % 4 ? LAYOUT_PADDED : LAYOUT_DEFAULT);
  /* Some sources give the frame's height there. */
  if (number % 4 == 1)
    gst_buffer_get_video_meta (buffer)->height = info.height;
  GST_BUFFER_FLAG_SET (
      buffer, parity ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  GST_BUFFER_PTS (buffer) = number * FRAME / 2;
  GST_BUFFER_DURATION (buffer) = FRAME / 2;
  info.interlace_mode = GST_VIDEO_INTERLACE_MODE_ALTERNATE;
  filter_push_buffer (filter, 0, buffer, &info);
}

GST_START_TEST (test_alternate_fields)
{
  const int method = MIN (__i__, 2), step = __i__ == 3 ? 2 : 1;
  g_autoptr (Pipeline) filter =
      filter_new ("cldeinterlace method=%s fields=%s", methods[method], step == 2 ? "top" : "all");
  Picture *frames[N_FRAMES];

  for (int n = 0; n < N_FRAMES; n++) {
    frames[n] = picture_new_random (FORMAT (NV12), 45, 24, TOP_FIRST, n + 1);
    push_field (filter, frames[n], 2 * n);
    push_field (filter, frames[n], 2 * n + 1);
  }
  filter_end (filter);
  for (int field = 0; field < 2 * N_FRAMES; field += step) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    g_autoptr (Picture) output = picture_from_sample (sample);
    g_autoptr (Picture) expected = reference_field (frames, field, TRUE, method);

    assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "field %d", field);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), field * FRAME / 2);
    fail_unless_equals_uint64 (
        GST_BUFFER_DURATION (gst_sample_get_buffer (sample)), step * FRAME / 2);
    fail_unless_equals_int (output->info.fps_n, 50 / step);
  }
  filter_expect_eos (filter);
  for (int n = 0; n < N_FRAMES; n++)
    picture_free (frames[n]);
}
GST_END_TEST

GST_START_TEST (test_methods)
{
  check (FORMAT (NV12), 45, __i__, TRUE, "all");
  check (FORMAT (NV12), 45, __i__, FALSE, "all");
  check (FORMAT (NV12), 45, __i__, FALSE, "top");
  check (FORMAT (NV12), 45, __i__, FALSE, "bottom");
}
GST_END_TEST

GST_START_TEST (test_other_formats)
{
  check (FORMAT (P010_10LE), 45, 2, TRUE, "top");
  check (FORMAT (UYVY), 45, 1, TRUE, "all");
}
GST_END_TEST

GST_START_TEST (test_wide_frames)
{
  const GstVideoFormat formats[] = { FORMAT (P010_10LE), FORMAT (NV12), FORMAT (NV21) };

  check (formats[__i__], 264, __i__, TRUE, "all");
  check (formats[__i__], 259 + __i__, __i__, TRUE, "all");
}
GST_END_TEST

/* A GPU with few registers takes these a texel at a time. */
GST_START_TEST (test_wide_texels)
{
  check (FORMAT (BGRx), 259, __i__, TRUE, "all");
}
GST_END_TEST

GST_START_TEST (test_mixed_stream)
{
  g_autoptr (Pipeline) filter = filter_new ("cldeinterlace");
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 32, 16, "interlace-mode=mixed", 1);
  const GstClockTime times[] = { 0, FRAME, 3 * FRAME / 2, 2 * FRAME };

  for (int n = 0; n < 3; n++) {
    GstBuffer *buffer = picture_to_buffer (input, LAYOUT_DEFAULT);

    GST_BUFFER_FLAG_SET (
        buffer, n == 1 ? GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF : 0);
    filter_push_buffer (filter, 0, buffer, &input->info);
  }
  filter_end (filter);
  for (guint i = 0; i < G_N_ELEMENTS (times); i++) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    g_autoptr (Picture) output = picture_from_sample (sample);

    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), times[i]);
    fail_if (
        GST_BUFFER_FLAG_IS_SET (gst_sample_get_buffer (sample), GST_VIDEO_BUFFER_FLAG_INTERLACED));
    if (i % 3 == 0)
      assert_pictures_equal (output, input, "progressive frame %u", i);
  }
  filter_expect_eos (filter);
}
GST_END_TEST

GST_START_TEST (test_modes)
{
  g_autoptr (Picture) progressive = picture_new_random (FORMAT (NV12), 32, 16, NULL, 1);
  g_autoptr (Picture) interlaced = picture_new_random (FORMAT (NV12), 32, 16, TOP_FIRST, 1);
  g_autoptr (Picture) forced =
      filter_picture (progressive, LAYOUT_DEFAULT, "cldeinterlace mode=interlaced fields=top");
  g_autoptr (Picture) expected =
      filter_picture (interlaced, LAYOUT_DEFAULT, "cldeinterlace fields=top");

  assert_pictures_equal (forced, expected, "forced");
  fail_unless (filter_passes_through (interlaced, "cldeinterlace mode=disabled"));
}
GST_END_TEST

GST_START_TEST (test_latency)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "videotestsrc is-live=true ! video/x-raw,format=NV12,width=32,height=16,framerate=25/1 ! %s "
      "! appsink name=out sync=false",
      __i__ ? "cldeshake smoothing=4" : "cldeinterlace mode=interlaced");
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  GstClockTime latency;

  pipeline_share_context (pipeline);
  picture_free (filter_pull (pipeline));
  fail_unless (gst_pad_peer_query (pipeline_get (pipeline, "out")->sinkpads->data, query));
  gst_query_parse_latency (query, NULL, &latency, NULL);
  fail_unless_equals_uint64 (latency, FRAME + (__i__ ? 4 : 1) * FRAME);
}
GST_END_TEST

static Suite *
cldeinterlace_suite (void)
{
  Suite *suite = suite_create ("cldeinterlace");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_methods, 0, 3);
  tcase_add_loop_test (tcase, test_alternate_fields, 0, 4);
  tcase_add_test (tcase, test_other_formats);
  tcase_add_loop_test (tcase, test_wide_frames, 0, 3);
  tcase_add_loop_test (tcase, test_wide_texels, 0, 3);
  tcase_add_test (tcase, test_mixed_stream);
  tcase_add_test (tcase, test_modes);
  tcase_add_loop_test (tcase, test_latency, 0, 2);
  return suite;
}

GST_CHECK_MAIN (cldeinterlace)
