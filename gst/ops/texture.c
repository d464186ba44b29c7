/* A picture or a table from a file, as an image that kernels read.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "texture.h"

#include <gio/gio.h>
#include <gst/video/video.h>

#include "cube.h"
#include "files.h"

#define MAX_SIDE 8192
#define MAX_SECONDS 20

/* Grey stays grey, since videoconvert would take it through a matrix that rounds. */
#define DECODER \
  "filesrc name=file ! decodebin name=decoder force-sw-decoders=true ! videoconvert " \
  "name=converter dither=none " \
  "! video/x-raw,format={RGBA,RGBA64_LE,GRAY8,GRAY16_LE} ! fakesink name=sink"

static gboolean
create_image (GstCLTexture *self, cl_channel_type type, const cl_image_desc *shape, gpointer texels,
    GError **error)
{
  cl_int status;

  self->image = clCreateImage (self->context->handle, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
      &(cl_image_format){ CL_RGBA, type }, shape, texels, &status);
  return gst_cl_check (status, "clCreateImage", error);
}

static gboolean
load_cube (GstCLTexture *self, const gchar *path, GError **error)
{
  g_auto (GstCLCube) cube = { 0 };

  if (!gst_cl_cube_read (&cube, path, TRUE, error))
    return FALSE;

  guint side = cube.volume.size;
  cl_image_desc volume = { CL_MEM_OBJECT_IMAGE3D, side, side, side },
                row = { CL_MEM_OBJECT_IMAGE2D, cube.curves.size, 1 };

  self->is_3d = side > 0;
  return create_image (self, CL_FLOAT, self->is_3d ? &volume : &row, cube.entries, error);
}

typedef struct {
  GstElement *decoder;
  gboolean is_png;
} Decoding;

static gboolean
check_caps (Decoding *decoding, const GstStructure *caps, GError **error)
{
  gint width = 0, height = 0;

  gst_structure_get (caps, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);
  if (MAX (width, height) > MAX_SIDE)
    return UNUSABLE (
        error, "it is %d×%d, and may be at most %d×%d", width, height, MAX_SIDE, MAX_SIDE);
  decoding->is_png |= gst_structure_has_name (caps, "image/png");
  /* It writes each row a channel late, and so mixes up the channels or the pixels. */
  return !decoding->is_png ||
      g_strcmp0 (gst_structure_get_string (caps, "format"), "ARGB64") != 0 ||
      UNUSABLE (error,
          "GStreamer's pngdec misreads 16 bits with colour or alpha. Save it with 8 bits, or as "
          "plain grey");
}

/* A parser tells the size before a decoder spends time and memory on it. */
static gboolean
may_continue (GstElement *decoder, GstPad *pad, GstCaps *caps, Decoding *decoding)
{
  g_autoptr (GError) error = NULL;

  if (gst_caps_get_size (caps) == 0 ||
      check_caps (decoding, gst_caps_get_structure (caps, 0), &error))
    return TRUE;
  gst_element_post_message (decoder, gst_message_new_error (GST_OBJECT (decoder), error, NULL));
  return FALSE;
}

static GstPadProbeReturn
check_decoded (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Decoding *decoding = data;
  GstCaps *caps;

  if (GST_EVENT_TYPE (info->data) != GST_EVENT_CAPS)
    return GST_PAD_PROBE_OK;
  gst_event_parse_caps (info->data, &caps);
  return may_continue (decoding->decoder, pad, caps, decoding) ? GST_PAD_PROBE_OK
                                                               : GST_PAD_PROBE_DROP;
}

