/* A further input of a GstCLMixer, which supplies a picture for each main frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "aggregatorpad.h"

typedef struct {
  GstCLAggregatorPad parent;
  gint eos_action, required; /* atomic */
  GstClockTime covered; /* how far the pictures that have been taken reach */
  GstClockTime missed; /* the end of the time that the main stream passed without waiting */
  gboolean is_shown;
} GstCLMixerPad;

typedef GstCLAggregatorPadClass GstCLMixerPadClass;

#define GST_TYPE_CL_MIXER_PAD (gst_cl_mixer_pad_get_type ())
GType gst_cl_mixer_pad_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLMixerPad, gst_object_unref)

/* Takes the pictures that are due at the running @time. It needs more data if the stream has not
 * got that far, unless that is a @timeout. */
GstFlowReturn gst_cl_mixer_pad_advance (GstCLMixerPad *pad, GstClockTime time, gboolean timeout);

/* Then decides what the pad shows. The main frame may have to be dropped, or be past the end. */
#define GST_CL_FLOW_DROP GST_FLOW_CUSTOM_SUCCESS
GstFlowReturn gst_cl_mixer_pad_decide (GstCLMixerPad *pad, GstClockTime time);

/* What it shows, or NULL. */
const GstCLFrame *gst_cl_mixer_pad_get_frame (GstCLMixerPad *pad);

/* Lets upstream go on if the picture is of no use after the running @time. */
void gst_cl_mixer_pad_release (GstCLMixerPad *pad, GstClockTime time);
