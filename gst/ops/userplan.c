/* What each argument of each pass of an effect gets.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userplan.h"

#include <math.h>

#include "usersizes.h"
#include "userwiring.h"

#define MAX_RESULT_BYTES (256 << 20)

gboolean
gst_cl_user_plan_blame (
    const GstCLUserPlan *self, const GstCLUserPass *pass, guint index, GError **error)
{
  const GstCLUserArgument *argument = &pass->kernel->arguments[index];

  g_prefix_error (error, "The argument \"%s %s\"%s%s cannot be bound: ", argument->type_name,
      argument->name, self->n_passes > 1 ? " of " : "",
      self->n_passes > 1 ? pass->kernel->name : "");
  return FALSE;
}

static gboolean
bind_param (const GstCLUserPlan *self, const GstCLUserArgument *argument, GstCLBinding *binding,
    const GValue *value, gboolean rounds, GError **error)
{
  cl_ulong most = self->effect->max_constant_size;
  GValue whole = G_VALUE_INIT;

  if (argument->type.size == 0)
    return GST_CL_REFUSE (error, "\"params\" gives only scalars, vectors and arrays of them");
  if (rounds && !argument->type.is_float) {
    g_value_set_double (g_value_init (&whole, G_TYPE_DOUBLE), round (g_value_get_double (value)));
    value = &whole;
  }
  binding->role = argument->type.is_pointer ? GST_CL_GETS_ARRAY : GST_CL_GETS_VALUE;
  binding->bytes = gst_cl_param_to_bytes (value, &argument->type, error);
  return binding->bytes &&
      (argument->kind != GST_CL_TAKES_CONSTANT_POINTER ||
          g_bytes_get_size (binding->bytes) <= most ||
          GST_CL_REFUSE (error,
              "the device has %" G_GUINT64_FORMAT " bytes of constant memory. Make it global const",
              (guint64) most));
}

static gboolean
bind_result (GstCLUserPlan *self, const GstCLUserArgument *argument, GstCLBinding *binding,
    const GValue *count, GError **error)
{
  GstCLResultShape shape = { g_intern_string (argument->name), argument->type };

  binding->role = GST_CL_GETS_RESULT;
  if (g_str_equal (shape.name, "timestamp"))
    return GST_CL_REFUSE (error, "the message that carries results has a field of that name");
  if (!gst_cl_user_size_of_array (count, &shape.type,
          argument->kind == GST_CL_TAKES_CONSTANT_POINTER ? self->effect->max_constant_size
                                                          : MAX_RESULT_BYTES,
          &shape.count, error))
    return FALSE;

  for (binding->number = 0; binding->number < self->results->len; binding->number++) {
    const GstCLResultShape *known =
        &g_array_index (self->results, GstCLResultShape, binding->number);

    if (known->name == shape.name)
      return memcmp (&known->type, &shape.type, sizeof shape.type) == 0 ||
          GST_CL_REFUSE (error, "an earlier pass gives that result another type");
  }
  g_array_append_val (self->results, shape);
  return self->results->len <= GST_CL_MAX_RESULTS ||
      GST_CL_REFUSE (error, "there may be at most %d results", GST_CL_MAX_RESULTS);
}

/* Unless `sizes` says more, it has an element for each work item of a group. */
static gboolean
bind_local (const GstCLUserPlan *self, const GstCLUserKernel *kernel,
    const GstCLUserArgument *argument, GstCLBinding *binding, GError **error)
{
  const GValue *given = gst_cl_find_field (self->effect->settings.sizes, argument->name);
  GValue items = G_VALUE_INIT;
  guint count;

  if (!given && kernel->group[0] == 0)
    return GST_CL_REFUSE (error, "its length needs \"group-size\", or a field in \"sizes\"");
  g_value_set_uint (g_value_init (&items, G_TYPE_UINT), kernel->group[0] * kernel->group[1]);
  if (!gst_cl_user_size_of_array (
          given ? given : &items, &argument->type, self->effect->max_local_size, &count, error))
    return FALSE;
  *binding =
      (GstCLBinding){ GST_CL_GETS_LOCAL_MEMORY, count * gst_cl_type_get_pitch (&argument->type) };
  return TRUE;
}

static gboolean
bind_number (const GstCLUserPlan *self, const GstCLUserArgument *argument, guint index,
    GstCLBinding *binding, GError **error)
{
  gboolean is_scalar = argument->type.width == 1;
  gboolean is_float = is_scalar && argument->type.is_float, is_integer = is_scalar && !is_float;

  if (is_integer && g_str_equal (argument->name, "plane"))
    binding->role = GST_CL_GETS_PLANE;
  else if (is_float && g_str_equal (argument->name, "time"))
    binding->role = GST_CL_GETS_TIME;
  else if (is_integer && (index == 1 || g_str_equal (argument->name, "index")))
    binding->role = GST_CL_GETS_INDEX;
  else if (is_float && index == 3 && self->offer.has_progress)
    binding->role = GST_CL_GETS_PROGRESS;
  else
    return GST_CL_REFUSE (error,
        "nothing gives it a value. It is not in \"params\", and it is not an image2d_t, int plane, "
        "float time or int index");
  return TRUE;
}

