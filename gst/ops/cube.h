/* Colour tables in .cube files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/error.h"

#define GST_CL_MAX_CUBE_SIDE 129
#define GST_CL_MAX_CUBE_LENGTH 8192

typedef struct {
  guint n_dimensions, size;
  gfloat *entries; /* r, g, b and 1 for each, with red's index running fastest */
} GstCLCube;

/* Reads a 1D or a 3D table for inputs from 0 to 1. An error names the line. Free the entries, after
 * a failure too. */
gboolean gst_cl_cube_read (GstCLCube *cube, const gchar *path, GError **error);
