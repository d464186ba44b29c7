/* clcompositor and cloverlaycompositor. cloverlay.c tests the blending that they share. */
#include "references/overlay.h"
#include "support/support.h"

#define FRAME (GST_SECOND / 25)
#define SOURCE(pattern, format, size) \
  " videotestsrc num-buffers=3 pattern=" pattern " ! video/x-raw,framerate=25/1,format=" format \
  "," size " ! c. "
#define THREE(format) \
  SOURCE ("smpte75", format, "width=64,height=48") \
  SOURCE ("zone-plate kx2=20 ky2=20", format, "width=32,height=20") \
  SOURCE ("ball foreground-color=0x80ff8000", format, "width=40,height=40")

static const struct {
  const char *properties, *sources, *format;
  double tolerance;
} like_compositor[] = {
  { "sink_1::xpos=50 sink_1::ypos=40 sink_2::xpos=-10 sink_2::ypos=36", THREE ("I420"), "I420" },
  { "background=white sink_0::zorder=5 sink_0::xpos=20 sink_0::alpha=0.5 sink_2::ypos=30",
      THREE ("I420"), "I420", 2 },
  { "background=black sink_1::xpos=500 sink_2::alpha=0 sink_0::ypos=8", THREE ("NV12"), "NV12" },
  { "sink_0::xpos=16 sink_1::alpha=0.3 sink_2::xpos=50", THREE ("BGRA"), "BGRA", 2 },
  { "background=transparent sink_0::alpha=0.6 sink_1::operator=source sink_1::alpha=0.4 "
    "sink_2::operator=add sink_2::alpha=0.2 sink_2::xpos=20",
      THREE ("BGRA"), "BGRA", 2 },
};

GST_START_TEST (test_agrees_with_compositor)
{
  const char *line = "%s name=c %s ! video/x-raw,format=%s ! appsink name=out sync=false %s";
  g_autoptr (Pipeline) ours = pipeline_new (line, "clcompositor", like_compositor[__i__].properties,
      like_compositor[__i__].format, like_compositor[__i__].sources);
  g_autoptr (Pipeline) stock = pipeline_new (line, "compositor", like_compositor[__i__].properties,
      like_compositor[__i__].format, like_compositor[__i__].sources);

  pipeline_share_context (ours);
  for (int frame = 0; frame < 3; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (ours, "out");
    g_autoptr (Picture) output = picture_from_sample (sample);
    g_autoptr (Picture) expected = filter_pull (stock);

    assert_pictures_close (output, expected, like_compositor[__i__].tolerance, "%s",
        like_compositor[__i__].properties);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), frame * FRAME);
  }
  filter_expect_eos (ours);
}
GST_END_TEST

static Picture *
black_new (int width, int height)
{
  Picture *picture = picture_new (FORMAT (NV12), width, height, NULL);

  for (int c = 0; c < 3; c++)
    picture_fill (picture, c, c ? 128 : 16);
  return picture;
}

GST_START_TEST (test_formats_sizes_and_odd_places)
{
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 30, 20, NULL, 1);
  g_autoptr (Picture) logo = picture_new_random (FORMAT (RGBA), 16, 8, NULL, 2);
  g_autoptr (Picture) black = black_new (70, 50);
  g_autoptr (Picture) lower = reference_overlay (black, video, (Placement){ 3, 5, 45, 27 });
  g_autoptr (Picture) expected = reference_overlay (lower, logo, (Placement){ 30, 20, 40, 20 });
  g_autoptr (Picture) output = filter_pictures (video, LAYOUT_CROPPED,
      "clcompositor background=black sink_0::xpos=3 sink_0::ypos=5 sink_0::width=45 "
      "sink_0::height=27 sink_0::method=bilinear sink_1::method=bilinear sink_1::xpos=30 "
      "sink_1::ypos=10 "
      "sink_1::width=40 sink_1::height=40 sink_1::sizing-policy=keep-aspect-ratio",
      "sink_1", logo, NULL);

  assert_pictures_close (output, expected, 2 * TOLERANCE_ROUNDING, "two layers");
}
GST_END_TEST

