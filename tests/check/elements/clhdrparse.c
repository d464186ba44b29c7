/* clhdrparse, by what cltonemap makes of its meta. The streams are made here. */
#include "support/hdrunits.h"
#include "support/support.h"

#include <gst/app/app.h>

#define PQ "colorimetry=bt2100-pq"
#define TONEMAP "cltonemap curve=hable dither=none"

static const RpuCurves curves = { { { 0.05, 0.8, 0.25 }, { 0.1, 0.75, 0.0625 } }, { 0.375, 0.25 },
  { 0.35, 0.02, -0.03, 0.25, 0.04, -0.02, 0.03, 0.01, -0.02, 0.01, 0.03, 0.02, -0.04, 0.01,
      0.05 } };

static gboolean
have_dovi (void)
{
#ifndef HAVE_DOVI
  g_print ("SKIP: it was built without libdovi\n");
  return FALSE;
#else
  return TRUE;
#endif
}

static Pipeline *
parser_new (Coding coding)
{
  return pipeline_new (
      "appsrc name=in format=time caps=%s ! clhdrparse ! appsink name=out sync=false",
      coding_caps[coding]);
}

static void
push (Pipeline *parser, GstBuffer *unit)
{
  pipeline_set_state (parser, GST_STATE_PLAYING);
  gst_app_src_push_buffer (GST_APP_SRC (pipeline_get (parser, "in")), unit);
}

/* Takes @unit, and plays the decoder, which makes @picture of it. */
static Picture *
decode (Pipeline *parser, GstBuffer *unit, const Picture *picture, const char *fragment)
{
  g_autoptr (Pipeline) filter = filter_new ("%s", fragment);
  GstBuffer *frame = picture_to_buffer (picture, LAYOUT_PADDED);

  push (parser, unit);

  g_autoptr (GstSample) sample = pipeline_pull (parser, "out");
  gst_buffer_copy_into (frame, gst_sample_get_buffer (sample), GST_BUFFER_COPY_META, 0, -1);
  filter_push_buffer (filter, 0, frame, &picture->info);
  filter_end (filter);
  return filter_pull (filter);
}

static void
expect_peak (Pipeline *parser, GstBuffer *unit, double nits)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (P010_10LE), 61, 39, PQ, 1);
  g_autoptr (Picture) output = decode (parser, unit, input, TONEMAP);
  g_autoptr (Picture) expected = filter_picture (input, LAYOUT_DEFAULT, TONEMAP " peak=%.9f", nits);

  assert_pictures_equal (output, expected, "%g nits", nits);
}

GST_START_TEST (test_hdr10_plus_gives_each_scenes_peak)
{
  g_autoptr (Pipeline) parser = parser_new (__i__);

  expect_peak (parser, hdr10_plus_unit_new (__i__, 3000), 3000);
  expect_peak (parser, hdr10_plus_unit_new (__i__, 450), 450);
  /* A frame with none is still in that scene. */
  expect_peak (parser, gst_buffer_new_memdup ("\0\0\0", 3), 450);
}
GST_END_TEST

GST_START_TEST (test_profile_8_gives_each_scenes_peak)
{
  g_autoptr (Pipeline) parser = parser_new (__i__);

  for (int max_pq = 2500; max_pq < 4000 && have_dovi (); max_pq += 1000)
    expect_peak (parser, dolby_unit_new (__i__, NULL, max_pq), pq_to_nits (max_pq / 4095.0));
}
GST_END_TEST

static void
multiply (double v[3], const double m[9])
{
  const double in[3] = { v[0], v[1], v[2] };

  for (int i = 0; i < 3; i++)
    v[i] = m[3 * i] * in[0] + m[3 * i + 1] * in[1] + m[3 * i + 2] * in[2];
}

/* From samples from 0 to 1 to BT.2020's PQ R'G'B'. */
static void
reshape (double s[3])
{
  static const double from_lms[] = { 3.06441879, -2.16597676, 0.10155818, -0.65612108, 1.78554118,
    -0.12943749, 0.01736321, -0.04725154, 1.03004253 };
  const double products[] = { s[0], s[1], s[2], s[0] * s[1], s[0] * s[2], s[1] * s[2],
    s[0] * s[1] * s[2] };
  const double *luma = curves.luma[s[0] >= RPU_PIVOT / 1023.0];
  double to_signal[9], to_lms[9];

  s[0] = luma[0] + luma[1] * s[0] + luma[2] * s[0] * s[0];
  s[1] = curves.cb[0] + curves.cb[1] * s[1] - 0.5;
  s[2] = curves.cr[0] - 0.5;
  for (int i = 0; i < 14; i++)
    s[2] += curves.cr[1 + i] * pow (products[i % 7], i < 7 ? 1 : 2);
  for (int i = 0; i < 9; i++)
    to_signal[i] = rpu_to_signal[i] / 8192.0, to_lms[i] = rpu_to_lms[i] / 16384.0;
  multiply (s, to_signal);
  colour_to_nits (GST_VIDEO_TRANSFER_SMPTE2084, s);
  multiply (s, to_lms);
  multiply (s, from_lms);
  colour_from_nits (GST_VIDEO_TRANSFER_SMPTE2084, s);
}

#define TO_PQ_RGB "clconvert ! video/x-raw,format=RGB10A2_LE,colorimetry=1:1:14:7"

