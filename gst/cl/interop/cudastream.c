/* Runs OpenCL's own builds of our kernels on a CUDA stream.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "cudastream.h"

#include <dlfcn.h>

#include "gst/cl/kernel/launch.h"
#include "gst/cl/memory/devicearray.h"
#include "ptx.h"

/* A thread that sleeps wakes late, so it leaves the GPU more work than OpenCL's queues do. */
#define CALLS_PER_EVENT 8
#define N_MODULES 512

#define FUNCTIONS(F) \
  F (cuCtxPopCurrent); \
  F (cuCtxPushCurrent); \
  F (cuEventCreate); \
  F (cuEventDestroy); \
  F (cuEventRecord); \
  F (cuEventSynchronize); \
  F (cuGetErrorName); \
  F (cuLaunchKernel); \
  F (cuMemAllocAsync); \
  F (cuMemFreeAsync); \
  F (cuMemcpyDtoHAsync); \
  F (cuMemcpyHtoDAsync); \
  F (cuModuleGetFunction); \
  F (cuModuleLoadData); \
  F (cuModuleUnload); \
  F (cuStreamSynchronize); \
  F (cuStreamWaitEvent)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration. */
#define DECLARE(name) __typeof__ (name) *name
static struct {
  FUNCTIONS (DECLARE);
} cuda;

typedef struct {
  GstCudaStream *stream;
  CUcontext context;
  CUstream handle;
  GstCLCache *modules; /* the CUDA context's */
  CUevent order, pace;
  guint n_throttles;
} Stream;

typedef struct {
  CUcontext context;
  CUmodule module;
  CUfunction function;
} Module;

static gboolean
check (CUresult result, const gchar *call, GError **error)
{
  const gchar *name = "an unknown error";

  if (result == CUDA_SUCCESS)
    return TRUE;
  cuda.cuGetErrorName (result, &name);
  return gst_cl_fail (error, GST_CL_ERROR, CL_OUT_OF_RESOURCES, "%s failed with %s", call, name);
}

static CUresult
leave (CUresult result)
{
  cuda.cuCtxPopCurrent (NULL);
  return result;
}

/* In the context of @owner. */
#define CALL(error, owner, function, ...) \
  (check (cuda.cuCtxPushCurrent ((owner)->context), "cuCtxPushCurrent", error) && \
      check (leave (cuda.function (__VA_ARGS__)), #function, error))

static void
clear_module (gpointer data)
{
  const Module *self = data;

  if (self->module)
    (void) CALL (NULL, self, cuModuleUnload, self->module);
}

typedef struct {
  const Stream *stream;
  const GstCLKernel *kernel;
} Order;

static gpointer
load_module (gconstpointer data, GError **error)
{
  const Order *order = data;
  g_autofree gchar *ptx = gst_cl_get_ptx (order->kernel->handle, error);
  Module module = { order->stream->context };

  if (ptx && CALL (error, &module, cuModuleLoadData, &module.module, ptx) &&
      CALL (error, &module, cuModuleGetFunction, &module.function, module.module,
          order->kernel->name))
    return g_atomic_rc_box_dup (sizeof module, &module);
  clear_module (&module);
  g_prefix_error (error, "It cannot run through CUDA, which GST_CL_CUDA=import avoids: ");
  return NULL;
}

static gboolean
launch (gpointer stream, const GstCLKernel *kernel, const GstCLCall *call, GError **error)
{
  static const GstCLBuilder builder = { load_module, clear_module };
  const Stream *self = stream;
  const size_t *size = call->size, *group = call->group;
  Module *module = gst_cl_cache_get (self->modules, &kernel->serial, sizeof kernel->serial,
      &builder, &(Order){ self, kernel }, error);

  if (!module)
    return FALSE;

  gboolean ok = CALL (error, self, cuLaunchKernel, module->function, size[0] / group[0],
      size[1] / group[1], 1, group[0], group[1], 1, 0, self->handle, (void **) call->values, NULL);
  g_atomic_rc_box_release_full (module, clear_module);
  return ok;
}

static void
release (gpointer stream, cl_mem buffer)
{
  const Stream *self = stream;

  (void) CALL (NULL, self, cuMemFreeAsync, (CUdeviceptr) buffer, self->handle);
}

static cl_mem
allocate (gpointer stream, gsize size, gconstpointer data, GError **error)
{
  const Stream *self = stream;
  CUdeviceptr pointer;

  if (!CALL (error, self, cuMemAllocAsync, &pointer, size, self->handle))
    return NULL;
  if (!data || CALL (error, self, cuMemcpyHtoDAsync, pointer, data, size, self->handle))
    return (cl_mem) pointer;
  release (stream, (cl_mem) pointer);
  return NULL;
}

static gboolean
read_buffer (gpointer stream, cl_mem buffer, gpointer data, gsize size, GError **error)
{
  const Stream *self = stream;

  return (size == 0 ||
             CALL (
                 error, self, cuMemcpyDtoHAsync, data, (CUdeviceptr) buffer, size, self->handle)) &&
      CALL (error, self, cuStreamSynchronize, self->handle);
}

static gboolean
throttle (gpointer stream, GError **error)
{
  Stream *self = stream;

  return ++self->n_throttles % CALLS_PER_EVENT != 0 ||
      (CALL (error, self, cuEventSynchronize, self->pace) &&
          CALL (error, self, cuEventRecord, self->pace, self->handle));
}

static void
free_stream (gpointer stream)
{
  g_autofree Stream *self = stream;

  if (self->order)
    (void) CALL (NULL, self, cuEventDestroy, self->order);
  if (self->pace)
    (void) CALL (NULL, self, cuEventDestroy, self->pace);
  gst_cuda_stream_unref (self->stream);
}

static const GstCLRunner runner = { launch, allocate, release, read_buffer, throttle, free_stream };

GstCudaStream *
gst_cl_cuda_queue_get_stream (GstCLQueue *queue)
{
  return ((Stream *) queue->stream)->stream;
}

gboolean
gst_cl_cuda_queue_order (
    GstCLQueue *queue, GstCudaStream *other, gboolean other_is_first, GError **error)
{
  const Stream *self = queue->stream;
  CUstream streams[] = { self->handle, gst_cuda_stream_get_handle (other) };

  /* CUDA orders its default stream against all of GStreamer's. */
  return !other || other == self->stream ||
      (CALL (error, self, cuEventRecord, self->order, streams[other_is_first]) &&
          CALL (error, self, cuStreamWaitEvent, streams[!other_is_first], self->order, 0));
}

static gpointer
load_functions (gpointer unused)
{
  gpointer library = dlopen ("libcuda.so.1", RTLD_NOW);
  gboolean ok = library != NULL;

#define LOAD(name) ok = ok && (cuda.name = dlsym (library, G_STRINGIFY (name)))
  FUNCTIONS (LOAD);
  return ok ? library : NULL;
}

static void
free_modules (gpointer modules, GObject *context)
{
  gst_cl_cache_free (modules);
}

/* They go at the context's disposal, when it can still be used. */
static GstCLCache *
get_modules (GstCudaContext *context)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (context));
  GstCLCache *modules = g_object_get_data (G_OBJECT (context), "gst-cl-modules");

  if (!modules) {
    modules = gst_cl_cache_new (N_MODULES);
    g_object_set_data (G_OBJECT (context), "gst-cl-modules", modules);
    g_object_weak_ref (G_OBJECT (context), free_modules, modules);
  }
  return modules;
}

