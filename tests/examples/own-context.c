/* An application that has its own OpenCL context. It draws a frame with its own kernel, pushes that
 * memory into a pipeline, filters it there with another kernel, and reads the result's cl_mem.
 *
 *   cc own-context.c $(pkg-config --cflags --libs gstreamer-cl-1.0 gstreamer-app-1.0)
 */
#include <gst/app/app.h>
#include <gst/cl/cl.h>

enum {
  WIDTH = 64,
  HEIGHT = 48
};

static const char draw_source[] = "kernel void draw (global uchar *pixels) {"
                                  "  int x = get_global_id (0), y = get_global_id (1);"
                                  "  pixels[y * get_global_size (0) + x] = x + 2 * y;"
                                  "}";

static const char invert_source[] = "kernel void invert (FRAME (out), FRAME (in)) {"
                                    "  int x = get_global_id (0), y = get_global_id (1);"
                                    "  store_texel (out, 0, x, y, 1.0f - load_texel (in, 0, x, y));"
                                    "}";

static GError *error;

static void
require (gboolean ok)
{
  if (!ok) {
    g_printerr ("%s\n", error ? error->message : "The pipeline gave no frame");
    exit (1);
  }
}

#define CHECK(call) require (gst_cl_check (call, #call, &error))

static GstCLContext *
wrap_own_context (void)
{
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;

  CHECK (clGetPlatformIDs (1, &platform, NULL));
  CHECK (clGetDeviceIDs (platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
  cl_context handle = clCreateContext (NULL, 1, &device, NULL, NULL, &status);
  CHECK (status);
  cl_command_queue queue = clCreateCommandQueue (handle, device, 0, &status);
  CHECK (status);

  GstCLContext *context = gst_cl_context_new_wrapped (handle, device, queue, NULL, &error);
  require (context != NULL);
  clReleaseCommandQueue (queue);
  clReleaseContext (handle);
  return context;
}

/* Nothing waits for the kernel: the pipeline's work follows it on the same queue. */
static GstBuffer *
draw_frame (GstCLContext *context)
{
  const size_t size[] = { WIDTH, HEIGHT };
  GstVideoInfo info;
  cl_int status;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_GRAY8, WIDTH, HEIGHT);
  cl_mem pixels = clCreateBuffer (
      gst_cl_context_get_handle (context), CL_MEM_READ_WRITE, info.size, NULL, &status);
  CHECK (status);

  gst_cl_context_add_source (context, "draw.cl", draw_source);
  cl_kernel kernel = gst_cl_context_get_kernel (context, "draw.cl", "draw", &error);
  require (kernel != NULL);
  CHECK (clSetKernelArg (kernel, 0, sizeof (cl_mem), &pixels));
  CHECK (clEnqueueNDRangeKernel (
      gst_cl_context_get_queue (context), kernel, 2, NULL, size, NULL, 0, NULL, NULL));
  clReleaseKernel (kernel);

  GstBuffer *buffer = gst_cl_buffer_new_wrapped (context, pixels, &info, NULL, NULL, &error);
  require (buffer != NULL);
  clReleaseMemObject (pixels);
  return buffer;
}

static gboolean
invert (GstElement *filter, const GstCLFrame *in, const GstCLFrame *out, GError **failure)
{
  GstCLLaunch *launch = gst_cl_launch_new (gst_cl_frame_get_context (out), "invert.cl", "invert");

  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  return gst_cl_launch_run (launch, WIDTH, HEIGHT, failure);
}

static guint8
read_pixel (GstSample *sample, gsize x, gsize y)
{
  GstVideoInfo info;
  gsize offset;
  gint stride;
  guint8 pixel;

  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  g_autoptr (GstCLFrame) frame =
      gst_cl_frame_open (gst_sample_get_buffer (sample), &info, GST_MAP_READ, &error);
  require (frame != NULL);

  cl_mem plane = gst_cl_frame_get_plane (frame, 0, &offset, &stride);
  CHECK (clEnqueueReadBuffer (gst_cl_context_get_queue (gst_cl_frame_get_context (frame)), plane,
      CL_TRUE, offset + y * stride + x, 1, &pixel, 0, NULL, NULL));
  return pixel;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GstCLContext) context = wrap_own_context ();
  g_autoptr (GstContext) shared = gst_cl_context_to_gst_context (context);
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "appsrc name=in format=time "
      "caps=video/x-raw(memory:CLMemory),format=GRAY8,width=64,height=48,framerate=0/1 "
      "! clfilterapp name=filter ! cltranspose dir=clock "
      "! video/x-raw(memory:CLMemory) ! appsink name=out",
      &error);
  require (error == NULL);
  g_autoptr (GstElement) in = gst_bin_get_by_name (GST_BIN (pipeline), "in");
  g_autoptr (GstElement) filter = gst_bin_get_by_name (GST_BIN (pipeline), "filter");
  g_autoptr (GstElement) out = gst_bin_get_by_name (GST_BIN (pipeline), "out");

  gst_cl_context_add_source (context, "invert.cl", invert_source);
  g_signal_connect (filter, "process", G_CALLBACK (invert), NULL);
  gst_element_set_context (pipeline, shared);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  gst_app_src_push_buffer (GST_APP_SRC (in), draw_frame (context));
  g_autoptr (GstSample) sample = gst_app_sink_try_pull_sample (GST_APP_SINK (out), 60 * GST_SECOND);
  require (sample != NULL);

  /* Turned clockwise, the pixel that was drawn at (5, 7) lies at (HEIGHT - 1 - 7, 5). */
  int got = read_pixel (sample, HEIGHT - 1 - 7, 5), expected = 255 - (5 + 2 * 7);
  g_print ("The pixel is %d, and should be %d.\n", got, expected);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return got != expected;
}
