/* One pad's buffers as the frames that the element's kernels get.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "padframes.h"

#include "gst/cl/kernel/copy.h"
#include "metas.h"
#include "packing.h"

/* NULL unless the route can use @buffer as it is. */
static GstCLFrame *
open_on_route (GstCLPadState *self, GstBuffer *buffer, GstMapFlags access)
{
  GstCLElementState *state = self->state;
  GstCLBufferGeometry geometry;

  if (!state->route || GST_CL_IS_PACKED (&self->info) ||
      !gst_cl_buffer_geometry_read (&geometry, &self->info, buffer, NULL))
    return NULL;

  g_autoptr (GstCLFrame) frame = gst_cl_frame_new (state->route, &self->info, buffer);
  frame->peak = self->peak;
  if (!gst_cl_frame_borrow (frame, &geometry, access, &self->peers, NULL))
    return NULL;
  gst_cl_pad_state_note_path (self, state->route_kind->path, NULL);
  return g_steal_pointer (&frame);
}

/* Copies @frame into the ferry or out of it, as @access says. */
static gboolean
use_ferry (GstCLPadState *self, const GstCLFrame *frame, const GstVideoInfo *stored,
    GstMapFlags access, GError **error)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_new ();

  gst_buffer_append_memory (buffer, gst_memory_ref (self->ferry));

  GstCLFrame *ferry = gst_cl_frame_new (frame->queue, &frame->info, buffer);
  gboolean ok =
      gst_cl_frame_borrow (ferry, &(GstCLBufferGeometry){ *stored }, access, &self->peers, error) &&
      (access == GST_MAP_WRITE ? gst_cl_frame_copy (ferry, frame, error)
                               : gst_cl_frame_copy (frame, ferry, error));

  return gst_cl_frame_close (ferry, ok ? error : NULL) && ok;
}

/* On the device, whichever queues they are on. */
static gboolean
copy (GstCLPadState *self, const GstCLFrame *to, const GstCLFrame *from, GError **error)
{
  GstVideoInfo stored;

  if (to->queue == from->queue)
    return gst_cl_frame_copy (to, from, error);

  gst_video_info_set_format (
      &stored, from->info.finfo->format, from->info.width, from->info.height);
  if (self->ferry && self->ferry->size < stored.size)
    g_clear_pointer (&self->ferry, gst_memory_unref);
  if (!self->ferry)
    self->ferry = self->state->route_kind->make_ferry (self->state->route, stored.size);
  if (!self->ferry)
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "No %s for a frame of %zu bytes", self->state->route_kind->feature, stored.size);
  return use_ferry (self, from, &stored, GST_MAP_WRITE, error) &&
      use_ferry (self, to, &stored, GST_MAP_READ, error);
}

static GstCLFrame *
make_twin (GstCLPadState *self, const GstCLFrame *frame, GError **error)
{
  GstCLFrame *twin = NULL;

  if (!gst_cl_frame_ensure_scratch (&twin, self->state->route, &frame->info, NULL, FALSE, error))
    return NULL;
  twin->peak = frame->peak;
  return twin;
}

/* A buffer that was borrowed goes back, and leaves only its metas. */
GstCLFrame *
gst_cl_pad_state_move_to_route (GstCLPadState *self, GstCLFrame *frame, GError **error)
{
  g_autoptr (GstCLFrame) twin = make_twin (self, frame, error);
  gboolean ok = twin && copy (self, twin, frame, error);

  if (ok)
    twin->buffer = frame->release ? gst_buffer_new () : gst_buffer_ref (frame->buffer);
  if (ok && frame->release)
    gst_cl_metas_copy_unmoved (frame->buffer, &frame->info, twin->buffer, &frame->info, 0, 0);
  return gst_cl_frame_close (frame, ok ? error : NULL) && ok ? g_steal_pointer (&twin) : NULL;
}

GstCLFrame *
gst_cl_pad_state_read (GstCLPadState *self, GstBuffer *buffer, GError **error)
{
  GstCLFrame *frame = open_on_route (self, buffer, GST_MAP_READ);

  if (frame)
    return frame;
  frame = (GST_CL_IS_PACKED (&self->info) ? gst_cl_packer_read : gst_cl_pad_state_read_as_is) (
      self, buffer, error);
  return frame && self->state->route ? gst_cl_pad_state_move_to_route (self, frame, error) : frame;
}

/* A decoder has only so many surfaces of its own, and those come from no pool. */
GstCLFrame *
gst_cl_pad_state_keep (GstCLPadState *self, GstBuffer *buffer, GError **error)
{
  GstCLFrame *frame = gst_cl_pad_state_read (self, buffer, error);

  if (!frame || !frame->release || (self->state->route && buffer->pool))
    return frame;
  return (self->state->route ? gst_cl_pad_state_move_to_route : gst_cl_pad_state_keep_as_is) (
      self, frame, error);
}

GstCLFrame *
gst_cl_pad_state_modify (GstCLPadState *self, GstBuffer *buffer, GError **error)
{
  if (!self->state->route)
    return gst_cl_pad_state_modify_as_is (self, buffer, error);

  GstCLFrame *frame = open_on_route (self->state->sink, buffer, GST_MAP_READWRITE);
  gst_cl_pad_state_note_path (self, self->export->path, NULL);
  if (!frame)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
        "A frame in %s cannot be written", self->memory);
  return frame;
}

static GstBuffer *
finish_off_route (GstCLPadState *self, GstCLFrame *frame, GError **error)
{
  return (GST_CL_IS_PACKED (&self->info) ? gst_cl_packer_finish : gst_cl_pad_state_finish_as_is) (
      self, frame, error);
}

GstCLFrame *
gst_cl_pad_state_write (GstCLPadState *self, GError **error)
{
  GstCLFrame *frame = NULL;

  if (self->state->route && self->export == self->state->route_kind) {
    g_autoptr (GstBuffer) buffer = gst_cl_pad_state_acquire_foreign (self, error);

    if (!buffer || (frame = open_on_route (self, buffer, GST_MAP_WRITE)))
      return frame;
  }
  frame = (GST_CL_IS_PACKED (&self->info) ? gst_cl_packer_write : gst_cl_pad_state_write_as_is) (
      self, error);
  if (!frame || !self->state->route)
    return frame;

  GstCLFrame *twin = make_twin (self, frame, error);
  self->off_route = twin ? frame : NULL;
  if (!twin)
    gst_clear_buffer (&(GstBuffer *){ finish_off_route (self, frame, NULL) });
  return twin;
}

GstBuffer *
gst_cl_pad_state_finish (GstCLPadState *self, GstCLFrame *frame, GError **error)
{
  if (!self->off_route)
    return finish_off_route (self, frame, error);

  gboolean ok = copy (self, self->off_route, frame, error);
  g_autoptr (GstBuffer) output =
      finish_off_route (self, g_steal_pointer (&self->off_route), ok ? error : NULL);

  gst_cl_frame_free (frame);
  return ok ? g_steal_pointer (&output) : NULL;
}
