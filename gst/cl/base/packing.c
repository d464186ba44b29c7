/* Frames in formats that kernels cannot address, such as v210, tiles and big-endian words.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "packing.h"

#include "gst/cl/format/fixate.h"
#include "gst/cl/kernel/launch.h"
#include "metas.h"

static GstBuffer *
acquire_stand_in (GstCLPadState *pad_state, const GstVideoInfo *packed)
{
  GstCLPacker *self = &pad_state->packer;
  GstBuffer *buffer = NULL;

  if (!self->pool || !gst_video_info_is_equal (&self->packed, packed)) {
    gst_cl_buffer_pool_clear (&self->pool);
    g_clear_pointer (&self->converter, gst_video_converter_free);
    self->packed = *packed;
    gst_video_info_set_interlaced_format (&self->plain,
        gst_cl_find_plain_format (packed->finfo)->format, packed->interlace_mode, packed->width,
        packed->height);
    self->plain.fps_n = packed->fps_n;
    self->plain.fps_d = packed->fps_d;
    self->plain.colorimetry = packed->colorimetry;
    self->plain.chroma_site = packed->chroma_site;
    self->pool = gst_cl_buffer_pool_new_active (
        pad_state->state->context, GST_CL_POOL_PADDED, &self->plain, 0);
  }
  gst_buffer_pool_acquire_buffer (self->pool, &buffer, NULL);
  return buffer;
}

static GstCLFrame *
open_stand_in (GstCLPadState *pad_state, GstBuffer *buffer, GstMapFlags access, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GstVideoInfo info = pad_state->info;
  GstCLBufferGeometry geometry;

  info.finfo = pad_state->packer.plain.finfo;
  if (!gst_cl_buffer_geometry_read (&geometry, &info, buffer, error))
    return NULL;

  g_autoptr (GstCLFrame) frame = gst_cl_frame_new (pad_state->state->queue, &info, buffer);
  frame->peak = pad_state->peak;
  if (!gst_cl_frame_use_memory (frame, memory, &geometry, access, NULL, error))
    return NULL;
  return g_steal_pointer (&frame);
}

static gboolean
convert_on_device (const GstCLFrame *to, const GstCLFrame *from, GError **error)
{
  gboolean packs = GST_CL_IS_PACKED (&to->info);
  GstVideoFormat format = GST_VIDEO_INFO_FORMAT (packs ? &to->info : &from->info);
  GstCLLaunch *launch = gst_cl_launch_on (to->queue, "cl/packing.cl", packs ? "pack" : "unpack");

  gst_cl_launch_define (launch, "PACKS", packs);
  gst_cl_launch_define (launch, "IS_V210", format == GST_VIDEO_FORMAT_v210);
  gst_cl_launch_define (launch, "IS_Y41B", format == GST_VIDEO_FORMAT_Y41B);
  gst_cl_launch_output (launch, "out", to);
  gst_cl_launch_input (launch, "in", from);
  return packs ? gst_cl_launch_run (launch, gst_cl_layout_width (&to->layout, 0, to->info.width),
                     to->info.height, error)
               : gst_cl_launch_run_blocks (launch, to, error);
}

static gboolean
convert_on_host (GstCLPadState *pad_state, GstBuffer *to, GstBuffer *from, GError **error)
{
  GstCLPacker *self = &pad_state->packer;
  const GstVideoInfo *in = GST_PAD_IS_SRC (pad_state->pad) ? &self->plain : &self->packed,
                     *out = GST_PAD_IS_SRC (pad_state->pad) ? &self->packed : &self->plain;
  GstVideoFrame source, target;

  /* Only the order and the size of the samples change. */
  if (!self->converter)
    self->converter = gst_video_converter_new (in, out,
        gst_structure_new ("options", GST_VIDEO_CONVERTER_OPT_DITHER_METHOD,
            GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_NONE,
            GST_VIDEO_CONVERTER_OPT_MATRIX_MODE, GST_TYPE_VIDEO_MATRIX_MODE,
            GST_VIDEO_MATRIX_MODE_NONE, GST_VIDEO_CONVERTER_OPT_CHROMA_MODE,
            GST_TYPE_VIDEO_CHROMA_MODE, GST_VIDEO_CHROMA_MODE_NONE, NULL));
  if (!gst_cl_pad_state_note_path (pad_state, "copy", error) ||
      !gst_cl_map_on_host (&source, in, from, GST_MAP_READ, error))
    return FALSE;

  gboolean ok = gst_cl_map_on_host (&target, out, to, GST_MAP_WRITE, error);
  if (ok) {
    gst_video_converter_frame (self->converter, &source, &target);
    gst_video_frame_unmap (&target);
  }
  gst_video_frame_unmap (&source);
  return ok;
}

