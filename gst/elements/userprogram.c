/* What the elements that run a user's kernel share: its properties, and following their changes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "userprogram.h"

#include "element.h"

enum {
  PROP_LOCATION = GST_CL_ELEMENT_STATE_N_PROPERTIES + 1,
  PROP_CODE,
  PROP_KERNEL,
  PROP_BUILD_OPTIONS,
  PROP_GROUP_SIZE,
  PROP_SIZES,
  PROP_TEXTURES,
  PROP_RESULTS,
  PROP_PARAMS,
  PROP_SAMPLING,
  PROP_WATCH,
};

GST_CL_DEFINE_ENUM (sampling, "GstCLSampling", { FALSE, "Once for each plane", "planes" },
    { TRUE, "Once, with each frame as one RGBA image", "rgb" })

#define KEY "gst-cl-user-program"

static GstCLUserProgram *
program_of (gpointer element)
{
  return g_object_get_data (element, KEY);
}

void
gst_cl_user_program_init (GstCLUserProgram *self, GstCLElementState *state, gboolean is_transition)
{
  g_object_set_data (G_OBJECT (state->element), KEY, self);
  self->state = state;
  self->values = gst_cl_user_values_new (state->element);
  self->has_progress = self->editor.is_optional = is_transition;
  gst_cl_user_editor_init (&self->editor, state->element);
  gst_cl_result_poster_init (&self->poster, state);
}

void
gst_cl_user_program_finalize (GstCLUserProgram *self)
{
  gst_object_unparent (GST_OBJECT (self->values));
  gst_cl_user_editor_finalize (&self->editor);
  gst_cl_result_poster_finalize (&self->poster);
}

static gchar **
find_text (GstCLUserSettings *settings, guint id)
{
  gchar **texts[] = { [PROP_LOCATION] = &settings->location,
    &settings->code,
    &settings->kernel,
    &settings->build_options,
    &settings->group_size };

  return texts[id];
}

static GstStructure **
find_structure (GstCLUserSettings *settings, guint id)
{
  return id == PROP_SIZES   ? &settings->sizes
      : id == PROP_TEXTURES ? &settings->textures
                            : &settings->results;
}

static void
set_setting (GstCLUserEditor *editor, guint id, const GValue *value)
{
  GstCLUserSettings *settings = &editor->settings;

  GST_OBJECT_LOCK (editor->owner);
  if (id == PROP_WATCH) {
    editor->watch = g_value_get_boolean (value);
  } else if (id >= PROP_SIZES) {
    gst_structure_take (find_structure (settings, id), g_value_dup_boxed (value));
  } else {
    if (id <= PROP_CODE && g_value_get_string (value))
      g_clear_pointer (find_text (settings, PROP_LOCATION + PROP_CODE - id), g_free);
    g_free (*find_text (settings, id));
    *find_text (settings, id) = g_value_dup_string (value);
  }
  editor->is_edited |= id != PROP_WATCH;
  GST_OBJECT_UNLOCK (editor->owner);
}

static void
get_setting (GstCLUserEditor *editor, guint id, GValue *value)
{
  GST_OBJECT_LOCK (editor->owner);
  if (id == PROP_WATCH)
    g_value_set_boolean (value, editor->watch);
  else if (id >= PROP_SIZES)
    gst_value_set_structure (value, *find_structure (&editor->settings, id));
  else
    g_value_set_string (value, *find_text (&editor->settings, id));
  GST_OBJECT_UNLOCK (editor->owner);
}

static void
set_sampling (GstCLUserProgram *self, gboolean as_rgb)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->state->lock);

  g_atomic_int_set (&self->as_rgb, as_rgb);
  self->state->converts_if_it_must = as_rgb && self->state->uses_images;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstCLUserProgram *self = program_of (object);

  if (id <= GST_CL_ELEMENT_STATE_N_PROPERTIES)
    gst_cl_element_state_set_property (self->state, id, value);
  else if (id == PROP_PARAMS)
    gst_cl_user_values_merge (self->values, gst_value_get_structure (value));
  else if (id == PROP_SAMPLING)
    set_sampling (self, g_value_get_enum (value));
  else if (id <= GST_CL_USER_PROGRAM_LAST_PROPERTY)
    set_setting (&self->editor, id, value);
  else
    gst_cl_set_field (object, id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstCLUserProgram *self = program_of (object);

  if (id <= GST_CL_ELEMENT_STATE_N_PROPERTIES)
    gst_cl_element_state_get_property (self->state, id, value);
  else if (id == PROP_PARAMS)
    gst_cl_user_values_get (self->values, value);
  else if (id == PROP_SAMPLING)
    g_value_set_enum (value, g_atomic_int_get (&self->as_rgb));
  else if (id <= GST_CL_USER_PROGRAM_LAST_PROPERTY)
    get_setting (&self->editor, id, value);
  else
    gst_cl_get_field (object, id, value, spec);
}

void
gst_cl_user_program_install (GObjectClass *klass)
{
  GParamSpec *specs[] = {
    [PROP_LOCATION] = g_param_spec_string ("location", "location",
        "The OpenCL C file. Setting it unsets `code`", NULL, PROPERTY_FLAGS),
    g_param_spec_string ("code", "code",
        "OpenCL C, in place of a file. Setting it unsets `location`", NULL, PROPERTY_FLAGS),
    g_param_spec_string ("kernel", "kernel",
        "The kernel's name, if there are several; or those of passes, such as \"bright,blur,mix\"",
        NULL, PROPERTY_FLAGS),
    g_param_spec_string (
        "build-options", "build-options", "For the OpenCL compiler", NULL, PROPERTY_FLAGS),
    g_param_spec_string ("group-size", "group-size",
        "Of a work group, such as \"16x8\", for kernels that require none. A launch is rounded up "
        "to whole groups",
        NULL, PROPERTY_FLAGS),
    g_param_spec_boxed ("sizes", "sizes",
        "Of the images between passes, such as \"s,bright=0.25,small=64x64\"", GST_TYPE_STRUCTURE,
        PROPERTY_FLAGS),
    g_param_spec_boxed ("textures", "textures",
        "Files for the kernel's images, such as \"t,noise=noise.png,look=film.cube\"",
        GST_TYPE_STRUCTURE, PROPERTY_FLAGS),
    g_param_spec_boxed ("results", "results",
        "The lengths of the arrays that the kernel fills for the application, such as "
        "\"r,bins=256\"",
        GST_TYPE_STRUCTURE, PROPERTY_FLAGS),
    g_param_spec_boxed ("params", "params",
        "Values for the kernel's arguments, such as \"p,gain=1.5\". Fields are merged; NULL "
        "removes all",
        GST_TYPE_STRUCTURE, PROPERTY_FLAGS),
    g_param_spec_enum (
        "sampling", "sampling", "How the kernel runs", sampling_get_type (), FALSE, PROPERTY_FLAGS),
    g_param_spec_boolean ("watch", "watch",
        "Read the source and the textures again when they are saved", FALSE, PROPERTY_FLAGS),
  };

  klass->set_property = set_property;
  klass->get_property = get_property;
  for (guint id = PROP_LOCATION; id <= GST_CL_USER_PROGRAM_LAST_PROPERTY; id++)
    g_object_class_install_property (klass, id, specs[id]);
  gst_cl_result_poster_register_meta ();
}

/* Makes @effect play with @values, if they suit each other. */
static gboolean
try_pair (GstCLUserProgram *self, GstCLUserEffect *effect, const GstCLUserSnapshot *values,
    const GstCLUserOffer *offer, GError **error)
{
  GstCLUserPlan *plan = gst_cl_user_plan_new (effect, offer, values->all, values->driven, error);

  if (!plan) {
    gst_cl_user_settings_prefix_error (&effect->settings, error);
    return FALSE;
  }
  g_clear_pointer (&self->plan, gst_cl_user_plan_free);
  self->plan = plan;
  gst_cl_user_snapshot_copy (&self->good, values);
  return TRUE;
}

