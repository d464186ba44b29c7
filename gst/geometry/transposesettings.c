/* The properties that the transposing elements share, and the caps that follow from them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "transposesettings.h"

enum {
  PROP_DIR = 1,
  PROP_PASSTHROUGH,
};

static const GEnumValue dir_values[] = {
  { GST_TRANSPOSE_DIR_CCLOCK_FLIP, "Turn counterclockwise and flip vertically", "cclock-flip" },
  { GST_TRANSPOSE_DIR_CLOCK, "Turn clockwise", "clock" },
  { GST_TRANSPOSE_DIR_CCLOCK, "Turn counterclockwise", "cclock" },
  { GST_TRANSPOSE_DIR_CLOCK_FLIP, "Turn clockwise and flip vertically", "clock-flip" },
  { GST_TRANSPOSE_DIR_CCLOCK_FLIP, "FFmpeg's spelling of cclock-flip", "cclock_flip" },
  { GST_TRANSPOSE_DIR_CLOCK_FLIP, "FFmpeg's spelling of clock-flip", "clock_flip" },
  { 0 },
};

static const GEnumValue passthrough_values[] = {
  { GST_TRANSPOSE_PASSTHROUGH_NONE, "Turn every picture", "none" },
  { GST_TRANSPOSE_PASSTHROUGH_LANDSCAPE, "Leave it alone if width >= height", "landscape" },
  { GST_TRANSPOSE_PASSTHROUGH_PORTRAIT, "Leave it alone if width <= height", "portrait" },
  { 0 },
};

/* Named after the element, because two plugins that can share a process compile this file. */
static GType
register_enum (GObjectClass *klass, const gchar *suffix, const GEnumValue *values)
{
  g_autofree gchar *name = g_strconcat (G_OBJECT_CLASS_NAME (klass), suffix, NULL);
  GType type = g_enum_register_static (g_intern_string (name), values);

  gst_type_mark_as_plugin_api (type, 0);
  return type;
}

void
gst_transpose_settings_install (GObjectClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;

  g_object_class_install_property (klass, PROP_DIR,
      g_param_spec_enum ("dir", "Direction", "Which way to turn the picture",
          register_enum (klass, "Dir", dir_values), GST_TRANSPOSE_DIR_CCLOCK_FLIP, flags));
  g_object_class_install_property (klass, PROP_PASSTHROUGH,
      g_param_spec_enum ("passthrough", "Passthrough", "The shape of picture to leave as it is",
          register_enum (klass, "Passthrough", passthrough_values), GST_TRANSPOSE_PASSTHROUGH_NONE,
          flags));
}

static GstTransposeSettings
snapshot (const GstTransposeSettings *settings, GstBaseTransform *owner)
{
  GST_OBJECT_LOCK (owner);
  GstTransposeSettings now = *settings;
  GST_OBJECT_UNLOCK (owner);
  return now;
}

void
gst_transpose_settings_set_property (
    GstTransposeSettings *settings, GstBaseTransform *owner, guint id, const GValue *value)
{
  GST_OBJECT_LOCK (owner);
  if (id == PROP_DIR)
    settings->dir = g_value_get_enum (value);
  else
    settings->passthrough = g_value_get_enum (value);
  GST_OBJECT_UNLOCK (owner);

  gst_base_transform_reconfigure_src (owner);
}

void
gst_transpose_settings_get_property (
    const GstTransposeSettings *settings, GstBaseTransform *owner, guint id, GValue *value)
{
  GstTransposeSettings now = snapshot (settings, owner);

  g_value_set_enum (value, id == PROP_DIR ? (gint) now.dir : (gint) now.passthrough);
}

static gboolean
passes_through (GstTransposePassthrough passthrough, gint width, gint height)
{
  return (passthrough == GST_TRANSPOSE_PASSTHROUGH_LANDSCAPE && width >= height) ||
      (passthrough == GST_TRANSPOSE_PASSTHROUGH_PORTRAIT && width <= height);
}

GstVideoOrientationMethod
gst_transpose_settings_get_method (
    const GstTransposeSettings *settings, GstBaseTransform *owner, gint in_width, gint in_height)
{
  static const GstVideoOrientationMethod methods[] = {
    [GST_TRANSPOSE_DIR_CCLOCK_FLIP] = GST_VIDEO_ORIENTATION_UL_LR,
    [GST_TRANSPOSE_DIR_CLOCK] = GST_VIDEO_ORIENTATION_90R,
    [GST_TRANSPOSE_DIR_CCLOCK] = GST_VIDEO_ORIENTATION_90L,
    [GST_TRANSPOSE_DIR_CLOCK_FLIP] = GST_VIDEO_ORIENTATION_UR_LL,
  };
  GstTransposeSettings now = snapshot (settings, owner);

  if (passes_through (now.passthrough, in_width, in_height))
    return GST_VIDEO_ORIENTATION_IDENTITY;
  return methods[now.dir];
}

