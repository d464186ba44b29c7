/* The core elements on real clips, between real decoders and encoders. */
#include "references/convert.h"
#include "references/overlay.h"
#include "references/rotate.h"
#include "references/transpose.h"
#include "support/support.h"

#define CLIP "h264_720p_handheld.mp4"
#define CLIP_FRAMES 280
#define LOGO "logo_odd_soft_alpha.png"

#define DECODE "filesrc location=\"%s\" ! %s"
#define APPSINK "appsink name=out sync=false max-buffers=2"

/* On the IVF clip, libav's demuxer never ends, nvvp9dec sends frames before their segment, and
 * without vp9parse all frames have one timestamp. */
static const char *
decoder_for (const char *path)
{
  return g_str_has_suffix (path, ".ivf") ? "ivfparse ! vp9parse ! vp9dec" : "decodebin";
}

static Pipeline *
decoder_new (const char *path, const char *fragment)
{
  Pipeline *pipeline = pipeline_new (DECODE " ! %s ! " APPSINK, path, decoder_for (path), fragment);

  pipeline_share_context (pipeline);
  return pipeline;
}

static Picture *
first_frame (const char *path)
{
  g_autoptr (Pipeline) decoder = decoder_new (path, "video/x-raw");

  return filter_pull (decoder);
}

/* Converting every frame to a Picture would take most of a test's time. */
static void
skip_frames (Pipeline *pipeline, int n_frames)
{
  for (int frame = 0; frame < n_frames; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");

    fail_unless (sample != NULL, "the stream ended early");
  }
}

/* The overlay and the kernel each round once, and a GPU's sampler has 8-bit weights. */
#define MAIN_JOB_TOLERANCE 1.6
#define CHECK_EVERY 31

static void
check_main_job_frame (const Picture *output, const Picture *video, const Picture *logo, int index)
{
  g_autoptr (Picture) blended = reference_overlay (video, logo, (Placement){ 40, 40 });
  g_autoptr (Picture) rotated = reference_rotate (blended, index);
  g_autoptr (Picture) expected = reference_transpose (rotated, DIR_CLOCK);

  assert_pictures_close (output, expected, MAIN_JOB_TOLERANCE, "frame %d", index);
}

static void
check_encoded_file (const char *path, const Picture *last_frame)
{
  g_autoptr (Pipeline) decoder =
      decoder_new (path, "video/x-raw,format=I420,width=720,height=1280");

  skip_frames (decoder, CLIP_FRAMES - 1);
  g_autoptr (Picture) decoded = filter_pull (decoder);
  filter_expect_eos (decoder);
  /* NV12 went in; its components are the same. */
  decoded->info.finfo = last_frame->info.finfo;
  for (int c = 0; c < 3; c++)
    fail_unless (
        picture_psnr (decoded, last_frame, c) > 35, "%g dB", picture_psnr (decoded, last_frame, c));
}

GST_START_TEST (test_main_job)
{
  const char *clip = media_file (CLIP), *logo_path = media_file (LOGO);
  const char *decoded_as = __i__ ? "videoconvert ! video/x-raw,format=NV12" : "identity";
  const char *encoded = scratch_file ("out.mp4", NULL, 0);

  if (!clip || !logo_path || !have_element ("x264enc"))
    return;
  g_autoptr (Picture) logo = first_frame (logo_path);
  g_autoptr (Picture) output = NULL;
  g_autoptr (Pipeline) source = decoder_new (clip, decoded_as);
  g_autoptr (Pipeline) job = pipeline_new (
      "cloverlay name=o overlay_0::xpos=40 overlay_0::ypos=40 "
      "! clprogram location=tests/examples/kernels/rotate.cl ! cltranspose dir=clock ! tee name=t "
      "! x264enc speed-preset=ultrafast pass=quant quantizer=20 ! mp4mux ! filesink location=%s "
      "async=false t. ! " APPSINK " " DECODE " ! %s ! o.sink "
      "filesrc location=\"%s\" ! pngdec ! o.overlay_0",
      encoded, clip, decoder_for (clip), decoded_as, logo_path);

  pipeline_share_context (job);
  for (int index = 0; index < CLIP_FRAMES; index += CHECK_EVERY) {
    skip_frames (source, index ? CHECK_EVERY - 1 : 0);
    skip_frames (job, index ? CHECK_EVERY - 1 : 0);
    g_autoptr (Picture) video = filter_pull (source);
    g_clear_pointer (&output, picture_free);
    output = filter_pull (job);
    check_main_job_frame (output, video, logo, index);
  }
  filter_expect_eos (job);
  pipeline_run (job);
  pipeline_set_state (job, GST_STATE_NULL);
  check_encoded_file (encoded, output);
}
GST_END_TEST

