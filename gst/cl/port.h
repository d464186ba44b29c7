/* One pad's way to the device: its caps, its allocation, and its buffers as frames.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "interop/interop.h"
#include "pool.h"

G_BEGIN_DECLS

typedef struct _GstCLBridge GstCLBridge;

/* What downstream has said in its caps and in the allocation query. */
typedef struct {
  gboolean takes_cl_memory; /* whatever the negotiated caps say */
  gboolean is_ours; /* it will not map the frames, as far as we can tell */
  gboolean wants_images, takes_video_meta, takes_crop_meta;
} GstCLConsumer;

/* Used by the streaming thread only. */
typedef struct {
  GstCLBridge *bridge;
  GstPad *pad;
  GstVideoInfo info; /* of a buffer, so of one alternate field; of width 0 before caps */
  gdouble peak;
  const gchar *memory; /* the interned caps feature */

  GstCLConsumer consumer;
  /* The output's, or on a sink pad for copies of the input. */
  GstBufferPool *pool;
  GstVideoInfo pool_info;
  GstCLPoolFlags pool_flags;

  GstCLNeighbour neighbour;
  GstCLLoan *loan; /* of the open frame, if that is somebody else's memory */
  /* If the source pad's caps name another API's memory: that kind, and a pool of it. */
  const GstCLInterop *export;
  GstBufferPool *export_pool;
  GstBuffer *unshared; /* from that pool, which the open frame will be copied into */
} GstCLPort;

/* Freeing and resetting do not touch the bridge, since a pad can outlive its element. */
GstCLPort *gst_cl_port_new (GstCLBridge *bridge, GstPad *pad);
void gst_cl_port_free (GstCLPort *port);
void gst_cl_port_reset (GstCLPort *port);

/* Also makes sure that the bridge has a context. */
gboolean gst_cl_port_set_caps (GstCLPort *port, const GstCaps *caps);

gboolean gst_cl_port_has_cl_caps (const GstCLPort *port);

/* Decides the memory in which the source pad pushes, among those of @candidates, when the input is
 * in
 * @input_memory, which may be NULL. Returns the plain caps that are possible in it. */
GstCaps *gst_cl_port_choose_memory (
    GstCLPort *port, const gchar *input_memory, GstCaps *candidates, const gchar **memory);

/* Answers upstream, also before any caps. */
gboolean gst_cl_port_propose_allocation (GstCLPort *port, GstQuery *query);

/* Reads downstream's answer, and empties it of pools: the port allocates the output itself. */
gboolean gst_cl_port_decide_allocation (GstCLPort *port, GstQuery *query);

/* A buffer of CLMemory for a frame of the format and size of @info. */
GstBuffer *gst_cl_port_acquire (GstCLPort *port, const GstVideoInfo *info);

/* The functions below that can fail need an @error that is not NULL, but for closing and finishing.
 */

/* Opens an input, in any memory, for reading. A port has one open frame at a time. */
GstCLFrame *gst_cl_port_read (GstCLPort *port, GstBuffer *buffer, GError **error);

/* Frees what gst_cl_port_read () gave. For somebody else's memory, this waits for the kernels. */
gboolean gst_cl_port_close (GstCLPort *port, GstCLFrame *frame, GError **error);

/* An input that may be held for as long as needed, since it is CLMemory or has been copied there.
 * Its `buffer` has the input's times, flags and metas. Free it with gst_cl_frame_free (). */
GstCLFrame *gst_cl_port_keep (GstCLPort *port, GstBuffer *buffer, GError **error);

/* Opens a new output for writing. */
GstCLFrame *gst_cl_port_write (GstCLPort *port, GError **error);

/* Opens an input for reading and writing, as this port's output, if that is possible: else it
 * returns NULL without an error. */
GstCLFrame *gst_cl_port_modify (GstCLPort *port, GstBuffer *buffer, GError **error);

/* Frees what either gave, and returns the buffer to push. */
GstBuffer *gst_cl_port_finish (GstCLPort *port, GstCLFrame *frame, GError **error);

/* Whether the consumer understands how the frame lies in @buffer. */
gboolean gst_cl_port_can_push (GstCLPort *port, GstBuffer *buffer);

/* Starts the download of @buffer, which is CLMemory, if the consumer will map it. */
gboolean gst_cl_port_deliver (GstCLPort *port, GstBuffer *buffer, GError **error);

G_END_DECLS
