/* What elements agree on with their neighbours, and the odd buffers and events that those send. */
#include "support/support.h"

#include <gst/base/gstbasesrc.h>

#define FRAME ((GstClockTime) GST_SECOND / 25)
#define SOURCE(n) "videotestsrc num-buffers=" #n " ! video/x-raw,format=NV12,width=64,height=48"
#define AT "int2 p = (int2) (get_global_id (0), get_global_id (1));"

static GstVideoInfo
info_on (Pipeline *pipeline, const char *element, const char *pad_name)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (pipeline_get (pipeline, element), pad_name);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  return video_info_of (caps);
}

static const char *const could_scale[] = { "cltonemap", "clconvert", "clcompositor",
  "clprogram code=\"kernel void k (write_only image2d_t d, read_only image2d_t s) {" AT
  "write_imagef (d, p, read_imagef (s, p)); }\"" };

GST_START_TEST (test_last_scaler_scales)
{
  g_autoptr (Pipeline) ladder = pipeline_new (
      SOURCE (1) " ! %s ! clblur ! tee name=t "
                 "t. ! queue ! clconvert ! video/x-raw,height=36 ! fakesink "
                 "t. ! queue ! %s ! video/x-raw,format=RGBA,width=16,height=12 ! fakesink",
      could_scale[__i__ / 2], __i__ % 2 ? "videoconvertscale" : "clconvert");

  pipeline_share_context (ladder);
  pipeline_run (ladder);

  GstVideoInfo carried = info_on (ladder, "t", "sink");
  fail_unless (carried.width == 64 && carried.height == 48, "%s made %d×%d", could_scale[__i__ / 2],
      carried.width, carried.height);
  fail_unless_equals_string (carried.finfo->name, "NV12");
}
GST_END_TEST

static GstPadProbeReturn
insert_videoflip (GstPad *pad, GstPadProbeInfo *info, gpointer pipeline)
{
  GstElement *flip = gst_element_factory_make ("videoflip", NULL);
  GstElement *before = pipeline_get (pipeline, "a"), *after = pipeline_get (pipeline, "b");

  if (GST_BUFFER_OFFSET (GST_PAD_PROBE_INFO_BUFFER (info)) < 5) {
    gst_object_unref (gst_object_ref_sink (flip));
    return GST_PAD_PROBE_PASS;
  }
  gst_util_set_object_arg (G_OBJECT (flip), "video-direction", "180");
  gst_bin_add (GST_BIN (pipeline_bin (pipeline)), flip);
  gst_element_unlink (before, after);
  fail_unless (gst_element_link_many (before, flip, after, NULL));
  gst_element_sync_state_with_parent (flip);
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (test_stock_element_is_put_in_while_playing)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      SOURCE (20) " ! cltranspose %s name=a ! cltranspose name=b ! appsink name=out sync=false",
      __i__ ? "! queue" : "");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (pipeline_get (pipeline, "a"), "src");

  pipeline_share_context (pipeline);
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BLOCK | GST_PAD_PROBE_TYPE_BUFFER, insert_videoflip, pipeline, NULL);
  for (int frame = 0; frame < 20; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");

    fail_unless (sample && GST_BUFFER_OFFSET (gst_sample_get_buffer (sample)) == (guint) frame);
  }
  filter_expect_eos (pipeline);
}
GST_END_TEST

static GstPadProbeReturn
ask_for_nine (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_pool (info->data, NULL, 1, 9, 0);
  return GST_PAD_PROBE_HANDLED;
}

/* A decoder with a fixed pool would run dry if it did not hear what the encoder holds. */
GST_START_TEST (test_neutral_filter_passes_on_what_downstream_holds)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new (SOURCE (1) " ! clblur name=e sigma=%d ! fakesink name=out", __i__);
  guint least;

  pipeline_share_context (pipeline);
  gst_pad_add_probe (pipeline_get (pipeline, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, ask_for_nine, NULL, NULL);
  pipeline_run (pipeline);

  g_autoptr (GstBufferPool) pool =
      gst_base_src_get_buffer_pool (GST_BASE_SRC (pipeline_get (pipeline, "videotestsrc")));
  g_autoptr (GstStructure) config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_get_params (config, NULL, NULL, &least, NULL);
  fail_unless_equals_int (least >= 9, __i__ == 0);
}
GST_END_TEST

