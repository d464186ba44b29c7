/* clunsharp: an unsharp mask.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/separable.h"

G_DECLARE_FINAL_TYPE (GstCLUnsharp, gst_cl_unsharp, GST, CL_UNSHARP, GstCLFilter)

struct _GstCLUnsharp {
  GstCLFilter parent;
  struct {
    gint size[2];
    gdouble amount[2];
  } settings, current; /* luma, then chroma */
  gint radii[4];
  GstCLSeparable mask;
};

DEFINE_ELEMENT (clunsharp, GstCLUnsharp, gst_cl_unsharp, GST_TYPE_CL_FILTER)
#define SELF GstCLUnsharp

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLUnsharp *self = GST_CL_UNSHARP (filter);
  const GstCLBridge *bridge = gst_cl_filter_get_bridge (filter);
  const GstVideoInfo *info = &bridge->sink->info;

  SNAPSHOT (self);
  self->mask.components = 0;
  for (guint c = 0; c < MIN (GST_VIDEO_INFO_N_COMPONENTS (info), 3); c++) {
    guint kind = c > 0 && GST_VIDEO_INFO_IS_YUV (info);

    self->mask.amounts.s[c] = self->current.amount[kind];
    self->radii[c] = self->current.amount[kind] != 0 ? self->current.size[kind] / 2 : 0;
    self->mask.components |= (self->radii[c] > 0) << c;
  }
  self->mask.radius_x = self->mask.radius_y = MAX (self->radii[0], self->radii[1]);
  if (!self->mask.components)
    return GST_CL_WORK_NONE;
  return gst_cl_separable_is_one_pass (&self->mask, bridge->context, info) ? GST_CL_WORK_NEW_FRAME
                                                                           : GST_CL_WORK_IN_PLACE;
}

/* A binomial coefficient, over the one in the middle. */
static gdouble
weigh (gconstpointer radii, guint component, gint distance)
{
  gint radius = ((const gint *) radii)[component];
  gdouble weight = 1;

  for (gint i = 0; i < distance; i++)
    weight *= (gdouble) (radius - i) / (radius + i + 1);
  return weight;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLUnsharp *self = GST_CL_UNSHARP (filter);

  return gst_cl_separable_set_weights (&self->mask, out->context, weigh, self->radii, error) &&
      gst_cl_separable_run (&self->mask, out, in,
          (GstVideoRectangle){ 0, 0, in->info.width, in->info.height }, error);
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_separable_clear (&GST_CL_UNSHARP (filter)->mask);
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
  self->mask.sharpens = TRUE;
  self->mask.passes = 1;
}
