/* cltransform, beside the stock elements, clconvert and a plain reference. */
#include "references/convert.h"
#include "support/support.h"

#define TILT "<1.1,0.2,-6,-0.1,1.2,-2,0.004,0.006,1>"
static const double tilt[9] = { 1.1, 0.2, -6, -0.1, 1.2, -2, 0.004, 0.006, 1 };

/* Between positions at which pixels' centres are whole numbers. */
static void
trace (const double m[9], double *x, double *y)
{
  double u = *x + 0.5, v = *y + 0.5, w = m[6] * u + m[7] * v + m[8];

  *x = (m[0] * u + m[1] * v + m[2]) / w - 0.5;
  *y = (m[3] * u + m[4] * v + m[5]) / w - 0.5;
}

/* Bilinear, with @fill well outside the picture and anything near its edge. */
static Picture *
reference_transform (const Picture *input, const double matrix[9], const double fill[3])
{
  const GstVideoInfo *info = &input->info;
  Picture *output = picture_copy (input);
  double codes[3];

  colour_encode (info, fill, codes);
  FOR_EACH_SAMPLE (output, c, x, y) {
    int across = info->finfo->w_sub[c], down = info->finfo->h_sub[c];
    double u = (x << across) +
        (info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED ? 0 : across / 2.0),
           v = (y << down) + down / 2.0;

    trace (matrix, &u, &v);

    double depth = MIN (MIN (u, info->width - 1 - u), MIN (v, info->height - 1 - v));
    SAMPLE (output, c, x, y) = depth > 2 ? picture_interpolate (input, c, u, v)
        : depth < -3                     ? codes[c]
                                         : NAN;
  }
  return output;
}

static const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (RGB), FORMAT (I422_10LE) };

static void
check_turn (GstVideoFormat format, int width, int height)
{
  g_autoptr (Picture) input = picture_new_random (format, width, height, "chroma-site=mpeg2", 1);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_PADDED,
      "cltransform angle=0.5 translation-x=3.5 translation-y=-2 fill-color=0xffff0000");
  double c = cos (0.5), s = sin (0.5), x = width / 2.0 + 3.5, y = height / 2.0 - 2;
  g_autoptr (Picture) expected = reference_transform (input,
      (double[]){ c, -s, width / 2.0 - c * x + s * y, s, c, height / 2.0 - s * x - c * y, 0, 0, 1 },
      (double[]){ 1, 0, 0 });

  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "a turn");
}

GST_START_TEST (test_turn)
{
  check_turn (formats[__i__], 61, 39);
}
GST_END_TEST

GST_START_TEST (test_wide_turn)
{
  check_turn (FORMAT (NV12), 256, 40);
}
GST_END_TEST

GST_START_TEST (test_perspective)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_CROPPED, "cltransform method=bilinear matrix=\"" TILT "\"");
  g_autoptr (Picture) expected = reference_transform (input, tilt, (double[]){ 0, 0, 0 });

  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "a tilt");
}
GST_END_TEST

/* With nothing outside the picture, no fill may show. */
GST_START_TEST (test_half_a_turn_is_exact)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 62, 38, "chroma-site=jpeg", 1);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
      "cltransform angle=%.15f method=%s", G_PI, __i__ ? "nearest-neighbour" : "auto");
  g_autoptr (Picture) expected = reference_convert (
      input, &input->info, (Conversion){ .direction = GST_VIDEO_ORIENTATION_180 });

  assert_pictures_close (output, expected, 0.01, "half a turn");
}
GST_END_TEST

static const struct {
  GstVideoFormat format;
  Method method;
  const char *name;
  GstVideoRectangle place;
} zooms[] = {
  { FORMAT (NV12), METHOD_CATROM, "auto", { 24, 12, 16, 24 } },
  { FORMAT (NV12), METHOD_CATROM, "auto", { -32, 18, 128, 12 } },
  { FORMAT (RGB), METHOD_LANCZOS, "lanczos", { 12, 4, 40, 40 } },
};

