/* Regions, detections, subtitles, timecodes and pointer events follow the pixels. */
#include "support/support.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define assert_rectangle(left, top, width, height, wanted) \
  fail_unless ((int) (left) == (wanted).x && (int) (top) == (wanted).y && \
          (int) (width) == (wanted).w && (int) (height) == (wanted).h, \
      "got %d×%d at (%d, %d)", (int) (width), (int) (height), (int) (left), (int) (top))

/* Frames are 64×48. The marked one goes to `pad`, or is the only one. */
static const GstVideoRectangle mark = { 9, 20, 13, 7 };

typedef struct {
  const char *fragment, *pad;
  GstVideoRectangle moved;
} Move;

static const Move moves[] = {
  { "clconvert ! video/x-raw,width=32,height=24", NULL, { 4, 10, 7, 4 } },
  { "clconvert video-direction=90r", NULL, { 21, 9, 7, 13 } },
  { "clpad left=5 top=2", NULL, { 14, 22, 13, 7 } },
  { "videocrop left=4 top=8 ! clconvert ! video/x-raw,format=RGBA", NULL, { 5, 12, 13, 7 } },
  { "videocrop left=4 top=8 ! clupload ! clpad left=2", NULL, { 7, 12, 13, 7 } },
  { "clcompositor sink_1::xpos=64 sink_1::height=96", "sink_1", { 73, 40, 13, 14 } },
  { "cloverlay overlay_0::xpos=10 overlay_0::width=32", "overlay_0", { 14, 20, 7, 7 } },
  { "clxfade transition=fade", "sink_1", { 9, 20, 13, 7 } },
  { "clcompositor sink_1::xpos=64 sink_1::crop-left=4 sink_1::crop-top=8", "sink_1",
      { 69, 12, 13, 7 } },
};

/* Crops that leave the mark's right half, and those that leave none of it. Without its crop, each
 * picture would cover the point (15, 23) of the input beside or below it. */
static const Move cuts[] = {
  { "clcompositor sink_1::xpos=16 sink_1::crop-left=16", "sink_1", { 16, 20, 6, 7 } },
  { "cloverlay overlay_0::xpos=16 overlay_0::crop-left=16", "overlay_0", { 16, 20, 6, 7 } },
  { "clcompositor sink_1::xpos=24 sink_1::crop-left=24", "sink_1" },
  { "cloverlay overlay_0::crop-bottom=28", "overlay_0" },
};

static Pipeline *
move_frame (const Move *move, void (*add_meta) (GstBuffer *buffer))
{
  Pipeline *filter = filter_new ("%s", move->fragment);
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 64, 48, NULL);
  GstBuffer *buffer = picture_to_buffer (input, LAYOUT_DEFAULT);

  if (move->pad) {
    filter_add_input (filter, move->pad);
    filter_push (filter, 0, input, LAYOUT_DEFAULT);
  }
  add_meta (buffer);
  filter_push_buffer (filter, move->pad != NULL, buffer, &input->info);
  filter_end (filter);
  return filter;
}

/* What becomes of a frame that @add_meta has marked. */
static GstBuffer *
pull_moved (const Move *move, void (*add_meta) (GstBuffer *buffer))
{
  g_autoptr (Pipeline) filter = move_frame (move, add_meta);
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");

  return gst_buffer_ref (gst_sample_get_buffer (sample));
}

static void
add_region (GstBuffer *buffer)
{
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", mark.x, mark.y, mark.w, mark.h)
      ->id = 7;
}

static void
check_region (const Move *move)
{
  g_autoptr (GstBuffer) buffer = pull_moved (move, add_region);
  const GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta_id (buffer, 7);

  fail_unless_equals_int (region != NULL, move->moved.w > 0);
  if (region)
    assert_rectangle (region->x, region->y, region->w, region->h, move->moved);
}

GST_START_TEST (test_regions)
{
  check_region (&moves[__i__]);
}
GST_END_TEST

