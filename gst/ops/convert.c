/* Turning, scaling and recolouring a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "convert.h"

#include <math.h>

#include "gst/cl/copy.h"
#include "turn.h"

/* As in scale.clh. */
typedef enum {
  PATH_COPY,
  PATH_DOUBLE,
  PATH_NEAREST,
  PATH_BILINEAR,
  PATH_TAPS,
} Path;

#define LINES 8

enum {
  LUMA,
  CHROMA
};

typedef struct {
  const GstCLFrame *out, *in;
  GstTurn turn;
  GstVideoRectangle place;
  gint field_shift; /* -1 for a progressive frame */
  gboolean has_chroma_grid;
  GstCLAxisMap maps[2][2]; /* [LUMA or CHROMA][the input's axis] */
  Path paths[2];
  cl_int2 grid_size;
  gint across_size;
} Plan;

/* From the samples of a plane to pixels. */
static GstCLAxisMap
get_sites (const GstCLFrame *frame, guint plane, guint axis, GstVideoChromaSite site)
{
  guint sub = axis ? frame->layout.sub_y[plane] : frame->layout.sub_x[plane];
  gboolean cosited =
      (site & (axis ? GST_VIDEO_CHROMA_SITE_V_COSITED : GST_VIDEO_CHROMA_SITE_H_COSITED)) != 0;

  return (GstCLAxisMap){ 1 << sub, sub && !cosited ? 0.5 : 0 };
}

static GstCLAxisMap
map_axis (const Plan *plan, guint kind, guint axis)
{
  const GstVideoInfo *in = &plan->in->info, *out = &plan->out->info;
  guint out_axis = axis ^ plan->turn.swap;
  gint length = axis ? in->height : in->width;
  gint start = out_axis ? plan->place.y : plan->place.x,
       span = out_axis ? plan->place.h : plan->place.w;
  GstCLAxisMap grid = get_sites (plan->out, kind == CHROMA, out_axis, out->chroma_site);
  GstCLAxisMap texels = get_sites (plan->in, kind == CHROMA, axis, in->chroma_site);
  gboolean flip = axis ? plan->turn.flip_y : plan->turn.flip_x;
  gdouble zoom = (gdouble) length / span;

  /* Where caps cannot say where mirrored chroma lies, it still moves unchanged. */
  if (flip && span == length && grid.scale == texels.scale && start % (gint) grid.scale == 0 &&
      out->chroma_site == gst_turn_chroma_site (plan->turn, in))
    return (GstCLAxisMap){ -1, ceil (length / grid.scale) - 1 + start / grid.scale };

  GstCLAxisMap pixels = { grid.scale * zoom, (grid.offset - start + 0.5) * zoom - 0.5 };
  if (flip)
    pixels = (GstCLAxisMap){ -pixels.scale, length - 1 - pixels.offset };
  return (
      GstCLAxisMap){ pixels.scale / texels.scale, (pixels.offset - texels.offset) / texels.scale };
}

static gboolean
is_move (GstCLAxisMap map)
{
  return fabs (map.scale) == 1 && map.offset == floor (map.offset);
}

static Path
choose_path (const Plan *plan, guint kind, GstCLMethod method)
{
  const GstCLAxisMap *maps = plan->maps[kind];
  gboolean is_upright = gst_turn_is_identity (plan->turn);

  if (is_move (maps[0]) && is_move (maps[1]))
    return is_upright ? PATH_COPY : PATH_NEAREST;
  if (method != GST_CL_METHOD_BILINEAR)
    return method == GST_CL_METHOD_NEAREST ? PATH_NEAREST : PATH_TAPS;
  if (kind == CHROMA && !plan->has_chroma_grid && plan->paths[LUMA] == PATH_COPY &&
      plan->place.x % 2 == 0)
    return PATH_DOUBLE;
  return PATH_BILINEAR;
}

static Plan
make_plan (const GstCLFrame *out, const GstCLFrame *in, const GstCLConversion *conversion)
{
  Plan plan = { out, in, conversion->mapping.turn, conversion->mapping.place, -1 };

  if (plan.place.w == 0)
    plan.place = (GstVideoRectangle){ 0, 0, out->info.width, out->info.height };
  if (gst_cl_is_interlaced (&in->info, in->buffer) && !plan.turn.swap)
    plan.field_shift = gst_cl_mapping_swaps_fields (&conversion->mapping, &in->info);
  plan.has_chroma_grid = in->layout.sub_x[1] && out->layout.sub_x[1];
  for (guint kind = LUMA; kind <= in->layout.sub_x[1]; kind++) {
    for (guint axis = 0; axis < 2; axis++)
      plan.maps[kind][axis] = map_axis (&plan, kind, axis);
    plan.paths[kind] = choose_path (&plan, kind, conversion->method);
  }
  plan.grid_size =
      (cl_int2){ { GST_ROUND_UP_8 (out->info.width), GST_ROUND_UP_2 (out->info.height) } };
  plan.across_size = plan.grid_size.s[0] *
      GST_ROUND_UP_N (plan.turn.swap ? in->info.width : in->info.height, LINES);
  return plan;
}

