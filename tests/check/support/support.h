/* Everything that a test includes. The support code takes no result from the project's own library,
 * so that it can judge it. Each function fails the running test when it cannot do its job. */
#pragma once

#include <gst/check/gstcheck.h>
#include <math.h>

#include "buffers.h"
#include "colour.h"
#include "compare.h"
#include "device.h"
#include "elements.h"
#include "environment.h"
#include "filter.h"
#include "formats.h"
#include "picture.h"
#include "pipeline.h"
#include "stats.h"

/* GStreamer's own waits for all streaming threads, while the test's pipelines are still in scope.
 */
#undef GST_END_TEST
#define GST_END_TEST END_TEST

/* GStreamer's own would wait for ever for the threads that a failed test has left. */
#undef GST_CHECK_MAIN
#define GST_CHECK_MAIN(name) \
  int main (int argc, char **argv) \
  { \
    gst_check_init (&argc, &argv); \
    return run_suite (name##_suite ()); \
  }
