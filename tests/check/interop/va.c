/* Our elements between the real VA elements of both families, on the rig's software driver. */
#include "references/transpose.h"
#include "rig-frames.h"
#include "support/support.h"

#define N_FRAMES 12
#define COPY_KERNEL \
  "\"kernel void k (write_only image2d_t d, read_only image2d_t s) { int2 p = (int2) " \
  "(get_global_id (0), get_global_id (1)); write_imagef (d, p, read_imagef (s, get_image_dim (s) " \
  "- 1 - p)); }\""
#define STRICT " zero-copy=required"
/* Half a turn and a quarter to the right, under a logo that is not seen. */
#define CHAIN \
  "cloverlay name=first" STRICT " ! clprogram code=" COPY_KERNEL STRICT \
  " ! cltranspose name=last dir=clock" STRICT
#define CLEAR_LOGO \
  " videotestsrc num-buffers=1 pattern=solid-color foreground-color=0 ! " \
  "video/x-raw,format=RGBA,width=9,height=9,framerate=0/1 ! first.overlay_0"

static const char *const families[][2] = { { "va", "VAMemory" }, { "vaapi", "VASurface" } };

/* In @text, "@" stands for the family's prefix and "#" for its kind of memory. */
static Pipeline *
launch (int family, RigModes modes, const char *text)
{
  g_autoptr (GString) line = g_string_new (text);

  rig_set_modes (modes | RIG_RECORD_ENCODER | RIG_TILED_SURFACES);
  g_string_replace (line, "@", families[family][0], 0);
  g_string_replace (line, "#", families[family][1], 0);
  return pipeline_new ("%s", line->str);
}

#define CLIP "appsrc name=in0 format=time caps=" RIG_H264_CAPS " ! h264parse ! "

static void
push_clip (Pipeline *pipeline, int width, int height, int first)
{
  GstFlowReturn flow;

  pipeline_set_state (pipeline, GST_STATE_PLAYING);
  for (int number = first; number < first + N_FRAMES; number++) {
    g_autoptr (GstBuffer) frame = rig_h264_frame (width, height, number);

    g_signal_emit_by_name (filter_input (pipeline, 0), "push-buffer", frame, &flow);
  }
}

static void
run_clip (Pipeline *pipeline, int width, int height)
{
  push_clip (pipeline, width, height, 0);
  filter_end (pipeline);
  pipeline_run (pipeline);
}

static void
finish (Pipeline *pipeline)
{
  pipeline_free (pipeline);
  fail_unless_equals_int (rig_count (RIG_VIOLATIONS), 0);
  fail_unless_equals_int (rig_live (RIG_VA_SURFACE), 0);
  fail_unless_equals_int (rig_open_dma_bufs (), 0);
  fail_unless_equals_int (rig_live_cl_objects (), 0);
}

static Picture *
decoded_new (GstVideoFormat format, int width, int height, int number)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, format, width, height);
  info.fps_n = 30;
  g_autoptr (GstBuffer) buffer = rig_decoded_frame (&info, number);
  return picture_from_buffer (buffer, &info);
}

static void
assert_encoded (const Picture *expected, int number)
{
  g_autoptr (GstBuffer) buffer = rig_take_encoded_frame (&expected->info);

  fail_unless (buffer != NULL, "the encoder did not get frame %d", number);
  g_autoptr (Picture) encoded = picture_from_buffer (buffer, &expected->info);
  assert_pictures_equal (encoded, expected, "frame %d", number);
}

static void
assert_clip_encoded (int width, int height, int first, Dir dir)
{
  for (int number = first; number < first + N_FRAMES; number++) {
    g_autoptr (Picture) decoded = decoded_new (FORMAT (NV12), width, height, number);
    g_autoptr (Picture) expected = reference_transpose (decoded, dir);

    assert_encoded (expected, number);
  }
}

static void
assert_paths (Pipeline *pipeline, const char *path)
{
  fail_unless_equals_string (stats_text (pipeline_get (pipeline, "first"), "input-path"), path);
  fail_unless_equals_string (stats_text (pipeline_get (pipeline, "last"), "output-path"), path);
}

/* The decoder's surfaces have 1088 rows. */
GST_START_TEST (test_main_chain)
{
  Pipeline *pipeline = launch (__i__, RIG_VA_SHARING,
      CLIP "@h264dec ! @postproc ! " CHAIN " ! @h264enc ! fakesink" CLEAR_LOGO);

  run_clip (pipeline, 64, 1080);
  assert_clip_encoded (64, 1080, 0, DIR_CCLOCK);
  assert_paths (pipeline, "va");
  fail_unless_equals_int (rig_host_copies (), 0);
  finish (pipeline);
}
GST_END_TEST

