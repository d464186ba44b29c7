/* Where the samples of an output lie in its input, and their weights.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib.h>

typedef enum {
  GST_CL_METHOD_NEAREST,
  GST_CL_METHOD_BILINEAR,
  GST_CL_METHOD_CATROM,
  GST_CL_METHOD_LANCZOS,
} GstCLMethod;

/* Sample i of the output lies at texel scale * i + offset of the input. */
typedef struct {
  gdouble scale, offset;
} GstCLAxisMap;

/* Appends a table of floats for a wide @method, as scale.clh describes it, and returns its number
 * of taps. With a @field_shift of 0 or 1, sample i takes every other texel, from those of the
 * parity of i + @field_shift. */
gint gst_cl_append_taps (
    GArray *table, GstCLMethod method, GstCLAxisMap map, gint count, gint field_shift);
