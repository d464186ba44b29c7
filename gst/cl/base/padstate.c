/* One pad's caps and allocation.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "padstate.h"
#include "caps.h"
#include "gst/cl/format/drmcaps.h"

#define SYSTEM GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY

/* With fewer, whoever writes the next frame waits for the upload of the last. */
#define UPLOAD_BUFFERS 3

/* No buffer carries these metas. In an allocation query they say that the consumer is one of our
 * elements, and that it wants images. That passes a capsfilter, and a tee keeps each only if it is
 * so for every branch. */
static GType
get_marker (gboolean images)
{
  static const gchar *tags[] = { GST_META_TAG_MEMORY_STR, NULL };
  static const gchar *names[] = { "GstCLConsumerMetaAPI", "GstCLImageConsumerMetaAPI" };
  static gsize types[2];

  if (g_once_init_enter (&types[images]))
    g_once_init_leave (&types[images], gst_meta_api_type_register (names[images], tags));
  return types[images];
}

GstCLPadState *
gst_cl_pad_state_new (GstCLElementState *state, GstPad *pad)
{
  GstCLPadState *self = g_new0 (GstCLPadState, 1);

  self->state = state;
  self->pad = pad;
  return self;
}

void
gst_cl_pad_state_reset (GstCLPadState *self)
{
  gst_cl_buffer_pool_clear (&self->pool);
  gst_cl_buffer_pool_clear (&self->export_pool);
  gst_cl_buffer_pool_clear (&self->packer.pool);
  g_clear_pointer (&self->packer.converter, gst_video_converter_free);
  g_clear_pointer (&self->ferry, gst_memory_unref);
  gst_cl_peer_devices_clear (&self->peers);
  *self = (GstCLPadState){ self->state, self->pad };
}

void
gst_cl_pad_state_free (GstCLPadState *self)
{
  gst_cl_pad_state_reset (self);
  g_free (self);
}

/* The own peer's display comes first, since the two sides may have different ones. */
static void
ask_peers (GstCLPadState *self)
{
  gst_cl_peer_devices_clear (&self->peers);
  gst_cl_peer_devices_ask (&self->peers, self->pad);
  if (GST_PAD_IS_SRC (self->pad))
    gst_cl_element_state_ask_peers (self->state, &self->peers);
}

/* NULL unless the peer names @memory for one of the @candidates. */
static GstCaps *
find_named (GstCaps *peer, GstCaps *candidates, const gchar *memory, const gchar *formats)
{
  g_autoptr (GstCaps) named = gst_cl_caps_select_memory (peer, memory);
  g_autoptr (GstCaps) possible = gst_cl_caps_select_memory (candidates, memory);
  g_autoptr (GstCaps) plain = gst_cl_caps_to_plain (possible);
  g_autoptr (GstCaps) limit = gst_cl_caps_new (formats ? formats : GST_CL_FORMATS_ALL);
  g_autoptr (GstCaps) result = gst_caps_intersect_full (plain, limit, GST_CAPS_INTERSECT_FIRST);

  return gst_caps_can_intersect (named, possible) && !gst_caps_is_empty (result)
      ? g_steal_pointer (&result)
      : NULL;
}

static GstCaps *
find_shareable (GstCLPadState *self, const GstCLInterop *kind, GstCaps *peer, GstCaps *candidates)
{
  g_autoptr (GstCaps) plain =
      kind && kind->feature ? find_named (peer, candidates, kind->feature, kind->formats) : NULL;

  if (!plain || !gst_cl_element_state_ensure_context (self->state))
    return NULL;
  ask_peers (self);
  return kind->can_share (self->state->context, &self->peers, NULL) ? g_steal_pointer (&plain)
                                                                    : NULL;
}