GST_START_TEST (test_kernel_on_the_decoders_own_surfaces)
{
  Pipeline *pipeline = launch (__i__, RIG_VA_SHARING | RIG_SLOW_KERNELS,
      CLIP "@h264dec ! cltranspose" STRICT " ! @h264enc ! fakesink");

  run_clip (pipeline, 320, 180);
  assert_clip_encoded (320, 180, 0, DIR_CCLOCK_FLIP);
  fail_unless_equals_int (rig_host_copies (), 0);
  fail_unless_equals_int (rig_count (RIG_CL_LAUNCHES), N_FRAMES);
  finish (pipeline);
}
GST_END_TEST

/* Intel's driver waits for the decoder in the call that acquires its surface. */
GST_START_TEST (test_stalled_decoder_holds_up_no_other)
{
  g_autoptr (GString) line = g_string_new (NULL);
  GstFlowReturn flow;

  for (int i = 0; i < 16; i++)
    g_string_append_printf (line,
        "appsrc name=in%d format=time caps=%s ! h264parse ! @h264dec ! cltranspose name=e%d" STRICT
        " ! @h264enc ! appsink name=out%d sync=false async=false ",
        i, RIG_H264_CAPS, i, i);

  Pipeline *pipeline = launch (0, RIG_VA_SHARING, line->str);
  rig_stall_call ("clEnqueueAcquireVA_APIMediaSurfacesINTEL");
  pipeline_set_state (pipeline, GST_STATE_PLAYING);
  for (int i = 0; i < 16; i++) {
    g_autofree char *in = g_strdup_printf ("in%d", i), *out = g_strdup_printf ("out%d", i);

    for (int number = 0; number < N_FRAMES; number++) {
      g_autoptr (GstBuffer) frame = rig_h264_frame (64, 48, number);

      g_signal_emit_by_name (pipeline_get (pipeline, in), "push-buffer", frame, &flow);
    }
    g_signal_emit_by_name (pipeline_get (pipeline, in), "end-of-stream", &flow);
    if (i == 0)
      rig_wait_for_stall ();
    for (int number = 0; i > 0 && number < N_FRAMES; number++)
      gst_sample_unref (pipeline_pull (pipeline, out));
  }
  fail_unless_equals_int (rig_created (RIG_CL_CONTEXT), 1);
  rig_stall_call (NULL);
  for (int number = 0; number < N_FRAMES; number++)
    gst_sample_unref (pipeline_pull (pipeline, "out0"));
  finish (pipeline);
}
GST_END_TEST

GST_START_TEST (test_a_surface_is_imported_once)
{
  Pipeline *pipeline =
      launch (0, RIG_VA_SHARING, CLIP "@h264dec ! cltranspose" STRICT " ! @h264enc ! fakesink");

  for (int clip = 0; clip < 5; clip++)
    push_clip (pipeline, 64, 48, 15 * clip);
  filter_end (pipeline);
  pipeline_run (pipeline);
  fail_unless_equals_int (rig_count (RIG_CL_ACQUIRES), 4 * 5 * N_FRAMES);
  fail_unless (rig_count (RIG_CL_IMPORTS) <= 2 * rig_created (RIG_VA_SURFACE) &&
          rig_count (RIG_CL_IMPORTS) < 2 * 5 * N_FRAMES,
      "%u imports", rig_count (RIG_CL_IMPORTS));
  finish (pipeline);
}
GST_END_TEST

/* The new surfaces get the IDs of the old. */
GST_START_TEST (test_change_of_size)
{
  Pipeline *pipeline =
      launch (__i__, RIG_VA_SHARING, CLIP "@h264dec ! cltranspose" STRICT " ! @h264enc ! fakesink");

  push_clip (pipeline, 320, 180, 0);
  push_clip (pipeline, 96, 200, 15);
  filter_end (pipeline);
  pipeline_run (pipeline);
  assert_clip_encoded (320, 180, 0, DIR_CCLOCK_FLIP);
  assert_clip_encoded (96, 200, 15, DIR_CCLOCK_FLIP);
  fail_unless_equals_int (rig_host_copies (), 0);
  finish (pipeline);
}
GST_END_TEST

