/* gst-cl-devices: lists the OpenCL devices and what each can share.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <locale.h>

#include "gst/cl/interop/interop.h"
#include "trial.h"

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
  const GOptionEntry entries[] = {
    { "check", 0, 0, G_OPTION_ARG_NONE, &check,
        "Run frames through each kind of memory, check them and print the path taken" },
    { NULL },
  };
  g_autoptr (GOptionContext) options = g_option_context_new ("- list the OpenCL devices");
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) devices = NULL;
  g_autofree gchar *omission = NULL;

  setlocale (LC_ALL, "");
  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_add_group (options, gst_init_get_option_group ());
  if (g_option_context_parse (options, &argc, &argv, &error))
    devices = gst_cl_device_list (&omission, &error);
  if (!devices) {
    g_printerr ("%s\n", error->message);
    return 1;
  }

  for (guint i = 0; i < devices->len; i++)
    describe (devices->pdata[i], i);
  if (*omission)
    g_print ("%s\n", omission);
  if (check)
    g_print ("\n");
  return check && !try_all_paths ();
}
