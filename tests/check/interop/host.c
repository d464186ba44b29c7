/* Devices that share the host's memory: the path is "host" only where the driver copies nothing. */
#include "context.h"
#include "references/transpose.h"
#include "rig.h"
#include "support/support.h"

#define WIDTH 70
#define HEIGHT 38
#define N_FRAMES 6

static guint
count_transfers (void)
{
  return rig_count (RIG_CL_UPLOADS) + rig_count (RIG_CL_DOWNLOADS);
}

/* The active pool that the element "e" proposes to a source. */
static GstBufferPool *
ask_for_pool (Pipeline *filter, const Picture *picture)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  GstBufferPool *pool = NULL;

  fail_unless (gst_pad_peer_query (filter_input (filter, 0)->srcpads->data, query));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  fail_unless (pool && gst_buffer_pool_set_active (pool, TRUE));
  return pool;
}

static void
expect_turned (Pipeline *filter, const Picture *input)
{
  g_autoptr (Picture) expected = reference_transpose (input, DIR_CCLOCK_FLIP);
  g_autoptr (Picture) output = filter_pull (filter);

  assert_pictures_equal (output, expected, "turned");
}

/* A software decoder pushes a frame while it still has it mapped, and goes on reading it. */
static void
send_from_pool (Pipeline *filter, GstBufferPool *pool, guint32 seed, gboolean stays_mapped)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), WIDTH, HEIGHT, NULL, seed);
  g_autoptr (GstBuffer) plain = picture_to_buffer (input, LAYOUT_DEFAULT);
  g_autoptr (GstBuffer) buffer = NULL;
  GstMapInfo map;

  fail_unless_equals_int (gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READWRITE));
  gst_buffer_extract (plain, 0, map.data, map.size);
  if (!stays_mapped)
    gst_buffer_unmap (buffer, &map);
  GST_BUFFER_PTS (buffer) = seed * GST_SECOND;
  filter_push_buffer (filter, 0, gst_buffer_ref (buffer), &input->info);
  expect_turned (filter, input);
  if (stays_mapped) {
    fail_unless (gst_buffer_memcmp (plain, 0, map.data, gst_buffer_get_size (plain)) == 0);
    gst_buffer_unmap (buffer, &map);
  }
}

static const struct {
  RigModes modes;
  gboolean stays_mapped;
  const char *input_path;
} sources[] = { { 0, FALSE, "host" }, { 0, TRUE, "host" }, { RIG_MALI, FALSE, "host" },
  { RIG_MALI, TRUE, "copy" } };

GST_START_TEST (test_stats_count_what_the_driver_copies)
{
  g_autoptr (Picture) first = picture_new_random (FORMAT (NV12), WIDTH, HEIGHT, NULL, 99);

  rig_set_modes (sources[__i__].modes | RIG_SLOW_KERNELS);

  Pipeline *filter = pipeline_new (
      "appsrc name=in0 format=time ! cltranspose name=e ! appsink name=out sync=false");
  GstElement *element = pipeline_get (filter, "e");
  filter_push (filter, 0, first, LAYOUT_DEFAULT);
  expect_turned (filter, first);
  if (!device_of (element).shares_host_memory) {
    skip ("the device has memory of its own");
    pipeline_free (filter);
    return;
  }

  GstBufferPool *pool = ask_for_pool (filter, first);
  guint64 copies = stats_count (element, "copies"), transfers = count_transfers ();
  guint64 expected = g_str_equal (sources[__i__].input_path, "copy") ? N_FRAMES : 0;

  for (int frame = 0; frame < N_FRAMES; frame++)
    send_from_pool (filter, pool, frame + 1, sources[__i__].stays_mapped);
  fail_unless_equals_string (stats_text (element, "input-path"), sources[__i__].input_path);
  fail_unless_equals_string (stats_text (element, "output-path"), "host");
  fail_unless_equals_int (stats_count (element, "copies") - copies, expected);
  fail_unless_equals_int (count_transfers () - transfers, expected);

  gst_buffer_pool_set_active (pool, FALSE);
  gst_object_unref (pool);
  pipeline_free (filter);
  fail_unless_equals_int (rig_count (RIG_VIOLATIONS), 0);
  fail_unless_equals_int (rig_live_cl_objects (), 0);
}
GST_END_TEST

