/* A pipeline that is fed and emptied by hand, and that remembers its first failure.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/gst.h>

#define FRAME_RATE 25

typedef struct {
  GstElement *pipeline, *sink;
  GstElement *element; /* the one named "e", if there is one */
  GError *error; /* After one, nothing more is pushed or pulled. */
  GError *warning; /* the first from `element` */
  gboolean is_stuck;
} Run;

/* Parses "DESCRIPTION ! appsink", which is given as printf arguments. */
Run *run_new (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
void run_free (Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Run, run_free)

/* Makes that the run's error, unless it has one. */
void run_fail (Run *run, const gchar *format, ...) G_GNUC_PRINTF (2, 3);

/* Links an appsrc with @caps to the pad @pad_name of the element @element_name. The pipeline owns
 * it. NULL after a failure. */
GstElement *run_add_source (
    Run *run, const gchar *element_name, const gchar *pad_name, GstCaps *caps);

void run_start (Run *run);

/* Takes @buffer, and sends it as frame number @frame. NULL ends the stream. */
void run_push (Run *run, GstElement *source, GstBuffer *buffer, gint frame);

/* The next output, or NULL at the end or after a failure. */
GstSample *run_pull (Run *run);

/* Prints the message of @error as the rest of a line. */
void print_message (const GError *error);
