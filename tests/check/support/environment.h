/* What tests need from outside. They run from the root of the source tree, with no path built in:
 *
 *   GST_PLUGIN_PATH=build/gst GST_CHECKS=test_name build/tests/check/elements-cltranspose
 *
 * The returned paths are never freed. */
#pragma once

#include <gst/check/gstcheck.h>

/* Returns the exit status if all pass, and else ends the process. */
int run_suite (Suite *suite);

/* Says why the case does not apply, after which it should return. A program whose cases all skip
 * counts as skipped. */
void skip (const char *format, ...) G_GNUC_PRINTF (1, 2);
#define SKIP_IF(condition, reason) \
  do { \
    if (condition) { \
      skip (reason); \
      return; \
    } \
  } while (0)

/* A clip or picture in $GST_CL_TEST_MEDIA, by default ../shared/media. If it is absent this says
 * that the test is skipped and returns NULL, and the test should return. */
const char *media_file (const char *name);

/* Whether a stock element is installed; if not, this too says that the test is skipped. */
gboolean have_element (const char *factory_name);

/* A file of the source tree, such as "tests/examples/kernels/rotate.cl". It must exist. */
const char *source_file (const char *path);

/* A path in a folder that is removed at exit. The file is written unless @contents is NULL. */
const char *scratch_file (const char *name, const char *contents, gssize length);

/* For what a process reads only once, such as its OpenCL drivers. Runs the named test again in a
 * process of its own with @variable set, fails if it fails there, and returns FALSE. In that
 * process it returns TRUE:
 *
 *   if (!in_process_with (__func__, "RIG_MODES", "no-images"))
 *     return; */
gboolean in_process_with (const char *test_name, const char *variable, const char *value);

/* Whether $GST_CL_TEST_THOROUGH asks for the sweeps that take too long for every run. */
gboolean is_thorough (void);

/* Whether the rig's OpenCL layer is loaded; if not, this says that the test is skipped. */
gboolean have_rig_layer (void);
