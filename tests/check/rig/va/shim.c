/* Preloaded in place of the kernel's part: a plain file passes for the machine's only render node,
 * and the two ways of waiting on a DMA-BUF work on the rig's. */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <glib-object.h>
#include <linux/dma-buf.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <xf86drm.h>

#include "surface.h"

GList *g_udev_client_query_by_subsystem (void *client, const char *subsystem);
const char *g_udev_device_get_device_file (void *device);
const char *g_udev_device_get_name (void *device);

/* Only processes that use VA get the other OpenCL driver. */
__attribute__ ((constructor)) static void
choose_opencl_driver (void)
{
  const char *vendors = g_getenv ("RIG_ICD_VENDORS");

  if (vendors)
    g_setenv ("OCL_ICD_VENDORS", vendors, TRUE);
}

int
drmGetNodeTypeFromFd (int fd)
{
  struct stat file;

  return fstat (fd, &file) == 0 && S_ISREG (file.st_mode) ? DRM_NODE_RENDER : -1;
}

drmVersionPtr
drmGetVersion (int fd)
{
  drmVersion version = { .name = g_strdup ("rig"), .name_len = strlen ("rig") };

  return g_memdup2 (&version, sizeof version);
}

GList *
g_udev_client_query_by_subsystem (void *client, const char *subsystem)
{
  if (g_strcmp0 (subsystem, "drm") != 0)
    return NULL;
  return g_list_append (NULL, g_object_new (G_TYPE_OBJECT, NULL));
}

const char *
g_udev_device_get_device_file (void *device)
{
  return g_getenv ("GST_VAAPI_DRM_DEVICE");
}

const char *
g_udev_device_get_name (void *device)
{
  return "renderD128";
}

int
poll (struct pollfd *fds, nfds_t count, int timeout)
{
  int (*real_poll) (struct pollfd *, nfds_t, int) = dlsym (RTLD_NEXT, "poll");

  for (nfds_t i = 0; i < count; i++)
    rig_finish_jobs_on_fd (fds[i].fd);
  return real_poll (fds, count, timeout);
}

int
ioctl (int fd, unsigned long request, ...)
{
  int (*real_ioctl) (int, unsigned long, ...) = dlsym (RTLD_NEXT, "ioctl");
  va_list arguments;

  if (request == DMA_BUF_IOCTL_SYNC) {
    rig_finish_jobs_on_fd (fd);
    return 0;
  }

  va_start (arguments, request);
  void *argument = va_arg (arguments, void *);
  va_end (arguments);
  return real_ioctl (fd, request, argument);
}
