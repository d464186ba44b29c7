/* All of a user's effect that is slow to make: its kernels and its textures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "usereffect.h"

#include "usersizes.h"

#define KIND(name) (1u << GST_CL_TAKES_##name)
#define FOR_EACH_FIELD(structure, name) \
  for (gint field = 0; (structure) && field < gst_structure_n_fields (structure) && \
       ((name) = gst_structure_nth_field_name (structure, field)); \
       field++)

static GstStructure *
copy_structure (const GstStructure *structure)
{
  return structure ? gst_structure_copy (structure) : NULL;
}

GstCLUserSettings
gst_cl_user_settings_copy (const GstCLUserSettings *self)
{
  return (GstCLUserSettings){ g_strdup (self->location), g_strdup (self->code),
    g_strdup (self->kernel), g_strdup (self->build_options), g_strdup (self->group_size),
    copy_structure (self->sizes), copy_structure (self->textures), copy_structure (self->results) };
}

void
gst_cl_user_settings_clear (GstCLUserSettings *self)
{
  g_free (self->location);
  g_free (self->code);
  g_free (self->kernel);
  g_free (self->build_options);
  g_free (self->group_size);
  gst_clear_structure (&self->sizes);
  gst_clear_structure (&self->textures);
  gst_clear_structure (&self->results);
}

gchar *
gst_cl_user_settings_stamp_textures (const GstCLUserSettings *self)
{
  GString *stamps = g_string_new (NULL);
  const gchar *name;

  FOR_EACH_FIELD (self->textures, name) {
    const gchar *path = gst_structure_get_string (self->textures, name);
    g_autofree gchar *stamp = gst_cl_texture_get_stamp (path ? path : "");

    g_string_append (stamps, stamp);
  }
  return g_string_free (stamps, FALSE);
}

void
gst_cl_user_settings_prefix_error (const GstCLUserSettings *self, GError **error)
{
  g_prefix_error (error, "Cannot use %s%s%s: ", self->location ? self->location : "the code",
      self->build_options ? " with the options " : "",
      self->build_options ? self->build_options : "");
}

static gboolean
build_kernels (GstCLUserEffect *self, const gchar *source, GError **error)
{
  const GstCLUserSettings *settings = &self->settings;
  g_auto (GStrv) names = g_strsplit (settings->kernel ? settings->kernel : "", ",", -1);
  guint group[2] = { 0, 0 }, count = MAX (g_strv_length (names), 1);

  if (!self->context->device->has_images)
    return GST_CL_REFUSE (error,
        "The device has no images, which users' kernels work on. Choose another with the property "
        "\"device\"");
  if (count > GST_CL_MAX_PASSES)
    return GST_CL_REFUSE (
        error, "\"kernel\" names %u passes, and may name %d", count, GST_CL_MAX_PASSES);
  if (settings->group_size && *settings->group_size &&
      !gst_cl_user_size_parse (settings->group_size, group))
    return GST_CL_REFUSE (error, "\"group-size\" is a width and a height, such as 16x8");

  for (guint i = 0; i < count; i++) {
    GstCLUserKernel *kernel = gst_cl_user_kernel_new (self->context, source,
        settings->build_options, names[i] ? g_strstrip (names[i]) : NULL, group, error);

    if (!kernel)
      return FALSE;
    g_ptr_array_add (self->kernels, kernel);
  }
  return TRUE;
}

/* The first of one of the @kinds, or else of any kind. */
static const GstCLUserArgument *
find_argument (const GstCLUserEffect *self, const gchar *name, guint kinds)
{
  const GstCLUserArgument *other = NULL;

  for (guint k = 0; k < self->kernels->len; k++) {
    const GstCLUserKernel *kernel = self->kernels->pdata[k];

    for (guint i = 0; i < kernel->n_arguments; i++) {
      const GstCLUserArgument *argument = &kernel->arguments[i];

      if (g_str_equal (argument->name, name) && (kinds & 1u << argument->kind))
        return argument;
      if (g_str_equal (argument->name, name))
        other = argument;
    }
  }
  return other;
}

static gboolean
refuse_name (const GstCLUserEffect *self, const gchar *property, const gchar *name, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint k = 0; k < self->kernels->len; k++) {
    const GstCLUserKernel *kernel = self->kernels->pdata[k];

    g_string_append_printf (list, "%s%s (", k ? ", " : "", kernel->name);
    for (guint i = 0; i < kernel->n_arguments; i++)
      g_string_append_printf (list, "%s%s %s", i ? ", " : "", kernel->arguments[i].type_name,
          kernel->arguments[i].name);
    g_string_append_c (list, ')');
  }
  return GST_CL_REFUSE (
      error, "\"%s\" has \"%.80s\", which is no argument of %.600s", property, name, list->str);
}

