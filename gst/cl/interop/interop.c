/* The kinds of memory that can be shared.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "interop.h"

static const GstCLInterop *const interops[] = { &gst_cl_host_interop };

const GstCLInterop *
gst_cl_interop_find (GstCLContext *context, GstBuffer *buffer)
{
  for (guint i = 0; i < G_N_ELEMENTS (interops); i++) {
    if (interops[i]->takes (context, buffer))
      return interops[i];
  }
  return NULL;
}
