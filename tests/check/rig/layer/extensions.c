/* Announces the extensions that the modes ask for, and hands out their functions. */
#include "layer.h"

typedef struct {
  RigModes modes;
  const char *name;
  void *function;
} Offer;

static const Offer extensions[] = {
  { RIG_VA_SHARING, "cl_intel_va_api_media_sharing" },
  { RIG_KHR_DMA_BUF | RIG_NEO_DMA_BUF, "cl_khr_external_memory" },
  { RIG_KHR_DMA_BUF, "cl_khr_external_memory_dma_buf" },
  { RIG_MANY_REGISTERS, "cl_nv_device_attribute_query" },
  { RIG_ARM_DMA_BUF, "cl_arm_import_memory" },
  { RIG_ARM_DMA_BUF, "cl_arm_import_memory_dma_buf" },
};

static cl_icd_dispatch next;
static Offer functions[16];
static guint n_functions;

void
rig_offer_function (RigModes modes, const char *name, void *function)
{
  g_assert (n_functions < G_N_ELEMENTS (functions));
  functions[n_functions++] = (Offer){ modes, name, function };
}

static void *
get_function (cl_platform_id platform, const char *name)
{
  for (guint i = 0; i < n_functions; i++) {
    if (rig_has_mode (functions[i].modes) && g_str_equal (functions[i].name, name))
      return functions[i].function;
  }
  return next.clGetExtensionFunctionAddressForPlatform (platform, name);
}

static cl_int
answer_with_extensions (const char *real_extensions, INFO_PARAMS)
{
  g_autoptr (GString) list = g_string_new (real_extensions);

  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++) {
    if (rig_has_mode (extensions[i].modes))
      g_string_append_printf (list, " %s", extensions[i].name);
  }
  return ANSWER_STRING (list->str);
}

static gboolean
imports_dma_bufs (void)
{
  return rig_has_mode (RIG_KHR_DMA_BUF | RIG_NEO_DMA_BUF);
}

static cl_int
get_platform_info (cl_platform_id platform, INFO_PARAMS)
{
  char real[8192];

  if (name == CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR && imports_dma_bufs ())
    return ANSWER (cl_uint, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
  if (name != CL_PLATFORM_EXTENSIONS)
    return next.clGetPlatformInfo (platform, INFO_ARGS);

  cl_int status = next.clGetPlatformInfo (platform, name, sizeof real, real, NULL);
  return status == CL_SUCCESS ? answer_with_extensions (real, INFO_ARGS) : status;
}

static cl_int
get_device_info (cl_device_id device, INFO_PARAMS)
{
  char real[8192];

  if (name == CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR && imports_dma_bufs ())
    return ANSWER (cl_uint, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
  if (name != CL_DEVICE_EXTENSIONS)
    return next.clGetDeviceInfo (device, INFO_ARGS);

  cl_int status = next.clGetDeviceInfo (device, name, sizeof real, real, NULL);
  return status == CL_SUCCESS ? answer_with_extensions (real, INFO_ARGS) : status;
}

void
rig_install_extensions (cl_icd_dispatch *table)
{
  next = *table;
  table->clGetExtensionFunctionAddressForPlatform = get_function;
  table->clGetPlatformInfo = get_platform_info;
  table->clGetDeviceInfo = get_device_info;
}
