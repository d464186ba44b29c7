/* What users' kernels get besides their frame: params, RGB, groups, and other frames. */
#include "programs.h"

#include <gst/base/gstbasesrc.h>
#include <gst/controller/controller.h>
#include <locale.h>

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

  set_params (filter, TYPED_PARAMS);
  set_params (filter, bad_params[__i__][0]);
  expect_error (filter, bad_params[__i__][1], bad_params[__i__][2]);
}
GST_END_TEST

GST_START_TEST (test_long_value_gives_a_short_error)
{
  g_autoptr (Pipeline) filter = program_new ("clprogram", SHADE (", float gain", "gain"));
  g_autofree char *text = g_strnfill (500000, 'x');
  g_autoptr (GstStructure) params = gst_structure_new ("p", "gain", G_TYPE_STRING, text, NULL);

  g_object_set (pipeline_get (filter, "p"), "params", params, NULL);
  expect_error (filter, "hold xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…", NULL);
}
GST_END_TEST

/* PoCL renames `step` and `mix`, which are built-in functions too. */
GST_START_TEST (test_typedefs_and_names_of_functions)
{
  g_autoptr (Pipeline) filter =
      program_new ("clprogram kernel=mix params=\"p,step=1.5,ink=<0,0,4>,row=<0,8>\"",
          "#if 0\ntypedef int real;\n#else\ntypedef float real;\n#endif\n"
          "typedef real seconds; typedef uchar3 Ink; typedef struct { int i; } Pair;\n" PASS (
              "other", "global Pair *pair", "")
              PASS ("mix", WRITES ("dst") ", real step, Ink ink, constant real *row, seconds time",
                  "write_imagef (dst, at, (2 * step + ink.z + row[1] + 25 * time) / 255)"));

  fail_unless_equals_int (next_shade (filter), 15);
  fail_unless_equals_int (next_shade (filter), 16);
  pipeline_set_state (filter, GST_STATE_NULL);
  g_object_set (pipeline_get (filter, "p"), "kernel", "other", "params", NULL, NULL);
  gst_util_set_object_arg (G_OBJECT (pipeline_get (filter, "p")), "results", "r,pair=1");
  expect_error (filter, "pair", "scalars or vectors");
}
GST_END_TEST

GST_START_TEST (test_arrays_of_any_length)
{
  g_autoptr (Pipeline) filter = program_new ("clprogram params=\"p,count=0,all=<>,few=<>\"",
      SHADE (", int count, global const int *all, constant float *few",
          "count ? all[count - 1] % 256 : 7"));
  g_autoptr (GString) text = g_string_new ("p,count=200000,all=<0");

  fail_unless_equals_int (next_shade (filter), 7);
  for (int i = 1; i < 200000; i++)
    g_string_append_printf (text, ",%d", i);
  set_params (filter, g_string_append_c (text, '>')->str);
  fail_unless_equals_int (next_shade (filter), 199999 % 256);
}
GST_END_TEST

GST_START_TEST (test_controlled_params)
{
  g_autoptr (Pipeline) filter =
      program_new (__i__ ? "clprogrammixer params=p,gain=0,n_steps=0,base=1 params::base=100"
                         : "clprogram params=p,gain=0,n_steps=0,base=1 params::base=100",
          SHADE (", float gain, int n_steps, int base", "gain + n_steps + base"));
  g_autoptr (GstObject) values = GST_OBJECT (
      gst_child_proxy_get_child_by_name (GST_CHILD_PROXY (pipeline_get (filter, "p")), "params"));
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();
  double gain;

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 0, 0);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 10 * FRAME, 12);
  gst_object_add_control_binding (
      values, gst_direct_control_binding_new_absolute (values, "gain", ramp));
  gst_object_add_control_binding (
      values, gst_direct_control_binding_new_absolute (values, "n_steps", ramp));
  for (int frame = 0; frame < 6; frame++)
    fail_unless_equals_int (next_shade (filter), 100 + 2 * round (1.2 * frame));
  gst_child_proxy_get (GST_CHILD_PROXY (pipeline_get (filter, "p")), "params::gain", &gain, NULL);
  fail_unless_equals_float (gain, 6);
  fail_unless_equals_int (pipeline_count_warnings (filter, ""), 0);
}
GST_END_TEST

/* Each group of 8×4 turns its tile by half a turn. Nothing keeps a work item from writing outside.
 */
#define TURNED_TILE(arguments, declaration) \
  PASS ("k", WRITES ("dst") SRC arguments, \
      declaration "int i = get_local_id (1) * 8 + get_local_id (0);" \
                  "tile[i] = read_imagef (src, min (at, get_image_dim (src) - 1)); barrier " \
                  "(CLK_LOCAL_MEM_FENCE);" \
                  "write_imagef (dst, at, tile[31 - i])")

