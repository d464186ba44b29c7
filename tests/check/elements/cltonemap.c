/* cltonemap: its curves, and what it makes of a stream's tags. */
#include "references/convert.h"
#include "support/support.h"

#define PQ "colorimetry=bt2100-pq"
#define HLG "colorimetry=bt2100-hlg"
/* Its last two numbers are the peak and the black, in ten-thousandths of a nit. */
#define MASTERED_AT(peak) \
  ",mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:16450:" peak ":1"

static const char *const curves[] = { "bt2390", "spline", "hable", "mobius", "reinhard", "gamma",
  "linear", "clip" };

typedef struct {
  const char *curve;
  double peak, desaturation;
} Tones;

static double
filmic (double x)
{
  return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
}

/* The Möbius curve in the form in which it is usually published. */
static double
mobius (double x, double j, double peak, double top)
{
  x /= top, j /= top, peak /= top;

  double a = -j * j * (peak - 1) / (j * j - 2 * j + peak),
         b = (j * j - 2 * j * peak + peak) / (peak - 1);
  return top * (x <= j ? x : (b * b + 2 * b * j + j * j) / (b - a) * (x + a) / (x + b));
}

static double
apply_curve (const Tones *tones, double x)
{
  double peak = tones->peak / SDR_WHITE_NITS, range = pq_from_nits (tones->peak);
  double e = pq_from_nits (x * SDR_WHITE_NITS) / range, top = pq_from_nits (SDR_WHITE_NITS) / range;
  double ks = 1.5 * top - 0.5, t = (e - ks) / (1 - ks);
  double eetf = e < ks ? e
                       : (2 * t * t * t - 3 * t * t + 1) * ks +
          (t * t * t - 2 * t * t + t) * (1 - ks) + (-2 * t * t * t + 3 * t * t) * top;
  const double results[] = { pq_to_nits (range * eetf) / SDR_WHITE_NITS,
    pq_to_nits (range * mobius (e, 0.75 * top, 1, top)) / SDR_WHITE_NITS,
    filmic (x) / filmic (peak), mobius (x, 0.3, peak, 1), x / (x + 1) * (peak + 1) / peak,
    x > 0.05 ? pow (x / peak, 1 / 1.8) : x / 0.05 * pow (0.05 / peak, 1 / 1.8), x / peak,
    MIN (x, 1) };

  for (guint i = 0; i < G_N_ELEMENTS (curves); i++) {
    if (g_str_equal (curves[i], tones->curve))
      return results[i];
  }
  return NAN;
}

static void
map_light (double rgb[3], gconstpointer data)
{
  const Tones *tones = data;
  double grey = MAX (0.2126390 * rgb[0] + 0.7151687 * rgb[1] + 0.0721923 * rgb[2], 1e-12);
  double least = MIN (MIN (rgb[0], rgb[1]), MIN (rgb[2], 0)), most = 1e-12;

  for (int c = 0; c < 3; c++) {
    rgb[c] = grey + (rgb[c] - grey) * grey / (grey - least);
    most = MAX (most, rgb[c]);
  }

  double gain =
      apply_curve (tones, MIN (most, tones->peak) / SDR_WHITE_NITS) * SDR_WHITE_NITS / most;
  for (int c = 0; c < 3; c++)
    rgb[c] = gain * (grey + (rgb[c] - grey) * (1 - tones->desaturation * MAX (1 - gain, 0)));
}

/* Noise of every brightness, with chroma that real pictures can have. */
static Picture *
hdr_new (const char *fields)
{
  Picture *picture = picture_new_random (FORMAT (P010_10LE), 61, 39, fields, 1);

  FOR_EACH_SAMPLE (picture, c, x, y)
    if (c > 0)
      SAMPLE (picture, c, x, y) = round (512 + (SAMPLE (picture, c, x, y) - 512) / 5);
  return picture;
}

static void
check (const char *fields, const char *properties, Tones tones, const char *caps, Conversion how)
{
  g_autoptr (Picture) input = hdr_new (fields);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_PADDED,
      "cltonemap dither=none peak-detection=off curve=%s desaturation=%g %s ! video/x-raw,%s",
      tones.curve, tones.desaturation, properties, caps);

  how.map_light = map_light;
  how.data = &tones;
  g_autoptr (Picture) expected = reference_convert (input, &output->info, how);
  assert_pictures_close (output, expected, 1, "%s, %s, %s", fields, tones.curve, properties);
}

GST_START_TEST (test_curves)
{
  check (PQ, "", (Tones){ curves[__i__], 1000 }, "format=NV12", (Conversion){ 0 });
  check (PQ, "peak=4000", (Tones){ curves[__i__], 4000, 0.5 }, "format=NV12", (Conversion){ 0 });
  check (HLG, "", (Tones){ curves[__i__], 1000, 0.25 }, "format=NV12", (Conversion){ 0 });
}
GST_END_TEST

