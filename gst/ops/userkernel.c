/* One kernel of a user's source: its arguments, and the groups that it runs in.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userkernel.h"

#include "gst/cl/kernel/program.h"

/* NVIDIA asks the texture unit for an image's size, which costs more than most kernels' work. A
 * launch in three dimensions says that every image has the global size. Where the names are macros
 * already, as on PoCL, they are left alone. These do not compile for an image3d_t. */
static const gchar quick_sizes[] =
    "#ifndef get_image_dim\n"
    "#define GST_CL_SIZE_(axis) ((int) get_global_size (axis))\n"
    "#define get_image_width(i) (get_work_dim () == 3 ? GST_CL_SIZE_ (0) : get_image_width (i))\n"
    "#define get_image_height(i) (get_work_dim () == 3 ? GST_CL_SIZE_ (1) : get_image_height (i))\n"
    "#define get_image_dim(i) "
    "(get_work_dim () == 3 ? (int2) (GST_CL_SIZE_ (0), GST_CL_SIZE_ (1)) : get_image_dim (i))\n"
    "#endif\n";

/* A launch that is rounded up to whole groups has work items outside the image, where OpenCL leaves
 * a write undefined. This does not compile for a read_write image. */
static const gchar guarded_writes[] =
    "static inline __attribute__ ((always_inline)) void\n"
    "gst_cl_write_inside (write_only image2d_t image, int2 at, float4 value) {\n"
    "  if (all (as_uint2 (at) < as_uint2 (get_image_dim (image))))\n"
    "    write_imagef (image, at, value);\n"
    "}\n"
    "#undef write_imagef\n"
    "#define write_imagef gst_cl_write_inside\n";

/* Drivers give a typedef's own name, so the compiler is asked what it stands for. The answer comes
 * as the group that a kernel requires. */
static gboolean
resolve_typedef (GstCLContext *context, const gchar *source, const gchar *options,
    GstCLUserArgument *argument, GError **error)
{
  static const gchar *const scalars[] = { "char", "uchar", "short", "ushort", "int", "uint", "long",
    "ulong", "float", "double" };
  static const gchar *const widths[] = { "", "2", "3", "4", "8", "16" };
  const gchar *name = argument->type_name;
  gint length = strcspn (name, " *");
  g_autoptr (GString) probe = g_string_new (source);
  size_t answer[3];

  g_string_append (probe, "\nkernel __attribute__ ((reqd_work_group_size (1");
  for (guint i = 0; i < G_N_ELEMENTS (scalars) * G_N_ELEMENTS (widths); i++) {
    const gchar *scalar = scalars[i / G_N_ELEMENTS (widths)];

    if (!g_str_equal (scalar, "double") ||
        gst_cl_device_has_extension (context->device, "cl_khr_fp64"))
      g_string_append_printf (probe, " + %u * __builtin_types_compatible_p (%.*s, %s%s)", i + 1,
          length, name, scalar, widths[i % G_N_ELEMENTS (widths)]);
  }
  g_string_append (probe, ", 1, 1))) void gst_cl_probe (global int *out) { *out = 0; }\n");

  cl_kernel kernel =
      gst_cl_program_get_kernel (context, probe->str, options, "gst_cl_probe", error);
  gboolean ok = kernel &&
      GST_CL_CALL (error, clGetKernelWorkGroupInfo, kernel, context->device->id,
          CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof answer, answer, NULL);

  g_clear_pointer (&kernel, clReleaseKernel);
  if (ok && answer[0] > 1) {
    g_autofree gchar *real = g_strconcat (scalars[(answer[0] - 2) / G_N_ELEMENTS (widths)],
        widths[(answer[0] - 2) % G_N_ELEMENTS (widths)], name + length, NULL);

    argument->type = gst_cl_type_from_name (real);
  }
  return ok;
}

