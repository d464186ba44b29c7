/* One pad's buffers as frames on the device.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "bridge.h"
#include "copy.h"
#include "metas.h"

static const gchar *
transfer_path (GstMemory *memory)
{
  const GstCLShape *shape = gst_cl_memory_get_shape (memory);

  return shape->context->device->shares_host_memory && !shape->images ? "host" : "copy";
}

/* NULL unless @buffer is CLMemory that the kernels can use as it is. */
static GstMemory *
peek_usable_memory (GstCLPort *self, GstBuffer *buffer, const GstCLPlacement *placement)
{
  GstMemory *memory = gst_cl_buffer_peek_memory (buffer, self->bridge->context);

  return memory && gst_cl_frame_can_use (memory, placement) ? memory : NULL;
}

static GstCLFrame *
frame_new (GstCLPort *self, GstBuffer *buffer)
{
  GstCLFrame *frame = gst_cl_frame_new (self->bridge->context, &self->info, buffer);

  frame->peak = self->peak;
  return frame;
}

/* Opens a buffer of the port's own pool, cropped at (@x, @y). */
static GstCLFrame *
open_own (GstCLPort *self, GstBuffer *buffer, gint x, gint y, GstMapFlags access, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GstCLPlacement placement = { gst_cl_memory_get_shape (memory)->info, x, y };
  g_autoptr (GstCLFrame) frame = frame_new (self, buffer);

  if (!gst_cl_frame_use_memory (frame, memory, &placement, access, NULL, error))
    return NULL;
  return g_steal_pointer (&frame);
}

/* Opens the input of @port where it is. */
static GstCLFrame *
open_input (GstCLPort *port, GstBuffer *buffer, const GstCLPlacement *placement, GstMapFlags access,
    GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  g_autoptr (GstCLFrame) frame = frame_new (port, buffer);
  gboolean uploaded;

  if (!gst_cl_frame_use_memory (frame, memory, placement, access, &uploaded, error) ||
      !gst_cl_bridge_note_path (
          port->bridge, port, uploaded ? transfer_path (memory) : "cl", error))
    return NULL;
  return g_steal_pointer (&frame);
}

/* A buffer for a frame of @stored, with the metas of @input and cropped at (@x, @y). */
static GstBuffer *
acquire_like (GstCLPort *self, const GstVideoInfo *stored, gint x, gint y, GstBuffer *input)
{
  GstBuffer *copy = gst_cl_port_acquire (self, stored);

  /* First, since the others are in the cropped frame's coordinates. */
  if (stored->width != self->info.width || stored->height != self->info.height) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (copy);

    *crop = (GstVideoCropMeta){ crop->meta, x, y, self->info.width, self->info.height };
  }
  gst_cl_metas_copy (
      &(GstCLMove){ input, &self->info, &self->info, &(GstCLMapping){ .warp = NULL } }, copy);
  return copy;
}

/* Copies the whole stored frame into pinned memory, from where it is uploaded. */
static GstCLFrame *
open_copy (GstCLPort *self, GstBuffer *buffer, const GstCLPlacement *placement, GError **error)
{
  const GstVideoInfo *stored = &placement->stored;
  g_autoptr (GstBuffer) copy = acquire_like (self, stored, placement->x, placement->y, buffer);
  GstMemory *memory = gst_buffer_peek_memory (copy, 0);
  GstCLStorage *storage = gst_cl_memory_get_storage (memory);
  GstVideoFrame from, to = { gst_cl_memory_get_shape (memory)->info };

  if (!gst_cl_map_on_host (&from, stored, buffer, GST_MAP_READ, error))
    return NULL;

  guint8 *bytes = gst_cl_storage_map (storage, GST_MAP_WRITE, error);
  if (bytes) {
    for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (stored); p++)
      to.data[p] = bytes + to.info.offset[p];
    gst_cl_copy_on_host (&to, &from);
    gst_cl_storage_unmap (storage, GST_MAP_WRITE);
  }
  gst_video_frame_unmap (&from);
  return bytes ? open_own (self, copy, placement->x, placement->y, GST_MAP_READ, error) : NULL;
}

/* Opens somebody else's memory. NULL with no error means that it is to be copied. */
static GstCLFrame *
borrow (GstCLPort *self, GstBuffer *buffer, const GstCLPlacement *placement, GstMapFlags access,
    GError **error)
{
  g_autoptr (GstCLFrame) frame = frame_new (self, buffer);
  g_autoptr (GError) why = NULL;

  if (!gst_cl_placement_is_bottom_up (placement))
    self->loan = gst_cl_loan_begin (frame, placement, access, &self->neighbour, &why);
  if (self->loan) {
    gst_cl_bridge_note_path (self->bridge, self, self->loan->interop->path, NULL);
    return g_steal_pointer (&frame);
  }
  if (!why)
    gst_cl_bridge_note_path (self->bridge, self, "copy", error);
  else if (why->domain == GST_STREAM_ERROR)
    g_propagate_error (error, g_steal_pointer (&why));
  else
    gst_cl_bridge_note_unshared (self->bridge, self, why, error);
  return NULL;
}

GstCLFrame *
gst_cl_port_read (GstCLPort *self, GstBuffer *buffer, GError **error)
{
  GstCLPlacement placement;

  if (!gst_cl_placement_read (&placement, &self->info, buffer, error))
    return NULL;
  if (peek_usable_memory (self, buffer, &placement))
    return open_input (self, buffer, &placement, GST_MAP_READ, error);

  GstCLFrame *frame = borrow (self, buffer, &placement, GST_MAP_READ, error);
  return frame || *error ? frame : open_copy (self, buffer, &placement, error);
}

