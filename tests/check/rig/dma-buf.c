/* Stands memfds in for DMA-BUFs. */
#define _GNU_SOURCE
#include "dma-buf.h"
#include "rig.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MEMFD_NAME "rig-dma-buf"

int
rig_new_dma_buf (gsize size)
{
  int fd = memfd_create (MEMFD_NAME, MFD_CLOEXEC);
  gsize page = getpagesize ();
  RigMapping mapping;

  if (ftruncate (fd, (size + page - 1) / page * page) != 0 || !rig_mapping_open (&mapping, fd))
    g_error ("Cannot make a memfd of %zu bytes", size);
  memset (mapping.data, RIG_POISON, mapping.size);
  rig_mapping_close (&mapping);
  return fd;
}

guint
rig_open_dma_bufs (void)
{
  g_autoptr (GDir) descriptors = g_dir_open ("/proc/self/fd", 0, NULL);
  const char *name;
  guint count = 0;

  while ((name = g_dir_read_name (descriptors))) {
    g_autofree char *link = g_build_filename ("/proc/self/fd", name, NULL);
    g_autofree char *target = g_file_read_link (link, NULL);
    count += target && strstr (target, MEMFD_NAME);
  }
  return count;
}

gboolean
rig_mapping_open (RigMapping *mapping, int fd)
{
  struct stat file;

  if (fcntl (fd, F_GET_SEALS) < 0 || fstat (fd, &file) != 0)
    return FALSE;

  gboolean writable = (fcntl (fd, F_GETFL) & O_ACCMODE) == O_RDWR;
  void *data =
      mmap (NULL, file.st_size, writable ? PROT_READ | PROT_WRITE : PROT_READ, MAP_SHARED, fd, 0);
  if (data == MAP_FAILED)
    return FALSE;
  *mapping = (RigMapping){ data, file.st_size, file.st_ino, writable };
  return TRUE;
}

void
rig_mapping_close (RigMapping *mapping)
{
  if (mapping->data)
    munmap (g_steal_pointer (&mapping->data), mapping->size);
}

gboolean
rig_mapping_is_of (const RigMapping *mapping, int fd)
{
  struct stat file;

  return fstat (fd, &file) == 0 && S_ISREG (file.st_mode) && file.st_ino == mapping->identity;
}
