/* Pictures that are formulas: drawing one into a buffer, and comparing a frame with one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/video/video.h>
#include <math.h>

/* The size of the checks' frames. It is wide enough for the kernels that real video gets. */
#define WIDTH 320
#define HEIGHT 240

/* A sample of a video. Components are Y, U, V, A or R, G, B, A, each in its own grid. */
typedef struct {
  gint c, x, y, frame;
} Spot;

/* The code value at a spot. As an expected result it need not be whole, and NAN matches any. */
typedef gdouble (*Pattern) (Spot at);

/* Two unrelated fields of noise, from 0 to 255. They are the same in every run. */
gdouble noise (Spot at);
gdouble other_noise (Spot at);

/* The side of a component of the checks' 4:2:0 frames, whose luma has @length. */
gint side_in_420 (gint c, gint length);

/* @pattern in such a frame, @right and @down from @at. The edges repeat. */
gdouble neighbour (Pattern pattern, Spot at, gint right, gint down);

/* @pattern at (@x, @y), mixed from the four samples around. */
gdouble bilinear (Pattern pattern, Spot at, gdouble x, gdouble y);

/* Flat squares, whose insides do not depend on how chroma is resampled. For a spot in 4:2:0, these
 * give the noise of its square for the component @c, and whether it is far from the edges. */
#define PATCH_SIDE 16
gdouble patch_noise (Spot at, gint c);
gboolean is_inside_patch (Spot at);

/* Frame number @frame of @pattern, in system memory, for a format of 8-bit or 16-bit words. */
GstBuffer *pattern_draw (Pattern pattern, const GstVideoInfo *info, gint frame);

/* How frames differ from what was expected. All zeros are its start. */
typedef struct {
  guint64 n_compared, n_wrong;
  Spot worst;
  gdouble worst_value, worst_expected;
} Difference;

/* Adds the samples of @sample to @difference. FALSE if they cannot be read. */
gboolean pattern_compare (
    Pattern expected, gdouble tolerance, GstSample *sample, gint frame, Difference *difference);
