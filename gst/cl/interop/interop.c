/* What all kinds of shared memory have in common.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "interop.h"

#include "gst/cl/memory/pool.h"

#ifdef HAVE_VA
#define IF_VA(kinds) kinds
#else
#define IF_VA(kinds)
#endif
#ifdef HAVE_CUDA
#define IF_CUDA(kinds) kinds
#else
#define IF_CUDA(kinds)
#endif
#ifdef HAVE_DMA_BUF
#define IF_DMA_BUF(kinds) kinds
#else
#define IF_DMA_BUF(kinds)
#endif
#ifdef HAVE_D3D11
#define IF_D3D11(kinds) kinds
#else
#define IF_D3D11(kinds)
#endif

#define KINDS(KIND) \
  IF_VA (KIND (va) KIND (vaapi)) \
  IF_CUDA (KIND (cuda)) \
  IF_D3D11 (KIND (d3d11)) \
  IF_DMA_BUF (KIND (dma_buf)) \
  KIND (host)

#define DECLARE(name) extern const GstCLInterop gst_cl_##name##_interop;
#define LIST(name) &gst_cl_##name##_interop,
KINDS (DECLARE)
const GstCLInterop *const gst_cl_interops[GST_CL_MAX_INTEROPS + 1] = { KINDS (LIST) };

const GstCLInterop *
gst_cl_interop_for_feature (const gchar *feature)
{
  for (guint i = 0; gst_cl_interops[i]; i++) {
    if (gst_cl_interops[i]->feature && g_strcmp0 (gst_cl_interops[i]->feature, feature) == 0)
      return gst_cl_interops[i];
  }
  return NULL;
}

GstObject *
gst_cl_query_peer_object (GstPad *pad, const gchar *type, const gchar *field)
{
  g_autoptr (GstQuery) query = gst_query_new_context (type);
  GstContext *answer = NULL;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &answer);

  const GValue *value =
      answer ? gst_structure_get_value (gst_context_get_structure (answer), field) : NULL;
  return value && G_VALUE_HOLDS_OBJECT (value) ? g_value_dup_object (value) : NULL;
}

void
gst_cl_peer_devices_ask (GstCLPeerDevices *self, GstPad *pad)
{
  for (guint i = 0; gst_cl_interops[i]; i++) {
    if (!self->devices[i] && gst_cl_interops[i]->query_peer)
      self->devices[i] = gst_cl_interops[i]->query_peer (pad);
  }
}

GstObject **
gst_cl_peer_devices_get (GstCLPeerDevices *self, const GstCLInterop *kind)
{
  guint i = 0;

  while (gst_cl_interops[i] != kind)
    i++;
  return &self->devices[i];
}

void
gst_cl_peer_devices_clear (GstCLPeerDevices *self)
{
  gst_cl_buffer_pool_clear (&self->staging);
  for (guint i = 0; i < G_N_ELEMENTS (self->stand_ins); i++)
    g_clear_pointer (&self->stand_ins[i], gst_memory_unref);
  self->n_refusals = 0;
  gst_cl_recent_imports_clear (&self->recent_imports);
  for (guint i = 0; i < GST_CL_MAX_INTEROPS; i++)
    gst_clear_object (&self->devices[i]);
}

static gboolean
give_back (gpointer lender, GError **error)
{
  g_autofree GstCLForeignFrame *self = lender;
  gboolean ok = self->hand_back
      ? self->hand_back (self->queue, self->memory, self->access, error)
      : gst_cl_imports_release (self->imports, G_N_ELEMENTS (self->imports), self->queue, error);

  if (self->finish)
    ok &= self->finish (self, ok ? error : NULL);
  if (self->mapped.buffer)
    gst_video_frame_unmap (&self->mapped);
  return ok;
}

/* A DMA-BUF may be a VA surface too, so each kind that holds the buffer gets its turn. */
const GstCLInterop *
gst_cl_frame_borrow (GstCLFrame *frame, const GstCLBufferGeometry *geometry, GstMapFlags access,
    GstCLPeerDevices *peers, GError **why)
{
  for (const GstCLInterop *const *kind = gst_cl_interops; *kind; kind++) {
    if (!(*kind)->holds (frame->buffer) || (frame->queue->runner && !(*kind)->make_route))
      continue;

    GstCLForeignFrame terms = { *kind, frame->queue, peers, *geometry, access };
    g_autoptr (GstCLFrame) trial = gst_cl_frame_new (frame->queue, &frame->info, frame->buffer);

    g_clear_error (why);
    gboolean ok = (*kind)->open (&terms, trial, (*kind)->feature ? why : NULL);
    if (ok || terms.imports[0] || terms.mapped.buffer) {
      trial->release = give_back;
      trial->lender = g_memdup2 (&terms, sizeof terms);
    }
    if (ok) {
      GstCLFrame blank = *frame;

      *frame = *trial;
      frame->peak = blank.peak;
      frame->access = access;
      *trial = blank;
      return *kind;
    }
  }
  return NULL;
}

void
gst_cl_foreign_frame_set_plane (GstCLFrame *frame, guint plane, cl_mem object, gssize offset)
{
  clRetainMemObject (object);
  frame->planes[plane] = object;
  frame->offset[plane] += offset;
  frame->is_imported = TRUE;
}

GstBufferPool *
gst_cl_pool_configured (GstBufferPool *pool, GstStructure *config, GstCaps *caps)
{
  GstVideoInfo info;
  guint size, least, most;

  config = config ? config : gst_buffer_pool_get_config (pool);
  if (gst_buffer_pool_is_active (pool) || !gst_cl_video_info_from_caps (&info, caps)) {
    gst_structure_free (config);
    return pool;
  }
  gst_buffer_pool_config_get_params (config, NULL, &size, &least, &most);
  gst_buffer_pool_config_set_params (config, caps, MAX (size, info.size), least, most);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  /* A pool that changes the configuration wants to have it confirmed. */
  if (!gst_buffer_pool_set_config (pool, config) &&
      !gst_buffer_pool_set_config (pool, gst_buffer_pool_get_config (pool)))
    gst_clear_object (&pool);
  return pool;
}
