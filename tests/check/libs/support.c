/* Checks the support code against GStreamer's own converters and the standards' figures, since
 * every other test trusts it. */
#include "support/support.h"

/* GStreamer's unpack functions give A, Y, U, V or A, R, G, B at 8 or 16 bits. */
static void
assert_unpacks_to (GstBuffer *buffer, const Picture *picture)
{
  const GstVideoFormatInfo *format = picture->info.finfo;
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  int bits = gst_video_format_get_info (format->unpack_format)->bits;
  guint16 line[4 * 64];
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, &picture->info, buffer, GST_MAP_READ));
  FOR_EACH_SAMPLE (picture, c, x, y) {
    int column = (x << format->w_sub[c]) + (crop ? crop->x : 0);
    int row = (y << format->h_sub[c]) + (crop ? crop->y : 0);
    int i = 4 * column + (c + 1) % 4;

    format->unpack_func (format, GST_VIDEO_PACK_FLAG_NONE, line, frame.data, frame.info.stride, 0,
        row, frame.info.width);
    int code = (bits == 8 ? ((guint8 *) line)[i] : line[i]) >> (bits - format->depth[c]);
    if (code != SAMPLE (picture, c, x, y))
      ck_abort_msg ("%s: component %d at (%d, %d) unpacks to %d", format->name, c, x, y, code);
  }
  gst_video_frame_unmap (&frame);
}

GST_START_TEST (test_buffers_hold_the_picture)
{
  g_autoptr (Picture) picture = picture_new_random (all_formats[__i__], 7, 5, NULL, 1);

  for (Layout layout = 0; layout < N_LAYOUTS; layout++) {
    g_autoptr (GstBuffer) buffer = picture_to_buffer (picture, layout);
    g_autoptr (Picture) output = filter_picture (picture, layout, "identity");

    assert_unpacks_to (buffer, picture);
    assert_pictures_equal (output, picture, "layout %d", layout);
    if (layout == LAYOUT_SEVERAL_MEMORIES)
      fail_unless_equals_int (gst_buffer_n_memory (buffer), picture->info.finfo->n_planes);
  }
}
GST_END_TEST

GST_START_TEST (test_matrices_match_videoconvert)
{
  const char *fields[] = { "colorimetry=bt601", "colorimetry=bt709", "colorimetry=bt2020",
    "colorimetry=1:4:0:0" };
  g_autoptr (Picture) rgb = picture_new_random (FORMAT (RGB), 16, 16, NULL, 2);
  g_autoptr (Picture) yuv = filter_picture (
      rgb, LAYOUT_DEFAULT, "videoconvert dither=none ! video/x-raw,format=Y444,%s", fields[__i__]);
  g_autoptr (Picture) expected = picture_copy (yuv);

  for (int i = 0; i < 16 * 16; i++) {
    double colour[3] = { rgb->samples[0][i], rgb->samples[1][i], rgb->samples[2][i] }, codes[3];

    colour_decode (&rgb->info, colour, colour);
    colour_encode (&yuv->info, colour, codes);
    colour_decode (&yuv->info, codes, colour);
    for (int c = 0; c < 3; c++) {
      expected->samples[c][i] = codes[c];
      g_assert_cmpfloat_with_epsilon (255 * colour[c], rgb->samples[c][i], 1e-9);
    }
  }
  /* videoconvert truncates, and has 8-bit coefficients. */
  assert_pictures_close (yuv, expected, 2.5, "%s", fields[__i__]);
}
GST_END_TEST

/* BT.2408 puts 203 nits at 58% of PQ and 75% of HLG; BT.2087 gives the matrix. */
GST_START_TEST (test_published_figures)
{
  double white[3] = { 203, 203, 203 }, red[3] = { 1, 0, 0 };

  g_assert_cmpfloat_with_epsilon (pq_from_nits (203), 0.58, 0.001);
  g_assert_cmpfloat_with_epsilon (pq_to_nits (pq_from_nits (203)), 203, 1e-6);
  colour_from_nits (GST_VIDEO_TRANSFER_ARIB_STD_B67, white);
  g_assert_cmpfloat_with_epsilon (white[1], 0.75, 0.001);
  colour_to_nits (GST_VIDEO_TRANSFER_ARIB_STD_B67, white);
  g_assert_cmpfloat_with_epsilon (white[1], 203, 1e-6);
  colour_convert_primaries (GST_VIDEO_COLOR_PRIMARIES_BT709, GST_VIDEO_COLOR_PRIMARIES_BT2020, red);
  g_assert_cmpfloat_with_epsilon (red[0], 0.6274, 1e-4);
  g_assert_cmpfloat_with_epsilon (red[1], 0.0691, 1e-4);
  g_assert_cmpfloat_with_epsilon (red[2], 0.0164, 1e-4);
}
GST_END_TEST

GST_START_TEST (test_errors_are_seen)
{
  g_autoptr (Pipeline) at_start = pipeline_new ("filesrc location=/no/such/file ! fakesink");
  g_autoptr (Pipeline) running = pipeline_new ("fakesrc ! identity error-after=2 ! fakesink");
  g_autoptr (Pipeline) refused = filter_new ("video/x-raw,format=NV12");
  g_autoptr (Picture) picture = picture_new (FORMAT (I420), 2, 2, NULL);

  pipeline_expect_error (at_start, "/no/such/file", NULL);
  pipeline_expect_error (running, "failed after", NULL);
  filter_push (refused, 0, picture, LAYOUT_DEFAULT);
  pipeline_expect_not_negotiated (refused);
}
GST_END_TEST

static Suite *
support_suite (void)
{
  Suite *suite = suite_create ("support");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_buffers_hold_the_picture, 0, N_ALL_FORMATS);
  tcase_add_loop_test (tcase, test_matrices_match_videoconvert, 0, 4);
  tcase_add_test (tcase, test_published_figures);
  tcase_add_test (tcase, test_errors_are_seen);
  return suite;
}

GST_CHECK_MAIN (support)
