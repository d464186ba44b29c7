/* The life of an element's state together with those of its pads.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "padframes.h"

G_BEGIN_DECLS

GstCLElementState *gst_cl_element_state_new (GstElement *element, GstPad *sinkpad, GstPad *srcpad);
void gst_cl_element_state_free (GstCLElementState *state);

/* Waits for its own work and lets go of the device. Reset the states of other pads as well. */
void gst_cl_element_state_stop (GstCLElementState *state);

/* For a base class that has no hook before EOS: drains when that passes the source pad. */
void gst_cl_element_state_drain_before_eos (GstCLElementState *state);

/* Takes an upstream @event, gives it to the other inputs that it points at, and returns it as the
 * main input should get it. */
GstEvent *gst_cl_element_state_map_event (GstCLElementState *state, GstEvent *event);

G_END_DECLS
