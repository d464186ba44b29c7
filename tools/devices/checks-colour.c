/* The known results of the elements that change colours.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "check.h"

#include <glib/gstdio.h>

/* The shares of red and blue in luma. */
static const gdouble bt709[2] = { 0.2126, 0.0722 }, bt2020[2] = { 0.2627, 0.0593 };

static gdouble
luma_of (const gdouble rgb[3])
{
  return bt709[0] * rgb[0] + (1 - bt709[0] - bt709[1]) * rgb[1] + bt709[1] * rgb[2];
}

gdouble
encode_bt709 (const gdouble rgb[3], gint c)
{
  const gdouble y = luma_of (rgb);

  if (c == 0)
    return 16 + 219 * y;
  return 128 + 112 * (c == 1 ? (rgb[2] - y) / (1 - bt709[1]) : (rgb[0] - y) / (1 - bt709[0]));
}

/* From limited-range codes of 8 bits. */
static void
decode (const gdouble shares[2], const gdouble codes[3], gdouble rgb[3])
{
  const gdouble y = (codes[0] - 16) / 219;

  rgb[0] = y + (codes[2] - 128) / 112 * (1 - shares[0]);
  rgb[2] = y + (codes[1] - 128) / 112 * (1 - shares[1]);
  rgb[1] = (y - shares[0] * rgb[0] - shares[1] * rgb[2]) / (1 - shares[0] - shares[1]);
}

static gdouble
noise_within_edges (Spot at)
{
  return neighbour (noise, at, 0, 0);
}

/* Chroma lies on the even columns, and between two rows. */
static gdouble
as_rgb (Spot at)
{
  gdouble codes[3] = { noise ((Spot){ 0, at.x, at.y }) }, rgba[4] = { [3] = 1 };

  for (gint c = 1; c < 3; c++)
    codes[c] = bilinear (noise_within_edges, (Spot){ c }, at.x / 2.0, at.y / 2.0 - 0.25);
  decode (bt709, codes, rgba);
  return 255 * rgba[at.c];
}

static void
read_rgb_noise (Spot at, gdouble rgb[3])
{
  for (at.c = 0; at.c < 3; at.c++)
    rgb[at.c] = noise (at) / 255;
}

/* Chroma that lies amid four pixels is their mean. */
static gdouble
as_yuv (Spot at)
{
  const gint side = at.c > 0 ? 2 : 1;
  gdouble sum = 0, rgb[3];

  for (gint i = 0; i < side * side; i++) {
    read_rgb_noise ((Spot){ 0, side * at.x + i % side, side * at.y + i / side }, rgb);
    sum += encode_bt709 (rgb, at.c);
  }
  return sum / (side * side);
}

/* SMPTE ST 2084. */
#define PQ_M1 0.1593017578125
#define PQ_M2 78.84375
#define PQ_C1 0.8359375
#define PQ_C2 18.8515625
#define PQ_C3 18.6875

static gdouble
nits_of (gdouble signal)
{
  const gdouble root = pow (signal, 1 / PQ_M2);

  return 10000 * pow ((root - PQ_C1) / (PQ_C2 - PQ_C3 * root), 1 / PQ_M1);
}

static gdouble
signal_of (gdouble nits)
{
  const gdouble power = pow (nits / 10000, PQ_M1);

  return pow ((PQ_C1 + PQ_C2 * power) / (1 + PQ_C3 * power), PQ_M2);
}

#define SDR_WHITE 203

/* The EETF of ITU-R BT.2390, from @peak down to SDR's white. */
static gdouble
dim (gdouble nits, gdouble peak)
{
  const gdouble unit = signal_of (peak), top = signal_of (SDR_WHITE) / unit, knee = 1.5 * top - 0.5;
  const gdouble t = (fmin (signal_of (nits) / unit, 1) - knee) / (1 - knee);

  if (t <= 0)
    return nits;
  return nits_of (
      unit * (knee + (top - knee) * t * t * (3 - 2 * t) + (1 - knee) * t * (1 - t) * (1 - t)));
}

