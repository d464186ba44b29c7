/* A user's kernel, with what each of its arguments gets.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userkernel.h"

#include "gst/cl/program.h"
#include "gst/cl/table.h"
#include "params.h"

#define REFUSE(error, ...) \
  gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS, __VA_ARGS__)

typedef enum {
  GETS_OUTPUT,
  GETS_INPUT,
  GETS_PREVIOUS,
  GETS_PARAM,
  GETS_PLANE,
  GETS_TIME,
  GETS_INDEX,
  GETS_PROGRESS,
} Role;

typedef struct {
  gchar *name, *type_name;
  cl_kernel_arg_access_qualifier access;
  cl_kernel_arg_address_qualifier address;
  GstCLType type;
  Role role;
  GstCLTable array;
} Argument;

struct _GstCLUserKernel {
  GstCLContext *context;
  cl_kernel handle;
  size_t max_group_size, required_group[3];
  gboolean has_progress;
  cl_uint n_arguments;
  Argument *arguments;
};

static gboolean
get_text (cl_kernel kernel, guint index, cl_kernel_arg_info what, gchar **text, GError **error)
{
  size_t size;

  if (!GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, what, 0, NULL, &size))
    return FALSE;
  *text = g_malloc0 (size + 1);
  return GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, what, size, *text, NULL);
}

static gboolean
describe_argument (cl_kernel kernel, guint index, Argument *argument, GError **error)
{
  if (!get_text (kernel, index, CL_KERNEL_ARG_NAME, &argument->name, error) ||
      !get_text (kernel, index, CL_KERNEL_ARG_TYPE_NAME, &argument->type_name, error))
    return FALSE;
  argument->type = gst_cl_type_from_name (argument->type_name);
  return GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER,
             sizeof argument->access, &argument->access, NULL) &&
      GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
          sizeof argument->address, &argument->address, NULL);
}

/* NVIDIA asks the texture unit for an image's size, which costs more than most kernels' work. A
 * launch in three dimensions says that every image has the global size. Where the names are macros
 * already, as on PoCL, they are left alone. */
static const gchar quick_sizes[] =
    "#ifndef get_image_dim\n"
    "#define GST_CL_SIZE_(axis) ((int) get_global_size (axis))\n"
    "#define get_image_width(i) (get_work_dim () == 3 ? GST_CL_SIZE_ (0) : get_image_width (i))\n"
    "#define get_image_height(i) (get_work_dim () == 3 ? GST_CL_SIZE_ (1) : get_image_height (i))\n"
    "#define get_image_dim(i) "
    "(get_work_dim () == 3 ? (int2) (GST_CL_SIZE_ (0), GST_CL_SIZE_ (1)) : get_image_dim (i))\n"
    "#endif\n";

GstCLUserKernel *
gst_cl_user_kernel_new (GstCLContext *context, const gchar *source, const gchar *options,
    const gchar *entry, gboolean has_progress, GError **error)
{
  g_autoptr (GstCLUserKernel) self = g_new0 (GstCLUserKernel, 1);
  cl_device_id device = context->device->id;
  cl_uint count;

  self->context = context;
  self->has_progress = has_progress;
  if (!context->device->has_images) {
    (void) REFUSE (error,
        "The device has no images, which users' kernels work on. Choose another with the property "
        "\"device\"");
    return NULL;
  }
  g_autofree gchar *text = g_strconcat (quick_sizes, source, NULL);
  self->handle = gst_cl_program_get_kernel (context, text, options, entry, error);
  if (!self->handle ||
      !GST_CL_CALL (
          error, clGetKernelInfo, self->handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL) ||
      !GST_CL_CALL (error, clGetKernelWorkGroupInfo, self->handle, device,
          CL_KERNEL_WORK_GROUP_SIZE, sizeof self->max_group_size, &self->max_group_size, NULL) ||
      !GST_CL_CALL (error, clGetKernelWorkGroupInfo, self->handle, device,
          CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof self->required_group, self->required_group,
          NULL))
    return NULL;

  self->n_arguments = count;
  self->arguments = g_new0 (Argument, count);
  for (guint i = 0; i < count; i++) {
    if (!describe_argument (self->handle, i, &self->arguments[i], error))
      return NULL;
  }
  return g_steal_pointer (&self);
}

