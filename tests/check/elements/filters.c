/* The filters that look at neighbouring samples, each against its formula. */
#include "references/alpha.h"
#include "support/support.h"

#include <gst/video/video.h>

/* A pass in between rounds to 16 bits. */
#define TOLERANCE_TWO_PASSES 0.6

typedef double (*Formula) (const Picture *input, int c, int x, int y, const double *numbers);

#define AT(u, v) picture_clamped (input, c, x + (u), y + (v))
#define EIGHT_BIT_CODE (picture_max (input, c) / 255)

static Picture *
apply (const Picture *input, Formula formula, int components, const double *numbers)
{
  Picture *output = picture_copy (input);

  FOR_EACH_SAMPLE (output, c, x, y)
    if (components >> c & 1) {
      double value = formula (input, c, x, y, numbers);

      SAMPLE (output, c, x, y) = CLAMP (value, 0, picture_max (input, c));
    }
  return output;
}

static void
check_picture (const Picture *input, Layout layout, const char *element, Formula formula,
    int components, const double *numbers, double tolerance)
{
  g_autoptr (Picture) output = filter_picture (input, layout, "%s", element);
  g_autoptr (Picture) expected = apply (input, formula, components, numbers);

  assert_pictures_close (output, expected, tolerance, "%s", element);
}

/* The sizes give tiles that are whole, cut short, and all edge. */
static void
check (GstVideoFormat format, const char *element, Formula formula, int components,
    const double *numbers, double tolerance)
{
  const int sizes[][2] = { { 61, 39 }, { 32, 16 }, { 1, 1 }, { 3, 70 } };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) input = picture_new_random (format, sizes[i][0], sizes[i][1], NULL, i + 1);

    check_picture (input, (i + 1) % N_LAYOUTS, element, formula, components, numbers, tolerance);
  }
}

#define NUMBERS(...) ((const double[]){ __VA_ARGS__ })

/* The square of samples about (@x, @y), row by row. Each is moved towards the mean of the visible
 * ones as far as it is clearer than the most opaque. @shares is how much each counts in the filter.
 */
static void
take_taps (const Picture *input, int c, int x, int y, int side, const double *shares, double *taps)
{
  const double unused = 1e-9;
  double weights[49], most = 0;
  Mean mean = { 0 };

  for (int i = 0; i < side * side; i++) {
    const int u = i % side - side / 2, v = i / side - side / 2;

    taps[i] = AT (u, v);
    mean_add (&mean, input, c, x + u, y + v, MAX (fabs (shares[i]), unused));
    weights[i] = reference_weight (input, c, x + u, y + v) * (shares[i] != 0 ? 1 : unused);
    most = MAX (most, weights[i]);
  }
  for (int i = 0; i < side * side; i++)
    taps[i] += (mean_of (mean) - taps[i]) * (1 - weights[i] / most);
}

#define TAP(u, v) taps[4 + 3 * (v) + (u)]

/* Numbers: the side, the divisor, the bias, and the weights. */
static double
convolve (const Picture *input, int c, int x, int y, const double *n)
{
  int side = n[0];
  double sum = 0, taps[49];

  take_taps (input, c, x, y, side, n + 3, taps);
  for (int i = 0; i < side * side; i++)
    sum += n[3 + i] * taps[i];
  return sum / n[1] + n[2] * EIGHT_BIT_CODE;
}

GST_START_TEST (test_convolution)
{
  check (representative_formats[__i__], "clconvolution matrix=\"1 -2 3 0 5 1 -1 2 0.5\" bias=3",
      convolve, 7, NUMBERS (3, 9.5, 3, 1, -2, 3, 0, 5, 1, -1, 2, 0.5), TOLERANCE_ROUNDING);
}
GST_END_TEST

/* Sets the @numbers of convolve () for a matrix of this @side, and gives the element that has it.
 */
