/* What the elements ask of the OpenCL driver, as the rig's layer counts it, and what they do when
 * it says no. */
#include "context.h"
#include "rig.h"
#include "support/support.h"

#include <CL/cl.h>
#include <gst/controller/controller.h>

#define VIDEO "video/x-raw,format=NV12,width=32,height=16"
#define MAIN_JOB \
  "cloverlay name=o ! clprogram location=tests/examples/kernels/rotate.cl ! cltranspose dir=clock"
/* Whether the logo's source is offered our pool depends on which stream starts first, and the two
 * kinds of memory need different kernels. */
#define LOGO \
  "videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=8,height=8,framerate=0/1 ! " \
  "identity drop-allocation=true ! o.overlay_0"

typedef struct {
  guint builds, memories, others, waits;
} Usage;

static Usage
usage_so_far (void)
{
  return (Usage){
    .builds = rig_count (RIG_CL_BUILDS),
    .memories = rig_created (RIG_CL_MEM),
    .others =
        rig_created (RIG_CL_KERNEL) + rig_created (RIG_CL_QUEUE) + rig_created (RIG_CL_SAMPLER),
    .waits = rig_count (RIG_CL_FINISHES) + rig_count (RIG_CL_WAITS),
  };
}

static Pipeline *
main_job_new (int n_frames, const char *sink)
{
  return pipeline_new (
      "videotestsrc num-buffers=%d ! " VIDEO " ! " MAIN_JOB " ! %s " LOGO, n_frames, sink);
}

/* Drivers release what a callback holds a moment after the work has ended. */
static void
assert_live_objects (guint expected, const char *circumstance)
{
  for (int tries = 0; tries < 1000 && rig_live_cl_objects () != expected; tries++)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  fail_unless (rig_live_cl_objects () == expected,
      "%s: %u objects live, not %u (%u contexts, %u memories, %u kernels, %u events)", circumstance,
      rig_live_cl_objects (), expected, rig_live (RIG_CL_CONTEXT), rig_live (RIG_CL_MEM),
      rig_live (RIG_CL_KERNEL), rig_live (RIG_CL_EVENT));
  fail_unless_equals_int (rig_count (RIG_VIOLATIONS), 0);
}

static void
read_frames (Pipeline *pipeline, int n_frames)
{
  for (int frame = 0; frame < n_frames; frame++)
    picture_free (filter_pull (pipeline));
}

/* Pools grow until they cover the work in flight, so a few late allocations are no fault. */
#define POOL_GROWTH 16

GST_START_TEST (test_10000_frames)
{
  guint live = rig_live_cl_objects ();
  Pipeline *pipeline = main_job_new (10000, "appsink name=out sync=false max-buffers=1");

  read_frames (pipeline, 100);
  Usage early = usage_so_far ();
  read_frames (pipeline, 9800);
  Usage late = usage_so_far ();

  fail_unless (early.builds > 0, "the layer saw nothing");
  fail_unless_equals_int (late.builds, early.builds);
  fail_unless_equals_int (late.others, early.others);
  fail_unless (late.memories - early.memories <= POOL_GROWTH, "%u allocations",
      late.memories - early.memories);
  fail_unless (rig_live (RIG_CL_EVENT) < 100, "%u events live", rig_live (RIG_CL_EVENT));
  read_frames (pipeline, 100);
  pipeline_free (pipeline);
  assert_live_objects (live, "after 10,000 frames");
}
GST_END_TEST

/* Each element waits once in eight frames, for work that is eight frames old. */
GST_START_TEST (test_resident_frames_are_not_waited_for)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "clprogramsrc num-buffers=400 code=\"kernel void k (write_only image2d_t d) {}\" ! " VIDEO
      " ! " MAIN_JOB " ! video/x-raw(memory:CLMemory) ! fakesink " LOGO);
  Usage before = usage_so_far ();

  pipeline_run (pipeline);

  guint waits = usage_so_far ().waits - before.waits;
  fail_unless (waits > 0 && waits <= 4 * 400 / 8 + 20, "%u waits", waits);
}
GST_END_TEST

/* Runs the main job once, and returns the context that now holds its programs. */
static GstContext *
warm_context_new (void)
{
  g_autoptr (Pipeline) pipeline = main_job_new (1, "fakesink");

  pipeline_run (pipeline);
  return gst_element_get_context (pipeline_bin (pipeline), "gst.cl.context");
}

GST_START_TEST (test_100_starts_and_stops)
{
  guint live = rig_live_cl_objects ();
  GstContext *context = warm_context_new ();
  Pipeline *pipeline = main_job_new (-1, "appsink name=out sync=false max-buffers=1");

  for (int run = 0; run < 100; run++) {
    guint builds = rig_count (RIG_CL_BUILDS);

    gst_element_set_context (pipeline_bin (pipeline), context);
    pipeline_set_state (pipeline, GST_STATE_PLAYING);
    read_frames (pipeline, run % 3);
    pipeline_set_state (pipeline, run % 2 ? GST_STATE_NULL : GST_STATE_READY);
    /* A stop in the midst of negotiation can lose a pool, and its frame then needs another kernel.
     */
    if (run % 3 > 0)
      fail_unless_equals_int (rig_count (RIG_CL_BUILDS), builds);
    if (run % 3 == 0)
      pipeline_forget_echoes (pipeline);
  }
  pipeline_free (pipeline);
  gst_context_unref (context);
  assert_live_objects (live, "after 100 starts");
}
GST_END_TEST

