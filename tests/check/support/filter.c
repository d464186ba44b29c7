/* Feeding pictures through a piece of a launch line. */
#include "support.h"

#include <gst/app/gstappsrc.h>

#define NEXT_TIMESTAMP "next-timestamp"

static Pipeline *
filter_new_valist (const char *format, va_list arguments)
{
  g_autofree char *fragment = g_strdup_vprintf (format, arguments);
  Pipeline *filter =
      pipeline_new ("appsrc name=in0 format=time ! %s ! appsink name=out sync=false", fragment);

  pipeline_share_context (filter);
  return filter;
}

Pipeline *
filter_new (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  Pipeline *filter = filter_new_valist (format, arguments);
  va_end (arguments);
  return filter;
}

static int
count_inputs (Pipeline *filter)
{
  int count = 0;

  for (GList *l = GST_BIN_CHILDREN (pipeline_bin (filter)); l; l = l->next)
    count += GST_IS_APP_SRC (l->data);
  return count;
}

GstElement *
filter_input (Pipeline *filter, int input)
{
  g_autofree char *name = g_strdup_printf ("in%d", input);

  return pipeline_get (filter, name);
}

int
filter_add_input (Pipeline *filter, const char *pad_name)
{
  int input = count_inputs (filter);
  g_autofree char *name = g_strdup_printf ("in%d", input);
  GstElement *source =
      gst_element_factory_make_full ("appsrc", "name", name, "format", GST_FORMAT_TIME, NULL);
  GstElement *first = GST_PAD_PARENT (GST_PAD_PEER (GST_BASE_SRC_PAD (filter_input (filter, 0))));

  gst_bin_add (GST_BIN (pipeline_bin (filter)), source);
  fail_unless (gst_element_link_pads (source, "src", first, pad_name), "cannot link %s", pad_name);
  gst_element_sync_state_with_parent (source);
  return input;
}

static void
stamp (GstElement *source, GstBuffer *buffer, const GstVideoInfo *info)
{
  GstClockTime *next = g_object_get_data (G_OBJECT (source), NEXT_TIMESTAMP);

  if (!next) {
    next = g_new0 (GstClockTime, 1);
    g_object_set_data_full (G_OBJECT (source), NEXT_TIMESTAMP, next, g_free);
  }
  if (!GST_BUFFER_PTS_IS_VALID (buffer)) {
    GST_BUFFER_PTS (buffer) = *next;
    if (info->fps_n > 0)
      GST_BUFFER_DURATION (buffer) = gst_util_uint64_scale (GST_SECOND, info->fps_d, info->fps_n);
  }
  if (GST_BUFFER_DURATION_IS_VALID (buffer))
    *next = GST_BUFFER_PTS (buffer) + GST_BUFFER_DURATION (buffer);
}

/* An appsrc that has not started refuses frames, or forgets them. */
static GstAppSrc *
started_input (Pipeline *filter, int input)
{
  if (GST_STATE_TARGET (pipeline_bin (filter)) < GST_STATE_PAUSED)
    pipeline_set_state (filter, GST_STATE_PLAYING);
  return GST_APP_SRC (filter_input (filter, input));
}

void
filter_push_buffer (Pipeline *filter, int input, GstBuffer *buffer, const GstVideoInfo *info)
{
  GstAppSrc *source = started_input (filter, input);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);

  stamp (GST_ELEMENT (source), buffer, info);
  gst_app_src_set_caps (source, caps);
  gst_app_src_push_buffer (source, buffer);
}

void
filter_push (Pipeline *filter, int input, const Picture *picture, Layout layout)
{
  filter_push_buffer (filter, input, picture_to_buffer (picture, layout), &picture->info);
}

void
filter_end_input (Pipeline *filter, int input)
{
  gst_app_src_end_of_stream (started_input (filter, input));
}

void
filter_end (Pipeline *filter)
{
  for (int input = 0; input < count_inputs (filter); input++)
    filter_end_input (filter, input);
}

Picture *
filter_pull (Pipeline *filter)
{
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");

  return picture_from_sample (sample);
}

void
filter_expect_eos (Pipeline *filter)
{
  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");

  fail_if (sample != NULL, "a frame at %" GST_TIME_FORMAT " came instead of EOS",
      GST_TIME_ARGS (sample ? GST_BUFFER_PTS (gst_sample_get_buffer (sample)) : 0));
}

static Picture *
run_only_frame (Pipeline *filter, const Picture *input, Layout layout)
{
  filter_push (filter, 0, input, layout);
  filter_end (filter);

  Picture *output = filter_pull (filter);
  filter_expect_eos (filter);
  output->seed = input->seed;
  return output;
}

Picture *
filter_picture (const Picture *input, Layout layout, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autoptr (Pipeline) filter = filter_new_valist (format, arguments);
  va_end (arguments);
  return run_only_frame (filter, input, layout);
}

Picture *
filter_pictures (const Picture *input, Layout layout, const char *fragment, ...)
{
  g_autoptr (Pipeline) filter = filter_new ("%s", fragment);
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  va_list arguments;

  va_start (arguments, fragment);
  for (const char *pad_name; (pad_name = va_arg (arguments, const char *));) {
    filter_add_input (filter, pad_name);
    g_ptr_array_add (others, va_arg (arguments, Picture *));
  }
  va_end (arguments);
  for (guint i = 0; i < others->len; i++)
    filter_push (filter, i + 1, others->pdata[i], layout);
  return run_only_frame (filter, input, layout);
}

gboolean
filter_passes_through (const Picture *input, const char *fragment)
{
  g_autoptr (Pipeline) filter = filter_new ("%s", fragment);
  g_autoptr (GstBuffer) buffer = picture_to_buffer (input, LAYOUT_DEFAULT);

  filter_push_buffer (filter, 0, gst_buffer_copy (buffer), &input->info);
  filter_end (filter);

  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  fail_unless (sample != NULL);
  return gst_buffer_peek_memory (gst_sample_get_buffer (sample), 0) ==
      gst_buffer_peek_memory (buffer, 0);
}

void
filter_expect_refusal (
    const Picture *input, const char *fragment, const char *first, const char *second)
{
  g_autoptr (Pipeline) filter = filter_new ("%s", fragment);

  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  filter_end (filter);
  pipeline_expect_error (filter, first, second, NULL);
}
