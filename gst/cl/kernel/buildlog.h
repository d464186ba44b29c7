/* Saying why a source did not build.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/context.h"

/* Starts a regular expression that is not to match in the comments and literals of OpenCL C. */
#define GST_CL_PASS_OVER_COMMENTS \
  "(?:(?s:/\\*.*?\\*/)|//" \
  ".*|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+')(*SKIP)(*FAIL)|"

/* The start of the compiler's log, with the files and lines of the #line directives in @source.
 * Before it comes the first character outside comments and literals that is not ASCII, if any. */
gchar *gst_cl_build_log_get (GstCLContext *context, cl_program program, const gchar *source);
