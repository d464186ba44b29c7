/* cldeshake: steadies a shaking camera.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/motion.h"

#define MAX_SMOOTHING 120

/* Shares of the frame's side; the last two are for each frame. */
#define TIGHTEST_CROP 0.75
#define TIGHTENING 0.002
#define RELAXING 0.0002

GST_CL_DEFINE_ENUM (crop, "GstCLDeshakeCrop", { TRUE, "Zoom in as far as hides them", "adaptive" },
    { FALSE, "Repeat the edge's pixels", "none" })

G_DECLARE_FINAL_TYPE (GstCLDeshake, gst_cl_deshake, GST, CL_DESHAKE, GstCLFilter)

struct _GstCLDeshake {
  GstCLFilter parent;
  struct {
    gint smoothing;
    gboolean crops, tripod;
  } settings, current;
  GstCLMotionFinder finder;
  GArray *steps; /* of the frames before this one, this one, and those that wait */
  gint index;
  GstCLMotion since_start; /* of the scene */
  gdouble crop;
};

DEFINE_ELEMENT (cldeshake, GstCLDeshake, gst_cl_deshake, GST_TYPE_CL_FILTER)
#define SELF GstCLDeshake

static gboolean
receive (GstCLFilter *filter, const GstCLFrame *frame, const GstCLFrame *previous, GError **error)
{
  GstCLDeshake *self = GST_CL_DESHAKE (filter);
  GstCLStep step;

  if (!previous) {
    g_array_set_size (self->steps, 0);
    self->index = -1;
  }
  if (!gst_cl_find_motion (&self->finder, frame, !previous, &step, error))
    return FALSE;
  g_array_append_val (self->steps, step);
  return TRUE;
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLDeshake *self = GST_CL_DESHAKE (filter);

  SNAPSHOT (self);
  gst_cl_filter_set_coordinates (filter, &(GstCLCoordinateMap){ .warp = NULL });
  if (!gst_cl_filter_peek_frame (filter, 0))
    return GST_CL_WORK_NONE;
  if (self->index == MAX_SMOOTHING)
    g_array_remove_index (self->steps, 0);
  else
    self->index++;

  const GstCLStep *step = &g_array_index (self->steps, GstCLStep, self->index);
  self->since_start =
      step->starts_scene ? GST_CL_NO_MOTION : gst_cl_motion_then (self->since_start, step->motion);
  self->crop = step->starts_scene ? 1 : self->crop;
  return self->current.tripod || self->current.smoothing > 0 ? GST_CL_WORK_NEW_FRAME
                                                             : GST_CL_WORK_NONE;
}

/* The crop tightens in time for the frames to come, and relaxes too slowly to be seen. */
static gdouble
find_crop (GstCLDeshake *self, const GstVideoInfo *info, GstCLMotion correction)
{
  gdouble crop =
      MIN (self->crop + RELAXING, gst_cl_motion_find_crop (correction, info->width, info->height));

  for (gint i = self->index + 1; !self->current.tripod && i < (gint) self->steps->len &&
       !g_array_index (self->steps, GstCLStep, i).starts_scene;
       i++) {
    gdouble needed = gst_cl_motion_find_crop (
        gst_cl_path_correct (self->steps, i, self->current.smoothing), info->width, info->height);

    crop = MIN (crop, needed + TIGHTENING * (i - self->index));
  }
  return MAX (crop, TIGHTEST_CROP);
}

static void
describe_warp (GstCLFilter *filter, const GstVideoInfo *info, GstCLMotion back)
{
  double complex middle = 0.5 * (info->width + I * info->height);
  double complex a = back.a, b = back.b + middle - a * middle;

  gst_cl_filter_set_coordinates (filter,
      &(GstCLCoordinateMap){ .back.m = { { creal (a), -cimag (a), creal (b) },
                                 { cimag (a), creal (a), cimag (b) } } });
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLDeshake *self = GST_CL_DESHAKE (filter);
  GstCLMotion correction = self->current.tripod
      ? self->since_start
      : gst_cl_path_correct (self->steps, self->index, self->current.smoothing);

  self->crop = self->current.crops ? find_crop (self, gst_cl_frame_get_info (in), correction) : 1;
  correction = gst_cl_motion_then ((GstCLMotion){ self->crop, 0 }, correction);
  describe_warp (filter, &in->info, correction);
  return gst_cl_warp (out, in, correction, error);
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_motion_finder_clear (&GST_CL_DESHAKE (filter)->finder);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gboolean tripod;
  gint smoothing;

  gst_cl_set_field (object, id, value, spec);
  g_object_get (object, "tripod", &tripod, "smoothing", &smoothing, NULL);
  gst_cl_filter_set_window (
      GST_CL_FILTER (object), tripod || smoothing > 0, tripod ? 0 : smoothing);
}

static void
finalize (GObject *object)
{
  g_array_unref (GST_CL_DESHAKE (object)->steps);
  G_OBJECT_CLASS (gst_cl_deshake_parent_class)->finalize (object);
}

static void
gst_cl_deshake_class_init (GstCLDeshakeClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  NUMBER (int, settings.smoothing, "smoothing",
      "The frames on each side that the path is smoothed over, and so the latency", 0,
      MAX_SMOOTHING, 15);
  CHOICE (settings.crops, "crop", "What to do about the edges", crop_get_type (), TRUE);
  SWITCH (settings.tripod, "tripod", "Hold each scene where it began, with no latency", FALSE);
  DESCRIBE (klass, "stabiliser", "Filter/Effect", "Steadies a shaking camera");
  filter_class->receive = receive;
  filter_class->prepare = prepare;
  filter_class->process = process;
  filter_class->stop = stop;
}

static void
gst_cl_deshake_init (GstCLDeshake *self)
{
  self->steps = g_array_new (FALSE, FALSE, sizeof (GstCLStep));
}
