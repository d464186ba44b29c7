/* The crops and the round corners of the mixers' pads. */
#include "support/support.h"

/* Draws @picture at (6, 4) on @video, with each of the pad's @properties. */
static Picture *
mix (gboolean by_overlay, const Picture *video, const Picture *picture, const char *properties)
{
  const char *pad = by_overlay ? "overlay_0" : "sink_1";
  g_autofree char *all = g_strconcat ("xpos=6 ypos=4 ", properties, NULL);
  g_auto (GStrv) words = g_strsplit_set (g_strchomp (all), " =", -1);
  g_autoptr (Pipeline) filter = filter_new ("%s name=e", by_overlay ? "cloverlay" : "clcompositor");
  int input = filter_add_input (filter, pad);
  g_autoptr (GstPad) object = gst_element_get_static_pad (pipeline_get (filter, "e"), pad);

  for (GStrv word = words; *word; word += 2)
    gst_util_set_object_arg (G_OBJECT (object), word[0], word[1]);
  filter_push (filter, input, picture, LAYOUT_PADDED);
  filter_push (filter, 0, video, LAYOUT_DEFAULT);
  filter_end (filter);
  return filter_pull (filter);
}

static const char *const sizes[] = { "", "width=20 height=14" };

GST_START_TEST (test_crop_is_as_if_cut_before)
{
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) picture = picture_new_random (FORMAT (NV12), 50, 40, NULL, 2);
  g_autoptr (Picture) part = picture_new (FORMAT (NV12), 36, 24, NULL);
  g_autofree char *crop =
      g_strconcat ("crop-left=10 crop-right=4 crop-top=14 crop-bottom=2 ", sizes[__i__ / 2], NULL);

  FOR_EACH_SAMPLE (part, c, x, y)
    SAMPLE (part, c, x, y) = SAMPLE (picture, c, x + (c ? 5 : 10), y + (c ? 7 : 14));

  g_autoptr (Picture) output = mix (__i__ % 2, video, picture, crop);
  g_autoptr (Picture) expected = mix (__i__ % 2, video, part, sizes[__i__ / 2]);
  assert_pictures_equal (output, expected, "%s", crop);
}
GST_END_TEST

GST_START_TEST (test_crop_that_leaves_nothing)
{
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) output =
      mix (__i__, video, video, "crop-left=40 crop-right=40 width=9 height=9");

  assert_pictures_equal (output, video, "nothing");
}
GST_END_TEST

/* The second is scaled and reaches beyond the frame, and the third's corners meet. */
static const struct {
  const char *properties;
  double left, width, height, radius;
} outlines[] = { { "corner-radius=7", 6, 36, 24, 7 },
  { "corner-radius=12 xpos=-5 width=50 height=30", -5, 50, 30, 12 },
  { "corner-radius=1000", 6, 36, 24, 12 } };

static double
measure_cover (int index, int x, int y)
{
  const double radius = outlines[index].radius, left = outlines[index].left;
  int count = 0;

  for (int i = 0; i < 32 * 32; i++) {
    double u = x + (i % 32 + 0.5) / 32, v = y + ((i >> 5) + 0.5) / 32;

    count += hypot (u - CLAMP (u, left + radius, left + outlines[index].width - radius),
                 v - CLAMP (v, 4 + radius, 4 + outlines[index].height - radius)) < radius;
  }
  return count / 1024.0;
}

GST_START_TEST (test_round_corners)
{
  g_autoptr (Picture) video = picture_new (FORMAT (RGB), 61, 39, NULL);
  g_autoptr (Picture) picture = picture_new (FORMAT (RGB), 36, 24, NULL);
  g_autoptr (Picture) expected = picture_copy (video);

  picture_fill (video, 2, 100);
  picture_fill (picture, 0, 100);
  FOR_EACH_SAMPLE (expected, c, x, y)
    if (c != 1)
      SAMPLE (expected, c, x, y) = fabs (50 * c - 100 * measure_cover (__i__ / 2, x, y));

  /* The kernel goes by the distance to the edge, which is within a twentieth of the area. */
  g_autoptr (Picture) output = mix (__i__ % 2, video, picture, outlines[__i__ / 2].properties);
  assert_pictures_close (output, expected, 5.5, "%s", outlines[__i__ / 2].properties);
}
GST_END_TEST

static Suite *
shapes_suite (void)
{
  Suite *suite = suite_create ("shapes");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_crop_is_as_if_cut_before, 0, 2 * G_N_ELEMENTS (sizes));
  tcase_add_loop_test (tcase, test_crop_that_leaves_nothing, 0, 2);
  tcase_add_loop_test (tcase, test_round_corners, 0, 2 * G_N_ELEMENTS (outlines));
  return suite;
}

GST_CHECK_MAIN (shapes)
