/* Where an element puts its input's pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "coordinatemap.h"

#include <math.h>

/* Far outside any frame, and small enough for sums. */
#define FAR (1 << 29)

static void
apply (GstCLAffine a, gdouble *x, gdouble *y)
{
  gdouble u = *x, v = *y;

  *x = a.m[0][0] * u + a.m[0][1] * v + a.m[0][2];
  *y = a.m[1][0] * u + a.m[1][1] * v + a.m[1][2];
}

static gdouble
determinant (GstCLAffine a)
{
  return a.m[0][0] * a.m[1][1] - a.m[0][1] * a.m[1][0];
}

static GstCLAffine
invert (GstCLAffine a)
{
  gdouble d = determinant (a), x = -a.m[0][2], y = -a.m[1][2];
  GstCLAffine inverse = { { { a.m[1][1] / d, -a.m[0][1] / d },
      { -a.m[1][0] / d, a.m[0][0] / d } } };

  apply (inverse, &x, &y);
  inverse.m[0][2] = x;
  inverse.m[1][2] = y;
  return inverse;
}

GstCLAffine
gst_cl_coordinate_map_get_matrix (
    const GstCLCoordinateMap *coordinates, const GstVideoInfo *in, const GstVideoInfo *out)
{
  GstVideoRectangle place = coordinates->place.w
      ? coordinates->place
      : (GstVideoRectangle){ 0, 0, out->width, out->height };
  GstCLAffine matrix = { 0 };

  if (determinant (coordinates->back) != 0)
    return invert (coordinates->back);
  for (guint to = 0; to < 2; to++) {
    guint from = to ^ coordinates->turn.swap;
    gboolean flip = from ? coordinates->turn.flip_y : coordinates->turn.flip_x;
    gdouble start = to ? place.y : place.x, span = to ? place.h : place.w;

    matrix.m[to][from] = (flip ? -span : span) / (from ? in->height : in->width);
    matrix.m[to][2] = flip ? start + span : start;
  }
  return matrix;
}

#if GST_CHECK_VERSION(1, 28, 0)
GstVideoMetaTransformMatrix
gst_cl_describe_move (const GstCLMove *move, GstVideoRectangle visible)
{
  GstCLAffine matrix = gst_cl_coordinate_map_get_matrix (move->coordinates, move->in, move->out);
  GstVideoRectangle whole = { 0, 0, move->out->width, move->out->height };
  GstVideoMetaTransformMatrix transform;

  gst_video_meta_transform_matrix_init (&transform, move->in, &visible, move->out, &whole);
  for (guint i = 0; i < 6; i++)
    transform.matrix[i / 3][i % 3] = matrix.m[i / 3][i % 3];
  return transform;
}
#endif

GstVideoRectangle
gst_cl_affine_cover (GstCLAffine matrix, GstVideoRectangle rectangle)
{
  gint left = FAR, top = FAR, right = -FAR, bottom = -FAR;

  for (guint corner = 0; corner < 4; corner++) {
    gdouble x = rectangle.x + (corner & 1 ? rectangle.w : 0.0),
            y = rectangle.y + (corner & 2 ? rectangle.h : 0.0);

    apply (matrix, &x, &y);
    x = CLAMP (x, -FAR, FAR);
    y = CLAMP (y, -FAR, FAR);
    left = MIN (left, floor (x + 1e-6));
    top = MIN (top, floor (y + 1e-6));
    right = MAX (right, ceil (x - 1e-6));
    bottom = MAX (bottom, ceil (y - 1e-6));
  }
  return (GstVideoRectangle){ left, top, right - left, bottom - top };
}

static GstVideoRectangle
intersect (GstVideoRectangle a, GstVideoRectangle b)
{
  gint left = MAX (a.x, b.x), top = MAX (a.y, b.y);
  gint64 width = MIN ((gint64) a.x + a.w, (gint64) b.x + b.w) - left;
  gint64 height = MIN ((gint64) a.y + a.h, (gint64) b.y + b.h) - top;

  return width > 0 && height > 0 ? (GstVideoRectangle){ left, top, width, height }
                                 : (GstVideoRectangle){ 0 };
}

gboolean
gst_cl_coordinate_map_cut (const GstCLCoordinateMap *coordinates, GstVideoRectangle *rectangle)
{
  if (coordinates->shown.w == 0)
    return TRUE;
  *rectangle = intersect (*rectangle, coordinates->shown);
  return rectangle->w > 0;
}

