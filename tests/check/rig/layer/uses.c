/* Refuses a command that uses an import which it may not. */
#include "imports.h"

static cl_icd_dispatch next;
/* For each kernel, an array of the imports' memory objects by argument index. */
static GHashTable *arguments;

static cl_int
check_use (cl_mem mem, gboolean by_kernel)
{
  RIG_LOCK_GPU ();
  const Import *import = rig_find_import (mem);

  if (!import)
    return CL_SUCCESS;
  if (import->kind == IMPORT_ARM && !by_kernel && rig_has_mode (RIG_ARM_KERNELS_ONLY))
    return CL_INVALID_OPERATION;
  return rig_check_import_is_held (import);
}

cl_int
rig_check_transfer (cl_mem mem, cl_mem other)
{
  cl_int status = check_use (mem, FALSE);

  return status == CL_SUCCESS ? check_use (other, FALSE) : status;
}

static void
remember_argument (cl_kernel kernel, cl_uint index, cl_mem mem)
{
  RIG_LOCK_GPU ();
  GPtrArray *mems = g_hash_table_lookup (arguments, kernel);

  if (!mems) {
    mems = g_ptr_array_new ();
    g_hash_table_insert (arguments, kernel, mems);
  }
  g_ptr_array_set_size (mems, MAX (mems->len, index + 1));
  mems->pdata[index] = rig_find_import (mem) ? mem : NULL;
}

static cl_int
set_argument (cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  cl_int status = next.clSetKernelArg (kernel, index, size, value);
  cl_mem mem = NULL;

  if (value && size == sizeof mem)
    memcpy (&mem, value, size);
  if (status == CL_SUCCESS)
    remember_argument (kernel, index, mem);
  return status;
}

void
rig_forget_kernel (cl_kernel kernel)
{
  RIG_LOCK_GPU ();

  g_hash_table_remove (arguments, kernel);
}

static cl_int
check_arguments (cl_kernel kernel)
{
  RIG_LOCK_GPU ();
  const GPtrArray *mems = g_hash_table_lookup (arguments, kernel);
  cl_int status = CL_SUCCESS;

  for (guint i = 0; mems && i < mems->len && status == CL_SUCCESS; i++)
    status = check_use (mems->pdata[i], TRUE);
  return status;
}

static cl_int
launch (cl_command_queue queue, cl_kernel kernel, cl_uint n_dimensions, const size_t *offset,
    const size_t *global, const size_t *local, EVENT_PARAMS)
{
  cl_int status = check_arguments (kernel);

  if (status != CL_SUCCESS)
    return status;
  return next.clEnqueueNDRangeKernel (
      queue, kernel, n_dimensions, offset, global, local, EVENT_ARGS);
}

void
rig_install_uses (cl_icd_dispatch *table)
{
  arguments = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  next = *table;
  table->clSetKernelArg = set_argument;
  table->clEnqueueNDRangeKernel = launch;
}
