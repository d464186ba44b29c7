/* The software VA driver's entry point, and its table of objects. */
#include "driver.h"

/* An ID carries its object's type, so that one of the wrong type is not found. */
#define TYPE_SHIFT 28
#define SERIAL_MASK ((1u << TYPE_SHIFT) - 1)

VAStatus __vaDriverInit_1_0 (VADriverContextP driver);

VAGenericID
rig_object_add (VADriverContextP driver, ObjectType type, void *object)
{
  static guint serial;
  VAGenericID id = type << TYPE_SHIFT | (++serial & SERIAL_MASK);

  g_hash_table_insert (driver->pDriverData, GUINT_TO_POINTER (id), object);
  return id;
}

void *
rig_object_find (VADriverContextP driver, ObjectType type, VAGenericID id)
{
  if (id >> TYPE_SHIFT != type)
    return NULL;
  return g_hash_table_lookup (driver->pDriverData, GUINT_TO_POINTER (id));
}

gboolean
rig_object_remove (VADriverContextP driver, ObjectType type, VAGenericID id)
{
  return id >> TYPE_SHIFT == type &&
      g_hash_table_remove (driver->pDriverData, GUINT_TO_POINTER (id));
}

/* Surfaces stay, so that a test can count those that leaked. */
static VAStatus
terminate (VADriverContextP driver)
{
  RIG_LOCK_GPU ();

  rig_remove_display (driver->pDisplayContext);
  g_hash_table_unref (g_steal_pointer (&driver->pDriverData));
  return VA_STATUS_SUCCESS;
}

static VAStatus
query_subpicture_formats (
    VADriverContextP driver, VAImageFormat *formats, unsigned *flags, unsigned *count)
{
  *count = 0;
  return VA_STATUS_SUCCESS;
}

static VAStatus
query_display_attributes (VADriverContextP driver, VADisplayAttribute *attributes, int *count)
{
  *count = 0;
  return VA_STATUS_SUCCESS;
}

static VAStatus
unimplemented (void)
{
  return VA_STATUS_ERROR_UNIMPLEMENTED;
}

/* libva refuses a driver that leaves one of these empty. */
static void
fill_unused_slots (struct VADriverVTable *table)
{
  void *refusal = unimplemented;

  table->vaQuerySubpictureFormats = query_subpicture_formats;
  table->vaQueryDisplayAttributes = query_display_attributes;
  table->vaGetDisplayAttributes = refusal;
  table->vaSetDisplayAttributes = refusal;
  table->vaBufferSetNumElements = refusal;
  table->vaCreateSurfaces = refusal;
  table->vaPutSurface = refusal;
  table->vaSetImagePalette = refusal;
  table->vaCreateSubpicture = refusal;
  table->vaDestroySubpicture = refusal;
  table->vaSetSubpictureImage = refusal;
  table->vaSetSubpictureChromakey = refusal;
  table->vaSetSubpictureGlobalAlpha = refusal;
  table->vaAssociateSubpicture = refusal;
  table->vaDeassociateSubpicture = refusal;
}

__attribute__ ((visibility ("default"))) VAStatus
__vaDriverInit_1_0 (VADriverContextP driver)
{
  RIG_LOCK_GPU ();

  driver->pDriverData = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  driver->str_vendor = "gst-opencl test rig";
  driver->version_major = VA_MAJOR_VERSION;
  driver->version_minor = VA_MINOR_VERSION;
  driver->max_profiles = MAX_PROFILES;
  driver->max_entrypoints = MAX_ENTRYPOINTS;
  driver->max_attributes = 1;
  driver->max_subpic_formats = 1;
  driver->max_display_attributes = 1;

  driver->vtable->vaTerminate = terminate;
  fill_unused_slots (driver->vtable);
  rig_install_configs (driver);
  rig_install_surfaces (driver);
  rig_install_buffers (driver);
  rig_install_images (driver);
  rig_install_contexts (driver);
  rig_add_display (driver->pDisplayContext);
  return VA_STATUS_SUCCESS;
}
