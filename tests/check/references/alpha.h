/* Weighting colour by alpha, and pictures that show whether it was done. */
#pragma once

#include "support/picture.h"

/* Packed RGB, packed YUV, and planar with subsampled chroma. */
#define N_ALPHA_FORMATS 3
extern const GstVideoFormat alpha_formats[N_ALPHA_FORMATS];

/* How much a sample counts when samples are combined: the mean alpha of its pixels from 0 to 1, and
 * next to nothing if they are clear. Alpha itself, and a format without it, count 1. The edges
 * repeat. */
double reference_weight (const Picture *picture, int c, int x, int y);

/* A weight below this comes from clear pixels alone. */
#define HIDDEN_WEIGHT 1e-20

/* A mean that is being added up. It starts as zeros. */
typedef struct {
  double sum, weight;
} Mean;

void mean_add (Mean *mean, const Picture *picture, int c, int x, int y, double share);
double mean_of (Mean mean);

/* Noise, in which patches are clear and others opaque if the format has alpha. */
Picture *picture_new_patchy (
    GstVideoFormat format, int width, int height, const char *fields, guint32 seed);

/* Gives every sample that no visible pixel has the value 0. */
void picture_zero_hidden (Picture *picture);

/* Makes @picture white where it is visible, and all zeros where it is clear. */
void picture_make_white_on_clear (Picture *picture);

/* Fails unless some of @picture is visible, and all of that is white. */
void assert_visible_is_white (const Picture *picture, const char *name);
