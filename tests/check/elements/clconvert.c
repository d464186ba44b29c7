/* clconvert and clpad: pixels, and the caps that they choose. */
#include "references/convert.h"
#include "support/support.h"

static const char *const method_names[] = { "bilinear", "nearest-neighbour", "catrom", "lanczos" };

static void
check (const Picture *input, Layout layout, Conversion how, double tolerance, const char *caps)
{
  g_autoptr (Picture) output = filter_picture (input, layout,
      "clconvert method=%s dither=none video-direction=%d ! video/x-raw,%s",
      method_names[how.method], how.direction, caps);
  g_autoptr (Picture) expected = reference_convert (input, &output->info, how);

  assert_pictures_close (output, expected, tolerance, "%s by %s, direction %d, to %s",
      input->info.finfo->name, method_names[how.method], how.direction, caps);
}

/* Each format is the input once and the output once. */
GST_START_TEST (test_every_format)
{
  g_autoptr (Picture) input = picture_new_random (all_formats[__i__], 37, 21, NULL, 1);
  g_autofree char *caps = g_strdup_printf (
      "format=%s", gst_video_format_to_string (all_formats[(5 * __i__ + 23) % N_ALL_FORMATS]));

  for (Layout layout = 0; layout < N_LAYOUTS; layout++)
    check (input, layout, (Conversion){ 0 }, TOLERANCE_ROUNDING, caps);
}
GST_END_TEST

GST_START_TEST (test_every_matrix_range_and_depth)
{
  const GstVideoFormat format =
      (GstVideoFormat[]){ FORMAT (NV12), FORMAT (P010_10LE), FORMAT (Y444_16LE) }[__i__];
  const GstVideoColorMatrix matrices[] = { GST_VIDEO_COLOR_MATRIX_BT601,
    GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_BT2020 };

  for (int i = 0; i < 6; i++) {
    g_autofree char *fields = g_strdup_printf ("colorimetry=%d:%d:5:1,chroma-site=%s", 1 + i % 2,
        matrices[i / 2], i % 3 ? "mpeg2" : "jpeg");
    g_autofree char *caps =
        g_strdup_printf ("format=%s,%s", gst_video_format_to_string (format), fields);
    g_autoptr (Picture) yuv = picture_new_random (format, 38, 20, fields, i + 1);
    g_autoptr (Picture) rgb =
        picture_new_random (FORMAT (RGBA64_LE), 38, 20, "colorimetry=1:1:5:1", i + 1);

    check (yuv, LAYOUT_DEFAULT, (Conversion){ 0 }, TOLERANCE_ROUNDING, "format=RGBA64_LE");
    check (rgb, LAYOUT_DEFAULT, (Conversion){ 0 }, TOLERANCE_ROUNDING, caps);
  }
}
GST_END_TEST

static const struct {
  GstVideoFormat format;
  const char *from, *to;
} colour_cases[] = {
  { FORMAT (NV12), "colorimetry=2:4:5:1", "colorimetry=bt709" },
  { FORMAT (NV12), "colorimetry=1:3:5:1", "colorimetry=bt709" },
  { FORMAT (NV12), "colorimetry=bt601", "colorimetry=bt709" },
  { FORMAT (NV12), "chroma-site=jpeg", "chroma-site=cosited" },
  { FORMAT (RGBA), NULL, "format=NV12,chroma-site=cosited" },
  { FORMAT (RGBA), NULL, "format=P010_10LE,colorimetry=bt2100-pq" },
  { FORMAT (YUY2), NULL, "format=I420" },
};

GST_START_TEST (test_colour_is_converted)
{
  g_autoptr (Picture) input =
      picture_new_random (colour_cases[__i__].format, 37, 21, colour_cases[__i__].from, 1);

  check (input, LAYOUT_PADDED, (Conversion){ 0 }, 1, colour_cases[__i__].to);
}
GST_END_TEST

/* Wide enough for a CPU to take sixteen pixels at a time, and for the builds that rely on whole
 * runs. */
GST_START_TEST (test_wide_frames_to_rgb)
{
  const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (I420), FORMAT (P010_10LE),
    FORMAT (Y42B) };
  const char *const targets[] = { "format=RGBA", "format=BGRx", "format=ARGB", "format=BGRA" };

  for (Layout layout = 0; layout < N_LAYOUTS; layout++) {
    g_autoptr (Picture) input =
        picture_new_random (formats[__i__], layout == LAYOUT_DEFAULT ? 264 : 101, 9,
            layout % 2 ? "chroma-site=jpeg" : "chroma-site=mpeg2", 1);

    check (input, layout, (Conversion){ 0 }, TOLERANCE_ROUNDING, targets[__i__]);
  }
}
GST_END_TEST

