/* Pictures to and from GstBuffers. */
#include "support.h"

#define POISON 0xa5

static const struct {
  int left, top, right, bottom;
} crop_margin = { 10, 20, 30, 2 };

/* Where one component's visible samples lie in a mapped frame. */
typedef struct {
  guint8 *origin;
  int row_stride, pixel_stride;
  int word_size, shift;
  guint32 max;
} Component;

static Component
find_component (GstVideoFrame *frame, int c)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (frame->buffer);
  Component component = {
    .origin = GST_VIDEO_FRAME_COMP_DATA (frame, c),
    .row_stride = GST_VIDEO_FRAME_COMP_STRIDE (frame, c),
    .pixel_stride = format->pixel_stride[c],
    .word_size = format->depth[c] > 8 ? 2 : 1,
    .shift = format->shift[c],
    .max = (1 << format->depth[c]) - 1,
  };

  /* GstVideoFormatInfo does not describe this format's bit fields. */
  if (format->format == GST_VIDEO_FORMAT_RGB10A2_LE) {
    component.origin = GST_VIDEO_FRAME_PLANE_DATA (frame, 0);
    component.word_size = 4;
    component.shift = 10 * c;
  }
  /* GStreamer 1.22 gives the offset of V in P010 and P016 in words. */
  if (component.word_size == 2 && format->poffset[c] == 1)
    component.origin++;
  if (crop)
    component.origin += (crop->y >> format->h_sub[c]) * component.row_stride +
        (crop->x >> format->w_sub[c]) * component.pixel_stride;
  return component;
}

static guint8 *
find_word (const Component *component, int x, int y)
{
  return component->origin + (gssize) y * component->row_stride + x * component->pixel_stride;
}

static guint32
read_word (const guint8 *bytes, int size)
{
  return size == 1 ? *bytes : size == 2 ? GST_READ_UINT16_LE (bytes) : GST_READ_UINT32_LE (bytes);
}

static void
write_sample (const Component *component, int x, int y, double value)
{
  guint8 *bytes = find_word (component, x, y);
  guint32 word = (guint32) lround (CLAMP (value, 0, component->max)) << component->shift;

  /* Only a 32-bit word is shared between components; the spare bits of a shorter one are zero. */
  if (component->word_size == 4)
    word |= read_word (bytes, 4) & ~(component->max << component->shift);
  for (int i = 0; i < component->word_size; i++)
    bytes[i] = word >> 8 * i;
}

static void
map_frame (GstVideoFrame *frame, Component *components, const GstVideoInfo *info, GstBuffer *buffer,
    GstMapFlags flags)
{
  if (!gst_video_frame_map (frame, info, buffer, flags))
    ck_abort_msg ("cannot map a %dx%d %s frame", info->width, info->height, info->finfo->name);
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++)
    components[c] = find_component (frame, c);
}

void
picture_write (const Picture *picture, GstBuffer *buffer)
{
  Component components[GST_VIDEO_MAX_COMPONENTS] = { 0 };
  GstVideoFrame frame;

  map_frame (&frame, components, &picture->info, buffer, GST_MAP_READWRITE);
  FOR_EACH_SAMPLE (picture, c, x, y)
    write_sample (&components[c], x, y, SAMPLE (picture, c, x, y));
  gst_video_frame_unmap (&frame);
}

Picture *
picture_from_buffer (GstBuffer *buffer, const GstVideoInfo *info)
{
  Picture *picture = picture_new_for_info (info);
  Component components[GST_VIDEO_MAX_COMPONENTS] = { 0 };
  GstVideoFrame frame;

  map_frame (&frame, components, info, buffer, GST_MAP_READ);
  FOR_EACH_SAMPLE (picture, c, x, y) {
    const Component *component = &components[c];
    guint32 word = read_word (find_word (component, x, y), component->word_size);

    SAMPLE (picture, c, x, y) = (word >> component->shift) & component->max;
  }
  gst_video_frame_unmap (&frame);
  return picture;
}

Picture *
picture_from_sample (GstSample *sample)
{
  fail_unless (sample != NULL, "the stream ended where a frame was expected");

  GstVideoInfo info = video_info_of (gst_sample_get_caps (sample));
  return picture_from_buffer (gst_sample_get_buffer (sample), &info);
}

static void
pad_planes (GstVideoInfo *info)
{
  info->size = 0;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (info); plane++) {
    int components[GST_VIDEO_MAX_COMPONENTS];

    gst_video_format_info_component (info->finfo, plane, components);
    info->stride[plane] += 20 + 8 * plane;
    info->offset[plane] = info->size + 12;
    info->size = info->offset[plane] +
        (gsize) info->stride[plane] * (GST_VIDEO_INFO_COMP_HEIGHT (info, components[0]) + 3);
  }
}

static GstBuffer *
allocate_poisoned (const GstVideoInfo *info, gboolean memory_per_plane)
{
  guint n_memories = memory_per_plane ? GST_VIDEO_INFO_N_PLANES (info) : 1;
  GstBuffer *buffer = gst_buffer_new ();

  for (guint i = 0; i < n_memories; i++) {
    gsize end = i + 1 < n_memories ? info->offset[i + 1] : info->size;

    gst_buffer_append_memory (
        buffer, gst_allocator_alloc (NULL, end - gst_buffer_get_size (buffer), NULL));
  }
  gst_buffer_memset (buffer, 0, POISON, info->size);
  return buffer;
}

GstBuffer *
picture_to_buffer (const Picture *picture, Layout layout)
{
  GstVideoFormat format = GST_VIDEO_INFO_FORMAT (&picture->info);
  GstVideoInfo stored = picture->info;

  if (layout == LAYOUT_PADDED)
    pad_planes (&stored);
  if (layout == LAYOUT_CROPPED)
    gst_video_info_set_format (&stored, format, crop_margin.left + stored.width + crop_margin.right,
        crop_margin.top + stored.height + crop_margin.bottom);

  GstBuffer *buffer = allocate_poisoned (&stored, layout == LAYOUT_SEVERAL_MEMORIES);
  if (layout != LAYOUT_DEFAULT)
    gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE, format, stored.width,
        stored.height, GST_VIDEO_INFO_N_PLANES (&stored), stored.offset, stored.stride);
  if (layout == LAYOUT_CROPPED) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    crop->x = crop_margin.left;
    crop->y = crop_margin.top;
    crop->width = picture->info.width;
    crop->height = picture->info.height;
  }
  picture_write (picture, buffer);
  return buffer;
}
