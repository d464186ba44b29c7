/* Knowing when the work on an in-order queue has ended, with few events.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "error.h"

G_BEGIN_DECLS

/* An event costs nearly half a launch, so commands get none. Whoever has enqueued work takes a
 * stamp, which is free, and only who needs that work to have ended turns the stamp into an event.
 */
typedef struct _GstCLTimeline GstCLTimeline;

/* 0 stands for no work, and this for all that has been enqueued when the stamp is used. */
#define GST_CL_STAMP_NOW G_MAXUINT64

/* With @polls, waits sleep between looks at the event, since GPU drivers spin a core instead. */
GstCLTimeline *gst_cl_timeline_new (cl_command_queue queue, gboolean polls);
void gst_cl_timeline_free (GstCLTimeline *timeline);

/* Stands for all that has been enqueued so far. */
guint64 gst_cl_timeline_stamp (GstCLTimeline *timeline);

/* A new reference to a flushed event that follows the work of @stamp, or NULL if that has ended. */
gboolean gst_cl_timeline_fence (
    GstCLTimeline *timeline, guint64 stamp, cl_event *fence, GError **error);

gboolean gst_cl_timeline_wait (GstCLTimeline *timeline, guint64 stamp, GError **error);

/* Waits for a flushed @event of any queue, if it is not NULL, and clears it. */
gboolean gst_cl_timeline_wait_event (GstCLTimeline *timeline, cl_event *event, GError **error);

/* Whether a wait has failed, after which nothing in the OpenCL context can be trusted. */
gboolean gst_cl_timeline_is_lost (GstCLTimeline *timeline);

G_END_DECLS
