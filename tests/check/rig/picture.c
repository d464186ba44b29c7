/* Pixel work on NV12 and P010 pictures. */
#include "picture.h"

/* The rig's tiling reverses each group of this many rows: enough to ruin a linear reading. */
#define TILE_ROWS 16
#define PITCH_ALIGNMENT 64

static gsize
round_up (gsize value, gsize step)
{
  return (value + step - 1) / step * step;
}

gsize
rig_picture_lay_out (RigPicture *picture, guint width, guint height, guint sample_size)
{
  gsize pitch = round_up (width * sample_size, PITCH_ALIGNMENT) + PITCH_ALIGNMENT;
  gsize rows = round_up (height + 1, 2 * TILE_ROWS);

  *picture =
      (RigPicture){ NULL, width, height, sample_size, { 0, pitch * rows }, { pitch, pitch } };
  return pitch * rows * 3 / 2;
}

RigPicture *
rig_picture_duplicate (const RigPicture *picture)
{
  RigPicture layout;
  gsize size = rig_picture_lay_out (&layout, picture->width, picture->height, picture->sample_size);
  RigPicture *copy = g_malloc (sizeof layout + size);

  *copy = layout;
  copy->data = (guint8 *) (copy + 1);
  rig_picture_copy (copy, picture);
  return copy;
}

/* The number of a plane's samples that @length luma samples cover. */
static guint
subsample (guint length, guint plane)
{
  return (length + plane) >> plane;
}

guint
rig_plane_width (const RigPicture *picture, guint plane)
{
  return subsample (picture->width, plane);
}

guint
rig_plane_height (const RigPicture *picture, guint plane)
{
  return subsample (picture->height, plane);
}

static guint
channels (guint plane)
{
  return plane + 1;
}

gsize
rig_plane_row_size (const RigPicture *picture, guint plane)
{
  return rig_plane_width (picture, plane) * channels (plane) * picture->sample_size;
}

guint8 *
rig_plane_row (const RigPicture *picture, guint plane, guint y)
{
  guint row = picture->tiled ? y ^ (TILE_ROWS - 1) : y;

  return picture->data + picture->offsets[plane] + row * picture->pitches[plane];
}

/* Samples of either depth travel at the top of 16 bits. */
static guint16
load (const RigPicture *picture, const guint8 *row, guint index)
{
  return picture->sample_size == 1 ? row[index] << 8 : ((const guint16 *) row)[index];
}

static void
store (const RigPicture *picture, guint8 *row, guint index, guint16 sample)
{
  if (picture->sample_size == 1)
    row[index] = sample >> 8;
  else
    ((guint16 *) row)[index] = sample;
}

void
rig_picture_copy (const RigPicture *to, const RigPicture *from)
{
  for (guint plane = 0; plane < 2; plane++) {
    gsize size = MIN (rig_plane_row_size (to, plane), rig_plane_row_size (from, plane));
    guint height = MIN (rig_plane_height (to, plane), rig_plane_height (from, plane));

    for (guint y = 0; y < height; y++)
      memcpy (rig_plane_row (to, plane, y), rig_plane_row (from, plane, y), size);
  }
}

static RigRegion
region_in_plane (RigRegion region, guint plane)
{
  return (RigRegion){ region.x >> plane, region.y >> plane, subsample (region.width, plane),
    subsample (region.height, plane) };
}

void
rig_picture_scale (
    const RigPicture *to, RigRegion to_region, const RigPicture *from, RigRegion from_region)
{
  for (guint plane = 0; plane < 2; plane++) {
    RigRegion out = region_in_plane (to_region, plane);
    RigRegion in = region_in_plane (from_region, plane);
    guint n = channels (plane);

    for (guint y = 0; y < out.height; y++) {
      const guint8 *in_row = rig_plane_row (from, plane, in.y + y * in.height / out.height);
      guint8 *out_row = rig_plane_row (to, plane, out.y + y);

      for (guint x = 0; x < out.width; x++) {
        guint in_x = in.x + x * in.width / out.width;
        for (guint c = 0; c < n; c++)
          store (to, out_row, (out.x + x) * n + c, load (from, in_row, in_x * n + c));
      }
    }
  }
}

void
rig_picture_draw (const RigPicture *picture, guint number)
{
  for (guint plane = 0; plane < 2; plane++) {
    guint n_samples = rig_plane_width (picture, plane) * channels (plane);

    for (guint y = 0; y < rig_plane_height (picture, plane); y++) {
      guint8 *row = rig_plane_row (picture, plane, y);

      /* The product breaks the ramps' period, so that no shift or turn gives the same picture. */
      for (guint i = 0; i < n_samples; i++) {
        guint ramps = 3 * i + 7 * y + i * y / 61 + 101 * plane;
        store (picture, row, i, ((ramps + 11 * number) % 251) << 8);
      }
    }
  }
}
