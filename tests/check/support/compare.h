/* Comparing pictures. */
#pragma once

#include "picture.h"

/* For an expected value that was not rounded: the nearest code, or either of two at a near tie. */
#define TOLERANCE_ROUNDING 0.55

/* Fails unless format and size agree and no sample is more than @tolerance code values off. An
 * expected NAN matches anything. The message gives the case (printf arguments), seed, format, size,
 * the first wrong sample and how many there are. */
#define assert_pictures_close(actual, expected, tolerance, ...) \
  assert_pictures_close_at (__FILE__, __LINE__, actual, expected, tolerance, __VA_ARGS__)
#define assert_pictures_equal(actual, expected, ...) \
  assert_pictures_close (actual, expected, 0, __VA_ARGS__)

void assert_pictures_close_at (const char *file, int line, const Picture *actual,
    const Picture *expected, double tolerance, const char *case_format, ...) G_GNUC_PRINTF (6, 7);

/* Peak signal-to-noise ratio of one component in dB; INFINITY if it is the same in both. */
double picture_psnr (const Picture *a, const Picture *b, int c);
