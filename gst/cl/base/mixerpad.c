/* A further input of a GstCLMixer, which supplies a picture for each main frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "mixerpad.h"

#include "enums.h"

enum {
  EOS_REPEAT,
  EOS_PASS,
  EOS_END,
};

GST_CL_DEFINE_ENUM (eos_action, "GstCLEosAction", { EOS_REPEAT, "Keep the last picture", "repeat" },
    { EOS_PASS, "Go on without a picture", "pass" }, { EOS_END, "End the output", "end" })

enum {
  PROP_EOS_ACTION = 1,
  PROP_REQUIRED,
};

G_DEFINE_TYPE (GstCLMixerPad, gst_cl_mixer_pad, gst_cl_aggregator_pad_get_type ())

static gboolean
is_required (GstCLMixerPad *self)
{
  return g_atomic_int_get (&self->required) ||
      GST_PAD_TEMPLATE_PRESENCE (GST_PAD_PAD_TEMPLATE (self)) == GST_PAD_ALWAYS;
}

static GstFlowReturn
take (GstCLMixerPad *self, GstCLQueued next)
{
  GstCLAggregatorPad *pad = &self->parent;

  self->covered = next.end;
  /* A gap must not take a mask away. */
  if (next.is_gap && !is_required (self))
    g_clear_pointer (&pad->frame, gst_cl_frame_free);
  if (next.is_gap)
    return GST_FLOW_OK;
  if (!pad->is_taken && next.start < self->missed)
    gst_cl_element_state_note_late (pad->pad_state->state);
  return gst_cl_aggregator_pad_take (pad);
}

GstFlowReturn
gst_cl_mixer_pad_advance (GstCLMixerPad *self, GstClockTime time, gboolean timeout)
{
  GstCLQueued next;

  while ((next = gst_cl_aggregator_pad_peek (&self->parent)).exists && next.start <= time) {
    GstFlowReturn flow = next.is_outside ? GST_FLOW_OK : take (self, next);

    if (flow != GST_FLOW_OK || (!next.is_outside && next.end > time))
      return flow;
    gst_cl_aggregator_pad_drop (&self->parent);
  }
  if (next.exists || self->covered > time || gst_aggregator_pad_is_eos (&self->parent.parent))
    return GST_FLOW_OK;
  if (!timeout)
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  self->missed = time + 1;
  return GST_FLOW_OK;
}

GstFlowReturn
gst_cl_mixer_pad_decide (GstCLMixerPad *self, GstClockTime time)
{
  gboolean is_over = gst_aggregator_pad_is_eos (&self->parent.parent) && self->covered <= time;
  gint action = g_atomic_int_get (&self->eos_action);
  g_autoptr (GError) error = NULL;

  if (is_over && action == EOS_END)
    return GST_FLOW_EOS;
  self->is_shown = self->parent.frame && !(is_over && action == EOS_PASS);
  if (self->is_shown || !is_required (self))
    return GST_FLOW_OK;
  if (!is_over)
    return GST_CL_FLOW_DROP;
  g_set_error (&error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
      "The pad \"%s\" is required, but its stream has ended and left no picture",
      GST_PAD_NAME (self));
  return gst_cl_element_state_post_error (self->parent.pad_state->state, error);
}

const GstCLFrame *
gst_cl_mixer_pad_get_frame (GstCLMixerPad *self)
{
  return self->is_shown ? self->parent.frame : NULL;
}

void
gst_cl_mixer_pad_release (GstCLMixerPad *self, GstClockTime time)
{
  GstCLQueued next = gst_cl_aggregator_pad_peek (&self->parent);

  if (next.exists && next.end == self->covered && next.end <= time)
    gst_cl_aggregator_pad_drop (&self->parent);
}

static gint *
find_property (GObject *object, guint id)
{
  GstCLMixerPad *self = (GstCLMixerPad *) object;

  return id == PROP_EOS_ACTION ? &self->eos_action : &self->required;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  g_atomic_int_set (find_property (object, id),
      id == PROP_EOS_ACTION ? g_value_get_enum (value) : g_value_get_boolean (value));
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  (id == PROP_EOS_ACTION ? g_value_set_enum : g_value_set_boolean) (
      value, g_atomic_int_get (find_property (object, id)));
}

static void
gst_cl_mixer_pad_class_init (GstCLMixerPadClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  g_object_class_install_property (object_class, PROP_EOS_ACTION,
      g_param_spec_enum ("eos-action", "EOS action", "What to do when this pad's stream ends first",
          eos_action_get_type (), EOS_REPEAT, flags));
  g_object_class_install_property (object_class, PROP_REQUIRED,
      g_param_spec_boolean ("required", "Required",
          "Let no main frame out without this pad's picture", FALSE, flags));
}

static void
gst_cl_mixer_pad_init (GstCLMixerPad *self)
{
}
