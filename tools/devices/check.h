/* A check: known frames go through an element, and what comes out is compared with a formula.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "pattern.h"
#include "run.h"

/* Fields of caps. Unless they say otherwise, frames are WIDTH×HEIGHT. */
#define NV12 "format=NV12,colorimetry=bt709,chroma-site=mpeg2"
#define RGBA "format=RGBA"
#define RGBX "format=RGBx"
#define HDR10 "format=P010_10LE,colorimetry=bt2100-pq,chroma-site=mpeg2"

typedef struct {
  const gchar *pad, *fields;
  Pattern pattern;
} Input;

typedef struct {
  const gchar *element, *job;
  const gchar *properties; /* and what else follows the element in a launch line */
  Input inputs[3];
  const gchar *output; /* the fields that downstream asks for, and the output must have */
  Pattern expected; /* in plain C, with no code in common with the kernels */
  gdouble tolerance; /* in codes */

  /* The rest may be left out. */
  gint n_frames, n_outputs; /* of each input, and expected; 0 counts as 1 */
  const gchar *before; /* a launch line that takes the first input and feeds the element */
  const gchar *stand_in; /* the element that takes the frames, if the checked one takes none */
  gboolean needs_images;
  /* For what a launch line cannot do: to the element, and to each frame of the first input. */
  void (*set_up) (Run *run);
  void (*annotate) (Run *run, GstBuffer *frame);
} Check;

/* Each list ends in a check with no element. */
extern const Check colour_checks[], filter_checks[], geometry_checks[], mixing_checks[],
    program_checks[];

/* Raw video with @fields, by default at the checks' size and rate. */
GstCaps *caps_with (const gchar *fields);

/* Runs @check to its end. The run has the error, if there was one. */
Run *check_run (const Check *check, Difference *difference);

/* Ends a line with what came of that. TRUE if the pixels were right. */
gboolean print_verdict (const Run *run, const Difference *difference);

/* What a quarter turn to the right makes of noise () in 4:2:0, and the size of that. */
gdouble turned_noise (Spot at);
#define TURNED "format=NV12,width=" G_STRINGIFY (HEIGHT) ",height=" G_STRINGIFY (WIDTH)

/* The codes of limited-range BT.709 for R'G'B' from 0 to 1. */
gdouble encode_bt709 (const gdouble rgb[3], gint c);

/* Patches of HDR10 that lie inside the gamut of BT.709. */
gdouble hdr_patches (Spot at);