G_STATIC_ASSERT ((CLIP_FRAMES - 1) % CHECK_EVERY == 0);

static const char *
copy_to_scratch (const char *path, const char *name)
{
  g_autofree char *contents = NULL;
  gsize length = 0;

  fail_unless (g_file_get_contents (path, &contents, &length, NULL));
  return scratch_file (name, contents, length);
}

/* The pictures differ in size. The last one stays when the folder ends. */
GST_START_TEST (test_folder_of_pngs)
{
  const char *paths[] = { media_file (LOGO), media_file ("alpha_ramp_32x32.png") };

  if (!paths[0] || !paths[1])
    return;
  copy_to_scratch (paths[0], "0.png");
  copy_to_scratch (paths[1], "1.png");
  copy_to_scratch (paths[0], "2.png");
  g_autoptr (Picture) video = picture_new_random (FORMAT (I420), 160, 120, "framerate=4/1", 1);
  g_autoptr (Pipeline) filter =
      filter_new ("cloverlay name=o overlay_0::xpos=40 overlay_0::ypos=40 "
                  "multifilesrc location=%s caps=image/png,framerate=1/1 ! pngdec ! o.overlay_0 o.",
          scratch_file ("%d.png", NULL, 0));

  for (int frame = 0; frame < 16; frame++) {
    g_autoptr (Picture) logo = first_frame (paths[frame / 4 == 1]);
    g_autoptr (Picture) expected = reference_overlay (video, logo, (Placement){ 40, 40 });

    filter_push (filter, 0, video, LAYOUT_DEFAULT);
    g_autoptr (Picture) output = filter_pull (filter);
    assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "frame %d", frame);
  }
  filter_end (filter);
  filter_expect_eos (filter);
}
GST_END_TEST

/* decodebin links only once it has seen the file, by when the video could have left. */
GST_START_TEST (test_logo_linked_late)
{
  const char *path = media_file (LOGO);

  if (!path)
    return;
  g_autoptr (Picture) logo = first_frame (path);
  g_autoptr (Picture) video = picture_new_random (FORMAT (I420), 64, 48, NULL, 1);
  g_autoptr (Picture) expected = reference_overlay (video, logo, (Placement){ __i__ });

  for (int run = 0; run < 50; run++) {
    g_autoptr (Pipeline) filter = filter_new ("cloverlay name=o %s " DECODE " ! o.overlay_0 o.",
        __i__ ? "overlay_0::xpos=1" : "", path, decoder_for (path));

    for (int frame = 0; frame < 3; frame++)
      filter_push (filter, 0, video, LAYOUT_DEFAULT);
    filter_end (filter);
    for (int frame = 0; frame < 3; frame++) {
      g_autoptr (Picture) output = filter_pull (filter);

      assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "run %d, frame %d", run, frame);
    }
    filter_expect_eos (filter);
  }
}
GST_END_TEST

static const struct {
  const char *name;
  int n_frames, check_every;
} turned_clips[] = {
  { "vp9_odd_161x121.webm", 30, 1 },
  { "h264_anamorphic_2to1.mp4", 150, 1 }, /* B-frames, which avdec_h264 keeps mapped */
  { "h264_720p_fullrange.mp4", 7, 3 },
  { "vp9_resolution_change.ivf", 500, 7 },
};

