/* The public API, as an application meets it. tests/examples has more. */
#include "gst/cl/cl.h"
#include "references/transpose.h"
#include "support/support.h"

static const char source[] =
    "kernel void add (global uchar *bytes) { bytes[get_global_id (0)] += STEP; }\n"
    "kernel void other (global uchar *bytes) {}\n";

static GstCLContext *
context_new (void)
{
  g_autoptr (GError) error = NULL;
  GstCLContext *context = gst_cl_context_new (g_getenv ("GST_CL_DEVICE"), "-DSTEP=3", &error);

  fail_unless (context != NULL, "%s", error ? error->message : "");
  gst_cl_context_add_source (context, "mine.cl", source);
  return context;
}

static void
assert_error (GError **error, const char *first, const char *second)
{
  fail_unless (*error && strstr ((*error)->message, first) && strstr ((*error)->message, second),
      "%s", *error ? (*error)->message : "no error");
  g_clear_error (error);
}

GST_START_TEST (test_errors)
{
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (Picture) picture = picture_new (FORMAT (GRAY8), 8, 8, NULL);
  g_autoptr (GstBuffer) on_host = picture_to_buffer (picture, LAYOUT_DEFAULT);
  cl_mem small =
      clCreateBuffer (gst_cl_context_get_handle (context), CL_MEM_READ_WRITE, 63, NULL, NULL);
  GError *error = NULL;

  fail_if (gst_cl_context_new ("abacus", NULL, &error));
  assert_error (&error, "abacus", "0: ");
  fail_if (gst_cl_context_get_kernel (context, "mine.cl", "subtract", &error));
  assert_error (&error, "subtract", "other");
  fail_if (gst_cl_context_get_kernel (context, "yours.cl", "add", &error));
  assert_error (&error, "yours.cl", "registered");
  gst_cl_context_add_source (context, "broken.cl", "\nkernel void k () { nonsense; }");
  fail_if (gst_cl_context_get_kernel (context, "broken.cl", "k", &error));
  fail_unless (g_error_matches (error, GST_CL_ERROR, CL_BUILD_PROGRAM_FAILURE));
  assert_error (&error, "broken.cl:2", "nonsense");
  fail_if (gst_cl_frame_open (on_host, &picture->info, GST_MAP_READ, &error));
  assert_error (&error, "not one CLMemory", "caps");
  fail_if (gst_cl_buffer_new_wrapped (context, small, &picture->info, NULL, NULL, &error));
  assert_error (&error, "64 bytes", "buffer");
  fail_if (gst_cl_context_new_wrapped (
      gst_cl_context_get_handle (context), NULL, gst_cl_context_get_queue (context), NULL, &error));
  assert_error (&error, "queue", "device");
  clReleaseMemObject (small);
  filter_expect_refusal (picture, "clfilterapp", "Nothing is connected", "process");
}
GST_END_TEST

static void
add_three (GstCLContext *context, cl_mem bytes, size_t offset, size_t size)
{
  cl_kernel kernel = gst_cl_context_get_kernel (context, "mine.cl", "add", NULL);

  clSetKernelArg (kernel, 0, sizeof bytes, &bytes);
  fail_unless_equals_int (clEnqueueNDRangeKernel (gst_cl_context_get_queue (context), kernel, 1,
                              &offset, &size, NULL, 0, NULL, NULL),
      CL_SUCCESS);
  clReleaseKernel (kernel);
}

static void
set_flag (gpointer flag)
{
  g_atomic_int_set ((gint *) flag, TRUE);
}

