/* What clconvert, cltonemap and clpad should give. */
#include "convert.h"

#include "support/support.h"

typedef struct {
  const Picture *input;
  GstVideoInfo from, to;
  Conversion how;
} Job;

/* What keeps the colour of an area that is all clear. */
#define CLEAR_COVERAGE 0x1p-60

static gboolean
has_alpha_throughout (const Job *job)
{
  return job->from.finfo->n_components > 3 && job->to.finfo->n_components > 3;
}

static double
weight_of (Method method, double x)
{
  /* Beside a clear sample, even a weight that comes from rounding would count. */
  x = fabs (x - round (x)) < 1e-9 ? fabs (round (x)) : fabs (x);
  if (method == METHOD_LANCZOS)
    return x < 1e-9 ? 1 : x < 3 ? 3 * sin (G_PI * x) * sin (G_PI * x / 3) / pow (G_PI * x, 2) : 0;
  if (method == METHOD_CATROM)
    return x < 1 ? 1.5 * pow (x, 3) - 2.5 * x * x + 1
        : x < 2  ? -0.5 * pow (x, 3) + 2.5 * x * x - 4 * x + 2
                 : 0;
  return MAX (1 - x, 0);
}

static double
site_offset (const GstVideoInfo *info, int c, int axis)
{
  int sub = axis ? info->finfo->h_sub[c] : info->finfo->w_sub[c];

  return sub &&
          !(info->chroma_site &
              (axis ? GST_VIDEO_CHROMA_SITE_V_COSITED : GST_VIDEO_CHROMA_SITE_H_COSITED))
      ? 0.5
      : 0;
}

/* From a position in the output's pixels to one in the samples of the input's component @c. */
static void
trace_back (const Job *job, int c, double x, double y, double at[2])
{
  const GstVideoRectangle *place = &job->how.place;
  double s = (x + 0.5 - place->x) / place->w, t = (y + 0.5 - place->y) / place->h;
  const double shares[][2] = { { s, t }, { t, 1 - s }, { 1 - s, 1 - t }, { 1 - t, s }, { 1 - s, t },
    { s, 1 - t }, { t, s }, { 1 - t, 1 - s } };
  const double *share = shares[job->how.direction];

  at[0] = (share[0] * job->from.width - 0.5 - site_offset (&job->from, c, 0)) /
      (1 << job->from.finfo->w_sub[c]);
  at[1] = (share[1] * job->from.height - 0.5 - site_offset (&job->from, c, 1)) /
      (1 << job->from.finfo->h_sub[c]);
}

/* How much a colour sample counts: the alpha of its pixels, where the output keeps alpha. */
static double
coverage (const Job *job, int c, int u, int v)
{
  const Picture *input = job->input;
  int across = 1 << job->from.finfo->w_sub[c], down = 1 << job->from.finfo->h_sub[c];
  double sum = 0;

  if (c == COMPONENT_ALPHA || !has_alpha_throughout (job))
    return 1;
  u = CLAMP (u, 0, input->width[c] - 1);
  v = CLAMP (v, 0, input->height[c] - 1);
  for (int i = 0; i < across * down; i++)
    sum += picture_clamped (input, COMPONENT_ALPHA, u * across + i % across, v * down + i / across);
  return sum / (across * down) / picture_max (input, COMPONENT_ALPHA) + CLEAR_COVERAGE;
}

/* For an output sample that is @step_x and @step_y pixels from the next. */
static double
resample (const Job *job, int c, double x, double y, int step_x, int step_y)
{
  double at[2], next[2], stretch[2] = { 1, 1 }, sum = 0, total = 0;

  trace_back (job, c, x, y, at);
  trace_back (job, c, x + step_x, y + step_y, next);
  if (job->how.method == METHOD_NEAREST)
    return picture_clamped (job->input, c, floor (at[0] + 0.5 + 1e-6), floor (at[1] + 0.5 + 1e-6));
  for (int axis = 0; job->how.method != METHOD_BILINEAR && axis < 2; axis++)
    stretch[axis] = MAX (fabs (next[axis] - at[axis]), 1);

  int reach = job->how.method == METHOD_BILINEAR ? 1 : 3;
  for (int v = floor (at[1] - reach * stretch[1]); v <= at[1] + reach * stretch[1]; v++)
    for (int u = floor (at[0] - reach * stretch[0]); u <= at[0] + reach * stretch[0]; u++) {
      double weight = weight_of (job->how.method, (u - at[0]) / stretch[0]) *
          weight_of (job->how.method, (v - at[1]) / stretch[1]) * coverage (job, c, u, v);

      sum += weight * picture_clamped (job->input, c, u, v);
      total += weight;
    }
  return sum / total;
}

