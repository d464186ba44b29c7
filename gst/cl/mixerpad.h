/* A pad beside the main one: it keeps its stream's pictures until their time comes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "bridge.h"

#define GST_TYPE_CL_MIXER_PAD (gst_cl_mixer_pad_get_type ())
G_DECLARE_DERIVABLE_TYPE (GstCLMixerPad, gst_cl_mixer_pad, GST, CL_MIXER_PAD, GstPad)

struct _GstCLMixerPadClass {
  GstPadClass parent_class;
};

/* What the main stream is doing, as far as the other pads care. */
typedef enum {
  GST_CL_MAIN_STARTING, /* there is no context yet, so they wait */
  GST_CL_MAIN_RUNNING,
  GST_CL_MAIN_ENDED,
  GST_CL_MAIN_FLUSHING, /* as starting, and the main thread must not wait */
} GstCLMainState;

typedef enum {
  GST_CL_PICK_READY, /* with a picture or without */
  GST_CL_PICK_SKIP, /* a required picture has not come yet */
  GST_CL_PICK_END, /* the output ends with this pad */
  GST_CL_PICK_MISSING, /* a required picture will never come */
  GST_CL_PICK_FLUSHING,
} GstCLPick;

/* Before the pad is added to the element of @bridge. */
void gst_cl_mixer_pad_attach (GstCLMixerPad *pad, GstCLBridge *bridge);

void gst_cl_mixer_pad_set_main_state (GstCLMixerPad *pad, GstCLMainState state);

/* For a pad that the element cannot work without, whatever `required` says. */
void gst_cl_mixer_pad_set_essential (GstCLMixerPad *pad);

/* Lets a live stream run ahead by more pictures, since it cannot wait. */
void gst_cl_mixer_pad_set_live (GstCLMixerPad *pad, gboolean live);

/* Whether the stream was one picture, which has no times to seek to. */
gboolean gst_cl_mixer_pad_is_still (GstCLMixerPad *pad);

/* Chooses the picture for the running @time. It waits for the stream to get that far, until
 * @deadline in g_get_monotonic_time ()'s terms, or without limit for -1. */
GstCLPick gst_cl_mixer_pad_pick (GstCLMixerPad *pad, GstClockTime time, gint64 deadline);

/* What was chosen, or NULL. Only for the main thread, and good until it picks again. */
const GstCLFrame *gst_cl_mixer_pad_get_frame (GstCLMixerPad *pad);

/* Lets go of the device, once neither thread runs. */
void gst_cl_mixer_pad_reset (GstCLMixerPad *pad);