gboolean
gst_cl_port_close (GstCLPort *self, GstCLFrame *frame, GError **error)
{
  if (self->loan)
    return gst_cl_loan_end (g_steal_pointer (&self->loan), frame, error);
  gst_cl_frame_free (frame);
  return TRUE;
}

GstCLFrame *
gst_cl_port_keep (GstCLPort *self, GstBuffer *buffer, GError **error)
{
  GstCLFrame *frame = gst_cl_port_read (self, buffer, error);

  if (!frame || !self->loan)
    return frame;

  g_autoptr (GstBuffer) copy = acquire_like (self, &self->info, 0, 0, buffer);
  GstCLFrame *target = open_own (self, copy, 0, 0, GST_MAP_WRITE, error);
  gboolean ok = target && gst_cl_frame_copy (target, frame, error);

  g_clear_pointer (&target, gst_cl_frame_free);
  ok &= gst_cl_port_close (self, frame, ok ? error : NULL);
  return ok ? open_own (self, copy, 0, 0, GST_MAP_READ, error) : NULL;
}

/* NULL with no error means that the frame is to be copied into `unshared`. */
static GstCLFrame *
borrow_output (GstCLPort *self, GError **error)
{
  g_autoptr (GstBuffer) buffer = NULL;
  GstCLPlacement placement;

  if (!self->export_pool ||
      gst_buffer_pool_acquire_buffer (self->export_pool, &buffer, NULL) != GST_FLOW_OK ||
      (self->export->ready_output && !self->export->ready_output (buffer))) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "The pool of %s gives no frame", self->memory);
    return NULL;
  }
  if (!gst_cl_placement_read (&placement, &self->info, buffer, error))
    return NULL;

  GstCLFrame *frame = borrow (self, buffer, &placement, GST_MAP_WRITE, error);
  if (!frame && !*error)
    self->unshared = g_steal_pointer (&buffer);
  return frame;
}

GstCLFrame *
gst_cl_port_write (GstCLPort *self, GError **error)
{
  GstCLFrame *frame = self->export ? borrow_output (self, error) : NULL;

  if (frame || *error)
    return frame;

  g_autoptr (GstBuffer) buffer = gst_cl_port_acquire (self, &self->info);
  frame = open_own (self, buffer, 0, 0, GST_MAP_WRITE, error);
  if (!frame)
    gst_clear_buffer (&self->unshared);
  return frame;
}

gboolean
gst_cl_port_can_push (GstCLPort *self, GstBuffer *buffer)
{
  GstCLPlacement placement;

  if (!gst_cl_placement_read (&placement, &self->info, buffer, NULL) ||
      (gst_cl_buffer_get_crop (buffer, &self->info) && !self->consumer.takes_crop_meta &&
          (placement.stored.width != self->info.width ||
              placement.stored.height != self->info.height)))
    return FALSE;
  if (self->export)
    return self->export->holds (buffer);
  return self->consumer.takes_video_meta || gst_cl_placement_is_default (&placement, &self->info);
}

GstCLFrame *
gst_cl_port_modify (GstCLPort *self, GstBuffer *buffer, GError **error)
{
  GstCLPlacement placement;

  /* A consumer that wants images would copy the frame, which the kernel may as well do. */
  if (!gst_buffer_is_writable (buffer) || !gst_buffer_is_all_memory_writable (buffer) ||
      (self->consumer.wants_images && !self->bridge->context->device->is_cpu) ||
      !gst_cl_port_can_push (self, buffer) ||
      !gst_cl_placement_read (&placement, &self->info, buffer, NULL))
    return NULL;

  GstMemory *memory = peek_usable_memory (self, buffer, &placement);
  if (!memory || GST_MEMORY_IS_READONLY (memory) || gst_cl_memory_get_shape (memory)->images ||
      gst_cl_storage_is_mapped_for_writing (gst_cl_memory_get_storage (memory)))
    return NULL;
  return open_input (self->bridge->sink, buffer, &placement, GST_MAP_READWRITE, error);
}

gboolean
gst_cl_port_deliver (GstCLPort *self, GstBuffer *buffer, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  gboolean started;

  if (self->consumer.is_ours && !self->bridge->always_downloads)
    return gst_cl_bridge_note_path (self->bridge, self, "cl", error);
  return gst_cl_storage_download (gst_cl_memory_get_storage (memory), &started, error) &&
      gst_cl_bridge_note_path (
          self->bridge, self, started ? transfer_path (memory) : "none", error);
}

static gboolean
copy_through_host (GstCLPort *self, GstBuffer *to, GstBuffer *from, GError **error)
{
  GstVideoFrame source, target;

  if (!gst_cl_map_on_host (&source, &self->info, from, GST_MAP_READ, error))
    return FALSE;

  gboolean ok = gst_cl_map_on_host (&target, &self->info, to, GST_MAP_WRITE, error);
  if (ok) {
    target.info.width = self->info.width;
    target.info.height = self->info.height;
    gst_cl_copy_on_host (&target, &source);
    gst_video_frame_unmap (&target);
  }
  gst_video_frame_unmap (&source);
  return ok;
}

GstBuffer *
gst_cl_port_finish (GstCLPort *self, GstCLFrame *frame, GError **error)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_ref (frame->buffer);
  g_autoptr (GstBuffer) unshared = g_steal_pointer (&self->unshared);
  gboolean is_lent = self->loan != NULL;

  if (!gst_cl_port_close (self, frame, error))
    return NULL;
  if (unshared)
    return copy_through_host (self, unshared, buffer, error) ? g_steal_pointer (&unshared) : NULL;
  return is_lent || gst_cl_port_deliver (self, buffer, error) ? g_steal_pointer (&buffer) : NULL;
}
