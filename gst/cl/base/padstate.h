/* One pad's way to the device: its caps, its allocation, and its buffers as frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "elementstate.h"
#include "gst/cl/memory/pool.h"

G_BEGIN_DECLS

/* See packing.h. All zeros are its start. */
typedef struct {
  GstVideoInfo packed, plain; /* of whole buffers, before any crop */
  GstBufferPool *pool; /* of stand-ins */
  GstVideoConverter *converter;
} GstCLPacker;

#define GST_CL_IS_PACKED(info) (gst_cl_packing_of ((info)->finfo) != GST_CL_PACKING_NONE)

/* What downstream has said in its caps and in the allocation query. */
typedef struct {
  gboolean takes_cl_memory; /* whatever the negotiated caps say */
  gboolean is_ours; /* it will not map the frames, as far as we can tell */
  gboolean wants_images, takes_video_meta, takes_crop_meta;
} GstCLConsumer;

/* Used by the streaming thread only. */
struct _GstCLPadState {
  GstCLElementState *state;
  GstPad *pad;
  GstVideoInfo info; /* of a buffer, so of one alternate field; of width 0 before caps */
  gdouble peak;
  const gchar *memory; /* the interned caps feature */

  GstCLConsumer consumer;
  /* The output's, or on a sink pad for copies of the input. */
  GstBufferPool *pool;
  GstVideoInfo pool_info;
  GstCLPoolFlags pool_flags;

  GstCLPeerDevices peers;
  /* If the source pad writes into another API's memory: that kind, and a pool of it. The caps name
   * it, or are the system's while downstream has proposed DMA-BUFs. */
  const GstCLInterop *export;
  GstBufferPool *export_pool;
  GstBuffer *unshared; /* from that pool, which the open frame will be copied into */
  GstCLPacker packer;
  GstMemory *ferry; /* takes frames between OpenCL and the route */
  GstCLFrame *off_route; /* the open output, which the kernels write a stand-in for */
};

/* Freeing and resetting do not touch the element's state, since a pad can outlive its element. */
GstCLPadState *gst_cl_pad_state_new (GstCLElementState *state, GstPad *pad);
void gst_cl_pad_state_free (GstCLPadState *pad_state);
void gst_cl_pad_state_reset (GstCLPadState *pad_state);

/* Also makes sure that the element has a context. Compressed frames get an error on the bus. */
gboolean gst_cl_pad_state_set_caps (GstCLPadState *pad_state, const GstCaps *caps);

gboolean gst_cl_pad_state_has_cl_caps (const GstCLPadState *pad_state);

/* Decides the memory in which the source pad pushes, among those of @candidates, when the input is
 * in
 * @input_memory, which may be NULL. Returns the plain caps that are possible in it. */
GstCaps *gst_cl_pad_state_choose_memory (
    GstCLPadState *pad_state, const gchar *input_memory, GstCaps *candidates, const gchar **memory);

/* The caps to push for fixed @plain caps in that @memory, in a form that the peer takes. */
GstCaps *gst_cl_pad_state_put_in_memory (
    GstCLPadState *pad_state, const GstCaps *plain, const gchar *memory);

/* Answers upstream, also before any caps. */
gboolean gst_cl_pad_state_propose_allocation (GstCLPadState *pad_state, GstQuery *query);

/* Reads downstream's answer, and empties it of pools: the element allocates the output itself. */
gboolean gst_cl_pad_state_decide_allocation (GstCLPadState *pad_state, GstQuery *query);

/* A buffer of CLMemory for a frame of the format and size of @info. */
GstBuffer *gst_cl_pad_state_acquire (GstCLPadState *pad_state, const GstVideoInfo *info);

/* Records the way that a frame took. Fails for "copy" if `zero-copy` forbids it. */
gboolean gst_cl_pad_state_note_path (GstCLPadState *pad_state, const gchar *path, GError **error);

/* The lower half of padframes.h: on OpenCL's queue, and with no stand-in for a packed format.
 * Keeping takes a borrowed @frame. */
GstCLFrame *gst_cl_pad_state_read_as_is (
    GstCLPadState *pad_state, GstBuffer *buffer, GError **error);
GstCLFrame *gst_cl_pad_state_keep_as_is (
    GstCLPadState *pad_state, GstCLFrame *frame, GError **error);
GstCLFrame *gst_cl_pad_state_write_as_is (GstCLPadState *pad_state, GError **error);
GstCLFrame *gst_cl_pad_state_modify_as_is (
    GstCLPadState *pad_state, GstBuffer *buffer, GError **error);
GstBuffer *gst_cl_pad_state_finish_as_is (
    GstCLPadState *pad_state, GstCLFrame *frame, GError **error);

/* A buffer from `export_pool`. */
GstBuffer *gst_cl_pad_state_acquire_foreign (GstCLPadState *pad_state, GError **error);

/* Whether an input may be changed, and go on as this pad's output. */
gboolean gst_cl_pad_state_can_modify (GstCLPadState *pad_state, GstBuffer *buffer);

/* Whether the consumer understands how the frame lies in @buffer. */
gboolean gst_cl_pad_state_can_push (GstCLPadState *pad_state, GstBuffer *buffer);

/* The path of a @buffer that is not CLMemory, and is pushed as it is. */
const gchar *gst_cl_pad_state_get_passing_path (GstCLPadState *pad_state, GstBuffer *buffer);

/* Starts the download of @buffer, if that is CLMemory and the consumer will map it. */
gboolean gst_cl_pad_state_deliver (GstCLPadState *pad_state, GstBuffer *buffer, GError **error);

G_END_DECLS
