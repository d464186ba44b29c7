/* How strongly clblur hides a rectangle. */
#include "references/alpha.h"
#include "rig/rig.h"
#include "support/support.h"

static const char *const methods[] = { "gaussian", "box", "pixelate" };

static Picture *
mask_picture (const Picture *input, const char *element, GstVideoRectangle r)
{
  return filter_picture (
      input, LAYOUT_PADDED, "%s regions=\"<<%d,%d,%d,%d>>\"", element, r.x, r.y, r.w, r.h);
}

/* Where the cells start along one axis, in pixels, and then where the last one ends. */
typedef struct {
  int count, edges[5];
} Cells;

static Cells
divide (int start, int side, int longer_side, int limit, int step)
{
  const int first = MAX (start, 0), visible = MIN ((double) start + side, limit) - first;
  const double most = fmin (floor (4.0 * visible / side), floor (visible / 8.0));
  Cells cells = { fmax (fmin (round (4.0 * visible / longer_side), most), 1), { first } };

  for (int i = 1; i < cells.count; i++)
    cells.edges[i] = (first + visible * i / cells.count) / step * step;
  cells.edges[cells.count] = first + visible;
  return cells;
}

/* The share of cell @i in a triangle about @position, which is a trapezium on either side. */
static double
share_of_cell (Cells cells, int i, double position, gboolean is_smooth)
{
  const double reach = (double) (cells.edges[cells.count] - cells.edges[0]) / cells.count;
  const double from = i > 0 ? cells.edges[i] : -INFINITY;
  const double to = i + 1 < cells.count ? cells.edges[i + 1] : INFINITY;
  double share = 0;

  if (!is_smooth)
    return position > from && position < to;
  for (int side = -1; side <= 1; side += 2) {
    const double a = CLAMP (side * (from - position) / reach, 0, 1);
    const double b = CLAMP (side * (to - position) / reach, 0, 1);

    share += fabs (b - a) * (1 - (a + b) / 2);
  }
  return share;
}

static Mean
mean_of_cell (const Picture *input, int c, const Cells cells[2], int i, int j)
{
  const int w_sub = input->info.finfo->w_sub[c], h_sub = input->info.finfo->h_sub[c];
  const int left = cells[0].edges[i] >> w_sub, right = (cells[0].edges[i + 1] + w_sub) >> w_sub;
  const int top = cells[1].edges[j] >> h_sub, bottom = (cells[1].edges[j + 1] + h_sub) >> h_sub;
  Mean mean = { 0 };

  for (int y = top; y < bottom; y++)
    for (int x = left; x < right; x++)
      mean_add (&mean, input, c, x, y, 1.0 / ((right - left) * (bottom - top)));
  return mean;
}

/* Whether a sample belongs to a pixel of @r. */
static gboolean
is_covered (const Picture *picture, int c, int x, int y, GstVideoRectangle r)
{
  const int w_sub = picture->info.finfo->w_sub[c], h_sub = picture->info.finfo->h_sub[c];

  return (x + 1) << w_sub > r.x && x << w_sub < (double) r.x + r.w && (y + 1) << h_sub > r.y &&
      y << h_sub < (double) r.y + r.h;
}

static Picture *
reference_mask (const Picture *input, GstVideoRectangle r, gboolean is_smooth, int components)
{
  const GstVideoFormatInfo *format = input->info.finfo;
  const Cells cells[2] = {
    divide (r.x, r.w, MAX (r.w, r.h), input->info.width, 1 << format->w_sub[1]),
    divide (r.y, r.h, MAX (r.w, r.h), input->info.height, 1 << format->h_sub[1]),
  };
  Picture *output = picture_copy (input);
  Mean means[GST_VIDEO_MAX_COMPONENTS][16] = { 0 };

  for (int c = 0; c < input->n_components; c++)
    for (int n = 0; n < cells[0].count * cells[1].count; n++)
      means[c][n] = mean_of_cell (input, c, cells, n % cells[0].count, n / cells[0].count);

  FOR_EACH_SAMPLE (output, c, x, y) {
    Mean mean = { 0 };

    if (!(components >> c & 1) || !is_covered (input, c, x, y, r))
      continue;
    for (int n = 0; n < cells[0].count * cells[1].count; n++) {
      const double share = share_of_cell (cells[0], n % cells[0].count,
                               (x + 0.5) * (1 << format->w_sub[c]), is_smooth) *
          share_of_cell (
              cells[1], n / cells[0].count, (y + 0.5) * (1 << format->h_sub[c]), is_smooth);

      mean.sum += share * means[c][n].sum;
      mean.weight += share * means[c][n].weight;
    }
    SAMPLE (output, c, x, y) = mean_of (mean);
  }
  return output;
}

