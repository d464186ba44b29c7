/* An element from outside the project. It takes every kind of memory, with no copy. To build it:
 *
 *   cc -shared -fPIC clsolarize.c -o libgstsolarize.so \
 *     $(pkg-config --cflags --libs gstreamer-cl-1.0)
 */
#include <gst/cl/cl.h>

static const char source[] = "kernel void solarize (FRAME (out), FRAME (in)) {"
                             "  BEGIN_BLOCK (out, x, y);"
                             "  Block block = load_block (in, x, y);"
                             "  FOR_EACH_RUN (out, 0, row, column) {"
                             "    float4 luma = block.run[row][column].c[0];"
                             "    block.run[row][column].c[0] = 2.0f * fmin (luma, 1.0f - luma);"
                             "  }"
                             "  store_block (out, x, y, block);"
                             "}";

G_DECLARE_FINAL_TYPE (MySolarize, my_solarize, MY, SOLARIZE, GstCLFilter)

struct _MySolarize {
  GstCLFilter parent;
};

G_DEFINE_TYPE (MySolarize, my_solarize, GST_TYPE_CL_FILTER)

static gboolean
process (GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLContext *context = gst_cl_frame_get_context (out);

  gst_cl_context_add_source (context, "solarize.cl", source);

  GstCLLaunch *launch = gst_cl_launch_new (context, "solarize.cl", "solarize");
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  return gst_cl_launch_run_blocks (launch, out, error);
}

static void
my_solarize_class_init (MySolarizeClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Solarize",
      "Filter/Effect/Video", "Turns the brightest parts dark", "The gst-opencl authors");
  gst_cl_filter_class_set_formats (GST_CL_FILTER_CLASS (klass), "NV12, I420, P010_10LE, GRAY8");
  GST_CL_FILTER_CLASS (klass)->process = process;
}

static void
my_solarize_init (MySolarize *self)
{
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (plugin, "clsolarize", GST_RANK_NONE, my_solarize_get_type ());
}

#ifndef PACKAGE
#define PACKAGE "solarize"
#endif
GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, solarize, "An example", plugin_init, "1.0",
    "LGPL", PACKAGE, "Unknown package origin")
