/* The layer's three ways to import a DMA-BUF. */
#include <CL/cl_ext.h>
#include <unistd.h>

#include "device.h"
#include "dma-buf.h"

#define SIZE 4096
#define INVERTED (RIG_POISON ^ 0xff)

static guint8
last_byte (int fd)
{
  guint8 byte;

  ck_assert_int_eq (pread (fd, &byte, 1, SIZE - 1), 1);
  return byte;
}

static cl_mem
import_khr (const Device *device, int fd, size_t size, cl_int *status)
{
  const cl_mem_properties properties[] = { CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, fd, 0 };

  return clCreateBufferWithProperties (
      device->context, properties, CL_MEM_READ_WRITE, size, NULL, status);
}

#define acquire(device, mem) device_hand_over (device, "clEnqueueAcquireExternalMemObjectsKHR", mem)
#define release(device, mem) device_hand_over (device, "clEnqueueReleaseExternalMemObjectsKHR", mem)

GST_START_TEST (khr_writes_arrive_at_release)
{
  gboolean neo = __i__;
  rig_set_modes (neo ? RIG_NEO_DMA_BUF : RIG_KHR_DMA_BUF);
  Device device = device_open (NULL);
  cl_kernel inverter = device_build_inverter (&device);
  int fd = rig_new_dma_buf (SIZE);
  cl_mem buffer = import_khr (&device, dup (fd), SIZE, NULL);

  fail_unless (device_has_extension (&device, "cl_khr_external_memory"));
  ck_assert_int_eq (device_has_extension (&device, "cl_khr_external_memory_dma_buf"), !neo);

  assert_cl (acquire (&device, buffer));
  assert_cl (device_invert (&device, inverter, buffer, SIZE, NULL));
  assert_cl (clFinish (device.queue));
  ck_assert_uint_eq (last_byte (fd), RIG_POISON);
  assert_cl (release (&device, buffer));
  assert_cl (clFinish (device.queue));
  ck_assert_uint_eq (last_byte (fd), INVERTED);

  clReleaseMemObject (buffer);
  clReleaseKernel (inverter);
  device_close (&device);
  close (fd);
  ck_assert_uint_eq (rig_open_dma_bufs (), neo ? 1 : 0);
  ck_assert_uint_eq (rig_host_copies (), 0);
  ck_assert_uint_eq (rig_count (RIG_VIOLATIONS), 0);
}
GST_END_TEST;

GST_START_TEST (khr_misuse_shows)
{
  Device device = device_open (NULL);
  cl_kernel inverter = device_build_inverter (&device);
  int fd = rig_new_dma_buf (SIZE);
  cl_int status;

  fail_if (import_khr (&device, fd, SIZE, NULL));
  rig_set_modes (RIG_KHR_DMA_BUF);
  fail_if (import_khr (&device, fd, 32 * SIZE, &status));
  ck_assert_int_eq (status, CL_INVALID_BUFFER_SIZE);

  cl_mem buffer = import_khr (&device, fd, SIZE, NULL);
  cl_mem part = clCreateSubBuffer (
      buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ 0, SIZE / 2 }, NULL);
  ck_assert_int_eq (device_invert (&device, inverter, part, SIZE / 2, NULL), CL_INVALID_OPERATION);
  ck_assert_int_eq (release (&device, buffer), CL_INVALID_OPERATION);
  ck_assert_uint_eq (rig_count (RIG_VIOLATIONS), 2);

  /* One violation for never releasing, and one for closing what the import owns. */
  assert_cl (acquire (&device, buffer));
  close (fd);
  clReleaseMemObject (part);
  clReleaseMemObject (buffer);
  ck_assert_uint_eq (rig_count (RIG_VIOLATIONS), 4);

  clReleaseKernel (inverter);
  device_close (&device);
}
GST_END_TEST;

GST_START_TEST (arm_shares_the_memory_itself)
{
  rig_set_modes (RIG_ARM_DMA_BUF | RIG_ARM_KERNELS_ONLY);
  Device device = device_open (NULL);
  cl_kernel inverter = device_build_inverter (&device);
  __typeof__ (clImportMemoryARM) *import = device_function (&device, "clImportMemoryARM");
  const cl_import_properties_arm properties[] = { CL_IMPORT_TYPE_ARM, CL_IMPORT_TYPE_DMA_BUF_ARM,
    0 };
  int fd = rig_new_dma_buf (SIZE);
  guint8 byte;

  fail_unless (device_has_extension (&device, "cl_arm_import_memory_dma_buf"));
  fail_if (import (device.context, CL_MEM_READ_WRITE, NULL, &fd, SIZE, NULL));
  cl_mem buffer = import (device.context, CL_MEM_READ_WRITE, properties, &fd, SIZE, NULL);

  assert_cl (device_invert (&device, inverter, buffer, SIZE, NULL));
  assert_cl (clFinish (device.queue));
  ck_assert_uint_eq (last_byte (fd), INVERTED);
  ck_assert_int_eq (clEnqueueReadBuffer (device.queue, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, NULL),
      CL_INVALID_OPERATION);

  clReleaseMemObject (buffer);
  clReleaseKernel (inverter);
  device_close (&device);
  ck_assert_int_eq (close (fd), 0);
  ck_assert_uint_eq (rig_open_dma_bufs (), 0);
}
GST_END_TEST;

static Suite *
rig_dma_buf_suite (void)
{
  Suite *suite = suite_create ("rig-dma-buf");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, khr_writes_arrive_at_release, 0, 2);
  tcase_add_test (tests, khr_misuse_shows);
  tcase_add_test (tests, arm_shares_the_memory_itself);
  return suite;
}

GST_CHECK_MAIN (rig_dma_buf);
