/* A sink pad of a GstCLAggregator, which brings its pictures to the device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/base/gstaggregator.h>

#include "element.h"

G_BEGIN_DECLS

/* But for what says otherwise, all of it belongs to the aggregator's thread. */
typedef struct {
  GstAggregatorPad parent;
  GstCLPadState *pad_state;
  GstCaps *caps; /* the latest */
  GstVideoInfo info; /* of those caps */
  GstCLFrame *frame; /* the last picture that was taken, or NULL */
  gboolean is_taken; /* that is still the first in the queue */
  gboolean has_new_caps;
  GstClockTime next_pts;
  guint n_pictures; /* 0, 1, or 2 for more */
  gint was_flushed; /* atomic */
  gint is_still; /* atomic: the stream was one picture, which has no times to seek to */
  gint will_be_still; /* atomic: the same, while it may still be queued */
  gint seqnum; /* atomic: of the last flush or segment that has arrived */
  guint64 n_arrived; /* upstream's thread's */
  GQueue ends; /* the ends and gaps that are queued; not references; under the pad's object lock */
} GstCLAggregatorPad;

typedef GstAggregatorPadClass GstCLAggregatorPadClass;

GType gst_cl_aggregator_pad_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLAggregatorPad, gst_object_unref)

/* The first frame or gap in a pad's queue. */
typedef struct {
  gboolean exists, is_gap;
  gboolean is_outside; /* of its segment */
  GstClockTime pts, duration; /* made up from the frame rate and the frame before, if need be */
  GstClockTime start, end; /* in running time, whichever way it plays */
} GstCLQueued;

GstCLQueued gst_cl_aggregator_pad_peek (GstCLAggregatorPad *pad);

/* Makes that the pad's `frame`, and leaves it in the queue: while it is there, the aggregator does
 * not wait for the pad. A failure is posted on the bus. */
GstFlowReturn gst_cl_aggregator_pad_take (GstCLAggregatorPad *pad);

/* Removes it from the queue, and returns it. */
GstBuffer *gst_cl_aggregator_pad_pop (GstCLAggregatorPad *pad);
void gst_cl_aggregator_pad_drop (GstCLAggregatorPad *pad);

/* For the aggregator. */
void gst_cl_aggregator_pad_note_arrival (GstCLAggregatorPad *pad, GstEvent *event);
void gst_cl_aggregator_pad_note_flush (GstCLAggregatorPad *pad);
/* Whether a flush has overtaken @event since it arrived. Ask once for each event. */
gboolean gst_cl_aggregator_pad_is_stale (GstCLAggregatorPad *pad, GstEvent *event);
void gst_cl_aggregator_pad_note_event (GstCLAggregatorPad *pad, GstEvent *event);
void gst_cl_aggregator_pad_forget_stream (GstCLAggregatorPad *pad);
void gst_cl_aggregator_pad_reset (GstCLAggregatorPad *pad);

G_END_DECLS