/* Nothing waits: the order of the queue is enough. */
GST_START_TEST (test_own_memory_in_and_out)
{
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (GstContext) offer = gst_cl_context_to_gst_context (context);
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("appsrc name=in0 format=time ! cltranspose name=e zero-copy=required ! "
                    "video/x-raw(memory:CLMemory) ! appsink name=out enable-last-sample=false");
  g_autoptr (Picture) picture = picture_new_random (FORMAT (GRAY8), 64, 48, NULL, 1);
  guint8 bytes[64 * 48];
  gint is_released = FALSE;

  FOR_EACH_SAMPLE (picture, c, x, y) {
    bytes[64 * y + x] = SAMPLE (picture, c, x, y);
    SAMPLE (picture, c, x, y) = (guint8) (bytes[64 * y + x] + 6);
  }

  cl_mem own = clCreateBuffer (
      gst_cl_context_get_handle (context), CL_MEM_COPY_HOST_PTR, sizeof bytes, bytes, NULL);
  add_three (context, own, 0, sizeof bytes);
  gst_element_set_context (pipeline_bin (pipeline), offer);
  filter_push_buffer (pipeline, 0,
      gst_cl_buffer_new_wrapped (context, own, &picture->info, set_flag, &is_released, NULL),
      &picture->info);
  clReleaseMemObject (own);

  GstSample *sample = pipeline_pull (pipeline, "out");
  g_autoptr (GstBuffer) buffer = gst_buffer_copy_deep (gst_sample_get_buffer (sample));
  g_autoptr (Picture) expected = reference_transpose (picture, DIR_CCLOCK_FLIP);
  GstCLFrame *frame = gst_cl_frame_open (buffer, &expected->info, GST_MAP_READWRITE, NULL);
  gsize offset;
  gint stride;

  gst_sample_unref (sample);
  fail_unless (frame && gst_cl_frame_get_context (frame) == context);
  fail_if (gst_cl_frame_get_plane (frame, 1, &offset, &stride));
  cl_mem plane = gst_cl_frame_get_plane (frame, 0, &offset, &stride);
  add_three (context, plane, offset, (size_t) stride * 64);
  gst_cl_frame_free (frame);

  g_autoptr (Picture) output = picture_from_buffer (buffer, &expected->info);
  assert_pictures_equal (output, expected, "after two kernels");
  fail_unless (g_atomic_int_get (&is_released));
  fail_unless_equals_int (stats_count (pipeline_get (pipeline, "e"), "copies"), 0);
}
GST_END_TEST

/* Runs the kernel `fill` of @text on 8×8 work items, and expects this @code in every sample. */
static void
assert_fills (const char *text, int code)
{
  g_autoptr (GstCLContext) context = context_new ();
  g_autoptr (Picture) picture = picture_new_random (FORMAT (GRAY8), 8, 8, NULL, 1);
  cl_mem own = clCreateBuffer (gst_cl_context_get_handle (context), 0, 64, NULL, NULL);
  g_autoptr (GstBuffer) buffer =
      gst_cl_buffer_new_wrapped (context, own, &picture->info, NULL, NULL, NULL);
  GstCLFrame *frame = gst_cl_frame_open (buffer, &picture->info, GST_MAP_WRITE, NULL);
  g_autoptr (GError) error = NULL;

  clReleaseMemObject (own);
  gst_cl_context_add_source (context, "fill.cl", text);

  GstCLLaunch *launch = gst_cl_launch_new (context, "fill.cl", "fill");
  gst_cl_launch_define (launch, "DECODE", 5);
  gst_cl_launch_output (launch, "out", frame);
  fail_unless (gst_cl_launch_run (launch, 8, 8, &error), "%s", error ? error->message : "");
  gst_cl_frame_free (frame);

  g_autoptr (Picture) output = picture_from_buffer (buffer, &picture->info);
  FOR_EACH_SAMPLE (output, c, x, y)
    fail_unless_equals_int (SAMPLE (output, c, x, y), code);
}

/* The library's own kernels have these names too. */
GST_START_TEST (test_a_kernel_keeps_its_names)
{
  assert_fills (
      "enum { LEFT_EDGE, RIGHT_EDGE, DEVICE_HAS_FMA, quick_sqrt, decode_word, out_unpack };\n"
      "enum { ON_EACH, ON_EACH_PLANE, ON_THIS_TILE, ZERO_RUN, make_run };\n"
      "int SAME_SIZE (int i) { return i; }\n"
      "int FOUR_TIMES (int i) { return 4 * i; }\n"
      "kernel void fill (FRAME (out)) {\n"
      "  store_texel (out, 0, get_global_id (0), get_global_id (1),\n"
      "      (float4) (FOUR_TIMES (SAME_SIZE (DECODE)) / 255.0f));\n"
      "}\n",
      20);
}
GST_END_TEST

/* Mesa 22.3 and 25.0 would drop the first write, which only the copy sees. */
GST_START_TEST (test_a_copied_run_keeps_its_samples)
{
  assert_fills ("kernel void fill (FRAME (out)) {\n"
                "  Run run = { { 0.0f, 0.0f, 0.0f, 1.0f } }, copy;\n"
                "  run.c[0] = 0.2f;\n"
                "  copy = run;\n"
                "  run.c[0] = 0.4f;\n"
                "  copy.c[0] += run.c[0];\n"
                "  if (get_global_id (0) % 4 == 0)\n"
                "    store_run (out, 0, get_global_id (0), get_global_id (1), copy);\n"
                "}\n",
      153);
}
GST_END_TEST

