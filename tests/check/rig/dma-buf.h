/* A mapping of a file that passes for a DMA-BUF. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#define RIG_POISON 0xa5

typedef struct {
  guint8 *data;
  gsize size;
  ino_t identity;
  gboolean writable;
} RigMapping;

/* Fails for a descriptor that is not a memfd, which is the rig's only kind of DMA-BUF. */
gboolean rig_mapping_open (RigMapping *mapping, int fd);
void rig_mapping_close (RigMapping *mapping);
gboolean rig_mapping_is_of (const RigMapping *mapping, int fd);
