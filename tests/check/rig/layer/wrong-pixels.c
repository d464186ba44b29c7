/* A driver that reports success and gives slightly wrong pixels. */
#include "layer.h"

/* Less than this is no frame, but a few numbers that an element reads back. */
#define LEAST_FRAME_SIZE 32768
#define SPACING 101
#define WRONG_BIT 8

static cl_icd_dispatch next;

static void
spoil (guint8 *bytes, gsize size)
{
  for (gsize i = 0; size >= LEAST_FRAME_SIZE && i < size; i += SPACING)
    bytes[i] ^= WRONG_BIT;
}

static cl_int
read_buffer (cl_command_queue queue, cl_mem mem, cl_bool blocking, size_t offset, size_t size,
    void *host, EVENT_PARAMS)
{
  gboolean spoils = rig_has_mode (RIG_WRONG_PIXELS);
  cl_int status =
      next.clEnqueueReadBuffer (queue, mem, blocking || spoils, offset, size, host, EVENT_ARGS);

  if (spoils && status == CL_SUCCESS)
    spoil (host, size);
  return status;
}

static cl_int
read_image (cl_command_queue queue, cl_mem mem, cl_bool blocking, const size_t *origin,
    const size_t *region, size_t pitch, size_t slice, void *host, EVENT_PARAMS)
{
  gboolean spoils = rig_has_mode (RIG_WRONG_PIXELS);
  cl_int status = next.clEnqueueReadImage (
      queue, mem, blocking || spoils, origin, region, pitch, slice, host, EVENT_ARGS);

  if (spoils && status == CL_SUCCESS)
    spoil (host, pitch * (region[1] - 1));
  return status;
}

void
rig_install_wrong_pixels (cl_icd_dispatch *table)
{
  next = *table;
  table->clEnqueueReadBuffer = read_buffer;
  table->clEnqueueReadImage = read_image;
}
