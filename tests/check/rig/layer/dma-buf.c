/* Imports DMA-BUFs as buffers, by cl_khr_external_memory and by cl_arm_import_memory. */
#include "imports.h"

#define KHR_MODES (RIG_KHR_DMA_BUF | RIG_NEO_DMA_BUF)
#define HOST_POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
#define HOST_ACCESS_FLAGS (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)

/* CL_DEVICE_HANDLE_LIST_KHR, which newer headers have renamed. */
#define DEVICE_LIST_PROPERTY 0x2051

static cl_icd_dispatch next;

static cl_int
map_file (Import *import, int fd, cl_mem_flags flags, size_t size)
{
  if (!rig_mapping_open (&import->mapping, fd))
    return CL_INVALID_PROPERTY;
  if (size > import->mapping.size) {
    rig_mapping_close (&import->mapping);
    return CL_INVALID_BUFFER_SIZE;
  }
  import->read_only = flags & CL_MEM_READ_ONLY || !import->mapping.writable;
  return CL_SUCCESS;
}

/* Returns the descriptor, or -1 unless the list is exactly one DMA-BUF and perhaps devices. */
static int
read_khr_properties (const cl_mem_properties *property)
{
  int fd = -1;

  while (*property) {
    if (*property == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR && fd < 0) {
      fd = property[1];
      property += 2;
    } else if (*property == DEVICE_LIST_PROPERTY) {
      while (*property)
        property++;
      property++;
    } else {
      return -1;
    }
  }
  return fd;
}

static cl_mem
create_buffer (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
    size_t size, void *host, cl_int *error)
{
  if (!properties || !*properties)
    return next.clCreateBufferWithProperties (context, properties, flags, size, host, error);
  if (!rig_has_mode (KHR_MODES))
    return rig_refuse (CL_INVALID_PROPERTY, error);
  if (host || flags & HOST_POINTER_FLAGS)
    return rig_refuse (host ? CL_INVALID_HOST_PTR : CL_INVALID_VALUE, error);

  int fd = read_khr_properties (properties);
  Import import = { IMPORT_KHR, context, .row_size = size, .n_rows = 1 };
  cl_int status = map_file (&import, fd, flags, size);
  if (status != CL_SUCCESS)
    return rig_refuse (status, error);

  import.owned_fd = rig_has_mode (RIG_NEO_DMA_BUF) ? -1 : fd;
  /* The rig itself must be able to read and write the shadow. */
  import.mem = next.clCreateBuffer (context, flags & ~HOST_ACCESS_FLAGS, size, NULL, error);
  return rig_add_import (&import);
}

static cl_int
acquire (HANDOVER_PARAMS)
{
  cl_int fault = rig_enter_call ("clEnqueueAcquireExternalMemObjectsKHR");

  return fault ? fault : rig_acquire_imports (IMPORT_KHR, HANDOVER_ARGS);
}

static cl_int
release (HANDOVER_PARAMS)
{
  cl_int fault = rig_enter_call ("clEnqueueReleaseExternalMemObjectsKHR");

  return fault ? fault : rig_release_imports (IMPORT_KHR, HANDOVER_ARGS);
}

static gboolean
asks_for_dma_buf (const cl_import_properties_arm *property)
{
  gboolean dma_buf = FALSE;

  for (; property && *property; property += 2) {
    if (*property == CL_IMPORT_TYPE_ARM)
      dma_buf = property[1] == CL_IMPORT_TYPE_DMA_BUF_ARM;
    else if (*property != CL_IMPORT_DMA_BUF_DATA_CONSISTENCY_WITH_HOST_ARM)
      return FALSE;
  }
  return dma_buf;
}

/* This extension has no acquire or release, so the buffer is the file's own memory. */
static cl_mem
import_arm (cl_context context, cl_mem_flags flags, const cl_import_properties_arm *properties,
    void *fd, size_t size, cl_int *error)
{
  Import import = { IMPORT_ARM, context, .owned_fd = -1 };
  gboolean whole = size == CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM;
  cl_int status = rig_enter_call ("clImportMemoryARM");

  if (status != CL_SUCCESS)
    return rig_refuse (status, error);
  if (!fd || flags & (CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR))
    return rig_refuse (CL_INVALID_VALUE, error);
  if (!asks_for_dma_buf (properties))
    return rig_refuse (CL_INVALID_PROPERTY, error);
  status = map_file (&import, *(int *) fd, flags, whole ? 0 : size);
  if (status != CL_SUCCESS)
    return rig_refuse (status, error);

  import.mem = next.clCreateBuffer (context, flags | CL_MEM_USE_HOST_PTR,
      whole ? import.mapping.size : size, import.mapping.data, error);
  rig_track (RIG_CL_MEM, import.mem);
  return rig_add_import (&import);
}

void
rig_install_dma_buf (cl_icd_dispatch *table)
{
  next = *table;
  table->clCreateBufferWithProperties = create_buffer;
  rig_offer_function (KHR_MODES, "clEnqueueAcquireExternalMemObjectsKHR", acquire);
  rig_offer_function (KHR_MODES, "clEnqueueReleaseExternalMemObjectsKHR", release);
  rig_offer_function (RIG_ARM_DMA_BUF, "clImportMemoryARM", import_arm);
}
