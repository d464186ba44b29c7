/* What clprogram and clprogrammixer share: a filter that runs a user's kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "programfilter.h"

#include "gst/cl/format/fixate.h"
#include "gst/ops/convert.h"
#include "programpad.h"

typedef struct {
  GstCLUserProgram *program;
  const GPtrArray *pads;
  guint n_inputs;
} Job;

static gboolean
run (gpointer data, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  const Job *job = data;
  const GstCLFrame **inputs = g_newa (const GstCLFrame *, job->n_inputs);
  gboolean *is_data = g_newa (gboolean, job->n_inputs);

  for (guint i = 0; i < job->n_inputs; i++) {
    const GstCLFrame *other = i > 0 ? gst_cl_mixer_pad_get_frame (job->pads->pdata[i - 1]) : NULL;

    inputs[i] = other ? other : in;
    is_data[i] = other && gst_cl_program_pad_is_data (job->pads->pdata[i - 1]);
  }
  return gst_cl_user_program_run (
      job->program, (GstCLUserCall){ out, inputs, is_data, job->n_inputs }, error);
}

GstFlowReturn
gst_cl_program_render (GstCLUserProgram *program, const GPtrArray *pads, const GstSegment *segment,
    GstBuffer *input, GstBuffer **output)
{
  GstCLElementState *state = program->state;
  Job job = { program, pads, 1 + (pads ? pads->len : 0) };
  gboolean can_pass = gst_cl_is_like (&state->sink->info, &state->src->info), lacks_input = FALSE;
  GstFlowReturn flow;

  if (!gst_cl_user_program_update (program, job.n_inputs, segment, GST_BUFFER_PTS (input))) {
    gst_buffer_unref (input);
    return GST_FLOW_ERROR;
  }
  for (guint i = 1; i < job.n_inputs; i++)
    lacks_input |= !gst_cl_mixer_pad_get_frame (pads->pdata[i - 1]);

  /* A kernel cannot run without one of its inputs, so the frame passes if it can. */
  if (can_pass && lacks_input)
    flow = gst_cl_render (state, input, GST_CL_WORK_NONE, run, &job, output);
  else if (can_pass && !gst_cl_user_plan_has (program->plan, GST_CL_GETS_OUTPUT))
    flow = gst_cl_render_unchanged (state, input, run, &job, output);
  else
    flow = gst_cl_render (state, input, GST_CL_WORK_NEW_FRAME, run, &job, output);
  *output = gst_cl_user_program_finish (program, *output, segment);
  return flow;
}

void
gst_cl_program_fixate_caps (gpointer element, GstCaps *incaps, GstCaps *outcaps)
{
  GstVideoInfo in;

  if (!gst_cl_video_info_from_caps (&in, incaps))
    return;

  GstStructure *out = gst_cl_fixate_format (outcaps, &in);
  gst_cl_fixate_resized (out, &in);
  if (g_strcmp0 (gst_structure_get_string (out, "format"), in.finfo->name) != 0)
    gst_cl_fixate_colour (out, &in);
  gst_cl_fixate_light (out, incaps, &in);
}
