/* What clconvert, cltonemap and clpad should give. */
#pragma once

#include "support/picture.h"

typedef enum {
  METHOD_BILINEAR,
  METHOD_NEAREST,
  METHOD_CATROM,
  METHOD_LANCZOS,
} Method;

/* All zeros are an upright bilinear conversion with no borders. */
typedef struct {
  Method method;
  GstVideoOrientationMethod direction;
  GstVideoRectangle place;
  double border[3]; /* R'G'B' */
  /* Changes light, in nits and in the output's primaries. */
  void (*map_light) (double rgb[3], gconstpointer data);
  gconstpointer data;
} Conversion;

/* Clamped, and not rounded. */
Picture *reference_convert (
    const Picture *input, const GstVideoInfo *output, Conversion conversion);
