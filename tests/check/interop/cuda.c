/* CUDA memory in and out. It needs an NVIDIA GPU, and GStreamer 1.24 or later. Run it with
 * GST_CL_CUDA=import too. */
#include "references/transpose.h"
#include "support/support.h"

#define CUDA "video/x-raw(memory:CUDAMemory)"

static int
count_descriptors (void)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc/self/fd", 0, NULL);
  int count = 0;

  while (g_dir_read_name (folder))
    count++;
  return count;
}

/* identity hides our pool, so that the frames come in memory that cannot be exported. */
static const char *const before[] = { "", "identity drop-allocation=true !",
  "tee name=t ! queue ! cltranspose ! fakesink async=false t. ! queue !" };

static void
run (GstVideoFormat format, const char *upstream)
{
  g_autoptr (Pipeline) filter = filter_new (
      "cudaupload ! " CUDA " ! %s cltranspose name=e dir=clock zero-copy=required ! " CUDA
      " ! cudadownload ! video/x-raw",
      upstream);

  for (int frame = 0; frame < 12; frame++) {
    g_autoptr (Picture) input =
        picture_new_random (format, frame < 8 ? 322 : 64, 182, NULL, frame + 1);
    g_autoptr (Picture) expected = reference_transpose (input, DIR_CLOCK);

    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    g_autoptr (Picture) output = filter_pull (filter);
    assert_pictures_equal (output, expected, "frame %d after \"%s\"", frame, upstream);
  }
  fail_unless_equals_string (stats_text (pipeline_get (filter, "e"), "input-path"), "cuda");
  fail_unless_equals_string (stats_text (pipeline_get (filter, "e"), "output-path"), "cuda");
}

GST_START_TEST (test_in_and_out)
{
  const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (I420), FORMAT (P010_10LE),
    FORMAT (BGRA) };

  run (formats[0], before[__i__]);

  int descriptors = count_descriptors ();
  for (guint i = 1; i < G_N_ELEMENTS (formats); i++)
    run (formats[i], before[__i__]);
  fail_unless_equals_int (count_descriptors (), descriptors);
}
GST_END_TEST

#define SMALL_LOGO(memory) \
  " videotestsrc num-buffers=1 pattern=ball foreground-color=0x80ff4020 ! " \
  "video/x-raw,format=" memory
#define SECOND(pad) \
  " videotestsrc num-buffers=9 pattern=ball ! video/x-raw,format=NV12,width=320,height=180 ! @ " \
  "m." pad

/* "@" is where a further input may be uploaded. */
static const struct {
  const char *chain, *more;
} chains[] = {
  { "clconvert ! video/x-raw(ANY),width=214,height=120 ! clblur ! clunsharp ! cledge" },
  { "clconvert method=lanczos ! video/x-raw(ANY),format=RGBA,width=854,height=480 ! clcolorkey" },
  { "clblur method=box ! clmorphology ! clconvolution ! clnlmeans ! clpad left=8" },
  { "clblur regions=\"<<20,20,90,70>>\" ! cldeinterlace mode=interlaced ! cldeshake" },
  { "clbalance hue=0.3 ! cllut location=tests/examples/warm.cube ! cltransform angle=0.3" },
  { "cltranspose ! clprogram location=tests/examples/kernels/rotate.cl ! cltranspose" },
  { "cloverlay name=m", SMALL_LOGO ("RGBA") ",width=50,height=40,framerate=0/1 ! m.overlay_0" },
  { "cloverlay name=m", SMALL_LOGO ("v210") ",width=48,height=40,framerate=0/1 ! m.overlay_0" },
  { "cloverlay name=m overlay_0::width=100 overlay_0::height=56", SECOND ("overlay_0") },
  { "m.sink_0 clcompositor name=m sink_1::xpos=40 sink_1::width=100", SECOND ("sink_1") },
  { "m.sink_0 clxfade name=m offset=100000000 duration=100000000", SECOND ("sink_1") },
};

static Pipeline *
chain_new (int index, gboolean in_cuda)
{
  g_autoptr (GString) line = g_string_new (NULL);

  g_string_printf (line,
      "videotestsrc num-buffers=9 horizontal-speed=3 ! "
      "video/x-raw,format=NV12,width=322,height=182 "
      "! @ %s ! %s video/x-raw ! appsink name=out sync=false %s",
      chains[index].chain, in_cuda ? CUDA " ! cudadownload !" : "",
      chains[index].more ? chains[index].more : "");
  g_string_replace (line, "@", in_cuda ? "cudaupload ! " CUDA " !" : "", 0);
  return pipeline_new ("%s", line->str);
}

GST_START_TEST (test_same_pixels_as_from_the_host)
{
  g_autoptr (Pipeline) ours = chain_new (__i__, TRUE), plain = chain_new (__i__, FALSE);

  for (int frame = 0; frame < 9; frame++) {
    g_autoptr (Picture) output = filter_pull (ours), expected = filter_pull (plain);

    assert_pictures_equal (output, expected, "frame %d of %s", frame, chains[__i__].chain);
  }
}
GST_END_TEST

