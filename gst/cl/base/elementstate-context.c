/* How an element comes by its context, and hands it on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "elementstate.h"

typedef struct {
  GPtrArray *allowed; /* the devices that the `device` property admits, or NULL for any */
  const GstCLDevice *sharer; /* that can share the peers' frames, if there is one */
  GstCLSharing sharing;
  GstCLContext *found;
  const gchar *reason;
  gboolean has_lost_given; /* the application's context would do, but for its lost device */
} Search;

static gboolean
is_allowed (const Search *search, const GstCLContext *context)
{
  for (guint i = 0; search->allowed && i < search->allowed->len; i++) {
    if (((const GstCLDevice *) search->allowed->pdata[i])->id == context->device->id)
      return TRUE;
  }
  return !search->allowed;
}

/* The application's context is taken even if it cannot share. */
static gboolean
consider (Search *search, GstContext *offer)
{
  g_autoptr (GstCLContext) context = offer ? gst_cl_context_from_gst_context (offer) : NULL;

  if (!context || !is_allowed (search, context))
    return FALSE;

  gboolean is_lost = g_atomic_int_get (&context->is_lost);
  if (gst_context_is_persistent (offer))
    search->has_lost_given = is_lost;
  if (is_lost)
    return FALSE;
  if (!search->sharer || gst_context_is_persistent (offer) ||
      (context->device->id == search->sharer->id &&
          gst_cl_context_get_property (context, search->sharing.name) == search->sharing.value))
    search->found = g_steal_pointer (&context);
  if (search->found)
    search->reason = gst_context_is_persistent (offer) ? "the application has set it"
                                                       : "another element uses it";
  return search->found != NULL;
}

static gboolean
consider_own (Search *search, GstElement *element)
{
  g_autoptr (GstContext) offer = gst_element_get_context (element, GST_CL_CONTEXT_TYPE);

  return consider (search, offer);
}

/* Returns FALSE to end the iteration. */
static gboolean
ask_peer (GstElement *element, GstPad *pad, gpointer search)
{
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CL_CONTEXT_TYPE);
  GstContext *offer = NULL;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &offer);
  return !consider (search, offer);
}

static void
find_context (GstElement *element, Search *search)
{
  if (!consider_own (search, element))
    gst_element_foreach_src_pad (element, ask_peer, search);
  if (!search->found)
    gst_element_foreach_sink_pad (element, ask_peer, search);
  if (!search->found) {
    gst_element_post_message (
        element, gst_message_new_need_context (GST_OBJECT (element), GST_CL_CONTEXT_TYPE));
    consider_own (search, element);
  }
  if (search->has_lost_given)
    GST_ELEMENT_WARNING (element, RESOURCE, OPEN_READ_WRITE,
        ("The application's OpenCL context has lost its device, so it is not used. "
         "Make a new one and set it on the pipeline."),
        (NULL));
}

static gboolean
ask_for_devices (GstElement *element, GstPad *pad, gpointer peers)
{
  gst_cl_peer_devices_ask (peers, pad);
  return TRUE;
}

void
gst_cl_element_state_ask_peers (GstCLElementState *self, GstCLPeerDevices *peers)
{
  gst_element_foreach_sink_pad (self->element, ask_for_devices, peers);
  gst_element_foreach_src_pad (self->element, ask_for_devices, peers);
}

static void
find_sharer (Search *search, const GPtrArray *devices, GstCLPeerDevices *peers)
{
  for (guint i = 0; devices && i < devices->len; i++) {
    for (const GstCLInterop *const *kind = gst_cl_interops; *kind; kind++) {
      GstObject *peer = *gst_cl_peer_devices_get (peers, *kind);

      if (!peer || !(*kind)->match_device (devices->pdata[i], peer))
        continue;
      search->sharer = devices->pdata[i];
      search->reason = "it can share the peers' frames";
      if ((*kind)->context_properties)
        search->sharing = (*kind)->context_properties (peer);
      return;
    }
  }
}

