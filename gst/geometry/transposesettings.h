/* The properties that the transposing elements share, and the caps that follow from them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "orientation.h"

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

/* Both enumerations have FFmpeg's numbers. */
typedef enum {
  GST_TRANSPOSE_DIR_CCLOCK_FLIP,
  GST_TRANSPOSE_DIR_CLOCK,
  GST_TRANSPOSE_DIR_CCLOCK,
  GST_TRANSPOSE_DIR_CLOCK_FLIP,
} GstTransposeDir;

typedef enum {
  GST_TRANSPOSE_PASSTHROUGH_NONE,
  GST_TRANSPOSE_PASSTHROUGH_LANDSCAPE,
  GST_TRANSPOSE_PASSTHROUGH_PORTRAIT,
} GstTransposePassthrough;

/* Lives in an element, the `owner` below, whose object lock guards it: these functions take that
 * lock. All zeros are the defaults. */
typedef struct {
  GstTransposeDir dir;
  GstTransposePassthrough passthrough;
} GstTransposeSettings;

/* Installs `dir` and `passthrough`, with the property ids 1 and 2. */
void gst_transpose_settings_install (GObjectClass *klass);

/* Asks for renegotiation, which the owner does before its next frame. */
void gst_transpose_settings_set_property (
    GstTransposeSettings *settings, GstBaseTransform *owner, guint id, const GValue *value);

void gst_transpose_settings_get_property (
    const GstTransposeSettings *settings, GstBaseTransform *owner, guint id, GValue *value);

/* The identity if an input of this size is to be passed through. */
GstVideoOrientationMethod gst_transpose_settings_get_method (
    const GstTransposeSettings *settings, GstBaseTransform *owner, gint in_width, gint in_height);

/* What the other pad can have when the pad of @direction has @caps, with the same caps features. */
GstCaps *gst_transpose_settings_transform_caps (const GstTransposeSettings *settings,
    GstBaseTransform *owner, GstPadDirection direction, GstCaps *caps);

/* Writes what follows from the fixed @incaps into every structure of the writable @outcaps, and
 * warns on the bus when it turns interlaced video.
 *
 * Returns the turn that these caps describe. Use that on frames until the next call: the properties
 * can be ahead of the caps, and set_caps is skipped when a new direction leaves the caps alone. */
GstTurn gst_transpose_settings_fixate (const GstTransposeSettings *settings,
    GstBaseTransform *owner, GstCaps *incaps, GstCaps *outcaps);

G_END_DECLS