/* gldownload lists DMA-BUFs first, and takes the first that its consumer's answer has. */
GST_START_TEST (test_dma_bufs_are_offered_last)
{
  g_autoptr (GstElement) blur = gst_element_factory_make ("clblur", NULL);
  g_autoptr (GstCaps) offer = gst_caps_from_string ("video/x-raw(memory:DMABuf);video/x-raw");
  g_autoptr (GstCaps) answer = gst_pad_query_caps (blur->sinkpads->data, offer);

  fail_unless (gst_caps_features_contains (
      gst_caps_get_features (answer, 0), GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY));
}
GST_END_TEST

static const char *const mirrors[] = { "clconvert video-direction=horiz",
  "clupload ! clconvert video-direction=horiz", "clcompositor ! clconvert video-direction=horiz" };

GST_START_TEST (test_negative_stride)
{
  g_autoptr (Pipeline) filter = filter_new ("%s", mirrors[__i__]);
  g_autoptr (Picture) input = picture_new_random (FORMAT (I420), 38, 22, NULL, 1);
  g_autoptr (Picture) expected =
      filter_picture (input, LAYOUT_DEFAULT, "videoflip video-direction=180");
  GstBuffer *buffer = picture_to_buffer (input, LAYOUT_PADDED);
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  for (int p = 0; p < 3; p++) {
    meta->offset[p] += (gsize) meta->stride[p] * (input->height[p] - 1);
    meta->stride[p] = -meta->stride[p];
  }
  filter_push_buffer (filter, 0, buffer, &input->info);

  g_autoptr (Picture) output = filter_pull (filter);
  assert_pictures_equal (output, expected, "%s", mirrors[__i__]);
}
GST_END_TEST

GST_START_TEST (test_empty_gap_buffer)
{
  const char *const fragments[] = { "clconvert video-direction=horiz", "cldeshake", "cloverlay" };
  g_autoptr (Pipeline) filter = filter_new ("%s", fragments[__i__]);
  g_autoptr (Picture) input = picture_new (FORMAT (I420), 64, 48, NULL);

  if (__i__ == 2)
    filter_add_input (filter, "overlay_0");
  for (int i = 0; i < (__i__ == 2 ? 10 : 5); i++) {
    GstBuffer *buffer = i % 5 == 2 ? gst_buffer_new () : picture_to_buffer (input, LAYOUT_DEFAULT);

    GST_BUFFER_FLAG_SET (buffer, i % 5 == 2 ? GST_BUFFER_FLAG_GAP : 0);
    filter_push_buffer (filter, i / 5, buffer, &input->info);
  }
  filter_end (filter);
  for (int frame = 0; frame < 5; frame += 1 + (frame == 1)) {
    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");

    fail_unless (sample && GST_BUFFER_PTS (gst_sample_get_buffer (sample)) == frame * FRAME);
  }
  filter_expect_eos (filter);
}
GST_END_TEST

/* It asks the sink to show a part of the frame. */
GST_START_TEST (test_crop_smaller_than_the_caps)
{
  g_autoptr (Pipeline) filter = filter_new ("clconvert video-direction=horiz");
  g_autoptr (Picture) input = picture_new (FORMAT (I420), 64, 48, NULL);
  GstBuffer *buffer = picture_to_buffer (input, LAYOUT_DEFAULT);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  *crop = (GstVideoCropMeta){ crop->meta, 0, 2, 40, 30 };
  filter_push_buffer (filter, 0, buffer, &input->info);

  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  crop = gst_buffer_get_video_crop_meta (gst_sample_get_buffer (sample));
  fail_unless (crop && crop->x == 24 && crop->y == 2 && crop->width == 40 && crop->height == 30);
}
GST_END_TEST

