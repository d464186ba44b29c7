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

/* Moves to the front of the writable, plain @caps the structure that can be most like @wanted. A
 * scaler downstream lists the size that it was asked for first and a range after it, and only the
 * range leaves the scaling to that element. */
void gst_cl_caps_prefer (GstCaps *caps, const GstVideoInfo *wanted);

/* The same, and returns that structure, with the format that loses least of @wanted. */
GstStructure *gst_cl_fixate_format (GstCaps *caps, const GstVideoInfo *wanted);

/* The format, of those that kernels read and write, that loses least of @wanted. */
const GstVideoFormatInfo *gst_cl_find_plain_format (const GstVideoFormatInfo *wanted);

/* Gives each field of @out that still allows it the value of @in. */
void gst_cl_fixate_rest (GstStructure *out, const GstVideoInfo *in);

/* Returns the pixel aspect ratio of @out, made as near to this one as it can be. */
gdouble gst_cl_fixate_ratio (GstStructure *out, gint numerator, gint denominator);

/* Spells out the colorimetry and chroma siting of @in, as far as they apply to the fixed format and
 * size of @out and it leaves room. */
void gst_cl_fixate_colour (GstStructure *out, const GstVideoInfo *in);

/* Keeps these fields of @incaps, which @in describes, if the transfer function stays. */
#define GST_CL_MASTERING "mastering-display-info"
#define GST_CL_LIGHT_LEVEL "content-light-level"
void gst_cl_fixate_light (GstStructure *out, const GstCaps *incaps, const GstVideoInfo *in);

/* Gives @out those fields for the light of @incaps, once that has been dimmed to a peak of @nits.
 */
void gst_cl_fixate_dimmed_light (GstStructure *out, const GstCaps *incaps, gdouble nits);

/* For a picture that comes from no one input: the size, rate, pixel shape and fields of @wanted. */
void gst_cl_fixate_new (GstStructure *out, const GstVideoInfo *wanted);

/* Makes @field of @out @text, if that is not NULL and @out leaves room for it. */
void gst_cl_fixate_string (GstStructure *out, const gchar *field, const gchar *text);

G_END_DECLS
