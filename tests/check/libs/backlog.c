/* Pipelines that meet in a slow driver, so that their launches wait in the backlog. */
#include "context.h"
#include "rig.h"
#include "support/support.h"

#include <gst/app/app.h>

#define N_PIPELINES 4
#define N_FRAMES 30
#define TURN "cltranspose dir=clock"
#define CONVERT_TO(format) "clconvert ! video/x-raw(memory:CLMemory),format=" #format
#define APPSINK "appsink sync=false async=false wait-on-eos=false"

static guint n_turned, n_arrived, launches_before, faults_before;
static gboolean launch_has_waited;

static GstPadProbeReturn
note_turned_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  guint turned = g_atomic_int_add (&n_turned, 1) + 1;

  if (turned > rig_count (RIG_CL_LAUNCHES) - launches_before)
    g_atomic_int_set (&launch_has_waited, TRUE);
  return GST_PAD_PROBE_OK;
}

/* A slow device would let the pipelines go on one by one, so each frame waits for the others'. */
static GstPadProbeReturn
meet (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  guint all = (g_atomic_int_add (&n_arrived, 1) / N_PIPELINES + 1) * N_PIPELINES;

  while ((guint) g_atomic_int_get (&n_arrived) < all && rig_count (RIG_CL_FAULTS) == faults_before)
    g_usleep (100);
  return GST_PAD_PROBE_OK;
}

/* Each makes four quarter turns of its own noise, with @middle before the last. It is I420, which
 * any device can give to a user's kernel without a copy. */
static void
start_all (Pipeline *pipelines[N_PIPELINES], const char *middle, GstCLContext *context)
{
  g_autoptr (GstContext) given = gst_cl_context_to_gst_context (context);

  n_turned = n_arrived = launch_has_waited = 0;
  faults_before = rig_count (RIG_CL_FAULTS);
  launches_before = rig_count (RIG_CL_LAUNCHES);
  for (int i = 0; i < N_PIPELINES; i++) {
    pipelines[i] = pipeline_new (
        "videotestsrc num-buffers=%d pattern=snow ! video/x-raw,format=I420,width=%d,height=16 ! "
        "tee name=t ! " APPSINK " name=in t. ! " TURN " name=0 ! " TURN " name=1 ! " TURN
        " name=2 ! %s ! " TURN " name=3 ! video/x-raw ! " APPSINK " name=out",
        N_FRAMES, 32 + 2 * i, middle);
    gst_element_set_context (pipeline_bin (pipelines[i]), given);
    for (char name[] = "0"; *name <= '3'; name[0]++) {
      g_autoptr (GstPad) pad =
          gst_element_get_static_pad (pipeline_get (pipelines[i], name), "src");

      gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, note_turned_frame, NULL, NULL);
      if (*name == '0')
        gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, meet, NULL, NULL);
    }
  }
  for (int i = 0; i < N_PIPELINES; i++)
    pipeline_set_state (pipelines[i], GST_STATE_PLAYING);
}

static GstSample *
take_sample (Pipeline *pipeline, const char *name)
{
  return gst_app_sink_try_pull_sample (GST_APP_SINK (pipeline_get (pipeline, name)), 0);
}

/* Returns how many came out. A frame of a context that has failed may refuse to be mapped. */
static int
check_frames (Pipeline *pipeline)
{
  for (int frame = 0;; frame++) {
    g_autoptr (GstSample) in = take_sample (pipeline, "in");
    g_autoptr (GstSample) out = take_sample (pipeline, "out");
    GstMapInfo map;

    if (!out || !gst_buffer_map (gst_sample_get_buffer (out), &map, GST_MAP_READ))
      return frame;
    gst_buffer_unmap (gst_sample_get_buffer (out), &map);

    g_autoptr (Picture) expected = picture_from_sample (in);
    g_autoptr (Picture) got = picture_from_sample (out);
    assert_pictures_equal (got, expected, "frame %d", frame);
  }
}

static void
run_all (const char *middle, GstCLContext *context)
{
  Pipeline *pipelines[N_PIPELINES];

  start_all (pipelines, middle, context);
  for (int i = 0; i < N_PIPELINES; i++) {
    pipeline_run (pipelines[i]);
    fail_unless_equals_int (check_frames (pipelines[i]), N_FRAMES);
    pipeline_free (pipelines[i]);
  }
}

