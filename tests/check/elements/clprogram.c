/* clprogram: what a user's kernel sees, how it is chosen, and what is said when it cannot run. */
#include "support/support.h"

/* OpenCL lets write_imagef be 0.6 off, and a 16-bit image in between adds a little. */
#define TOLERANCE 0.65

#define PRELUDE \
  "constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | " \
  "CLK_ADDRESS_CLAMP_TO_EDGE;\n" \
  "#define HERE (int2) (get_global_id (0), get_global_id (1))\n" \
  "#define DST write_only image2d_t dst\n" \
  "#define SRC read_only image2d_t src\n"

#define COPY_KERNEL \
  PRELUDE "kernel void copy (DST, SRC) { write_imagef (dst, HERE, read_imagef (src, nearest, " \
          "HERE)); }\n"

/* A kernel that adds @codes to each 8-bit sample. */
#define ADDING_KERNEL(name, arguments, codes) \
  "kernel void " name " (" arguments \
  ") { write_imagef (dst, HERE, read_imagef (src, nearest, HERE) + (" codes ") / 255.0f); }\n"

static Pipeline *
program_new (const char *code, const char *rest)
{
  Pipeline *filter = filter_new ("clprogram name=p %s", rest);

  g_object_set (pipeline_get (filter, "p"), "code", code, NULL);
  return filter;
}

static void
push_black (Pipeline *filter)
{
  g_autoptr (Picture) black = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  filter_push (filter, 0, black, LAYOUT_DEFAULT);
}

/* What an ADDING_KERNEL adds to the next frame. */
static int
next_addend (Pipeline *filter)
{
  push_black (filter);

  g_autoptr (Picture) output = filter_pull (filter);
  return SAMPLE (output, 0, 7, 7);
}

/* Shows the size of both images, the plane's number, the order of the channels and the alpha. */
static const char probe_kernel[] = PRELUDE
    "kernel void probe (DST, SRC, int plane) {\n"
    "  int2 size = (int2) (get_global_size (0), get_global_size (1));\n"
    "  float4 value = read_imagef (src, nearest, size - 1 - HERE);\n"
    "  value = value * value.w / 2 + 0.1f * plane + (float4) (0.01f, 0.03f, 0.07f, 0.15f);\n"
    "  bool sized = all (size == get_image_dim (src)) && all (size == get_image_dim (dst)) &&\n"
    "    size.x == get_image_width (src) && size.y == get_image_height (src);\n"
    "  write_imagef (dst, HERE, sized ? value : 0);\n"
    "}\n";

static Picture *
reference_probe (const Picture *input)
{
  const double channel_marks[] = { 0.01, 0.03, 0.07, 0.15 };
  gboolean rgb = GST_VIDEO_INFO_IS_RGB (&input->info);
  gboolean chroma_in_pairs = !rgb && GST_VIDEO_INFO_N_PLANES (&input->info) == 2;
  Picture *output = picture_copy (input);

  FOR_EACH_SAMPLE (output, c, x, y) {
    int channel = rgb ? c : chroma_in_pairs && c == 2;
    int plane = c - channel;
    int u = input->width[c] - 1 - x, v = input->height[c] - 1 - y;
    double value = SAMPLE (input, c, u, v) / 2;

    if (rgb && input->n_components > COMPONENT_ALPHA)
      value *= SAMPLE (input, COMPONENT_ALPHA, u, v) / picture_max (input, COMPONENT_ALPHA);
    SAMPLE (output, c, x, y) =
        value + (0.1 * plane + channel_marks[channel]) * picture_max (input, c);
  }
  return output;
}

GST_START_TEST (test_every_format)
{
  g_autoptr (Pipeline) filter = program_new (probe_kernel, "");

  for (Layout layout = 0; layout < N_LAYOUTS; layout++) {
    g_autoptr (Picture) input = picture_new_random (all_formats[__i__], 37, 21, NULL, 1 + layout);
    g_autoptr (Picture) expected = reference_probe (input);

    filter_push (filter, 0, input, layout);
    g_autoptr (Picture) output = filter_pull (filter);
    assert_pictures_close (output, expected, TOLERANCE, "layout %d", layout);
    fail_unless (gst_video_info_is_equal (&output->info, &input->info), "the caps changed");
  }
}
GST_END_TEST

