/* cloverlay: its pixels and the properties of its pads. mixing.c has its timing. */
#include "references/overlay.h"
#include "support/support.h"

/* Noise that every colour space can show, so that no result depends on where it is clipped. A third
 * of its pixels are clear or opaque. */
static Picture *
overlay_new (GstVideoFormat format, int width, int height, const char *fields)
{
  Picture *overlay = picture_new_random (format, width, height, fields, 100 + format);

  FOR_EACH_SAMPLE (overlay, c, x, y) {
    double max = picture_max (overlay, c), *sample = &SAMPLE (overlay, c, x, y);

    if (c == COMPONENT_ALPHA)
      *sample = CLAMP (round (1.5 * *sample - max / 4), 0, max);
    else if (GST_VIDEO_INFO_IS_YUV (&overlay->info))
      *sample = round (max / 2 + (*sample - max / 2) * (c == 0 ? 0.4 : 0.2));
  }
  return overlay;
}

static char *
launch_line (Placement p)
{
  return g_strdup_printf (
      "cloverlay overlay_0::xpos=%d overlay_0::ypos=%d overlay_0::width=%d overlay_0::height=%d "
      "overlay_0::alpha=%g overlay_0::premultiplied=%d overlay_0::method=bilinear",
      p.x, p.y, p.width, p.height, 1 - p.transparency, p.premultiplied);
}

static Picture *
blend (const Picture *video, const Picture *overlay, Placement placement, Layout layout)
{
  g_autofree char *line = launch_line (placement);

  return filter_pictures (video, layout, line, "overlay_0", overlay, NULL);
}

static void
check_blend (const Picture *video, const Picture *overlay, Placement placement, Layout layout)
{
  g_autoptr (Picture) output = blend (video, overlay, placement, layout);
  g_autoptr (Picture) expected = reference_overlay (video, overlay, placement);
  g_autofree char *line = launch_line (placement);

  if (picture_max (overlay, 0) > picture_max (video, 0))
    picture_dither (expected);
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s %dx%d, layout %d, %s",
      overlay->info.finfo->name, overlay->info.width, overlay->info.height, layout, line);
  fail_unless (gst_video_info_is_equal (&output->info, &video->info), "the caps changed");
}

/* Each format is the video once and the overlay once. The step mixes YUV, RGB and depths. */
GST_START_TEST (test_every_format)
{
  g_autoptr (Picture) video = picture_new_random (all_formats[__i__], 61, 39, NULL, 1);
  g_autoptr (Picture) overlay =
      overlay_new (all_formats[(7 * __i__ + 23) % N_ALL_FORMATS], 35, 22, NULL);

  check_blend (video, overlay, (Placement){ 4, 6 }, LAYOUT_DEFAULT);
  check_blend (video, overlay, (Placement){ 7, 3, .transparency = 0.25 }, LAYOUT_PADDED);
  check_blend (video, overlay, (Placement){ -3, -6 }, LAYOUT_CROPPED);
  check_blend (video, overlay, (Placement){ 40, 25 }, LAYOUT_SEVERAL_MEMORIES);
}
GST_END_TEST

static const GstVideoFormat common_formats[] = { FORMAT (I420), FORMAT (NV12), FORMAT (P010_10LE),
  FORMAT (RGBA) };

GST_START_TEST (test_positions_are_clipped)
{
  const Placement places[] = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 41, 41 }, { -31, -17 }, { 300, 230 },
    { 319, 239 }, { -90, -68 }, { 320, 0 }, { -91, 0 }, { 5000, 5000 } };
  g_autoptr (Picture) video = picture_new_random (common_formats[__i__], 320, 240, NULL, 1);
  g_autoptr (Picture) logo = overlay_new (FORMAT (RGBA), 91, 69, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    check_blend (video, logo, places[i], LAYOUT_DEFAULT);
}
GST_END_TEST