/* Four tiles share a launch if they are apart (case 0), and must not if they touch a block. */
GST_START_TEST (test_tiles)
{
  const int n_tiles = 5, pitch = __i__ ? 13 : 16;
  g_autoptr (Pipeline) filter = filter_new ("clcompositor background=black");
  g_autoptr (Picture) expected = black_new (pitch * (n_tiles - 1) + 12, 18);
  g_autoptr (GPtrArray) tiles = g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free);

  for (int i = 0; i < n_tiles; i++) {
    g_autofree char *name = g_strdup_printf ("sink_%d", i);
    g_autoptr (Picture) below = expected;
    Picture *tile = picture_new_random (FORMAT (NV12), 256 + 8 * i, 6 + 2 * i, NULL, i + 1);
    Placement place = { pitch * i, i, 12, 10 + i, i / 8.0 };

    if (i > 0)
      filter_add_input (filter, name);

    g_autoptr (GstPad) pad =
        gst_element_get_static_pad (pipeline_get (filter, "clcompositor"), name);
    g_object_set (pad, "xpos", place.x, "ypos", place.y, "width", place.width, "height",
        place.height, "alpha", 1 - place.transparency, NULL);
    gst_util_set_object_arg (G_OBJECT (pad), "method", "bilinear");
    expected = reference_overlay (below, tile, place);
    g_ptr_array_add (tiles, tile);
  }
  for (int i = 0; i < n_tiles; i++)
    filter_push (filter, i, tiles->pdata[i], LAYOUT_DEFAULT);
  filter_end (filter);

  g_autoptr (Picture) output = filter_pull (filter);
  assert_pictures_close (output, expected, 2 * TOLERANCE_ROUNDING, "tiles every %d pixels", pitch);
}
GST_END_TEST

static GstElement *
add_camera (Pipeline *wall, int number)
{
  g_autofree char *name = g_strdup_printf ("sink_%d", number);
  GstElement *camera = gst_parse_bin_from_description (
      "videotestsrc is-live=true pattern=white ! "
      "video/x-raw,format=NV12,width=16,height=16,framerate=25/1 ! valve name=valve",
      TRUE, NULL);
  g_autoptr (GstPad) pad = gst_element_request_pad_simple (pipeline_get (wall, "c"), name);

  g_object_set (pad, "xpos", 16 * number, "max-last-buffer-repeat", (guint64) 2 * FRAME, NULL);
  gst_bin_add (GST_BIN (pipeline_bin (wall)), camera);
  fail_unless_equals_int (gst_pad_link (camera->srcpads->data, pad), GST_PAD_LINK_OK);
  gst_element_sync_state_with_parent (camera);
  return camera;
}

/* Reads frames, none of which may be missing, until just these cameras show. */
static void
await_cameras (Pipeline *wall, int wanted, GstClockTime *next)
{
  for (int frame = 0, shown = -1; shown != wanted; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (wall, "out");
    g_autoptr (Picture) picture = picture_from_sample (sample);

    fail_unless (frame < 1500, "the cameras %#x show, not %#x", shown, wanted);
    fail_unless (!*next || GST_BUFFER_PTS (gst_sample_get_buffer (sample)) == *next);
    *next = GST_BUFFER_PTS (gst_sample_get_buffer (sample)) + FRAME;
    shown = 0;
    for (int i = 0; i < 4; i++)
      shown |= (SAMPLE (picture, 0, 16 * i, 0) > 200) << i;
  }
}

/* A camera stalls, goes on, fails, leaves and comes back. */
GST_START_TEST (test_live_wall)
{
  g_autoptr (Pipeline) wall = pipeline_new (
      "clcompositor name=c background=black ignore-inactive-pads=true latency=40000000 ! "
      "video/x-raw,format=NV12,width=64,height=16,framerate=25/1 ! appsink name=out sync=false");
  GstElement *camera = NULL;
  GstClockTime next = 0;

  pipeline_share_context (wall);
  for (int i = 0; i < 4; i++)
    camera = add_camera (wall, i);
  await_cameras (wall, 0xf, &next);

  g_autoptr (GstElement) valve = gst_bin_get_by_name (GST_BIN (camera), "valve");
  g_object_set (valve, "drop", TRUE, NULL);
  await_cameras (wall, 0x7, &next);
  g_object_set (valve, "drop", FALSE, NULL);
  await_cameras (wall, 0xf, &next);

  g_autoptr (GstPad) pad = gst_pad_get_peer (camera->srcpads->data);
  gst_element_set_state (camera, GST_STATE_NULL);
  await_cameras (wall, 0x7, &next);
  gst_bin_remove (GST_BIN (pipeline_bin (wall)), camera);
  gst_element_release_request_pad (pipeline_get (wall, "c"), pad);
  await_cameras (wall, 0x7, &next);
  add_camera (wall, 3);
  await_cameras (wall, 0xf, &next);
}
GST_END_TEST

