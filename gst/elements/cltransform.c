/* cltransform: any angle, zoom and perspective.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <math.h>

#include "element.h"
#include "gst/ops/perspective.h"

#define MAX_SCALE 1000
#define MAX_TRANSLATION 1e6

G_DECLARE_FINAL_TYPE (GstCLTransform, gst_cl_transform, GST, CL_TRANSFORM, GstCLFilter)

struct _GstCLTransform {
  GstCLFilter parent;
  GValue matrix;
  struct {
    gdouble angle, scale[2], translation[2];
    GstCLMethod method;
    guint fill;
  } settings, current;
  /* The streaming thread changes these under the lock, since pointer events read them too. */
  GstCLPerspective back, forward;
  const gchar *complaint; /* about the matrix */
};

DEFINE_ELEMENT (cltransform, GstCLTransform, gst_cl_transform, GST_TYPE_CL_FILTER)
#define SELF GstCLTransform

/* The picture is scaled, turned about its middle as it is displayed, and then moved. */
static GstCLPerspective
describe_settings (const GstCLTransform *self, const GstVideoInfo *info)
{
  const gdouble *scale = self->current.scale, *translation = self->current.translation;
  const gdouble middle[2] = { info->width / 2.0, info->height / 2.0 };
  gdouble cosine = cos (self->current.angle), sine = sin (self->current.angle),
          aspect = (gdouble) info->par_n / info->par_d;
  GstCLPerspective forward = { { { cosine * scale[0], sine * scale[1] / aspect },
      { -sine * scale[0] * aspect, cosine * scale[1] }, { 0, 0, 1 } } };

  for (guint i = 0; i < 2; i++)
    forward.m[i][2] =
        middle[i] + translation[i] - forward.m[i][0] * middle[0] - forward.m[i][1] * middle[1];
  return forward;
}

/* Returns what is wrong with the matrix, if anything is. */
static const gchar *
read_matrix (GstCLTransform *self, const GstVideoInfo *info)
{
  GstCLPerspective back, forward;
  gdouble x = info->width / 2.0, y = info->height / 2.0;

  if (gst_value_array_get_size (&self->matrix) != 9)
    return "must be 9 numbers, such as <1,0,0,0,1,0,0,0,1>";
  for (guint i = 0; i < 9; i++) {
    g_auto (GValue) number = G_VALUE_INIT;

    if (!g_value_transform (
            gst_value_array_get_value (&self->matrix, i), g_value_init (&number, G_TYPE_DOUBLE)))
      return "must be numbers";
    back.m[i / 3][i % 3] = g_value_get_double (&number);
  }
  if (!gst_cl_perspective_invert (&back, &forward))
    return "has no inverse";

  /* Any multiple means the same. This one has the picture's middle in front, where w is 1. */
  gdouble w = back.m[2][0] == 0 && back.m[2][1] == 0 ? 1 / back.m[2][2]
                                                     : gst_cl_perspective_apply (&forward, &x, &y);
  for (guint i = 0; i < 9; i++)
    self->back.m[i / 3][i % 3] = back.m[i / 3][i % 3] * (w != 0 ? w : 1);
  gst_cl_perspective_invert (&self->back, &self->forward);
  return NULL;
}

static gboolean
cover (gpointer data, GstVideoRectangle *rectangle)
{
  GstCLTransform *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));
  gdouble left = GST_CL_MAX_SIZE, top = GST_CL_MAX_SIZE, right = 0, bottom = 0;
  guint n_behind = 0;

  for (guint corner = 0; corner < 4; corner++) {
    gdouble x = rectangle->x + (corner & 1 ? rectangle->w : 0),
            y = rectangle->y + (corner & 2 ? rectangle->h : 0);

    n_behind += gst_cl_perspective_apply (&self->forward, &x, &y) <= 0;
    left = fmin (left, x), top = fmin (top, y), right = fmax (right, x), bottom = fmax (bottom, y);
  }
  /* What reaches behind the viewer has no bounds. */
  if (n_behind > 0)
    left = top = 0, right = bottom = GST_CL_MAX_SIZE;
  rectangle->x = floor (fmax (left, 0));
  rectangle->y = floor (fmax (top, 0));
  rectangle->w = ceil (fmin (right, GST_CL_MAX_SIZE)) - rectangle->x;
  rectangle->h = ceil (fmin (bottom, GST_CL_MAX_SIZE)) - rectangle->y;
  return n_behind < 4;
}

