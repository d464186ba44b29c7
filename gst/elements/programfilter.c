/* What clprogram and clprogrammixer share: a filter that runs a user's kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "programfilter.h"

#define PROGRAM(object) (&((GstCLProgramFilter *) (object))->program)
#define PARENT_CLASS(object) \
  g_type_class_peek (GST_IS_CL_MIXER (object) ? GST_TYPE_CL_MIXER : GST_TYPE_CL_FILTER)

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GPtrArray *pads = GST_IS_CL_MIXER (filter) ? gst_cl_mixer_get_pads (GST_CL_MIXER (filter)) : NULL;
  guint count = 1 + (pads ? pads->len : 0);
  const GstCLFrame **inputs = g_newa (const GstCLFrame *, count);

  for (guint i = 0; i < count; i++) {
    const GstCLFrame *other = i > 0 ? gst_cl_mixer_pad_get_frame (pads->pdata[i - 1]) : NULL;

    inputs[i] = other ? other : in;
  }
  return gst_cl_user_program_run (PROGRAM (filter), filter,
      (GstCLUserCall){ out, NULL, inputs, count }, &GST_BASE_TRANSFORM (filter)->segment,
      GST_BUFFER_PTS (in->buffer), error);
}

/* A kernel cannot run without one of its inputs, so the frame passes if it can. */
static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GPtrArray *pads = GST_IS_CL_MIXER (filter) ? gst_cl_mixer_get_pads (GST_CL_MIXER (filter)) : NULL;
  const GstCLBridge *bridge = gst_cl_filter_get_bridge (filter);

  for (guint i = 0; pads && i < pads->len; i++) {
    if (!gst_cl_mixer_pad_get_frame (pads->pdata[i]) &&
        bridge->sink->info.width == bridge->src->info.width &&
        bridge->sink->info.height == bridge->src->info.height)
      return GST_CL_WORK_NONE;
  }
  return GST_CL_WORK_NEW_FRAME;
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
  gst_cl_user_program_set_property (PROGRAM (object), object, id, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_cl_user_program_get_property (PROGRAM (object), object, id, value);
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

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_cl_user_program_install (object_class);
  GST_BASE_TRANSFORM_CLASS (klass)->sink_event = sink_event;
  gst_cl_filter_class_allow_resizing (klass);
  klass->prepare = prepare;
  klass->process = process;
  klass->stop = stop;
}

void
gst_cl_program_filter_init (GstCLProgramFilter *self)
{
  gst_cl_filter_get_bridge (GST_CL_FILTER (self))->uses_images = TRUE;
}
