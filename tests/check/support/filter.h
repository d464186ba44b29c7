/* Feeding pictures through a piece of a launch line, such as "cltranspose dir=clock". End it with
 * caps to choose the output: "clconvert ! video/x-raw,format=RGBA". */
#pragma once

#include "buffers.h"
#include "pipeline.h"

/* One picture in, exactly one out. The fragment is given as printf arguments. */
Picture *filter_picture (const Picture *input, Layout layout, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* The same for a fragment whose first element has more inputs, given as pairs of a pad's name and
 * its picture: filter_pictures (video, layout, "cloverlay", "overlay_0", logo, NULL). */
Picture *filter_pictures (
    const Picture *input, Layout layout, const char *fragment, ...) G_GNUC_NULL_TERMINATED;

/* Whether the element hands on the very memory that it was given. */
gboolean filter_passes_through (const Picture *input, const char *fragment);

/* Fails unless the picture meets one error that has these words. @second may be NULL. */
void filter_expect_refusal (
    const Picture *input, const char *fragment, const char *first, const char *second);

/* For several frames: "appsrc name=in0 ! FRAGMENT ! appsink name=out", on the shared context. It
 * starts at the first push. */
Pipeline *filter_new (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Links another appsrc to a pad of the first element, and returns its number: 1, 2 and so on. */
int filter_add_input (Pipeline *filter, const char *pad_name);

/* The appsrc of an input; not a new reference. */
GstElement *filter_input (Pipeline *filter, int input);

/* Queues the next frame of an input, timed by its frame rate. It never blocks. */
void filter_push (Pipeline *filter, int input, const Picture *picture, Layout layout);

/* The same for a buffer, which it takes. A timestamp that the buffer has is kept. */
void filter_push_buffer (Pipeline *filter, int input, GstBuffer *buffer, const GstVideoInfo *info);

/* Sends EOS to one input, or to all. */
void filter_end_input (Pipeline *filter, int input);
void filter_end (Pipeline *filter);

/* The next output. For its buffer or caps, use pipeline_pull (filter, "out"). */
Picture *filter_pull (Pipeline *filter);

/* Fails unless EOS comes next. */
void filter_expect_eos (Pipeline *filter);
