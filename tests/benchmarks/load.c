/* What a server does to the elements: many pipelines, long runs, restarts and waiting.
 *
 * Each scenario prints its figures. The exit status is 1 after an error or a wrong picture. */
#include <gst/video/video.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define CAPS "video/x-raw,format=NV12,width=%d,height=%d,framerate=30/1"
/* There and back again, so that the output must equal the input. */
#define JOB "cltranspose dir=clock ! cltranspose dir=cclock"
#define SINK "fakesink name=out sync=false"
#define RESIDENT JOB " ! video/x-raw(memory:CLMemory) ! " SINK
/* A job that does not start with one of our elements gets its frames in host memory. */
#define THROUGH_HOST "identity ! " JOB " ! cldownload ! " SINK

static double scale = 1;
static char *device_memory_command;

G_GNUC_NORETURN static void
die (const char *reason)
{
  g_printerr ("%s\n", reason);
  exit (1);
}

static double
now (void)
{
  return (double) g_get_monotonic_time () / G_USEC_PER_SEC;
}

static int
scaled (int count)
{
  return MAX ((int) (count * scale), 2);
}

/* The seed gives each pipeline a picture of its own. */
static GstElement *
pipeline_new (int seed, int width, int height, int n_frames, const char *rest)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *line = g_strdup_printf (
      "videotestsrc num-buffers=1 pattern=zone-plate kx2=20 ky2=%d ! " CAPS
      " ! %s imagefreeze num-buffers=%d ! %s",
      seed + 1, width, height, g_str_has_prefix (rest, "cl") ? "clupload !" : "", n_frames, rest);
  GstElement *pipeline = gst_parse_launch (line, &error);

  if (error)
    die (error->message);
  return pipeline;
}

/* Whether it has ended within the time. */
static gboolean
wait_for_end (GstElement *pipeline, GstClockTime timeout)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), timeout, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  GError *error = NULL;

  if (message && GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    die (error->message);
  }
  return message != NULL;
}

static void
play_to_end (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  wait_for_end (pipeline, GST_CLOCK_TIME_NONE);
}

static void
pipeline_free (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

static GstBuffer *
last_frame (GstElement *pipeline)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GstSample) sample = NULL;
  GstVideoInfo info;
  GstVideoFrame from, to;

  g_object_get (sink, "last-sample", &sample, NULL);
  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));

  GstBuffer *copy = gst_buffer_new_allocate (NULL, info.size, NULL);
  if (!gst_video_frame_map (&from, &info, gst_sample_get_buffer (sample), GST_MAP_READ) ||
      !gst_video_frame_map (&to, &info, copy, GST_MAP_WRITE))
    die ("The last frame cannot be mapped");
  gst_video_frame_copy (&to, &from);
  gst_video_frame_unmap (&from);
  gst_video_frame_unmap (&to);
  return copy;
}

static void
check_picture (GstElement *pipeline, int seed, int width, int height)
{
  GstElement *source = pipeline_new (seed, width, height, 1, SINK);
  GstMapInfo map;

  play_to_end (source);
  g_autoptr (GstBuffer) expected = last_frame (source);
  g_autoptr (GstBuffer) got = last_frame (pipeline);
  gst_buffer_map (expected, &map, GST_MAP_READ);
  if (gst_buffer_memcmp (got, 0, map.data, map.size) != 0)
    die ("The picture is wrong");
  gst_buffer_unmap (expected, &map);
  pipeline_free (source);
}

static GstElement **
preroll (const char *job, int count, int width, int height, int n_frames)
{
  GstElement **pipelines = g_new (GstElement *, count);

  for (int i = 0; i < count; i++) {
    pipelines[i] = pipeline_new (i, width, height, n_frames, job);
    gst_element_set_state (pipelines[i], GST_STATE_PAUSED);
  }
  for (int i = 0; i < count; i++)
    gst_element_get_state (pipelines[i], NULL, NULL, GST_CLOCK_TIME_NONE);
  return pipelines;
}

/* Frames per second of all together, from when all have their first frame. */
static double
time_together (const char *job, int count, int width, int height, int n_frames)
{
  g_autofree GstElement **pipelines = preroll (job, count, width, height, n_frames + 1);
  double start = now ();
  for (int i = 0; i < count; i++)
    gst_element_set_state (pipelines[i], GST_STATE_PLAYING);
  for (int i = 0; i < count; i++)
    wait_for_end (pipelines[i], GST_CLOCK_TIME_NONE);
  double seconds = now () - start;

  for (int i = 0; i < count; i++) {
    check_picture (pipelines[i], i, width, height);
    pipeline_free (pipelines[i]);
  }
  return count * n_frames / seconds;
}

