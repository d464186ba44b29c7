/* NVIDIA's build of an OpenCL kernel, as PTX that CUDA can run.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/error.h"

/* For a launch in two dimensions with no offset. Text with anything that only OpenCL could fill in
 * is an error. */
gchar *gst_cl_adapt_ptx (const gchar *text, GError **error);

/* The same for the program of @kernel. */
gchar *gst_cl_get_ptx (cl_kernel kernel, GError **error);
