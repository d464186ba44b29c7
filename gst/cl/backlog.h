/* Launches that wait for a busy driver, while the threads that made them go on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "error.h"

G_BEGIN_DECLS

/* A driver takes one call at a time, and threads that take turns at it spend longer in waking each
 * other than in the calls. So a job that finds another being enqueued is left to one thread, which
 * enqueues all such jobs in order. A pipeline that has the driver to itself leaves none. */
typedef struct _GstCLBacklog GstCLBacklog;

/* Enqueues the work of @job, and frees that. */
typedef gboolean (*GstCLEnqueueFunc) (gpointer job, GError **error);

/* Waits until the device has done what was enqueued before the previous call. */
typedef gboolean (*GstCLPaceFunc) (gpointer data, GError **error);

GstCLBacklog *gst_cl_backlog_new (GstCLEnqueueFunc enqueue, GstCLPaceFunc pace, gpointer data);
void gst_cl_backlog_free (GstCLBacklog *backlog);

/* Takes @job, and enqueues it after all that were submitted before. If it @can_wait, that may be
 * after the return, when nobody can be told of a failure but all who use the queue. */
gboolean gst_cl_backlog_submit (
    GstCLBacklog *backlog, gpointer job, gboolean can_wait, GError **error);

/* A number, never 0, that stands for all that has been submitted so far. */
guint64 gst_cl_backlog_stamp (GstCLBacklog *backlog);

/* The latest stamp of which the driver has all the work. */
guint64 gst_cl_backlog_get_enqueued (GstCLBacklog *backlog);

/* Waits until the driver has the work of @stamp. It fails once a job that waited has failed. */
gboolean gst_cl_backlog_wait (GstCLBacklog *backlog, guint64 stamp, GError **error);

/* Must come before any other command on a frame, and before its memory is released. */
gboolean gst_cl_backlog_drain (GstCLBacklog *backlog, GError **error);

/* Drains it for good: no job waits from now on. */
void gst_cl_backlog_close (GstCLBacklog *backlog);

gboolean gst_cl_backlog_has_failed (GstCLBacklog *backlog);

G_END_DECLS
