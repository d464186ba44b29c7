/* How a frame lies in a buffer's bytes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "buffergeometry.h"

#define REFUSE(error, info, format, ...) \
  gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, \
      "A buffer does not hold the %d×%d %s frame of its caps: " format, (info)->width, \
      (info)->height, (info)->finfo->name, __VA_ARGS__)

static gboolean
check_planes (const GstVideoInfo *stored, const GstVideoInfo *info, gsize size, GError **error)
{
  GstCLLayout layout = gst_cl_layout_of (info->finfo);

  for (guint p = 0; p < layout.n_planes; p++) {
    guint source = layout.source[p];
    gint stride = stored->stride[source];
    gint row =
        gst_cl_layout_width (&layout, p, stored->width) * gst_cl_layout_texel_size (&layout, p);
    gsize rows = gst_cl_layout_height (&layout, p, stored->height);
    gsize offset = stored->offset[source], span = ABS ((gint64) stride) * (rows - 1);

    if (ABS ((gint64) stride) < row)
      return REFUSE (
          error, info, "plane %u has a stride of %d for rows of %d bytes", source, stride, row);
    if (offset > size || (stride < 0 ? 0 : span) + row > size - offset ||
        (stride < 0 && span > offset))
      return REFUSE (error, info, "plane %u ends beyond its %zu bytes", source, size);
  }
  return TRUE;
}

static gboolean
is_dma_drm (GstVideoFormat format)
{
  return g_strcmp0 (gst_video_format_to_string (format), "DMA_DRM") == 0;
}

const GstVideoCropMeta *
gst_cl_buffer_get_crop (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  gboolean is_part = crop &&
      (crop->width < (guint) info->width || crop->height < (guint) info->height) &&
      (guint64) crop->x + crop->width <= (guint) info->width &&
      (guint64) crop->y + crop->height <= (guint) info->height;

  return is_part ? NULL : crop;
}

gboolean
gst_cl_buffer_is_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size (buffer) == 0;
}

gboolean
gst_cl_buffer_geometry_read (
    GstCLBufferGeometry *geometry, const GstVideoInfo *info, GstBuffer *buffer, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoCropMeta *crop = gst_cl_buffer_get_crop (buffer, info);
  GstVideoInfo *stored = &geometry->stored;
  gsize size = gst_buffer_get_size (buffer);

  *geometry = (GstCLBufferGeometry){ *info };
  if (meta) {
    if ((meta->format != GST_VIDEO_INFO_FORMAT (info) && !is_dma_drm (meta->format)) ||
        meta->width > 2 * GST_CL_MAX_SIZE || meta->height > 2 * GST_CL_MAX_SIZE ||
        (gint) meta->width < info->width || (gint) meta->height < info->height)
      return REFUSE (error, info, "its GstVideoMeta says %u×%u %s", meta->width, meta->height,
          gst_video_format_to_string (meta->format));
    stored->width = meta->width;
    /* The meta of a lone field may have the height of a whole frame. */
    stored->height = GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD) && !crop
        ? info->height
        : (gint) meta->height;
    stored->size = size;
    memcpy (stored->offset, meta->offset, sizeof stored->offset);
    memcpy (stored->stride, meta->stride, sizeof stored->stride);
  } else if (size < info->size) {
    return REFUSE (error, info, "it has %zu bytes of %zu", size, info->size);
  }

  if (crop) {
    if (crop->width != (guint) info->width || crop->height != (guint) info->height ||
        crop->x > (guint) (stored->width - info->width) ||
        crop->y > (guint) (stored->height - info->height))
      return REFUSE (error, info, "it is cropped to %u×%u at (%u, %u) of %d×%d", crop->width,
          crop->height, crop->x, crop->y, stored->width, stored->height);
    geometry->x = crop->x;
    geometry->y = crop->y;
  }
  return check_planes (stored, info, size, error);
}

gboolean
gst_cl_buffer_geometry_is_bottom_up (const GstCLBufferGeometry *geometry)
{
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (&geometry->stored); p++) {
    if (geometry->stored.stride[p] < 0)
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_cl_has_same_rows (const GstVideoInfo *a, const GstVideoInfo *b)
{
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (a); p++) {
    if (a->offset[p] != b->offset[p] || a->stride[p] != b->stride[p])
      return FALSE;
  }
  return a->finfo == b->finfo;
}

gboolean
gst_cl_buffer_geometry_is_default (const GstCLBufferGeometry *geometry, const GstVideoInfo *info)
{
  return geometry->x == 0 && geometry->y == 0 && geometry->stored.size >= info->size &&
      gst_cl_has_same_rows (&geometry->stored, info);
}
