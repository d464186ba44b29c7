/* Which image each image argument of an effect gets, by its name.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "userplan.h"

/* Binds the images of all passes, and gives the passes their scratch images and sizes. */
gboolean gst_cl_user_plan_wire (GstCLUserPlan *plan, GError **error);
