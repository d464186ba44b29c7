/* Follows rectangles and points through the two maps of a remapping.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/coordinatemap.h"
#include "gst/cl/memory/frame.h"

/* It reads the maps on the host, but only once a region or a pointer asks. */
typedef struct {
  GMutex lock;
  GstBuffer *buffers[2];
  GstVideoInfo infos[2];
  gdouble unit;
  GArray *cells; /* the part of the input that each square of the output takes from */
} GstCLMaps;

/* Their data is a GstCLMaps. */
extern const GstCLWarpFuncs gst_cl_maps_funcs;

void gst_cl_maps_init (GstCLMaps *maps);
void gst_cl_maps_finalize (GstCLMaps *maps);

/* The frames have one size, or are NULL for none. @unit is the pixels in one code. */
void gst_cl_maps_set (
    GstCLMaps *maps, const GstCLFrame *xmap, const GstCLFrame *ymap, gdouble unit);