GST_START_TEST (test_extreme_sizes)
{
  g_autoptr (Picture) dot = picture_new_random (FORMAT (NV12), 1, 1, NULL, 1);
  g_autoptr (Picture) strip = picture_new_random (FORMAT (NV12), 16384, 3, NULL, 2);
  g_autoptr (Picture) speck = overlay_new (FORMAT (RGBA), 1, 1, NULL);
  g_autoptr (Picture) banner = overlay_new (FORMAT (RGBA), 16384, 2, NULL);

  picture_fill (speck, COMPONENT_ALPHA, 200);
  check_blend (dot, speck, (Placement){ 0 }, LAYOUT_DEFAULT);
  check_blend (dot, banner, (Placement){ -9000, -1 }, LAYOUT_DEFAULT);
  check_blend (strip, speck, (Placement){ 16383, 2 }, LAYOUT_DEFAULT);
  check_blend (strip, banner, (Placement){ 1, 1 }, LAYOUT_DEFAULT);
}
GST_END_TEST

/* Whatever range the properties have, its ends must not overflow into the frame. */
GST_START_TEST (test_extreme_positions)
{
  g_autoptr (Pipeline) filter = filter_new ("cloverlay");
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 32, 32, NULL, 1);
  g_autoptr (Picture) logo = overlay_new (FORMAT (RGBA), 16, 16, NULL);

  filter_push (filter, filter_add_input (filter, "overlay_0"), logo, LAYOUT_DEFAULT);
  filter_end_input (filter, 1);

  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (pipeline_get (filter, "cloverlay"), "overlay_0");
  GParamSpecInt *range =
      G_PARAM_SPEC_INT (g_object_class_find_property (G_OBJECT_GET_CLASS (pad), "xpos"));
  const int places[][2] = { { range->minimum, 0 }, { range->maximum, 0 }, { 0, range->minimum },
    { 0, range->maximum } };
  for (guint i = 0; i < G_N_ELEMENTS (places); i++) {
    g_object_set (pad, "xpos", places[i][0], "ypos", places[i][1], NULL);
    filter_push (filter, 0, video, LAYOUT_DEFAULT);
    g_autoptr (Picture) output = filter_pull (filter);
    assert_pictures_equal (output, video, "at (%d, %d)", places[i][0], places[i][1]);
  }
}
GST_END_TEST

GST_START_TEST (test_alpha_0_changes_nothing)
{
  g_autoptr (Picture) video = picture_new_random (common_formats[__i__], 61, 39, NULL, 1);
  g_autoptr (Picture) logo = overlay_new (FORMAT (RGBA), 35, 22, NULL);
  g_autoptr (Picture) faded =
      blend (video, logo, (Placement){ 3, 3, .transparency = 1 }, LAYOUT_PADDED);

  assert_pictures_equal (faded, video, "alpha=0 on the pad");
  picture_fill (logo, COMPONENT_ALPHA, 0);
  if (video->n_components > COMPONENT_ALPHA)
    SAMPLE (video, COMPONENT_ALPHA, 5, 5) = 0;
  g_autoptr (Picture) clear = blend (video, logo, (Placement){ 3, 3 }, LAYOUT_PADDED);
  assert_pictures_equal (clear, video, "clear pixels");
}
GST_END_TEST

/* Even for code values that are no colour. */
GST_START_TEST (test_opaque_overlay_is_exact)
{
  g_autoptr (Picture) video = picture_new_random (common_formats[__i__], 61, 39, NULL, 1);
  g_autoptr (Picture) overlay = picture_new_random (common_formats[__i__], 61, 39, NULL, 2);

  if (overlay->n_components > COMPONENT_ALPHA)
    picture_fill (overlay, COMPONENT_ALPHA, 255);
  g_autoptr (Picture) output = blend (video, overlay, (Placement){ 0 }, LAYOUT_DEFAULT);
  assert_pictures_equal (output, overlay, "opaque");
}
GST_END_TEST

GST_START_TEST (test_a420_in_several_memories)
{
  g_autoptr (Picture) video = picture_new_random (common_formats[__i__], 61, 39, NULL, 1);
  g_autoptr (Picture) left =
      overlay_new (FORMAT (A420), 35, 21, "colorimetry=bt709,chroma-site=mpeg2");
  g_autoptr (Picture) centred =
      overlay_new (FORMAT (A420), 35, 21, "colorimetry=bt709,chroma-site=jpeg");

  check_blend (video, left, (Placement){ 8, 4 }, LAYOUT_SEVERAL_MEMORIES);
  check_blend (video, centred, (Placement){ 9, 5 }, LAYOUT_SEVERAL_MEMORIES);
}
GST_END_TEST