/* NVIDIA does not promise that this works, so a kernel with a known result goes first. */
static gboolean
try_out (GstCLQueue *queue, GError **error)
{
  const cl_int16 vector = { .s = { [15] = 7 } };
  GstCLDeviceArray array = { 0 };
  cl_int4 found[6][8];
  gboolean ok = gst_cl_device_array_reserve (&array, queue, sizeof found, error);

  if (ok) {
    GstCLLaunch *probe = gst_cl_launch_on (queue, "cl/probe.cl", "probe");

    gst_cl_launch_value (probe, array.buffer);
    gst_cl_launch_value (probe, vector);
    gst_cl_launch_set_group (probe, 4, 2);
    ok = gst_cl_launch_run (probe, 8, 6, error) &&
        gst_cl_queue_read (queue, array.buffer, found, sizeof found, error);
  }
  for (gint i = 0; ok && i < 48; i++)
    ok =
        memcmp (found[i / 8][i % 8].s, (cl_int[]){ i, 68, 32, i ^ 1 ^ 7 }, sizeof (cl_int4)) == 0 ||
        gst_cl_fail (error, GST_CL_ERROR, CL_INVALID_BINARY, "a trial gave a wrong result");
  gst_cl_device_array_clear (&array);
  return ok;
}

GstCLQueue *
gst_cl_cuda_queue_new (GstCLContext *context, GstCudaStream *stream)
{
  static GOnce once = G_ONCE_INIT;
  static gint has_worked;
  g_autoptr (GError) error = NULL;

  if (!g_once (&once, load_functions, NULL))
    return NULL;

  Stream *self = g_memdup2 (
      &(Stream){ gst_cuda_stream_ref (stream), gst_cuda_context_get_handle (stream->context),
          gst_cuda_stream_get_handle (stream), get_modules (stream->context) },
      sizeof *self);
  GstCLQueue *queue = gst_cl_queue_new_for_runner (context, &runner, self);

  if (CALL (&error, self, cuEventCreate, &self->order, CU_EVENT_DISABLE_TIMING) &&
      CALL (&error, self, cuEventCreate, &self->pace,
          CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC) &&
      (g_atomic_int_get (&has_worked) || try_out (queue, &error))) {
    g_atomic_int_set (&has_worked, TRUE);
    return queue;
  }
  GST_WARNING_OBJECT (context, "CUDA memory is imported, since: %s", error->message);
  gst_cl_queue_unref (queue);
  return NULL;
}
