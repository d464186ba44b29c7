/* What cltranspose should give. */
#include "transpose.h"

/* The sample that lands at (@x, @y) when a grid of @width by @height is turned. */
static void
find_source (Dir dir, int width, int height, int x, int y, int *column, int *row)
{
  *column = dir == DIR_CCLOCK || dir == DIR_CLOCK_FLIP ? width - 1 - y : y;
  *row = dir == DIR_CLOCK || dir == DIR_CLOCK_FLIP ? height - 1 - x : x;
}

static double
moved_sample (const Picture *input, Dir dir, int c, int x, int y)
{
  int column, row;

  find_source (dir, input->width[c], input->height[c], x, y, &column, &row);
  return SAMPLE (input, c, column, row);
}

static double
chroma_of_output_pixel (const Picture *input, Dir dir, int c, int x, int y)
{
  int column, row;

  find_source (dir, input->info.width, input->info.height, MIN (x, input->info.height - 1), y,
      &column, &row);
  return SAMPLE (input, c, column / 2, row);
}

Picture *
reference_transpose (const Picture *input, Dir dir)
{
  const GstVideoFormatInfo *format = input->info.finfo;
  Picture *output = picture_new (format->format, input->info.height, input->info.width, NULL);

  output->seed = input->seed;
  FOR_EACH_SAMPLE (output, c, x, y) {
    if (format->w_sub[c] == format->h_sub[c])
      SAMPLE (output, c, x, y) = moved_sample (input, dir, c, x, y);
    else
      SAMPLE (output, c, x, y) = (chroma_of_output_pixel (input, dir, c, 2 * x, y) +
                                     chroma_of_output_pixel (input, dir, c, 2 * x + 1, y)) /
          2;
  }
  return output;
}
