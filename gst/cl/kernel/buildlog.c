/* Saying why a source did not build.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "buildlog.h"

#define MAX_LOG_BYTES 8000

/* Appends "file:line:" for the line @wanted of the whole source. */
static void
append_place (GString *log, GStrv lines, gint wanted)
{
  gint at = wanted - 1;
  gchar *rest = NULL;

  while (--at >= 0 && !(g_str_has_prefix (lines[at], "#line ") && strchr (lines[at], '"')))
    continue;

  gint first = at < 0 ? 1 : g_ascii_strtoll (lines[at] + strlen ("#line "), &rest, 10);
  g_autofree gchar *name = g_strdup (rest);
  g_autofree gchar *file = g_strcompress (name ? g_strdelimit (name, "\"", ' ') : "<kernel>");
  g_string_append_printf (log, "%s:%d:", g_strstrip (file), first + wanted - at - 2);
}

static gboolean
name_line (const GMatchInfo *match, GString *log, gpointer lines)
{
  g_autofree gchar *number = g_match_info_fetch (match, 1);

  append_place (log, lines, MIN (g_ascii_strtoll (number, NULL, 10), g_strv_length (lines)));
  return FALSE;
}

static gchar *
describe_character (gunichar character)
{
  gchar text[8] = "";

  if (character == 0xfffd)
    return g_strdup ("a byte that is not UTF-8");
  g_unichar_to_utf8 (character, text);
  switch (g_unichar_type (character)) {
    case G_UNICODE_SPACE_SEPARATOR:
      return g_strdup_printf (
          "a %s space (U+%04X)", character == 0xa0 ? "no-break" : "typographic", character);
    case G_UNICODE_INITIAL_PUNCTUATION:
    case G_UNICODE_FINAL_PUNCTUATION:
      return g_strdup_printf ("the curly quote %s (U+%04X)", text, character);
    case G_UNICODE_FORMAT:
      return g_strdup_printf ("an invisible character (U+%04X)", character);
    default:
      return g_strdup_printf ("the character %s (U+%04X)", text, character);
  }
}

/* Such characters come with code that is pasted from a web page, and look like the right ones. */
static void
append_foreign_character (GString *log, const gchar *source, GStrv lines)
{
  g_autoptr (GRegex) foreign =
      g_regex_new (GST_CL_PASS_OVER_COMMENTS "[\\x80-\\xff]", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  gint start, line = 1;

  if (!g_regex_match (foreign, source, 0, &match))
    return;
  g_match_info_fetch_pos (match, 0, &start, NULL);
  for (gint i = 0; i < start; i++)
    line += source[i] == '\n';

  g_autofree gchar *character = describe_character (g_utf8_get_char (source + start));
  append_place (log, lines, line);
  g_string_append_printf (log, " this line has %s. Type it again in ASCII.\n", character);
}

gchar *
gst_cl_build_log_get (GstCLContext *context, cl_program program, const gchar *source)
{
  /* NVIDIA's compiler ignores #line. */
  g_autoptr (GRegex) unnamed = g_regex_new ("^<kernel>:([0-9]+):", G_REGEX_MULTILINE, 0, NULL);
  g_autofree gchar *valid_source = g_utf8_make_valid (source, -1);
  g_auto (GStrv) lines = g_strsplit (valid_source, "\n", -1);
  GString *log = g_string_new (NULL);
  size_t size = 0;

  clGetProgramBuildInfo (program, context->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree gchar *bytes = g_malloc0 (size + 1);
  clGetProgramBuildInfo (program, context->device->id, CL_PROGRAM_BUILD_LOG, size, bytes, NULL);
  bytes[MIN (size, MAX_LOG_BYTES)] = 0;

  g_autofree gchar *text = g_utf8_make_valid (g_strstrip (bytes), -1);
  g_autofree gchar *named = g_regex_replace_eval (unnamed, text, -1, 0, 0, name_line, lines, NULL);
  append_foreign_character (log, valid_source, lines);
  return g_string_free (g_string_append (log, named), FALSE);
}