/* For a picture of about 151×101: at odd and even pixels, tiny, thin, partly outside, and huge. */
static const GstVideoRectangle rectangles[] = { { 7, 3, 90, 77 }, { 40, 20, 64, 64 },
  { 5, 5, 1, 1 }, { 9, 8, 6, 5 }, { 3, 50, 140, 3 }, { 77, 1, 2, 99 }, { -30, -41, 100, 100 },
  { 120, 70, 90, 64 }, { -9, -9, G_MAXINT, G_MAXINT } };

static void
check_against_reference (GstVideoFormat format, int width, const char *upstream, int components)
{
  g_autoptr (Picture) input = picture_new_patchy (format, width, 101, NULL, 1);

  /* Noise alone has the same mean in every cell. */
  FOR_EACH_SAMPLE (input, c, x, y)
    if (c != COMPONENT_ALPHA)
      SAMPLE (input, c, x, y) = round (SAMPLE (input, c, x, y) * ((x / 9 + c + y / 7 * 3) % 5) / 4);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (rectangles); i++) {
    g_autofree char *element = g_strdup_printf (
        "%s clblur method=%s planes=%d", upstream, i % 2 ? "gaussian" : "pixelate", components);
    g_autoptr (Picture) output = mask_picture (input, element, rectangles[i / 2]);
    g_autoptr (Picture) expected = reference_mask (input, rectangles[i / 2], i % 2, components);

    assert_pictures_close (
        output, expected, TOLERANCE_ROUNDING, "%s, rectangle %u", element, i / 2);
  }
}

GST_START_TEST (test_automatic_mask)
{
  check_against_reference (representative_formats[__i__], 151, "", 15);
}
GST_END_TEST

GST_START_TEST (test_planar_alpha)
{
  check_against_reference (FORMAT (A420), 151, "", 15);
}
GST_END_TEST

GST_START_TEST (test_some_planes_in_place)
{
  check_against_reference (FORMAT (NV12), 151, "clupload !", 5);
}
GST_END_TEST

GST_START_TEST (test_wide_automatic_mask)
{
  check_against_reference (__i__ ? FORMAT (RGBA) : FORMAT (NV12), 264, "clupload !", 15);
}
GST_END_TEST

/* The difference between the greatest and the least sample in @r, in the worst component. */
static double
contrast_in (const Picture *picture, GstVideoRectangle r)
{
  double least[3] = { 255, 255, 255 }, greatest[3] = { 0 }, contrast = 0;

  FOR_EACH_SAMPLE (picture, c, x, y)
    if (c < COMPONENT_ALPHA && is_covered (picture, c, x, y, r)) {
      least[c] = MIN (least[c], SAMPLE (picture, c, x, y));
      greatest[c] = MAX (greatest[c], SAMPLE (picture, c, x, y));
      contrast = MAX (contrast, greatest[c] - least[c]);
    }
  return contrast;
}

/* Squares of an eighth of the longer side of @r. */
static Picture *
chequer_new (GstVideoRectangle r)
{
  Picture *picture = picture_new (FORMAT (I420), 641, 481, NULL);
  const double side = MAX (MAX (r.w, r.h) / 8.0, 2);

  FOR_EACH_SAMPLE (picture, c, x, y)
    SAMPLE (picture, c, x, y) =
        255 * ((int) (floor ((x << (c > 0)) / side) + floor ((y << (c > 0)) / side)) % 2);
  return picture;
}

GST_START_TEST (test_no_feature_survives)
{
  const GstVideoRectangle sizes[] = { { 100, 60, 128, 128 }, { 33, 21, 150, 197 }, { 8, 8, 4, 4 },
    { 20, 20, 16, 16 }, { 0, 0, 641, 481 }, { 10, 200, 600, 12 }, { 301, 9, 7, 450 },
    { -200, -200, 400, 400 }, { 400, 100, 320, 320 }, { -700, -500, 2000, 1600 } };
  g_autofree char *element = g_strdup_printf ("clblur method=%s", methods[__i__]);

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) input = chequer_new (sizes[i]);
    g_autoptr (Picture) output = mask_picture (input, element, sizes[i]);

    fail_unless_equals_float (contrast_in (input, sizes[i]), 255);
    fail_unless (contrast_in (output, sizes[i]) < 255 / 8.0, "%s leaves %g codes in rectangle %u",
        element, contrast_in (output, sizes[i]), i);
  }
}
GST_END_TEST

