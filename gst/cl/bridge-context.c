/* How an element comes by its context, and hands it on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "bridge.h"

typedef struct {
  GPtrArray *allowed; /* the devices that the `device` property admits, or NULL for any */
  /* The device that can share the neighbours' frames, if there is one, and with which VA display.
   */
  const GstCLDevice *sharer;
  gpointer va_display;
  GstCLContext *found;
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

  gboolean is_lost = gst_cl_timeline_is_lost (context->timeline);
  if (gst_context_is_persistent (offer))
    search->has_lost_given = is_lost;
  if (is_lost)
    return FALSE;
  if (!search->sharer || gst_context_is_persistent (offer) ||
      (context->device->id == search->sharer->id &&
          (!search->va_display || context->va_display == search->va_display)))
    search->found = g_steal_pointer (&context);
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

static GstCLContext *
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
  return search->found;
}

static gboolean
ask_neighbour (GstElement *element, GstPad *pad, gpointer neighbour)
{
  gst_cl_neighbour_ask (neighbour, pad);
  return TRUE;
}

void
gst_cl_bridge_ask_neighbours (GstCLBridge *self, GstCLNeighbour *neighbour)
{
  gst_element_foreach_sink_pad (self->element, ask_neighbour, neighbour);
  gst_element_foreach_src_pad (self->element, ask_neighbour, neighbour);
}

static void
find_sharer (Search *search, const GPtrArray *devices, gpointer va_display, GstObject *cuda_context)
{
  for (guint i = 0; devices && i < devices->len && !search->sharer; i++) {
    if (va_display && gst_cl_device_shares_va (devices->pdata[i], va_display))
      search->va_display = va_display;
    if (search->va_display ||
        (cuda_context && gst_cl_device_shares_cuda (devices->pdata[i], cuda_context)))
      search->sharer = devices->pdata[i];
  }
}

static GstCLContext *
choose_context (GstCLBridge *self, const GstCLNeighbour *neighbour, GError **error)
{
  g_mutex_lock (&self->lock);
  g_autofree gchar *selector = g_strdup (self->device);
  g_mutex_unlock (&self->lock);

  g_autoptr (GError) no_device = NULL;
  g_autoptr (GPtrArray) devices =
      gst_cl_device_select (selector ? selector : g_getenv ("GST_CL_DEVICE"), &no_device);
  Search search = { selector ? devices : NULL };
  GstObject *va_owner;

  find_sharer (&search, devices, gst_cl_neighbour_get_va_display (neighbour, &va_owner),
      neighbour->cuda_context);
  if ((devices || !selector) && find_context (self->element, &search))
    return search.found;
  if (!devices) {
    g_propagate_error (error, g_steal_pointer (&no_device));
    return NULL;
  }

  GstCLContext *context = gst_cl_context_get_shared (
      search.sharer ? search.sharer : devices->pdata[0], search.va_display, va_owner, error);
  if (context)
    gst_element_post_message (self->element,
        gst_message_new_have_context (
            GST_OBJECT (self->element), gst_cl_context_to_offer (context)));
  return context;
}

gboolean
gst_cl_bridge_ensure_context (GstCLBridge *self)
{
  g_autoptr (GError) error = NULL;

  if (self->context)
    return TRUE;

  GstCLNeighbour neighbour = { 0 };
  gst_cl_bridge_ask_neighbours (self, &neighbour);

  GstCLContext *context = choose_context (self, &neighbour, &error);
  gst_cl_neighbour_clear (&neighbour);
  if (!context) {
    gst_cl_bridge_post_error (self, error);
    return FALSE;
  }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->context = context;
  g_free (self->device_name);
  self->device_name = g_strdup (context->device->name);
  return TRUE;
}

gboolean
gst_cl_bridge_answer_context_query (GstCLBridge *self, GstQuery *query)
{
  const gchar *type;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT || !gst_query_parse_context_type (query, &type) ||
      !g_str_equal (type, GST_CL_CONTEXT_TYPE))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (GstContext) context = self->context ? gst_cl_context_to_offer (self->context) : NULL;
  if (context)
    gst_query_set_context (query, context);
  return context != NULL;
}
