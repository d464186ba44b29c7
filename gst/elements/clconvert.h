/* clconvert, as the parent of cltonemap.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "element.h"
#include "gst/ops/convert.h"

typedef struct {
  GstCLFilter parent;
  struct {
    GstCLMethod method;
    gboolean add_borders;
    guint border;
    gint dither;
    GstVideoOrientationMethod direction, tagged_direction;
  } settings, current;
  GstTurn turn; /* that the caps describe */
  GstCLToneSettings tones;
  gboolean changes_tones; /* of the frame in hand */
  GstCLColour plain_colour; /* for frames whose tones stay */
  GstCLConversion conversion;
  GstCLConverter converter;
} GstCLConvert;

typedef struct {
  GstCLFilterClass parent_class;

  /* Optional. Changes the description of the input into what the output should be like. */
  void (*choose_output) (GstVideoInfo *wanted, const GstCaps *allowed);
  /* Optional. How tones are mapped, if not in the usual way. */
  GstCLToneSettings (*get_tones) (GstCLConvert *convert);
} GstCLConvertClass;

GType gst_cl_convert_get_type (void);
