/* The frames around the one that a filter works on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "frame.h"

/* All zeros are an empty window. */
typedef struct {
  GQueue frames; /* from gst_cl_port_keep (), the oldest first */
  GQueue events; /* that wait for the frames before them */
  guint64 n_processed;
  guint current; /* the index of the next to be processed */
  gboolean is_draining, repeats, is_repeating;
  gint n_past, n_future; /* atomic */
} GstCLWindow;

/* Whether frames have to go through it. */
gboolean gst_cl_window_is_in_use (GstCLWindow *window);

/* The current frame, if the frames that it waits for are there. */
const GstCLFrame *gst_cl_window_get_ready (GstCLWindow *window);

const GstCLFrame *gst_cl_window_peek (GstCLWindow *window, gint distance);

/* Moves on from a frame that has been processed, unless it `repeats`. */
void gst_cl_window_advance (GstCLWindow *window);

/* Takes a serialized @event if frames that came before it still wait. */
gboolean gst_cl_window_hold_event (GstCLWindow *window, GstEvent *event);

/* The next such event whose frames have been processed or cleared, or NULL. */
GstEvent *gst_cl_window_pop_event (GstCLWindow *window);

/* Frees the frames, and leaves the events. */
void gst_cl_window_clear (GstCLWindow *window);
