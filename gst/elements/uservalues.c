/* The property `params`, as an object whose own properties are its numbers.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "uservalues.h"

#include "gst/cl/base/children.h"
#include "gst/ops/params.h"
#include "properties.h"

#define NAME "params"

struct _GstCLUserValues {
  GstObject parent;
  GstCLUserSnapshot fields;
  gboolean has_changed;
};

G_DEFINE_TYPE (GstCLUserValues, gst_cl_user_values, GST_TYPE_OBJECT)

#define LOCK(self) g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self))

/* Properties belong to a class, so every instance has those of all. */
static void
ensure_property (GObjectClass *klass, const gchar *name)
{
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (g_param_spec_is_valid_name (name) && !g_object_class_find_property (klass, name))
    g_object_class_install_property (klass, 1,
        g_param_spec_double (name, NULL, "A number of `params`", -G_MAXDOUBLE, G_MAXDOUBLE, 0,
            NUMBER_FLAGS & ~G_PARAM_STATIC_STRINGS));
}

/* GObject spells the underscores of an argument's name as hyphens. */
static gchar *
field_of (const GParamSpec *spec)
{
  return g_strdelimit (g_strdup (spec->name), "-", '_');
}

static void
set_field (GstStructure **structure, const gchar *name, const GValue *value)
{
  if (!*structure)
    *structure = gst_structure_new_empty (NAME);
  gst_structure_set_value (*structure, name, value);
}

static void
copy_fields (GstStructure **to, const GstStructure *from)
{
  if (from && !*to)
    *to = gst_structure_new_empty (gst_structure_get_name (from));
  for (gint i = 0; from && i < gst_structure_n_fields (from); i++) {
    const gchar *name = gst_structure_nth_field_name (from, i);

    set_field (to, name, gst_structure_get_value (from, name));
  }
}

void
gst_cl_user_values_merge (GstCLUserValues *self, const GstStructure *more)
{
  LOCK (self);
  long double number;

  if (!more)
    gst_cl_user_snapshot_clear (&self->fields);
  copy_fields (&self->fields.all, more);
  copy_fields (&self->fields.fresh, more);
  for (gint i = 0; more && i < gst_structure_n_fields (more); i++) {
    const gchar *name = gst_structure_nth_field_name (more, i);

    if (self->fields.driven)
      gst_structure_remove_field (self->fields.driven, name);
    if (gst_cl_param_to_number (gst_structure_get_value (more, name), &number))
      ensure_property (G_OBJECT_GET_CLASS (self), name);
  }
  self->has_changed = TRUE;
}

void
gst_cl_user_values_get (GstCLUserValues *self, GValue *structure)
{
  LOCK (self);

  gst_value_set_structure (structure, self->fields.all);
}

gboolean
gst_cl_user_values_take (GstCLUserValues *self, GstCLUserSnapshot *snapshot)
{
  LOCK (self);
  gboolean has_changed = self->has_changed;

  if (!has_changed && (snapshot->all || !self->fields.all))
    return FALSE;
  gst_cl_user_snapshot_copy (snapshot, &self->fields);
  copy_fields (&snapshot->fresh, self->fields.fresh);
  gst_clear_structure (&self->fields.fresh);
  self->has_changed = FALSE;
  return TRUE;
}

void
gst_cl_user_snapshot_copy (GstCLUserSnapshot *to, const GstCLUserSnapshot *from)
{
  if (to == from)
    return;
  gst_clear_structure (&to->all);
  gst_clear_structure (&to->driven);
  copy_fields (&to->all, from->all);
  copy_fields (&to->driven, from->driven);
}

void
gst_cl_user_snapshot_clear (GstCLUserSnapshot *snapshot)
{
  gst_clear_structure (&snapshot->all);
  gst_clear_structure (&snapshot->driven);
  gst_clear_structure (&snapshot->fresh);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstCLUserValues *self = GST_CL_USER_VALUES (object);
  g_autofree gchar *name = field_of (spec);
  LOCK (self);

  set_field (&self->fields.all, name, value);
  set_field (&self->fields.driven, name, value);
  self->has_changed = TRUE;
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstCLUserValues *self = GST_CL_USER_VALUES (object);
  g_autofree gchar *name = field_of (spec);
  LOCK (self);
  const GValue *field = gst_cl_find_field (self->fields.all, name);
  long double number;

  if (field && gst_cl_param_to_number (field, &number))
    g_value_set_double (value, number);
}

static void
finalize (GObject *object)
{
  gst_cl_user_snapshot_clear (&GST_CL_USER_VALUES (object)->fields);
  G_OBJECT_CLASS (gst_cl_user_values_parent_class)->finalize (object);
}

static void
gst_cl_user_values_class_init (GstCLUserValuesClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
gst_cl_user_values_init (GstCLUserValues *self)
{
}

GstCLUserValues *
gst_cl_user_values_new (GstElement *owner)
{
  GstCLUserValues *self = g_object_new (gst_cl_user_values_get_type (), "name", NAME, NULL);

  gst_object_set_parent (GST_OBJECT (self), GST_OBJECT (owner));
  g_object_set_data (G_OBJECT (owner), G_OBJECT_TYPE_NAME (self), self);
  return self;
}

static GstChildProxyInterface pads;

static guint
get_children_count (GstChildProxy *proxy)
{
  return pads.get_children_count (proxy) + 1;
}

static GObject *
get_child_by_index (GstChildProxy *proxy, guint index)
{
  if (index != pads.get_children_count (proxy))
    return pads.get_child_by_index (proxy, index);
  return gst_object_ref (
      g_object_get_data (G_OBJECT (proxy), g_type_name (gst_cl_user_values_get_type ())));
}

void
gst_cl_user_values_proxy_init (gpointer interface, gpointer unused)
{
  GstChildProxyInterface *proxy = interface;

  gst_cl_children_init (&pads, NULL);
  proxy->get_children_count = get_children_count;
  proxy->get_child_by_index = get_child_by_index;
}
