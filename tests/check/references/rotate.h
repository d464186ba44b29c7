/* What tests/examples/kernels/rotate.cl should give, with an output as large as the input. */
#pragma once

#include "support/picture.h"

/* Not rounded. Samples that come from the input's very edge, where the precision of a device
 * decides between inside and outside, are NAN. */
Picture *reference_rotate (const Picture *input, int index);
