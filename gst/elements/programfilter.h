/* What clprogram and clprogrammixer share: a filter that runs a user's kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "element.h"
#include "userprogram.h"

void gst_cl_program_fixate_caps (gpointer element, GstCaps *incaps, GstCaps *outcaps);

/* As gst_cl_render (). @pads are the GstCLProgramPads of the further inputs, or NULL. */
GstFlowReturn gst_cl_program_render (GstCLUserProgram *program, const GPtrArray *pads,
    const GstSegment *segment, GstBuffer *input, GstBuffer **output);
