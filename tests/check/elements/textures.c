/* Pictures and tables from files, as images of a user's kernel. */
#include "programs.h"

#define LOOK_UP(type, value) \
  "constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | " \
  "CLK_FILTER_LINEAR;\n" KERNEL (", read_only " type " look" SRC, value)

static const char show_texture[] =
    LOOK_UP ("image2d_t", "read_imagef (look, at % get_image_dim (look))");
static const char apply_cube[] = LOOK_UP ("image3d_t",
    "read_imagef (look, smooth, read_imagef (src, at) * (get_image_dim (look).x - 1) + 0.5f)");

static const char *
save_png (const char *name, const Picture *picture)
{
  const char *path = scratch_file (name, NULL, 0);
  g_autoptr (Pipeline) encoder =
      filter_new ("videoconvert dither=none ! video/x-raw,format=%s ! pngenc",
          picture->info.finfo->bits > 8 ? "GRAY16_BE" : picture->info.finfo->name);

  filter_push (encoder, 0, picture, LAYOUT_DEFAULT);
  g_autoptr (GstSample) sample = pipeline_pull (encoder, "out");
  GstMapInfo map;

  gst_buffer_map (gst_sample_get_buffer (sample), &map, GST_MAP_READ);
  scratch_file (name, (char *) map.data, map.size);
  gst_buffer_unmap (gst_sample_get_buffer (sample), &map);
  return path;
}

/* The stream is HDR, which must not change the values. */
GST_START_TEST (test_picture)
{
  const GstVideoFormat formats[] = { FORMAT (RGBA), FORMAT (RGB), FORMAT (GRAY8),
    FORMAT (GRAY16_LE) };
  g_autoptr (Pipeline) filter = program_new ("clprogram sampling=rgb", show_texture);
  g_autoptr (Picture) texture = picture_new_random (formats[__i__], 13, 7, NULL, 1);
  g_autoptr (Picture) expected = picture_new (FORMAT (RGBA64_LE), 20, 10, "colorimetry=1:1:14:7");

  set_texture (filter, "look", save_png ("my look é.png", texture));
  g_autoptr (Picture) output = next_picture (filter, expected);
  FOR_EACH_SAMPLE (expected, c, x, y) {
    int own = texture->n_components == 1 && c < COMPONENT_ALPHA ? 0 : c;

    SAMPLE (expected, c, x, y) = own < texture->n_components
        ? SAMPLE (texture, own, x % 13, y % 7) * 65535 / picture_max (texture, own)
        : 65535;
  }
  assert_pictures_equal (output, expected, "from %s", texture->info.finfo->name);
}
GST_END_TEST

/* The table gives green, blue, and half of red. */
GST_START_TEST (test_cube)
{
  g_autoptr (GString) text =
      g_string_new ("\xef\xbb\xbf# Größe\r\nTITLE \"a look\"\r\n\r\nLUT_3D_SIZE\t3\r\n"
                    "DOMAIN_MIN 0.0 0.0 0.0\r\nDOMAIN_MAX 1 1 1\r\n");
  g_autoptr (Pipeline) filter = program_new ("clprogram sampling=rgb", apply_cube);
  g_autoptr (Picture) input = picture_new_random (FORMAT (RGB), 20, 10, NULL, 1);
  g_autoptr (Picture) expected = picture_copy (input);

  for (int i = 0; i < 27; i++)
    g_string_append_printf (text, " %de-1\t%de-1 %de-2 \r\n", i / 3 % 3 * 5, i / 9 * 5, i % 3 * 25);
  set_texture (filter, "look", scratch_file ("LOOK.CUBE", text->str, -1));
  FOR_EACH_SAMPLE (expected, c, x, y)
    SAMPLE (expected, c, x, y) = SAMPLE (input, (c + 1) % 3, x, y) / (c == 2 ? 2 : 1);

  /* A GPU's sampler has 8-bit weights. */
  g_autoptr (Picture) output = next_picture (filter, input);
  assert_pictures_close (output, expected, 1, "through the table");
}
GST_END_TEST

static const char *const bad_files[][3] = {
  { "absent.png", NULL, "No such file" },
  { ".", NULL, "not a plain file" },
  { "empty.png", "", "cannot decode" },
  { "text.png", "This is no picture, whatever its name may say of it.\n", "cannot decode" },
  { "bad.cube", "", "no LUT_3D_SIZE" },
  { "bad.cube", "LUT_3D_SIZE 130", "line 1: the size must be from 2 to 129" },
  { "bad.cube", "\n0 0 0", "line 2: LUT_3D_SIZE or LUT_1D_SIZE must come first" },
  { "bad.cube", "LUT_3D_SIZE 2\r\n0,5 0 0", "line 2: an entry is three numbers" },
  { "bad.cube", "LUT_3D_SIZE 2\n0 nan 0", "line 2: an entry is three numbers" },
  { "bad.cube", "LUT_1D_SIZE 2\n0 0 0\n0 0 0\n0 0 0", "line 4: the table has more" },
  { "bad.cube", "LUT_1D_SIZE 2\nLUT_3D_SIZE 2", "line 2: a file may hold only one" },
  { "bad.cube", "DOMAIN_MAX 4 4 4", "line 1: the table's inputs must run from 0 to 1" },
  { "flat.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1", "is for an image2d_t" },
};

GST_START_TEST (test_bad_file)
{
  g_autoptr (Pipeline) filter = program_new ("clprogram", apply_cube);

  set_texture (filter, "look", scratch_file (bad_files[__i__][0], bad_files[__i__][1], -1));
  expect_error (filter, "look\"", bad_files[__i__][2]);
}
GST_END_TEST

/* Its one pixel is 0x0102, 0x0304, 0x0506, 0x0708. */
GST_START_TEST (test_picture_that_would_be_misread)
{
  g_autoptr (Pipeline) filter = program_new ("clprogram", show_texture);
  gsize size;
  g_autofree guchar *png = g_base64_decode ("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABEAYAAABPhRjKAAAAEUlEQV"
                                            "R4nGNgZGJmYWVj5wAAAIEAJZh10J8AAAAASUVORK5CYII=",
      &size);

  set_texture (filter, "look", scratch_file ("deep.png", (char *) png, size));
  expect_error (filter, "deep.png", "8 bits");
}
GST_END_TEST

GST_START_TEST (test_picture_too_large)
{
  g_autoptr (Pipeline) filter = program_new ("clprogram", show_texture);
  g_autoptr (Picture) wide = picture_new (FORMAT (GRAY8), 8193, 16, NULL);

  set_texture (filter, "look", save_png ("wide.png", wide));
  expect_error (filter, "wide.png", "8193×16, and may be at most 8192×8192");
}
GST_END_TEST

static Suite *
textures_suite (void)
{
  Suite *suite = suite_create ("textures");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_picture, 0, 4);
  tcase_add_test (tcase, test_cube);
  tcase_add_loop_test (tcase, test_bad_file, 0, G_N_ELEMENTS (bad_files));
  tcase_add_test (tcase, test_picture_too_large);
  tcase_add_test (tcase, test_picture_that_would_be_misread);
  return suite;
}

GST_CHECK_MAIN (textures)
