/* The kernels that a context has built, each specialised for the frames that it was given.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "kernelcache.h"

#include "buildlog.h"
#include "program.h"

#define STAND_IN_MARK "_is_not_given"

G_STATIC_ASSERT (sizeof (GstCLRole) == sizeof (gchar *) + sizeof (GstCLLayout) + 4);

struct _GstCLKernelCache {
  GMutex lock;
  GHashTable *kernels; /* GstCLRecipe to the GstCLKernel that holds it */
};

static guint
hash_recipe (gconstpointer key)
{
  const GstCLRecipe *recipe = key;
  guint hash = g_direct_hash (recipe->entry);

  for (guint i = 0; i < recipe->n_roles; i++)
    hash = 31 * hash + recipe->roles[i].layout.n_planes + 8 * recipe->roles[i].layout.depth[0];
  for (guint i = 0; i < recipe->n_defines; i++)
    hash = 31 * hash + recipe->defines[i].value;
  return hash;
}

static gboolean
equal_recipes (gconstpointer first, gconstpointer second)
{
  const GstCLRecipe *a = first, *b = second;

  return a->files == b->files && a->entry == b->entry && a->n_roles == b->n_roles &&
      a->n_defines == b->n_defines &&
      memcmp (a->roles, b->roles, a->n_roles * sizeof *a->roles) == 0 &&
      memcmp (a->defines, b->defines, a->n_defines * sizeof *a->defines) == 0;
}

static GstCLKernel *
allocate_kernel (const GstCLRecipe *recipe)
{
  GstCLKernel *kernel = g_new0 (GstCLKernel, 1);

  kernel->recipe = *recipe;
  g_mutex_init (&kernel->lock);
  return kernel;
}

void
gst_cl_kernel_free (GstCLKernel *kernel)
{
  g_clear_pointer (&kernel->handle, clReleaseKernel);
  g_mutex_clear (&kernel->lock);
  g_free (kernel);
}

GstCLKernelCache *
gst_cl_kernel_cache_new (void)
{
  GstCLKernelCache *cache = g_new0 (GstCLKernelCache, 1);

  g_mutex_init (&cache->lock);
  cache->kernels =
      g_hash_table_new_full (hash_recipe, equal_recipes, NULL, (GDestroyNotify) gst_cl_kernel_free);
  return cache;
}

void
gst_cl_kernel_cache_free (GstCLKernelCache *cache)
{
  g_hash_table_unref (cache->kernels);
  g_mutex_clear (&cache->lock);
  g_free (cache);
}

/* Writes the macros that pixel.clh and frame.clh know a frame by. A stand-in has one more
 * parameter, so that it can be told from a frame, and no frame can be passed for it. */
static void
describe_role (GString *source, const GstCLRole *role, gboolean is_stand_in)
{
  static const gchar *const plane_types[2][2] = { { "global const uchar *restrict",
                                                      "global uchar *" },
    { "read_only image2d_t", "write_only image2d_t" } };
  const GstCLLayout *layout = &role->layout;
  const gchar *name = role->name;
  const struct {
    const gchar *name;
    guint value;
  } numbers[] = {
    { "IMAGES", role->images },
    { "WRITABLE", role->writable },
    { "REGULAR", role->regular },
    { "N_COMPONENTS", layout->n_components },
    { "N_PLANES", layout->n_planes },
    { "WORD_SIZE", layout->word_size },
    { "INTERLEAVED", layout->interleaved },
    { "PLANE", GST_READ_UINT32_LE (layout->plane) },
    { "CHANNEL", GST_READ_UINT32_LE (layout->channel) },
    { "DEPTH", GST_READ_UINT32_LE (layout->depth) },
    { "SHIFT", GST_READ_UINT32_LE (layout->shift) },
    { "CHANNELS", GST_READ_UINT32_LE (layout->channels) },
    { "SUB_X", GST_READ_UINT32_LE (layout->sub_x) },
    { "SUB_Y", GST_READ_UINT32_LE (layout->sub_y) },
  };

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    g_string_append_printf (source, "#define %s_%s %#x\n", name, numbers[i].name, numbers[i].value);
  for (guint p = 0; p < 4; p++)
    g_string_append_printf (
        source, "#define %s_P%u %s_plane%u\n", name, p, name, p < layout->n_planes ? p : 0);

  for (gint declared = 0; declared <= 1; declared++) {
    g_string_append_printf (source, "#define %s_%s", name, declared ? "PARAMETERS" : "ARGUMENTS");
    for (guint p = 0; p < layout->n_planes; p++)
      g_string_append_printf (source, " %s %s_plane%u,",
          declared ? plane_types[role->images][role->writable] : "", name, p);
    g_string_append_printf (source, " %s %s_geometry", declared ? "int16" : "", name);
    if (is_stand_in)
      g_string_append_printf (source, ", %s %s" STAND_IN_MARK, declared ? "int" : "", name);
    g_string_append_c (source, '\n');
  }
}

