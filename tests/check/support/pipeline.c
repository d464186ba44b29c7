/* Running a launch line under a watchdog. */
#include "support.h"

#include <gst/app/gstappsink.h>
#include <unistd.h>

/* Windows has no alarm, so there only Meson's limit ends a hang. */
#ifdef G_OS_WIN32
#define alarm(seconds)
#endif

#define POLL_INTERVAL (20 * GST_MSECOND)
#define CL_CONTEXT_TYPE "gst.cl.context"

struct _Pipeline {
  GstElement *bin;
  char *description;
  gboolean shares_context;

  /* What the bus has said so far. */
  gboolean eos;
  GPtrArray *errors, *warnings;
  GPtrArray *echoes; /* errors with which a base class repeats that something failed */
};

static GstContext *shared_context;

Pipeline *
pipeline_new (const char *format, ...)
{
  Pipeline *pipeline = g_new0 (Pipeline, 1);
  g_autoptr (GError) error = NULL;
  va_list arguments;

  va_start (arguments, format);
  pipeline->description = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  pipeline->bin = gst_parse_launch (pipeline->description, &error);
  if (error)
    ck_abort_msg ("%s: %s", pipeline->description, error->message);
  pipeline->errors = g_ptr_array_new_with_free_func (g_free);
  pipeline->echoes = g_ptr_array_new_with_free_func (g_free);
  pipeline->warnings = g_ptr_array_new_with_free_func (g_free);
  return pipeline;
}

GstElement *
pipeline_bin (Pipeline *pipeline)
{
  return pipeline->bin;
}

GstElement *
pipeline_get (Pipeline *pipeline, const char *name)
{
  for (GList *l = GST_BIN_CHILDREN (pipeline->bin); l; l = l->next)
    if (g_str_equal (GST_OBJECT_NAME (l->data), name) ||
        g_str_equal (GST_OBJECT_NAME (gst_element_get_factory (l->data)), name))
      return l->data;
  ck_abort_msg ("%s: no element %s", pipeline->description, name);
  return NULL;
}

void
pipeline_share_context (Pipeline *pipeline)
{
  pipeline->shares_context = TRUE;
  if (shared_context)
    gst_element_set_context (pipeline->bin, shared_context);
}

static void
record_problem (Pipeline *pipeline, GstMessage *message)
{
  gboolean is_error = GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR;
  g_autoptr (GError) error = NULL;
  g_autofree char *debug = NULL;

  (is_error ? gst_message_parse_error : gst_message_parse_warning) (message, &error, &debug);
  /* The first line of the debug text is a place in the source, which must not satisfy a check. */
  const char *details = debug ? strchr (debug, '\n') : NULL;
  char *text = g_strconcat (error->message, details, NULL);

  if (!is_error)
    g_ptr_array_add (pipeline->warnings, text);
  else if (strstr (text, "streaming stopped, reason") ||
      g_error_matches (error, GST_CORE_ERROR, GST_CORE_ERROR_STATE_CHANGE))
    g_ptr_array_add (pipeline->echoes, text);
  else
    g_ptr_array_add (pipeline->errors, text);
}

