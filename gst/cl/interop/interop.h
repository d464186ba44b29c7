/* Memory that is not ours, but that kernels can work on as it is.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "../frame.h"

G_BEGIN_DECLS

typedef struct {
  const gchar *path; /* as `stats` names it */

  gboolean (*takes) (GstCLContext *context, GstBuffer *buffer);
  /* Gives @frame planes over its buffer, and returns what `end` needs. */
  gpointer (*begin) (GstCLFrame *frame, const GstCLPlacement *placement, GError **error);
  /* Called when the work on the frame has ended. */
  void (*end) (gpointer state);
} GstCLInterop;

extern const GstCLInterop gst_cl_host_interop;

/* NULL if @buffer has to be copied. */
const GstCLInterop *gst_cl_interop_find (GstCLContext *context, GstBuffer *buffer);

/* gst_video_frame_map () for the whole stored frame, without a reference to @buffer. */
gboolean gst_cl_map_on_host (GstVideoFrame *mapped, const GstVideoInfo *stored, GstBuffer *buffer,
    GstMapFlags access, GError **error);

G_END_DECLS
