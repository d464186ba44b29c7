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
  return suite;
}

GST_CHECK_MAIN (queue)
