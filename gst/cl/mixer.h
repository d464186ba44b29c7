/* The base class of elements with a main pad and others beside it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "filter.h"
#include "mixerpad.h"

/* A filter whose thread is the main stream's own. Before each frame it picks the other pads'
 * pictures for that running time. */
#define GST_TYPE_CL_MIXER (gst_cl_mixer_get_type ())
G_DECLARE_DERIVABLE_TYPE (GstCLMixer, gst_cl_mixer, GST, CL_MIXER, GstCLFilter)

struct _GstCLMixerClass {
  GstCLFilterClass parent_class;

  /* Optional. Called when the pictures are picked, and the output can still be renegotiated. */
  void (*picked) (GstCLMixer *mixer);
};

/* Adds the pad of an always template, in the instance's init. The element cannot work without its
 * picture. Not a new reference. */
GstCLMixerPad *gst_cl_mixer_add_pad (GstCLMixer *mixer, const gchar *name);

/* For `prepare` and `process`: the GstCLMixerPads, in the order of the numbers in their names. */
GPtrArray *gst_cl_mixer_get_pads (GstCLMixer *mixer);
