/* All that a built kernel depends on, and the source that follows from it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "recipe.h"

#include "buildlog.h"
#include "program.h"

#define STAND_IN_MARK "_is_not_given"

G_STATIC_ASSERT (sizeof (GstCLRole) == sizeof (GstCLLayout) + 4);

static const gsize value_sizes[] = {
  [GST_CL_INGREDIENT_DEFINE] = sizeof (gint), [GST_CL_INGREDIENT_ROLE] = sizeof (GstCLRole)
};

gboolean
gst_cl_recipe_add (GstCLRecipe *self, GstCLIngredient kind, const gchar *name, gconstpointer value)
{
  gsize length = strlen (name) + 1, size = 1 + length + value_sizes[kind];
  gchar *next = self->bytes + self->size;

  if (size > sizeof self->bytes - self->size)
    return FALSE;
  *next = kind;
  memcpy (next + 1, name, length);
  if (value)
    memcpy (next + 1 + length, value, value_sizes[kind]);
  self->size += size;
  return TRUE;
}

/* Gives the name and the value of the next of a @kind, from *@position on, or NULL. */
static const gchar *
find_next (const GstCLRecipe *self, GstCLIngredient kind, gsize *position, gpointer value)
{
  while (*position < self->size) {
    const gchar *name = self->bytes + *position + 1;
    guint found = (guchar) name[-1];

    *position += 2 + strlen (name) + value_sizes[found];
    if (found == kind && value)
      memcpy (value, name + strlen (name) + 1, value_sizes[kind]);
    if (found == kind)
      return name;
  }
  return NULL;
}

const gchar *
gst_cl_recipe_get_entry (const GstCLRecipe *self)
{
  return find_next (self, GST_CL_INGREDIENT_ENTRY, &(gsize){ 0 }, NULL);
}

static const gchar *
get_files (const GstCLRecipe *self)
{
  return self->bytes + 1;
}

static gboolean
is_built_in (const GstCLRecipe *self)
{
  return g_str_has_prefix (get_files (self), "cl/");
}

/* Writes the macros that pixel.clh and frame.clh know a frame by. A stand-in has one more
 * parameter, so that it can be told from a frame, and no frame can be passed for it. */
