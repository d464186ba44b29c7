/* Copying a frame, on the device or on the host.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "copy.h"

#include "launch.h"

/* One thread copies at a fifth of the link's speed, but waking one takes as long as this much. */
#define BYTES_PER_THREAD (1 << 19)
#define MAX_THREADS 16

/* The driver's copy between a buffer and an image takes no stride. */
static gboolean
rows_match_images (const GstCLFrame *buffer, const GstCLFrame *image)
{
  const GstCLLayout *layout = &buffer->layout;

  if (image->has_margins || !gst_cl_layout_fits_images (buffer->info.finfo, buffer->context))
    return FALSE;
  for (guint p = 0; p < layout->n_planes; p++) {
    if (buffer->stride[p] !=
        gst_cl_layout_width (layout, p, buffer->info.width) * gst_cl_layout_texel_size (layout, p))
      return FALSE;
  }
  return TRUE;
}

/* A CPU driver's own copy is a memcpy, which no kernel comes near. llvmpipe is left out: in Mesa
 * 25.0, its copies between a buffer and an image misplace a plane that has an offset. */
static gboolean
driver_copies_faster (const GstCLFrame *to, const GstCLFrame *from)
{
  if (!to->context->device->is_vector_cpu || !gst_cl_layout_is_equal (&to->layout, &from->layout) ||
      to->is_imported || from->is_imported || (to->images && from->images))
    return FALSE;
  if (to->images)
    return rows_match_images (from, to);
  if (from->images)
    return rows_match_images (to, from);
  return !to->layout.interleaved;
}

static gboolean
copy_plane_by_driver (
    GstCLQueue *queue, const GstCLFrame *to, const GstCLFrame *from, guint p, GError **error)
{
  const size_t origin[3] = { 0 };
  size_t region[3] = { gst_cl_layout_width (&to->layout, p, to->info.width),
    gst_cl_layout_height (&to->layout, p, to->info.height), 1 };

  if (to->images)
    return GST_CL_ENQUEUE (error, clEnqueueCopyBufferToImage, queue, from->planes[p], to->planes[p],
        from->offset[p], origin, region, 0, NULL, NULL);
  if (from->images)
    return GST_CL_ENQUEUE (error, clEnqueueCopyImageToBuffer, queue, from->planes[p], to->planes[p],
        origin, region, to->offset[p], 0, NULL, NULL);

  /* Between buffers, the first axis counts bytes. */
  const size_t to_origin[3] = { to->offset[p] }, from_origin[3] = { from->offset[p] };
  region[0] *= gst_cl_layout_texel_size (&to->layout, p);
  return GST_CL_ENQUEUE (error, clEnqueueCopyBufferRect, queue, from->planes[p], to->planes[p],
      from_origin, to_origin, region, from->stride[p], 0, to->stride[p], 0, 0, NULL, NULL);
}

gboolean
gst_cl_frame_copy (const GstCLFrame *to, const GstCLFrame *from, GError **error)
{
  if (driver_copies_faster (to, from)) {
    GstCLQueue *queue = to->queue;

    for (guint p = 0; p < to->layout.n_planes; p++) {
      if (!copy_plane_by_driver (queue, to, from, p, error))
        return FALSE;
    }
    return TRUE;
  }

  gboolean by_columns =
      to->images && memcmp (to->layout.plane, from->layout.plane, sizeof to->layout.plane) == 0;
  GstCLLaunch *launch =
      gst_cl_launch_on (to->queue, "cl/copy.cl", by_columns ? "copy_columns" : "copy");
  gst_cl_launch_output (launch, "out", to);
  gst_cl_launch_input (launch, "in", from);
  return by_columns ? gst_cl_launch_run_tiles (launch, to, 1, 8, error)
                    : gst_cl_launch_run_blocks (launch, to, error);
}

typedef struct {
  GstVideoFrame *to;
  const GstVideoFrame *from;
  guint index, count;
  gpointer task;
} Band;

static void
copy_band (gpointer data)
{
  const Band *band = data;
  const GstVideoInfo *to = &band->to->info, *from = &band->from->info;
  GstCLLayout layout = gst_cl_layout_of (to->finfo);

  /* Of planes over the same bytes, the last has the longest rows. */
  for (guint p = layout.interleaved ? layout.n_planes - 1 : 0; p < layout.n_planes; p++) {
    guint source = layout.source[p];
    gssize height = gst_cl_layout_height (&layout, p, to->height);
    gssize first = height * band->index / band->count,
           end = height * (band->index + 1) / band->count;
    gint row = gst_cl_layout_width (&layout, p, to->width) * gst_cl_layout_texel_size (&layout, p);
    /* One long memcpy is faster than many, since it bypasses the cache. */
    gssize step = to->stride[source] == row && from->stride[source] == row ? end - first : 1;

    for (gssize y = first; y < end; y += step)
      memcpy ((guint8 *) band->to->data[source] + y * to->stride[source],
          (const guint8 *) band->from->data[source] + y * from->stride[source], step * row);
  }
}

static gpointer
create_threads (gpointer unused)
{
  GstTaskPool *threads = gst_shared_task_pool_new ();

  gst_shared_task_pool_set_max_threads (GST_SHARED_TASK_POOL (threads), g_get_num_processors ());
  gst_task_pool_prepare (threads, NULL);
  GST_OBJECT_FLAG_SET (threads, GST_OBJECT_FLAG_MAY_BE_LEAKED);
  return threads;
}

void
gst_cl_copy_on_host (GstVideoFrame *to, const GstVideoFrame *from)
{
  static GOnce once = G_ONCE_INIT;
  GstTaskPool *threads = g_once (&once, create_threads, NULL);
  guint most =
      MIN (MAX_THREADS, gst_shared_task_pool_get_max_threads (GST_SHARED_TASK_POOL (threads)));
  guint count = CLAMP (to->info.size / BYTES_PER_THREAD, 1, most);
  Band bands[MAX_THREADS];

  for (guint i = count; i-- > 0;) {
    bands[i] = (Band){ to, from, i, count };
    bands[i].task = i > 0 ? gst_task_pool_push (threads, copy_band, &bands[i], NULL) : NULL;
    if (!bands[i].task)
      copy_band (&bands[i]);
  }
  for (guint i = 0; i < count; i++) {
    if (bands[i].task)
      gst_task_pool_join (threads, bands[i].task);
  }
}
