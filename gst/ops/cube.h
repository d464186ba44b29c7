/* Colour tables in .cube files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/error.h"

#define GST_CL_MAX_CUBE_SIDE 129
#define GST_CL_MAX_CUBE_LENGTH 65536

typedef struct {
  guint size; /* 0 if the file has no such table */
  gfloat least[3], most[3]; /* the inputs of its first and last entries */
} GstCLCubeTable;

/* A file with both tables applies the curves first. */
typedef struct {
  GstCLCubeTable curves, volume;
  /* r, g, b and 1 for each: the curves', and then the volume's with red's index running fastest. */
  gfloat *entries;
  gsize n_entries;
} GstCLCube;

/* With @must_be_plain, the file must have just one table, for inputs from 0 to 1. An error names
 * the line. Clear @cube after a failure too. */
gboolean gst_cl_cube_read (
    GstCLCube *cube, const gchar *path, gboolean must_be_plain, GError **error);

void gst_cl_cube_clear (GstCLCube *cube);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstCLCube, gst_cl_cube_clear)
