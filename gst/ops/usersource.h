/* The text of a user's kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib.h>

/* What to compile for @code, or if that is NULL for the file at @location. The files that it
 * includes from beside itself are put in, since drivers differ in the paths that -I takes, and
 * their caches do not notice that such a file has changed. */
gchar *gst_cl_user_source_load (const gchar *location, const gchar *code, GError **error);
