/* cllut: its interpolation, and the files that it reads and refuses. */
#include "references/recolour.h"
#include "support/support.h"

#define SIDE 5
#define LENGTH 7

/* Random entries, so that a wrong corner shows. */
typedef struct {
  gboolean has_curves, has_cube, is_trilinear;
  double strength, least, most; /* the last two are the first table's domain */
  double curves[LENGTH][3], cube[SIDE][SIDE][SIDE][3];
} Look;

static void
add_entries (GString *text, GRand *rand, double *entries, int count)
{
  for (int i = 0; i < 3 * count; i++) {
    entries[i] = g_rand_int_range (rand, 0, 1001) / 1000.0;
    g_string_append_printf (text, "%.3f%c", entries[i], i % 3 == 2 ? '\n' : ' ');
  }
}

static const char *
write_look (Look *look)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new ("TITLE \"take #2\"\n");

  if (look->has_curves)
    g_string_append_printf (
        text, "LUT_1D_SIZE %d\nLUT_1D_INPUT_RANGE %g %g\n", LENGTH, look->least, look->most);
  else
    g_string_append_printf (text, "DOMAIN_MIN %g %g %g\nDOMAIN_MAX %g %g %g\n", look->least,
        look->least, look->least, look->most, look->most, look->most);
  if (look->has_cube)
    g_string_append_printf (text, "LUT_3D_SIZE %d\n", SIDE);
  add_entries (text, rand, (double *) look->curves, look->has_curves * LENGTH);
  add_entries (text, rand, (double *) look->cube, look->has_cube * SIDE * SIDE * SIDE);
  return scratch_file ("look.cube", text->str, -1);
}

/* A corner's weight in a tetrahedron is the gap between the shares that reach it and the rest. */
static double
weigh_corner (const Look *look, const double part[3], int corner)
{
  double product = 1, least_taken = 1, most_left = 0;

  for (int c = 0; c < 3; c++) {
    product *= corner >> c & 1 ? part[c] : 1 - part[c];
    if (corner >> c & 1)
      least_taken = MIN (least_taken, part[c]);
    else
      most_left = MAX (most_left, part[c]);
  }
  return look->is_trilinear ? product : MAX (least_taken - most_left, 0);
}

static int
locate (double value, int size, double *part)
{
  int at = MIN (floor (value * (size - 1)), size - 2);

  *part = value * (size - 1) - at;
  return at;
}

static void
apply_look (double rgb[4], gconstpointer data)
{
  const Look *look = data;
  double value[3], part[3];
  int at[3];

  for (int c = 0; c < 3; c++) {
    value[c] = CLAMP ((rgb[c] - look->least) / (look->most - look->least), 0, 1);
    if (look->has_curves) {
      int i = locate (value[c], LENGTH, &part[c]);

      value[c] = look->curves[i][c] * (1 - part[c]) + look->curves[i + 1][c] * part[c];
    }
    at[c] = locate (value[c], SIDE, &part[c]);
  }
  for (int c = 0; c < 3; c++) {
    double sum = 0;

    for (int k = 0; k < 8; k++)
      sum += weigh_corner (look, part, k) *
          look->cube[at[2] + k / 4][at[1] + k / 2 % 2][at[0] + k % 2][c];
    rgb[c] += ((look->has_cube ? sum : value[c]) - rgb[c]) * look->strength;
  }
}

static const struct {
  GstVideoFormat format;
  Look look;
} cases[] = {
  { FORMAT (NV12), { FALSE, TRUE, FALSE, 1, 0, 1 } },
  { FORMAT (NV12), { FALSE, TRUE, FALSE, 0.4, -0.25, 1.5 } },
  { FORMAT (RGBA), { FALSE, TRUE, TRUE, 1, 0, 1 } },
  { FORMAT (I422_10LE), { TRUE, FALSE, FALSE, 1, 0.125, 0.75 } },
  { FORMAT (RGB), { TRUE, TRUE, FALSE, 1, 0, 2 } },
};

static void
check (int index, int width, int height)
{
  Look look = cases[index].look;
  const char *path = write_look (&look);
  g_autoptr (Picture) input = picture_new_random (cases[index].format, width, height, NULL, 1);
  g_autoptr (Picture) output =
      filter_picture (input, LAYOUT_PADDED, "cllut location=%s strength=%g interpolation=%s", path,
          look.strength, look.is_trilinear ? "trilinear" : "tetrahedral");
  g_autoptr (Picture) expected = reference_recolour (input, &input->info, apply_look, &look);

  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "case %d", index);
}

GST_START_TEST (test_looks)
{
  check (__i__, 61, 39);
}
GST_END_TEST

GST_START_TEST (test_wide_look)
{
  check (0, 256, 10);
}
GST_END_TEST

GST_START_TEST (test_new_file_while_playing)
{
  static const char *const texts[] = { "LUT_1D_SIZE 2\n1 1 1\n1 1 1", NULL,
    "\xef\xbb\xbf# Größe\r\nLUT_1D_SIZE\t2\r\n\r\n 2e-1\t.2 +0.2 \r\n0.2 0.2 0.2 # grey\r\n" };
  static const int reds[] = { 255, 0, 51 };
  g_autoptr (Picture) input = picture_new (FORMAT (RGB), 8, 8, NULL);
  g_autoptr (Pipeline) filter = filter_new ("cllut");

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_object_set (pipeline_get (filter, "cllut"), "location",
        texts[i] ? scratch_file ("live.cube", texts[i], -1) : NULL, NULL);
    filter_push (filter, 0, input, LAYOUT_DEFAULT);

    g_autoptr (Picture) output = filter_pull (filter);
    fail_unless_equals_int (SAMPLE (output, 0, 3, 3), reds[i]);
  }
}
GST_END_TEST

static const char *const bad_files[][2] = {
  { NULL, "No such file" },
  { "LUT_3D_SIZE 2000000", "line 1: the size must be from 2 to 129" },
  { "LUT_3D_SIZE 2\n0 0 0\n1 0 0\n", "line 3: it ends after 2 of its 8 entries" },
  { "LUT_1D_SIZE 2\n0 0 0\n1e30 1 1", "line 3: an entry is three numbers" },
  { "LUT_1D_SIZE 2\n0 0 0\nLUT_3D_SIZE 2", "line 3: a table's size must be given once" },
  { "LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1", "does not end above" },
  { "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 1", "line 2: an input range is two numbers" },
  { "LUT_IN_VIDEO_RANGE", "line 1: the table is for video levels" },
};

GST_START_TEST (test_bad_file)
{
  g_autoptr (Picture) input = picture_new (FORMAT (RGB), 8, 8, NULL);
  const char *name = bad_files[__i__][0] ? "bad.cube" : "missing.cube";
  g_autofree char *fragment =
      g_strdup_printf ("cllut location=%s", scratch_file (name, bad_files[__i__][0], -1));

  filter_expect_refusal (input, fragment, name, bad_files[__i__][1]);
}
GST_END_TEST

static Suite *
cllut_suite (void)
{
  Suite *suite = suite_create ("cllut");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_looks, 0, G_N_ELEMENTS (cases));
  tcase_add_test (tcase, test_wide_look);
  tcase_add_test (tcase, test_new_file_while_playing);
  tcase_add_loop_test (tcase, test_bad_file, 0, G_N_ELEMENTS (bad_files));
  return suite;
}

GST_CHECK_MAIN (cllut)
