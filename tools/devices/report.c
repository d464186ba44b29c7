/* The report of --check: the versions, the device, and each element's verdict.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "report.h"

#include <stdio.h>

#include "check.h"

#define PLUGIN "opencl"

gboolean
report_start_line (Report *self, const gchar *name, const gchar *detail)
{
  if (self->only && !g_regex_match (self->only, name, 0, NULL))
    return FALSE;
  if (self->heading)
    g_print ("\n%s\n", g_steal_pointer (&self->heading));
  g_print ("  %-20s %-*s", name, *detail ? 23 : 0, detail);
  fflush (stdout);
  self->n_lines++;
  return TRUE;
}

static void
print_device_text (const gchar *label, const GstCLDevice *device, cl_device_info what)
{
  gchar text[1024] = "";

  clGetDeviceInfo (device->id, what, sizeof text - 1, text, NULL);
  g_print ("  %-20s %s\n", label, text);
}

static void
print_sharing_extensions (const GstCLDevice *device)
{
  guint count = 0;

  for (GStrv name = device->extensions; *name; name++) {
    if (g_regex_match_simple ("sharing|external_memory|import_memory|host_ptr", *name, 0, 0))
      g_print ("  %-20s %s\n", count++ == 0 ? "Sharing extensions" : "", *name);
  }
  if (count == 0)
    g_print ("  %-20s none\n", "Sharing extensions");
}

static void
print_versions (GstPlugin *plugin, const GstCLDevice *device)
{
  g_autofree gchar *gstreamer = gst_version_string ();
  g_autofree gchar *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);

  g_print ("\nChecking %s (%s)\n", device->name, device->platform_name);
  g_print ("  %-20s " PACKAGE " %s, %s, GLib %u.%u.%u\n", "Versions",
      gst_plugin_get_version (plugin), gstreamer, glib_major_version, glib_minor_version,
      glib_micro_version);
  g_print ("  %-20s %s\n", "System", system ? system : "unknown");
  print_device_text ("Vendor", device, CL_DEVICE_VENDOR);
  print_device_text ("OpenCL", device, CL_DEVICE_VERSION);
  print_device_text ("Driver", device, CL_DRIVER_VERSION);
  print_sharing_extensions (device);
}

static gboolean
judge (const Check *check, const GstCLDevice *device)
{
  Difference difference;

  if (check->needs_images && !device->has_images) {
    g_print ("skipped: the device has no images\n");
    return TRUE;
  }

  gint64 start = g_get_monotonic_time ();
  g_autoptr (Run) run = check_run (check, &difference);

  g_print ("%5.1f s  ", (g_get_monotonic_time () - start) / 1e6);
  return print_verdict (run, &difference);
}

static void
report_element (Report *self, const gchar *name, const GstCLDevice *device)
{
  const Check *const lists[] = { geometry_checks, colour_checks, filter_checks, mixing_checks,
    program_checks };
  gboolean has_check = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++) {
    for (const Check *check = lists[i]; check->element; check++) {
      if (!g_str_equal (check->element, name))
        continue;
      has_check = TRUE;
      if (report_start_line (self, name, check->job))
        self->n_failures += !judge (check, device);
    }
  }
  if (!has_check && report_start_line (self, name, "")) {
    g_print ("FAILED: this program has no check for it\n");
    self->n_failures++;
  }
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (GST_OBJECT_NAME (a), GST_OBJECT_NAME (b));
}

static void
report_elements (Report *self, const GstCLDevice *device)
{
  GList *features = g_list_sort (
      gst_registry_get_feature_list_by_plugin (gst_registry_get (), PLUGIN), compare_names);

  self->heading = "Elements against known results (the time includes building the kernels)";
  for (GList *link = features; link; link = link->next)
    report_element (self, GST_OBJECT_NAME (link->data), device);
  gst_plugin_feature_list_free (features);
}

gboolean
report_all (const GRegex *only)
{
  g_autoptr (GstPlugin) plugin = gst_registry_find_plugin (gst_registry_get (), PLUGIN);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) devices = gst_cl_device_select (g_getenv ("GST_CL_DEVICE"), &error);
  /* While this is held, the pipelines share it, and so build each kernel once. */
  g_autoptr (GstCLContext) context =
      devices ? gst_cl_context_get_shared (devices->pdata[0], (GstCLSharing){ 0 }, &error) : NULL;

  if (!context || !plugin) {
    g_printerr ("%s\n",
        context ? "GStreamer does not find the plugin " PLUGIN ". Add its folder to GST_PLUGIN_PATH"
                : error->message);
    return FALSE;
  }
  print_versions (plugin, context->device);

  Report report = { only };
  report_elements (&report, context->device);
  report_memories (&report);
  report_times (&report);
  if (report.n_lines == 0)
    g_print ("\nNothing has a name that matches\n");
  else if (report.n_failures > 0)
    g_print ("\nFailures: %u\n", report.n_failures);
  else
    g_print ("\nNo failures\n");
  return report.n_lines > 0 && report.n_failures == 0;
}
