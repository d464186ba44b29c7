/* What a test sees of the driver rig: counters, modes and injected faults. See README.md. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Counters belong to the process and start at 0. */
typedef enum {
  RIG_CL_CALLS, /* every call that rig_fail_call () can hit */
  RIG_CL_FAULTS, /* calls that it did hit */
  RIG_CL_BUILDS,
  RIG_CL_LAUNCHES,
  RIG_CL_FINISHES,
  RIG_CL_OVERLAPS, /* calls that began while another was under way on their queue */
  RIG_CL_WAITS, /* clWaitForEvents */
  RIG_CL_UPLOADS, /* clEnqueueWrite* */
  RIG_CL_DOWNLOADS, /* clEnqueueRead* */
  RIG_CL_MAPS, /* clEnqueueMap* */
  RIG_CL_DEVICE_COPIES, /* clEnqueueCopy* */
  RIG_CL_IMPORTS, /* memory objects made from a surface's plane or a DMA-BUF */
  RIG_CL_ACQUIRES, /* one for each memory object */
  RIG_CL_RELEASES,
  RIG_VA_GET_IMAGES,
  RIG_VA_PUT_IMAGES,
  RIG_VA_DERIVED_MAPS, /* maps of a surface through vaDeriveImage */
  RIG_VA_EXPORTS, /* surfaces handed out as DMA-BUFs */
  RIG_VA_IMPORTS, /* surfaces made from DMA-BUFs */
  RIG_VIOLATIONS, /* breaches of a specification, each explained on stderr */
  RIG_N_COUNTERS
} RigCounter;

typedef enum {
  RIG_CL_CONTEXT,
  RIG_CL_QUEUE,
  RIG_CL_MEM,
  RIG_CL_SAMPLER,
  RIG_CL_PROGRAM,
  RIG_CL_KERNEL,
  RIG_CL_EVENT,
  RIG_VA_SURFACE,
  RIG_N_KINDS
} RigKind;

typedef enum {
  RIG_DISCRETE_GPU = 1 << 0, /* a GPU without host-unified memory */
  RIG_EMBEDDED_PROFILE = 1 << 1,
  RIG_NO_IMAGES = 1 << 2,
  RIG_EMPTY_PLATFORM = 1 << 3, /* the first platform has no devices */
  RIG_SLOW_KERNELS = 1 << 4, /* each launch starts 20 ms late, so that a missing wait shows */
  RIG_VA_SHARING = 1 << 5, /* cl_intel_va_api_media_sharing */
  RIG_KHR_DMA_BUF = 1 << 6, /* cl_khr_external_memory_dma_buf, as specified */
  RIG_NEO_DMA_BUF = 1 << 7, /* the same, as Intel's driver has it */
  RIG_ARM_DMA_BUF = 1 << 8, /* cl_arm_import_memory_dma_buf */
  RIG_FOREIGN_DISPLAY = 1 << 9, /* VA sharing is offered, but no device serves the display */
  RIG_NV12_SHARING_ONLY = 1 << 10, /* VA sharing refuses P010 */
  RIG_TILED_SURFACES = 1 << 11, /* surfaces made from now on are not linear */
  RIG_ARM_KERNELS_ONLY = 1 << 12, /* as before version 1.1, only kernels may use Arm imports */
  RIG_RECORD_ENCODER = 1 << 13, /* keep each picture for rig_take_encoded_frame () */
  RIG_SLOW_LAUNCHES = 1 << 14, /* each launch's call takes 1 ms, so that threads meet in it */
  RIG_SLOW_CALLS = 1 << 15, /* so does every call on a queue */
  RIG_SERIAL = 1 << 16, /* the driver gets one call at a time; not with RIG_SLOW_KERNELS */
  RIG_VECTOR_CPU = 1 << 17, /* a CPU with vector registers, for which some kernels have a form */
  RIG_MALI = 1 << 18, /* a GPU that shares the host's memory only through maps, as Arm's does */
  RIG_OWN_PITCH = 1 << 19, /* VA sharing works out a linear surface's pitch, and gets another */
  RIG_WRONG_PIXELS = 1 << 20, /* some bytes of each downloaded frame are a little off */
  RIG_MANY_REGISTERS = 1 << 21, /* it reports as NVIDIA's GPUs do, which get larger tiles */
} RigModes;

guint rig_count (RigCounter counter);
guint rig_created (RigKind kind);
/* An OpenCL object lives until its user has released every reference. */
guint rig_live (RigKind kind);
/* The sum of rig_live () over OpenCL's kinds. */
guint rig_live_cl_objects (void);
/* How often pixels have crossed between the host and VA or OpenCL, by any of the calls above. */
guint rig_host_copies (void);

/* A file that passes for a DMA-BUF, filled with poison. The caller closes it. */
int rig_new_dma_buf (gsize size);
/* The open descriptors of such files, which include one for each live surface. */
guint rig_open_dma_bufs (void);

/* Replaces the modes, which start as the variable RIG_MODES lists them ("discrete-gpu,no-images").
 * Set those that describe the device before anything looks at it. */
void rig_set_modes (RigModes modes);
RigModes rig_get_modes (void);

/* Makes the @nth call from now (1 is the next) of @function, or of any function if that is NULL,
 * fail with the OpenCL code @error. Retaining and releasing objects never fails. */
void rig_fail_call (const char *function, guint nth, int error);
/* The same, but every later call fails too, and events end in the status @error. */
void rig_lose_device (const char *function, guint nth, int error);
void rig_clear_faults (void);
/* Makes the next call of @function block until this is called again, as with NULL. */
void rig_stall_call (const char *function);
void rig_wait_for_stall (void);
/* The name of the first function that was made to fail, or NULL. */
const char *rig_failed_function (void);

G_END_DECLS
