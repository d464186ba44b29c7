/* Colour tables in .cube files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "cube.h"

#include <math.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t"

#define MISREAD(error, ...) \
  gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_DECODE, __VA_ARGS__)

typedef struct {
  GstCLCube *cube;
  gsize n_entries, n_read;
} Reader;

/* Whether @text is just @count numbers. */
static gboolean
read_numbers (const gchar *text, gfloat *numbers, guint count)
{
  for (guint i = 0; i < count; i++) {
    gchar *end;

    numbers[i] = g_ascii_strtod (text, &end);
    if (end == text || !isfinite (numbers[i]) || (*end && !strchr (BLANKS, *end)))
      return FALSE;
    text = end;
  }
  return text[strspn (text, BLANKS)] == 0;
}

static gboolean
read_size (Reader *self, const gchar *text, guint n_dimensions, GError **error)
{
  guint most = n_dimensions == 3 ? GST_CL_MAX_CUBE_SIDE : GST_CL_MAX_CUBE_LENGTH;
  gfloat size;

  if (self->cube->entries)
    return MISREAD (error, "a file may hold only one table");
  if (!read_numbers (text, &size, 1) || size != floorf (size) || size < 2 || size > most)
    return MISREAD (error, "the size must be from 2 to %u", most);
  self->n_entries = pow (size, n_dimensions);
  *self->cube = (GstCLCube){ n_dimensions, size, g_new (gfloat, 4 * self->n_entries) };
  return TRUE;
}

static gboolean
expect_domain (const gchar *text, const gfloat *usual, guint count, GError **error)
{
  gfloat numbers[3];
  gboolean is_usual = read_numbers (text, numbers, count);

  for (guint i = 0; is_usual && i < count; i++)
    is_usual = numbers[i] == usual[i];
  return is_usual || MISREAD (error, "the table's inputs must run from 0 to 1");
}

static gboolean
read_keyword (Reader *self, gchar *line, GError **error)
{
  gchar *rest = line + strcspn (line, BLANKS);

  if (*rest)
    *rest++ = 0;
  if (g_str_equal (line, "LUT_3D_SIZE") || g_str_equal (line, "LUT_1D_SIZE"))
    return read_size (self, rest, line[strlen ("LUT_")] - '0', error);
  if (g_str_equal (line, "DOMAIN_MIN"))
    return expect_domain (rest, (gfloat[]){ 0, 0, 0 }, 3, error);
  if (g_str_equal (line, "DOMAIN_MAX"))
    return expect_domain (rest, (gfloat[]){ 1, 1, 1 }, 3, error);
  if (g_str_equal (line, "LUT_3D_INPUT_RANGE") || g_str_equal (line, "LUT_1D_INPUT_RANGE"))
    return expect_domain (rest, (gfloat[]){ 0, 1 }, 2, error);
  return g_str_equal (line, "TITLE") || MISREAD (error, "this is no keyword of a .cube file");
}

static gboolean
read_line (Reader *self, gchar *line, GError **error)
{
  line[strcspn (line, "#")] = 0;
  line += strspn (line, BLANKS);
  if (!*line)
    return TRUE;
  if (g_ascii_isupper (*line))
    return read_keyword (self, line, error);
  if (!self->cube->entries)
    return MISREAD (error, "LUT_3D_SIZE or LUT_1D_SIZE must come first");
  if (self->n_read == self->n_entries)
    return MISREAD (error, "the table has more than its %zu entries", self->n_entries);

  gfloat *entry = self->cube->entries + 4 * self->n_read++;
  entry[3] = 1;
  return read_numbers (line, entry, 3) ||
      MISREAD (error, "an entry is three numbers with blanks between them, such as 0.5 0 1");
}

gboolean
gst_cl_cube_read (GstCLCube *cube, const gchar *path, GError **error)
{
  g_autofree gchar *text = NULL;
  Reader reader = { cube };
  gsize length;

  *cube = (GstCLCube){ 0 };
  if (!g_file_get_contents (path, &text, &length, error))
    return FALSE;
  if (strlen (text) < length)
    return MISREAD (error, "it has a NUL byte, so it is UTF-16 or is not text. Save it as UTF-8");

  gchar *line = text + (g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  for (guint number = 1; line < text + length; number++) {
    gchar *end = line + strcspn (line, "\r\n");
    gchar *next = end + 1 + (end[0] == '\r' && end[1] == '\n');

    *end = 0;
    if (!read_line (&reader, line, error)) {
      g_prefix_error (error, "line %u: ", number);
      return FALSE;
    }
    line = next;
  }
  if (!cube->entries)
    return MISREAD (error, "it has no LUT_3D_SIZE or LUT_1D_SIZE");
  return reader.n_read == reader.n_entries ||
      MISREAD (error, "it ends after %zu of its %zu entries", reader.n_read, reader.n_entries);
}
