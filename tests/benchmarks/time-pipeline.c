/* Checks one frame of an endless pipeline, then times windows of frames at its sink.
 *
 * It prints "first-frame" once that frame can be read, and "rate FRAMES_PER_SECOND" for each
 * window, in which the frames of sinks named "more0", "more1" and so on count too. It links only
 * stock GStreamer, so that it runs peers under a newer release too. */
#include "framesrc.h"

#include <gst/video/video.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

#define EXIT_NO_SUCH_ELEMENT 77
#define MIN_WINDOW_FRAMES 4

static struct {
  double warm_up, window;
  int windows;
  char *map;
  int check_frame;
  char *save, *expect;
  int tolerance;
  double outliers;
  gboolean cpu;
} options = { .warm_up = 0.5, .window = 0.5, .windows = 5, .map = "last" };

static const GOptionEntry option_entries[] = {
  { "warm-up", 0, 0, G_OPTION_ARG_DOUBLE, &options.warm_up, "Time before the first window", "S" },
  { "window", 0, 0, G_OPTION_ARG_DOUBLE, &options.window, "Length of a window", "S" },
  { "windows", 0, 0, G_OPTION_ARG_INT, &options.windows, "Number of windows", "N" },
  { "map", 0, 0, G_OPTION_ARG_STRING, &options.map, "Frames of a window to map", "all|last|none" },
  { "check-frame", 0, 0, G_OPTION_ARG_INT, &options.check_frame, "Frame to save or check", "N" },
  { "save", 0, 0, G_OPTION_ARG_FILENAME, &options.save, "Write it, with no padding", "FILE" },
  { "expect", 0, 0, G_OPTION_ARG_FILENAME, &options.expect, "Fail unless it matches", "FILE" },
  { "tolerance", 0, 0, G_OPTION_ARG_INT, &options.tolerance, "Difference allowed", "CODES" },
  { "outliers", 0, 0, G_OPTION_ARG_DOUBLE, &options.outliers, "Share allowed past it", "0..1" },
  { "cpu", 0, 0, G_OPTION_ARG_NONE, &options.cpu, "Count seconds of CPU time", NULL },
  { NULL },
};

typedef struct {
  GstElement *pipeline;
  GstVideoInfo info;
  gboolean map_all, map_last, finished;
  gint64 frame, window_start_frame, window_start_time;
  _Atomic gint64 more_frames; /* in this window */
  clock_t window_start_cpu;
  int window; /* 0 is the warm-up */
} Run;

static gboolean
map_frame (Run *run, GstBuffer *buffer, GstVideoFrame *frame)
{
  if (gst_video_frame_map (frame, &run->info, buffer, GST_MAP_READ))
    return TRUE;
  g_printerr ("cannot map frame %" G_GINT64_FORMAT "\n", run->frame);
  return FALSE;
}

/* A map returns only when the device has finished the frame. */
static gboolean
wait_for_frame (Run *run, GstBuffer *buffer)
{
  GstVideoFrame frame;

  if (!map_frame (run, buffer, &frame))
    return FALSE;
  gst_video_frame_unmap (&frame);
  return TRUE;
}

static GByteArray *
pack_frame (const GstVideoFrame *frame)
{
  GByteArray *packed = g_byte_array_sized_new (frame->info.size);

  for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES (frame); plane++) {
    int components[GST_VIDEO_MAX_COMPONENTS];
    gst_video_format_info_component (frame->info.finfo, plane, components);
    int first = components[0];
    int length =
        GST_VIDEO_FRAME_COMP_WIDTH (frame, first) * GST_VIDEO_FRAME_COMP_PSTRIDE (frame, first);
    const guint8 *row = frame->data[plane];
    for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT (frame, first); y++) {
      g_byte_array_append (packed, row, length);
      row += GST_VIDEO_FRAME_PLANE_STRIDE (frame, plane);
    }
  }
  return packed;
}

static inline int
sample_at (const GstVideoFormatInfo *format, const void *samples, gsize index)
{
  return format->bits > 8 ? ((const guint16 *) samples)[index] >> format->shift[0]
                          : ((const guint8 *) samples)[index];
}

static gboolean
matches_expected (const GstVideoFormatInfo *format, const GByteArray *packed)
{
  g_autofree char *expected = NULL;
  gsize size = 0, wrong = 0;
  int largest = 0;

  if (!g_file_get_contents (options.expect, &expected, &size, NULL) || size != packed->len) {
    g_printerr ("wrong pixels: the frame has %u bytes, the reference %zu\n", packed->len, size);
    return FALSE;
  }
  gsize count = format->bits > 8 ? size / 2 : size;
  for (gsize i = 0; i < count; i++) {
    int difference = abs (sample_at (format, packed->data, i) - sample_at (format, expected, i));
    wrong += difference > options.tolerance;
    largest = MAX (largest, difference);
  }
  if (wrong <= options.outliers * count)
    return TRUE;
  g_printerr ("wrong pixels: %zu of %zu samples are off by more than %d, the worst by %d\n", wrong,
      count, options.tolerance, largest);
  return FALSE;
}