static Picture *
flat_rgba (double grey, double alpha)
{
  Picture *picture = picture_new (FORMAT (RGBA), 8, 8, NULL);

  for (int c = 0; c < 4; c++)
    picture_fill (picture, c, c == COMPONENT_ALPHA ? alpha : grey);
  return picture;
}

GST_START_TEST (test_half_white_over_white_is_white)
{
  g_autoptr (Picture) white = flat_rgba (255, 255);
  g_autoptr (Picture) straight = flat_rgba (255, 128);
  g_autoptr (Picture) multiplied = flat_rgba (128, 128);
  g_autoptr (Picture) first = blend (white, straight, (Placement){ 0 }, LAYOUT_DEFAULT);
  g_autoptr (Picture) second =
      blend (white, multiplied, (Placement){ .premultiplied = TRUE }, LAYOUT_DEFAULT);

  assert_pictures_equal (first, white, "straight");
  assert_pictures_equal (second, white, "premultiplied");
}
GST_END_TEST

GST_START_TEST (test_premultiplied)
{
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) logo = overlay_new (FORMAT (RGBA), 35, 22, NULL);

  FOR_EACH_SAMPLE (logo, c, x, y)
    if (c != COMPONENT_ALPHA)
      SAMPLE (logo, c, x, y) =
          round (SAMPLE (logo, c, x, y) * SAMPLE (logo, COMPONENT_ALPHA, x, y) / 255);
  check_blend (video, logo, (Placement){ 3, 4, .premultiplied = TRUE }, LAYOUT_DEFAULT);
  check_blend (video, logo, (Placement){ 3, 4, 50, 30, 0.5, TRUE }, LAYOUT_DEFAULT);
}
GST_END_TEST

static const GstVideoFormat scaled_formats[] = { FORMAT (RGBA), FORMAT (NV12), FORMAT (UYVY) };

GST_START_TEST (test_wide_scaled)
{
  const Placement places[] = { { 3, 2, 50, 33 }, { 8, 8, 11, 7 }, { -20, -9, 100, 0 },
    { 5, 5, 0, 1 }, { 5, 5, 35, 22 }, { -900, -700, 2000, 1500 } };
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) logo = overlay_new (scaled_formats[__i__], 35, 22, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    check_blend (video, logo, places[i], i % N_LAYOUTS);
}
GST_END_TEST

/* Each row of the layer's chroma falls on one of the video's, but must still be repeated across.
 * Its rows are alike, since devices differ in how they interpolate between them. */
GST_START_TEST (test_wide_chroma_is_repeated_across)
{
  g_autoptr (Picture) video = picture_new_random (FORMAT (UYVY), 62, 39, NULL, 1);
  g_autoptr (Picture) logo = overlay_new (FORMAT (NV12), 36, 24, NULL);

  FOR_EACH_SAMPLE (logo, c, x, y)
    if (c > 0)
      SAMPLE (logo, c, x, y) = SAMPLE (logo, c, x, 0);
  check_blend (video, logo, (Placement){ 4, 4, 36, 12 }, LAYOUT_DEFAULT);
}
GST_END_TEST

/* The last block of a field can lack a row, or its chroma. After clupload it is drawn in place,
 * where a simulator can see a read of the other field's row. */
GST_START_TEST (test_interlaced_to_the_last_row)
{
  g_autoptr (Picture) video =
      picture_new_random (FORMAT (NV12), 32, 12 + __i__, "interlace-mode=interleaved", 1);
  g_autoptr (Picture) layer = picture_new (FORMAT (NV12), 32, 20, NULL);

  for (int c = 0; c < 3; c++)
    picture_fill (layer, c, c ? 128 : 235);

  g_autoptr (Picture) expected =
      reference_overlay (video, layer, (Placement){ .transparency = 0.5 });
  g_autoptr (Picture) output = filter_picture (video, LAYOUT_DEFAULT,
      "clupload ! cloverlay name=o overlay_0::alpha=0.5 videotestsrc num-buffers=1 pattern=white ! "
      "video/x-raw,format=NV12,width=32,height=20 ! o.overlay_0 o.");
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%d rows", video->info.height);
}
GST_END_TEST