GST_START_TEST (test_a_new_layout_is_exact)
{
  const GstVideoFormat pairs[][2] = { { FORMAT (NV12), FORMAT (YV12) },
    { FORMAT (YUY2), FORMAT (NV16) }, { FORMAT (P010_10LE), FORMAT (I420_10LE) } };
  g_autoptr (Picture) input = picture_new_random (pairs[__i__][0], 37, 21, NULL, 1);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_CROPPED, "clconvert method=lanczos ! video/x-raw,format=%s",
          gst_video_format_to_string (pairs[__i__][1]));

  FOR_EACH_SAMPLE (input, c, x, y)
    fail_unless (
        SAMPLE (input, c, x, y) == SAMPLE (output, c, x, y), "component %d at (%d, %d)", c, x, y);
}
GST_END_TEST

GST_START_TEST (test_scaling)
{
  const int sizes[][2] = { { 61, 45 }, { 19, 11 }, { 1, 1 }, { 5, 70 } };
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 43, 31, "chroma-site=mpeg2", 1);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    g_autofree char *caps = g_strdup_printf (
        "format=%s,width=%d,height=%d", i % 2 ? "NV12" : "RGBA", sizes[i / 2][0], sizes[i / 2][1]);

    check (input, i % N_LAYOUTS, (Conversion){ __i__ }, TOLERANCE_ROUNDING, caps);
  }
}
GST_END_TEST

GST_START_TEST (test_directions)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (I420), 42, 30, NULL, 1);
  g_autoptr (Picture) ours =
      filter_picture (input, LAYOUT_PADDED, "clconvert video-direction=%d", __i__);
  g_autoptr (Picture) stock =
      filter_picture (input, LAYOUT_DEFAULT, "videoflip video-direction=%d", __i__);

  assert_pictures_equal (ours, stock, "direction %d", __i__);
  check (input, LAYOUT_CROPPED, (Conversion){ METHOD_BILINEAR, __i__ }, TOLERANCE_ROUNDING,
      "width=27,height=53");
  check (input, LAYOUT_CROPPED, (Conversion){ METHOD_LANCZOS, __i__ }, TOLERANCE_ROUNDING,
      "width=27,height=53");
}
GST_END_TEST

/* Thirty frames, so that the pool recycles. */
GST_START_TEST (test_borders)
{
  g_autoptr (Pipeline) filter =
      filter_new ("clconvert ! video/x-raw,width=128,height=72,pixel-aspect-ratio=1/1");
  g_autoptr (Picture) input = picture_new_random (__i__ == 2 ? FORMAT (P010_10LE) : FORMAT (NV12),
      64, 48, __i__ == 1 ? "colorimetry=1:4:5:1" : NULL, 1);
  g_autoptr (Picture) expected = NULL;

  for (int frame = 0; frame < 30; frame++) {
    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    g_autoptr (Picture) output = filter_pull (filter);

    if (!expected)
      expected = reference_convert (
          input, &output->info, (Conversion){ METHOD_CATROM, .place = { 16, 0, 96, 72 } });
    assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "frame %d", frame);
    fail_unless_equals_int (SAMPLE (output, 0, 15, 9), ((int[]){ 16, 0, 64 })[__i__]);
    fail_unless_equals_int (SAMPLE (output, 2, 56, 9), ((int[]){ 128, 128, 512 })[__i__]);
  }
}
GST_END_TEST

GST_START_TEST (test_pad)
{
  g_autoptr (Picture) input = picture_new_random (representative_formats[__i__], 37, 21, NULL, 1);

  for (int left = 6; left <= 6 + (__i__ == 0); left++) {
    g_autoptr (Picture) output = filter_picture (
        input, LAYOUT_CROPPED, "clpad left=%d top=4 right=3 bottom=11 color=0xffff8000", left);
    g_autoptr (Picture) expected = reference_convert (input, &output->info,
        (Conversion){ .place = { left, 4, 37, 21 }, .border = { 1, 128 / 255.0, 0 } });

    fail_unless (output->info.width == 40 + left && output->info.height == 36);
    assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "left=%d", left);
  }
}
GST_END_TEST

GST_START_TEST (test_pad_past_the_limit)
{
  g_autoptr (Pipeline) filter = filter_new ("clpad left=16384");
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  filter_end (filter);
  pipeline_expect_not_negotiated (filter);
}
GST_END_TEST

GST_START_TEST (test_fields_are_scaled_apart)
{
  g_autoptr (Picture) input = picture_new (
      FORMAT (GRAY8), 16, 486, "interlace-mode=interleaved,field-order=top-field-first");

  FOR_EACH_SAMPLE (input, c, x, y)
    SAMPLE (input, c, x, y) = y % 2 ? 0 : 255;
  for (int flipped = 0; flipped < 2; flipped++) {
    g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
        "clconvert method=%s video-direction=%s ! video/x-raw,width=16,height=576",
        method_names[__i__], flipped ? "vert" : "identity");

    FOR_EACH_SAMPLE (output, c, x, y)
      fail_unless_equals_int (SAMPLE (output, c, x, y), (y + flipped) % 2 ? 0 : 255);
    fail_unless_equals_int (GST_VIDEO_INFO_FIELD_ORDER (&output->info),
        flipped ? GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST : GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST);
  }
}
GST_END_TEST

