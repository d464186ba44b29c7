/* Threads take turns at a command queue, unless it is overrun. */
#include "context.h"
#include "rig.h"
#include "support/support.h"

#include "gst/cl/context.h"

#include <unistd.h>

#define N_THREADS 4

static const char *const jobs[] = {
  "cltranspose ! cltranspose",
  "clprogram location=tests/examples/kernels/ripple.cl params=p,depth=0.01",
  "clupload ! cldownload ! identity drop-allocation=true ! clblur",
};

/* Too few frames to overrun a queue. */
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

static gpointer
flush (gpointer queue)
{
  for (int i = 0; i < 50; i++)
    gst_cl_queue_flush (queue, NULL);
  return NULL;
}

static guint
count_overlaps (GstCLQueue *queue)
{
  GThread *threads[N_THREADS];
  guint before = rig_count (RIG_CL_OVERLAPS);

  for (int i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("caller", flush, queue);
  for (int i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
  return rig_count (RIG_CL_OVERLAPS) - before;
}

/* The period's end is set here, so that the machine's speed does not matter. */
GST_START_TEST (test_overrun_queue_opens_for_its_period)
{
  g_autoptr (GstCLContext) context = context_new ();
  GstCLQueue *queue = &context->queue;

  queue->period_end = G_MAXINT64;
  fail_unless_equals_int (count_overlaps (queue), 0);
  fail_unless (queue->n_met > 0);

  queue->n_met = GST_CL_QUEUE_MAX_WAITS;
  fail_unless (count_overlaps (queue) > 0);

  queue->period_end = 0;
  fail_unless_equals_int (count_overlaps (queue), 0);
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
  cl_int status;

  clEnqueueBarrierWithWaitList (context->queue.handle, 1, &gate, &work);
  clFlush (context->queue.handle);
  GThread *thread = g_thread_new ("gate", open_late, gate);

  (__i__ % 2 ? rig_lose_device : rig_fail_call) (
      "clEnqueueMarkerWithWaitList", 1, CL_OUT_OF_RESOURCES);
  gboolean ok = __i__ / 2 ? gst_cl_timeline_wait_queue (context->timeline, &context->queue, NULL)
                          : gst_cl_timeline_finish (context->timeline, NULL);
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
  tcase_add_test (tcase, test_overrun_queue_opens_for_its_period);
  tcase_add_test (tcase, test_a_wait_keeps_nobody_out);
  tcase_add_loop_test (tcase, test_failed_wait_outlasts_flushed_work, 0, 4);
  return suite;
}

GST_CHECK_MAIN (queue)
