/* The ways in which caps tell how a DMA-BUF is laid out: by a DRM format with a modifier, as
 * GStreamer does from 1.24 on, or by Rockchip's fields.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/video/video.h>

/* Each changes a structure of memory:DMABuf to or from format=DMA_DRM, on any GStreamer, and
 * returns FALSE if none of its formats is left. Only linear formats have a plain form. */
gboolean gst_cl_drm_caps_to_plain (GstStructure *structure);
gboolean gst_cl_drm_caps_from_plain (GstStructure *structure);

/* Fixed @caps in a form that this GStreamer's base classes can read. */
GstCaps *gst_cl_drm_caps_for_gstreamer (const GstCaps *caps);

/* Fails, and names the field, if fixed @caps say that their frames are compressed. */
gboolean gst_cl_caps_check_uncompressed (const GstCaps *caps, GError **error);

/* Leaves @structure with no field that allows compression. */
void gst_cl_caps_drop_compression (GstStructure *structure);