static GstCLContext *
choose_context (GstCLElementState *self, GstCLPeerDevices *peers, GError **error)
{
  g_mutex_lock (&self->lock);
  g_autofree gchar *selector = g_strdup (self->device);
  g_mutex_unlock (&self->lock);

  g_autoptr (GError) no_device = NULL;
  const gchar *wanted = selector ? selector : g_getenv ("GST_CL_DEVICE");
  g_autoptr (GPtrArray) devices = gst_cl_device_select (wanted, &no_device);
  Search search = { selector ? devices : NULL,
    .reason = wanted ? "it is the best that `device` or GST_CL_DEVICE admits" : "it is the best" };

  find_sharer (&search, devices, peers);
  if (devices || !selector)
    find_context (self->element, &search);
  if (!search.found && !devices)
    g_propagate_error (error, g_steal_pointer (&no_device));
  else if (!search.found &&
      (search.found = gst_cl_context_get_shared (
           search.sharer ? search.sharer : devices->pdata[0], search.sharing, error)))
    gst_element_post_message (self->element,
        gst_message_new_have_context (
            GST_OBJECT (self->element), gst_cl_context_to_offer (search.found)));
  if (search.found)
    GST_INFO_OBJECT (
        self->element, "uses the device %s, since %s", search.found->device->name, search.reason);
  return search.found;
}

typedef struct {
  GstCLContext *context;
  GstCLQueue *queue;
} QueueSearch;

static gboolean
ask_for_queue (GstElement *element, GstPad *pad, gpointer data)
{
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CL_CONTEXT_TYPE);
  QueueSearch *search = data;
  GstContext *offer = NULL;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &offer);

  g_autoptr (GstCLContext) context = offer ? gst_cl_context_from_gst_context (offer) : NULL;
  if (context == search->context)
    gst_structure_get (
        gst_context_get_structure (offer), "queue", G_TYPE_POINTER, &search->queue, NULL);
  return !search->queue;
}

/* Only a peer's answer names a queue, so streams that are not linked never share one. */
static GstCLQueue *
choose_queue (GstElement *element, GstCLContext *context, GError **error)
{
  QueueSearch search = { context };

  gst_element_foreach_sink_pad (element, ask_for_queue, &search);
  if (!search.queue)
    gst_element_foreach_src_pad (element, ask_for_queue, &search);
  GST_DEBUG_OBJECT (element, search.queue ? "shares a peer's queue" : "takes a queue of its own");
  if (!search.queue)
    return gst_cl_context_take_queue (context, error);
  g_atomic_int_inc (&search.queue->n_holders);
  return search.queue;
}

gboolean
gst_cl_element_state_ensure_context (GstCLElementState *self)
{
  g_autoptr (GError) error = NULL;
  GstCLPeerDevices peers = { 0 };

  g_mutex_lock (&self->lock);
  gboolean has_context = self->context != NULL;
  g_mutex_unlock (&self->lock);
  if (has_context)
    return TRUE;

  gst_cl_element_state_ask_peers (self, &peers);
  g_autoptr (GstCLContext) context = choose_context (self, &peers, &error);
  GstCLQueue *queue = context ? choose_queue (self->element, context, &error) : NULL;
  gst_cl_peer_devices_clear (&peers);
  if (!queue) {
    gst_cl_element_state_post_error (self, error);
    return FALSE;
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_free (self->device_name);
  self->device_name = g_strdup (context->device->name);
  self->context = g_steal_pointer (&context);
  self->queue = queue;
  return TRUE;
}

gboolean
gst_cl_element_state_answer_context_query (GstCLElementState *self, GstQuery *query)
{
  const gchar *type;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT || !gst_query_parse_context_type (query, &type) ||
      !g_str_equal (type, GST_CL_CONTEXT_TYPE))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (GstContext) context = self->context ? gst_cl_context_to_offer (self->context) : NULL;
  if (!context)
    return FALSE;
  gst_structure_set (
      gst_context_writable_structure (context), "queue", G_TYPE_POINTER, self->queue, NULL);
  gst_query_set_context (query, context);
  return TRUE;
}