GstCaps *
gst_cl_pad_state_choose_memory (
    GstCLPadState *self, const gchar *input_memory, GstCaps *candidates, const gchar **memory)
{
  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (self->pad, NULL);
  const GstCLInterop *input_kind = gst_cl_interop_for_feature (*memory = input_memory);
  /* On a route, frames that stay in their own memory cost less than ours. */
  GstCaps *plain = input_kind && input_kind->make_route &&
          gst_cl_element_state_is_built_in (self->state) && !self->state->only_moves
      ? find_shareable (self, input_kind, peer, candidates)
      : NULL;
  const gchar *reason = "the peer takes it and the device can share it";

  if (plain) {
    GST_DEBUG_OBJECT (self->pad, "chose %s, since the input is in it", *memory);
    return plain;
  }
  plain = find_named (peer, candidates, *memory = GST_CL_CAPS_FEATURE_MEMORY, NULL);

  /* Frames stay on the device under system caps too, and those let any element be put in. */
  if (plain && gst_cl_caps_find_memory (peer, SYSTEM) < gst_cl_caps_find_memory (peer, *memory)) {
    GstCaps *system = find_named (peer, candidates, SYSTEM, NULL);

    if (system) {
      gst_caps_take (&plain, system);
      *memory = SYSTEM;
    }
  }
  if (!plain)
    plain = find_shareable (
        self, gst_cl_interop_for_feature (*memory = input_memory), peer, candidates);
  if (plain)
    reason = *memory == input_memory ? "the input is in it" : "the peer prefers it";
  for (const GstCLInterop *const *kind = gst_cl_interops; !plain && *kind; kind++) {
    *memory = (*kind)->feature;
    plain = (*kind)->is_last_resort ? NULL : find_shareable (self, *kind, peer, candidates);
  }
  if (plain) {
    GST_DEBUG_OBJECT (self->pad, "chose %s, since %s", *memory, reason);
    return plain;
  }

  g_autoptr (GstCaps) system = gst_cl_caps_select_memory (candidates, SYSTEM);
  *memory = gst_cl_caps_get_memory (gst_caps_is_empty (system) ? candidates : system);
  GST_DEBUG_OBJECT (
      self->pad, "chose %s, since the peer names nothing that can be shared", *memory);

  g_autoptr (GstCaps) possible = gst_cl_caps_select_memory (candidates, *memory);
  return gst_cl_caps_to_plain (possible);
}

GstCaps *
gst_cl_pad_state_put_in_memory (GstCLPadState *self, const GstCaps *plain, const gchar *memory)
{
  GstCaps *forms = gst_cl_caps_in_memory (plain, memory);

  if (gst_caps_get_size (forms) < 2)
    return forms;

  g_autoptr (GstCaps) first = gst_caps_copy_nth (forms, 0);
  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (self->pad, forms);
  gst_caps_remove_structure (forms, gst_caps_can_intersect (first, taken) ? 1 : 0);
  return forms;
}

gboolean
gst_cl_pad_state_set_caps (GstCLPadState *self, const GstCaps *caps)
{
  g_autoptr (GError) error = NULL;
  GstVideoInfo info;

  if (!gst_cl_caps_check_uncompressed (caps, &error)) {
    gst_cl_element_state_post_error (self->state, error);
    return FALSE;
  }
  if (!gst_cl_video_info_from_caps (&info, caps) ||
      MAX (info.width, info.height) > GST_CL_MAX_SIZE ||
      !gst_cl_element_state_ensure_context (self->state))
    return FALSE;

  GST_DEBUG_OBJECT (self->pad, "has the caps %" GST_PTR_FORMAT, caps);
  ask_peers (self);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->state->lock);
  self->info = info;
  if (info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    self->info.height = GST_VIDEO_INFO_FIELD_HEIGHT (&info);
    self->info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  }
  self->peak = gst_cl_find_peak (caps);
  self->memory = gst_cl_caps_get_memory (caps);
  return TRUE;
}

gboolean
gst_cl_pad_state_has_cl_caps (const GstCLPadState *self)
{
  return g_strcmp0 (self->memory, GST_CL_CAPS_FEATURE_MEMORY) == 0;
}

static gboolean
wants_images (const GstCLElementState *state)
{
  return state->uses_images || (state->only_moves && state->src->consumer.wants_images);
}

/* Images are never the host's own bytes. Where a buffer would be, a frame that the host touches
 * stays one, and a copy on the device makes the images. */
static GstCLPoolFlags
get_input_flags (const GstCLElementState *state)
{
  const GstCLDevice *device = state->context->device;

  return (wants_images (state) && !device->shares_host_memory ? GST_CL_POOL_IMAGES : 0) |
      (device->is_cpu ? 0 : GST_CL_POOL_ALIGNED);
}

static GstCLPoolFlags
get_output_flags (const GstCLPadState *self)
{
  const GstCLDevice *device = self->state->context->device;
  gboolean stays = self->consumer.is_ours;
  gboolean images = (self->consumer.wants_images || self->state->uses_images) && !device->is_cpu &&
      (stays || !device->shares_host_memory);

  return (images ? GST_CL_POOL_IMAGES : 0) |
      (!self->consumer.takes_video_meta ? 0
              : stays                   ? GST_CL_POOL_PADDED
              : device->is_cpu          ? 0
                                        : GST_CL_POOL_ALIGNED);
}

