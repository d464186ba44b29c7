/* Direct3D 11 frames as a decoder makes them, and pipelines that take them. */
#include "frames.h"

#include <gst/app/gstappsrc.h>

#define POISON 0xa5

struct _Decoder {
  GstD3D11PoolAllocator *allocator;
  D3D11_TEXTURE2D_DESC desc;
  guint crop;
  /* The surfaces that it has not used yet. */
  GstMemory *fresh[N_SURFACES];
  guint n_frames;
};

Decoder *
decoder_new (GstD3D11Device *device, const Picture *picture, Surfaces surfaces)
{
  Decoder *self = g_new0 (Decoder, 1);
  gboolean is_array = surfaces & SURFACE_IN_ARRAY;
  GstD3D11Format format;

  fail_unless (gst_d3d11_device_get_format (device, picture->info.finfo->format, &format));
  fail_if (format.dxgi_format == DXGI_FORMAT_UNKNOWN, "the format is not one texture");
  self->crop = surfaces & SURFACE_CROPPED ? 6 : 0;
  self->desc = (D3D11_TEXTURE2D_DESC){ GST_ROUND_UP_16 (picture->info.width + self->crop),
    GST_ROUND_UP_32 (picture->info.height + self->crop), 1, is_array ? N_SURFACES : 1,
    format.dxgi_format, { 1 },
    .BindFlags = (stand_in_is_planar (format.dxgi_format) ? D3D11_BIND_DECODER : 0) |
        (is_array ? 0 : D3D11_BIND_SHADER_RESOURCE),
    .MiscFlags = surfaces & SURFACE_SHARED ? D3D11_RESOURCE_MISC_SHARED : 0 };
  self->allocator = gst_d3d11_pool_allocator_new (device, &self->desc);
  fail_unless (gst_d3d11_allocator_set_active (GST_D3D11_ALLOCATOR (self->allocator), TRUE));
  for (guint i = 0; i < N_SURFACES; i++)
    fail_unless (gst_d3d11_pool_allocator_acquire_memory (self->allocator, &self->fresh[i]) == 0);
  return self;
}

void
decoder_free (Decoder *self)
{
  for (guint i = 0; i < N_SURFACES; i++)
    g_clear_pointer (&self->fresh[i], gst_memory_unref);
  gst_d3d11_allocator_set_active (GST_D3D11_ALLOCATOR (self->allocator), FALSE);
  gst_object_unref (self->allocator);
  g_free (self);
}

GstBuffer *
decoder_decode (Decoder *self, const Picture *picture)
{
  const GstVideoInfo *info = &picture->info;
  GstMemory *memory =
      self->n_frames < N_SURFACES ? g_steal_pointer (&self->fresh[self->n_frames]) : NULL;
  GstBuffer *buffer = gst_buffer_new ();
  GstMapInfo map;
  guint stride;

  self->n_frames++;
  fail_unless (memory || gst_d3d11_pool_allocator_acquire_memory (self->allocator, &memory) == 0);
  gst_buffer_append_memory (buffer, memory);
  fail_unless (gst_memory_map (memory, &map, GST_MAP_WRITE));
  memset (map.data, POISON, map.size);
  gst_d3d11_memory_get_resource_stride (GST_D3D11_MEMORY_CAST (memory), &stride);
  gst_memory_unmap (memory, &map);

  gst_buffer_add_video_meta_full (buffer, 0, info->finfo->format, info->width + self->crop,
      info->height + self->crop, info->finfo->n_planes,
      (gsize[GST_VIDEO_MAX_PLANES]){ 0, (gsize) stride * self->desc.Height },
      (gint[GST_VIDEO_MAX_PLANES]){ stride, stride });
  if (self->crop) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    *crop = (GstVideoCropMeta){ crop->meta, self->crop, self->crop, info->width, info->height };
  }
  picture_write (picture, buffer);

  /* This uploads them, and makes the host's copy stale. */
  fail_unless (gst_memory_map (memory, &map, GST_MAP_WRITE | GST_MAP_D3D11));
  gst_memory_unmap (memory, &map);
  return buffer;
}

Pipeline *
d3d11_filter_new (GstD3D11Device *device, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *fragment = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  Pipeline *filter = pipeline_new (
      "appsrc name=in0 format=time ! %s ! appsink name=out sync=false enable-last-sample=false",
      fragment);
  g_autoptr (GstContext) context = device ? gst_d3d11_context_new (device) : NULL;

  if (context)
    gst_element_set_context (pipeline_bin (filter), context);
  return filter;
}

void
d3d11_filter_push (Pipeline *filter, GstBuffer *buffer, const Picture *picture)
{
  GstAppSrc *source = GST_APP_SRC (filter_input (filter, 0));
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);

  gst_caps_set_features (
      caps, 0, gst_caps_features_from_string (GST_CAPS_FEATURE_MEMORY_D3D11_MEMORY));
  pipeline_set_state (filter, GST_STATE_PLAYING);
  gst_app_src_set_caps (source, caps);
  gst_app_src_push_buffer (source, buffer);
}

D3D11_TEXTURE2D_DESC
describe_texture (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  D3D11_TEXTURE2D_DESC desc;

  fail_unless (gst_is_d3d11_memory (memory), "the frame is not a texture");
  fail_unless (gst_d3d11_memory_get_texture_desc (GST_D3D11_MEMORY_CAST (memory), &desc));
  return desc;
}