static char *
make_matrix (int side, double numbers[3 + 49])
{
  GString *element = g_string_new ("clconvolution planes=y+v divisor=40 bias=-5 matrix=");

  numbers[0] = side, numbers[1] = 40, numbers[2] = -5;
  for (int i = 0; i < side * side; i++) {
    numbers[3 + i] = i * i % 7 - 1;
    g_string_append_printf (element, "%g,", numbers[3 + i]);
  }
  return g_string_free (element, FALSE);
}

GST_START_TEST (test_wide_large_matrix)
{
  const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (AYUV), FORMAT (A420) };
  double numbers[3 + 49];
  g_autofree char *element = make_matrix (__i__ == 1 ? 7 : 5, numbers);
  g_autoptr (Picture) input = __i__ ? picture_new_patchy (formats[__i__], 262, 19, NULL, 1)
                                    : picture_new_random (formats[0], 262, 19, NULL, 1);

  check_picture (input, LAYOUT_DEFAULT, element, convolve, 5, numbers, TOLERANCE_ROUNDING);
}
GST_END_TEST

GST_START_TEST (test_larger_matrices)
{
  double numbers[3 + 49];
  g_autofree char *element = make_matrix (5 + 2 * __i__, numbers);

  check (FORMAT (NV12), element, convolve, 5, numbers, TOLERANCE_ROUNDING);
}
GST_END_TEST

GST_START_TEST (test_bad_settings)
{
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  filter_expect_refusal (input, "clconvolution matrix=\"1 2 3\"", "matrix", "49");
  filter_expect_refusal (input, "clconvolution matrix=\"1 2 3 4 five 6 7 8 9\"", "matrix", "49");
  filter_expect_refusal (input, "clblur regions=\"<<1,2,3>>\"", "regions", "width");
  filter_expect_refusal (input, "clblur regions=\"<1,2,3,4>\"", "regions", "width");
}
GST_END_TEST

/* Numbers: the weight of the middle row, or 0 for Roberts; the scale; the delta. */
static double
gradient (const Picture *input, int c, int x, int y, const double *n)
{
  const double all = n[0] > 0;
  double taps[9];

  take_taps (input, c, x, y, 3, NUMBERS (all, all, all, all, 1, 1, all, 1, 1), taps);

  double a = TAP (0, 0) - TAP (1, 1), b = TAP (1, 0) - TAP (0, 1);
  if (n[0] > 0) {
    a = TAP (1, -1) + n[0] * TAP (1, 0) + TAP (1, 1) - TAP (-1, -1) - n[0] * TAP (-1, 0) -
        TAP (-1, 1);
    b = TAP (-1, 1) + n[0] * TAP (0, 1) + TAP (1, 1) - TAP (-1, -1) - n[0] * TAP (0, -1) -
        TAP (1, -1);
  }
  return hypot (a, b) * n[1] + n[2] * EIGHT_BIT_CODE;
}

GST_START_TEST (test_edges)
{
  check (FORMAT (NV12), "cledge scale=0.3", gradient, 7, NUMBERS (2, 0.3, 0), TOLERANCE_ROUNDING);
  check (FORMAT (P010_10LE), "cledge operator=prewitt scale=0.3 delta=9 planes=y", gradient, 1,
      NUMBERS (1, 0.3, 9), TOLERANCE_ROUNDING);
  check (
      FORMAT (RGB), "cledge operator=roberts", gradient, 7, NUMBERS (0, 1, 0), TOLERANCE_ROUNDING);
}
GST_END_TEST

/* Numbers: 1 to dilate or -1 to erode, the threshold, and the neighbours. */
static double
extreme (const Picture *input, int c, int x, int y, const double *n)
{
  const int neighbours[8] = { 0, 1, 2, 3, 5, 6, 7, 8 };
  double change = 0, shares[9] = { [4] = 1 }, taps[9];

  for (int i = 0; i < 8; i++)
    shares[neighbours[i]] = (int) n[2] >> i & 1;
  take_taps (input, c, x, y, 3, shares, taps);
  for (int i = 0; i < 9; i++)
    change = MAX (change, shares[i] * n[0] * (taps[i] - TAP (0, 0)));
  return TAP (0, 0) + n[0] * MIN (change, n[1]);
}

