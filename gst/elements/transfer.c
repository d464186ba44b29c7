/* What clupload and cldownload share: they change nothing but the memory that a frame is in.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "transfer.h"

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  return GST_CL_WORK_NONE;
}

void
gst_cl_transfer_class_init (GstCLFilterClass *klass, const gchar *feature)
{
  g_autoptr (GstCaps) plain = gst_cl_caps_new (GST_CL_FORMATS_ALL);
  g_autoptr (GstCaps) caps = gst_cl_caps_in_memory (plain, feature);

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (
      GST_ELEMENT_CLASS (klass), gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  klass->prepare = prepare;
}
