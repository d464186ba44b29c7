/* Memory that is not ours, but that kernels can work on as it is.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/memory/frame.h"
#include "recentimports.h"

typedef struct _GstCLInterop GstCLInterop;

#define GST_CL_MAX_INTEROPS 8

/* What the elements beyond a pad make their frames with: for each kind of memory, a display, a
 * context or the like. All zeros are none. */
typedef struct {
  GstObject *devices[GST_CL_MAX_INTEROPS];
  GstCLQueue *route; /* the element's, if it has one; not a reference */
  GstBufferPool *staging; /* for a kind whose frames may need a copy on the device */
  GstMemory *stand_ins[4]; /* the same, for a kind that makes them one by one */
  guint n_refusals; /* of the kind's ways to share these frames, which are not tried again */
  guint n_gpu_copies; /* that opening a frame has cost; the pad moves them into `stats` */
  GstCLRecentImports recent_imports;
} GstCLPeerDevices;

/* Asks the peer of @pad for what @peers lack. */
void gst_cl_peer_devices_ask (GstCLPeerDevices *peers, GstPad *pad);
GstObject **gst_cl_peer_devices_get (GstCLPeerDevices *peers, const GstCLInterop *kind);
void gst_cl_peer_devices_clear (GstCLPeerDevices *peers);

/* A frame while OpenCL has it. */
typedef struct _GstCLForeignFrame {
  const GstCLInterop *interop;
  GstCLQueue *queue;
  GstCLPeerDevices *peers;
  GstCLBufferGeometry geometry;
  GstMapFlags access;
  GstCLImport *imports[4]; /* acquired */
  /* On a route: orders whoever has the memory next behind its kernels, with no wait. */
  gboolean (*hand_back) (GstCLQueue *route, GstMemory *memory, GstMapFlags access, GError **error);
  GstMemory *memory; /* for that */
  GstVideoFrame mapped; /* if it has a buffer, it is unmapped at the end */
  /* Runs at the end, once the imports are released. */
  gboolean (*finish) (struct _GstCLForeignFrame *foreign, GError **error);
  gpointer data; /* for that */
} GstCLForeignFrame;

/* A kind of memory. All but `path`, `holds`, `match_device` and `open` may be NULL. */
struct _GstCLInterop {
  const gchar *path; /* as `stats` names it */
  const gchar *feature; /* in caps; NULL for the host's memory */
  const gchar *formats; /* the only ones that can be shared */

  gboolean (*holds) (GstBuffer *buffer);
  /* For negotiation: whether the device could share it at all, or else why not. */
  gboolean (*can_share) (GstCLContext *context, GstCLPeerDevices *peers, GError **why);
  /* Gives @frame planes over its buffer. After a GST_STREAM_ERROR not even a copy would be right.
   */
  gboolean (*open) (GstCLForeignFrame *foreign, GstCLFrame *frame, GError **why);

  /* A pool that is configured for @caps, or NULL. @proposed is downstream's, or NULL. */
  GstBufferPool *(*make_pool) (GstCLPeerDevices *peers, GstBufferPool *proposed, GstCaps *caps);
  gboolean proposes_pool; /* upstream should use such a pool too */
  /* Readies a buffer that has come from that pool. */
  gboolean (*ready_output) (GstBuffer *buffer);

  /* A new reference to the device of the peer of @pad, or NULL. */
  GstObject *(*query_peer) (GstPad *pad);
  /* Whether @device can share the frames of that, or with NULL, of any. */
  gboolean (*match_device) (const GstCLDevice *device, GstObject *peer_device);
  GstCLSharing (*context_properties) (GstObject *peer_device);
  /* A route is a queue that runs our kernels in this API's own context, and `open` takes it too.
   * NULL if there can be none. @proposed is downstream's pool, or NULL. */
  GstCLQueue *(*make_route) (
      GstCLContext *context, GstCLPeerDevices *peers, GstBufferPool *proposed);
  gboolean (*is_on_route) (GstCLQueue *route, GstBuffer *buffer); /* which it holds */
  /* Memory of at least @size bytes that both @route and OpenCL can open, or NULL. */
  GstMemory *(*make_ferry) (GstCLQueue *route, gsize size);

  /* Its caps come after the system's, and it is only written where the input is of this kind. */
  gboolean is_last_resort;
};

/* Those that this build has, NULL-terminated, by priority. A new kind needs a line
 * there, and nothing else outside its own file. */
extern const GstCLInterop *const gst_cl_interops[];

const GstCLInterop *gst_cl_interop_for_feature (const gchar *feature);

/* For an error that says why a frame has to be copied. */
#define gst_cl_cannot_share(why, ...) \
  gst_cl_fail (why, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_READ_WRITE, __VA_ARGS__)

/* Gives @frame planes over its buffer, which closing it hands back. If that has to be copied
 * instead, it returns NULL, and says @why unless the buffer is in the host's memory anyway. */
const GstCLInterop *gst_cl_frame_borrow (GstCLFrame *frame, const GstCLBufferGeometry *geometry,
    GstMapFlags access, GstCLPeerDevices *peers, GError **why);

/* For `query_peer`: the object in a @field of the peer's GstContext of this @type. */
GstObject *gst_cl_query_peer_object (GstPad *pad, const gchar *type, const gchar *field);

/* Makes the buffer @object, in which the frame's bytes start at @offset, the plane @plane. */
void gst_cl_foreign_frame_set_plane (GstCLFrame *frame, guint plane, cl_mem object, gssize offset);

/* Takes @pool and @config, which is NULL for the pool's own, and returns the pool configured for
 * @caps, or NULL. */
GstBufferPool *gst_cl_pool_configured (GstBufferPool *pool, GstStructure *config, GstCaps *caps);

/* Pools of DMA-BUFs, or NULL: from the peer's VA driver, and from the kernel's heap. */
GstBufferPool *gst_cl_va_dma_buf_pool_new (GstCLPeerDevices *peers, GstCaps *caps);
GstBufferPool *gst_cl_dma_heap_pool_new (GstCaps *caps);

/* gst_video_frame_map () for the whole stored frame, without a reference to @buffer. */
gboolean gst_cl_map_on_host (GstVideoFrame *mapped, const GstVideoInfo *stored, GstBuffer *buffer,
    GstMapFlags access, GError **error);