static void
describe_role (GString *source, const gchar *name, const GstCLRole *role, gboolean is_stand_in)
{
  static const gchar *const plane_types[2][2] = { { "global const uchar *restrict",
                                                      "global uchar *" },
    { "read_only image2d_t", "write_only image2d_t" } };
  const GstCLLayout *layout = &role->layout;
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
append_role (GString *source, GstCLContext *context, const gchar *name, const GstCLRole *role,
    gboolean is_stand_in, GError **error)
{
  describe_role (source, name, role, is_stand_in);
  g_string_append_printf (source, "#define F %s\n", name);

  gboolean ok = gst_cl_program_append_file (context, source, "cl/frame.clh", error);
  g_string_append (source, "#undef F\n");
  return ok;
}

/* The other kernels of an application's @text must compile too, whatever they call their frames. */
static gboolean
append_roles (const GstCLRecipe *self, GString *source, GstCLContext *context, const gchar *text,
    GError **error)
{
  g_autoptr (GRegex) frame = g_regex_new (
      GST_CL_PASS_OVER_COMMENTS "\\bFRAME\\s*\\(\\s*(\\w+)\\s*\\)", G_REGEX_RAW, 0, NULL);
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GstCLRole role,
      stand_in = { gst_cl_layout_of (gst_video_format_get_info (GST_VIDEO_FORMAT_RGBA)),
        .writable = TRUE };
  const gchar *name;
  gboolean ok = TRUE;

  for (gsize at = 0; ok && (name = find_next (self, GST_CL_INGREDIENT_ROLE, &at, &role));) {
    if (g_hash_table_size (known) == 0)
      stand_in.layout = role.layout;
    g_hash_table_add (known, g_strdup (name));
    ok = append_role (source, context, name, &role, FALSE, error);
  }
  for (g_regex_match (frame, is_built_in (self) ? "" : text, 0, &match);
       ok && g_match_info_matches (match); g_match_info_next (match, NULL)) {
    gchar *other = g_match_info_fetch (match, 1);

    if (g_hash_table_add (known, other))
      ok = append_role (source, context, other, &stand_in, TRUE, error);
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
leaves_inlining (const GstCLRecipe *self, const GstCLDevice *device)
{
  gboolean leaves = (device->quirks & GST_CL_QUIRK_MUST_INLINE_ITSELF) &&
      !(device->quirks & GST_CL_QUIRK_TAKES_CLANG_OPTIONS);
  GstCLRole role;

  for (gsize at = 0; device->is_cpu && find_next (self, GST_CL_INGREDIENT_ROLE, &at, &role);)
    leaves &= !role.images;
  return leaves;
}

static void
append_defines (const GstCLRecipe *self, GString *source, const GstCLDevice *device)
{
  const gchar *name;
  gint value;

  g_string_append_printf (source,
      "#define DEVICE_IS_CPU %d\n#define GST_CL_HAS_FMA %d\n#define GST_CL_DRIVER_INLINES %d\n"
      "#define GST_CL_FEW_REGISTERS %d\n#define GST_CL_COPIED %s\n",
      device->is_vector_cpu, device->has_fma, leaves_inlining (self, device),
      device->has_few_registers,
      device->quirks & GST_CL_QUIRK_LOSES_WRITES_TO_STRUCTS ? "volatile" : "");
  for (gsize at = 0; (name = find_next (self, GST_CL_INGREDIENT_DEFINE, &at, &value));)
    g_string_append_printf (source, "#define %s (%d)\n", name, value);
}

static gboolean
write_source (const GstCLRecipe *self, GString *source, GstCLContext *context, GError **error)
{
  g_auto (GStrv) files = g_strsplit (get_files (self), " ", -1);
  g_autoptr (GString) text = g_string_new (NULL);

  append_defines (self, source, context->device);

  gboolean ok = gst_cl_program_append_file (context, source, "cl/pixel.clh", error);
  if (ok && is_built_in (self))
    ok = gst_cl_program_append_file (context, source, "cl/private.clh", error) &&
        gst_cl_program_append_file (context, source, "cl/quick.clh", error);
  for (guint i = 0; ok && files[i]; i++)
    ok = gst_cl_program_append_file (context, text, files[i], error);
  ok = ok && append_roles (self, source, context, text->str, error);
  g_string_append (source, text->str);
  return ok;
}

cl_kernel
gst_cl_recipe_build (const GstCLRecipe *self, GstCLContext *context, GError **error)
{
  g_autoptr (GString) source = g_string_new (NULL);
  cl_int status;

  GST_DEBUG_OBJECT (context, "building %s of %s", gst_cl_recipe_get_entry (self), get_files (self));
  if (!write_source (self, source, context, error))
    return NULL;

  gboolean has_stand_ins = strstr (source->str, STAND_IN_MARK) != NULL;
  /* The application's options, which may relax the arithmetic, are not for our own kernels. */
  g_autofree gchar *options = g_strconcat ("-w -cl-denorms-are-zero ",
      context->device->quirks & GST_CL_QUIRK_TAKES_CLANG_OPTIONS ? "-disable-llvm-passes " : "",
      has_stand_ins ? "-cl-kernel-arg-info " : "", is_built_in (self) ? "" : context->build_options,
      NULL);
  cl_program program = gst_cl_program_build (context, source->str, options, error);
  if (!program)
    return NULL;

  cl_kernel kernel = clCreateKernel (program, gst_cl_recipe_get_entry (self), &status);
  clReleaseProgram (program);
  if (gst_cl_check (status, "clCreateKernel", error) && has_stand_ins &&
      !check_no_stand_in (kernel, error))
    g_clear_pointer (&kernel, clReleaseKernel);
  return kernel;
}
