/* The caps of an element whose output follows one input.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "caps.h"
#include "element.h"

G_BEGIN_DECLS

/* As in GstCLFilterClass, for any element. Either may be NULL. */
typedef GstCaps *(*GstCLTransformCapsFunc) (
    gpointer element, GstPadDirection direction, GstCaps *caps);
typedef void (*GstCLFixateCapsFunc) (gpointer element, GstCaps *incaps, GstCaps *outcaps);

/* What the other pad can have, in every kind of memory, when that of @direction has @caps. */
GstCaps *gst_cl_negotiate_transform (GstCLElementState *state, GstCLTransformCapsFunc func,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter);

/* Takes @outcaps, and returns the fixed ones that change least of @incaps, or empty ones. */
GstCaps *gst_cl_negotiate_fixate (GstCLElementState *state, GstCLTransformCapsFunc transform,
    GstCLFixateCapsFunc func, GstCaps *incaps, GstCaps *outcaps);

/* Answers a caps query on @pad, the main input or the output, from the peer of the other. */
gboolean gst_cl_negotiate_answer (
    GstCLElementState *state, GstCLTransformCapsFunc func, GstPad *pad, GstQuery *query);

/* Lets the sink pad of @klass take caps with this static @feature too. The output never has it. */
void gst_cl_element_class_take_feature (GstElementClass *klass, const gchar *feature);

/* These two let downstream choose the size of the output. */
GstCaps *gst_cl_free_size (gpointer element, GstPadDirection direction, GstCaps *caps);
void gst_cl_fixate_free_size (gpointer element, GstCaps *incaps, GstCaps *outcaps);

G_END_DECLS
