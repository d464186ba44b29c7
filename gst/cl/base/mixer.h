/* The base class of elements that give one output for each frame of a main input.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "aggregator.h"
#include "mixerpad.h"

typedef struct {
  GstCLAggregator parent;
  /* For the frame in hand: the GstCLMixerPads, in the order of the numbers in their names. */
  GPtrArray *pads;

  /*< private >*/
  gboolean is_discont;
  gboolean qos; /* under the object's lock, as are the next two */
  GstClockTime earliest;
  gdouble proportion;
  guint64 n_processed, n_dropped;
} GstCLMixer;

typedef struct {
  GstCLAggregatorClass parent_class;

  /* Optional. Called when the pictures are picked, before the output is negotiated. */
  void (*picked) (GstCLMixer *mixer);
  /* Takes the main @input, as gst_cl_render () does. */
  GstFlowReturn (*render) (GstCLMixer *mixer, GstBuffer *input, GstBuffer **output);
} GstCLMixerClass;

#define GST_TYPE_CL_MIXER (gst_cl_mixer_get_type ())
GType gst_cl_mixer_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLMixer, gst_object_unref)

#define GST_CL_MIXER_STATE(mixer) (((GstCLAggregator *) (mixer))->state)
#define GST_CL_MIXER_SEGMENT(mixer) (&((GstCLAggregator *) (mixer))->first->parent.segment)
