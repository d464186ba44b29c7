/* The layer's VA sharing, and the driver's deferred work, through libva itself. */
#include <CL/cl_va_api_media_sharing_intel.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <va/va_drm.h>
#include <va/va_drmcommon.h>

#include "device.h"
#include "dma-buf.h"
#include "rig-frames.h"

#define WIDTH 64
#define HEIGHT 48

#define assert_va(call) ck_assert_int_eq (call, VA_STATUS_SUCCESS)
#define assert_violations(count) ck_assert_uint_eq (rig_count (RIG_VIOLATIONS), count)
#define acquire(mem) device_hand_over (&device, "clEnqueueAcquireVA_APIMediaSurfacesINTEL", mem)
#define release(mem) device_hand_over (&device, "clEnqueueReleaseVA_APIMediaSurfacesINTEL", mem)

static VADisplay display;
static VASurfaceID surface;
static Device device;

static VASurfaceID
new_surface (void)
{
  VASurfaceID id;

  assert_va (vaCreateSurfaces (display, VA_RT_FORMAT_YUV420, WIDTH, HEIGHT, &id, 1, NULL, 0));
  return id;
}

static void
start (RigModes modes, cl_bool user_sync)
{
  int major, minor;

  rig_set_modes (RIG_VA_SHARING | modes);
  display = vaGetDisplayDRM (open (g_getenv ("GST_VAAPI_DRM_DEVICE"), O_RDWR));
  assert_va (vaInitialize (display, &major, &minor));
  surface = new_surface ();
  device = device_open ((cl_context_properties[]){ CL_CONTEXT_VA_API_DISPLAY_INTEL,
      (cl_context_properties) display, CL_CONTEXT_INTEROP_USER_SYNC, user_sync, 0 });
}

static void
stop (void)
{
  device_close (&device);
  assert_va (vaTerminate (display));
}

/* Without slices, a new context decodes frame 0. */
static void
submit_decode (void)
{
  VAConfigID config;
  VAContextID context;

  assert_va (vaCreateConfig (display, VAProfileH264Main, VAEntrypointVLD, NULL, 0, &config));
  assert_va (vaCreateContext (display, config, WIDTH, HEIGHT, 0, NULL, 0, &context));
  assert_va (vaBeginPicture (display, context, surface));
  assert_va (vaEndPicture (display, context));
}

static cl_mem
share_plane (cl_uint plane, cl_int *status)
{
  clCreateFromVA_APIMediaSurfaceINTEL_fn create =
      device_function (&device, "clCreateFromVA_APIMediaSurfaceINTEL");

  return create (device.context, CL_MEM_READ_WRITE, &surface, plane, status);
}

static const size_t origin[3], second_row[3] = { 0, 1 }, one_pixel[3] = { 1, 1, 1 };

static guint8
predicted_second_row (guint plane)
{
  GstVideoInfo info;
  guint8 sample;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_NV12, WIDTH, HEIGHT);
  g_autoptr (GstBuffer) frame = rig_decoded_frame (&info, 0);
  gst_buffer_extract (frame, info.offset[plane] + info.stride[plane], &sample, 1);
  return sample;
}

static cl_int
read_second_row (cl_mem image, guint8 pixel[2])
{
  return clEnqueueReadImage (
      device.queue, image, CL_TRUE, second_row, one_pixel, 0, 0, pixel, 0, NULL, NULL);
}

/* Reads the start of a luma row from the exported file, as if that were linear. */
static guint8
peek (guint row, gboolean wait)
{
  VADRMPRIMESurfaceDescriptor prime;
  guint8 sample;

  assert_va (vaExportSurfaceHandle (display, surface, VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2,
      VA_EXPORT_SURFACE_READ_ONLY | VA_EXPORT_SURFACE_SEPARATE_LAYERS, &prime));
  int fd = prime.objects[0].fd;
  ck_assert_uint_gt (prime.layers[0].pitch[0], WIDTH);
  if (wait)
    ck_assert_int_eq (poll (&(struct pollfd){ fd, POLLIN }, 1, -1), 1);
  ck_assert_int_eq (pread (fd, &sample, 1, row * prime.layers[0].pitch[0]), 1);
  close (fd);
  return sample;
}

GST_START_TEST (work_waits_for_a_sync)
{
  start (0, CL_FALSE);
  submit_decode ();
  ck_assert_uint_eq (peek (1, FALSE), RIG_POISON);
  ck_assert_uint_eq (peek (1, TRUE), predicted_second_row (0));
  ck_assert_uint_eq (peek (HEIGHT, TRUE), RIG_POISON);
  stop ();
}
GST_END_TEST;

GST_START_TEST (tiled_surfaces_are_right_only_through_sharing)
{
  start (RIG_TILED_SURFACES, CL_FALSE);
  submit_decode ();
  for (cl_uint plane = 0; plane < 2; plane++) {
    cl_mem image = share_plane (plane, NULL);
    guint8 pixel[2];

    assert_cl (acquire (image));
    assert_cl (read_second_row (image, pixel));
    assert_cl (release (image));
    ck_assert_uint_eq (pixel[0], predicted_second_row (plane));
    clReleaseMemObject (image);
  }
  ck_assert_uint_ne (peek (1, TRUE), predicted_second_row (0));
  assert_violations (0);
  stop ();
}
GST_END_TEST;

