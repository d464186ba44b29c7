/* The caps of DMA-BUFs, which from GStreamer 1.24 on name a DRM format and its tiling.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/video/video.h>

/* Each changes a structure of memory:DMABuf, and returns FALSE if none of its formats is left. Only
 * linear formats have a plain form. Before 1.24 they do nothing. */
gboolean gst_cl_drm_caps_to_plain (GstStructure *structure);
gboolean gst_cl_drm_caps_from_plain (GstStructure *structure);
