/* Launches of kernels that weight colour by alpha.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "alpha.h"

gboolean
gst_cl_needs_weighting (const GstVideoInfo *info)
{
  return GST_CL_HAS_ALPHA (info) &&
      !GST_VIDEO_INFO_FLAG_IS_SET (info, GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA);
}

GstCLLaunch *
gst_cl_weighted_launch_new (const GstCLFrame *in, const gchar *sources, const gchar *entry)
{
  g_autofree gchar *all = g_strconcat ("cl/alpha.clh ", sources, NULL);
  GstCLLaunch *launch = gst_cl_launch_on (in->queue, all, entry);

  gst_cl_launch_define (launch, "WEIGHTED", gst_cl_needs_weighting (&in->info));
  return launch;
}

GstCLLaunch *
gst_cl_sampling_launch_new (const GstCLFrame *in, const gchar *sources, const gchar *entry)
{
  g_autofree gchar *all = g_strconcat ("cl/sample.clh ", sources, NULL);
  GstCLLaunch *launch = gst_cl_weighted_launch_new (in, all, entry);

  gst_cl_launch_define (launch, "INTERLACED", gst_cl_is_interlaced (&in->info, in->buffer));
  return launch;
}
