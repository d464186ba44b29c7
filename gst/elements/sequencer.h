/* The timeline of an element that plays one stream, an overlap, and then another.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "element.h"
#include "gst/cl/base/aggregator.h"

/* A pass is what plays between two seeks. Times are the output's, which are the first input's
 * stream times. */
typedef struct {
  GstCLAggregatorPad *pad;
  guint pass; /* that its queue has got to */
  gboolean is_done; /* with that pass */
  gboolean is_live;
  GstSegment segment; /* its last, if that is of the same pass */
  gint64 shift; /* what makes the times of its playlist's clips follow each other */
} GstCLSequencerInput;

typedef struct {
  GstCLAggregator parent;
  struct {
    guint64 offset, duration;
  } settings, current;
  GstCLSequencerInput inputs[2];
  GstSegment segment; /* the output's */

  /*< private >*/
  GQueue seeks; /* whose passes have yet to start; under the object's lock, as are the next two */
  guint n_seeks;
  gint64 origin; /* the stream time of the second input's first frame, or -1 */
  guint pass;
  guint32 seqnum, again;
  gboolean has_started, has_sent_segment, has_ended_pass;
  GstClockTime first_end; /* once that is known */
  GstClockTime played_until; /* by the first input, in this pass */
  gint64 position, grid_start; /* negated when it plays backwards, so that they always rise */
  guint64 n_on_grid;
  const GstCLSequencerInput *lead;
} GstCLSequencer;

typedef struct {
  GstCLAggregatorClass parent_class;

  /* Makes a writable output that is stamped with @time, from the `frame` of the pad of input @lead.
   * In the overlap both have one, and @progress falls from 1 to 0. Elsewhere it is negative. */
  GstFlowReturn (*render) (
      GstCLSequencer *self, guint lead, GstClockTime time, gfloat progress, GstBuffer **output);
} GstCLSequencerClass;

GType gst_cl_sequencer_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLSequencer, gst_object_unref)

/* Between the two halves of the class: its seeks and events, and its frames. */
GstFlowReturn gst_cl_sequencer_step (GstCLAggregator *aggregator, gboolean timeout);
GstClockTime gst_cl_sequencer_get_next_time (GstAggregator *aggregator);
gboolean gst_cl_sequencer_has_ended (const GstCLSequencer *self, const GstCLSequencerInput *input);
GstFlowReturn gst_cl_sequencer_end_pass (GstCLSequencer *self);
gboolean gst_cl_sequencer_start_output (GstCLSequencer *self);
