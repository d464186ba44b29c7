/* Finding HDR10+ and Dolby Vision in coded H.265 and AV1.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "hdrmeta.h"

typedef struct _GstCLHdrReader GstCLHdrReader;

/* NULL for the caps of any other stream. */
GstCLHdrReader *gst_cl_hdr_reader_new (const GstCaps *caps);
void gst_cl_hdr_reader_free (GstCLHdrReader *reader);

/* Brings @hdr up to date with one frame's @data. It fails only as gst_cl_dolby_read () does. */
gboolean gst_cl_hdr_reader_read (
    GstCLHdrReader *reader, GstCLDynamicHdr *hdr, const guint8 *data, gsize size, GError **error);