static gboolean
unpack_on_device (GstCLPadState *pad_state, GstBuffer *stand_in, GstBuffer *buffer, GError **error)
{
  GstCLFrame *packed = gst_cl_pad_state_read_as_is (pad_state, buffer, error);
  g_autoptr (GstCLFrame) plain =
      packed ? open_stand_in (pad_state, stand_in, GST_MAP_WRITE, error) : NULL;
  gboolean ok = plain && convert_on_device (plain, packed, error);

  return packed && gst_cl_frame_close (packed, ok ? error : NULL) && ok;
}

GstCLFrame *
gst_cl_packer_read (GstCLPadState *pad_state, GstBuffer *buffer, GError **error)
{
  const GstVideoInfo *info = &pad_state->info;
  GstCLBufferGeometry geometry;

  if (!gst_cl_buffer_geometry_read (&geometry, info, buffer, error))
    return NULL;

  /* A crop can start within a group of pixels. The host unpacks all, and leaves the crop. */
  gboolean by_host = gst_cl_packing_of (info->finfo) == GST_CL_PACKING_HOST || geometry.x > 0;
  g_autoptr (GstBuffer) stand_in = acquire_stand_in (pad_state, by_host ? &geometry.stored : info);

  gst_cl_metas_copy_unmoved (
      buffer, info, stand_in, &pad_state->packer.plain, geometry.x, geometry.y);

  gboolean ok = (by_host ? convert_on_host : unpack_on_device) (pad_state, stand_in, buffer, error);
  return ok ? open_stand_in (pad_state, stand_in, GST_MAP_READ, error) : NULL;
}

GstCLFrame *
gst_cl_packer_write (GstCLPadState *pad_state, GError **error)
{
  g_autoptr (GstBuffer) stand_in = acquire_stand_in (pad_state, &pad_state->info);

  return open_stand_in (pad_state, stand_in, GST_MAP_WRITE, error);
}

static GstBuffer *
pack_on_device (GstCLPadState *pad_state, GstBuffer *stand_in, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GstCLFrame) plain = open_stand_in (pad_state, stand_in, GST_MAP_READ, error);
  GstCLFrame *packed = plain ? gst_cl_pad_state_write_as_is (pad_state, &failure) : NULL;
  gboolean ok = packed && convert_on_device (packed, plain, &failure);
  g_autoptr (GstBuffer) output =
      packed ? gst_cl_pad_state_finish_as_is (pad_state, packed, ok ? error : NULL) : NULL;

  if (failure)
    g_propagate_error (error, g_steal_pointer (&failure));
  return ok ? g_steal_pointer (&output) : NULL;
}

GstBuffer *
gst_cl_packer_finish (GstCLPadState *pad_state, GstCLFrame *frame, GError **error)
{
  g_autoptr (GstBuffer) stand_in = gst_buffer_ref (frame->buffer);

  gst_cl_frame_free (frame);
  if (gst_cl_packing_of (pad_state->info.finfo) == GST_CL_PACKING_DEVICE)
    return pack_on_device (pad_state, stand_in, error);

  /* libgstvideo merges some samples into the bytes that are there. */
  g_autoptr (GstBuffer) output =
      gst_buffer_new_wrapped (g_malloc0 (pad_state->info.size), pad_state->info.size);
  return convert_on_host (pad_state, output, stand_in, error) ? g_steal_pointer (&output) : NULL;
}
