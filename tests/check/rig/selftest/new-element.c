/* A plugin with our name and one element that gst-cl-devices has never heard of. */
#include <gst/gst.h>

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (plugin, "clnew", GST_RANK_NONE, GST_TYPE_BIN);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, opencl, "An element with no check",
    plugin_init, VERSION, "LGPL", PACKAGE, "Unknown package origin")
