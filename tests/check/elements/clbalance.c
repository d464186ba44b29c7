/* clbalance, beside videobalance and beside its formula. */
#include "references/recolour.h"
#include "rig/rig.h"
#include "support/support.h"

typedef struct {
  double brightness, contrast, hue, saturation, gamma;
} Balance;

static const Balance balances[] = { { 0.1, 1, 0, 1, 1 }, { -0.2, 1.4, 0.3, 0.6, 1 },
  { 0, 0.5, -1, 2, 1 }, { 1, 2, 0.5, 0, 1 } };

static Picture *
run (const char *element, const Picture *input, Layout layout, Balance b)
{
  g_autofree char *gamma = b.gamma == 1 ? g_strdup ("") : g_strdup_printf ("gamma=%g", b.gamma);

  return filter_picture (input, layout, "%s brightness=%g contrast=%g hue=%g saturation=%g %s",
      element, b.brightness, b.contrast, b.hue, b.saturation, gamma);
}

static const GstVideoFormat stock_formats[] = { FORMAT (I420), FORMAT (YUY2), FORMAT (AYUV) };

GST_START_TEST (test_like_videobalance)
{
  g_autoptr (Picture) input = picture_new_random (stock_formats[__i__], 62, 38, NULL, 1);

  for (guint i = 0; i < G_N_ELEMENTS (balances) && have_element ("videobalance"); i++) {
    g_autoptr (Picture) output = run ("clbalance", input, LAYOUT_PADDED, balances[i]);
    g_autoptr (Picture) expected = run ("videobalance", input, LAYOUT_DEFAULT, balances[i]);

    assert_pictures_close (output, expected, 1, "settings %u", i);
  }
}
GST_END_TEST

typedef struct {
  Balance balance;
  GstVideoTransferFunction transfer;
  double kr, kb, brightness_unit;
  gboolean clips;
} Formula;

static void
apply_formula (double rgb[4], gconstpointer data)
{
  const Formula *f = data;
  const Balance *b = &f->balance;

  signal_to_sdr (f->transfer, rgb);

  double y = f->kr * rgb[0] + (1 - f->kr - f->kb) * rgb[1] + f->kb * rgb[2];
  double cb = (rgb[2] - y) / (2 - 2 * f->kb), cr = (rgb[0] - y) / (2 - 2 * f->kr);
  double angle = atan2 (cr, cb) - G_PI * b->hue, radius = hypot (cb, cr) * b->saturation;

  y = y * b->contrast + b->brightness * f->brightness_unit;
  y = y > 0 ? pow (y, 1 / b->gamma) : y;
  cb = radius * cos (angle);
  cr = radius * sin (angle);
  if (f->clips) {
    y = CLAMP (y, -16 / 219.0, 239 / 219.0);
    cb = CLAMP (cb, -128 / 224.0, 127 / 224.0);
    cr = CLAMP (cr, -128 / 224.0, 127 / 224.0);
  }
  rgb[0] = y + cr * (2 - 2 * f->kr);
  rgb[2] = y + cb * (2 - 2 * f->kb);
  rgb[1] = (y - f->kr * rgb[0] - f->kb * rgb[2]) / (1 - f->kr - f->kb);
  signal_from_sdr (f->transfer, rgb);
}

#define LIMITED (255 / 219.0)

static const struct {
  GstVideoFormat format;
  const char *fields;
  double kr, kb, brightness_unit;
} streams[] = {
  { FORMAT (P010_10LE), "colorimetry=bt709", 0.2126, 0.0722, LIMITED },
  { FORMAT (I420), "colorimetry=1:4:7:1", 0.299, 0.114, 1 },
  { FORMAT (BGRA), NULL, 0.299, 0.114, LIMITED },
  { FORMAT (P010_10LE), "colorimetry=bt2100-pq", 0.2627, 0.0593, LIMITED },
  { FORMAT (Y444_10LE), "colorimetry=bt2100-hlg", 0.2627, 0.0593, LIMITED },
};

