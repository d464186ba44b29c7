/* The inputs that an output frame shows, and where.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scene.h"

#include "metas.h"

typedef struct {
  GstPad *pad;
  GstBuffer *buffer; /* whose metas are yet to be merged */
  GstVideoInfo info;
  GstCLCoordinateMap coordinates;
} Input;

#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

static void
clear_input (gpointer data)
{
  Input *input = data;

  gst_object_unref (input->pad);
  gst_clear_buffer (&input->buffer);
}

static GArray *
inputs_new (void)
{
  GArray *inputs = g_array_new (FALSE, FALSE, sizeof (Input));

  g_array_set_clear_func (inputs, clear_input);
  return inputs;
}

void
gst_cl_scene_init (GstCLScene *self)
{
  g_mutex_init (&self->lock);
  self->next = inputs_new ();
  self->shown = inputs_new ();
}

/* Another thread may be reading the list, so it is replaced and never changed. */
static void
show_next (GstCLScene *self, const GstVideoInfo *out)
{
  g_autoptr (GArray) old = self->shown;
  LOCK (self);

  self->shown = self->next;
  self->next = inputs_new ();
  self->out = *out;
}

void
gst_cl_scene_reset (GstCLScene *self)
{
  g_array_set_size (self->next, 0);
  show_next (self, &(GstVideoInfo){ 0 });
}

void
gst_cl_scene_finalize (GstCLScene *self)
{
  g_array_unref (self->next);
  g_array_unref (self->shown);
  g_mutex_clear (&self->lock);
}

void
gst_cl_scene_set_coordinates (GstCLScene *self, const GstCLCoordinateMap *coordinates)
{
  LOCK (self);

  self->coordinates = *coordinates;
}

void
gst_cl_scene_add (GstCLScene *self, GstPad *pad, const GstCLFrame *frame,
    GstCLCoordinateMap coordinates, gboolean merges)
{
  Input input = { gst_object_ref (pad), merges ? gst_buffer_ref (frame->buffer) : NULL, frame->info,
    coordinates };

  g_array_append_val (self->next, input);
}

void
gst_cl_scene_finish (GstCLScene *self, const GstVideoInfo *out, GstBuffer **output)
{
  for (guint i = 0; i < self->next->len; i++) {
    Input *input = &g_array_index (self->next, Input, i);

    if (input->buffer && *output) {
      *output = gst_buffer_make_writable (*output);
      gst_cl_metas_merge (
          &(GstCLMove){ input->buffer, &input->info, out, &input->coordinates }, *output);
    }
    gst_clear_buffer (&input->buffer);
  }
  if (self->next->len > 0 || self->shown->len > 0)
    show_next (self, out);
}

static gboolean
get_pointer (GstEvent *event, gdouble *x, gdouble *y)
{
  return GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION &&
      gst_navigation_event_get_coordinates (event, x, y);
}

/* Takes @event. */
static GstEvent *
move_pointer (GstEvent *event, gdouble x, gdouble y)
{
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event, x, y);
  return event;
}

GstEvent *
gst_cl_scene_map_event (
    GstCLScene *self, const GstVideoInfo *in, const GstVideoInfo *out, GstEvent *event)
{
  gdouble x, y;

  if (in->width == 0 || out->width == 0 || !get_pointer (event, &x, &y))
    return event;

  g_mutex_lock (&self->lock);
  GstCLCoordinateMap coordinates = self->coordinates;
  g_mutex_unlock (&self->lock);
  gst_cl_coordinate_map_trace (&coordinates, in, out, &x, &y);
  return move_pointer (event, x, y);
}

gboolean
gst_cl_scene_send_event (GstCLScene *self, GstEvent *event, gboolean *was_handled)
{
  gdouble x, y;

  *was_handled = FALSE;
  if (!get_pointer (event, &x, &y))
    return FALSE;

  g_mutex_lock (&self->lock);
  g_autoptr (GArray) shown = g_array_ref (self->shown);
  GstVideoInfo out = self->out;
  g_mutex_unlock (&self->lock);

  for (guint i = 0; i < shown->len; i++) {
    const Input *input = &g_array_index (shown, Input, i);
    gdouble u = x, v = y;

    if (gst_cl_coordinate_map_trace (&input->coordinates, &input->info, &out, &u, &v))
      *was_handled |= gst_pad_push_event (input->pad, move_pointer (gst_event_ref (event), u, v));
  }
  return TRUE;
}
