/* Filters that make each sample from the square around it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/kernel/launch.h"

typedef struct {
  const gchar *sources; /* the operation's file, and then cl/neighbourhood.cl; or cl/rowwise.cl */
  gint radius, variant;
  guint components;
  cl_float4 numbers;
  cl_mem weights;
} GstCLNeighbourhood;

gboolean gst_cl_filter_neighbourhood (
    const GstCLFrame *out, const GstCLFrame *in, const GstCLNeighbourhood *filter, GError **error);
