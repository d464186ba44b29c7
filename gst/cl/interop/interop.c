/* What all kinds of shared memory have in common.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "interop.h"

#include "../pool.h"

const GstCLInterop *const gst_cl_interops[] = {
#ifdef HAVE_VA
  &gst_cl_va_interop,
  &gst_cl_vaapi_interop,
#endif
#ifdef HAVE_CUDA
  &gst_cl_cuda_interop,
#endif
  &gst_cl_dma_buf_interop,
  &gst_cl_host_interop,
  NULL,
};

#ifndef HAVE_VA
gboolean
gst_cl_device_shares_va (const GstCLDevice *device, gpointer display)
{
  return FALSE;
}

GstBufferPool *
gst_cl_va_dma_buf_pool_new (const GstCLNeighbour *neighbour, GstCaps *caps)
{
  return NULL;
}
#endif

#ifndef HAVE_CUDA
gboolean
gst_cl_device_shares_cuda (const GstCLDevice *device, GstObject *cuda_context)
{
  return FALSE;
}
#endif

const GstCLInterop *
gst_cl_interop_for_feature (const gchar *feature)
{
  for (guint i = 0; gst_cl_interops[i]; i++) {
    if (gst_cl_interops[i]->feature && g_strcmp0 (gst_cl_interops[i]->feature, feature) == 0)
      return gst_cl_interops[i];
  }
  return NULL;
}

static void
ask_for (GstObject **object, GstPad *pad, const gchar *type, const gchar *field)
{
  g_autoptr (GstQuery) query = gst_query_new_context (type);
  GstContext *answer = NULL;

  if (!*object && gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &answer);

  const GValue *value =
      answer ? gst_structure_get_value (gst_context_get_structure (answer), field) : NULL;
  if (value && G_VALUE_HOLDS_OBJECT (value))
    *object = g_value_dup_object (value);
}

void
gst_cl_neighbour_ask (GstCLNeighbour *self, GstPad *pad)
{
  ask_for (&self->va_display, pad, "gst.va.display.handle", "gst-display");
  ask_for (&self->vaapi_display, pad, "gst.vaapi.Display", "gst.vaapi.Display.GObject");
  ask_for (&self->cuda_context, pad, "gst.cuda.context", "gst.cuda.context");
}

void
gst_cl_neighbour_clear (GstCLNeighbour *self)
{
  gst_cl_buffer_pool_clear (&self->staging);
  gst_clear_object (&self->va_display);
  gst_clear_object (&self->vaapi_display);
  gst_clear_object (&self->cuda_context);
}

gpointer
gst_cl_neighbour_get_va_display (const GstCLNeighbour *self, GstObject **owner)
{
  gpointer display = NULL;

  *owner = self->va_display ? self->va_display : self->vaapi_display;
  if (*owner)
    g_object_get (*owner, "va-display", &display, NULL);
  return display;
}

static gboolean
give_back (GstCLLoan *loan, GstCLFrame *frame, gboolean waits, GError **error)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_ref (frame->buffer);
  gboolean ok = TRUE;

  gst_cl_frame_free (frame);
  for (guint i = 0; i < G_N_ELEMENTS (loan->imports); i++)
    ok &= !loan->imports[i] || gst_cl_import_release (loan->imports[i], ok ? error : NULL);
  ok &= !waits || gst_cl_timeline_finish (loan->context->timeline, ok ? error : NULL);
  for (guint i = 0; i < G_N_ELEMENTS (loan->imports); i++)
    g_clear_pointer (&loan->imports[i], gst_cl_import_unref);
  if (loan->mapped.buffer)
    gst_video_frame_unmap (&loan->mapped);
  g_free (loan);
  return ok;
}

gboolean
gst_cl_loan_end (GstCLLoan *loan, GstCLFrame *frame, GError **error)
{
  return give_back (loan, frame, TRUE, error);
}

static GstCLLoan *
try_loan (GstCLLoan terms, GstCLFrame *frame, GError **why)
{
  GstCLLoan *loan = g_memdup2 (&terms, sizeof terms);
  GstCLFrame *trial = gst_cl_frame_new (frame->context, &frame->info, frame->buffer);

  if (!terms.interop->open (loan, trial, why)) {
    give_back (loan, trial, loan->imports[0] != NULL, NULL);
    return NULL;
  }

  GstCLFrame blank = *frame;
  *frame = *trial;
  frame->peak = blank.peak;
  *trial = blank;
  gst_cl_frame_free (trial);
  return loan;
}

/* A DMA-BUF may be a VA surface too, so each kind that holds the buffer gets its turn. */
GstCLLoan *
gst_cl_loan_begin (GstCLFrame *frame, const GstCLPlacement *placement, GstMapFlags access,
    GstCLNeighbour *neighbour, GError **why)
{
  GstCLLoan *loan = NULL;

  for (guint i = 0; !loan && gst_cl_interops[i]; i++) {
    if (gst_cl_interops[i]->holds (frame->buffer)) {
      g_clear_error (why);
      loan = try_loan (
          (GstCLLoan){ gst_cl_interops[i], frame->context, neighbour, *placement, access }, frame,
          gst_cl_interops[i]->feature ? why : NULL);
    }
  }
  return loan;
}

void
gst_cl_loan_set_plane (GstCLFrame *frame, guint plane, cl_mem object, gssize offset)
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
