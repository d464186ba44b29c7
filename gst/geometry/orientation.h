/* What turning or mirroring a picture does to its caps, metas and events.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Output pixel (x, y) comes from the input's (u, v) = swap ? (y, x) : (x, y), after which
 * u = in_width - 1 - u if flip_x, and v = in_height - 1 - v if flip_y. */
typedef struct {
  gboolean swap, flip_x, flip_y;
} GstTurn;

/* AUTO and CUSTOM, which name no geometry, give the identity. */
GstTurn gst_turn_from_method (GstVideoOrientationMethod method);

gboolean gst_turn_is_identity (GstTurn turn);

/* Exchanges width and height and inverts the pixel aspect ratio, if @turn swaps. The fields may be
 * ranges, lists or absent. It is its own inverse. */
void gst_turn_structure (GstTurn turn, GstStructure *structure);

/* Where the chroma of @in lies once its samples have been moved, unchanged. A format that a swap
 * has to resample (4:2:2) keeps its siting. */
GstVideoChromaSite gst_turn_chroma_site (GstTurn turn, const GstVideoInfo *in);

/* Maps a position in the output, where pixel n spans n to n + 1, back into the input. */
void gst_turn_point_back (GstTurn turn, gint in_width, gint in_height, gdouble *x, gdouble *y);

/* Maps the part of @rectangle that is inside the input into the output. */
GstVideoRectangle gst_turn_rectangle (
    GstTurn turn, gint in_width, gint in_height, GstVideoRectangle rectangle);

/* Takes an upstream @event, and returns it with the pointer's position mapped back if it has one.
 */
GstEvent *gst_turn_navigation_event (GstTurn turn, gint in_width, gint in_height, GstEvent *event);

/* Adds a region of interest that is @like but for its @place. */
void gst_add_region_like (
    GstBuffer *buffer, const GstVideoRegionOfInterestMeta *like, GstVideoRectangle place);

/* The body of GstBaseTransform's transform_meta: adds a region of interest to @outbuf itself, and
 * returns TRUE for a meta that is still true as it stands. */
gboolean gst_turn_meta (
    GstTurn turn, gint in_width, gint in_height, GstMeta *meta, GstBuffer *outbuf);

/* Warns on the bus if @turn makes columns of the fields of @in. */
void gst_turn_warn_of_fields (GstTurn turn, const GstVideoInfo *in, GstElement *element);

/* Clears the flags that describe fields, if @turn has made columns of their rows. */
void gst_turn_buffer_flags (GstTurn turn, GstBuffer *outbuf);

G_END_DECLS
