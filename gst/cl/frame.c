/* A video frame as kernels can use it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "frame.h"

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

    if (stride < row)
      return REFUSE (
          error, info, "plane %u has a stride of %d for rows of %d bytes", source, stride, row);
    if (stored->offset[source] > size || stride * (rows - 1) + row > size - stored->offset[source])
      return REFUSE (error, info, "plane %u ends beyond its %zu bytes", source, size);
  }
  return TRUE;
}

gboolean
gst_cl_placement_read (
    GstCLPlacement *placement, const GstVideoInfo *info, GstBuffer *buffer, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  GstVideoInfo *stored = &placement->stored;
  gsize size = gst_buffer_get_size (buffer);

  *placement = (GstCLPlacement){ *info };
  if (meta) {
    if (meta->format != GST_VIDEO_INFO_FORMAT (info) || meta->width > 2 * GST_CL_MAX_SIZE ||
        meta->height > 2 * GST_CL_MAX_SIZE || (gint) meta->width < info->width ||
        (gint) meta->height < info->height)
      return REFUSE (error, info, "its GstVideoMeta says %u×%u %s", meta->width, meta->height,
          gst_video_format_to_string (meta->format));
    stored->width = meta->width;
    stored->height = meta->height;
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
    placement->x = crop->x;
    placement->y = crop->y;
  }
  return check_planes (stored, info, size, error);
}

static gboolean
has_same_rows (const GstVideoInfo *a, const GstVideoInfo *b)
{
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (a); p++) {
    if (a->offset[p] != b->offset[p] || a->stride[p] != b->stride[p])
      return FALSE;
  }
  return a->finfo == b->finfo;
}

gboolean
gst_cl_placement_is_default (const GstCLPlacement *placement, const GstVideoInfo *info)
{
  return placement->x == 0 && placement->y == 0 && placement->stored.size >= info->size &&
      has_same_rows (&placement->stored, info);
}

GstCLFrame *
gst_cl_frame_new (GstCLContext *context, const GstVideoInfo *info, GstBuffer *buffer)
{
  GstCLFrame *frame = g_new0 (GstCLFrame, 1);

  frame->context = gst_object_ref (context);
  frame->info = *info;
  frame->buffer = buffer ? gst_buffer_ref (buffer) : NULL;
  frame->layout = gst_cl_layout_of (info->finfo);
  return frame;
}

void
gst_cl_frame_free (GstCLFrame *frame)
{
  if (frame->memory)
    gst_cl_storage_end_use (gst_cl_memory_get_storage (frame->memory), frame->access);
  for (guint p = 0; !frame->memory && p < frame->layout.n_planes; p++)
    g_clear_pointer (&frame->planes[p], clReleaseMemObject);
  gst_clear_buffer (&frame->buffer);
  gst_object_unref (frame->context);
  g_free (frame);
}

void
gst_cl_frame_place (GstCLFrame *frame, const GstCLPlacement *placement)
{
  const GstCLLayout *layout = &frame->layout;

  for (guint p = 0; p < layout->n_planes; p++) {
    frame->stride[p] = placement->stored.stride[layout->source[p]];
    frame->offset[p] = placement->stored.offset[layout->source[p]] +
        (gsize) (placement->y >> layout->sub_y[p]) * frame->stride[p] +
        (placement->x >> layout->sub_x[p]) * gst_cl_layout_texel_size (layout, p);
  }
}

gboolean
gst_cl_frame_can_use (GstMemory *memory, const GstCLPlacement *placement)
{
  const GstCLShape *shape = gst_cl_memory_get_shape (memory);
  const GstVideoInfo *stored = &placement->stored;

  if (shape->images)
    return memory->offset == 0 && has_same_rows (stored, &shape->info) &&
        stored->width <= shape->info.width && stored->height <= shape->info.height;

  /* A GPU faults on a word that is not aligned. */
  gsize bits = memory->offset;
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (stored); p++)
    bits |= stored->offset[p] | stored->stride[p];
  return bits % gst_cl_layout_of (stored->finfo).word_size == 0;
}

gboolean
gst_cl_frame_use_memory (GstCLFrame *frame, GstMemory *memory, const GstCLPlacement *placement,
    GstMapFlags access, gboolean *uploaded, GError **error)
{
  const GstCLShape *shape = gst_cl_memory_get_shape (memory);
  cl_mem objects[4];

  if (!gst_cl_storage_begin_use (
          gst_cl_memory_get_storage (memory), access, objects, uploaded, error))
    return FALSE;

  frame->memory = memory;
  frame->access = access;
  frame->images = shape->images;
  gst_cl_frame_place (frame, placement);
  for (guint p = 0; p < frame->layout.n_planes; p++) {
    frame->planes[p] = objects[shape->images ? p : 0];
    frame->offset[p] += memory->offset;
  }
  if (shape->images) {
    frame->x = placement->x;
    frame->y = placement->y;
    frame->has_margins =
        shape->info.width != frame->info.width || shape->info.height != frame->info.height;
  }
  return TRUE;
}

static cl_mem
create_plane (GstCLFrame *frame, guint p, GError **error)
{
  const GstCLLayout *layout = &frame->layout;
  gint width = frame->info.width, height = frame->info.height;
  cl_int status;

  if (frame->images)
    return gst_cl_layout_create_image (layout, p, frame->context, width, height, error);

  frame->stride[p] = GST_ROUND_UP_64 (
      gst_cl_layout_width (layout, p, width) * gst_cl_layout_texel_size (layout, p));
  cl_mem buffer = clCreateBuffer (frame->context->handle, CL_MEM_READ_WRITE,
      (gsize) frame->stride[p] * gst_cl_layout_height (layout, p, height), NULL, &status);
  gst_cl_check (status, "clCreateBuffer", error);
  return buffer;
}

GstCLFrame *
gst_cl_frame_new_scratch (
    GstCLContext *context, const GstVideoInfo *info, gboolean images, GError **error)
{
  g_autoptr (GstCLFrame) frame = gst_cl_frame_new (context, info, NULL);

  frame->images = images;
  if (images)
    frame->layout = gst_cl_layout_for_images (info->finfo, context);
  for (guint p = 0; p < frame->layout.n_planes; p++) {
    frame->planes[p] = create_plane (frame, p, error);
    if (!frame->planes[p])
      return NULL;
  }
  return g_steal_pointer (&frame);
}

gboolean
gst_cl_frame_ensure_scratch (GstCLFrame **scratch, GstCLContext *context, const GstVideoInfo *info,
    gboolean images, GError **error)
{
  GstCLFrame *old = *scratch;

  if (old && old->context == context && old->images == images && old->info.finfo == info->finfo &&
      old->info.width == info->width && old->info.height == info->height) {
    old->info = *info;
    return TRUE;
  }
  g_clear_pointer (scratch, gst_cl_frame_free);
  *scratch = gst_cl_frame_new_scratch (context, info, images, error);
  return *scratch != NULL;
}
