/* A picture or a table from a file, as an image that kernels read.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/context.h"

/* Its values are the file's own, with no change of transfer or primaries. It never changes. */
typedef struct {
  GstCLContext *context;
  gchar *stamp; /* of the file, from before it was read */
  cl_mem image;
  GstCLQueue *user; /* whose kernels have read it */
  gboolean is_3d;
} GstCLTexture;

/* @path is a .cube file, or anything that GStreamer decodes to a picture. */
GstCLTexture *gst_cl_texture_new (GstCLContext *context, const gchar *path, GError **error);
GstCLTexture *gst_cl_texture_ref (GstCLTexture *texture);
void gst_cl_texture_unref (GstCLTexture *texture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLTexture, gst_cl_texture_unref)

/* Text that differs for another path, and once the file has been saved again. */
gchar *gst_cl_texture_get_stamp (const gchar *path);