static void
expect_turned (Pipeline *pipeline, GstVideoFormat format, int number, Dir dir)
{
  g_autoptr (Picture) decoded = decoded_new (format, 64, 48, number);
  g_autoptr (Picture) expected = reference_transpose (decoded, dir);
  g_autoptr (Picture) output = filter_pull (pipeline);

  assert_pictures_equal (output, expected, "frame %d", number);
}

GST_START_TEST (test_tee_on_both_sides)
{
  Pipeline *pipeline = launch (__i__, RIG_VA_SHARING | RIG_SLOW_KERNELS,
      CLIP "@h264dec ! video/x-raw(memory:#) ! tee name=t ! queue ! cltranspose" STRICT
           " ! video/x-raw(memory:#) ! tee name=u ! queue ! @h264enc ! fakesink async=false "
           "u. ! queue ! fakesink async=false t. ! queue ! cltranspose dir=clock ! appsink "
           "name=out sync=false");

  push_clip (pipeline, 64, 48, 0);
  filter_end (pipeline);
  for (int number = 0; number < N_FRAMES; number++)
    expect_turned (pipeline, FORMAT (NV12), number, DIR_CLOCK);
  pipeline_run (pipeline);
  assert_clip_encoded (64, 48, 0, DIR_CCLOCK_FLIP);
  fail_unless_equals_int (rig_host_copies (), 0);
  finish (pipeline);
}
GST_END_TEST

GST_START_TEST (test_seek)
{
  const char *path = scratch_file ("clip.mkv", NULL, 0);
  g_autofree char *line = g_strdup_printf (
      "filesrc location=%s ! matroskademux ! h264parse ! @h264dec ! cltranspose" STRICT
      " ! appsink name=out sync=false max-buffers=1",
      path);

  rig_write_h264_clip (path, 64, 48, 30);
  Pipeline *pipeline = launch (__i__, RIG_VA_SHARING, line);
  expect_turned (pipeline, FORMAT (NV12), 0, DIR_CCLOCK_FLIP);
  for (int number = 22; number > 0; number -= 9) {
    fail_unless (gst_element_seek_simple (pipeline_bin (pipeline), GST_FORMAT_TIME,
        GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, number * GST_SECOND / 25));
    expect_turned (pipeline, FORMAT (NV12), number, DIR_CCLOCK_FLIP);
  }
  fail_unless_equals_int (rig_host_copies (), 0);
  finish (pipeline);
}
GST_END_TEST

#define AS_P010 "@h264dec ! @postproc ! video/x-raw(memory:#),format=P010_10LE ! "

GST_START_TEST (test_p010)
{
  Pipeline *pipeline = launch (__i__, RIG_VA_SHARING,
      CLIP AS_P010 "cltranspose" STRICT " ! video/x-raw(memory:#) ! cltranspose dir=cclock" STRICT
                   " ! cltranspose dir=clock ! appsink name=out sync=false");

  push_clip (pipeline, 64, 48, 0);
  filter_end (pipeline);
  for (int number = 0; number < N_FRAMES; number++)
    expect_turned (pipeline, FORMAT (P010_10LE), number, DIR_CCLOCK_FLIP);
  fail_unless_equals_int (rig_host_copies (), 0);
  finish (pipeline);
}
GST_END_TEST

#define SERVER_JOB(strict) \
  "cldeinterlace name=first" strict " ! cltonemap video-direction=90r" strict \
  " ! video/x-raw(memory:CLMemory),format=NV12,height=160 ! " \
  "textoverlay text=Hello font-desc=\"Sans 80\" ! cloverlaycompositor name=last" strict
#define HDR_FIELDS \
  "colorimetry=bt2100-pq,interlace-mode=interleaved,field-order=top-field-first,chroma-site=mpeg2"

