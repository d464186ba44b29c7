/* A bounded cache of what takes long to build.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "cache.h"

#include <string.h>

typedef struct {
  const guint8 *key;
  gsize size;
  guint hash;
  gpointer value; /* NULL while it is being built */
  GDestroyNotify clear;
  GList use;
} Entry;

struct _GstCLCache {
  GMutex lock;
  GCond built;
  GHashTable *entries;
  GQueue uses; /* of the built ones, the latest first */
  guint capacity;
};

static guint
hash_entry (gconstpointer entry)
{
  return ((const Entry *) entry)->hash;
}

static gboolean
equal_entries (gconstpointer first, gconstpointer second)
{
  const Entry *a = first, *b = second;

  return a->size == b->size && memcmp (a->key, b->key, a->size) == 0;
}

static void
free_entry (Entry *entry)
{
  if (entry->value)
    g_atomic_rc_box_release_full (entry->value, entry->clear);
  g_free ((gpointer) entry->key);
  g_free (entry);
}

GstCLCache *
gst_cl_cache_new (guint capacity)
{
  GstCLCache *self = g_new0 (GstCLCache, 1);

  g_mutex_init (&self->lock);
  g_cond_init (&self->built);
  self->entries = g_hash_table_new (hash_entry, equal_entries);
  self->capacity = capacity;
  return self;
}

void
gst_cl_cache_free (GstCLCache *self)
{
  while (self->uses.head)
    free_entry (g_queue_pop_head_link (&self->uses)->data);
  g_hash_table_unref (self->entries);
  g_cond_clear (&self->built);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* Ends the build of @entry, and lets go of it or of the one that it pushes out. */
static void
settle (GstCLCache *self, Entry *entry, gpointer value)
{
  Entry *unwanted = value ? NULL : entry;

  g_mutex_lock (&self->lock);
  if (value) {
    entry->value = g_atomic_rc_box_acquire (value);
    entry->use.data = entry;
    g_queue_push_head_link (&self->uses, &entry->use);
  }
  if (self->uses.length > self->capacity)
    unwanted = g_queue_pop_tail_link (&self->uses)->data;
  if (unwanted)
    g_hash_table_remove (self->entries, unwanted);
  g_cond_broadcast (&self->built);
  g_mutex_unlock (&self->lock);
  g_clear_pointer (&unwanted, free_entry);
}

gpointer
gst_cl_cache_get (GstCLCache *self, gconstpointer key, gsize size, const GstCLBuilder *builder,
    gconstpointer data, GError **error)
{
  Entry wanted = { key, size, .clear = builder->clear }, *entry;
  gpointer value = NULL;

  for (gsize i = 0; i < size; i++)
    wanted.hash = 31 * wanted.hash + wanted.key[i];

  g_mutex_lock (&self->lock);
  while ((entry = g_hash_table_lookup (self->entries, &wanted)) && !entry->value)
    g_cond_wait (&self->built, &self->lock);
  if (entry) {
    g_queue_unlink (&self->uses, &entry->use);
    g_queue_push_head_link (&self->uses, &entry->use);
    value = g_atomic_rc_box_acquire (entry->value);
  } else {
    wanted.key = g_memdup2 (key, size);
    entry = g_memdup2 (&wanted, sizeof wanted);
    g_hash_table_add (self->entries, entry);
  }
  g_mutex_unlock (&self->lock);

  if (!value) {
    value = builder->build (data, error);
    settle (self, entry, value);
  }
  return value;
}
