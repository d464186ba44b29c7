/* Which frames a sequencer gives, and when.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "sequencer.h"

/* The frames of a fade from inputs that have no rate. */
#define USUAL_STEP ((gint64) GST_SECOND / 25)
#define NEVER (G_MAXINT64 / 2)

/* All times here rise as it plays: see `position`. */
typedef struct {
  gint64 start, end;
} Span;

typedef struct {
  GstCLSequencerInput *input;
  gboolean exists, is_gap;
  Span span;
} Next;

/* One moment of the timeline. `early` plays before the overlap, and `late` after it. */
typedef struct {
  Next early, late;
  Span overlap, segment;
  gint64 step, slack;
} Moment;

static Span
make_span (const GstCLSequencer *self, gint64 start, gint64 end)
{
  return self->segment.rate > 0 ? (Span){ start, end } : (Span){ -end, -start };
}

/* A first input that is too short leaves no hole. */
static gint64
get_offset (const GstCLSequencer *self)
{
  return MIN (MIN (self->current.offset, self->first_end), NEVER);
}

static gint64
find_time (GstCLSequencer *self, GstCLSequencerInput *input, GstCLQueued queued)
{
  const GstSegment *segment = &input->pad->parent.segment;
  guint64 time = queued.pts;
  gint sign = 1;

  /* A camera cannot be made to start later, so it shows what it sees now. */
  if (input != self->inputs && input->is_live)
    return (gint64) (queued.start + self->segment.start - self->segment.base);
  if (segment->format == GST_FORMAT_TIME)
    sign = gst_segment_to_stream_time_full (segment, GST_FORMAT_TIME, queued.pts, &time);

  gint64 own = sign * (gint64) time + input->shift;
  if (input == self->inputs)
    return own;

  GST_OBJECT_LOCK (self);
  if (self->origin < 0)
    self->origin = self->pass == 0 ? MAX (own, 0) : 0;
  own -= self->origin;
  GST_OBJECT_UNLOCK (self);
  return own + get_offset (self);
}

static Next
find_next (GstCLSequencer *self, GstCLSequencerInput *input)
{
  GstCLQueued queued = gst_cl_aggregator_pad_peek (input->pad);
  Next next = { input, queued.exists && input->pass == self->pass, queued.is_gap };

  if (next.exists && queued.is_outside) {
    next.is_gap = TRUE;
    next.span = (Span){ -NEVER, -NEVER };
  } else if (next.exists) {
    gint64 time = find_time (self, input, queued);

    next.span = make_span (self, time, time + queued.duration);
  }
  return next;
}

static gint64
find_period (const GstVideoInfo *info)
{
  return info->fps_n > 0 ? (gint64) gst_util_uint64_scale (GST_SECOND, info->fps_d, info->fps_n)
                         : NEVER;
}

static Moment
find_moment (GstCLSequencer *self)
{
  const GstSegment *segment = &self->segment;
  gboolean is_forward = segment->rate > 0;
  gint64 step = find_period (&self->parent.state->src->info);

  SNAPSHOT (self);
  if (step == NEVER)
    step = MIN (find_period (&self->inputs[0].pad->info), find_period (&self->inputs[1].pad->info));
  step = step == NEVER ? USUAL_STEP : step;
  return (Moment){ find_next (self, &self->inputs[!is_forward]),
    find_next (self, &self->inputs[is_forward]),
    make_span (
        self, get_offset (self), get_offset (self) + MIN (self->current.duration, NEVER - 1)),
    make_span (self, segment->start, MIN (segment->stop, NEVER)), step,
    MIN (step / 8, (gint64) GST_MSECOND) };
}

