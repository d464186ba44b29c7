/* A further input of clprogrammixer.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/base/mixerpad.h"

G_DECLARE_FINAL_TYPE (GstCLProgramPad, gst_cl_program_pad, GST, CL_PROGRAM_PAD, GstCLMixerPad)

gboolean gst_cl_program_pad_is_data (GstCLProgramPad *pad);
