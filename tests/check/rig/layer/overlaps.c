/* Counts the calls that meet in a command queue. */
#include "layer.h"

static cl_icd_dispatch next;
static GMutex lock;
static GSList *busy; /* a queue for each call under way */

static void
enter (cl_command_queue queue)
{
  g_mutex_lock (&lock);
  if (g_slist_find (busy, queue))
    rig_increment (RIG_CL_OVERLAPS);
  busy = g_slist_prepend (busy, queue);
  g_mutex_unlock (&lock);

  if (rig_has_mode (RIG_SLOW_CALLS))
    g_usleep (G_TIME_SPAN_MILLISECOND);
}

static void
leave (cl_command_queue queue)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  busy = g_slist_remove (busy, queue);
}

#define WRAP(function, type, params, args) \
  static type wrap_##function params \
  { \
    enter (queue); \
    type result = next.function args; \
    leave (queue); \
    return result; \
  }

#define CALL(...)
#define CREATE(...)
#define ENQUEUE(function, counter, mems, params, args) \
  WRAP (function, cl_int, (LIST params, EVENT_PARAMS), (LIST args, EVENT_ARGS))
#define MAP(function, params, args) \
  WRAP (function, void *, (LIST params, EVENT_PARAMS, cl_int * error), \
      (LIST args, EVENT_ARGS, error))

#include "calls.def"
WRAP (clFlush, cl_int, (cl_command_queue queue), (queue))
WRAP (clFinish, cl_int, (cl_command_queue queue), (queue))

#undef WRAP
#define WRAP(function, ...) table->function = wrap_##function;

void
rig_install_overlaps (cl_icd_dispatch *table)
{
  next = *table;
#include "calls.def"
  WRAP (clFlush)
  WRAP (clFinish)
}
