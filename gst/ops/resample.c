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

/* GstVideoResampler cannot mirror, nor keep its weights whole at a chroma site or a field. */
gint
gst_cl_append_taps (
    GArray *table, GstCLMethod method, GstCLAxisMap map, gint count, gint field_shift)
{
  gdouble stretch = MAX (fabs (map.scale), 1),
          reach = (method == GST_CL_METHOD_LANCZOS ? 3 : 2) * stretch;
  gint n_taps = ceil (2 * reach), step = field_shift < 0 ? 1 : 2;
  guint start = table->len;

  g_array_set_size (table, start + (n_taps + 1) * count);
  for (gint i = 0; i < count; i++) {
    gfloat *column = &g_array_index (table, gfloat, start + i);
    gint field = field_shift < 0 ? 0 : (i + field_shift) & 1;
    gdouble centre = (map.scale * i + map.offset - field) / step,
            first = floor (centre - reach) + 1, sum = 0;

    column[0] = first * step + field;
    for (gint tap = 0; tap < n_taps; tap++)
      sum += column[(tap + 1) * count] = weigh (method, (first + tap - centre) / stretch);
    for (gint tap = 0; tap < n_taps; tap++)
      column[(tap + 1) * count] /= sum;
  }
  return n_taps;
}