/* The caps change before each frame. */
GST_START_TEST (test_copy_is_exact)
{
  g_autoptr (Pipeline) filter = program_new (COPY_KERNEL, "");

  for (int i = 0; i < N_ALL_FORMATS; i++) {
    g_autoptr (Picture) input =
        picture_new_random (all_formats[i], i == 0 ? 1 : 37, i == 0 ? 1 : 21, NULL, 1);

    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    g_autoptr (Picture) output = filter_pull (filter);
    assert_pictures_equal (output, input, "a copy");
  }
}
GST_END_TEST

GST_START_TEST (test_output_size_comes_from_downstream)
{
  g_autoptr (Pipeline) filter = program_new (COPY_KERNEL, "! video/x-raw,width=37,height=21");
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 20, 30, NULL, 1);
  g_autoptr (Picture) expected = picture_new (FORMAT (NV12), 37, 21, NULL);

  FOR_EACH_SAMPLE (expected, c, x, y)
    SAMPLE (expected, c, x, y) = picture_clamped (input, c, x, y);
  filter_push (filter, 0, input, LAYOUT_PADDED);
  g_autoptr (Picture) output = filter_pull (filter);
  assert_pictures_equal (output, expected, "the edge repeats, not the padding");
}
GST_END_TEST

GST_START_TEST (test_assumed_colorimetry_survives_a_new_size)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("videotestsrc num-buffers=1 ! video/x-raw,format=I420,width=37,height=21 "
                    "! clprogram name=p ! video/x-raw,width=37,height=600 ! appsink name=out");

  pipeline_share_context (pipeline);
  g_object_set (pipeline_get (pipeline, "p"), "code", COPY_KERNEL, NULL);
  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
  g_autoptr (Picture) output = picture_from_sample (sample);
  fail_unless_equals_int (output->info.colorimetry.matrix, GST_VIDEO_COLOR_MATRIX_BT601);
}
GST_END_TEST

static const char counting_kernels[] =
    PRELUDE ADDING_KERNEL ("second_place", "DST, unsigned int n, SRC", "n")
        ADDING_KERNEL ("by_name", "DST, SRC, unsigned int index", "index")
            ADDING_KERNEL ("wide", "SRC, long index, DST", "index")
                ADDING_KERNEL ("seconds", "DST, SRC, float time", "25 * time");

GST_START_TEST (test_frames_are_counted)
{
  const char *kernels[] = { "kernel=second_place", "kernel=by_name", "kernel=wide",
    "kernel=seconds" };
  g_autoptr (Pipeline) filter = program_new (counting_kernels, kernels[__i__]);

  for (int frame = 0; frame < 5; frame++)
    fail_unless_equals_int (next_addend (filter), frame);
}
GST_END_TEST

GST_START_TEST (test_index_restarts)
{
  g_autoptr (Pipeline) filter = program_new (counting_kernels, "kernel=by_name");

  for (int run = 0; run < 2; run++) {
    fail_unless_equals_int (next_addend (filter), 0);
    fail_unless_equals_int (next_addend (filter), 1);
    pipeline_set_state (filter, GST_STATE_READY);
  }
}
GST_END_TEST

static const char two_kernels[] = PRELUDE "#ifndef STEP\n#define STEP 1\n#endif\n" ADDING_KERNEL (
    "once", "DST, SRC", "STEP") ADDING_KERNEL ("twice", "DST, SRC", "2 * STEP");

GST_START_TEST (test_properties_change_while_playing)
{
  g_autoptr (Pipeline) filter = program_new (two_kernels, "kernel=once");
  GstElement *element = pipeline_get (filter, "p");

  fail_unless_equals_int (next_addend (filter), 1);
  g_object_set (element, "kernel", "twice", NULL);
  fail_unless_equals_int (next_addend (filter), 2);
  g_object_set (element, "build-options", "-DSTEP=20", NULL);
  fail_unless_equals_int (next_addend (filter), 40);
  g_object_set (element, "code", PRELUDE ADDING_KERNEL ("twice", "DST, SRC", "7"), NULL);
  fail_unless_equals_int (next_addend (filter), 7);
}
GST_END_TEST