static gboolean
has_borders (const Plan *plan)
{
  return plan->place.w != plan->out->info.width || plan->place.h != plan->out->info.height;
}

static gboolean
update_scaler (GstCLScaler *self, const Plan *plan, GstCLMethod method, GError **error)
{
  GstCLContext *context = plan->out->context;
  GstCLScaler wanted = { .made_for = { .method = method,
                             plan->field_shift,
                             plan->turn.swap,
                             plan->grid_size.s[0],
                             plan->grid_size.s[1],
                             plan->paths[LUMA] | plan->paths[CHROMA] << 8 } };

  memcpy (wanted.made_for.maps, plan->maps, sizeof plan->maps);
  if (!gst_cl_table_reserve (&self->across, context,
          sizeof (gfloat) * plan->across_size * plan->in->layout.n_components, error))
    return FALSE;
  /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal zeros only cost a new table. */
  if (self->taps.buffer && memcmp (&self->made_for, &wanted.made_for, sizeof wanted.made_for) == 0)
    return TRUE;

  g_autoptr (GArray) table = g_array_new (FALSE, FALSE, sizeof (gfloat));
  for (guint kind = LUMA; kind <= CHROMA; kind++) {
    for (guint axis = 0; plan->paths[kind] == PATH_TAPS && axis < 2; axis++) {
      self->tables[4 * kind + 2 * axis] = table->len;
      self->tables[4 * kind + 2 * axis + 1] =
          gst_cl_append_taps (table, method, plan->maps[kind][axis ^ plan->turn.swap],
              plan->grid_size.s[axis], axis ? plan->field_shift : -1);
    }
  }
  self->made_for = wanted.made_for;
  return gst_cl_table_set (&self->taps, context, table->data, table->len * sizeof (gfloat), error);
}

/* A launch of @entry with its arguments as far as the end of SOURCE_PARAMETERS. */
static GstCLLaunch *
begin_launch (const Plan *plan, const gchar *sources, const gchar *entry, const GstCLScaler *scaler)
{
  GstCLLaunch *launch = gst_cl_launch_new (plan->out->context, sources, entry);
  cl_float8 maps;

  for (guint kind = LUMA; kind <= CHROMA; kind++) {
    for (guint axis = 0; axis < 2; axis++) {
      maps.s[4 * kind + axis] = plan->maps[kind][axis].scale;
      maps.s[4 * kind + 2 + axis] = plan->maps[kind][axis].offset;
    }
  }
  gst_cl_launch_define (launch, "LUMA_PATH", plan->paths[LUMA]);
  gst_cl_launch_define (launch, "CHROMA_PATH", plan->paths[CHROMA]);
  gst_cl_launch_define (launch, "SWAP", plan->turn.swap);
  gst_cl_launch_define (launch, "INTERLACED", plan->field_shift >= 0);
  gst_cl_launch_input (launch, "in", plan->in);
  gst_cl_launch_value (launch, maps);
  gst_cl_launch_int (launch, plan->field_shift);
  gst_cl_launch_value (launch, scaler->taps.buffer);
  gst_cl_launch_value (launch, scaler->tables);
  gst_cl_launch_value (launch, plan->grid_size);
  gst_cl_launch_value (launch, scaler->across.buffer);
  gst_cl_launch_int (launch, plan->across_size);
  return launch;
}

static gboolean
filter_across (const Plan *plan, const GstCLScaler *scaler, GError **error)
{
  const GstCLFrame *in = plan->in;
  GstCLLaunch *launch =
      begin_launch (plan, "cl/scale.clh cl/filteracross.cl", "filter_across", scaler);
  cl_int2 widths = { { plan->grid_size.s[0], plan->grid_size.s[0] >> plan->has_chroma_grid } };
  guint rows = 0;

  for (guint p = 0; p < in->layout.n_planes; p++) {
    gint lines = plan->turn.swap ? gst_cl_layout_width (&in->layout, p, in->info.width)
                                 : gst_cl_layout_height (&in->layout, p, in->info.height);

    rows += (lines + LINES - 1) / LINES;
  }
  gst_cl_launch_define (launch, "LINES", LINES);
  gst_cl_launch_value (launch, widths);
  return gst_cl_launch_run (launch, widths.s[0], rows, error);
}

static gboolean
only_transposes (const Plan *plan, const GstCLConversion *conversion)
{
  const GstVideoInfo *in = &plan->in->info, *out = &plan->out->info;

  return plan->turn.swap && in->finfo == out->finfo && !has_borders (plan) &&
      in->width == out->height && in->height == out->width && !conversion->colour.mixes &&
      in->colorimetry.range == out->colorimetry.range &&
      plan->in->layout.sub_x[1] == plan->in->layout.sub_y[1] &&
      (!plan->has_chroma_grid || out->chroma_site == gst_turn_chroma_site (plan->turn, in));
}