/* One branch maps each frame while the kernels of the other read it. */
GST_START_TEST (test_mali_frames_are_read_by_both_sides)
{
  rig_set_modes (RIG_MALI | RIG_SLOW_KERNELS);

  Pipeline *filter = pipeline_new (
      "appsrc name=in0 format=time ! cltranspose ! tee name=t ! queue ! appsink name=out "
      "sync=false "
      "t. ! queue ! cltranspose zero-copy=required ! appsink name=back sync=false async=false");

  for (int frame = 0; frame < N_FRAMES; frame++) {
    g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), WIDTH, HEIGHT, NULL, frame + 1);

    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    expect_turned (filter, input);

    g_autoptr (GstSample) sample = pipeline_pull (filter, "back");
    g_autoptr (Picture) back = picture_from_sample (sample);
    assert_pictures_equal (back, input, "frame %d", frame);
  }
  fail_unless_equals_int (count_transfers (), 0);
  pipeline_free (filter);
  fail_unless_equals_int (rig_count (RIG_VIOLATIONS), 0);
}
GST_END_TEST

GST_START_TEST (test_joining_memories_is_a_copy)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), WIDTH, HEIGHT, NULL, 1);
  g_autoptr (GstBuffer) whole = picture_to_buffer (input, LAYOUT_DEFAULT);
  g_autoptr (Pipeline) filter = filter_new ("cltranspose name=e");
  const GstBufferCopyFlags apart = GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_DEEP;

  filter_push_buffer (filter, 0,
      gst_buffer_append (gst_buffer_copy_region (whole, apart, 0, 100),
          gst_buffer_copy_region (whole, apart, 100, -1)),
      &input->info);
  expect_turned (filter, input);
  fail_unless_equals_string (stats_text (pipeline_get (filter, "e"), "input-path"), "copy");
}
GST_END_TEST

/* The application's buffer was not made over the host's memory. */
GST_START_TEST (test_download_of_a_wrapped_buffer_is_a_copy)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), WIDTH, HEIGHT, NULL, 1);
  g_autoptr (GstBuffer) plain = picture_to_buffer (input, LAYOUT_DEFAULT);
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (GstContext) offer = gst_cl_context_to_gst_context (context);
  g_autoptr (Pipeline) filter = pipeline_new (
      "appsrc name=in0 format=time ! cldownload name=e ! appsink name=out sync=false");
  GstMapInfo map;

  fail_unless (gst_buffer_map (plain, &map, GST_MAP_READ));
  cl_mem object = clCreateBuffer (
      gst_cl_context_get_handle (context), CL_MEM_COPY_HOST_PTR, map.size, map.data, NULL);
  gst_buffer_unmap (plain, &map);
  gst_element_set_context (pipeline_bin (filter), offer);
  filter_push_buffer (filter, 0,
      gst_cl_buffer_new_wrapped (context, object, &input->info, NULL, NULL, NULL), &input->info);
  clReleaseMemObject (object);

  g_autoptr (Picture) output = filter_pull (filter);
  assert_pictures_equal (output, input, "wrapped");
  fail_unless_equals_int (rig_count (RIG_CL_DOWNLOADS), 1);
  fail_unless_equals_string (stats_text (pipeline_get (filter, "e"), "output-path"), "copy");
}
GST_END_TEST

static Suite *
host_suite (void)
{
  Suite *suite = suite_create ("host");
  TCase *tcase = tcase_create ("general");

  if (!have_rig_layer ())
    exit (77);
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_stats_count_what_the_driver_copies, 0, G_N_ELEMENTS (sources));
  tcase_add_test (tcase, test_mali_frames_are_read_by_both_sides);
  tcase_add_test (tcase, test_joining_memories_is_a_copy);
  tcase_add_test (tcase, test_download_of_a_wrapped_buffer_is_a_copy);
  return suite;
}

GST_CHECK_MAIN (host)
