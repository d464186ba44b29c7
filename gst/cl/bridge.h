/* What every OpenCL element has, whatever its base class: the common properties, the context, and
 * a port for each pad. render.h runs a frame through it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "port.h"
#include "scene.h"

G_BEGIN_DECLS

typedef enum {
  GST_CL_ZERO_COPY_AUTO,
  GST_CL_ZERO_COPY_REQUIRED,
} GstCLZeroCopy;

struct _GstCLBridge {
  GstElement *element;
  GstCLPort *sink, *src; /* `sink` is the main pad's, and NULL if there is none */

  /* The element's kernels take only images, so its frames are best born as such. */
  gboolean uses_images;
  /* The element only moves frames, so its input should be what its consumer wants. */
  gboolean only_moves;
  /* Output is downloaded even for a consumer of ours. */
  gboolean always_downloads;

  GstCLScene scene;

  /* Guards the rest. The streaming thread alone writes `context`, and reads it without. */
  GMutex lock;
  GstCLContext *context;
  gchar *device, *device_name;
  GstCLZeroCopy zero_copy;
  guint64 frames, copies, late;
  const gchar *input_path, *output_path;
  gboolean has_failed, has_warned;
  gboolean converts_if_it_must; /* the output may have another format and colour */

  GstCLThrottle throttle; /* the streaming thread's */
};

/* `device`, `zero-copy` and `stats`, with the ids from 1 to this. */
#define GST_CL_BRIDGE_N_PROPERTIES 3
void gst_cl_bridge_install_properties (GObjectClass *klass);
void gst_cl_bridge_set_property (GstCLBridge *bridge, guint id, const GValue *value);
void gst_cl_bridge_get_property (GstCLBridge *bridge, guint id, GValue *value);

GstCLBridge *gst_cl_bridge_new (GstElement *element, GstPad *sinkpad, GstPad *srcpad);
void gst_cl_bridge_free (GstCLBridge *bridge);

/* Functions that take no GError post their failure on the bus. */

/* Only checks that a device exists: the context depends on the neighbours, so it waits for caps. */
gboolean gst_cl_bridge_start (GstCLBridge *bridge);

/* Waits for the device and lets go of it. Reset the ports of other pads as well. */
void gst_cl_bridge_stop (GstCLBridge *bridge);

gboolean gst_cl_bridge_ensure_context (GstCLBridge *bridge);

/* Fills in what @neighbour lacks from beyond any pad, upstream first. */
void gst_cl_bridge_ask_neighbours (GstCLBridge *bridge, GstCLNeighbour *neighbour);

/* For a base class that has no hook before EOS: drains when that passes the source pad. */
void gst_cl_bridge_drain_before_eos (GstCLBridge *bridge);

/* TRUE if @query asks for our kind of context and has been given one. */
gboolean gst_cl_bridge_answer_context_query (GstCLBridge *bridge, GstQuery *query);

/* Takes an upstream @event, gives it to the other inputs that it points at, and returns it as the
 * main input should get it. */
GstEvent *gst_cl_bridge_map_event (GstCLBridge *bridge, GstEvent *event);

/* Records the way that a frame of @port took. Fails for "copy" if `zero-copy` forbids it. */
gboolean gst_cl_bridge_note_path (
    GstCLBridge *bridge, GstCLPort *port, const gchar *path, GError **error);
/* The same for device memory that has to be copied, with a warning the first time. */
gboolean gst_cl_bridge_note_unshared (
    GstCLBridge *bridge, GstCLPort *port, const GError *why, GError **error);
void gst_cl_bridge_note_late (GstCLBridge *bridge);

/* Counts a frame, and waits if the device has fallen behind. */
gboolean gst_cl_bridge_end_frame (GstCLBridge *bridge, GError **error);

/* Waits for all work in flight. Call it before EOS goes on. */
gboolean gst_cl_bridge_drain (GstCLBridge *bridge);

/* Posts @error with the device's name, unless the element has failed since its last frame, and
 * returns GST_FLOW_ERROR. */
GstFlowReturn gst_cl_bridge_post_error (GstCLBridge *bridge, const GError *error);

G_END_DECLS
