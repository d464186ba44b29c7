/* An NV12 or P010 picture in memory, and what the stub decoder and postprocessor do to one. */
#pragma once

#include <glib.h>

typedef struct {
  guint8 *data;
  guint width, height;
  guint sample_size; /* 1 for NV12, 2 for P010 */
  gsize offsets[2], pitches[2];
  gboolean tiled;
} RigPicture;

typedef struct {
  guint x, y, width, height;
} RigRegion;

/* Lays out a picture with padding after each row and plane, and returns the bytes that it needs. */
gsize rig_picture_lay_out (RigPicture *picture, guint width, guint height, guint sample_size);
/* A linear copy of @picture, freed by g_free (). */
RigPicture *rig_picture_duplicate (const RigPicture *picture);

guint rig_plane_width (const RigPicture *picture, guint plane);
guint rig_plane_height (const RigPicture *picture, guint plane);
gsize rig_plane_row_size (const RigPicture *picture, guint plane);
guint8 *rig_plane_row (const RigPicture *picture, guint plane, guint y);

/* Copies the part that both pictures have. They are of one format. */
void rig_picture_copy (const RigPicture *to, const RigPicture *from);
/* Scales to the nearest sample, and converts between the depths. */
void rig_picture_scale (
    const RigPicture *to, RigRegion to_region, const RigPicture *from, RigRegion from_region);
/* Draws frame @number. A sample depends on its place, but not on the picture's size. */
void rig_picture_draw (const RigPicture *picture, guint number);