GST_START_TEST (test_clip_is_turned)
{
  const char *path = media_file (turned_clips[__i__].name);

  if (!path || !have_element (strstr (path, "/h264_") ? "avdec_h264" : "vp9dec"))
    return;
  g_autoptr (Pipeline) plain = decoder_new (path, "video/x-raw");
  g_autoptr (Pipeline) turned = decoder_new (path, "cltranspose dir=clock");

  for (int frame = 0; frame < turned_clips[__i__].n_frames; frame++) {
    if (frame % turned_clips[__i__].check_every != 0) {
      skip_frames (plain, 1);
      skip_frames (turned, 1);
      continue;
    }
    g_autoptr (Picture) input = filter_pull (plain);
    g_autoptr (Picture) output = filter_pull (turned);
    g_autoptr (Picture) expected = reference_transpose (input, DIR_CLOCK);

    assert_pictures_equal (output, expected, "%s, frame %d", path, frame);
    fail_unless (
        output->info.par_n == input->info.par_d && output->info.par_d == input->info.par_n);
    fail_unless (
        gst_video_colorimetry_is_equal (&output->info.colorimetry, &input->info.colorimetry));
  }
  filter_expect_eos (turned);
}
GST_END_TEST

GST_START_TEST (test_full_range_clip_to_rgb)
{
  const char *path = media_file ("h264_720p_fullrange.mp4");

  if (!path || !have_element ("avdec_h264"))
    return;
  g_autoptr (Picture) input = first_frame (path);
  g_autoptr (Pipeline) converted = decoder_new (path, "clconvert ! video/x-raw,format=RGBA");
  g_autoptr (Picture) output = filter_pull (converted);

  input->info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  input->info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  g_autoptr (Picture) expected = reference_convert (input, &output->info, (Conversion){ 0 });
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s", path);
}
GST_END_TEST

/* Its tag comes after its caps. */
GST_START_TEST (test_phone_clip_is_upright)
{
  const char *path = media_file ("hevc_1080p_rot90_fullrange.mp4");
  g_autofree char *orientation = NULL;

  if (!path || !have_element ("avdec_h265"))
    return;
  g_autoptr (Picture) input = first_frame (path);
  g_autoptr (Pipeline) upright = decoder_new (path, "clconvert video-direction=auto");
  g_autoptr (Picture) output = filter_pull (upright);
  g_autoptr (Picture) expected = reference_convert (
      input, &output->info, (Conversion){ .direction = GST_VIDEO_ORIENTATION_90R });

  fail_unless (output->info.width == 1080 && output->info.height == 1920);
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s", path);

  GstPad *pad = pipeline_get (upright, "out")->sinkpads->data;
  for (guint i = 0; !orientation; i++) {
    g_autoptr (GstEvent) event = gst_pad_get_sticky_event (pad, GST_EVENT_TAG, i);
    GstTagList *tags;

    fail_unless (event != NULL, "no tag gives the orientation");
    gst_event_parse_tag (event, &tags);
    gst_tag_list_get_string (tags, GST_TAG_IMAGE_ORIENTATION, &orientation);
  }
  fail_unless_equals_string (orientation, "rotate-0");
}
GST_END_TEST

GST_START_TEST (test_hdr_clip_is_encoded_as_sdr)
{
  const char *path = media_file ("hevc_hdr10_1080p.mp4");

  if (!path || !have_element ("avdec_h265") || !have_element ("x264enc"))
    return;
  g_autoptr (Pipeline) encoder = decoder_new (
      path, "cltonemap ! video/x-raw,format=NV12,height=360 ! x264enc tune=zerolatency");
  g_autoptr (GstSample) sample = pipeline_pull (encoder, "out");
  const GstStructure *caps = gst_caps_get_structure (gst_sample_get_caps (sample), 0);

  fail_unless_equals_string (gst_structure_get_string (caps, "colorimetry"), "bt709");
  fail_if (gst_structure_has_field (caps, "mastering-display-info") ||
      gst_structure_has_field (caps, "content-light-level"));
}
GST_END_TEST

