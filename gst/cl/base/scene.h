/* The inputs that an output frame shows, and where.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/coordinatemap.h"
#include "gst/cl/memory/frame.h"

G_BEGIN_DECLS

/* An element says where it puts each input, and metas and pointer events follow that. Only the
 * streaming thread may call these functions, but for those that take an event. */
typedef struct {
  GMutex lock;
  GstCLCoordinateMap coordinates; /* of the input that the output takes its times from */
  GArray *next, *shown; /* the inputs of the frame in hand, and of the last */
  GstVideoInfo out;
} GstCLScene;

void gst_cl_scene_init (GstCLScene *scene);
void gst_cl_scene_reset (GstCLScene *scene);
void gst_cl_scene_finalize (GstCLScene *scene);

void gst_cl_scene_set_coordinates (GstCLScene *scene, const GstCLCoordinateMap *coordinates);

/* The frame in hand shows @frame, which came on @pad, by @coordinates. With @merges, the output
 * gets its metas too. */
void gst_cl_scene_add (GstCLScene *scene, GstPad *pad, const GstCLFrame *frame,
    GstCLCoordinateMap coordinates, gboolean merges);

/* Ends the frame in hand. *@output, a frame of @out, is NULL if it has failed. */
void gst_cl_scene_finish (GstCLScene *scene, const GstVideoInfo *out, GstBuffer **output);

/* Takes an upstream @event, and returns it with any pointer position taken back to the input. */
GstEvent *gst_cl_scene_map_event (
    GstCLScene *scene, const GstVideoInfo *in, const GstVideoInfo *out, GstEvent *event);

/* Gives a pointer @event to each added input that lies under the pointer. Returns FALSE for any
 * other event, and else says in @was_handled whether an input took it. */
gboolean gst_cl_scene_send_event (GstCLScene *scene, GstEvent *event, gboolean *was_handled);

G_END_DECLS