static gboolean
is_built_in (const GstCLRecipe *recipe)
{
  return g_str_has_prefix (recipe->files, "cl/");
}

/* rusticl 25.0 crashes on an image in a function that it has not inlined. */
static gboolean
driver_can_inline (const GstCLContext *context, const GstCLRecipe *recipe)
{
  for (guint i = 0; i < recipe->n_roles; i++) {
    if (recipe->roles[i].images)
      return FALSE;
  }
  return context->device->is_rusticl;
}

static gboolean
append_role (GString *source, GstCLContext *context, const GstCLRole *role, gboolean is_stand_in,
    GError **error)
{
  describe_role (source, role, is_stand_in);
  g_string_append_printf (source, "#define F %s\n", role->name);

  gboolean ok = gst_cl_program_append_file (context, source, "cl/frame.clh", error);
  g_string_append (source, "#undef F\n");
  return ok;
}

/* The other kernels of an application's @text must compile too, whatever they call their frames. */
static gboolean
append_stand_ins (GString *source, GstCLContext *context, const GstCLRecipe *recipe,
    const gchar *text, GError **error)
{
  g_autoptr (GRegex) frame = g_regex_new (
      GST_CL_PASS_OVER_COMMENTS "\\bFRAME\\s*\\(\\s*(\\w+)\\s*\\)", G_REGEX_RAW, 0, NULL);
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GMatchInfo) match = NULL;
  GstCLRole role = { .layout = recipe->n_roles > 0
        ? recipe->roles[0].layout
        : gst_cl_layout_of (gst_video_format_get_info (GST_VIDEO_FORMAT_RGBA)),
    .writable = TRUE };
  gboolean ok = TRUE;

  for (guint i = 0; i < recipe->n_roles; i++)
    g_hash_table_add (known, (gpointer) recipe->roles[i].name);
  for (g_regex_match (frame, text, 0, &match); ok && g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree gchar *name = g_match_info_fetch (match, 1);

    role.name = g_intern_string (name);
    if (g_hash_table_add (known, (gpointer) role.name))
      ok = append_role (source, context, &role, TRUE, error);
  }
  return ok;
}

static gboolean
check_no_stand_in (cl_kernel kernel, GError **error)
{
  gchar name[1024];
  cl_uint count;

  if (!GST_CL_CALL (error, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL))
    return FALSE;
  for (guint i = 0; i < count; i++) {
    if (!GST_CL_CALL (
            error, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL))
      return FALSE;
    if (g_str_has_suffix (name, STAND_IN_MARK))
      return gst_cl_fail (error, GST_CL_ERROR, CL_INVALID_KERNEL_ARGS,
          "it takes FRAME (%.*s), and the launch has no frame of that name",
          (gint) (strlen (name) - strlen (STAND_IN_MARK)), name);
  }
  return TRUE;
}

