/* The bytes of one frame, on the device and on the host, and the transfers between them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/layout.h"

G_BEGIN_DECLS

/* Each side is allocated when it is first used. All functions may be called from any thread. */
typedef struct _GstCLStorage GstCLStorage;

/* What a storage is made for. It must outlive its storages. */
typedef struct {
  GstCLContext *context;
  GstVideoInfo info; /* how the frame lies in the bytes */
  gsize size;
  gboolean images; /* one image for each plane on the device, in place of a buffer */
} GstCLShape;

/* What it took to bring one side up to date. */
typedef enum {
  GST_CL_TRANSFER_NONE,
  GST_CL_TRANSFER_IN_PLACE, /* both sides use the same bytes */
  GST_CL_TRANSFER_COPY,
} GstCLTransfer;

GstCLStorage *gst_cl_storage_new (const GstCLShape *shape);
void gst_cl_storage_free (GstCLStorage *storage);

/* Makes a new storage use the buffer @object, which holds the frame once the context's own
 * queue gets this far.
 */
void gst_cl_storage_wrap (GstCLStorage *storage, cl_mem object);

/* Says that the contents no longer matter, so that neither side is brought up to date. It ends
 * any map for reading. */
void gst_cl_storage_discard (GstCLStorage *storage);

/* Waits until the host may use the bytes. */
guint8 *gst_cl_storage_map (GstCLStorage *storage, GstMapFlags flags, GError **error);
void gst_cl_storage_unmap (GstCLStorage *storage, GstMapFlags flags);

/* Starts the transfer that a later map would need. @download may be NULL. */
gboolean gst_cl_storage_download (GstCLStorage *storage, GstCLTransfer *download, GError **error);

/* Lets kernels that are enqueued on @queue, from now until the end of the use, access the
 * buffer or the images. It does not wait. @upload may be NULL. */
gboolean gst_cl_storage_begin_use (GstCLStorage *storage, GstCLQueue *queue, GstMapFlags flags,
    cl_mem objects[4], GstCLTransfer *upload, GError **error);
void gst_cl_storage_end_use (GstCLStorage *storage, GstCLQueue *queue, GstMapFlags flags);

/* Decoders push frames that they still have mapped for writing, and go on reading them. */
gboolean gst_cl_storage_is_mapped_for_writing (GstCLStorage *storage);

/* Copies on the device if that has the frame. Both have one shape. */
gboolean gst_cl_storage_copy (GstCLStorage *to, GstCLStorage *from, GError **error);

G_END_DECLS
