/* The host's memory as Arm's driver has it.
 *
 * CL_MEM_USE_HOST_PTR makes a second buffer, so its transfers count as copies. A map gives new
 * bytes each time, which reach the device only at the unmap, as they may with the GPU's caches. */
#include "layer.h"

typedef struct {
  cl_mem mem;
  size_t offset, size;
  gboolean writes;
} Mapping;

static cl_icd_dispatch next;
static GMutex lock;
/* By the address that was handed out. */
static GHashTable *mappings;

static gboolean
free_if_of (gpointer host, gpointer mapping, gpointer mem)
{
  gboolean is_of = ((const Mapping *) mapping)->mem == mem;

  if (is_of) {
    g_free (host);
    g_free (mapping);
  }
  return is_of;
}

/* A lost device refuses the unmap. */
static void
forget_mappings (cl_mem mem, void *unused)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  g_hash_table_foreach_remove (mappings, free_if_of, mem);
}

static cl_mem
create_buffer (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
  if (rig_has_mode (RIG_MALI) && (flags & CL_MEM_USE_HOST_PTR))
    flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

  cl_mem mem = next.clCreateBuffer (context, flags, size, host, error);
  if (mem && rig_has_mode (RIG_MALI))
    next.clSetMemObjectDestructorCallback (mem, forget_mappings, NULL);
  return mem;
}

static gboolean
conflicts (gpointer host, gpointer old, gpointer new)
{
  const Mapping *a = old, *b = new;

  return a->mem == b->mem && (a->writes || b->writes);
}

static void *
map_buffer (cl_command_queue queue, cl_mem mem, cl_bool blocking, cl_map_flags flags, size_t offset,
    size_t size, EVENT_PARAMS, cl_int *error)
{
  if (!rig_has_mode (RIG_MALI))
    return next.clEnqueueMapBuffer (queue, mem, blocking, flags, offset, size, EVENT_ARGS, error);

  Mapping mapping = { mem, offset, size, flags != CL_MAP_READ };
  g_autofree void *host = g_malloc (size);
  cl_int status = next.clEnqueueReadBuffer (queue, mem, blocking, offset, size, host, EVENT_ARGS);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  rig_refuse (status, error);
  if (status != CL_SUCCESS)
    return NULL;
  if (g_hash_table_find (mappings, conflicts, &mapping))
    rig_violation ("memory object %p is mapped twice, and once for writing", (void *) mem);
  g_hash_table_insert (mappings, host, g_memdup2 (&mapping, sizeof mapping));
  return g_steal_pointer (&host);
}

static cl_int
unmap (cl_command_queue queue, cl_mem mem, void *host, EVENT_PARAMS)
{
  g_autofree Mapping *mapping = NULL;

  g_mutex_lock (&lock);
  g_hash_table_steal_extended (mappings, host, NULL, (gpointer *) &mapping);
  g_mutex_unlock (&lock);
  if (!mapping)
    return next.clEnqueueUnmapMemObject (queue, mem, host, EVENT_ARGS);

  cl_int status = mapping->writes ? next.clEnqueueWriteBuffer (queue, mem, CL_TRUE, mapping->offset,
                                        mapping->size, host, EVENT_ARGS)
                                  : next.clEnqueueMarkerWithWaitList (queue, EVENT_ARGS);
  g_free (host);
  return status;
}

void
rig_install_mali (cl_icd_dispatch *table)
{
  mappings = g_hash_table_new (NULL, NULL);
  next = *table;
  table->clCreateBuffer = create_buffer;
  table->clEnqueueMapBuffer = map_buffer;
  table->clEnqueueUnmapMemObject = unmap;
}