static GstPadProbeReturn
note_order (GstPad *pad, GstPadProbeInfo *info, gpointer order)
{
  if (info->type & GST_PAD_PROBE_TYPE_BUFFER)
    g_string_append_c (order, 'f');
  else if (GST_EVENT_TYPE (info->data) == GST_EVENT_STREAM_START)
    g_string_append_c (order, 'S');
  else if (GST_EVENT_TYPE (info->data) == GST_EVENT_CUSTOM_DOWNSTREAM)
    g_string_append_c (order, 'C');
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
mark_second_frame (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_BUFFER_OFFSET (GST_PAD_PROBE_INFO_BUFFER (info)) == 1)
    gst_pad_send_event (
        pad, gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty ("mark")));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_events_wait_for_held_frames)
{
  g_autoptr (GString) order = g_string_new (NULL);
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("concat name=c ! %s name=e ! fakesink " SOURCE (4) " ! c. " SOURCE (4) " ! c.",
          __i__ ? "cldeshake smoothing=2" : "cldeinterlace mode=interlaced fields=top");
  GstElement *element = pipeline_get (pipeline, "e");

  pipeline_share_context (pipeline);
  gst_pad_add_probe (
      element->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, mark_second_frame, NULL, NULL);
  gst_pad_add_probe (
      element->srcpads->data, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, note_order, order, NULL);
  pipeline_run (pipeline);
  fail_unless_equals_string (order->str, "SfCfffSfCfff");
}
GST_END_TEST

/* decodebin links only once its data has come, which is after an overlay has been given up on. */
#define LATE_OVERLAY(properties) \
  "cloverlay name=o " properties " ! appsink name=out sync=false " SOURCE ( \
      3) " ! o.sink appsrc name=in ! decodebin ! o.overlay_0"

GST_START_TEST (test_late_pad)
{
  g_autoptr (Pipeline) plain = pipeline_new (LATE_OVERLAY (""));
  g_autoptr (Pipeline) masked = pipeline_new (LATE_OVERLAY ("overlay_0::required=true"));
  g_autoptr (Pipeline) encoder =
      pipeline_new ("videotestsrc num-buffers=1 pattern=red ! video/x-raw,format=RGB ! pngenc ! "
                    "appsink name=out");
  g_autoptr (GstSample) png = pipeline_pull (encoder, "out");
  GstFlowReturn flow;

  pipeline_share_context (plain);
  pipeline_share_context (masked);
  pipeline_set_state (masked, GST_STATE_PLAYING);
  g_usleep (G_USEC_PER_SEC / 2);
  pipeline_set_state (plain, GST_STATE_PLAYING);
  for (int tenth = 0; pipeline_count_warnings (plain, "overlay_0") == 0; tenth++) {
    fail_unless (tenth < 600, "no warning came");
    g_usleep (G_USEC_PER_SEC / 10);
  }

  g_signal_emit_by_name (
      pipeline_get (masked, "in"), "push-buffer", gst_sample_get_buffer (png), &flow);
  g_signal_emit_by_name (pipeline_get (masked, "in"), "end-of-stream", &flow);
  for (int frame = 0; frame < 3; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (masked, "out");
    g_autoptr (Picture) output = picture_from_sample (sample);

    fail_unless_equals_int (SAMPLE (output, 2, 0, 0), 240);
  }
}
GST_END_TEST

static Suite *
chains_suite (void)
{
  Suite *suite = suite_create ("chains");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_last_scaler_scales, 0, 2 * G_N_ELEMENTS (could_scale));
  tcase_add_loop_test (tcase, test_stock_element_is_put_in_while_playing, 0, 2);
  tcase_add_loop_test (tcase, test_neutral_filter_passes_on_what_downstream_holds, 0, 2);
  tcase_add_test (tcase, test_dma_bufs_are_offered_last);
  tcase_add_loop_test (tcase, test_negative_stride, 0, G_N_ELEMENTS (mirrors));
  tcase_add_loop_test (tcase, test_empty_gap_buffer, 0, 3);
  tcase_add_test (tcase, test_crop_smaller_than_the_caps);
  tcase_add_loop_test (tcase, test_events_wait_for_held_frames, 0, 2);
  tcase_add_test (tcase, test_late_pad);
  return suite;
}

GST_CHECK_MAIN (chains)
