/* What single drivers need. No other driver pays for it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "quirks.h"

#define RELEASE(major, minor) (1000 * (major) + (minor))

/* A driver has the quirks of every row that matches it. */
static const struct {
  const gchar *platform;
  guint before; /* a release, or 0 for all */
  GstCLQuirks quirks;
} drivers[] = {
  { "ARM Platform", 0, GST_CL_QUIRK_SHARES_ONLY_BY_MAP },
  { "NVIDIA CUDA", 0, GST_CL_QUIRK_THREADS_TAKE_TURNS },
  { "rusticl", 0,
      GST_CL_QUIRK_FINISH_NEEDS_MARKER | GST_CL_QUIRK_FREES_IMAGES_IN_USE |
          GST_CL_QUIRK_MUST_INLINE_ITSELF | GST_CL_QUIRK_UNDERSTATES_GROUPS },
  { "rusticl", RELEASE (25, 1), GST_CL_QUIRK_TAKES_CLANG_OPTIONS },
  { "rusticl", RELEASE (26, 2), GST_CL_QUIRK_LOSES_WRITES_TO_STRUCTS },
};

GstCLQuirks
gst_cl_find_quirks (const gchar *platform, const gchar *version)
{
  gchar *rest;
  guint major = g_ascii_strtoull (version, &rest, 10);
  guint release = RELEASE (major, *rest ? g_ascii_strtoull (rest + 1, NULL, 10) : 0);
  GstCLQuirks quirks = 0;

  for (guint i = 0; i < G_N_ELEMENTS (drivers); i++) {
    if (g_str_equal (drivers[i].platform, platform) &&
        (drivers[i].before == 0 || release < drivers[i].before))
      quirks |= drivers[i].quirks;
  }
  return quirks;
}

const gchar *
gst_cl_find_remedy (const gchar *platform)
{
  if (g_str_equal (platform, "Portable Computing Language"))
    return "PoCL needs a cache folder that it can write, by default in the home folder. Set "
           "POCL_CACHE_DIR to one";
  if (g_str_equal (platform, "rusticl"))
    return "Set RUSTICL_ENABLE to your GPU's Mesa driver, such as radeonsi or iris";
  return NULL;
}
