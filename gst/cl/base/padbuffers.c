/* One pad's buffers as OpenCL's frames, in the buffers' own format.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "gst/cl/kernel/copy.h"
#include "metas.h"
#include "padstate.h"

gboolean
gst_cl_pad_state_note_path (GstCLPadState *self, const gchar *path, GError **error)
{
  GstCLElementState *state = self->state;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);
  gboolean copied = g_str_equal (path, "copy");
  const gchar *old = self == state->src ? state->output_path : state->input_path;

  if (!g_str_equal (path, old) && (self == state->src || self == state->sink))
    GST_DEBUG_OBJECT (self->pad, "frames now take the path \"%s\"", path);
  state->copies += copied;
  state->gpu_copies += self->peers.n_gpu_copies;
  self->peers.n_gpu_copies = 0;
  if (self == state->src)
    state->output_path = path;
  else if (self == state->sink || !state->sink)
    state->input_path = path;
  if (self != state->src && self != state->sink)
    return TRUE;

  return !copied || state->zero_copy != GST_CL_ZERO_COPY_REQUIRED ||
      gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
          "zero-copy is required, but the frames on the pad \"%s\" (%s) have to be copied %s the "
          "host",
          GST_PAD_NAME (self->pad), self->memory, self == state->sink ? "from" : "to");
}

/* The same for device memory that has to be copied, with a warning the first time. */
static gboolean
note_unshared (GstCLPadState *self, const GError *why, GError **error)
{
  GstCLElementState *state = self->state;
  g_autoptr (GError) refusal = NULL;

  if (!gst_cl_pad_state_note_path (self, "copy", &refusal))
    return gst_cl_fail (
        error, refusal->domain, refusal->code, "%s: %s", refusal->message, why->message);

  g_mutex_lock (&state->lock);
  gboolean has_warned = state->has_warned;
  state->has_warned = TRUE;
  g_mutex_unlock (&state->lock);
  if (!has_warned)
    GST_ELEMENT_WARNING (state->element, RESOURCE, OPEN_READ_WRITE,
        ("The frames on the pad \"%s\" are copied through the host: %s\n(OpenCL device: %s)",
            GST_PAD_NAME (self->pad), why->message, state->context->device->name),
        (NULL));
  return TRUE;
}

/* @idle is the path of a frame that needed no transfer. */
static const gchar *
transfer_path (GstCLTransfer transfer, const gchar *idle)
{
  return transfer == GST_CL_TRANSFER_NONE ? idle
      : transfer == GST_CL_TRANSFER_COPY  ? "copy"
                                          : "host";
}

/* NULL unless @buffer is CLMemory that the kernels can use as it is. */
static GstMemory *
peek_usable_memory (GstCLPadState *self, GstBuffer *buffer, const GstCLBufferGeometry *geometry)
{
  GstMemory *memory = gst_cl_buffer_peek_memory (buffer, self->state->context);

  return memory && gst_cl_frame_can_use (memory, geometry) ? memory : NULL;
}

static GstCLFrame *
frame_new (GstCLPadState *self, GstBuffer *buffer)
{
  GstCLFrame *frame = gst_cl_frame_new (self->state->queue, &self->info, buffer);

  frame->peak = self->peak;
  return frame;
}

/* Opens a buffer of the pad's own pool, cropped at (@x, @y). */
static GstCLFrame *
open_own (
    GstCLPadState *self, GstBuffer *buffer, gint x, gint y, GstMapFlags access, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GstCLBufferGeometry geometry = { gst_cl_memory_get_shape (memory)->info, x, y };
  g_autoptr (GstCLFrame) frame = frame_new (self, buffer);

  if (!gst_cl_frame_use_memory (frame, memory, &geometry, access, NULL, error))
    return NULL;
  return g_steal_pointer (&frame);
}

/* Opens the input of @pad_state where it is. */
static GstCLFrame *
open_input (GstCLPadState *pad_state, GstBuffer *buffer, const GstCLBufferGeometry *geometry,
    GstMapFlags access, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  g_autoptr (GstCLFrame) frame = frame_new (pad_state, buffer);
  GstCLTransfer upload;

  if (!gst_cl_frame_use_memory (frame, memory, geometry, access, &upload, error) ||
      !gst_cl_pad_state_note_path (pad_state, transfer_path (upload, "cl"), error))
    return NULL;
  return g_steal_pointer (&frame);
}

