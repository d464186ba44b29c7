/* A check: known frames go through an element, and what comes out is compared with a formula.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "check.h"

GstCaps *
caps_with (const gchar *fields)
{
  /* Of two fields with one name, the later counts. */
  g_autofree gchar *text = g_strdup_printf (
      "video/x-raw,width=%d,height=%d,framerate=%d/1,%s", WIDTH, HEIGHT, FRAME_RATE, fields);

  return gst_caps_from_string (text);
}

static Run *
build (const Check *check)
{
  g_autoptr (GstCaps) output = caps_with (check->output);
  g_autofree gchar *caps = gst_caps_to_string (output);
  g_autofree gchar *before =
      check->before ? g_strdup_printf ("%s ! ", check->before) : g_strdup ("");

  return run_new ("%s%s name=e %s ! %s", before, check->stand_in ? check->stand_in : check->element,
      check->properties, caps);
}

static void
feed (Run *run, const Check *check)
{
  GstElement *sources[G_N_ELEMENTS (check->inputs)];
  GstVideoInfo infos[G_N_ELEMENTS (check->inputs)];
  guint count = 0;

  for (; count < G_N_ELEMENTS (sources) && check->inputs[count].pad; count++) {
    g_autoptr (GstCaps) caps = caps_with (check->inputs[count].fields);
    const gchar *target = count == 0 && check->before ? "first" : "e";

    gst_video_info_from_caps (&infos[count], caps);
    sources[count] = run_add_source (run, target, check->inputs[count].pad, caps);
  }
  if (check->set_up && !run->error)
    check->set_up (run);
  run_start (run);

  for (guint i = 0; i < count; i++) {
    for (gint frame = 0; frame < MAX (check->n_frames, 1); frame++) {
      GstBuffer *buffer = pattern_draw (check->inputs[i].pattern, &infos[i], frame);

      if (i == 0 && check->annotate)
        check->annotate (run, buffer);
      run_push (run, sources[i], buffer, frame);
    }
    run_push (run, sources[i], NULL, 0);
  }
}

Run *
check_run (const Check *check, Difference *difference)
{
  Run *run = build (check);
  gint count = 0;

  *difference = (Difference){ 0 };
  feed (run, check);
  for (GstSample *sample; (sample = run_pull (run)); gst_sample_unref (sample)) {
    if (!pattern_compare (check->expected, check->tolerance, sample, count++, difference))
      run_fail (run, "The output cannot be mapped");
  }
  if (count != MAX (check->n_outputs, 1))
    run_fail (run, "%d frames came out, and not %d", count, MAX (check->n_outputs, 1));
  if (difference->n_compared == 0)
    run_fail (run, "No sample was compared");
  return run;
}

gboolean
print_verdict (const Run *run, const Difference *difference)
{
  const Spot *at = &difference->worst;

  if (run->error) {
    g_print ("FAILED: ");
    print_message (run->error);
  } else if (difference->n_wrong > 0) {
    g_print ("WRONG: %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT
             " samples; the worst is %g for %.1f, at (%d, %d) of component %d in frame %d\n",
        difference->n_wrong, difference->n_compared, difference->worst_value,
        difference->worst_expected, at->x, at->y, at->c, at->frame);
  } else {
    g_print ("right\n");
  }
  return !run->error && difference->n_wrong == 0;
}
