/* What HDR10+ or Dolby Vision says of one frame, as a meta.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/gst.h>

#define GST_CL_MAX_PIECES 8

/* One piece of a component's reshaping curve, as reshape.clh reads it. */
typedef struct {
  gfloat start; /* the least sample that it is for */
  gfloat is_mmr; /* 1 if it takes all three components, and 0 for a polynomial in its own */
  /* The constant, and then x and x², or for each order Y, U, V, YU, YV, UV and YUV. */
  gfloat terms[1 + 3 * 7];
} GstCLPiece;

/* The way from the samples of Dolby Vision's profile 5 to light. */
typedef struct {
  GstCLPiece pieces[3][GST_CL_MAX_PIECES];
  guint n_pieces[3];
  gfloat least[3], most[3]; /* of the reshaped samples */
  gdouble offsets[3], to_signal[3][3]; /* from those, less the offsets, to PQ signals */
  gdouble to_lms[3][3]; /* from the light of those */
} GstCLReshaping;

typedef struct {
  gdouble peak; /* of the scene, in nits; 0 if it is not known */
  gboolean reshapes;
  GstCLReshaping reshaping;
} GstCLDynamicHdr;

/* The meta has no tags, since decoders drop one that speaks of colour. */
void gst_cl_buffer_add_hdr (GstBuffer *buffer, const GstCLDynamicHdr *hdr);
void gst_cl_buffer_remove_hdr (GstBuffer *buffer);

/* NULL if @buffer has none, or is NULL. */
const GstCLDynamicHdr *gst_cl_buffer_get_hdr (GstBuffer *buffer);
const GstCLReshaping *gst_cl_buffer_get_reshaping (GstBuffer *buffer);
