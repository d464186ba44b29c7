/* Anybody's system memory, which a CPU device reads where it is.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "interop.h"

gboolean
gst_cl_map_on_host (GstVideoFrame *mapped, const GstVideoInfo *stored, GstBuffer *buffer,
    GstMapFlags access, GError **error)
{
  return gst_video_frame_map (mapped, stored, buffer, access | GST_VIDEO_FRAME_MAP_FLAG_NO_REF) ||
      gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
          "Cannot map a %d×%d %s frame in the host's memory", stored->width, stored->height,
          stored->finfo->name);
}

static gboolean
holds (GstBuffer *buffer)
{
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    if (!gst_memory_is_type (gst_buffer_peek_memory (buffer, i), GST_ALLOCATOR_SYSMEM))
      return FALSE;
  }
  /* With no meta to find each plane by, a map copies several memories into one. */
  return gst_buffer_n_memory (buffer) == 1 || gst_buffer_get_video_meta (buffer);
}

static gboolean
match_device (const GstCLDevice *device, GstObject *unused)
{
  return device->shares_host_memory;
}

/* A GPU that shares the host's memory would have to pin the pages for each frame, and its driver
 * silently copies those that are not aligned. */
static gboolean
open_frame (GstCLForeignFrame *foreign, GstCLFrame *frame, GError **why)
{
  const GstCLLayout *layout = &frame->layout;
  const GstVideoInfo *stored = &foreign->geometry.stored;
  GstCLBufferGeometry in_planes = foreign->geometry;

  if (!frame->context->device->is_cpu || !match_device (frame->context->device, NULL) ||
      foreign->access != GST_MAP_READ ||
      !gst_cl_map_on_host (&foreign->mapped, stored, frame->buffer, GST_MAP_READ, why))
    return FALSE;
  memset (in_planes.stored.offset, 0, sizeof in_planes.stored.offset);
  gst_cl_frame_place (frame, &in_planes);

  for (guint p = 0; p < layout->n_planes; p++) {
    gsize rows = gst_cl_layout_height (layout, p, stored->height);
    gsize size = frame->stride[p] * (rows - 1) +
        gst_cl_layout_width (layout, p, stored->width) * gst_cl_layout_texel_size (layout, p);
    cl_int status;

    frame->planes[p] =
        clCreateBuffer (frame->context->handle, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size,
            foreign->mapped.data[layout->source[p]], &status);
    if (!gst_cl_check (status, "clCreateBuffer", why))
      return FALSE;
  }
  return TRUE;
}

const GstCLInterop gst_cl_host_interop = { "host", .holds = holds, .open = open_frame,
  .match_device = match_device };
