/* Trying each way of sharing frames on this machine.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "report.h"

#include "check.h"

static const struct {
  const gchar *name, *upload, *memory, *download;
} ways[] = {
  { "system memory", "queue", "SystemMemory", "queue" },
  { "va plugin", "vapostproc", "VAMemory", "vapostproc" },
  { "gstreamer-vaapi", "vaapipostproc", "VASurface", "vaapipostproc" },
  { "DMA-BUF", "clconvert", "DMABuf", "cldownload" },
  { "CUDA", "cudaupload", "CUDAMemory", "cudadownload" },
  { "Direct3D 11", "d3d11upload", "D3D11Memory", "d3d11download" },
};

/* The stock elements are missing or fail, or nothing here can make such memory. */
static gboolean
is_unavailable (const Run *run)
{
  return run->error && !run->is_stuck &&
      (!run->is_its_error ||
          g_error_matches (run->error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND));
}

static gboolean
try_way (guint way)
{
  g_autofree gchar *before = g_strdup_printf (
      "%s name=first ! video/x-raw(memory:%s)", ways[way].upload, ways[way].memory);
  g_autofree gchar *after = g_strdup_printf (
      "dir=clock ! video/x-raw(memory:%s) ! %s", ways[way].memory, ways[way].download);
  const Check check = { "cltranspose", NULL, after, { { "sink", "format=NV12", noise } }, TURNED,
    turned_noise, 0, .n_frames = 8, .n_outputs = 8, .before = before };
  g_autoptr (GstStructure) stats = NULL;
  Difference difference;

  g_autoptr (Run) run = check_run (&check, &difference);
  if (way > 0 && is_unavailable (run)) {
    g_print ("not available: ");
    print_message (run->error);
    return TRUE;
  }
  if (!run->error) {
    g_object_get (run->element, "stats", &stats, NULL);
    g_print ("in: %s, out: %s, on %s: ", gst_structure_get_string (stats, "input-path"),
        gst_structure_get_string (stats, "output-path"),
        gst_structure_get_string (stats, "device"));
  }

  gboolean is_right = print_verdict (run, &difference);
  if (run->warning) {
    g_print ("  %20s ", "");
    print_message (run->warning);
  }
  return is_right;
}

void
report_memories (Report *report)
{
  report->heading = "Kinds of memory, through cltranspose";
  for (guint way = 0; way < G_N_ELEMENTS (ways); way++) {
    if (report_start_line (report, ways[way].name, ""))
      report->n_failures += !try_way (way);
  }
}