/* A user's kernel downstream has the output in images, where no mask sees the one before it. */
GST_START_TEST (test_small_rectangle_opens_no_window)
{
  const GstVideoRectangle large = { 100, 60, 256, 256 };
  g_autoptr (Picture) input = chequer_new (large);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT,
      "clblur regions=\"<<100,60,256,256>,<151,101,60,60>>\" ! clprogram code=\"kernel void k "
      "(write_only image2d_t d, read_only image2d_t s) { int2 p = (int2) (get_global_id (0), "
      "get_global_id (1)); write_imagef (d, p, read_imagef (s, p)); }\"");

  fail_unless (contrast_in (output, large) < 255 / 8.0);
}
GST_END_TEST

GST_START_TEST (test_sizes_build_nothing)
{
  if (!have_rig_layer ())
    return;

  g_autoptr (Pipeline) filter = filter_new ("clblur roi=true");
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 640, 480, NULL);
  guint builds = 0;

  for (int step = 0; step < 40; step++) {
    GstBuffer *buffer = picture_to_buffer (input, LAYOUT_DEFAULT);

    gst_buffer_add_video_region_of_interest_meta (
        buffer, "face", step, 0, 640 - 16 * step, 480 - 12 * step);
    filter_push_buffer (filter, 0, buffer, &input->info);
    picture_free (filter_pull (filter));
    if (step == 0)
      builds = rig_count (RIG_CL_BUILDS);
  }
  fail_unless (builds > 0, "the layer saw nothing");
  fail_unless_equals_int (rig_count (RIG_CL_BUILDS), builds);
}
GST_END_TEST

#define REGION " regions=\"<<4,2,40,30>>\""

/* Each first setting means the second. */
static const char *const synonyms[][2] = {
  { "", "sigma=2" },
  { "method=box", "method=box radius=5" },
  { "radius=3", "sigma=3" },
  { "radius=3" REGION, "sigma=3" REGION },
  { "sigma=1 radius=9 radius-y=4" REGION, "sigma=1" REGION },
  { "method=box sigma=1.5" REGION, "method=box radius=3" REGION },
  { "method=box sigma=1.5 radius-y=1", "method=box radius=3 radius-y=1" },
  { "method=box sigma=9 radius=2" REGION, "method=box radius=2" REGION },
  { "method=pixelate sigma=2" REGION, "method=pixelate radius=4" REGION },
  { "radius-y=0" REGION, REGION },
};

GST_START_TEST (test_strength_counts_under_every_method)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "clblur %s", synonyms[__i__][0]);
  g_autoptr (Picture) expected =
      filter_picture (input, LAYOUT_DEFAULT, "clblur %s", synonyms[__i__][1]);

  assert_pictures_equal (output, expected, "%s", synonyms[__i__][0]);
  fail_unless (picture_psnr (output, input, 0) < 20, "nothing was blurred");
}
GST_END_TEST

GST_START_TEST (test_radius_y_alone_makes_cells_higher)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (I420), 64, 64, NULL, 1);
  g_autoptr (Picture) output = mask_picture (
      input, "clblur method=pixelate radius-y=32", (GstVideoRectangle){ 0, 0, 64, 64 });

  fail_unless_equals_float (contrast_in (output, (GstVideoRectangle){ 16, 0, 16, 64 }), 0);
  fail_unless (contrast_in (output, (GstVideoRectangle){ 0, 0, 64, 1 }) > 0);
}
GST_END_TEST

static Suite *
masks_suite (void)
{
  Suite *suite = suite_create ("masks");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_automatic_mask, 0, N_REPRESENTATIVE_FORMATS);
  tcase_add_test (tcase, test_planar_alpha);
  tcase_add_test (tcase, test_some_planes_in_place);
  tcase_add_loop_test (tcase, test_wide_automatic_mask, 0, 2);
  tcase_add_loop_test (tcase, test_no_feature_survives, 0, G_N_ELEMENTS (methods));
  tcase_add_test (tcase, test_small_rectangle_opens_no_window);
  tcase_add_test (tcase, test_sizes_build_nothing);
  tcase_add_loop_test (tcase, test_strength_counts_under_every_method, 0, G_N_ELEMENTS (synonyms));
  tcase_add_test (tcase, test_radius_y_alone_makes_cells_higher);
  return suite;
}

GST_CHECK_MAIN (masks)
