/* clunsharp: an unsharp mask.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/alpha.h"
#include "gst/ops/separable.h"

#define LUMA 1

typedef struct {
  GstCLSeparable mask;
  gint radii[4]; /* of each component */
} Step;

G_DECLARE_FINAL_TYPE (GstCLUnsharp, gst_cl_unsharp, GST, CL_UNSHARP, GstCLFilter)

struct _GstCLUnsharp {
  GstCLFilter parent;
  struct {
    gint size[2];
    gdouble amount[2];
  } settings, current; /* luma, then chroma */
  Step steps[2];
  gboolean has_two_steps; /* luma, then chroma */
  GstCLFrame *between;
};

DEFINE_ELEMENT (clunsharp, GstCLUnsharp, gst_cl_unsharp, GST_TYPE_CL_FILTER)
#define SELF GstCLUnsharp

/* Makes @step sharpen the components in @wanted that the settings change. */
static void
plan_step (const GstCLUnsharp *self, Step *step, const GstVideoInfo *info, guint wanted)
{
  GstCLSeparable *mask = &step->mask;

  mask->sharpens = TRUE;
  mask->passes = 1;
  mask->components = 0;
  for (guint c = 0; c < MIN (GST_VIDEO_INFO_N_COMPONENTS (info), 3); c++) {
    guint kind = c > 0 && GST_VIDEO_INFO_IS_YUV (info);
    gboolean changes = (wanted >> c & 1) && self->current.amount[kind] != 0;

    mask->amounts.s[c] = self->current.amount[kind];
    step->radii[c] = changes ? self->current.size[kind] / 2 : 0;
    mask->components |= (step->radii[c] > 0) << c;
  }
  mask->radius_x = mask->radius_y = MAX (step->radii[0], step->radii[1]);
  for (guint c = 0; c < 4 && gst_cl_needs_weighting (info); c++)
    step->radii[c] = mask->radius_x;
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLUnsharp *self = GST_CL_UNSHARP (filter);
  const GstCLElementState *state = gst_cl_filter_get_state (filter);
  const GstVideoInfo *info = &state->sink->info;
  const GstCLSeparable *mask = &self->steps[0].mask;

  SNAPSHOT (self);
  plan_step (self, &self->steps[0], info, PLANES_COLOUR);
  /* A mask blurs alpha at one size, and colour can be weighted only at that size. */
  self->has_two_steps = gst_cl_needs_weighting (info) && GST_VIDEO_INFO_IS_YUV (info) &&
      mask->components == PLANES_COLOUR && self->current.size[0] / 2 != self->current.size[1] / 2;
  if (self->has_two_steps) {
    plan_step (self, &self->steps[0], info, LUMA);
    plan_step (self, &self->steps[1], info, PLANES_COLOUR & ~LUMA);
  }
  for (guint i = 0; i < 2; i++)
    gst_cl_separable_watch_radii (
        &self->steps[i].mask, self, (const gchar *[]){ "luma-size", "chroma-size", NULL });
  if (!mask->components)
    return GST_CL_WORK_NONE;
  return gst_cl_separable_is_one_pass (mask, state->context, info) ? GST_CL_WORK_NEW_FRAME
                                                                   : GST_CL_WORK_IN_PLACE;
}

/* A binomial coefficient, over the one in the middle. */
static gdouble
weigh (gconstpointer radii, guint axis, guint component, gint distance)
{
  gint radius = ((const gint *) radii)[component];
  gdouble weight = 1;

  for (gint i = 0; i < distance; i++)
    weight *= (gdouble) (radius - i) / (radius + i + 1);
  return weight;
}

static gboolean
run_step (Step *step, const GstCLFrame *out, const GstCLFrame *in, GError **error)
{
  return gst_cl_separable_set_weights (&step->mask, out->queue, weigh, step->radii, error) &&
      gst_cl_separable_run (&step->mask, out, in,
          (GstVideoRectangle){ 0, 0, in->info.width, in->info.height }, error);
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLUnsharp *self = GST_CL_UNSHARP (filter);

  if (!self->has_two_steps)
    return run_step (&self->steps[0], out, in, error);
  return gst_cl_frame_ensure_scratch (&self->between, in->queue, &in->info, NULL, FALSE, error) &&
      run_step (&self->steps[0], self->between, in, error) &&
      run_step (&self->steps[1], out, self->between, error);
}

static void
stop (GstCLFilter *filter)
{
  GstCLUnsharp *self = GST_CL_UNSHARP (filter);

  gst_cl_separable_clear (&self->steps[0].mask);
  gst_cl_separable_clear (&self->steps[1].mask);
  g_clear_pointer (&self->between, gst_cl_frame_free);
}

static void
gst_cl_unsharp_class_init (GstCLUnsharpClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  NUMBER (int, settings.size[0], "luma-size",
      "The side of the blur for luma or RGB; an even one counts as the next odd", 1, 63, 5);
  NUMBER (double, settings.amount[0], "luma-amount",
      "Sharpens luma or RGB, or if negative blurs it", -10, 10, 1);
  NUMBER (
      int, settings.size[1], "chroma-size", "The same for chroma, in its own samples", 1, 63, 5);
  NUMBER (double, settings.amount[1], "chroma-amount", "The same for chroma", -10, 10, 0);
  DESCRIBE (klass, "unsharp mask", "Filter/Effect", "Sharpens or softens");
  filter_class->prepare = prepare;
  filter_class->process = process;
  filter_class->stop = stop;
}

static void
gst_cl_unsharp_init (GstCLUnsharp *self)
{
}
