/* Trying each way of sharing frames on this machine.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib.h>

/* Prints a line for each way. FALSE if one gave wrong pixels. */
gboolean try_all_paths (void);