/* A buffer for a frame of @stored, with the metas of @input and cropped at (@x, @y). */
static GstBuffer *
acquire_like (GstCLPadState *self, const GstVideoInfo *stored, gint x, gint y, GstBuffer *input)
{
  GstBuffer *copy = gst_cl_pad_state_acquire (self, stored);

  gst_cl_metas_copy_unmoved (input, &self->info, copy, stored, x, y);
  return copy;
}

/* Copies the whole stored frame into pinned memory, from where it is uploaded. */
static GstCLFrame *
open_copy (
    GstCLPadState *self, GstBuffer *buffer, const GstCLBufferGeometry *geometry, GError **error)
{
  const GstVideoInfo *stored = &geometry->stored;
  g_autoptr (GstBuffer) copy = acquire_like (self, stored, geometry->x, geometry->y, buffer);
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
  return bytes ? open_own (self, copy, geometry->x, geometry->y, GST_MAP_READ, error) : NULL;
}

/* Opens somebody else's memory in *@frame, which stays NULL if that is to be copied. */
static gboolean
try_to_borrow (GstCLPadState *self, GstBuffer *buffer, const GstCLBufferGeometry *geometry,
    GstMapFlags access, GstCLFrame **frame, GError **error)
{
  g_autoptr (GstCLFrame) trial = frame_new (self, buffer);
  g_autoptr (GError) why = NULL;
  const GstCLInterop *kind = gst_cl_buffer_geometry_is_bottom_up (geometry)
      ? NULL
      : gst_cl_frame_borrow (trial, geometry, access, &self->peers, &why);

  *frame = kind ? g_steal_pointer (&trial) : NULL;
  if (kind || !why)
    return gst_cl_pad_state_note_path (self, kind ? kind->path : "copy", error);
  if (why->domain != GST_STREAM_ERROR)
    return note_unshared (self, why, error);
  g_propagate_error (error, g_steal_pointer (&why));
  return FALSE;
}

GstCLFrame *
gst_cl_pad_state_read_as_is (GstCLPadState *self, GstBuffer *buffer, GError **error)
{
  GstCLBufferGeometry geometry;
  GstCLFrame *frame;

  if (!gst_cl_buffer_geometry_read (&geometry, &self->info, buffer, error))
    return NULL;
  if (peek_usable_memory (self, buffer, &geometry))
    return open_input (self, buffer, &geometry, GST_MAP_READ, error);
  if (!try_to_borrow (self, buffer, &geometry, GST_MAP_READ, &frame, error))
    return NULL;
  return frame ? frame : open_copy (self, buffer, &geometry, error);
}

GstCLFrame *
gst_cl_pad_state_keep_as_is (GstCLPadState *self, GstCLFrame *frame, GError **error)
{
  g_autoptr (GstBuffer) copy = acquire_like (self, &self->info, 0, 0, frame->buffer);
  GstCLFrame *target = open_own (self, copy, 0, 0, GST_MAP_WRITE, error);
  gboolean ok = target && gst_cl_frame_copy (target, frame, error);

  g_clear_pointer (&target, gst_cl_frame_free);
  ok &= gst_cl_frame_close (frame, ok ? error : NULL);
  return ok ? open_own (self, copy, 0, 0, GST_MAP_READ, error) : NULL;
}

GstBuffer *
gst_cl_pad_state_acquire_foreign (GstCLPadState *self, GError **error)
{
  g_autoptr (GstBuffer) buffer = NULL;
  GstFlowReturn flow = self->export_pool
      ? gst_buffer_pool_acquire_buffer (self->export_pool, &buffer, NULL)
      : GST_FLOW_ERROR;

  if (flow == GST_FLOW_OK && (!self->export->ready_output || self->export->ready_output (buffer)))
    return g_steal_pointer (&buffer);
  /* Downstream stops its pool when it flushes or stops. */
  if (flow == GST_FLOW_FLUSHING)
    g_set_error (error, GST_CL_FLOW_ERROR, flow, "The pool is flushing");
  else
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "The pool of %s gives no frame", self->memory);
  return NULL;
}

GstCLFrame *
gst_cl_pad_state_write_as_is (GstCLPadState *self, GError **error)
{
  g_autoptr (GstBuffer) theirs =
      self->export ? gst_cl_pad_state_acquire_foreign (self, error) : NULL;
  GstCLBufferGeometry geometry;
  GstCLFrame *frame = NULL;

  if (self->export &&
      (!theirs || !gst_cl_buffer_geometry_read (&geometry, &self->info, theirs, error) ||
          !try_to_borrow (self, theirs, &geometry, GST_MAP_WRITE, &frame, error) || frame))
    return frame;

  g_autoptr (GstBuffer) buffer = gst_cl_pad_state_acquire (self, &self->info);
  frame = open_own (self, buffer, 0, 0, GST_MAP_WRITE, error);
  self->unshared = frame ? g_steal_pointer (&theirs) : NULL;
  return frame;
}

