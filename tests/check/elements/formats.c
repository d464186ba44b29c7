/* Every raw format. libgstvideo's own unpacking says what a frame's bytes mean. */
#include "references/convert.h"
#include "support/support.h"

#define WIDTH 37
#define HEIGHT 20

static Picture *
unpack (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoFormatInfo *format = info->finfo;
  const int bits = gst_video_format_get_info (format->unpack_format)->bits;
  g_autofree guint16 *line = g_new (guint16, 4 * (info->width + 64));
  Picture *picture = picture_new_for_info (info);
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, info, buffer, GST_MAP_READ));
  FOR_EACH_SAMPLE (picture, c, x, y) {
    int at = 4 * (x << format->w_sub[c]) + (c + 1) % 4;

    if (x == 0)
      format->unpack_func (
          format, 0, line, frame.data, frame.info.stride, 0, y << format->h_sub[c], info->width);
    SAMPLE (picture, c, x, y) =
        (bits == 8 ? ((guint8 *) line)[at] : line[at]) >> (bits - format->depth[c]);
  }
  gst_video_frame_unmap (&frame);
  return picture;
}

static GstVideoInfo
describe (const char *format, int width)
{
  g_autoptr (Picture) picture =
      picture_new (gst_video_format_from_string (format), width, HEIGHT, NULL);

  return picture->info;
}

static GstBuffer *
noise_new (const GstVideoInfo *info)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  guint8 *bytes = g_malloc (info->size);

  for (gsize i = 0; i < info->size; i++)
    bytes[i] = g_rand_int (rand);

  /* Once through videoconvert's own packing, so that spare bits are as they should be. */
  g_autoptr (GstBuffer) raw = gst_buffer_new_wrapped (bytes, info->size);
  GstBuffer *buffer = gst_buffer_copy_deep (raw);
  g_autofree guint16 *line = g_new (guint16, 4 * (info->width + 64));
  const GstVideoFormatInfo *format = info->finfo;
  GstVideoFrame from, to;

  fail_unless (gst_video_frame_map (&from, info, raw, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&to, info, buffer, GST_MAP_WRITE));
  for (int y = 0; y < info->height; y++) {
    format->unpack_func (format, 0, line, from.data, from.info.stride, 0, y, info->width);
    format->pack_func (format, 0, line, 0, to.data, to.info.stride, 0, y, info->width);
  }
  gst_video_frame_unmap (&from);
  gst_video_frame_unmap (&to);
  return buffer;
}

/* Takes @buffer. */
static Picture *
run (GstBuffer *buffer, const GstVideoInfo *info, const char *fragment, guint64 *copies)
{
  g_autoptr (Pipeline) filter = filter_new ("%s", fragment);

  filter_push_buffer (filter, 0, buffer, info);
  filter_end (filter);

  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  GstVideoInfo out = video_info_of (gst_sample_get_caps (sample));
  if (copies)
    *copies = stats_count (pipeline_get (filter, "e"), "copies");
  return unpack (gst_sample_get_buffer (sample), &out);
}

static void
check_conversion (const char *from, const char *to, int width)
{
  GstVideoInfo info = describe (from, width);
  GstBuffer *buffer = noise_new (&info);
  g_autofree char *fragment = g_strdup_printf (
      "clconvert dither=none method=bilinear video-direction=vert ! video/x-raw,format=%s", to);
  g_autoptr (Picture) input = unpack (buffer, &info);
  g_autoptr (Picture) output = run (buffer, &info, fragment, NULL);
  g_autoptr (Picture) expected = reference_convert (
      input, &output->info, (Conversion){ .direction = GST_VIDEO_ORIENTATION_VERT });

  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s to %s", from, to);
}

/* Each is read, and written from the one before. Only a thorough run takes the others. */
static const char *const usual[] = { "v210", "Y210", "NV12_10LE40", "Y410", "P012_LE", "GBRA_12LE",
  "A422_10LE", "YVYU", "BGR10A2_LE", "AV12", "I420_10BE", "NV12_4L4", "RGBP", "AYUV64", "NV61" };
static const char *const others[] = { "I422_12LE", "Y444_12LE", "A420_10LE", "VYUY", "v308", "IYU2",
  "Y212_LE", "v216", "Y412_LE", "BGRP", "GBRA", "GBR_10LE", "GBR_12LE", "GBRA_10LE", "BGRA64_LE",
  "ARGB64_LE", "ABGR64_LE", "RGBA64_BE", "GBR_10BE", "Y444_16BE", "r210", "UYVP", "NV16_10LE32",
  "NV12_64Z32", "P010_10BE" };

GST_START_TEST (test_usual_format)
{
  check_conversion (usual[__i__], usual[(__i__ + 1) % G_N_ELEMENTS (usual)], WIDTH);
}
GST_END_TEST

GST_START_TEST (test_other_format)
{
  check_conversion (others[__i__], others[(__i__ + 1) % G_N_ELEMENTS (others)], WIDTH + 1);
}
GST_END_TEST

GST_START_TEST (test_wide_formats)
{
  check_conversion ("v210", "NV12_10LE40", 264);
  check_conversion ("NV12_10LE40", "v210", 264);
}
GST_END_TEST