/* Two pixels side by side, of which the first is opaque. */
static void
add_subtitle (GstBuffer *buffer)
{
  static const guint32 pixels[] = { 0xffffffff, 0 };
  g_autoptr (GstBuffer) picture = gst_buffer_new_memdup (pixels, sizeof pixels);

  gst_buffer_add_video_meta (picture, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 2, 1);

  g_autoptr (GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw (picture, mark.x, mark.y, mark.w, mark.h, 0);
  g_autoptr (GstVideoOverlayComposition) all = gst_video_overlay_composition_new (rectangle);
  gst_buffer_add_video_overlay_composition_meta (buffer, all);
}

/* Returns its pixels, or NULL if it is rightly gone. */
static GstBuffer *
check_subtitle (const Move *move)
{
  g_autoptr (GstBuffer) buffer = pull_moved (move, add_subtitle);
  GstVideoOverlayCompositionMeta *meta = gst_buffer_get_video_overlay_composition_meta (buffer);
  guint width, height;
  int x, y;

  fail_unless_equals_int (meta != NULL, move->moved.w > 0);
  if (!meta)
    return NULL;

  GstVideoOverlayRectangle *rectangle =
      gst_video_overlay_composition_get_rectangle (meta->overlay, 0);
  gst_video_overlay_rectangle_get_render_rectangle (rectangle, &x, &y, &width, &height);
  assert_rectangle (x, y, width, height, move->moved);
  return gst_buffer_ref (gst_video_overlay_rectangle_get_pixels_unscaled_raw (rectangle, 0));
}

GST_START_TEST (test_subtitles)
{
  g_autoptr (GstBuffer) pixels = check_subtitle (&moves[__i__]);

  fail_unless_equals_int (gst_buffer_get_video_meta (pixels)->height, __i__ == 1 ? 2 : 1);
  fail_unless (gst_buffer_memcmp (pixels, 3, "\xff\0", 2) == 0);
}
GST_END_TEST

static void
add_timecode (GstBuffer *buffer)
{
  gst_buffer_add_video_time_code_meta_full (buffer, 25, 1, NULL, 0, 1, 2, 3, 4, 0);
}

GST_START_TEST (test_timecodes)
{
  g_autoptr (GstBuffer) buffer = pull_moved (&moves[__i__], add_timecode);
  const GstVideoTimeCodeMeta *meta = gst_buffer_get_video_time_code_meta (buffer);

  fail_unless (meta && meta->tc.seconds == 3 && meta->tc.frames == 4);
}
GST_END_TEST

GST_START_TEST (test_timecodes_count_deinterlaced_frames)
{
  g_autoptr (Pipeline) filter = filter_new ("cldeinterlace method=bob");
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 64, 48, "interlace-mode=interleaved");
  GstBuffer *buffer = picture_to_buffer (input, LAYOUT_DEFAULT);

  add_timecode (buffer);
  filter_push_buffer (filter, 0, buffer, &input->info);
  filter_end (filter);
  for (guint field = 0; field < 2; field++) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    const GstVideoTimeCode *code =
        &gst_buffer_get_video_time_code_meta (gst_sample_get_buffer (sample))->tc;

    fail_unless (code->config.fps_n == 50 && code->frames == 8 + field);
  }
}
GST_END_TEST

static GstPadProbeReturn
note_pointer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  double *position = data;

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_NAVIGATION)
    gst_navigation_event_get_coordinates (info->data, &position[0], &position[1]);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_pointer)
{
  const GstVideoRectangle *moved = &moves[__i__].moved;
  double positions[2][2] = { { -1, -1 }, { -1, -1 } };
  g_autoptr (Pipeline) filter = move_frame (&moves[__i__], add_region);
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  const int marked = moves[__i__].pad != NULL;

  for (int input = 0; input <= marked; input++)
    gst_pad_add_probe (filter_input (filter, input)->srcpads->data,
        GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, note_pointer, positions[input], NULL);
  gst_element_send_event (pipeline_get (filter, "out"),
      gst_navigation_event_new_mouse_move (
          moved->x + moved->w / 2.0, moved->y + moved->h / 2.0, 0));
  fail_unless (fabs (positions[marked][0] - (mark.x + mark.w / 2.0)) <= 1 &&
          fabs (positions[marked][1] - (mark.y + mark.h / 2.0)) <= 1,
      "got (%g, %g)", positions[marked][0], positions[marked][1]);
  if (g_str_has_prefix (moves[__i__].fragment, "clcompositor"))
    fail_unless (positions[0][0] == -1, "the input beside the pointer got it too");
}
GST_END_TEST

