/* Streams have queues of their own, and do not wait for each other. */
#include "context.h"
#include "rig.h"
#include "support/support.h"

#include "gst/cl/runtime/context.h"

#include <unistd.h>

#define N_THREADS 4

static const char *const jobs[] = {
  "cltranspose ! cltranspose",
  "clprogram location=tests/examples/kernels/ripple.cl params=p,depth=0.01",
  "clupload ! cldownload ! identity drop-allocation=true ! clblur",
};

GST_START_TEST (test_pipelines_do_not_meet)
{
  Pipeline *pipelines[N_THREADS];
  guint before = rig_count (RIG_CL_OVERLAPS);

  for (int i = 0; i < N_THREADS; i++) {
    pipelines[i] = pipeline_new (
        "videotestsrc num-buffers=10 ! video/x-raw,format=RGBA,width=32,height=16 ! %s ! fakesink",
        jobs[__i__]);
    pipeline_share_context (pipelines[i]);
  }
  for (int i = 0; i < N_THREADS; i++)
    pipeline_set_state (pipelines[i], GST_STATE_PLAYING);
  for (int i = 0; i < N_THREADS; i++) {
    pipeline_run (pipelines[i]);
    pipeline_free (pipelines[i]);
  }
  fail_unless_equals_int (rig_count (RIG_CL_OVERLAPS), before);
}
GST_END_TEST

#define VIDEO "video/x-raw,format=RGBA,width=32,height=16"

static Pipeline *
launch_in (GstCLContext *context, const char *line)
{
  g_autoptr (GstContext) given = gst_cl_context_to_gst_context (context);
  Pipeline *pipeline = pipeline_new ("%s", line);

  gst_element_set_context (pipeline_bin (pipeline), given);
  return pipeline;
}

/* Makes the stream of the element "e" wait on the device until the returned event is complete. */
static cl_event
hold_up (Pipeline *pipeline)
{
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CL_CONTEXT_TYPE);
  GstCLQueue *queue;
  GstContext *offer;

  gst_sample_unref (pipeline_pull (pipeline, "out"));
  fail_unless (gst_pad_query (pipeline_get (pipeline, "e")->srcpads->data, query));
  gst_query_parse_context (query, &offer);
  fail_unless (
      gst_structure_get (gst_context_get_structure (offer), "queue", G_TYPE_POINTER, &queue, NULL));

  cl_event gate = clCreateUserEvent (queue->context->handle, NULL);
  fail_unless (GST_CL_ENQUEUE (NULL, clEnqueueBarrierWithWaitList, queue, 1, &gate, NULL));
  return gate;
}

static void
open_gate (cl_event gate)
{
  clSetUserEventStatus (gate, CL_COMPLETE);
  clReleaseEvent (gate);
}

#define ENDLESS \
  "videotestsrc ! " VIDEO " ! cltranspose name=e ! appsink name=out sync=false max-buffers=1"
#define OTHER "videotestsrc num-buffers=40 ! " VIDEO " ! cltranspose ! clblur ! fakesink"

GST_START_TEST (test_slow_kernel_holds_up_no_other_pipeline)
{
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (Pipeline) slow = launch_in (context, ENDLESS);
  cl_event gate = hold_up (slow);
  Pipeline *other = launch_in (context, OTHER);

  pipeline_run (other);
  pipeline_free (other);
  open_gate (gate);
}
GST_END_TEST

GST_START_TEST (test_build_holds_up_no_other_pipeline)
{
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (Pipeline) slow = launch_in (context,
      __i__ ? "videotestsrc num-buffers=1 ! " VIDEO
              " ! clprogram location=tests/examples/kernels/rotate.cl ! fakesink"
            : "videotestsrc num-buffers=1 ! " VIDEO " ! cledge ! fakesink");
  g_autoptr (Pipeline) other = launch_in (context,
      "videotestsrc num-buffers=9 ! " VIDEO " ! cltranspose ! clprogram "
      "location=tests/examples/kernels/ripple.cl params=p,depth=0.01 ! fakesink");

  rig_stall_call ("clBuildProgram");
  pipeline_set_state (slow, GST_STATE_PLAYING);
  rig_wait_for_stall ();
  pipeline_run (other);
  rig_stall_call (NULL);
  pipeline_run (slow);
}
GST_END_TEST

