/* A video frame as kernels can use it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/buffergeometry.h"
#include "memory.h"

G_BEGIN_DECLS

struct _GstCLFrame {
  GstCLContext *context;
  GstCLQueue *queue; /* whose kernels may use it */
  GstVideoInfo info; /* the visible size and the colour; its strides mean nothing */
  GstBuffer *buffer; /* for timestamps, flags and metas; NULL in a scratch frame */
  gdouble peak; /* as gst_cl_find_peak () gives it */
  guint serial; /* tells it from an earlier frame at the same address */

  GstCLLayout layout;
  gboolean images;
  /* For each of the layout's planes. Offsets and strides are in bytes, and only for buffers. */
  cl_mem planes[4];
  gsize offset[4];
  gint stride[4];
  /* Where the visible picture starts in images, and whether the planes are larger than it. */
  gint x, y;
  gboolean has_margins;
  gboolean is_imported; /* some drivers let only kernels use it */

  /* What keeps the planes usable: CLMemory that is in use for `access`, or references to them. */
  GstMemory *memory;
  GstMapFlags access;
  /* If it is somebody else's memory: waits for the kernels, and hands that back. */
  gboolean (*release) (gpointer lender, GError **error);
  gpointer lender;
};

/* A frame with no planes yet, which owns those that it is given. @buffer may be NULL. */
GstCLFrame *gst_cl_frame_new (GstCLQueue *queue, const GstVideoInfo *info, GstBuffer *buffer);

/* gst_cl_frame_free () that tells whether somebody else's memory could be handed back. */
gboolean gst_cl_frame_close (GstCLFrame *frame, GError **error);

/* Sets the offsets and strides of a frame in buffers. */
void gst_cl_frame_place (GstCLFrame *frame, const GstCLBufferGeometry *geometry);

/* Whether @memory, which is CLMemory, can be used as it is for a frame at @geometry. */
gboolean gst_cl_frame_can_use (GstMemory *memory, const GstCLBufferGeometry *geometry);

/* Gives a frame its planes. @upload may be NULL. */
gboolean gst_cl_frame_use_memory (GstCLFrame *frame, GstMemory *memory,
    const GstCLBufferGeometry *geometry, GstMapFlags access, GstCLTransfer *upload, GError **error);

/* Makes *@scratch a frame that only the device has, for what lies between two kernels, and keeps
 * the one that is there if it will do. @layout is NULL for that of the format of @info. */
gboolean gst_cl_frame_ensure_scratch (GstCLFrame **scratch, GstCLQueue *queue,
    const GstVideoInfo *info, const GstCLLayout *layout, gboolean images, GError **error);

/* The part of @frame inside @rectangle. It borrows the planes, and is not to be freed. */
GstCLFrame gst_cl_frame_view (const GstCLFrame *frame, GstVideoRectangle rectangle);

/* Whether what lies after a row's end is only padding, or is only read. */
gboolean gst_cl_frame_may_spill (const GstCLFrame *frame);

/* Whether every row is aligned runs of four texels, of which the last may spill. Kernels are built
 * apart for such frames: with no branch around each load, a GPU has many of them under way at once.
 */
gboolean gst_cl_frame_is_regular (const GstCLFrame *frame);

/* Whether a frame of this kind is regular once it lies in aligned buffers. */
gboolean gst_cl_frame_can_be_regular (const GstCLLayout *layout, gint width);

G_END_DECLS
