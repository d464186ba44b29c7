/* Colour operations as stages, which a kernel runs between its fetch and its store.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "stages.h"

void
gst_cl_colour_add (GstCLColour *self, GstCLStage stage)
{
  g_assert (self->n_stages < GST_CL_MAX_STAGES);
  self->stages[self->n_stages++] = stage;
}

void
gst_cl_colour_append (GstCLColour *self, const GstCLColour *more)
{
  for (guint i = 0; i < more->n_stages; i++)
    gst_cl_colour_add (self, more->stages[i]);
}

gboolean
gst_cl_colour_is_matrix (const GstCLColour *self)
{
  return self->n_stages <= 1 && self->stages[0].kind <= GST_CL_STAGE_MATRIX;
}

gboolean
gst_cl_colour_only_scales (const GstCLColour *self)
{
  return self->n_stages <= 1 && self->stages[0].kind <= GST_CL_STAGE_SCALE;
}

void
gst_cl_launch_colour (GstCLLaunch *launch, const GstCLColour *self)
{
  /* A change of range alone then needs no kernel of its own. */
  static const GstCLColour unchanged = { 1,
    { { GST_CL_STAGE_SCALE, { [0] = 1, [5] = 1, [10] = 1 } } } };
  gint kinds = 0;

  if (self->n_stages == 0)
    self = &unchanged;
  for (guint i = 0; i < self->n_stages; i++) {
    const GstCLStage *stage = &self->stages[i];

    kinds |= stage->kind << 4 * i;
    if (stage->define)
      gst_cl_launch_define (launch, stage->define, stage->definition);
    gst_cl_launch_value (launch, stage->values);
  }
  gst_cl_launch_define (launch, "STAGES", kinds);
  /* Between the values, each pointer would be padded to their size. */
  for (guint i = 0; i < self->n_stages; i++) {
    const GstCLDeviceArray *table =
        self->stages[i].table ? self->stages[i].table : &(GstCLDeviceArray){ 0 };

    gst_cl_launch_value (launch, table->buffer);
  }
}
