/* Writes and recognises the rig's H.264. Comments name the standard's syntax elements. */
#define _GNU_SOURCE
#include "h264.h"

#include <string.h>

#define MARKER "rig frame "
#define DIGITS 8
#define MACROBLOCK 16

enum {
  NAL_SLICE = 1,
  NAL_IDR = 5,
  NAL_SPS = 7,
  NAL_PPS = 8
};

typedef struct {
  guint8 bytes[64];
  guint n_bits;
} Bits;

static void
put_bits (Bits *bits, guint count, guint value)
{
  for (; count > 0; count--, bits->n_bits++)
    bits->bytes[bits->n_bits / 8] |= (value >> (count - 1) & 1) << (7 - bits->n_bits % 8);
}

static void
put_golomb (Bits *bits, guint value)
{
  put_bits (bits, 2 * g_bit_storage (value + 1) - 1, value + 1);
}

static void
append_nal (GByteArray *stream, guint type, Bits *bits)
{
  const guint8 start[] = { 0, 0, 0, 1, 0x60 | type }, escape = 3;
  guint zeros = 0;

  put_bits (bits, 1, 1); /* rbsp_stop_one_bit */
  g_byte_array_append (stream, start, sizeof start);
  for (guint i = 0; i * 8 < bits->n_bits; i++) {
    if (zeros == 2 && bits->bytes[i] <= escape) {
      g_byte_array_append (stream, &escape, 1);
      zeros = 0;
    }
    g_byte_array_append (stream, &bits->bytes[i], 1);
    zeros = bits->bytes[i] ? 0 : zeros + 1;
  }
}

static void
append_sps (GByteArray *stream, guint width, guint height)
{
  Bits bits = { 0 };

  put_bits (&bits, 8, 66); /* profile_idc: baseline */
  put_bits (&bits, 8, 0xc0); /* constrained */
  put_bits (&bits, 8, 40); /* level_idc */
  put_golomb (&bits, 0); /* seq_parameter_set_id */
  put_golomb (&bits, 0); /* log2_max_frame_num_minus4 */
  put_golomb (&bits, 2); /* pic_order_cnt_type: shown as decoded */
  put_golomb (&bits, 1); /* max_num_ref_frames */
  put_bits (&bits, 1, 0); /* gaps_in_frame_num_value_allowed_flag */
  put_golomb (&bits, (width - 1) / MACROBLOCK);
  put_golomb (&bits, (height - 1) / MACROBLOCK);
  put_bits (&bits, 3, 7); /* frame_mbs_only, direct_8x8_inference and frame_cropping flags */
  put_golomb (&bits, 0);
  put_golomb (&bits, -width % MACROBLOCK / 2);
  put_golomb (&bits, 0);
  put_golomb (&bits, -height % MACROBLOCK / 2);
  put_bits (&bits, 1, 0); /* vui_parameters_present_flag */
  append_nal (stream, NAL_SPS, &bits);
}

static void
append_pps (GByteArray *stream)
{
  Bits bits = { 0 };

  /* Every field is 0, which as a Golomb code is one set bit. */
  put_bits (&bits, 2, 3); /* the IDs */
  put_bits (&bits, 2, 0); /* entropy coding, field order */
  put_bits (&bits, 3, 7); /* slice groups, reference counts */
  put_bits (&bits, 3, 0); /* weighted prediction */
  put_bits (&bits, 3, 7); /* quantisers */
  put_bits (&bits, 3, 0); /* deblocking, constrained intra, redundant pictures */
  append_nal (stream, NAL_PPS, &bits);
}

static void
append_slice (GByteArray *stream, guint number)
{
  g_autofree char *text = g_strdup_printf (MARKER "%0*x", DIGITS, number);
  gboolean idr = number % RIG_H264_GOP == 0;
  Bits bits = { 0 };

  put_golomb (&bits, 0); /* first_mb_in_slice */
  put_golomb (&bits, idr ? 7 : 5); /* slice_type: I or P */
  put_golomb (&bits, 0); /* pic_parameter_set_id */
  put_bits (&bits, 4, number % RIG_H264_GOP); /* frame_num */
  if (idr)
    put_golomb (&bits, number / RIG_H264_GOP % 2); /* idr_pic_id */
  put_bits (&bits, idr ? 2 : 3, 0); /* default reference lists and marking */
  put_golomb (&bits, 0); /* slice_qp_delta */

  put_bits (&bits, -bits.n_bits % 8, 0xff);
  for (const char *c = text; *c; c++)
    put_bits (&bits, 8, *c);
  append_nal (stream, idr ? NAL_IDR : NAL_SLICE, &bits);
}

GBytes *
rig_h264_write_frame (guint width, guint height, guint number)
{
  GByteArray *stream = g_byte_array_new ();

  if (number % RIG_H264_GOP == 0) {
    append_sps (stream, width, height);
    append_pps (stream);
  }
  append_slice (stream, number);
  return g_byte_array_free_to_bytes (stream);
}

void
rig_h264_read_number (const guint8 *slice, gsize size, guint *number)
{
  const char *marker = memmem (slice, size - MIN (size, DIGITS), MARKER, strlen (MARKER));

  if (marker) {
    g_autofree char *digits = g_strndup (marker + strlen (MARKER), DIGITS);
    *number = g_ascii_strtoull (digits, NULL, 16);
  }
}