static gdouble
hdr_code (Spot at, gint c)
{
  return c == 0 ? 300 + 2 * patch_noise (at, c) : 496 + floor (patch_noise (at, c) / 8);
}

gdouble
hdr_patches (Spot at)
{
  return hdr_code (at, at.c);
}

static gdouble
tone_mapped_from (Spot at, gdouble peak)
{
  static const gdouble to_bt709[3][3] = { { 1.660491, -0.587641, -0.072850 },
    { -0.124550, 1.132900, -0.008349 }, { -0.018151, -0.100579, 1.118730 } };
  const gdouble codes[3] = { hdr_code (at, 0) / 4, hdr_code (at, 1) / 4, hdr_code (at, 2) / 4 };
  gdouble signal[3], light[3] = { 0 };

  if (!is_inside_patch (at))
    return NAN;
  decode (bt2020, codes, signal);
  for (gint i = 0; i < 9; i++)
    light[i / 3] += to_bt709[i / 3][i % 3] * nits_of (signal[i % 3]);

  const gdouble most = fmax (light[0], fmax (light[1], light[2])), grey = luma_of (light);
  const gdouble gain = dim (most, peak) / most, saturation = 1 - 0.25 * (1 - gain);
  for (gint c = 0; c < 3; c++)
    signal[c] = pow (gain * (grey + saturation * (light[c] - grey)) / SDR_WHITE, 1 / 2.4);
  return encode_bt709 (signal, at.c);
}

static gdouble
tone_mapped (Spot at)
{
  return tone_mapped_from (at, 1000);
}

static gdouble
tone_mapped_by_scene (Spot at)
{
  return tone_mapped_from (at, 3000);
}

/* As a decoder would, hands the metas of a coded frame on to its picture. */
static void
attach_scene_peak (Run *run, GstBuffer *frame)
{
  /* An SEI of H.265, in which HDR10+ gives a peak of 3,000 nits. */
  static const guint8 unit[] = { 0x00, 0x00, 0x00, 0x01, 0x4e, 0x01, 0x04, 0x19, 0xb5, 0x00, 0x3c,
    0x00, 0x01, 0x04, 0x01, 0x40, 0x00, 0x0c, 0x80, 0xea, 0x60, 0x75, 0x30, 0x3a, 0x98, 0x00, 0xfa,
    0x07, 0x19, 0xd4, 0xc0, 0x00, 0x00, 0x80 };
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-h265,stream-format=byte-stream,alignment=au");
  g_autoptr (Run) parser = run_new ("clhdrparse name=e");
  GstElement *source = run_add_source (parser, "e", "sink", caps);

  run_start (parser);
  run_push (parser, source, gst_buffer_new_memdup (unit, sizeof unit), 0);
  run_push (parser, source, NULL, 0);

  g_autoptr (GstSample) parsed = run_pull (parser);
  if (parsed)
    gst_buffer_copy_into (frame, gst_sample_get_buffer (parsed), GST_BUFFER_COPY_META, 0, -1);
  else
    run_fail (run, "%s", parser->error ? parser->error->message : "The coded frame was dropped");
}

static gdouble
balanced (Spot at)
{
  const gdouble turn = 0.3 * G_PI, u = noise ((Spot){ 1, at.x, at.y }) - 128,
                v = noise ((Spot){ 2, at.x, at.y }) - 128;

  if (at.c == 0)
    return 16 + 1.2 * (noise (at) - 16) - 0.1 * 255;
  return 128 +
      0.8 * (at.c == 1 ? u * cos (turn) + v * sin (turn) : v * cos (turn) - u * sin (turn));
}

static gdouble
colour_keyed (Spot at)
{
  gdouble rgb[3], squares = 0;

  read_rgb_noise (at, rgb);
  for (gint c = 0; c < 3; c++)
    squares += pow (rgb[c] - 128 / 255.0, 2);
  return noise (at) * (at.c < 3 ? 1 : fmin ((sqrt (squares / 3) - 0.2) / 0.25, 1));
}

