/* clconvolution: filters with a matrix.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/cl/memory/devicearray.h"
#include "gst/ops/neighbourhood.h"

#include <math.h>

#define MAX_WEIGHTS 49

G_DECLARE_FINAL_TYPE (GstCLConvolution, gst_cl_convolution, GST, CL_CONVOLUTION, GstCLFilter)

struct _GstCLConvolution {
  GstCLFilter parent;
  GValue text;
  struct {
    gdouble divisor, bias;
    guint planes;
  } settings, current;
  gdouble matrix[MAX_WEIGHTS];
  guint n_weights; /* 0 if the text is no matrix */
  GstCLDeviceArray weights;
};

DEFINE_ELEMENT (clconvolution, GstCLConvolution, gst_cl_convolution, GST_TYPE_CL_FILTER)
#define SELF GstCLConvolution

static guint
parse_matrix (const gchar *text, gdouble matrix[MAX_WEIGHTS])
{
  g_auto (GStrv) words = g_strsplit_set (text ? text : "", " \t\r\n,;<>", -1);
  guint count = 0;

  for (GStrv word = words; *word; word++) {
    gchar *end;
    gdouble number = g_ascii_strtod (*word, &end);

    if (*end || !isfinite (number) || (**word && count == MAX_WEIGHTS))
      return 0;
    if (**word)
      matrix[count++] = number;
  }
  return count == 9 || count == 25 || count == 49 ? count : 0;
}

static GstCLWork
prepare (GstCLFilter *filter, GstBuffer *input)
{
  GstCLConvolution *self = GST_CL_CONVOLUTION (filter);
  gboolean changes = FALSE;
  gdouble sum = 0;

  SNAPSHOT (self);
  GST_OBJECT_LOCK (self);
  self->n_weights = parse_matrix (g_value_get_string (&self->text), self->matrix);
  GST_OBJECT_UNLOCK (self);

  for (guint i = 0; i < self->n_weights; i++)
    sum += self->matrix[i];
  for (guint i = 0; i < self->n_weights; i++) {
    self->matrix[i] /= self->current.divisor != 0 ? self->current.divisor
        : fabs (sum) > 1e-9                       ? sum
                                                  : 1;
    changes |= self->matrix[i] != (i == self->n_weights / 2);
  }
  return self->n_weights == 0 || (self->current.planes && (changes || self->current.bias != 0))
      ? GST_CL_WORK_NEW_FRAME
      : GST_CL_WORK_NONE;
}

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLConvolution *self = GST_CL_CONVOLUTION (filter);
  gfloat weights[MAX_WEIGHTS];

  if (self->n_weights == 0)
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "The property \"matrix\" must be 9, 25 or 49 numbers, such as \"0 -1 0 -1 5 -1 0 -1 0\"");
  for (guint i = 0; i < self->n_weights; i++)
    weights[i] = self->matrix[i];
  if (!gst_cl_device_array_set (
          &self->weights, out->queue, weights, self->n_weights * sizeof *weights, error))
    return FALSE;

  gboolean goes_by_rows = out->context->device->has_few_registers && self->n_weights > 9;
  GstCLNeighbourhood convolution = { goes_by_rows ? "cl/rowwise.cl"
                                                  : "cl/convolution.cl cl/neighbourhood.cl",
    sqrt (self->n_weights) / 2, 0, self->current.planes, { { self->current.bias / 255 } },
    self->weights.buffer };
  return gst_cl_filter_neighbourhood (out, in, &convolution, error);
}

static void
stop (GstCLFilter *filter)
{
  gst_cl_device_array_clear (&GST_CL_CONVOLUTION (filter)->weights);
}

static void
finalize (GObject *object)
{
  g_value_unset (&GST_CL_CONVOLUTION (object)->text);
  G_OBJECT_CLASS (gst_cl_convolution_parent_class)->finalize (object);
}

static void
gst_cl_convolution_class_init (GstCLConvolutionClass *klass)
{
  GstCLFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  FIELD (text,
      g_param_spec_string ("matrix", "matrix", "3×3, 5×5 or 7×7 weights, row by row",
          "0 0 0 0 1 0 0 0 0", PROPERTY_FLAGS | G_PARAM_CONSTRUCT));
  NUMBER (double, settings.divisor, "divisor",
      "Divides the sum; 0 is the sum of the weights, or 1 if that is 0", -1e9, 1e9, 0);
  NUMBER (double, settings.bias, "bias", "Added to the result, in 8-bit codes", -65535, 65535, 0);
  PLANES (settings.planes, PLANES_COLOUR);
  DESCRIBE (klass, "convolution", "Filter/Effect", "Filters with a matrix of up to 7×7 weights");
  filter_class->prepare = prepare;
  filter_class->process = process;
  filter_class->stop = stop;
}

static void
gst_cl_convolution_init (GstCLConvolution *self)
{
}
