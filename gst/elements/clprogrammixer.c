/* clprogrammixer: runs a user's kernel on several streams.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "programfilter.h"
#include "programpad.h"

typedef GstCLProgramFilter GstCLProgramMixer;
typedef GstCLMixerClass GstCLProgramMixerClass;
GType gst_cl_program_mixer_get_type (void);

DEFINE_PROGRAM_ELEMENT (clprogrammixer, GstCLProgramMixer, gst_cl_program_mixer, GST_TYPE_CL_MIXER)

static void
gst_cl_program_mixer_class_init (GstCLProgramMixerClass *klass)
{
  DESCRIBE (klass, "program mixer", "Filter/Editor", "Runs your OpenCL kernel on several streams");
  gst_cl_program_filter_class_init (GST_CL_FILTER_CLASS (klass));
  gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), "input_%u", GST_PAD_SINK,
      GST_PAD_REQUEST, GST_CL_FORMATS_ALL, gst_cl_program_pad_get_type ());
}

static void
gst_cl_program_mixer_init (GstCLProgramMixer *self)
{
  gst_cl_program_filter_init (self);
}
