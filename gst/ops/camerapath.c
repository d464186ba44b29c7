/* From a camera's motions to the corrections that steady it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "camerapath.h"

#include <math.h>

GstCLMotion
gst_cl_motion_then (GstCLMotion first, GstCLMotion second)
{
  return (GstCLMotion){ second.a * first.a, second.a * first.b + second.b };
}

GstCLMotion
gst_cl_motion_invert (GstCLMotion motion)
{
  return (GstCLMotion){ 1 / motion.a, -motion.b / motion.a };
}

/* A line is fitted to the motions from this frame to those around it, the nearer counting more. Its
 * slope is a deliberate pan, which a mean would lag behind at the ends of a scene, and its value
 * here is where this frame should have been. */
GstCLMotion
gst_cl_path_correct (const GArray *steps, gint index, gint reach)
{
  gdouble moments[3] = { 1 };
  double complex turns[2] = { 0 }, shifts[2] = { 0 };

  for (gint way = -1; way <= 1; way += 2) {
    GstCLMotion there = GST_CL_NO_MOTION;

    for (gint distance = way; ABS (distance) <= reach; distance += way) {
      gint crossed = index + distance + (way < 0);

      if (crossed < 0 || crossed >= (gint) steps->len ||
          g_array_index (steps, GstCLStep, crossed).starts_scene)
        break;

      GstCLMotion step = g_array_index (steps, GstCLStep, crossed).motion;
      gdouble weight = pow (cos (G_PI_2 * distance / (reach + 1)), 2);

      there = gst_cl_motion_then (there, way < 0 ? gst_cl_motion_invert (step) : step);
      for (gint power = 0; power < 3; power++, weight *= distance) {
        moments[power] += weight;
        if (power < 2) {
          turns[power] += weight * clog (there.a);
          shifts[power] += weight * there.b;
        }
      }
    }
  }

  gdouble determinant = moments[0] * moments[2] - moments[1] * moments[1];
  if (determinant < 1e-9)
    return GST_CL_NO_MOTION;
  return gst_cl_motion_invert (
      (GstCLMotion){ cexp ((moments[2] * turns[0] - moments[1] * turns[1]) / determinant),
          (moments[2] * shifts[0] - moments[1] * shifts[1]) / determinant });
}

gdouble
gst_cl_motion_find_crop (GstCLMotion correction, gint width, gint height)
{
  gdouble along = fabs (creal (correction.a)), across = fabs (cimag (correction.a));

  return MIN (1,
      MIN ((width - 2 * fabs (creal (correction.b))) / (along * width + across * height),
          (height - 2 * fabs (cimag (correction.b))) / (along * height + across * width)));
}
