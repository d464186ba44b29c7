/* Records and submits the Vulkan commands that turn frames of one format and size.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/geometry/orientation.h"

#include <gst/vulkan/vulkan.h>

G_BEGIN_DECLS

typedef struct _GstTransposer GstTransposer;

GstTransposer *gst_transposer_new (
    GstVulkanQueue *queue, const GstVideoInfo *in, const GstVideoInfo *out, GError **error);

/* Submits one frame, and waits only if too many are in flight. @turn must swap, and @outbuf must
 * come from a GstStorageImagePool. As among the stock elements, whoever uses either frame next does
 * so on the same queue, behind a barrier from the state that is noted in each memory. */
gboolean gst_transposer_submit (
    GstTransposer *self, GstTurn turn, GstBuffer *inbuf, GstBuffer *outbuf, GError **error);

/* Waits for every frame that was submitted. */
gboolean gst_transposer_finish (GstTransposer *self, GError **error);

void gst_transposer_free (GstTransposer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstTransposer, gst_transposer_free)

G_END_DECLS