static gboolean
may_be_typedef (const GstCLUserArgument *argument)
{
  return argument->type.size == 0 && argument->kind < GST_CL_TAKES_IMAGE &&
      g_regex_match_simple (
          "^(?!(sampler_t|image\\w+_t|void|half\\d*)\\b)\\w+ ?\\*?$", argument->type_name, 0, 0);
}

static gboolean
get_text (cl_kernel kernel, guint index, cl_kernel_arg_info what, gchar **text, GError **error)
{
  size_t size;

  if (!GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, what, 0, NULL, &size))
    return FALSE;
  *text = g_malloc0 (size + 1);
  return GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, what, size, *text, NULL);
}

#define GET_ARGUMENT(what, value) \
  GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, what, sizeof (value), &(value), NULL)

static gboolean
describe_argument (cl_kernel kernel, guint index, GstCLUserArgument *argument, GError **error)
{
  g_autofree gchar *name = NULL;
  cl_kernel_arg_access_qualifier access;
  cl_kernel_arg_address_qualifier address;
  cl_kernel_arg_type_qualifier qualifiers;

  if (!get_text (kernel, index, CL_KERNEL_ARG_NAME, &name, error) ||
      !get_text (kernel, index, CL_KERNEL_ARG_TYPE_NAME, &argument->type_name, error) ||
      !GET_ARGUMENT (CL_KERNEL_ARG_ACCESS_QUALIFIER, access) ||
      !GET_ARGUMENT (CL_KERNEL_ARG_ADDRESS_QUALIFIER, address) ||
      !GET_ARGUMENT (CL_KERNEL_ARG_TYPE_QUALIFIER, qualifiers))
    return FALSE;

  gboolean is_read_only = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
  argument->name = g_strdup (gst_cl_name_in_source (name));
  argument->type = gst_cl_type_from_name (argument->type_name);
  if (g_str_has_suffix (argument->type_name, "image2d_t"))
    argument->kind = is_read_only ? GST_CL_TAKES_IMAGE : GST_CL_TAKES_TARGET;
  else if (g_str_has_suffix (argument->type_name, "image3d_t") && is_read_only)
    argument->kind = GST_CL_TAKES_VOLUME;
  else if (!g_str_has_suffix (argument->type_name, "*"))
    argument->kind = GST_CL_TAKES_VALUE;
  else if (address == CL_KERNEL_ARG_ADDRESS_CONSTANT)
    argument->kind = GST_CL_TAKES_CONSTANT_POINTER;
  else if (address == CL_KERNEL_ARG_ADDRESS_LOCAL)
    argument->kind = GST_CL_TAKES_LOCAL_POINTER;
  else
    argument->kind = qualifiers & CL_KERNEL_ARG_TYPE_CONST ? GST_CL_TAKES_CONST_POINTER
                                                           : GST_CL_TAKES_GLOBAL_POINTER;
  return TRUE;
}

static gboolean
set_group (GstCLUserKernel *self, const guint chosen[2], GError **error)
{
  const size_t *required = self->built->required_group;
  size_t most = MIN (self->built->max_group_size, self->context->device->max_group_size);

  for (guint axis = 0; axis < 2; axis++)
    self->group[axis] = required[0] ? required[axis] : chosen[axis];
  if (required[2] > 1)
    return GST_CL_REFUSE (error, "The kernel \"%s\" requires groups that are %zu deep, not 1",
        self->name, required[2]);
  return self->group[0] * self->group[1] <= most ||
      GST_CL_REFUSE (error,
          "A group of %zux%zu is too large: the device runs the kernel \"%s\" with at most %zu "
          "work items in one",
          self->group[0], self->group[1], self->name, most);
}

