/* What clprogram and clprogrammixer share: a filter that runs a user's kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "element.h"
#include "gst/cl/mixer.h"
#include "userprogram.h"

/* The instance of both. They have different parents, and a mixer's struct adds nothing to a
 * filter's. */
typedef struct {
  GstCLMixer parent;
  GstCLUserProgram program;
} GstCLProgramFilter;

void gst_cl_program_filter_class_init (GstCLFilterClass *klass);
void gst_cl_program_filter_init (GstCLProgramFilter *self);