static const struct {
  GstVideoFormat video_format, overlay_format;
  const char *video_fields, *overlay_fields;
} colour_cases[] = {
  { FORMAT (NV12), FORMAT (RGBA), "colorimetry=bt709", NULL },
  { FORMAT (NV12), FORMAT (RGBA), "colorimetry=1:4:5:1", NULL },
  { FORMAT (NV12), FORMAT (RGBA), "colorimetry=bt601", "colorimetry=2:1:7:1" },
  { FORMAT (NV12), FORMAT (NV12), "colorimetry=bt709", "colorimetry=1:4:5:4" },
  { FORMAT (P010_10LE), FORMAT (RGBA), "colorimetry=bt2020-10", NULL },
  { FORMAT (P010_10LE), FORMAT (RGBA), "colorimetry=bt2100-pq", NULL },
  { FORMAT (P010_10LE), FORMAT (RGBA), "colorimetry=bt2100-hlg", NULL },
  { FORMAT (P010_10LE), FORMAT (P010_10LE), "colorimetry=bt2100-pq", "colorimetry=bt2100-pq" },
};

GST_START_TEST (test_colour_is_converted)
{
  g_autoptr (Picture) video = picture_new_random (
      colour_cases[__i__].video_format, 61, 39, colour_cases[__i__].video_fields, 1);
  g_autoptr (Picture) overlay =
      overlay_new (colour_cases[__i__].overlay_format, 35, 22, colour_cases[__i__].overlay_fields);

  check_blend (video, overlay, (Placement){ 7, 4 }, LAYOUT_DEFAULT);
}
GST_END_TEST

/* BT.2408 gives the 10-bit codes of 203 nits. */
GST_START_TEST (test_white_on_hdr_is_203_nits)
{
  g_autoptr (Picture) video = picture_new (
      FORMAT (P010_10LE), 8, 8, __i__ ? "colorimetry=bt2100-hlg" : "colorimetry=bt2100-pq");
  g_autoptr (Picture) white = flat_rgba (255, 255);
  g_autoptr (Picture) output = blend (video, white, (Placement){ 0 }, LAYOUT_DEFAULT);

  for (int c = 0; c < 3; c++)
    picture_fill (video, c, c > 0 ? 512 : __i__ ? 721 : 573);
  assert_pictures_equal (output, video, "white");
}
GST_END_TEST

GST_START_TEST (test_zorder)
{
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) logo = overlay_new (FORMAT (RGBA), 35, 22, NULL);
  g_autoptr (Picture) inset = overlay_new (FORMAT (NV12), 20, 30, NULL);
  g_autoptr (Picture) with_logo = reference_overlay (video, logo, (Placement){ 0 });
  g_autoptr (Picture) with_inset = reference_overlay (video, inset, (Placement){ 0 });
  g_autoptr (Picture) inset_on_top = reference_overlay (with_logo, inset, (Placement){ 0 });
  g_autoptr (Picture) logo_on_top = reference_overlay (with_inset, logo, (Placement){ 0 });
  g_autoptr (Picture) by_default = filter_pictures (
      video, LAYOUT_DEFAULT, "cloverlay", "overlay_0", logo, "overlay_1", inset, NULL);
  g_autoptr (Picture) reordered =
      filter_pictures (video, LAYOUT_DEFAULT, "cloverlay overlay_0::zorder=9 overlay_1::zorder=2",
          "overlay_0", logo, "overlay_1", inset, NULL);

  assert_pictures_close (by_default, inset_on_top, TOLERANCE_ROUNDING, "in the order of the pads");
  assert_pictures_close (reordered, logo_on_top, TOLERANCE_ROUNDING, "by zorder");
}
GST_END_TEST

/* It may draw in place only on a frame that nobody else can see. */
GST_START_TEST (test_shared_frames_are_not_drawn_on)
{
  g_autoptr (Pipeline) filter =
      filter_new ("clupload ! tee name=t ! queue ! cldownload ! appsink name=clean sync=false "
                  "videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=16,height=16 ! "
                  "o.overlay_0 t. ! queue ! cloverlay name=o");
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (GstBuffer) buffer = picture_to_buffer (video, LAYOUT_DEFAULT);

  filter_push_buffer (filter, 0, gst_buffer_copy (buffer), &video->info);
  filter_end (filter);

  g_autoptr (Picture) drawn = filter_pull (filter);
  g_autoptr (GstSample) sample = pipeline_pull (filter, "clean");
  g_autoptr (Picture) other_branch = picture_from_sample (sample);
  g_autoptr (Picture) original = picture_from_buffer (buffer, &video->info);
  fail_unless (isfinite (picture_psnr (drawn, video, 0)), "nothing was drawn");
  assert_pictures_equal (other_branch, video, "the other branch");
  assert_pictures_equal (original, video, "the application's buffer");
}
GST_END_TEST

