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

/* Runs @check with its frames in the memory of this @way. */
static Run *
run_in_memory (guint way, Check check, Difference *difference)
{
  g_autofree gchar *before = g_strdup_printf (
      "%s name=first ! video/x-raw(memory:%s)", ways[way].upload, ways[way].memory);
  g_autofree gchar *after = g_strdup_printf (
      "%s ! video/x-raw(memory:%s) ! %s", check.properties, ways[way].memory, ways[way].download);

  check.before = before;
  check.properties = after;
  check.inputs[0] = (Input){ "sink", "format=NV12", noise };
  check.n_frames = check.n_outputs = 8;
  return check_run (&check, difference);
}

/* Nothing here can make such memory, or the stock elements are missing or fail without ours too. */
static gboolean
is_unavailable (guint way, const Run *run)
{
  Difference difference;

  if (way == 0 || !run->error || run->is_stuck)
    return FALSE;
  if (g_str_has_prefix (ways[way].upload, "cl"))
    return g_error_matches (run->error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND);

  g_autoptr (Run) control = run_in_memory (
      way, (Check){ "identity", NULL, "", .output = "format=NV12", noise }, &difference);
  return control->error != NULL;
}

static gboolean
try_way (guint way)
{
  const Check check = { "cltranspose", NULL, "dir=clock", .output = TURNED, turned_noise };
  g_autoptr (GstStructure) stats = NULL;
  Difference difference;

  g_autoptr (Run) run = run_in_memory (way, check, &difference);
  if (is_unavailable (way, run)) {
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
