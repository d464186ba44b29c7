/* What single drivers need. No other driver pays for it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib.h>

typedef enum {
  /* clFinish () does not wait for work that has been flushed. Seen in rusticl 22.3. */
  GST_CL_QUIRK_FINISH_NEEDS_MARKER = 1 << 0,
  /* An image is freed at its release, and a kernel that still has it crashes. rusticl 22.3. */
  GST_CL_QUIRK_FREES_IMAGES_IN_USE = 1 << 1,
  /* Where clang has inlined a function, every struct stays in scratch memory. So inlining is left
   * to the driver. llvmpipe leaves calls, and crashes on an image in one. */
  GST_CL_QUIRK_MUST_INLINE_ITSELF = 1 << 2,
  /* A kernel's greatest group is reported as less than it requires, and can run. */
  GST_CL_QUIRK_UNDERSTATES_GROUPS = 1 << 3,
  /* When two threads meet in the driver, it starts a helper that spins a core and makes each launch
   * half as slow again. So threads take turns at calls that do not block. */
  GST_CL_QUIRK_THREADS_TAKE_TURNS = 1 << 4,
  /* CL_MEM_USE_HOST_PTR copies, though the memory is shared. Only a map of a buffer that was made
   * with CL_MEM_ALLOC_HOST_PTR does not. From Arm's guide to OpenCL on Mali, 8.3. */
  GST_CL_QUIRK_SHARES_ONLY_BY_MAP = 1 << 5,
  /* Build options go to clang unchecked. One of them makes the driver do all the inlining itself,
   * on llvmpipe too. rusticl 26.2 refuses it. */
  GST_CL_QUIRK_TAKES_CLANG_OPTIONS = 1 << 6,
  /* The optimizer does not count the copy of a struct as a read of it, and drops a write that only
   * such a copy sees. It keeps a volatile one, and still in a register. Seen in rusticl 22.3 and
   * 25.0, and not in 26.2. */
  GST_CL_QUIRK_LOSES_WRITES_TO_STRUCTS = 1 << 7,
} GstCLQuirks;

/* @version is the driver's, and starts with its release, as in "25.0.7". */
GstCLQuirks gst_cl_find_quirks (const gchar *platform, const gchar *version);

/* What a user can do about a @platform that offers no device, or NULL. */
const gchar *gst_cl_find_remedy (const gchar *platform);
