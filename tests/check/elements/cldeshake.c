/* cldeshake, on a made-up scene whose every motion is known. */
#include "support/support.h"

#include <complex.h>

#define WIDTH 320
#define HEIGHT 240
#define N_FRAMES 40
#define MIDDLE ((WIDTH - 1) / 2.0 + I * (HEIGHT - 1) / 2.0)

/* Two bright spots in the scene show where it is in an output. */
static const double complex spots[] = { -70 - 50 * I, 75 + 55 * I };
#define BACKGROUND_PEAK 150

typedef enum {
  SUBJECT_NONE,
  SUBJECT_SMALL, /* crosses the middle */
  SUBJECT_HALF, /* slides past, and covers now more and now less than half of the frame */
  SUBJECT_FILLING, /* leaves a strip of background, is not rigid, nods, and carries the spots */
} SubjectKind;

typedef struct {
  double pan; /* pixels for each frame */
  SubjectKind subject;
  int cut; /* the frame from which another scene shows, or 0 */
} Shot;

/* The texture at @point, under the spots at @z. */
static double
scene_at (const Picture *texture, double complex point, double complex z)
{
  double value = picture_interpolate (texture, 0, 64 + creal (point) / 6, 64 + cimag (point) / 6) *
      BACKGROUND_PEAK / 255;

  for (int i = 0; i < 2; i++)
    value += (255 - value) * exp (-pow (cabs (z - spots[i]) / 6, 4));
  return value;
}

/* The point of the texture that frame @n shows at @z. The spots have moved by @nod. */
static double complex
point_at (SubjectKind subject, int n, double complex z, double complex nod)
{
  const double complex crossing = z - 2 * (n - N_FRAMES / 2.0), head = z - nod;

  if (subject == SUBJECT_SMALL && fabs (creal (crossing)) < 70 && fabs (cimag (crossing)) < 38)
    return crossing + 200 * I;
  if (subject == SUBJECT_HALF && creal (z) > 30 * sin (n))
    return z + 5 * I * (n - N_FRAMES / 2.0);
  if (subject == SUBJECT_FILLING && creal (z) > -90)
    return head + n % 2 * 1.5 * (sin (cimag (head) / 12) + I * sin (creal (head) / 12));
  return z;
}

static void
film (Pipeline *filter, Shot shot, double complex seen[N_FRAMES][2])
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int n = 0; n < N_FRAMES; n++) {
    g_autoptr (Picture) texture =
        picture_new_random (FORMAT (GRAY8), 128, 128, NULL, shot.cut && n >= shot.cut ? 2 : 1);
    g_autoptr (Picture) frame = picture_new (FORMAT (GRAY8), WIDTH, HEIGHT, NULL);
    double complex a = cexp (
        g_rand_double_range (rand, -0.006, 0.006) + I * g_rand_double_range (rand, -0.012, 0.012));
    double complex b = g_rand_double_range (rand, -5, 5) + I * g_rand_double_range (rand, -5, 5) +
        shot.pan * (n - N_FRAMES / 2.0);
    double complex nod = shot.subject == SUBJECT_FILLING && n % 10 == 5 ? 18 * I : 0;

    FOR_EACH_SAMPLE (frame, c, x, y) {
      double complex z = a * (x + I * y - MIDDLE) + b;

      SAMPLE (frame, c, x, y) = scene_at (texture, point_at (shot.subject, n, z, nod), z - nod);
    }
    for (int i = 0; i < 2; i++)
      seen[n][i] = (spots[i] + nod - b) / a;
    filter_push (filter, 0, frame, LAYOUT_DEFAULT);
  }
  filter_end (filter);
}

/* One spot is in the top half, and one in the bottom half. */
static void
find_spots (Pipeline *filter, double complex seen[N_FRAMES][2])
{
  for (int n = 0; n < N_FRAMES; n++) {
    g_autoptr (Picture) frame = filter_pull (filter);
    double complex sums[2] = { 0 };
    double totals[2] = { 0 };

    FOR_EACH_SAMPLE (frame, c, x, y) {
      double weight = MAX (SAMPLE (frame, c, x, y) - 230, 0);

      sums[2 * y / HEIGHT] += weight * (x + I * y - MIDDLE);
      totals[2 * y / HEIGHT] += weight;
    }
    for (int i = 0; i < 2; i++)
      seen[n][i] = sums[i] / totals[i];
  }
  filter_expect_eos (filter);
}

