/* The public API of libgstcl. docs/api.md shows it in use.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <CL/cl.h>
#include <gst/base/gstbasetransform.h>
#include <gst/video/video.h>

G_BEGIN_DECLS

/**
 * GST_CL_CONTEXT_TYPE:
 *
 * The type of the #GstContext that holds a #GstCLContext.
 */
#define GST_CL_CONTEXT_TYPE "gst.cl.context"

/**
 * GST_CL_CAPS_FEATURE_MEMORY:
 *
 * The caps feature of frames that stay on the device.
 */
#define GST_CL_CAPS_FEATURE_MEMORY "memory:CLMemory"

/**
 * GST_CL_ERROR:
 *
 * The domain of errors whose code is an OpenCL status, such as `CL_BUILD_PROGRAM_FAILURE`.
 */
#define GST_CL_ERROR (gst_cl_error_quark ())
GQuark gst_cl_error_quark (void);

/**
 * gst_cl_check:
 * @status: what an OpenCL call returned
 * @call: the name of that call
 * @error: gets both, with the status by its name
 *
 * Returns: whether @status is `CL_SUCCESS`
 */
gboolean gst_cl_check (gint status, const gchar *call, GError **error);

/**
 * GstCLContext:
 *
 * An OpenCL context on one device, which can be used from any thread. Each stream has an in-order
 * queue of its own in it, until the application takes its queue or its handle.
 */
#define GST_TYPE_CL_CONTEXT (gst_cl_context_get_type ())
G_DECLARE_FINAL_TYPE (GstCLContext, gst_cl_context, GST, CL_CONTEXT, GstObject)

/**
 * gst_cl_context_new:
 * @device: (nullable): as the elements' `device` property, or %NULL for the best device
 * @build_options: (nullable): for the application's sources and for users' kernels
 * @error: lists the devices if none matches
 *
 * Returns: (transfer full): a new context, or %NULL
 */
GstCLContext *gst_cl_context_new (const gchar *device, const gchar *build_options, GError **error);

/**
 * gst_cl_context_new_wrapped: (skip)
 * @handle: the application's context
 * @device: one of its devices
 * @queue: an in-order queue on @device, for all kernels
 * @build_options: (nullable): for the application's sources and for users' kernels
 * @error: says why these cannot be used
 *
 * Takes references of its own to @handle and @queue.
 *
 * Returns: (transfer full): a new context, or %NULL
 */
GstCLContext *gst_cl_context_new_wrapped (cl_context handle, cl_device_id device,
    cl_command_queue queue, const gchar *build_options, GError **error);

/**
 * gst_cl_context_get_handle: (skip)
 * @context: a context
 *
 * As gst_cl_context_get_queue(), this puts all streams on one queue.
 *
 * Returns: (transfer none): the OpenCL context
 */
cl_context gst_cl_context_get_handle (GstCLContext *context);

/**
 * gst_cl_context_get_queue: (skip)
 * @context: a context
 *
 * From the first call on, the kernels of all streams run on this queue, behind those so far.
 *
 * Returns: (transfer none): the queue on which work on frames must be enqueued
 */
cl_command_queue gst_cl_context_get_queue (GstCLContext *context);

/**
 * gst_cl_context_add_source:
 * @context: a context
 * @name: a name with no spaces, which build logs show
 * @source: OpenCL C
 *
 * Registers source for gst_cl_context_get_kernel() and gst_cl_launch_new(). It is built when it is
 * first needed. A name keeps its first source, so an element may call this for every frame.
 */
void gst_cl_context_add_source (GstCLContext *context, const gchar *name, const gchar *source);

/**
 * gst_cl_context_get_kernel: (skip)
 * @context: a context
 * @name: of a registered source, which is built as it is, with no pixel header
 * @entry: the name of a kernel in it
 * @error: holds the build log, or lists the kernels that there are
 *
 * Returns: (transfer full): a new kernel to release with clReleaseKernel(), or %NULL
 */
cl_kernel gst_cl_context_get_kernel (
    GstCLContext *context, const gchar *name, const gchar *entry, GError **error);

/**
 * gst_cl_context_to_gst_context:
 * @context: a context
 *
 * Returns: (transfer full): what gst_element_set_context() takes to make a pipeline use @context
 */
GstContext *gst_cl_context_to_gst_context (GstCLContext *context);

/**
 * gst_cl_context_from_gst_context:
 * @context: a #GstContext, such as that of a have-context message
 *
 * Returns: (transfer full) (nullable): the context that it holds
 */
GstCLContext *gst_cl_context_from_gst_context (GstContext *context);

/**
 * GstCLFrame:
 *
 * A video frame that kernels on its context's queue can use. Its planes are numbered Y, U, V, A or
 * R, G, B, A, whatever their order in memory.
 */
typedef struct _GstCLFrame GstCLFrame;

#define GST_TYPE_CL_FRAME (gst_cl_frame_get_type ())
GType gst_cl_frame_get_type (void);