static void
check_formula (int stream, int width, int height)
{
  g_autoptr (Picture) input =
      picture_new_random (streams[stream].format, width, height, streams[stream].fields, 2);
  Formula formula = { { 0.05, 1.2, -0.15, 0.8, 1.4 }, input->info.colorimetry.transfer,
    streams[stream].kr, streams[stream].kb, streams[stream].brightness_unit,
    GST_VIDEO_INFO_IS_RGB (&input->info) };

  /* HDR's curves are too steep near black to compare colours outside the gamut. */
  FOR_EACH_SAMPLE (input, c, x, y)
    if (formula.kr == 0.2627)
      SAMPLE (input, c, x, y) = round (512 + (SAMPLE (input, c, x, y) - 512) / (c > 0 ? 16 : 2));

  g_autoptr (Picture) output = run ("clbalance", input, LAYOUT_PADDED, formula.balance);
  g_autoptr (Picture) expected = reference_recolour (input, &input->info, apply_formula, &formula);
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s", streams[stream].fields);
}

GST_START_TEST (test_formula)
{
  check_formula (__i__, 61, 39);
}
GST_END_TEST

GST_START_TEST (test_wide_formula)
{
  check_formula (3, 256, 10);
}
GST_END_TEST

GST_START_TEST (test_defaults_pass_through)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 32, 16, NULL, 1);

  fail_unless (filter_passes_through (input, "clbalance"));
}
GST_END_TEST

GST_START_TEST (test_sliders_build_nothing)
{
  static const char *const names[] = { "contrast", "gamma", "hue", "saturation" };
  g_autoptr (Picture) input = picture_new_random (FORMAT (BGRA), 61, 39, NULL, 1);
  g_autoptr (Pipeline) filter = filter_new ("clbalance brightness=0.1");
  guint builds = 0;

  for (guint i = 0; i <= G_N_ELEMENTS (names) && have_rig_layer (); i++) {
    if (i > 0)
      g_object_set (pipeline_get (filter, "clbalance"), names[i - 1], 0.5, NULL);
    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    picture_free (filter_pull (filter));
    builds = i == 0 ? rig_count (RIG_CL_BUILDS) : builds;
    fail_unless_equals_int (rig_count (RIG_CL_BUILDS), builds);
  }
}
GST_END_TEST

/* playbin takes the balance that it finds in its video sink. */
GST_START_TEST (test_as_playbins_balance)
{
  const char *clip = scratch_file ("clip.mkv", NULL, 0);
  g_autoptr (Pipeline) writer = pipeline_new (
      "videotestsrc num-buffers=1 pattern=black ! "
      "video/x-raw,format=I420,width=62,height=38 ! matroskamux ! filesink location=%s",
      clip);
  g_autoptr (Pipeline) player =
      pipeline_new ("playbin name=p uri=file://%s fakesrc num-buffers=0 ! fakesink", clip);
  GstElement *sink =
      gst_parse_bin_from_description ("clbalance name=b ! fakesink name=s", TRUE, NULL);
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (sink), "b");
  g_autoptr (GstElement) end = gst_bin_get_by_name (GST_BIN (sink), "s");
  g_autoptr (GstSample) sample = NULL;
  GstColorBalance *balance = GST_COLOR_BALANCE (pipeline_get (player, "p"));

  pipeline_run (writer);
  pipeline_set_state (writer, GST_STATE_NULL);
  for (const GList *item = gst_color_balance_list_channels (balance); item; item = item->next) {
    if (g_str_equal (GST_COLOR_BALANCE_CHANNEL (item->data)->label, "BRIGHTNESS"))
      gst_color_balance_set_value (balance, item->data, 400);
  }
  g_object_set (pipeline_get (player, "p"), "video-sink", sink, NULL);
  pipeline_share_context (player);
  pipeline_run (player);

  double brightness;
  g_object_get (element, "brightness", &brightness, NULL);
  g_object_get (end, "last-sample", &sample, NULL);

  g_autoptr (Picture) output = picture_from_sample (sample);
  fail_unless_equals_float (brightness, 0.4);
  fail_unless_equals_int (SAMPLE (output, 0, 5, 5), 16 + 102);
}
GST_END_TEST

static Suite *
clbalance_suite (void)
{
  Suite *suite = suite_create ("clbalance");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_like_videobalance, 0, G_N_ELEMENTS (stock_formats));
  tcase_add_loop_test (tcase, test_formula, 0, G_N_ELEMENTS (streams));
  tcase_add_test (tcase, test_wide_formula);
  tcase_add_test (tcase, test_defaults_pass_through);
  tcase_add_test (tcase, test_sliders_build_nothing);
  tcase_add_test (tcase, test_as_playbins_balance);
  return suite;
}

GST_CHECK_MAIN (clbalance)
