/* The default scaler, wherever a picture changes its size: shapes, tones and fields included. */
#include "references/convert.h"
#include "references/overlay.h"
#include "support/support.h"

/* Each is several tiles, or takes its columns in several pieces. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the rows read best in this order. */
static const struct {
  GstVideoFormat format;
  int width, height;
  const char *caps;
  GstVideoOrientationMethod direction;
  GstVideoRectangle place;
} jobs[] = {
  { FORMAT (NV12), 528, 70, "width=264,height=35" },
  { FORMAT (NV12), 2048, 150, "width=5,height=9" },
  { FORMAT (NV12), 264, 30, "width=400,height=47" },
  { FORMAT (NV12), 300, 141, "width=39,height=83", GST_VIDEO_ORIENTATION_90R },
  { FORMAT (NV12), 1200, 20, "width=70,height=40,pixel-aspect-ratio=1/1", 0, { 0, 18, 70, 4 } },
  { FORMAT (RGBA), 264, 61, "width=71,height=37" },
  { FORMAT (RGBA), 900, 33, "width=9,height=11", GST_VIDEO_ORIENTATION_UR_LL },
  { FORMAT (BGRx), 264, 61, "format=I420,chroma-site=cosited,width=135,height=37" },
  { FORMAT (A420), 267, 61, "width=90,height=34" },
  { FORMAT (RGBA), 264, 61, "format=A420,width=90,height=34" },
  { FORMAT (P010_10LE), 264, 61, "format=RGBA64_LE,width=90,height=34" },
};

GST_START_TEST (test_wide_filter)
{
  g_autoptr (Picture) input =
      picture_new_random (jobs[__i__].format, jobs[__i__].width, jobs[__i__].height, NULL, 1);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
      "clconvert video-direction=%d ! video/x-raw,%s", jobs[__i__].direction, jobs[__i__].caps);
  g_autoptr (Picture) expected = reference_convert (input, &output->info,
      (Conversion){ METHOD_CATROM, jobs[__i__].direction, jobs[__i__].place });

  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s", jobs[__i__].caps);
}
GST_END_TEST

/* The picture is a few pixels in a large frame, and the weights must be those of the few. */
GST_START_TEST (test_extreme_pixel_shape)
{
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), 3840, 16, "pixel-aspect-ratio=1/10000");

  picture_fill (input, 0, 200);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
      "clconvert method=lanczos ! video/x-raw,width=3840,height=16,pixel-aspect-ratio=1/1");
  FOR_EACH_SAMPLE (output, c, x, y)
    fail_unless_equals_int (SAMPLE (output, c, x, y), x == 1919 || x == 1920 ? 200 : 0);
}
GST_END_TEST

/* Each shows its last input in 48×16 pixels, over or after a black one of that size. */
static const struct {
  const char *fragment, *pad;
} shrinkers[] = {
  { "clconvert ! video/x-raw,width=48,height=16" },
  { "cltonemap ! video/x-raw,width=48,height=16" },
  { "clcompositor sink_1::width=48 sink_1::height=16", "sink_1" },
  { "clcompositor sink_1::width=48 sink_1::height=16 sink_1::alpha=0.9999", "sink_1" },
  { "cloverlay overlay_0::width=48 overlay_0::height=16", "overlay_0" },
  { "clxfade duration=0", "sink_1" },
};

static Picture *
black_new (int width, int height, const char *fields)
{
  Picture *picture = picture_new (FORMAT (I420), width, height, fields);

  for (int c = 0; c < 3; c++)
    picture_fill (picture, c, c ? 128 : 16);
  return picture;
}

static Picture *
shrink (int index, const Picture *input, const char *fields)
{
  g_autoptr (Picture) black = black_new (48, 16, fields);

  if (!shrinkers[index].pad)
    return filter_picture (
        input, LAYOUT_DEFAULT, "%s,format=I420,%s", shrinkers[index].fragment, fields);
  return filter_pictures (
      black, LAYOUT_DEFAULT, shrinkers[index].fragment, shrinkers[index].pad, input, NULL);
}

