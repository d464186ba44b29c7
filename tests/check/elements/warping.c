/* Sampling at any position: clremap, and the warp of cldeshake. */
#include "gst/cl/cl.h"
#include "references/alpha.h"
#include "support/support.h"

#include <complex.h>

#define INTERLACED "interlace-mode=interleaved,chroma-site=cosited"
#define PROGRESSIVE "chroma-site=cosited"

/* Some of it points outside a picture of 40×30. */
static Picture *
map_new (int limit, guint32 seed)
{
  Picture *map = picture_new_random (FORMAT (GRAY16_LE), 53, 27, NULL, seed);

  FOR_EACH_SAMPLE (map, c, x, y)
    SAMPLE (map, c, x, y) = fmod (SAMPLE (map, c, x, y), 8 * (limit + 3));
  return map;
}

GST_START_TEST (test_remap)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 40, 30, "chroma-site=cosited", 1);
  g_autoptr (Picture) xmap = map_new (40, 2);
  g_autoptr (Picture) ymap = map_new (30, 3);
  g_autoptr (Picture) expected = picture_new (FORMAT (NV12), 53, 27, NULL);
  g_autoptr (Picture) output = filter_pictures (input, LAYOUT_PADDED,
      __i__ ? "clremap fraction-bits=3 fill-color=0xffffffff"
            : "clremap fraction-bits=3 fill-color=0xffffffff method=nearest-neighbour",
      "xmap", xmap, "ymap", ymap, NULL);

  FOR_EACH_SAMPLE (expected, c, x, y) {
    int sub = c > 0;
    double u = SAMPLE (xmap, 0, x << sub, y << sub) / 8,
           v = SAMPLE (ymap, 0, x << sub, y << sub) / 8;

    SAMPLE (expected, c, x, y) = round (u) >= 40 || round (v) >= 30 ? (c ? 128 : 235)
        : __i__ ? picture_interpolate (input, c, u, v)
                : SAMPLE (input, c, (int) round (u) >> sub, (int) round (v) >> sub);
  }
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "method %d", __i__);
}
GST_END_TEST

GST_START_TEST (test_map_is_not_linked)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("videotestsrc ! clremap name=e ! fakesink videotestsrc ! e.xmap");

  pipeline_expect_error (pipeline, "ymap", "nothing is linked", NULL);
}
GST_END_TEST

GST_START_TEST (test_maps_of_two_sizes)
{
  g_autoptr (Pipeline) filter = filter_new ("clremap");
  g_autoptr (Picture) small = picture_new (FORMAT (GRAY16_LE), 8, 8, NULL);
  g_autoptr (Picture) large = map_new (8, 1);

  filter_add_input (filter, "xmap");
  filter_add_input (filter, "ymap");
  for (int input = 0; input < 3; input++)
    filter_push (filter, input, input == 2 ? large : small, LAYOUT_DEFAULT);
  filter_end (filter);
  pipeline_expect_error (filter, "8×8", "53×27", NULL);
}
GST_END_TEST

static const struct {
  GstVideoFormat format;
  const char *fields;
} kinds[] = { { FORMAT (RGBA), PROGRESSIVE }, { FORMAT (AYUV), PROGRESSIVE },
  { FORMAT (A420), PROGRESSIVE }, { FORMAT (A420), INTERLACED }, { FORMAT (RGBA), INTERLACED },
  { FORMAT (NV12), INTERLACED }, { FORMAT (YUY2), INTERLACED } };

/* Row @row of the field of output row @y, or of the picture if that has no fields. */
static int
row_for (const Picture *input, int c, int y, int row)
{
  if (!GST_VIDEO_INFO_IS_INTERLACED (&input->info))
    return row;
  return 2 * CLAMP (row, 0, (input->height[c] - 1 - y % 2) / 2) + y % 2;
}

/* What row @y of component @c gets from the pixel position @at. Subsampled chroma that comes from a
 * clear place is NAN, since it then depends on its pixels. */
