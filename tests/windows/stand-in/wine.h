/* Reaching Wine's own library from the stand-in of the same name. */
#pragma once

#include <glib.h>
#include <windows.h>

static inline gpointer
find_in_wine (const char *library, const char *function)
{
  char folder[MAX_PATH];

  GetSystemDirectoryA (folder, sizeof folder);

  g_autofree char *path = g_build_filename (folder, library, NULL);
  gpointer address = (gpointer) GetProcAddress (LoadLibraryA (path), function);

  if (!address)
    g_error ("%s has no %s", path, function);
  return address;
}
