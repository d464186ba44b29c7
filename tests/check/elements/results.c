/* The arrays that a user's kernels fill for the application. */
#include "programs.h"

#define BIN "(int) (255 * read_imagef (src, at).x + 0.5f)"

static const char kernels[] = PASS (
    "count", "global uint *bins" SRC ", int plane", "if (plane == 0) atomic_inc (bins + " BIN ")")
    PASS ("show", WRITES ("dst") SRC ", global const uint *bins",
        "write_imagef (dst, at, bins[" BIN "] / 255.0f)") PASS ("kinds",
        "global char *small, global float3 *triples, global ulong *big, global float *many",
        "small[1] = -3; triples[1] = (float3) (1, 2, 3.5f); big[0] = 1ul << 40; many[100 * at.y + "
        "at.x] = at.y");

static void
keep_message (GstBus *bus, GstMessage *message, GAsyncQueue *queue)
{
  g_async_queue_push (queue, gst_structure_copy (gst_message_get_structure (message)));
}

/* The fields of the element messages, as they are posted. */
static GAsyncQueue *
listen (Pipeline *pipeline)
{
  GAsyncQueue *queue = g_async_queue_new_full ((GDestroyNotify) gst_structure_free);
  GstBus *bus = GST_ELEMENT_BUS (pipeline_bin (pipeline));

  gst_bus_enable_sync_message_emission (bus);
  g_signal_connect_data (bus, "sync-message::element", G_CALLBACK (keep_message),
      g_async_queue_ref (queue), (GClosureNotify) (GCallback) g_async_queue_unref, 0);
  return queue;
}

static GstStructure *
next_message (GAsyncQueue *queue)
{
  GstStructure *fields = g_async_queue_timeout_pop (queue, 60 * G_TIME_SPAN_SECOND);

  fail_unless (fields && gst_structure_has_name (fields, "results"), "no results");
  return fields;
}

static void
read_result (const GstStructure *fields, const char *name, gpointer numbers, gsize size)
{
  GstBuffer *buffer = gst_value_get_buffer (gst_structure_get_value (fields, name));

  fail_unless_equals_int (gst_buffer_get_size (buffer), size);
  fail_unless_equals_int (gst_buffer_extract (buffer, 0, numbers, size), size);
}

static const GstStructure *
meta_of (GstSample *sample)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (gst_sample_get_buffer (sample), "GstCLResultsMeta");

  fail_unless (meta != NULL, "no meta");
  return gst_custom_meta_get_structure (meta);
}

static void
count_luma (const Picture *picture, guint32 bins[256])
{
  memset (bins, 0, 256 * sizeof *bins);
  FOR_EACH_SAMPLE (picture, c, x, y)
    bins[(int) SAMPLE (picture, c, x, y)] += c == 0;
}

static const char *const counters[] = { "clprogram kernel=count results=r,bins=256",
  "clprogram kernel=count results=r,bins=256 ! cltranspose dir=clock ! cltranspose dir=cclock",
  "clprogrammixer kernel=count results=r,bins=256" };

/* All frames are held, so that none may share its numbers with a later one. */
GST_START_TEST (test_histogram)
{
  g_autoptr (Pipeline) filter = program_new (counters[__i__], kernels);
  g_autoptr (GAsyncQueue) messages = listen (filter);
  GstSample *samples[4];

  for (int frame = 0; frame < 4; frame++) {
    g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 38, 22, NULL, frame + 1);

    filter_push (filter, 0, input, frame);
    samples[frame] = pipeline_pull (filter, "out");
  }
  for (int frame = 0; frame < 4; frame++) {
    g_autoptr (GstSample) sample = samples[frame];
    g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 38, 22, NULL, frame + 1);
    g_autoptr (Picture) output = picture_from_sample (sample);
    g_autoptr (GstStructure) message = next_message (messages);
    const GValue *listed = gst_structure_get_value (message, "bins");
    guint32 expected[256], bins[256];
    guint64 timestamp = -1;

    assert_pictures_equal (output, input, "untouched");
    count_luma (input, expected);
    read_result (meta_of (sample), "bins", bins, sizeof bins);
    gst_structure_get_uint64 (message, "timestamp", &timestamp);
    fail_unless_equals_uint64 (timestamp, frame * FRAME);
    fail_unless_equals_int (gst_value_array_get_size (listed), 256);
    for (int i = 0; i < 256; i++) {
      fail_unless_equals_int (bins[i], expected[i]);
      fail_unless_equals_int (
          g_value_get_uint (gst_value_array_get_value (listed, i)), expected[i]);
    }
  }
}
GST_END_TEST

GST_START_TEST (test_frame_passes_untouched)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 38, 22, NULL, 1);
  g_autofree char *fragment =
      g_strdup_printf ("%s location=%s", counters[0], scratch_file ("count.cl", kernels, -1));

  fail_unless (filter_passes_through (input, fragment));
}
GST_END_TEST