GstClockTime
gst_cl_sequencer_get_next_time (GstAggregator *aggregator)
{
  GstCLSequencer *self = (GstCLSequencer *) aggregator;
  Moment now = find_moment (self);
  gint64 time = MIN (now.early.exists ? now.early.span.start : NEVER,
      now.late.exists ? now.late.span.start : NEVER);

  return time == NEVER
      ? GST_CLOCK_TIME_NONE
      : gst_segment_to_running_time (&self->segment, GST_FORMAT_TIME,
            ABS (CLAMP (MAX (time, self->position), now.segment.start, now.segment.end)));
}

static gboolean
overlaps (const Moment *now, gint64 time)
{
  return time + now->slack >= now->overlap.start && time + now->slack < now->overlap.end;
}

/* Drops a frame that is over. In the overlap it may be the last of its stream, and is kept. */
static GstFlowReturn
pass_by (const Moment *now, const Next *next, gint64 time)
{
  gboolean is_needed = !next->is_gap && overlaps (now, time);
  GstFlowReturn flow = is_needed ? gst_cl_aggregator_pad_take (next->input->pad) : GST_FLOW_OK;

  gst_cl_aggregator_pad_drop (next->input->pad);
  return flow;
}

/* Whether frames have to be repeated or left out to keep the output's rate. */
static gboolean
needs_grid (const GstCLSequencer *self, const Next *lead)
{
  gint64 period = find_period (&self->parent.state->src->info);

  return period != NEVER && period != find_period (&lead->input->pad->info);
}

static gboolean
has_passed (const GstCLSequencer *self, const Moment *now, const Next *lead)
{
  Span span = lead->span;

  if (lead->is_gap || span.end <= now->segment.start)
    return TRUE;
  if (needs_grid (self, lead) || lead->input->pad->is_taken)
    return span.end <= self->position + now->slack;
  return self->lead && self->lead != lead->input && (span.start + span.end) / 2 < self->position;
}

static Span
find_on_grid (GstCLSequencer *self, const Moment *now, const Next *lead)
{
  const GstVideoInfo *out = &self->parent.state->src->info;
  gint64 start = lead->input->pad->frame ? self->position : MAX (self->position, lead->span.start);

  if (self->n_on_grid == 0 || start != self->position) {
    self->grid_start = start;
    self->n_on_grid = 0;
  }
  return (Span){ start,
    self->grid_start +
        gst_util_uint64_scale (self->n_on_grid + 1, GST_SECOND * out->fps_d, out->fps_n) };
}

/* A frame keeps its own times. But where the rate is free, a long frame, or the time after a short
 * one, is cut into as many as make the overlap smooth. */
static Span
find_own_span (GstCLSequencer *self, const Moment *now, const Next *lead)
{
  Span span = lead->span;
  gint64 fade_start = MAX (self->position, now->overlap.start);

  if (lead->input->pad->is_taken)
    span.start = MAX (span.start, self->position);
  if (find_period (&self->parent.state->src->info) != NEVER)
    return span;
  if (lead->input->pad->frame &&
      fade_start + 3 * now->step / 2 < MIN (span.start, now->overlap.end))
    return (Span){ fade_start, fade_start + now->step };
  if (span.start + now->slack < now->overlap.start && span.end > now->overlap.start + now->step)
    span.end = now->overlap.start;
  else if (overlaps (now, span.start) && span.end - span.start > 3 * now->step / 2)
    span.end = span.start + now->step;
  return span;
}

static GstFlowReturn
show (GstCLSequencer *self, const Moment *now, const Next *lead, Span span)
{
  GstCLSequencerClass *klass = (GstCLSequencerClass *) G_OBJECT_GET_CLASS (self);
  gint64 time = MAX (self->segment.rate > 0 ? span.start : -span.end, 0);
  gboolean mixes =
      self->inputs[0].pad->frame && self->inputs[1].pad->frame && overlaps (now, span.start);
  gdouble share = (gdouble) (time - get_offset (self)) / MAX (self->current.duration, 1);
  GstBuffer *output;

  gst_object_sync_values (GST_OBJECT (self), time);

  GstFlowReturn flow = klass->render (
      self, lead->input - self->inputs, time, mixes ? CLAMP (1 - share, 0, 1) : -1, &output);
  if (flow != GST_FLOW_OK)
    return flow;

  if (span.end - span.start > 1)
    GST_BUFFER_DURATION (output) = span.end - span.start;
  return gst_pad_push (GST_AGGREGATOR_SRC_PAD (self), output);
}

