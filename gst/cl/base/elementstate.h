/* What every OpenCL element has, whatever its base class: the common properties, the context and
 * the statistics. render.h runs a frame through it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/interop/interop.h"
#include "scene.h"

G_BEGIN_DECLS

typedef enum {
  GST_CL_ZERO_COPY_AUTO,
  GST_CL_ZERO_COPY_REQUIRED,
} GstCLZeroCopy;

typedef struct _GstCLPadState GstCLPadState;

typedef struct {
  GstElement *element;
  GstCLPadState *sink, *src; /* `sink` is the main pad's, and NULL if there is none */

  /* The element's kernels take only images, so its frames are best born as such. */
  gboolean uses_images;
  /* The element only moves frames, so its input should be what its consumer wants. */
  gboolean only_moves;
  /* The application is given its frames. */
  gboolean shows_frames;
  /* Output is downloaded even for a consumer of ours. */
  gboolean always_downloads;

  GstCLScene scene;

  /* Guards the rest. The streaming thread alone writes `context` and `queue`, and reads
   * them without. */
  GMutex lock;
  GstCLContext *context;
  GstCLQueue *queue; /* which it holds */
  gchar *device, *device_name;
  GstCLZeroCopy zero_copy;
  guint64 frames, copies, gpu_copies, late;
  const gchar *input_path, *output_path;
  gboolean has_failed, has_warned;
  gboolean converts_if_it_must; /* the output may have another format and colour */

  /* The streaming thread's. A route is chosen with the first output caps, and stays. With one, the
   * element's kernels get only frames that are on it. */
  GstCLQueue *route;
  const GstCLInterop *route_kind;
  gboolean has_chosen_route;
  GstCLStamp throttle;
} GstCLElementState;

/* `device`, `zero-copy` and `stats`, with the ids from 1 to this. */
#define GST_CL_ELEMENT_STATE_N_PROPERTIES 3
void gst_cl_element_state_install_properties (GObjectClass *klass);
void gst_cl_element_state_set_property (GstCLElementState *state, guint id, const GValue *value);
void gst_cl_element_state_get_property (GstCLElementState *state, guint id, GValue *value);

/* Whether it is an element of this project that runs nobody else's code. */
gboolean gst_cl_element_state_is_built_in (const GstCLElementState *state);

/* Functions that take no GError post their failure on the bus. */

/* Only checks that a device exists: the context depends on the neighbours, so it waits for caps. */
gboolean gst_cl_element_state_start (GstCLElementState *state);

gboolean gst_cl_element_state_ensure_context (GstCLElementState *state);

/* Fills in what @peers lacks from beyond any pad, upstream first. */
void gst_cl_element_state_ask_peers (GstCLElementState *state, GstCLPeerDevices *peers);

/* TRUE if @query asks for our kind of context and has been given one. */
gboolean gst_cl_element_state_answer_context_query (GstCLElementState *state, GstQuery *query);

void gst_cl_element_state_note_late (GstCLElementState *state);

/* Counts a frame, and waits if the device has fallen behind. */
gboolean gst_cl_element_state_end_frame (GstCLElementState *state, GError **error);

/* Waits for all work in flight. Call it before EOS goes on. */
gboolean gst_cl_element_state_drain (GstCLElementState *state);

/* Posts @error with the device's name, unless the element has failed since its last frame, and
 * returns GST_FLOW_ERROR, or the code of a GST_CL_FLOW_ERROR. A subclass may have left it NULL. */
GstFlowReturn gst_cl_element_state_post_error (GstCLElementState *state, const GError *error);

G_END_DECLS