static const char *const grouped[][2] = {
  { "clprogram group-size=2x2",
      "__attribute__ ((reqd_work_group_size (8, 4, 1))) " TURNED_TILE (
          "", "local float4 tile[32];") },
  { "clprogram group-size=8x4", TURNED_TILE (", local float4 *tile", "") },
  { "clprogram group-size=8x4 sizes=s,tile=40", TURNED_TILE (", local float4 *tile", "") },
};

GST_START_TEST (test_groups_at_every_size)
{
  g_autoptr (Pipeline) filter = program_new (grouped[__i__][0], grouped[__i__][1]);
  const int sizes[][2] = { { 1, 1 }, { 37, 21 }, { 1920, 1080 } };

  for (guint i = 0; i < (__i__ ? 2 : 3); i++) {
    g_autoptr (Picture) input =
        picture_new_random (FORMAT (I420), sizes[i][0], sizes[i][1], NULL, 1);
    g_autoptr (Picture) expected = picture_copy (input);
    g_autoptr (Picture) output = next_picture (filter, input);

    FOR_EACH_SAMPLE (expected, c, x, y)
      SAMPLE (expected, c, x, y) = picture_clamped (input, c, x ^ 7, y ^ 3);
    assert_pictures_equal (output, expected, "turned tiles");
  }
}
GST_END_TEST

GST_START_TEST (test_groups_that_cannot_be)
{
  const char *const cases[][3] = { { "clprogram group-size=wide", "group-size", "16x8" },
    { "clprogram group-size=999x999", "999x999", "too large" },
    { "clprogram", "tile", "group-size" },
    { "clprogram group-size=8x4 sizes=s,tile=99999999", "tile", "not 99999999" } };
  g_autoptr (Pipeline) filter = program_new (cases[__i__][0], grouped[1][1]);

  expect_error (filter, cases[__i__][1], cases[__i__][2]);
}
GST_END_TEST