GST_START_TEST (test_stripes_become_grey)
{
  g_autoptr (Picture) stripes = black_new (8 * 48, 8 * 16, "colorimetry=bt709");

  for (int y = 0; y < stripes->info.height; y++)
    for (int x = 0; x < stripes->info.width; x++)
      SAMPLE (stripes, 0, x, y) = 126 + 100 * sin (2 * G_PI * (x + y) / 3.3);

  g_autoptr (Picture) output = shrink (__i__, stripes, "colorimetry=bt709");
  for (int y = 2; y < 14; y++)
    for (int x = 2; x < 46; x++)
      fail_unless (fabs (SAMPLE (output, 0, x, y) - 126) <= 1, "%s: %g at (%d, %d)",
          shrinkers[__i__].fragment, SAMPLE (output, 0, x, y), x, y);
}
GST_END_TEST

GST_START_TEST (test_hdr_is_mapped_as_by_cltonemap)
{
  const double nits[] = { 100, 203, 400, 1000 }, codes[] = { 178, 213, 230, 235 };
  g_autoptr (Picture) patches = picture_new (FORMAT (P010_10LE), 96, 32, "colorimetry=bt2100-pq");

  FOR_EACH_SAMPLE (patches, c, x, y)
    SAMPLE (patches, c, x, y) = c ? 512 : 64 + 876 * pq_from_nits (nits[x / 24]);

  g_autoptr (Picture) output = shrink (__i__, patches, "colorimetry=bt709");
  for (int i = 0; i < 4; i++)
    fail_unless (fabs (SAMPLE (output, 0, 12 * i + 6, 8) - codes[i]) <= 1, "%s: %g nits are %g",
        shrinkers[__i__].fragment, nits[i], SAMPLE (output, 0, 12 * i + 6, 8));
}
GST_END_TEST

#define TOP_FIRST "colorimetry=bt709,interlace-mode=interleaved,field-order=top-field-first"
#define BOTTOM_FIRST "colorimetry=bt709,interlace-mode=interleaved,field-order=bottom-field-first"

static const double field_colours[2][3] = { { 63, 102, 240 }, { 32, 240, 118 } };

static Picture *
red_and_blue_new (int width, int height, const char *fields)
{
  Picture *picture = picture_new (FORMAT (I420), width, height, fields);

  FOR_EACH_SAMPLE (picture, c, x, y)
    SAMPLE (picture, c, x, y) = field_colours[y & 1][MIN (c, 2)];
  return picture;
}

GST_START_TEST (test_fields_stay_apart)
{
  g_autoptr (Picture) input = red_and_blue_new (114, 38, TOP_FIRST);
  g_autoptr (Picture) expected = red_and_blue_new (48, 16, TOP_FIRST);
  g_autoptr (Picture) output = shrink (__i__, input, TOP_FIRST);

  assert_pictures_equal (output, expected, "%s", shrinkers[__i__].fragment);
}
GST_END_TEST

/* Wherever a picture lies and whichever of its fields is first, that one goes into the first. */
GST_START_TEST (test_fields_keep_their_order_in_a_mix)
{
  const int top = __i__ % 4, swaps = __i__ / 4;
  g_autoptr (Picture) black = black_new (24, 24, TOP_FIRST);
  g_autoptr (Picture) input = red_and_blue_new (24, 16, swaps ? BOTTOM_FIRST : TOP_FIRST);
  g_autofree char *fragment = g_strdup_printf ("clcompositor sink_1::ypos=%d", top);
  g_autoptr (Picture) output =
      filter_pictures (black, LAYOUT_DEFAULT, fragment, "sink_1", input, NULL);

  fail_unless_equals_int (
      GST_VIDEO_INFO_FIELD_ORDER (&output->info), GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST);
  FOR_EACH_SAMPLE (output, c, x, y)
    if (y << (c > 0) >= 4 && y << (c > 0) < 16)
      fail_unless_equals_int (SAMPLE (output, c, x, y), field_colours[(y + swaps) % 2][c]);
}
GST_END_TEST

static const char *const recolourings[] = {
  "clconvert ! video/x-raw,colorimetry=2:4:5:1",
  "clconvert ! video/x-raw,format=RGBA ! clconvert ! video/x-raw,format=NV12,colorimetry=bt709",
  "clcompositor ! video/x-raw,format=RGBA",
  "clpad top=2 bottom=2",
};