gboolean
gst_cl_pad_state_propose_allocation (GstCLPadState *self, GstQuery *query)
{
  GstCLElementState *state = self->state;
  GstCaps *caps;
  gboolean need_pool;
  GstVideoInfo info;

  gst_query_parse_allocation (query, &caps, &need_pool);
  if (!caps || !gst_cl_video_info_from_caps (&info, caps))
    return FALSE;

  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  gst_query_add_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  gst_query_add_allocation_meta (query, get_marker (FALSE), NULL);
  if (wants_images (state))
    gst_query_add_allocation_meta (query, get_marker (TRUE), NULL);

  const GstCLInterop *kind = gst_cl_interop_for_feature (gst_cl_caps_get_memory (caps));
  if (kind) {
    gst_cl_peer_devices_ask (&self->peers, self->pad);
    self->peers.route = state->route;

    g_autoptr (GstBufferPool) theirs =
        kind->proposes_pool && need_pool ? kind->make_pool (&self->peers, NULL, caps) : NULL;
    if (theirs)
      gst_query_add_allocation_pool (query, theirs, info.size, 0, 0);
    return TRUE;
  }

  /* Beside a main pad, this is not the thread that sets the context. */
  g_mutex_lock (&state->lock);
  gboolean has_context = state->context != NULL;
  g_mutex_unlock (&state->lock);
  if (!has_context || info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return TRUE;

  g_autoptr (GstBufferPool) pool =
      need_pool ? gst_cl_buffer_pool_new (state->context, get_input_flags (state)) : NULL;
  if (pool) {
    GstStructure *config = gst_buffer_pool_get_config (pool);

    gst_buffer_pool_config_set_params (config, caps, info.size, UPLOAD_BUFFERS, 0);
    gst_buffer_pool_set_config (pool, config);
  }
  GST_DEBUG_OBJECT (
      self->pad, "proposes %" GST_PTR_FORMAT ", whose memory needs no copy on the host", pool);
  gst_query_add_allocation_pool (query, pool, info.size, UPLOAD_BUFFERS, 0);
  return TRUE;
}

/* A new reference, or NULL. A consumer need not have configured the pool that it proposes. */
static GstBufferPool *
get_proposed_pool (GstQuery *query)
{
  GstBufferPool *pool = NULL;
  GstCaps *caps;
  guint size, least, most;

  gst_query_parse_allocation (query, &caps, NULL);
  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, &least, &most);
  if (pool && !gst_buffer_pool_is_active (pool)) {
    GstStructure *config = gst_buffer_pool_get_config (pool);

    gst_buffer_pool_config_set_params (config, caps, size, least, most);
    gst_buffer_pool_set_config (pool, config);
  }
  return pool;
}

static void
choose_route (GstCLPadState *self, GstBufferPool *proposed)
{
  GstCLElementState *state = self->state;

  if (!self->export->make_route || !gst_cl_element_state_is_built_in (state) || state->only_moves ||
      (state->sink && state->sink->memory != self->memory))
    return;
  state->route = self->export->make_route (state->context, &self->peers, proposed);
  state->route_kind = self->export;
  GST_INFO_OBJECT (state->element, "runs its kernels through %s",
      state->route ? self->export->path : "OpenCL, on imports");
}

static gboolean
make_export_pool (GstCLPadState *self, GstQuery *query)
{
  g_autoptr (GstBufferPool) proposed = get_proposed_pool (query);
  g_autoptr (GError) error = NULL;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  if (!self->state->has_chosen_route)
    choose_route (self, proposed);
  self->peers.route = self->state->route;
  self->export_pool = self->export->make_pool (&self->peers, proposed, caps);
  GST_DEBUG_OBJECT (self->pad, "writes into %" GST_PTR_FORMAT ", and was proposed %" GST_PTR_FORMAT,
      self->export_pool, proposed);
  if (self->export_pool && gst_buffer_pool_set_active (self->export_pool, TRUE))
    return TRUE;

  gst_clear_object (&self->export_pool);
  g_set_error (&error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
      "No %s frames in %s can be had: downstream offers no such pool, and no peer has a "
      "driver that makes them",
      self->info.finfo->name, self->memory);
  gst_cl_element_state_post_error (self->state, error);
  return FALSE;
}

