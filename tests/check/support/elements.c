/* The plugin's elements, each as a piece of a launch line that does some work. */
#include "support.h"

#include "gst/cl/cl.h"

#define STILL(format, size) \
  " videotestsrc num-buffers=1 pattern=smpte75 ! video/x-raw,framerate=0/1,format=" format \
  "," size " ! e."
#define AT "int2 p = (int2) (get_global_id (0), get_global_id (1));"
#define INVERT \
  "code=\"kernel void k (write_only image2d_t d, read_only image2d_t s) {" AT \
  "write_imagef (d, p, 1 - read_imagef (s, p)); }\""
#define MAP \
  " videotestsrc num-buffers=1 pattern=gradient ! " \
  "video/x-raw,framerate=0/1,format=GRAY16_LE,width=24,height=10 ! e."

static const char *const settings[][2] = {
  { "clbalance", "contrast=1.2 hue=0.1 gamma=1.3" },
  { "clblur", "sigma=0.7" },
  { "clconvert", "video-direction=180" },
  { "clconvolution", "matrix=1,2,1,0,4,0,1,2,1" },
  { "cldeinterlace", "mode=interlaced fields=top method=bob" },
  { "cldeshake", "smoothing=2" },
  { "cllut", "location=tests/examples/warm.cube" },
  { "clnlmeans", "patch-size=1 research-size=3 strength=9" },
  { "cloverlay", STILL ("RGBA", "width=9,height=5") "overlay_0 e." },
  { "clpad", "left=2 bottom=3" },
  { "clprogram", INVERT },
  { "clprogrammixer", INVERT " sampling=rgb" STILL ("RGBA", "width=9,height=5") "input_0 e." },
  { "clprogramsrc",
      "code=\"kernel void k (write_only image2d_t d) {" AT "write_imagef (d, p, 0.25f); }\"" },
  { "clremap", "fraction-bits=12" MAP "xmap" MAP "ymap e." },
  { "cltonemap", "video-direction=180" },
  { "cltransform", "angle=0.2 scale-x=0.9" },
  { "clxfade",
      "offset=40000000 duration=1000000000000 videotestsrc num-buffers=1 ! "
      "video/x-raw,format=NV12,width=8,height=8,framerate=25/1 ! e.sink_1 e." },
};

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (GST_OBJECT_NAME (a), GST_OBJECT_NAME (b));
}

static gboolean
is_subject (GstPluginFeature *feature, gpointer pattern)
{
  return g_strcmp0 (gst_plugin_feature_get_plugin_name (feature), "opencl") == 0 &&
      !g_str_equal (GST_OBJECT_NAME (feature), "clhdrparse") &&
      (!pattern || g_regex_match_simple (pattern, GST_OBJECT_NAME (feature), 0, 0));
}

static GList *
list_factories (void)
{
  static GList *factories;

  if (!factories)
    factories = g_list_sort (gst_registry_feature_filter (gst_registry_get (), is_subject, FALSE,
                                 (gpointer) g_getenv ("GST_CL_TEST_ELEMENTS")),
        compare_names);
  return factories;
}

int
count_subjects (void)
{
  return MAX (g_list_length (list_factories ()), 1);
}

Subject
get_subject (int index)
{
  GstElementFactory *factory = g_list_nth_data (list_factories (), index);
  const char *more = "";

  fail_unless (factory != NULL, "the plugin has no elements");
  for (guint i = 0; i < G_N_ELEMENTS (settings); i++) {
    if (g_str_equal (settings[i][0], GST_OBJECT_NAME (factory)))
      more = settings[i][1];
  }

  g_autofree char *fragment = g_strdup_printf ("%s name=e %s", GST_OBJECT_NAME (factory), more);
  return (Subject){ GST_OBJECT_NAME (factory), g_intern_string (fragment),
    gst_element_factory_list_is_type (factory, GST_ELEMENT_FACTORY_TYPE_SRC) };
}

gboolean
subject_takes (Subject subject, GstVideoFormat format)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (subject.name);
  g_autoptr (GstCaps) caps = gst_caps_new_simple (
      "video/x-raw", "format", G_TYPE_STRING, gst_video_format_to_string (format), NULL);

  return subject.is_source ? gst_element_factory_can_src_any_caps (factory, caps)
                           : gst_element_factory_can_sink_any_caps (factory, caps);
}

GstVideoFormat
subject_format (Subject subject)
{
  return subject_takes (subject, FORMAT (NV12)) ? FORMAT (NV12) : FORMAT (RGBA);
}

static gboolean
copy_frame (GstElement *element, const GstCLFrame *in, const GstCLFrame *out, GError **error)
{
  GstCLContext *context = gst_cl_frame_get_context (in);
  GstCLLaunch *launch = gst_cl_launch_new (context, "test", "copy");

  gst_cl_context_add_source (context, "test",
      "kernel void copy (FRAME (o), FRAME (i)) { BEGIN_BLOCK (o, x, y); store_block (o, x, y, "
      "load_block (i, x, y)); }");
  gst_cl_launch_output (launch, "o", out);
  gst_cl_launch_input (launch, "i", in);
  return gst_cl_launch_run_blocks (launch, out, error);
}

Pipeline *
subject_ready (Pipeline *pipeline)
{
  GstElement *element = pipeline_get (pipeline, "e");

  if (g_signal_lookup ("process", G_OBJECT_TYPE (element)))
    g_signal_connect (element, "process", G_CALLBACK (copy_frame), NULL);
  return pipeline;
}
