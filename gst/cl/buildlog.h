/* Saying why a source did not build.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "context.h"

/* Matches a comment or a literal of OpenCL C, so that a search can pass over them. */
#define GST_CL_COMMENT_OR_LITERAL \
  "(?s:/\\*.*?\\*/)|//.*|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'"

/* The start of the compiler's log, with the files and lines of the #line directives in @source.
 * Before it comes the first character outside comments and literals that is not ASCII, if any. */
gchar *gst_cl_build_log_get (GstCLContext *context, cl_program program, const gchar *source);
