/* Where the samples of an output lie in its input, and their weights.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "resample.h"

#include <math.h>

static gdouble
sinc (gdouble x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

static gdouble
weigh (GstCLMethod method, gdouble distance)
{
  gdouble x = fabs (distance);

  if (method == GST_CL_METHOD_LANCZOS)
    return x < 3 ? sinc (x) * sinc (x / 3) : 0;
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? -0.5 * (x - 1) * (x - 2) * (x - 2) : 0;
}

/* The texels that a sample takes. They are `step` apart, and those beyond an edge count for the
 * last one inside. */
typedef struct {
  gdouble centre, stretch; /* in steps from `offset` */
  gint from, to, last, step, offset;
} Reach;

static Reach
find_reach (GstCLMethod method, const GstCLAxis *axis, gint sample)
{
  gint step = axis->field_shift < 0 || axis->length == 1 ? 1 : 2;
  gint offset = (sample + axis->field_shift) & (step - 1);
  gdouble position =
      axis->map.scale * CLAMP (sample, axis->first, axis->end - 1) + axis->map.offset;
  gdouble centre = (position - offset) / step, stretch = MAX (fabs (axis->map.scale), 1);
  gdouble radius = (method == GST_CL_METHOD_LANCZOS ? 3 : 2) * stretch;

  /* Along an axis that only moves, all weights but one are 0. */
  if (fabs (axis->map.scale) == 1 && axis->map.offset == floor (axis->map.offset) && step == 1)
    radius = 1;
  return (Reach){ centre, stretch, floor (centre - radius) + 1, ceil (centre + radius) - 1,
    (axis->length - 1 - offset) / step, step, offset };
}

static gint
find_texel (const Reach *reach, gint tap)
{
  return CLAMP (tap, 0, reach->last) * reach->step + reach->offset;
}

/* The first texel that an entry of @lanes samples takes, and how many. */
static gint
find_window (GstCLMethod method, const GstCLAxis *axis, gint entry, gint lanes, gint *count)
{
  gint first = G_MAXINT, last = 0;

  for (gint lane = 0; lane < lanes; lane++) {
    Reach reach = find_reach (method, axis, entry * lanes + lane);

    first = MIN (first, find_texel (&reach, reach.from));
    last = MAX (last, find_texel (&reach, reach.to));
  }
  *count = last - first + 1;
  return first;
}

/* @weights are those of the texels from @first on, @stride apart. */
static void
add_weights (GstCLMethod method, Reach reach, gint first, gfloat *weights, gsize stride)
{
  gdouble sum = 0;

  for (gint tap = reach.from; tap <= reach.to; tap++)
    sum += weigh (method, (tap - reach.centre) / reach.stretch);
  for (gint tap = reach.from; tap <= reach.to; tap++)
    weights[(find_texel (&reach, tap) - first) * stride] +=
        weigh (method, (tap - reach.centre) / reach.stretch) / sum;
}

/* GstVideoResampler cannot mirror, nor keep its weights whole at a chroma site or a field. */
static void
append_table (GArray *floats, GstCLMethod method, const GstCLAxis *axis, gint lanes, gint table[4])
{
  gint first_entry = axis->first / lanes, n_entries = (axis->end - 1) / lanes + 1 - first_entry;
  gint n_taps = 0, count;
  gsize start = floats->len, row = (gsize) n_entries * lanes;

  for (gint i = 0; i < n_entries; i++) {
    find_window (method, axis, first_entry + i, lanes, &count);
    n_taps = MAX (n_taps, count);
  }
  g_array_set_size (floats, GST_ROUND_UP_4 (start + (n_taps + 1) * row));
  for (gint i = 0; i < (gint) row; i++) {
    gfloat *entry = &g_array_index (floats, gfloat, start + i);
    gint first = find_window (method, axis, first_entry + i / lanes, lanes, &count);

    first = MIN (first, axis->length - n_taps);
    *entry = first;
    add_weights (
        method, find_reach (method, axis, first_entry * lanes + i), first, entry + row, row);
  }
  memcpy (table, (gint[]){ start / 4, n_taps, first_entry, n_entries }, 4 * sizeof *table);
}

gboolean
gst_cl_taps_update (
    GstCLTaps *self, GstCLQueue *queue, GstCLMethod method, const GstCLAxis axes[4], GError **error)
{
  /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal zeros only cost a new table. */
  gboolean has_axes = !memcmp (self->axes, axes, sizeof self->axes);

  if (self->weights.buffer && self->method == method && has_axes)
    return TRUE;

  g_autoptr (GArray) floats = g_array_new (FALSE, TRUE, sizeof (gfloat));
  for (guint i = 0; i < 4; i++) {
    if (axes[i].length > 0)
      append_table (floats, method, &axes[i], i % 2 ? 4 : 1, self->tables[i]);
  }
  self->method = method;
  memcpy (self->axes, axes, sizeof self->axes);
  return gst_cl_device_array_set (
      &self->weights, queue, floats->data, floats->len * sizeof (gfloat), error);
}