static gboolean
run_two_kernels (GstElement *element, const GstCLFrame *in, const GstCLFrame *out, GError **error,
    const char *name)
{
  GstCLContext *context = gst_cl_frame_get_context (in);
  GstCLLaunch *clear = gst_cl_launch_new (context, "two.cl", "clear"), *invert;

  gst_cl_context_add_source (context, "two.cl",
      "kernel void clear (FRAME (canvas)) { store_texel (canvas, 0, get_global_id (0), "
      "get_global_id (1), 0); }\n"
      "float4 fetch (FRAME (from), int x, int y) { return load_texel (from, 0, x, y); }\n"
      "kernel void invert (FRAME (to), FRAME (from)) {\n"
      "  int x = get_global_id (0), y = get_global_id (1);\n"
      "  if (y < 4) store_texel (to, 0, x, y, 1 - fetch (PASS (from), x, y));\n"
      "}\n");
  gst_cl_launch_output (clear, "canvas", out);
  if (!gst_cl_launch_run (clear, 8, 8, error))
    return FALSE;
  invert = gst_cl_launch_new (context, "two.cl", "invert");
  gst_cl_launch_output (invert, "to", out);
  gst_cl_launch_input (invert, name, in);
  return gst_cl_launch_run (invert, 8, 8, error);
}

GST_START_TEST (test_kernels_with_other_frame_names)
{
  g_autoptr (Pipeline) filter = filter_new ("clfilterapp name=e");
  g_autoptr (Picture) picture = picture_new_random (FORMAT (GRAY8), 8, 8, NULL, 1);

  g_signal_connect (
      pipeline_get (filter, "e"), "process", G_CALLBACK (run_two_kernels), __i__ ? "form" : "from");
  filter_push (filter, 0, picture, LAYOUT_DEFAULT);
  if (__i__) {
    pipeline_expect_error (filter, "invert", "FRAME (from)", NULL);
    return;
  }

  g_autoptr (Picture) output = filter_pull (filter);
  FOR_EACH_SAMPLE (picture, c, x, y)
    SAMPLE (picture, c, x, y) = y < 4 ? 255 - SAMPLE (picture, c, x, y) : 0;
  assert_pictures_equal (output, picture, "after both");
}
GST_END_TEST

typedef GstCLFilter Mute;
typedef GstCLFilterClass MuteClass;
GType mute_get_type (void);
G_DEFINE_TYPE (Mute, mute, GST_TYPE_CL_FILTER)

static gboolean takes_caps;

static gboolean
mute_set_info (GstCLFilter *filter, const GstVideoInfo *in, const GstVideoInfo *out, GError **error)
{
  return takes_caps;
}

static gboolean
mute_process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  return FALSE;
}

static void
mute_class_init (MuteClass *klass)
{
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Mute", "Filter", "Fails", "None");
  klass->set_info = mute_set_info;
  klass->process = mute_process;
}

static void
mute_init (Mute *self)
{
}

GST_START_TEST (test_failure_with_no_gerror)
{
  gst_element_register (NULL, "mute", GST_RANK_NONE, mute_get_type ());
  takes_caps = __i__;

  g_autoptr (Pipeline) pipeline = pipeline_new ("videotestsrc ! mute ! fakesink");
  pipeline_expect_error (pipeline, "did not say why", NULL);
}
GST_END_TEST

GST_START_TEST (test_arguments_are_checked)
{
  ASSERT_CRITICAL (gst_cl_context_get_queue (NULL));
  ASSERT_CRITICAL (gst_cl_frame_open (NULL, NULL, GST_MAP_READ, NULL));
  ASSERT_CRITICAL (gst_cl_launch_new (NULL, "mine.cl", "add"));
  ASSERT_CRITICAL (gst_cl_launch_run (NULL, 1, 1, NULL));
  ASSERT_CRITICAL (gst_cl_filter_set_window (NULL, 1, 1));
}
GST_END_TEST

static Suite *
api_suite (void)
{
  Suite *suite = suite_create ("api");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_errors);
  tcase_add_loop_test (tcase, test_failure_with_no_gerror, 0, 2);
  tcase_add_test (tcase, test_arguments_are_checked);
  tcase_add_test (tcase, test_own_memory_in_and_out);
  tcase_add_test (tcase, test_a_kernel_keeps_its_names);
  tcase_add_test (tcase, test_a_copied_run_keeps_its_samples);
  tcase_add_loop_test (tcase, test_kernels_with_other_frame_names, 0, 2);
  return suite;
}

GST_CHECK_MAIN (api)
