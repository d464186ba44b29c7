/* clbalance: brightness, contrast, hue, saturation and gamma.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <math.h>

#include "element.h"
#include "gst/ops/convert.h"

/* The channels of GstColorBalance, which playbin finds by these labels. Each runs from -1000 to
 * 1000 about its property's default. */
#define CHANNEL_END 1000
static const gchar *const labels[] = { "HUE", "SATURATION", "BRIGHTNESS", "CONTRAST" };

/* Above all that PQ can show, on the curve of SDR. */
#define HDR_CEILING 16

G_DECLARE_FINAL_TYPE (GstCLBalance, gst_cl_balance, GST, CL_BALANCE, GstCLFilter)

struct _GstCLBalance {
  GstCLFilter parent;
  struct {
    gdouble brightness, contrast, hue, saturation, gamma;
  } settings, current;
  GList *channels;
};

static void init_color_balance (GstColorBalanceInterface *interface);

G_DEFINE_TYPE_WITH_CODE (GstCLBalance, gst_cl_balance, GST_TYPE_CL_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_COLOR_BALANCE, init_color_balance))
REGISTER_ELEMENT (clbalance, gst_cl_balance)
#define SELF GstCLBalance

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLBalance *self = GST_CL_BALANCE (filter);

  SNAPSHOT (self);
  return self->current.brightness == 0 && self->current.contrast == 1 && self->current.hue == 0 &&
          self->current.saturation == 1 && self->current.gamma == 1
      ? GST_CL_WORK_NONE
      : GST_CL_WORK_NEW_FRAME;
}

/* The Y'CbCr to work in. RGB goes by way of limited BT.601, as in videobalance. */
static GstVideoInfo
choose_samples (const GstVideoInfo *in)
{
  gboolean is_hdr = gst_cl_is_hdr (&in->colorimetry);

  if (!is_hdr && !GST_VIDEO_INFO_IS_RGB (in))
    return *in;

  GstVideoInfo yuv = gst_cl_as_sdr_rgb (in);
  yuv.finfo = gst_video_format_get_info (GST_VIDEO_FORMAT_Y444);
  yuv.colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
  yuv.colorimetry.matrix = is_hdr ? GST_VIDEO_COLOR_MATRIX_BT2020 : GST_VIDEO_COLOR_MATRIX_BT601;
  return yuv;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLBalance *self = GST_CL_BALANCE (filter);
  GstVideoInfo yuv = choose_samples (&in->info);
  cl_float4 black = gst_cl_samples_of_argb (0, &yuv), white = gst_cl_samples_of_argb (~0u, &yuv);
  gdouble contrast = self->current.contrast, grey = black.s[1];
  gdouble cosine = self->current.saturation * cos (G_PI * self->current.hue),
          sine = self->current.saturation * sin (G_PI * self->current.hue);
  /* A brightness of 1 is 255 codes of eight bits, and as much of the picture at any depth. */
  gdouble span = white.s[0] - black.s[0],
          lift = self->current.brightness * span * (black.s[0] > 0 ? 255 / 219.0 : 1);
  GstCLStage stage = { GST_CL_STAGE_BALANCE,
    { [0] = contrast,
        [3] = black.s[0] * (1 - contrast) + lift,
        [5] = cosine,
        sine,
        grey * (1 - cosine - sine),
        [9] = -sine,
        cosine,
        grey * (1 + sine - cosine),
        [12] = black.s[0],
        span,
        1 / self->current.gamma,
        gst_cl_is_hdr (&in->info.colorimetry) ? HDR_CEILING : 1 } };
  GstCLColour colour = gst_cl_colour_through (&in->info, &yuv, stage, &out->info);

  return gst_cl_recolour (out, in, &colour, error);
}

static const GList *
list_channels (GstColorBalance *balance)
{
  return GST_CL_BALANCE (balance)->channels;
}

static GParamSpecDouble *
find_property (GstColorBalance *balance, const GstColorBalanceChannel *channel)
{
  g_autofree gchar *name = g_ascii_strdown (channel->label, -1);

  return G_PARAM_SPEC_DOUBLE (g_object_class_find_property (G_OBJECT_GET_CLASS (balance), name));
}

static gint
get_value (GstColorBalance *balance, GstColorBalanceChannel *channel)
{
  const GParamSpecDouble *spec = find_property (balance, channel);
  gdouble value;

  g_return_val_if_fail (spec != NULL, 0);
  g_object_get (balance, spec->parent_instance.name, &value, NULL);
  return round ((value - spec->default_value) * CHANNEL_END);
}

static void
set_value (GstColorBalance *balance, GstColorBalanceChannel *channel, gint value)
{
  const GParamSpecDouble *spec = find_property (balance, channel);

  g_return_if_fail (spec != NULL);
  value = CLAMP (value, -CHANNEL_END, CHANNEL_END);
  if (value == get_value (balance, channel))
    return;
  g_object_set (balance, spec->parent_instance.name,
      spec->default_value + (gdouble) value / CHANNEL_END, NULL);
  gst_color_balance_value_changed (balance, channel, value);
}

static GstColorBalanceType
get_balance_type (GstColorBalance *balance)
{
  return GST_COLOR_BALANCE_HARDWARE;
}

static void
init_color_balance (GstColorBalanceInterface *interface)
{
  interface->list_channels = list_channels;
  interface->set_value = set_value;
  interface->get_value = get_value;
  interface->get_balance_type = get_balance_type;
}

static void
finalize (GObject *object)
{
  g_list_free_full (GST_CL_BALANCE (object)->channels, g_object_unref);
  G_OBJECT_CLASS (gst_cl_balance_parent_class)->finalize (object);
}

static void
gst_cl_balance_class_init (GstCLBalanceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  NUMBER (double, settings.brightness, "brightness", "Added to luma", -1, 1, 0);
  NUMBER (double, settings.contrast, "contrast", "Multiplies luma's distance from black", 0, 2, 1);
  NUMBER (double, settings.hue, "hue", "Turns chroma; 1 is half a turn", -1, 1, 0);
  NUMBER (double, settings.saturation, "saturation", "Multiplies chroma", 0, 2, 1);
  NUMBER (double, settings.gamma, "gamma", "Above 1, lifts the tones between black and white", 0.01,
      10, 1);
  DESCRIBE (klass, "colour balance", "Filter/Effect",
      "Adjusts brightness, contrast, hue, saturation and gamma");
  GST_CL_FILTER_CLASS (klass)->prepare = prepare;
  GST_CL_FILTER_CLASS (klass)->process = process;
}

static void
gst_cl_balance_init (GstCLBalance *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (labels); i++) {
    GstColorBalanceChannel *channel = g_object_new (GST_TYPE_COLOR_BALANCE_CHANNEL, NULL);

    channel->label = g_strdup (labels[i]);
    channel->min_value = -CHANNEL_END;
    channel->max_value = CHANNEL_END;
    self->channels = g_list_append (self->channels, channel);
  }
}
