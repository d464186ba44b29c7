/* Each OpenCL call of each element fails in its turn. */
#include "rig.h"
#include "support/support.h"

#include <CL/cl.h>

#define N_FRAMES 3

static Pipeline *
pipeline_around (Subject subject)
{
  g_autofree char *caps =
      g_strdup_printf ("video/x-raw,format=%s,width=32,height=16,framerate=25/1",
          gst_video_format_to_string (subject_format (subject)));

  return subject_ready (subject.is_source
          ? pipeline_new ("%s num-buffers=%d ! %s ! fakesink", subject.fragment, N_FRAMES, caps)
          : pipeline_new (
                "videotestsrc num-buffers=%d ! %s ! identity drop-allocation=true ! %s ! fakesink",
                N_FRAMES, caps, subject.fragment));
}

/* A fault that the element can work around, by a copy or by another device query, need not show. */
static void
run_with_fault (Pipeline *pipeline, const char *name, guint nth, gboolean loses_device)
{
  const cl_int code = nth % 2 ? CL_OUT_OF_RESOURCES : CL_MEM_OBJECT_ALLOCATION_FAILURE;

  (loses_device ? rig_lose_device : rig_fail_call) (NULL, nth, code);
  const char *status = nth % 2 ? "CL_OUT_OF_RESOURCES" : "CL_MEM_OBJECT_ALLOCATION_FAILURE";

  /* On a lost device, a wait fails with a status of its own. */
  if (pipeline_ends_in_error (pipeline))
    pipeline_expect_error (pipeline, loses_device ? "failed with CL_" : status, NULL);
  else
    fail_unless (stats_count (pipeline_get (pipeline, "e"), "frames") == N_FRAMES,
        "%s lost a frame in silence when %s, call %u, failed", name, rig_failed_function (), nth);
  pipeline_set_state (pipeline, GST_STATE_NULL);
  rig_clear_faults ();
}

static void
assert_nothing_leaks (const char *name)
{
  fail_unless (rig_live_cl_objects () == 0, "%s leaks %u objects (%u memories, %u events)", name,
      rig_live_cl_objects (), rig_live (RIG_CL_MEM), rig_live (RIG_CL_EVENT));
  fail_unless_equals_int (rig_count (RIG_VIOLATIONS), 0);
}

/* Passes, a texture, an array and a result. */
static const Subject effect = { "clprogram",
  "clprogram name=e kernel=first,last textures=t,tile=tests/examples/kernels/grain.png "
  "results=r,sum=1 params=\"p,row=<1>\" code=\"typedef int whole;"
  "kernel void first (write_only image2d_t a, read_only image2d_t tile, global whole *sum) {}"
  "kernel void last (write_only image2d_t b, read_only image2d_t a, constant int *row) {}\"" };

/* A context that is kept spares the builds. The same element runs again after each fault. */
GST_START_TEST (test_each_call_fails)
{
  const Subject subject = __i__ < count_subjects () ? get_subject (__i__) : effect;

  /* A device with memory of its own adds the transfers, which are the same in every element. */
  SKIP_IF ((rig_get_modes () & RIG_DISCRETE_GPU) &&
          !g_strv_contains (
              (const char *[]){ "cltranspose", "cloverlay", "clprogram", NULL }, subject.name),
      "another element covers the transfers");

  Pipeline *pipeline = pipeline_around (subject);
  GstContext *context = NULL;

  for (guint nth = 0, n_calls = 0; nth <= n_calls; nth++) {
    guint before = rig_count (RIG_CL_CALLS);

    if (context)
      gst_element_set_context (pipeline_bin (pipeline), context);
    if (nth > 0) {
      run_with_fault (pipeline, subject.name, nth, FALSE);
      gst_element_set_context (pipeline_bin (pipeline), context);
      before = rig_count (RIG_CL_CALLS);
    }
    pipeline_run (pipeline);
    fail_unless_equals_int (stats_count (pipeline_get (pipeline, "e"), "frames"), N_FRAMES);
    g_clear_pointer (&context, gst_context_unref);
    context = gst_element_get_context (pipeline_bin (pipeline), "gst.cl.context");
    pipeline_set_state (pipeline, GST_STATE_NULL);
    n_calls = nth <= 1 ? rig_count (RIG_CL_CALLS) - before : n_calls;
  }
  pipeline_free (pipeline);
  gst_context_unref (context);
  assert_nothing_leaks (subject.name);
}
GST_END_TEST

/* From nothing, so that the calls that make the context and build the kernels have their turn. */
GST_START_TEST (test_device_is_lost_at_each_call)
{
  const Subject subject = get_subject (__i__);

  /* One of each kind of input and output. */
  SKIP_IF (!is_thorough () &&
          !g_strv_contains (
              (const char *[]){ "cltranspose", "cloverlay", "clprogramsrc", "clxfade", NULL },
              subject.name),
      "only with GST_CL_TEST_THOROUGH");

  Pipeline *pipeline = pipeline_around (subject);
  guint before = rig_count (RIG_CL_CALLS);
  pipeline_run (pipeline);
  pipeline_set_state (pipeline, GST_STATE_NULL);
  for (guint nth = 1, n_calls = rig_count (RIG_CL_CALLS) - before; nth <= n_calls; nth++) {
    run_with_fault (pipeline, subject.name, nth, TRUE);
    assert_nothing_leaks (subject.name);
  }
  pipeline_run (pipeline);
  pipeline_free (pipeline);
}
GST_END_TEST

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tcase = tcase_create ("general");

  if (!have_rig_layer ())
    exit (77);
  /* Thousands of delayed launches would take minutes. */
  rig_set_modes (rig_get_modes () & ~RIG_SLOW_KERNELS);
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_each_call_fails, 0, count_subjects () + 1);
  tcase_add_loop_test (tcase, test_device_is_lost_at_each_call, 0, count_subjects ());
  return suite;
}

GST_CHECK_MAIN (faults)
