/* Choosing a device, and sharing its context. */
#include "references/transpose.h"
#include "rig.h"
#include "support/support.h"

#include "gst/cl/interop/ptx.h"

#include "gst/cl/cl.h"

#define SOURCE "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8,width=16,height=8"
#define ROTATE "clprogram location=tests/examples/kernels/rotate.cl"
#define POCL_ICD "/etc/OpenCL/vendors/pocl.icd"
#define RUSTICL_ICD "/etc/OpenCL/vendors/rusticl.icd"

static const char *const elements[] = { "clupload", "cldownload", "cltranspose", "cloverlay",
  ROTATE };

static Device
choose (const char *properties)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (SOURCE " ! clupload %s ! fakesink", properties);

  pipeline_run (pipeline);
  return device_of (pipeline_get (pipeline, "clupload"));
}

static Device
choose_by_name (const char *name)
{
  g_autofree char *properties = g_strdup_printf ("device=\"%s\"", name);

  return choose (properties);
}

static void
expect_error (const char *element, const char *properties, const char *first, const char *second)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (SOURCE " ! %s %s ! fakesink", element, properties);

  pipeline_expect_error (pipeline, first, second, NULL);
}

GST_START_TEST (test_ways_to_name_a_device)
{
  Device usual = choose ("");

  fail_unless_equals_int (choose_by_name (usual.is_gpu ? "gpu" : "cpu").is_gpu, usual.is_gpu);
  fail_unless (g_str_equal (choose_by_name (usual.name + 2).name, usual.name));
  fail_unless (g_str_equal (choose_by_name (usual.platform + 2).platform, usual.platform));
  fail_unless (choose_by_name ("0").name[0] != '\0');
}
GST_END_TEST

GST_START_TEST (test_miss_lists_the_devices)
{
  Device usual = choose ("");

  expect_error (elements[__i__], "device=abacus", "abacus", usual.name);
  expect_error (elements[__i__], "device=987654", "987654", usual.name);
}
GST_END_TEST

GST_START_TEST (test_miss_names_a_failed_driver)
{
  g_autoptr (GError) error = NULL;

  if (!have_rig_layer () || !in_process_with (__func__, "RIG_MODES", "empty-platform"))
    return;
  rig_fail_call ("clGetDeviceIDs", 1, CL_OUT_OF_HOST_MEMORY);
  fail_if (gst_cl_context_new ("abacus", NULL, &error));
  fail_unless (strstr (error->message, "abacus") && strstr (error->message, "0: ") &&
          strstr (error->message, "clGetDeviceIDs failed with CL_OUT_OF_HOST_MEMORY"),
      "%s", error->message);
}
GST_END_TEST

GST_START_TEST (test_property_beats_the_environment)
{
  if (!in_process_with (__func__, "GST_CL_DEVICE", "abacus"))
    return;
  expect_error ("clupload", "", "abacus", NULL);
  choose ("device=0");
}
GST_END_TEST

GST_START_TEST (test_no_driver)
{
  if (!in_process_with (__func__, "OCL_ICD_VENDORS", "tests/check/libs"))
    return;
  g_unsetenv ("OCL_ICD_FILENAMES");
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++)
    expect_error (elements[i], "", "OpenCL", "install");
}
GST_END_TEST

/* Hides every driver but the one that @icd_file registers. It works only before the process first
 * calls OpenCL. */
static void
use_only_driver (const char *icd_file)
{
  g_autofree char *library = NULL;

  fail_unless (g_file_get_contents (icd_file, &library, NULL, NULL));
  g_autofree char *folder = g_path_get_dirname (scratch_file ("only.icd", library, -1));
  g_setenv ("OCL_ICD_VENDORS", folder, TRUE);
  g_unsetenv ("OCL_ICD_FILENAMES");
}

static gboolean
have_driver (const char *icd_file)
{
  gboolean is_installed = g_file_test (icd_file, G_FILE_TEST_EXISTS);

  if (!is_installed)
    skip ("there is no %s", icd_file);
  return is_installed;
}

GST_START_TEST (test_pocl_without_a_cache_folder)
{
  if (!have_driver (POCL_ICD) || !in_process_with (__func__, "POCL_CACHE_DIR", "/dev/null/cache"))
    return;
  use_only_driver (POCL_ICD);
  expect_error ("clupload", "", "Portable Computing Language", "POCL_CACHE_DIR");
  if (have_rig_layer ()) {
    rig_set_modes (RIG_EMPTY_PLATFORM);
    expect_error ("clupload", "", "Empty platform\n", "POCL_CACHE_DIR");
  }
}
GST_END_TEST

GST_START_TEST (test_rusticl_not_enabled)
{
  if (!have_driver (RUSTICL_ICD) || !in_process_with (__func__, "RUSTICL_ENABLE", "abacus"))
    return;
  use_only_driver (RUSTICL_ICD);
  expect_error ("clupload", "", "rusticl:", "RUSTICL_ENABLE");
}
GST_END_TEST

static void
assert_transposes (void)
{
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 37, 21, NULL, 1);
  g_autoptr (Picture) output = filter_picture (input, LAYOUT_DEFAULT, "cltranspose dir=clock");
  g_autoptr (Picture) expected = reference_transpose (input, DIR_CLOCK);

  assert_pictures_equal (output, expected, "%s", g_getenv ("RIG_MODES"));
}

