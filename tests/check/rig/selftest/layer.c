/* The layer's counters, faults and disguises. */
#include "device.h"

#define SIZE 64

static cl_mem
new_buffer (const Device *device, cl_int *status)
{
  return clCreateBuffer (device->context, CL_MEM_READ_WRITE, SIZE, NULL, status);
}

GST_START_TEST (counts_work_and_objects)
{
  Device device = device_open (NULL);
  cl_kernel inverter = device_build_inverter (&device);
  cl_mem buffer = new_buffer (&device, NULL);
  guint8 bytes[SIZE] = { 1 };
  cl_event event;

  assert_cl (clEnqueueWriteBuffer (device.queue, buffer, CL_TRUE, 0, SIZE, bytes, 0, NULL, NULL));
  assert_cl (device_invert (&device, inverter, buffer, SIZE, &event));
  assert_cl (clEnqueueReadBuffer (device.queue, buffer, CL_FALSE, 0, SIZE, bytes, 0, NULL, NULL));
  assert_cl (clFinish (device.queue));
  ck_assert_uint_eq (bytes[0], 254);

  const RigCounter once[] = { RIG_CL_BUILDS, RIG_CL_UPLOADS, RIG_CL_LAUNCHES, RIG_CL_DOWNLOADS,
    RIG_CL_FINISHES };
  for (gsize i = 0; i < G_N_ELEMENTS (once); i++)
    ck_assert_uint_eq (rig_count (once[i]), 1);

  clRetainEvent (event);
  clReleaseEvent (event);
  ck_assert_uint_eq (rig_live (RIG_CL_EVENT), 1);
  clReleaseEvent (event);
  ck_assert_uint_eq (rig_live (RIG_CL_EVENT), 0);
  ck_assert_uint_eq (rig_created (RIG_CL_EVENT), 1);

  ck_assert_uint_eq (rig_count (RIG_VIOLATIONS), 0);
  ck_assert_int_eq (clReleaseEvent (event), CL_INVALID_EVENT);
  ck_assert_uint_eq (rig_count (RIG_VIOLATIONS), 1);

  clReleaseMemObject (buffer);
  clReleaseKernel (inverter);
  device_close (&device);
}
GST_END_TEST;

GST_START_TEST (fails_the_nth_call_once)
{
  Device device = device_open (NULL);

  rig_fail_call ("clCreateBuffer", 2, CL_OUT_OF_RESOURCES);
  for (int call = 1; call <= 3; call++) {
    cl_int status;
    cl_mem buffer = new_buffer (&device, &status);

    ck_assert_int_eq (status, call == 2 ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
    assert_cl (clFlush (device.queue));
    g_clear_pointer (&buffer, clReleaseMemObject);
  }
  ck_assert_str_eq (rig_failed_function (), "clCreateBuffer");
  ck_assert_uint_eq (rig_count (RIG_CL_FAULTS), 1);
  device_close (&device);
}
GST_END_TEST;

static void
push_status (cl_event event, cl_int status, void *statuses)
{
  g_async_queue_push (statuses, g_memdup2 (&status, sizeof status));
}

GST_START_TEST (lost_device_fails_calls_and_events)
{
  g_autoptr (GAsyncQueue) statuses = g_async_queue_new ();
  Device device = device_open (NULL);
  cl_event gate = clCreateUserEvent (device.context, NULL);
  cl_event event;
  cl_int status;

  assert_cl (clEnqueueMarkerWithWaitList (device.queue, 1, &gate, &event));
  assert_cl (clSetEventCallback (event, CL_COMPLETE, push_status, statuses));
  rig_lose_device (NULL, 2, CL_OUT_OF_RESOURCES);
  assert_cl (clFlush (device.queue));
  ck_assert_int_eq (clFlush (device.queue), CL_OUT_OF_RESOURCES);
  fail_if (new_buffer (&device, NULL));

  clSetUserEventStatus (gate, CL_COMPLETE);
  ck_assert_int_eq (clWaitForEvents (1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  assert_cl (
      clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  ck_assert_int_eq (status, CL_OUT_OF_RESOURCES);
  g_autofree cl_int *notified = g_async_queue_pop (statuses);
  ck_assert_int_eq (*notified, CL_OUT_OF_RESOURCES);

  rig_clear_faults ();
  assert_cl (clFlush (device.queue));
  clReleaseEvent (gate);
  clReleaseEvent (event);
  device_close (&device);
}
GST_END_TEST;

GST_START_TEST (disguises_the_device)
{
  rig_set_modes (RIG_DISCRETE_GPU | RIG_EMBEDDED_PROFILE | RIG_NO_IMAGES | RIG_EMPTY_PLATFORM);
  Device device = device_open (NULL);
  cl_platform_id first;
  cl_uint n_devices;
  cl_bool unified, images;
  char profile[32];

  assert_cl (clGetPlatformIDs (1, &first, NULL));
  ck_assert_int_eq (
      clGetDeviceIDs (first, CL_DEVICE_TYPE_ALL, 0, NULL, &n_devices), CL_DEVICE_NOT_FOUND);
  ck_assert_int_eq (clGetDeviceIDs (device.platform, CL_DEVICE_TYPE_CPU, 0, NULL, &n_devices),
      CL_DEVICE_NOT_FOUND);
  assert_cl (clGetDeviceIDs (device.platform, CL_DEVICE_TYPE_GPU, 0, NULL, &n_devices));

  assert_cl (
      clGetDeviceInfo (device.id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL));
  assert_cl (clGetDeviceInfo (device.id, CL_DEVICE_IMAGE_SUPPORT, sizeof images, &images, NULL));
  assert_cl (clGetDeviceInfo (device.id, CL_DEVICE_PROFILE, sizeof profile, profile, NULL));
  fail_if (unified);
  fail_if (images);
  ck_assert_str_eq (profile, "EMBEDDED_PROFILE");

  cl_image_format format = { CL_RGBA, CL_UNORM_INT8 };
  cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, 4, 4 };
  fail_if (clCreateImage (device.context, CL_MEM_READ_WRITE, &format, &desc, NULL, NULL));
  device_close (&device);
}
GST_END_TEST;

GST_START_TEST (slow_kernels_start_late)
{
  Device device = device_open (NULL);
  cl_kernel inverter = device_build_inverter (&device);
  cl_mem buffer = new_buffer (&device, NULL);

  /* The first launch compiles, which would pass for a delay. */
  assert_cl (device_invert (&device, inverter, buffer, SIZE, NULL));
  assert_cl (clFinish (device.queue));

  rig_set_modes (RIG_SLOW_KERNELS);
  gint64 start = g_get_monotonic_time ();
  assert_cl (device_invert (&device, inverter, buffer, SIZE, NULL));
  assert_cl (clFinish (device.queue));
  ck_assert_int_ge (g_get_monotonic_time () - start, 20 * G_TIME_SPAN_MILLISECOND);

  clReleaseMemObject (buffer);
  clReleaseKernel (inverter);
  device_close (&device);
}
GST_END_TEST;

static Suite *
rig_layer_suite (void)
{
  Suite *suite = suite_create ("rig-layer");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_test (tests, counts_work_and_objects);
  tcase_add_test (tests, fails_the_nth_call_once);
  tcase_add_test (tests, lost_device_fails_calls_and_events);
  tcase_add_test (tests, disguises_the_device);
  tcase_add_test (tests, slow_kernels_start_late);
  return suite;
}

GST_CHECK_MAIN (rig_layer);
