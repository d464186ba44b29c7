/* The entry points by which the ICD loader stacks the layer on the real OpenCL driver. */
#include "layer.h"

#include <CL/cl_layer.h>

cl_int
rig_answer (const void *data, size_t size, size_t capacity, void *value, size_t *size_ret)
{
  if (value && capacity < size)
    return CL_INVALID_VALUE;
  if (value && size > 0)
    memcpy (value, data, size);
  if (size_ret)
    *size_ret = size;
  return CL_SUCCESS;
}

void *
rig_refuse (cl_int status, cl_int *error)
{
  if (error)
    *error = status;
  return NULL;
}

__attribute__ ((visibility ("default"))) cl_int
clGetLayerInfo (INFO_PARAMS)
{
  if (name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  return ANSWER (cl_layer_api_version, CL_LAYER_API_VERSION_100);
}

__attribute__ ((visibility ("default"))) cl_int
clInitLayer (cl_uint n_entries, const cl_icd_dispatch *target, cl_uint *n_entries_ret,
    const cl_icd_dispatch **table_ret)
{
  static cl_icd_dispatch table;

  *n_entries_ret = MIN (n_entries, sizeof table / sizeof (void *));
  memcpy (&table, target, *n_entries_ret * sizeof (void *));

  /* From the driver upwards, so that the commands which the rig adds are not counted. */
  rig_install_serial (&table);
  rig_install_disguises (&table);
  rig_install_extensions (&table);
  rig_install_imports (&table);
  rig_install_uses (&table);
  rig_install_dma_buf (&table);
#ifdef HAVE_VA
  rig_install_va_sharing (&table);
#endif
  rig_install_mali (&table);
  rig_install_wrong_pixels (&table);
  rig_install_waits (&table);
  rig_install_calls (&table);
  rig_install_overlaps (&table);
  rig_install_references (&table);

  *table_ret = &table;
  return CL_SUCCESS;
}