/* Whether some input that fits @input is passed through (@passed) or turned (!@passed). */
static gboolean
can_be (gboolean passed, GstTransposePassthrough passthrough, const GstStructure *input)
{
  gint width, height;

  if (gst_structure_get_int (input, "width", &width) &&
      gst_structure_get_int (input, "height", &height))
    return passes_through (passthrough, width, height) == passed;
  return !passed || passthrough != GST_TRANSPOSE_PASSTHROUGH_NONE;
}

/* A turn makes columns of the fields' rows, so any input gives progressive output. */
static void
make_progressive (GstStructure *structure)
{
  gst_structure_remove_field (structure, "field-order");
  gst_structure_set (structure, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
}

static gboolean
admits_progressive (const GstStructure *structure)
{
  g_autoptr (GstStructure) progressive = gst_structure_new (
      gst_structure_get_name (structure), "interlace-mode", G_TYPE_STRING, "progressive", NULL);

  return gst_structure_can_intersect (structure, progressive);
}

/* The far side of a turn whose pad of @direction has @structure, or NULL if there is no such turn.
 */
static GstStructure *
across_turn (
    GstTransposePassthrough passthrough, GstPadDirection direction, const GstStructure *structure)
{
  g_autoptr (GstStructure) other = gst_structure_copy (structure);

  gst_turn_structure ((GstTurn){ .swap = TRUE }, other);
  /* It depends on the direction and on the size, so it is left to fixation. */
  gst_structure_remove_field (other, "chroma-site");

  if (direction == GST_PAD_SINK) {
    make_progressive (other);
    return can_be (FALSE, passthrough, structure) ? g_steal_pointer (&other) : NULL;
  }

  gst_structure_remove_fields (other, "interlace-mode", "field-order", NULL);
  if (!admits_progressive (structure) || !can_be (FALSE, passthrough, other))
    return NULL;
  return g_steal_pointer (&other);
}

GstCaps *
gst_transpose_settings_transform_caps (const GstTransposeSettings *settings,
    GstBaseTransform *owner, GstPadDirection direction, GstCaps *caps)
{
  if (gst_caps_is_any (caps))
    return gst_caps_ref (caps);

  GstTransposePassthrough passthrough = snapshot (settings, owner).passthrough;
  GstCaps *result = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstStructure *structure = gst_caps_get_structure (caps, i);
    const GstCapsFeatures *features = gst_caps_get_features (caps, i);
    GstStructure *turned = across_turn (passthrough, direction, structure);

    if (can_be (TRUE, passthrough, structure))
      gst_caps_append_structure_full (
          result, gst_structure_copy (structure), gst_caps_features_copy (features));
    if (turned)
      gst_caps_append_structure_full (result, turned, gst_caps_features_copy (features));
  }
  return result;
}

/* Caps that are passed through gain no field, so that they stay equal to the input's. */
static gboolean
needs_field (GstTurn turn, const GstStructure *out, const gchar *field)
{
  return turn.swap || gst_structure_has_field (out, field);
}

/* Colorimetry and siting are spelt out because their defaults depend on the height. */
static void
describe_output (GstTurn turn, const GstVideoInfo *in, GstStructure *out)
{
  g_autofree gchar *colorimetry = gst_video_colorimetry_to_string (&in->colorimetry);
  g_autofree gchar *site = gst_video_chroma_site_to_string (gst_turn_chroma_site (turn, in));

  gst_structure_set (out, "width", G_TYPE_INT, in->width, "height", G_TYPE_INT, in->height, NULL);
  if (needs_field (turn, out, "pixel-aspect-ratio"))
    gst_structure_set (out, "pixel-aspect-ratio", GST_TYPE_FRACTION, in->par_n, in->par_d, NULL);
  gst_turn_structure (turn, out);

  if (GST_VIDEO_INFO_IS_YUV (in)) {
    if (colorimetry && needs_field (turn, out, "colorimetry"))
      gst_structure_set (out, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
    if (site && needs_field (turn, out, "chroma-site"))
      gst_structure_set (out, "chroma-site", G_TYPE_STRING, site, NULL);
  }
  if (turn.swap)
    make_progressive (out);
}

GstTurn
gst_transpose_settings_fixate (const GstTransposeSettings *settings, GstBaseTransform *owner,
    GstCaps *incaps, GstCaps *outcaps)
{
  GstVideoInfo in;

  /* The owner's set_caps refuses such caps. */
  if (!gst_video_info_from_caps (&in, incaps))
    return gst_turn_from_method (GST_VIDEO_ORIENTATION_IDENTITY);

  /* GStreamer 1.22 overwrites the siting with a default when the caps have no colorimetry. */
  const gchar *site = gst_structure_get_string (gst_caps_get_structure (incaps, 0), "chroma-site");
  if (site)
    in.chroma_site = gst_video_chroma_site_from_string (site);

  GstTurn turn = gst_turn_from_method (
      gst_transpose_settings_get_method (settings, owner, in.width, in.height));

  for (guint i = 0; i < gst_caps_get_size (outcaps); i++)
    describe_output (turn, &in, gst_caps_get_structure (outcaps, i));

  gst_turn_warn_of_fields (turn, &in, GST_ELEMENT (owner));
  return turn;
}