/* Ink on a decoder's reference frame would smear into the frames predicted from it. */
GST_START_TEST (test_decoder_references_are_not_drawn_on)
{
  const char *clip = media_file ("h264_anamorphic_2to1.mp4"), *logo_path = media_file (LOGO);

  if (!clip || !logo_path || !have_element ("avdec_h264"))
    return;
  g_autoptr (Picture) logo = first_frame (logo_path);
  g_autoptr (Pipeline) plain = decoder_new (clip, "video/x-raw");
  g_autoptr (Pipeline) drawn = pipeline_new (
      "filesrc location=\"%s\" ! qtdemux ! h264parse ! avdec_h264 ! cloverlay name=o "
      "overlay_0::xpos=301 overlay_0::ypos=150 overlay_0::width=%d "
      "overlay_0::height=%d ! " APPSINK " filesrc location=\"%s\" ! pngdec ! o.overlay_0",
      clip, logo->info.width, logo->info.height, logo_path);

  pipeline_share_context (drawn);
  for (int frame = 0; frame < 30; frame++) {
    g_autoptr (Picture) input = filter_pull (plain);
    g_autoptr (Picture) output = filter_pull (drawn);
    g_autoptr (Picture) expected = reference_overlay (input, logo, (Placement){ 301, 150 });

    assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "frame %d", frame);
  }
}
GST_END_TEST

/* Each frame of the clip meets one main frame with its timestamp. */
static void
check_clip_as_overlay (const char *path, const Picture *video, Placement place, int n_frames)
{
  g_autoptr (Pipeline) plain = decoder_new (path, "video/x-raw");
  g_autoptr (Pipeline) filter = filter_new (
      "cloverlay name=o overlay_0::xpos=%d overlay_0::ypos=%d " DECODE " ! o.overlay_0 o.", place.x,
      place.y, path, decoder_for (path));

  for (int frame = 0; frame < n_frames; frame++) {
    g_autoptr (GstSample) sample = pipeline_pull (plain, "out");
    GstBuffer *buffer = picture_to_buffer (video, LAYOUT_DEFAULT);

    fail_unless (sample != NULL);
    gst_buffer_copy_into (
        buffer, gst_sample_get_buffer (sample), GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    filter_push_buffer (filter, 0, buffer, &video->info);
    g_autoptr (Picture) output = filter_pull (filter);
    if (frame % 5 == 4) {
      g_autoptr (Picture) overlay = picture_from_sample (sample);
      g_autoptr (Picture) expected = reference_overlay (video, overlay, place);

      assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s, frame %d", path, frame);
    }
  }
}

GST_START_TEST (test_clip_with_alpha_as_overlay)
{
  const GstVideoFormat formats[] = { FORMAT (I420), FORMAT (NV12), FORMAT (P010_10LE),
    FORMAT (RGBA) };
  const char *path = media_file ("vp9_alpha_720p.webm");

  if (!path || !have_element ("vp9alphadecodebin"))
    return;
  g_autoptr (Picture) overlay = first_frame (path);
  g_autoptr (Picture) video = picture_new_random (formats[__i__], 400, 300, NULL, 1);

  fail_unless_equals_string (overlay->info.finfo->name, "A420");
  check_clip_as_overlay (path, video, (Placement){ -440, -210 }, 10);
}
GST_END_TEST

GST_START_TEST (test_clip_that_changes_size_as_overlay)
{
  const char *path = media_file ("vp9_resolution_change.ivf");
  g_autoptr (Picture) video = picture_new_random (FORMAT (I420), 96, 64, "framerate=1000/1", 1);

  if (!path || !have_element ("ivfparse") || !have_element ("vp9dec"))
    return;
  check_clip_as_overlay (path, video, (Placement){ -120, -60 }, 500);
}
GST_END_TEST

static Suite *
media_suite (void)
{
  Suite *suite = suite_create ("media");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_main_job, 0, 2);
  tcase_add_test (tcase, test_folder_of_pngs);
  tcase_add_loop_test (tcase, test_logo_linked_late, 0, 2);
  tcase_add_loop_test (tcase, test_clip_is_turned, 0, G_N_ELEMENTS (turned_clips));
  tcase_add_test (tcase, test_full_range_clip_to_rgb);
  tcase_add_test (tcase, test_phone_clip_is_upright);
  tcase_add_test (tcase, test_hdr_clip_is_encoded_as_sdr);
  tcase_add_test (tcase, test_decoder_references_are_not_drawn_on);
  tcase_add_loop_test (tcase, test_clip_with_alpha_as_overlay, 0, 4);
  tcase_add_test (tcase, test_clip_that_changes_size_as_overlay);
  return suite;
}

GST_CHECK_MAIN (media)