/* The consumer turns to system memory in mid-stream. */
GST_START_TEST (test_output_leaves_cuda)
{
  g_autoptr (Pipeline) filter =
      filter_new ("cudaupload ! " CUDA " ! cltranspose dir=clock ! capsfilter name=c caps=\"" CUDA
                  "\" ! cudadownload ! video/x-raw");
  g_autoptr (GstCaps) system = gst_caps_from_string ("video/x-raw");

  for (int frame = 0; frame < 6; frame++) {
    g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 322, 182, NULL, frame + 1);
    g_autoptr (Picture) expected = reference_transpose (input, DIR_CLOCK);

    if (frame == 3)
      g_object_set (pipeline_get (filter, "c"), "caps", system, NULL);
    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    g_autoptr (Picture) output = filter_pull (filter);
    assert_pictures_equal (output, expected, "frame %d", frame);
  }
}
GST_END_TEST

static void
count_route (GstDebugCategory *category, GstDebugLevel level, const gchar *file,
    const gchar *function, gint line, GObject *object, GstDebugMessage *message, gpointer count)
{
  if (g_strcmp0 (gst_debug_message_get (message), "runs its kernels through cuda") == 0)
    g_atomic_int_inc ((gint *) count);
}

GST_START_TEST (test_whole_chain_takes_the_route)
{
  static gint count;

  gst_debug_set_active (TRUE);
  gst_debug_set_threshold_for_name ("opencl", GST_LEVEL_INFO);
  gst_debug_add_log_function (count_route, &count, NULL);

  g_autoptr (Pipeline) pipeline = chain_new (0, TRUE);
  picture_free (filter_pull (pipeline));
  gst_debug_unset_threshold_for_name ("opencl");
  fail_unless_equals_int (count, g_getenv ("GST_CL_CUDA") ? 0 : 4);
}
GST_END_TEST

#define DECODE "filesrc location=%s ! parsebin ! %s ! "
#define SERVER_JOB(strict) \
  "cldeinterlace mode=interlaced fields=top" strict " ! cltonemap video-direction=90r" strict \
  " ! video/x-raw(memory:CLMemory),format=NV12,height=720 ! " \
  "textoverlay text=Hello ! cloverlaycompositor" strict
#define THREE_ELEMENTS(strict) \
  "cloverlay" strict " ! clprogram location=tests/examples/kernels/rotate.cl" strict \
  " ! cltranspose dir=clock" strict
#define STRICT " zero-copy=required"

#define HDR_JOB(strict) \
  "cltonemap" strict " ! video/x-raw(ANY),format=NV12,height=720 ! clunsharp" strict

static const struct {
  const char *clip, *decoder, *shared, *copied;
} jobs[] = {
  { "h264_720p_handheld.mp4", "nvh264dec", THREE_ELEMENTS (STRICT), THREE_ELEMENTS ("") },
  { "hevc_hdr10_1080p.mp4", "nvh265dec", SERVER_JOB (STRICT), SERVER_JOB ("") },
  { "hevc_hdr10_1080p.mp4", "nvh265dec", HDR_JOB (STRICT), HDR_JOB ("") },
};

GST_START_TEST (test_from_the_decoder)
{
  const char *path = media_file (jobs[__i__].clip);

  if (!path || (strstr (jobs[__i__].shared, "textoverlay") && !have_element ("textoverlay")))
    return;

  g_autoptr (Pipeline) shared = pipeline_new (DECODE
      "%s ! " CUDA " ! cudadownload ! video/x-raw ! appsink name=out sync=false max-buffers=2",
      path, jobs[__i__].decoder, jobs[__i__].shared);
  g_autoptr (Pipeline) copied =
      pipeline_new (DECODE "video/x-raw ! %s ! appsink name=out sync=false max-buffers=2", path,
          jobs[__i__].decoder, jobs[__i__].copied);
  for (int frame = 0; frame < 25; frame++) {
    g_autoptr (Picture) output = filter_pull (shared);
    g_autoptr (Picture) expected = filter_pull (copied);

    assert_pictures_equal (output, expected, "frame %d of %s", frame, jobs[__i__].clip);
  }
}
GST_END_TEST

static Suite *
cuda_suite (void)
{
  Suite *suite = suite_create ("cuda");
  TCase *tcase = tcase_create ("general");

  if (!have_element ("cudaupload"))
    exit (77);
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_in_and_out, 0, G_N_ELEMENTS (before));
  tcase_add_loop_test (tcase, test_same_pixels_as_from_the_host, 0, G_N_ELEMENTS (chains));
  tcase_add_test (tcase, test_output_leaves_cuda);
  tcase_add_test (tcase, test_whole_chain_takes_the_route);
  tcase_add_loop_test (tcase, test_from_the_decoder, 0, G_N_ELEMENTS (jobs));
  return suite;
}

GST_CHECK_MAIN (cuda)
