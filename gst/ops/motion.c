/* Measuring and undoing the motion of a whole frame. It needs only the public API.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "motion.h"

#include <gio/gio.h>

/* The longer side of a reduced picture is at most this, and the grid has so many blocks. */
#define REDUCED_SIDE 480
#define COLUMNS 16
#define ROWS 12
#define TRIALS (4 * COLUMNS * ROWS)

/* The work items for a block, where the device allows so many. */
#define GROUP 128

/* As in motion.cl. */
#define COARSE 4

/* With fewer agreeing blocks, or a smaller share of those that matched, the scene has changed. */
#define LEAST_AGREEING 8
#define LEAST_SHARE 0.25

#define VALUE(launch, value) gst_cl_launch_argument (launch, sizeof (value), &(value))

static GstCLLaunch *
launch_new (const GstCLFrame *frame, const gchar *file, const gchar *entry)
{
  g_autofree gchar *path = g_strconcat ("/org/freedesktop/gstreamer/cl/", file, NULL);
  g_autoptr (GBytes) source = g_resources_lookup_data (path, 0, NULL);
  GstCLContext *context = gst_cl_frame_get_context (frame);

  gst_cl_context_add_source (context, path, g_bytes_get_data (source, NULL));
  return gst_cl_launch_new (context, path, entry);
}

void
gst_cl_motion_finder_clear (GstCLMotionFinder *self)
{
  g_clear_pointer (&self->before, clReleaseMemObject);
  g_clear_pointer (&self->after, clReleaseMemObject);
  g_clear_pointer (&self->matches, clReleaseMemObject);
  g_clear_pointer (&self->scores, clReleaseMemObject);
  g_clear_pointer (&self->result, clReleaseMemObject);
}

static gboolean
ensure_buffer (cl_mem *buffer, const GstCLFrame *frame, gsize size, GError **error)
{
  cl_int status = CL_SUCCESS;

  if (!*buffer)
    *buffer = clCreateBuffer (gst_cl_context_get_handle (gst_cl_frame_get_context (frame)),
        CL_MEM_READ_WRITE, size, NULL, &status);
  return gst_cl_check (status, "clCreateBuffer", error);
}

static gboolean
reduce (GstCLMotionFinder *self, const GstCLFrame *frame, gint factor, GError **error)
{
  GstCLLaunch *launch = launch_new (frame, "reduce.cl", "reduce");

  /* Green stands in for luma. */
  gst_cl_launch_define (launch, "COMPONENT", GST_VIDEO_INFO_IS_RGB (gst_cl_frame_get_info (frame)));
  gst_cl_launch_input (launch, "in", frame);
  VALUE (launch, self->after);
  VALUE (launch, self->size);
  gst_cl_launch_int (launch, factor);
  if (!gst_cl_launch_run (launch, self->size.s[0], self->size.s[1], error))
    return FALSE;

  launch = launch_new (frame, "motion.cl", "reduce_further");
  VALUE (launch, self->after);
  VALUE (launch, self->size);
  return gst_cl_launch_run (
      launch, self->size.s[0] / COARSE + 1, self->size.s[1] / COARSE + 1, error);
}

static gboolean
compare (GstCLMotionFinder *self, const GstCLFrame *frame, cl_float4 result[2], GError **error)
{
  GstCLLaunch *launch = launch_new (frame, "motion.cl", "match");
  cl_int2 grid = { { COLUMNS, ROWS } };

  VALUE (launch, self->matches);
  VALUE (launch, self->before);
  VALUE (launch, self->after);
  VALUE (launch, self->size);
  VALUE (launch, grid);
  gst_cl_launch_set_group (launch, GROUP, 1);
  if (!gst_cl_launch_run (launch, GROUP, COLUMNS * ROWS, error))
    return FALSE;

  launch = launch_new (frame, "motion.cl", "score");
  VALUE (launch, self->scores);
  gst_cl_launch_int (launch, TRIALS);
  VALUE (launch, self->matches);
  gst_cl_launch_int (launch, COLUMNS * ROWS);
  VALUE (launch, self->size);
  gst_cl_launch_set_group (launch, 32, 1);
  if (!gst_cl_launch_run (launch, TRIALS, 1, error))
    return FALSE;

  launch = launch_new (frame, "motion.cl", "fit");
  VALUE (launch, self->result);
  VALUE (launch, self->matches);
  gst_cl_launch_int (launch, COLUMNS * ROWS);
  VALUE (launch, self->scores);
  gst_cl_launch_int (launch, TRIALS);
  gst_cl_launch_set_group (launch, 1, 1);
  return gst_cl_launch_run (launch, 1, 1, error) &&
      gst_cl_check (
          clEnqueueReadBuffer (gst_cl_context_get_queue (gst_cl_frame_get_context (frame)),
              self->result, CL_TRUE, 0, 2 * sizeof *result, result, 0, NULL, NULL),
          "clEnqueueReadBuffer", error);
}

gboolean
gst_cl_find_motion (GstCLMotionFinder *self, const GstCLFrame *frame, gboolean is_first,
    GstCLStep *step, GError **error)
{
  const GstVideoInfo *info = gst_cl_frame_get_info (frame);
  const gsize picture_size = 2 * sizeof (gfloat) * REDUCED_SIDE * REDUCED_SIDE;
  gint factor = (MAX (info->width, info->height) + REDUCED_SIDE - 1) / REDUCED_SIDE;
  cl_mem oldest = self->before;
  cl_float4 result[2] = { 0 };

  self->before = self->after;
  self->after = oldest;
  self->size =
      (cl_int2){ { (info->width + factor - 1) / factor, (info->height + factor - 1) / factor } };
  if (!ensure_buffer (&self->after, frame, picture_size, error) ||
      !ensure_buffer (&self->matches, frame, COLUMNS * ROWS * sizeof (cl_float4), error) ||
      !ensure_buffer (&self->scores, frame, TRIALS * sizeof (cl_float), error) ||
      !ensure_buffer (&self->result, frame, sizeof result, error) ||
      !reduce (self, frame, factor, error) || (!is_first && !compare (self, frame, result, error)))
    return FALSE;

  step->starts_scene = result[1].s[0] < MAX (LEAST_AGREEING, LEAST_SHARE * result[1].s[1]);
  step->motion = step->starts_scene ? GST_CL_NO_MOTION
                                    : (GstCLMotion){ result[0].s[0] + I * result[0].s[1],
                                        factor * (result[0].s[2] + I * result[0].s[3]) };
  return TRUE;
}

gboolean
gst_cl_warp (const GstCLFrame *out, const GstCLFrame *in, GstCLMotion motion, GError **error)
{
  GstCLLaunch *launch = launch_new (in, "warp.cl", "warp");
  cl_float2 a = { { creal (motion.a), cimag (motion.a) } },
            b = { { creal (motion.b), cimag (motion.b) } };

  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  VALUE (launch, a);
  VALUE (launch, b);
  return gst_cl_launch_run_blocks (launch, out, error);
}
