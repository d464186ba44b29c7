/* What is asked of a file that a user names, before it is read whole.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "files.h"

#include <errno.h>
#include <glib/gstdio.h>

#define MAX_MEBIBYTES 256

gboolean
gst_cl_check_file (const gchar *path, GError **error)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    return UNUSABLE (error, "%s", g_strerror (errno));
  if (!S_ISREG (status.st_mode))
    return UNUSABLE (error, "it is not a plain file");
  return status.st_size <= MAX_MEBIBYTES << 20 ||
      UNUSABLE (error, "a file may have at most %d MiB", MAX_MEBIBYTES);
}