GST_START_TEST (test_later_pass_reads_a_result)
{
  g_autoptr (Pipeline) filter =
      program_new ("clprogram kernel=count,show results=r,bins=256", kernels);

  for (int frame = 0; frame < 3; frame++) {
    g_autoptr (Picture) input = picture_new_random (FORMAT (GRAY8), 64, 48, NULL, frame + 1);
    g_autoptr (Picture) output = next_picture (filter, input);
    guint32 bins[256];

    count_luma (input, bins);
    FOR_EACH_SAMPLE (input, c, x, y)
      SAMPLE (input, c, x, y) = bins[(int) SAMPLE (input, c, x, y)];
    assert_pictures_equal (output, input, "frame %d", frame);
  }
}
GST_END_TEST

GST_START_TEST (test_types_and_long_results)
{
  g_autoptr (Pipeline) filter = program_new (
      "clprogram kernel=kinds sizes=s,kinds=100x50 results=r,small=3,triples=2,big=1,many=5000",
      kernels);
  g_autoptr (GAsyncQueue) messages = listen (filter);
  g_autoptr (GstStructure) expected = gst_structure_from_string (
      "e,small=(int)<0,-3,0>,triples=(float)<0,0,0,1,2,3.5>,big=(guint64)<1099511627776>", NULL);
  float many[5000];

  fail_unless_equals_int (shade_after (filter, 9, 8), 9);
  g_autoptr (GstStructure) message = next_message (messages);
  for (int i = 0; i < 3; i++) {
    const char *name = gst_structure_nth_field_name (expected, i);

    fail_unless (gst_value_compare (gst_structure_get_value (message, name),
                     gst_structure_get_value (expected, name)) == GST_VALUE_EQUAL,
        "%s", name);
  }
  read_result (message, "many", many, sizeof many);
  for (int i = 0; i < 5000; i++)
    fail_unless_equals_int (many[i], i / 100);
}
GST_END_TEST

#define COUNTER(name) \
  " results=r," name "=1 code=\"kernel void k (write_only image2d_t dst, global int *" name \
  ", int index) { *" name " = index; }\""

static const char *const makers[] = { "clprogramsrc num-buffers=100" COUNTER ("n"),
  "videotestsrc num-buffers=100 ! clxfade name=x duration=9000000000" COUNTER (
      "n") " videotestsrc num-buffers=1 ! video/x-raw,width=8,height=8 ! x.sink_1 x." };

GST_START_TEST (test_all_come_before_the_end)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "%s ! video/x-raw,format=GRAY8,width=8,height=8,framerate=25/1 ! fakesink", makers[__i__]);
  g_autoptr (GAsyncQueue) messages = listen (pipeline);

  pipeline_share_context (pipeline);
  pipeline_run (pipeline);
  fail_unless_equals_int (g_async_queue_length (messages), 100);
  for (int frame = 0; frame < 100; frame++) {
    g_autoptr (GstStructure) message = next_message (messages);
    guint64 time = -1;

    gst_structure_get_uint64 (message, "running-time", &time);
    fail_unless_equals_uint64 (time, frame * FRAME);
    fail_unless_equals_int (
        g_value_get_int (gst_value_array_get_value (gst_structure_get_value (message, "n"), 0)),
        frame);
  }
}
GST_END_TEST

GST_START_TEST (test_elements_share_the_meta)
{
  g_autoptr (Pipeline) pipeline = pipeline_new ("clprogramsrc num-buffers=1" COUNTER (
      "first") " ! clprogram" COUNTER ("second") " ! appsink name=out");

  pipeline_share_context (pipeline);
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
  fail_unless (gst_structure_has_field (meta_of (sample), "first"));
  fail_unless (gst_structure_has_field (meta_of (sample), "second"));
}
GST_END_TEST

static const char *const refusals[][3] = { { "", "bins", "not in \"results\"" },
  { "results=r,bins=0", "bins", "not 0" }, { "results=r,bins=2.5", "bins", "not 2.5" },
  { "results=r,bins=1e12", "bins", "67108864 elements" },
  { "results=r,bins=many", "bins", "not many" },
  { "results=r,bins=256,bons=1", "bons", "no argument" },
  { "results=r,bins=256,plane=1", "plane", "global pointers" } };

GST_START_TEST (test_results_that_cannot_be)
{
  g_autofree char *fragment = g_strconcat ("clprogram kernel=count ", refusals[__i__][0], NULL);
  g_autoptr (Pipeline) filter = program_new (fragment, kernels);

  expect_error (filter, refusals[__i__][1], refusals[__i__][2]);
}
GST_END_TEST

static Suite *
results_suite (void)
{
  Suite *suite = suite_create ("results");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_histogram, 0, G_N_ELEMENTS (counters));
  tcase_add_test (tcase, test_frame_passes_untouched);
  tcase_add_test (tcase, test_later_pass_reads_a_result);
  tcase_add_test (tcase, test_types_and_long_results);
  tcase_add_loop_test (tcase, test_all_come_before_the_end, 0, G_N_ELEMENTS (makers));
  tcase_add_test (tcase, test_elements_share_the_meta);
  tcase_add_loop_test (tcase, test_results_that_cannot_be, 0, G_N_ELEMENTS (refusals));
  return suite;
}

GST_CHECK_MAIN (results)
