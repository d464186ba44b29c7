/* What the elements that run a user's kernel share: its properties, and following their changes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/base/element.h"
#include "gst/ops/userimages.h"
#include "resultposter.h"
#include "usereditor.h"
#include "uservalues.h"

/* Lives in the element of its `state`. */
typedef struct {
  GstCLElementState *state;
  GstCLUserEditor editor;
  GstCLUserValues *values;
  GstCLResultPoster poster;
  gint as_rgb; /* atomic */

  /* Only for the streaming thread. */
  gboolean has_progress, has_started;
  GstCLUserEffect *effect; /* the latest, which may be waiting for values that suit it */
  GstCLUserSnapshot snapshot, good; /* the latest values, and those of the plan */
  GstCLUserPlan *plan; /* what plays */
  gchar *complaint; /* the last warning about the latest */
  GstCLUserImages images;
  guint64 index;
  gfloat time;
} GstCLUserProgram;

/* In place of DEFINE_ELEMENT. */
#define DEFINE_PROGRAM_ELEMENT(element, TypeName, type_name, PARENT_TYPE) \
  G_DEFINE_TYPE_WITH_CODE (TypeName, type_name, PARENT_TYPE, \
      G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, gst_cl_user_values_proxy_init)) \
  REGISTER_ELEMENT (element, type_name)

/* Their ids follow the common ones, and end with this. The class's functions for properties
 * are set, and also serve those and the element's own fields (see properties.h). */
#define GST_CL_USER_PROGRAM_LAST_PROPERTY (GST_CL_ELEMENT_STATE_N_PROPERTIES + 11)
void gst_cl_user_program_install (GObjectClass *klass);

/* @is_transition is for an element that has a progress to give, and can play without a kernel. */
void gst_cl_user_program_init (
    GstCLUserProgram *program, GstCLElementState *state, gboolean is_transition);
void gst_cl_user_program_finalize (GstCLUserProgram *program);

/* Before each frame, which is at @timestamp of @segment: follows the edits. It fails only if
 * nothing can play, and posts that. */
gboolean gst_cl_user_program_update (
    GstCLUserProgram *program, guint n_inputs, const GstSegment *segment, GstClockTime timestamp);

/* For a transition: whether there is a kernel to run. */
gboolean gst_cl_user_program_is_set (GstCLUserProgram *program);

/* Fills in the index and the time of @call, and runs it. */
gboolean gst_cl_user_program_run (GstCLUserProgram *program, GstCLUserCall call, GError **error);

/* Takes the @output of the frame, with its timestamp in @segment, and returns it with its results.
 */
GstBuffer *gst_cl_user_program_finish (
    GstCLUserProgram *program, GstBuffer *output, const GstSegment *segment);

/* After a seek. */
void gst_cl_user_program_forget_previous (GstCLUserProgram *program);

void gst_cl_user_program_stop (GstCLUserProgram *program);
