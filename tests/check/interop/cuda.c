/* CUDA memory in and out. It needs an NVIDIA GPU, and GStreamer 1.24 or later. */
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

#define DECODE "filesrc location=%s ! parsebin ! %s ! "
#define SERVER_JOB(strict) \
  "cldeinterlace mode=interlaced fields=top" strict " ! cltonemap video-direction=90r" strict \
  " ! video/x-raw(memory:CLMemory),format=NV12,height=720 ! " \
  "textoverlay text=Hello ! cloverlaycompositor" strict
#define THREE_ELEMENTS(strict) \
  "cloverlay" strict " ! clprogram location=tests/examples/kernels/rotate.cl" strict \
  " ! cltranspose dir=clock" strict
#define STRICT " zero-copy=required"

static const struct {
  const char *clip, *decoder, *shared, *copied;
} jobs[] = {
  { "h264_720p_handheld.mp4", "nvh264dec", THREE_ELEMENTS (STRICT), THREE_ELEMENTS ("") },
  { "hevc_hdr10_1080p.mp4", "nvh265dec", SERVER_JOB (STRICT), SERVER_JOB ("") },
};

GST_START_TEST (test_from_the_decoder)
{
  const char *path = media_file (jobs[__i__].clip);

  if (!path || !have_element ("textoverlay"))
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
  tcase_add_loop_test (tcase, test_from_the_decoder, 0, G_N_ELEMENTS (jobs));
  return suite;
}

GST_CHECK_MAIN (cuda)
