/* An element's pads as the children that `pad::property` reaches.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/gst.h>

/* For G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, …). The children are the sink pads. */
void gst_cl_children_init (gpointer interface, gpointer unused);

/* These call the method of @parent_class, and announce the child that comes or goes. */
GstPad *gst_cl_children_request_pad (gpointer parent_class, GstElement *element,
    GstPadTemplate *template, const gchar *name, const GstCaps *caps);
void gst_cl_children_release_pad (gpointer parent_class, GstElement *element, GstPad *pad);

/* References to the sink pads of an element, in its own order. */
GPtrArray *gst_cl_list_sink_pads (gpointer element);