GST_START_TEST (test_fields_stay_apart_in_new_colours)
{
  g_autoptr (Picture) input = red_and_blue_new (16, 22, TOP_FIRST);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
      "%s ! clconvert ! video/x-raw,format=RGB,colorimetry=1:1:5:1", recolourings[__i__]);

  FOR_EACH_SAMPLE (output, c, x, y)
    if (y >= 6 && y < 18)
      fail_unless (fabs (SAMPLE (output, c, x, y) - 255 * (c == 2 * (y % 2))) <= 3,
          "%s: component %d of row %d is %g", recolourings[__i__], c, y, SAMPLE (output, c, x, y));
}
GST_END_TEST

/* A tile that hides what is below is converted straight into the output, whose rest is kept. */
GST_START_TEST (test_tile_is_what_clconvert_makes)
{
  const GstVideoRectangle place =
      __i__ ? (GstVideoRectangle){ -10, 20, 90, 50 } : (GstVideoRectangle){ 6, 2, 30, 22 };
  g_autoptr (Picture) below = picture_new_random (FORMAT (NV12), 70, 50, NULL, 1);
  g_autoptr (Picture) tile = picture_new_random (FORMAT (I420), 131, 77, NULL, 2);
  g_autoptr (Picture) expected =
      reference_convert (tile, &below->info, (Conversion){ METHOD_CATROM, .place = place });
  g_autofree char *fragment = g_strdup_printf (
      "clcompositor sink_1::xpos=%d sink_1::ypos=%d sink_1::width=%d sink_1::height=%d ! "
      "video/x-raw,width=70,height=50",
      place.x, place.y, place.w, place.h);
  g_autoptr (Picture) output =
      filter_pictures (below, LAYOUT_PADDED, fragment, "sink_1", tile, NULL);

  FOR_EACH_SAMPLE (expected, c, x, y) {
    int u = (x << (c > 0)) - place.x, v = (y << (c > 0)) - place.y;

    if (u < 0 || v < 0 || u >= place.w || v >= place.h)
      SAMPLE (expected, c, x, y) = SAMPLE (below, c, x, y);
  }
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s", fragment);
}
GST_END_TEST

/* The logo is converted once, and again when it moves over the edge or is replaced. */
GST_START_TEST (test_logo_is_scaled_and_then_blended)
{
  g_autoptr (Pipeline) filter = filter_new ("cloverlay name=o");
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 70, 50, NULL, 1);
  g_autoptr (Picture) shape = picture_new (FORMAT (RGBA64_LE), 31, 19, NULL);

  filter_add_input (filter, "overlay_0");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (pipeline_get (filter, "o"), "overlay_0");
  for (int frame = 0; frame < 6; frame++) {
    g_autoptr (Picture) logo =
        picture_new_random (FORMAT (RGBA), 90, 41, "framerate=25/4", 1 + frame / 4);
    g_autoptr (Picture) scaled =
        reference_convert (logo, &shape->info, (Conversion){ METHOD_CATROM });
    Placement place = { frame < 2 ? 5 : -7, 3 };
    g_autoptr (Picture) expected = reference_overlay (video, scaled, place);

    g_object_set (pad, "xpos", place.x, "ypos", place.y, "width", 31, "height", 19, NULL);
    if (frame % 4 == 0)
      filter_push (filter, 1, logo, LAYOUT_DEFAULT);
    filter_push (filter, 0, video, LAYOUT_DEFAULT);

    g_autoptr (Picture) output = filter_pull (filter);
    assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "frame %d", frame);
  }
}
GST_END_TEST

static int
count_bright_columns (const Picture *picture)
{
  int count = 0;

  for (int x = 0; x < picture->info.width; x++)
    count += SAMPLE (picture, 0, x, 1) > 128;
  return count;
}

GST_START_TEST (test_pixel_shapes_are_honoured)
{
  g_autoptr (Picture) wide = black_new (90, 48, "pixel-aspect-ratio=2/1");
  g_autoptr (Picture) square = black_new (24, 24, NULL);

  picture_fill (square, 0, 235);

  g_autoptr (Picture) composed =
      filter_picture (wide, LAYOUT_DEFAULT, "clcompositor ! video/x-raw,pixel-aspect-ratio=2/1");
  g_autoptr (Picture) branded =
      filter_pictures (wide, LAYOUT_DEFAULT, "cloverlay", "overlay_0", square, NULL);
  g_autoptr (Picture) followed =
      filter_pictures (wide, LAYOUT_DEFAULT, "clxfade duration=0", "sink_1", square, NULL);

  fail_unless_equals_int (composed->info.width, 90);
  fail_unless_equals_int (count_bright_columns (branded), 12);
  fail_unless (abs (count_bright_columns (followed) - 24) <= 2);
}
GST_END_TEST

