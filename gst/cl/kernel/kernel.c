/* A built kernel, which several streams may run at once.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "kernel.h"

typedef struct {
  GstCLContext *context;
  const GstCLRecipe *recipe;
} Order;

static void
clear (gpointer data)
{
  GstCLKernel *self = data;

  for (cl_kernel handle; (handle = gst_atomic_queue_pop (self->idle));)
    clReleaseKernel (handle);
  gst_atomic_queue_unref (self->idle);
  g_free (self->name);
}

void
gst_cl_kernel_unref (GstCLKernel *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

GstCLKernel *
gst_cl_kernel_new (GstCLContext *context, cl_kernel handle, const gchar *name, GError **error)
{
  static gint n_kernels;
  g_autoptr (GstCLKernel) self = g_atomic_rc_box_new0 (GstCLKernel);
  size_t *most = &self->max_group_size, *required = self->required_group;

  *self = (GstCLKernel){ g_atomic_int_add (&n_kernels, 1), handle, g_strdup (name),
    .idle = gst_atomic_queue_new (16) };
  gst_atomic_queue_push (self->idle, handle);
  if (!GST_CL_CALL (error, clGetKernelWorkGroupInfo, handle, context->device->id,
          CL_KERNEL_WORK_GROUP_SIZE, sizeof *most, most, NULL) ||
      !GST_CL_CALL (error, clGetKernelWorkGroupInfo, handle, context->device->id,
          CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof self->required_group, required, NULL))
    return NULL;
  if (context->device->quirks & GST_CL_QUIRK_UNDERSTATES_GROUPS)
    *most = MAX (*most, required[0] * required[1]);
  return g_steal_pointer (&self);
}

static gpointer
build (gconstpointer data, GError **error)
{
  const Order *order = data;
  cl_kernel handle = gst_cl_recipe_build (order->recipe, order->context, error);

  return handle
      ? gst_cl_kernel_new (order->context, handle, gst_cl_recipe_get_entry (order->recipe), error)
      : NULL;
}

GstCLKernel *
gst_cl_kernel_get (GstCLContext *context, const GstCLRecipe *recipe, GError **error)
{
  static const GstCLBuilder builder = { build, clear };

  return gst_cl_cache_get (
      context->kernels, recipe->bytes, recipe->size, &builder, &(Order){ context, recipe }, error);
}

static cl_kernel
take_handle (GstCLKernel *self, GError **error)
{
  cl_kernel handle = gst_atomic_queue_pop (self->idle);
  cl_program program;
  cl_int status;

  if (handle ||
      !GST_CL_CALL (
          error, clGetKernelInfo, self->handle, CL_KERNEL_PROGRAM, sizeof program, &program, NULL))
    return handle;
  handle = clCreateKernel (program, self->name, &status);
  gst_cl_check (status, "clCreateKernel", error);
  return handle;
}

gboolean
gst_cl_kernel_enqueue (GstCLKernel *self, GstCLQueue *queue, const GstCLCall *call, GError **error)
{
  if (call->size[0] == 0 || call->size[1] == 0)
    return TRUE;
  if (queue->runner)
    return queue->runner->launch (queue->stream, self, call, error);

  cl_kernel handle = take_handle (self, error);
  gboolean ok = handle != NULL;

  for (guint i = 0; ok && i < call->n_arguments; i++) {
    ok = GST_CL_CALL (error, clSetKernelArg, handle, i, call->sizes[i], call->values[i]);
    if (!ok)
      g_prefix_error (error, "argument %u: ", i);
  }
  ok = ok &&
      GST_CL_ENQUEUE (error, clEnqueueNDRangeKernel, queue, handle, call->n_dimensions, NULL,
          call->size, call->group[0] ? call->group : NULL, 0, NULL, NULL);
  if (handle)
    gst_atomic_queue_push (self->idle, handle);
  return ok;
}
