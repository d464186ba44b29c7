/* Writing the units of H.265 and AV1 that carry HDR10+ and Dolby Vision. */
#include "hdrunits.h"

#include <gst/base/gstbitwriter.h>
#include <math.h>

const char *const coding_caps[] = { "video/x-h265,stream-format=byte-stream,alignment=au",
  "video/x-h265,stream-format=hvc1,alignment=au",
  "video/x-av1,stream-format=obu-stream,alignment=tu" };

const int rpu_to_signal[] = { 8192, 799, 1681, 8192, -933, 1091, 8192, 267, -5545 };
const int rpu_to_lms[] = { 17081, -349, -349, -349, 17081, -349, -349, -349, 17081 };

#define FRACTION_BITS 23

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstBitWriter, gst_bit_writer_free)

static void
put (GstBitWriter *bits, guint32 value, guint count)
{
  gst_bit_writer_put_bits_uint32 (bits, value, count);
}

static void
put_golomb (GstBitWriter *bits, guint value)
{
  put (bits, value + 1, 2 * g_bit_storage (value + 1) - 1);
}

static void
put_numbers (GstBitWriter *bits, const double *numbers, int count)
{
  for (int i = 0; i < count; i++) {
    int whole = floor (numbers[i]);

    put_golomb (bits, whole > 0 ? 2 * whole - 1 : -2 * whole);
    put (bits, ldexp (numbers[i] - whole, FRACTION_BITS), FRACTION_BITS);
  }
}

static guint
count_bytes (GstBitWriter *bits)
{
  gst_bit_writer_align_bytes (bits, 0);
  return gst_bit_writer_get_size (bits) / 8;
}

/* A NAL unit of @type, or a metadata OBU. */
static GstBuffer *
wrap (Coding coding, int type, GstBitWriter *payload)
{
  GstBitWriter *unit = gst_bit_writer_new ();
  guint size = count_bytes (payload), n_zeros = 0;

  if (coding == CODING_AV1) {
    put (unit, 0x2a, 8);
    put (unit, 0x80 | (size + 1) % 128, 8);
    put (unit, (size + 1) / 128, 8);
    put (unit, 4, 8);
  } else {
    put (unit, 1, 32);
    put (unit, type << 9 | 1, 16);
  }
  for (guint i = 0; i < size; i++) {
    if (coding != CODING_AV1 && n_zeros >= 2 && payload->data[i] <= 3)
      put (unit, 3, 8), n_zeros = 0;
    put (unit, payload->data[i], 8);
    n_zeros = payload->data[i] == 0 ? n_zeros + 1 : 0;
  }
  size = count_bytes (unit) - 4;
  if (coding == CODING_HVC1)
    GST_WRITE_UINT32_BE (unit->data, size);
  return gst_bit_writer_free_and_get_buffer (unit);
}

static void
put_header (GstBitWriter *bits, gboolean is_profile_5)
{
  put (bits, 2 << 11 | 18, 6 + 11); /* type and format */
  put (bits, is_profile_5 ? 0 : 0x10, 8); /* profile and level */
  put (bits, 0x8, 4); /* there is sequence information, and numbers have a fixed point */
  put_golomb (bits, FRACTION_BITS);
  put (bits, 2 | is_profile_5, 3); /* normalised, and perhaps of full range */
  put_golomb (bits, 2); /* the depths of both layers and of the result, less 8 */
  put_golomb (bits, 2);
  put_golomb (bits, 4);
  put (bits, 0x06, 8); /* no residual, display data, and curves of its own */
}

static void
put_polynomial (GstBitWriter *bits, const double *terms, int order)
{
  put_golomb (bits, 0);
  put_golomb (bits, order - 1);
  if (order == 1)
    put (bits, 0, 1);
  put_numbers (bits, terms, order + 1);
}

