/* Running a launch line under a watchdog, and checking what it says on its bus. */
#pragma once

#include <gst/gst.h>

typedef struct _Pipeline Pipeline;

/* Parses a launch line (printf arguments). It stays in the NULL state. */
Pipeline *pipeline_new (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Stops it and frees its elements, and fails if it has posted an error that the test did not
 * expect. The caller must hold no reference to the bin. */
void pipeline_free (Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pipeline, pipeline_free)

/* The GstPipeline, and one of its elements by its name or its factory's. Neither is a new
 * reference. */
GstElement *pipeline_bin (Pipeline *pipeline);
GstElement *pipeline_get (Pipeline *pipeline, const char *name);

/* Uses one OpenCL context, and so one build of each kernel, for all the pipelines that ask. That
 * context is never released. */
void pipeline_share_context (Pipeline *pipeline);

/* Does not wait for preroll. A failure shows at the next call that waits. */
void pipeline_set_state (Pipeline *pipeline, GstState state);

/* A stop in the midst of negotiation can make a source post "Internal data stream error", with
 * stock elements too. This forgets such messages, but no error that names a cause. */
void pipeline_forget_echoes (Pipeline *pipeline);

/* Plays to EOS, with no error. The elements keep their state and their stats. */
void pipeline_run (Pipeline *pipeline);

/* Plays to EOS or an error, and says which. */
gboolean pipeline_ends_in_error (Pipeline *pipeline);

/* Plays until an error, stops, and fails unless there was exactly one, whose message and debug text
 * contain each of the given strings in either case. "Internal data stream error" and "state change
 * failed", with which base classes echo a failure, are not counted. */
void pipeline_expect_error (Pipeline *pipeline, const char *text, ...) G_GNUC_NULL_TERMINATED;

/* Plays until negotiation is refused, with or without an explanation. */
void pipeline_expect_not_negotiated (Pipeline *pipeline);

/* The warnings so far that contain @text, which may be "". */
guint pipeline_count_warnings (Pipeline *pipeline, const char *text);

/* Plays until the next frame reaches the named appsink. NULL at EOS. */
GstSample *pipeline_pull (Pipeline *pipeline, const char *sink_name);
