/* The base class of elements with one input and one output.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "caps.h"
#include "launch.h"
#include "render.h"

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

#define GST_TYPE_CL_FILTER (gst_cl_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (GstCLFilter, gst_cl_filter, GST, CL_FILTER, GstBaseTransform)

/* The pads take every format in every kind of memory. The caps that these functions see and return
 * are plain video/x-raw. Only `process` is required. */
struct _GstCLFilterClass {
  GstBaseTransformClass parent_class;

  /* What the other pad can have when the pad of @direction has @caps. By default, the same. */
  GstCaps *(*transform_caps) (GstCLFilter *filter, GstPadDirection direction, GstCaps *caps);

  /* Narrows the writable @outcaps. It is called at every negotiation, even if the caps stay. */
  void (*fixate_caps) (GstCLFilter *filter, GstCaps *incaps, GstCaps *outcaps);

  gboolean (*set_info) (
      GstCLFilter *filter, const GstVideoInfo *in, const GstVideoInfo *out, GError **error);

  /* Called for each frame, once controlled properties have their values: the place to copy
   * properties under the object lock. By default, GST_CL_WORK_NEW_FRAME. */
  GstCLWork (*prepare) (GstCLFilter *filter, GstBuffer *input);

  /* Enqueues the kernels that write all of @out. */
  gboolean (*process) (
      GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error);

  /* Frees what the element holds on the device. */
  void (*stop) (GstCLFilter *filter);

  gpointer padding[GST_PADDING_LARGE];
};

/* Limits both pads to @formats, such as "NV12, I420". */
void gst_cl_filter_class_set_formats (GstCLFilterClass *klass, const gchar *formats);

GstCLBridge *gst_cl_filter_get_bridge (GstCLFilter *filter);

G_END_DECLS