GST_START_TEST (test_empty_platform_and_embedded_profile)
{
  if (have_rig_layer () &&
      in_process_with (__func__, "RIG_MODES", "empty-platform,embedded-profile"))
    assert_transposes ();
}
GST_END_TEST

GST_START_TEST (test_device_without_images)
{
  if (!have_rig_layer () || !in_process_with (__func__, "RIG_MODES", "no-images"))
    return;
  assert_transposes ();
  expect_error (ROTATE, "", "image", NULL);
}
GST_END_TEST

GST_START_TEST (test_no_device_of_that_type)
{
  if (!have_rig_layer () || !in_process_with (__func__, "RIG_MODES", "discrete-gpu"))
    return;
  expect_error ("clupload", "device=cpu", "cpu", choose ("device=gpu").name);
}
GST_END_TEST

GST_START_TEST (test_one_context_for_unlinked_branches)
{
  if (!have_rig_layer ())
    return;
  for (int run = 0; run < 10; run++) {
    guint before = rig_created (RIG_CL_CONTEXT);
    g_autoptr (Pipeline) pipeline =
        pipeline_new ("%s %s %s", SOURCE " ! clupload ! cldownload ! fakesink",
            SOURCE " ! clupload ! fakesink", SOURCE " ! clupload ! fakesink");

    pipeline_run (pipeline);
    fail_unless_equals_int (rig_created (RIG_CL_CONTEXT) - before, 1);
  }
}
GST_END_TEST

GST_START_TEST (test_application_context_is_used)
{
  if (!have_rig_layer ())
    return;
  g_autoptr (Pipeline) first = pipeline_new (SOURCE " ! clupload ! fakesink");
  g_autoptr (Pipeline) second = pipeline_new (SOURCE " ! clupload ! fakesink");

  pipeline_run (first);
  g_autoptr (GstContext) context = gst_element_get_context (pipeline_bin (first), "gst.cl.context");
  fail_unless (context != NULL, "no context was announced");

  guint before = rig_created (RIG_CL_CONTEXT);
  gst_element_set_context (pipeline_bin (second), context);
  pipeline_run (second);
  fail_unless_equals_int (rig_created (RIG_CL_CONTEXT), before);
}
GST_END_TEST

GST_START_TEST (test_rank_is_none)
{
  g_autoptr (Pipeline) filter = filter_new ("%s name=e", elements[__i__]);
  GstElementFactory *factory = gst_element_get_factory (pipeline_get (filter, "e"));

  fail_unless_equals_int (
      gst_plugin_feature_get_rank (GST_PLUGIN_FEATURE (factory)), GST_RANK_NONE);
}
GST_END_TEST

GST_START_TEST (test_unknown_ptx_is_refused)
{
  const char *const unknown[] = { ".entry k { mov.b32 %r1, %envreg10; }",
    ".entry k (.param .texref t)", ".entry k (.param .u64 .ptr .shared .align 4 p)", "\177ELF" };
  g_autofree char *ptx =
      gst_cl_adapt_ptx (".entry k { a %envreg3; b %envreg7; c %envreg9; }", NULL);

  fail_unless_equals_string (ptx, ".entry k { a 0; b %nctaid.y; c 2; }");
  for (guint i = 0; i < G_N_ELEMENTS (unknown); i++)
    fail_if (gst_cl_adapt_ptx (unknown[i], NULL), "%s", unknown[i]);
}
GST_END_TEST

/* CUDA has no such parameters. */
GST_START_TEST (test_kernels_take_only_global_pointers)
{
  g_autoptr (GDir) folder = g_dir_open (source_file ("gst/kernels"), 0, NULL);
  int n_kernels = 0;

  for (const char *name; (name = g_dir_read_name (folder));) {
    g_autofree char *path = g_build_filename ("gst/kernels", name, NULL), *text = NULL;

    fail_unless (g_file_get_contents (path, &text, NULL, NULL));
    fail_if (
        g_regex_match_simple ("^kernel [^{]*\\b(constant|local)\\b", text, G_REGEX_MULTILINE, 0),
        "%s", path);
    n_kernels += strstr (text, "\nkernel ") != NULL;
  }
  fail_unless (n_kernels > 10);
}
GST_END_TEST

static Suite *
devices_suite (void)
{
  Suite *suite = suite_create ("devices");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_kernels_take_only_global_pointers);
  tcase_add_test (tcase, test_unknown_ptx_is_refused);
  tcase_add_test (tcase, test_ways_to_name_a_device);
  tcase_add_loop_test (tcase, test_miss_lists_the_devices, 0, G_N_ELEMENTS (elements));
  tcase_add_test (tcase, test_miss_names_a_failed_driver);
  tcase_add_test (tcase, test_property_beats_the_environment);
  tcase_add_test (tcase, test_no_driver);
  tcase_add_test (tcase, test_pocl_without_a_cache_folder);
  tcase_add_test (tcase, test_rusticl_not_enabled);
  tcase_add_test (tcase, test_empty_platform_and_embedded_profile);
  tcase_add_test (tcase, test_device_without_images);
  tcase_add_test (tcase, test_no_device_of_that_type);
  tcase_add_test (tcase, test_one_context_for_unlinked_branches);
  tcase_add_test (tcase, test_application_context_is_used);
  tcase_add_loop_test (tcase, test_rank_is_none, 0, G_N_ELEMENTS (elements));
  return suite;
}

GST_CHECK_MAIN (devices)