GST_START_TEST (test_new_sizes_and_values_build_nothing)
{
  g_autoptr (Pipeline) filter = filter_new ("cloverlay name=o " LOGO " o. ! cltranspose");
  guint builds = 0, memories = 0;

  for (int step = 0; step < 40; step++) {
    g_autoptr (Picture) picture = picture_new (FORMAT (NV12), 32 + step, 90 - step, NULL);

    gst_child_proxy_set (GST_CHILD_PROXY (pipeline_get (filter, "o")), "overlay_0::xpos", step % 7,
        "overlay_0::alpha", 1 - step / 100.0, NULL);
    g_object_set (pipeline_get (filter, "cltranspose"), "dir", step % 4, NULL);
    filter_push (filter, 0, picture, LAYOUT_DEFAULT);
    read_frames (filter, 1);
    if (step == 0) {
      builds = rig_count (RIG_CL_BUILDS);
      memories = rig_live (RIG_CL_MEM);
    }
  }
  fail_unless_equals_int (rig_count (RIG_CL_BUILDS), builds);
  fail_unless (rig_live (RIG_CL_MEM) <= memories + POOL_GROWTH, "old pools keep %u memories",
      rig_live (RIG_CL_MEM) - memories);
}
GST_END_TEST

static const char *const radii[][2] = { { "clblur", "sigma" }, { "clblur method=box", "radius" },
  { "clunsharp", "luma-size" } };

/* A GPU with many registers builds a steady radius into its kernel. There, a change that no
 * controller has announced costs the two general kernels, once. */
GST_START_TEST (test_moving_radius_builds_nothing)
{
  const gboolean is_controlled = __i__ % 2 == 0;
  const char *element = radii[__i__ / 2][0], *property = radii[__i__ / 2][1];
  g_autoptr (Pipeline) filter = filter_new ("%s name=e", element);
  g_autoptr (Picture) picture = picture_new (FORMAT (GRAY8), 256, 16, NULL);
  GstObject *object = GST_OBJECT (pipeline_get (filter, "e"));
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  guint builds = 0;

  if (is_controlled)
    gst_object_add_control_binding (
        object, gst_direct_control_binding_new_absolute (object, property, source));
  for (int radius = 2; radius < 40; radius++) {
    g_autofree char *text = g_strdup_printf ("%d", radius);

    if (is_controlled)
      gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source), 0, radius);
    else
      gst_util_set_object_arg (G_OBJECT (object), property, text);
    filter_push (filter, 0, picture, LAYOUT_DEFAULT);
    read_frames (filter, 1);
    if (radius == 2)
      builds = rig_count (RIG_CL_BUILDS);
  }
  g_auto (GValue) last = G_VALUE_INIT;
  g_object_get_property (G_OBJECT (object), property, g_value_init (&last, G_TYPE_INT));
  fail_unless_equals_int (g_value_get_int (&last), 39);
  fail_unless (rig_count (RIG_CL_BUILDS) - builds <=
      (!is_controlled && rig_get_modes () & RIG_MANY_REGISTERS ? 2 : 0));
}
GST_END_TEST

GST_START_TEST (test_one_launch_and_one_transfer_each_way)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "videotestsrc num-buffers=20 ! " VIDEO
      " ! cltranspose ! video/x-raw ! tee ! queue ! cltranspose ! appsink name=out sync=false");
  guint launches = rig_count (RIG_CL_LAUNCHES), uploads = rig_count (RIG_CL_UPLOADS),
        downloads = rig_count (RIG_CL_DOWNLOADS);

  read_frames (pipeline, 20);
  guint transfers = device_of (pipeline_get (pipeline, "cltranspose")).shares_host_memory ? 0 : 20;
  fail_unless_equals_int (rig_count (RIG_CL_LAUNCHES) - launches, 2 * 20);
  fail_unless_equals_int (rig_count (RIG_CL_UPLOADS) - uploads, transfers);
  fail_unless_equals_int (rig_count (RIG_CL_DOWNLOADS) - downloads, transfers);
}
GST_END_TEST

