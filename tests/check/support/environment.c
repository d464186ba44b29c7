/* What tests need from outside. */
#include "support.h"

#include <unistd.h>

#include <glib/gstdio.h>

/* Windows's own _exit () still waits for each DLL to clean up. */
#ifdef G_OS_WIN32
#include <fcntl.h>
#include <windows.h>
#define _exit(status) (fflush (NULL), TerminateProcess (GetCurrentProcess (), status))
#endif

static char *scratch_folder;
/* Khronos's loader cuts OCL_ICD_FILENAMES short as it reads it. */
static GStrv first_environment;

/* In one process, the tests can share a context and the kernels built for it. */
__attribute__ ((constructor)) static void
run_without_forking (void)
{
  g_setenv ("CK_FORK", "no", FALSE);
  first_environment = g_get_environ ();
  setvbuf (stdout, NULL, _IOLBF, BUFSIZ);
#ifdef G_OS_WIN32
  /* The cases are counted from lines that end as on Linux. */
  _setmode (STDOUT_FILENO, _O_BINARY);
#endif
}

static int n_skipped;

void
skip (const char *format, ...)
{
  va_list more;

  va_start (more, format);
  g_autofree char *reason = g_strdup_vprintf (format, more);
  va_end (more);
  g_print ("SKIP: %s\n", reason);
  n_skipped++;
}

const char *
media_file (const char *name)
{
  const char *folder = g_getenv ("GST_CL_TEST_MEDIA");
  g_autofree char *path = g_build_filename (folder ? folder : "../shared/media", name, NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_intern_string (path);
  skip ("no %s (GST_CL_TEST_MEDIA names the folder)", path);
  return NULL;
}

gboolean
have_element (const char *factory_name)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (factory_name);

  if (!factory)
    skip ("the element %s is not installed", factory_name);
  return factory != NULL;
}

const char *
source_file (const char *path)
{
  fail_unless (g_file_test (path, G_FILE_TEST_EXISTS),
      "no %s: run the tests from the root of the source tree", path);
  return path;
}

static void
remove_scratch_folder (void)
{
  g_autoptr (GDir) folder = g_dir_open (scratch_folder, 0, NULL);

  for (const char *name; folder && (name = g_dir_read_name (folder));)
    g_remove (scratch_file (name, NULL, 0));
  g_rmdir (scratch_folder);
}

const char *
scratch_file (const char *name, const char *contents, gssize length)
{
  if (!scratch_folder) {
    scratch_folder = g_dir_make_tmp ("gst-opencl-XXXXXX", NULL);
    fail_unless (scratch_folder != NULL, "cannot make a folder in %s", g_get_tmp_dir ());
    atexit (remove_scratch_folder);
  }

  g_autofree char *path = g_build_filename (scratch_folder, name, NULL);
  /* In a launch line, a backslash would be an escape. */
  g_strdelimit (path, G_DIR_SEPARATOR_S, '/');
  /* An element may be reading the file, and Windows replaces none that is open. */
  for (int tries = 0; contents && !g_file_set_contents (path, contents, length, NULL); tries++) {
    fail_unless (tries < 500, "cannot write %s", path);
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  }
  return g_intern_string (path);
}

gboolean
in_process_with (const char *test_name, const char *variable, const char *value)
{
  if (g_strcmp0 (g_getenv (variable), value) == 0)
    return TRUE;
#ifdef G_OS_WIN32
  skip ("under Wine, a new process does not hand %s to the driver", variable);
  return FALSE;
#endif

  g_auto (GStrv) environment =
      g_environ_setenv (g_strdupv (first_environment), variable, value, TRUE);
  g_autofree char *output = NULL;
  char *command[] = { "/proc/self/exe", NULL };
  int status = -1;

  environment = g_environ_setenv (environment, "GST_CHECKS", test_name, TRUE);
  g_spawn_sync (
      NULL, command, environment, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL, &status, NULL);
  fail_unless (
      status == 0 && strstr (output, "100%"), "with %s=%s: %.1500s", variable, value, output);
  return FALSE;
}

gboolean
is_thorough (void)
{
  return g_getenv ("GST_CL_TEST_THOROUGH") != NULL;
}

gboolean
have_rig_layer (void)
{
  if (!g_getenv ("OPENCL_LAYERS"))
    skip ("OPENCL_LAYERS does not name the rig's layer");
  return g_getenv ("OPENCL_LAYERS") != NULL;
}

int
run_suite (Suite *suite)
{
  SRunner *runner = srunner_create (suite);

  srunner_run_all (runner, CK_NORMAL);
  if (srunner_ntests_failed (runner) > 0)
    _exit (EXIT_FAILURE);

  int status = n_skipped > 0 && n_skipped >= srunner_ntests_run (runner) ? 77 : EXIT_SUCCESS;
  srunner_free (runner);
  return status;
}