GST_START_TEST (test_real_video_is_near_lanczos)
{
  const char *path = media_file ("hevc_1080p_rot90_fullrange.mp4");

  if (!path || !have_element ("avdec_h265"))
    return;

  g_autoptr (Pipeline) decoder = pipeline_new (
      "filesrc location=%s ! qtdemux ! h265parse ! avdec_h265 ! appsink name=out max-buffers=1",
      path);
  g_autoptr (Picture) input = filter_pull (decoder);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "clconvert ! video/x-raw,width=640,height=360");
  g_autoptr (Picture) best =
      reference_convert (input, &output->info, (Conversion){ METHOD_LANCZOS });

  fail_unless (picture_psnr (output, best, 0) >= 45, "%g dB", picture_psnr (output, best, 0));
}
GST_END_TEST

#define TILE_SOURCE \
  "videotestsrc num-buffers=1 pattern=zone-plate kx2=%d ky2=9 kt=1 ! " \
  "video/x-raw,format=%s,width=96,height=48"

/* A GPU draws up to eight like tiles by one launch. The last lies over the one before it. */
GST_START_TEST (test_wide_wall)
{
  const char *format = __i__ ? "I420" : "NV12";
  g_autoptr (GString) line = g_string_new ("clcompositor name=c");
  const int left[] = { 0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 304 };

  for (guint i = 0; i < G_N_ELEMENTS (left); i++)
    g_string_append_printf (
        line, " sink_%u::xpos=%d sink_%u::width=32 sink_%u::height=16", i, left[i], i, i);
  g_string_append (line, " ! appsink name=out sync=false");
  for (guint i = 0; i < G_N_ELEMENTS (left); i++)
    g_string_append_printf (line, " " TILE_SOURCE " ! c.sink_%u", 3 + i, format, i);

  g_autoptr (Pipeline) pipeline = pipeline_new ("%s", line->str);
  pipeline_share_context (pipeline);

  g_autoptr (Picture) wall = filter_pull (pipeline);
  for (guint i = 0; i < G_N_ELEMENTS (left); i++) {
    g_autoptr (Pipeline) alone = pipeline_new (TILE_SOURCE
        " ! clconvert ! video/x-raw,width=32,height=16 ! appsink name=out sync=false",
        3 + i, format);

    pipeline_share_context (alone);
    g_autoptr (Picture) tile = filter_pull (alone);
    FOR_EACH_SAMPLE (tile, c, x, y) {
      if (i != 9 || x < 16 >> (c > 0))
        fail_unless_equals_int (
            SAMPLE (wall, c, x + (left[i] >> (c > 0)), y), SAMPLE (tile, c, x, y));
    }
  }
}
GST_END_TEST

static Suite *
scaling_suite (void)
{
  Suite *suite = suite_create ("scaling");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_wide_wall, 0, 2);
  tcase_add_loop_test (tcase, test_wide_filter, 0, G_N_ELEMENTS (jobs));
  tcase_add_test (tcase, test_extreme_pixel_shape);
  tcase_add_loop_test (tcase, test_stripes_become_grey, 0, G_N_ELEMENTS (shrinkers));
  tcase_add_loop_test (tcase, test_hdr_is_mapped_as_by_cltonemap, 0, G_N_ELEMENTS (shrinkers));
  tcase_add_loop_test (tcase, test_fields_stay_apart, 0, G_N_ELEMENTS (shrinkers));
  tcase_add_loop_test (tcase, test_fields_keep_their_order_in_a_mix, 0, 8);
  tcase_add_loop_test (
      tcase, test_fields_stay_apart_in_new_colours, 0, G_N_ELEMENTS (recolourings));
  tcase_add_loop_test (tcase, test_tile_is_what_clconvert_makes, 0, 2);
  tcase_add_test (tcase, test_logo_is_scaled_and_then_blended);
  tcase_add_test (tcase, test_pixel_shapes_are_honoured);
  tcase_add_test (tcase, test_real_video_is_near_lanczos);
  return suite;
}

GST_CHECK_MAIN (scaling)
