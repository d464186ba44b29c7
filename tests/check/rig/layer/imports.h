/* OpenCL memory objects that stand for a surface's plane or a DMA-BUF.
 *
 * Those that must be acquired are shadows: separate memory, which is filled at acquire and written
 * back at release. Leaving out either step then gives wrong pixels, as it may on hardware. */
#pragma once

#include "layer.h"
#include "surface.h"

typedef enum {
  IMPORT_VA,
  IMPORT_KHR,
  IMPORT_ARM
} ImportKind;

typedef struct {
  ImportKind kind;
  cl_context context;
  cl_mem mem;
  gboolean read_only;
  gboolean acquired;

  /* A plane of a surface... */
  RigSurface *surface;
  guint plane;
  RigPicture picture; /* how OpenCL believes that the surface lies */
  gsize padded_texel; /* its size, if two channels are kept in an image of four */
  /* ...or a file, with the descriptor if the import took it over, else -1. */
  RigMapping mapping;
  int owned_fd;

  /* The shadow's content at acquire and at release, as packed rows. A file is one row. */
  gsize row_size, n_rows;
  guint8 *before, *after;
} Import;

/* Takes over what @import holds. If it has no memory object, frees that and returns NULL. */
cl_mem rig_add_import (const Import *import);
/* The import that @mem is, or is a sub-buffer of. Needs the GPU lock. */
Import *rig_find_import (cl_mem mem);
/* Whether a command may use @import now. If not, reports a violation. */
cl_int rig_check_import_is_held (const Import *import);

/* The work of both extensions' acquire and release functions. */
#define HANDOVER_PARAMS cl_command_queue queue, cl_uint n_mems, const cl_mem *mems, EVENT_PARAMS
#define HANDOVER_ARGS queue, n_mems, mems, EVENT_ARGS
cl_int rig_acquire_imports (ImportKind kind, HANDOVER_PARAMS);
cl_int rig_release_imports (ImportKind kind, HANDOVER_PARAMS);
