/* What clprogram and clprogrammixer share: a filter that runs a user's kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "programfilter.h"

#include "gst/cl/fixate.h"
#include "gst/ops/convert.h"
#include "programpad.h"

#define PROGRAM(object) (&((GstCLProgramFilter *) (object))->program)
#define PARENT_CLASS(object) \
  g_type_class_peek (GST_IS_CL_MIXER (object) ? GST_TYPE_CL_MIXER : GST_TYPE_CL_FILTER)
#define BRIDGE(object) (PROGRAM (object)->bridge)

static guint
count_inputs (GstCLFilter *filter)
{
  return 1 + (GST_IS_CL_MIXER (filter) ? gst_cl_mixer_get_pads (GST_CL_MIXER (filter))->len : 0);
}

/* The pad of an @input other than the main one, which is 0. */
static gpointer
get_pad (GstCLFilter *filter, guint input)
{
  return gst_cl_mixer_get_pads (GST_CL_MIXER (filter))->pdata[input - 1];
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  guint count = count_inputs (filter);
  const GstCLFrame **inputs = g_newa (const GstCLFrame *, count);
  gboolean *is_data = g_newa (gboolean, count);

  for (guint i = 0; i < count; i++) {
    const GstCLFrame *other = i > 0 ? gst_cl_mixer_pad_get_frame (get_pad (filter, i)) : NULL;

    inputs[i] = other ? other : in;
    is_data[i] = other && gst_cl_program_pad_is_data (get_pad (filter, i));
  }
  return gst_cl_user_program_run (
      PROGRAM (filter), (GstCLUserCall){ out, inputs, is_data, count }, error);
}

static gboolean
lacks_input (GstCLFilter *filter)
{
  for (guint i = 1; i < count_inputs (filter); i++) {
    if (!gst_cl_mixer_pad_get_frame (get_pad (filter, i)))
      return TRUE;
  }
  return FALSE;
}

static gboolean
can_pass (GstCLFilter *filter)
{
  return gst_cl_is_like (&BRIDGE (filter)->sink->info, &BRIDGE (filter)->src->info);
}

static gboolean
only_reads (GstCLFilter *filter)
{
  return !gst_cl_user_plan_has (PROGRAM (filter)->plan, GST_CL_GETS_OUTPUT) &&
      !lacks_input (filter) && can_pass (filter);
}

/* A kernel cannot run without one of its inputs, so the frame passes if it can. */
static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  return lacks_input (filter) && can_pass (filter) ? GST_CL_WORK_NONE : GST_CL_WORK_NEW_FRAME;
}

static GstFlowReturn
generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  GstCLFilter *filter = GST_CL_FILTER (trans);
  GstFlowReturn flow = GST_FLOW_ERROR;

  if (!trans->queued_buf)
    return GST_FLOW_OK;
  if (!gst_cl_user_program_update (PROGRAM (trans), count_inputs (filter), &trans->segment,
          GST_BUFFER_PTS (trans->queued_buf)))
    gst_clear_buffer (&trans->queued_buf);
  else if (only_reads (filter))
    flow = gst_cl_render_unchanged (BRIDGE (trans), g_steal_pointer (&trans->queued_buf),
        (GstCLRenderFunc) process, filter, output);
  else
    flow = GST_BASE_TRANSFORM_CLASS (PARENT_CLASS (trans))->generate_output (trans, output);
  *output = gst_cl_user_program_finish (PROGRAM (trans), *output, &trans->segment);
  return flow;
}

/* Formats that were agreed for RGB sampling hold for the rest of the stream. */
static gboolean
may_convert (GstCLFilter *filter)
{
  GstCLBridge *bridge = BRIDGE (filter);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&bridge->lock);

  return g_atomic_int_get (&PROGRAM (filter)->as_rgb) ||
      (bridge->sink->info.width > 0 && bridge->src->info.width > 0 &&
          bridge->sink->info.finfo != bridge->src->info.finfo);
}

/* An element upstream that can give downstream's format is offered no other, since a converter
 * there knows more of colour than a kernel's images do. */
static GstCaps *
transform_caps (GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GstBaseTransformClass *parent = PARENT_CLASS (trans);
  GstCaps *same = parent->transform_caps (trans, direction, caps, filter);

  if (!may_convert (GST_CL_FILTER (trans)) ||
      (direction == GST_PAD_SRC && filter && !gst_caps_is_empty (same)))
    return same;

  g_autoptr (GstCaps) plain = gst_cl_caps_to_plain (caps);
  g_autoptr (GstCaps) any = gst_cl_caps_without (
      plain, "format", "colorimetry", "chroma-site", GST_CL_MASTERING, GST_CL_LIGHT_LEVEL, NULL);
  return gst_caps_merge (same, parent->transform_caps (trans, direction, any, filter));
}

/* Nothing else that downstream prefers is worth a conversion. */
static GstCaps *
keep_format (GstBaseTransform *trans, GstPadDirection direction, GstCaps *incaps, GstCaps *outcaps)
{
  GstBaseTransformClass *parent = PARENT_CLASS (trans);
  g_autoptr (GstCaps) same = parent->transform_caps (trans, direction, incaps, outcaps);

  if (!gst_caps_is_empty (same))
    gst_caps_replace (&outcaps, same);
  return parent->fixate_caps (trans, direction, incaps, outcaps);
}

static void
fixate_caps (GstCLFilter *filter, GstCaps *incaps, GstCaps *outcaps)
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

static gboolean
sink_event (GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    gst_cl_user_program_forget_previous (PROGRAM (trans));
  return GST_BASE_TRANSFORM_CLASS (PARENT_CLASS (trans))->sink_event (trans, event);
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_user_program_stop (PROGRAM (filter));
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_user_program_set_property (PROGRAM (object), id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_cl_user_program_get_property (PROGRAM (object), id, value, spec);
}

static void
finalize (GObject *object)
{
  gst_cl_user_program_finalize (PROGRAM (object));
  G_OBJECT_CLASS (PARENT_CLASS (object))->finalize (object);
}

void
gst_cl_program_filter_class_init (GstCLFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_cl_user_program_install (object_class);
  transform_class->sink_event = sink_event;
  transform_class->generate_output = generate_output;
  transform_class->transform_caps = transform_caps;
  transform_class->fixate_caps = keep_format;
  gst_cl_filter_class_allow_resizing (klass);
  klass->fixate_caps = fixate_caps;
  klass->prepare = prepare;
  klass->process = process;
  klass->stop = stop;
}

void
gst_cl_program_filter_init (GstCLProgramFilter *self)
{
  GstCLBridge *bridge = gst_cl_filter_get_bridge (GST_CL_FILTER (self));

  bridge->uses_images = TRUE;
  gst_cl_user_program_init (&self->program, bridge, FALSE);
}
