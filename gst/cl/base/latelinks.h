/* Waits for inputs that are linked only once their source has data, as behind decodebin.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "aggregator.h"

/* gst-launch requests a pad, releases it because its source has no pad yet, and waits for the
 * source's `pad-added`. Those two are the only signs of a stream to come. */

/* Before a pad is released; and, for a request, the released pad of that @name, or NULL. */
void gst_cl_late_links_note_release (GstCLAggregator *aggregator, GstPad *pad);
GstPad *gst_cl_late_links_find (GstCLAggregator *aggregator, const gchar *name);

/* Before a pad is added. */
void gst_cl_late_links_note_request (GstCLAggregator *aggregator, GstPad *pad);

void gst_cl_late_links_start (GstCLAggregator *aggregator);

/* Holds a frame that has come on @pad until all inputs are linked or given up on. */
GstFlowReturn gst_cl_late_links_wait (GstCLAggregator *aggregator, GstPad *pad);
