/* clprogram: runs a user's kernel on each frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "programfilter.h"

typedef GstCLProgramFilter GstCLProgram;
typedef GstCLFilterClass GstCLProgramClass;
GType gst_cl_program_get_type (void);

DEFINE_PROGRAM_ELEMENT (clprogram, GstCLProgram, gst_cl_program, GST_TYPE_CL_FILTER)

static void
gst_cl_program_class_init (GstCLProgramClass *klass)
{
  DESCRIBE (klass, "program", "Filter/Effect", "Runs your OpenCL kernel on each frame");
  gst_cl_program_filter_class_init (klass);
}

static void
gst_cl_program_init (GstCLProgram *self)
{
  gst_cl_program_filter_init (self);
}
