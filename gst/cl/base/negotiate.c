/* The caps of an element whose output follows one input.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "negotiate.h"

#include "gst/cl/format/fixate.h"

#define FEATURE_KEY g_quark_from_static_string ("gst-cl-sink-feature")

static GstCaps *
transform (GstCLElementState *state, GstCLTransformCapsFunc func, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) plain = gst_cl_caps_to_plain (caps);
  g_autoptr (GstCaps) other = func ? func (state->element, direction, plain) : gst_caps_ref (plain);
  g_autoptr (GstCaps) all = gst_cl_caps_in_any_memory (other);
  g_autoptr (GstCaps) template =
      gst_pad_get_pad_template_caps ((direction == GST_PAD_SINK ? state->src : state->sink)->pad);
  const gchar *feature = g_type_get_qdata (G_OBJECT_TYPE (state->element), FEATURE_KEY);

  if (feature && direction == GST_PAD_SRC)
    all = gst_cl_caps_add_feature (all, feature);

  g_autoptr (GstCaps) result = gst_caps_intersect_full (all, template, GST_CAPS_INTERSECT_FIRST);
  return filter ? gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&result);
}

/* Formats that were agreed while it could hold for the rest of the stream. */
static gboolean
may_convert (GstCLElementState *state)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);

  return state->converts_if_it_must ||
      (state->uses_images && state->sink->info.width > 0 && state->src->info.width > 0 &&
          state->sink->info.finfo != state->src->info.finfo);
}

/* An element upstream that can give downstream's format is offered no other, since a converter
 * there knows more of colour. */
GstCaps *
gst_cl_negotiate_transform (GstCLElementState *state, GstCLTransformCapsFunc func,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GstCaps *same = transform (state, func, direction, caps, filter);

  if (!may_convert (state) || (direction == GST_PAD_SRC && filter && !gst_caps_is_empty (same)))
    return same;

  g_autoptr (GstCaps) plain = gst_cl_caps_to_plain (caps);
  g_autoptr (GstCaps) any = gst_cl_caps_without (
      plain, "format", "colorimetry", "chroma-site", GST_CL_MASTERING, GST_CL_LIGHT_LEVEL, NULL);
  return gst_caps_merge (same, transform (state, func, direction, any, filter));
}

GstCaps *
gst_cl_negotiate_fixate (GstCLElementState *state, GstCLTransformCapsFunc transform_func,
    GstCLFixateCapsFunc func, GstCaps *incaps, GstCaps *outcaps)
{
  g_autoptr (GstCaps) candidates = outcaps;
  g_autoptr (GstCaps) input = gst_cl_caps_to_plain (incaps);
  const gchar *memory;
  GstVideoInfo in;

  if (gst_caps_is_empty (candidates) || !gst_cl_video_info_from_caps (&in, input))
    return gst_caps_new_empty ();

  /* Nothing else that downstream prefers is worth a conversion. */
  g_autoptr (GstCaps) same = may_convert (state)
      ? transform (state, transform_func, GST_PAD_SINK, incaps, candidates)
      : NULL;
  if (same && !gst_caps_is_empty (same))
    gst_caps_replace (&candidates, same);

  g_autoptr (GstCaps) plain = gst_cl_pad_state_choose_memory (
      state->src, gst_cl_caps_get_memory (incaps), candidates, &memory);
  gst_cl_caps_prefer (plain, &in);
  if (func && !gst_caps_is_empty (plain))
    func (state->element, input, plain);
  if (!gst_caps_is_empty (plain)) {
    gst_cl_fixate_rest (gst_caps_get_structure (plain, 0), &in);
    plain = gst_caps_fixate (plain);
  }
  return gst_cl_pad_state_put_in_memory (state->src, plain, memory);
}

gboolean
gst_cl_negotiate_answer (
    GstCLElementState *state, GstCLTransformCapsFunc func, GstPad *pad, GstQuery *query)
{
  GstPad *other = (GST_PAD_IS_SRC (pad) ? state->sink : state->src)->pad;
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);

  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (other);
  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (other, template);
  g_autoptr (GstCaps) result =
      gst_cl_negotiate_transform (state, func, GST_PAD_DIRECTION (other), peer, filter);
  gst_query_set_caps_result (query, result);
  gst_cl_query_put_own_memory_last (query);
  return TRUE;
}

void
gst_cl_element_class_take_feature (GstElementClass *klass, const gchar *feature)
{
  g_autoptr (GstCaps) caps = gst_cl_caps_add_feature (
      gst_pad_template_get_caps (gst_element_class_get_pad_template (klass, "sink")), feature);

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  g_type_set_qdata (G_TYPE_FROM_CLASS (klass), FEATURE_KEY, (gpointer) feature);
}

GstCaps *
gst_cl_free_size (gpointer element, GstPadDirection direction, GstCaps *caps)
{
  GstCaps *any = gst_cl_caps_without (caps, "width", "height", "pixel-aspect-ratio", NULL);

  /* A source that can make any size should make the output's. */
  return direction == GST_PAD_SRC ? gst_caps_merge (gst_caps_copy (caps), any) : any;
}

void
gst_cl_fixate_free_size (gpointer element, GstCaps *incaps, GstCaps *outcaps)
{
  GstVideoInfo in;

  if (gst_cl_video_info_from_caps (&in, incaps))
    gst_cl_fixate_resized (gst_caps_get_structure (outcaps, 0), &in);
}
