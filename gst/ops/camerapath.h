/* From a camera's motions to the corrections that steady it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <complex.h>
#include <glib.h>

/* With pixels as complex numbers from the picture's middle, it takes z to az + b. */
typedef struct {
  double complex a, b;
} GstCLMotion;

#define GST_CL_NO_MOTION ((GstCLMotion){ 1, 0 })

/* From the frame before to this one. A frame that starts a scene has none. */
typedef struct {
  GstCLMotion motion;
  gboolean starts_scene;
} GstCLStep;

/* @first, and then @second. */
GstCLMotion gst_cl_motion_then (GstCLMotion first, GstCLMotion second);
GstCLMotion gst_cl_motion_invert (GstCLMotion motion);

/* From the steady picture to that of frame @index of the GstCLSteps in @steps, when the path is
 * smoothed over @reach frames each way. */
GstCLMotion gst_cl_path_correct (const GArray *steps, gint index, gint reach);

/* How far the steady picture has to shrink, from 1 down, so that @correction keeps it inside. */
gdouble gst_cl_motion_find_crop (GstCLMotion correction, gint width, gint height);