/**
 * gst_cl_frame_open: (skip)
 * @buffer: CLMemory, such as an `appsink` gets under %GST_CL_CAPS_FEATURE_MEMORY
 * @info: from the caps of @buffer
 * @access: %GST_MAP_READ, or %GST_MAP_READWRITE if @buffer is writable
 * @error: says why @buffer cannot be used
 *
 * Does not copy or wait. Work that is enqueued on the context's queue
 * until gst_cl_frame_free() runs after whatever made the frame, and before whatever
 * uses or recycles it later.
 *
 * Returns: (transfer full): the frame, or %NULL
 */
GstCLFrame *gst_cl_frame_open (
    GstBuffer *buffer, const GstVideoInfo *info, GstMapFlags access, GError **error);

/**
 * gst_cl_frame_free: (skip)
 * @frame: from gst_cl_frame_open()
 *
 * Does not wait for the device: work that has been enqueued still finds the frame.
 */
void gst_cl_frame_free (GstCLFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLFrame, gst_cl_frame_free)

/**
 * gst_cl_frame_get_context:
 * @frame: a frame
 *
 * Returns: (transfer none): its context
 */
GstCLContext *gst_cl_frame_get_context (const GstCLFrame *frame);

/**
 * gst_cl_frame_get_info:
 * @frame: a frame
 *
 * Returns: (transfer none): its format, visible size and colour. The strides mean nothing.
 */
const GstVideoInfo *gst_cl_frame_get_info (const GstCLFrame *frame);

/**
 * gst_cl_frame_get_buffer:
 * @frame: a frame
 *
 * Returns: (transfer none): its buffer. That of an input has the timestamps and metas.
 */
GstBuffer *gst_cl_frame_get_buffer (const GstCLFrame *frame);

/**
 * gst_cl_frame_get_plane: (skip)
 * @frame: a frame
 * @plane: the number of a plane
 * @offset: (out): of the first visible sample, in bytes
 * @stride: (out): in bytes, or 0 if the plane is an image
 *
 * Planes are images where a VA surface or a user's kernel is next to the frame, and else buffers.
 * gst_cl_launch_input() hides the difference.
 *
 * Returns: (transfer none): the memory object, or %NULL if there is no such plane
 */
cl_mem gst_cl_frame_get_plane (const GstCLFrame *frame, guint plane, gsize *offset, gint *stride);

/**
 * gst_cl_buffer_new_wrapped: (skip)
 * @context: the context of @memory
 * @memory: an OpenCL buffer
 * @info: how the frame lies in it
 * @notify: (nullable): called when the pipeline has let go of the frame
 * @user_data: for @notify
 * @error: says why @memory cannot hold the frame
 *
 * Copies nothing. Whatever writes @memory must have ended, or be on the context's queue already.
 * After @notify, work on that queue may overwrite it.
 *
 * Returns: (transfer full): a buffer of CLMemory, or %NULL
 */
GstBuffer *gst_cl_buffer_new_wrapped (GstCLContext *context, cl_mem memory,
    const GstVideoInfo *info, GDestroyNotify notify, gpointer user_data, GError **error);

/**
 * GstCLLaunch:
 *
 * Collects the arguments of a kernel that uses the pixel header, in the order of its parameters,
 * and then runs it. The kernel is built once for each combination of formats, storages and defines.
 */
typedef struct _GstCLLaunch GstCLLaunch;

#define GST_TYPE_CL_LAUNCH (gst_cl_launch_get_type ())
GType gst_cl_launch_get_type (void);

/**
 * gst_cl_launch_new:
 * @context: a context
 * @sources: names of registered sources, with spaces between them
 * @entry: the name of the kernel
 *
 * Returns: (transfer full): a launch, which running it frees. Failures show then.
 */
GstCLLaunch *gst_cl_launch_new (GstCLContext *context, const gchar *sources, const gchar *entry);

/**
 * gst_cl_launch_define:
 * @launch: a launch
 * @name: of a macro
 * @value: its value. Each new one is another build, so it must not come from a size or a slider.
 */
void gst_cl_launch_define (GstCLLaunch *launch, const gchar *name, gint value);

/**
 * gst_cl_launch_input:
 * @launch: a launch
 * @name: as in the parameter `FRAME (name)`
 * @frame: to read
 */
void gst_cl_launch_input (GstCLLaunch *launch, const gchar *name, const GstCLFrame *frame);

/**
 * gst_cl_launch_output:
 * @launch: a launch
 * @name: as in the parameter `FRAME (name)`
 * @frame: to write. Work in place also reads it, through this one name.
 */
void gst_cl_launch_output (GstCLLaunch *launch, const gchar *name, const GstCLFrame *frame);

/**
 * gst_cl_launch_argument:
 * @launch: a launch
 * @size: of @value in bytes
 * @value: (nullable) (array length=size) (element-type guint8): copied, or %NULL for local
 *     memory
 */
void gst_cl_launch_argument (GstCLLaunch *launch, gsize size, gconstpointer value);

/**
 * gst_cl_launch_int:
 * @launch: a launch
 * @value: for an `int` parameter
 */
void gst_cl_launch_int (GstCLLaunch *launch, gint value);

