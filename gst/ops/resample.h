/* Where the samples of an output lie in its input, and their weights.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/memory/devicearray.h"

typedef enum {
  GST_CL_METHOD_NEAREST,
  GST_CL_METHOD_BILINEAR,
  GST_CL_METHOD_CATROM,
  GST_CL_METHOD_LANCZOS,
  GST_CL_METHOD_AUTO,
} GstCLMethod;

/* Sample i of the output lies at texel scale * i + offset of the input. */
typedef struct {
  gdouble scale, offset;
} GstCLAxisMap;

/* Along one axis of the input, which has `length` texels, the samples from `first` to before `end`
 * are wanted. With a `field_shift` of 0 or 1 and not -1, sample i takes only texels of the parity
 * of i + `field_shift`. */
typedef struct {
  GstCLAxisMap map;
  gint length, first, end, field_shift;
} GstCLAxis;

/* The weights of a wide filter, for taps.clh. All zeros are its start.
 *
 * A table has an entry for each sample across, and a float4 entry for each four samples down. Its
 * first row has each entry's first texel, and then there is a row for each tap. */
typedef struct {
  GstCLDeviceArray weights;
  /* For each axis: where its table starts, in float4s; its taps; its first entry; its entries. */
  gint tables[4][4];
  GstCLAxis axes[4];
  GstCLMethod method;
} GstCLTaps;

/* @axes are across and down, for luma and then for chroma. Those of no length are left out. */
gboolean gst_cl_taps_update (GstCLTaps *taps, GstCLQueue *queue, GstCLMethod method,
    const GstCLAxis axes[4], GError **error);
