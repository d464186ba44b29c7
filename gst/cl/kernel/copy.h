/* Copying a frame, on the device or on the host.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/memory/frame.h"

G_BEGIN_DECLS

/* Between any two layouts and storages of one size, subsampling and colour. */
gboolean gst_cl_frame_copy (const GstCLFrame *to, const GstCLFrame *from, GError **error);

/* Between two mapped frames of one format and size, on several threads if they are large. */
void gst_cl_copy_on_host (GstVideoFrame *to, const GstVideoFrame *from);

G_END_DECLS
