/* Keeps the imports, and copies to and from their shadows. */
#include "imports.h"

#include <unistd.h>

/* From cl_va_api_media_sharing_intel.h, which cannot be included without libva. */
#define VA_INVALID_SURFACE_ERROR (-1099)
#define VA_ALREADY_ACQUIRED_ERROR (-1100)
#define VA_NOT_ACQUIRED_ERROR (-1101)

static cl_icd_dispatch next;
static GHashTable *imports;

static void
clear_import (void *data)
{
  Import *import = data;

  g_clear_pointer (&import->surface, rig_surface_unref);
  rig_mapping_close (&import->mapping);
  g_free (import->before);
  g_free (import->after);
}

static void
unref_import (void *import)
{
  g_atomic_rc_box_release_full (import, clear_import);
}

static void
on_mem_destroyed (cl_mem mem, void *import)
{
  unref_import (import);
}

/* Where a byte of the packed rows lies in the shadow. */
static gsize
shadow_index (const Import *import, gsize i)
{
  return import->padded_texel ? 2 * i - i % import->padded_texel : i;
}

cl_mem
rig_add_import (const Import *description)
{
  RIG_LOCK_GPU ();
  Import *import = g_atomic_rc_box_new (Import);

  *import = *description;
  if (!import->mem) {
    unref_import (import);
    return NULL;
  }

  import->before = g_malloc0 (shadow_index (import, import->row_size * import->n_rows));
  import->after = g_malloc0 (shadow_index (import, import->row_size * import->n_rows));
  if (import->surface)
    import->surface->plane_is_shared[import->plane] = TRUE;
  g_hash_table_insert (imports, import->mem, import);
  /* Commands that are still queued need the memory after the application has let go. */
  next.clSetMemObjectDestructorCallback (
      import->mem, on_mem_destroyed, g_atomic_rc_box_acquire (import));
  rig_increment (RIG_CL_IMPORTS);
  return import->mem;
}

Import *
rig_find_import (cl_mem mem)
{
  return g_hash_table_lookup (imports, mem);
}

static void
count_held_plane (const Import *import, int change)
{
  RigSurface *surface = import->surface;

  if (surface)
    g_atomic_int_add (import->read_only ? &surface->planes_read : &surface->planes_written, change);
}

static void
end_import (Import *import)
{
  /* On a lost device nothing can be released any more. */
  if (import->acquired && !rig_device_loss ())
    rig_violation ("memory object %p is freed while it is acquired", (void *) import->mem);
  if (import->acquired)
    count_held_plane (import, -1);
  if (import->surface)
    import->surface->plane_is_shared[import->plane] = FALSE;

  if (import->owned_fd < 0)
    return;
  if (rig_mapping_is_of (&import->mapping, import->owned_fd))
    close (import->owned_fd);
  else
    rig_violation ("descriptor %d was closed, but its import owns it", import->owned_fd);
}

void
rig_forget_import (cl_mem mem)
{
  RIG_LOCK_GPU ();
  Import *import = rig_find_import (mem);

  if (import && import->mem == mem)
    end_import (import);
  g_hash_table_remove (imports, mem);
}

static cl_mem
create_sub_buffer (cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
    const void *region, cl_int *error)
{
  cl_mem mem = next.clCreateSubBuffer (parent, flags, type, region, error);
  RIG_LOCK_GPU ();
  Import *import = rig_find_import (parent);

  if (mem && import)
    g_hash_table_insert (imports, mem, g_atomic_rc_box_acquire (import));
  return mem;
}

static cl_int
check_state (const Import *import, gboolean acquired)
{
  if (import->surface && import->surface->destroyed) {
    rig_violation ("an image of surface %u is used after the surface's end", import->surface->id);
    return VA_INVALID_SURFACE_ERROR;
  }
  if (import->acquired == acquired)
    return CL_SUCCESS;

  rig_violation (
      "memory object %p is %s acquired", (void *) import->mem, acquired ? "not" : "already");
  if (import->kind != IMPORT_VA)
    return CL_INVALID_OPERATION;
  return acquired ? VA_NOT_ACQUIRED_ERROR : VA_ALREADY_ACQUIRED_ERROR;
}

cl_int
rig_check_import_is_held (const Import *import)
{
  return import->kind == IMPORT_ARM ? CL_SUCCESS : check_state (import, TRUE);
}

static guint8 *
real_row (const Import *import, guint y)
{
  return import->surface ? rig_plane_row (&import->picture, import->plane, y)
                         : import->mapping.data;
}

static void
read_real_memory (void *argument)
{
  Import *import = *(Import **) argument;

  for (gsize y = 0, i = 0; y < import->n_rows; y++) {
    const guint8 *row = real_row (import, y);

    for (gsize x = 0; x < import->row_size; x++)
      import->before[shadow_index (import, i++)] = row[x];
  }
  unref_import (import);
}

