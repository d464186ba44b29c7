/* What clupload and cldownload share: they change nothing but the memory that a frame is in.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "element.h"

/* Makes @klass a filter that hands on each frame in the memory that the caps feature names. */
void gst_cl_transfer_class_init (GstCLFilterClass *klass, const gchar *feature);
