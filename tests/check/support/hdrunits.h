/* Writing the units of H.265 and AV1 that carry HDR10+ and Dolby Vision. */
#pragma once

#include <gst/gst.h>

typedef enum {
  CODING_BYTE_STREAM,
  CODING_HVC1,
  CODING_AV1,
  N_CODINGS
} Coding;

extern const char *const coding_caps[N_CODINGS];

/* Luma has two quadratic pieces, which meet at this code. Cb has a straight line, and Cr a
 * regression of the second order. */
#define RPU_PIVOT 400
typedef struct {
  double luma[2][3], cb[2], cr[15];
} RpuCurves;

/* Profile 5's usual matrices, in 8192ths and in 16384ths. */
extern const int rpu_to_signal[9], rpu_to_lms[9];

/* With @curves it is of profile 5, and else of profile 8. @max_pq counts 4095ths. */
GstBuffer *dolby_unit_new (Coding coding, const RpuCurves *curves, int max_pq);

GstBuffer *hdr10_plus_unit_new (Coding coding, int nits);
