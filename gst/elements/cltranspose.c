/* cltranspose: turns video by a quarter.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/geometry/transposesettings.h"
#include "gst/ops/turn.h"

G_DECLARE_FINAL_TYPE (GstCLTranspose, gst_cl_transpose, GST, CL_TRANSPOSE, GstCLFilter)

struct _GstCLTranspose {
  GstCLFilter parent;
  GstTransposeSettings settings;
  GstTurn turn; /* that the caps describe */
};

DEFINE_ELEMENT (cltranspose, GstCLTranspose, gst_cl_transpose, GST_TYPE_CL_FILTER)

static GstCaps *
transform_caps (GstCLFilter *filter, GstPadDirection direction, GstCaps *caps)
{
  return gst_transpose_settings_transform_caps (
      &GST_CL_TRANSPOSE (filter)->settings, GST_BASE_TRANSFORM (filter), direction, caps);
}

static void
fixate_caps (GstCLFilter *filter, GstCaps *incaps, GstCaps *outcaps)
{
  GstCLTranspose *self = GST_CL_TRANSPOSE (filter);

  self->turn =
      gst_transpose_settings_fixate (&self->settings, GST_BASE_TRANSFORM (filter), incaps, outcaps);
  gst_cl_filter_set_coordinates (filter, &(GstCLCoordinateMap){ self->turn });
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  return GST_CL_TRANSPOSE (filter)->turn.swap ? GST_CL_WORK_NEW_FRAME : GST_CL_WORK_NONE;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  return gst_cl_transpose_frame (out, in, GST_CL_TRANSPOSE (filter)->turn, error);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_transpose_settings_set_property (
      &GST_CL_TRANSPOSE (object)->settings, GST_BASE_TRANSFORM (object), id, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_transpose_settings_get_property (
      &GST_CL_TRANSPOSE (object)->settings, GST_BASE_TRANSFORM (object), id, value);
}

static void
gst_cl_transpose_class_init (GstCLTransposeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  gst_transpose_settings_install (object_class);
  DESCRIBE (
      klass, "transpose", "Filter/Effect", "Turns video by a quarter, with or without a flip");

  filter_class->transform_caps = transform_caps;
  filter_class->fixate_caps = fixate_caps;
  filter_class->prepare = prepare;
  filter_class->process = process;
}

static void
gst_cl_transpose_init (GstCLTranspose *self)
{
}