GST_START_TEST (test_morphology)
{
  check (FORMAT (NV12), "clmorphology", extreme, 7, NUMBERS (-1, 255, 255), 0);
  check (FORMAT (I420), "clmorphology operation=dilate threshold=40 coordinates=75 planes=u",
      extreme, 2, NUMBERS (1, 40, 75), 0);
  check (FORMAT (A420), "clmorphology operation=dilate threshold=40 coordinates=75 planes=a",
      extreme, 8, NUMBERS (1, 40, 75), 0);
}
GST_END_TEST

/* Numbers: the radius across and down, and sigma across, or 0 for a box. Sigma down is in
 * proportion to the radii. */
static Mean
blur_mean (const Picture *input, int c, int x, int y, const double *n)
{
  Mean mean = { 0 };

  for (int v = -n[1]; v <= n[1]; v++)
    for (int u = -n[0]; u <= n[0]; u++)
      mean_add (&mean, input, c, x + u, y + v,
          n[2] > 0 ? exp (-(u * u + pow (v ? v * n[0] / n[1] : 0, 2)) / (2 * n[2] * n[2])) : 1);
  return mean;
}

static double
blur (const Picture *input, int c, int x, int y, const double *n)
{
  return mean_of (blur_mean (input, c, x, y, n));
}

/* Leaves out the colour where only a gaussian's tail is visible, so that alpha is below a code. */
static double
visible_blur (const Picture *input, int c, int x, int y, const double *n)
{
  const Mean mean = blur_mean (input, c, x, y, n);
  const double alpha = mean.weight / blur_mean (input, COMPONENT_ALPHA, x, y, n).weight;

  return alpha > HIDDEN_WEIGHT && alpha < 1 / 255.0 ? NAN : mean_of (mean);
}

GST_START_TEST (test_box_blur)
{
  check (representative_formats[__i__], "clblur method=box", blur, 15, NUMBERS (5, 5, 0),
      TOLERANCE_TWO_PASSES);
  check (representative_formats[__i__], "clblur method=box radius=37 radius-y=0 planes=y+u", blur,
      3, NUMBERS (37, 0, 0), TOLERANCE_TWO_PASSES);
}
GST_END_TEST

/* Large enough each way for the frame between the passes to be regular, and for several groups. */
GST_START_TEST (test_wide_blur_in_two_passes)
{
  const GstVideoFormat format = all_formats[__i__];

  /* These have three channels in a plane. */
  SKIP_IF (!is_thorough () && format != FORMAT (RGB) && format != FORMAT (BGRx),
      "only with GST_CL_TEST_THOROUGH");

  g_autoptr (Picture) input = picture_new_random (format, 256, 264, NULL, 1);
  /* At 16 bits, each of the two roundings can be half a code. */
  double tolerance = input->info.finfo->depth[0] == 16 ? 1 : TOLERANCE_TWO_PASSES;

  check_picture (input, LAYOUT_DEFAULT, "clblur method=box radius=7 radius-y=1", blur, 15,
      NUMBERS (7, 1, 0), tolerance);
}
GST_END_TEST

GST_START_TEST (test_gaussian_blur)
{
  check (FORMAT (NV12), "clblur", blur, 15, NUMBERS (14, 14, 2), TOLERANCE_TWO_PASSES);
  check (FORMAT (RGB10A2_LE), "clblur sigma=0.6 planes=r+g+b", blur, 7, NUMBERS (6, 6, 0.6),
      TOLERANCE_TWO_PASSES);
  check (FORMAT (NV12), "clblur radius=1 radius-y=3", blur, 15, NUMBERS (6, 18, 1),
      TOLERANCE_TWO_PASSES);
  check (FORMAT (NV12), "clblur radius-y=0", blur, 15, NUMBERS (14, 0, 2), TOLERANCE_TWO_PASSES);
}
GST_END_TEST