GST_START_TEST (test_launches_wait_in_order)
{
  g_autoptr (GstCLContext) context = context_new ();

  run_all ("identity", context);
  fail_unless (launch_has_waited);
}
GST_END_TEST

static const char *const middles[] = {
  "queue",
  "clprogram location=tests/examples/kernels/ripple.cl params=p,depth=0.0",
  CONVERT_TO (NV12) " ! " CONVERT_TO (I420),
  /* Memory that is released while the launches that use it wait. */
  "identity drop-allocation=true",
  "cldownload ! clupload",
};

GST_START_TEST (test_other_work_keeps_its_place)
{
  g_autoptr (GstCLContext) context = context_new ();

  run_all (middles[__i__], context);
}
GST_END_TEST

GST_START_TEST (test_nothing_waits_once_the_queue_is_known)
{
  g_autoptr (GstCLContext) context = context_new ();

  gst_cl_context_get_queue (context);
  run_all ("identity", context);
  fail_if (launch_has_waited);
}
GST_END_TEST

static void
end_with_fault (Pipeline *pipelines[N_PIPELINES])
{
  int n_failed = 0;

  for (int i = 0; i < N_PIPELINES; i++) {
    gboolean has_failed = pipeline_ends_in_error (pipelines[i]);

    fail_unless (check_frames (pipelines[i]) == N_FRAMES || has_failed);
    if (has_failed)
      pipeline_expect_error (pipelines[i], "clEnqueueNDRangeKernel", "CL_OUT_OF_RESOURCES", NULL);
    n_failed += has_failed;
    pipeline_free (pipelines[i]);
  }
  rig_clear_faults ();
  fail_unless (n_failed > 0);
}

GST_START_TEST (test_failed_launch_gives_no_wrong_picture)
{
  GstCLContext *context = context_new ();
  Pipeline *pipelines[N_PIPELINES];

  rig_fail_call ("clEnqueueNDRangeKernel", 200 + 7 * __i__, CL_OUT_OF_RESOURCES);
  start_all (pipelines, "identity", context);
  end_with_fault (pipelines);
  gst_object_unref (context);
  fail_unless_equals_int (rig_live_cl_objects (), 0);
}
GST_END_TEST

GST_START_TEST (test_frame_of_a_failed_launch_cannot_be_opened)
{
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (GstContext) given = gst_cl_context_to_gst_context (context);
  g_autoptr (Pipeline) resident =
      pipeline_new ("videotestsrc num-buffers=1 ! " TURN
                    " ! video/x-raw(memory:CLMemory) ! " APPSINK " name=out");
  g_autoptr (GError) error = NULL;
  Pipeline *pipelines[N_PIPELINES];

  gst_element_set_context (pipeline_bin (resident), given);
  g_autoptr (GstSample) sample = pipeline_pull (resident, "out");
  GstVideoInfo info = video_info_of (gst_sample_get_caps (sample));
  pipeline_run (resident);

  /* A launch that does not wait fails alone, so try until the fault hits one that does. */
  for (guint nth = 200; !error && nth < 220; nth++) {
    rig_fail_call ("clEnqueueNDRangeKernel", nth, CL_OUT_OF_RESOURCES);
    start_all (pipelines, "identity", context);
    end_with_fault (pipelines);

    g_autoptr (GstCLFrame) frame =
        gst_cl_frame_open (gst_sample_get_buffer (sample), &info, GST_MAP_READ, &error);
    fail_unless (!frame == !!error);
  }
  fail_unless (g_error_matches (error, GST_CL_ERROR, CL_OUT_OF_RESOURCES));
}
GST_END_TEST

static Suite *
backlog_suite (void)
{
  Suite *suite = suite_create ("backlog");
  TCase *tcase = tcase_create ("general");

  if (!have_rig_layer ())
    exit (77);
  rig_set_modes ((rig_get_modes () & ~RIG_SLOW_KERNELS) | RIG_SLOW_LAUNCHES);
  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_launches_wait_in_order);
  tcase_add_loop_test (tcase, test_other_work_keeps_its_place, 0, G_N_ELEMENTS (middles));
  tcase_add_test (tcase, test_nothing_waits_once_the_queue_is_known);
  tcase_add_loop_test (tcase, test_failed_launch_gives_no_wrong_picture, 0, 6);
  tcase_add_test (tcase, test_frame_of_a_failed_launch_cannot_be_opened);
  return suite;
}

GST_CHECK_MAIN (backlog)
