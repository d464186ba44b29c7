/* gst-cl-devices --check must tell a bad driver from a good one. */
#include <gst/check/gstcheck.h>

/* Returns the report's lines whose names match @only, and fails unless it exits with @status. */
static GStrv
check (const char *modes, const char *only, int status)
{
  const char *command[] = { g_getenv ("DEVICES_COMMAND"), "--check", "--only", only, NULL };
  g_autoptr (GStrvBuilder) found = g_strv_builder_new ();
  g_autofree char *report = NULL, *log = NULL;
  int end;

  g_setenv ("RIG_MODES", modes, TRUE);
  fail_unless (
      g_spawn_sync (NULL, (char **) command, NULL, 0, NULL, NULL, &report, &log, &end, NULL));
  g_print ("%s%s", report, log);
  fail_unless (WIFEXITED (end) && WEXITSTATUS (end) == status && !strstr (log, "rig: violation"));

  g_auto (GStrv) lines = g_strsplit (report, "\n", -1);
  for (GStrv line = lines; *line; line++) {
    if (g_str_has_prefix (*line, "  ") && g_regex_match_simple (only, *line + 2, 0, 0))
      g_strv_builder_add (found, *line);
  }
  return g_strv_builder_end (found);
}

static void
assert_all_say (GStrv lines, guint count, const char *text)
{
  fail_unless (g_strv_length (lines) >= count, "%u lines", g_strv_length (lines));
  for (GStrv line = lines; *line; line++)
    fail_unless (strstr (*line, text) != NULL, "\"%s\" lacks \"%s\"", *line, text);
}

GST_START_TEST (every_check_sees_wrong_pixels)
{
  GList *elements = gst_registry_get_feature_list_by_plugin (gst_registry_get (), "opencl");
  g_auto (GStrv) lines = check ("wrong-pixels", "^(cl[a-z]|system)", 1);

  fail_unless (elements != NULL);
  assert_all_say (lines, g_list_length (elements) + 1, "WRONG");
  gst_plugin_feature_list_free (elements);
}
GST_END_TEST;

GST_START_TEST (good_driver_passes)
{
  g_auto (GStrv) lines = check ("", "^(cltranspose|system)", 0);

  assert_all_say (lines, 2, "right");
}
GST_END_TEST;

GST_START_TEST (element_without_a_check_fails)
{
  g_setenv ("GST_PLUGIN_PATH", g_getenv ("NEW_ELEMENT_PLUGIN"), TRUE);
  g_setenv ("GST_PLUGIN_SYSTEM_PATH", "", TRUE);
  g_setenv ("GST_REGISTRY", g_getenv ("NEW_ELEMENT_REGISTRY"), TRUE);

  g_auto (GStrv) lines = check ("", "^clnew", 1);
  assert_all_say (lines, 1, "no check");
}
GST_END_TEST;

GST_START_TEST (surfaces_are_tried)
{
  g_auto (GStrv) lines = check ("va-sharing,tiled-surfaces", "^va plugin", 0);

  assert_all_say (lines, 1, "in: va, out: va");
  assert_all_say (lines, 1, "right");
}
GST_END_TEST;

GST_START_TEST (lost_surface_fails)
{
  g_autofree char *preloads =
      g_strjoin (" ", g_getenv ("LOSE_FRAME"), g_getenv ("LD_PRELOAD"), NULL);

  g_setenv ("LD_PRELOAD", preloads, TRUE);
  g_auto (GStrv) lines = check ("va-sharing,tiled-surfaces", "^va plugin", 1);
  assert_all_say (lines, 1, "FAILED: 7 frames");
}
GST_END_TEST;

static Suite *
devices_check_suite (void)
{
  Suite *suite = suite_create ("devices-check");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_test (tests, every_check_sees_wrong_pixels);
  tcase_add_test (tests, good_driver_passes);
  tcase_add_test (tests, element_without_a_check_fails);
  if (gst_registry_check_feature_version (gst_registry_get (), "vapostproc", 1, 22, 0)) {
    tcase_add_test (tests, surfaces_are_tried);
    tcase_add_test (tests, lost_surface_fails);
  } else {
    g_print ("SKIP: there is no vapostproc\n");
  }
  return suite;
}

GST_CHECK_MAIN (devices_check);
