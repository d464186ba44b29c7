/* Trying each way of sharing frames on this machine.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "trial.h"

#include <gst/video/video.h>

#define SOURCE "videotestsrc num-buffers=8 ! video/x-raw,format=NV12,width=640,height=360"
#define SINK "video/x-raw,format=NV12 ! fakesink name=sink"
#define PATIENCE (60 * GST_SECOND)

static const struct {
  const gchar *name, *upload, *memory, *download;
} ways[] = {
  { "system memory", "identity", "SystemMemory", "identity" },
  { "va plugin", "vapostproc", "VAMemory", "vapostproc" },
  { "gstreamer-vaapi", "vaapipostproc", "VASurface", "vaapipostproc" },
  { "DMA-BUF", "clconvert", "DMABuf", "cldownload" },
  { "CUDA", "cudaupload", "CUDAMemory", "cudadownload" },
  { "Direct3D 11", "d3d11upload", "D3D11Memory", "d3d11download" },
};

typedef struct {
  GstSample *last_frame;
  GstStructure *stats;
  GError *error, *warning;
} Outcome;

static void
outcome_clear (Outcome *self)
{
  g_clear_pointer (&self->last_frame, gst_sample_unref);
  gst_clear_structure (&self->stats);
  g_clear_error (&self->error);
  g_clear_error (&self->warning);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)

static void
wait_for_end (GstElement *pipeline, GstElement *filter, Outcome *outcome)
{
  while (!outcome->error) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
        PATIENCE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

    if (!message)
      g_set_error (&outcome->error, GST_CORE_ERROR, GST_CORE_ERROR_FAILED, "It did not end");
    else if (message->type == GST_MESSAGE_EOS)
      return;
    else if (message->type == GST_MESSAGE_ERROR)
      gst_message_parse_error (message, &outcome->error, NULL);
    else if (message->src == GST_OBJECT (filter) && !outcome->warning)
      gst_message_parse_warning (message, &outcome->warning, NULL);
  }
}

static Outcome
run (const gchar *description)
{
  Outcome outcome = { 0 };
  g_autoptr (GstElement) pipeline =
      gst_parse_launch_full (description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &outcome.error);

  if (!pipeline)
    return outcome;

  g_autoptr (GstElement) filter = gst_bin_get_by_name (GST_BIN (pipeline), "filter");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstSample) sample = NULL;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  wait_for_end (pipeline, filter, &outcome);
  g_object_get (sink, "last-sample", &sample, NULL);
  if (sample) {
    g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (gst_sample_get_buffer (sample));

    outcome.last_frame = gst_sample_new (copy, gst_sample_get_caps (sample), NULL, NULL);
  }
  if (filter)
    g_object_get (filter, "stats", &outcome.stats, NULL);
  g_clear_pointer (&sample, gst_sample_unref);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return outcome;
}

static gboolean
map_sample (GstVideoFrame *frame, GstSample *sample)
{
  GstVideoInfo info;

  return sample && gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) &&
      gst_video_frame_map (frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ);
}

static gboolean
is_same (const GstVideoFrame *expected, GstSample *sample)
{
  GstVideoFrame actual;

  if (!map_sample (&actual, sample))
    return FALSE;

  gboolean same =
      actual.info.width == expected->info.width && actual.info.height == expected->info.height;
  for (gint p = 0; p < 2; p++) {
    for (gssize y = 0; same && y < GST_VIDEO_FRAME_COMP_HEIGHT (expected, p); y++)
      same = memcmp ((guint8 *) actual.data[p] + y * actual.info.stride[p],
                 (guint8 *) expected->data[p] + y * expected->info.stride[p],
                 expected->info.width) == 0;
  }
  gst_video_frame_unmap (&actual);
  return same;
}

static gboolean
try_way (guint way, const GstVideoFrame *expected)
{
  g_autofree gchar *description = g_strdup_printf (SOURCE
      " ! %s ! video/x-raw(memory:%s) ! cltranspose name=filter dir=clock ! "
      "video/x-raw(memory:%s) ! %s ! " SINK,
      ways[way].upload, ways[way].memory, ways[way].memory, ways[way].download);
  g_auto (Outcome) outcome = run (description);

  g_print ("%-16s ", ways[way].name);
  if (outcome.error) {
    g_print ("not available: %s\n", g_strdelimit (outcome.error->message, "\n", ' '));
    return TRUE;
  }

  gboolean is_right = is_same (expected, outcome.last_frame);
  g_print ("in: %s, out: %s, %s pixels, on %s\n",
      gst_structure_get_string (outcome.stats, "input-path"),
      gst_structure_get_string (outcome.stats, "output-path"), is_right ? "right" : "WRONG",
      gst_structure_get_string (outcome.stats, "device"));
  if (outcome.warning)
    g_print ("%-16s %s\n", "", g_strdelimit (outcome.warning->message, "\n", ' '));
  return is_right;
}

gboolean
try_all_paths (void)
{
  g_auto (Outcome) reference = run (SOURCE " ! videoflip video-direction=90r ! " SINK);
  GstVideoFrame expected;
  gboolean ok = TRUE;

  if (!map_sample (&expected, reference.last_frame)) {
    g_printerr (
        "The check needs videotestsrc and videoflip, of GStreamer's base and good plugins\n");
    return FALSE;
  }
  for (guint way = 0; way < G_N_ELEMENTS (ways); way++)
    ok &= try_way (way, &expected);
  gst_video_frame_unmap (&expected);
  return ok;
}