static void
print_use (const char *when)
{
  g_autofree char *statm = NULL;
  g_autofree char *device_memory = NULL;
  g_autoptr (GDir) descriptors = g_dir_open ("/proc/self/fd", 0, NULL);
  int n_descriptors = 0;

  while (g_dir_read_name (descriptors))
    n_descriptors++;
  g_file_get_contents ("/proc/self/statm", &statm, NULL, NULL);
  if (device_memory_command)
    g_spawn_command_line_sync (device_memory_command, &device_memory, NULL, NULL, NULL);
  printf ("  %s: host %.1f MiB, %d descriptors, device %s\n", when,
      g_ascii_strtod (strchr (statm, ' '), NULL) * getpagesize () / (1 << 20), n_descriptors,
      device_memory ? g_strstrip (device_memory) : "not measured");
}

static void
compare_with_one (const char *name, const char *job, int n_frames)
{
  double alone = time_together (job, 1, 1920, 1080, scaled (64 * n_frames));
  double together = time_together (job, 64, 1920, 1080, scaled (n_frames));

  printf ("  1080p, %s: one pipeline %.0f frames/s, 64 together %.0f\n", name, alone, together);
}

static void
many (void)
{
  compare_with_one ("host to host", THROUGH_HOST, 200);
  compare_with_one ("resident", RESIDENT, 1000);
}

static void
large (void)
{
  double usual = time_together (RESIDENT, 1, 3840, 2160, scaled (16000)) * 3840 * 2160;
  double huge = time_together (RESIDENT, 1, 16384, 8192, scaled (1000)) * 16384 * 8192;

  printf (
      "  a pixel takes %.2f ps at 3840x2160, and %.2f at 16384x8192\n", 1e12 / usual, 1e12 / huge);
}

static void
long_run (void)
{
  GstElement *pipeline = pipeline_new (0, 1920, 1080, scaled (1000000), RESIDENT);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  g_usleep (G_USEC_PER_SEC);
  print_use ("after a second");
  wait_for_end (pipeline, GST_CLOCK_TIME_NONE);
  printf ("  %d frames\n", scaled (1000000));
  print_use ("at the end");
  check_picture (pipeline, 0, 1920, 1080);
  pipeline_free (pipeline);
}

/* Beside one that stays, as on a server. */
static void
restarts (void)
{
  GstElement *resident = pipeline_new (0, 320, 240, 1, JOB " ! " SINK);
  const int count = scaled (1000);

  play_to_end (resident);
  for (int i = 1; i <= count; i++) {
    GstElement *pipeline = pipeline_new (0, 320, 240, 3, JOB " ! " SINK);

    play_to_end (pipeline);
    check_picture (pipeline, 0, 320, 240);
    pipeline_free (pipeline);
    if (i == count / 10 || i == count) {
      g_autofree char *when = g_strdup_printf ("after %d", i);

      print_use (when);
    }
  }
  pipeline_free (resident);
}

static double
cpu_seconds (void)
{
  struct rusage use;

  getrusage (RUSAGE_SELF, &use);
  return (double) (use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
      (double) (use.ru_utime.tv_usec + use.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

/* A sink that keeps to the clock is far slower than the source. */
static void
wait_together (int count)
{
  g_autofree GstElement **pipelines =
      preroll (JOB " ! cldownload ! queue ! fakevideosink", count, 1920, 1080, -1);

  for (int i = 0; i < count; i++)
    gst_element_set_state (pipelines[i], GST_STATE_PLAYING);
  g_usleep (2 * G_TIME_SPAN_SECOND);
  print_use ("after 2 s");

  double start = cpu_seconds ();
  g_usleep (5 * G_TIME_SPAN_SECOND);
  printf ("  %d of 1080p at 30 frames/s, downloaded: %.1f%% of a core\n", count,
      20 * (cpu_seconds () - start));
  print_use ("after 7 s");
  for (int i = 0; i < count; i++) {
    if (wait_for_end (pipelines[i], 0))
      die ("A stream has ended early");
    pipeline_free (pipelines[i]);
  }
}

static void
waiting (void)
{
  wait_together (1);
  wait_together (16);
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*run) (void);
  } scenarios[] = { { "many", many }, { "large", large }, { "long", long_run },
    { "restarts", restarts }, { "waiting", waiting } };
  const GOptionEntry entries[] = {
    { "scale", 0, 0, G_OPTION_ARG_DOUBLE, &scale, "Multiplies the counts", "FACTOR" },
    { "device-memory", 0, 0, G_OPTION_ARG_STRING, &device_memory_command,
        "Prints the device memory in use", "COMMAND" },
    { NULL },
  };
  g_autoptr (GOptionContext) options =
      g_option_context_new ("[many|large|long|restarts|waiting]...");
  g_autoptr (GError) error = NULL;
  int n_run = 0;

  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_add_group (options, gst_init_get_option_group ());
  if (!g_option_context_parse (options, &argc, &argv, &error))
    die (error->message);
  for (guint i = 0; i < G_N_ELEMENTS (scenarios); i++) {
    if (argc > 1 && !g_strv_contains ((const char *const *) argv + 1, scenarios[i].name))
      continue;
    printf ("%s\n", scenarios[i].name);
    scenarios[i].run ();
    fflush (stdout);
    n_run++;
  }
  if (n_run < argc - 1)
    die ("There is no such scenario; --help lists them");
  return 0;
}
