/* Where an input lands in the output, and what that does to metas and events.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/geometry/orientation.h"

G_BEGIN_DECLS

/* The input is turned, and then scaled into `place`. All zeros mean unturned, filling the output.
 */
typedef struct {
  GstTurn turn;
  GstVideoRectangle place;
} GstCLMapping;

/* Whether the even rows of @in become odd ones. */
gboolean gst_cl_mapping_swaps_fields (const GstCLMapping *mapping, const GstVideoInfo *in);

/* Writes into @out what becomes of the fields of @in. */
void gst_cl_mapping_describe_fields (
    const GstCLMapping *mapping, const GstVideoInfo *in, GstStructure *out);

/* Gives the writable @output the flags and times of @input, and those metas that are still true. */
void gst_cl_mapping_copy_metadata (const GstCLMapping *mapping, const GstVideoInfo *in,
    const GstVideoInfo *out, GstBuffer *input, GstBuffer *output);

/* Takes an upstream @event, and returns it with any pointer position mapped back. */
GstEvent *gst_cl_mapping_map_event (
    const GstCLMapping *mapping, const GstVideoInfo *in, const GstVideoInfo *out, GstEvent *event);

G_END_DECLS
