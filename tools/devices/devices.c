/* gst-cl-devices: lists the OpenCL devices and what each can share, and checks one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <locale.h>

#include "gst/cl/interop/interop.h"
#include "report.h"

static void
describe (const GstCLDevice *device, guint index)
{
  const gchar *last = "";

  g_print ("%u: %s (%s, %s)\n   shares: cl", index, device->name,
      device->is_gpu       ? "GPU"
          : device->is_cpu ? "CPU"
                           : "accelerator",
      device->platform_name);
  for (const GstCLInterop *const *kind = gst_cl_interops; *kind; kind++) {
    if (!g_str_equal ((*kind)->path, last) && (*kind)->match_device (device, NULL))
      g_print (", %s", last = (*kind)->path);
  }
  g_print ("\n%s", device->has_images ? "" : "   no images, so no users' kernels\n");
}

int
main (int argc, char **argv)
{
  gboolean check = FALSE;
  g_autofree gchar *names = NULL;
  const GOptionEntry entries[] = {
    { "check", 0, 0, G_OPTION_ARG_NONE, &check,
        "Check every element and kind of memory against known results, and time the main jobs. "
        "GST_CL_DEVICE chooses the device" },
    { "only", 0, 0, G_OPTION_ARG_STRING, &names,
        "Run only the lines of that report whose names match", "REGEX" },
    { NULL },
  };
  g_autoptr (GOptionContext) options = g_option_context_new ("- list the OpenCL devices");
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) devices = NULL;
  g_autofree gchar *omission = NULL;
  g_autoptr (GRegex) only = NULL;

  setlocale (LC_ALL, "");
  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_add_group (options, gst_init_get_option_group ());
  if (g_option_context_parse (options, &argc, &argv, &error) &&
      (!names || (only = g_regex_new (names, 0, 0, &error))))
    devices = gst_cl_device_list (&omission, &error);
  if (!devices) {
    g_printerr ("%s\n", error->message);
    return 1;
  }

  for (guint i = 0; i < devices->len; i++)
    describe (devices->pdata[i], i);
  if (*omission)
    g_print ("%s\n", omission);
  return (check || only) && !report_all (only);
}
