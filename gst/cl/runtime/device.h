/* The OpenCL devices of this machine, and the choice among them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "error.h"
#include "quirks.h"

G_BEGIN_DECLS

typedef struct {
  cl_device_id id;
  cl_platform_id platform;
  gchar *name, *platform_name;
  gchar **extensions;
  gboolean is_gpu, is_cpu;
  /* Kernels see it as DEVICE_IS_CPU. Mesa compiles for a CPU as for a GPU, a lane at a time. */
  gboolean is_vector_cpu;
  /* Work items get small tiles. Intel's GPUs have 128 registers for each and rusticl uses no more,
   * so that goes for all but a vector CPU and those that report NVIDIA's attributes. */
  gboolean has_few_registers;
  gboolean has_fma; /* GST_CL_HAS_FMA: without it, fma () is done in software */
  GstCLQuirks quirks;
  /* Kernels can work on the host's memory, so a transfer copies nothing. */
  gboolean shares_host_memory;
  gboolean has_images;
  gsize max_group_size;
  guint64 throughput; /* compute units times MHz: only for ranking */
} GstCLDevice;

GstCLDevice *gst_cl_device_new (cl_device_id id, GError **error);
void gst_cl_device_free (GstCLDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLDevice, gst_cl_device_free)

gboolean gst_cl_device_has_extension (const GstCLDevice *device, const gchar *extension);

/* Every usable GstCLDevice, in the order that indices count them. Having none is an error.
 * @omission gets text to follow a listing: empty, or a new line that says how a driver failed. */
GPtrArray *gst_cl_device_list (gchar **omission, GError **error);

/* The devices that @selector (as the `device` property has it, or NULL for any) admits, the best
 * first. Having none is an error that lists them all. */
GPtrArray *gst_cl_device_select (const gchar *selector, GError **error);

G_END_DECLS
