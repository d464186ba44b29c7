/* The geometry of all eight orientations, and the caps of a transpose. */
#include "support/support.h"

/* No library exports these: each plugin compiles them. */
#include "gst/geometry/orientation.c" /* NOLINT(bugprone-suspicious-include) */
#include "gst/geometry/transposesettings.c" /* NOLINT(bugprone-suspicious-include) */

GST_START_TEST (test_points_and_rectangles_match_videoflip)
{
  if (!have_element ("videoflip"))
    return;

  GstTurn turn = gst_turn_from_method (__i__);
  g_autoptr (Picture) input = picture_new_random (FORMAT (GRAY8), 7, 5, NULL, 1);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_DEFAULT, "videoflip video-direction=%d", __i__);

  FOR_EACH_SAMPLE (output, c, x, y) {
    double u = x + 0.5, v = y + 0.5;

    gst_turn_point_back (turn, 7, 5, &u, &v);
    assert_equals_float (SAMPLE (output, c, x, y), SAMPLE (input, c, (int) u, (int) v));

    GstVideoRectangle pixel = gst_turn_rectangle (turn, 7, 5, (GstVideoRectangle){ u, v, 1, 1 });
    fail_unless (pixel.x == x && pixel.y == y && pixel.w == 1 && pixel.h == 1);
  }
}
GST_END_TEST

GST_START_TEST (test_rectangles_are_clipped)
{
  GstVideoRectangle clipped = gst_turn_rectangle (gst_turn_from_method (GST_VIDEO_ORIENTATION_90R),
      64, 48, (GstVideoRectangle){ -4, 40, 10, G_MAXINT });

  fail_unless (clipped.x == 0 && clipped.y == 0 && clipped.w == 8 && clipped.h == 6);
}
GST_END_TEST

GST_START_TEST (test_chroma_site)
{
  static const struct {
    GstVideoFormat format;
    int width;
    GstVideoOrientationMethod method;
    const char *before, *after;
  } sites[] = {
    { FORMAT (I420), 16, GST_VIDEO_ORIENTATION_90R, "mpeg2", "v-cosited" },
    { FORMAT (I420), 16, GST_VIDEO_ORIENTATION_90L, "mpeg2", "jpeg" },
    { FORMAT (I420), 16, GST_VIDEO_ORIENTATION_90L, "cosited", "mpeg2" },
    { FORMAT (I420), 16, GST_VIDEO_ORIENTATION_UL_LR, "cosited", "cosited" },
    { FORMAT (NV12), 16, GST_VIDEO_ORIENTATION_180, "jpeg", "jpeg" },
    { FORMAT (NV12), 16, GST_VIDEO_ORIENTATION_VERT, "mpeg2", "mpeg2" },
    { FORMAT (NV12), 16, GST_VIDEO_ORIENTATION_HORIZ, "mpeg2", "jpeg" },
    { FORMAT (NV12), 17, GST_VIDEO_ORIENTATION_HORIZ, "mpeg2", "mpeg2" },
    { FORMAT (YUY2), 16, GST_VIDEO_ORIENTATION_HORIZ, "mpeg2", "jpeg" },
    { FORMAT (YUY2), 16, GST_VIDEO_ORIENTATION_90R, "mpeg2", "mpeg2" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sites); i++) {
    GstVideoInfo info;

    gst_video_info_set_format (&info, sites[i].format, sites[i].width, 8);
    info.chroma_site = gst_video_chroma_site_from_string (sites[i].before);
    fail_unless (gst_turn_chroma_site (gst_turn_from_method (sites[i].method), &info) ==
            gst_video_chroma_site_from_string (sites[i].after),
        "case %zu", i);
  }
}
GST_END_TEST

#define RAW "video/x-raw(memory:Any),"
#define TURNED RAW "interlace-mode=progressive,"

GST_START_TEST (test_transform_caps)
{
  static const struct {
    GstTransposePassthrough passthrough;
    GstPadDirection direction;
    const char *from, *to;
  } cases[] = {
    { GST_TRANSPOSE_PASSTHROUGH_NONE, GST_PAD_SINK,
        RAW "width=[1,9],pixel-aspect-ratio={2/1,3/4},chroma-site=mpeg2",
        TURNED "height=[1,9],pixel-aspect-ratio={1/2,4/3}" },
    { GST_TRANSPOSE_PASSTHROUGH_NONE, GST_PAD_SRC, TURNED "pixel-aspect-ratio=[0/1,2/1]",
        RAW "pixel-aspect-ratio=[1/2,2147483647/1]" },
    { GST_TRANSPOSE_PASSTHROUGH_NONE, GST_PAD_SRC, RAW "interlace-mode=interleaved", "EMPTY" },
    { GST_TRANSPOSE_PASSTHROUGH_LANDSCAPE, GST_PAD_SINK, RAW "width=8,height=4",
        RAW "width=8,height=4" },
    { GST_TRANSPOSE_PASSTHROUGH_PORTRAIT, GST_PAD_SINK, RAW "width=8,height=4",
        TURNED "width=4,height=8" },
    { GST_TRANSPOSE_PASSTHROUGH_LANDSCAPE, GST_PAD_SRC, RAW "width=8,height=4",
        RAW "width=8,height=4;" RAW "width=4,height=8" },
    { GST_TRANSPOSE_PASSTHROUGH_LANDSCAPE, GST_PAD_SRC, RAW "width=4,height=8", "EMPTY" },
    { GST_TRANSPOSE_PASSTHROUGH_PORTRAIT, GST_PAD_SINK, RAW "width=[1,9],height=4",
        RAW "width=[1,9],height=4;" TURNED "width=4,height=[1,9]" },
  };
  g_autoptr (GstElement) owner = gst_element_factory_make ("identity", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstTransposeSettings settings = { .passthrough = cases[i].passthrough };
    g_autoptr (GstCaps) from = gst_caps_from_string (cases[i].from);
    g_autoptr (GstCaps) expected = gst_caps_from_string (cases[i].to);
    g_autoptr (GstCaps) actual = gst_transpose_settings_transform_caps (
        &settings, GST_BASE_TRANSFORM (owner), cases[i].direction, from);
    g_autofree char *text = gst_caps_to_string (actual);

    fail_unless (gst_caps_is_equal (actual, expected), "%s gave %s", cases[i].from, text);
  }
}
GST_END_TEST

static Suite *
geometry_suite (void)
{
  Suite *suite = suite_create ("geometry");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_points_and_rectangles_match_videoflip,
      GST_VIDEO_ORIENTATION_IDENTITY, GST_VIDEO_ORIENTATION_AUTO);
  tcase_add_test (tcase, test_rectangles_are_clipped);
  tcase_add_test (tcase, test_chroma_site);
  tcase_add_test (tcase, test_transform_caps);
  return suite;
}

GST_CHECK_MAIN (geometry)
