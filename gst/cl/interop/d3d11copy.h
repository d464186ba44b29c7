/* Copies between Direct3D 11 textures, on the GPU.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <gst/d3d11/gstd3d11.h>

/* One plane of a texture or of a slice of an array, as a shader sees it. */
typedef struct {
  GstD3D11Memory *memory;
  DXGI_FORMAT format; /* of a planar texture, this also selects the plane */
  guint width, height;
} GstCLD3D11Plane;

/* The textures of each call belong to one device. Any thread may call, and none of them waits for
 * the GPU. */

/* Between textures of the same format and size. */
void gst_cl_d3d11_copy (GstD3D11Memory *to, GstD3D11Memory *from);

/* Between planes of the same size, which a copy cannot reach or whose formats differ. @to must be a
 * render target, and @from a shader resource. The device's pipeline state is left as it was. */
gboolean gst_cl_d3d11_draw (const GstCLD3D11Plane *to, const GstCLD3D11Plane *from, GError **error);

/* Builds what drawing needs, if that has not been done. */
gboolean gst_cl_d3d11_prepare_to_draw (GstD3D11Device *device, GError **error);
