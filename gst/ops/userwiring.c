/* Which image each image argument of an effect gets, by its name.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userwiring.h"

#include "usersizes.h"

#define PREVIOUS "previous"
#define PREVIOUS_OUTPUT "previous_output"
#define SCRATCH_TEXEL_SIZE 16

static gboolean
set_size (GstCLUserPlan *self, GstCLUserPass *pass, const gchar *target, GError **error)
{
  const GstStructure *sizes = self->effect->settings.sizes;
  const GValue *by_image = pass->scratch ? gst_cl_find_field (sizes, target) : NULL;
  const GValue *by_pass = gst_cl_find_field (sizes, pass->kernel->name);
  const GValue *value = by_image ? by_image : by_pass;

  if (target && !pass->scratch)
    return (self->n_passes > 1 ? !by_pass : !by_pass && !gst_cl_find_field (sizes, target)) ||
        GST_CL_REFUSE (error, "it writes the output, whose size comes from downstream's caps");
  if (pass->scratch)
    memcpy (pass->size, self->offer.size, sizeof pass->size);
  if (value && !gst_cl_user_size_of_image (value, self->offer.size, pass->size, error))
    return FALSE;
  return !pass->scratch ||
      (guint64) pass->size[0] * pass->size[1] * SCRATCH_TEXEL_SIZE <=
      self->effect->max_object_size ||
      GST_CL_REFUSE (
          error, "the device cannot hold %ux%u floats in one image", pass->size[0], pass->size[1]);
}

static gboolean
bind_target (GstCLUserPlan *self, guint p, GError **error)
{
  GstCLUserPass *pass = &self->passes[p];
  gboolean is_last = p == self->n_passes - 1;
  const gchar *target = NULL;

  for (guint i = 0; i < pass->kernel->n_arguments; i++) {
    if (pass->kernel->arguments[i].kind != GST_CL_TAKES_TARGET)
      continue;
    if (target) {
      (void) GST_CL_REFUSE (error, "a kernel writes only one image");
      return gst_cl_user_plan_blame (self, pass, i, error);
    }
    target = pass->kernel->arguments[i].name;
    pass->bindings[i] = (GstCLBinding){ is_last ? GST_CL_GETS_OUTPUT : GST_CL_GETS_SCRATCH, p };
  }
  pass->scratch = is_last ? NULL : target;
  if (set_size (self, pass, target, error))
    return TRUE;
  g_prefix_error (error, "The pass \"%s\"%s%s%s cannot have its size: ", pass->kernel->name,
      target ? " with the image \"" : "", target ? target : "", target ? "\"" : "");
  return FALSE;
}

/* The last pass before @end whose scratch image goes by @name, or -1. */
static gint
find_writer (const GstCLUserPlan *self, const gchar *name, guint end)
{
  gint p = end;

  while (--p >= 0) {
    const GstCLUserPass *pass = &self->passes[p];

    if (pass->scratch &&
        (g_str_equal (pass->scratch, name) || g_str_equal (pass->kernel->name, name)))
      break;
  }
  return p;
}

/* FALSE if @name, as the pass @p reads it, is no scratch image. */
static gboolean
bind_scratch (GstCLUserPlan *self, guint p, const gchar *name, GstCLBinding *binding)
{
  gint now = find_writer (self, name, p), before = find_writer (self, name, self->n_passes);

  if (before < 0 && g_str_has_prefix (name, PREVIOUS "_") && !g_str_equal (name, PREVIOUS_OUTPUT))
    before = find_writer (self, name + strlen (PREVIOUS "_"), self->n_passes);
  if (now >= 0) {
    *binding = (GstCLBinding){ GST_CL_GETS_SCRATCH, now };
  } else if (before >= 0) {
    *binding = (GstCLBinding){ GST_CL_GETS_PREVIOUS_SCRATCH, before };
    self->passes[before].is_remembered = TRUE;
  }
  return before >= 0;
}

/* What is neither a texture nor a scratch image gets the number of its name in @names, for now. */
static gboolean
bind_source (GstCLUserPlan *self, guint p, guint index, GPtrArray *names, GError **error)
{
  const GstCLUserArgument *argument = &self->passes[p].kernel->arguments[index];
  GstCLTexture *texture = g_hash_table_lookup (self->effect->textures, argument->name);
  GstCLBinding *binding = &self->passes[p].bindings[index];
  gboolean is_3d = argument->kind == GST_CL_TAKES_VOLUME;

  if (texture) {
    *binding = (GstCLBinding){ GST_CL_GETS_TEXTURE, .texture = texture };
    return texture->is_3d == is_3d ||
        GST_CL_REFUSE (error, "its file is for an %s", is_3d ? "image2d_t" : "image3d_t");
  }
  if (is_3d)
    return GST_CL_REFUSE (error, "it is not in \"textures\"");
  if (bind_scratch (self, p, argument->name, binding))
    return TRUE;
  binding->role = GST_CL_GETS_INPUT;
  if (!g_ptr_array_find_with_equal_func (names, argument->name, g_str_equal, &binding->number)) {
    binding->number = names->len;
    g_ptr_array_add (names, argument->name);
  }
  return TRUE;
}

