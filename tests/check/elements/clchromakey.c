/* clchromakey: what goes, what stays, and its formula. */
#include "references/recolour.h"
#include "support/support.h"

#define SETTINGS "color=0xff28b450 similarity=0.3 blend=0.5 spill=0.75"
static const double key[3] = { 40 / 255.0, 180 / 255.0, 80 / 255.0 };

/* The length and the angle of BT.709's chroma. */
static double
measure_chroma (const double rgb[3], double *angle)
{
  double y = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
  double cb = (rgb[2] - y) / 1.8556, cr = (rgb[0] - y) / 1.5748;

  *angle = atan2 (cr, cb);
  return hypot (cb, cr);
}

static void
apply_key (double rgba[4], gconstpointer unused)
{
  double key_angle, angle, unit = measure_chroma (key, &key_angle) / key[1];
  double length = measure_chroma (rgba, &angle) / unit;
  double along = length * cos (angle - key_angle), across = length * fabs (sin (angle - key_angle));
  double brightness = MAX (MAX (rgba[0], rgba[1]), MAX (rgba[2], 0.2 * key[1]));
  double distance = hypot (MAX (1 - along / brightness, 0), across / brightness);

  rgba[3] *= CLAMP ((distance - 0.3) / 0.5, 0, 1);
  for (int c = 0; c < 3; c++)
    rgba[c] -= 0.75 * MAX (along - across / tan (55 * G_PI / 180), 0) * (key[c] - key[0]) / key[1];
}

static const struct {
  GstVideoFormat in, out;
  const char *caps;
} cases[] = { { FORMAT (NV12), FORMAT (AYUV), "" },
  { FORMAT (I420), FORMAT (A420), ",format=A420" }, { FORMAT (BGRA), FORMAT (BGRA), "" },
  { FORMAT (P010_10LE), FORMAT (A444_10LE), "" } };

static void
check (int index, int width, int height)
{
  g_autoptr (Picture) input = picture_new_random (cases[index].in, width, height, NULL, 1);
  g_autoptr (Picture) output = filter_picture (
      input, LAYOUT_PADDED, "clchromakey " SETTINGS " ! video/x-raw%s", cases[index].caps);
  g_autoptr (Picture) expected = reference_recolour (input, &output->info, apply_key, NULL);

  fail_unless_equals_int (GST_VIDEO_INFO_FORMAT (&output->info), cases[index].out);
  assert_pictures_close (output, expected, 1, "case %d", index);
}

GST_START_TEST (test_formula)
{
  check (__i__, 61, 39);
}
GST_END_TEST

GST_START_TEST (test_wide_formula)
{
  check (0, 256, 10);
}
GST_END_TEST

/* Each row is one colour, from a quarter of its brightness to all of it, with the defaults. */
GST_START_TEST (test_uneven_screen_goes_and_the_rest_stays)
{
  static const double rows[][4] = { { 0, 1, 0, 0 }, { 0, 0.8, 0.25, 0 }, { 0.25, 0.8, 0.3, 0 },
    { 1, 1, 1, 1 }, { 0.1, 0.1, 0.1, 1 }, { 0.9, 0.65, 0.5, 1 }, { 1, 0.9, 0.1, 1 },
    { 0.1, 0.3, 0.9, 1 } };
  g_autoptr (Picture) input = picture_new (FORMAT (Y444_10LE), 16, G_N_ELEMENTS (rows),
      __i__ ? "colorimetry=bt2100-pq" : "colorimetry=bt709");

  FOR_EACH_SAMPLE (input, c, x, y) {
    double light = 0.25 + x / 20.0,
           rgb[3] = { rows[y][0] * light, rows[y][1] * light, rows[y][2] * light };

    signal_from_sdr (input->info.colorimetry.transfer, rgb);
    colour_encode (&input->info, rgb, rgb);
    SAMPLE (input, c, x, y) = round (rgb[c]);
  }

  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT, "clchromakey");
  g_autoptr (Picture) expected = picture_copy (output);
  FOR_EACH_SAMPLE (expected, c, x, y)
    SAMPLE (expected, c, x, y) = c == COMPONENT_ALPHA ? 1023 * rows[y][3]
        : rows[y][3] > 0                              ? SAMPLE (input, c, x, y)
                                                      : NAN;
  assert_pictures_equal (output, expected, "HDR: %d", __i__);
}
GST_END_TEST

GST_START_TEST (test_grey_key_is_refused)
{
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 8, 8, NULL);

  filter_expect_refusal (input, "clchromakey color=0xff808080", "is a grey", "clcolorkey");
}
GST_END_TEST

static Suite *
clchromakey_suite (void)
{
  Suite *suite = suite_create ("clchromakey");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_formula, 0, G_N_ELEMENTS (cases));
  tcase_add_test (tcase, test_wide_formula);
  tcase_add_loop_test (tcase, test_uneven_screen_goes_and_the_rest_stays, 0, 2);
  tcase_add_test (tcase, test_grey_key_is_refused);
  return suite;
}

GST_CHECK_MAIN (clchromakey)