GST_START_TEST (test_passes)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) once = apply (input, blur, 3, NUMBERS (2, 2, 0));
  g_autoptr (Picture) twice = apply (once, blur, 3, NUMBERS (2, 2, 0));
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "clblur method=box radius=2 passes=2 planes=y+u");

  assert_pictures_close (output, twice, TOLERANCE_TWO_PASSES, "two passes");
}
GST_END_TEST

static double
cell_mean (const Picture *input, int c, int x, int y, const double *n)
{
  int width = (int) n[0] >> input->info.finfo->w_sub[c],
      height = (int) n[1] >> input->info.finfo->h_sub[c];
  Mean mean = { 0 };

  for (int v = y / height * height; v < MIN ((y / height + 1) * height, input->height[c]); v++)
    for (int u = x / width * width; u < MIN ((x / width + 1) * width, input->width[c]); u++)
      mean_add (&mean, input, c, u, v, 1);
  return mean_of (mean);
}

GST_START_TEST (test_pixelate)
{
  check (FORMAT (NV12), "clblur method=pixelate", cell_mean, 15, NUMBERS (10, 10),
      TOLERANCE_TWO_PASSES);
  check (FORMAT (NV12), "clblur method=pixelate radius=1 radius-y=13", cell_mean, 15,
      NUMBERS (2, 26), TOLERANCE_TWO_PASSES);
}
GST_END_TEST

/* Blurs a rectangle as if it were all the picture. */
static void
blur_region (Picture *picture, GstVideoRectangle area)
{
  g_autoptr (Picture) part = picture_new (picture->info.finfo->format, area.w, area.h, NULL);

  FOR_EACH_SAMPLE (part, c, x, y)
    SAMPLE (part, c, x, y) = SAMPLE (picture, c, x + (area.x >> (c > 0)), y + (area.y >> (c > 0)));

  g_autoptr (Picture) blurred = apply (part, blur, 15, NUMBERS (5, 5, 0));
  FOR_EACH_SAMPLE (part, c, x, y)
    SAMPLE (picture, c, x + (area.x >> (c > 0)), y + (area.y >> (c > 0))) =
        SAMPLE (blurred, c, x, y);
}

/* After clupload, the frame is the element's to change in place. */
GST_START_TEST (test_privacy_mask)
{
  g_autoptr (Pipeline) filter = filter_new (
      "%s clblur method=box radius=5 regions=\"<<7,3,21,11>,<-5,30,15,999>,<500,0,9,9>>\" roi=true",
      __i__ ? "clupload ! " : "");
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  GstBuffer *buffer = picture_to_buffer (input, LAYOUT_CROPPED);

  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 40, 20, 100, 8);
  filter_push_buffer (filter, 0, buffer, &input->info);
  g_autoptr (Picture) output = filter_pull (filter);
  blur_region (input, (GstVideoRectangle){ 7, 3, 21, 11 });
  blur_region (input, (GstVideoRectangle){ 0, 30, 10, 9 });
  blur_region (input, (GstVideoRectangle){ 40, 20, 21, 8 });
  assert_pictures_close (output, input, TOLERANCE_TWO_PASSES, "regions");
}
GST_END_TEST

static double
binomial (int n, int k)
{
  return tgamma (n + 1) / tgamma (k + 1) / tgamma (n - k + 1) / pow (2, n);
}

/* Numbers: the radius and the amount for luma, and for chroma. */
static double
unsharp (const Picture *input, int c, int x, int y, const double *n)
{
  const double *own = n + 2 * (c > 0 && GST_VIDEO_INFO_IS_YUV (&input->info));
  int radius = own[0];
  Mean blurred = { 0 };

  for (int v = -radius; v <= radius; v++)
    for (int u = -radius; u <= radius; u++)
      mean_add (&blurred, input, c, x + u, y + v,
          binomial (2 * radius, radius + u) * binomial (2 * radius, radius + v));
  return AT (0, 0) + own[1] * (AT (0, 0) - mean_of (blurred));
}

