/* clnlmeans: removes noise by non-local means.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/alpha.h"

G_DECLARE_FINAL_TYPE (GstCLNlMeans, gst_cl_nl_means, GST, CL_NL_MEANS, GstCLFilter)

struct _GstCLNlMeans {
  GstCLFilter parent;
  struct {
    gdouble strength;
    gint patch_size, research_size;
    guint planes;
  } settings, current;
};

DEFINE_ELEMENT (clnlmeans, GstCLNlMeans, gst_cl_nl_means, GST_TYPE_CL_FILTER)
#define SELF GstCLNlMeans

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLNlMeans *self = GST_CL_NL_MEANS (filter);

  SNAPSHOT (self);
  return self->current.planes && self->current.strength > 0 && self->current.research_size > 1
      ? GST_CL_WORK_NEW_FRAME
      : GST_CL_WORK_NONE;
}

/* The planes from @first to before @end. */
static gboolean
denoise (GstCLNlMeans *self, const GstCLFrame *in, const GstCLFrame *out, guint first, guint end,
    GError **error)
{
  GstCLLaunch *launch = gst_cl_weighted_launch_new (in, "cl/nlmeans.cl", "denoise");
  const GstCLDevice *device = out->context->device;
  const gboolean is_weighted = gst_cl_needs_weighting (&in->info);
  const gint patch = self->current.patch_size / 2;
  /* A work item's tile, as nlmeans.cl describes it. */
  const gint tall = !device->has_few_registers ? 8 : is_weighted ? 2 : 4;
  const gint wide = device->is_cpu || device->has_few_registers || patch < 3 || is_weighted ? 1 : 2;
  /* The least leaves some columns beside the widest patch. */
  gint group = CLAMP (device->max_group_size, 32, 128);
  gint useful = wide * group - 2 * GST_ROUND_UP_N (patch, wide), rows = 0;
  /* A patch whose squared differences add up to (10 × strength)² codes has the weight 1/e. */
  gdouble spread = MAX (10 * self->current.strength, 0.01) / 255;

  for (guint p = first; p < end; p++)
    rows += (gst_cl_layout_height (&in->layout, p, in->info.height) + tall - 1) / tall;
  gst_cl_launch_define (launch, "PLANES", (1 << end) - (1 << first));
  gst_cl_launch_define (launch, "PATCH", patch);
  gst_cl_launch_define (launch, "ROWS", tall);
  gst_cl_launch_define (launch, "WIDE", wide);
  gst_cl_launch_define (launch, "GROUP", group);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_int (launch, self->current.research_size / 2);
  gst_cl_launch_float (launch, 1 / (G_LN2 * spread * spread));
  gst_cl_launch_int (launch, self->current.planes);
  gst_cl_launch_set_group (launch, group, 1);
  return gst_cl_launch_run (launch,
      (gst_cl_layout_width (&in->layout, first, in->info.width) + useful - 1) / useful * group,
      rows, error);
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  /* It takes all the planes to fill a GPU, and a CPU builds one at a time much faster. */
  guint at_once = out->context->device->is_cpu ? 1 : in->layout.n_planes;

  for (guint p = 0; p < in->layout.n_planes; p += at_once) {
    if (!denoise (GST_CL_NL_MEANS (filter), in, out, p, p + at_once, error))
      return FALSE;
  }
  return TRUE;
}

static void
gst_cl_nl_means_class_init (GstCLNlMeansClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  NUMBER (double, settings.strength, "strength", "How unlike two patches may be and still be mixed",
      0, 30, 1);
  NUMBER (int, settings.patch_size, "patch-size",
      "The side of the patches that are compared; an even one counts as the next odd", 1, 21, 7);
  NUMBER (int, settings.research_size, "research-size",
      "The side of the square that is searched for like patches", 1, 99, 15);
  PLANES (settings.planes, PLANES_COLOUR);
  DESCRIBE (klass, "non-local means", "Filter/Effect", "Removes noise");
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_nl_means_init (GstCLNlMeans *self)
{
}