GST_START_TEST (missing_acquire_shows)
{
  start (0, CL_FALSE);
  cl_mem image = share_plane (0, NULL);
  cl_kernel kernel = device_build (&device, "kernel void ignore (read_only image2d_t image) {}");
  guint8 pixel[2];

  assert_cl (clSetKernelArg (kernel, 0, sizeof image, &image));
  ck_assert_int_eq (
      clEnqueueNDRangeKernel (device.queue, kernel, 1, NULL, one_pixel, NULL, 0, NULL, NULL),
      CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
  ck_assert_int_eq (read_second_row (image, pixel), CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
  ck_assert_int_eq (release (image), CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL);
  assert_violations (3);

  clReleaseKernel (kernel);
  clReleaseMemObject (image);
  stop ();
}
GST_END_TEST;

GST_START_TEST (missing_release_shows)
{
  start (0, CL_FALSE);
  cl_mem image = share_plane (0, NULL);
  const float white[4] = { 1 };

  assert_cl (acquire (image));
  assert_cl (clEnqueueFillImage (device.queue, image, white, origin, one_pixel, 0, NULL, NULL));
  assert_cl (clFinish (device.queue));
  ck_assert_uint_eq (peek (0, TRUE), RIG_POISON);
  ck_assert_int_eq (acquire (image), CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL);
  submit_decode ();
  assert_violations (2);

  assert_va (vaSyncSurface (display, surface));
  assert_cl (release (image));
  ck_assert_uint_eq (peek (0, TRUE), 255);
  clReleaseMemObject (image);
  stop ();
}
GST_END_TEST;

GST_START_TEST (user_sync_leaves_the_wait_to_the_user)
{
  start (0, CL_TRUE);
  cl_mem image = share_plane (0, NULL);
  guint8 pixel[2];

  submit_decode ();
  assert_cl (acquire (image));
  assert_cl (read_second_row (image, pixel));
  assert_cl (release (image));
  ck_assert_uint_eq (pixel[0], RIG_POISON);
  assert_violations (1);
  clReleaseMemObject (image);
  stop ();
}
GST_END_TEST;

GST_START_TEST (stale_and_duplicate_images_show)
{
  start (0, CL_FALSE);
  cl_mem image = share_plane (0, NULL);
  cl_int status;

  fail_if (share_plane (0, &status));
  ck_assert_int_eq (status, CL_INVALID_VA_API_MEDIA_SURFACE_INTEL);

  assert_va (vaDestroySurfaces (display, &surface, 1));
  ck_assert_uint_eq (new_surface (), surface);
  ck_assert_int_eq (acquire (image), CL_INVALID_VA_API_MEDIA_SURFACE_INTEL);
  assert_violations (2);
  ck_assert_uint_eq (rig_live (RIG_VA_SURFACE), 1);
  ck_assert_uint_eq (rig_open_dma_bufs (), 1);
  clReleaseMemObject (image);
  stop ();
}
GST_END_TEST;

GST_START_TEST (no_device_serves_a_foreign_display)
{
  start (0, CL_FALSE);
  clGetDeviceIDsFromVA_APIMediaAdapterINTEL_fn get_devices =
      device_function (&device, "clGetDeviceIDsFromVA_APIMediaAdapterINTEL");

  for (int foreign = 0; foreign <= 1; foreign++) {
    cl_device_id id;

    rig_set_modes (RIG_VA_SHARING | (foreign ? RIG_FOREIGN_DISPLAY : 0));
    cl_int status = get_devices (device.platform, CL_VA_API_DISPLAY_INTEL, display,
        CL_PREFERRED_DEVICES_FOR_VA_API_INTEL, 1, &id, NULL);
    ck_assert_int_eq (status, foreign ? CL_DEVICE_NOT_FOUND : CL_SUCCESS);
  }
  stop ();
}
GST_END_TEST;

static Suite *
rig_va_sharing_suite (void)
{
  Suite *suite = suite_create ("rig-va-sharing");
  TCase *tests = tcase_create ("general");

  if (!rig_can_share_surfaces ())
    exit (77);
  suite_add_tcase (suite, tests);
  tcase_add_test (tests, work_waits_for_a_sync);
  tcase_add_test (tests, tiled_surfaces_are_right_only_through_sharing);
  tcase_add_test (tests, missing_acquire_shows);
  tcase_add_test (tests, missing_release_shows);
  tcase_add_test (tests, user_sync_leaves_the_wait_to_the_user);
  tcase_add_test (tests, stale_and_duplicate_images_show);
  tcase_add_test (tests, no_device_serves_a_foreign_display);
  return suite;
}

GST_CHECK_MAIN (rig_va_sharing);
