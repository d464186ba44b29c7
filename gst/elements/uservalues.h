/* The property `params`, as an object whose own properties are its numbers.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/gst.h>

/* Any thread may call these. */
G_DECLARE_FINAL_TYPE (GstCLUserValues, gst_cl_user_values, GST, CL_USER_VALUES, GstObject)

/* It becomes the child "params" of @owner, whose type has gst_cl_user_values_proxy_init (). Free it
 * with gst_object_unparent (). */
GstCLUserValues *gst_cl_user_values_new (GstElement *owner);

/* For G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, …). The children are the sink pads, and this. */
void gst_cl_user_values_proxy_init (gpointer interface, gpointer unused);

/* NULL removes all fields. */
void gst_cl_user_values_merge (GstCLUserValues *values, const GstStructure *more);
void gst_cl_user_values_get (GstCLUserValues *values, GValue *structure);

/* Any may be NULL. All zeros are its start. */
typedef struct {
  GstStructure *all;
  GstStructure *driven; /* has the fields that were last set as properties, which are doubles */
  GstStructure *fresh; /* has those that were merged since its holder last cleared it */
} GstCLUserSnapshot;

/* Brings @snapshot up to date, and says whether anything was set since the last call. */
gboolean gst_cl_user_values_take (GstCLUserValues *values, GstCLUserSnapshot *snapshot);

/* All but `fresh`. */
void gst_cl_user_snapshot_copy (GstCLUserSnapshot *to, const GstCLUserSnapshot *from);
void gst_cl_user_snapshot_clear (GstCLUserSnapshot *snapshot);
