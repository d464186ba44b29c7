/* Counts the references that the application holds to each OpenCL object. */
#include "layer.h"

static cl_icd_dispatch next;
static GMutex lock;
static GHashTable *references;

static void
forget (RigKind kind, void *object)
{
  g_hash_table_remove (references, object);
  if (kind == RIG_CL_MEM)
    rig_forget_import (object);
  else if (kind == RIG_CL_KERNEL)
    rig_forget_kernel (object);
}

static gboolean
change_references (RigKind kind, void *object, int change)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  int before = GPOINTER_TO_INT (g_hash_table_lookup (references, object));
  int after = before + change;

  if (after < 0)
    return FALSE;
  if (after > 0)
    g_hash_table_insert (references, object, GINT_TO_POINTER (after));
  else
    forget (kind, object);
  rig_add_live (kind, (after > 0) - (before > 0));
  return TRUE;
}

void
rig_track (RigKind kind, void *object)
{
  if (!object)
    return;
  rig_note_created (kind);
  change_references (kind, object, +1);
}

#define KINDS(X) \
  X (Context, cl_context, RIG_CL_CONTEXT, CL_INVALID_CONTEXT) \
  X (CommandQueue, cl_command_queue, RIG_CL_QUEUE, CL_INVALID_COMMAND_QUEUE) \
  X (MemObject, cl_mem, RIG_CL_MEM, CL_INVALID_MEM_OBJECT) \
  X (Sampler, cl_sampler, RIG_CL_SAMPLER, CL_INVALID_SAMPLER) \
  X (Program, cl_program, RIG_CL_PROGRAM, CL_INVALID_PROGRAM) \
  X (Kernel, cl_kernel, RIG_CL_KERNEL, CL_INVALID_KERNEL) \
  X (Event, cl_event, RIG_CL_EVENT, CL_INVALID_EVENT)

#define DEFINE(Name, type, kind, invalid) \
  static cl_int retain_##type (type object) \
  { \
    cl_int status = next.clRetain##Name (object); \
    if (status == CL_SUCCESS) \
      change_references (kind, object, +1); \
    return status; \
  } \
  static cl_int release_##type (type object) \
  { \
    if (change_references (kind, object, -1)) \
      return next.clRelease##Name (object); \
    rig_violation ("clRelease" #Name " (%p) without a reference", (void *) object); \
    return invalid; \
  }

#define INSTALL(Name, type, ...) \
  table->clRetain##Name = retain_##type; \
  table->clRelease##Name = release_##type;

KINDS (DEFINE)

void
rig_install_references (cl_icd_dispatch *table)
{
  references = g_hash_table_new (NULL, NULL);
  next = *table;
  KINDS (INSTALL)
}
