/* The kinds of memory in caps. Elements reason about plain caps, and these functions add the rest.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/memory/memory.h"

G_BEGIN_DECLS

#define GST_CL_CAPS_FEATURE_DMA_BUF "memory:DMABuf"

/* Plain caps for @formats, such as GST_CL_FORMATS_ALL, within the size limit. */
GstCaps *gst_cl_caps_new (const gchar *formats);

/* The plain caps of what is in a kind of memory that we take. */
GstCaps *gst_cl_caps_to_plain (const GstCaps *caps);

/* @plain in every kind of memory, or in the one that @feature names. DMA-BUFs come in both forms
 * of their caps, and first in that of this GStreamer. */
GstCaps *gst_cl_caps_in_any_memory (const GstCaps *plain);
GstCaps *gst_cl_caps_in_memory (const GstCaps *plain, const gchar *feature);

/* Takes @caps, and returns them with and without @feature. A meta's feature comes first, and that
 * of alternate fields last. */
GstCaps *gst_cl_caps_add_feature (GstCaps *caps, const gchar *feature);

/* Plain @caps with the named fields left free. */
GstCaps *gst_cl_caps_without (const GstCaps *caps, const gchar *field, ...) G_GNUC_NULL_TERMINATED;

/* The caps feature, interned, that names the memory of fixed @caps. */
const gchar *gst_cl_caps_get_memory (const GstCaps *caps);

/* The structures of @caps that name @memory and nothing else. ANY names nothing. */
GstCaps *gst_cl_caps_select_memory (const GstCaps *caps, const gchar *memory);

/* The index of the first such structure, or the size of @caps. */
guint gst_cl_caps_find_memory (const GstCaps *caps, const gchar *memory);

/* For an answered caps query. A consumer that lists CLMemory before system memory is asking for
 * it, which our own elements do not. */
void gst_cl_query_put_own_memory_last (GstQuery *query);

/* Adds or replaces a template for @formats in every kind of memory. GST_CL_FORMATS_ALL brings
 * with it the formats that only the host unpacks. */
void gst_cl_element_class_add_pad (GstElementClass *klass, const gchar *name,
    GstPadDirection direction, GstPadPresence presence, const gchar *formats, GType pad_type);

G_END_DECLS
