/* Knowing when the work on an in-order queue has ended, with few events.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "backlog.h"
#include "queue.h"

G_BEGIN_DECLS

/* An event costs nearly half a launch, so commands get none. Whoever has submitted work takes a
 * stamp from the backlog, which is free, and only who needs that work to have ended turns the stamp
 * into an event. The stamp 0 stands for no work. */
typedef struct _GstCLTimeline GstCLTimeline;

typedef struct {
  guint64 stamp;
  cl_event event;
} GstCLThrottle;

void gst_cl_throttle_clear (GstCLThrottle *throttle);

/* With @polls, waits sleep between looks at the event, since GPU drivers spin a core instead. */
GstCLTimeline *gst_cl_timeline_new (GstCLQueue *queue, GstCLBacklog *backlog, gboolean polls);
void gst_cl_timeline_free (GstCLTimeline *timeline);

/* A new reference to a flushed event that follows the work of @stamp, or NULL if that has ended. */
gboolean gst_cl_timeline_fence (
    GstCLTimeline *timeline, guint64 stamp, cl_event *fence, GError **error);

gboolean gst_cl_timeline_wait (GstCLTimeline *timeline, guint64 stamp, GError **error);

/* Waits for all that has been submitted so far. */
gboolean gst_cl_timeline_finish (GstCLTimeline *timeline, GError **error);

/* Waits for all that the driver has on @queue, which may be any, and keeps nobody out of it. */
gboolean gst_cl_timeline_wait_queue (GstCLTimeline *timeline, GstCLQueue *queue, GError **error);

/* Waits for the work that came before the previous call with @throttle. */
gboolean gst_cl_timeline_throttle (
    GstCLTimeline *timeline, GstCLThrottle *throttle, GError **error);

/* The same for the backlog's thread, as its GstCLPaceFunc. */
gboolean gst_cl_timeline_pace (GstCLTimeline *timeline, GError **error);

/* Waits for a flushed @event of any queue, if it is not NULL, and clears it. */
gboolean gst_cl_timeline_wait_event (GstCLTimeline *timeline, cl_event *event, GError **error);

/* Whether a wait has failed, after which nothing in the OpenCL context can be trusted. */
gboolean gst_cl_timeline_is_lost (GstCLTimeline *timeline);

G_END_DECLS
