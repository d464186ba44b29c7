/* Colour tables in .cube files.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "cube.h"

#include <math.h>

#include "files.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t"

/* Beyond these, a kernel's sums and quotients would not stay finite. */
#define GREATEST_NUMBER 1e9
#define LEAST_DOMAIN 1e-6

#define MISREAD(error, ...) \
  gst_cl_fail (error, GST_STREAM_ERROR, GST_STREAM_ERROR_DECODE, __VA_ARGS__)

typedef struct {
  GstCLCube *cube;
  gboolean must_be_plain;
  gsize n_read;
} Reader;

/* Whether @text is just @count numbers. */
static gboolean
read_numbers (const gchar *text, gfloat *numbers, guint count)
{
  for (guint i = 0; i < count; i++) {
    gchar *end;

    numbers[i] = g_ascii_strtod (text, &end);
    if (end == text || !(fabsf (numbers[i]) <= GREATEST_NUMBER) || (*end && !strchr (BLANKS, *end)))
      return FALSE;
    text = end;
  }
  return text[strspn (text, BLANKS)] == 0;
}

static gboolean
read_size (Reader *self, const gchar *text, GstCLCubeTable *table, GError **error)
{
  GstCLCube *cube = self->cube;
  gboolean is_volume = table == &cube->volume;
  guint most = is_volume ? GST_CL_MAX_CUBE_SIDE : GST_CL_MAX_CUBE_LENGTH;
  gfloat size;

  if (self->must_be_plain && cube->n_entries > 0)
    return MISREAD (error, "a file may hold only one table");
  if (table->size > 0 || self->n_read > 0)
    return MISREAD (error, "a table's size must be given once, before all entries");
  if (!read_numbers (text, &size, 1) || size != floorf (size) || size < 2 || size > most)
    return MISREAD (error, "the size must be from 2 to %u", most);
  table->size = size;
  cube->n_entries += (gsize) pow (size, is_volume ? 3 : 1);
  cube->entries = g_renew (gfloat, cube->entries, 4 * cube->n_entries);
  return TRUE;
}

static gboolean
check_plain (const Reader *self, const GstCLCubeTable *table, GError **error)
{
  for (guint c = 0; self->must_be_plain && c < 3; c++) {
    if (table->least[c] != 0 || table->most[c] != 1)
      return MISREAD (error, "the table's inputs must run from 0 to 1");
  }
  return TRUE;
}

/* Adobe's form, which has one end for all tables. */
static gboolean
read_domain (Reader *self, const gchar *text, gboolean is_most, GError **error)
{
  GstCLCubeTable *curves = &self->cube->curves, *volume = &self->cube->volume;

  if (!read_numbers (text, is_most ? curves->most : curves->least, 3))
    return MISREAD (error, "a domain's end is three numbers, such as 1 1 1");
  read_numbers (text, is_most ? volume->most : volume->least, 3);
  return check_plain (self, curves, error);
}

/* Resolve's form, which has both ends for one table. */
static gboolean
read_range (Reader *self, const gchar *text, GstCLCubeTable *table, GError **error)
{
  gfloat ends[2];

  if (!read_numbers (text, ends, 2))
    return MISREAD (error, "an input range is two numbers, such as 0 1");
  for (guint c = 0; c < 3; c++)
    table->least[c] = ends[0], table->most[c] = ends[1];
  return check_plain (self, table, error);
}

static gboolean
read_keyword (Reader *self, gchar *line, GError **error)
{
  GstCLCubeTable *table =
      g_str_has_prefix (line, "LUT_3D") ? &self->cube->volume : &self->cube->curves;
  gchar *rest = line + strcspn (line, BLANKS);

  if (*rest)
    *rest++ = 0;
  if (g_str_equal (line, "LUT_3D_SIZE") || g_str_equal (line, "LUT_1D_SIZE"))
    return read_size (self, rest, table, error);
  if (g_str_equal (line, "DOMAIN_MIN") || g_str_equal (line, "DOMAIN_MAX"))
    return read_domain (self, rest, g_str_equal (line, "DOMAIN_MAX"), error);
  if (g_str_equal (line, "LUT_3D_INPUT_RANGE") || g_str_equal (line, "LUT_1D_INPUT_RANGE"))
    return read_range (self, rest, table, error);
  if (g_str_equal (line, "LUT_IN_VIDEO_RANGE") || g_str_equal (line, "LUT_OUT_VIDEO_RANGE"))
    return MISREAD (error, "the table is for video levels. Export it for full range");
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
  if (self->n_read == self->cube->n_entries)
    return MISREAD (error, "the table has more than its %zu entries", self->cube->n_entries);

  gfloat *entry = self->cube->entries + 4 * self->n_read++;
  entry[3] = 1;
  return read_numbers (line, entry, 3) ||
      MISREAD (error, "an entry is three numbers with blanks between them, such as 0.5 0 1");
}

static gboolean
has_domain (const GstCLCubeTable *table)
{
  for (guint c = 0; c < 3; c++) {
    if (table->most[c] - table->least[c] < LEAST_DOMAIN)
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_cube_read (GstCLCube *cube, const gchar *path, gboolean must_be_plain, GError **error)
{
  g_autofree gchar *text = NULL;
  Reader reader = { cube, must_be_plain };
  guint number = 0;
  gsize length;

  *cube = (GstCLCube){ { .most = { 1, 1, 1 } }, { .most = { 1, 1, 1 } } };
  if (!gst_cl_check_file (path, error) || !g_file_get_contents (path, &text, &length, error))
    return FALSE;
  if (strlen (text) < length)
    return MISREAD (error, "it has a NUL byte, so it is UTF-16 or is not text. Save it as UTF-8");

  gchar *line = text + (g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  while (line < text + length) {
    gchar *end = line + strcspn (line, "\r\n");
    gchar *next = end + 1 + (end[0] == '\r' && end[1] == '\n');

    *end = 0;
    number++;
    if (!read_line (&reader, line, error)) {
      g_prefix_error (error, "line %u: ", number);
      return FALSE;
    }
    line = next;
  }
  if (!cube->entries)
    return MISREAD (error, "it has no LUT_3D_SIZE or LUT_1D_SIZE");
  if (!has_domain (&cube->curves) || !has_domain (&cube->volume))
    return MISREAD (error, "its DOMAIN_MAX or input range does not end above where it starts");
  return reader.n_read == cube->n_entries ||
      MISREAD (error, "line %u: it ends after %zu of its %zu entries", number, reader.n_read,
          cube->n_entries);
}

void
gst_cl_cube_clear (GstCLCube *cube)
{
  g_clear_pointer (&cube->entries, g_free);
}
