/* Making a frame of layers on a background.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "compose.h"

#include "colour.h"
#include "gst/cl/kernel/copy.h"

/* With more pieces of background, one launch for all of it is cheaper. */
#define MAX_PIECES 8

static GstVideoRectangle
intersect (GstVideoRectangle a, GstVideoRectangle b)
{
  gint x = MAX (a.x, b.x), y = MAX (a.y, b.y);

  return (
      GstVideoRectangle){ x, y, MIN (a.x + a.w, b.x + b.w) - x, MIN (a.y + a.h, b.y + b.h) - y };
}

static gboolean
is_empty (GstVideoRectangle area)
{
  return area.w <= 0 || area.h <= 0;
}

/* Takes @cover out of the rectangles @open. */
static void
subtract (GArray *open, GstVideoRectangle cover)
{
  for (guint i = open->len; i-- > 0;) {
    GstVideoRectangle a = g_array_index (open, GstVideoRectangle, i), hole = intersect (a, cover);
    GstVideoRectangle rest[] = { { a.x, a.y, a.w, hole.y - a.y },
      { a.x, hole.y + hole.h, a.w, a.y + a.h - hole.y - hole.h },
      { a.x, hole.y, hole.x - a.x, hole.h },
      { hole.x + hole.w, hole.y, a.x + a.w - hole.x - hole.w, hole.h } };

    if (is_empty (hole))
      continue;
    g_array_remove_index_fast (open, i);
    for (guint k = 0; k < G_N_ELEMENTS (rest); k++) {
      if (!is_empty (rest[k]))
        g_array_append_val (open, rest[k]);
    }
  }
}

static gboolean
shows (const GArray *open, GstVideoRectangle area)
{
  for (guint i = 0; i < open->len; i++) {
    if (!is_empty (intersect (g_array_index (open, GstVideoRectangle, i), area)))
      return TRUE;
  }
  return FALSE;
}

static gboolean
fill (const GstCLFrame *out, GstVideoRectangle area, GstCLBackground background, GError **error)
{
  static const guint32 colours[][2] = { { 0xff505050, 0xffa0a0a0 }, { 0xff000000, 0xff000000 },
    { 0xffffffff, 0xffffffff }, { 0, 0 } };
  GstCLLaunch *launch = gst_cl_launch_on (out->queue, "cl/fill.cl", "fill");
  GstCLFrame view = gst_cl_frame_view (out, area);
  cl_int2 origin = { { area.x, area.y } };

  gst_cl_launch_output (launch, "out", &view);
  gst_cl_launch_value (launch, origin);
  for (guint i = 0; i < 2; i++) {
    cl_float4 samples = gst_cl_samples_of_argb (colours[background][i], &out->info);

    /* compositor's squares have the same codes in luma as in RGB. */
    if (background == GST_CL_BACKGROUND_CHECKER && !GST_VIDEO_INFO_IS_RGB (&out->info))
      samples.s[0] = (colours[background][i] & 0xff) / 255.0f;
    gst_cl_launch_value (launch, samples);
  }
  return gst_cl_launch_run_tiles (launch, &view, 4, 1, error);
}

static gboolean
compose_in_buffers (GstCLPainter *painter, const GstCLFrame *out, GstVideoFieldOrder order,
    GstCLBackground background, GArray *layers, GError **error)
{
  const GstVideoRectangle whole = { 0, 0, out->info.width, out->info.height };
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));

  g_array_append_val (open, whole);
  for (guint i = layers->len; i-- > 0;) {
    const GstCLLayer *layer = &g_array_index (layers, GstCLLayer, i);

    if (shows (open, gst_cl_clip_rectangle (layer->place, &out->info)))
      subtract (open, gst_cl_layer_find_cover (layer, out, order != GST_VIDEO_FIELD_ORDER_UNKNOWN));
    else
      g_array_remove_index (layers, i);
  }
  if (open->len > MAX_PIECES)
    g_array_append_val (g_array_set_size (open, 0), whole);
  for (guint i = 0; i < open->len; i++) {
    if (!fill (out, g_array_index (open, GstVideoRectangle, i), background, error))
      return FALSE;
  }
  return gst_cl_paint (painter, out, out, order, layers, error);
}

gboolean
gst_cl_compose (GstCLPainter *painter, const GstCLFrame *out, GstVideoFieldOrder order,
    GstCLBackground background, GArray *layers, GError **error)
{
  GstCLFrame **canvas = &painter->canvas;

  if (!out->images)
    return compose_in_buffers (painter, out, order, background, layers, error);
  return gst_cl_frame_ensure_scratch (canvas, out->queue, &out->info, NULL, FALSE, error) &&
      compose_in_buffers (painter, *canvas, order, background, layers, error) &&
      gst_cl_frame_copy (out, *canvas, error);
}