static gboolean
trace (gpointer data, gdouble *x, gdouble *y)
{
  GstCLTransform *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  return gst_cl_perspective_apply (&self->back, x, y) > 0;
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  static const GstCLWarpFuncs warp = { cover, trace };
  /* Shows nothing, for a picture that is scaled to no size. */
  static const GstCLPerspective behind = { { { -1 }, { 0, -1 }, { 0, 0, -1 } } };
  GstCLTransform *self = GST_CL_TRANSFORM (filter);
  const GstVideoInfo *info = &gst_cl_filter_get_state (filter)->sink->info;
  GstCLCoordinateMap coordinates = { .warp = &warp, .warp_data = self };
  gboolean moves = FALSE;

  GST_OBJECT_LOCK (self);
  self->current = self->settings;
  self->complaint = NULL;
  self->forward = describe_settings (self, info);
  if (G_IS_VALUE (&self->matrix) && gst_value_array_get_size (&self->matrix) > 0)
    self->complaint = read_matrix (self, info);
  else if (!gst_cl_perspective_invert (&self->forward, &self->back))
    self->forward = self->back = behind;
  GST_OBJECT_UNLOCK (self);

  if (self->back.m[2][0] == 0 && self->back.m[2][1] == 0 && self->back.m[2][2] > 0) {
    memcpy (coordinates.back.m, self->back.m, sizeof coordinates.back.m);
    coordinates.warp = NULL;
  }
  gst_cl_filter_set_coordinates (filter, &coordinates);
  for (guint i = 0; i < 9; i++)
    moves |= self->back.m[i / 3][i % 3] != (i % 4 == 0);
  return moves || self->complaint ? GST_CL_WORK_NEW_FRAME : GST_CL_WORK_NONE;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLTransform *self = GST_CL_TRANSFORM (filter);

  if (self->complaint)
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "The property \"matrix\" %s", self->complaint);
  return gst_cl_perspective_draw (
      out, in, &self->back, self->current.method, self->current.fill, error);
}

static void
finalize (GObject *object)
{
  g_value_unset (&GST_CL_TRANSFORM (object)->matrix);
  G_OBJECT_CLASS (gst_cl_transform_parent_class)->finalize (object);
}

static void
gst_cl_transform_class_init (GstCLTransformClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  NUMBER (double, settings.angle, "angle", "Turns about the middle, anticlockwise, in radians",
      -G_MAXDOUBLE, G_MAXDOUBLE, 0);
  NUMBER (double, settings.scale[0], "scale-x",
      "Multiplies the width before the turn; below 0 mirrors", -MAX_SCALE, MAX_SCALE, 1);
  NUMBER (
      double, settings.scale[1], "scale-y", "The same for the height", -MAX_SCALE, MAX_SCALE, 1);
  NUMBER (double, settings.translation[0], "translation-x", "Moves right after the turn, in pixels",
      -MAX_TRANSLATION, MAX_TRANSLATION, 0);
  NUMBER (double, settings.translation[1], "translation-y", "Moves down after the turn, in pixels",
      -MAX_TRANSLATION, MAX_TRANSLATION, 0);
  FIELD (matrix,
      gst_param_spec_array ("matrix", "matrix",
          "In place of those: 3×3 numbers, row by row, that lead from the output's pixels to the "
          "input's",
          NULL, PROPERTY_FLAGS));
  SCALING_METHOD (settings.method);
  COLOUR (settings.fill, "fill-color", "The colour where there is no picture", 0);
  DESCRIBE (klass, "transform", "Filter/Effect", "Turns by any angle, zooms, moves and tilts");
  GST_CL_FILTER_CLASS (klass)->prepare = prepare;
  GST_CL_FILTER_CLASS (klass)->process = process;
}

static void
gst_cl_transform_init (GstCLTransform *self)
{
}
