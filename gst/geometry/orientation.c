/* What turning or mirroring a picture does to its caps, metas and events.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "orientation.h"

GstTurn
gst_turn_from_method (GstVideoOrientationMethod method)
{
  switch (method) {
    case GST_VIDEO_ORIENTATION_90R:
      return (GstTurn){ .swap = TRUE, .flip_y = TRUE };
    case GST_VIDEO_ORIENTATION_180:
      return (GstTurn){ .flip_x = TRUE, .flip_y = TRUE };
    case GST_VIDEO_ORIENTATION_90L:
      return (GstTurn){ .swap = TRUE, .flip_x = TRUE };
    case GST_VIDEO_ORIENTATION_HORIZ:
      return (GstTurn){ .flip_x = TRUE };
    case GST_VIDEO_ORIENTATION_VERT:
      return (GstTurn){ .flip_y = TRUE };
    case GST_VIDEO_ORIENTATION_UL_LR:
      return (GstTurn){ .swap = TRUE };
    case GST_VIDEO_ORIENTATION_UR_LL:
      return (GstTurn){ .swap = TRUE, .flip_x = TRUE, .flip_y = TRUE };
    default:
      return (GstTurn){ 0 };
  }
}

gboolean
gst_turn_is_identity (GstTurn turn)
{
  return !turn.swap && !turn.flip_x && !turn.flip_y;
}

static void
invert_fraction (const GValue *fraction, GValue *inverse)
{
  gint numerator = gst_value_get_fraction_numerator (fraction);

  g_value_init (inverse, GST_TYPE_FRACTION);
  /* Ranges often start at 0/1. */
  if (numerator == 0)
    gst_value_set_fraction (inverse, G_MAXINT, 1);
  else
    gst_value_set_fraction (inverse, gst_value_get_fraction_denominator (fraction), numerator);
}

static void
invert_ratios (const GValue *ratios, GValue *inverse)
{
  if (GST_VALUE_HOLDS_FRACTION (ratios)) {
    invert_fraction (ratios, inverse);
  } else if (GST_VALUE_HOLDS_FRACTION_RANGE (ratios)) {
    g_auto (GValue) min = G_VALUE_INIT;
    g_auto (GValue) max = G_VALUE_INIT;

    invert_fraction (gst_value_get_fraction_range_max (ratios), &min);
    invert_fraction (gst_value_get_fraction_range_min (ratios), &max);
    if (gst_value_compare (&min, &max) == GST_VALUE_EQUAL)
      gst_value_init_and_copy (inverse, &min);
    else
      gst_value_set_fraction_range (g_value_init (inverse, GST_TYPE_FRACTION_RANGE), &min, &max);
  } else if (GST_VALUE_HOLDS_LIST (ratios)) {
    g_value_init (inverse, GST_TYPE_LIST);
    for (guint i = 0; i < gst_value_list_get_size (ratios); i++) {
      GValue item = G_VALUE_INIT;

      invert_ratios (gst_value_list_get_value (ratios, i), &item);
      gst_value_list_append_and_take_value (inverse, &item);
    }
  } else {
    gst_value_init_and_copy (inverse, ratios);
  }
}

static void
set_or_remove (GstStructure *structure, const gchar *field, const GValue *value)
{
  if (value)
    gst_structure_set_value (structure, field, value);
  else
    gst_structure_remove_field (structure, field);
}

void
gst_turn_structure (GstTurn turn, GstStructure *structure)
{
  if (!turn.swap)
    return;

  g_autoptr (GstStructure) before = gst_structure_copy (structure);
  const GValue *ratios = gst_structure_get_value (before, "pixel-aspect-ratio");

  set_or_remove (structure, "width", gst_structure_get_value (before, "height"));
  set_or_remove (structure, "height", gst_structure_get_value (before, "width"));
  if (ratios) {
    GValue inverse = G_VALUE_INIT;

    invert_ratios (ratios, &inverse);
    gst_structure_take_value (structure, "pixel-aspect-ratio", &inverse);
  }
}

/* Mirrored, co-sited chroma lies on the second luma sample of each pair, which caps cannot say, and
 * centred is nearest. With an odd length the pairs regroup: co-sited chroma is co-sited again, and
 * centred chroma lies half a sample before the first of its pair, so co-sited is nearest. */
static gboolean
is_cosited_after (gboolean cosited, gboolean flip, gint length)
{
  return flip ? length % 2 == 1 : cosited;
}

