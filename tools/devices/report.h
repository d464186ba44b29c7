/* The report of --check, and its parts.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/context.h"

typedef struct {
  const GRegex *only; /* the names of the lines that are wanted, or NULL for all */
  const gchar *heading; /* printed before the next line */
  guint n_lines, n_failures;
} Report;

/* Checks the device that the elements would choose. TRUE if all went well. */
gboolean report_all (const GRegex *only);

void report_memories (Report *report);
void report_times (Report *report);

/* Starts a line, or returns FALSE if it is not wanted. If a driver then crashes, this shows where.
 */
gboolean report_start_line (Report *report, const gchar *name, const gchar *detail);
