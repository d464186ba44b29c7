/* What HDR10+ or Dolby Vision says of one frame, as a meta.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "hdrmeta.h"

typedef struct {
  GstMeta meta;
  GstCLDynamicHdr hdr;
} Meta;

static gboolean
init_meta (GstMeta *meta, gpointer hdr, GstBuffer *buffer)
{
  ((Meta *) meta)->hdr = *(const GstCLDynamicHdr *) hdr;
  return TRUE;
}

static gboolean
copy_meta (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  gst_cl_buffer_add_hdr (to, &((Meta *) meta)->hdr);
  return TRUE;
}

static const GstMetaInfo *
get_info (void)
{
  static const gchar *tags[] = { NULL };
  static const GstMetaInfo *info;

  if (g_once_init_enter (&info))
    g_once_init_leave (&info,
        gst_meta_register (gst_meta_api_type_register ("GstCLHdrMetaAPI", tags), "GstCLHdrMeta",
            sizeof (Meta), init_meta, NULL, copy_meta));
  return info;
}

void
gst_cl_buffer_add_hdr (GstBuffer *buffer, const GstCLDynamicHdr *hdr)
{
  gst_cl_buffer_remove_hdr (buffer);
  gst_buffer_add_meta (buffer, get_info (), (gpointer) hdr);
}

void
gst_cl_buffer_remove_hdr (GstBuffer *buffer)
{
  GstMeta *meta = gst_buffer_get_meta (buffer, get_info ()->api);

  if (meta)
    gst_buffer_remove_meta (buffer, meta);
}

const GstCLDynamicHdr *
gst_cl_buffer_get_hdr (GstBuffer *buffer)
{
  const Meta *meta = buffer ? (Meta *) gst_buffer_get_meta (buffer, get_info ()->api) : NULL;

  return meta ? &meta->hdr : NULL;
}

const GstCLReshaping *
gst_cl_buffer_get_reshaping (GstBuffer *buffer)
{
  const GstCLDynamicHdr *hdr = gst_cl_buffer_get_hdr (buffer);

  return hdr && hdr->reshapes ? &hdr->reshaping : NULL;
}
