/* Users' files by Windows's paths. */
#include "programs.h"

#include <glib/gstdio.h>

#define FOLDER "Größe 日本語"

/* A file in FOLDER, by a drive letter and backslashes. */
static const char *
save (const char *name, const char *text)
{
  g_autofree char *inner = g_build_filename (FOLDER, name, NULL);

  g_mkdir (scratch_file (FOLDER, NULL, 0), 0700);

  g_autofree char *path = g_canonicalize_filename (scratch_file (inner, text, -1), NULL);
  fail_unless (path[1] == ':' && !strchr (path, '/'), "%s is not in Windows's form", path);
  return g_intern_string (path);
}

static void
remove_files (void)
{
  const char *folder = scratch_file (FOLDER, NULL, 0);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing && (name = g_dir_read_name (listing));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);

    g_remove (path);
  }
}

static Pipeline *
watcher_new (const char *path)
{
  Pipeline *filter = filter_new ("clprogram name=p watch=true");

  g_object_set (pipeline_get (filter, "p"), "location", path, NULL);
  return filter;
}

GST_START_TEST (test_kernel_and_its_includes_are_watched)
{
  save ("näher.h", "#define NEAR 3\r\n");
  save ("tief.h", "#define DEEP 4\r\n");
  g_autoptr (Pipeline) filter = watcher_new (save ("новый.cl",
      "#include \"näher.h\"\r\n#include \"..\\" FOLDER "\\tief.h\"\r\n" SHADE ("", "NEAR + DEEP")));

  fail_unless_equals_int (next_shade (filter), 7);
  save ("näher.h", "#define NEAR 30\r\n");
  await_shade (filter, 7, 34);
  save ("новый.cl", SHADE ("", "99"));
  await_shade (filter, 34, 99);
}
GST_END_TEST

/* A backslash before an n or a t must not be taken for an escape. */
GST_START_TEST (test_error_names_the_file)
{
  const char *path = save ("new tëst.cl", "\r\n\r\nbroken here\r\n");
  g_autofree char *place = g_strconcat (path, ":3", NULL);
  g_autoptr (Pipeline) broken = watcher_new (path);
  g_autoptr (Pipeline) absent = watcher_new ("C:\\nowhere\\ñ.cl");

  expect_error (broken, place, NULL);
  expect_error (absent, "C:\\nowhere\\ñ.cl", NULL);
}
GST_END_TEST

GST_START_TEST (test_texture_is_watched)
{
  g_autoptr (Pipeline) filter = watcher_new (
      save ("table.cl", KERNEL (SRC READS ("table"), "read_imagef (table, (int2) (0, 0))")));

  set_texture (filter, "table", save ("Kurve ü.cube", "LUT_1D_SIZE 2\r\n0.2 0 0\r\n1 1 1\r\n"));
  fail_unless_equals_int (next_shade (filter), 51);
  save ("Kurve ü.cube", "LUT_1D_SIZE 2\r\n0.40 0 0\r\n1 1 1\r\n");
  await_shade (filter, 51, 102);
}
GST_END_TEST

static Suite *
files_suite (void)
{
  Suite *suite = suite_create ("files");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_checked_fixture (tcase, NULL, remove_files);
  tcase_add_test (tcase, test_kernel_and_its_includes_are_watched);
  tcase_add_test (tcase, test_error_names_the_file);
  tcase_add_test (tcase, test_texture_is_watched);
  return suite;
}

GST_CHECK_MAIN (files)
