/* Measures what no filter can beat on an OpenCL device: a launch, its memory and its link.
 *
 * device-limits [gpu | cpu | PART_OF_A_NAME] prints one "key value" line for each finding. */
#include <CL/cl.h>
#include <glib.h>
#include <stdlib.h>

/* Larger than any device's cache. */
#define COPY_BYTES ((size_t) 128 << 20)
#define LINK_BYTES ((size_t) 16 << 20)
#define BATCH_SECONDS 0.02
#define MAX_LISTED 16

#define CHECK(call) check ((call), #call)

typedef struct {
  cl_device_id id;
  guint platform_index, index;
  cl_device_type type;
  char name[256];
} Device;

typedef struct {
  cl_context context;
  cl_command_queue queues[2];
  cl_kernel copy;
  size_t copy_items;
  const size_t *copy_group;
  cl_mem buffers[2];
  void *pinned[2];
} Bench;

static void
check (cl_int status, const char *what)
{
  if (status != CL_SUCCESS) {
    g_printerr ("OpenCL error %d in %s\n", status, what);
    exit (EXIT_FAILURE);
  }
}

static gboolean
is_wanted (const Device *device, const char *platform_name, const char *wanted)
{
  if (g_str_equal (wanted, "gpu"))
    return (device->type & CL_DEVICE_TYPE_GPU) != 0;
  if (g_str_equal (wanted, "cpu"))
    return (device->type & CL_DEVICE_TYPE_CPU) != 0;
  return strstr (device->name, wanted) || strstr (platform_name, wanted);
}

static gboolean
find_device (const char *wanted, Device *device)
{
  cl_platform_id platforms[MAX_LISTED];
  cl_uint platform_count = 0;

  clGetPlatformIDs (MAX_LISTED, platforms, &platform_count);
  for (guint p = 0; p < MIN (platform_count, MAX_LISTED); p++) {
    cl_device_id ids[MAX_LISTED];
    cl_uint count = 0;
    char platform_name[256] = "";
    clGetPlatformInfo (platforms[p], CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL);
    clGetDeviceIDs (platforms[p], CL_DEVICE_TYPE_ALL, MAX_LISTED, ids, &count);
    for (guint d = 0; d < MIN (count, MAX_LISTED); d++) {
      *device = (Device){ .id = ids[d], .platform_index = p, .index = d };
      CHECK (clGetDeviceInfo (ids[d], CL_DEVICE_TYPE, sizeof device->type, &device->type, NULL));
      CHECK (clGetDeviceInfo (ids[d], CL_DEVICE_NAME, sizeof device->name, device->name, NULL));
      if (is_wanted (device, platform_name, wanted))
        return TRUE;
    }
  }
  return FALSE;
}

static cl_mem
new_buffer (const Bench *bench, cl_mem_flags flags, size_t size)
{
  cl_int status, zero = 0;
  cl_mem buffer = clCreateBuffer (bench->context, flags, size, NULL, &status);

  check (status, "clCreateBuffer");
  CHECK (
      clEnqueueFillBuffer (bench->queues[0], buffer, &zero, sizeof zero, 0, size, 0, NULL, NULL));
  return buffer;
}

static void
set_up (Bench *bench, cl_device_id device)
{
  const char *source = "kernel void copy (global const uint4 *from, global uint4 *to)"
                       "{ to[get_global_id (0)] = from[get_global_id (0)]; }";
  cl_int status;

  bench->context = clCreateContext (NULL, 1, &device, NULL, NULL, &status);
  check (status, "clCreateContext");
  cl_program program = clCreateProgramWithSource (bench->context, 1, &source, NULL, NULL);
  CHECK (clBuildProgram (program, 1, &device, "", NULL, NULL));
  bench->copy = clCreateKernel (program, "copy", NULL);

  for (int i = 0; i < 2; i++) {
    bench->queues[i] = clCreateCommandQueue (bench->context, device, 0, &status);
    check (status, "clCreateCommandQueue");
    bench->buffers[i] = new_buffer (bench, CL_MEM_READ_WRITE, COPY_BYTES);
    CHECK (clSetKernelArg (bench->copy, i, sizeof (cl_mem), &bench->buffers[i]));
    cl_mem pinned = new_buffer (bench, CL_MEM_ALLOC_HOST_PTR, LINK_BYTES);
    bench->pinned[i] = clEnqueueMapBuffer (bench->queues[0], pinned, CL_TRUE,
        CL_MAP_READ | CL_MAP_WRITE, 0, LINK_BYTES, 0, NULL, NULL, &status);
    check (status, "clEnqueueMapBuffer");
  }
}

