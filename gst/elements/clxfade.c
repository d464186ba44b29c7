/* clxfade: plays one stream, a transition, and then the rest of another.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "gst/ops/convert.h"
#include "gst/ops/transition.h"
#include "sequencer.h"
#include "userprogram.h"

GST_CL_DEFINE_ENUM (transition, "GstCLTransition", { 0, "Fade", "fade" },
    { 1, "Wipe to the left", "wipeleft" }, { 2, "Wipe to the right", "wiperight" },
    { 3, "Wipe up", "wipeup" }, { 4, "Wipe down", "wipedown" },
    { 5, "Slide to the left", "slideleft" }, { 6, "Slide to the right", "slideright" },
    { 7, "Slide up", "slideup" }, { 8, "Slide down", "slidedown" })

G_DECLARE_FINAL_TYPE (GstCLXfade, gst_cl_xfade, GST, CL_XFADE, GstCLSequencer)

struct _GstCLXfade {
  GstCLSequencer parent;
  struct {
    gint transition;
    GstCLMethod method;
  } settings, current;
  GstCLUserProgram program;
  GstCLFrame *converted[2]; /* each input, as the output has it */
  GstCLConverter converters[2];
  guint lead;
  gfloat progress;
  GstVideoFieldOrder order; /* of the output in hand, or UNKNOWN if it has no fields */
};

DEFINE_PROGRAM_ELEMENT (clxfade, GstCLXfade, gst_cl_xfade, gst_cl_sequencer_get_type ())
#define SELF GstCLXfade
#define PAD(self, input) ((self)->parent.inputs[input].pad)

static GstVideoFieldOrder
find_order (const GstCLFrame *frame)
{
  return gst_cl_find_field_order (&frame->info, frame->buffer);
}

static gboolean
fits_as_it_is (const GstCLXfade *self, const GstCLFrame *frame, const GstVideoInfo *out)
{
  GstVideoRectangle place = gst_cl_fit (&frame->info, out);

  return gst_cl_is_like (&frame->info, out) && place.x == 0 && place.y == 0 &&
      (!self->order || !find_order (frame) || find_order (frame) == self->order);
}

/* Each input may differ from the output in format, colour, size, shape and field order. */
static gboolean
convert (GstCLXfade *self, guint input, const GstCLFrame *out, GError **error)
{
  const GstCLFrame *in = PAD (self, input)->frame;
  GstCLConversion conversion = { .coordinates.place = gst_cl_fit (&in->info, &out->info),
    .method = self->current.method,
    .border = 0xff000000,
    .chooses_fields = self->order && find_order (in) };

  conversion.swaps_fields = (conversion.coordinates.place.y + (find_order (in) != self->order)) % 2;
  return gst_cl_convert_picture (out, in, conversion, &self->converters[input], error);
}

static const GstCLFrame *
conform (GstCLXfade *self, guint input, const GstCLFrame *out, GError **error)
{
  GstCLFrame **converted = &self->converted[input];

  if (fits_as_it_is (self, PAD (self, input)->frame, &out->info))
    return PAD (self, input)->frame;
  return gst_cl_frame_ensure_scratch (converted, out->queue, &out->info, NULL, FALSE, error) &&
          convert (self, input, *converted, error)
      ? *converted
      : NULL;
}

/* The output has the metas of the leading input, and the regions of the other too. */
static void
describe_scene (GstCLXfade *self, GstCLElementState *state)
{
  const GstVideoInfo *out = &state->src->info;
  gboolean slides = self->progress >= 0 && !gst_cl_user_program_is_set (&self->program);

  for (guint i = 0; i < 2; i++) {
    if (i != self->lead && self->progress < 0)
      continue;

    GstVideoRectangle place = gst_cl_fit (&PAD (self, i)->frame->info, out);
    if (slides)
      place = gst_cl_transition_move (place, out, self->current.transition, self->progress, i);
    if (i == self->lead)
      gst_cl_scene_set_coordinates (&state->scene, &(GstCLCoordinateMap){ .place = place });
    gst_cl_scene_add (&state->scene, GST_PAD (PAD (self, i)), PAD (self, i)->frame,
        (GstCLCoordinateMap){ .place = place }, i != self->lead);
  }
}

