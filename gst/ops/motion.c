/* Measuring and undoing the motion of a whole frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "motion.h"

#include <math.h>

#include "alpha.h"

/* The longer side of a reduced picture is at most this. Distances below are in its pixels. */
#define REDUCED_SIDE 480
#define BLOCKS GST_CL_MOTION_BLOCKS
#define TRIALS (4 * BLOCKS)

/* The work items for a block, where the device allows so many. */
#define GROUP 128

/* As in motion.cl. */
#define COARSE 4
#define TOLERANCE 0.75

/* Motions that differ by less than this differ only by the error of matching. */
#define NOISE 0.25

/* When the fit turns to another part of the picture, each frame goes this share of the way. */
#define EASING 0.25

/* The median fit stops when a pass moves it less than this, or after so many passes. */
#define SETTLED 0.01
#define MOST_PASSES 16

/* The scene is the same if enough of the matches follow one motion closely, or more of them follow
 * one roughly, as they seldom do by chance. */
#define LEAST_AGREEING 8
#define CLOSE_SHARE 0.25
#define ROUGH_SHARE 0.4
#define ROUGH_TOLERANCE 12

void
gst_cl_motion_finder_clear (GstCLMotionFinder *self)
{
  gst_cl_device_array_clear (&self->before);
  gst_cl_device_array_clear (&self->after);
  gst_cl_device_array_clear (&self->matches);
  gst_cl_device_array_clear (&self->scores);
}

static gboolean
reduce (GstCLMotionFinder *self, const GstCLFrame *frame, gint factor, GError **error)
{
  GstCLLaunch *launch = gst_cl_launch_on (frame->queue, "cl/reduce.cl", "reduce");

  /* Green stands in for luma. */
  gst_cl_launch_define (launch, "COMPONENT", GST_VIDEO_INFO_IS_RGB (gst_cl_frame_get_info (frame)));
  gst_cl_launch_input (launch, "in", frame);
  gst_cl_launch_value (launch, self->after.buffer);
  gst_cl_launch_value (launch, self->size);
  gst_cl_launch_int (launch, factor);
  if (!gst_cl_launch_run (launch, self->size.s[0], self->size.s[1], error))
    return FALSE;

  launch = gst_cl_launch_on (frame->queue, "cl/motion.cl", "reduce_further");
  gst_cl_launch_value (launch, self->after.buffer);
  gst_cl_launch_value (launch, self->size);
  return gst_cl_launch_run (
      launch, self->size.s[0] / COARSE + 1, self->size.s[1] / COARSE + 1, error);
}

/* @result gets each block's match, and then the motion that most of them agree on. */
static gboolean
compare (
    GstCLMotionFinder *self, const GstCLFrame *frame, cl_float4 result[BLOCKS + 1], GError **error)
{
  GstCLLaunch *launch = gst_cl_launch_on (frame->queue, "cl/motion.cl", "match");
  cl_int2 grid = { { GST_CL_MOTION_COLUMNS, GST_CL_MOTION_ROWS } };

  gst_cl_launch_value (launch, self->matches.buffer);
  gst_cl_launch_value (launch, self->before.buffer);
  gst_cl_launch_value (launch, self->after.buffer);
  gst_cl_launch_value (launch, self->size);
  gst_cl_launch_value (launch, grid);
  gst_cl_launch_set_group (launch, GROUP, 1);
  if (!gst_cl_launch_run (launch, GROUP, BLOCKS, error))
    return FALSE;

  launch = gst_cl_launch_on (frame->queue, "cl/motion.cl", "score");
  gst_cl_launch_value (launch, self->scores.buffer);
  gst_cl_launch_int (launch, TRIALS);
  gst_cl_launch_value (launch, self->matches.buffer);
  gst_cl_launch_int (launch, BLOCKS);
  gst_cl_launch_value (launch, self->size);
  gst_cl_launch_set_group (launch, 32, 1);
  if (!gst_cl_launch_run (launch, TRIALS, 1, error))
    return FALSE;

  launch = gst_cl_launch_on (frame->queue, "cl/motion.cl", "choose");
  gst_cl_launch_value (launch, self->matches.buffer);
  gst_cl_launch_int (launch, BLOCKS);
  gst_cl_launch_value (launch, self->scores.buffer);
  gst_cl_launch_int (launch, TRIALS);
  gst_cl_launch_set_group (launch, 1, 1);
  return gst_cl_launch_run (launch, 1, 1, error) &&
      gst_cl_queue_read (
          frame->queue, self->matches.buffer, result, (BLOCKS + 1) * sizeof *result, error);
}

