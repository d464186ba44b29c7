/* The frames around the one that a filter works on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "history.h"

typedef struct {
  GstEvent *event;
  guint64 n_frames_before;
} HeldEvent;

gboolean
gst_cl_history_is_in_use (GstCLHistory *self)
{
  return self->frames.length > 0 || g_atomic_int_get (&self->n_past) > 0 ||
      g_atomic_int_get (&self->n_future) > 0;
}

const GstCLFrame *
gst_cl_history_peek (GstCLHistory *self, gint distance)
{
  gint index = (gint) self->current + distance;

  return index >= 0 ? g_queue_peek_nth (&self->frames, index) : NULL;
}

const GstCLFrame *
gst_cl_history_get_ready (GstCLHistory *self)
{
  gint last = self->is_draining ? 0 : g_atomic_int_get (&self->n_future);

  return gst_cl_history_peek (self, last) ? gst_cl_history_peek (self, 0) : NULL;
}

void
gst_cl_history_advance (GstCLHistory *self)
{
  self->current += !self->repeats;
  self->n_processed += !self->repeats;
  self->is_repeating = self->repeats;
  self->repeats = FALSE;
  for (; (gint) self->current > g_atomic_int_get (&self->n_past); self->current--)
    gst_cl_frame_free (g_queue_pop_head (&self->frames));
}

gboolean
gst_cl_history_hold_event (GstCLHistory *self, GstEvent *event)
{
  HeldEvent held = { event, self->n_processed + self->frames.length - self->current };

  if (held.n_frames_before == self->n_processed && self->events.length == 0)
    return FALSE;
  g_queue_push_tail (&self->events, g_memdup2 (&held, sizeof held));
  return TRUE;
}

GstEvent *
gst_cl_history_pop_event (GstCLHistory *self)
{
  const HeldEvent *next = g_queue_peek_head (&self->events);

  if (!next || next->n_frames_before > self->n_processed)
    return NULL;

  g_autofree HeldEvent *held = g_queue_pop_head (&self->events);
  return held->event;
}

void
gst_cl_history_clear (GstCLHistory *self)
{
  self->n_processed += self->frames.length - self->current;
  g_queue_clear_full (&self->frames, (GDestroyNotify) gst_cl_frame_free);
  self->current = 0;
  self->is_draining = self->repeats = self->is_repeating = FALSE;
}
