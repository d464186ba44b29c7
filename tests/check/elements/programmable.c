/* What users' kernels get besides their frame: params, includes, edits, RGB, and other frames. */
#include "support/support.h"

#include <gst/base/gstbasesrc.h>
#include <locale.h>

#define FRAME (GST_SECOND / 25)
#define KERNEL(arguments, value) \
  "kernel void k (write_only image2d_t dst" arguments ") {\n" \
  "  int2 at = (int2) (get_global_id (0), get_global_id (1));\n" \
  "  write_imagef (dst, at, " value ");\n}\n"
#define SRC ", read_only image2d_t src"
#define SHADE(arguments, codes) KERNEL (SRC arguments, "(" codes ") / 255.0f")

static Pipeline *
program_new (const char *element, const char *code)
{
  Pipeline *filter = filter_new ("%s name=p", element);

  g_object_set (pipeline_get (filter, "p"), "code", code, NULL);
  return filter;
}

static int
shade_after (Pipeline *filter, int shade, int width)
{
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), width, 8, NULL);

  picture_fill (input, 0, shade);
  filter_push (filter, 0, input, LAYOUT_DEFAULT);

  g_autoptr (Picture) output = filter_pull (filter);
  return SAMPLE (output, 0, 7, 7);
}

#define next_shade(filter) shade_after (filter, 0, 8)

static void
set_params (Pipeline *filter, const char *params)
{
  gst_util_set_object_arg (G_OBJECT (pipeline_get (filter, "p")), "params", params);
}

static const char typed_kernel[] =
    SHADE (", float gain, int count, uchar small, float3 colour, constant float3 *table, ulong big",
        "gain * count + small + colour.z + table[1].y + (big >> 60)");
#define TYPED_PARAMS \
  "p,gain=1.5,count=2,small=4,colour=<0,0,8>,table=<<0,0,0>,<0,16,0>>,big=(guint64)" \
  "2305843009213693953"

GST_START_TEST (test_params)
{
  g_autoptr (Pipeline) filter = program_new ("clprogram", typed_kernel);
  const char *threes[] = { "p,gain=3,count=1", "p,gain=1.0,count=3.0", "p,gain=(float)3,count=true",
    "p,gain=3/2,count=(uint)2" };

  /* Where there is such a locale, its decimal comma must not matter. */
  setlocale (LC_NUMERIC, "de_DE.UTF-8");
  set_params (filter, TYPED_PARAMS);
  fail_unless_equals_int (next_shade (filter), 33);
  for (guint i = 0; i < G_N_ELEMENTS (threes); i++) {
    set_params (filter, threes[i]);
    fail_unless_equals_int (next_shade (filter), 33);
  }
  set_params (filter, "p,table=<1,2,3,4,116,6,7,8,9>");
  fail_unless_equals_int (next_shade (filter), 133);
  setlocale (LC_NUMERIC, "C");
}
GST_END_TEST

static const char *const bad_params[][3] = { { "p,gian=1", "gian", "float gain" },
  { "p,count=1.5", "int count", "1.5" }, { "p,small=256", "uchar small", "256" },
  { "p,big=-1", "ulong big", "-1" }, { "p,gain=lots", "float gain", "lots" },
  { "p,colour=<1,2>", "float3 colour", "3 numbers" }, { "p,table=<1,2>", "table", "2 numbers" },
  { "p,src=1", "image2d_t src", "scalars" } };

GST_START_TEST (test_bad_params)
{
  g_autoptr (Pipeline) filter = program_new ("clprogram", typed_kernel);
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  set_params (filter, TYPED_PARAMS);
  set_params (filter, bad_params[__i__][0]);
  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  pipeline_expect_error (filter, bad_params[__i__][1], bad_params[__i__][2], NULL);
}
GST_END_TEST

GST_START_TEST (test_previous)
{
  g_autoptr (Pipeline) filter = program_new (
      "clprogram", KERNEL (", read_only image2d_t previous" SRC, "read_imagef (previous, at)"));
  GstPad *pad = pipeline_get (filter, "p")->sinkpads->data;

  fail_unless_equals_int (shade_after (filter, 10, 8), 10);
  fail_unless_equals_int (shade_after (filter, 20, 8), 10);
  fail_unless_equals_int (shade_after (filter, 30, 8), 20);
  fail_unless_equals_int (shade_after (filter, 40, 9), 40);

  g_autoptr (GstEvent) segment = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  gst_pad_send_event (pad, gst_event_new_flush_start ());
  gst_pad_send_event (pad, gst_event_new_flush_stop (FALSE));
  gst_pad_send_event (pad, g_steal_pointer (&segment));
  fail_unless_equals_int (shade_after (filter, 50, 9), 50);
}
GST_END_TEST