static double
reference_sample (const Picture *input, int c, int y, double complex at, gboolean is_bilinear)
{
  const int w_sub = input->info.finfo->w_sub[c], h_sub = input->info.finfo->h_sub[c];
  double u = creal (at) / (1 << w_sub), v = cimag (at) / (is_bilinear ? 1 << h_sub : 1);
  Mean mean = { 0 };

  if (GST_VIDEO_INFO_IS_INTERLACED (&input->info))
    v = (v - y % 2) / 2;
  if (is_bilinear)
    for (int row = floor (v); row <= floor (v) + 1; row++)
      for (int column = floor (u); column <= floor (u) + 1; column++)
        mean_add (&mean, input, c, column, row_for (input, c, y, row),
            (1 - fabs (u - column)) * (1 - fabs (v - row)));
  else
    mean_add (&mean, input, c, (int) round (creal (at)) >> w_sub,
        row_for (input, c, y, (int) floor (v + 0.5) >> h_sub), 1);
  return w_sub && mean.weight < HIDDEN_WEIGHT ? NAN : mean_of (mean);
}

GST_START_TEST (test_remap_by_alpha_and_field)
{
  const gboolean is_bilinear = __i__ % 2;
  const char *element = is_bilinear
      ? "clremap fraction-bits=3 fill-color=0"
      : "clremap fraction-bits=3 fill-color=0 method=nearest-neighbour";
  g_autoptr (Picture) input =
      picture_new_patchy (kinds[__i__ / 2].format, 61, 39, kinds[__i__ / 2].fields, 1);
  g_autoptr (Picture) xmap = map_new (61, 2);
  g_autoptr (Picture) ymap = map_new (39, 3);
  g_autoptr (Picture) output =
      filter_pictures (input, LAYOUT_PADDED, element, "xmap", xmap, "ymap", ymap, NULL);
  g_autoptr (Picture) expected = picture_copy (output);

  FOR_EACH_SAMPLE (expected, c, x, y) {
    const int column = x << input->info.finfo->w_sub[c], row = y << input->info.finfo->h_sub[c];
    const double u = SAMPLE (xmap, 0, column, row) / 8, v = SAMPLE (ymap, 0, column, row) / 8;

    SAMPLE (expected, c, x, y) = round (u) >= 61 || round (v) >= 39
        ? NAN
        : reference_sample (input, c, y, u + I * v, is_bilinear);
  }
  assert_pictures_close (
      output, expected, TOLERANCE_ROUNDING, "%s, %s", element, kinds[__i__ / 2].fields);

  if (GST_VIDEO_INFO_HAS_ALPHA (&input->info)) {
    picture_make_white_on_clear (input);
    g_autoptr (Picture) white =
        filter_pictures (input, LAYOUT_PADDED, element, "xmap", xmap, "ymap", ymap, NULL);
    assert_visible_is_white (white, element);
  }
}
GST_END_TEST

/* Both are exact as floats, and so are the positions that they give. */
#define TURN (1.25 + 0.375 * I)
#define SHIFT (2.625 - 1.125 * I)

/* cldeshake measures its motion, so only the kernel itself can be given a known one. */
static gboolean
launch_warp (GstElement *element, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  const GstVideoInfo *info = gst_cl_frame_get_info (in);
  GstCLLaunch *launch = gst_cl_launch_new (
      gst_cl_frame_get_context (in), "cl/alpha.clh cl/sample.clh cl/warp.cl", "warp");
  const cl_float2 a = { { creal (TURN), cimag (TURN) } }, b = { { creal (SHIFT), cimag (SHIFT) } };

  gst_cl_launch_define (launch, "WEIGHTED", GST_VIDEO_INFO_HAS_ALPHA (info));
  gst_cl_launch_define (launch, "INTERLACED", GST_VIDEO_INFO_IS_INTERLACED (info));
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_argument (launch, sizeof a, &a);
  gst_cl_launch_argument (launch, sizeof b, &b);
  return gst_cl_launch_run_blocks (launch, out, error);
}