GstVideoChromaSite
gst_turn_chroma_site (GstTurn turn, const GstVideoInfo *in)
{
  GstVideoChromaSite site = in->chroma_site;
  guint w_sub = GST_VIDEO_FORMAT_INFO_W_SUB (in->finfo, GST_VIDEO_COMP_U);
  guint h_sub = GST_VIDEO_FORMAT_INFO_H_SUB (in->finfo, GST_VIDEO_COMP_U);

  if (gst_turn_is_identity (turn) || site == GST_VIDEO_CHROMA_SITE_UNKNOWN ||
      (w_sub == 0 && h_sub == 0) || (turn.swap && w_sub != h_sub))
    return site;

  gboolean along_x = is_cosited_after (
      (site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0, turn.flip_x && w_sub > 0, in->width);
  gboolean along_y = is_cosited_after (
      (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0, turn.flip_y && h_sub > 0, in->height);

  if (along_x && along_y)
    return GST_VIDEO_CHROMA_SITE_COSITED;
  if (!along_x && !along_y)
    return GST_VIDEO_CHROMA_SITE_NONE;
  return (turn.swap ? along_y : along_x) ? GST_VIDEO_CHROMA_SITE_H_COSITED
                                         : GST_VIDEO_CHROMA_SITE_V_COSITED;
}

void
gst_turn_point_back (GstTurn turn, gint in_width, gint in_height, gdouble *x, gdouble *y)
{
  gdouble u = turn.swap ? *y : *x;
  gdouble v = turn.swap ? *x : *y;

  *x = turn.flip_x ? in_width - u : u;
  *y = turn.flip_y ? in_height - v : v;
}

static void
clip_and_flip (gint *start, gint *length, gint limit, gboolean flip)
{
  gint first = CLAMP (*start, 0, limit);
  gint end = CLAMP ((gint64) *start + *length, first, limit);

  *start = flip ? limit - end : first;
  *length = end - first;
}

GstVideoRectangle
gst_turn_rectangle (GstTurn turn, gint in_width, gint in_height, GstVideoRectangle rectangle)
{
  clip_and_flip (&rectangle.x, &rectangle.w, in_width, turn.flip_x);
  clip_and_flip (&rectangle.y, &rectangle.h, in_height, turn.flip_y);
  if (turn.swap)
    return (GstVideoRectangle){ rectangle.y, rectangle.x, rectangle.h, rectangle.w };
  return rectangle;
}

GstEvent *
gst_turn_navigation_event (GstTurn turn, gint in_width, gint in_height, GstEvent *event)
{
  gdouble x, y;

  if (GST_EVENT_TYPE (event) != GST_EVENT_NAVIGATION ||
      !gst_navigation_event_get_coordinates (event, &x, &y))
    return event;

  gst_turn_point_back (turn, in_width, in_height, &x, &y);
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event, x, y);
  return event;
}

void
gst_add_region_like (
    GstBuffer *buffer, const GstVideoRegionOfInterestMeta *like, GstVideoRectangle place)
{
  GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta_id (
      buffer, like->roi_type, place.x, place.y, place.w, place.h);

  region->id = like->id;
  region->parent_id = like->parent_id;
  for (const GList *param = like->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param (region, gst_structure_copy (param->data));
}

gboolean
gst_turn_meta (GstTurn turn, gint in_width, gint in_height, GstMeta *meta, GstBuffer *outbuf)
{
  static const gchar *const unaffected[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_COLORSPACE_STR, NULL };

  if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    const GstVideoRegionOfInterestMeta *region = (GstVideoRegionOfInterestMeta *) meta;
    GstVideoRectangle place = { region->x, region->y, MIN (region->w, G_MAXINT),
      MIN (region->h, G_MAXINT) };

    gst_add_region_like (outbuf, region, gst_turn_rectangle (turn, in_width, in_height, place));
    return FALSE;
  }

  for (const gchar *const *tag = gst_meta_api_type_get_tags (meta->info->api); tag && *tag; tag++) {
    if (!g_strv_contains (unaffected, *tag))
      return FALSE;
  }
  return TRUE;
}

void
gst_turn_buffer_flags (GstTurn turn, GstBuffer *outbuf)
{
  if (turn.swap)
    GST_BUFFER_FLAG_UNSET (outbuf,
        GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_RFF |
            GST_VIDEO_BUFFER_FLAG_ONEFIELD);
}

void
gst_turn_warn_of_fields (GstTurn turn, const GstVideoInfo *in, GstElement *element)
{
  if (turn.swap && GST_VIDEO_INFO_IS_INTERLACED (in))
    GST_ELEMENT_WARNING (element, STREAM, FORMAT,
        ("Turning interlaced video makes columns of its fields, which nothing can deinterlace. "
         "Deinterlace it first."),
        (NULL));
}
