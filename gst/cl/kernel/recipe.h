/* All that a built kernel depends on, and the source that follows from it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/format/layout.h"

G_BEGIN_DECLS

/* A FRAME () parameter of a kernel. It has no padding, so that it can be compared as bytes. */
typedef struct {
  GstCLLayout layout;
  guint8 images, writable;
  guint16 regular;
} GstCLRole;

typedef enum {
  GST_CL_INGREDIENT_FILES = 1,
  GST_CL_INGREDIENT_ENTRY,
  GST_CL_INGREDIENT_DEFINE, /* with a gint */
  GST_CL_INGREDIENT_ROLE, /* with a GstCLRole */
} GstCLIngredient;

/* It is written for every launch, and is the key of the cache as it stands: each ingredient's kind,
 * name and value. The files come first, and then the entry. */
typedef struct {
  gsize size;
  gchar bytes[4096];
} GstCLRecipe;

/* FALSE if it is full. */
gboolean gst_cl_recipe_add (
    GstCLRecipe *recipe, GstCLIngredient kind, const gchar *name, gconstpointer value);

const gchar *gst_cl_recipe_get_entry (const GstCLRecipe *recipe);

/* Builds the kernel. */
cl_kernel gst_cl_recipe_build (const GstCLRecipe *recipe, GstCLContext *context, GError **error);

G_END_DECLS
