/* Preloaded into gst-cl-devices: loses the first frame that comes out of its first pipeline. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gst/app/gstappsink.h>

GstSample *
gst_app_sink_try_pull_sample (GstAppSink *sink, GstClockTime timeout)
{
  __typeof__ (&gst_app_sink_try_pull_sample) pull =
      dlsym (RTLD_NEXT, "gst_app_sink_try_pull_sample");
  static gboolean has_lost;
  GstSample *sample = pull (sink, timeout);

  if (!sample || has_lost)
    return sample;
  has_lost = TRUE;
  gst_sample_unref (sample);
  return pull (sink, timeout);
}
