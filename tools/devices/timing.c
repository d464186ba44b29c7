/* Timing the main jobs.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "report.h"

#include "check.h"

#define SPAN (G_TIME_SPAN_SECOND / 2)
/* Enough to keep the device busy, and to fill a deinterlacer's window. */
#define FRAMES_IN_FLIGHT 4

#define HD ",width=1920,height=1080"
#define UHD ",width=3840,height=2160"
#define ON_DEVICE "video/x-raw(memory:CLMemory)"

typedef struct {
  const gchar *name, *detail;
  const gchar *input;
  Pattern pattern;
  const gchar *line; /* whose first element is named "e" */
  gboolean is_on_host, has_logo;
} Job;

static const Job jobs[] = {
  { "transpose", "1080p NV12", NV12 HD, noise, "cltranspose name=e ! " ON_DEVICE },
  { "convert", "1080p NV12 to RGBA", NV12 HD, noise, "clconvert name=e ! " ON_DEVICE "," RGBA },
  { "scale", "2160p to 1080p NV12", NV12 UHD, noise, "clconvert name=e ! " ON_DEVICE HD },
  { "tone map", "2160p HDR10 to NV12", HDR10 UHD, hdr_patches,
      "cltonemap name=e peak=1000 ! " ON_DEVICE "," NV12 },
  { "overlay", "a logo on 1080p NV12", NV12 HD, noise, "cloverlay name=e ! " ON_DEVICE,
      .has_logo = TRUE },
  { "deinterlace", "1080i NV12, bwdif", NV12 HD ",interlace-mode=interleaved", noise,
      "cldeinterlace name=e fields=top ! " ON_DEVICE },
  { "blur", "1080p NV12, gaussian", NV12 HD, noise, "clblur name=e ! " ON_DEVICE },
  { "transpose", "1080p, host to host", NV12 HD, noise, "cltranspose name=e ! video/x-raw",
      .is_on_host = TRUE },
};

static GstSample *
draw (const gchar *fields, Pattern pattern)
{
  g_autoptr (GstCaps) caps = caps_with (fields);
  GstVideoInfo info;

  gst_video_info_from_caps (&info, caps);

  g_autoptr (GstBuffer) buffer = pattern_draw (pattern, &info, 0);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

static void
push_copy (Run *run, GstElement *source, GstSample *sample, gint frame)
{
  run_push (run, source, gst_buffer_copy (gst_sample_get_buffer (sample)), frame);
}

/* Takes @sample. A failure becomes that of @run. */
static GstSample *
upload (Run *run, GstSample *sample)
{
  g_autoptr (GstSample) on_host = sample;
  g_autoptr (Run) uploader = run_new ("clupload name=e");
  GstElement *source = run_add_source (uploader, "e", "sink", gst_sample_get_caps (on_host));

  run_start (uploader);
  push_copy (uploader, source, on_host, 0);
  run_push (uploader, source, NULL, 0);

  GstSample *uploaded = run_pull (uploader);
  if (!uploaded)
    run_fail (run, "%s", uploader->error ? uploader->error->message : "The upload gave no frame");
  return uploaded;
}

/* Only a map waits until the device has made the frame. */
static void
wait_for (Run *run, GstSample *sample)
{
  GstMapInfo map;

  if (gst_buffer_map (gst_sample_get_buffer (sample), &map, GST_MAP_READ))
    gst_buffer_unmap (gst_sample_get_buffer (sample), &map);
  else
    run_fail (run, "The output cannot be mapped");
}

/* Milliseconds for each frame. The first ones wait for builds and allocations, and do not count. */
static gdouble
measure (Run *run, GstElement *source, GstSample *input, gboolean maps_all)
{
  gint64 start = 0;

  for (gint frame = 0; frame < FRAMES_IN_FLIGHT; frame++)
    push_copy (run, source, input, frame);
  for (gint frame = 0;; frame++) {
    g_autoptr (GstSample) output = run_pull (run);
    gboolean is_last = frame >= 2 * FRAMES_IN_FLIGHT && g_get_monotonic_time () - start > SPAN;

    if (!output) {
      run_fail (run, "The stream ended early");
      return 0;
    }
    push_copy (run, source, input, frame + FRAMES_IN_FLIGHT);
    if (frame <= FRAMES_IN_FLIGHT || is_last || maps_all)
      wait_for (run, output);
    if (frame <= FRAMES_IN_FLIGHT)
      start = g_get_monotonic_time ();
    if (is_last)
      return (g_get_monotonic_time () - start) / 1e3 / (frame - FRAMES_IN_FLIGHT);
  }
}

static gdouble
time_job (Run *run, const Job *job)
{
  g_autoptr (GstSample) input = draw (job->input, job->pattern);
  g_autoptr (GstSample) logo = job->has_logo ? draw (RGBA ",framerate=0/1", noise) : NULL;

  if (!job->is_on_host)
    input = upload (run, input);
  if (!input)
    return 0;

  GstElement *source = run_add_source (run, "e", "sink", gst_sample_get_caps (input));
  GstElement *logo_source =
      logo ? run_add_source (run, "e", "overlay_0", gst_sample_get_caps (logo)) : NULL;

  run_start (run);
  if (logo) {
    push_copy (run, logo_source, logo, 0);
    run_push (run, logo_source, NULL, 0);
  }
  return measure (run, source, input, job->is_on_host);
}

void
report_times (Report *report)
{
  report->heading = "Times for a frame that stays on the device, unless a line says otherwise";
  for (const Job *job = jobs; job < jobs + G_N_ELEMENTS (jobs); job++) {
    if (!report_start_line (report, job->name, job->detail))
      continue;

    g_autoptr (Run) run = run_new ("%s", job->line);
    gdouble milliseconds = time_job (run, job);

    if (run->error) {
      report->n_failures++;
      g_print ("FAILED: ");
      print_message (run->error);
    } else {
      g_print ("%8.3f ms  %7.0f frames/s\n", milliseconds, 1e3 / milliseconds);
    }
  }
}
