/* cllut: a look from a .cube file.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/convert.h"
#include "gst/ops/cube.h"

/* As in lut.clh. */
enum {
  HAS_CURVES = 1,
  HAS_CUBE = 2,
  IS_TRILINEAR = 4,
};

GST_CL_DEFINE_ENUM (interpolation, "GstCLLutInterpolation",
    { 0, "Between four entries, so that greys come from greys alone", "tetrahedral" },
    { IS_TRILINEAR, "Between eight entries", "trilinear" })

G_DECLARE_FINAL_TYPE (GstCLLut, gst_cl_lut, GST, CL_LUT, GstCLFilter)

struct _GstCLLut {
  GstCLFilter parent;
  GValue location;
  struct {
    gint interpolation;
    gdouble strength;
    guint version; /* counts how often the location was set */
  } settings, current;

  guint loaded_version;
  GstCLCubeTable curves, volume;
  GstCLDeviceArray table;
};

DEFINE_ELEMENT (cllut, GstCLLut, gst_cl_lut, GST_TYPE_CL_FILTER)
#define SELF GstCLLut

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLLut *self = GST_CL_LUT (filter);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  self->current = self->settings;
  return g_value_get_string (&self->location) && self->current.strength > 0 ? GST_CL_WORK_NEW_FRAME
                                                                            : GST_CL_WORK_NONE;
}

static gboolean
load (GstCLLut *self, GstCLQueue *queue, GError **error)
{
  g_autofree gchar *path = NULL;
  g_auto (GstCLCube) cube = { 0 };

  g_object_get (self, "location", &path, NULL);
  if (path && !gst_cl_cube_read (&cube, path, FALSE, error)) {
    g_prefix_error (error, "Cannot use the look \"%s\": ", path);
    return FALSE;
  }
  self->curves = cube.curves;
  self->volume = cube.volume;
  self->loaded_version = self->current.version;
  return !path ||
      gst_cl_device_array_set (
          &self->table, queue, cube.entries, cube.n_entries * sizeof (cl_float4), error);
}

/* Seven values, as lut.clh reads them. */
static void
describe_table (const GstCLCubeTable *table, gfloat *values)
{
  values[3] = table->size - 1.0f;
  for (guint c = 0; table->size > 0 && c < 3; c++) {
    values[c] = values[3] / (table->most[c] - table->least[c]);
    values[4 + c] = -table->least[c] * values[c];
  }
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLLut *self = GST_CL_LUT (filter);

  if ((self->table.queue != in->queue || self->loaded_version != self->current.version) &&
      !load (self, in->queue, error))
    return FALSE;

  GstCLStage stage = { GST_CL_STAGE_LUT, { [15] = self->current.strength }, &self->table, "LUT",
    (self->curves.size ? HAS_CURVES : 0) |
        (self->volume.size ? HAS_CUBE | self->current.interpolation : 0) };
  describe_table (&self->curves, stage.values);
  describe_table (&self->volume, stage.values + 8);

  GstVideoInfo rgb = gst_cl_as_rgb (&in->info);
  GstCLColour colour = gst_cl_colour_through (&in->info, &rgb, stage, &out->info);
  return gst_cl_recolour (out, in, &colour, error);
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_device_array_clear (&GST_CL_LUT (filter)->table);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_set_field (object, id, value, spec);
  GST_OBJECT_LOCK (object);
  GST_CL_LUT (object)->settings.version += id == FIELD_ID (location);
  GST_OBJECT_UNLOCK (object);
}

static void
finalize (GObject *object)
{
  g_value_unset (&GST_CL_LUT (object)->location);
  G_OBJECT_CLASS (gst_cl_lut_parent_class)->finalize (object);
}

static void
gst_cl_lut_class_init (GstCLLutClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  FIELD (location,
      g_param_spec_string ("location", "location",
          "A 1D or 3D .cube file, which is read again whenever this is set", NULL,
          PROPERTY_FLAGS | G_PARAM_CONSTRUCT));
  CHOICE (settings.interpolation, "interpolation", "How to read between a 3D table's entries",
      interpolation_get_type (), 0);
  NUMBER (
      double, settings.strength, "strength", "From the input at 0 to the whole look at 1", 0, 1, 1);
  DESCRIBE (klass, "look-up table", "Filter/Effect", "Grades with a .cube file");
  filter_class->prepare = prepare;
  filter_class->process = process;
  filter_class->stop = stop;
}

static void
gst_cl_lut_init (GstCLLut *self)
{
}