/* V4L2, KMS and Rockchip's MPP propose DMA-BUFs under system caps, and copy any other frame into
 * one. If we write there ourselves, that copy is either saved or counted. A device that can do
 * neither has a download to count anyway. */
static void
adopt_dma_buf_pool (GstCLPadState *self, GstQuery *query)
{
  const GstCLInterop *kind = gst_cl_interop_for_feature (GST_CL_CAPS_FEATURE_DMA_BUF);
  GstCLContext *context = self->state->context;
  GstCaps *caps;

  if (!kind || !g_str_equal (self->memory, SYSTEM) || self->consumer.is_ours ||
      gst_cl_packing_of (self->info.finfo) == GST_CL_PACKING_HOST ||
      !(context->device->shares_host_memory || kind->can_share (context, &self->peers, NULL)))
    return;

  g_autoptr (GstBufferPool) proposed = get_proposed_pool (query);
  gst_query_parse_allocation (query, &caps, NULL);
  self->export_pool = kind->make_pool (&self->peers, proposed, caps);
  self->export = self->export_pool ? kind : NULL;
  if (self->export)
    GST_DEBUG_OBJECT (self->pad, "writes into the DMA-BUFs of %" GST_PTR_FORMAT, proposed);
}

/* Whether the frames of @query would also be taken under caps that name CLMemory. */
static gboolean
peer_takes_cl_memory (GstCLPadState *self, GstQuery *query)
{
  GstCaps *caps;

  if (self->state->always_downloads || !g_str_equal (self->memory, SYSTEM))
    return gst_cl_pad_state_has_cl_caps (self);
  gst_query_parse_allocation (query, &caps, NULL);

  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (self->pad, NULL);
  g_autoptr (GstCaps) own = gst_cl_caps_in_memory (caps, GST_CL_CAPS_FEATURE_MEMORY);
  g_autoptr (GstCaps) named = find_named (peer, own, GST_CL_CAPS_FEATURE_MEMORY, NULL);
  return named != NULL;
}

gboolean
gst_cl_pad_state_decide_allocation (GstCLPadState *self, GstQuery *query)
{
  gboolean takes_cl_memory = peer_takes_cl_memory (self, query);

  self->consumer = (GstCLConsumer){
    .takes_cl_memory = takes_cl_memory,
    .is_ours = takes_cl_memory || gst_query_find_allocation_meta (query, get_marker (FALSE), NULL),
    .wants_images = gst_query_find_allocation_meta (query, get_marker (TRUE), NULL),
    .takes_video_meta = gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL),
    .takes_crop_meta = gst_query_find_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL),
  };

  GST_DEBUG_OBJECT (self->pad,
      "the consumer is ours: %d, wants images: %d, takes strides: %d, takes crops: %d",
      self->consumer.is_ours, self->consumer.wants_images, self->consumer.takes_video_meta,
      self->consumer.takes_crop_meta);
  gst_cl_buffer_pool_clear (&self->export_pool);
  self->export = gst_cl_interop_for_feature (self->memory);
  if (!self->export)
    adopt_dma_buf_pool (self, query);
  else if (!make_export_pool (self, query))
    return FALSE;
  self->state->has_chosen_route = TRUE;

  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  return TRUE;
}

GstBuffer *
gst_cl_pad_state_acquire (GstCLPadState *self, const GstVideoInfo *info)
{
  gboolean is_src = GST_PAD_IS_SRC (self->pad);
  GstCLPoolFlags flags = is_src ? get_output_flags (self) : get_input_flags (self->state);
  GstBuffer *buffer = NULL;

  if (!self->pool || flags != self->pool_flags || info->finfo != self->pool_info.finfo ||
      info->width != self->pool_info.width || info->height != self->pool_info.height ||
      GST_VIDEO_INFO_IS_INTERLACED (info) != GST_VIDEO_INFO_IS_INTERLACED (&self->pool_info)) {
    gst_cl_buffer_pool_clear (&self->pool);
    self->pool = gst_cl_buffer_pool_new_active (
        self->state->context, flags, info, is_src ? 0 : UPLOAD_BUFFERS);
    GST_DEBUG_OBJECT (self->pad, "has a pool of its own for %s %dx%d, in %s%s", info->finfo->name,
        info->width, info->height, flags & GST_CL_POOL_IMAGES ? "images" : "buffers",
        flags & GST_CL_POOL_PADDED ? " with padded rows" : "");
    self->pool_info = *info;
    self->pool_flags = flags;
  }
  gst_buffer_pool_acquire_buffer (self->pool, &buffer, NULL);
  return buffer;
}