/* The root mean square of the change in speed, which a steady pan does not have. */
static double
jitter_of (double complex seen[N_FRAMES][2], int first, int end)
{
  double sum = 0;

  for (int n = first + 2; n < end; n++)
    for (int i = 0; i < 2; i++)
      sum += pow (cabs (seen[n][i] - 2 * seen[n - 1][i] + seen[n - 2][i]), 2);
  return sqrt (sum / (2 * (end - first - 2)));
}

static const struct {
  const char *properties;
  Shot shot;
} cases[] = { { "" }, { "", { .subject = SUBJECT_SMALL } }, { "crop=none", { .pan = 2 } },
  { "crop=none tripod=true" }, { "crop=none", { .cut = 20 } },
  { "crop=none", { .subject = SUBJECT_HALF } }, { "crop=none", { .subject = SUBJECT_FILLING } } };

static void
check_shake_is_removed (int index)
{
  g_autoptr (Pipeline) filter = filter_new ("cldeshake %s", cases[index].properties);
  const Shot shot = cases[index].shot;
  double complex before[N_FRAMES][2], after[N_FRAMES][2];

  film (filter, shot, before);
  find_spots (filter, after);

  double left = jitter_of (after, shot.cut, N_FRAMES) / jitter_of (before, shot.cut, N_FRAMES);
  fail_unless (left < 0.1, "%.0f%% of the jitter is left", 100 * left);
  if (shot.cut)
    fail_unless (jitter_of (after, 0, shot.cut) < 0.1 * jitter_of (before, 0, shot.cut),
        "the cut shakes the scene before it");

  /* The picture stays near where the camera meant it to be. */
  for (int n = 0; n < N_FRAMES; n++)
    fail_unless (cabs (after[n][0] - spots[0] + shot.pan * (n - N_FRAMES / 2.0)) < 12,
        "frame %d has drifted", n);
  if (strstr (cases[index].properties, "tripod"))
    fail_unless (cabs (after[N_FRAMES - 1][1] - before[0][1]) < 1, "the tripod has moved");
}

GST_START_TEST (test_shake_is_removed)
{
  check_shake_is_removed (__i__);
}
GST_END_TEST

GST_START_TEST (test_small_groups)
{
  if (in_process_with (__func__, "POCL_MAX_WORK_GROUP_SIZE", "20"))
    check_shake_is_removed (0);
}
GST_END_TEST

GST_START_TEST (test_still_picture_stays)
{
  g_autoptr (Pipeline) filter = filter_new ("cldeshake");
  g_autoptr (Picture) flat = picture_new (FORMAT (NV12), 64, 48, NULL);

  FOR_EACH_SAMPLE (flat, c, x, y)
    SAMPLE (flat, c, x, y) = 50 * c + 2 * x;
  for (int n = 0; n < 5; n++)
    filter_push (filter, 0, flat, n % N_LAYOUTS);
  filter_end (filter);
  for (int n = 0; n < 5; n++) {
    g_autoptr (Picture) output = filter_pull (filter);

    assert_pictures_equal (output, flat, "frame %d", n);
  }
}
GST_END_TEST

/* The least that runs every kernel, for a simulator. */
GST_START_TEST (test_one_jolt_is_undone)
{
  g_autoptr (Pipeline) filter = filter_new ("cldeshake crop=none tripod=true");
  g_autoptr (Picture) texture = picture_new_random (FORMAT (GRAY8), 128, 128, NULL, 1);
  g_autoptr (Picture) frame = picture_new (FORMAT (GRAY8), WIDTH, HEIGHT, NULL);

  for (int n = 0; n < 2; n++) {
    FOR_EACH_SAMPLE (frame, c, x, y) {
      double complex z = x + I * y - MIDDLE + n * (4 - 2 * I);

      SAMPLE (frame, c, x, y) = scene_at (texture, z, z);
    }
    filter_push (filter, 0, frame, LAYOUT_DEFAULT);
  }
  filter_end (filter);

  g_autoptr (Picture) first = filter_pull (filter);
  g_autoptr (Picture) second = filter_pull (filter);
  FOR_EACH_SAMPLE (first, c, x, y) {
    if (x >= 8 && y < HEIGHT - 8)
      fail_unless (
          fabs (SAMPLE (second, c, x, y) - SAMPLE (first, c, x, y)) <= 2, "at %d, %d", x, y);
  }
}
GST_END_TEST

static Suite *
cldeshake_suite (void)
{
  Suite *suite = suite_create ("cldeshake");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_shake_is_removed, 0, G_N_ELEMENTS (cases));
  tcase_add_test (tcase, test_small_groups);
  tcase_add_test (tcase, test_still_picture_stays);
  tcase_add_test (tcase, test_one_jolt_is_undone);
  return suite;
}

GST_CHECK_MAIN (cldeshake)
