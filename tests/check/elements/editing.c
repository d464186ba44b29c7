/* Editing a user's kernel, its files and its values while the stream plays. */
#include "programs.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static Pipeline *
watcher_new (const char *name, const char *code)
{
  Pipeline *filter = filter_new ("clprogram name=p watch=true");

  g_object_set (pipeline_get (filter, "p"), "location", scratch_file (name, code, -1), NULL);
  return filter;
}

static void
await_warning (Pipeline *filter, int shade, const char *text)
{
  for (int tries = 0; pipeline_count_warnings (filter, text) == 0; tries++) {
    fail_unless (next_shade (filter) == shade && tries < 3000, "no warning of %s", text);
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  }
}

GST_START_TEST (test_includes_and_edits)
{
  scratch_file ("the inner.h", "\xef\xbb\xbf#pragma once\r\nconstant int inner = 3;\r\n", -1);
  scratch_file ("outer.h", "#include \"the inner.h\"\n#define OUTER 4", -1);
  g_autoptr (Pipeline) filter = watcher_new ("watched.cl",
      "#include \"outer.h\" // why\n # include \"the inner.h\"\n/*\n#include \"outer.h\"\n*/\n#if "
      "0\n#include \"absent.h\"\n#endif\n" SHADE ("", "inner + OUTER"));

  fail_unless_equals_int (next_shade (filter), 7);
  scratch_file ("outer.h", "#define OUTER 40", -1);
  await_shade (filter, 7, 43);

  scratch_file ("watched.cl", "#include \"outer.h\"\n\nbroken here", -1);
  await_warning (filter, 43, "watched.cl:3");
  g_usleep (300 * G_TIME_SPAN_MILLISECOND);
  fail_unless_equals_int (next_shade (filter), 43);
  fail_unless_equals_int (pipeline_count_warnings (filter, ""), 1);
  scratch_file ("watched.cl", SHADE ("", "99"), -1);
  await_shade (filter, 43, 99);
}
GST_END_TEST

/* The next frames have @shade, and there have been @n_warnings in all, one of them with @text. */
static void
expect_play (Pipeline *filter, int shade, guint n_warnings, const char *text)
{
  for (int frame = 0; frame < 2; frame++)
    fail_unless_equals_int (next_shade (filter), shade);
  fail_unless_equals_int (pipeline_count_warnings (filter, ""), n_warnings);
  if (text)
    fail_unless_equals_int (pipeline_count_warnings (filter, text), 1);
}

static const char two_kernels[] = PASS (
    "first", WRITES ("dst") ", float gain, int base", "write_imagef (dst, at, (gain + base) / 255)")
    PASS ("second", WRITES ("dst") ", float depth", "write_imagef (dst, at, depth / 255)");
#define FIRST "clprogram kernel=first params=p,gain=1,base=10"

GST_START_TEST (test_bad_values)
{
  g_autoptr (Pipeline) filter = program_new (FIRST, two_kernels);

  expect_play (filter, 11, 0, NULL);
  set_params (filter, "p,gian=2,base=20");
  expect_play (filter, 11, 1, "gian");
  set_params (filter, "p,gain=2");
  expect_play (filter, 22, 1, NULL);
  set_params (filter, "p,gain=lots");
  expect_play (filter, 22, 2, "lots");
  fail_unless_equals_int (shade_after (filter, 0, 9), 22);
  g_object_set (pipeline_get (filter, "p"), "params", NULL, NULL);
  expect_play (filter, 22, 3, "nothing gives it a value");
  set_params (filter, "p,gain=3,base=30");
  expect_play (filter, 33, 3, NULL);
}
GST_END_TEST

GST_START_TEST (test_switch_to_other_parameters)
{
  g_autoptr (Pipeline) filter = program_new (FIRST, two_kernels);
  GstElement *element = pipeline_get (filter, "p");
  g_autoptr (GstStructure) gain = gst_structure_from_string ("p,gain=5", NULL);

  expect_play (filter, 11, 0, NULL);
  g_object_set (element, "kernel", "second", NULL);
  expect_play (filter, 11, 1, "depth");
  set_params (filter, "p,gain=2");
  expect_play (filter, 12, 1, NULL);
  set_params (filter, "p,depth=70");
  expect_play (filter, 70, 1, NULL);
  g_object_set (element, "kernel", "first", "params", gain, NULL);
  expect_play (filter, 15, 1, NULL);
}
GST_END_TEST

