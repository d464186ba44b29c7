/* What single drivers need. No other driver pays for it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "quirks.h"

typedef struct {
  const gchar *platform;
  GstCLQuirks quirks;
  const gchar *remedy;
} Driver;

static const Driver drivers[] = {
  { "ARM Platform", GST_CL_QUIRK_SHARES_ONLY_BY_MAP },
  { "NVIDIA CUDA", GST_CL_QUIRK_THREADS_TAKE_TURNS },
  { "Portable Computing Language", 0,
      "PoCL needs a cache folder that it can write, by default in the home folder. Set "
      "POCL_CACHE_DIR to one" },
  { "rusticl",
      GST_CL_QUIRK_FINISH_NEEDS_MARKER | GST_CL_QUIRK_FREES_IMAGES_IN_USE |
          GST_CL_QUIRK_INLINES_SLOWLY | GST_CL_QUIRK_UNDERSTATES_GROUPS,
      "Set RUSTICL_ENABLE to your GPU's Mesa driver, such as radeonsi or iris" },
  { NULL },
};

static const Driver *
find_driver (const gchar *platform)
{
  const Driver *driver = drivers;

  while (driver->platform && !g_str_equal (driver->platform, platform))
    driver++;
  return driver;
}

GstCLQuirks
gst_cl_find_quirks (const gchar *platform)
{
  return find_driver (platform)->quirks;
}

const gchar *
gst_cl_find_remedy (const gchar *platform)
{
  return find_driver (platform)->remedy;
}
