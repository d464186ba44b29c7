/* An element's pads as the children that `pad::property` reaches.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "children.h"

static GObject *
get_child_by_index (GstChildProxy *proxy, guint index)
{
  GST_OBJECT_LOCK (proxy);
  GObject *pad = g_list_nth_data (GST_ELEMENT (proxy)->sinkpads, index);
  if (pad)
    gst_object_ref (pad);
  GST_OBJECT_UNLOCK (proxy);
  return pad;
}

static guint
get_children_count (GstChildProxy *proxy)
{
  GST_OBJECT_LOCK (proxy);
  guint count = GST_ELEMENT (proxy)->numsinkpads;
  GST_OBJECT_UNLOCK (proxy);
  return count;
}

void
gst_cl_children_init (gpointer interface, gpointer unused)
{
  GstChildProxyInterface *proxy = interface;

  proxy->get_child_by_index = get_child_by_index;
  proxy->get_children_count = get_children_count;
}

GstPad *
gst_cl_children_request_pad (gpointer parent_class, GstElement *element, GstPadTemplate *template,
    const gchar *name, const GstCaps *caps)
{
  GstPad *pad = GST_ELEMENT_CLASS (parent_class)->request_new_pad (element, template, name, caps);

  if (pad)
    gst_child_proxy_child_added (GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  return pad;
}

void
gst_cl_children_release_pad (gpointer parent_class, GstElement *element, GstPad *pad)
{
  gst_child_proxy_child_removed (GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  GST_ELEMENT_CLASS (parent_class)->release_pad (element, pad);
}

GPtrArray *
gst_cl_list_sink_pads (gpointer self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));
  GPtrArray *pads = g_ptr_array_new_with_free_func (gst_object_unref);

  for (const GList *item = GST_ELEMENT (self)->sinkpads; item; item = item->next)
    g_ptr_array_add (pads, gst_object_ref (item->data));
  return pads;
}