static Pipeline *
watcher_new (const char *name, const char *code)
{
  Pipeline *filter = filter_new ("clprogram name=p watch=true");

  g_object_set (pipeline_get (filter, "p"), "location", scratch_file (name, code, -1), NULL);
  return filter;
}

static void
await_shade (Pipeline *filter, int old, int wanted)
{
  for (int tries = 0, shade; (shade = next_shade (filter)) != wanted; tries++) {
    fail_unless (shade == old && tries < 3000, "the shade is %d, not %d", shade, wanted);
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  }
}

GST_START_TEST (test_includes_and_edits)
{
  scratch_file ("the inner.h", "\xef\xbb\xbf#pragma once\r\nconstant int inner = 3;\r\n", -1);
  scratch_file ("outer.h", "#include \"the inner.h\"\n#define OUTER 4", -1);
  g_autoptr (Pipeline) filter = watcher_new ("watched.cl",
      "#include \"outer.h\" // why\n # include \"the inner.h\"\n/*\n#include \"outer.h\"\n*/\n#if "
      "0\n#include \"absent.h\"\n#endif\n" SHADE ("", "inner + OUTER"));

  fail_unless_equals_int (next_shade (filter), 7);
  scratch_file ("outer.h", "#define OUTER 40", -1);
  await_shade (filter, 7, 43);

  scratch_file ("watched.cl", "#include \"outer.h\"\n\nbroken here", -1);
  for (int tries = 0; pipeline_count_warnings (filter, "watched.cl:3") == 0; tries++) {
    fail_unless (next_shade (filter) == 43 && tries < 3000, "no warning");
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  }
  g_usleep (300 * G_TIME_SPAN_MILLISECOND);
  fail_unless_equals_int (next_shade (filter), 43);
  fail_unless_equals_int (pipeline_count_warnings (filter, ""), 1);
  scratch_file ("watched.cl", SHADE ("", "99"), -1);
  await_shade (filter, 43, 99);
}
GST_END_TEST

/* Flat patches of 4×4 pixels, whose middles chroma subsampling leaves alone. */
static Picture *
patches_new (GstVideoFormat format, const char *fields)
{
  g_autoptr (Picture) colours = picture_new_random (FORMAT (RGB), 6, 4, NULL, 1);
  Picture *picture = picture_new (format, 48, 32, fields);

  FOR_EACH_SAMPLE (picture, c, x, y) {
    double rgb[3];

    for (int k = 0; k < 3; k++)
      rgb[k] = 0.1 +
          0.8 *
              SAMPLE (colours, k, (x << picture->info.finfo->w_sub[c]) / 8,
                  (y << picture->info.finfo->h_sub[c]) / 8) /
              255;
    colour_encode (&picture->info, rgb, rgb);
    SAMPLE (picture, c, x, y) = c == COMPONENT_ALPHA ? picture_max (picture, c) : round (rgb[c]);
  }
  return picture;
}

GST_START_TEST (test_sampling_as_rgb)
{
  g_autoptr (Pipeline) filter =
      program_new ("clprogram sampling=rgb", KERNEL (SRC, "read_imagef (src, at).yzxw"));
  g_autoptr (Picture) input = patches_new (representative_formats[__i__],
      (const char *[]){
          "colorimetry=bt709", "colorimetry=1:4:5:1", "colorimetry=bt2020", NULL, NULL }[__i__]);
  g_autoptr (Picture) expected = picture_copy (input);

  FOR_EACH_SAMPLE (expected, c, x, y) {
    const GstVideoFormatInfo *format = input->info.finfo;
    int u = x << format->w_sub[c], v = y << format->h_sub[c];
    double rgb[3];

    for (int k = 0; k < 3; k++)
      rgb[k] = SAMPLE (input, k, u >> format->w_sub[k], v >> format->h_sub[k]);
    colour_decode (&input->info, rgb, rgb);
    colour_encode (&input->info, (double[]){ rgb[1], rgb[2], rgb[0] }, rgb);
    if (c != COMPONENT_ALPHA)
      SAMPLE (expected, c, x, y) = u % 8 / 2 % 3 && v % 8 / 2 % 3 ? rgb[c] : NAN;
  }
  filter_push (filter, 0, input, LAYOUT_CROPPED);
  g_autoptr (Picture) output = filter_pull (filter);
  assert_pictures_close (output, expected, 0.6, "rotated channels");
}
GST_END_TEST

