/* clupload: fixes the place where frames enter CLMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "transfer.h"

G_DECLARE_FINAL_TYPE (GstCLUpload, gst_cl_upload, GST, CL_UPLOAD, GstCLFilter)

struct _GstCLUpload {
  GstCLFilter parent;
};

DEFINE_ELEMENT (clupload, GstCLUpload, gst_cl_upload, GST_TYPE_CL_FILTER)

static void
gst_cl_upload_class_init (GstCLUploadClass *klass)
{
  DESCRIBE (klass, "upload", "Filter", "Fixes the place where frames enter CLMemory");
  gst_cl_transfer_class_init (GST_CL_FILTER_CLASS (klass), GST_CL_CAPS_FEATURE_MEMORY);
}

static void
gst_cl_upload_init (GstCLUpload *self)
{
  gst_cl_filter_get_state (GST_CL_FILTER (self))->only_moves = TRUE;
}
