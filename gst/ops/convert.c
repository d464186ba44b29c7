/* Turning, scaling and recolouring a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "convert.h"

#include <math.h>

#include "alpha.h"
#include "gst/cl/kernel/copy.h"
#include "turn.h"

/* As in scale.clh. */
typedef enum {
  PATH_COPY,
  PATH_DOUBLE,
  PATH_NEAREST,
  PATH_BILINEAR,
  PATH_TAPS,
} Path;

/* The work items of a group, and the float4s of local memory in which they filter down. */
#define TILE_GROUP 128
#define COLUMNS_SIZE 768

enum {
  LUMA,
  CHROMA
};

typedef struct {
  const GstCLFrame *out, *in;
  GstTurn turn;
  GstVideoRectangle place;
  gint field_shift; /* -1 for a progressive frame */
  gboolean has_chroma_grid, weighs, repeats[2];
  GstCLAxisMap maps[2][2]; /* [LUMA or CHROMA][the input's axis] */
  Path paths[2];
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

static gboolean
only_moves (const Plan *plan, guint kind)
{
  const GstCLAxisMap *maps = plan->maps[kind];

  return is_move (maps[0]) && is_move (maps[1]) &&
      (plan->field_shift < 0 || ((gint) maps[1].offset & 1) == plan->field_shift);
}

static Path
choose_path (const Plan *plan, guint kind, GstCLMethod method)
{
  if (kind == CHROMA && (plan->repeats[0] || plan->repeats[1]))
    return PATH_BILINEAR;
  if (only_moves (plan, kind))
    return gst_turn_is_identity (plan->turn) ? PATH_COPY : PATH_NEAREST;
  if (method == GST_CL_METHOD_NEAREST)
    return PATH_NEAREST;
  if (method != GST_CL_METHOD_BILINEAR &&
      (method != GST_CL_METHOD_AUTO || !only_moves (plan, LUMA)))
    return PATH_TAPS;
  if (kind == CHROMA && !plan->has_chroma_grid && plan->paths[LUMA] == PATH_COPY &&
      plan->place.x % 2 == 0 && !plan->weighs)
    return PATH_DOUBLE;
  return PATH_BILINEAR;
}

static Plan
make_plan (const GstCLFrame *out, const GstCLFrame *in, const GstCLConversion *conversion)
{
  Plan plan = { out, in, conversion->coordinates.turn, conversion->coordinates.place, -1 };

  if (plan.place.w == 0)
    plan.place = (GstVideoRectangle){ 0, 0, out->info.width, out->info.height };
  if (gst_cl_is_interlaced (&in->info, in->buffer) && !plan.turn.swap)
    plan.field_shift = conversion->chooses_fields
        ? conversion->swaps_fields
        : gst_cl_coordinate_map_swaps_fields (&conversion->coordinates, &in->info);
  plan.has_chroma_grid = in->layout.sub_x[1] && out->layout.sub_x[1];
  /* Without alpha in the output, the colour under clear pixels is the picture. */
  plan.weighs = gst_cl_needs_weighting (&in->info) && GST_CL_HAS_ALPHA (&out->info) &&
      !conversion->premultiplied;
  plan.repeats[0] = conversion->repeats_chroma[0] && in->layout.sub_x[1];
  plan.repeats[1] = conversion->repeats_chroma[1] && in->layout.sub_y[1];
  for (guint kind = LUMA; kind <= in->layout.sub_x[1]; kind++) {
    for (guint axis = 0; axis < 2; axis++)
      plan.maps[kind][axis] = map_axis (&plan, plan.repeats[axis] ? LUMA : kind, axis);
    plan.paths[kind] = choose_path (&plan, kind, conversion->method);
  }
  return plan;
}

static gboolean
has_borders (const Plan *plan)
{
  return plan->place.x != 0 || plan->place.y != 0 || plan->place.w != plan->out->info.width ||
      plan->place.h != plan->out->info.height;
}

/* Only what can be seen gets weights. */
static GstCLAxis
describe_axis (const Plan *plan, guint kind, guint axis)
{
  const GstCLFrame *in = plan->in;
  const GstCLLayout *grid = &plan->out->layout;
  GstVideoRectangle seen = gst_cl_clip_rectangle (plan->place, &plan->out->info);
  guint out_axis = axis ^ plan->turn.swap;
  guint sub = kind == LUMA ? 0 : out_axis ? grid->sub_y[1] : grid->sub_x[1];
  gint first = out_axis ? seen.y : seen.x, end = first + (out_axis ? seen.h : seen.w);

  /* Chroma that is made of pixels also takes from those beside. */
  if (grid->sub_x[1] && !plan->has_chroma_grid)
    first = MAX (first - 1, 0), end++;

  return (GstCLAxis){ plan->maps[kind][axis],
    axis ? gst_cl_layout_height (&in->layout, kind, in->info.height)
         : gst_cl_layout_width (&in->layout, kind, in->info.width),
    first >> sub, GST_VIDEO_SUB_SCALE (sub, end), axis ? plan->field_shift : -1 };
}

static gboolean
update_taps (GstCLTaps *taps, const Plan *plan, GstCLMethod method, GError **error)
{
  GstCLAxis axes[4] = { 0 };

  for (guint i = 0; i < 4; i++) {
    if (plan->paths[i / 2] == PATH_TAPS)
      axes[i] = describe_axis (plan, i / 2, i % 2);
  }
  return gst_cl_taps_update (taps, plan->out->queue, method, axes, error);
}

/* Along the input's rows and columns. A tile of every component must fit into 32 KB of local
 * memory, beside the columns. */
static cl_int2
find_largest_tile (const Plan *plan)
{
  const GstCLLayout *layout = &plan->in->layout;

  return (cl_int2){ { layout->n_components > 3 || layout->channels[0] > 2 ? 32 : 64, 16 } };
}

/* The more a tile shrinks, the smaller it is, so that a GPU has enough of them. */
static cl_int2
choose_tile (const Plan *plan)
{
  cl_int2 tile = find_largest_tile (plan);

  for (guint axis = 0; axis < 2; axis++) {
    while (
        tile.s[axis] > 8 && tile.s[axis] * fabs (plan->maps[LUMA][axis].scale) > (axis ? 64 : 160))
      tile.s[axis] /= 2;
  }
  return plan->turn.swap ? (cl_int2){ { tile.s[1], tile.s[0] } } : tile;
}

static gboolean
only_transposes (const Plan *plan, const GstCLConversion *conversion)
{
  const GstVideoInfo *in = &plan->in->info, *out = &plan->out->info;

  return plan->turn.swap && in->finfo == out->finfo && !has_borders (plan) &&
      in->width == out->height && in->height == out->width &&
      gst_cl_colour_only_scales (&conversion->colour) &&
      in->colorimetry.range == out->colorimetry.range &&
      plan->in->layout.sub_x[1] == plan->in->layout.sub_y[1] &&
      (!plan->has_chroma_grid || out->chroma_site == gst_turn_chroma_site (plan->turn, in));
}

/* Whether widergb.clh can do it. */
static gboolean
is_plain_to_rgb (const Plan *plan, const GstCLConversion *conversion)
{
  const GstCLFrame *in = plan->in, *out = plan->out;

  return plan->paths[CHROMA] == PATH_DOUBLE && !has_borders (plan) &&
      gst_cl_colour_is_matrix (&conversion->colour) && !conversion->dither && !in->images &&
      !out->images && in->layout.n_planes > 1 && in->layout.n_components == 3 &&
      GST_VIDEO_INFO_IS_RGB (&out->info) && out->layout.channels[0] == 4 &&
      out->layout.word_size == 1;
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

static void
add_arguments (
    GstCLLaunch *launch, const Plan *plan, const GstCLConversion *conversion, const GstCLTaps *taps)
{
  const GstCLFrame *out = plan->out;
  GstVideoChromaSite site = plan->has_chroma_grid ? 0 : out->info.chroma_site;
  gboolean cosited_x = out->layout.sub_x[1] && (site & GST_VIDEO_CHROMA_SITE_H_COSITED);
  gboolean cosited_y =
      out->layout.sub_y[1] && (site & GST_VIDEO_CHROMA_SITE_V_COSITED) && plan->field_shift < 0;
  gint margin = cosited_x || cosited_y ? 4 : 0;
  cl_int2 largest = find_largest_tile (plan), tile = choose_tile (plan);
  cl_int4 place = { { plan->place.x, plan->place.y, plan->place.w, plan->place.h } };
  cl_float4 border = has_borders (plan) ? gst_cl_samples_of_argb (conversion->border, &out->info)
                                        : (cl_float4){ 0 };
  cl_float8 maps;

  for (guint i = 0; i < 4; i++) {
    maps.s[i / 2 * 4 + i % 2] = plan->maps[i / 2][i % 2].scale;
    maps.s[i / 2 * 4 + i % 2 + 2] = plan->maps[i / 2][i % 2].offset;
  }
  gst_cl_launch_define (launch, "LUMA_PATH", plan->paths[LUMA]);
  gst_cl_launch_define (launch, "CHROMA_PATH", plan->paths[CHROMA]);
  gst_cl_launch_define (launch, "SWAP", plan->turn.swap);
  gst_cl_launch_define (launch, "INTERLACED", plan->field_shift >= 0);
  gst_cl_launch_define (launch, "WEIGHTED", plan->weighs);
  gst_cl_launch_define (launch, "COSITED_X", cosited_x);
  gst_cl_launch_define (launch, "COSITED_Y", cosited_y);
  gst_cl_launch_define (launch, "REPEATS_X", plan->repeats[0]);
  gst_cl_launch_define (launch, "REPEATS_Y", plan->repeats[1]);
  gst_cl_launch_define (launch, "BORDERS", has_borders (plan));
  gst_cl_launch_define (launch, "DITHER", conversion->dither);
  gst_cl_launch_define (launch, "TILE_SIZE", (largest.s[0] + margin) * (largest.s[1] + margin));
  gst_cl_launch_define (launch, "COLUMNS_SIZE", COLUMNS_SIZE);
  gst_cl_launch_input (launch, "in", plan->in);
  gst_cl_launch_value (launch, maps);
  gst_cl_launch_int (launch, plan->field_shift);
  gst_cl_launch_value (launch, taps->weights.buffer);
  gst_cl_launch_value (launch, taps->tables);
  gst_cl_launch_value (launch, tile);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_value (launch, place);
  gst_cl_launch_value (launch, border);
  gst_cl_launch_colour (launch, &conversion->colour);
}

static gboolean
run_by_tiles (
    GstCLLaunch *launch, const Plan *plan, const GstCLConversion *conversion, GError **error)
{
  const GstVideoInfo *out = &plan->out->info;
  guint group = plan->out->context->device->is_vector_cpu ? 1 : TILE_GROUP;
  cl_int2 tile = choose_tile (plan);

  gst_cl_launch_define (launch, "HAS_TWINS", conversion->n_twins > 0);
  for (guint i = 0; conversion->n_twins > 0 && i < GST_CL_MAX_TWINS; i++) {
    const GstCLTwin *twin = &conversion->twins[MIN (i, conversion->n_twins - 1)];

    for (guint p = 0; p < 3; p++)
      gst_cl_launch_argument (launch, sizeof (cl_mem), &twin->in->planes[p]);
    gst_cl_launch_value (launch, twin->out_offsets);
  }
  gst_cl_launch_set_group (launch, group, 1);
  return gst_cl_launch_run (launch, group * ((out->width - 1) / tile.s[0] + 1),
      ((out->height - 1) / tile.s[1] + 1) * (1 + conversion->n_twins), error);
}

#define HEADERS GST_CL_STAGE_SOURCES "cl/blocks.clh cl/alpha.clh cl/scale.clh "

gboolean
gst_cl_convert (const GstCLFrame *out, const GstCLFrame *in, const GstCLConversion *conversion,
    GstCLConverter *converter, GError **error)
{
  Plan plan = make_plan (out, in, conversion);
  gboolean is_wide = plan.paths[LUMA] == PATH_TAPS || plan.paths[CHROMA] == PATH_TAPS;

  g_assert (converter || !is_wide);
  if (only_transposes (&plan, conversion))
    return gst_cl_transpose_frame (out, in, plan.turn, error);
  if (is_wide && !update_taps (&converter->taps, &plan, conversion->method, error))
    return FALSE;

  gboolean by_sixteen = out->context->device->is_vector_cpu && is_plain_to_rgb (&plan, conversion);
  guint blocks = count_blocks (&plan);
  GstCLLaunch *launch = gst_cl_launch_on (out->queue,
      is_wide          ? HEADERS "cl/taps.clh cl/convert.cl"
          : by_sixteen ? HEADERS "cl/widergb.clh cl/convert.cl"
                       : HEADERS "cl/convert.cl",
      "convert");

  gst_cl_launch_define (launch, "BY_SIXTEEN", by_sixteen);
  gst_cl_launch_define (launch, "BLOCKS", blocks);
  add_arguments (launch, &plan, conversion, is_wide ? &converter->taps : &(GstCLTaps){ 0 });
  if (is_wide)
    return run_by_tiles (launch, &plan, conversion, error);
  /* Neighbours down the output read along the rows of a turned input. An image lies in tiles, which
   * wide texels fill best from top to bottom. */
  if (plan.turn.swap || (out->images && GST_VIDEO_INFO_IS_RGB (&out->info)) ||
      (in->images && GST_VIDEO_INFO_IS_RGB (&in->info)))
    gst_cl_launch_set_group (launch, 4, 32);
  return by_sixteen ? gst_cl_launch_run_tiles (launch, out, 16, 1, error)
                    : gst_cl_launch_run_block_columns (launch, out, blocks, error);
}

gboolean
gst_cl_convert_picture (const GstCLFrame *out, const GstCLFrame *in, GstCLConversion conversion,
    GstCLConverter *converter, GError **error)
{
  conversion.colour = gst_cl_colour_for_drawing (&in->info, &out->info);
  conversion.dither = gst_cl_needs_dither (&in->info, &out->info);
  return gst_cl_tone_mapper_apply (
             &converter->tones, GST_CL_USUAL_TONES, in, &out->info, &conversion.colour, error) &&
      gst_cl_convert (out, in, &conversion, converter, error);
}

gboolean
gst_cl_recolour (
    const GstCLFrame *out, const GstCLFrame *in, const GstCLColour *colour, GError **error)
{
  GstCLConversion conversion = { *colour, .method = GST_CL_METHOD_BILINEAR,
    .dither = gst_cl_needs_dither (&in->info, &out->info) };

  return gst_cl_convert (out, in, &conversion, NULL, error);
}

gboolean
gst_cl_needs_dither (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return out->finfo->depth[0] < in->finfo->depth[0] || gst_cl_needs_tone_mapping (in, out);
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
gst_cl_converter_clear (GstCLConverter *self)
{
  gst_cl_device_array_clear (&self->taps.weights);
  gst_cl_tone_mapper_clear (&self->tones);
}
