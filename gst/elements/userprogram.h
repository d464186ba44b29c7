/* What the elements that run a user's kernel share: its properties, and following their changes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/bridge.h"
#include "gst/ops/userimages.h"

/* Lives in an element, the `owner` below, whose object lock guards the settings. All zeros are the
 * defaults. */
typedef struct {
  struct {
    gchar *location, *code, *kernel, *build_options;
    GstStructure *params;
    gboolean as_rgb, watch;
    gboolean has_new_source, has_new_params;
  } settings;

  /* Only for the streaming thread. */
  gboolean has_progress;
  GstCLUserKernel *kernel;
  GstCLUserImages images;
  gchar *seen; /* the source or the error that the file last gave */
  gint64 next_look;
  guint n_inputs;
  guint64 index;
} GstCLUserProgram;

/* Their ids follow those of the bridge, and end with this. */
#define GST_CL_USER_PROGRAM_LAST_PROPERTY (GST_CL_BRIDGE_N_PROPERTIES + 7)
void gst_cl_user_program_install (GObjectClass *klass);
void gst_cl_user_program_set_property (
    GstCLUserProgram *program, gpointer owner, guint id, const GValue *value);
void gst_cl_user_program_get_property (
    GstCLUserProgram *program, gpointer owner, guint id, GValue *value);

/* The same for an element that has the bridge's properties and fields (see properties.h) itself. */
void gst_cl_user_program_set_any (GstCLUserProgram *program, GstCLBridge *bridge, guint id,
    const GValue *value, GParamSpec *spec);
void gst_cl_user_program_get_any (
    GstCLUserProgram *program, GstCLBridge *bridge, guint id, GValue *value, GParamSpec *spec);

/* Whether `location` or `code` is set. */
gboolean gst_cl_user_program_is_set (GstCLUserProgram *program, gpointer owner);

/* Fills in the index and the time of @call, for a frame at @timestamp of @segment, and runs it. */
gboolean gst_cl_user_program_run (GstCLUserProgram *program, gpointer owner, GstCLUserCall call,
    const GstSegment *segment, GstClockTime timestamp, GError **error);

/* After a seek. */
void gst_cl_user_program_forget_previous (GstCLUserProgram *program);

void gst_cl_user_program_stop (GstCLUserProgram *program);
void gst_cl_user_program_finalize (GstCLUserProgram *program);
