/* Between Rockchip's decoder and encoder on a Mali, as the rig plays them. V4L2 and kmssink have
 * some of the same habits. */
#include "references/transpose.h"
#include "rig-boards.h"
#include "support/support.h"

#include <gst/allocators/allocators.h>

#define BOARD (RIG_MALI | RIG_ARM_DMA_BUF | RIG_ARM_KERNELS_ONLY)
#define WIDTH 72
#define HEIGHT 38
#define SIZE ",width=72,height=38,framerate=25/1"
#define SYSTEM "video/x-raw"
#define DMA_BUF "video/x-raw(memory:DMABuf)"
#define NV12 ",format=NV12"
#define STRICT " zero-copy=required"
#define STRIDE 256
#define ROWS 48
#define FRAME_SIZE (STRIDE * ROWS * 3 / 2)

static Pipeline *
launch (const char *in, const char *fragment, const char *out)
{
  return pipeline_new ("appsrc name=in0 format=time caps=\"%s" SIZE "\" ! %s ! "
                       "appsink name=out sync=false enable-last-sample=false caps=\"%s\"",
      in, fragment, out);
}

static void
finish (Pipeline *pipeline)
{
  pipeline_free (pipeline);
  fail_unless_equals_int (rig_count (RIG_VIOLATIONS), 0);
  fail_unless_equals_int (rig_live_cl_objects (), 0);
}

static GstMemory *
memory_new (const char *type)
{
  g_autoptr (GstAllocator) allocator = rig_dma_buf_allocator_new (type);

  return gst_allocator_alloc (allocator, FRAME_SIZE, NULL);
}

/* Takes @memory. */
static GstBuffer *
decoded_new (GstMemory *memory, GstVideoFormat format)
{
  GstBuffer *buffer = gst_buffer_new ();

  gst_buffer_append_memory (buffer, memory);
  gst_buffer_add_video_meta_full (buffer, 0, format, WIDTH, HEIGHT, 2,
      (gsize[4]){ 0, STRIDE * ROWS }, (gint[4]){ STRIDE, STRIDE });
  GST_BUFFER_PTS (buffer) = 0;
  return buffer;
}

/* Takes @buffer. */
static void
push (Pipeline *pipeline, GstBuffer *buffer)
{
  GstFlowReturn flow;

  pipeline_set_state (pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (filter_input (pipeline, 0), "push-buffer", buffer, &flow);
  gst_buffer_unref (buffer);
}

/* Takes @memory, sends a new picture in it, and returns the output, which must be that turned. */
static GstSample *
turn (Pipeline *pipeline, GstMemory *memory, guint32 seed)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), WIDTH, HEIGHT, NULL, seed);
  g_autoptr (Picture) expected = reference_transpose (input, DIR_CCLOCK_FLIP);
  GstBuffer *buffer = decoded_new (memory, FORMAT (NV12));

  picture_write (input, buffer);
  push (pipeline, buffer);

  GstSample *sample = pipeline_pull (pipeline, "out");
  g_autoptr (Picture) output = picture_from_sample (sample);
  assert_pictures_equal (output, expected, "seed %u", seed);
  return sample;
}

static GstBufferPool *
play_encoder (Pipeline *pipeline)
{
  g_autoptr (GstAllocator) allocator = rig_dma_buf_allocator_new ("mpp");

  return rig_propose_video_pool (pipeline_get (pipeline, "out"), allocator);
}

static const struct {
  const char *caps, *fragment, *cause;
} compressed[] = {
  { SYSTEM NV12 ",arm-afbc=1", "cltranspose", "arm-afbc" },
  { DMA_BUF NV12 ",rfbc=1", "cltranspose", "rfbc" },
  { DMA_BUF ",format=NV12_10LE40,arm-afbc=1", "cltonemap", "arm-afbc" },
  { SYSTEM NV12 ",rfbc=1", "clupload", "rfbc" },
  { DMA_BUF NV12 ",arm-afbc=1", "clcompositor", "arm-afbc" },
  { SYSTEM NV12 ",arm-afbc=1", "cloverlay", "arm-afbc" },
  { SYSTEM NV12 ",arm-afbc=1", "e.overlay_0 videotestsrc ! cloverlay name=e", "arm-afbc" },
  { SYSTEM NV12 ",rfbc=1", "e.sink_1 videotestsrc num-buffers=1 ! clxfade name=e", "rfbc" },
};

GST_START_TEST (test_compressed_frames_are_refused)
{
  rig_set_modes (BOARD);

  Pipeline *pipeline = launch (compressed[__i__].caps, compressed[__i__].fragment, "ANY");
  push (pipeline, decoded_new (memory_new ("mpp"), FORMAT (NV12)));
  filter_end (pipeline);
  pipeline_expect_error (pipeline, "compressed", compressed[__i__].cause, NULL);
  fail_unless_equals_int (rig_count (RIG_CL_IMPORTS), 0);
  finish (pipeline);
}
GST_END_TEST