static GstVideoOverlayRectangle *
rectangle_new (const Picture *picture, Placement place)
{
  g_autoptr (GstBuffer) pixels = picture_to_buffer (picture, LAYOUT_SEVERAL_MEMORIES);
  GstVideoOverlayRectangle *rectangle = gst_video_overlay_rectangle_new_raw (pixels, place.x,
      place.y, place.width, place.height, GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);

  gst_video_overlay_rectangle_set_global_alpha (rectangle, 1 - place.transparency);
  return rectangle;
}

GST_START_TEST (test_composition_is_drawn_and_uploaded_once)
{
  const Placement place = { -3, 9, 50, 20, 0.25 };
  g_autoptr (Pipeline) filter = filter_new ("cloverlaycompositor name=o");
  g_autoptr (Picture) video = picture_new_random (FORMAT (NV12), 61, 39, NULL, 1);
  g_autoptr (Picture) text = picture_new_random (FORMAT (BGRA), 25, 10, NULL, 2);
  g_autoptr (Picture) expected = reference_overlay (video, text, place);
  g_autoptr (GstVideoOverlayRectangle) rectangle = rectangle_new (text, place);
  g_autoptr (GstVideoOverlayComposition) composition =
      gst_video_overlay_composition_new (rectangle);

  for (int frame = 0; frame < 3; frame++) {
    GstBuffer *buffer = picture_to_buffer (video, LAYOUT_DEFAULT);

    gst_buffer_add_video_overlay_composition_meta (buffer, composition);
    filter_push_buffer (filter, 0, buffer, &video->info);
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    g_autoptr (Picture) output = picture_from_sample (sample);
    assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "frame %d", frame);
    fail_if (gst_buffer_get_video_overlay_composition_meta (gst_sample_get_buffer (sample)));

    /* A second upload would show this. */
    GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw (
        rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
    GstMapInfo map;
    gst_buffer_map (pixels, &map, GST_MAP_READ);
    memset (map.data, 0, map.size);
    gst_buffer_unmap (pixels, &map);
  }
}
GST_END_TEST

GST_START_TEST (test_text_is_drawn_on_the_device)
{
  if (!have_element ("textoverlay"))
    return;

  g_autoptr (Pipeline) filter =
      filter_new ("clupload ! textoverlay text=HHHH font-desc=\"Sans 90\" ! cloverlaycompositor "
                  "name=o zero-copy=required ! cldownload");
  g_autoptr (Picture) video = picture_new (FORMAT (P010_10LE), 320, 240, "colorimetry=bt2100-pq");
  double brightest = 0;

  filter_push (filter, 0, video, LAYOUT_DEFAULT);
  g_autoptr (Picture) output = filter_pull (filter);
  FOR_EACH_SAMPLE (output, c, x, y)
    brightest = MAX (brightest, c == 0 ? SAMPLE (output, c, x, y) : 0);
  fail_unless (fabs (brightest - 573) <= 1, "white text is %g, not 203 nits", brightest);
  fail_unless_equals_string (stats_text (pipeline_get (filter, "o"), "input-path"), "cl");
}
GST_END_TEST

static Suite *
clcompositor_suite (void)
{
  Suite *suite = suite_create ("clcompositor");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_agrees_with_compositor, 0, G_N_ELEMENTS (like_compositor));
  tcase_add_test (tcase, test_formats_sizes_and_odd_places);
  tcase_add_loop_test (tcase, test_tiles, 0, 2);
  tcase_add_test (tcase, test_live_wall);
  tcase_add_test (tcase, test_composition_is_drawn_and_uploaded_once);
  tcase_add_test (tcase, test_text_is_drawn_on_the_device);
  return suite;
}

GST_CHECK_MAIN (clcompositor)