/* imagefreeze pushes one memory again and again, so ink would build up on it. */
GST_START_TEST (test_repeated_frame_is_drawn_on_once)
{
  g_autoptr (Pipeline) filter = filter_new ("cloverlay");
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 64, 40, NULL, 1);
  g_autoptr (Picture) logo = overlay_new (FORMAT (RGBA), 35, 22, NULL);
  g_autoptr (Picture) expected = reference_overlay (video, logo, (Placement){ 0 });
  g_autoptr (GstBuffer) buffer = picture_to_buffer (video, LAYOUT_DEFAULT);

  filter_push (filter, filter_add_input (filter, "overlay_0"), logo, LAYOUT_DEFAULT);
  filter_end_input (filter, 1);
  for (int frame = 0; frame < 3; frame++) {
    filter_push_buffer (filter, 0, gst_buffer_copy (buffer), &video->info);
    g_autoptr (Picture) output = filter_pull (filter);
    assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "frame %d", frame);
  }
}
GST_END_TEST

GST_START_TEST (test_caps_change_on_both_pads)
{
  g_autoptr (Pipeline) filter = filter_new ("cloverlay");
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free);

  filter_add_input (filter, "overlay_0");
  for (int i = 0; i < 8; i++) {
    g_autoptr (Picture) video =
        picture_new_random (common_formats[i / 2], 40 + i / 2 * 9, 30, NULL, i + 1);
    g_autoptr (Picture) overlay =
        overlay_new (i % 3 ? FORMAT (RGBA) : FORMAT (A420), 30 - i, 9 + i, NULL);

    filter_push (filter, 0, video, LAYOUT_DEFAULT);
    filter_push (filter, 1, overlay, LAYOUT_DEFAULT);
    g_ptr_array_add (expected, reference_overlay (video, overlay, (Placement){ 0 }));
  }
  filter_end (filter);
  for (guint i = 0; i < expected->len; i++) {
    g_autoptr (Picture) output = filter_pull (filter);

    assert_pictures_close (output, expected->pdata[i], TOLERANCE_ROUNDING, "frame %u", i);
  }
}
GST_END_TEST

static Suite *
cloverlay_suite (void)
{
  Suite *suite = suite_create ("cloverlay");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_every_format, 0, N_ALL_FORMATS);
  tcase_add_loop_test (tcase, test_positions_are_clipped, 0, G_N_ELEMENTS (common_formats));
  tcase_add_test (tcase, test_extreme_sizes);
  tcase_add_test (tcase, test_extreme_positions);
  tcase_add_loop_test (tcase, test_alpha_0_changes_nothing, 0, G_N_ELEMENTS (common_formats));
  tcase_add_loop_test (tcase, test_opaque_overlay_is_exact, 0, G_N_ELEMENTS (common_formats));
  tcase_add_loop_test (tcase, test_a420_in_several_memories, 0, G_N_ELEMENTS (common_formats));
  tcase_add_test (tcase, test_half_white_over_white_is_white);
  tcase_add_test (tcase, test_premultiplied);
  tcase_add_loop_test (tcase, test_wide_scaled, 0, G_N_ELEMENTS (scaled_formats));
  tcase_add_test (tcase, test_wide_chroma_is_repeated_across);
  tcase_add_loop_test (tcase, test_interlaced_to_the_last_row, 0, 4);
  tcase_add_loop_test (tcase, test_colour_is_converted, 0, G_N_ELEMENTS (colour_cases));
  tcase_add_loop_test (tcase, test_white_on_hdr_is_203_nits, 0, 2);
  tcase_add_test (tcase, test_zorder);
  tcase_add_test (tcase, test_shared_frames_are_not_drawn_on);
  tcase_add_test (tcase, test_repeated_frame_is_drawn_on_once);
  tcase_add_test (tcase, test_caps_change_on_both_pads);
  return suite;
}

GST_CHECK_MAIN (cloverlay)
