/* What cltranspose should give. */
#pragma once

#include "support/picture.h"

/* In the order of FFmpeg's numbers. */
typedef enum {
  DIR_CCLOCK_FLIP,
  DIR_CLOCK,
  DIR_CCLOCK,
  DIR_CLOCK_FLIP,
  N_DIRS
} Dir;

/* Samples move unchanged, except that a 4:2:2 chroma sample is the mean, not rounded, of the chroma
 * of the two pixels that it comes to cover. */
Picture *reference_transpose (const Picture *input, Dir dir);