static Pipeline *
program_new_from_file (const char *path)
{
  Pipeline *filter = filter_new ("clprogram name=p");

  g_object_set (pipeline_get (filter, "p"), "location", path, NULL);
  return filter;
}

/* Windows allows no double quote and no backslash in a name. */
#ifdef G_OS_WIN32
#define UNTIDY_NAME "it's my kernel é.cl"
#else
#define UNTIDY_NAME "it's \"my\" k\\ernel é.cl"
#endif

GST_START_TEST (test_untidy_file)
{
  g_auto (GStrv) lines = g_strsplit (
      "\xef\xbb\xbf/* Größe, 大きさ */\n// kernel void decoy (DST) {}\n// Latin-1: \xe9\n" PRELUDE
      "#define MAKE(name) \\\n" ADDING_KERNEL (
          "name##_made", "DST, SRC", "9") "MAKE (mine) // and no last line end",
      "\n", -1);
  g_autofree char *code = g_strjoinv ("\r\n", lines);
  g_autoptr (Pipeline) filter = program_new_from_file (scratch_file (UNTIDY_NAME, code, -1));

  fail_unless_equals_int (next_addend (filter), 9);
}
GST_END_TEST

GST_START_TEST (test_edited_file_is_read_at_the_next_start)
{
  g_autoptr (Pipeline) filter = program_new_from_file (scratch_file ("edited.cl", COPY_KERNEL, -1));

  fail_unless_equals_int (next_addend (filter), 0);
  pipeline_set_state (filter, GST_STATE_NULL);
  scratch_file ("edited.cl", PRELUDE ADDING_KERNEL ("copy", "DST, SRC", "7"), -1);
  fail_unless_equals_int (next_addend (filter), 7);
}
GST_END_TEST

static void
expect_refusal (Pipeline *filter, const char *first, const char *second)
{
  for (int frame = 0; frame < 3; frame++)
    push_black (filter);
  filter_end (filter);
  pipeline_expect_error (filter, first, second, NULL);
  pipeline_free (filter);
}

GST_START_TEST (test_unreadable_source)
{
  g_autofree char *spaces = g_strnfill (4 * 1024 * 1024, ' ');
  g_autofree char *huge = g_strconcat (COPY_KERNEL, spaces, NULL);

  expect_refusal (filter_new ("clprogram"), "location", "code");
  expect_refusal (program_new_from_file (scratch_file ("missing.cl", NULL, 0)), "missing.cl", NULL);
  expect_refusal (program_new_from_file ("tests/check"), "tests/check", NULL);
#ifdef G_OS_UNIX
  expect_refusal (program_new_from_file ("/dev/zero"), "/dev/zero", "4 MiB");
#endif
  expect_refusal (program_new_from_file (scratch_file ("huge.cl", huge, -1)), "huge.cl", "4 MiB");
  expect_refusal (program_new (huge, ""), "4 MiB", NULL);
  expect_refusal (program_new_from_file (scratch_file ("empty.cl", "", 0)), "empty.cl", NULL);
}
GST_END_TEST

GST_START_TEST (test_build_error_names_file_and_line)
{
  const char *code =
      "/* one */\n\nkernel void k (write_only image2d_t dst) { undeclared_thing = 1; }\n";

  expect_refusal (program_new_from_file (scratch_file ("broken.cl", code, -1)), "broken.cl:3",
      "undeclared_thing");
  expect_refusal (program_new (code, ""), ":3", "undeclared_thing");
}
GST_END_TEST

