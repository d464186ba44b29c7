/* clfilterapp: hands each frame to the application's own kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"

G_DECLARE_FINAL_TYPE (GstCLFilterApp, gst_cl_filter_app, GST, CL_FILTER_APP, GstCLFilter)

struct _GstCLFilterApp {
  GstCLFilter parent;
};

DEFINE_ELEMENT (clfilterapp, GstCLFilterApp, gst_cl_filter_app, GST_TYPE_CL_FILTER)
#define SELF GstCLFilterApp

static guint process_signal;

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  gboolean ok = FALSE;

  g_signal_emit (filter, process_signal, 0, in, out, error, &ok);
  if (!ok && !*error)
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
        g_signal_has_handler_pending (filter, process_signal, 0, FALSE)
            ? "The handler of the signal \"process\" failed"
            : "Nothing is connected to the signal \"process\"");
  return !*error;
}

static void
gst_cl_filter_app_class_init (GstCLFilterAppClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);
  GType frame_type = GST_TYPE_CL_FRAME | G_SIGNAL_TYPE_STATIC_SCOPE;

  /* gboolean handler (GstElement *, const GstCLFrame *in, const GstCLFrame *out, GError **,
   * gpointer) runs in the streaming thread, and enqueues kernels that write all of `out`. */
  process_signal = g_signal_new ("process", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
      NULL, NULL, G_TYPE_BOOLEAN, 3, frame_type, frame_type, G_TYPE_POINTER);
  DESCRIBE (klass, "application filter", "Filter/Effect",
      "Hands each frame to the application's own kernels");
  gst_cl_filter_class_allow_resizing (filter_class);
  filter_class->process = process;
}

static void
gst_cl_filter_app_init (GstCLFilterApp *self)
{
  gst_cl_filter_get_state (GST_CL_FILTER (self))->shows_frames = TRUE;
}
