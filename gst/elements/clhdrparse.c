/* clhdrparse: hands HDR10+ and Dolby Vision past a decoder.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "element.h"
#include "gst/ops/hdrreader.h"

/* Profile 5 leaves its colour unspecified. This is the nearest that caps can say: full-range PQ. */
#define RESHAPED_COLORIMETRY "1:6:14:7"

G_DECLARE_FINAL_TYPE (GstCLHdrParse, gst_cl_hdr_parse, GST, CL_HDR_PARSE, GstBaseTransform)

struct _GstCLHdrParse {
  GstBaseTransform parent;
  GstCLHdrReader *reader;
  GstCLDynamicHdr hdr; /* which holds until the stream says otherwise */
  gboolean has_tagged_caps;
};

DEFINE_ELEMENT (clhdrparse, GstCLHdrParse, gst_cl_hdr_parse, GST_TYPE_BASE_TRANSFORM)
#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cl_hdr_parse_parent_class)

static gboolean
set_caps (GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstCLHdrParse *self = GST_CL_HDR_PARSE (trans);

  g_clear_pointer (&self->reader, gst_cl_hdr_reader_free);
  self->reader = gst_cl_hdr_reader_new (incaps);
  self->has_tagged_caps = FALSE;
  gst_base_transform_set_passthrough (trans, !self->reader);
  return TRUE;
}

static gboolean
tag_caps (GstBaseTransform *trans)
{
  g_autoptr (GstCaps) caps = gst_caps_make_writable (gst_pad_get_current_caps (trans->sinkpad));

  gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, RESHAPED_COLORIMETRY, NULL);
  return gst_base_transform_update_src_caps (trans, caps);
}

static GstFlowReturn
transform_ip (GstBaseTransform *trans, GstBuffer *buffer)
{
  GstCLHdrParse *self = GST_CL_HDR_PARSE (trans);
  g_autoptr (GError) error = NULL;
  GstMapInfo map;

  if (!self->reader || !gst_buffer_map (buffer, &map, GST_MAP_READ))
    return GST_FLOW_OK;
  gst_cl_hdr_reader_read (self->reader, &self->hdr, map.data, map.size, &error);
  gst_buffer_unmap (buffer, &map);
  if (error) {
    GST_ELEMENT_ERROR (self, STREAM, CODEC_NOT_FOUND, ("%s", error->message), (NULL));
    return GST_FLOW_ERROR;
  }
  if (self->hdr.reshapes && !self->has_tagged_caps)
    self->has_tagged_caps = tag_caps (trans);
  if (self->hdr.reshapes || self->hdr.peak > 0)
    gst_cl_buffer_add_hdr (buffer, &self->hdr);
  return GST_FLOW_OK;
}

static gboolean
sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCLHdrParse *self = GST_CL_HDR_PARSE (trans);

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    self->hdr = (GstCLDynamicHdr){ 0 };
  else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    self->hdr.peak = 0;
  return PARENT_CLASS->sink_event (trans, event);
}

static gboolean
stop (GstBaseTransform *trans)
{
  g_clear_pointer (&GST_CL_HDR_PARSE (trans)->reader, gst_cl_hdr_reader_free);
  return TRUE;
}

static void
gst_cl_hdr_parse_class_init (GstCLHdrParseClass *klass)
{
  static GstStaticPadTemplate pads[] = {
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY),
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY),
  };
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  for (guint i = 0; i < G_N_ELEMENTS (pads); i++)
    gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &pads[i]);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Dynamic HDR reader",
      "Filter/Metadata/Video",
      "Before a decoder, reads HDR10+ and Dolby Vision from H.265 and AV1 for the tone mapper",
      AUTHOR);
  transform_class->set_caps = set_caps;
  transform_class->transform_ip = transform_ip;
  transform_class->sink_event = sink_event;
  transform_class->stop = stop;
}

static void
gst_cl_hdr_parse_init (GstCLHdrParse *self)
{
}
