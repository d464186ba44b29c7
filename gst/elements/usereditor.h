/* Building a user's effect as its settings and its files change, beside the stream.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/ops/usereffect.h"

/* While the stream plays, a new setting is built in the thread that sets it, and a saved file in a
 * thread of the editor's. What fails there is a warning from the owner. */
typedef struct {
  GstElement *owner;

  /* Under the owner's object lock. Whoever changes the settings sets `is_edited`. */
  GstCLUserSettings settings;
  gboolean watch, is_edited, is_building;
  GstCLUserEffect *latest; /* written under both locks */

  GMutex lock; /* held for a build */
  GstCLContext *context; /* while the stream plays */
  gchar *seen; /* what the files last held, or the error that they gave */
  gboolean is_optional; /* the owner can play without a source */

  /* The streaming thread's. */
  GThreadPool *watcher;
  gint64 next_look;
} GstCLUserEditor;

void gst_cl_user_editor_init (GstCLUserEditor *editor, GstElement *owner);
void gst_cl_user_editor_finalize (GstCLUserEditor *editor);

/* Builds the first effect, and waits for that. */
gboolean gst_cl_user_editor_start (GstCLUserEditor *editor, GstCLContext *context, GError **error);
void gst_cl_user_editor_stop (GstCLUserEditor *editor);

/* For each frame: makes *@effect the latest that was built, and says whether that is another.
 * @is_building tells that new settings are on their way. It never waits for a build. */
gboolean gst_cl_user_editor_poll (
    GstCLUserEditor *editor, GstCLUserEffect **effect, gboolean *is_building);

/* Tells the application that an edit is not followed. */
void gst_cl_user_editor_warn (GstCLUserEditor *editor, const GError *error);
