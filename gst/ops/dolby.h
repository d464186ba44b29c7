/* Reading Dolby Vision's reference processing units.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "hdrmeta.h"

/* Brings @hdr up to date with the RPU in @data, which is a whole H.265 NAL unit, or else what
 * follows the country code in AV1's ITU-T T.35 metadata. A damaged one changes nothing. Fails only
 * for a picture that needs reshaping, in a build without libdovi. */
gboolean gst_cl_dolby_read (
    GstCLDynamicHdr *hdr, const guint8 *data, gsize size, gboolean is_av1, GError **error);