static gboolean
draw (gpointer data, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLXfade *self = data;

  if (self->progress < 0)
    return convert (self, self->lead, out, error);

  const GstCLFrame *inputs[2] = { conform (self, 0, out, error) };
  inputs[1] = inputs[0] ? conform (self, 1, out, error) : NULL;
  if (!inputs[1])
    return FALSE;
  if (!gst_cl_user_program_is_set (&self->program))
    return gst_cl_draw_transition (
        out, inputs[0], inputs[1], self->current.transition, self->progress, error);
  return gst_cl_user_program_run (&self->program,
      (GstCLUserCall){ out, inputs, .n_inputs = 2, .progress = self->progress }, error);
}

static GstFlowReturn
render (
    GstCLSequencer *sequencer, guint lead, GstClockTime time, gfloat progress, GstBuffer **output)
{
  GstCLXfade *self = GST_CL_XFADE (sequencer);
  GstCLElementState *state = sequencer->parent.state;
  const GstCLFrame *in = PAD (self, lead)->frame;
  const GstVideoInfo *out = &state->src->info;

  SNAPSHOT (self);
  self->lead = lead;
  self->progress = progress;
  self->order = GST_VIDEO_INFO_FIELD_ORDER (out);
  if (!self->order && GST_VIDEO_INFO_IS_INTERLACED (out))
    self->order = find_order (in);
  if (!gst_cl_user_program_update (&self->program, 2, &sequencer->segment, time))
    return GST_FLOW_ERROR;
  describe_scene (self, state);

  gboolean passes = progress < 0 && fits_as_it_is (self, in, out);
  GstFlowReturn flow = gst_cl_render_kept (
      state, in, passes ? GST_CL_WORK_NONE : GST_CL_WORK_NEW_FRAME, draw, self, output);
  if (flow != GST_FLOW_OK)
    return flow;
  *output = gst_buffer_make_writable (*output);
  GST_BUFFER_PTS (*output) = time;
  GST_BUFFER_DTS (*output) = GST_CLOCK_TIME_NONE;
  gst_cl_buffer_set_field_order (*output, self->order);
  *output = gst_cl_user_program_finish (&self->program, *output, &sequencer->segment);
  return GST_FLOW_OK;
}

static void
flushed (GstCLAggregator *aggregator, GstCLAggregatorPad *pad)
{
  gst_cl_user_program_forget_previous (&GST_CL_XFADE (aggregator)->program);
  ((GstCLAggregatorClass *) gst_cl_xfade_parent_class)->flushed (aggregator, pad);
}

static gboolean
stop (GstAggregator *aggregator)
{
  GstCLXfade *self = GST_CL_XFADE (aggregator);

  for (guint i = 0; i < 2; i++) {
    g_clear_pointer (&self->converted[i], gst_cl_frame_free);
    gst_cl_converter_clear (&self->converters[i]);
  }
  gst_cl_user_program_stop (&self->program);
  return GST_AGGREGATOR_CLASS (gst_cl_xfade_parent_class)->stop (aggregator);
}

static void
finalize (GObject *object)
{
  gst_cl_user_program_finalize (&GST_CL_XFADE (object)->program);
  G_OBJECT_CLASS (gst_cl_xfade_parent_class)->finalize (object);
}

static void
gst_cl_xfade_class_init (GstCLXfadeClass *klass)
{
  gst_cl_user_program_install (G_OBJECT_CLASS (klass));
  CHOICE (settings.transition, "transition",
      "The transition, unless `location` or `code` gives a kernel", transition_get_type (),
      GST_CL_TRANSITION_FADE);
  SCALING_METHOD (settings.method);
  DESCRIBE (klass, "transition", "Filter/Editor",
      "Plays one stream, a transition, and then the rest of another");
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_AGGREGATOR_CLASS (klass)->stop = stop;
  klass->parent_class.parent_class.flushed = flushed;
  klass->parent_class.render = render;
}

static void
gst_cl_xfade_init (GstCLXfade *self)
{
  gst_cl_user_program_init (&self->program, self->parent.parent.state, TRUE);
}
