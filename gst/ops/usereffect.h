/* All of a user's effect that is slow to make: its kernels and its textures.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "texture.h"
#include "userkernel.h"

#define GST_CL_MAX_PASSES 32

/* The properties of these names. Any may be NULL. */
typedef struct {
  gchar *location, *code, *kernel, *build_options, *group_size;
  GstStructure *sizes, *textures, *results;
} GstCLUserSettings;

GstCLUserSettings gst_cl_user_settings_copy (const GstCLUserSettings *settings);
void gst_cl_user_settings_clear (GstCLUserSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstCLUserSettings, gst_cl_user_settings_clear)

/* Text that changes when a texture's file does. */
gchar *gst_cl_user_settings_stamp_textures (const GstCLUserSettings *settings);

/* Puts before @error, which may be NULL, what the settings call their source. */
void gst_cl_user_settings_prefix_error (const GstCLUserSettings *settings, GError **error);

/* Any thread can make one. */
typedef struct {
  GstCLContext *context;
  GstCLUserSettings settings;
  GPtrArray *kernels; /* a GstCLUserKernel for each pass */
  GHashTable *textures; /* by their names */
  cl_ulong max_constant_size, max_local_size, max_object_size; /* the device's, in bytes */
} GstCLUserEffect;

/* @source is the text that @settings stand for. Textures whose files have not changed come from
 * @earlier, which may be NULL. */
GstCLUserEffect *gst_cl_user_effect_new (GstCLContext *context, const GstCLUserSettings *settings,
    const gchar *source, const GstCLUserEffect *earlier, GError **error);
GstCLUserEffect *gst_cl_user_effect_ref (GstCLUserEffect *effect);
void gst_cl_user_effect_unref (GstCLUserEffect *effect);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLUserEffect, gst_cl_user_effect_unref)

/* Fails unless each field of @params, which may be NULL, names an argument that can take one. */
gboolean gst_cl_user_effect_check_params (
    const GstCLUserEffect *effect, const GstStructure *params, GError **error);