GST_START_TEST (test_a_free_dimension_keeps_the_shape)
{
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 854, 480, NULL);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "clconvert ! video/x-raw,height=722");

  fail_unless_equals_int (output->info.width, 1284);
  fail_unless (output->info.par_n == output->info.par_d);
  fail_unless_equals_int (output->info.colorimetry.matrix, GST_VIDEO_COLOR_MATRIX_BT601);
}
GST_END_TEST

GST_START_TEST (test_least_lossy_format_is_chosen)
{
  g_autoptr (Picture) input = picture_new (FORMAT (P010_10LE), 8, 8, NULL);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
      "clconvert ! video/x-raw,format={GRAY8,NV12,RGBA,I420_10LE,Y444_16LE}");

  fail_unless_equals_string (output->info.finfo->name, "I420_10LE");
}
GST_END_TEST

static GstPadProbeReturn
keep_orientation (GstPad *pad, GstPadProbeInfo *info, gpointer orientation)
{
  GstTagList *tags;

  if (GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (info)) == GST_EVENT_TAG) {
    gst_event_parse_tag (GST_PAD_PROBE_INFO_EVENT (info), &tags);
    g_clear_pointer ((char **) orientation, g_free);
    gst_tag_list_get_string (tags, GST_TAG_IMAGE_ORIENTATION, orientation);
  }
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_orientation_tag)
{
  g_autofree char *tag = NULL;
  g_autoptr (Pipeline) filter =
      filter_new ("taginject tags=image-orientation=rotate-90 ! clconvert video-direction=%s",
          __i__ ? "auto" : "90r");
  g_autoptr (Picture) input = picture_new_random (FORMAT (I420), 42, 30, NULL, 1);
  g_autoptr (Picture) expected =
      filter_picture (input, LAYOUT_DEFAULT, "videoflip video-direction=90r");

  gst_pad_add_probe (pipeline_get (filter, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, keep_orientation, &tag, NULL);
  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  g_autoptr (Picture) output = filter_pull (filter);
  assert_pictures_equal (output, expected, "upright");
  fail_unless_equals_string (tag, __i__ ? "rotate-0" : "rotate-90");
}
GST_END_TEST

/* By default, wherever depth is lost. */
static const char *const losing_depth[] = { "clconvert", "clconvert dither=bayer", "clcompositor",
  "clcompositor sink_0::width=32" };

GST_START_TEST (test_dither_keeps_the_mean)
{
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY16_LE), 16, 16, NULL);
  double sum = 0;

  picture_fill (input, 0, 100.25 * 257);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "%s ! video/x-raw,format=GRAY8", losing_depth[__i__]);
  FOR_EACH_SAMPLE (output, c, x, y)
    sum += SAMPLE (output, c, x, y);
  fail_unless_equals_float (sum / (16 * output->info.width), 100.25);
}
GST_END_TEST

static Suite *
clconvert_suite (void)
{
  Suite *suite = suite_create ("clconvert");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_every_format, 0, N_ALL_FORMATS);
  tcase_add_loop_test (tcase, test_every_matrix_range_and_depth, 0, 3);
  tcase_add_loop_test (tcase, test_colour_is_converted, 0, G_N_ELEMENTS (colour_cases));
  tcase_add_loop_test (tcase, test_wide_frames_to_rgb, 0, 4);
  tcase_add_loop_test (tcase, test_a_new_layout_is_exact, 0, 3);
  tcase_add_loop_test (tcase, test_scaling, 0, 4);
  tcase_add_loop_test (tcase, test_directions, 0, 8);
  tcase_add_loop_test (tcase, test_borders, 0, 3);
  tcase_add_loop_test (tcase, test_pad, 0, N_REPRESENTATIVE_FORMATS);
  tcase_add_test (tcase, test_pad_past_the_limit);
  tcase_add_loop_test (tcase, test_fields_are_scaled_apart, 0, 4);
  tcase_add_test (tcase, test_a_free_dimension_keeps_the_shape);
  tcase_add_test (tcase, test_least_lossy_format_is_chosen);
  tcase_add_loop_test (tcase, test_orientation_tag, 0, 2);
  tcase_add_loop_test (tcase, test_dither_keeps_the_mean, 0, G_N_ELEMENTS (losing_depth));
  return suite;
}

GST_CHECK_MAIN (clconvert)