static void
enqueue_copy (const Bench *bench)
{
  CHECK (clEnqueueNDRangeKernel (bench->queues[0], bench->copy, 1, NULL, &bench->copy_items,
      bench->copy_group, 0, NULL, NULL));
}

static void
enqueue_both_ways (const Bench *bench)
{
  CHECK (clEnqueueWriteBuffer (bench->queues[0], bench->buffers[0], CL_FALSE, 0, LINK_BYTES,
      bench->pinned[0], 0, NULL, NULL));
  CHECK (clEnqueueReadBuffer (bench->queues[1], bench->buffers[1], CL_FALSE, 0, LINK_BYTES,
      bench->pinned[1], 0, NULL, NULL));
}

static double
time_batch (const Bench *bench, void (*enqueue) (const Bench *), int count)
{
  gint64 start = g_get_monotonic_time ();

  for (int i = 0; i < count; i++)
    enqueue (bench);
  CHECK (clFlush (bench->queues[1]));
  CHECK (clFinish (bench->queues[0]));
  CHECK (clFinish (bench->queues[1]));
  return (g_get_monotonic_time () - start) / (double) G_USEC_PER_SEC;
}

/* The shortest time for one `enqueue`, from batches long enough to hide the final wait. */
static double
best_seconds (const Bench *bench, void (*enqueue) (const Bench *))
{
  double best = G_MAXDOUBLE;
  int count = 1;

  time_batch (bench, enqueue, count); /* Some drivers compile at the first launch. */
  while (time_batch (bench, enqueue, count) < BATCH_SECONDS)
    count *= 4;
  for (int i = 0; i < 3; i++) {
    double seconds = time_batch (bench, enqueue, count) / count;
    best = MIN (best, seconds);
  }
  return best;
}

int
main (int argc, char **argv)
{
  Device device;
  Bench bench = { 0 };
  cl_bool shares_host_memory = CL_FALSE;

  if (argc > 1 ? !find_device (argv[1], &device)
               : !find_device ("gpu", &device) && !find_device ("", &device)) {
    g_printerr ("no such OpenCL device; clinfo -l lists those present\n");
    return EXIT_FAILURE;
  }
  set_up (&bench, device.id);
  g_print ("name %s\nposition %u.%u\nkind %s\n", device.name, device.platform_index, device.index,
      device.type & CL_DEVICE_TYPE_CPU ? "cpu" : "gpu");

  /* NVIDIA's launches take twice as long when the driver has to choose the group. */
  bench.copy_items = 1;
  bench.copy_group = &bench.copy_items;
  g_print ("launch %g\n", best_seconds (&bench, enqueue_copy));
  bench.copy_group = NULL;
  bench.copy_items = COPY_BYTES / sizeof (cl_uint4);
  g_print ("bandwidth %g\n", 2 * COPY_BYTES / best_seconds (&bench, enqueue_copy));

  CHECK (clGetDeviceInfo (device.id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shares_host_memory,
      &shares_host_memory, NULL));
  if (!shares_host_memory)
    g_print ("link %g\n", LINK_BYTES / best_seconds (&bench, enqueue_both_ways));
  return EXIT_SUCCESS;
}