GST_START_TEST (test_crop_cuts_regions)
{
  check_region (&cuts[__i__]);
}
GST_END_TEST

GST_START_TEST (test_crop_cuts_subtitles)
{
  g_autoptr (GstBuffer) pixels = check_subtitle (&cuts[__i__]);

  if (!pixels)
    return;
  fail_unless_equals_int (gst_buffer_get_video_meta (pixels)->width, 1);
  fail_unless (gst_buffer_memcmp (pixels, 0, "\0\0\0\0", 4) == 0, "the opaque half is left");
}
GST_END_TEST

GST_START_TEST (test_crop_takes_no_pointer)
{
  double position[2] = { -1, -1 };
  g_autoptr (Pipeline) filter = move_frame (&cuts[__i__], add_region);
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");

  gst_pad_add_probe (filter_input (filter, 1)->srcpads->data, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM,
      note_pointer, position, NULL);
  gst_element_send_event (
      pipeline_get (filter, "out"), gst_navigation_event_new_mouse_move (15, 23, 0));
  fail_unless (position[0] == -1, "got (%g, %g)", position[0], position[1]);
}
GST_END_TEST

GST_START_TEST (test_region_slides_with_its_frame)
{
  g_autoptr (Pipeline) filter = filter_new ("clxfade transition=slideright duration=160000000");
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 64, 48, NULL);

  filter_add_input (filter, "sink_1");
  for (int i = 0; i < 4; i++) {
    GstBuffer *buffer = picture_to_buffer (input, LAYOUT_DEFAULT);

    add_region (buffer);
    filter_push_buffer (filter, i / 2, buffer, &input->info);
  }
  filter_end (filter);
  for (guint frame = 0; frame < 2; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    GstBuffer *buffer = gst_sample_get_buffer (sample);

    fail_unless_equals_int (
        gst_buffer_get_n_meta (buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
    fail_unless_equals_int (
        gst_buffer_get_video_region_of_interest_meta_id (buffer, 7)->x, mark.x + 16 * frame);
  }
}
GST_END_TEST

/* A chequered face must be flat after @fragment and a mask. */
static void
check_mask (const char *fragment, void (*add_meta) (GstBuffer *buffer))
{
  g_autoptr (Pipeline) filter = filter_new ("%s ! clblur roi=true", fragment);
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), 64, 48, NULL);

  for (int y = mark.y; y < mark.y + mark.h; y++)
    for (int x = mark.x; x < mark.x + mark.w; x++)
      SAMPLE (input, 0, x, y) = (x + y) % 2 * 255;

  GstBuffer *buffer = picture_to_buffer (input, LAYOUT_DEFAULT);
  add_meta (buffer);
  filter_push_buffer (filter, 0, buffer, &input->info);
  filter_end (filter);

  g_autoptr (Picture) output = filter_pull (filter);
  double brightest = 0;
  FOR_EACH_SAMPLE (output, c, x, y)
    brightest = MAX (brightest, SAMPLE (output, c, x, y));
  fail_unless (brightest > 50 && brightest < 180, "%s: the brightest is %g", fragment, brightest);
}

static const char *const before_masks[] = { "identity", "videocrop left=4 top=8",
  "videocrop left=4 top=8 ! clupload", "clcompositor background=black sink_0::xpos=30",
  "clconvert video-direction=90l" };

GST_START_TEST (test_region_is_masked)
{
  check_mask (before_masks[__i__], add_region);
}
GST_END_TEST

