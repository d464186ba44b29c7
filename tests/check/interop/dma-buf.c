/* DMA-BUFs in and out, by each extension that the rig's layer offers. */
#define _GNU_SOURCE
#include "context.h"
#include "gst/cl/format/drmcaps.h"
#include "references/transpose.h"
#include "rig-boards.h"
#include "support/support.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gst/allocators/allocators.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define DMA_BUF "video/x-raw(memory:DMABuf)"
#define PLAIN_CAPS DMA_BUF ",format=NV12"
#define DRM_CAPS DMA_BUF ",format=DMA_DRM,drm-format=NV12"
#if GST_CHECK_VERSION(1, 24, 0)
#define DMA_BUF_CAPS DRM_CAPS
#else
#define DMA_BUF_CAPS PLAIN_CAPS
#endif
#define SIZE ",width=70,height=38,framerate=25/1"
#define N_FRAMES 8

/* As a V4L2 encoder's: it takes whichever caps the version has. */
G_DECLARE_FINAL_TYPE (RigPool, rig_pool, RIG, POOL, GstBufferPool)

struct _RigPool {
  GstBufferPool parent;
};

G_DEFINE_TYPE (RigPool, rig_pool, GST_TYPE_BUFFER_POOL)

typedef enum {
  ONE_MEMORY,
  DESCRIPTOR_PER_PLANE,
  MEMORY_PER_PLANE,
  N_SPLITS
} Split;

static GstBuffer *
dma_buffer_new (int width, int height, Split split)
{
  g_autoptr (GstAllocator) allocator = rig_dma_buf_allocator_new (GST_ALLOCATOR_DMABUF);
  const gsize plane = 128 * (gsize) (height + 3);
  GstBuffer *buffer = gst_buffer_new ();
  GstMemory *first =
      gst_allocator_alloc (allocator, split == DESCRIPTOR_PER_PLANE ? plane : 2 * plane, NULL);

  if (split == MEMORY_PER_PLANE)
    gst_memory_resize (first, 0, plane);
  gst_buffer_append_memory (buffer, first);
  if (split != ONE_MEMORY) {
    GstMemory *second = split == DESCRIPTOR_PER_PLANE
        ? gst_allocator_alloc (allocator, plane, NULL)
        : gst_dmabuf_allocator_alloc (allocator, dup (gst_dmabuf_memory_get_fd (first)), 2 * plane);

    gst_memory_resize (second, split == MEMORY_PER_PLANE ? plane : 0, plane);
    gst_buffer_append_memory (buffer, second);
  }
  gst_buffer_add_video_meta_full (
      buffer, 0, FORMAT (NV12), width, height, 2, (gsize[4]){ 0, plane }, (gint[4]){ 128, 128 });
  return buffer;
}

static GstFlowReturn
alloc_buffer (GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  *buffer = dma_buffer_new (38, 70, MEMORY_PER_PLANE);
  return GST_FLOW_OK;
}

static void
rig_pool_class_init (RigPoolClass *klass)
{
  GST_BUFFER_POOL_CLASS (klass)->alloc_buffer = alloc_buffer;
}

static void
rig_pool_init (RigPool *self)
{
}