/* Only changed bytes are written, as two imports of one file may each fill a plane of it. */
static void
write_real_memory (void *argument)
{
  Import *import = *(Import **) argument;

  for (gsize y = 0, i = 0; y < import->n_rows && !import->read_only; y++) {
    guint8 *row = real_row (import, y);

    for (gsize x = 0; x < import->row_size; x++) {
      gsize at = shadow_index (import, i++);

      if (import->after[at] != import->before[at])
        row[x] = import->after[at];
    }
  }
  count_held_plane (import, -1);
  unref_import (import);
}

static void
expect_success (cl_int status)
{
  if (status != CL_SUCCESS)
    g_error ("The OpenCL driver under the rig cannot keep a shadow: error %d", status);
}

static void
enqueue_on_host (cl_command_queue queue, void (*function) (void *), Import *import)
{
  Import *reference = g_atomic_rc_box_acquire (import);

  expect_success (next.clEnqueueNativeKernel (
      queue, function, &reference, sizeof reference, 0, NULL, NULL, 0, NULL, NULL));
}

static void
enqueue_shadow_transfer (cl_command_queue queue, const Import *import, gboolean fill)
{
  const size_t origin[3] = { 0 };
  size_t region[3] = { 0, import->n_rows, 1 }, size = import->row_size;
  cl_mem mem = import->mem;

  if (import->surface) {
    region[0] = rig_plane_width (&import->surface->picture, import->plane);
    expect_success (fill ? next.clEnqueueWriteImage (queue, mem, CL_FALSE, origin, region, 0, 0,
                               import->before, 0, NULL, NULL)
                         : next.clEnqueueReadImage (queue, mem, CL_FALSE, origin, region, 0, 0,
                               import->after, 0, NULL, NULL));
  } else {
    expect_success (fill ? next.clEnqueueWriteBuffer (
                               queue, mem, CL_FALSE, 0, size, import->before, 0, NULL, NULL)
                         : next.clEnqueueReadBuffer (
                               queue, mem, CL_FALSE, 0, size, import->after, 0, NULL, NULL));
  }
}

static void
acquire_one (cl_command_queue queue, Import *import)
{
  count_held_plane (import, +1);
  enqueue_on_host (queue, read_real_memory, import);
  enqueue_shadow_transfer (queue, import, TRUE);
  rig_increment (RIG_CL_ACQUIRES);
}

static void
release_one (cl_command_queue queue, Import *import)
{
  if (!import->read_only)
    enqueue_shadow_transfer (queue, import, FALSE);
  enqueue_on_host (queue, write_real_memory, import);
  rig_increment (RIG_CL_RELEASES);
}

/* Checks all of @mems, and only then marks them and lists their imports in @found. */
static cl_int
change_owner (ImportKind kind, gboolean acquire, cl_context context, cl_uint n_mems,
    const cl_mem *mems, Import **found)
{
  RIG_LOCK_GPU ();

  for (cl_uint i = 0; i < n_mems; i++) {
    found[i] = rig_find_import (mems[i]);
    if (!found[i] || found[i]->kind != kind || found[i]->mem != mems[i])
      return CL_INVALID_MEM_OBJECT;
    if (found[i]->context != context)
      return CL_INVALID_CONTEXT;

    cl_int status = check_state (found[i], !acquire);
    if (status != CL_SUCCESS)
      return status;
  }
  for (cl_uint i = 0; i < n_mems; i++)
    found[i]->acquired = acquire;
  return CL_SUCCESS;
}

static cl_int
hand_over (ImportKind kind, gboolean acquire, HANDOVER_PARAMS)
{
  Import **found = g_newa (Import *, n_mems + 1);
  cl_context context;

  if ((n_mems == 0) != (mems == NULL))
    return CL_INVALID_VALUE;
  cl_int status =
      next.clGetCommandQueueInfo (queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
  if (status == CL_SUCCESS)
    status = next.clEnqueueMarkerWithWaitList (queue, n_waits, waits, NULL);
  if (status == CL_SUCCESS)
    status = change_owner (kind, acquire, context, n_mems, mems, found);
  if (status != CL_SUCCESS)
    return status;

  for (cl_uint i = 0; i < n_mems; i++)
    (acquire ? acquire_one : release_one) (queue, found[i]);
  expect_success (next.clEnqueueMarkerWithWaitList (queue, 0, NULL, event));
  rig_track (RIG_CL_EVENT, event ? *event : NULL);
  return CL_SUCCESS;
}

cl_int
rig_acquire_imports (ImportKind kind, HANDOVER_PARAMS)
{
  return hand_over (kind, TRUE, HANDOVER_ARGS);
}

cl_int
rig_release_imports (ImportKind kind, HANDOVER_PARAMS)
{
  return hand_over (kind, FALSE, HANDOVER_ARGS);
}

void
rig_install_imports (cl_icd_dispatch *table)
{
  imports = g_hash_table_new_full (NULL, NULL, NULL, unref_import);
  next = *table;
  table->clCreateSubBuffer = create_sub_buffer;
}
