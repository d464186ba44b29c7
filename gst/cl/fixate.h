/* Choosing what downstream has left free in the output caps.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "layout.h"

G_BEGIN_DECLS

/* Keeps the display aspect ratio of @in, and its pixel aspect ratio and size as far as @out allows.
 * The format of @out must be fixed. */
void gst_cl_fixate_size (GstStructure *out, const GstVideoInfo *in);

/* The same for an output of the format and colour of @in. If the size changes, it spells out the
 * colorimetry and chroma siting, whose defaults depend on the height. */
void gst_cl_fixate_resized (GstStructure *out, const GstVideoInfo *in);

/* Leaves in the writable @caps one structure, with the format that loses least of @wanted. */
void gst_cl_fixate_format (GstCaps *caps, const GstVideoFormatInfo *wanted);

/* Spells out the colorimetry and chroma siting of @in, as far as they apply to the fixed format and
 * size of @out and it leaves room. */
void gst_cl_fixate_colour (GstStructure *out, const GstVideoInfo *in);

/* For a picture that comes from no one input: this size and rate, square pixels and no fields. */
void gst_cl_fixate_new (GstStructure *out, gint width, gint height, gint fps_n, gint fps_d);

/* Makes @field of @out @text, if that is not NULL and @out leaves room for it. */
void gst_cl_fixate_string (GstStructure *out, const gchar *field, const gchar *text);

G_END_DECLS