/* The same elements on the host's memory are the reference. */
GST_START_TEST (test_media_server_job)
{
  if (!have_element ("textoverlay"))
    return;

  Pipeline *pipeline = launch (__i__, RIG_VA_SHARING,
      CLIP AS_P010 "capssetter caps=\"video/x-raw(memory:#)," HDR_FIELDS
                   "\" ! " SERVER_JOB (STRICT) " ! @h264enc ! fakesink");
  Pipeline *reference = pipeline_new (
      "appsrc name=in0 format=time ! " SERVER_JOB ("") " ! appsink name=out sync=false");

  run_clip (pipeline, 320, 180);
  assert_paths (pipeline, "va");
  fail_unless_equals_int (rig_host_copies (), 0);
  for (int number = 0; number < N_FRAMES; number++) {
    g_autoptr (Picture) tagged = picture_new (FORMAT (P010_10LE), 320, 180, HDR_FIELDS);
    g_autoptr (Picture) decoded = decoded_new (FORMAT (P010_10LE), 320, 180, number);

    decoded->info = tagged->info;
    filter_push (reference, 0, decoded, LAYOUT_DEFAULT);
  }
  filter_end (reference);
  for (int number = 0; number < 2 * N_FRAMES; number++) {
    g_autoptr (Picture) expected = filter_pull (reference);
    g_autoptr (GstBuffer) buffer = rig_take_encoded_frame (&expected->info);

    fail_unless (buffer != NULL, "the encoder did not get frame %d", number);
    g_autoptr (Picture) encoded = picture_from_buffer (buffer, &expected->info);
    assert_pictures_close (encoded, expected, 1, "frame %d", number);
  }
  pipeline_free (reference);
  finish (pipeline);
}
GST_END_TEST

static const char *const others[] = { "clcompositor", "clblur method=box regions=\"<<8,8,20,20>>\"",
  "cldeshake smoothing=2", "clconvert video-direction=180", "cloverlay" };

GST_START_TEST (test_other_elements)
{
  g_autofree char *line =
      g_strdup_printf (CLIP "@h264dec ! %s" STRICT " ! @h264enc ! fakesink", others[__i__]);
  Pipeline *pipeline = launch (__i__ % 2, RIG_VA_SHARING, line);
  Pipeline *reference = pipeline_new (
      "appsrc name=in0 format=time ! %s ! appsink name=out sync=false", others[__i__]);

  /* The stabiliser reads back the motion between each two frames, which is a few numbers. */
  int read_backs = strstr (others[__i__], "cldeshake") ? N_FRAMES - 1 : 0;

  run_clip (pipeline, 64, 48);
  fail_unless_equals_int (rig_count (RIG_CL_DOWNLOADS), read_backs);
  fail_unless_equals_int (rig_host_copies (), read_backs);
  for (int number = 0; number < N_FRAMES; number++) {
    g_autoptr (Picture) decoded = decoded_new (FORMAT (NV12), 64, 48, number);

    filter_push (reference, 0, decoded, LAYOUT_DEFAULT);
  }
  filter_end (reference);
  for (int number = 0; number < N_FRAMES; number++) {
    g_autoptr (Picture) expected = filter_pull (reference);

    assert_encoded (expected, number);
  }
  pipeline_free (reference);
  finish (pipeline);
}
GST_END_TEST

static const struct {
  RigModes modes;
  const char *reason;
} obstacles[] = { { 0, "cl_intel_va_api_media_sharing" },
  { RIG_VA_SHARING | RIG_FOREIGN_DISPLAY, "another GPU" } };

GST_START_TEST (test_no_sharing)
{
  Pipeline *pipeline = launch (__i__ % 2, obstacles[__i__ / 2].modes,
      CLIP "@h264dec ! video/x-raw(memory:#) ! cltranspose name=e ! video/x-raw(memory:#) ! "
           "@h264enc ! fakesink");

  run_clip (pipeline, 320, 180);
  assert_clip_encoded (320, 180, 0, DIR_CCLOCK_FLIP);
  fail_unless_equals_int (pipeline_count_warnings (pipeline, ""), 1);
  fail_unless_equals_int (pipeline_count_warnings (pipeline, obstacles[__i__ / 2].reason), 1);
  fail_unless_equals_int (stats_count (pipeline_get (pipeline, "e"), "copies"), 2 * N_FRAMES);
  finish (pipeline);

  pipeline = launch (__i__ % 2, obstacles[__i__ / 2].modes,
      CLIP "@h264dec ! video/x-raw(memory:#) ! cltranspose" STRICT " ! fakesink");
  push_clip (pipeline, 320, 180, 0);
  pipeline_expect_error (pipeline, "zero-copy", obstacles[__i__ / 2].reason, NULL);
  finish (pipeline);
}
GST_END_TEST

GST_START_TEST (test_format_that_the_driver_refuses)
{
  Pipeline *pipeline = launch (__i__, RIG_VA_SHARING | RIG_NV12_SHARING_ONLY,
      CLIP AS_P010 "cltranspose ! appsink name=out sync=false");

  push_clip (pipeline, 64, 48, 0);
  filter_end (pipeline);
  for (int number = 0; number < N_FRAMES; number++)
    expect_turned (pipeline, FORMAT (P010_10LE), number, DIR_CCLOCK_FLIP);
  fail_unless_equals_int (
      pipeline_count_warnings (pipeline, "clCreateFromVA_APIMediaSurfaceINTEL"), 1);
  finish (pipeline);
}
GST_END_TEST