static const char *const consumers[] = { SYSTEM ",arm-afbc=1;" SYSTEM, SYSTEM ",arm-afbc={1,0}" };

GST_START_TEST (test_output_is_never_called_compressed)
{
  int afbc = 0;

  rig_set_modes (BOARD);

  Pipeline *pipeline = launch (SYSTEM NV12 ",rfbc=0", "cltranspose", consumers[__i__]);
  GstSample *sample = turn (pipeline, memory_new ("mpp"), 1);
  gst_structure_get_int (
      gst_caps_get_structure (gst_sample_get_caps (sample), 0), "arm-afbc", &afbc);
  fail_unless_equals_int (afbc, 0);
  gst_sample_unref (sample);
  finish (pipeline);
}
GST_END_TEST

/* The last has nothing to do, but its input is not where the encoder wants it. */
static const char *const chains[] = { "cltranspose name=e" STRICT,
  "cltranspose" STRICT " ! cloverlay name=e" STRICT,
  "cltranspose" STRICT " ! clbalance name=e" STRICT };

GST_START_TEST (test_encoders_pool_under_system_caps)
{
  rig_set_modes (BOARD | RIG_SLOW_KERNELS);

  Pipeline *pipeline = launch (SYSTEM NV12, chains[__i__], SYSTEM);
  g_autoptr (GstBufferPool) pool = play_encoder (pipeline);

  for (int frame = 0; frame < 3; frame++) {
    g_autoptr (GstSample) sample = turn (pipeline, memory_new ("mpp"), frame + 1);

    fail_unless (gst_sample_get_buffer (sample)->pool == pool);
  }
  fail_unless_equals_string (stats_text (pipeline_get (pipeline, "e"), "output-path"), "dmabuf");
  fail_unless_equals_int (rig_host_copies (), 0);
  finish (pipeline);
}
GST_END_TEST

/* As on AMD's and Qualcomm's GPUs, which share the host's memory but import no DMA-BUF. */
GST_START_TEST (test_encoders_copy_is_counted)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), WIDTH, HEIGHT, NULL, 1);
  g_autoptr (Picture) expected = reference_transpose (input, DIR_CCLOCK_FLIP);

  rig_set_modes (RIG_MALI);

  Pipeline *pipeline = launch (
      SYSTEM NV12, __i__ ? "clupload ! cltranspose" STRICT : "clupload ! cltranspose", SYSTEM);
  gst_object_unref (play_encoder (pipeline));
  push (pipeline, picture_to_buffer (input, LAYOUT_DEFAULT));
  if (__i__) {
    pipeline_expect_error (pipeline, "zero-copy", "imports no DMA-BUF", NULL);
  } else {
    g_autoptr (Picture) output = filter_pull (pipeline);

    assert_pictures_equal (output, expected, "the copy");
    fail_unless_equals_string (
        stats_text (pipeline_get (pipeline, "cltranspose"), "output-path"), "copy");
  }
  finish (pipeline);
}
GST_END_TEST

GST_START_TEST (test_other_pools_are_left_alone)
{
  rig_set_modes (BOARD);

  Pipeline *pipeline = launch (SYSTEM NV12, "cltranspose name=e", SYSTEM);
  g_autoptr (GstBufferPool) pool = rig_propose_video_pool (pipeline_get (pipeline, "out"), NULL);

  gst_sample_unref (turn (pipeline, memory_new ("mpp"), 1));
  fail_unless_equals_string (stats_text (pipeline_get (pipeline, "e"), "output-path"), "host");
  fail_if (gst_buffer_pool_is_active (pool));
  finish (pipeline);
}
GST_END_TEST

GST_START_TEST (test_idle_filter_passes_frames)
{
  g_autoptr (GstMemory) memory =
      __i__ ? memory_new ("mpp") : gst_allocator_alloc (NULL, FRAME_SIZE, NULL);

  rig_set_modes (BOARD);

  Pipeline *pipeline = launch (SYSTEM NV12, "clbalance name=e" STRICT, SYSTEM);
  gst_object_unref (play_encoder (pipeline));
  push (pipeline, decoded_new (gst_memory_ref (memory), FORMAT (NV12)));

  GstSample *sample = pipeline_pull (pipeline, "out");
  fail_unless (gst_buffer_peek_memory (gst_sample_get_buffer (sample), 0) == memory);
  fail_unless_equals_string (
      stats_text (pipeline_get (pipeline, "e"), "output-path"), __i__ ? "dmabuf" : "none");
  gst_sample_unref (sample);
  finish (pipeline);
}
GST_END_TEST