/* Takes @handle. */
static gboolean
adopt (GstCLUserKernel *self, cl_kernel handle, GError **error)
{
  gchar name[1024] = "";
  cl_uint count;

  if (!GST_CL_CALL (
          error, clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL)) {
    clReleaseKernel (handle);
    return FALSE;
  }
  self->built = gst_cl_kernel_new (self->context, handle, name, error);
  if (!self->built ||
      !GST_CL_CALL (error, clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL))
    return FALSE;
  self->name = g_intern_string (gst_cl_name_in_source (self->built->name));
  self->n_arguments = count;
  self->arguments = g_new0 (GstCLUserArgument, count);
  return (count <= GST_CL_MAX_ARGUMENTS ||
             GST_CL_REFUSE (error, "The kernel \"%s\" has %u arguments, and may have %d",
                 self->name, count, GST_CL_MAX_ARGUMENTS)) &&
      GST_CL_CALL (error, clGetKernelWorkGroupInfo, handle, self->context->device->id,
          CL_KERNEL_LOCAL_MEM_SIZE, sizeof self->local_size, &self->local_size, NULL);
}

static GstCLUserKernel *
build (GstCLContext *context, const gchar *source, gboolean guards_writes, const gchar *options,
    const gchar *entry, const guint group[2], GError **error)
{
  g_autoptr (GstCLUserKernel) self = g_new0 (GstCLUserKernel, 1);
  g_autofree gchar *text = g_strconcat (strstr (source, "image3d_t") ? "" : quick_sizes,
      guards_writes ? guarded_writes : "", source, NULL);
  cl_kernel handle = gst_cl_program_get_kernel (context, text, options, entry, error);

  self->context = context;
  if (!handle || !adopt (self, handle, error) || !set_group (self, group, error))
    return NULL;
  for (guint i = 0; i < self->n_arguments; i++) {
    GstCLUserArgument *argument = &self->arguments[i];

    if (!describe_argument (handle, i, argument, error) ||
        (may_be_typedef (argument) && !resolve_typedef (context, text, options, argument, error)))
      return NULL;
  }
  return g_steal_pointer (&self);
}

GstCLUserKernel *
gst_cl_user_kernel_new (GstCLContext *context, const gchar *source, const gchar *options,
    const gchar *entry, const guint group[2], GError **error)
{
  gboolean guards_writes =
      (group[0] > 0 || strstr (source, "reqd_work_group_size")) && !strstr (source, "read_write");
  GstCLUserKernel *self = build (context, source, guards_writes, options, entry, group, error);

  if (!self || !guards_writes || self->group[0] > 0)
    return self;
  /* The group is another kernel's, and this one need not ask for its image's size at each write. */
  gst_cl_user_kernel_free (self);
  return build (context, source, FALSE, options, entry, group, error);
}

void
gst_cl_user_kernel_free (GstCLUserKernel *self)
{
  for (guint i = 0; i < self->n_arguments; i++) {
    g_free (self->arguments[i].name);
    g_free (self->arguments[i].type_name);
    gst_cl_device_array_clear (&self->arguments[i].array);
  }
  g_free (self->arguments);
  g_clear_pointer (&self->built, gst_cl_kernel_unref);
  g_free (self);
}

static size_t
largest_divisor (size_t number, size_t limit)
{
  while (number % limit != 0)
    limit--;
  return limit;
}

GstCLLaunch *
gst_cl_user_kernel_begin (
    const GstCLUserKernel *self, GstCLQueue *queue, const guint size[2], gboolean is_uniform)
{
  size_t items = MIN (self->built->max_group_size, 256), width = self->group[0],
         height = self->group[1];
  gboolean is_rounded = width > 0 && (size[0] % width != 0 || size[1] % height != 0);
  GstCLLaunch *launch =
      gst_cl_launch_new_for_kernel (queue, self->built, is_uniform && !is_rounded ? 3 : 2);

  /* A GPU's driver would take a strip of one row, which uses the texture cache badly. */
  if (width == 0) {
    width = largest_divisor (size[0], MIN (items, 32));
    height = largest_divisor (size[1], items / width);
    if (self->context->device->is_cpu || width * height < 64)
      return launch;
  }
  gst_cl_launch_set_group (launch, width, height);
  return launch;
}
