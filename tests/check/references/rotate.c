/* What tests/examples/kernels/rotate.cl should give. */
#include "rotate.h"

#include <math.h>

static double
linear_sample (const Picture *input, int c, double u, double v)
{
  int left = floor (u - 0.5), top = floor (v - 0.5);
  double sum = 0;

  for (int y = top; y <= top + 1; y++)
    for (int x = left; x <= left + 1; x++)
      sum += (1 - fabs (x + 0.5 - u)) * (1 - fabs (y + 0.5 - v)) * picture_clamped (input, c, x, y);
  return sum;
}

Picture *
reference_rotate (const Picture *input, int index)
{
  Picture *output = picture_new_for_info (&input->info);
  double cosine = cos (index / 100.0), sine = sin (index / 100.0);

  FOR_EACH_SAMPLE (output, c, x, y) {
    double half_width = input->width[c] / 2.0, half_height = input->height[c] / 2.0;
    double across = x + 0.5 - half_width, down = y + 0.5 - half_height;
    double u = cosine * across - sine * down, v = sine * across + cosine * down;
    double inside = fmin (half_width - fabs (u), half_height - fabs (v));

    if (fabs (inside) < 0.01)
      SAMPLE (output, c, x, y) = NAN;
    else if (inside < 0)
      SAMPLE (output, c, x, y) = picture_max (input, c) / 2;
    else
      SAMPLE (output, c, x, y) = linear_sample (input, c, u + half_width, v + half_height);
  }
  return output;
}
