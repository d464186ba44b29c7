/* Wraps each function of calls.def: fails it on request, counts it, and tracks what it makes. */
#include "layer.h"

#define UNCOUNTED RIG_N_COUNTERS

static cl_icd_dispatch next;

static cl_int
enter_command (const char *function, cl_mem mem, cl_mem other)
{
  cl_int fault = rig_enter_call (function);

  return fault ? fault : rig_check_transfer (mem, other);
}

static cl_int
leave_call (cl_int status, RigCounter counter, const cl_event *event)
{
  if (counter != UNCOUNTED)
    rig_increment (counter);
  if (status == CL_SUCCESS && event)
    rig_track (RIG_CL_EVENT, *event);
  return status;
}

/* A transfer between a CL_MEM_USE_HOST_PTR buffer and its own bytes only synchronises them. */
static RigCounter
if_copied (cl_mem mem, size_t offset, const void *host, RigCounter counter)
{
  const char *own = NULL;

  next.clGetMemObjectInfo (mem, CL_MEM_HOST_PTR, sizeof own, &own, NULL);
  return own && own + offset == host && !(rig_get_modes () & RIG_DISCRETE_GPU) ? UNCOUNTED
                                                                               : counter;
}

#define CALL(function, counter, params, args) \
  static cl_int wrap_##function (LIST params) \
  { \
    cl_int fault = rig_enter_call (#function); \
    return fault ? fault : leave_call (next.function (LIST args), counter, NULL); \
  }

#define CREATE(function, type, kind, params, args) \
  static type wrap_##function (LIST params, cl_int *error) \
  { \
    cl_int fault = rig_enter_call (#function); \
    type object = fault ? rig_refuse (fault, error) : next.function (LIST args, error); \
    rig_track (kind, object); \
    return object; \
  }

#define ENQUEUE(function, counter, mems, params, args) \
  static cl_int wrap_##function (LIST params, EVENT_PARAMS) \
  { \
    cl_int fault = enter_command (#function, LIST mems); \
    return fault ? fault : leave_call (next.function (LIST args, EVENT_ARGS), counter, event); \
  }

#define MAP(function, params, args) \
  static void *wrap_##function (LIST params, EVENT_PARAMS, cl_int *error) \
  { \
    cl_int fault = enter_command (#function, mem, NULL); \
    if (fault) \
      return rig_refuse (fault, error); \
    void *host = next.function (LIST args, EVENT_ARGS, error); \
    leave_call (host ? CL_SUCCESS : CL_MAP_FAILURE, RIG_CL_MAPS, event); \
    return host; \
  }

#include "calls.def"

static cl_int
create_kernels_in_program (cl_program program, cl_uint capacity, cl_kernel *kernels, cl_uint *count)
{
  cl_uint n_kernels = 0;
  cl_int status = rig_enter_call ("clCreateKernelsInProgram");

  if (status == CL_SUCCESS)
    status = next.clCreateKernelsInProgram (program, capacity, kernels, &n_kernels);
  if (status != CL_SUCCESS)
    return status;

  for (cl_uint i = 0; kernels && i < n_kernels; i++)
    rig_track (RIG_CL_KERNEL, kernels[i]);
  if (count)
    *count = n_kernels;
  return CL_SUCCESS;
}

#undef CALL
#undef CREATE
#undef ENQUEUE
#undef MAP
#define CALL(function, ...) table->function = wrap_##function;
#define CREATE CALL
#define ENQUEUE CALL
#define MAP CALL

void
rig_install_calls (cl_icd_dispatch *table)
{
  next = *table;
  table->clCreateKernelsInProgram = create_kernels_in_program;
#include "calls.def"
}
