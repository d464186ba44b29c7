/* The colour under clear pixels never shows through a filter. filters.c has the exact formulas. */
#include "references/alpha.h"
#include "support/support.h"

static const struct {
  const char *element;
  gboolean keeps_white;
} filters[] = {
  { "clblur", TRUE },
  { "clblur sigma=0.7", TRUE },
  { "clblur method=box", TRUE },
  { "clblur method=box radius=20 radius-y=9 passes=3", TRUE },
  { "clblur method=box planes=y+u+v", TRUE },
  { "clblur method=pixelate radius=3", TRUE },
  { "clblur regions=\"<<7,3,45,40>>\"", TRUE },
  { "clblur method=pixelate regions=\"<<7,3,45,40>>\"", TRUE },
  { "clunsharp", TRUE },
  { "clunsharp luma-amount=-1 chroma-amount=2 chroma-size=9", TRUE },
  { "clconvolution matrix=1,2,1,2,4,2,1,2,1 planes=y+u+v+a", TRUE },
  { "clconvolution matrix=0,-1,0,-1,5,-1,0,-1,0", TRUE },
  { "clconvolution matrix=1,0,0,0,0,0,0,0,0", TRUE },
  { "clconvolution matrix=1,0,0,0,0,0,0,0,0 planes=y+u+v+a", TRUE },
  { "clmorphology", TRUE },
  { "clmorphology operation=dilate coordinates=129 planes=y+u+v+a", TRUE },
  { "clnlmeans strength=30 patch-size=3 research-size=5", TRUE },
  { "clnlmeans strength=30 patch-size=3 research-size=5 planes=y+u+v+a", TRUE },
  { "cledge scale=0.2", FALSE },
  { "cledge operator=roberts", FALSE },
};

#define N_CASES ((int) G_N_ELEMENTS (filters) * N_ALPHA_FORMATS)
#define FILTER (filters[__i__ / N_ALPHA_FORMATS])
#define CASE_FORMAT (alpha_formats[__i__ % N_ALPHA_FORMATS])

static void
check_hidden_colour (const char *element, gboolean keeps_white, GstVideoFormat format, int width)
{
  g_autoptr (Picture) input = picture_new_patchy (format, width, 53, NULL, 1);
  g_autoptr (Picture) over_noise = filter_picture (input, LAYOUT_DEFAULT, "%s", element);

  picture_zero_hidden (input);
  g_autoptr (Picture) over_black = filter_picture (input, LAYOUT_DEFAULT, "%s", element);
  picture_zero_hidden (over_noise);
  picture_zero_hidden (over_black);
  /* A tie can round either way. */
  assert_pictures_close (over_black, over_noise, 1, "%s", element);

  if (keeps_white) {
    picture_make_white_on_clear (input);
    g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT, "%s", element);
    assert_visible_is_white (output, element);
  }
}

GST_START_TEST (test_hidden_colour_stays_hidden)
{
  check_hidden_colour (FILTER.element, FILTER.keeps_white, CASE_FORMAT, 61);
}
GST_END_TEST

/* Its chroma starts a pixel before its alpha. */
GST_START_TEST (test_region_at_an_odd_pixel)
{
  check_hidden_colour (
      "clblur method=box radius=2 regions=\"<<7,3,45,41>>\"", TRUE, FORMAT (A420), 61);
}
GST_END_TEST

static const char *const on_422[] = { "clblur", "clblur method=pixelate radius=3",
  "clconvolution matrix=1,2,1,2,4,2,1,2,1", "clconvert ! video/x-raw,width=40,height=30" };

/* Its chroma has the alpha of one row. */
GST_START_TEST (test_422_with_alpha)
{
  check_hidden_colour (on_422[__i__], TRUE, FORMAT (A422_10LE), 61);
}
GST_END_TEST

/* Those that a GPU does in one pass. */
static const char *const narrow[] = { "clblur sigma=0.7", "clblur method=box radius=2", "clunsharp",
  "clnlmeans strength=30 patch-size=3 research-size=5",
  "cldeinterlace mode=interlaced fields=top method=yadif" };

GST_START_TEST (test_wide_hidden_colour_stays_hidden)
{
  check_hidden_colour (narrow[__i__], TRUE, FORMAT (RGBA), 264);
}
GST_END_TEST

/* An even alpha, none included, is no reason to treat colours differently. */
GST_START_TEST (test_even_alpha_changes_nothing)
{
  g_autoptr (Picture) plain = picture_new_random (FORMAT (I420), 61, 53, NULL, 1);
  g_autoptr (Picture) input = picture_new_random (FORMAT (A420), 61, 53, NULL, 1);
  const char *element = filters[__i__].element;
  g_autoptr (Picture) filtered = filter_picture (plain, LAYOUT_DEFAULT, "%s", element);
  g_autoptr (Picture) expected = picture_copy (input);
  /* clnlmeans leaves a clear area as it is. */
  const int least = g_str_has_prefix (element, "clnlmeans") ? 85 : 0;

  FOR_EACH_SAMPLE (filtered, c, x, y)
    SAMPLE (expected, c, x, y) = SAMPLE (filtered, c, x, y);
  for (int alpha = least; alpha <= 255; alpha += 85) {
    picture_fill (input, COMPONENT_ALPHA, alpha);
    picture_fill (expected, COMPONENT_ALPHA, alpha);

    g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT, "%s", element);
    assert_pictures_close (output, expected, 1, "%s at alpha %d", element, alpha);
  }
}
GST_END_TEST

static Suite *
clearpixels_suite (void)
{
  Suite *suite = suite_create ("clearpixels");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_hidden_colour_stays_hidden, 0, N_CASES);
  tcase_add_test (tcase, test_region_at_an_odd_pixel);
  tcase_add_loop_test (tcase, test_422_with_alpha, 0, G_N_ELEMENTS (on_422));
  tcase_add_loop_test (tcase, test_wide_hidden_colour_stays_hidden, 0, G_N_ELEMENTS (narrow));
  tcase_add_loop_test (tcase, test_even_alpha_changes_nothing, 0, G_N_ELEMENTS (filters));
  return suite;
}

GST_CHECK_MAIN (clearpixels)