/* Chroma is measured along that of pure green, and across it. */
static gdouble
chroma_keyed (Spot at)
{
  const gdouble green[3] = { 0, 1, 0 }, key_u = encode_bt709 (green, 1) - 128,
                key_v = encode_bt709 (green, 2) - 128, unit = key_u * key_u + key_v * key_v;
  gdouble rgb[3];

  read_rgb_noise (at, rgb);

  const gdouble u = encode_bt709 (rgb, 1) - 128, v = encode_bt709 (rgb, 2) - 128;
  const gdouble along = (u * key_u + v * key_v) / unit,
                across = fabs (u * key_v - v * key_u) / unit;
  const gdouble brightness = fmax (fmax (rgb[0], rgb[1]), fmax (rgb[2], 0.2));
  const gdouble distance = hypot (fmax (brightness - along, 0), across) / brightness;

  if (at.c == 3)
    return noise (at) * fmin ((distance - 0.45) / 0.35, 1);
  return noise (at) - (at.c == 1 ? 255 * fmax (along - across / tan (G_PI * 55 / 180), 0) : 0);
}

/* Each output of this table follows one other input, so it is straight between the entries. */
#define CUBE_SIDE 5
static const gint cube_percents[CUBE_SIDE] = { 10, 70, 40, 55, 95 };

static gdouble
graded (Spot at)
{
  at.c = (at.c + 1) % 3;

  const gdouble place = noise (at) / 255 * (CUBE_SIDE - 1);
  const gint i = MIN ((gint) place, CUBE_SIDE - 2);
  return 2.55 * (cube_percents[i] + (place - i) * (cube_percents[i + 1] - cube_percents[i]));
}

static void
remove_file (gpointer path)
{
  g_remove (path);
  g_free (path);
}

static void
load_cube (Run *run)
{
  g_autoptr (GString) text = g_string_new ("LUT_3D_SIZE " G_STRINGIFY (CUBE_SIDE) "\n");
  gchar *path = NULL;
  gint file = g_file_open_tmp ("gst-cl-check-XXXXXX.cube", &path, &run->error);

  if (file < 0)
    return;
  g_close (file, NULL);
  g_object_set_data_full (G_OBJECT (run->pipeline), "cube", path, remove_file);
  for (gint i = 0; i < CUBE_SIDE * CUBE_SIDE * CUBE_SIDE; i++)
    g_string_append_printf (text, "0.%d 0.%d 0.%d\n", cube_percents[i / CUBE_SIDE % CUBE_SIDE],
        cube_percents[i / CUBE_SIDE / CUBE_SIDE], cube_percents[i % CUBE_SIDE]);
  if (g_file_set_contents (path, text->str, -1, &run->error))
    g_object_set (run->element, "location", path, NULL);
}

const Check colour_checks[] = {
  { "clconvert", "NV12 to RGBA", "", { { "sink", NV12, noise } }, RGBA, as_rgb, 1 },
  { "clconvert", "RGBx to I420", "", { { "sink", RGBX, noise } },
      "format=I420,colorimetry=bt709,chroma-site=jpeg", as_yuv, 1 },
  { "cltonemap", "HDR10 to NV12", "dither=none peak=1000", { { "sink", HDR10, hdr_patches } }, NV12,
      tone_mapped, 1 },
  { "clhdrparse", "HDR10+ for cltonemap", "dither=none", { { "sink", HDR10, hdr_patches } }, NV12,
      tone_mapped_by_scene, 1, .stand_in = "cltonemap", .annotate = attach_scene_peak },
  { "clbalance", "NV12", "brightness=-0.1 contrast=1.2 hue=0.3 saturation=0.8",
      { { "sink", NV12, noise } }, NV12, balanced, 1 },
  { "clcolorkey", "RGBA", "color=0xff808080 similarity=0.2 blend=0.25", { { "sink", RGBA, noise } },
      RGBA, colour_keyed, 1 },
  { "clchromakey", "RGBA", "", { { "sink", RGBA, noise } }, RGBA, chroma_keyed, 1 },
  { "cllut", "RGBx", "", { { "sink", RGBX, noise } }, RGBX, graded, 1, .set_up = load_cube },
  { NULL },
};