/* NV12_10LE40 has NV12's samples as a stream of bits, the lowest first. */
static GstBuffer *
pack_ten_bits (const Picture *picture)
{
  GstBuffer *buffer = decoded_new (memory_new ("mpp"), FORMAT (NV12_10LE40));
  g_autofree guint8 *bytes = g_malloc0 (FRAME_SIZE);

  FOR_EACH_SAMPLE (picture, c, x, y) {
    int bit = 10 * (c == 0 ? x : 2 * x + c - 1), code = SAMPLE (picture, c, x, y);
    guint8 *at = bytes + STRIDE * (y + (c > 0) * ROWS) + bit / 8;

    at[0] |= code << bit % 8;
    at[1] |= code >> (8 - bit % 8);
  }
  gst_buffer_fill (buffer, 0, bytes, FRAME_SIZE);
  return buffer;
}

#define HDR "colorimetry=bt2100-pq,chroma-site=mpeg2"

static const char *const ten_bits[] = { SYSTEM ",format=NV12_10LE40," HDR,
  DMA_BUF ",format=NV12_10LE40," HDR, DMA_BUF ",format=DMA_DRM,drm-format=NV15," HDR };

/* The same samples as P010 in the host's memory are the reference. */
GST_START_TEST (test_ten_bits_are_tone_mapped)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (P010_10LE), WIDTH, HEIGHT, HDR, 1);

  rig_set_modes (BOARD);

  Pipeline *pipeline = launch (ten_bits[__i__], "cltonemap name=e" STRICT, SYSTEM NV12);
  gst_object_unref (play_encoder (pipeline));
  push (pipeline, pack_ten_bits (input));

  g_autoptr (Picture) output = filter_pull (pipeline);
  fail_unless_equals_string (stats_text (pipeline_get (pipeline, "e"), "input-path"), "dmabuf");
  fail_unless_equals_string (stats_text (pipeline_get (pipeline, "e"), "output-path"), "dmabuf");
  fail_unless_equals_int (rig_host_copies (), 0);
  finish (pipeline);

  g_autoptr (Picture) expected = filter_picture (input, LAYOUT_DEFAULT, "cltonemap ! " SYSTEM NV12);
  assert_pictures_equal (output, expected, "%s", ten_bits[__i__]);
}
GST_END_TEST

/* Of another producer than MPP, a buffer must come back once before its import is kept. */
GST_START_TEST (test_reused_buffers_are_not_imported_again)
{
  const gboolean is_mpp = __i__ == 0;
  GstMemory *memories[5];

  rig_set_modes (BOARD);

  Pipeline *pipeline = launch (DMA_BUF NV12, "cltranspose" STRICT, SYSTEM);
  for (guint i = 0; i < G_N_ELEMENTS (memories); i++)
    memories[i] = memory_new (is_mpp ? "mpp" : GST_ALLOCATOR_DMABUF);
  for (guint frame = 0; frame < 6 * G_N_ELEMENTS (memories); frame++)
    gst_sample_unref (
        turn (pipeline, rig_wrap_again (memories[frame % G_N_ELEMENTS (memories)]), frame + 1));
  fail_unless_equals_int (rig_count (RIG_CL_IMPORTS), (is_mpp ? 1 : 2) * G_N_ELEMENTS (memories));
  for (guint i = 0; i < G_N_ELEMENTS (memories); i++)
    gst_memory_unref (memories[i]);
  finish (pipeline);
}
GST_END_TEST

GST_START_TEST (test_buffers_that_never_return_are_let_go)
{
  const gboolean is_mpp = __i__ == 0;

  rig_set_modes (BOARD);

  Pipeline *pipeline = launch (DMA_BUF NV12, "cltranspose" STRICT, SYSTEM);
  for (guint frame = 0; frame < 100; frame++)
    gst_sample_unref (
        turn (pipeline, memory_new (is_mpp ? "mpp" : GST_ALLOCATOR_DMABUF), frame + 1));
  /* The rest are outputs. */
  fail_unless (rig_live (RIG_CL_MEM) < (is_mpp ? 64 : 0) + 5, "%u live", rig_live (RIG_CL_MEM));
  finish (pipeline);
}
GST_END_TEST

static Suite *
rockchip_suite (void)
{
  Suite *suite = suite_create ("rockchip");
  TCase *tcase = tcase_create ("general");

  if (!have_rig_layer ())
    exit (77);
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_compressed_frames_are_refused, 0, G_N_ELEMENTS (compressed));
  tcase_add_loop_test (tcase, test_output_is_never_called_compressed, 0, G_N_ELEMENTS (consumers));
  tcase_add_loop_test (tcase, test_encoders_pool_under_system_caps, 0, G_N_ELEMENTS (chains));
  tcase_add_loop_test (tcase, test_encoders_copy_is_counted, 0, 2);
  tcase_add_test (tcase, test_other_pools_are_left_alone);
  tcase_add_loop_test (tcase, test_idle_filter_passes_frames, 0, 2);
  tcase_add_loop_test (tcase, test_ten_bits_are_tone_mapped, 0, G_N_ELEMENTS (ten_bits));
  tcase_add_loop_test (tcase, test_reused_buffers_are_not_imported_again, 0, 2);
  tcase_add_loop_test (tcase, test_buffers_that_never_return_are_let_go, 0, 2);
  return suite;
}

GST_CHECK_MAIN (rockchip)