void
gst_cl_user_kernel_free (GstCLUserKernel *self)
{
  for (guint i = 0; i < self->n_arguments; i++) {
    g_free (self->arguments[i].name);
    g_free (self->arguments[i].type_name);
    gst_cl_table_clear (&self->arguments[i].array);
  }
  g_free (self->arguments);
  g_clear_pointer (&self->handle, clReleaseKernel);
  g_free (self);
}

static guint
count_role (const GstCLUserKernel *self, guint n_arguments, Role role)
{
  guint count = 0;

  for (guint i = 0; i < n_arguments; i++)
    count += self->arguments[i].role == role;
  return count;
}

gboolean
gst_cl_user_kernel_takes_previous (const GstCLUserKernel *self)
{
  return count_role (self, self->n_arguments, GETS_PREVIOUS) > 0;
}

static gboolean
bind_image (GstCLUserKernel *self, guint index, guint n_inputs, GError **error)
{
  Argument *argument = &self->arguments[index];

  if (argument->access != CL_KERNEL_ARG_ACCESS_READ_ONLY) {
    argument->role = GETS_OUTPUT;
    return count_role (self, index, GETS_OUTPUT) == 0 || REFUSE (error, "there is only one output");
  }
  argument->role = g_str_equal (argument->name, "previous") ? GETS_PREVIOUS : GETS_INPUT;
  return (argument->role == GETS_INPUT ? count_role (self, index, GETS_INPUT) : 0) < n_inputs ||
      REFUSE (error, "the element has %u %s", n_inputs, n_inputs == 1 ? "input" : "inputs");
}

static gboolean
bind_param (GstCLUserKernel *self, guint index, const GValue *value, GError **error)
{
  Argument *argument = &self->arguments[index];
  GstCLTable *array = &argument->array;

  argument->role = GETS_PARAM;
  if (argument->type.size == 0 ||
      (argument->type.is_pointer && argument->address != CL_KERNEL_ARG_ADDRESS_CONSTANT))
    return REFUSE (
        error, "\"params\" gives only scalars, vectors and arrays for a constant pointer");

  g_autoptr (GBytes) bytes = gst_cl_param_to_bytes (value, &argument->type, error);
  if (!bytes)
    return FALSE;

  gsize size;
  gconstpointer data = g_bytes_get_data (bytes, &size);
  if (!argument->type.is_pointer)
    return GST_CL_CALL (error, clSetKernelArg, self->handle, index, size, data);
  return gst_cl_table_set (array, self->context, data, size, error) &&
      GST_CL_CALL (error, clSetKernelArg, self->handle, index, sizeof (cl_mem), &array->buffer);
}

static gboolean
bind_argument (
    GstCLUserKernel *self, guint index, const GstStructure *params, guint n_inputs, GError **error)
{
  Argument *argument = &self->arguments[index];
  const GValue *value = params ? gst_structure_get_value (params, argument->name) : NULL;
  gboolean is_scalar = argument->type.width == 1 && !argument->type.is_pointer;
  gboolean is_float = is_scalar && argument->type.is_float, is_integer = is_scalar && !is_float;

  if (value)
    return bind_param (self, index, value, error);
  if (g_str_has_suffix (argument->type_name, "image2d_t"))
    return bind_image (self, index, n_inputs, error);

  if (is_integer && g_str_equal (argument->name, "plane"))
    argument->role = GETS_PLANE;
  else if (is_float && g_str_equal (argument->name, "time"))
    argument->role = GETS_TIME;
  else if (is_integer && (index == 1 || g_str_equal (argument->name, "index")))
    argument->role = GETS_INDEX;
  else if (is_float && index == 3 && self->has_progress)
    argument->role = GETS_PROGRESS;
  else
    return REFUSE (error,
        "nothing gives it a value. It is not in \"params\", and it is not an image2d_t, int plane, "
        "float time or int index");
  return TRUE;
}