GST_START_TEST (test_file_that_is_not_utf8)
{
  gsize length;
  g_autofree char *wide = g_convert (COPY_KERNEL, -1, "UTF-16", "UTF-8", NULL, &length, NULL);

  expect_refusal (
      program_new_from_file (scratch_file ("wide.cl", wide, length)), "wide.cl:1", "UTF-16");
  scratch_file ("padded.h", "\n\n\0\0", 4);
  expect_refusal (
      program_new_from_file (scratch_file ("k.cl", "#include \"padded.h\"\n" COPY_KERNEL, -1)),
      "padded.h:3", "NUL");
}
GST_END_TEST

/* The first is no mistake to some compilers, so its line has one more. */
static const char *const pasted[][2] = { { "int\u00a0i = j;", "a no-break space (U+00A0)" },
  { "char c = ‘c’;", "the curly quote ‘ (U+2018)" }, { "int i = −1;", "the character − (U+2212)" },
  { "int i = 2 \xd7 2;", "a byte that is not UTF-8" } };

GST_START_TEST (test_pasted_character_is_named)
{
  g_autofree char *code = g_strdup_printf ("/* Größe\n */ constant char s[] = \"\\\"é\"; // ½\n"
                                           "kernel void k (write_only image2d_t dst) { %s }\n",
      pasted[__i__][0]);
  g_autofree char *message = g_strconcat ("pasted.cl:3: this line has ", pasted[__i__][1], NULL);

  expect_refusal (program_new_from_file (scratch_file ("pasted.cl", code, -1)), message, NULL);
}
GST_END_TEST

static const char unusable_kernels[] =
    PRELUDE "kernel void scalar (DST, SRC, float strength) {}\n"
            "kernel void pointer (DST, SRC, global float *table) {}\n"
            "kernel void third_place (DST, SRC, int count) {}\n"
            "kernel void wrong_type (DST, SRC, float4 plane) {}\n"
            "kernel void two_inputs (DST, SRC, read_only image2d_t other) {}\n"
            "kernel void two_outputs (DST, write_only image2d_t spare, SRC) {}\n"
            "kernel void volume (DST, read_only image3d_t cube) {}\n"
            "kernel void no_output (SRC) {}\n";

static const struct {
  const char *code, *properties, *first, *second;
} refusals[] = {
  { two_kernels, "kernel=thrice", "thrice", "twice" },
  { two_kernels, "", "once", "twice" },
  { "float helper (float x) { return x; }", "", "no kernel" },
  { COPY_KERNEL, "build-options=-no-such-option", "-no-such-option" },
  { unusable_kernels, "kernel=scalar", "strength" },
  { unusable_kernels, "kernel=pointer", "table" },
  { unusable_kernels, "kernel=third_place", "count" },
  { unusable_kernels, "kernel=wrong_type", "plane" },
  { unusable_kernels, "kernel=two_inputs", "other" },
  { unusable_kernels, "kernel=two_outputs", "spare" },
  { unusable_kernels, "kernel=volume", "cube" },
  { unusable_kernels, "kernel=no_output", "no_output", "write" },
};

GST_START_TEST (test_kernel_that_cannot_run)
{
  expect_refusal (program_new (refusals[__i__].code, refusals[__i__].properties),
      refusals[__i__].first, refusals[__i__].second);
}
GST_END_TEST

/* FALSE if this machine has no FFmpeg with that filter. */
/* From before the first OpenCL call: some loaders cut OCL_ICD_FILENAMES short as they read it. */
static GStrv environment;

