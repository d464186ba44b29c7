/* Reading Dolby Vision's reference processing units.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "dolby.h"

#include <gst/base/gstbitreader.h>

#include "gst/cl/runtime/error.h"

/* An RPU lies between these two bytes, and ends with its checksum. */
#define PREFIX 0x19
#define SUFFIX 0x80
#define LEAST_SIZE 9

#ifdef HAVE_DOVI
#include <libdovi/rpu_parser.h>
#include <math.h>

#include "colour.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DoviRpuOpaque, dovi_rpu_free)

static gfloat
to_number (
    const DoviRpuDataHeader *header, const int64_t *whole, gsize n_whole, gsize i, guint64 part)
{
  union {
    guint32 bits;
    gfloat value;
  } single = { part };

  if (header->coefficient_data_type != 0)
    return single.value;
  return (i < n_whole ? whole[i] : 0) + ldexp (part, -(gint) header->coefficient_log2_denom);
}

/* Element @i of a list of whole parts and one of fractions. */
#define NUMBER_AT(wholes, parts, i) \
  to_number (header, (wholes)->data, (wholes)->len, i, (parts)->data[i])

static gboolean
read_polynomial (
    GstCLPiece *piece, const DoviRpuDataHeader *header, const DoviPolynomialCurve *curve, gsize i)
{
  if (i >= curve->poly_coef.len || i >= curve->poly_coef_int.len ||
      curve->poly_coef.list[i]->len > 3)
    return FALSE;
  for (gsize k = 0; k < curve->poly_coef.list[i]->len; k++)
    piece->terms[k] = NUMBER_AT (curve->poly_coef_int.list[i], curve->poly_coef.list[i], k);
  return TRUE;
}

static gboolean
read_mmr (GstCLPiece *piece, const DoviRpuDataHeader *header, const DoviMMRCurve *curve, gsize i)
{
  if (i >= curve->mmr_coef.len || i >= curve->mmr_coef_int.len || i >= curve->mmr_constant.len)
    return FALSE;

  const DoviU64Data2D *parts = curve->mmr_coef.list[i];
  const DoviI64Data2D *wholes = curve->mmr_coef_int.list[i];

  if (parts->len > 3 || wholes->len < parts->len)
    return FALSE;
  piece->is_mmr = 1;
  piece->terms[0] = NUMBER_AT (&curve->mmr_constant_int, &curve->mmr_constant, i);
  for (gsize order = 0; order < parts->len; order++) {
    for (gsize k = 0; k < MIN (parts->list[order]->len, 7); k++)
      piece->terms[1 + 7 * order + k] = NUMBER_AT (wholes->list[order], parts->list[order], k);
  }
  return TRUE;
}

static gboolean
read_curves (
    GstCLReshaping *reshaping, const DoviRpuDataHeader *header, const DoviRpuDataMapping *mapping)
{
  gdouble max_code = ldexp (256, header->bl_bit_depth_minus8) - 1;

  memset (reshaping->pieces, 0, sizeof reshaping->pieces);
  for (guint c = 0; c < 3; c++) {
    const DoviReshapingCurve *curve = &mapping->curves[c];
    guint pivot = 0;

    if (curve->pivots.len < 2 || curve->pivots.len > GST_CL_MAX_PIECES + 1)
      return FALSE;
    reshaping->n_pieces[c] = curve->pivots.len - 1;
    /* Each pivot is given as the step from the one before. */
    for (guint i = 0; i < reshaping->n_pieces[c]; i++) {
      GstCLPiece *piece = &reshaping->pieces[c][i];

      pivot += curve->pivots.data[i];
      /* Rounding must not give the pivot itself to the piece before. */
      piece->start = (pivot - 0.01) / max_code;
      if (curve->polynomial ? !read_polynomial (piece, header, curve->polynomial, i)
                            : !curve->mmr || !read_mmr (piece, header, curve->mmr, i))
        return FALSE;
    }
    reshaping->least[c] = curve->pivots.data[0] / max_code;
    reshaping->most[c] = (pivot + curve->pivots.data[reshaping->n_pieces[c]]) / max_code;
  }
  return TRUE;
}

#define NINE(name) name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8

static void
read_matrices (GstCLReshaping *reshaping, const DoviVdrDmData *dm)
{
  const gint to_signal[] = { NINE (dm->ycc_to_rgb_coef) },
             to_lms[] = { NINE (dm->rgb_to_lms_coef) };
  const guint32 offsets[] = { dm->ycc_to_rgb_offset0, dm->ycc_to_rgb_offset1,
    dm->ycc_to_rgb_offset2 };

  for (guint i = 0; i < 9; i++) {
    reshaping->offsets[i % 3] = ldexp (offsets[i % 3], -28);
    reshaping->to_signal[i / 3][i % 3] = ldexp (to_signal[i], -13);
    reshaping->to_lms[i / 3][i % 3] = ldexp (to_lms[i], -14);
  }
}