/* Fields are merged, so a misspelt one stays, as do those of earlier kernels. Once the stream
 * plays, a field that no argument takes counts only against the setting that brought it. */
static gboolean
check_names (GstCLUserProgram *self, GError **error)
{
  const GstStructure *names = self->has_started ? self->snapshot.fresh : self->snapshot.all;

  if ((self->plan && gst_cl_user_effect_check_params (self->plan->effect, names, NULL)) ||
      gst_cl_user_effect_check_params (self->effect, names, error))
    return TRUE;
  gst_cl_user_settings_prefix_error (&self->effect->settings, error);
  return FALSE;
}

/* @failure says why the latest effect and values do not play. */
static void
choose_pair (GstCLUserProgram *self, const GstCLUserOffer *offer, GError **failure)
{
  if (check_names (self, failure) &&
      !try_pair (self, self->effect, &self->snapshot, offer, failure) && self->plan &&
      self->plan->effect != self->effect)
    try_pair (self, self->plan->effect, &self->snapshot, offer, NULL);
}

static void
complain (GstCLUserProgram *self, const GError *failure)
{
  if (failure && g_strcmp0 (failure->message, self->complaint) != 0)
    gst_cl_user_editor_warn (&self->editor, failure);
  g_free (self->complaint);
  self->complaint = failure ? g_strdup (failure->message) : NULL;
}

