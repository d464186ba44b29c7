/* Maps of the plane that keep straight lines, and frames that are moved by them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "perspective.h"

#include <math.h>

#include "alpha.h"
#include "colour.h"

gboolean
gst_cl_perspective_invert (const GstCLPerspective *self, GstCLPerspective *inverse)
{
  gdouble determinant = 0;

  for (guint row = 0; row < 3; row++) {
    for (guint column = 0; column < 3; column++) {
      const gdouble *p = self->m[(column + 1) % 3], *q = self->m[(column + 2) % 3];

      inverse->m[row][column] =
          p[(row + 1) % 3] * q[(row + 2) % 3] - p[(row + 2) % 3] * q[(row + 1) % 3];
    }
    determinant += inverse->m[row][0] * self->m[0][row];
  }
  for (guint i = 0; i < 9; i++)
    inverse->m[i / 3][i % 3] /= determinant;
  return isnormal (determinant);
}

gdouble
gst_cl_perspective_apply (const GstCLPerspective *self, gdouble *x, gdouble *y)
{
  gdouble result[3];

  for (guint row = 0; row < 3; row++)
    result[row] = self->m[row][0] * *x + self->m[row][1] * *y + self->m[row][2];
  *x = result[0] / result[2];
  *y = result[1] / result[2];
  return result[2];
}

static gboolean
is_rigid (const GstCLPerspective *self)
{
  const gdouble *x = self->m[0], *y = self->m[1], *w = self->m[2];

  return w[0] == 0 && w[1] == 0 &&
      fabs (w[2] - 1) + fabs (hypot (x[0], x[1]) - 1) + fabs (hypot (y[0], y[1]) - 1) +
          fabs (x[0] * y[0] + x[1] * y[1]) <
      1e-6;
}

gboolean
gst_cl_perspective_draw (const GstCLFrame *out, const GstCLFrame *in, const GstCLPerspective *back,
    GstCLMethod method, guint32 fill, GError **error)
{
  GstCLLaunch *launch = gst_cl_sampling_launch_new (in, "cl/transform.cl", "transform");
  cl_float4 samples = gst_cl_samples_of_argb (fill, &out->info);

  gst_cl_launch_define (launch, "METHOD", method);
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  for (guint i = 0; i < 3; i++) {
    cl_float4 row = { { back->m[i][0], back->m[i][1], back->m[i][2] } };

    gst_cl_launch_value (launch, row);
  }
  gst_cl_launch_value (launch, samples);
  gst_cl_launch_int (launch, is_rigid (back));
  /* A square patch of the output is a compact one of the input at any angle. */
  gst_cl_launch_set_group (launch, 8, 16);
  return gst_cl_launch_run_tiles (launch, out, 4, 1, error);
}