GST_START_TEST (test_unsharp)
{
  check (FORMAT (NV12), "clunsharp", unsharp, 1, NUMBERS (2, 1), TOLERANCE_TWO_PASSES);
  check (FORMAT (NV12), "clupload ! clunsharp chroma-amount=2", unsharp, 7, NUMBERS (2, 1, 2, 2),
      TOLERANCE_TWO_PASSES);
  check (FORMAT (AYUV), "clunsharp luma-size=13 luma-amount=0.5 chroma-size=3 chroma-amount=-1",
      unsharp, 7, NUMBERS (6, 0.5, 1, -1), TOLERANCE_TWO_PASSES);
  check (FORMAT (BGRA), "clunsharp", unsharp, 7, NUMBERS (2, 1), TOLERANCE_TWO_PASSES);
}
GST_END_TEST

static const struct {
  GstVideoFormat format;
  int components;
  const char *element;
  Formula formula;
  double numbers[4];
} wide_cases[] = {
  { FORMAT (NV12), 15, "clblur method=box", blur, { 5, 5, 0 } },
  { FORMAT (RGBA), 5, "clblur method=box radius=6 radius-y=0 planes=r+b", blur, { 6, 0, 0 } },
  { FORMAT (GRAY16_LE), 15, "clblur method=box radius=0 radius-y=2", blur, { 0, 2, 0 } },
  { FORMAT (P010_10LE), 15, "clblur sigma=0.6", blur, { 6, 6, 0.6 } },
  { FORMAT (I420), 7, "clunsharp luma-size=11 chroma-size=3 chroma-amount=-1", unsharp,
      { 5, 1, 1, -1 } },
  { FORMAT (BGR), 7, "clunsharp", unsharp, { 2, 1 } },
  { FORMAT (NV12), 7, "cledge scale=0.3", gradient, { 2, 0.3, 0 } },
};

GST_START_TEST (test_wide_frames)
{
  g_autoptr (Picture) input =
      picture_new_random (wide_cases[__i__].format, 257 + __i__ % 8, 29, NULL, 1);

  check_picture (input, LAYOUT_DEFAULT, wide_cases[__i__].element, wide_cases[__i__].formula,
      wide_cases[__i__].components, wide_cases[__i__].numbers, TOLERANCE_TWO_PASSES);
}
GST_END_TEST

GST_START_TEST (test_wide_frames_hide_their_crop)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 262, 29, NULL, 1);
  g_autoptr (Picture) plain = filter_picture (input, LAYOUT_DEFAULT, "clblur method=box");
  g_autoptr (Picture) cropped = filter_picture (input, LAYOUT_CROPPED, "clblur method=box");

  assert_pictures_equal (cropped, plain, "cropped");
}
GST_END_TEST

/* Numbers: the strength, and the radius of a patch and of the search. */
static double
non_local_mean (const Picture *input, int c, int x, int y, const double *n)
{
  const double alpha = reference_weight (input, c, x, y);
  const gboolean is_clear = alpha < HIDDEN_WEIGHT;
  Mean mean = { 0 };

  for (int v = MAX (-n[2], -y); v <= MIN (n[2], input->height[c] - 1 - y); v++)
    for (int u = MAX (-n[2], -x); u <= MIN (n[2], input->width[c] - 1 - x); u++) {
      double distance = 0;

      for (int j = -n[1]; j <= n[1] && !is_clear; j++)
        for (int i = -n[1]; i <= n[1]; i++)
          distance += pow ((AT (i, j) - AT (u + i, v + j)) / EIGHT_BIT_CODE, 2) *
              fmin (reference_weight (input, c, x + i, y + j),
                  reference_weight (input, c, x + u + i, y + v + j)) /
              alpha;

      double weight = exp (-distance / pow (10 * n[0], 2));
      mean_add (&mean, input, c, x + u, y + v, weight >= 1 / 255.0 ? weight : 0);
    }
  return mean.weight < HIDDEN_WEIGHT ? AT (0, 0) : mean_of (mean);
}

