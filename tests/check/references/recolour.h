/* What an element that only changes each pixel's colour should give. */
#pragma once

#include "support/picture.h"

/* Changes R'G'B' and alpha, all from 0 to 1, in place. */
typedef void (*Recolour) (double rgba[4], gconstpointer data);

/* Where the output's chroma is subsampled too, a sample serves all its pixels and then gets their
 * mean. Clamped, and not rounded. */
Picture *reference_recolour (
    const Picture *input, const GstVideoInfo *output, Recolour recolour, gconstpointer data);

/* Between the R'G'B' of @transfer and that of SDR, on which highlights are above 1. */
void signal_to_sdr (GstVideoTransferFunction transfer, double rgb[3]);
void signal_from_sdr (GstVideoTransferFunction transfer, double rgb[3]);