static void
record_context (GstMessage *message)
{
  g_autoptr (GstContext) context = NULL;

  gst_message_parse_have_context (message, &context);
  if (!shared_context && gst_context_has_context_type (context, CL_CONTEXT_TYPE)) {
    GST_MINI_OBJECT_FLAG_SET (context, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
    shared_context = g_steal_pointer (&context);
  }
}

/* Waits up to @timeout for the first message, and takes all that there are. */
static void
read_bus (Pipeline *pipeline, GstClockTime timeout)
{
  GstMessage *message;

  for (; (message = gst_bus_timed_pop (GST_ELEMENT_BUS (pipeline->bin), timeout)); timeout = 0) {
    GstMessageType type = GST_MESSAGE_TYPE (message);

    if (type == GST_MESSAGE_ERROR || type == GST_MESSAGE_WARNING)
      record_problem (pipeline, message);
    else if (type == GST_MESSAGE_HAVE_CONTEXT && pipeline->shares_context)
      record_context (message);
    else if (type == GST_MESSAGE_EOS)
      pipeline->eos = TRUE;
    gst_message_unref (message);
  }
}

static const char *
first_error (Pipeline *pipeline)
{
  GPtrArray *errors = pipeline->errors->len ? pipeline->errors : pipeline->echoes;

  return errors->len ? errors->pdata[0] : NULL;
}

static void
assert_no_error (Pipeline *pipeline)
{
  if (first_error (pipeline))
    ck_abort_msg ("%s: %.1500s", pipeline->description, first_error (pipeline));
}

/* A simulator needs longer, and asks for it with libcheck's variable. */
static int
watchdog_seconds (void)
{
  const char *multiplier = g_getenv ("CK_TIMEOUT_MULTIPLIER");

  return (int) (60 * (multiplier ? g_ascii_strtod (multiplier, NULL) : 1));
}

static gint64
start_watchdog (void)
{
  return g_get_monotonic_time () + watchdog_seconds () * G_TIME_SPAN_SECOND;
}

static void
check_watchdog (Pipeline *pipeline, gint64 deadline)
{
  if (g_get_monotonic_time () > deadline)
    ck_abort_msg ("%s: hung for %d seconds", pipeline->description, watchdog_seconds ());
}

void
pipeline_set_state (Pipeline *pipeline, GstState state)
{
  /* A state change that hangs cannot be abandoned, so the alarm ends the process. */
  alarm (watchdog_seconds ());
  gst_pipeline_set_auto_flush_bus (GST_PIPELINE (pipeline->bin), FALSE);
  gst_element_set_state (pipeline->bin, state);
  alarm (0);
  /* An appsink keeps its frames and its EOS until it goes to NULL. */
  for (GList *l = GST_BIN_CHILDREN (pipeline->bin); l && state == GST_STATE_READY; l = l->next)
    if (GST_IS_APP_SINK (l->data))
      gst_element_set_state (l->data, GST_STATE_NULL);
  if (state <= GST_STATE_READY) {
    read_bus (pipeline, 0);
    pipeline->eos = FALSE;
  }
}

void
pipeline_forget_echoes (Pipeline *pipeline)
{
  g_ptr_array_set_size (pipeline->echoes, 0);
}

static void
play (Pipeline *pipeline)
{
  if (GST_STATE_TARGET (pipeline->bin) != GST_STATE_PLAYING)
    pipeline_set_state (pipeline, GST_STATE_PLAYING);
}

static void
play_to_eos_or_error (Pipeline *pipeline)
{
  gint64 deadline = start_watchdog ();

  play (pipeline);
  while (!pipeline->eos && !first_error (pipeline)) {
    check_watchdog (pipeline, deadline);
    read_bus (pipeline, POLL_INTERVAL);
  }
}

gboolean
pipeline_ends_in_error (Pipeline *pipeline)
{
  play_to_eos_or_error (pipeline);
  return first_error (pipeline) != NULL;
}

void
pipeline_run (Pipeline *pipeline)
{
  play_to_eos_or_error (pipeline);
  assert_no_error (pipeline);
}

static gboolean
mentions (const char *message, const char *text)
{
  g_autofree char *lower_message = g_ascii_strdown (message, -1);
  g_autofree char *lower_text = g_ascii_strdown (text, -1);

  return strstr (lower_message, lower_text) != NULL;
}

static void
play_to_error_and_stop (Pipeline *pipeline)
{
  play_to_eos_or_error (pipeline);
  pipeline_set_state (pipeline, GST_STATE_NULL);
  fail_unless (first_error (pipeline) != NULL, "%s: ended with no error", pipeline->description);
}

static void
forget_errors (Pipeline *pipeline)
{
  g_ptr_array_set_size (pipeline->errors, 0);
  g_ptr_array_set_size (pipeline->echoes, 0);
}

void
pipeline_expect_error (Pipeline *pipeline, const char *text, ...)
{
  GPtrArray *errors = pipeline->errors;
  const char *missing = NULL;
  va_list arguments;

  play_to_error_and_stop (pipeline);
  fail_unless (errors->len == 1, "%s: %u errors of its own, not one: %.700s / %.700s",
      pipeline->description, errors->len, first_error (pipeline),
      errors->len > 1 ? (char *) errors->pdata[1] : "");
  va_start (arguments, text);
  for (; text; text = va_arg (arguments, const char *))
    if (!mentions (first_error (pipeline), text))
      missing = text;
  va_end (arguments);
  fail_unless (!missing, "%s: \"%s\" is not in the error: %.1500s", pipeline->description, missing,
      first_error (pipeline));
  forget_errors (pipeline);
}

static guint
count_mentions (GPtrArray *messages, const char *text)
{
  guint count = 0;

  for (guint i = 0; i < messages->len; i++)
    count += mentions (messages->pdata[i], text);
  return count;
}

void
pipeline_expect_not_negotiated (Pipeline *pipeline)
{
  play_to_error_and_stop (pipeline);
  fail_unless (count_mentions (pipeline->echoes, "not-negotiated") > 0, "%s: %.1500s",
      pipeline->description, first_error (pipeline));
  forget_errors (pipeline);
}

guint
pipeline_count_warnings (Pipeline *pipeline, const char *text)
{
  read_bus (pipeline, 0);
  return count_mentions (pipeline->warnings, text);
}

GstSample *
pipeline_pull (Pipeline *pipeline, const char *sink_name)
{
  GstAppSink *sink = GST_APP_SINK (pipeline_get (pipeline, sink_name));
  gint64 deadline = start_watchdog ();

  play (pipeline);
  for (;;) {
    GstSample *sample = gst_app_sink_try_pull_sample (sink, POLL_INTERVAL);
    gboolean ended = !sample && gst_app_sink_is_eos (sink);

    read_bus (pipeline, 0);
    if (sample)
      return sample;
    assert_no_error (pipeline);
    if (ended)
      return NULL;
    check_watchdog (pipeline, deadline);
  }
}

/* A bin ends an asynchronous state change in a thread of GStreamer's, which can hold it past NULL.
 * Were that the last reference, the elements would be freed after the caller has looked for leaks.
 */
static void
wait_for_other_holders (Pipeline *pipeline)
{
  gint64 deadline = start_watchdog ();

  while (GST_OBJECT_REFCOUNT_VALUE (pipeline->bin) > 1) {
    check_watchdog (pipeline, deadline);
    read_bus (pipeline, GST_MSECOND);
  }
}

void
pipeline_free (Pipeline *pipeline)
{
  pipeline_set_state (pipeline, GST_STATE_NULL);
  wait_for_other_holders (pipeline);
  assert_no_error (pipeline);
  gst_object_unref (pipeline->bin);
  g_ptr_array_unref (pipeline->errors);
  g_ptr_array_unref (pipeline->echoes);
  g_ptr_array_unref (pipeline->warnings);
  g_free (pipeline->description);
  g_free (pipeline);
}
