/* For the tests that call the library, which support/ does not. */
#pragma once

#include "gst/cl/cl.h"

#include <gst/check/gstcheck.h>

/* An application's context, on the device that the elements would choose. */
static inline GstCLContext *
context_new (void)
{
  g_autoptr (GError) error = NULL;
  GstCLContext *context = gst_cl_context_new (g_getenv ("GST_CL_DEVICE"), NULL, &error);

  fail_unless (context != NULL, "%s", error ? error->message : "");
  return context;
}