/* These have fewer bits or less chroma than their stand-ins, and must lose nothing on the way. */
static const char *const coarse[] = { "Y41B", "IYU1", "RGB16", "BGR15", "GRAY16_BE" };

GST_START_TEST (test_coarse_format_is_moved_exactly)
{
  GstVideoInfo info = describe (coarse[__i__], WIDTH + 3);
  GstBuffer *buffer = noise_new (&info);
  g_autoptr (Picture) input = unpack (buffer, &info);
  g_autoptr (Picture) output = run (buffer, &info, "clconvert video-direction=vert", NULL);
  g_autoptr (Picture) expected = picture_copy (input);

  FOR_EACH_SAMPLE (expected, c, x, y)
    SAMPLE (expected, c, x, y) = SAMPLE (input, c, x, input->height[c] - 1 - y);
  assert_pictures_equal (output, expected, "%s", coarse[__i__]);
}
GST_END_TEST

GST_START_TEST (test_dv_chroma)
{
  GstVideoInfo info = describe ("Y41B", WIDTH);
  GstBuffer *buffer = noise_new (&info);
  g_autoptr (Picture) input = unpack (buffer, &info);
  g_autoptr (Picture) output = run (buffer, &info, "clconvert ! video/x-raw,format=Y42B", NULL);
  g_autoptr (Picture) expected = picture_copy (output);

  FOR_EACH_SAMPLE (expected, c, x, y)
    SAMPLE (expected, c, x, y) = SAMPLE (input, c, c > 0 ? x / 2 : x, y);
  assert_pictures_equal (output, expected, "Y41B");
}
GST_END_TEST

GST_START_TEST (test_padded_and_cropped_v210)
{
  GstVideoInfo stored = describe ("v210", 100), info = describe ("v210", WIDTH);
  GstBuffer *buffer = noise_new (&stored);
  g_autoptr (Picture) input = unpack (buffer, &stored);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
  int left = 8 * __i__;

  info.height -= 3;
  gst_buffer_add_video_meta_full (
      buffer, 0, FORMAT (v210), stored.width, stored.height, 1, stored.offset, stored.stride);
  *crop = (GstVideoCropMeta){ crop->meta, left, 2, info.width, info.height };

  g_autoptr (Picture) output =
      run (buffer, &info, "clconvert ! video/x-raw,format=I422_10LE", NULL);
  g_autoptr (Picture) expected = picture_copy (output);
  FOR_EACH_SAMPLE (expected, c, x, y)
    SAMPLE (expected, c, x, y) = SAMPLE (input, c, x + (left >> (c > 0)), y + 2);
  assert_pictures_equal (output, expected, "from column %d", left);
}
GST_END_TEST

GST_START_TEST (test_host_formats_count_as_copies)
{
  GstVideoInfo info = describe ("RGB16", WIDTH);
  guint64 copies;

  picture_free (run (noise_new (&info), &info, "clconvert name=e video-direction=vert", &copies));
  fail_unless_equals_int (copies, 2);
  picture_free (run (noise_new (&info), &info, "clconvert name=e", &copies));
  fail_unless_equals_int (copies, 0);
}
GST_END_TEST

GST_START_TEST (test_all_that_videoconvert_takes_links)
{
  static const char *const pads[][2] = { { "clconvert", "sink" }, { "cltonemap", "sink" },
    { "cldeinterlace", "sink" }, { "clcompositor", "sink_0" }, { "cloverlay", "overlay_0" } };
  g_autoptr (Pipeline) holder = pipeline_new ("videoconvert name=v %s name=e", pads[__i__][0]);
  GstElement *element = pipeline_get (holder, "e");
  g_autoptr (GstPad) theirs = gst_element_get_static_pad (pipeline_get (holder, "v"), "sink");
  g_autoptr (GstPad) ours = strchr (pads[__i__][1], '_')
      ? gst_element_request_pad_simple (element, pads[__i__][1])
      : gst_element_get_static_pad (element, "sink");
  g_autoptr (GstCaps) taken = gst_pad_query_caps (ours, NULL);
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw (&count);

  for (guint i = 0; i < count; i++) {
    GstVideoInfo info = describe (gst_video_format_to_string (formats[i]), 64);
    g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);

    fail_unless (!gst_pad_query_accept_caps (theirs, caps) || gst_caps_can_intersect (taken, caps),
        "%s refuses %s", pads[__i__][0], info.finfo->name);
  }
}
GST_END_TEST

static Suite *
formats_suite (void)
{
  Suite *suite = suite_create ("formats");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_usual_format, 0, G_N_ELEMENTS (usual));
  if (is_thorough ())
    tcase_add_loop_test (tcase, test_other_format, 0, G_N_ELEMENTS (others));
  tcase_add_test (tcase, test_wide_formats);
  tcase_add_loop_test (tcase, test_coarse_format_is_moved_exactly, 0, G_N_ELEMENTS (coarse));
  tcase_add_test (tcase, test_dv_chroma);
  tcase_add_loop_test (tcase, test_padded_and_cropped_v210, 0, 2);
  tcase_add_test (tcase, test_host_formats_count_as_copies);
  tcase_add_loop_test (tcase, test_all_that_videoconvert_takes_links, 0, 5);
  return suite;
}

GST_CHECK_MAIN (formats)
