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

/* Spells out the colorimetry and chroma siting of @in where @out has none. Their defaults depend on
 * the height, so a new size would otherwise change their meaning. */
void gst_cl_fixate_same_colour (GstStructure *out, const GstVideoInfo *in);

G_END_DECLS