static void
check_reshaping (Coding coding, int width, int height)
{
  g_autoptr (Pipeline) parser = parser_new (coding);
  g_autoptr (Picture) input =
      picture_new_random (FORMAT (Y444_10LE), width, height, "colorimetry=1:6:14:7", 1);

  FOR_EACH_SAMPLE (input, c, x, y)
    SAMPLE (input, c, x, y) = round (256 + SAMPLE (input, c, x, y) / 2);

  /* A second converter must find nothing left to do. */
  g_autoptr (Picture) output =
      decode (parser, dolby_unit_new (coding, &curves, 3000), input, TO_PQ_RGB " ! clconvert");
  g_autoptr (Picture) expected = picture_copy (output);
  FOR_EACH_SAMPLE (input, c, x, y) {
    double s[3] = { SAMPLE (input, 0, x, y) / 1023, SAMPLE (input, 1, x, y) / 1023,
      SAMPLE (input, 2, x, y) / 1023 };

    reshape (s);
    SAMPLE (expected, c, x, y) = 1023 * s[c];
  }
  assert_pictures_close (output, expected, 1, "%s", coding_caps[coding]);
}

GST_START_TEST (test_profile_5_is_reshaped)
{
  if (have_dovi ())
    check_reshaping (__i__, 61, 39);
}
GST_END_TEST

GST_START_TEST (test_wide_reshaping)
{
  if (have_dovi ())
    check_reshaping (CODING_HVC1, 256, 10);
}
GST_END_TEST

#ifndef HAVE_DOVI
GST_START_TEST (test_only_profile_5_needs_libdovi)
{
  g_autoptr (Pipeline) parser = parser_new (__i__);

  push (parser, dolby_unit_new (__i__, NULL, 3000));
  gst_sample_unref (pipeline_pull (parser, "out"));
  push (parser, dolby_unit_new (__i__, &curves, 3000));
  pipeline_expect_error (parser, "profile 5", "Install libdovi", NULL);
}
GST_END_TEST
#endif

GST_START_TEST (test_damaged_units_pass)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);
  g_autoptr (Pipeline) parser = parser_new (__i__);

  for (int i = 0; i < 600; i++) {
    GstBuffer *unit = i % 2 ? dolby_unit_new (__i__, NULL, 3000) : hdr10_plus_unit_new (__i__, 500);
    gsize size = gst_buffer_get_size (unit);

    gst_buffer_memset (unit, g_rand_int_range (rand, 0, size), g_rand_int (rand), 1);
    size = i % 3 ? size : (gsize) g_rand_int_range (rand, 1, size);
    gst_buffer_set_size (unit, size);
    push (parser, unit);

    g_autoptr (GstSample) sample = pipeline_pull (parser, "out");
    fail_unless_equals_int (gst_buffer_get_size (gst_sample_get_buffer (sample)), size);
  }
}
GST_END_TEST

static int
peak_of_frame (GstClockTime time)
{
  return 400 + 500 * (time % GST_SECOND / (GST_SECOND / 25));
}

static GstPadProbeReturn
add_hdr10_plus (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *frame = gst_buffer_make_writable (info->data);
  g_autoptr (GstBuffer) unit =
      hdr10_plus_unit_new (CODING_BYTE_STREAM, peak_of_frame (GST_BUFFER_PTS (frame)));

  gst_buffer_prepend_memory (frame, gst_buffer_get_all_memory (unit));
  info->data = frame;
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_meta_stays_with_its_frame_through_a_decoder)
{
  if (!have_element ("x265enc") || !have_element ("avdec_h265"))
    return;

  g_autoptr (Pipeline) pipeline =
      pipeline_new ("videotestsrc num-buffers=8 ! "
                    "video/x-raw,format=I420_10LE,width=64,height=64,framerate=25/1," PQ
                    " ! x265enc option-string=bframes=3:b-adapt=0:log-level=none ! clhdrparse ! "
                    "avdec_h265 ! tee name=t "
                    "! queue ! appsink name=raw sync=false t. ! queue ! " TONEMAP
                    " ! appsink name=out sync=false");
  GstElement *parser = pipeline_get (pipeline, "clhdrparse");

  gst_pad_add_probe (parser->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, add_hdr10_plus, NULL, NULL);
  pipeline_share_context (pipeline);
  for (int i = 0; i < 8; i++) {
    g_autoptr (Picture) output = filter_pull (pipeline);
    g_autoptr (GstSample) sample = pipeline_pull (pipeline, "raw");
    g_autoptr (Picture) input = picture_from_sample (sample);
    g_autoptr (Picture) expected = filter_picture (
        input, LAYOUT_DEFAULT, TONEMAP " peak=%d", peak_of_frame (i * GST_SECOND / 25));

    assert_pictures_equal (output, expected, "frame %d", i);
  }
}
GST_END_TEST

GST_START_TEST (test_other_streams_pass)
{
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 8, 8, NULL);

  fail_unless (filter_passes_through (input, "clhdrparse"));
}
GST_END_TEST

static Suite *
clhdrparse_suite (void)
{
  Suite *suite = suite_create ("clhdrparse");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_hdr10_plus_gives_each_scenes_peak, 0, N_CODINGS);
  tcase_add_loop_test (tcase, test_profile_8_gives_each_scenes_peak, 0, N_CODINGS);
  tcase_add_loop_test (tcase, test_profile_5_is_reshaped, 0, N_CODINGS);
  tcase_add_test (tcase, test_wide_reshaping);
#ifndef HAVE_DOVI
  tcase_add_loop_test (tcase, test_only_profile_5_needs_libdovi, 0, N_CODINGS);
#endif
  tcase_add_loop_test (tcase, test_damaged_units_pass, 0, N_CODINGS);
  tcase_add_test (tcase, test_meta_stays_with_its_frame_through_a_decoder);
  tcase_add_test (tcase, test_other_streams_pass);
  return suite;
}

GST_CHECK_MAIN (clhdrparse)