GST_START_TEST (test_zoom_is_as_a_scaler_makes_it)
{
  GstVideoRectangle place = zooms[__i__].place;
  g_autoptr (Picture) input = picture_new_random (zooms[__i__].format, 64, 48, NULL, 1);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "cltransform scale-x=%.15f scale-y=%.15f method=%s",
          place.w / 64.0, place.h / 48.0, zooms[__i__].name);
  g_autoptr (Picture) expected =
      reference_convert (input, &input->info, (Conversion){ zooms[__i__].method, .place = place });

  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "zoom %d", __i__);
}
GST_END_TEST

GST_START_TEST (test_shrunken_stripes_are_flat)
{
  static const char *const moves[] = { "angle=0.6 scale-x=0.125 scale-y=0.125",
    "angle=0.8 scale-x=0.125", "matrix=\"<8,1,-1024,0,4,-384,0.001,0.0005,0.808>\"" };
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 255, 256, NULL);

  FOR_EACH_SAMPLE (input, c, x, y)
    SAMPLE (input, c, x, y) = c > 0 ? 128 : round (128 + 100 * sin (2 * G_PI * x / 3.3));

  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "cltransform %s", moves[__i__]);
  for (int i = 0; i < 12 * 12; i++)
    fail_unless (fabs (SAMPLE (output, 0, 122 + i % 12, 122 + i / 12) - 128) <= 1, "%s: %g",
        moves[__i__], SAMPLE (output, 0, 122 + i % 12, 122 + i / 12));
}
GST_END_TEST

/* rotate takes the nearest pixel, so the picture is smooth. */
GST_START_TEST (test_turns_as_rotate_does)
{
  g_autoptr (Picture) input = picture_new (FORMAT (RGB), 64, 64, NULL);

  if (!have_element ("rotate"))
    return;
  FOR_EACH_SAMPLE (input, c, x, y)
    SAMPLE (input, c, x, y) = 2 * (c ? x : y);

  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT, "cltransform angle=0.7");
  g_autoptr (Picture) expected = filter_picture (input, LAYOUT_DEFAULT, "rotate angle=0.7");
  FOR_EACH_SAMPLE (expected, c, x, y)
    if (hypot (x - 32, y - 32) > 28)
      SAMPLE (expected, c, x, y) = NAN;
  assert_pictures_close (output, expected, 2, "rotate");
}
GST_END_TEST

GST_START_TEST (test_extremes)
{
  static const char *const moves[] = { "scale-x=0", "scale-x=1e-9 scale-y=1e-9 angle=1",
    "translation-x=1e6", "matrix=\"<1e30,0,0,0,1e30,0,0,0,1>\"" };
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "cltransform %s", moves[__i__]);

  for (int c = 0; c < 3; c++)
    picture_fill (input, c, c ? 128 : 16);
  assert_pictures_equal (output, input, "%s", moves[__i__]);
}
GST_END_TEST

GST_START_TEST (test_neutral_and_bad_settings)
{
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 61, 39, NULL);

  fail_unless (filter_passes_through (input, "cltransform"));
  filter_expect_refusal (input, "cltransform matrix=\"<1,0,0>\"", "matrix", "9 numbers");
  filter_expect_refusal (
      input, "cltransform matrix=\"<1,2,0,2,4,0,0,0,1>\"", "matrix", "no inverse");
}
GST_END_TEST

static Suite *
cltransform_suite (void)
{
  Suite *suite = suite_create ("cltransform");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_turn, 0, G_N_ELEMENTS (formats));
  tcase_add_test (tcase, test_wide_turn);
  tcase_add_test (tcase, test_perspective);
  tcase_add_loop_test (tcase, test_half_a_turn_is_exact, 0, 2);
  tcase_add_loop_test (tcase, test_zoom_is_as_a_scaler_makes_it, 0, G_N_ELEMENTS (zooms));
  tcase_add_loop_test (tcase, test_shrunken_stripes_are_flat, 0, 3);
  tcase_add_test (tcase, test_turns_as_rotate_does);
  tcase_add_loop_test (tcase, test_extremes, 0, 4);
  tcase_add_test (tcase, test_neutral_and_bad_settings);
  return suite;
}

GST_CHECK_MAIN (cltransform)
