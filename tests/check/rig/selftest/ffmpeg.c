/* Checks the rig against a program that was written for real hardware: FFmpeg's hwmap. */
#include <gst/check/gstcheck.h>

#include "rig-frames.h"

static const char *const formats[] = { "nv12", "p010" };

/* Returns a checksum of each frame that comes out of @filters. */
static char *
run_ffmpeg (const char *format, const char *filters)
{
  g_autofree char *graph = g_strdup_printf ("format=%s,%s,format=%s", format, filters, format);
  const char *command[] = { "ffmpeg", "-nostdin", "-v", "error", "-vaapi_device",
    g_getenv ("GST_VAAPI_DRM_DEVICE"), "-f", "lavfi", "-i", "testsrc2=size=320x180", "-frames:v",
    "5", "-vf", graph, "-f", "framemd5", "-", NULL };
  g_autofree char *log = NULL;
  char *checksums;
  int status;

  fail_unless (g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
      &checksums, &log, &status, NULL));
  fail_if (status != 0 || strstr (log, "rig: violation"), "%s", log);
  return checksums;
}

GST_START_TEST (hwmap_round_trip_is_exact)
{
  g_setenv ("RIG_MODES", "va-sharing,tiled-surfaces,slow-kernels", TRUE);
  g_autofree char *expected = run_ffmpeg (formats[__i__], "transpose=clock");
  g_autofree char *actual = run_ffmpeg (formats[__i__],
      "hwupload,hwmap=derive_device=opencl,transpose_opencl=clock,"
      "hwmap=derive_device=vaapi:reverse=1,format=vaapi,hwdownload");

  ck_assert_str_eq (actual, expected);
}
GST_END_TEST;

static Suite *
rig_ffmpeg_suite (void)
{
  Suite *suite = suite_create ("rig-ffmpeg");
  TCase *tests = tcase_create ("general");
  g_autofree char *ffmpeg = g_find_program_in_path ("ffmpeg");

  if (!ffmpeg)
    g_print ("SKIP: ffmpeg is not installed\n");
  if (!ffmpeg || !rig_can_share_surfaces ())
    exit (77);
  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, hwmap_round_trip_is_exact, 0, G_N_ELEMENTS (formats));
  return suite;
}

GST_CHECK_MAIN (rig_ffmpeg);
