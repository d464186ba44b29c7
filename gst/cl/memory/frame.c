/* A video frame as kernels can use it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "frame.h"

/* A smaller frame gains too little to be worth a build of its own. */
#define MIN_REGULAR_WIDTH 256

GstCLFrame *
gst_cl_frame_new (GstCLQueue *queue, const GstVideoInfo *info, GstBuffer *buffer)
{
  static gint n_frames;
  GstCLFrame *frame = g_new0 (GstCLFrame, 1);

  frame->serial = g_atomic_int_add (&n_frames, 1);
  frame->context = queue->context;
  frame->queue = gst_cl_queue_ref (queue);
  frame->info = *info;
  frame->buffer = buffer ? gst_buffer_ref (buffer) : NULL;
  frame->layout = gst_cl_layout_of (info->finfo);
  return frame;
}

gboolean
gst_cl_frame_close (GstCLFrame *frame, GError **error)
{
  GstCLQueue *queue = frame->queue;

  if (frame->memory)
    gst_cl_storage_end_use (gst_cl_memory_get_storage (frame->memory), queue, frame->access);
  else if (frame->images && (frame->context->device->quirks & GST_CL_QUIRK_FREES_IMAGES_IN_USE))
    gst_cl_queue_finish (queue, &queue->kernels, NULL);
  /* A borrowed pointer has no references to count. */
  for (guint p = 0;
       !frame->memory && !(frame->release && queue->runner) && p < G_N_ELEMENTS (frame->planes);
       p++)
    gst_cl_queue_release (queue, frame->planes[p]);

  gboolean ok = !frame->release || frame->release (frame->lender, error);
  gst_clear_buffer (&frame->buffer);
  gst_cl_queue_unref (queue);
  g_free (frame);
  return ok;
}

void
gst_cl_frame_free (GstCLFrame *frame)
{
  g_return_if_fail (frame);

  gst_cl_frame_close (frame, NULL);
}

void
gst_cl_frame_place (GstCLFrame *frame, const GstCLBufferGeometry *geometry)
{
  const GstCLLayout *layout = &frame->layout;

  frame->has_margins = geometry->stored.width != frame->info.width;
  for (guint p = 0; p < layout->n_planes; p++) {
    frame->stride[p] = geometry->stored.stride[layout->source[p]];
    frame->offset[p] = geometry->stored.offset[layout->source[p]] +
        (gsize) (geometry->y >> layout->sub_y[p]) * frame->stride[p] +
        (geometry->x >> layout->sub_x[p]) * gst_cl_layout_texel_size (layout, p);
  }
}

gboolean
gst_cl_frame_can_use (GstMemory *memory, const GstCLBufferGeometry *geometry)
{
  const GstCLShape *shape = gst_cl_memory_get_shape (memory);
  const GstVideoInfo *stored = &geometry->stored;

  if (shape->images)
    return memory->offset == 0 && gst_cl_has_same_rows (stored, &shape->info) &&
        stored->width <= shape->info.width && stored->height <= shape->info.height;

  /* A GPU faults on a word that is not aligned. */
  gsize bits = memory->offset;
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (stored); p++)
    bits |= stored->offset[p] | stored->stride[p];
  return bits % gst_cl_layout_of (stored->finfo).word_size == 0 &&
      !gst_cl_buffer_geometry_is_bottom_up (geometry);
}

