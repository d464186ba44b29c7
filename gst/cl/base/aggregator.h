/* The base class of elements whose output follows some of their several inputs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "aggregatorpad.h"
#include "negotiate.h"
#include "render.h"

G_BEGIN_DECLS

/* GstAggregator queues the inputs, waits for them or for the pipeline's clock, and reports the
 * latency. Its own seeking needs every input to flush, which a single picture or a camera does not.
 * So here the output flushes with one input, the leader, and the subclass pushes its own events. */
typedef struct {
  GstAggregator parent;
  GstCLElementState *state;
  GstCLAggregatorPad *first; /* the first that was added, which the output's caps follow */
  GstCLAggregatorPad *leader; /* atomic */
  gint flow; /* atomic: what upstream is told, once the output has ended or failed */
  gint is_seeking; /* atomic */

  /*< private >*/
  GMutex output_lock;
  gconstpointer next_stream; /* the event that starts it, while that is queued */
  gboolean parent_flushes;
  GPtrArray *expected;
  gint64 link_wait_start;
  gboolean has_waited;
} GstCLAggregator;

/* All are called in the aggregator's thread. */
typedef struct {
  GstAggregatorClass parent_class;

  /* These may be NULL. */
  GstCLTransformCapsFunc transform_caps;
  GstCLFixateCapsFunc fixate_caps;
  void (*flushed) (GstCLAggregator *self, GstCLAggregatorPad *pad);

  /* As GstAggregator's `aggregate`. It ends the output by gst_cl_aggregator_end (). */
  GstFlowReturn (*step) (GstCLAggregator *self, gboolean timeout);
  /* Takes a serialized event. gst_cl_aggregator_note_event () is for those that GstAggregator must
   * see. */
  void (*handle_event) (GstCLAggregator *self, GstCLAggregatorPad *pad, GstEvent *event);
} GstCLAggregatorClass;

GType gst_cl_aggregator_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLAggregator, gst_object_unref)

/* Adds the pad of an always template, in the instance's init. It has to be linked. Not a new
 * reference. */
gpointer gst_cl_aggregator_add_pad (GstCLAggregator *self, const gchar *name);

/* The sink pads, in the order of the numbers in their names, and `first` before all. */
GPtrArray *gst_cl_aggregator_list_pads (GstCLAggregator *self);

/* Takes @event. */
void gst_cl_aggregator_note_event (GstCLAggregator *self, GstCLAggregatorPad *pad, GstEvent *event);

/* Gives the output caps that follow those of @model, and decides its allocation. */
gboolean gst_cl_aggregator_negotiate (GstCLAggregator *self, GstCLAggregatorPad *model);

/* Pushes the EOS @event, and refuses more input until a flush or a new stream. */
GstFlowReturn gst_cl_aggregator_end (GstCLAggregator *self, GstEvent *event);

G_END_DECLS
