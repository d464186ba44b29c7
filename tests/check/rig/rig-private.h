/* The side of the rig's shared state that the OpenCL layer and the VA driver write to. */
#pragma once

#include "rig.h"

void rig_increment (RigCounter counter);
void rig_note_created (RigKind kind);
void rig_add_live (RigKind kind, int change);
void rig_violation (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Counts a call of @function, and returns the error that it must fail with, or 0. */
int rig_enter_call (const char *function);
/* The error that the device was lost with, or 0. */
int rig_device_loss (void);

static inline gboolean
rig_has_mode (RigModes any_of)
{
  return (rig_get_modes () & any_of) != 0;
}
