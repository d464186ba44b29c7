/* The frames around the one that a filter works on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/memory/frame.h"

/* All zeros are an empty window. */
typedef struct {
  GQueue frames; /* from gst_cl_pad_state_keep (), the oldest first */
  GQueue events; /* that wait for the frames before them */
  guint64 n_processed;
  guint current; /* the index of the next to be processed */
  gboolean is_draining, repeats, is_repeating;
  gint n_past, n_future; /* atomic */
} GstCLHistory;

/* Whether frames have to go through it. */
gboolean gst_cl_history_is_in_use (GstCLHistory *history);

/* The current frame, if the frames that it waits for are there. */
const GstCLFrame *gst_cl_history_get_ready (GstCLHistory *history);

const GstCLFrame *gst_cl_history_peek (GstCLHistory *history, gint distance);

/* Moves on from a frame that has been processed, unless it `repeats`. */
void gst_cl_history_advance (GstCLHistory *history);

/* Takes a serialized @event if frames that came before it still wait. */
gboolean gst_cl_history_hold_event (GstCLHistory *history, GstEvent *event);

/* The next such event whose frames have been processed or cleared, or NULL. */
GstEvent *gst_cl_history_pop_event (GstCLHistory *history);

/* Frees the frames, and leaves the events. */
void gst_cl_history_clear (GstCLHistory *history);