static const char mixing_kernel[] = KERNEL (SRC ", read_only image2d_t b, read_only image2d_t c",
    "(float4) (read_imagef (src, at).x, read_imagef (b, get_image_dim (b) - 1).y, read_imagef (c, "
    "(int2) 0).z, 1)");

GST_START_TEST (test_mixer_with_other_formats_and_sizes)
{
  g_autoptr (Pipeline) filter =
      program_new (__i__ ? "clprogrammixer sampling=rgb" : "clprogrammixer", mixing_kernel);
  g_autoptr (Picture) main = picture_new_random (FORMAT (RGBA), 20, 10, NULL, 1);
  g_autoptr (Picture) second = picture_new_random (FORMAT (BGR), 7, 30, NULL, 2);
  g_autoptr (Picture) third = picture_new (FORMAT (I420), 4, 4, "colorimetry=1:3:5:1");

  for (int c = 0; c < 3; c++)
    picture_fill (third, c, c ? 128 : 77);
  filter_add_input (filter, "input_10");
  filter_add_input (filter, "input_9");
  filter_push (filter, 0, main, LAYOUT_DEFAULT);
  filter_push (filter, 1, third, LAYOUT_PADDED);
  filter_push (filter, 2, second, LAYOUT_CROPPED);
  if (!__i__) {
    pipeline_expect_error (filter, "I420", "RGBA", "sampling=rgb", NULL);
    return;
  }

  g_autoptr (Picture) output = filter_pull (filter);
  picture_fill (main, 1, SAMPLE (second, 1, 6, 29));
  picture_fill (main, 2, 77);
  picture_fill (main, COMPONENT_ALPHA, 255);
  assert_pictures_equal (output, main, "three inputs");
}
GST_END_TEST

static void
expect_source_frame (Pipeline *pipeline, int number)
{
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
  g_autoptr (Picture) picture = picture_from_sample (sample);

  /* A live source adds the time at which it started. */
  if (!gst_base_src_is_live (GST_BASE_SRC (pipeline_get (pipeline, "p"))))
    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), number * FRAME);
  for (int c = 0; c < 3; c++)
    fail_unless_equals_int (SAMPLE (picture, c, 3, 3), 2 * number + c);
}

GST_START_TEST (test_source)
{
  g_autoptr (Pipeline) pipeline = pipeline_new (
      "clprogramsrc name=p is-live=%d ! video/x-raw,format=I420,framerate=25/1,width=9,height=7 ! "
      "appsink name=out sync=false max-buffers=1",
      __i__);

  pipeline_share_context (pipeline);
  g_object_set (pipeline_get (pipeline, "p"), "code",
      KERNEL (", unsigned int n, float time, int plane", "(n + 25 * time + plane) / 255"), NULL);
  for (int number = 0; number < 3; number++)
    expect_source_frame (pipeline, number);
  fail_unless (gst_element_seek_simple (pipeline_bin (pipeline), GST_FORMAT_TIME,
                   GST_SEEK_FLAG_FLUSH, 50 * FRAME + 5) != __i__);
  expect_source_frame (pipeline, __i__ ? 3 : 50);
}
GST_END_TEST

static Suite *
programmable_suite (void)
{
  Suite *suite = suite_create ("programmable");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, test_params);
  tcase_add_loop_test (tcase, test_bad_params, 0, G_N_ELEMENTS (bad_params));
  tcase_add_test (tcase, test_previous);
  tcase_add_test (tcase, test_includes_and_edits);
  tcase_add_loop_test (tcase, test_sampling_as_rgb, 0, 5);
  tcase_add_loop_test (tcase, test_mixer_with_other_formats_and_sizes, 0, 2);
  tcase_add_loop_test (tcase, test_source, 0, 2);
  return suite;
}

GST_CHECK_MAIN (programmable)
