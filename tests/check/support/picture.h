/* A video frame as plain numbers, for references to compute on.
 *
 * Components are Y, U, V, A or R, G, B, A whatever their order in memory, each at its own
 * (subsampled) size. Samples are code values: 0 to 1023 for P010. They need not be whole. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  GstVideoInfo info;
  guint32 seed; /* of the random picture that this one is or came from; only for messages */
  int n_components;
  int width[GST_VIDEO_MAX_COMPONENTS];
  int height[GST_VIDEO_MAX_COMPONENTS];
  double *samples[GST_VIDEO_MAX_COMPONENTS];
} Picture;

#define COMPONENT_ALPHA 3

/* The sample in column @x and row @y of component @c, to read or to assign. */
#define SAMPLE(picture, c, x, y) ((picture)->samples[c][(gsize) (y) * (picture)->width[c] + (x)])

/* Declares @c, @x and @y, and runs the next statement for each sample. */
#define FOR_EACH_SAMPLE(picture, c, x, y) \
  for (int (c) = 0; (c) < (picture)->n_components; (c)++) \
    for (int (y) = 0; (y) < (picture)->height[c]; (y)++) \
      for (int (x) = 0; (x) < (picture)->width[c]; (x)++)

GstVideoInfo video_info_of (const GstCaps *caps);

/* All zeros, at 25 frames/s. @fields is NULL, or more caps: "colorimetry=bt709,framerate=0/1". */
Picture *picture_new (GstVideoFormat format, int width, int height, const char *fields);
Picture *picture_new_for_info (const GstVideoInfo *info);

/* Noise over every code value, those outside the legal range too. */
Picture *picture_new_random (
    GstVideoFormat format, int width, int height, const char *fields, guint32 seed);

Picture *picture_copy (const Picture *picture);
void picture_free (Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, picture_free)

void picture_fill (Picture *picture, int c, double value);

/* Adds the ordered dither that elements use where depth is lost. */
void picture_dither (Picture *picture);

/* The largest code value of a component. */
double picture_max (const Picture *picture, int c);

/* SAMPLE (), with the edges repeated outside the picture. */
double picture_clamped (const Picture *picture, int c, int x, int y);

/* A component, interpolated linearly between its samples at their siting. @x and @y count pixels,
 * with their centres at whole numbers. */
double picture_interpolate (const Picture *picture, int c, double x, double y);
