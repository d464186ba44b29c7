/* A buffer pool of CLMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "pool.h"

#define ROW_ALIGNMENT 64

G_DECLARE_FINAL_TYPE (GstCLBufferPool, gst_cl_buffer_pool, GST, CL_BUFFER_POOL, GstBufferPool)

struct _GstCLBufferPool {
  GstBufferPool parent;
  GstCLPoolFlags flags;
  GstCLShape shape;
  GstAllocator *allocator;
};

G_DEFINE_TYPE (GstCLBufferPool, gst_cl_buffer_pool, GST_TYPE_BUFFER_POOL)
#define PARENT_CLASS GST_BUFFER_POOL_CLASS (gst_cl_buffer_pool_parent_class)

static const gchar **
get_options (GstBufferPool *pool)
{
  static const gchar *options[] = { GST_BUFFER_POOL_OPTION_VIDEO_META,
    GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT, NULL };

  return options;
}

static void
pad_rows (GstVideoInfo *info)
{
  gint components[GST_VIDEO_MAX_COMPONENTS];

  info->size = 0;
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (info); p++) {
    gst_video_format_info_component (info->finfo, p, components);
    info->stride[p] = GST_ROUND_UP_N (info->stride[p], ROW_ALIGNMENT);
    info->offset[p] = info->size;
    info->size += (gsize) info->stride[p] * GST_VIDEO_INFO_COMP_HEIGHT (info, components[0]);
  }
}

static gboolean
has_aligned_rows (const GstVideoInfo *info)
{
  gsize bits = 0;

  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (info); p++)
    bits |= info->stride[p] | info->offset[p];
  return bits % 16 == 0;
}

static gboolean
lay_out (GstCLBufferPool *self, GstStructure *config, const GstAllocationParams *params)
{
  GstVideoAlignment alignment;

  if (!gst_buffer_pool_config_has_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META))
    return TRUE;
  if (!gst_buffer_pool_config_has_option (config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT) ||
      !gst_buffer_pool_config_get_video_alignment (config, &alignment)) {
    if ((self->flags & GST_CL_POOL_PADDED) ||
        ((self->flags & GST_CL_POOL_ALIGNED) && !has_aligned_rows (&self->shape.info)))
      pad_rows (&self->shape.info);
    return TRUE;
  }

  for (guint p = 0; p < GST_VIDEO_MAX_PLANES; p++)
    alignment.stride_align[p] |= params->align;
  if (!gst_video_info_align (&self->shape.info, &alignment))
    return FALSE;
  gst_buffer_pool_config_set_video_alignment (config, &alignment);
  return TRUE;
}

static gboolean
set_config (GstBufferPool *pool, GstStructure *config)
{
  GstCLBufferPool *self = GST_CL_BUFFER_POOL (pool);
  GstCLShape *shape = &self->shape;
  GstAllocationParams params;
  GstCaps *caps;
  guint min, max;

  if (!gst_buffer_pool_config_get_params (config, &caps, NULL, &min, &max) || !caps ||
      !gst_video_info_from_caps (&shape->info, caps) ||
      !gst_buffer_pool_config_get_allocator (config, NULL, &params) ||
      !lay_out (self, config, &params))
    return FALSE;

  shape->size = shape->info.size + params.padding;
  shape->images = (self->flags & GST_CL_POOL_IMAGES) &&
      gst_cl_layout_fits_images (shape->info.finfo, shape->context);
  gst_clear_object (&self->allocator);
  self->allocator = gst_cl_allocator_new (shape);

  gst_buffer_pool_config_set_params (config, caps, shape->info.size, min, max);
  return PARENT_CLASS->set_config (pool, config);
}

static GstFlowReturn
alloc_buffer (GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstCLBufferPool *self = GST_CL_BUFFER_POOL (pool);

  *buffer = gst_buffer_new ();
  gst_buffer_append_memory (*buffer, gst_cl_allocator_alloc (self->allocator));
  gst_cl_buffer_add_layout (*buffer, &self->shape.info);
  return GST_FLOW_OK;
}

static GstFlowReturn
acquire_buffer (GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstFlowReturn flow = PARENT_CLASS->acquire_buffer (pool, buffer, params);

  if (flow == GST_FLOW_OK)
    gst_cl_storage_discard (gst_cl_memory_get_storage (gst_buffer_peek_memory (*buffer, 0)));
  return flow;
}

static void
finalize (GObject *object)
{
  GstCLBufferPool *self = GST_CL_BUFFER_POOL (object);

  gst_clear_object (&self->allocator);
  gst_object_unref (self->shape.context);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_cl_buffer_pool_class_init (GstCLBufferPoolClass *klass)
{
  GstBufferPoolClass *pool_class = GST_BUFFER_POOL_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  pool_class->get_options = get_options;
  pool_class->set_config = set_config;
  pool_class->alloc_buffer = alloc_buffer;
  pool_class->acquire_buffer = acquire_buffer;
}

static void
gst_cl_buffer_pool_init (GstCLBufferPool *self)
{
}

GstBufferPool *
gst_cl_buffer_pool_new (GstCLContext *context, GstCLPoolFlags flags)
{
  GstCLBufferPool *self = gst_object_ref_sink (g_object_new (gst_cl_buffer_pool_get_type (), NULL));

  self->shape.context = gst_object_ref (context);
  self->flags = flags;
  return GST_BUFFER_POOL (self);
}

GstBufferPool *
gst_cl_buffer_pool_new_active (
    GstCLContext *context, GstCLPoolFlags flags, const GstVideoInfo *info, guint min_buffers)
{
  GstBufferPool *pool = gst_cl_buffer_pool_new (context, flags);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);

  /* Neither call can fail: the caps are valid, and storage is only allocated when it is used. */
  gst_buffer_pool_config_set_params (config, caps, info->size, min_buffers, 0);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, TRUE);
  return pool;
}

void
gst_cl_buffer_pool_clear (GstBufferPool **pool)
{
  if (*pool)
    gst_buffer_pool_set_active (*pool, FALSE);
  gst_clear_object (pool);
}