static GstFlowReturn
play (GstCLSequencer *self, const Moment *now, const Next *lead, const Next *other, Span span)
{
  GstFlowReturn flow = GST_FLOW_OK;
  const Next *both[] = { lead, other };

  for (guint i = 0; flow == GST_FLOW_OK && i < 2; i++) {
    const Next *next = both[i];

    if (!next->exists || next->is_gap || next->span.start > span.start + now->slack)
      continue;
    if (next == lead || overlaps (now, span.start))
      flow = gst_cl_aggregator_pad_take (next->input->pad);
    if (next->span.end <= span.end + now->slack)
      gst_cl_aggregator_pad_drop (next->input->pad);
  }
  if (flow != GST_FLOW_OK)
    return flow;

  self->n_on_grid = needs_grid (self, lead) ? self->n_on_grid + 1 : 0;
  self->position = span.end;
  self->lead = lead->input;
  if (lead->input == self->inputs && self->segment.rate > 0)
    self->played_until = MAX (lead->span.end, 0);
  return lead->input->pad->frame ? show (self, now, lead, span) : GST_FLOW_OK;
}

/* Frames of a pass that has been left behind. */
static gboolean
drop_old_frames (GstCLSequencer *self)
{
  for (guint i = 0; i < 2; i++) {
    GstCLSequencerInput *input = &self->inputs[i];

    if (input->pass < self->pass && gst_cl_aggregator_pad_peek (input->pad).exists) {
      gst_cl_aggregator_pad_drop (input->pad);
      return TRUE;
    }
  }
  return FALSE;
}

/* Each call gives one frame, or drops one. What an input has left after its part is dropped in its
 * own time, so that its audio can go on. */
GstFlowReturn
gst_cl_sequencer_step (GstCLAggregator *aggregator, gboolean timeout)
{
  GstCLSequencer *self = (GstCLSequencer *) aggregator;

  if (drop_old_frames (self))
    return GST_FLOW_OK;
  if (gst_cl_sequencer_has_ended (self, &self->inputs[0]) &&
      gst_cl_sequencer_has_ended (self, &self->inputs[1]))
    return gst_cl_sequencer_end_pass (self);
  if (!gst_cl_sequencer_start_output (self))
    return GST_PAD_IS_FLUSHING (GST_AGGREGATOR_SRC_PAD (self)) ? GST_FLOW_FLUSHING
                                                               : GST_FLOW_NOT_NEGOTIATED;

  Moment now = find_moment (self);
  gboolean is_early =
      now.early.exists && MAX (now.early.span.start, self->position) + now.slack < now.overlap.end;
  const Next *lead = is_early ? &now.early : &now.late, *other = is_early ? &now.late : &now.early;

  if (!lead->exists && gst_cl_sequencer_has_ended (self, lead->input) && other->exists)
    return gst_cl_sequencer_end_pass (self);
  if (!lead->exists)
    return timeout && other->exists ? pass_by (&now, other, self->position) : GST_FLOW_OK;
  if (has_passed (self, &now, lead) ||
      (!is_early && lead->span.end <= now.overlap.start + now.slack))
    return pass_by (&now, lead, self->position);

  Span span =
      needs_grid (self, lead) ? find_on_grid (self, &now, lead) : find_own_span (self, &now, lead);
  if (span.start >= now.segment.end)
    return gst_cl_sequencer_end_pass (self);
  if (other->exists && other->span.end <= span.start + now.slack)
    return pass_by (&now, other, span.start);
  return play (self, &now, lead, other, span);
}
