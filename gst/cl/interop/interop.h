/* Memory that is not ours, but that kernels can work on as it is.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "../frame.h"
#include "import.h"

/* What the elements beyond a pad have made their frames with. All zeros are none. */
typedef struct {
  GstObject *va_display, *vaapi_display, *cuda_context;
  GstBufferPool *staging; /* for a kind whose frames may need a copy on the device */
} GstCLNeighbour;

/* Asks the peer of @pad for what @neighbour lacks. */
void gst_cl_neighbour_ask (GstCLNeighbour *neighbour, GstPad *pad);
void gst_cl_neighbour_clear (GstCLNeighbour *neighbour);

typedef struct _GstCLInterop GstCLInterop;

/* A frame while OpenCL has it. */
typedef struct {
  const GstCLInterop *interop;
  GstCLContext *context;
  GstCLNeighbour *neighbour;
  GstCLPlacement placement;
  GstMapFlags access;
  GstCLImport *imports[4]; /* acquired */
  GstVideoFrame mapped; /* if it has a buffer, it is unmapped at the end */
} GstCLLoan;

/* A kind of memory. All but `path`, `holds` and `open` may be NULL. */
struct _GstCLInterop {
  const gchar *path; /* as `stats` names it */
  const gchar *feature; /* in caps; NULL for the host's memory */
  const gchar *formats; /* the only ones that can be shared */

  gboolean (*holds) (GstBuffer *buffer);
  /* For negotiation: whether the device could share it at all, or else why not. */
  gboolean (*can_share) (GstCLContext *context, const GstCLNeighbour *neighbour, GError **why);
  /* Gives @frame planes over its buffer. After a GST_STREAM_ERROR not even a copy would be right.
   */
  gboolean (*open) (GstCLLoan *loan, GstCLFrame *frame, GError **why);

  /* A pool that is configured for @caps, or NULL. @proposed is downstream's, or NULL. */
  GstBufferPool *(*make_pool) (GstCLNeighbour *neighbour, GstBufferPool *proposed, GstCaps *caps);
  gboolean proposes_pool; /* upstream should use such a pool too */
  /* Readies a buffer that has come from that pool. */
  gboolean (*ready_output) (GstBuffer *buffer);
};

/* Those that this build has, NULL-terminated, in order of preference. */
extern const GstCLInterop *const gst_cl_interops[];

extern const GstCLInterop gst_cl_va_interop, gst_cl_vaapi_interop, gst_cl_cuda_interop,
    gst_cl_dma_buf_interop, gst_cl_host_interop;

const GstCLInterop *gst_cl_interop_for_feature (const gchar *feature);

/* For an error that says why a frame has to be copied. */
#define gst_cl_cannot_share(why, ...) \
  gst_cl_fail (why, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_READ_WRITE, __VA_ARGS__)

/* Gives @frame planes over its buffer. If that has to be copied instead, it returns NULL, and says
 * @why unless the buffer is in the host's memory anyway. */
GstCLLoan *gst_cl_loan_begin (GstCLFrame *frame, const GstCLPlacement *placement,
    GstMapFlags access, GstCLNeighbour *neighbour, GError **why);

/* Frees @frame, waits for the work on it, and hands its buffer back. */
gboolean gst_cl_loan_end (GstCLLoan *loan, GstCLFrame *frame, GError **error);

/* Makes the buffer @object, in which the frame's bytes start at @offset, the plane @plane. */
void gst_cl_loan_set_plane (GstCLFrame *frame, guint plane, cl_mem object, gssize offset);

/* Takes @pool and @config, which is NULL for the pool's own, and returns the pool configured for
 * @caps, or NULL. */
GstBufferPool *gst_cl_pool_configured (GstBufferPool *pool, GstStructure *config, GstCaps *caps);

/* Pools of DMA-BUFs, or NULL: from the neighbour's VA driver, and from the kernel's heap. */
GstBufferPool *gst_cl_va_dma_buf_pool_new (const GstCLNeighbour *neighbour, GstCaps *caps);
GstBufferPool *gst_cl_dma_heap_pool_new (GstCaps *caps);

/* gst_video_frame_map () for the whole stored frame, without a reference to @buffer. */
gboolean gst_cl_map_on_host (GstVideoFrame *mapped, const GstVideoInfo *stored, GstBuffer *buffer,
    GstMapFlags access, GError **error);

/* What the choice of a device needs to know. Without the feature, no device shares anything. */

/* The VADisplay of @neighbour, or NULL. @owner keeps it open, and is not a new reference. */
gpointer gst_cl_neighbour_get_va_display (const GstCLNeighbour *neighbour, GstObject **owner);
/* With NULL, these ask whether it could for any. */
gboolean gst_cl_device_shares_va (const GstCLDevice *device, gpointer display);
gboolean gst_cl_device_shares_cuda (const GstCLDevice *device, GstObject *cuda_context);
gboolean gst_cl_device_shares_dma_buf (const GstCLDevice *device);
