/* Reads and moves what GstAnalytics has detected.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "detections.h"

#include <gst/analytics/analytics.h>
#include <math.h>

#define OBJECT gst_analytics_od_mtd_get_mtd_type ()

gboolean
gst_cl_is_detections (const GstMeta *meta)
{
  return meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE;
}

/* An upright box about the object, which may be turned about its middle. */
static GstVideoRectangle
find_box (GstAnalyticsMtd *object, GstVideoRectangle visible)
{
  GstVideoRectangle box;

  gst_analytics_od_mtd_get_location (object, &box.x, &box.y, &box.w, &box.h, NULL);
  box.x -= visible.x;
  box.y -= visible.y;
  return box;
}

void
gst_cl_detections_list (GstMeta *meta, GstVideoRectangle visible, GArray *rectangles)
{
  GstAnalyticsMtd object;

  for (gpointer state = NULL; gst_analytics_relation_meta_iterate (
           (GstAnalyticsRelationMeta *) meta, &state, OBJECT, &object);) {
    GstVideoRectangle box = find_box (&object, visible);

    g_array_append_val (rectangles, box);
  }
}

#if GST_CHECK_VERSION(1, 28, 0)

/* GStreamer would round inwards, and drop an object that is turned by less than a quarter. So each
 * gets a matrix of its own, from its box to the one that covers it. */
static GstVideoMetaTransformMatrix
describe_object_move (const GstCLMove *move, GstAnalyticsMtd *object, GstVideoRectangle visible)
{
  GstCLAffine a = gst_cl_coordinate_map_get_matrix (move->coordinates, move->in, move->out);
  GstVideoRectangle from, to = find_box (object, visible);
  GstVideoMetaTransformMatrix transform;
  gfloat angle;

  gst_analytics_od_mtd_get_oriented_location (
      object, &from.x, &from.y, &from.w, &from.h, &angle, NULL);
  if (!gst_cl_coordinate_map_cover (move->coordinates, move->in, move->out, &to)) {
    to = (GstVideoRectangle){ -2, -2, 1, 1 };
  } else if (angle != 0 && !move->coordinates->warp && a.m[0][0] > 0 && a.m[0][0] == a.m[1][1] &&
      a.m[0][1] == 0) {
    to = gst_cl_affine_cover (
        a, (GstVideoRectangle){ from.x - visible.x, from.y - visible.y, from.w, from.h });
  } else if (angle != 0) {
    /* The angle cannot be changed, and this square covers the object at any. */
    gint side = ceil (hypot (to.w, to.h)) + 1;

    to = (GstVideoRectangle){ to.x + (to.w - side) / 2, to.y + (to.h - side) / 2, side, side };
  }
  from.w = MAX (from.w, 1), from.h = MAX (from.h, 1);
  to.w = MAX (to.w, 1), to.h = MAX (to.h, 1);
  gst_video_meta_transform_matrix_init (&transform, move->in, &from, move->out, &to);
  return transform;
}

void
gst_cl_detections_move (
    const GstCLMove *move, GstMeta *meta, GstVideoRectangle visible, GstBuffer *output)
{
  GstAnalyticsRelationMeta *all = gst_buffer_get_analytics_relation_meta (output);
  gsize n_old = all ? gst_analytics_relation_get_length (all) : 0;
  GstMetaTransformCopy whole = { FALSE, 0, -1 };
  GstAnalyticsMtd item;

  meta->info->transform_func (output, meta, move->buffer, _gst_meta_transform_copy, &whole);
  all = gst_buffer_get_analytics_relation_meta (output);
  for (gpointer state = NULL;
       gst_analytics_relation_meta_iterate (all, &state, GST_ANALYTICS_MTD_TYPE_ANY, &item);) {
    GstAnalyticsMtdType type = gst_analytics_mtd_get_mtd_type (&item);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a type is the address of its functions. */
    const GstAnalyticsMtdImpl *functions = (const GstAnalyticsMtdImpl *) type;

    if (item.id < n_old || !functions || !functions->mtd_meta_transform)
      continue;

    GstVideoMetaTransformMatrix transform = type == OBJECT
        ? describe_object_move (move, &item, visible)
        : gst_cl_describe_move (move, visible);
    functions->mtd_meta_transform (
        output, &item, move->buffer, gst_video_meta_transform_matrix_get_quark (), &transform);
  }
}

#else

/* Before 1.28 an object cannot be put just anywhere, so it goes on as a region of interest. */
void
gst_cl_detections_move (
    const GstCLMove *move, GstMeta *meta, GstVideoRectangle visible, GstBuffer *output)
{
  GstAnalyticsMtd object;

  for (gpointer state = NULL; gst_analytics_relation_meta_iterate (
           (GstAnalyticsRelationMeta *) meta, &state, OBJECT, &object);) {
    GstVideoRectangle box = find_box (&object, visible);

    if (gst_cl_move_rectangle (move, &box))
      gst_buffer_add_video_region_of_interest_meta_id (
          output, gst_analytics_od_mtd_get_obj_type (&object), box.x, box.y, box.w, box.h);
  }
}

#endif
