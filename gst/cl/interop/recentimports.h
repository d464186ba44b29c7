/* Keeping the imports of buffers that come back in a new GstMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "import.h"

/* What one pad has imported lately, the newest first. All zeros are its start.
 *
 * An import keeps its buffer allocated, so one outlives its GstMemory only once that buffer has
 * been seen to come back. A producer that never reuses a buffer then loses no memory to us. */
typedef struct {
  GQueue entries;
} GstCLRecentImports;

/* Notes a use of @import. With @comes_back, it is kept without waiting for proof. */
void gst_cl_recent_imports_note (
    GstCLRecentImports *recent, GstCLImport *import, gboolean comes_back);

void gst_cl_recent_imports_clear (GstCLRecentImports *recent);
