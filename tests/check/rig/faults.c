/* Decides which OpenCL calls fail or stall. */
#include "rig-private.h"

typedef struct {
  const char *function;
  guint calls_left;
  int error;
  gboolean permanent;
  const char *first_victim;
} Fault;

static GMutex lock;
static Fault fault;
static GCond changed;
static const char *to_stall;
static gboolean is_stalled;

static void
arm (const char *function, guint nth, int error, gboolean permanent)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  fault = (Fault){ g_intern_string (function), nth, error, permanent };
}

void
rig_fail_call (const char *function, guint nth, int error)
{
  arm (function, nth, error, FALSE);
}

void
rig_lose_device (const char *function, guint nth, int error)
{
  arm (function, nth, error, TRUE);
}

void
rig_clear_faults (void)
{
  arm (NULL, 0, 0, FALSE);
}

const char *
rig_failed_function (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return fault.first_victim;
}

int
rig_device_loss (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return fault.permanent && fault.first_victim ? fault.error : 0;
}

void
rig_stall_call (const char *function)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  to_stall = function;
  is_stalled = FALSE;
  g_cond_broadcast (&changed);
}

void
rig_wait_for_stall (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  while (!is_stalled)
    g_cond_wait (&changed, &lock);
}

int
rig_enter_call (const char *function)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (g_strcmp0 (to_stall, function) == 0) {
    to_stall = NULL;
    is_stalled = TRUE;
    g_cond_broadcast (&changed);
    while (is_stalled)
      g_cond_wait (&changed, &lock);
  }

  gboolean matches = !fault.function || g_str_equal (fault.function, function);
  /* Polling counts as one call, however long it lasts. */
  static _Thread_local gboolean is_polling;
  gboolean was_polling = is_polling;

  is_polling = g_str_equal (function, "clGetEventInfo");
  gboolean counts = !(was_polling && is_polling);
  if (counts)
    rig_increment (RIG_CL_CALLS);
  if (counts && matches && fault.calls_left > 0 && --fault.calls_left == 0)
    fault.first_victim = function;
  else if (!fault.permanent || !fault.first_victim)
    return 0;

  rig_increment (RIG_CL_FAULTS);
  return fault.error;
}
