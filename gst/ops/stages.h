/* Colour operations as stages, which a kernel runs between its fetch and its store.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"
#include "gst/cl/memory/devicearray.h"

/* As in stages.clh. The function of each kind says what its values and its table hold. */
typedef enum {
  GST_CL_STAGE_SCALE = 1, /* a matrix with only a diagonal */
  GST_CL_STAGE_MATRIX,
  GST_CL_STAGE_DECODE_POWER, /* a matrix, and a curve to linear light */
  GST_CL_STAGE_DECODE_PQ,
  GST_CL_STAGE_DECODE_HLG,
  GST_CL_STAGE_ENCODE_POWER, /* a curve from linear light, and a matrix */
  GST_CL_STAGE_ENCODE_PQ,
  GST_CL_STAGE_ENCODE_HLG,
  GST_CL_STAGE_TONES,
  GST_CL_STAGE_BALANCE,
  GST_CL_STAGE_LUT,
  GST_CL_STAGE_KEY,
  GST_CL_STAGE_RESHAPE,
} GstCLStageKind;

typedef struct {
  GstCLStageKind kind;
  gfloat values[16];
  const GstCLDeviceArray *table; /* or NULL */
  /* Optional. A macro that specialises the stage, so its value must not come from a slider. */
  const gchar *define;
  gint definition;
} GstCLStage;

#define GST_CL_MAX_STAGES 7

/* The way from one frame's samples to another's. All zeros leave the samples as they are. */
typedef struct {
  guint n_stages;
  GstCLStage stages[GST_CL_MAX_STAGES];
} GstCLColour;

void gst_cl_colour_add (GstCLColour *colour, GstCLStage stage);
void gst_cl_colour_append (GstCLColour *colour, const GstCLColour *more);

/* Whether it is at most one matrix; and whether that makes each component of itself alone. */
gboolean gst_cl_colour_is_matrix (const GstCLColour *colour);
gboolean gst_cl_colour_only_scales (const GstCLColour *colour);

/* The sources that a kernel with COLOUR_PARAMETERS starts with, and those arguments. */
#define GST_CL_STAGE_SOURCES \
  "cl/colour.clh cl/tones.clh cl/balance.clh cl/lut.clh cl/chromakey.clh cl/reshape.clh " \
  "cl/stages.clh "
void gst_cl_launch_colour (GstCLLaunch *launch, const GstCLColour *colour);
