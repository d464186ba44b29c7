/* One lock around every call, for a driver that has none of its own, as Oclgrind. */
#include "layer.h"

static cl_icd_dispatch next;
static GMutex lock;

#define WRAP(function, type, params, args) \
  static type wrap_##function params \
  { \
    G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = \
        rig_has_mode (RIG_SERIAL) ? g_mutex_locker_new (&lock) : NULL; \
    return next.function args; \
  }

#define CALL(function, counter, params, args) WRAP (function, cl_int, params, args)
#define CREATE(function, type, kind, params, args) \
  WRAP (function, type, (LIST params, cl_int * error), (LIST args, error))
#define ENQUEUE(function, counter, mems, params, args) \
  WRAP (function, cl_int, (LIST params, EVENT_PARAMS), (LIST args, EVENT_ARGS))
#define MAP(function, params, args) \
  WRAP (function, void *, (LIST params, EVENT_PARAMS, cl_int * error), \
      (LIST args, EVENT_ARGS, error))

#define REFERENCES(Name, type) \
  WRAP (clRetain##Name, cl_int, (type object), (object)) \
  WRAP (clRelease##Name, cl_int, (type object), (object))

/* What calls.def leaves out. */
#define OTHER_CALLS \
  WRAP (clFinish, cl_int, (cl_command_queue queue), (queue)) \
  WRAP (clWaitForEvents, cl_int, (cl_uint count, const cl_event *events), (count, events)) \
  WRAP (clGetEventInfo, cl_int, (cl_event event, INFO_PARAMS), (event, INFO_ARGS)) \
  WRAP (clCreateKernelsInProgram, cl_int, \
      (cl_program program, cl_uint capacity, cl_kernel * kernels, cl_uint * count), \
      (program, capacity, kernels, count)) \
  REFERENCES (Context, cl_context) \
  REFERENCES (CommandQueue, cl_command_queue) \
  REFERENCES (MemObject, cl_mem) \
  REFERENCES (Sampler, cl_sampler) \
  REFERENCES (Program, cl_program) \
  REFERENCES (Kernel, cl_kernel) \
  REFERENCES (Event, cl_event)

#include "calls.def"
OTHER_CALLS

#undef WRAP
#define WRAP(function, ...) table->function = wrap_##function;

void
rig_install_serial (cl_icd_dispatch *table)
{
  next = *table;
#include "calls.def"
  OTHER_CALLS
}