static gboolean
write_source (GString *source, GstCLContext *context, const GstCLRecipe *recipe, GError **error)
{
  g_auto (GStrv) files = g_strsplit (recipe->files, " ", -1);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_append_printf (source, "#define DEVICE_IS_CPU %d\n#define GST_CL_HAS_FMA %d\n",
      context->device->is_vector_cpu, context->device->has_fma);
  if (driver_can_inline (context, recipe))
    g_string_append (source, "#define GST_CL_DRIVER_CAN_INLINE 1\n");
  for (guint i = 0; i < recipe->n_defines; i++)
    g_string_append_printf (source, "#define %s (%" G_GINT64_FORMAT ")\n", recipe->defines[i].name,
        recipe->defines[i].value);

  gboolean ok = gst_cl_program_append_file (context, source, "cl/pixel.clh", error);
  if (ok && is_built_in (recipe))
    ok = gst_cl_program_append_file (context, source, "cl/private.clh", error) &&
        gst_cl_program_append_file (context, source, "cl/quick.clh", error);
  for (guint i = 0; ok && i < recipe->n_roles; i++)
    ok = append_role (source, context, &recipe->roles[i], FALSE, error);
  for (guint i = 0; ok && files[i]; i++)
    ok = gst_cl_program_append_file (context, text, files[i], error);
  if (ok && !is_built_in (recipe))
    ok = append_stand_ins (source, context, recipe, text->str, error);
  g_string_append (source, text->str);
  return ok;
}

/* rusticl reports less than a kernel requires, and runs it all the same. */
static gboolean
find_max_group_size (GstCLContext *context, GstCLKernel *kernel, GError **error)
{
  size_t reported, *required = kernel->required_group;

  if (!GST_CL_CALL (error, clGetKernelWorkGroupInfo, kernel->handle, context->device->id,
          CL_KERNEL_WORK_GROUP_SIZE, sizeof reported, &reported, NULL) ||
      !GST_CL_CALL (error, clGetKernelWorkGroupInfo, kernel->handle, context->device->id,
          CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof kernel->required_group, required, NULL))
    return FALSE;
  kernel->max_group_size = MAX (reported, required[0] * required[1]);
  return TRUE;
}

GstCLKernel *
gst_cl_kernel_new (GstCLContext *context, cl_kernel handle, const gchar *entry, GError **error)
{
  GstCLKernel *kernel = allocate_kernel (&(GstCLRecipe){ .entry = g_intern_string (entry) });

  kernel->handle = handle;
  if (!find_max_group_size (context, kernel, error))
    g_clear_pointer (&kernel, gst_cl_kernel_free);
  return kernel;
}

static gboolean
build (GstCLContext *context, GstCLKernel *kernel, GError **error)
{
  g_autoptr (GString) source = g_string_new (NULL);
  cl_int status;

  GST_CAT_DEBUG_OBJECT (gst_cl_debug, context, "building %s", kernel->recipe.entry);
  if (!write_source (source, context, &kernel->recipe, error))
    return FALSE;

  gboolean has_stand_ins = strstr (source->str, STAND_IN_MARK) != NULL;
  /* The application's options, which may relax the arithmetic, are not for our own kernels. */
  g_autofree gchar *options =
      g_strconcat ("-w -cl-denorms-are-zero ", has_stand_ins ? "-cl-kernel-arg-info " : "",
          is_built_in (&kernel->recipe) ? "" : context->build_options, NULL);
  cl_program program = gst_cl_program_build (context, source->str, options, error);
  if (!program)
    return FALSE;
  kernel->handle = clCreateKernel (program, kernel->recipe.entry, &status);
  clReleaseProgram (program);

  if (gst_cl_check (status, "clCreateKernel", error) &&
      (!has_stand_ins || check_no_stand_in (kernel->handle, error)) &&
      find_max_group_size (context, kernel, error))
    return TRUE;
  g_clear_pointer (&kernel->handle, clReleaseKernel);
  return FALSE;
}

GstCLKernel *
gst_cl_kernel_cache_get (GstCLContext *context, const GstCLRecipe *recipe, GError **error)
{
  GstCLKernelCache *cache = context->kernels;

  g_mutex_lock (&cache->lock);
  GstCLKernel *kernel = g_hash_table_lookup (cache->kernels, recipe);
  if (!kernel) {
    kernel = allocate_kernel (recipe);
    kernel->is_built_in = is_built_in (recipe);
    g_hash_table_insert (cache->kernels, &kernel->recipe, kernel);
  }
  g_mutex_unlock (&cache->lock);

  if (g_atomic_int_get (&kernel->has_run))
    return kernel;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->lock);
  return kernel->handle || build (context, kernel, error) ? kernel : NULL;
}