static gboolean
both_subsample (const Job *job)
{
  return job->from.finfo->w_sub[1] && job->to.finfo->w_sub[1];
}

static void
convert_light (const Job *job, double rgb[3])
{
  const GstVideoColorimetry *a = &job->from.colorimetry, *b = &job->to.colorimetry;
  gboolean is_grey = GST_VIDEO_INFO_IS_GRAY (&job->from) || GST_VIDEO_INFO_IS_GRAY (&job->to);

  if (is_grey ||
      (a->primaries == b->primaries && a->transfer == b->transfer && !job->how.map_light))
    return;
  for (int c = 0; a->transfer == GST_VIDEO_TRANSFER_SMPTE2084 && c < 3; c++)
    rgb[c] = MIN (rgb[c], 1);
  colour_to_nits (a->transfer, rgb);
  colour_convert_primaries (a->primaries, b->primaries, rgb);
  if (job->how.map_light)
    job->how.map_light (rgb, job->how.data);
  colour_from_nits (b->transfer, rgb);
}

/* Where both have subsampled chroma, the pixels of one sample of the output share that of its site.
 */
static double
pixel_code (const Job *job, int wanted, int x, int y)
{
  int down = 1 << job->to.finfo->h_sub[1];
  double codes[3] = { 0 };

  for (int c = 0; c < MIN (job->input->n_components, 3); c++)
    codes[c] = c > 0 && both_subsample (job)
        ? resample (job, c, (x & -2) + site_offset (&job->to, 1, 0),
              (y & -down) + site_offset (&job->to, 1, 1), 2, down)
        : resample (job, c, x, y, 1, 1);
  colour_decode (&job->from, codes, codes);
  convert_light (job, codes);
  colour_encode (&job->to, codes, codes);
  return codes[wanted];
}

/* A mean between two pixels, and [1 2 1] on one. */
static double
chroma_tap (const Job *job, int axis, int distance)
{
  if (!(axis ? job->to.finfo->h_sub[1] : job->to.finfo->w_sub[1]))
    return distance == 0;
  if (both_subsample (job) || site_offset (&job->to, 1, axis) > 0)
    return distance >= 0 ? 0.5 : 0;
  return distance == 0 ? 0.5 : 0.25;
}

static double
sample_code (const Job *job, const Picture *output, int c, int x, int y)
{
  const GstVideoRectangle *place = &job->how.place;
  double border[3], sum = 0, total = 0;

  if (x < place->x || y < place->y || x >= place->x + place->w || y >= place->y + place->h) {
    colour_encode (&job->to, job->how.border, border);
    return c == COMPONENT_ALPHA ? picture_max (output, c) : border[c];
  }
  if (c == COMPONENT_ALPHA)
    return picture_max (output, c) *
        (job->input->n_components > c ? resample (job, c, x, y, 1, 1) / picture_max (job->input, c)
                                      : 1);
  if (!job->to.finfo->w_sub[c])
    return pixel_code (job, c, x, y);

  for (int v = -1; v <= 1; v++)
    for (int u = -1; u <= 1; u++) {
      double weight = chroma_tap (job, 0, u) * chroma_tap (job, 1, v);
      int column = MAX (x + u, 0), row = MAX (y + v, 0);

      if (weight > 0 && has_alpha_throughout (job) && !both_subsample (job)) {
        double alpha = resample (job, COMPONENT_ALPHA, column, row, 1, 1) /
            picture_max (job->input, COMPONENT_ALPHA);

        weight *= CLAMP (alpha, 0, 1) + CLEAR_COVERAGE;
      }
      sum += weight > 0 ? weight * pixel_code (job, c, column, row) : 0;
      total += weight;
    }
  return sum / total;
}

Picture *
reference_convert (const Picture *input, const GstVideoInfo *info, Conversion conversion)
{
  Job job = { input, input->info, *info, conversion };
  Picture *output = picture_new_for_info (info);

  if (conversion.place.w == 0)
    job.how.place = (GstVideoRectangle){ 0, 0, info->width, info->height };
  /* Grey is the luma of the other side. */
  if (GST_VIDEO_INFO_IS_GRAY (info) && GST_VIDEO_INFO_IS_YUV (&job.from))
    job.to.colorimetry.matrix = job.from.colorimetry.matrix;
  FOR_EACH_SAMPLE (output, c, x, y) {
    double code =
        sample_code (&job, output, c, x << info->finfo->w_sub[c], y << info->finfo->h_sub[c]);

    SAMPLE (output, c, x, y) = CLAMP (code, 0, picture_max (output, c));
  }
  return output;
}
