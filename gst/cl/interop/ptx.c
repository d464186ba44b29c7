/* NVIDIA's build of an OpenCL kernel, as PTX that CUDA can run.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "ptx.h"

/* OpenCL fills these registers with the offsets, the numbers of groups and of dimensions. */
static gboolean
replace_register (const GMatchInfo *match, GString *result, gpointer unused)
{
  static const gchar *const values[] = { "0", "0", "0", "0", "0", "0", "%nctaid.x", "%nctaid.y",
    "%nctaid.z", "2" };
  g_autofree gchar *digit = g_match_info_fetch (match, 1);

  g_string_append (result, values[*digit - '0']);
  return FALSE;
}

gchar *
gst_cl_adapt_ptx (const gchar *text, GError **error)
{
  g_autoptr (GRegex) known = g_regex_new ("%envreg([0-9])\\b", G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) unknown = g_regex_new (
      "%envreg\\w*|\\.(texref|surfref|samplerref|extern)\\b|\\.ptr\\s+\\.(const|shared|local)\\b",
      G_REGEX_RAW, 0, NULL);
  g_autofree gchar *ptx =
      g_regex_replace_eval (known, text, -1, 0, 0, replace_register, NULL, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (strstr (ptx, ".entry") && !g_regex_match (unknown, ptx, 0, &match))
    return g_steal_pointer (&ptx);

  g_autofree gchar *what = match ? g_match_info_fetch (match, 0) : g_strdup ("no PTX kernel");
  g_set_error (error, GST_CL_ERROR, CL_INVALID_BINARY, "the driver's build has %s", what);
  return NULL;
}

gchar *
gst_cl_get_ptx (cl_kernel kernel, GError **error)
{
  cl_program program;
  size_t size;

  if (!GST_CL_CALL (
          error, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL) ||
      !GST_CL_CALL (
          error, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL))
    return NULL;

  g_autofree gchar *text = g_malloc0 (size + 1);
  if (!GST_CL_CALL (
          error, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof text, &text, NULL))
    return NULL;
  return gst_cl_adapt_ptx (text, error);
}