/* The property stands for one that names a VA display or a Direct3D device. */
static gpointer
get_sharing_context (gpointer device)
{
  return gst_cl_context_get_shared (
      device, (GstCLSharing){ CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE }, NULL);
}

GST_START_TEST (test_new_context_holds_up_only_those_who_want_it)
{
  g_autoptr (GstCLContext) own = context_new ();

  rig_stall_call ("clCreateContext");
  GThread *maker = g_thread_new ("maker", get_sharing_context, own->device);
  rig_wait_for_stall ();
  GThread *follower = g_thread_new ("follower", get_sharing_context, own->device);

  alarm (60);
  g_autoptr (GstCLContext) plain =
      gst_cl_context_get_shared (own->device, (GstCLSharing){ 0 }, NULL);
  alarm (0);
  rig_stall_call (NULL);

  g_autoptr (GstCLContext) first = g_thread_join (maker);
  g_autoptr (GstCLContext) second = g_thread_join (follower);
  fail_unless (plain && first && first != plain && first == second);
}
GST_END_TEST

GST_START_TEST (test_applications_queue_follows_the_streams)
{
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (Pipeline) slow = launch_in (context, ENDLESS);
  cl_event gate = hold_up (slow), own;
  cl_int status;

  clEnqueueMarkerWithWaitList (gst_cl_context_get_queue (context), 0, NULL, &own);
  clFlush (gst_cl_context_get_queue (context));
  g_usleep (100 * G_TIME_SPAN_MILLISECOND);
  clGetEventInfo (own, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  open_gate (gate);
  clWaitForEvents (1, &own);
  clReleaseEvent (own);
  fail_unless (status > CL_COMPLETE);
}
GST_END_TEST

/* The first pipeline's kernels run late, and it uses each frame's memory again at once. */
GST_START_TEST (test_frames_pass_between_queues)
{
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (Pipeline) maker = launch_in (context,
      "appsrc name=in0 format=time ! cltranspose ! video/x-raw(memory:CLMemory) ! appsink name=out "
      "sync=false enable-last-sample=false");
  g_autoptr (Pipeline) user = launch_in (
      context, "appsrc name=in0 format=time ! cltranspose ! appsink name=out sync=false");
  RigModes modes = rig_get_modes ();
  Picture *inputs[6];
  GstFlowReturn flow;

  rig_set_modes (modes | RIG_SLOW_KERNELS);
  pipeline_set_state (user, GST_STATE_PLAYING);
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++) {
    inputs[i] = picture_new_random (FORMAT (RGBA), 32, 16, NULL, i + 1);
    filter_push_buffer (maker, 0, picture_to_buffer (inputs[i], LAYOUT_DEFAULT), &inputs[i]->info);

    g_autoptr (GstSample) sample = pipeline_pull (maker, "out");
    g_signal_emit_by_name (pipeline_get (user, "in0"), "push-sample", sample, &flow);
  }
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++) {
    g_autoptr (Picture) output = filter_pull (user), input = inputs[i];

    assert_pictures_equal (output, input, "frame %u", i);
  }
  rig_set_modes (modes);
}
GST_END_TEST

static gpointer
build_number (gconstpointer n_builds, GError **error)
{
  ++*(int *) n_builds;
  return g_atomic_rc_box_new0 (int);
}

GST_START_TEST (test_cache_keeps_the_latest)
{
  GstCLCache *cache = gst_cl_cache_new (3);
  const char keys[] = "abcadab";
  const int expected[] = { 1, 2, 3, 3, 4, 4, 5 };

  for (int i = 0, n_builds = 0; keys[i]; i++) {
    g_atomic_rc_box_release (
        gst_cl_cache_get (cache, &keys[i], 1, &(GstCLBuilder){ build_number }, &n_builds, NULL));
    fail_unless_equals_int (n_builds, expected[i]);
  }
  gst_cl_cache_free (cache);
}
GST_END_TEST

static GstBuffer *
buffer_new (GstCLContext *context, const GstVideoInfo *info)
{
  cl_mem memory = clCreateBuffer (context->handle, CL_MEM_READ_WRITE, info->size, NULL, NULL);
  GstBuffer *buffer = gst_cl_buffer_new_wrapped (context, memory, info, NULL, NULL, NULL);

  clReleaseMemObject (memory);
  return buffer;
}