static gboolean
run_ffmpeg (const char *device, const char *pixel_format, const char *input, const char *output)
{
  g_autofree char *filters = NULL;
  int status = -1;

  if (!g_spawn_command_line_sync ("ffmpeg -v quiet -filters", &filters, NULL, NULL, NULL) ||
      !strstr (filters, "program_opencl")) {
    skip ("no FFmpeg with program_opencl");
    return FALSE;
  }

  g_autofree char *code = NULL;
  fail_unless (
      g_file_get_contents (source_file ("tests/examples/kernels/rotate.cl"), &code, NULL, NULL));

  g_autofree char *adapted = g_strconcat ("#define FOR_FFMPEG\n", code, NULL);
  g_autofree char *command = g_strdup_printf (
      "ffmpeg -v error -nostdin -y -init_hw_device 'opencl=d:,device_name=%.*s' -filter_hw_device "
      "d "
      "-f rawvideo -pix_fmt %s -s 64x48 -i '%s' -vf "
      "hwupload,program_opencl=source=%s:kernel=rotate_for_ffmpeg,hwdownload,format=%s -f rawvideo "
      "'%s'",
      (int) strcspn (device, ","), device, pixel_format, input,
      scratch_file ("ffmpeg.cl", adapted, -1), pixel_format, output);
  g_spawn_sync (NULL, (char *[]){ "/bin/sh", "-c", command, NULL }, environment, 0, NULL, NULL,
      NULL, NULL, &status, NULL);
  fail_unless (status == 0, "failed: %s", command);
  return TRUE;
}

GST_START_TEST (test_agrees_with_ffmpeg)
{
  const char *format = __i__ ? "rgba" : "i420";
  const char *input = scratch_file ("input", NULL, 0), *output = scratch_file ("output", NULL, 0);
  const char *reader = "filesrc location=%s ! rawvideoparse format=%s width=64 height=48 ! %s ! "
                       "appsink name=out sync=false";
  g_autoptr (GstBuffer) clip = gst_buffer_new ();
  GstMapInfo bytes;

  for (int frame = 0; frame < 30; frame++) {
    g_autoptr (Picture) noise =
        picture_new_random (__i__ ? FORMAT (RGBA) : FORMAT (I420), 64, 48, NULL, frame + 1);

    clip = gst_buffer_append (clip, picture_to_buffer (noise, LAYOUT_DEFAULT));
  }
  gst_buffer_map (clip, &bytes, GST_MAP_READ);
  scratch_file ("input", (char *) bytes.data, bytes.size);
  gst_buffer_unmap (clip, &bytes);

  g_autoptr (Pipeline) ours =
      pipeline_new (reader, input, format, "clprogram location=tests/examples/kernels/rotate.cl");
  g_autoptr (Pipeline) theirs = pipeline_new (reader, output, format, "identity");
  pipeline_share_context (ours);
  for (int frame = 0; frame < 30; frame++) {
    g_autoptr (Picture) actual = filter_pull (ours);

    if (frame == 0 &&
        !run_ffmpeg (device_of (pipeline_get (ours, "clprogram")).name, __i__ ? "rgba" : "yuv420p",
            input, output))
      return;
    g_autoptr (Picture) expected = filter_pull (theirs);
    assert_pictures_close (actual, expected, 1, "frame %d", frame);
  }
}
GST_END_TEST

static Suite *
clprogram_suite (void)
{
  Suite *suite = suite_create ("clprogram");
  TCase *tcase = tcase_create ("general");

  environment = g_get_environ ();
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_every_format, 0, N_ALL_FORMATS);
  tcase_add_test (tcase, test_copy_is_exact);
  tcase_add_test (tcase, test_output_size_comes_from_downstream);
  tcase_add_test (tcase, test_assumed_colorimetry_survives_a_new_size);
  tcase_add_loop_test (tcase, test_frames_are_counted, 0, 4);
  tcase_add_test (tcase, test_index_restarts);
  tcase_add_test (tcase, test_properties_change_while_playing);
  tcase_add_test (tcase, test_untidy_file);
  tcase_add_test (tcase, test_edited_file_is_read_at_the_next_start);
  tcase_add_test (tcase, test_unreadable_source);
  tcase_add_test (tcase, test_build_error_names_file_and_line);
  tcase_add_test (tcase, test_file_that_is_not_utf8);
  tcase_add_loop_test (tcase, test_pasted_character_is_named, 0, G_N_ELEMENTS (pasted));
  tcase_add_loop_test (tcase, test_kernel_that_cannot_run, 0, G_N_ELEMENTS (refusals));
  tcase_add_loop_test (tcase, test_agrees_with_ffmpeg, 0, 2);
  return suite;
}

GST_CHECK_MAIN (clprogram)