gboolean
gst_cl_pad_state_can_push (GstCLPadState *self, GstBuffer *buffer)
{
  GstCLBufferGeometry geometry;

  if (!gst_cl_buffer_geometry_read (&geometry, &self->info, buffer, NULL) ||
      (gst_cl_buffer_get_crop (buffer, &self->info) && !self->consumer.takes_crop_meta &&
          (geometry.stored.width != self->info.width ||
              geometry.stored.height != self->info.height)))
    return FALSE;
  if (self->export && self->export->holds (buffer))
    return TRUE;
  /* Under system caps, a frame that is not ours goes on as it would without this element. */
  if (self->export &&
      (gst_cl_interop_for_feature (self->memory) || gst_cl_buffer_peek_memory (buffer, NULL)))
    return FALSE;
  return self->consumer.takes_video_meta ||
      gst_cl_buffer_geometry_is_default (&geometry, &self->info);
}

gboolean
gst_cl_pad_state_can_modify (GstCLPadState *self, GstBuffer *buffer)
{
  GstCLBufferGeometry geometry;

  /* A consumer that wants images would copy the frame, which the kernel may as well do. */
  if (GST_CL_IS_PACKED (&self->info) || !gst_buffer_is_writable (buffer) ||
      !gst_buffer_is_all_memory_writable (buffer) ||
      (self->consumer.wants_images && !self->state->context->device->is_cpu) ||
      !gst_cl_pad_state_can_push (self, buffer) ||
      !gst_cl_buffer_geometry_read (&geometry, &self->info, buffer, NULL))
    return FALSE;
  if (self->state->route)
    return self->export == self->state->route_kind &&
        self->export->is_on_route (self->state->route, buffer) &&
        !GST_MEMORY_IS_READONLY (gst_buffer_peek_memory (buffer, 0));

  GstMemory *memory = peek_usable_memory (self, buffer, &geometry);
  return memory && !GST_MEMORY_IS_READONLY (memory) && !gst_cl_memory_get_shape (memory)->images &&
      !gst_cl_storage_is_mapped_for_writing (gst_cl_memory_get_storage (memory));
}

GstCLFrame *
gst_cl_pad_state_modify_as_is (GstCLPadState *self, GstBuffer *buffer, GError **error)
{
  GstCLBufferGeometry geometry;

  return gst_cl_buffer_geometry_read (&geometry, &self->info, buffer, error)
      ? open_input (self->state->sink, buffer, &geometry, GST_MAP_READWRITE, error)
      : NULL;
}

const gchar *
gst_cl_pad_state_get_passing_path (GstCLPadState *self, GstBuffer *buffer)
{
  return self->export && self->export->holds (buffer) ? self->export->path : "none";
}

gboolean
gst_cl_pad_state_deliver (GstCLPadState *self, GstBuffer *buffer, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GstCLTransfer download;

  if (!gst_is_cl_memory (memory))
    return gst_cl_pad_state_note_path (
        self, gst_cl_pad_state_get_passing_path (self, buffer), error);
  if (self->consumer.is_ours && !self->state->always_downloads)
    return gst_cl_pad_state_note_path (self, "cl", error);
  return gst_cl_storage_download (gst_cl_memory_get_storage (memory), &download, error) &&
      gst_cl_pad_state_note_path (self, transfer_path (download, "none"), error);
}

static gboolean
copy_through_host (GstCLPadState *self, GstBuffer *to, GstBuffer *from, GError **error)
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
gst_cl_pad_state_finish_as_is (GstCLPadState *self, GstCLFrame *frame, GError **error)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_ref (frame->buffer);
  g_autoptr (GstBuffer) unshared = g_steal_pointer (&self->unshared);
  gboolean is_lent = frame->release != NULL;

  if (!gst_cl_frame_close (frame, error))
    return NULL;
  if (unshared)
    return copy_through_host (self, unshared, buffer, error) ? g_steal_pointer (&unshared) : NULL;
  return is_lent || gst_cl_pad_state_deliver (self, buffer, error) ? g_steal_pointer (&buffer)
                                                                   : NULL;
}