/**
 * gst_cl_launch_float:
 * @launch: a launch
 * @value: for a `float` parameter
 */
void gst_cl_launch_float (GstCLLaunch *launch, gfloat value);

/**
 * gst_cl_launch_set_group:
 * @launch: a launch
 * @width: of a work group, 32 by default
 * @height: of a work group, 4 by default. It is reduced first if the device cannot run so many.
 */
void gst_cl_launch_set_group (GstCLLaunch *launch, guint width, guint height);

/**
 * gst_cl_launch_run:
 * @launch: (transfer full): a launch
 * @width: the least number of work items across, which is rounded up to whole groups
 * @height: the same, down
 * @error: holds the build log, if that was the failure
 *
 * Returns: whether the kernel was enqueued
 */
gboolean gst_cl_launch_run (GstCLLaunch *launch, guint width, guint height, GError **error);

/**
 * gst_cl_launch_run_blocks:
 * @launch: (transfer full): a launch
 * @frame: gets a work item for each `Block`, as `BEGIN_BLOCK` expects
 * @error: holds the build log, if that was the failure
 *
 * Returns: whether the kernel was enqueued
 */
gboolean gst_cl_launch_run_blocks (GstCLLaunch *launch, const GstCLFrame *frame, GError **error);

/**
 * GstCLWork:
 * @GST_CL_WORK_NEW_FRAME: the kernels write all of a new frame
 * @GST_CL_WORK_IN_PLACE: the kernels can work on the input itself, which is then both `in` and
 *     `out`. They still get two frames when it is not the element's to change.
 * @GST_CL_WORK_NONE: the output is the input: the very same buffer, if the consumer can take it
 *
 * What a filter does with a frame.
 */
typedef enum {
  GST_CL_WORK_NEW_FRAME,
  GST_CL_WORK_IN_PLACE,
  GST_CL_WORK_NONE,
} GstCLWork;

/**
 * GstCLFilter:
 *
 * The base class of elements with one input and one output. Its pads take every format in every
 * kind of memory, and it has the properties `device`, `zero-copy` and `stats`.
 */
#define GST_TYPE_CL_FILTER (gst_cl_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (GstCLFilter, gst_cl_filter, GST, CL_FILTER, GstBaseTransform)

/**
 * GstCLFilterClass:
 * @parent_class: its functions are this class's to override
 * @transform_caps: what the other pad can have when the pad of `direction` has `caps`; by default
 *     the same. Caps here are plain `video/x-raw`, with no features.
 * @fixate_caps: narrows the writable `outcaps`, at every negotiation
 * @set_info: hears of new caps, and may refuse them
 * @receive: with gst_cl_filter_set_window(), sees each frame as it arrives. `previous` is %NULL
 *     for the first after a start, a seek, a gap or new caps.
 * @prepare: called before each frame, once controlled properties have their values: the place to
 *     copy properties under the object lock. By default, %GST_CL_WORK_NEW_FRAME.
 * @process: enqueues the kernels. This alone is required.
 * @stop: frees what the element holds on the device
 */
struct _GstCLFilterClass {
  GstBaseTransformClass parent_class;

  GstCaps *(*transform_caps) (GstCLFilter *filter, GstPadDirection direction, GstCaps *caps);
  void (*fixate_caps) (GstCLFilter *filter, GstCaps *incaps, GstCaps *outcaps);
  gboolean (*set_info) (
      GstCLFilter *filter, const GstVideoInfo *in, const GstVideoInfo *out, GError **error);
  gboolean (*receive) (
      GstCLFilter *filter, const GstCLFrame *frame, const GstCLFrame *previous, GError **error);
  GstCLWork (*prepare) (GstCLFilter *filter, GstBuffer *input);
  gboolean (*process) (
      GstCLFilter *filter, const GstCLFrame *in, const GstCLFrame *out, GError **error);
  void (*stop) (GstCLFilter *filter);

  /*< private >*/
  gpointer padding[GST_PADDING_LARGE];
};

/**
 * gst_cl_filter_class_set_formats:
 * @klass: a filter's class
 * @formats: the only ones that both pads take, such as "NV12, I420"
 */
void gst_cl_filter_class_set_formats (GstCLFilterClass *klass, const gchar *formats);

/**
 * gst_cl_filter_set_window:
 * @filter: a filter
 * @n_past: the earlier frames to keep for gst_cl_filter_peek_frame()
 * @n_future: the later frames to wait for, which are reported as latency
 *
 * Frames that wait are given back before EOS, a gap, a segment, new caps or a new stream. Other
 * serialized events wait with them. Any thread may call it.
 */
void gst_cl_filter_set_window (GstCLFilter *filter, guint n_past, guint n_future);

/**
 * gst_cl_filter_peek_frame:
 * @filter: a filter, in its `prepare` or `process`
 * @distance: -1 for the frame before this one, 1 for the next, and so on
 *
 * Returns: (transfer none) (nullable): that frame, or %NULL beyond the window or the stream's ends
 */
const GstCLFrame *gst_cl_filter_peek_frame (GstCLFilter *filter, gint distance);

G_END_DECLS