/* A face moves with the picture as that is steadied. */
GST_START_TEST (test_region_through_cldeshake)
{
  g_autoptr (Pipeline) filter = filter_new ("cldeshake tripod=true crop=none");
  g_autoptr (Picture) noise = picture_new_random (FORMAT (GRAY8), 90, 70, NULL, 1);
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), 320, 240, NULL);

  for (int frame = 0; frame < 2; frame++) {
    FOR_EACH_SAMPLE (input, c, x, y)
      SAMPLE (input, c, x, y) =
          picture_interpolate (noise, c, (x + 6 * frame) / 4.0, (y + 4 * frame) / 4.0);

    GstBuffer *buffer = picture_to_buffer (input, LAYOUT_DEFAULT);
    gst_buffer_add_video_region_of_interest_meta (
        buffer, "face", 100 - 6 * frame, 80 - 4 * frame, 20, 20);
    filter_push_buffer (filter, 0, buffer, &input->info);

    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    const GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id (gst_sample_get_buffer (sample), 0);
    fail_unless (100 - region->x <= 1 && 80 - region->y <= 1 && region->w <= 22 &&
            region->x + region->w >= 120 && region->y + region->h >= 100,
        "got %u×%u at (%u, %u)", region->w, region->h, region->x, region->y);
  }
}
GST_END_TEST

#if defined(HAVE_ANALYTICS) && GST_CHECK_VERSION(1, 28, 0)

static void
add_detection (GstBuffer *buffer)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta (buffer);
  GstAnalyticsMtd object, track;

  gst_analytics_relation_meta_add_od_mtd (
      meta, g_quark_from_string ("face"), mark.x, mark.y, mark.w, mark.h, 0.9f, &object);
  gst_analytics_relation_meta_add_tracking_mtd (meta, 42, 0, &track);
  gst_analytics_relation_meta_set_relation (
      meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, object.id, track.id);
}

/* GStreamer cannot remove a detection, so one that is gone lies outside the frame. */
static void
check_detection (const Move *move)
{
  g_autoptr (GstBuffer) buffer = pull_moved (move, add_detection);
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsMtd object;
  int x, y, width, height;

  fail_unless (meta && gst_analytics_relation_meta_get_od_mtd (meta, 0, &object));
  gst_analytics_od_mtd_get_location (&object, &x, &y, &width, &height, NULL);
  if (move->moved.w > 0)
    assert_rectangle (x, y, width, height, move->moved);
  else
    fail_unless (x + width <= 0, "got %d×%d at (%d, %d)", width, height, x, y);
  fail_unless (
      gst_analytics_relation_meta_get_relation (meta, 0, 1) & GST_ANALYTICS_REL_TYPE_RELATE_TO);
}

GST_START_TEST (test_detections)
{
  check_detection (&moves[__i__]);
}
GST_END_TEST

GST_START_TEST (test_crop_cuts_detections)
{
  check_detection (&cuts[__i__]);
}
GST_END_TEST

GST_START_TEST (test_detection_is_masked)
{
  check_mask (before_masks[__i__], add_detection);
}
GST_END_TEST

#endif

static Suite *
metas_suite (void)
{
  Suite *suite = suite_create ("metas");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_regions, 0, G_N_ELEMENTS (moves));
  tcase_add_loop_test (tcase, test_subtitles, 0, G_N_ELEMENTS (moves));
  tcase_add_loop_test (tcase, test_timecodes, 0, G_N_ELEMENTS (moves));
  tcase_add_loop_test (tcase, test_pointer, 0, G_N_ELEMENTS (moves));
  tcase_add_loop_test (tcase, test_crop_cuts_regions, 0, G_N_ELEMENTS (cuts));
  tcase_add_loop_test (tcase, test_crop_cuts_subtitles, 0, G_N_ELEMENTS (cuts));
  tcase_add_loop_test (tcase, test_crop_takes_no_pointer, 0, G_N_ELEMENTS (cuts));
  tcase_add_test (tcase, test_timecodes_count_deinterlaced_frames);
  tcase_add_test (tcase, test_region_slides_with_its_frame);
  tcase_add_loop_test (tcase, test_region_is_masked, 0, G_N_ELEMENTS (before_masks));
  tcase_add_test (tcase, test_region_through_cldeshake);
#if defined(HAVE_ANALYTICS) && GST_CHECK_VERSION(1, 28, 0)
  tcase_add_loop_test (tcase, test_detections, 0, G_N_ELEMENTS (moves));
  tcase_add_loop_test (tcase, test_crop_cuts_detections, 0, G_N_ELEMENTS (cuts));
  tcase_add_loop_test (tcase, test_detection_is_masked, 0, G_N_ELEMENTS (before_masks));
#endif
  return suite;
}

GST_CHECK_MAIN (metas)