static gboolean
check_frame (Run *run, GstBuffer *buffer)
{
  GstVideoFrame frame;

  if (!map_frame (run, buffer, &frame))
    return FALSE;
  g_autoptr (GByteArray) packed = pack_frame (&frame);
  gst_video_frame_unmap (&frame);

  if (options.save &&
      !g_file_set_contents (options.save, (char *) packed->data, packed->len, NULL)) {
    g_printerr ("cannot write %s\n", options.save);
    return FALSE;
  }
  return !options.expect || matches_expected (run->info.finfo, packed);
}

static gboolean
window_is_full (const Run *run)
{
  double length = run->window == 0 ? options.warm_up : options.window;

  return run->frame - run->window_start_frame >= MIN_WINDOW_FRAMES &&
      g_get_monotonic_time () - run->window_start_time >= length * G_USEC_PER_SEC;
}

static void
start_window (Run *run, int window)
{
  run->window = window;
  run->more_frames = 0;
  run->window_start_cpu = clock ();
  run->window_start_frame = run->frame;
  run->window_start_time = g_get_monotonic_time ();
}

static gboolean
take_frame (Run *run, GstBuffer *buffer)
{
  gboolean ends_window = run->frame > options.check_frame && window_is_full (run);
  gboolean must_wait = run->map_all || (run->map_last && (ends_window || run->frame == 0));

  if (must_wait && !wait_for_frame (run, buffer))
    return FALSE;
  if (run->frame == 0)
    g_print ("first-frame\n");

  if (run->frame == options.check_frame) {
    if ((options.save || options.expect) && !check_frame (run, buffer))
      return FALSE;
    run->finished = options.windows == 0;
    start_window (run, 0);
  } else if (ends_window) {
    double seconds = (g_get_monotonic_time () - run->window_start_time) / (double) G_USEC_PER_SEC;
    if (options.cpu)
      seconds = (clock () - run->window_start_cpu) / (double) CLOCKS_PER_SEC;
    if (run->window > 0)
      g_print ("rate %f\n", (run->frame - run->window_start_frame + run->more_frames) / seconds);
    run->finished = run->window == options.windows;
    start_window (run, run->window + 1);
  }
  run->frame++;
  return TRUE;
}

static GstPadProbeReturn
on_buffer (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Run *run = data;

  if (run->finished)
    return GST_PAD_PROBE_OK;
  if (run->frame == 0) {
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
    gst_video_info_from_caps (&run->info, caps);
  }
  gboolean good = take_frame (run, GST_PAD_PROBE_INFO_BUFFER (probe));
  run->finished |= !good;
  if (run->finished)
    gst_element_post_message (run->pipeline,
        gst_message_new_application (NULL, gst_structure_new_empty (good ? "done" : "failed")));
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
count_more (GstPad *pad, GstPadProbeInfo *probe, gpointer run)
{
  ((Run *) run)->more_frames++;
  return GST_PAD_PROBE_OK;
}

static void
watch_more_sinks (Run *run)
{
  for (int i = 0;; i++) {
    g_autofree char *name = g_strdup_printf ("more%d", i);
    g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (run->pipeline), name);

    if (!sink)
      return;
    gst_pad_add_probe (sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_more, run, NULL);
  }
}

static gboolean
play (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_APPLICATION | GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  gst_element_set_state (pipeline, GST_STATE_NULL);

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    g_autoptr (GError) error = NULL;
    g_autofree char *detail = NULL;
    gst_message_parse_error (message, &error, &detail);
    g_printerr (
        "%s: %s %s\n", GST_MESSAGE_SRC_NAME (message), error->message, detail ? detail : "");
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS) {
    g_printerr ("the stream ended before the last window\n");
  }
  return gst_message_has_name (message, "done");
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("'PIPELINE ! SINK name=end'");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, option_entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error) || argc != 2) {
    g_printerr ("%s\n", error ? error->message : "give one pipeline; see --help");
    return EXIT_FAILURE;
  }
  gst_init (NULL, NULL);
  GST_ELEMENT_REGISTER (framesrc, NULL);

  g_autoptr (GstElement) pipeline =
      gst_parse_launch_full (argv[1], NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (!pipeline) {
    g_printerr ("%s\n", error->message);
    return g_error_matches (error, GST_PARSE_ERROR, GST_PARSE_ERROR_NO_SUCH_ELEMENT)
        ? EXIT_NO_SUCH_ELEMENT
        : EXIT_FAILURE;
  }
  g_autoptr (GstElement) sink =
      GST_IS_BIN (pipeline) ? gst_bin_get_by_name (GST_BIN (pipeline), "end") : NULL;
  g_autoptr (GstPad) pad = sink ? gst_element_get_static_pad (sink, "sink") : NULL;
  if (!pad) {
    g_printerr ("the pipeline has no sink named \"end\"\n");
    return EXIT_FAILURE;
  }

  Run run = { .pipeline = pipeline,
    .map_all = g_str_equal (options.map, "all"),
    .map_last = !g_str_equal (options.map, "none") };
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, &run, NULL);
  watch_more_sinks (&run);
  return play (pipeline) ? EXIT_SUCCESS : EXIT_FAILURE;
}