GST_START_TEST (test_previous)
{
  g_autoptr (Pipeline) filter = program_new (
      "clprogram", KERNEL (", read_only image2d_t previous" SRC, "read_imagef (previous, at)"));

  fail_unless_equals_int (shade_after (filter, 10, 8), 10);
  fail_unless_equals_int (shade_after (filter, 20, 8), 10);
  fail_unless_equals_int (shade_after (filter, 30, 8), 20);
  fail_unless_equals_int (shade_after (filter, 40, 9), 40);
  flush (filter);
  fail_unless_equals_int (shade_after (filter, 50, 9), 50);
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

GST_START_TEST (test_output_of_another_format)
{
  g_autoptr (Pipeline) filter = program_new ("clprogram sampling=rgb ! video/x-raw,format=BGRx",
      KERNEL (SRC, "read_imagef (src, at).yzxw"));
  g_autoptr (Picture) input = patches_new (FORMAT (Y444), "colorimetry=bt709");
  g_autoptr (Picture) expected = picture_new (FORMAT (BGRx), 48, 32, NULL);
  g_autoptr (Picture) output = next_picture (filter, input);

  FOR_EACH_SAMPLE (expected, c, x, y) {
    double rgb[3] = { SAMPLE (input, 0, x, y), SAMPLE (input, 1, x, y), SAMPLE (input, 2, x, y) };

    colour_decode (&input->info, rgb, rgb);
    SAMPLE (expected, c, x, y) = 255 * rgb[(c + 1) % 3];
  }
  assert_pictures_close (output, expected, 0.65, "rotated channels");

  /* The formats stay, and the kernel gets the output's one plane. */
  gst_util_set_object_arg (G_OBJECT (pipeline_get (filter, "p")), "sampling", "planes");
  g_autoptr (Picture) by_planes = next_picture (filter, input);
  assert_pictures_close (by_planes, expected, 0.65, "by planes");
}
GST_END_TEST

GST_START_TEST (test_sdr_output_of_hdr)
{
  const char *sdr = "video/x-raw,format=RGBA64_LE,colorimetry=1:1:5:1";
  g_autofree char *fragment = g_strconcat ("clprogram sampling=rgb ! ", sdr, NULL);
  g_autoptr (Pipeline) filter = program_new (fragment, KERNEL (SRC, "read_imagef (src, at)"));
  g_autoptr (Picture) input = patches_new (FORMAT (Y444_10LE), "colorimetry=bt2100-pq");
  g_autoptr (Picture) expected = filter_picture (input, LAYOUT_DEFAULT, "clconvert ! %s", sdr);
  g_autoptr (Picture) output = next_picture (filter, input);

  assert_pictures_close (output, expected, 1, "as clconvert maps tones");
}
GST_END_TEST

/* What is before the element, and after it. */
static const char *const converters[][2] = { { "identity", "videoconvert" },
  { "videoconvert", "identity" }, { "clconvert", "identity" }, { "clconvert", "clconvert" } };

GST_START_TEST (test_converters_do_the_converting)
{
  g_autoptr (Pipeline) filter =
      filter_new ("%s ! clprogram name=p sampling=rgb ! %s ! video/x-raw,format=RGBA",
          converters[__i__][0], converters[__i__][1]);
  g_autoptr (Picture) input = patches_new (FORMAT (NV12), "colorimetry=1:4:5:1,chroma-site=mpeg2");
  GstElement *element = pipeline_get (filter, "p");

  g_object_set (element, "code", KERNEL (SRC, "read_imagef (src, at)"), NULL);
  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  picture_free (filter_pull (filter));
  g_autoptr (GstCaps) incaps = gst_pad_get_current_caps (element->sinkpads->data);
  g_autoptr (GstCaps) outcaps = gst_pad_get_current_caps (element->srcpads->data);
  GstVideoInfo in = video_info_of (incaps), out = video_info_of (outcaps);
  fail_unless (gst_video_info_is_equal (&in, &out), "%s", gst_caps_to_string (outcaps));
}
GST_END_TEST

GST_START_TEST (test_data_pad_keeps_its_values)
{
  g_autoptr (Pipeline) filter = program_new (
      "clprogrammixer sampling=rgb", KERNEL (SRC READS ("map"), "read_imagef (map, at)"));
  g_autoptr (Picture) hdr = picture_new (FORMAT (RGBA64_LE), 8, 8, "colorimetry=1:1:14:7");
  g_autoptr (Picture) map = picture_new_random (FORMAT (RGBA), 8, 8, NULL, 1);

  filter_add_input (filter, "input_0");
  gst_child_proxy_set (GST_CHILD_PROXY (pipeline_get (filter, "p")), "input_0::data", __i__, NULL);
  filter_push (filter, 1, map, LAYOUT_DEFAULT);
  g_autoptr (Picture) output = next_picture (filter, hdr);
  FOR_EACH_SAMPLE (hdr, c, x, y)
    SAMPLE (hdr, c, x, y) = 257 * SAMPLE (map, c, x, y);
  if (__i__)
    assert_pictures_equal (output, hdr, "a map");
  else
    fail_unless (picture_psnr (output, hdr, 0) < 20, "a picture is converted");
}
GST_END_TEST

GST_START_TEST (test_linked_input_comes_before_a_special_name)
{
  g_autoptr (Pipeline) filter = program_new ("clprogrammixer",
      __i__ ? KERNEL (SRC READS ("previous"), "read_imagef (previous, at)")
            : KERNEL (SRC READS ("previous_output"), "read_imagef (previous_output, at)"));
  g_autoptr (Picture) other = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  picture_fill (other, 0, 77);
  filter_push (filter, filter_add_input (filter, "input_0"), other, LAYOUT_DEFAULT);
  fail_unless_equals_int (shade_after (filter, 10, 8), 77);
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
  tcase_add_test (tcase, test_long_value_gives_a_short_error);
  tcase_add_test (tcase, test_typedefs_and_names_of_functions);
  tcase_add_test (tcase, test_arrays_of_any_length);
  tcase_add_loop_test (tcase, test_controlled_params, 0, 2);
  tcase_add_loop_test (tcase, test_groups_at_every_size, 0, G_N_ELEMENTS (grouped));
  tcase_add_loop_test (tcase, test_groups_that_cannot_be, 0, 4);
  tcase_add_test (tcase, test_previous);
  tcase_add_loop_test (tcase, test_sampling_as_rgb, 0, 5);
  tcase_add_test (tcase, test_output_of_another_format);
  tcase_add_test (tcase, test_sdr_output_of_hdr);
  tcase_add_loop_test (tcase, test_converters_do_the_converting, 0, G_N_ELEMENTS (converters));
  tcase_add_loop_test (tcase, test_data_pad_keeps_its_values, 0, 2);
  tcase_add_loop_test (tcase, test_linked_input_comes_before_a_special_name, 0, 2);
  tcase_add_loop_test (tcase, test_mixer_with_other_formats_and_sizes, 0, 2);
  tcase_add_loop_test (tcase, test_source, 0, 2);
  return suite;
}

GST_CHECK_MAIN (programmable)
