/* What cloverlay should give. */
#pragma once

#include "support/picture.h"

/* The properties of an overlay pad; all zeros are their defaults. */
typedef struct {
  int x, y, width, height;
  double transparency; /* 1 - alpha */
  gboolean premultiplied;
} Placement;

/* "Over" with straight alpha, in the code values of @video and not rounded. A subsampled sample
 * gets the mean of the blends of the pixels that it covers. */
Picture *reference_overlay (const Picture *video, const Picture *overlay, Placement placement);