/* Where a block was and where it is, from the picture's middle, and how much a fit relies on it. */
typedef struct {
  double complex from, to;
  gdouble weight;
  gint block;
} Match;

typedef struct {
  Match all[BLOCKS];
  gint count;
} Matches;

static gdouble
square (double complex z)
{
  return creal (z) * creal (z) + cimag (z) * cimag (z);
}

static double complex
miss_of (GstCLMotion motion, const Match *match)
{
  return match->to - (motion.a * match->from + motion.b);
}

/* From -1 to 1 each way, across a picture of @size. */
static double complex
place_of (const Match *match, double complex size)
{
  return 2 * (creal (match->from) / creal (size) + I * (cimag (match->from) / cimag (size)));
}

/* The root mean square, over a picture of @size, of the distance between two motions' results. */
static gdouble
distance_between (GstCLMotion first, GstCLMotion second, double complex size)
{
  return sqrt (square (first.b - second.b) + square (first.a - second.a) * square (size) / 12);
}

/* These say how much a match counts, from the square of its miss. */
static gdouble
weigh_agreeing (gdouble squared_miss)
{
  return MAX (1 - squared_miss / (TOLERANCE * TOLERANCE), 0);
}

static gdouble
weigh_for_median (gdouble squared_miss)
{
  return 1 / sqrt (squared_miss + NOISE * NOISE);
}

/* One pass of reweighted least squares. What the matches leave open stays as in @motion. */
static inline GstCLMotion
refine (GstCLMotion motion, Matches *matches, gdouble (*weigh) (gdouble))
{
  double complex from = 0, miss = 0, product = 0;
  gdouble total = 1e-9, squares = 0;

  for (Match *match = matches->all; match < matches->all + matches->count; match++) {
    double complex own_miss = miss_of (motion, match);
    gdouble weight = match->weight * weigh (square (own_miss));

    total += weight;
    from += weight * match->from;
    miss += weight * own_miss;
    product += weight * own_miss * conj (match->from);
    squares += weight * square (match->from);
  }
  from /= total;
  miss /= total;

  double complex turn =
      (product / total - miss * conj (from)) / MAX (squares / total - square (from), 1);
  return (GstCLMotion){ motion.a + turn, motion.b + miss - turn * from };
}

/* The motion with the least sum of misses. Like a median it ignores stray matches, and unlike a
 * vote it has one minimum, so it does not snap to a small group that happens to agree exactly. */
static GstCLMotion
fit_median (GstCLMotion motion, Matches *matches, double complex size)
{
  for (gint pass = 0; pass < MOST_PASSES; pass++) {
    GstCLMotion last = motion;

    motion = refine (last, matches, weigh_for_median);
    if (distance_between (motion, last, size) < SETTLED)
      break;
  }
  return motion;
}

/* The motion to undo, going by this pair of frames alone. Where most of the picture moves as one
 * with @winner, that is the background. Otherwise a subject fills the frame, and the best that can
 * be done is to steady the middle, where the viewer looks. The matches get the weights used. */
static GstCLMotion
fit (GstCLMotion winner, Matches *matches, double complex size)
{
  gdouble lead = 0;

  for (Match *match = matches->all; match < matches->all + matches->count; match++) {
    const double complex place = place_of (match, size);
    /* The outer blocks count more, as they do in motion.cl. */
    const gdouble vote = 1 + 2 * sqrt (square (place));

    match->weight = square (miss_of (winner, match)) < TOLERANCE * TOLERANCE;
    lead += match->weight > 0 ? vote : -vote;
  }
  if (lead > 0)
    return winner;

  for (Match *match = matches->all; match < matches->all + matches->count; match++) {
    const double complex place = place_of (match, size);

    match->weight = (1 - square (creal (place))) * (1 - square (cimag (place)));
  }
  return fit_median (winner, matches, size);
}

static gboolean
is_followed (GstCLMotion motion, Matches *matches, gdouble tolerance, gdouble least_share)
{
  gint n_agreeing = 0;

  for (Match *match = matches->all; match < matches->all + matches->count; match++)
    n_agreeing += square (miss_of (motion, match)) < tolerance * tolerance;
  return n_agreeing >= MAX (LEAST_AGREEING, least_share * matches->count);
}

/* When the fit passes from the background to a subject or back, the difference in their speeds
 * would be taken for a jolt of the camera, and undoing it would make the picture jump. So this
 * finds the motion under which the blocks that were followed keep their speed in the output, and
 * goes from there only part of the way to @motion. While the same thing is followed, the two are
 * equal. */
