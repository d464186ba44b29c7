/* What each argument of each pass of an effect gets.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "usereffect.h"

#define GST_CL_MAX_RESULTS 16

typedef enum {
  /* Images that follow the planes of the frame. */
  GST_CL_GETS_OUTPUT,
  GST_CL_GETS_INPUT,
  GST_CL_GETS_PREVIOUS,
  GST_CL_GETS_PREVIOUS_OUTPUT,
  GST_CL_GETS_SCRATCH,
  GST_CL_GETS_PREVIOUS_SCRATCH,

  GST_CL_GETS_TEXTURE,
  GST_CL_GETS_RESULT,
  GST_CL_GETS_LOCAL_MEMORY,
  GST_CL_GETS_ARRAY,
  GST_CL_GETS_VALUE,

  /* Numbers that follow the frame. */
  GST_CL_GETS_PLANE,
  GST_CL_GETS_TIME,
  GST_CL_GETS_INDEX,
  GST_CL_GETS_PROGRESS,
} GstCLUserRole;

typedef struct {
  GstCLUserRole role;
  /* Which input or result, the pass that writes the scratch image, or bytes of local memory. */
  guint number;
  GBytes *bytes; /* of a value or an array */
  GstCLTexture *texture;
} GstCLBinding;

typedef struct {
  GstCLUserKernel *kernel;
  GstCLBinding *bindings;
  const gchar *scratch; /* the name of the scratch image that it writes, or NULL */
  gboolean is_remembered; /* the next frame reads that */
  guint size[2]; /* of that, or of a launch that writes no image; 0 to follow what it reads */
} GstCLUserPass;

typedef struct {
  const gchar *name; /* interned */
  GstCLType type;
  guint count;
} GstCLResultShape;

/* What the element offers. It has no padding. */
typedef struct {
  guint n_inputs, size[2]; /* of the output */
  gboolean has_progress; /* for a float in fourth place */
} GstCLUserOffer;

/* Cheap to make, and never changed. */
typedef struct {
  GstCLUserEffect *effect;
  GstCLUserOffer offer;
  GArray *results; /* of GstCLResultShape */
  guint roles; /* a bit for each that some argument has */
  guint n_passes;
  GstCLUserPass passes[GST_CL_MAX_PASSES];
} GstCLUserPlan;

#define gst_cl_user_plan_has(plan, role) (((plan)->roles & 1u << (role)) != 0)

/* Fields of @params that no argument takes are passed over. Those that @to_round has too are
 * rounded for an integer. */
GstCLUserPlan *gst_cl_user_plan_new (GstCLUserEffect *effect, const GstCLUserOffer *offer,
    const GstStructure *params, const GstStructure *to_round, GError **error);
void gst_cl_user_plan_free (GstCLUserPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLUserPlan, gst_cl_user_plan_free)

/* Says in @error which argument of which pass it is about, and returns FALSE. */
gboolean gst_cl_user_plan_blame (
    const GstCLUserPlan *plan, const GstCLUserPass *pass, guint index, GError **error);