/* Whether widergb.clh can do it. */
static gboolean
is_plain_to_rgb (const Plan *plan, const GstCLConversion *conversion)
{
  const GstCLFrame *in = plan->in, *out = plan->out;

  return plan->paths[CHROMA] == PATH_DOUBLE && !has_borders (plan) && !conversion->colour.light &&
      !conversion->dither && !in->images && !out->images && in->layout.n_planes > 1 &&
      in->layout.n_components == 3 && GST_VIDEO_INFO_IS_RGB (&out->info) &&
      out->layout.channels[0] == 4 && out->layout.word_size == 1;
}

/* Four pixels are too few for a work item of a GPU, which would spend half its time on finding
 * them. */
static guint
count_blocks (const Plan *plan)
{
  gboolean is_small = plan->paths[LUMA] == PATH_COPY && !plan->out->layout.sub_x[1];

  return is_small && !plan->out->context->device->is_cpu && gst_cl_frame_is_regular (plan->in) ? 2
                                                                                               : 1;
}

gboolean
gst_cl_convert (const GstCLFrame *out, const GstCLFrame *in, const GstCLConversion *conversion,
    GstCLScaler *scaler, GError **error)
{
  Plan plan = make_plan (out, in, conversion);
  gboolean is_wide = plan.paths[LUMA] == PATH_TAPS || plan.paths[CHROMA] == PATH_TAPS;

  g_assert (scaler || !is_wide);
  if (only_transposes (&plan, conversion))
    return gst_cl_transpose_frame (out, in, plan.turn, error);
  if (is_wide &&
      !(update_scaler (scaler, &plan, conversion->method, error) &&
          filter_across (&plan, scaler, error)))
    return FALSE;

  gboolean by_sixteen = out->context->device->is_vector_cpu && is_plain_to_rgb (&plan, conversion);
  guint blocks = count_blocks (&plan);
  GstCLLaunch *launch = begin_launch (&plan,
      by_sixteen ? "cl/colour.clh cl/scale.clh cl/widergb.clh cl/convert.cl"
                 : "cl/colour.clh cl/scale.clh cl/convert.cl",
      "convert", is_wide ? scaler : &(GstCLScaler){ 0 });
  GstVideoChromaSite site = plan.has_chroma_grid ? 0 : out->info.chroma_site;
  cl_int4 place = { { plan.place.x, plan.place.y, plan.place.w, plan.place.h } };
  cl_float4 border = has_borders (&plan) ? gst_cl_samples_of_argb (conversion->border, &out->info)
                                         : (cl_float4){ 0 };

  gst_cl_launch_define (
      launch, "COSITED_X", out->layout.sub_x[1] && (site & GST_VIDEO_CHROMA_SITE_H_COSITED));
  gst_cl_launch_define (
      launch, "COSITED_Y", out->layout.sub_y[1] && (site & GST_VIDEO_CHROMA_SITE_V_COSITED));
  gst_cl_launch_define (launch, "BORDERS", has_borders (&plan));
  gst_cl_launch_define (launch, "DITHER", conversion->dither);
  gst_cl_launch_define (launch, "BY_SIXTEEN", by_sixteen);
  gst_cl_launch_define (launch, "BLOCKS", blocks);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_value (launch, place);
  gst_cl_launch_value (launch, border);
  gst_cl_launch_colour (launch, &conversion->colour);
  /* Neighbours down the output share the rows of a wide filter, or read along a turned input's. */
  if (is_wide)
    gst_cl_launch_set_group (launch, 16, 8);
  else if (plan.turn.swap)
    gst_cl_launch_set_group (launch, 4, 32);
  return by_sixteen ? gst_cl_launch_run_tiles (launch, out, 16, 1, error)
                    : gst_cl_launch_run_block_columns (launch, out, blocks, error);
}

gboolean
gst_cl_is_like (const GstVideoInfo *a, const GstVideoInfo *b)
{
  return a->finfo == b->finfo && a->width == b->width && a->height == b->height &&
      gst_video_colorimetry_is_equal (&a->colorimetry, &b->colorimetry);
}

gboolean
gst_cl_convert_format (const GstCLFrame *out, const GstCLFrame *in, GError **error)
{
  if (gst_cl_is_like (&out->info, &in->info))
    return gst_cl_frame_copy (out, in, error);

  GstCLConversion conversion = { .method = GST_CL_METHOD_BILINEAR,
    .colour = gst_cl_colour_for_drawing (&in->info, &out->info) };

  return gst_cl_convert (out, in, &conversion, NULL, error);
}

void
gst_cl_scaler_clear (GstCLScaler *self)
{
  gst_cl_table_clear (&self->taps);
  gst_cl_table_clear (&self->across);
}