static GstSample *
decode (const gchar *path, GError **error)
{
  g_autoptr (GstElement) pipeline =
      gst_parse_launch_full (DECODER, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  GstSample *sample = NULL;

  if (!pipeline)
    return NULL;
  gst_object_ref_sink (pipeline);

  g_autoptr (GstElement) decoder = gst_bin_get_by_name (GST_BIN (pipeline), "decoder");
  g_autoptr (GstElement) converter = gst_bin_get_by_name (GST_BIN (pipeline), "converter");
  Decoding decoding = { decoder };

  g_signal_connect (decoder, "autoplug-continue", G_CALLBACK (may_continue), &decoding);
  gst_pad_add_probe (converter->sinkpads->data, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, check_decoded,
      &decoding, NULL);
  gst_child_proxy_set (GST_CHILD_PROXY (pipeline), "file::location", path, NULL);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);

  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
      MAX_SECONDS * GST_SECOND, GST_MESSAGE_ASYNC_DONE | GST_MESSAGE_ERROR);
  if (end && GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (end, error, NULL);
    if (GST_MESSAGE_SRC (end) != GST_OBJECT (decoder))
      g_prefix_error (error, "GStreamer cannot decode a picture from it: ");
  } else {
    gst_child_proxy_get (GST_CHILD_PROXY (pipeline), "sink::last-sample", &sample, NULL);
    if (!sample)
      (void) UNUSABLE (error, "GStreamer found no picture in it in %d seconds", MAX_SECONDS);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return sample;
}

/* As opaque RGBA of the same depth, with no padding. */
static guint8 *
spread_grey (const GstVideoFrame *frame)
{
  gsize word = GST_VIDEO_FRAME_COMP_PSTRIDE (frame, 0), width = frame->info.width;
  gsize size = 4 * word * width * frame->info.height;
  guint8 *texels = memset (g_malloc (size), 0xff, size), *texel = texels;

  for (gint y = 0; y < frame->info.height; y++) {
    const guint8 *row = (const guint8 *) frame->data[0] + (gsize) y * frame->info.stride[0];

    for (gsize x = 0; x < width; x++, texel += 4 * word) {
      for (gsize byte = 0; byte < 3 * word; byte++)
        texel[byte] = row[x * word + (byte & (word - 1))];
    }
  }
  return texels;
}

static gboolean
load_picture (GstCLTexture *self, const gchar *path, GError **error)
{
  g_autoptr (GstSample) sample = decode (path, error);
  GstVideoFrame frame;
  GstVideoInfo info;

  if (!sample)
    return FALSE;
  if (!gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (&frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    return UNUSABLE (error, "its decoded picture cannot be mapped");

  g_autofree guint8 *spread = GST_VIDEO_INFO_IS_GRAY (&info) ? spread_grey (&frame) : NULL;
  cl_image_desc shape = { CL_MEM_OBJECT_IMAGE2D, info.width, info.height,
    .image_row_pitch = spread ? 0 : frame.info.stride[0] };
  gboolean ok = create_image (self, info.finfo->depth[0] > 8 ? CL_UNORM_INT16 : CL_UNORM_INT8,
      &shape, spread ? spread : frame.data[0], error);

  gst_video_frame_unmap (&frame);
  return ok;
}

gchar *
gst_cl_texture_get_stamp (const gchar *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info = g_file_query_info (
      file, G_FILE_ATTRIBUTE_ETAG_VALUE "," G_FILE_ATTRIBUTE_STANDARD_SIZE, 0, NULL, NULL);

  return info ? g_strdup_printf ("%s %s %" G_GOFFSET_FORMAT, path, g_file_info_get_etag (info),
                    g_file_info_get_size (info))
              : g_strdup (path);
}

GstCLTexture *
gst_cl_texture_new (GstCLContext *context, const gchar *path, GError **error)
{
  g_autoptr (GstCLTexture) self = g_atomic_rc_box_new0 (GstCLTexture);
  g_autofree gchar *lower = g_ascii_strdown (path, -1);

  self->context = context;
  self->stamp = gst_cl_texture_get_stamp (path);
  if (!gst_cl_check_file (path, error) ||
      !(g_str_has_suffix (lower, ".cube") ? load_cube : load_picture) (self, path, error))
    return NULL;
  return g_steal_pointer (&self);
}

GstCLTexture *
gst_cl_texture_ref (GstCLTexture *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  GstCLTexture *self = data;

  if (self->user && (self->context->device->quirks & GST_CL_QUIRK_FREES_IMAGES_IN_USE))
    gst_cl_queue_finish (self->user, &self->user->kernels, NULL);
  g_clear_pointer (&self->image, clReleaseMemObject);
  g_free (self->stamp);
}

void
gst_cl_texture_unref (GstCLTexture *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
