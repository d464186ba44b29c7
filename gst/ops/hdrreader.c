/* Finding HDR10+ and Dolby Vision in coded H.265 and AV1.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "hdrreader.h"

#define GST_USE_UNSTABLE_API
#include <gst/base/gstbitreader.h>
#include <gst/codecparsers/gstav1parser.h>
#include <gst/codecparsers/gsth265parser.h>

#include "dolby.h"

#define NAL_DOLBY_RPU 62
/* In hvcC, the low bits of this byte give the size of a NAL unit's length. */
#define LENGTH_SIZE_BYTE 21

/* ITU-T T.35's code for the United States, and what follows it. */
#define COUNTRY 0xb5
static const guint8 hdr10_plus_start[] = { 0x00, 0x3c, 0x00, 0x01, 0x04 };
static const guint8 dolby_start[] = { 0x00, 0x3b, 0x00, 0x00, 0x08, 0x00 };
#define STARTS_WITH(data, size, start) \
  ((size) >= sizeof (start) && memcmp (data, start, sizeof (start)) == 0)

struct _GstCLHdrReader {
  GstH265Parser *h265;
  guint length_size; /* 0 in a byte stream */
  GstAV1Parser *av1;
  gboolean is_annex_b;
};

GstCLHdrReader *
gst_cl_hdr_reader_new (const GstCaps *caps)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  const gchar *format = gst_structure_get_string (fields, "stream-format");
  g_autoptr (GstBuffer) header = NULL;
  GstCLHdrReader reader = { .is_annex_b = g_strcmp0 (format, "annexb") == 0 };
  guint8 byte = 3;

  if (gst_structure_has_name (fields, "video/x-av1"))
    reader.av1 = gst_av1_parser_new ();
  else if (gst_structure_has_name (fields, "video/x-h265"))
    reader.h265 = gst_h265_parser_new ();
  else
    return NULL;
  if (gst_structure_get (fields, "codec_data", GST_TYPE_BUFFER, &header, NULL))
    gst_buffer_extract (header, LENGTH_SIZE_BYTE, &byte, 1);
  if (format ? !g_str_equal (format, "byte-stream") : header != NULL)
    reader.length_size = byte % 4 + 1;
  return g_memdup2 (&reader, sizeof reader);
}

void
gst_cl_hdr_reader_free (GstCLHdrReader *self)
{
  g_clear_pointer (&self->h265, gst_h265_parser_free);
  g_clear_pointer (&self->av1, gst_av1_parser_free);
  g_free (self);
}

/* Beyond the end, this gives 0 and stays there. */
static guint32
take (GstBitReader *reader, guint n_bits)
{
  guint32 value = 0;

  if (!gst_bit_reader_get_bits_uint32 (reader, &value, n_bits))
    gst_bit_reader_set_pos (reader, gst_bit_reader_get_size (reader));
  return value;
}

/* SMPTE ST 2094-40. Its first window is the whole picture, and light counts tenths of a nit. */
static void
read_hdr10_plus (GstCLDynamicHdr *hdr, const guint8 *data, gsize size)
{
  GstBitReader reader = GST_BIT_READER_INIT (data, size);
  guint32 peak = 0, percentile = 0;

  if (!STARTS_WITH (data, size, hdr10_plus_start))
    return;
  gst_bit_reader_skip (&reader, 8 * sizeof hdr10_plus_start + 8); /* and the version */
  for (guint n_windows = take (&reader, 2); n_windows > 1; n_windows--)
    gst_bit_reader_skip (&reader, 153);
  take (&reader, 27); /* the targeted display's peak, which may have a table */
  if (take (&reader, 1)) {
    guint rows = take (&reader, 5);

    gst_bit_reader_skip (&reader, 4 * rows * take (&reader, 5));
  }
  for (guint c = 0; c < 3; c++) {
    guint32 maxscl = take (&reader, 17);

    peak = MAX (peak, maxscl);
  }
  take (&reader, 17); /* the mean */
  for (guint n = take (&reader, 4); n > 0; n--)
    percentile = take (&reader, 7 + 17) % (1 << 17);

  /* Some encoders give only the percentiles, of which the last is the brightest. */
  if (gst_bit_reader_get_remaining (&reader) > 0)
    hdr->peak = MIN (peak > 0 ? peak : percentile, 100000) / 10.0;
}

static void
read_sei (GstH265Parser *parser, GstH265NalUnit *unit, GstCLDynamicHdr *hdr)
{
  g_autoptr (GArray) messages = NULL;

  gst_h265_parser_parse_sei (parser, unit, &messages);
  for (guint i = 0; messages && i < messages->len; i++) {
    const GstH265SEIMessage *message = &g_array_index (messages, GstH265SEIMessage, i);
    const GstH265RegisteredUserData *user = &message->payload.registered_user_data;

    if (message->payloadType == GST_H265_SEI_REGISTERED_USER_DATA && user->country_code == COUNTRY)
      read_hdr10_plus (hdr, user->data, user->size);
  }
}

static gboolean
read_h265 (
    GstCLHdrReader *self, GstCLDynamicHdr *hdr, const guint8 *data, gsize size, GError **error)
{
  GstH265NalUnit unit;

  for (gsize at = 0; at < size; at = unit.offset + unit.size) {
    GstH265ParserResult result = self->length_size
        ? gst_h265_parser_identify_nalu_hevc (self->h265, data, at, size, self->length_size, &unit)
        : gst_h265_parser_identify_nalu (self->h265, data, at, size, &unit);

    /* The last unit of a byte stream ends with the frame. */
    if (result == GST_H265_PARSER_NO_NAL_END && !self->length_size)
      unit.size = size - unit.offset;
    else if (result != GST_H265_PARSER_OK)
      break;

    if (unit.type == GST_H265_NAL_PREFIX_SEI)
      read_sei (self->h265, &unit, hdr);
    else if (unit.type == GST_H265_NAL_VPS ||
        unit.type == GST_H265_NAL_SPS) /* other SEIs need them */
      gst_h265_parser_parse_nal (self->h265, &unit);
    else if (unit.type == NAL_DOLBY_RPU &&
        !gst_cl_dolby_read (hdr, data + unit.offset, unit.size, FALSE, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_av1 (
    GstCLHdrReader *self, GstCLDynamicHdr *hdr, const guint8 *data, gsize size, GError **error)
{
  GstAV1OBU unit;
  guint32 used;

  gst_av1_parser_reset (self->av1, self->is_annex_b);
  for (gsize at = 0; at < size &&
       gst_av1_parser_identify_one_obu (self->av1, data + at, size - at, &unit, &used) ==
           GST_AV1_PARSER_OK;
       at += used) {
    if (unit.obu_type != GST_AV1_OBU_METADATA || unit.obu_size < 2 ||
        unit.data[0] != GST_AV1_METADATA_TYPE_ITUT_T35 || unit.data[1] != COUNTRY)
      continue;
    read_hdr10_plus (hdr, unit.data + 2, unit.obu_size - 2);
    if (STARTS_WITH (unit.data + 2, unit.obu_size - 2, dolby_start) &&
        !gst_cl_dolby_read (hdr, unit.data + 2, unit.obu_size - 2, TRUE, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_hdr_reader_read (
    GstCLHdrReader *self, GstCLDynamicHdr *hdr, const guint8 *data, gsize size, GError **error)
{
  return (self->av1 ? read_av1 : read_h265) (self, hdr, data, size, error);
}