/* Wider than a work group, and with noise so weak that patches are alike. */
static void
check_nlmeans (int width, Layout layout)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), width, 19, NULL, 1);

  FOR_EACH_SAMPLE (input, c, x, y)
    SAMPLE (input, c, x, y) = round (floor (x / 16.0) * 9 + SAMPLE (input, c, x, y) / 12);

  g_autoptr (Picture) output =
      filter_picture (input, layout, "clnlmeans strength=5 research-size=7 planes=y+v");
  g_autoptr (Picture) expected = apply (input, non_local_mean, 5, NUMBERS (5, 3, 3));
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "nlmeans");
  fail_unless (picture_psnr (output, input, 0) < 35, "nothing was removed");
}

GST_START_TEST (test_nlmeans)
{
  check_nlmeans (264, LAYOUT_DEFAULT);
}
GST_END_TEST

GST_START_TEST (test_nlmeans_in_small_groups)
{
  if (in_process_with (__func__, "POCL_MAX_WORK_GROUP_SIZE", "32"))
    check_nlmeans (70, LAYOUT_DEFAULT);
}
GST_END_TEST

GST_START_TEST (test_wide_cropped_nlmeans)
{
  check_nlmeans (263, LAYOUT_CROPPED);
}
GST_END_TEST

static const struct {
  const char *element;
  Formula formula;
  int components;
  double tolerance, numbers[12];
} weighted_cases[] = {
  { "clblur sigma=0.7", visible_blur, 15, TOLERANCE_TWO_PASSES, { 3, 3, 0.7 } },
  { "clblur method=box radius=2", blur, 15, TOLERANCE_TWO_PASSES, { 2, 2, 0 } },
  { "clunsharp luma-size=3 chroma-amount=-1", unsharp, 7, TOLERANCE_TWO_PASSES, { 1, 1, 2, -1 } },
  { "clblur method=box radius=9 radius-y=1 planes=y+v", blur, 5, TOLERANCE_TWO_PASSES,
      { 9, 1, 0 } },
  { "clblur method=pixelate radius=3", cell_mean, 15, TOLERANCE_TWO_PASSES, { 6, 6 } },
  { "clconvolution matrix=1,-2,3,0,5,1,-1,2,0.5 planes=y+u+v+a", convolve, 15, TOLERANCE_ROUNDING,
      { 3, 9.5, 0, 1, -2, 3, 0, 5, 1, -1, 2, 0.5 } },
  { "cledge scale=0.3", gradient, 7, TOLERANCE_ROUNDING, { 2, 0.3, 0 } },
  { "cledge operator=roberts", gradient, 7, TOLERANCE_ROUNDING, { 0, 1, 0 } },
  { "clmorphology operation=dilate threshold=40 coordinates=75 planes=u+a", extreme, 10,
      TOLERANCE_ROUNDING, { 1, 40, 75 } },
  { "clnlmeans strength=30 patch-size=3 research-size=5", non_local_mean, 7, TOLERANCE_ROUNDING,
      { 30, 1, 2 } },
};
/* A GPU does so many of the first cases in one pass. */
#define N_NARROW_CASES 3

static void
check_weighted (int index, GstVideoFormat format, int width, Layout layout)
{
  g_autoptr (Picture) input = picture_new_patchy (format, width, 39, NULL, index + 1);

  check_picture (input, layout, weighted_cases[index].element, weighted_cases[index].formula,
      weighted_cases[index].components, weighted_cases[index].numbers,
      weighted_cases[index].tolerance);
}

GST_START_TEST (test_weighted_by_alpha)
{
  check_weighted (
      __i__ / N_ALPHA_FORMATS, alpha_formats[__i__ % N_ALPHA_FORMATS], 61, __i__ % N_LAYOUTS);
}
GST_END_TEST

GST_START_TEST (test_wide_weighted_by_alpha)
{
  check_weighted (__i__, FORMAT (AYUV), 264, LAYOUT_DEFAULT);
}
GST_END_TEST

GST_START_TEST (test_deep_planar_alpha)
{
  check_weighted (1, FORMAT (A444_10LE), 61, LAYOUT_PADDED);
}
GST_END_TEST