/* A special name is an input like any other while one is left to fill it. But a sole input is not
 * left over beside `previous`, which is made of it. */
static void
share_out_inputs (const GstCLUserPlan *self, GPtrArray *names, GstCLBinding *bindings)
{
  guint n_inputs = self->offer.n_inputs, count = names->len, index;

  for (guint i = 0; i < names->len; i++)
    bindings[i].role = GST_CL_GETS_INPUT;
  if (g_ptr_array_find_with_equal_func (names, PREVIOUS, g_str_equal, &index) &&
      (count > n_inputs || n_inputs == 1) && n_inputs > 0) {
    bindings[index].role = GST_CL_GETS_PREVIOUS;
    count--;
  }
  if (g_ptr_array_find_with_equal_func (names, PREVIOUS_OUTPUT, g_str_equal, &index) &&
      count > n_inputs)
    bindings[index].role = GST_CL_GETS_PREVIOUS_OUTPUT;

  count = 0;
  for (guint i = 0; i < names->len; i++)
    bindings[i].number = bindings[i].role == GST_CL_GETS_INPUT ? count++ : 0;
}

static gboolean
refuse_input (
    const GstCLUserPlan *self, GPtrArray *names, const GstCLBinding *shares, GError **error)
{
  g_autoptr (GString) taken = g_string_new (NULL);
  guint n_inputs = self->offer.n_inputs;

  for (guint i = 0; i < names->len; i++) {
    if (shares[i].role == GST_CL_GETS_INPUT && shares[i].number < n_inputs)
      g_string_append_printf (taken, ", \"%s\"", (const gchar *) names->pdata[i]);
  }
  return GST_CL_REFUSE (error,
      "no pass writes it, it is not in \"textures\", and the element has %u %s%s", n_inputs,
      n_inputs == 1 ? "input" : "inputs", taken->str);
}

static gboolean
bind_inputs (GstCLUserPlan *self, GPtrArray *names, GError **error)
{
  g_autofree GstCLBinding *shares = g_new0 (GstCLBinding, names->len + 1);

  share_out_inputs (self, names, shares);
  for (const GstCLUserPass *pass = self->passes; pass < self->passes + self->n_passes; pass++) {
    for (guint i = 0; i < pass->kernel->n_arguments; i++) {
      GstCLBinding *binding = &pass->bindings[i];

      if (binding->role == GST_CL_GETS_INPUT)
        *binding = shares[binding->number];
      if (binding->role == GST_CL_GETS_INPUT && binding->number >= self->offer.n_inputs)
        return refuse_input (self, names, shares, error) ||
            gst_cl_user_plan_blame (self, pass, i, error);
    }
  }
  return TRUE;
}

/* An image that nothing reads is the sign of a reader that takes the input in its place. */
static gboolean
check_is_read (const GstCLUserPlan *self, guint writer, GError **error)
{
  const GstCLUserPass *pass = &self->passes[writer];

  if (!pass->scratch || pass->is_remembered)
    return TRUE;
  for (guint p = writer + 1; p < self->n_passes; p++) {
    for (guint i = 0; i < self->passes[p].kernel->n_arguments; i++) {
      const GstCLBinding *binding = &self->passes[p].bindings[i];

      if (binding->role == GST_CL_GETS_SCRATCH && binding->number == writer)
        return TRUE;
    }
  }
  return GST_CL_REFUSE (error,
      "No pass reads the image \"%s\" of the pass \"%s\". Give a read_only image2d_t either name",
      pass->scratch, pass->kernel->name);
}

gboolean
gst_cl_user_plan_wire (GstCLUserPlan *self, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  gboolean ok = TRUE;

  for (guint p = 0; ok && p < self->n_passes; p++)
    ok = bind_target (self, p, error);
  for (guint p = 0; ok && p < self->n_passes; p++) {
    const GstCLUserKernel *kernel = self->passes[p].kernel;

    for (guint i = 0; ok && i < kernel->n_arguments; i++) {
      GstCLArgumentKind kind = kernel->arguments[i].kind;

      if (kind == GST_CL_TAKES_IMAGE || kind == GST_CL_TAKES_VOLUME)
        ok = bind_source (self, p, i, names, error) ||
            gst_cl_user_plan_blame (self, &self->passes[p], i, error);
    }
  }
  ok = ok && bind_inputs (self, names, error);
  for (guint p = 0; ok && p < self->n_passes; p++)
    ok = check_is_read (self, p, error);
  return ok;
}