static gpointer
write_on_host (gpointer buffer)
{
  return GSIZE_TO_POINTER (gst_buffer_memset (buffer, 0, 1, 1));
}

static void
use_on_device (GstBuffer *buffer, const GstVideoInfo *info)
{
  gst_cl_frame_free (gst_cl_frame_open (buffer, info, GST_MAP_READ, NULL));
}

/* A first map waits for the uploads before it, and one of those for the application's event. */
GST_START_TEST (test_a_wait_keeps_nobody_out)
{
  g_autoptr (GstCLContext) context = context_new ();
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_RGBA, 16, 16);
  g_autoptr (GstBuffer) held_up = buffer_new (context, &info);
  g_autoptr (GstBuffer) fresh = buffer_new (context, &info);
  GstBuffer *unrelated = buffer_new (context, &info);
  cl_event gate = clCreateUserEvent (context->handle, NULL);

  fail_unless (write_on_host (held_up) && write_on_host (unrelated));
  use_on_device (held_up, &info);
  clFinish (gst_cl_context_get_queue (context));
  clEnqueueBarrierWithWaitList (gst_cl_context_get_queue (context), 1, &gate, NULL);
  use_on_device (held_up, &info);
  fail_unless (write_on_host (held_up));
  use_on_device (held_up, &info);

  GThread *thread = g_thread_new ("mapper", write_on_host, fresh);
  g_usleep (300 * G_TIME_SPAN_MILLISECOND);
  alarm (60);
  gst_buffer_unref (unrelated);
  alarm (0);
  clSetUserEventStatus (gate, CL_COMPLETE);
  clReleaseEvent (gate);
  fail_unless (g_thread_join (thread) != NULL);
}
GST_END_TEST

static gpointer
open_late (gpointer gate)
{
  g_usleep (200 * G_TIME_SPAN_MILLISECOND);
  clSetUserEventStatus (gate, CL_COMPLETE);
  return NULL;
}

/* The caller of a wait that fails goes on to free what the work uses. */
GST_START_TEST (test_failed_wait_outlasts_flushed_work)
{
  g_autoptr (GstCLContext) context = context_new ();
  cl_event gate = clCreateUserEvent (context->handle, NULL), work;
  const cl_command_queue *which = __i__ / 2 ? &context->queue->downloads : &context->queue->kernels;
  cl_int status;

  clEnqueueBarrierWithWaitList (*which, 1, &gate, &work);
  clFlush (*which);
  GThread *thread = g_thread_new ("gate", open_late, gate);

  (__i__ % 2 ? rig_lose_device : rig_fail_call) (
      "clEnqueueMarkerWithWaitList", 1, CL_OUT_OF_RESOURCES);
  gboolean ok = gst_cl_queue_finish (context->queue, which, NULL);
  rig_clear_faults ();
  clGetEventInfo (work, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);

  g_thread_join (thread);
  clWaitForEvents (1, &work);
  clReleaseEvent (work);
  clReleaseEvent (gate);
  fail_if (ok);
  fail_unless_equals_int (status, CL_COMPLETE);
}
GST_END_TEST

static Suite *
queue_suite (void)
{
  Suite *suite = suite_create ("queue");
  TCase *tcase = tcase_create ("general");

  if (!have_rig_layer ())
    exit (77);
  rig_set_modes ((rig_get_modes () & ~RIG_SLOW_KERNELS) | RIG_SLOW_CALLS);
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_pipelines_do_not_meet, 0, G_N_ELEMENTS (jobs));
  tcase_add_test (tcase, test_slow_kernel_holds_up_no_other_pipeline);
  tcase_add_loop_test (tcase, test_build_holds_up_no_other_pipeline, 0, 2);
  tcase_add_test (tcase, test_new_context_holds_up_only_those_who_want_it);
  tcase_add_test (tcase, test_applications_queue_follows_the_streams);
  tcase_add_test (tcase, test_frames_pass_between_queues);
  tcase_add_test (tcase, test_cache_keeps_the_latest);
  tcase_add_test (tcase, test_a_wait_keeps_nobody_out);
  tcase_add_loop_test (tcase, test_failed_wait_outlasts_flushed_work, 0, 4);
  return suite;
}

GST_CHECK_MAIN (queue)
