/* The plugin. Its elements register even where there is no OpenCL driver.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element-list.h"
#include "element.h"

#define ELEMENT(name) GST_ELEMENT_REGISTER_DECLARE (name);
ELEMENTS
#undef ELEMENT

static gboolean
plugin_init (GstPlugin *plugin)
{
  gboolean ok = TRUE;

#define ELEMENT(name) ok &= GST_ELEMENT_REGISTER (name, plugin);
  ELEMENTS
  return ok;
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, opencl, "Video filters in OpenCL",
    plugin_init, VERSION, "LGPL", PACKAGE, "Unknown package origin")