GST_START_TEST (test_ten_bits_turned_and_scaled)
{
  check (PQ, "video-direction=90r", (Tones){ "bt2390", 1000 },
      "format=P010_10LE,width=22,height=34",
      (Conversion){ METHOD_CATROM, GST_VIDEO_ORIENTATION_90R });
}
GST_END_TEST

GST_START_TEST (test_peak_comes_from_the_stream)
{
  const struct {
    const char *fields;
    double peak;
  } cases[] = { { PQ MASTERED_AT ("40000000"), 4000 },
    { PQ MASTERED_AT ("40000000") ",content-light-level=(string)600:200", 600 },
    { PQ MASTERED_AT ("40000000") ",content-light-level=(string)0:0", 4000 },
    { PQ MASTERED_AT ("1000"), 1000 }, { PQ ",content-light-level=(string)65535:400", 1000 } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Picture) input = hdr_new (PQ);
    g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
        "capssetter caps=\"video/x-raw,%s\" ! cltonemap peak-detection=off", cases[i].fields);
    g_autoptr (Picture) expected =
        filter_picture (input, LAYOUT_DEFAULT, "cltonemap peak=%g", cases[i].peak);

    assert_pictures_equal (output, expected, "%s", cases[i].fields);
  }
}
GST_END_TEST

GST_START_TEST (test_no_hdr_is_left_in_the_caps)
{
  g_autoptr (Pipeline) filter = filter_new ("capssetter caps=\"video/x-raw" MASTERED_AT (
      "10000000") ",content-light-level=(string)600:200\" ! cltonemap");
  g_autoptr (Picture) input = hdr_new (PQ);

  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  const GstStructure *caps = gst_caps_get_structure (gst_sample_get_caps (sample), 0);
  fail_unless_equals_string (gst_structure_get_string (caps, "format"), "NV12");
  fail_unless_equals_string (gst_structure_get_string (caps, "colorimetry"), "bt709");
  fail_if (gst_structure_has_field (caps, "mastering-display-info") ||
      gst_structure_has_field (caps, "content-light-level"));
}
GST_END_TEST

GST_START_TEST (test_grey_has_no_tint)
{
  g_autofree char *fields = g_strdup_printf ("colorimetry=%d:6:%d:7", 1 + __i__ % 2,
      __i__ / 2 ? GST_VIDEO_TRANSFER_ARIB_STD_B67 : GST_VIDEO_TRANSFER_SMPTE2084);
  g_autoptr (Picture) ramp = picture_new (FORMAT (P010_10LE), 256, 4, fields);

  FOR_EACH_SAMPLE (ramp, c, x, y)
    SAMPLE (ramp, c, x, y) = c > 0 ? 512 : __i__ % 2 ? 64 + round (x * 876 / 255.0) : 4 * x;

  g_autoptr (Picture) output = filter_picture (ramp, LAYOUT_DEFAULT, "cltonemap");
  FOR_EACH_SAMPLE (output, c, x, y) {
    if (c > 0 || x == 0)
      fail_unless (SAMPLE (output, c, x, y) == (c > 0 ? 128 : 16), "component %d at %d", c, x);
    else if (x >= 4) /* the period of the dither */
      fail_unless (SAMPLE (output, c, x, y) >= SAMPLE (output, c, x - 4, y), "luma falls at %d", x);
  }
  fail_unless_equals_int (SAMPLE (output, 0, 255, 0), 235);
}
GST_END_TEST

GST_START_TEST (test_sdr_goes_as_through_clconvert)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 43, 31, NULL, 1);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "cltonemap ! video/x-raw,height=20");
  g_autoptr (Picture) expected =
      filter_picture (input, LAYOUT_DEFAULT, "clconvert ! video/x-raw,height=20");

  assert_pictures_equal (output, expected, "SDR");
}
GST_END_TEST

/* Grey of @base nits, with a ramp up to @peak in one corner. */
static Picture *
scene_new (double base, double peak, int width)
{
  Picture *picture = picture_new (FORMAT (P010_10LE), width, 39, PQ);

  FOR_EACH_SAMPLE (picture, c, x, y) {
    double nits = y >= 30 && x < 16 ? peak * (1 + (x >> 2)) / 4 : base;

    SAMPLE (picture, c, x, y) = c > 0 ? 512 : round (64 + 876 * pq_from_nits (nits));
  }
  return picture;
}

static void
check_measured (double peak, int width, const char *before, const char *properties)
{
  g_autoptr (Picture) input = scene_new (100, peak, width);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_PADDED,
      "%s cltonemap curve=hable dither=none %s ! video/x-raw,format=NV12", before, properties);
  Tones tones = { "hable", pq_to_nits ((SAMPLE (input, 0, 15, 30) - 64) / 876), 0.25 };
  g_autoptr (Picture) expected = reference_convert (
      input, &output->info, (Conversion){ .map_light = map_light, .data = &tones });

  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%g nits", peak);
}