GST_START_TEST (test_work_in_flight_is_bounded)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("videotestsrc num-buffers=60 ! " VIDEO
                    " ! cltranspose ! video/x-raw(memory:CLMemory) ! fakesink");
  RigModes modes = rig_get_modes ();
  guint memories = rig_created (RIG_CL_MEM);

  rig_set_modes (modes | RIG_SLOW_KERNELS);
  pipeline_run (pipeline);
  rig_set_modes (modes);
  fail_unless (
      rig_created (RIG_CL_MEM) - memories < 40, "%u memories", rig_created (RIG_CL_MEM) - memories);
  fail_unless (rig_live (RIG_CL_EVENT) < 40, "%u events", rig_live (RIG_CL_EVENT));
}
GST_END_TEST

static const char *const vital_calls[] = { "clCreateContext", "clCreateCommandQueue",
  "clCreateBuffer", "clCreateImage", "clCreateProgramWithSource", "clBuildProgram",
  "clCreateKernel", "clSetKernelArg", "clEnqueueNDRangeKernel" };

GST_START_TEST (test_failed_call_is_named)
{
  guint live = rig_live_cl_objects ();
  Pipeline *pipeline = main_job_new (3, "fakesink");

  rig_lose_device (vital_calls[__i__], 1, CL_OUT_OF_RESOURCES);
  pipeline_expect_error (pipeline, "CL_OUT_OF_RESOURCES", NULL);
  rig_clear_faults ();
  pipeline_free (pipeline);
  assert_live_objects (live, vital_calls[__i__]);
}
GST_END_TEST

GST_START_TEST (test_device_is_lost_while_playing)
{
  guint live = rig_live_cl_objects ();
  GstContext *context = warm_context_new ();

  for (guint nth = 1; nth <= 12; nth++) {
    g_autoptr (Pipeline) pipeline = main_job_new (50, "fakesink");

    gst_element_set_context (pipeline_bin (pipeline), context);
    rig_fail_call ("clEnqueueNDRangeKernel", nth, CL_OUT_OF_RESOURCES);
    pipeline_expect_error (pipeline, "CL_OUT_OF_RESOURCES", NULL);
    rig_clear_faults ();
  }

  Pipeline *pipeline = main_job_new (-1, "fakesink");
  gst_element_set_context (pipeline_bin (pipeline), context);
  rig_lose_device ("clEnqueueNDRangeKernel", 100, CL_OUT_OF_RESOURCES);
  pipeline_expect_error (pipeline, "CL_OUT_OF_RESOURCES", NULL);
  pipeline_free (pipeline);
  rig_clear_faults ();
  gst_context_unref (context);
  assert_live_objects (live, "after the device was lost");
}
GST_END_TEST

GST_START_TEST (test_lost_context_of_the_application_is_reported)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("videotestsrc num-buffers=20 ! " VIDEO " ! cltranspose ! fakesink");

  /* The second round shows that a new context ends the warnings. */
  for (guint n_lost = 0; n_lost < 2; n_lost++) {
    g_autoptr (GstCLContext) context = context_new ();
    g_autoptr (GstContext) given = gst_cl_context_to_gst_context (context);

    gst_element_set_context (pipeline_bin (pipeline), given);
    rig_lose_device ("clEnqueueNDRangeKernel", 2, CL_OUT_OF_RESOURCES);
    pipeline_expect_error (pipeline, "CL_OUT_OF_RESOURCES", NULL);
    rig_clear_faults ();
    fail_unless_equals_int (pipeline_count_warnings (pipeline, "lost its device"), n_lost);

    pipeline_run (pipeline);
    fail_unless_equals_int (stats_count (pipeline_get (pipeline, "cltranspose"), "frames"), 20);
    fail_unless_equals_int (pipeline_count_warnings (pipeline, "lost its device"), n_lost + 1);
    pipeline_set_state (pipeline, GST_STATE_NULL);
  }
}
GST_END_TEST

static Suite *
resources_suite (void)
{
  Suite *suite = suite_create ("resources");
  TCase *tcase = tcase_create ("general");

  if (!have_rig_layer ())
    return suite;
  /* Thousands of delayed launches would take minutes. */
  rig_set_modes (rig_get_modes () & ~RIG_SLOW_KERNELS);
  suite_add_tcase (suite, tcase);
  tcase_add_checked_fixture (tcase, rig_clear_faults, NULL);
  tcase_add_test (tcase, test_10000_frames);
  tcase_add_test (tcase, test_resident_frames_are_not_waited_for);
  tcase_add_test (tcase, test_100_starts_and_stops);
  tcase_add_test (tcase, test_one_launch_and_one_transfer_each_way);
  tcase_add_test (tcase, test_work_in_flight_is_bounded);
  tcase_add_loop_test (tcase, test_failed_call_is_named, 0, G_N_ELEMENTS (vital_calls));
  tcase_add_test (tcase, test_device_is_lost_while_playing);
  tcase_add_test (tcase, test_lost_context_of_the_application_is_reported);
  /* Last, since their context stays alive. */
  tcase_add_loop_test (tcase, test_moving_radius_builds_nothing, 0, 2 * G_N_ELEMENTS (radii));
  tcase_add_test (tcase, test_new_sizes_and_values_build_nothing);
  return suite;
}

GST_CHECK_MAIN (resources)
