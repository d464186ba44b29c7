/* Keeping the imports of buffers that come back in a new GstMemory.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "recentimports.h"

/* More than a decoder has. */
#define MAX_ENTRIES 64

typedef struct {
  guint64 key, serial;
  GstCLImport *kept;
} Entry;

static void
entry_free (gpointer data)
{
  g_autofree Entry *entry = data;

  g_clear_pointer (&entry->kept, gst_cl_import_unref);
}

static gint
compare_key (gconstpointer entry, gconstpointer import)
{
  return ((const Entry *) entry)->key != ((const GstCLImport *) import)->key;
}

void
gst_cl_recent_imports_note (GstCLRecentImports *self, GstCLImport *import, gboolean comes_back)
{
  GList *link = g_queue_find_custom (&self->entries, import, compare_key);
  Entry *entry =
      link ? link->data : g_memdup2 (&(Entry){ import->key, import->serial }, sizeof (Entry));

  if (link)
    g_queue_delete_link (&self->entries, link);
  g_queue_push_head (&self->entries, entry);
  if (!entry->kept && (comes_back || entry->serial != import->serial))
    entry->kept = gst_cl_import_ref (import);
  if (self->entries.length > MAX_ENTRIES)
    entry_free (g_queue_pop_tail (&self->entries));
}

void
gst_cl_recent_imports_clear (GstCLRecentImports *self)
{
  g_queue_clear_full (&self->entries, entry_free);
}