static const char *const bad_settings[][3] = { { "kernel", "third", "third" },
  { "code", "nonsense", "nonsense" }, { "location", "absent.cl", "absent.cl" },
  { "build-options", "-no-such-option", "-no-such-option" }, { "group-size", "999x999", "999x999" },
  { "sizes", "s,first=2", "downstream" }, { "textures", "t,noise=absent.png", "noise" },
  { "results", "r,bins=4", "bins" } };

GST_START_TEST (test_bad_setting)
{
  g_autoptr (Pipeline) filter = program_new (FIRST, two_kernels);

  expect_play (filter, 11, 0, NULL);
  gst_util_set_object_arg (
      G_OBJECT (pipeline_get (filter, "p")), bad_settings[__i__][0], bad_settings[__i__][1]);
  expect_play (filter, 11, 1, bad_settings[__i__][2]);
  set_params (filter, "p,gain=2");
  expect_play (filter, 12, 1, NULL);
}
GST_END_TEST

GST_START_TEST (test_new_argument_in_a_saved_file)
{
  g_autoptr (Pipeline) filter = watcher_new ("growing.cl", SHADE ("", "5"));

  expect_play (filter, 5, 0, NULL);
  scratch_file ("growing.cl", SHADE (", float gain", "gain"), -1);
  await_warning (filter, 5, "float gain");
  set_params (filter, "p,gain=9");
  expect_play (filter, 9, 1, NULL);
  scratch_file ("growing.cl", SHADE ("", "6"), -1);
  await_shade (filter, 9, 6);
}
GST_END_TEST

GST_START_TEST (test_saved_texture)
{
  g_autoptr (Pipeline) filter =
      watcher_new ("curve.cl", KERNEL (READS ("curve") SRC, "read_imagef (curve, (int2) 0)"));

  set_texture (filter, "curve", scratch_file ("curve.cube", "LUT_1D_SIZE 2\n0.2 0 0\n1 1 1", -1));
  expect_play (filter, 51, 0, NULL);
  scratch_file ("curve.cube", "LUT_1D_SIZE 2\n0.4 0 0", -1);
  await_warning (filter, 51, "1 of its 2 entries");
  scratch_file ("curve.cube", "LUT_1D_SIZE 2\n0.4 0 0\n1 1 1", -1);
  await_shade (filter, 51, 102);
}
GST_END_TEST

#ifdef G_OS_UNIX
static gpointer
set_location (gpointer element)
{
  g_object_set (element, "location", scratch_file ("slow.cl", NULL, 0), NULL);
  return NULL;
}

/* The source is a pipe, so the edit lasts until the test writes it. */
GST_START_TEST (test_stream_does_not_wait_for_an_edit)
{
  const char *path = scratch_file ("slow.cl", NULL, 0), *code = SHADE ("", "8");
  gboolean is_saved = __i__;

  unlink (path);
  g_autoptr (Pipeline) filter = watcher_new (is_saved ? "slow.cl" : "quick.cl", SHADE ("", "4"));
  g_object_set (pipeline_get (filter, "p"), "watch", FALSE, NULL);
  expect_play (filter, 4, 0, NULL);
  unlink (path);
  fail_unless (mkfifo (path, 0600) == 0);
  g_object_set (pipeline_get (filter, "p"), "watch", is_saved, NULL);

  GThread *setter = is_saved ? NULL : g_thread_new (NULL, set_location, pipeline_get (filter, "p"));
  int writer;
  while ((writer = open (path, O_WRONLY | O_NONBLOCK)) < 0)
    fail_unless_equals_int (next_shade (filter), 4);
  expect_play (filter, 4, 0, NULL);

  unlink (path);
  scratch_file ("slow.cl", code, -1);
  fail_unless (write (writer, code, strlen (code)) > 0);
  close (writer);
  g_clear_pointer (&setter, g_thread_join);
  await_shade (filter, 4, 8);
}
GST_END_TEST
#endif

static Suite *
editing_suite (void)
{
  Suite *suite = suite_create ("editing");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_includes_and_edits);
  tcase_add_test (tcase, test_bad_values);
  tcase_add_test (tcase, test_switch_to_other_parameters);
  tcase_add_loop_test (tcase, test_bad_setting, 0, G_N_ELEMENTS (bad_settings));
  tcase_add_test (tcase, test_new_argument_in_a_saved_file);
  tcase_add_test (tcase, test_saved_texture);
#ifdef G_OS_UNIX
  tcase_add_loop_test (tcase, test_stream_does_not_wait_for_an_edit, 0, 2);
#endif
  return suite;
}

GST_CHECK_MAIN (editing)