static gboolean
check_name (const GstCLUserEffect *self, const gchar *property, const gchar *name, guint kinds,
    const gchar *purpose, GError **error)
{
  const GstCLUserArgument *argument = find_argument (self, name, kinds);

  if (!argument)
    return refuse_name (self, property, name, error);
  return (kinds & 1u << argument->kind) ||
      GST_CL_REFUSE (error, "\"%s\" names the argument \"%s %s\", but it is only for %s", property,
          argument->type_name, name, purpose);
}

gboolean
gst_cl_user_effect_check_params (
    const GstCLUserEffect *self, const GstStructure *params, GError **error)
{
  const gchar *name;

  FOR_EACH_FIELD (params, name) {
    if (!check_name (self, "params", name,
            KIND (VALUE) | KIND (CONSTANT_POINTER) | KIND (CONST_POINTER),
            "scalars, vectors, and arrays at a constant or a global const pointer", error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_pass (const GstCLUserEffect *self, const gchar *name)
{
  for (guint k = 0; k < self->kernels->len; k++) {
    if (g_str_equal (((const GstCLUserKernel *) self->kernels->pdata[k])->name, name))
      return TRUE;
  }
  return FALSE;
}

static gboolean
check_names (const GstCLUserEffect *self, GError **error)
{
  const gchar *name;

  FOR_EACH_FIELD (self->settings.sizes, name) {
    if (!is_pass (self, name) &&
        !check_name (self, "sizes", name, KIND (TARGET) | KIND (LOCAL_POINTER),
            "passes, the images that they write, and local pointers", error))
      return FALSE;
  }
  FOR_EACH_FIELD (self->settings.results, name) {
    if (!check_name (self, "results", name, KIND (GLOBAL_POINTER),
            "global pointers that are not const", error))
      return FALSE;
  }
  FOR_EACH_FIELD (self->settings.textures, name) {
    if (!check_name (
            self, "textures", name, KIND (IMAGE) | KIND (VOLUME), "read-only images", error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
add_texture (
    GstCLUserEffect *self, const gchar *name, const GstCLUserEffect *earlier, GError **error)
{
  const gchar *path = gst_structure_get_string (self->settings.textures, name);
  GstCLTexture *old = earlier ? g_hash_table_lookup (earlier->textures, name) : NULL;

  if (!path)
    return GST_CL_REFUSE (error, "The texture \"%s\" needs the name of a file", name);

  g_autofree gchar *stamp = gst_cl_texture_get_stamp (path);
  GstCLTexture *texture = old && g_str_equal (old->stamp, stamp)
      ? gst_cl_texture_ref (old)
      : gst_cl_texture_new (self->context, path, error);
  if (texture)
    g_hash_table_insert (self->textures, g_strdup (name), texture);
  else
    g_prefix_error (error, "The texture \"%s\" cannot come from %.400s: ", name, path);
  return texture != NULL;
}

#define GET_LIMIT(what, value) \
  GST_CL_CALL (error, clGetDeviceInfo, context->device->id, what, sizeof (value), &(value), NULL)

GstCLUserEffect *
gst_cl_user_effect_new (GstCLContext *context, const GstCLUserSettings *settings,
    const gchar *source, const GstCLUserEffect *earlier, GError **error)
{
  g_autoptr (GstCLUserEffect) self = g_atomic_rc_box_new0 (GstCLUserEffect);
  const gchar *name;

  self->context = gst_object_ref (context);
  self->settings = gst_cl_user_settings_copy (settings);
  self->kernels = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_user_kernel_free);
  self->textures = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) gst_cl_texture_unref);
  if (!GET_LIMIT (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, self->max_constant_size) ||
      !GET_LIMIT (CL_DEVICE_LOCAL_MEM_SIZE, self->max_local_size) ||
      !GET_LIMIT (CL_DEVICE_MAX_MEM_ALLOC_SIZE, self->max_object_size) ||
      !build_kernels (self, source, error) || !check_names (self, error))
    return NULL;
  FOR_EACH_FIELD (settings->textures, name) {
    if (!add_texture (self, name, earlier, error))
      return NULL;
  }
  return g_steal_pointer (&self);
}

GstCLUserEffect *
gst_cl_user_effect_ref (GstCLUserEffect *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  GstCLUserEffect *self = data;

  g_hash_table_unref (self->textures);
  g_ptr_array_unref (self->kernels);
  gst_cl_user_settings_clear (&self->settings);
  gst_object_unref (self->context);
}

void
gst_cl_user_effect_unref (GstCLUserEffect *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
