/* Follows rectangles and points through the two maps of a remapping.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "maps.h"

#define CELL 4

/* For each axis, in codes. */
typedef struct {
  guint16 least[2], most[2];
} Cell;

#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

void
gst_cl_maps_init (GstCLMaps *self)
{
  g_mutex_init (&self->lock);
  self->cells = g_array_new (FALSE, FALSE, sizeof (Cell));
}

void
gst_cl_maps_finalize (GstCLMaps *self)
{
  gst_cl_maps_set (self, NULL, NULL, 1);
  g_array_unref (self->cells);
  g_mutex_clear (&self->lock);
}

void
gst_cl_maps_set (GstCLMaps *self, const GstCLFrame *xmap, const GstCLFrame *ymap, gdouble unit)
{
  LOCK (self);

  self->unit = unit;
  for (guint axis = 0; axis < 2; axis++) {
    const GstCLFrame *map = axis ? ymap : xmap;

    if (gst_buffer_replace (&self->buffers[axis], map ? map->buffer : NULL))
      g_array_set_size (self->cells, 0);
    if (map)
      self->infos[axis] = map->info;
  }
}

static gboolean
open_map (GstCLMaps *self, guint axis, GstVideoFrame *map)
{
  GstCLBufferGeometry geometry;

  if (!self->buffers[axis] ||
      !gst_cl_buffer_geometry_read (&geometry, &self->infos[axis], self->buffers[axis], NULL) ||
      !gst_video_frame_map (map, &self->infos[axis], self->buffers[axis], GST_MAP_READ))
    return FALSE;
  map->data[0] = (guint8 *) map->data[0] + (gssize) geometry.y * map->info.stride[0] +
      geometry.x * sizeof (guint16);
  return TRUE;
}

static guint16
read_code (const GstVideoFrame *map, gssize x, gssize y)
{
  return GST_READ_UINT16_LE ((const guint8 *) map->data[0] + y * map->info.stride[0] + 2 * x);
}

static gboolean
find_cells (GstCLMaps *self)
{
  gint width = self->infos[0].width, height = self->infos[0].height;
  gint per_row = (width - 1) / CELL + 1;
  GstVideoFrame map;

  g_array_set_size (self->cells, per_row * ((height - 1) / CELL + 1));
  for (guint axis = 0; axis < 2; axis++) {
    if (!open_map (self, axis, &map)) {
      g_array_set_size (self->cells, 0);
      return FALSE;
    }
    for (gint y = 0; y < height; y++) {
      for (gint x = 0; x < width; x++) {
        Cell *cell = &g_array_index (self->cells, Cell, y / CELL * per_row + x / CELL);
        gboolean is_first = x % CELL == 0 && y % CELL == 0;
        guint16 code = read_code (&map, x, y);

        cell->least[axis] = is_first ? code : MIN (cell->least[axis], code);
        cell->most[axis] = is_first ? code : MAX (cell->most[axis], code);
      }
    }
    gst_video_frame_unmap (&map);
  }
  return TRUE;
}

static gboolean
cover (gpointer data, GstVideoRectangle *area)
{
  GstCLMaps *self = data;
  LOCK (self);
  gint per_row = (self->infos[0].width - 1) / CELL + 1;
  gint left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;

  if (self->cells->len == 0 && !find_cells (self)) {
    *area = (GstVideoRectangle){ 0, 0, GST_CL_MAX_SIZE, GST_CL_MAX_SIZE };
    return TRUE;
  }
  for (gint i = 0; i < (gint) self->cells->len; i++) {
    const Cell *cell = &g_array_index (self->cells, Cell, i);

    /* A position between two pixels takes from both. */
    if (cell->most[0] * self->unit > area->x - 1.0 && cell->most[1] * self->unit > area->y - 1.0 &&
        cell->least[0] * self->unit < (gdouble) area->x + area->w &&
        cell->least[1] * self->unit < (gdouble) area->y + area->h) {
      left = MIN (left, i % per_row);
      right = MAX (right, i % per_row + 1);
      top = MIN (top, i / per_row);
      bottom = i / per_row + 1;
    }
  }
  if (right == 0)
    return FALSE;
  *area =
      (GstVideoRectangle){ left * CELL, top * CELL, (right - left) * CELL, (bottom - top) * CELL };
  return TRUE;
}

static gboolean
trace (gpointer data, gdouble *x, gdouble *y)
{
  GstCLMaps *self = data;
  LOCK (self);
  gssize column = CLAMP (*x, 0, self->infos[0].width - 1),
         row = CLAMP (*y, 0, self->infos[0].height - 1);
  GstVideoFrame map;

  for (guint axis = 0; axis < 2; axis++) {
    if (!open_map (self, axis, &map))
      return FALSE;
    *(axis ? y : x) = read_code (&map, column, row) * self->unit + 0.5;
    gst_video_frame_unmap (&map);
  }
  return TRUE;
}

const GstCLWarpFuncs gst_cl_maps_funcs = { cover, trace };