static void
put_curves (GstBitWriter *bits, const RpuCurves *curves)
{
  put (bits, 7, 3); /* three identifiers of 0 */
  put_golomb (bits, 1);
  put (bits, RPU_PIVOT << 10 | (1023 - RPU_PIVOT), 30);
  for (int c = 1; c < 3; c++) {
    put_golomb (bits, 0);
    put (bits, 1023, 20);
  }
  put (bits, 3, 2); /* one partition each way */
  put_polynomial (bits, curves->luma[0], 2);
  put_polynomial (bits, curves->luma[1], 2);
  put_polynomial (bits, curves->cb, 1);
  put_golomb (bits, 1);
  put (bits, 1, 2);
  put_numbers (bits, curves->cr, 15);
}

static void
put_display_data (GstBitWriter *bits, int max_pq)
{
  put (bits, 7, 3); /* two identifiers and a flag, all 0 */
  for (int i = 0; i < 9; i++)
    put (bits, rpu_to_signal[i] & 0xffff, 16);
  for (int c = 0; c < 3; c++)
    put (bits, c > 0 ? 1 << 27 : 0, 32);
  for (int i = 0; i < 9; i++)
    put (bits, rpu_to_lms[i] & 0xffff, 16);
  put (bits, 0xffff0000, 32); /* PQ, which has no parameters */
  put (bits, 0, 16);
  put (bits, 0, 32);
  put (bits, 12 << 6 | 2 << 4 | 1, 11); /* twelve bits of full-range IPT */
  put (bits, 3696, 24); /* the mastering display's black and peak */
  put (bits, 42, 10); /* and its diagonal */
  put_golomb (bits, 1);
  gst_bit_writer_align_bytes (bits, 0);
  put_golomb (bits, 5); /* the bytes of level 1: the scene's least, most and mean */
  put (bits, 1, 8);
  put (bits, max_pq, 24);
  put (bits, 1229 << 4, 16);
}

GstBuffer *
dolby_unit_new (Coding coding, const RpuCurves *curves, int max_pq)
{
  static const RpuCurves plain = { { { 0, 1 }, { 0, 1 } }, { 0, 1 }, { [3] = 1 } };
  g_autoptr (GstBitWriter) rpu = gst_bit_writer_new ();
  g_autoptr (GstBitWriter) payload = gst_bit_writer_new ();
  guint32 crc = ~0u;

  put_header (rpu, curves != NULL);
  put_curves (rpu, curves ? curves : &plain);
  put_display_data (rpu, max_pq);
  for (guint i = 0, end = 8 * count_bytes (rpu); i < end; i++)
    crc = crc << 1 ^ ((crc >> 31 ^ rpu->data[i / 8] >> (7 - i % 8)) & 1 ? 0x04c11db7 : 0);
  put (rpu, crc, 32);
  put (rpu, 0x80, 8);

  if (coding == CODING_AV1) {
    put (payload, 0xb5003b, 24); /* Dolby's codes, and an EMDF container of under 256 bytes */
    put (payload, 0x800, 32);
    put (payload, 0x1be6841, 27);
    put (payload, count_bytes (rpu) << 1, 9);
  } else {
    put (payload, 0x19, 8);
  }
  for (guint i = 0; i < count_bytes (rpu); i++)
    put (payload, rpu->data[i], 8);
  if (coding == CODING_AV1)
    put (payload, 0x400 << 1 | 1, 18); /* the container's end, and the OBU's */
  return wrap (coding, 62, payload);
}

GstBuffer *
hdr10_plus_unit_new (Coding coding, int nits)
{
  g_autoptr (GstBitWriter) bits = gst_bit_writer_new ();

  if (coding != CODING_AV1)
    put (bits, 4 << 8 | 25, 16); /* the SEI's type and size */
  put (bits, 0xb5003c, 24);
  put (bits, 0x00010401, 32);
  put (bits, 1 << 28 | 400 << 1, 30); /* one window, for a display of 400 nits */
  for (int c = 0; c < 4; c++)
    put (bits, c == 1 ? 10 * nits : nits, 17); /* the peaks of R, G and B, and the mean */
  put (bits, 1 << 24 | 99 << 17 | nits, 28); /* one percentile */
  put (bits, 0, 13);
  count_bytes (bits);
  put (bits, 0x80, 8);
  return wrap (coding, 39, bits);
}
