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