/* Where OpenCL has its own idea of the pitch, sharing would shear the picture. */
GST_START_TEST (test_pitch_of_linear_surfaces)
{
  const gboolean differs = __i__ / 2;
  Pipeline *pipeline = launch (__i__ % 2, 0,
      CLIP "@h264dec ! video/x-raw(memory:#) ! cltranspose name=first ! cltranspose dir=cclock "
           "! cltranspose name=last dir=clock ! video/x-raw(memory:#) ! @h264enc ! fakesink");

  rig_set_modes (RIG_VA_SHARING | RIG_RECORD_ENCODER | (differs ? RIG_OWN_PITCH : 0));
  run_clip (pipeline, 320, 180);
  assert_clip_encoded (320, 180, 0, DIR_CCLOCK_FLIP);
  assert_paths (pipeline, differs ? "copy" : "va");
  fail_unless_equals_int (pipeline_count_warnings (pipeline, "pitch") > 0, differs);
  finish (pipeline);
}
GST_END_TEST

#define THROUGH_DMA_BUFS \
  CLIP "vah264dec ! video/x-raw(memory:DMABuf) ! cltranspose name=e ! video/x-raw(memory:DMABuf) " \
       "! vapostproc ! video/x-raw(memory:VAMemory) ! vah264enc ! fakesink"

/* Tiles can be shared as a surface, and nothing else can read them. */
GST_START_TEST (test_dma_bufs_of_the_va_plugin)
{
  const RigModes tiling = __i__ == 1 ? 0 : RIG_TILED_SURFACES;

  rig_set_modes ((__i__ ? RIG_NEO_DMA_BUF : RIG_VA_SHARING) | RIG_RECORD_ENCODER | tiling);
  /* From 1.24 on, the caps name the tiling, and ours name none. */
  if (tiling && GST_CHECK_VERSION (1, 24, 0)) {
    g_autoptr (GError) error = NULL;

    gst_object_unref (gst_parse_launch (THROUGH_DMA_BUFS, &error));
    fail_unless (g_error_matches (error, GST_PARSE_ERROR, GST_PARSE_ERROR_LINK));
    return;
  }

  Pipeline *pipeline = pipeline_new (THROUGH_DMA_BUFS);
  if (__i__ == 2) {
    push_clip (pipeline, 320, 180, 0);
    pipeline_expect_error (pipeline, "tiled", NULL);
  } else {
    run_clip (pipeline, 320, 180);
    assert_clip_encoded (320, 180, 0, DIR_CCLOCK_FLIP);
    fail_unless_equals_string (
        stats_text (pipeline_get (pipeline, "e"), "input-path"), __i__ ? "dmabuf" : "va");
    fail_unless_equals_int (rig_host_copies (), 0);
  }
  finish (pipeline);
}
GST_END_TEST

static Suite *
va_suite (void)
{
  Suite *suite = suite_create ("va");
  TCase *tcase = tcase_create ("general");

  if (!have_element ("vah264dec") || !have_element ("vaapih264dec"))
    exit (77);
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_main_chain, 0, 2);
  tcase_add_loop_test (tcase, test_kernel_on_the_decoders_own_surfaces, 0, 2);
  tcase_add_test (tcase, test_stalled_decoder_holds_up_no_other);
  tcase_add_test (tcase, test_a_surface_is_imported_once);
  tcase_add_loop_test (tcase, test_change_of_size, 0, 2);
  tcase_add_loop_test (tcase, test_tee_on_both_sides, 0, 2);
  tcase_add_loop_test (tcase, test_seek, 0, 2);
  tcase_add_loop_test (tcase, test_p010, 0, 2);
  tcase_add_loop_test (tcase, test_media_server_job, 0, 2);
  tcase_add_loop_test (tcase, test_other_elements, 0, G_N_ELEMENTS (others));
  tcase_add_loop_test (tcase, test_no_sharing, 0, 4);
  tcase_add_loop_test (tcase, test_format_that_the_driver_refuses, 0, 2);
  tcase_add_loop_test (tcase, test_pitch_of_linear_surfaces, 0, 4);
  tcase_add_loop_test (tcase, test_dma_bufs_of_the_va_plugin, 0, 3);
  return suite;
}

GST_CHECK_MAIN (va)