GST_START_TEST (test_warp_by_alpha_and_field)
{
  g_autoptr (Pipeline) filter = filter_new ("clfilterapp name=e");
  g_autoptr (Picture) input =
      picture_new_patchy (kinds[__i__].format, 61, 39, kinds[__i__].fields, 1);
  g_autoptr (Picture) expected = picture_copy (input);
  const double complex middle = 30 + 19 * I;

  g_signal_connect (pipeline_get (filter, "e"), "process", G_CALLBACK (launch_warp), NULL);
  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  g_autoptr (Picture) output = filter_pull (filter);
  FOR_EACH_SAMPLE (expected, c, x, y) {
    const double complex z =
        (x << input->info.finfo->w_sub[c]) + I * (y << input->info.finfo->h_sub[c]);

    SAMPLE (expected, c, x, y) =
        reference_sample (input, c, y, TURN * (z - middle) + SHIFT + middle, TRUE);
  }
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s", kinds[__i__].fields);

  if (GST_VIDEO_INFO_HAS_ALPHA (&input->info)) {
    picture_make_white_on_clear (input);
    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    g_autoptr (Picture) white = filter_pull (filter);
    assert_visible_is_white (white, "warp");
  }
}
GST_END_TEST

/* The second of two frames whose luma has moved by an odd number of rows, after cldeshake has moved
 * it back. Its alpha is soft and has holes, and its chroma differs between the fields. */
static Picture *
steady_second_frame (const char *fields, GstVideoBufferFlags flags)
{
  g_autoptr (Pipeline) filter = filter_new ("cldeshake crop=none tripod=true");
  g_autoptr (Picture) texture = picture_new_random (FORMAT (GRAY8), 128, 128, NULL, 1);
  g_autoptr (Picture) frame = picture_new_patchy (FORMAT (A420), 320, 240, fields, 1);

  for (int n = 0; n < 2; n++) {
    FOR_EACH_SAMPLE (frame, c, x, y)
      if (c == 0)
        SAMPLE (frame, c, x, y) =
            picture_interpolate (texture, 0, (x + 2.5 * n) / 6, (y + 3.0 * n) / 6);
      else if (c != COMPONENT_ALPHA)
        SAMPLE (frame, c, x, y) = reference_weight (frame, c, x, y) < HIDDEN_WEIGHT ? 0
            : y % 2                                                                 ? 240
                                                                                    : 90;

    GstBuffer *buffer = picture_to_buffer (frame, LAYOUT_DEFAULT);
    GST_BUFFER_FLAG_SET (buffer, flags);
    filter_push_buffer (filter, 0, buffer, &frame->info);
  }
  filter_end (filter);
  picture_free (filter_pull (filter));

  Picture *output = filter_pull (filter);
  fail_unless (picture_psnr (output, frame, 0) < 30, "the frame has not moved");
  return output;
}

GST_START_TEST (test_deshake_keeps_fields_apart)
{
  g_autoptr (Picture) output = __i__
      ? steady_second_frame ("interlace-mode=mixed", GST_VIDEO_BUFFER_FLAG_INTERLACED)
      : steady_second_frame (INTERLACED, 0);
  g_autoptr (Picture) expected = picture_copy (output);

  FOR_EACH_SAMPLE (expected, c, x, y)
    if ((c == 1 || c == 2) && reference_weight (output, c, x, y) > HIDDEN_WEIGHT)
      SAMPLE (expected, c, x, y) = y % 2 ? 240 : 90;
  assert_pictures_equal (output, expected, "case %d", __i__);
}
GST_END_TEST

static Suite *
warping_suite (void)
{
  Suite *suite = suite_create ("warping");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_remap, 0, 2);
  tcase_add_test (tcase, test_map_is_not_linked);
  tcase_add_test (tcase, test_maps_of_two_sizes);
  tcase_add_loop_test (tcase, test_remap_by_alpha_and_field, 0, 2 * G_N_ELEMENTS (kinds));
  tcase_add_loop_test (tcase, test_warp_by_alpha_and_field, 0, G_N_ELEMENTS (kinds));
  tcase_add_loop_test (tcase, test_deshake_keeps_fields_apart, 0, 2);
  return suite;
}

GST_CHECK_MAIN (warping)
