/* The text of a user's kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "usersource.h"

#include <gio/gio.h>

#include "gst/cl/kernel/program.h"

#define MAX_BYTES (4 << 20)
#define MAX_DEPTH 32
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Comments match too, so that a directive in one is passed over. */
#define INCLUDE_PATTERN "(?s:/\\*.*?\\*/)|//.*|^[ \\t]*#[ \\t]*include[ \\t]*\"([^\"\\n]+)\""
#define ONCE_PATTERN "^[ \\t]*#[ \\t]*pragma[ \\t]+once"

typedef struct {
  GString *source;
  GHashTable *closed; /* the paths that are being included, or that say #pragma once */
  gsize n_bytes;
  guint depth;
} Loader;

static gchar *
read_file (const gchar *path, gsize *length, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree gchar *bytes = g_malloc (MAX_BYTES + 1);

  if (!stream ||
      !g_input_stream_read_all (G_INPUT_STREAM (stream), bytes, MAX_BYTES + 1, length, NULL, error))
    return NULL;
  return g_steal_pointer (&bytes);
}

static gboolean append_file (Loader *loader, const gchar *path, GError **error);

static guint
count_lines (const gchar *text, gint length)
{
  guint count = 0;

  for (gint i = 0; i < length; i++)
    count += text[i] == '\n';
  return count;
}

/* A file that is not there is left to the compiler, which knows whether it is needed. */
static gboolean
append_text (Loader *loader, const gchar *name, const gchar *text, GError **error)
{
  g_autoptr (GRegex) directive =
      g_regex_new (INCLUDE_PATTERN, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree gchar *folder = g_path_get_dirname (name);
  g_autofree gchar *whole_folder = g_canonicalize_filename (folder, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  gint done = 0, start, end;
  guint line = 1;

  for (g_regex_match (directive, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL)) {
    g_autofree gchar *included = g_match_info_fetch (match, 1);
    g_autofree gchar *path = included ? g_canonicalize_filename (included, whole_folder) : NULL;

    if (!path || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
      continue;
    g_match_info_fetch_pos (match, 0, &start, &end);

    g_autofree gchar *before = g_strndup (text + done, start - done);
    gst_cl_program_append_text (loader->source, name, line, before);
    if (!g_hash_table_contains (loader->closed, path) && !append_file (loader, path, error))
      return FALSE;
    line += count_lines (text + done, end - done);
    done = end;
  }
  gst_cl_program_append_text (loader->source, name, line, text + done);
  return TRUE;
}

static gboolean
append_bytes (Loader *loader, const gchar *name, const gchar *bytes, gsize length, GError **error)
{
  loader->n_bytes += length + 1;
  if (loader->n_bytes > MAX_BYTES + 1 || loader->depth == MAX_DEPTH)
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "A source may have at most 4 MiB, with includes at most %d deep", MAX_DEPTH);
  if (memchr (bytes, 0, length))
    return gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "%s:%u: this line has a NUL byte, so the file is UTF-16 or is not text. Save it as UTF-8",
        name, 1 + count_lines (bytes, strlen (bytes)));

  g_autofree gchar *valid = g_utf8_make_valid (bytes, length);
  const gchar *text =
      valid + (g_str_has_prefix (valid, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  g_autofree gchar *path = g_canonicalize_filename (name, NULL);

  g_hash_table_add (loader->closed, g_strdup (path));
  loader->depth++;
  gboolean ok = append_text (loader, name, text, error);
  loader->depth--;
  if (!g_regex_match_simple (ONCE_PATTERN, text, G_REGEX_MULTILINE, 0))
    g_hash_table_remove (loader->closed, path);
  return ok;
}

static gboolean
append_file (Loader *loader, const gchar *path, GError **error)
{
  gsize length;
  g_autofree gchar *bytes = read_file (path, &length, error);

  return bytes && append_bytes (loader, path, bytes, length, error);
}

gchar *
gst_cl_user_source_load (const gchar *location, const gchar *code, GError **error)
{
  g_autoptr (GString) source = g_string_new (NULL);
  g_autoptr (GHashTable) closed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Loader loader = { source, closed };

  if (code ? !append_bytes (&loader, "code", code, strlen (code), error)
           : !append_file (&loader, location, error))
    return NULL;
  return g_strconcat (source->str, "\n", NULL);
}