static gboolean
suits (const GstCLUserPlan *plan, const GstCLUserOffer *offer)
{
  return !plan || memcmp (&plan->offer, offer, sizeof *offer) == 0;
}

static gboolean
follow_edits (GstCLUserProgram *self, const GstCLUserOffer *offer, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean is_building;

  if (!self->has_started && !gst_cl_user_editor_start (&self->editor, self->state->context, error))
    return FALSE;

  /* In this order, values that are set along with a kernel are not judged by the old one. */
  gboolean is_new = gst_cl_user_values_take (self->values, &self->snapshot);
  is_new |= gst_cl_user_editor_poll (&self->editor, &self->effect, &is_building);
  if (self->effect && (is_new || !suits (self->plan, offer))) {
    choose_pair (self, offer, &failure);
    if (failure && !self->has_started) {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
    if (!suits (self->plan, offer) &&
        !try_pair (self, self->plan->effect, &self->good, offer, error))
      return FALSE;
    if (!is_building) {
      complain (self, failure);
      gst_clear_structure (&self->snapshot.fresh);
    }
  }
  self->has_started = TRUE;
  return TRUE;
}

gboolean
gst_cl_user_program_update (
    GstCLUserProgram *self, guint n_inputs, const GstSegment *segment, GstClockTime timestamp)
{
  const GstVideoInfo *out = &self->state->src->info;
  GstCLUserOffer offer = { n_inputs, { out->width, out->height }, self->has_progress };
  g_autoptr (GError) error = NULL;
  guint64 time = 0;
  gint sign = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time_full (segment, GST_FORMAT_TIME, timestamp, &time)
      : 0;

  self->time = sign * (gdouble) time / GST_SECOND;
  if (sign > 0)
    gst_object_sync_values (GST_OBJECT (self->values), time);
  if (follow_edits (self, &offer, &error))
    return gst_cl_result_poster_check (&self->poster);
  gst_cl_element_state_post_error (self->state, error);
  return FALSE;
}

gboolean
gst_cl_user_program_is_set (GstCLUserProgram *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self->editor.owner));

  return self->plan && (self->editor.settings.location || self->editor.settings.code);
}

gboolean
gst_cl_user_program_run (GstCLUserProgram *self, GstCLUserCall call, GError **error)
{
  call.time = self->time;
  call.index = self->index++;
  return gst_cl_user_images_run (
      &self->images, self->plan, call, g_atomic_int_get (&self->as_rgb), error);
}

GstBuffer *
gst_cl_user_program_finish (GstCLUserProgram *self, GstBuffer *output, const GstSegment *segment)
{
  GArray **results = &self->images.passes.results.current;

  if (output && *results) {
    output = gst_buffer_make_writable (output);
    gst_cl_result_poster_add (&self->poster, g_steal_pointer (results), output, segment);
  }
  g_clear_pointer (results, g_array_unref);
  return output;
}

void
gst_cl_user_program_forget_previous (GstCLUserProgram *self)
{
  gst_cl_user_images_forget (&self->images);
}

void
gst_cl_user_program_stop (GstCLUserProgram *self)
{
  gst_cl_user_editor_stop (&self->editor);
  gst_cl_result_poster_stop (&self->poster);
  gst_cl_user_images_clear (&self->images);
  g_clear_pointer (&self->plan, gst_cl_user_plan_free);
  g_clear_pointer (&self->effect, gst_cl_user_effect_unref);
  g_clear_pointer (&self->complaint, g_free);
  gst_cl_user_snapshot_clear (&self->snapshot);
  gst_cl_user_snapshot_clear (&self->good);
  self->has_started = FALSE;
  self->index = 0;
}