/* An RPU may leave out the curves or the matrices, which then stay as they were. */
static gboolean
read_rpu (GstCLDynamicHdr *hdr, const DoviRpuOpaque *rpu)
{
  const DoviRpuDataHeader *header = dovi_rpu_get_header (rpu);
  const DoviRpuDataMapping *mapping = dovi_rpu_get_data_mapping (rpu);
  const DoviVdrDmData *dm = dovi_rpu_get_vdr_dm_data (rpu);
  GstCLReshaping *reshaping = &hdr->reshaping;
  /* The other profiles have a base layer that is right as it is. */
  gboolean needs_reshaping = header && header->guessed_profile == 5;
  gboolean ok =
      header && (!needs_reshaping || !mapping || read_curves (reshaping, header, mapping));

  if (dm && needs_reshaping && !dm->compressed)
    read_matrices (reshaping, dm);
  if (dm && dm->dm_data.level1)
    hdr->peak = gst_cl_pq_to_nits (MIN (dm->dm_data.level1->max_pq, 4095) / 4095.0);
  hdr->reshapes = needs_reshaping && reshaping->n_pieces[0] > 0 && reshaping->to_lms[0][0] != 0;

  dovi_rpu_free_vdr_dm_data (dm);
  dovi_rpu_free_data_mapping (mapping);
  dovi_rpu_free_header (header);
  return ok;
}

static gboolean
use_rpu (GstCLDynamicHdr *hdr, const GByteArray *bytes, GError **error)
{
  g_autoptr (DoviRpuOpaque) rpu = dovi_parse_rpu (bytes->data, bytes->len);
  const gchar *complaint = dovi_rpu_get_error (rpu);
  GstCLDynamicHdr next = *hdr;

  if (!complaint && read_rpu (&next, rpu))
    *hdr = next;
  else
    GST_WARNING ("skipping an RPU: %s", complaint ? complaint : "unusable curves");
  return TRUE;
}

#else

static gboolean
use_rpu (GstCLDynamicHdr *hdr, const GByteArray *bytes, GError **error)
{
  /* vdr_rpu_profile follows 17 bits of type and format, and is 0 if the base layer is of no use. */
  return (bytes->data[3] >> 3 & 15) != 0 ||
      gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_CODEC_NOT_FOUND,
          "This stream is Dolby Vision profile 5, whose colours are wrong without reshaping. "
          "Install libdovi (libdovi-dev) and build gst-opencl again");
}
#endif

/* Takes off the header, and the bytes that keep a start code from appearing. */
static void
unwrap_nal_unit (GByteArray *rpu, const guint8 *data, gsize size)
{
  for (gsize i = 2; i < size; i++) {
    if (data[i] != 3 || data[i - 1] != 0 || data[i - 2] != 0)
      g_byte_array_append (rpu, data + i, 1);
  }
}

/* After the provider's codes comes an EMDF container: a header, the size in bytes that each have a
 * bit for more, and the RPU without its prefix. */
static void
unwrap_container (GByteArray *rpu, const guint8 *data, gsize size)
{
  GstBitReader reader = GST_BIT_READER_INIT (data, size);
  guint32 part = 1, length = 0;
  guint8 byte = PREFIX;

  gst_bit_reader_skip (&reader, 48 + 27);
  while (part % 2 && gst_bit_reader_get_bits_uint32 (&reader, &part, 9))
    length = part % 2 ? (length + part / 2 + 1) << 8 : length + part / 2;
  do
    g_byte_array_append (rpu, &byte, 1);
  while (rpu->len <= length && gst_bit_reader_get_bits_uint8 (&reader, &byte, 8));
}

/* By MPEG-2's CRC. libdovi looks at it only after parsing, and aborts on some damage. */
static gboolean
is_intact (const GByteArray *rpu)
{
  guint32 crc = G_MAXUINT32;

  if (rpu->len < LEAST_SIZE || rpu->data[0] != PREFIX || rpu->data[rpu->len - 1] != SUFFIX)
    return FALSE;
  for (guint i = 1; i < rpu->len - 1; i++) {
    crc ^= (guint32) rpu->data[i] << 24;
    for (guint bit = 0; bit < 8; bit++)
      crc = crc << 1 ^ (crc >> 31) * 0x04c11db7;
  }
  return crc == 0;
}

gboolean
gst_cl_dolby_read (
    GstCLDynamicHdr *hdr, const guint8 *data, gsize size, gboolean is_av1, GError **error)
{
  g_autoptr (GByteArray) rpu = g_byte_array_new ();

  (is_av1 ? unwrap_container : unwrap_nal_unit) (rpu, data, size);
  while (rpu->len > 0 && rpu->data[rpu->len - 1] == 0)
    g_byte_array_set_size (rpu, rpu->len - 1);
  if (is_intact (rpu))
    return use_rpu (hdr, rpu, error);
  GST_WARNING ("skipping a damaged RPU");
  return TRUE;
}
