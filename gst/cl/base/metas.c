/* Metas follow the pixels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "metas.h"

#include "detections.h"
#include "gst/cl/format/buffergeometry.h"
#include "subtitles.h"

#define REGION_API GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE

static gboolean
has_tag (const GstMeta *meta, const gchar *tag)
{
  return gst_meta_api_type_has_tag (meta->info->api, g_quark_from_static_string (tag));
}

/* The visible frame in the coordinates of @meta. videocrop adds its meta and leaves the older ones
 * as they were, while newer ones come from elements that saw the cropped frame. */
static GstVideoRectangle
find_visible (GstBuffer *buffer, const GstVideoInfo *info, const GstMeta *meta)
{
  const GstVideoCropMeta *crop = gst_cl_buffer_get_crop (buffer, info);
  gboolean is_older = crop && gst_meta_compare_seqnum (meta, &crop->meta) < 0;

  return (GstVideoRectangle){ is_older ? crop->x : 0, is_older ? crop->y : 0, info->width,
    info->height };
}

/* Applications put negative positions into these unsigned fields. */
static GstVideoRectangle
read_rectangle (guint x, guint y, guint width, guint height, GstVideoRectangle visible)
{
  return (GstVideoRectangle){ (gint) (x - visible.x), (gint) (y - visible.y), MIN (width, G_MAXINT),
    MIN (height, G_MAXINT) };
}

static GstVideoRectangle
read_region (const GstMeta *meta, GstVideoRectangle visible)
{
  const GstVideoRegionOfInterestMeta *region = (const GstVideoRegionOfInterestMeta *) meta;

  return read_rectangle (region->x, region->y, region->w, region->h, visible);
}

GArray *
gst_cl_metas_list_regions (GstBuffer *buffer, const GstVideoInfo *info)
{
  GArray *regions = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta (buffer, &state))) {
    if (meta->info->api == REGION_API) {
      GstVideoRectangle region = read_region (meta, find_visible (buffer, info, meta));

      g_array_append_val (regions, region);
    } else if (gst_cl_is_detections (meta)) {
      gst_cl_detections_list (meta, find_visible (buffer, info, meta), regions);
    }
  }
  return regions;
}

/* A crop that the caps have not taken in is a request to the sink, and goes on. */
static void
move_crop (const GstCLMove *move, const GstVideoCropMeta *crop, GstBuffer *output)
{
  GstVideoRectangle area =
      read_rectangle (crop->x, crop->y, crop->width, crop->height, (GstVideoRectangle){ 0 });

  if (!gst_cl_buffer_get_crop (move->buffer, move->in) && gst_cl_move_rectangle (move, &area)) {
    GstVideoCropMeta *moved = gst_buffer_add_video_crop_meta (output);

    *moved = (GstVideoCropMeta){ moved->meta, area.x, area.y, area.w, area.h };
  }
}

/* A meta that we do not know is asked to move itself, and is dropped if it cannot. */
static void
move_unknown (const GstCLMove *move, GstMeta *meta, GstVideoRectangle visible, GstBuffer *output)
{
  const GstCLCoordinateMap *coordinates = move->coordinates;
  GstCLAffine matrix = gst_cl_coordinate_map_get_matrix (coordinates, move->in, move->out);
  GstVideoMetaTransform scale = { (GstVideoInfo *) move->in, (GstVideoInfo *) move->out };

  if (!meta->info->transform_func || coordinates->warp)
    return;
#if GST_CHECK_VERSION(1, 28, 0)
  GstVideoMetaTransformMatrix transform = gst_cl_describe_move (move, visible);

  if (meta->info->transform_func (
          output, meta, move->buffer, gst_video_meta_transform_matrix_get_quark (), &transform))
    return;
#endif
  if (visible.x == 0 && visible.y == 0 && matrix.m[0][2] == 0 && matrix.m[1][2] == 0 &&
      matrix.m[0][0] == (gdouble) move->out->width / move->in->width &&
      matrix.m[1][1] == (gdouble) move->out->height / move->in->height)
    meta->info->transform_func (
        output, meta, move->buffer, gst_video_meta_transform_scale_get_quark (), &scale);
}

static gboolean
says_where (GstMeta *meta)
{
  return meta->info->api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ||
      gst_cl_is_detections (meta) || has_tag (meta, GST_META_TAG_VIDEO_SIZE_STR) ||
      has_tag (meta, GST_META_TAG_VIDEO_ORIENTATION_STR);
}

