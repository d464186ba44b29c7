/* Where an input lands in the output, and what that does to metas and events.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "mapping.h"

#include <math.h>

/* From the turned input to the output. */
typedef struct {
  gdouble x, y, scale_x, scale_y;
} Zoom;

static Zoom
get_zoom (const GstCLMapping *mapping, const GstVideoInfo *in, const GstVideoInfo *out)
{
  GstVideoRectangle place =
      mapping->place.w ? mapping->place : (GstVideoRectangle){ 0, 0, out->width, out->height };

  return (Zoom){ place.x, place.y,
    (gdouble) place.w / (mapping->turn.swap ? in->height : in->width),
    (gdouble) place.h / (mapping->turn.swap ? in->width : in->height) };
}

/* Rounds outwards, since the region may be a privacy mask. */
static void
zoom_span (guint *start, guint *length, gdouble offset, gdouble scale)
{
  gdouble first = floor (offset + *start * scale + 1e-6);

  *length = ceil (offset + (*start + *length) * scale - 1e-6) - first;
  *start = first;
}

static gboolean
has_tag (const GstMeta *meta, const gchar *tag)
{
  return gst_meta_api_type_has_tag (meta->info->api, g_quark_from_static_string (tag));
}

static gboolean
describes_memory (const GstMeta *meta)
{
  return has_tag (meta, GST_META_TAG_MEMORY_STR) ||
      has_tag (meta, GST_META_TAG_MEMORY_REFERENCE_STR) ||
      meta->info->api == GST_VIDEO_CROP_META_API_TYPE;
}

gboolean
gst_cl_mapping_swaps_fields (const GstCLMapping *mapping, const GstVideoInfo *in)
{
  return GST_VIDEO_INFO_IS_INTERLACED (in) && !mapping->turn.swap &&
      (mapping->place.y + (mapping->turn.flip_y ? in->height - 1 : 0)) % 2 != 0;
}

void
gst_cl_mapping_describe_fields (
    const GstCLMapping *mapping, const GstVideoInfo *in, GstStructure *out)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (in);

  gst_structure_set (out, "interlace-mode", G_TYPE_STRING,
      mapping->turn.swap ? "progressive" : gst_video_interlace_mode_to_string (in->interlace_mode),
      NULL);
  gst_structure_remove_field (out, "field-order");
  if (mapping->turn.swap || order == GST_VIDEO_FIELD_ORDER_UNKNOWN)
    return;
  if (gst_cl_mapping_swaps_fields (mapping, in))
    order = order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
        ? GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
        : GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  gst_structure_set (
      out, "field-order", G_TYPE_STRING, gst_video_field_order_to_string (order), NULL);
}

void
gst_cl_mapping_copy_metadata (const GstCLMapping *mapping, const GstVideoInfo *in,
    const GstVideoInfo *out, GstBuffer *input, GstBuffer *output)
{
  Zoom zoom = get_zoom (mapping, in, out);
  gboolean moves = !gst_turn_is_identity (mapping->turn) || in->width != out->width ||
      in->height != out->height || zoom.scale_x != 1 || zoom.scale_y != 1;
  gboolean recolours = !gst_video_colorimetry_is_equal (&in->colorimetry, &out->colorimetry);
  GstMetaTransformCopy whole = { FALSE, 0, -1 };
  gpointer state = NULL;
  GstMeta *meta;

  gst_buffer_copy_into (output, input, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_turn_buffer_flags (mapping->turn, output);
  if (gst_cl_mapping_swaps_fields (mapping, in))
    GST_BUFFER_FLAGS (output) ^= GST_VIDEO_BUFFER_FLAG_TFF;

  while ((meta = gst_buffer_iterate_meta (input, &state))) {
    if (describes_memory (meta) || (recolours && has_tag (meta, GST_META_TAG_VIDEO_COLORSPACE_STR)))
      continue;
    if ((!moves || gst_turn_meta (mapping->turn, in->width, in->height, meta, output)) &&
        meta->info->transform_func)
      meta->info->transform_func (output, meta, input, _gst_meta_transform_copy, &whole);
  }

  state = NULL;
  while (moves &&
      (meta = gst_buffer_iterate_meta_filtered (
           output, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    GstVideoRegionOfInterestMeta *region = (GstVideoRegionOfInterestMeta *) meta;

    zoom_span (&region->x, &region->w, zoom.x, zoom.scale_x);
    zoom_span (&region->y, &region->h, zoom.y, zoom.scale_y);
  }
}

GstEvent *
gst_cl_mapping_map_event (
    const GstCLMapping *mapping, const GstVideoInfo *in, const GstVideoInfo *out, GstEvent *event)
{
  gdouble x, y;

  if (GST_EVENT_TYPE (event) != GST_EVENT_NAVIGATION || in->width == 0 || out->width == 0 ||
      !gst_navigation_event_get_coordinates (event, &x, &y))
    return event;

  Zoom zoom = get_zoom (mapping, in, out);
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (
      event, (x - zoom.x) / zoom.scale_x, (y - zoom.y) / zoom.scale_y);
  return gst_turn_navigation_event (mapping->turn, in->width, in->height, event);
}
