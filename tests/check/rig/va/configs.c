/* What the driver says it can do: decode and encode H.264, and scale. */
#include "driver.h"

#include <va/va_drmcommon.h>

static VAStatus
query_profiles (VADriverContextP driver, VAProfile *profiles, int *count)
{
  static const VAProfile all[MAX_PROFILES] = { VAProfileNone, VAProfileH264ConstrainedBaseline,
    VAProfileH264Main, VAProfileH264High };

  memcpy (profiles, all, sizeof all);
  *count = MAX_PROFILES;
  return VA_STATUS_SUCCESS;
}

static VAStatus
query_entrypoints (
    VADriverContextP driver, VAProfile profile, VAEntrypoint *entrypoints, int *count)
{
  switch (profile) {
    case VAProfileNone:
      entrypoints[0] = VAEntrypointVideoProc;
      *count = 1;
      return VA_STATUS_SUCCESS;
    case VAProfileH264ConstrainedBaseline:
    case VAProfileH264Main:
    case VAProfileH264High:
      entrypoints[0] = VAEntrypointVLD;
      entrypoints[1] = VAEntrypointEncSlice;
      *count = 2;
      return VA_STATUS_SUCCESS;
    default:
      return VA_STATUS_ERROR_UNSUPPORTED_PROFILE;
  }
}

static guint32
attribute_value (VAEntrypoint entrypoint, VAConfigAttribType type)
{
  if (type == VAConfigAttribRTFormat)
    return VA_RT_FORMAT_YUV420 | (entrypoint == VAEntrypointVideoProc ? VA_RT_FORMAT_YUV420_10 : 0);
  if (entrypoint != VAEntrypointEncSlice)
    return VA_ATTRIB_NOT_SUPPORTED;

  switch (type) {
    case VAConfigAttribRateControl:
      return VA_RC_CQP | VA_RC_CBR | VA_RC_VBR;
    case VAConfigAttribEncPackedHeaders:
      return VA_ENC_PACKED_HEADER_SEQUENCE | VA_ENC_PACKED_HEADER_PICTURE;
    /* No backward reference means no B-frames, so pictures reach the encoder in order. */
    case VAConfigAttribEncMaxRefFrames:
    case VAConfigAttribEncMaxSlices:
      return 1;
    default:
      return VA_ATTRIB_NOT_SUPPORTED;
  }
}

static VAStatus
get_attributes (VADriverContextP driver, VAProfile profile, VAEntrypoint entrypoint,
    VAConfigAttrib *attributes, int count)
{
  for (int i = 0; i < count; i++)
    attributes[i].value = attribute_value (entrypoint, attributes[i].type);
  return VA_STATUS_SUCCESS;
}

static VAStatus
create_config (VADriverContextP driver, VAProfile profile, VAEntrypoint entrypoint,
    VAConfigAttrib *attributes, int count, VAConfigID *id)
{
  RIG_LOCK_GPU ();
  Config config = { profile, entrypoint };

  *id = rig_object_add (driver, OBJECT_CONFIG, g_memdup2 (&config, sizeof config));
  return VA_STATUS_SUCCESS;
}

static VAStatus
destroy_config (VADriverContextP driver, VAConfigID id)
{
  RIG_LOCK_GPU ();

  return rig_object_remove (driver, OBJECT_CONFIG, id) ? VA_STATUS_SUCCESS
                                                       : VA_STATUS_ERROR_INVALID_CONFIG;
}

static VAStatus
query_config (VADriverContextP driver, VAConfigID id, VAProfile *profile, VAEntrypoint *entrypoint,
    VAConfigAttrib *attributes, int *count)
{
  RIG_LOCK_GPU ();
  const Config *config = rig_object_find (driver, OBJECT_CONFIG, id);
  if (!config)
    return VA_STATUS_ERROR_INVALID_CONFIG;

  *profile = config->profile;
  *entrypoint = config->entrypoint;
  *count = 1;
  attributes[0].type = VAConfigAttribRTFormat;
  return get_attributes (driver, *profile, *entrypoint, attributes, *count);
}

static VASurfaceAttrib
integer_attribute (VASurfaceAttribType type, int value)
{
  return (VASurfaceAttrib){ type, VA_SURFACE_ATTRIB_GETTABLE | VA_SURFACE_ATTRIB_SETTABLE,
    { VAGenericValueTypeInteger, { .i = value } } };
}

static VAStatus
query_surface_attributes (
    VADriverContextP driver, VAConfigID id, VASurfaceAttrib *attributes, unsigned *count)
{
  RIG_LOCK_GPU ();
  const Config *config = rig_object_find (driver, OBJECT_CONFIG, id);
  if (!config)
    return VA_STATUS_ERROR_INVALID_CONFIG;

  const VASurfaceAttrib all[] = {
    integer_attribute (VASurfaceAttribMinWidth, 1),
    integer_attribute (VASurfaceAttribMinHeight, 1),
    integer_attribute (VASurfaceAttribMaxWidth, MAX_SIZE),
    integer_attribute (VASurfaceAttribMaxHeight, MAX_SIZE),
    integer_attribute (VASurfaceAttribMemoryType,
        VA_SURFACE_ATTRIB_MEM_TYPE_VA | VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME |
            VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2),
    integer_attribute (VASurfaceAttribPixelFormat, VA_FOURCC_NV12),
    integer_attribute (VASurfaceAttribPixelFormat, VA_FOURCC_P010),
  };
  gboolean has_p010 = config->entrypoint == VAEntrypointVideoProc;
  unsigned capacity = attributes ? *count : 0;

  *count = G_N_ELEMENTS (all) - !has_p010;
  if (!attributes)
    return VA_STATUS_SUCCESS;
  if (capacity < *count)
    return VA_STATUS_ERROR_MAX_NUM_EXCEEDED;
  memcpy (attributes, all, *count * sizeof *all);
  return VA_STATUS_SUCCESS;
}

static VAStatus
query_filters (
    VADriverContextP driver, VAContextID context, VAProcFilterType *filters, unsigned *count)
{
  /* gstreamer-vaapi takes an empty list for a failure. This filter has no settings or effect. */
  filters[0] = VAProcFilterNone;
  *count = 1;
  return VA_STATUS_SUCCESS;
}

static VAStatus
query_filter_caps (VADriverContextP driver, VAContextID context, VAProcFilterType type, void *caps,
    unsigned *count)
{
  *count = 0;
  return VA_STATUS_ERROR_UNSUPPORTED_FILTER;
}

static VAStatus
query_pipeline_caps (VADriverContextP driver, VAContextID context, VABufferID *filters,
    unsigned n_filters, VAProcPipelineCaps *caps)
{
  *caps = (VAProcPipelineCaps){ .rotation_flags = 1 << VA_ROTATION_NONE };
  return VA_STATUS_SUCCESS;
}

void
rig_install_configs (VADriverContextP driver)
{
  driver->vtable->vaQueryConfigProfiles = query_profiles;
  driver->vtable->vaQueryConfigEntrypoints = query_entrypoints;
  driver->vtable->vaGetConfigAttributes = get_attributes;
  driver->vtable->vaCreateConfig = create_config;
  driver->vtable->vaDestroyConfig = destroy_config;
  driver->vtable->vaQueryConfigAttributes = query_config;
  driver->vtable->vaQuerySurfaceAttributes = query_surface_attributes;
  driver->vtable_vpp->vaQueryVideoProcFilters = query_filters;
  driver->vtable_vpp->vaQueryVideoProcFilterCaps = query_filter_caps;
  driver->vtable_vpp->vaQueryVideoProcPipelineCaps = query_pipeline_caps;
}