static gboolean
bind_argument (GstCLUserPlan *self, const GstCLUserPass *pass, guint index,
    const GstStructure *params, const GstStructure *to_round, GError **error)
{
  const GstCLUserArgument *argument = &pass->kernel->arguments[index];
  GstCLBinding *binding = &pass->bindings[index];
  const GValue *value = gst_cl_find_field (params, argument->name);
  const GValue *count = gst_cl_find_field (self->effect->settings.results, argument->name);

  if (argument->kind >= GST_CL_TAKES_IMAGE)
    return TRUE;
  if (argument->kind == GST_CL_TAKES_LOCAL_POINTER)
    return bind_local (self, pass->kernel, argument, binding, error);
  if (count && argument->kind != GST_CL_TAKES_VALUE)
    return bind_result (self, argument, binding, count, error);
  if (argument->kind == GST_CL_TAKES_GLOBAL_POINTER)
    return GST_CL_REFUSE (
        error, "it is not in \"results\". For an array from \"params\", make it global const");
  if (value)
    return bind_param (self, argument, binding, value,
        gst_cl_find_field (to_round, argument->name) != NULL, error);
  return argument->kind == GST_CL_TAKES_VALUE ? bind_number (self, argument, index, binding, error)
                                              : GST_CL_REFUSE (error, "it is not in \"params\"");
}

static gboolean
bind_pass (GstCLUserPlan *self, const GstCLUserPass *pass, const GstStructure *params,
    const GstStructure *to_round, GError **error)
{
  guint64 local_size = pass->kernel->local_size, most = self->effect->max_local_size;

  for (guint i = 0; i < pass->kernel->n_arguments; i++) {
    const GstCLBinding *binding = &pass->bindings[i];

    if (!bind_argument (self, pass, i, params, to_round, error))
      return gst_cl_user_plan_blame (self, pass, i, error);
    self->roles |= 1u << binding->role;
    local_size += binding->role == GST_CL_GETS_LOCAL_MEMORY ? binding->number : 0;
  }
  return local_size <= most ||
      GST_CL_REFUSE (error,
          "The kernel \"%s\" needs %" G_GUINT64_FORMAT " bytes of local memory, and the device has "
          "%" G_GUINT64_FORMAT,
          pass->kernel->name, local_size, most);
}

static gboolean
bind (GstCLUserPlan *self, const GstStructure *params, const GstStructure *to_round, GError **error)
{
  if (!gst_cl_user_plan_wire (self, error))
    return FALSE;
  for (guint p = 0; p < self->n_passes; p++) {
    if (!bind_pass (self, &self->passes[p], params, to_round, error))
      return FALSE;
  }
  return gst_cl_user_plan_has (self, GST_CL_GETS_OUTPUT) ||
      (self->results->len > 0 && self->offer.n_inputs > 0) ||
      GST_CL_REFUSE (error, "The kernel \"%s\" needs a write_only image2d_t for its output",
          self->passes[self->n_passes - 1].kernel->name);
}

GstCLUserPlan *
gst_cl_user_plan_new (GstCLUserEffect *effect, const GstCLUserOffer *offer,
    const GstStructure *params, const GstStructure *to_round, GError **error)
{
  g_autoptr (GstCLUserPlan) self = g_new0 (GstCLUserPlan, 1);

  self->effect = gst_cl_user_effect_ref (effect);
  self->offer = *offer;
  self->results = g_array_new (FALSE, FALSE, sizeof (GstCLResultShape));
  self->n_passes = effect->kernels->len;
  for (guint p = 0; p < self->n_passes; p++) {
    self->passes[p].kernel = effect->kernels->pdata[p];
    self->passes[p].bindings = g_new0 (GstCLBinding, self->passes[p].kernel->n_arguments);
  }
  return bind (self, params, to_round, error) ? g_steal_pointer (&self) : NULL;
}

void
gst_cl_user_plan_free (GstCLUserPlan *self)
{
  for (guint p = 0; p < self->n_passes; p++) {
    for (guint i = 0; i < self->passes[p].kernel->n_arguments; i++)
      g_bytes_unref (self->passes[p].bindings[i].bytes);
    g_free (self->passes[p].bindings);
  }
  g_array_unref (self->results);
  gst_cl_user_effect_unref (self->effect);
  g_free (self);
}