gboolean
gst_cl_coordinate_map_cover (const GstCLCoordinateMap *coordinates, const GstVideoInfo *in,
    const GstVideoInfo *out, GstVideoRectangle *rectangle)
{
  if (coordinates->warp)
    return coordinates->warp->cover (coordinates->warp_data, rectangle);
  *rectangle =
      gst_cl_affine_cover (gst_cl_coordinate_map_get_matrix (coordinates, in, out), *rectangle);
  return gst_cl_coordinate_map_cut (coordinates, rectangle);
}

gboolean
gst_cl_move_rectangle (const GstCLMove *move, GstVideoRectangle *rectangle)
{
  *rectangle = gst_cl_clip_rectangle (*rectangle, move->in);
  if (rectangle->w == 0 ||
      !gst_cl_coordinate_map_cover (move->coordinates, move->in, move->out, rectangle))
    return FALSE;
  *rectangle = gst_cl_clip_rectangle (*rectangle, move->out);
  return rectangle->w > 0;
}

gboolean
gst_cl_coordinate_map_trace (const GstCLCoordinateMap *coordinates, const GstVideoInfo *in,
    const GstVideoInfo *out, gdouble *x, gdouble *y)
{
  const GstVideoRectangle shown = coordinates->shown;

  if (shown.w > 0 &&
      !(*x >= shown.x && *x - shown.x < shown.w && *y >= shown.y && *y - shown.y < shown.h))
    return FALSE;
  if (!coordinates->warp)
    apply (invert (gst_cl_coordinate_map_get_matrix (coordinates, in, out)), x, y);
  else if (!coordinates->warp->trace (coordinates->warp_data, x, y))
    return FALSE;
  return *x >= 0 && *x < in->width && *y >= 0 && *y < in->height;
}

GstVideoRectangle
gst_cl_clip_rectangle (GstVideoRectangle place, const GstVideoInfo *info)
{
  return intersect (place, (GstVideoRectangle){ 0, 0, info->width, info->height });
}

/* Borders are whole chroma samples, of both fields, and none is added for mere rounding. */
static void
fit_span (gint *start, gint *length, gdouble share, gint step)
{
  gint steps = round (*length * (1 - share) / 2 / step);

  *start = MIN (steps, (*length - 1) / 2 / step) * step;
  if (*length * (1 - share) <= step)
    *start = 0;
  *length -= 2 * *start;
}

GstVideoRectangle
gst_cl_fit (const GstVideoInfo *in, const GstVideoInfo *out)
{
  gdouble wider = (gdouble) in->width * in->par_n / in->height / in->par_d /
      ((gdouble) out->width * out->par_n / out->height / out->par_d);
  GstVideoRectangle place = { 0, 0, out->width, out->height };

  if (wider > 1)
    fit_span (&place.y, &place.h, 1 / wider,
        (1 + GST_VIDEO_INFO_IS_INTERLACED (out)) << out->finfo->h_sub[1]);
  else
    fit_span (&place.x, &place.w, wider, 1 << out->finfo->w_sub[1]);
  return place;
}

gboolean
gst_cl_coordinate_map_swaps_fields (const GstCLCoordinateMap *coordinates, const GstVideoInfo *in)
{
  return GST_VIDEO_INFO_IS_INTERLACED (in) && !coordinates->turn.swap &&
      (coordinates->place.y + (coordinates->turn.flip_y ? in->height - 1 : 0)) % 2 != 0;
}

void
gst_cl_coordinate_map_describe_fields (
    const GstCLCoordinateMap *coordinates, const GstVideoInfo *in, GstStructure *out)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (in);

  gst_structure_set (out, "interlace-mode", G_TYPE_STRING,
      coordinates->turn.swap ? "progressive"
                             : gst_video_interlace_mode_to_string (in->interlace_mode),
      NULL);
  gst_structure_remove_field (out, "field-order");
  if (coordinates->turn.swap || order == GST_VIDEO_FIELD_ORDER_UNKNOWN)
    return;
  if (gst_cl_coordinate_map_swaps_fields (coordinates, in))
    order = order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
        ? GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
        : GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  gst_structure_set (
      out, "field-order", G_TYPE_STRING, gst_video_field_order_to_string (order), NULL);
}