static GstCLMotion
ease (GstCLMotion motion, Matches *matches, const GstCLBlockHistory *history, double complex size)
{
  Matches followed;

  followed.count = 0;
  for (Match *match = matches->all; match < matches->all + matches->count; match++) {
    const GstCLBlockHistory *past = &history[match->block];

    if (past->was_found)
      followed.all[followed.count++] =
          (Match){ match->from, match->to - past->miss, past->weight, match->block };
  }
  if (followed.count < LEAST_AGREEING)
    return motion;

  GstCLMotion steady = fit_median (motion, &followed, size);
  gdouble share = MAX (EASING, NOISE / MAX (distance_between (motion, steady, size), NOISE));
  return (GstCLMotion){ steady.a + share * (motion.a - steady.a),
    steady.b + share * (motion.b - steady.b) };
}

static void
remember (GstCLBlockHistory *history, GstCLMotion motion, Matches *matches)
{
  for (gint block = 0; block < BLOCKS; block++)
    history[block].was_found = FALSE;
  for (Match *match = matches->all; match < matches->all + matches->count; match++) {
    GstCLBlockHistory *past = &history[match->block];

    past->was_found = TRUE;
    past->miss = miss_of (motion, match);
    past->weight += EASING * (match->weight - past->weight);
  }
}

/* Turns what compare () gave into a motion, or returns FALSE at a change of scene. */
static gboolean
follow (GstCLMotionFinder *self, const cl_float4 result[BLOCKS + 1], GstCLMotion *motion)
{
  const double complex size = self->size.s[0] + I * self->size.s[1];
  const cl_float *trial = result[BLOCKS].s;
  GstCLMotion winner = { trial[0] + I * trial[1], trial[2] + I * trial[3] };
  Matches matches;

  matches.count = 0;
  for (gint block = 0; block < BLOCKS; block++) {
    const cl_float *at = result[block].s;

    if (!isnan (at[0]))
      matches.all[matches.count++] = (Match){ at[0] + I * at[1], at[2] + I * at[3], 1, block };
  }

  for (gint pass = 0; pass < 2; pass++)
    winner = refine (winner, &matches, weigh_agreeing);
  *motion = fit (winner, &matches, size);
  if (!is_followed (winner, &matches, TOLERANCE, CLOSE_SHARE) &&
      !is_followed (*motion, &matches, ROUGH_TOLERANCE, ROUGH_SHARE))
    return FALSE;
  *motion = ease (*motion, &matches, self->history, size);
  remember (self->history, *motion, &matches);
  return TRUE;
}

gboolean
gst_cl_find_motion (GstCLMotionFinder *self, const GstCLFrame *frame, gboolean is_first,
    GstCLStep *step, GError **error)
{
  const GstVideoInfo *info = gst_cl_frame_get_info (frame);
  const gsize picture_size = 2 * sizeof (gfloat) * REDUCED_SIDE * REDUCED_SIDE;
  gint factor = (MAX (info->width, info->height) + REDUCED_SIDE - 1) / REDUCED_SIDE;
  GstCLDeviceArray oldest = self->before;
  cl_float4 result[BLOCKS + 1];

  self->before = self->after;
  self->after = oldest;
  self->size =
      (cl_int2){ { (info->width + factor - 1) / factor, (info->height + factor - 1) / factor } };
  if (!gst_cl_device_array_reserve (&self->after, frame->queue, picture_size, error) ||
      !gst_cl_device_array_reserve (&self->matches, frame->queue, sizeof result, error) ||
      !gst_cl_device_array_reserve (
          &self->scores, frame->queue, TRIALS * sizeof (cl_float), error) ||
      !reduce (self, frame, factor, error) || (!is_first && !compare (self, frame, result, error)))
    return FALSE;

  step->starts_scene = is_first || !follow (self, result, &step->motion);
  if (step->starts_scene) {
    step->motion = GST_CL_NO_MOTION;
    memset (self->history, 0, sizeof self->history);
  }
  step->motion.b *= factor;
  return TRUE;
}

gboolean
gst_cl_warp (const GstCLFrame *out, const GstCLFrame *in, GstCLMotion motion, GError **error)
{
  GstCLLaunch *launch = gst_cl_sampling_launch_new (in, "cl/warp.cl", "warp");
  cl_float2 a = { { creal (motion.a), cimag (motion.a) } },
            b = { { creal (motion.b), cimag (motion.b) } };

  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  gst_cl_launch_value (launch, a);
  gst_cl_launch_value (launch, b);
  return gst_cl_launch_run_blocks (launch, out, error);
}
