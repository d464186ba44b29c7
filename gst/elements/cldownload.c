/* cldownload: fixes the place where frames leave CLMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "transfer.h"

G_DECLARE_FINAL_TYPE (GstCLDownload, gst_cl_download, GST, CL_DOWNLOAD, GstCLFilter)

struct _GstCLDownload {
  GstCLFilter parent;
};

DEFINE_ELEMENT (cldownload, GstCLDownload, gst_cl_download, GST_TYPE_CL_FILTER)

static void
gst_cl_download_class_init (GstCLDownloadClass *klass)
{
  DESCRIBE (klass, "download", "Filter", "Fixes the place where frames leave CLMemory");
  gst_cl_transfer_class_init (GST_CL_FILTER_CLASS (klass), GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
}

static void
gst_cl_download_init (GstCLDownload *self)
{
  gst_cl_filter_get_state (GST_CL_FILTER (self))->always_downloads = TRUE;
}