/* Numbers: the key's R, G and B, the similarity and the blend. */
static double
keyed_alpha (const Picture *input, int c, int x, int y, const double *n)
{
  double rgb[3], squares = 0;

  for (int k = 0; k < 3; k++)
    rgb[k] = SAMPLE (input, k, x >> input->info.finfo->w_sub[k], y >> input->info.finfo->h_sub[k]);
  colour_decode (&input->info, rgb, rgb);
  for (int k = 0; k < 3; k++)
    squares += pow (CLAMP (rgb[k], 0, 1) - n[k], 2);

  double excess = sqrt (squares / 3) - n[3];
  return AT (0, 0) * (n[4] > 0 ? CLAMP (excess / n[4], 0, 1) : excess > 0);
}

GST_START_TEST (test_colour_key)
{
  check (FORMAT (RGBA), "clcolorkey color=0x00ff00 similarity=0.45", keyed_alpha, 8,
      NUMBERS (0, 1, 0, 0.45, 0), 0);
  check (FORMAT (A420), "clupload ! clcolorkey color=0xff33cc00 similarity=0.2 blend=0.3",
      keyed_alpha, 8, NUMBERS (0.2, 0.8, 0, 0.2, 0.3), TOLERANCE_ROUNDING);
}
GST_END_TEST

static const char *const neutral[] = { "clconvert", "cltonemap", "clpad", "clblur sigma=0",
  "clblur method=box radius=0", "clblur roi=true", "clunsharp luma-amount=0", "clconvolution",
  "cledge planes=0", "clmorphology threshold=0", "clnlmeans strength=0", "cldeshake smoothing=0",
  "cldeinterlace", "cloverlay", "cloverlaycompositor" };

GST_START_TEST (test_neutral_settings_pass_through)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 32, 16, NULL, 1);

  fail_unless (
      filter_passes_through (input, neutral[__i__]), "%s made a new frame", neutral[__i__]);
}
GST_END_TEST

static Suite *
filters_suite (void)
{
  Suite *suite = suite_create ("filters");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_convolution, 0, N_REPRESENTATIVE_FORMATS);
  tcase_add_loop_test (tcase, test_larger_matrices, 0, 2);
  tcase_add_test (tcase, test_bad_settings);
  tcase_add_test (tcase, test_edges);
  tcase_add_test (tcase, test_morphology);
  tcase_add_loop_test (tcase, test_box_blur, 0, N_REPRESENTATIVE_FORMATS);
  tcase_add_test (tcase, test_gaussian_blur);
  tcase_add_test (tcase, test_passes);
  tcase_add_test (tcase, test_pixelate);
  tcase_add_loop_test (tcase, test_privacy_mask, 0, 2);
  tcase_add_test (tcase, test_unsharp);
  tcase_add_loop_test (tcase, test_wide_frames, 0, G_N_ELEMENTS (wide_cases));
  tcase_add_loop_test (tcase, test_wide_blur_in_two_passes, 0, N_ALL_FORMATS);
  tcase_add_loop_test (tcase, test_wide_large_matrix, 0, 3);
  tcase_add_test (tcase, test_wide_frames_hide_their_crop);
  tcase_add_test (tcase, test_nlmeans);
  tcase_add_test (tcase, test_nlmeans_in_small_groups);
  tcase_add_test (tcase, test_wide_cropped_nlmeans);
  tcase_add_loop_test (
      tcase, test_weighted_by_alpha, 0, N_ALPHA_FORMATS * G_N_ELEMENTS (weighted_cases));
  tcase_add_loop_test (tcase, test_wide_weighted_by_alpha, 0, N_NARROW_CASES);
  tcase_add_test (tcase, test_deep_planar_alpha);
  tcase_add_test (tcase, test_colour_key);
  tcase_add_loop_test (tcase, test_neutral_settings_pass_through, 0, G_N_ELEMENTS (neutral));
  return suite;
}

GST_CHECK_MAIN (filters)
