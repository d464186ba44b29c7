/* clprogram: runs a user's kernel on each frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "programfilter.h"

G_DECLARE_FINAL_TYPE (GstCLProgram, gst_cl_program, GST, CL_PROGRAM, GstCLFilter)

struct _GstCLProgram {
  GstCLFilter parent;
  GstCLUserProgram program;
};

DEFINE_PROGRAM_ELEMENT (clprogram, GstCLProgram, gst_cl_program, GST_TYPE_CL_FILTER)
#define PROGRAM(object) (&GST_CL_PROGRAM (object)->program)

static GstFlowReturn
generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstBuffer *input = g_steal_pointer (&trans->queued_buf);

  return input ? gst_cl_program_render (PROGRAM (trans), NULL, &trans->segment, input, output)
               : GST_FLOW_OK;
}

static gboolean
sink_event (GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    gst_cl_user_program_forget_previous (PROGRAM (trans));
  return GST_BASE_TRANSFORM_CLASS (gst_cl_program_parent_class)->sink_event (trans, event);
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_user_program_stop (PROGRAM (filter));
}

static void
finalize (GObject *object)
{
  gst_cl_user_program_finalize (PROGRAM (object));
  G_OBJECT_CLASS (gst_cl_program_parent_class)->finalize (object);
}

static void
gst_cl_program_class_init (GstCLProgramClass *klass)
{
  GstCLFilterClass *filter_class = &klass->parent_class;

  DESCRIBE (klass, "program", "Filter/Effect", "Runs your OpenCL kernel on each frame");
  gst_cl_user_program_install (G_OBJECT_CLASS (klass));
  G_OBJECT_CLASS (klass)->finalize = finalize;
  filter_class->parent_class.sink_event = sink_event;
  filter_class->parent_class.generate_output = generate_output;
  filter_class->transform_caps = (gpointer) gst_cl_free_size;
  filter_class->fixate_caps = (gpointer) gst_cl_program_fixate_caps;
  filter_class->stop = stop;
}

static void
gst_cl_program_init (GstCLProgram *self)
{
  GstCLElementState *state = gst_cl_filter_get_state (&self->parent);

  state->uses_images = TRUE;
  gst_cl_user_program_init (&self->program, state, FALSE);
}
