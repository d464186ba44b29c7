/* Tells ThreadSanitizer of the ordering that GLib and GStreamer give, since they are not built with
 * it and GLib's locks go straight to the kernel. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gst/gst.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __tsan_acquire (void *address);
void __tsan_release (void *address);
/* NOLINTEND(bugprone-reserved-identifier) */

#define REAL(name) \
  ({ \
    static _Thread_local __typeof__ (name) *real; \
    real ? real : (real = dlsym (RTLD_NEXT, #name)); \
  })

/* Each publishes what came before it to the later callers with the same @object, and sees theirs.
 */
#define ORDERS(name, parameters, object, ...) \
  void (name) parameters \
  { \
    __tsan_release (object); \
    __tsan_acquire (object); \
    REAL (name) (__VA_ARGS__); \
    __tsan_acquire (object); \
  }

ORDERS (g_mutex_lock, (GMutex * mutex), mutex, mutex)
ORDERS (g_mutex_unlock, (GMutex * mutex), mutex, mutex)
ORDERS (g_cond_wait, (GCond * cond, GMutex *mutex), mutex, cond, mutex)
ORDERS (g_object_unref, (gpointer object), object, object)
ORDERS (gst_mini_object_unref, (GstMiniObject * object), object, object)
ORDERS (gst_atomic_queue_push, (GstAtomicQueue * queue, gpointer data), data, queue, data)
ORDERS (g_atomic_rc_box_release_full, (gpointer box, GDestroyNotify clear), box, box, clear)

gpointer
gst_atomic_queue_pop (GstAtomicQueue *queue)
{
  gpointer data = REAL (gst_atomic_queue_pop) (queue);

  if (data)
    __tsan_acquire (data);
  return data;
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end)
{
  __tsan_release (mutex);

  gboolean was_woken = REAL (g_cond_wait_until) (cond, mutex, end);
  __tsan_acquire (mutex);
  return was_woken;
}