static GstPadProbeReturn
propose_pool (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;

  g_autoptr (GstBufferPool) pool = gst_object_ref_sink (g_object_new (rig_pool_get_type (), NULL));
  g_autoptr (GstBuffer) example = dma_buffer_new (38, 70, MEMORY_PER_PLANE);
  gst_query_add_allocation_pool (query, pool, gst_buffer_get_size (example), 0, 0);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

static void
push (Pipeline *pipeline, const Picture *picture, Split split)
{
  g_autoptr (GstBuffer) buffer = dma_buffer_new (70, 38, split);
  GstFlowReturn flow;

  picture_write (picture, buffer);
  GST_BUFFER_PTS (buffer) = 0;
  pipeline_set_state (pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (filter_input (pipeline, 0), "push-buffer", buffer, &flow);
}

static const RigModes extensions[] = { RIG_KHR_DMA_BUF, RIG_NEO_DMA_BUF,
  RIG_ARM_DMA_BUF | RIG_ARM_KERNELS_ONLY, 0 };

/* The rig fills its Khronos imports from such kernels. */
static gboolean
have_native_kernels (void)
{
  g_autoptr (GstCLContext) context = context_new ();
  cl_device_exec_capabilities kinds = 0;
  cl_device_id device = NULL;

  fail_unless (context != NULL);
  clGetCommandQueueInfo (
      gst_cl_context_get_queue (context), CL_QUEUE_DEVICE, sizeof (cl_device_id), &device, NULL);
  clGetDeviceInfo (device, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof kinds, &kinds, NULL);
  if (!(kinds & CL_EXEC_NATIVE_KERNEL))
    skip ("the device runs no native kernels");
  return (kinds & CL_EXEC_NATIVE_KERNEL) != 0;
}

GST_START_TEST (test_in_and_out)
{
  if ((extensions[__i__] & (RIG_KHR_DMA_BUF | RIG_NEO_DMA_BUF)) && !have_native_kernels ())
    return;
  rig_set_modes (extensions[__i__] | RIG_SLOW_KERNELS);

  Pipeline *pipeline =
      pipeline_new ("appsrc name=in0 format=time caps=\"" DMA_BUF_CAPS SIZE
                    "\" ! tee name=t ! queue ! cltranspose ! fakesink async=false "
                    "t. ! queue ! cltranspose name=e dir=clock ! appsink name=out sync=false "
                    "caps=\"video/x-raw(memory:DMABuf)\"");
  GstElement *element = pipeline_get (pipeline, "e");

  gst_pad_add_probe (pipeline_get (pipeline, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, propose_pool, NULL, NULL);
  for (int frame = 0; frame < N_FRAMES; frame++) {
    g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 70, 38, NULL, frame + 1);
    g_autoptr (Picture) expected = reference_transpose (input, DIR_CLOCK);

    push (pipeline, input, frame % N_SPLITS);
    g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
    g_autoptr (Picture) output =
        picture_from_buffer (gst_sample_get_buffer (sample), &expected->info);
    assert_pictures_equal (output, expected, "frame %d", frame);
    fail_unless (gst_is_dmabuf_memory (gst_buffer_peek_memory (gst_sample_get_buffer (sample), 0)));
  }
  fail_unless_equals_string (
      stats_text (element, "input-path"), extensions[__i__] ? "dmabuf" : "copy");
  fail_unless_equals_string (
      stats_text (element, "output-path"), extensions[__i__] ? "dmabuf" : "copy");
  fail_unless_equals_int (
      pipeline_count_warnings (pipeline, "imports no DMA-BUF") > 0, !extensions[__i__]);
  fail_unless (!extensions[__i__] || rig_host_copies () == 0);

  pipeline_free (pipeline);
  fail_unless_equals_int (rig_count (RIG_VIOLATIONS), 0);
  fail_unless_equals_int (rig_open_dma_bufs (), 0);
  fail_unless_equals_int (rig_live_cl_objects (), 0);
}
GST_END_TEST

GST_START_TEST (test_flushing_pool_is_no_error)
{
  rig_set_modes (RIG_ARM_DMA_BUF);

  g_autoptr (Pipeline) pipeline = pipeline_new (
      "appsrc name=in0 format=time caps=\"" DMA_BUF_CAPS SIZE
      "\" ! cltranspose name=e ! appsink name=out sync=false caps=\"video/x-raw(memory:DMABuf)\"");
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 70, 38, NULL);

  gst_pad_add_probe (pipeline_get (pipeline, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, propose_pool, NULL, NULL);
  push (pipeline, input, ONE_MEMORY);

  g_autoptr (GstSample) sample = pipeline_pull (pipeline, "out");
  gst_buffer_pool_set_flushing (gst_sample_get_buffer (sample)->pool, TRUE);
  fail_unless_equals_int (gst_pad_chain (pipeline_get (pipeline, "e")->sinkpads->data,
                              dma_buffer_new (70, 38, ONE_MEMORY)),
      GST_FLOW_FLUSHING);
}
GST_END_TEST

static const char *const forms[] = { PLAIN_CAPS, DRM_CAPS };
/* One of each base class. */
static const char *const turners[] = { "cltranspose name=e dir=clock",
  "cltranspose dir=clock ! cloverlay name=e", "cltranspose dir=clock ! clcompositor name=e",
  "cloverlay ! cltranspose name=e dir=clock", "clcompositor ! cltranspose name=e dir=clock" };

static GstSample *
pull_in_form (Pipeline *pipeline, const char *form)
{
  g_autoptr (GstCaps) wanted = gst_caps_from_string (form);
  GstSample *sample = pipeline_pull (pipeline, "out");

  fail_unless (sample != NULL && gst_caps_is_subset (gst_sample_get_caps (sample), wanted));
  fail_unless_equals_string (stats_text (pipeline_get (pipeline, "e"), "output-path"), "dmabuf");
  return sample;
}

GST_START_TEST (test_both_forms_of_caps)
{
  const char *in = forms[__i__ % 2], *out = forms[__i__ / 2 % 2];
  g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 70, 38, NULL, 1);
  g_autoptr (Picture) expected = reference_transpose (input, DIR_CLOCK);

  rig_set_modes (RIG_ARM_DMA_BUF);

  g_autoptr (Pipeline) pipeline = pipeline_new ("appsrc name=in0 format=time caps=\"%s" SIZE
                                                "\" ! %s ! appsink name=out sync=false caps=\"%s\"",
      in, turners[__i__ / 4], out);
  gst_pad_add_probe (pipeline_get (pipeline, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, propose_pool, NULL, NULL);
  push (pipeline, input, ONE_MEMORY);
  filter_end (pipeline);

  g_autoptr (GstSample) sample = pull_in_form (pipeline, out);
  g_autoptr (Picture) output =
      picture_from_buffer (gst_sample_get_buffer (sample), &expected->info);
  assert_pictures_equal (output, expected, "%s", turners[__i__ / 4]);
  fail_unless_equals_int (rig_host_copies (), 0);
}
GST_END_TEST

GST_START_TEST (test_source_gives_both_forms)
{
  rig_set_modes (RIG_ARM_DMA_BUF);

  g_autoptr (Pipeline) pipeline = pipeline_new (
      "clprogramsrc name=e num-buffers=1 code=\"kernel void k (write_only image2d_t d) { "
      "write_imagef (d, (int2) (get_global_id (0), get_global_id (1)), 0.2f); }\" ! "
      "appsink name=out sync=false caps=\"%s,width=38,height=70\"",
      forms[__i__]);
  g_autoptr (Picture) expected = picture_new (FORMAT (NV12), 38, 70, NULL);

  gst_pad_add_probe (pipeline_get (pipeline, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, propose_pool, NULL, NULL);
  for (int c = 0; c < 3; c++)
    picture_fill (expected, c, 51);

  g_autoptr (GstSample) sample = pull_in_form (pipeline, forms[__i__]);
  g_autoptr (Picture) output =
      picture_from_buffer (gst_sample_get_buffer (sample), &expected->info);
  assert_pictures_equal (output, expected, "%s", forms[__i__]);
}
GST_END_TEST

/* The library has names of its own, for GStreamer 1.22. */
GST_START_TEST (test_drm_names_are_gstreamers)
{
#if GST_CHECK_VERSION(1, 24, 0)
  guint count, n_compared = 0;
  const GstVideoFormat *formats = gst_video_formats_raw (&count);

  for (guint i = 0; i < count; i++) {
    guint32 fourcc = gst_video_dma_drm_fourcc_from_format (formats[i]);
    const char *name = gst_video_format_to_string (formats[i]);
    g_autoptr (GstStructure) structure =
        gst_structure_new ("video/x-raw", "format", G_TYPE_STRING, name, NULL);

    if (!fourcc)
      continue;

    g_autofree char *drm_name = gst_video_dma_drm_fourcc_to_string (fourcc, 0);
    fail_unless (gst_cl_drm_caps_from_plain (structure));
    fail_unless_equals_string (gst_structure_get_string (structure, "drm-format"), drm_name);
    n_compared++;
  }
  fail_unless (n_compared > 20);
#else
  skip ("GStreamer has such names from 1.24 on");
#endif
}
GST_END_TEST

/* Intel's tiles, and Arm's compression. Upstream has to choose other caps. */
static const char *const modifiers[] = { ":0x0100000000000002", ":0x0800000000000001" };

GST_START_TEST (test_tiled_caps_are_refused)
{
  g_autoptr (Pipeline) pipeline =
      pipeline_new ("appsrc name=in0 format=time ! cltranspose ! fakesink");
  g_autofree char *text = g_strconcat (DRM_CAPS, modifiers[__i__], SIZE, NULL);
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  g_autoptr (Picture) input = picture_new (FORMAT (NV12), 70, 38, NULL);

  g_object_set (filter_input (pipeline, 0), "caps", caps, NULL);
  push (pipeline, input, ONE_MEMORY);
  pipeline_expect_not_negotiated (pipeline);
}
GST_END_TEST

/* Before Linux 5.3, all DMA-BUFs were one inode with no file system of its own. */
static gboolean has_old_kernel;

int
fstatfs64 (int descriptor, struct statfs64 *system)
{
  int (*real) (int, struct statfs64 *) = dlsym (RTLD_NEXT, __func__);
  int result = real (descriptor, system);

  system->f_type = has_old_kernel ? ANON_INODE_FS_MAGIC : system->f_type;
  return result;
}

int
fstat64 (int descriptor, struct stat64 *status)
{
  int result = fstatat64 (descriptor, "", status, AT_EMPTY_PATH);

  status->st_ino = has_old_kernel ? 1 : status->st_ino;
  return result;
}

GST_START_TEST (test_old_kernels_dma_bufs_are_told_apart)
{
  rig_set_modes (RIG_ARM_DMA_BUF);

  g_autoptr (Pipeline) pipeline = pipeline_new (
      "appsrc name=in0 format=time caps=\"" DMA_BUF_CAPS SIZE
      "\" ! cltranspose name=e dir=clock ! appsink name=out sync=false caps=video/x-raw");

  pipeline_set_state (pipeline, GST_STATE_READY);
  has_old_kernel = TRUE;
  for (int frame = 0; frame < N_FRAMES; frame++) {
    g_autoptr (Picture) input = picture_new_random (FORMAT (NV12), 70, 38, NULL, frame + 1);
    g_autoptr (Picture) expected = reference_transpose (input, DIR_CLOCK);

    push (pipeline, input, frame % N_SPLITS);
    g_autoptr (Picture) output = filter_pull (pipeline);
    assert_pictures_equal (output, expected, "frame %d", frame);
  }
  has_old_kernel = FALSE;
  fail_unless_equals_string (stats_text (pipeline_get (pipeline, "e"), "input-path"), "dmabuf");
}
GST_END_TEST

static Suite *
dma_buf_suite (void)
{
  Suite *suite = suite_create ("dma_buf");
  TCase *tcase = tcase_create ("general");

  if (!have_rig_layer ())
    exit (77);
  suite_add_tcase (suite, tcase);
  tcase_add_loop_test (tcase, test_in_and_out, 0, G_N_ELEMENTS (extensions));
  tcase_add_test (tcase, test_flushing_pool_is_no_error);
  tcase_add_loop_test (tcase, test_both_forms_of_caps, 0, 4 * G_N_ELEMENTS (turners));
  tcase_add_loop_test (tcase, test_source_gives_both_forms, 0, G_N_ELEMENTS (forms));
  tcase_add_test (tcase, test_drm_names_are_gstreamers);
  tcase_add_loop_test (tcase, test_tiled_caps_are_refused, 0, G_N_ELEMENTS (modifiers));
  tcase_add_test (tcase, test_old_kernels_dma_bufs_are_told_apart);
  return suite;
}

GST_CHECK_MAIN (dma_buf)