static void
move_meta (const GstCLMove *move, GstMeta *meta, GstVideoRectangle visible, GstBuffer *output)
{
  if (meta->info->api == REGION_API) {
    GstVideoRectangle region = read_region (meta, visible);

    if (gst_cl_move_rectangle (move, &region))
      gst_add_region_like (output, (GstVideoRegionOfInterestMeta *) meta, region);
  } else if (meta->info->api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE) {
    gst_cl_subtitles_move (move, meta, visible, output);
  } else if (gst_cl_is_detections (meta)) {
    gst_cl_detections_move (move, meta, visible, output);
  } else {
    move_unknown (move, meta, visible, output);
  }
}

static void
copy_meta (const GstCLMove *move, GstMeta *meta, GstBuffer *output)
{
  GstMetaTransformCopy whole = { FALSE, 0, -1 };

  if (meta->info->transform_func)
    meta->info->transform_func (output, meta, move->buffer, _gst_meta_transform_copy, &whole);
}

static gboolean
is_outdated (const GstCLMove *move, const GstMeta *meta)
{
  return has_tag (meta, GST_META_TAG_MEMORY_STR) ||
      has_tag (meta, GST_META_TAG_MEMORY_REFERENCE_STR) ||
      (has_tag (meta, GST_META_TAG_VIDEO_COLORSPACE_STR) &&
          !gst_video_colorimetry_is_equal (&move->in->colorimetry, &move->out->colorimetry));
}

static gboolean
stays_in_place (const GstCLMove *move, GstVideoRectangle visible)
{
  GstCLAffine a = gst_cl_coordinate_map_get_matrix (move->coordinates, move->in, move->out);

  return !move->coordinates->warp && visible.x == 0 && visible.y == 0 &&
      visible.w == move->out->width && visible.h == move->out->height && a.m[0][0] == 1 &&
      a.m[1][1] == 1 && a.m[0][1] == 0 && a.m[1][0] == 0 && a.m[0][2] == 0 && a.m[1][2] == 0;
}

void
gst_cl_metas_copy (const GstCLMove *move, GstBuffer *output)
{
  gpointer state = NULL;
  GstMeta *meta;

  gst_buffer_copy_into (
      output, move->buffer, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_turn_buffer_flags (move->coordinates->turn, output);
  if (gst_cl_coordinate_map_swaps_fields (move->coordinates, move->in))
    GST_BUFFER_FLAGS (output) ^= GST_VIDEO_BUFFER_FLAG_TFF;

  while ((meta = gst_buffer_iterate_meta (move->buffer, &state))) {
    if (is_outdated (move, meta))
      continue;

    GstVideoRectangle visible = find_visible (move->buffer, move->in, meta);
    if (meta->info->api == GST_VIDEO_CROP_META_API_TYPE)
      move_crop (move, (GstVideoCropMeta *) meta, output);
    else if (says_where (meta) && !stays_in_place (move, visible))
      move_meta (move, meta, visible, output);
    else
      copy_meta (move, meta, output);
  }
}

void
gst_cl_metas_copy_unmoved (GstBuffer *buffer, const GstVideoInfo *info, GstBuffer *output,
    const GstVideoInfo *stored, gint x, gint y)
{
  /* First, since the others are in the cropped frame's coordinates. */
  if (stored->width != info->width || stored->height != info->height) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (output);

    *crop = (GstVideoCropMeta){ crop->meta, x, y, info->width, info->height };
  }
  gst_cl_metas_copy (
      &(GstCLMove){ buffer, info, info, &(GstCLCoordinateMap){ .warp = NULL } }, output);
}

void
gst_cl_metas_merge (const GstCLMove *move, GstBuffer *output)
{
  gboolean has_same_rate =
      (gint64) move->in->fps_n * move->out->fps_d == (gint64) move->out->fps_n * move->in->fps_d;
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta (move->buffer, &state))) {
    if (meta->info->api == GST_VIDEO_TIME_CODE_META_API_TYPE) {
      if (has_same_rate && !gst_buffer_get_video_time_code_meta (output))
        copy_meta (move, meta, output);
    } else if (says_where (meta) && !is_outdated (move, meta) &&
        meta->info->api != GST_VIDEO_CROP_META_API_TYPE) {
      move_meta (move, meta, find_visible (move->buffer, move->in, meta), output);
    }
  }
}