GST_START_TEST (test_peak_is_measured)
{
  check_measured (500 << __i__, 61, "", "");
  check_measured (
      500 << __i__, 61, "capssetter caps=\"video/x-raw" MASTERED_AT ("1000") "\" !", "");
  check_measured (500 << __i__, 61, "capssetter caps=\"video/x-raw" MASTERED_AT ("7000000") "\" !",
      "peak-detection=on");
}
GST_END_TEST

GST_START_TEST (test_wide_peak_is_measured)
{
  check_measured (3000, 1280, "", "");
}
GST_END_TEST

/* The luma that the scene's grey gets. */
static double
play_scene (Pipeline *filter, double base, double peak)
{
  g_autoptr (Picture) input = scene_new (base, peak, 61);

  filter_push (filter, 0, input, LAYOUT_DEFAULT);

  g_autoptr (Picture) output = filter_pull (filter);
  return SAMPLE (output, 0, 40, 4);
}

#define HABLE "cltonemap curve=hable dither=none"

static double
play_alone (double base, double peak)
{
  g_autoptr (Pipeline) filter = filter_new (HABLE);

  return play_scene (filter, base, peak);
}

GST_START_TEST (test_measured_peak_glides_and_starts_anew_at_a_cut)
{
  g_autoptr (Pipeline) filter = filter_new (HABLE);
  double luma = play_scene (filter, 100, 2000), settled = play_alone (100, 1000);

  fail_unless (settled > luma + 8);
  /* A flickering highlight, and then a dimmer one for ten seconds. */
  for (int frame = 0; frame < 270; frame++) {
    double next = play_scene (filter, 100, frame < 20 && frame % 2 ? 2000 : 1000);

    fail_unless (fabs (next - luma) <= 1, "frame %d jumps from %g to %g", frame, luma, next);
    luma = next;
  }
  fail_unless (fabs (luma - settled) <= 1, "it ends at %g, not %g", luma, settled);
  fail_unless_equals_int (play_scene (filter, 20, 4000), play_alone (20, 4000));
}
GST_END_TEST

static void
dim_to_600 (double rgb[3], gconstpointer unused)
{
  double range = pq_from_nits (4000), top = pq_from_nits (600) / range, knee = 1.5 * top - 0.5;
  double most = MAX (MAX (rgb[0], rgb[1]), MAX (rgb[2], 1e-9));
  double e = MIN (pq_from_nits (most) / range, 1), t = (e - knee) / (1 - knee);

  if (e > knee)
    e = (2 * t * t * t - 3 * t * t + 1) * knee + (t * t * t - 2 * t * t + t) * (1 - knee) +
        (-2 * t * t * t + 3 * t * t) * top;
  for (int c = 0; c < 3; c++)
    rgb[c] *= pq_to_nits (e * range) / most;
}

GST_START_TEST (test_pq_to_dimmer_pq)
{
  g_autoptr (Pipeline) filter = filter_new ("capssetter caps=\"video/x-raw" MASTERED_AT (
      "40000000") ",content-light-level=(string)4000:800\" ! cltonemap target-peak=600 "
                  "desaturation=0 ! video/x-raw," PQ);
  g_autoptr (Picture) input = hdr_new (PQ);

  FOR_EACH_SAMPLE (input, c, x, y)
    if (c == 0)
      SAMPLE (input, c, x, y) = MAX (SAMPLE (input, c, x, y), 300);
  filter_push (filter, 0, input, LAYOUT_PADDED);

  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  const GstStructure *caps = gst_caps_get_structure (gst_sample_get_caps (sample), 0);
  g_autoptr (Picture) output = picture_from_sample (sample);
  g_autoptr (Picture) expected =
      reference_convert (input, &output->info, (Conversion){ .map_light = dim_to_600 });

  fail_unless_equals_string (gst_structure_get_string (caps, "format"), "P010_10LE");
  fail_unless_equals_string (gst_structure_get_string (caps, "content-light-level"), "600:600");
  fail_unless (
      g_str_has_suffix (gst_structure_get_string (caps, "mastering-display-info"), ":6000000:1"));
  assert_pictures_close (output, expected, 1, "600 nits");
  fail_unless (filter_passes_through (input, "cltonemap ! video/x-raw," PQ));
}
GST_END_TEST

static Suite *
cltonemap_suite (void)
{
  Suite *suite = suite_create ("cltonemap");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_curves, 0, G_N_ELEMENTS (curves));
  tcase_add_test (tcase, test_ten_bits_turned_and_scaled);
  tcase_add_test (tcase, test_peak_comes_from_the_stream);
  tcase_add_test (tcase, test_no_hdr_is_left_in_the_caps);
  tcase_add_loop_test (tcase, test_grey_has_no_tint, 0, 4);
  tcase_add_test (tcase, test_sdr_goes_as_through_clconvert);
  tcase_add_loop_test (tcase, test_peak_is_measured, 0, 4);
  tcase_add_test (tcase, test_wide_peak_is_measured);
  tcase_add_test (tcase, test_measured_peak_glides_and_starts_anew_at_a_cut);
  tcase_add_test (tcase, test_pq_to_dimmer_pq);
  return suite;
}

GST_CHECK_MAIN (cltonemap)
