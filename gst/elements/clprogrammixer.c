/* clprogrammixer: runs a user's kernel on several streams.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "gst/cl/base/mixer.h"
#include "programfilter.h"
#include "programpad.h"

G_DECLARE_FINAL_TYPE (GstCLProgramMixer, gst_cl_program_mixer, GST, CL_PROGRAM_MIXER, GstCLMixer)

struct _GstCLProgramMixer {
  GstCLMixer parent;
  GstCLUserProgram program;
};

DEFINE_PROGRAM_ELEMENT (clprogrammixer, GstCLProgramMixer, gst_cl_program_mixer, GST_TYPE_CL_MIXER)
#define PROGRAM(object) (&GST_CL_PROGRAM_MIXER (object)->program)
#define PARENT_CLASS ((GstCLAggregatorClass *) gst_cl_program_mixer_parent_class)

static GstFlowReturn
render (GstCLMixer *mixer, GstBuffer *input, GstBuffer **output)
{
  return gst_cl_program_render (
      PROGRAM (mixer), mixer->pads, GST_CL_MIXER_SEGMENT (mixer), input, output);
}

static void
flushed (GstCLAggregator *aggregator, GstCLAggregatorPad *pad)
{
  if (pad == aggregator->first)
    gst_cl_user_program_forget_previous (PROGRAM (aggregator));
  PARENT_CLASS->flushed (aggregator, pad);
}

static gboolean
stop (GstAggregator *aggregator)
{
  gst_cl_user_program_stop (PROGRAM (aggregator));
  return PARENT_CLASS->parent_class.stop (aggregator);
}

static void
finalize (GObject *object)
{
  gst_cl_user_program_finalize (PROGRAM (object));
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_cl_program_mixer_class_init (GstCLProgramMixerClass *klass)
{
  GstCLAggregatorClass *base_class = &klass->parent_class.parent_class;

  DESCRIBE (klass, "program mixer", "Filter/Editor", "Runs your OpenCL kernel on several streams");
  gst_cl_user_program_install (G_OBJECT_CLASS (klass));
  gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), "input_%u", GST_PAD_SINK,
      GST_PAD_REQUEST, GST_CL_FORMATS_ALL, gst_cl_program_pad_get_type ());
  G_OBJECT_CLASS (klass)->finalize = finalize;
  base_class->parent_class.stop = stop;
  base_class->transform_caps = gst_cl_free_size;
  base_class->fixate_caps = gst_cl_program_fixate_caps;
  base_class->flushed = flushed;
  klass->parent_class.render = render;
}

static void
gst_cl_program_mixer_init (GstCLProgramMixer *self)
{
  GST_CL_MIXER_STATE (self)->uses_images = TRUE;
  gst_cl_user_program_init (&self->program, GST_CL_MIXER_STATE (self), FALSE);
}
