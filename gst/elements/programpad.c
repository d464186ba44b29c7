/* A further input of clprogrammixer.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "programpad.h"

#include "properties.h"

struct _GstCLProgramPad {
  GstCLMixerPad parent;
  gboolean is_data;
};

G_DEFINE_TYPE (GstCLProgramPad, gst_cl_program_pad, GST_TYPE_CL_MIXER_PAD)
#define SELF GstCLProgramPad

gboolean
gst_cl_program_pad_is_data (GstCLProgramPad *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  return self->is_data;
}

static void
gst_cl_program_pad_class_init (GstCLProgramPadClass *klass)
{
  SWITCH (is_data, "data",
      "The picture is a map or a mask, which `sampling=rgb` does not bring to the output's "
      "transfer and primaries",
      FALSE);
}

static void
gst_cl_program_pad_init (GstCLProgramPad *self)
{
}