static gboolean
check_params (const GstCLUserKernel *self, const GstStructure *params, GError **error)
{
  for (gint field = 0; params && field < gst_structure_n_fields (params); field++) {
    const gchar *name = gst_structure_nth_field_name (params, field);
    g_autoptr (GString) list = g_string_new (NULL);
    gboolean found = FALSE;

    for (guint i = 0; i < self->n_arguments && !found; i++) {
      found = g_str_equal (name, self->arguments[i].name);
      g_string_append_printf (
          list, "%s%s %s", i ? ", " : "", self->arguments[i].type_name, self->arguments[i].name);
    }
    if (!found)
      return REFUSE (error, "\"params\" has \"%s\", but the kernel takes (%s)", name, list->str);
  }
  return TRUE;
}

gboolean
gst_cl_user_kernel_bind (
    GstCLUserKernel *self, const GstStructure *params, guint n_inputs, GError **error)
{
  gchar name[256] = "";

  if (!check_params (self, params, error))
    return FALSE;
  for (guint i = 0; i < self->n_arguments; i++) {
    if (!bind_argument (self, i, params, n_inputs, error)) {
      g_prefix_error (error,
          "The argument \"%s %s\" cannot be bound: ", self->arguments[i].type_name,
          self->arguments[i].name);
      return FALSE;
    }
  }
  if (count_role (self, self->n_arguments, GETS_OUTPUT) > 0)
    return TRUE;
  clGetKernelInfo (self->handle, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  return REFUSE (error, "The kernel \"%s\" needs a write_only image2d_t for its output", name);
}

static gboolean
set_arguments (GstCLUserKernel *self, const GstCLUserCall *call, guint plane, GError **error)
{
  const GstCLFrame *const *input = call->inputs;
  const long double numbers[] = { [GETS_PLANE] = plane, call->time, call->index, call->progress };
  gboolean ok = TRUE;

  for (guint i = 0; ok && i < self->n_arguments; i++) {
    const Argument *argument = &self->arguments[i];
    Role role = argument->role;
    guint64 scalar;

    if (role < GETS_PARAM) {
      const GstCLFrame *frame = role == GETS_OUTPUT ? call->output
          : role == GETS_INPUT                      ? *input++
                                                    : call->previous;

      ok = GST_CL_CALL (
          error, clSetKernelArg, self->handle, i, sizeof (cl_mem), &frame->planes[plane]);
    } else if (role > GETS_PARAM) {
      gst_cl_type_write (&argument->type, numbers[role], &scalar);
      ok = GST_CL_CALL (error, clSetKernelArg, self->handle, i, argument->type.size, &scalar);
    }
  }
  return ok;
}

static size_t
largest_divisor (size_t number, size_t limit)
{
  while (number % limit != 0)
    limit--;
  return limit;
}

/* A GPU's driver would take a strip of one row, which uses the texture cache badly. */
static const size_t *
choose_group (const GstCLUserKernel *self, const size_t size[2], size_t group[2])
{
  size_t items = MIN (self->max_group_size, 256);

  if (self->required_group[0])
    return self->required_group;
  group[0] = largest_divisor (size[0], MIN (items, 32));
  group[1] = largest_divisor (size[1], items / group[0]);
  return self->context->device->is_cpu || group[0] * group[1] < 64 ? NULL : group;
}

static gboolean
inputs_have_size (const GstCLUserCall *call, guint plane, const size_t size[2])
{
  for (guint i = 0; i < call->n_inputs; i++) {
    const GstCLFrame *in = call->inputs[i];

    if ((size_t) gst_cl_layout_width (&in->layout, plane, in->info.width) != size[0] ||
        (size_t) gst_cl_layout_height (&in->layout, plane, in->info.height) != size[1])
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_user_kernel_run (GstCLUserKernel *self, const GstCLUserCall *call, GError **error)
{
  const GstCLFrame *out = call->output;
  GstCLQueue *queue = gst_cl_context_drain (self->context);

  for (guint p = 0; p < out->layout.n_planes; p++) {
    size_t group[3] = { 1, 1, 1 },
           size[3] = { gst_cl_layout_width (&out->layout, p, out->info.width),
             gst_cl_layout_height (&out->layout, p, out->info.height), 1 };

    if (!set_arguments (self, call, p, error) ||
        !GST_CL_ENQUEUE (error, clEnqueueNDRangeKernel, queue, self->handle,
            inputs_have_size (call, p, size) ? 3 : 2, NULL, size, choose_group (self, size, group),
            0, NULL, NULL))
      return FALSE;
  }
  return TRUE;
}
