/* Building a user's effect as its settings and its files change, beside the stream.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "usereditor.h"

#include "gst/ops/usersource.h"

#define WATCH_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)

/* Leaves @effect alone if there is nothing new to build. */
static gboolean
build (GstCLUserEditor *self, const GstCLUserSettings *settings, gboolean if_saved,
    GstCLUserEffect **effect, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (!settings->location && !settings->code)
    return self->is_optional || if_saved ||
        GST_CL_REFUSE (
            error, "There is no kernel to run. Set the property \"location\" or \"code\"");

  g_autofree gchar *source = gst_cl_user_source_load (settings->location, settings->code, &failure);
  g_autofree gchar *stamps = gst_cl_user_settings_stamp_textures (settings);
  g_autofree gchar *seen = g_strconcat (source ? source : failure->message, stamps, NULL);
  if (if_saved && g_strcmp0 (seen, self->seen) == 0)
    return TRUE;
  g_free (self->seen);
  self->seen = g_steal_pointer (&seen);

  if (source)
    *effect = gst_cl_user_effect_new (self->context, settings, source, self->latest, &failure);
  if (*effect)
    return TRUE;
  g_set_error_literal (error, GST_RESOURCE_ERROR,
      source ? GST_RESOURCE_ERROR_SETTINGS : GST_RESOURCE_ERROR_OPEN_READ, failure->message);
  gst_cl_user_settings_prefix_error (settings, error);
  return FALSE;
}

/* Under the editor's lock. */
static gboolean
load (GstCLUserEditor *self, GError **error)
{
  g_autoptr (GstCLUserEffect) effect = NULL;

  GST_OBJECT_LOCK (self->owner);
  g_auto (GstCLUserSettings) settings = gst_cl_user_settings_copy (&self->settings);
  gboolean is_edited = self->is_building = self->is_edited;
  self->is_edited = FALSE;
  GST_OBJECT_UNLOCK (self->owner);

  gboolean ok = build (self, &settings, !is_edited, &effect, error);

  GST_OBJECT_LOCK (self->owner);
  g_autoptr (GstCLUserEffect) old = effect ? self->latest : NULL;
  if (effect)
    self->latest = g_steal_pointer (&effect);
  self->is_building = FALSE;
  GST_OBJECT_UNLOCK (self->owner);
  return ok;
}

void
gst_cl_user_editor_warn (GstCLUserEditor *self, const GError *error)
{
  GST_ELEMENT_WARNING (self->owner, RESOURCE, SETTINGS,
      ("The last good kernel and values play on. %s", error->message), (NULL));
}

static void
reload (gpointer data, gpointer unused)
{
  GstCLUserEditor *self = data;
  g_autoptr (GError) error = NULL;

  g_mutex_lock (&self->lock);
  gboolean ok = !self->context || load (self, &error);
  g_mutex_unlock (&self->lock);
  if (!ok)
    gst_cl_user_editor_warn (self, error);
}

/* The notice comes once all the properties of one g_object_set () are in. */
static void
follow_settings (GstElement *owner, GParamSpec *spec, GstCLUserEditor *self)
{
  GST_OBJECT_LOCK (owner);
  gboolean is_edited = self->is_edited;
  GST_OBJECT_UNLOCK (owner);
  if (is_edited)
    reload (self, NULL);
}

void
gst_cl_user_editor_init (GstCLUserEditor *self, GstElement *owner)
{
  self->owner = owner;
  g_mutex_init (&self->lock);
  g_signal_connect (owner, "notify", G_CALLBACK (follow_settings), self);
}

void
gst_cl_user_editor_finalize (GstCLUserEditor *self)
{
  gst_cl_user_settings_clear (&self->settings);
  g_mutex_clear (&self->lock);
}

gboolean
gst_cl_user_editor_start (GstCLUserEditor *self, GstCLContext *context, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  GST_OBJECT_LOCK (self->owner);
  self->is_edited = TRUE;
  GST_OBJECT_UNLOCK (self->owner);
  self->context = context;
  if (!load (self, error))
    self->context = NULL;
  return self->context != NULL;
}

void
gst_cl_user_editor_stop (GstCLUserEditor *self)
{
  if (self->watcher)
    g_thread_pool_free (g_steal_pointer (&self->watcher), TRUE, TRUE);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GST_OBJECT_LOCK (self->owner);
  g_autoptr (GstCLUserEffect) latest = g_steal_pointer (&self->latest);
  GST_OBJECT_UNLOCK (self->owner);
  g_clear_pointer (&self->seen, g_free);
  self->context = NULL;
}

static void
look_at_files (GstCLUserEditor *self)
{
  if (g_get_monotonic_time () < self->next_look)
    return;
  self->next_look = g_get_monotonic_time () + WATCH_INTERVAL;
  if (!self->watcher)
    self->watcher = g_thread_pool_new (reload, NULL, 1, FALSE, NULL);
  if (g_thread_pool_unprocessed (self->watcher) == 0)
    g_thread_pool_push (self->watcher, self, NULL);
}

gboolean
gst_cl_user_editor_poll (GstCLUserEditor *self, GstCLUserEffect **effect, gboolean *is_building)
{
  GST_OBJECT_LOCK (self->owner);
  gboolean is_new = self->latest != *effect, watch = self->watch;
  g_autoptr (GstCLUserEffect) old = is_new ? *effect : NULL;
  if (is_new)
    *effect = gst_cl_user_effect_ref (self->latest);
  *is_building = self->is_edited || self->is_building;
  GST_OBJECT_UNLOCK (self->owner);
  if (watch)
    look_at_files (self);
  return is_new;
}
