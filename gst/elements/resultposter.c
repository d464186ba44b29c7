/* Handing a frame's results to the application, as a meta and as a message.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "resultposter.h"

#define META_NAME "GstCLResultsMeta"
#define MESSAGE_NAME "results"

/* A GValue for each number makes a longer array slow, so that goes as its buffer. */
#define MAX_LISTED 4096

/* The stream waits for an application that takes its messages slowly, in a synchronous handler. */
#define MAX_WAITING 32

typedef struct {
  GArray *results;
  GstStructure *fields;
} Parcel;

void
gst_cl_result_poster_register_meta (void)
{
  if (!gst_meta_get_info (META_NAME))
    gst_meta_register_custom (META_NAME, (const gchar *[]){ NULL }, NULL, NULL, NULL);
}

static gboolean
add_field (GstStructure *fields, const GstCLResult *result, GError **error)
{
  const GstCLResultShape *shape = &result->shape;
  const guint8 *bytes = gst_cl_result_wait (result, error);
  GValue array = G_VALUE_INIT;

  if (!bytes)
    return FALSE;
  if (shape->count * shape->type.width <= MAX_LISTED) {
    gst_cl_type_read_array (&shape->type, bytes, shape->count, &array);
    gst_structure_take_value (fields, shape->name, &array);
  } else {
    gst_structure_set (fields, shape->name, GST_TYPE_BUFFER, result->buffer, NULL);
  }
  return TRUE;
}

static void
post (gpointer data, gpointer poster)
{
  GstCLResultPoster *self = poster;
  GstElement *owner = self->state->element;
  g_autofree Parcel *parcel = data;
  g_autoptr (GError) error = NULL;
  gboolean ok = TRUE;

  for (guint i = 0; ok && i < parcel->results->len; i++)
    ok = add_field (parcel->fields, &g_array_index (parcel->results, GstCLResult, i), &error);
  g_array_unref (parcel->results);
  if (ok)
    gst_element_post_message (owner, gst_message_new_element (GST_OBJECT (owner), parcel->fields));
  else
    gst_structure_free (parcel->fields);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (!self->failure)
    self->failure = g_steal_pointer (&error);
  self->n_waiting--;
  g_cond_broadcast (&self->posted);
}

gboolean
gst_cl_result_poster_check (GstCLResultPoster *self)
{
  g_mutex_lock (&self->lock);
  const GError *failure = self->failure;
  g_mutex_unlock (&self->lock);

  if (failure)
    gst_cl_element_state_post_error (self->state, failure);
  return !failure;
}

static void
wait_for_posts (GstCLResultPoster *self, guint n_left, guint n_added)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->n_waiting > n_left)
    g_cond_wait (&self->posted, &self->lock);
  self->n_waiting += n_added;
}

/* The results of several elements share one meta, since only the first can be found by its name. */
static void
add_meta (GstBuffer *frame, GArray *results)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (frame, META_NAME);
  GstStructure *fields =
      gst_custom_meta_get_structure (meta ? meta : gst_buffer_add_custom_meta (frame, META_NAME));

  for (guint i = 0; i < results->len; i++) {
    const GstCLResult *result = &g_array_index (results, GstCLResult, i);

    gst_structure_set (fields, result->shape.name, GST_TYPE_BUFFER, result->buffer, NULL);
  }
}

void
gst_cl_result_poster_add (
    GstCLResultPoster *self, GArray *results, GstBuffer *frame, const GstSegment *segment)
{
  GstClockTime timestamp = GST_BUFFER_PTS (frame);
  GstClockTime position = segment->format == GST_FORMAT_TIME ? timestamp : GST_CLOCK_TIME_NONE;
  Parcel parcel = { results,
    gst_structure_new (MESSAGE_NAME, "timestamp", G_TYPE_UINT64, timestamp, "stream-time",
        G_TYPE_UINT64, gst_segment_to_stream_time (segment, segment->format, position),
        "running-time", G_TYPE_UINT64,
        gst_segment_to_running_time (segment, segment->format, position), NULL) };

  add_meta (frame, results);
  wait_for_posts (self, MAX_WAITING - 1, 1);
  if (!self->thread)
    self->thread = g_thread_pool_new (post, self, 1, FALSE, NULL);
  g_thread_pool_push (self->thread, g_memdup2 (&parcel, sizeof parcel), NULL);
}

static GstPadProbeReturn
post_before_end (GstPad *pad, GstPadProbeInfo *info, gpointer poster)
{
  GstEventType type = GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (info));

  if (type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT_DONE) {
    wait_for_posts (poster, 0, 0);
    gst_cl_result_poster_check (poster);
  }
  return GST_PAD_PROBE_OK;
}

void
gst_cl_result_poster_init (GstCLResultPoster *self, GstCLElementState *state)
{
  self->state = state;
  g_mutex_init (&self->lock);
  g_cond_init (&self->posted);
  gst_pad_add_probe (
      state->src->pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, post_before_end, self, NULL);
}

void
gst_cl_result_poster_stop (GstCLResultPoster *self)
{
  if (self->thread)
    g_thread_pool_free (g_steal_pointer (&self->thread), FALSE, TRUE);
  g_clear_error (&self->failure);
}

void
gst_cl_result_poster_finalize (GstCLResultPoster *self)
{
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->posted);
}
