/* Comparing pictures. */
#include "support.h"

static gboolean
same_shape (const Picture *a, const Picture *b)
{
  return a->info.finfo == b->info.finfo && a->info.width == b->info.width &&
      a->info.height == b->info.height;
}

/* NULL if there is no difference to speak of. */
static char *
describe_difference (const Picture *actual, const Picture *expected, double tolerance)
{
  const char *names = GST_VIDEO_INFO_IS_RGB (&expected->info) ? "RGBA" : "YUVA";
  g_autofree char *first = NULL;
  guint n_wrong = 0;
  double worst = 0;

  if (!same_shape (actual, expected))
    return g_strdup_printf (
        "got %s %dx%d", actual->info.finfo->name, actual->info.width, actual->info.height);

  FOR_EACH_SAMPLE (expected, c, x, y) {
    double got = SAMPLE (actual, c, x, y), wanted = SAMPLE (expected, c, x, y);

    if (isnan (wanted) || fabs (got - wanted) <= tolerance)
      continue;
    if (n_wrong++ == 0)
      first = g_strdup_printf ("%c at (%d, %d) is %g, not %g", names[c], x, y, got, wanted);
    worst = MAX (worst, fabs (got - wanted));
  }
  return first ? g_strdup_printf ("%s +/- %g; %u samples are wrong, by up to %g", first, tolerance,
                     n_wrong, worst)
               : NULL;
}

void
assert_pictures_close_at (const char *file, int line, const Picture *actual,
    const Picture *expected, double tolerance, const char *case_format, ...)
{
  g_autofree char *difference = describe_difference (actual, expected, tolerance);
  va_list arguments;

  if (!difference)
    return;
  va_start (arguments, case_format);
  g_autofree char *name = g_strdup_vprintf (case_format, arguments);
  va_end (arguments);
  _ck_assert_failed (file, line, "Pictures differ", "%s (seed %u, %s %dx%d): %s", name,
      actual->seed ? actual->seed : expected->seed, expected->info.finfo->name,
      expected->info.width, expected->info.height, difference, NULL);
}

double
picture_psnr (const Picture *a, const Picture *b, int c)
{
  int n_samples = a->width[c] * a->height[c];
  double squared_error = 0;

  fail_unless (same_shape (a, b), "the pictures differ in format or size");
  for (int i = 0; i < n_samples; i++)
    squared_error += pow (a->samples[c][i] - b->samples[c][i], 2);
  return 20 * log10 (picture_max (a, c) / sqrt (squared_error / n_samples));
}