gboolean
gst_cl_frame_use_memory (GstCLFrame *frame, GstMemory *memory, const GstCLBufferGeometry *geometry,
    GstMapFlags access, GstCLTransfer *upload, GError **error)
{
  const GstCLShape *shape = gst_cl_memory_get_shape (memory);
  cl_mem objects[4];

  if (!gst_cl_storage_begin_use (
          gst_cl_memory_get_storage (memory), frame->queue, access, objects, upload, error))
    return FALSE;

  frame->memory = memory;
  frame->access = access;
  frame->images = shape->images;
  gst_cl_frame_place (frame, geometry);
  for (guint p = 0; p < frame->layout.n_planes; p++) {
    frame->planes[p] = objects[shape->images ? p : 0];
    frame->offset[p] += memory->offset;
  }
  if (shape->images) {
    frame->x = geometry->x;
    frame->y = geometry->y;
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

  if (frame->images)
    return gst_cl_layout_create_image (layout, p, frame->context, width, height, error);

  frame->stride[p] = GST_ROUND_UP_64 (
      gst_cl_layout_width (layout, p, width) * gst_cl_layout_texel_size (layout, p));
  return gst_cl_queue_allocate (frame->queue,
      (gsize) frame->stride[p] * gst_cl_layout_height (layout, p, height), NULL, error);
}

gboolean
gst_cl_frame_ensure_scratch (GstCLFrame **scratch, GstCLQueue *queue, const GstVideoInfo *info,
    const GstCLLayout *layout, gboolean images, GError **error)
{
  GstCLLayout wanted = layout ? *layout : gst_cl_layout_of (info->finfo);
  GstCLFrame *old = *scratch;

  if (old && old->queue == queue && old->images == images &&
      gst_cl_layout_is_equal (&old->layout, &wanted) && old->info.width == info->width &&
      old->info.height == info->height) {
    old->info = *info;
    return TRUE;
  }
  g_clear_pointer (scratch, gst_cl_frame_free);

  g_autoptr (GstCLFrame) frame = gst_cl_frame_new (queue, info, NULL);
  frame->images = images;
  frame->layout = wanted;
  for (guint p = 0; p < wanted.n_planes; p++) {
    frame->planes[p] = create_plane (frame, p, error);
    if (!frame->planes[p])
      return FALSE;
  }
  *scratch = g_steal_pointer (&frame);
  return TRUE;
}

GstCLFrame
gst_cl_frame_view (const GstCLFrame *frame, GstVideoRectangle rectangle)
{
  const GstCLLayout *layout = &frame->layout;
  GstCLFrame view = *frame;

  view.info.width = rectangle.w;
  view.info.height = rectangle.h;
  view.x += rectangle.x;
  view.y += rectangle.y;
  view.has_margins = TRUE;
  for (guint p = 0; p < layout->n_planes; p++)
    view.offset[p] += (gsize) (rectangle.y >> layout->sub_y[p]) * frame->stride[p] +
        (rectangle.x >> layout->sub_x[p]) * gst_cl_layout_texel_size (layout, p);
  return view;
}

GstCLFrame *
gst_cl_frame_open (GstBuffer *buffer, const GstVideoInfo *info, GstMapFlags access, GError **error)
{
  g_return_val_if_fail (GST_IS_BUFFER (buffer) && info && info->finfo, NULL);

  GstMemory *memory = gst_cl_buffer_peek_memory (buffer, NULL);
  GstCLBufferGeometry geometry;

  if (!gst_cl_buffer_geometry_read (&geometry, info, buffer, error))
    return NULL;
  if (!memory || !gst_cl_frame_can_use (memory, &geometry)) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The buffer is not one CLMemory. Ask for the caps video/x-raw(memory:CLMemory)");
    return NULL;
  }
  if ((access & GST_MAP_WRITE) &&
      !(gst_buffer_is_writable (buffer) && gst_buffer_is_all_memory_writable (buffer))) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE, "The buffer is not writable");
    return NULL;
  }

  g_autoptr (GstCLFrame) frame =
      gst_cl_frame_new (gst_cl_memory_get_shape (memory)->context->queue, info, buffer);
  if (!gst_cl_frame_use_memory (frame, memory, &geometry, access, NULL, error))
    return NULL;
  return g_steal_pointer (&frame);
}

GstCLContext *
gst_cl_frame_get_context (const GstCLFrame *frame)
{
  g_return_val_if_fail (frame, NULL);

  return frame->context;
}

const GstVideoInfo *
gst_cl_frame_get_info (const GstCLFrame *frame)
{
  g_return_val_if_fail (frame, NULL);

  return &frame->info;
}

GstBuffer *
gst_cl_frame_get_buffer (const GstCLFrame *frame)
{
  g_return_val_if_fail (frame, NULL);

  return frame->buffer;
}

cl_mem
gst_cl_frame_get_plane (const GstCLFrame *frame, guint plane, gsize *offset, gint *stride)
{
  g_return_val_if_fail (frame && offset && stride, NULL);

  gboolean exists = plane < frame->layout.n_planes;

  *offset = exists && !frame->images ? frame->offset[plane] : 0;
  *stride = exists && !frame->images ? frame->stride[plane] : 0;
  return exists ? frame->planes[plane] : NULL;
}

gboolean
gst_cl_frame_may_spill (const GstCLFrame *frame)
{
  return frame->access == GST_MAP_READ ||
      (frame->access != GST_MAP_READWRITE && !frame->has_margins);
}

/* The aligned runs of the other sizes could reach past the end of a buffer. */
static gboolean
has_runs (const GstCLLayout *layout, gint width, gboolean may_be_ragged)
{
  for (guint p = 0; p < layout->n_planes; p++) {
    gint size = gst_cl_layout_texel_size (layout, p);

    if (gst_cl_layout_width (layout, p, width) % 4 != 0 &&
        (!may_be_ragged || size == 3 || size > 4))
      return FALSE;
  }
  return !layout->interleaved && width >= MIN_REGULAR_WIDTH;
}

gboolean
gst_cl_frame_can_be_regular (const GstCLLayout *layout, gint width)
{
  return has_runs (layout, width, TRUE);
}

gboolean
gst_cl_frame_is_regular (const GstCLFrame *frame)
{
  if (frame->images ||
      !has_runs (&frame->layout, frame->info.width, gst_cl_frame_may_spill (frame)))
    return FALSE;
  for (guint p = 0; p < frame->layout.n_planes; p++) {
    gint size = gst_cl_layout_texel_size (&frame->layout, p);
    /* As RUN_ALIGNMENT in pixel.clh. */
    gint alignment = size == 3 ? 4 : MIN (4 * size, 16);

    if ((frame->offset[p] | frame->stride[p]) % alignment != 0)
      return FALSE;
  }
  return TRUE;
}
