/* Frames and launches as boxed types, which other languages can hold.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "launch.h"

/* The copy keeps the planes alive, but not their contents. */
static GstCLFrame *
copy_frame (const GstCLFrame *frame)
{
  GstCLFrame *copy = g_memdup2 (frame, sizeof *frame);

  gst_cl_queue_ref (copy->queue);
  if (copy->buffer)
    gst_buffer_ref (copy->buffer);
  copy->memory = NULL;
  copy->release = NULL;
  for (guint p = 0; p < G_N_ELEMENTS (copy->planes); p++) {
    if (copy->planes[p])
      clRetainMemObject (copy->planes[p]);
  }
  return copy;
}

G_DEFINE_BOXED_TYPE (GstCLFrame, gst_cl_frame, copy_frame, gst_cl_frame_free)
G_DEFINE_BOXED_TYPE (GstCLLaunch, gst_cl_launch, gst_cl_launch_copy, g_free)
